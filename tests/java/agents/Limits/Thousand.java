import java.lang.instrument.ClassDefinition;

class Bulky1 {
    static final String TEN = "----------", HUNDRED = TEN + TEN + TEN + TEN + TEN + TEN + TEN + TEN + TEN + TEN;
    static final String KB = HUNDRED + HUNDRED + HUNDRED + HUNDRED + HUNDRED + HUNDRED + HUNDRED + HUNDRED + HUNDRED + HUNDRED;
    static final String EIGHT_KB = KB + KB + KB + KB + KB + KB + KB + KB;

    /** Each version has 48 KB of its own, in its class file and then in the heap. */
    static String tag() { return "v0000" + EIGHT_KB + EIGHT_KB + EIGHT_KB + EIGHT_KB + EIGHT_KB + EIGHT_KB; }
}

public class Thousand {
    public static void main(String[] args) throws Exception {
        byte[] first = Redefiner.version("Bulky1", 1);
        int right = 0;
        for (int i = 1; i <= 1000; i++) {
            String tag = "v" + Integer.toString(10_000 + i).substring(1);
            Redefiner.inst.redefineClasses(new ClassDefinition(Bulky1.class, Redefiner.replace(first, "v0000", tag)));
            if (Bulky1.tag().startsWith(tag)) right++;
        }
        System.out.println(right + " versions ran");
    }
}
