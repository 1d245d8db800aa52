// However many accesses of a segment a method has, none is left as a call for want of inlining budget, and nor is
// what follows them.
// releases: 21 25
// javac: --enable-preview --release $RELEASE
// flags: --enable-preview
// modes: quick
// stock: no
// kiln: -XX:+UnlockDiagnosticVMOptions -XX:+PrintInlining -XX:+PrintCompilation
// stdout: 3 +ManyAccesses::sum
// never: (Unsafe::\w+|ManyAccesses::square) +the caller has grown too large
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.*;

public class ManyAccesses {
    static long square(long value) {
        return value < 0 ? 0 : value * value;
    }

    static long sum(MemorySegment s) {
        long sum = s.get(JAVA_LONG, 0) + s.get(JAVA_LONG, 8) + s.get(JAVA_LONG, 16) + s.get(JAVA_LONG, 24)
                + s.get(JAVA_LONG, 32) + s.get(JAVA_LONG, 40) + s.get(JAVA_LONG, 48) + s.get(JAVA_LONG, 56)
                + s.get(JAVA_LONG, 64) + s.get(JAVA_LONG, 72) + s.get(JAVA_LONG, 80) + s.get(JAVA_LONG, 88)
                + s.get(JAVA_LONG, 96) + s.get(JAVA_LONG, 104) + s.get(JAVA_LONG, 112) + s.get(JAVA_LONG, 120)
                + s.get(JAVA_LONG, 128) + s.get(JAVA_LONG, 136) + s.get(JAVA_LONG, 144) + s.get(JAVA_LONG, 152)
                + s.get(JAVA_LONG, 160) + s.get(JAVA_LONG, 168) + s.get(JAVA_LONG, 176) + s.get(JAVA_LONG, 184)
                + s.get(JAVA_LONG, 192) + s.get(JAVA_LONG, 200) + s.get(JAVA_LONG, 208) + s.get(JAVA_LONG, 216)
                + s.get(JAVA_LONG, 224) + s.get(JAVA_LONG, 232) + s.get(JAVA_LONG, 240) + s.get(JAVA_LONG, 248)
                + s.get(JAVA_LONG, 256) + s.get(JAVA_LONG, 264) + s.get(JAVA_LONG, 272) + s.get(JAVA_LONG, 280)
                + s.get(JAVA_LONG, 288) + s.get(JAVA_LONG, 296) + s.get(JAVA_LONG, 304) + s.get(JAVA_LONG, 312)
                + s.get(JAVA_LONG, 320) + s.get(JAVA_LONG, 328) + s.get(JAVA_LONG, 336) + s.get(JAVA_LONG, 344)
                + s.get(JAVA_LONG, 352) + s.get(JAVA_LONG, 360) + s.get(JAVA_LONG, 368) + s.get(JAVA_LONG, 376)
                + s.get(JAVA_LONG, 384) + s.get(JAVA_LONG, 392) + s.get(JAVA_LONG, 400) + s.get(JAVA_LONG, 408)
                + s.get(JAVA_LONG, 416) + s.get(JAVA_LONG, 424) + s.get(JAVA_LONG, 432) + s.get(JAVA_LONG, 440)
                + s.get(JAVA_LONG, 448) + s.get(JAVA_LONG, 456) + s.get(JAVA_LONG, 464) + s.get(JAVA_LONG, 472)
                + s.get(JAVA_LONG, 480) + s.get(JAVA_LONG, 488) + s.get(JAVA_LONG, 496) + s.get(JAVA_LONG, 504);
        return square(sum);
    }

    public static void main(String[] args) {
        MemorySegment segment = Arena.ofConfined().allocate(512, 8);
        for (int i = 0; i < 64; i++) segment.setAtIndex(JAVA_LONG, i, i);
        for (int i = 0; i < 50_000; i++) if (sum(segment) != 2016 * 2016) throw new AssertionError(i);
    }
}
