// A shared scope that compiled code holds as a constant does not close in the middle of a long fill.
// releases: 17
// stock: no
// modes: default quick
// javac: --add-modules jdk.incubator.foreign
// flags: --add-modules=jdk.incubator.foreign --enable-native-access=ALL-UNNAMED -Xbatch
// stdout: ^the filler was refused$
import jdk.incubator.foreign.MemoryAddress;
import jdk.incubator.foreign.MemorySegment;
import jdk.incubator.foreign.ResourceScope;

public class ConstantScopeClose {
    static final long WHOLE = 64 << 20;
    static final ResourceScope SCOPE = ResourceScope.newSharedScope();
    // A bare address, so that nothing but the constant leads to the scope.
    static final MemoryAddress START =
            MemoryAddress.ofLong(MemorySegment.allocateNative(WHOLE, SCOPE).address().toRawLongValue());
    static volatile long size = 64, fills;

    static void fill(long bytes) {
        START.asSegment(bytes, SCOPE).fill((byte) 1);
    }

    static void fillUntilRefused() {
        try {
            for (; ; fills++) fill(size);
        } catch (IllegalStateException e) {
            System.out.println("the filler was refused");
        }
    }

    static void awaitFills(long count) throws InterruptedException {
        for (long end = fills + count; fills < end; ) Thread.sleep(1);
    }

    public static void main(String[] args) throws InterruptedException {
        Thread filler = new Thread(ConstantScopeClose::fillUntilRefused);
        filler.start();
        awaitFills(2_000_000);
        size = WHOLE;
        awaitFills(3);
        while (SCOPE.isAlive()) {
            try {
                SCOPE.close();
            } catch (IllegalStateException inUse) {
                size = 64;
            }
        }
        filler.join();
    }
}
