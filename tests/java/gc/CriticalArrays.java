// Catches an array that moves while native code holds it (GetPrimitiveArrayCritical, used by zlib's bindings),
// and allocation that fails or deadlocks because a collection is held off by such a section.
// flags: -Xmx64m
// modes: default
// slow: interpreted compiled
// timeout: 300
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.FutureTask;
import java.util.zip.Adler32;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

public class CriticalArrays {
    static volatile Object sink;

    static String roundTrips(int seed) throws DataFormatException {
        SplittableRandom random = new SplittableRandom(seed);
        Adler32 adler = new Adler32();
        Deflater deflater = new Deflater(1);
        Inflater inflater = new Inflater();
        int intact = 0;
        for (int i = 0; i < 150; i++) {
            byte[] plain = new byte[random.nextInt(1000, i % 25 == 0 ? 900_000 : 60_000)];
            for (int k = 0; k < plain.length; k++) plain[k] = (byte) random.nextInt(6);
            byte[] packed = new byte[plain.length + 100], unpacked = new byte[plain.length];
            deflater.reset();
            deflater.setInput(plain);
            deflater.finish();
            inflater.reset();
            inflater.setInput(packed, 0, deflater.deflate(packed));
            inflater.inflate(unpacked);
            adler.update(unpacked);
            if (Arrays.equals(plain, unpacked)) intact++;
        }
        return "intact " + intact + " adler " + adler.getValue();
    }

    public static void main(String[] args) throws Exception {
        List<FutureTask<String>> tasks = new ArrayList<>();
        for (int seed : new int[] {1, 2, 3}) {
            FutureTask<String> task = new FutureTask<>(() -> roundTrips(seed));
            tasks.add(task);
            new Thread(task).start();
        }
        for (FutureTask<String> task : tasks) {
            for (int n = 1; !task.isDone(); n++) {
                for (int i = 0; i < 2000; i++) sink = new byte[2000];
                if (n % 50 == 0) System.gc();
                Thread.sleep(1);
            }
            System.out.println(task.get());
        }
    }
}
