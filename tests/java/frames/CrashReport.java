// modes: interpreted quick compiled
// stock: no
// kiln: -XX:CompileCommand=dontinline,CrashReport::poke
// exit: -6
// stderr: SIGSEGV .* address=0x10
// stderr: CrashReport.poke\(J\)V
// stderr: CrashReport.main
import java.lang.reflect.Field;
import sun.misc.Unsafe;

/** A wild store ends the VM with the signal and the Java frames. */
public class CrashReport {
    static Unsafe unsafe;

    static void poke(long address) { unsafe.putInt(address, 1); }

    public static void main(String[] args) throws Exception {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        unsafe = (Unsafe) field.get(null);
        long memory = unsafe.allocateMemory(4);
        for (int i = 0; i < 1000; i++) poke(memory);
        poke(16);
    }
}
