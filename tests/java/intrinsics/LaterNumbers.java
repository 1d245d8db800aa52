// The methods on bits and half-precision floats that came after Java 17 are intrinsics, and keep their results.
// releases: 21 25
// modes: quick compiled
// kiln: -XX:+UnlockDiagnosticVMOptions -XX:+DisplayVMOutputToStderr -XX:CompileCommand=quiet -XX:CompileCommand=PrintInlining,LaterNumbers::*
// stderr: Integer::compress   intrinsic
// stderr: Long::compress   intrinsic
// stderr: Integer::expand   intrinsic
// stderr: Long::expand   intrinsic
// stderr: Math::unsignedMultiplyHigh   intrinsic
// stderr: Float::floatToFloat16   intrinsic
// stderr: Float::float16ToFloat   intrinsic
import java.util.Random;

public class LaterNumbers {
    static final Random RANDOM = Tally.RANDOM;

    static void bits(long a, long b) {
        Tally.add(Long.compress(a, b) * 31 + Long.expand(a, b) + Long.compress(a, 0xff00ff00ff00L) + Long.expand(5, b));
        Tally.add(Integer.compress((int) a, (int) b) * 31L + Integer.expand((int) a, (int) b));
        Tally.add(Math.unsignedMultiplyHigh(a, b) * 31 + Math.unsignedMultiplyHigh(a, -3) + Math.unsignedMultiplyHigh(-5, -7));
    }

    /** A half, and the floats around the point at which rounding passes to the next. NaNs' bits count too. */
    static void halves(short half) {
        int bits = Float.floatToRawIntBits(Float.float16ToFloat(half));
        Tally.add(bits);
        for (int offset = 0xfff; offset <= 0x1001; offset++) Tally.add(Float.floatToFloat16(Float.intBitsToFloat(bits + offset)));
    }

    public static void main(String[] args) {
        for (int i = 0; i < 20_000; i++) bits(RANDOM.nextLong() >> i % 64, RANDOM.nextLong() >> RANDOM.nextInt(64));
        Tally.print("bits");
        for (int half = 0; half < 1 << 16; half++) halves((short) half);
        Tally.print("halves");
    }
}
