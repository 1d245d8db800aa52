import java.lang.instrument.*;
import java.security.ProtectionDomain;
import java.util.Arrays;

/**
 * An agent that retransforms every loaded class, again and again. In each round every method of another eighth of the
 * classes gets an instruction more, and those of the eighth before lose theirs. So code really is replaced.
 */
public class Churner implements ClassFileTransformer {
    private static final int PARTS = 8, BATCH = 500;
    private static volatile int round;
    private static volatile long retransformed;

    public static void premain(String options, Instrumentation inst) {
        Redefiner.inst = inst;
        inst.addTransformer(new Churner(), true);
        Thread churner = new Thread(() -> {
            try {
                while (true) churn(inst);
            } catch (Throwable failure) {
                fail(failure);
            }
        }, "churner");
        churner.setDaemon(true);
        churner.start();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.err.println("churned " + round + " " + retransformed)));
    }

    private static void fail(Throwable failure) {
        failure.printStackTrace();
        Runtime.getRuntime().halt(1);
    }

    /** It rests for as long as it has worked, so that the program gets on. */
    private static void churn(Instrumentation inst) throws Exception {
        Class<?>[] all = Arrays.stream(inst.getAllLoadedClasses()).filter(inst::isModifiableClass).toArray(Class<?>[]::new);
        for (int from = 0; from < all.length; from += BATCH) {
            long began = System.nanoTime();
            Class<?>[] batch = Arrays.copyOfRange(all, from, Math.min(from + BATCH, all.length));
            try {
                inst.retransformClasses(batch);
                retransformed += batch.length;
            } catch (LinkageError refusal) {
                for (Class<?> each : batch) retransformIfItLinks(inst, each);
            }
            Thread.sleep((System.nanoTime() - began) / 1_000_000);
        }
        round++;
    }

    /** Programs load classes that they never link, and that need what is not on the class path. */
    private static void retransformIfItLinks(Instrumentation inst, Class<?> target) throws Exception {
        try {
            target.getDeclaredFields();
        } catch (LinkageError unusable) {
            return;
        }
        inst.retransformClasses(target);
        retransformed++;
    }

    /** Makes sure that no class of ASM's has to be loaded while it is being retransformed. */
    static {
        try (var own = ClassLoader.getSystemResourceAsStream("Churner.class")) {
            Lengthener.lengthen(own.readAllBytes());
        } catch (java.io.IOException failure) {
            fail(failure);
        }
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
        return old != null && Math.floorMod(name.hashCode() + round, PARTS) == 0 ? Lengthener.lengthen(bytes) : null;
    }
}
