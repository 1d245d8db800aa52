import com.sun.tools.attach.*;
import java.lang.instrument.Instrumentation;
import java.nio.file.*;
import java.util.jar.*;

/** Loads a native agent into itself twice, and then a Java agent. */
public class Host {
    public static void agentmain(String options, Instrumentation instrumentation) {
        System.out.println(options);
    }

    public static void main(String[] args) throws Exception {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
        manifest.getMainAttributes().putValue("Agent-Class", "Host");
        new JarOutputStream(Files.newOutputStream(Path.of("agent.jar")), manifest).close();
        VirtualMachine self = VirtualMachine.attach(Long.toString(ProcessHandle.current().pid()));
        try {
            self.loadAgentPath(args[0], "first");
            self.loadAgentPath(args[0], "second");
            self.loadAgent("agent.jar", "third");
        } catch (AgentLoadException refusal) {
            System.out.println(refusal.getMessage().replaceAll(".*(Dynamic agent)", "$1"));
        }
    }
}
