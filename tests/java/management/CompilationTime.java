// One tiny compilation takes far less than a millisecond, and still shows in the bean's total.
// modes: default
// flags: -Xbatch -XX:TieredStopAtLevel=1 -XX:CompileCommand=quiet -XX:CompileCommand=compileonly,CompilationTime::next
// stock: no
// stdout: ^before false, after true$
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;

public class CompilationTime {
    static int next(int n) {
        return n + 1;
    }

    public static void main(String[] args) {
        CompilationMXBean jit = ManagementFactory.getCompilationMXBean();
        boolean before = jit.getTotalCompilationTime() > 0;
        for (int n = 0; n < 100_000; ) n = next(n);
        System.out.println("before " + before + ", after " + (jit.getTotalCompilationTime() > 0));
    }
}
