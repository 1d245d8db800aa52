import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.MethodHandles;

public class Mistakes {
    static final FunctionDescriptor VOID = FunctionDescriptor.ofVoid();

    static void fail() {
        throw new IllegalStateException("thrown");
    }

    public static void main(String[] args) throws Throwable {
        Arena arena = Arena.ofShared();
        MemorySegment stub = MemorySegment.ofAddress(Libc.stub(MethodHandles.lookup(), "fail", VOID, arena).address());
        switch (args[0]) {
            case "late" -> Libc.link("on_exit", FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_LONG)).invoke(stub, 0L);
            case "critical" -> Libc.LINKER.downcallHandle(stub, VOID, Libc.CRITICAL).invoke();
            default -> {
                if (args[0].equals("freed")) arena.close();
                Libc.LINKER.downcallHandle(stub, VOID).invoke();
            }
        }
    }
}
