import java.lang.ref.Reference;
import java.security.MessageDigest;
import java.util.*;
import java.util.concurrent.CountDownLatch;
import java.util.function.IntSupplier;
import javax.crypto.Cipher;
import javax.crypto.spec.SecretKeySpec;

/** Uses the methods that Surgeon changes, and asks its witness whether they ran. */
public class Patient {
    record Point(int x) {}

    static final CountDownLatch FINALIZED = new CountDownLatch(1);
    static Cipher cipher;
    static MessageDigest digest;
    static byte[] data = new byte[256];
    static int sum;

    static class Mortal {
        @SuppressWarnings("deprecation")
        @Override protected void finalize() { FINALIZED.countDown(); }
    }

    static void use(boolean makesMortal) throws Exception {
        Reference.reachabilityFence(makesMortal ? new Mortal() : new Object());
        digest.update(data);
        sum += Arrays.hashCode(data) + Math.min(sum, 3) + "text".charAt(1) + cipher.update(data).length
                + Base64.getEncoder().encode(data).length;
    }

    static void link(int x) throws Exception {
        IntSupplier hash = new Point(x)::hashCode;
        sum += ("x" + hash.getAsInt()).length();
        Object proxy = java.lang.reflect.Proxy.newProxyInstance(null, new Class<?>[] {IntSupplier.class}, (self, method, given) -> x);
        sum += (Integer) IntSupplier.class.getMethod("getAsInt").invoke(proxy);
    }

    static void useRenamed() throws Exception {
        System.out.println(HexFormat.of().formatHex(MessageDigest.getInstance("MD5").digest()));
        try {
            Point.class.getRecordComponents();
        } catch (LinkageError error) {
            System.out.println(error);
        }
    }

    public static void main(String[] args) throws Exception {
        if (args.length == 0) {
            useRenamed();
            return;
        }
        digest = MessageDigest.getInstance("SHA-256");
        cipher = Cipher.getInstance("AES/ECB/NoPadding");
        cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(new byte[16], "AES"));
        String[] members = args[1].split(",");
        java.lang.reflect.Field[] marks = new java.lang.reflect.Field[members.length];
        for (int i = 0; i < marks.length; i++) marks[i] = Class.forName(args[0]).getField("ran" + i);

        for (int i = 0; i < 3000; i++) use(i % 2 == 0 && i < 10);
        for (var mark : marks) mark.setBoolean(null, false);
        use(true);
        link(1);
        for (int i = 0; i < marks.length; i++)
            if (!marks[i].getBoolean(null)) throw new AssertionError(members[i].concat(" was passed over"));
        System.gc();
        FINALIZED.await();
    }
}
