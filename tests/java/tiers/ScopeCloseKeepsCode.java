// Closing a shared memory scope deoptimizes only frames that access memory segments, and discards no code.
// releases: 17
// stock: no
// modes: quick compiled
// javac: --add-modules jdk.incubator.foreign
// flags: --add-modules=jdk.incubator.foreign -XX:+PrintCompilation -Xlog:deoptimization
// stdout: ScopeCloseKeepsCode::count @
// stdout: ScopeCloseKeepsCode.read\(.* on request
// never: invalid code
// never: ScopeCloseKeepsCode.count\(.* on request
import java.nio.ByteBuffer;
import jdk.incubator.foreign.MemorySegment;
import jdk.incubator.foreign.ResourceScope;

public class ScopeCloseKeepsCode {
    static volatile long counted, bytesRead;
    static volatile boolean isDone;

    static void count() {
        while (!isDone) counted++;
    }

    static void read(ByteBuffer buffer) {
        while (!isDone) bytesRead += buffer.get(0) + 1;
    }

    public static void main(String[] args) throws InterruptedException {
        ResourceScope.newSharedScope().close();
        ByteBuffer buffer = MemorySegment.allocateNative(8, ResourceScope.newSharedScope()).asByteBuffer();
        Thread counter = new Thread(ScopeCloseKeepsCode::count), reader = new Thread(() -> read(buffer));
        counter.start();
        reader.start();
        for (int i = 0; i < 10; i++) {
            long count = counted + 500_000, bytes = bytesRead + 500_000;
            while (counted < count || bytesRead < bytes) Thread.sleep(1);
            ResourceScope.newSharedScope().close();
        }
        isDone = true;
        counter.join();
        reader.join();
    }
}
