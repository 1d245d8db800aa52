public class Guest {
    static native void fail();

    static void main() { fail(); }
}
