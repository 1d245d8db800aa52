import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A program to measure, which misbehaves as -Dact says. */
public class Subject {
    static volatile Object sink;

    public static void main(String[] args) throws Exception {
        Files.write(Path.of("arguments"), List.of(args));
        System.out.println("read " + System.in.readAllBytes().length);
        switch (System.getProperty("act", "")) {
            case "churn" -> {
                for (int i = 0; i < 3000; i++) sink = new byte[10_000];
            }
            case "differ" -> System.out.println("one more \033[2Jline");
            case "fail" -> throw new IllegalStateException("planted");
            case "hang" -> {
                Process detached = new ProcessBuilder("setsid", "sleep", "100").start();
                Files.writeString(Path.of("draft"), ProcessHandle.current().pid() + " " + detached.pid());
                Files.move(Path.of("draft"), Path.of("processes"));
                Thread.sleep(100_000);
            }
            default -> { }
        }
    }
}
