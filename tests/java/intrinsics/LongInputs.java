// Work on megabytes is done while collections pass, whether it starts in the interpreter or in compiled code.
// modes: interpreted quick compiled
// flags: -Xmx96m -XX:G1HeapRegionSize=8m
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.math.BigInteger;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Base64;
import java.util.zip.CRC32;
import javax.crypto.Cipher;
import javax.crypto.spec.*;

public class LongInputs {
    static volatile boolean isDone;

    static void work(int size) throws Exception {
        byte[] data = new byte[size];
        Arrays.fill(data, (byte) 'a');
        data[size - 2] = 'b';
        String text = new String(data), copy = new String(text.toCharArray()), wide = text + '\u0161';
        Tally.add(new int[] {text.hashCode(), text.indexOf('b'), text.indexOf("ab"), wide.indexOf("ab"),
                             text.equals(copy) ? 1 : 0, text.compareTo(copy), wide.toCharArray()[size - 2],
                             Arrays.hashCode(wide.getBytes(ISO_8859_1))});
        for (String mode : new String[] {"CTR", "CBC", "GCM"}) {
            Cipher cipher = Cipher.getInstance("AES/" + mode + "/NoPadding");
            cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(new byte[16], "AES"),
                        mode == "GCM" ? new GCMParameterSpec(128, new byte[12]) : new IvParameterSpec(new byte[16]));
            data = cipher.doFinal(data);
        }
        CRC32 crc = new CRC32();
        crc.update(Base64.getDecoder().decode(Base64.getEncoder().encode(data)));
        Tally.add(crc.getValue());
        Tally.add(MessageDigest.getInstance("MD5").digest(data));
        Tally.add(new BigInteger(1, data, 0, size / 4).multiply(BigInteger.TEN.pow(600)).shiftRight(size).longValue());
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 250; i++) work(64);
        Thread collector = new Thread(() -> {
            for (int i = 0; i < 60 && !isDone; i++) {
                System.gc();
                java.util.concurrent.locks.LockSupport.parkNanos(300_000);
            }
        });
        collector.start();
        for (int i = 0; i < 3; i++) work((1 << 20) + 16 * i);
        isDone = true;
        collector.join();
        Tally.print("long");
    }
}
