// A shared memory scope closes while another thread reads it in a loop, and that thread then gets an exception.
// releases: 17
// javac: --add-modules jdk.incubator.foreign
// flags: --add-modules=jdk.incubator.foreign
// slow: stressed
import java.nio.ByteBuffer;
import jdk.incubator.foreign.MemorySegment;
import jdk.incubator.foreign.ResourceScope;

public class SharedScopeClose {
    static volatile int passes;

    static void read(ByteBuffer buffer) {
        try {
            for (long sum = 0; sum == 0; passes++)
                for (int i = 0; i < 4096; i++) sum += buffer.get(i << 12);
        } catch (IllegalStateException e) {
            System.out.println("the reader was refused");
        }
    }

    public static void main(String[] args) throws InterruptedException {
        ResourceScope scope = ResourceScope.newSharedScope();
        ByteBuffer buffer = MemorySegment.allocateNative(1 << 24, scope).asByteBuffer();
        Thread reader = new Thread(() -> read(buffer));
        reader.start();
        while (passes < 20) Thread.sleep(1);
        while (scope.isAlive()) {
            try {
                scope.close();
            } catch (IllegalStateException inUse) {
                Thread.yield();
            }
        }
        reader.join();
    }
}
