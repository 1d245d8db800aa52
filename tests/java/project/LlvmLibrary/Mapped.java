import java.nio.file.Files;
import java.nio.file.Path;

/** Makes a method hot, then prints its result and the libraries of LLVM that the process holds. */
public class Mapped {
    static int square(int x) { return x * x; }

    public static void main(String[] args) throws Exception {
        int sum = 0;
        for (int i = 0; i < 1000; i++) sum += square(i);
        String maps = new String(Files.readAllBytes(Path.of("/proc/self/maps")), "ISO-8859-1");
        System.out.print(sum);
        for (String name : new String[] {"libkiln-llvm.so", "libLLVM"}) {
            if (maps.contains(name)) System.out.append(' ').append(name);
        }
        System.out.println();
    }
}
