// Short-lived loaders that define no class give their metadata back, though the heap never needs a full collection.
// modes: default
// flags: -Xmx64m -XX:+UseSerialGC -XX:MetaspaceSize=4m
import java.lang.management.ManagementFactory;

public class DelegatingLoaders {
    interface Use {
        void of(ClassLoader loader) throws ClassNotFoundException;
    }

    static long metadata() {
        return ManagementFactory.getMemoryPoolMXBeans().stream().filter(pool -> pool.getName().equals("Metaspace"))
                .findAny().orElseThrow().getUsage().getUsed();
    }

    static void churn(String what, Use use) {
        long before = metadata();
        for (int i = 0; i < 60_000; i++) {
            try {
                use.of(new ClassLoader(null) {});
            } catch (ClassNotFoundException expected) {
                // Such a loader has been asked, and has recorded nothing.
            }
        }
        System.out.println(what + " is bounded: " + (metadata() - before < 12 << 20));
    }

    public static void main(String[] args) {
        churn("loadClass", loader -> loader.loadClass("java.lang.String"));
        churn("forName", loader -> Class.forName("java.lang.String", false, loader));
        churn("a failed forName", loader -> Class.forName("Missing", false, loader));
    }
}
