// VM.log tells its caller of each selection that cannot take effect, and why it refuses one.
// modes: default
// stock: no
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.management.ObjectName;

public class LogAtRunTime {
    static void expect(String wanted, String... arguments) {
        String reply;
        try {
            reply = (String) ManagementFactory.getPlatformMBeanServer().invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"), "vmLog", new Object[] {arguments},
                new String[] {String[].class.getName()});
        } catch (Exception e) {
            reply = e.toString();
        }
        if (wanted.isEmpty() ? !reply.isEmpty() : !reply.contains(wanted))
            throw new AssertionError(String.join(" ", arguments) + " gave: " + reply);
    }

    public static void main(String[] args) throws Exception {
        expect("no effect in this VM: jit+explain (only -Xlog can start it)", "what=jit+explain");
        expect("no effect in this VM: jit+sampling (only -Xlog can start it)", "what=jit+sampling");
        expect("no effect in this VM: exceptions", "what=exceptions");
        expect("Invalid tag 'gcc'", "what=gcc");
        expect("Invalid tag 'gc:other.log'", "what=gc:other.log");
        expect("", "what=gc", "output='a\":b.log'");
        expect("no effect in this VM: filecount=9", "what=gc", "output='a\":b.log'", "output_options=filecount=9");
        System.gc();
        if (!Files.readString(Path.of("a\":b.log")).contains("Pause Full")) throw new AssertionError("no log");
    }
}
