// A shared arena closes while another thread reads or fills its memory, which the close unmaps. On 21 the close may be
// refused; on 25 it waits for an access that is under way.
// releases: 21 25
// javac: --enable-preview --release $RELEASE
// flags: --enable-preview
// slow: stressed
// kiln: -XX:CompileCommand=quiet -XX:CompileCommand=compileonly,SharedClose::*
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.*;
import java.util.concurrent.*;

public class SharedClose {
    static final int SIZE = 40 << 20; // beyond the most that malloc keeps when it is freed

    static String use(boolean fills, MemorySegment segment, CountDownLatch started) {
        try {
            for (long sum = 0; sum == 0; started.countDown()) {
                if (fills) segment.fill((byte) 0);
                else for (int i = 0; i < SIZE; i += 4096) sum += segment.get(JAVA_LONG, i);
            }
            return "read other bytes";
        } catch (IllegalStateException e) {
            return "refused";
        }
    }

    public static void main(String[] args) throws Exception {
        for (int round = 0; round < 8; round++) {
            Arena arena = Arena.ofShared();
            MemorySegment segment = arena.allocate(SIZE, 8);
            boolean fills = round % 2 == 0;
            CountDownLatch started = new CountDownLatch(fills ? 1 : 5);
            FutureTask<String> user = new FutureTask<>(() -> use(fills, segment, started));
            (round < 4 ? Thread.ofPlatform() : Thread.ofVirtual()).start(user);
            started.await();
            while (arena.scope().isAlive()) {
                try {
                    arena.close();
                } catch (IllegalStateException inUse) {
                    if (Runtime.version().feature() > 21) throw inUse;
                }
            }
            System.out.println(user.get());
        }
    }
}
