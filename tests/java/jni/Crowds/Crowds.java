import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;

public class Crowds {
    static final int STRESS_INTERVAL = 1000, COUNT = 40_000;

    static native Object[] repeat(Object element, int count);
    static native void enter(Object lock);
    static native void exit(Object lock);

    static void check(boolean condition, String what) {
        if (!condition) throw new AssertionError(what);
    }

    /** Under stress, the collections count the polls and allocations so far. */
    static long stressPoints() {
        long collections = 0;
        for (GarbageCollectorMXBean bean : ManagementFactory.getGarbageCollectorMXBeans()) collections += bean.getCollectionCount();
        return collections * STRESS_INTERVAL;
    }

    static void checkPolls() {
        stressPoints();
        Object element = new Object();
        long start = stressPoints();
        Object[] repeated = repeat(element, COUNT);
        long filled = stressPoints();
        int[][] rows = new int[COUNT][1];
        long nested = stressPoints();
        check(filled - start > COUNT / 2, "NewObjectArray does not poll");
        check(nested - filled > COUNT + COUNT / 2, "multianewarray allocates its rows, but does not poll");
        for (int i = 0; i < COUNT; i += 97) check(repeated[i] == element && rows[i].length == 1, "element " + i);
    }

    static void holdMonitors() {
        Object[] locks = new Object[20_000];
        for (int i = 0; i < locks.length; i++) {
            (locks[i] = new Object()).hashCode(); // so it takes no bias, and locking it stays on the fast path
            enter(locks[i]);
        }
        for (int i = locks.length - 1; i >= 0; i--) {
            check(Thread.holdsLock(locks[i]), "a hold is lost");
            exit(locks[i]);
            check(!Thread.holdsLock(locks[i]), "a hold stays");
        }
    }

    public static void main(String[] args) {
        System.loadLibrary("crowds");
        if (args[0].equals("polls")) checkPolls();
        else holdMonitors();
    }
}
