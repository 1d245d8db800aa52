import java.nio.ByteBuffer;

public class LaterFunctions {
    static native int version();
    static native int askForVersion(int version);
    static native boolean isVirtual(Object object);
    static native long utfLength(String text);
    static native ByteBuffer buffer(long capacity);

    public static void main(String[] args) throws Exception {
        System.loadLibrary("later");
        System.out.println(Integer.toHexString(version()));
        for (int release = 10; release <= 26; release++) System.out.println(release + " " + askForVersion(release << 16));
        System.out.println(isVirtual(null) + " " + isVirtual("text") + " " + isVirtual(Thread.currentThread()));
        Thread.startVirtualThread(() -> System.out.println(isVirtual(Thread.currentThread()))).join();
        System.out.println(utfLength("a\0\u00e9\u20ac\ud83d\ude00"));
        System.out.println(buffer(16).capacity());
        try {
            buffer(-1);
        } catch (IllegalArgumentException refused) {
            System.out.println("a negative capacity is refused");
        }
    }
}
