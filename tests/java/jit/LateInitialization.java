// modes: default quick compiled
// slow: interpreted
// timeout: 300
/** Compiled code reaches classes that are not yet initialised; compiling must neither run their initialisers nor skip them. */
public class LateInitialization {
    static final int HOT = 70_000_000;
    static long shared = 1;
    static int left;

    static long note(String name) {
        System.out.println(name + " initialised with " + left + " to go");
        return shared += 1000;
    }

    static class Read { static final long VALUE = note("Read"); }
    static class Written { static long value = note("Written"); }
    static class Called { static { note("Called"); } static long twice(long x) { return 2 * x; } }
    static class Created { static { note("Created"); } final long seen = shared; }
    static class Tested { static { note("Tested"); } }
    static class Failing { static long value = note("Failing") / Integer.parseInt("0"); }

    /** The initialisers change shared, so it cannot be cached across them. */
    static long step(long x, Object probe) {
        x += shared;
        if (left == 12) x += Read.VALUE;
        if (left == 10) Written.value += x;
        if (left == 8) x += Called.twice(shared);
        if (left == 6) x += new Created().seen;
        if (probe instanceof Tested) x++;
        try {
            if (left < 4) x += Failing.value;
        } catch (LinkageError e) {
            System.out.println(e);
        }
        return (x * 31 + shared) % 1_000_000_007;
    }

    /** Its method gets hot during initialisation, while LATE still has its default value. */
    static class HotInside {
        static final long EARLY = spin(HOT);
        static final long LATE = EARLY + 5;

        static long mix(long x) { return (x * 33 + LATE + 1) % 998_244_353; }

        static long spin(int count) {
            long x = 0;
            for (int i = 0; i < count; i++) x = mix(x);
            return x;
        }
    }

    public static void main(String[] args) throws Exception {
        for (String name : new String[] {"Read", "Called", "Tested"}) { // Loaded, but not initialised.
            Class.forName("LateInitialization$" + name, false, LateInitialization.class.getClassLoader());
        }
        long x = 0;
        for (left = HOT; left > 0; left--) x = step(x, args);
        System.out.println(x + " " + Written.value);
        System.out.println(HotInside.EARLY + " " + HotInside.spin(1000));
    }
}
