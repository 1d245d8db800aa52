import java.util.SplittableRandom;

/** Keeps 16 MB and replaces it at random ten times over, so that most of it dies old. */
public class Tenure {
    public static void main(String[] args) {
        byte[][] kept = new byte[16_000][];
        SplittableRandom random = new SplittableRandom(1);
        for (int i = 0; i < 10 * kept.length; i++) kept[random.nextInt(kept.length)] = new byte[1000];
        System.out.println("done");
    }
}
