// One object goes from biased to lightweight to inflated and back, and keeps its hash. The states are read from
// the mark word, as runtime/sync/lock.h draws it.
// stock: no
// stress: 50
// flags: -Xlog:locks=debug
// stdout: Revoked the bias of a LockStates\$Watched \(one object\)
// stdout: Inflated the lock of a LockStates\$Watched \(contention\)
// stdout: Deflated the lock of a LockStates\$Watched
// stdout: LockStates\$Watched: 1 revocations \(0 in bulk\), 1 inflations
// stdout: Contended LockStates\$Watched@[0-9a-f]+: 1 times
public class LockStates {
    static class Watched {}

    static class Nested {}

    static class Passed {}

    static void expect(Object object, String state) {
        String actual = Marks.state(object);
        if (!actual.equals(state)) throw new AssertionError(actual + ", not " + state);
    }

    static Thread lockElsewhere(Object object) {
        Thread thread = new Thread(() -> {
            synchronized (object) {
                Thread.yield();
            }
        });
        thread.start();
        return thread;
    }

    static void throughEveryState() throws InterruptedException {
        Object object = new Watched();
        expect(object, "fresh");
        synchronized (object) {
            expect(object, "biased");
        }
        expect(object, "biased");
        lockElsewhere(object).join();
        expect(object, "unlocked");

        int hash;
        Thread contender;
        synchronized (object) {
            hash = object.hashCode();
            expect(object, "lightweight");
            contender = lockElsewhere(object);
            while (contender.getState() != Thread.State.BLOCKED) Thread.sleep(1);
            System.gc();
            expect(object, "inflated");
        }
        contender.join();
        System.gc();
        expect(object, "unlocked");
        if (object.hashCode() != hash) throw new AssertionError("the hash changed");
    }

    static void enterAgain(Object object, int locksBetween, String state) {
        synchronized (locksBetween == 0 ? object : new Object()) {
            if (locksBetween > 0) {
                enterAgain(object, locksBetween - 1, state);
            } else {
                object.hashCode();
                expect(object, state);
            }
        }
    }

    static void heldTwiceApart(boolean isBiased, int locksBetween, String state) {
        Object object = new Nested();
        if (!isBiased) object.hashCode();
        synchronized (object) {
            enterAgain(object, locksBetween, state);
            expect(object, state);
            if (!Thread.holdsLock(object)) throw new AssertionError("the outer hold was lost");
        }
        System.gc();
        expect(object, "unlocked");
    }

    static Object[] lockEach(Object[] objects) {
        for (int i = 0; i < objects.length; i++) {
            if (objects[i] == null) objects[i] = new Passed();
            synchronized (objects[i]) {
                Thread.holdsLock(objects[i]);
            }
        }
        return objects;
    }

    static Object[] handOver() throws InterruptedException {
        Object[] objects = lockEach(new Object[100]);
        Thread taker = new Thread(() -> lockEach(objects));
        taker.start();
        taker.join();
        return objects;
    }

    static void rebiasedInBulkAndThenNoMore() throws InterruptedException {
        Object[] first = handOver();
        expect(first[0], "unlocked");
        expect(first[99], "biased");
        expect(handOver()[99], "unlocked");
        expect(lockEach(new Object[1])[0], "unlocked");
    }

    public static void main(String[] args) throws InterruptedException {
        throughEveryState();
        for (int between = 0; between < 5; between++) {
            heldTwiceApart(true, between, between < 3 ? "lightweight" : "inflated");
            heldTwiceApart(false, between, between < 3 ? "lightweight" : "inflated");
        }
        rebiasedInBulkAndThenNoMore();
    }
}
