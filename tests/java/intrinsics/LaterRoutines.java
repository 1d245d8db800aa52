// Compiled code calls the routines that the later libraries lean on, and they take ordinary work without declining.
// releases: 21 25
// modes: quick
// kiln: -XX:+UnlockDiagnosticVMOptions -XX:+DisplayVMOutputToStderr -XX:+PrintInlining -Xlog:deoptimization:stderr
// stderr: StringCoding::countPositives   intrinsic
// stderr: StringUTF16::compress   intrinsic
// stderr: ArraysSupport::vectorizedHashCode   intrinsic
// stderr: DualPivotQuicksort::sort   intrinsic
// stderr: Unsafe::setMemory0   intrinsic
// stderr: ChaCha20Cipher::implChaCha20Block   intrinsic
// stderr: Poly1305::processMultipleBlocks   intrinsic
// never: ROUTINE
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import javax.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

public class LaterRoutines {
    static void texts(int length) {
        char[] chars = new char[length + 1];
        Arrays.fill(chars, 'k');
        chars[Tally.RANDOM.nextInt(chars.length)] = "k\u00e9\u20ac".charAt(length % 3);
        Tally.add(new String(new String(chars).getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8));
    }

    static void arrays(int length) {
        int[] ints = Tally.RANDOM.ints(length).toArray();
        Arrays.sort(ints);
        short[] shorts = new short[length];
        for (int i = 0; i < length; i++) shorts[i] = (short) ints[i];
        Tally.add(Arrays.hashCode(shorts));
        Tally.add(ByteBuffer.allocateDirect(length + 1).hashCode());
    }

    public static void main(String[] args) throws Exception {
        Cipher cipher = Cipher.getInstance("ChaCha20-Poly1305");
        for (int i = 0; i < 3000; i++) {
            texts(i % 100);
            arrays(i % 100);
            cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(Tally.bytes(32), "ChaCha20"), new IvParameterSpec(Tally.bytes(12)));
            Tally.add(cipher.doFinal(new byte[i % 700]));
        }
        Tally.print("all");
    }
}
