// An object's methods see the same callers under a concatenation or a record, whoever has linked the site.
// modes: interpreted
public class CallSiteFrames {
    static final class Nosy {
        static void show() {
            for (StackTraceElement frame : new Throwable().getStackTrace()) System.out.println(frame);
        }
        public String toString() { show(); return null; }
        public int hashCode() { show(); return 1; }
        public boolean equals(Object other) { show(); return true; }
    }

    record One(Object only) { }
    record Two(int number, Object second) { }

    /** From Java 19, javac converts most objects before it concatenates them. A record still passes them on. */
    public static void main(String[] args) {
        Object nosy = new Nosy();
        System.out.println("" + nosy + ("<" + nosy) + (nosy + ">") + ("<" + nosy + ">") + (nosy + "" + nosy) + ("" + nosy));
        System.out.println(new One(nosy).toString() + new Two(1, nosy).toString());
        System.out.println(new One(nosy).hashCode() + " " + new Two(1, nosy).equals(new Two(1, new Nosy())));
    }
}
