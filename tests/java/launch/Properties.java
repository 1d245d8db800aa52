// flags: -Dplain=1 -Dempty -Dequals=a=b -Dplain=2 -Dtext=café𝄞 -XX:ActiveProcessorCount=7 -XX:MaxDirectMemorySize=1m
import java.lang.management.ManagementFactory;
import java.time.Instant;

/** What the options and the clocks look like from Java. */
public class Properties {
    public static void main(String[] args) {
        for (String key : new String[] {"plain", "empty", "equals", "text", "java.vm.specification.version", "jdk.debug"}) {
            System.out.println(key + "=" + System.getProperty(key));
        }
        System.out.println(Runtime.getRuntime().availableProcessors());
        System.out.println(System.getProperty("java.vm.version").equals(System.getProperty("java.runtime.version")));
        System.out.println(ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(argument -> argument.startsWith("-D")).toList());

        long before = System.currentTimeMillis();
        long instant = Instant.now().toEpochMilli();
        System.out.println(before <= instant && instant <= System.currentTimeMillis());
    }
}
