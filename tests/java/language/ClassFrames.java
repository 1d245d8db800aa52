// StackWalker on Java 25: frames that know only their class, and methods whose names are filled in on demand.
// releases: 25
import static java.lang.StackWalker.Option.*;

import java.util.Set;

public class ClassFrames {
    static Object descend(int depth, StackWalker walker, boolean hasMethods) {
        if (depth > 0) return descend(depth - 1, walker, hasMethods);
        return walker.walk(frames -> frames.map(frame -> hasMethods
                ? frame.getMethodType() + frame.getMethodName() + frame.getDescriptor() + frame.getLineNumber()
                : frame.getDeclaringClass().getName()).toList());
    }

    public static void main(String[] args) {
        for (int depth : new int[] {0, 5, 6, 7, 8, 40, 300}) {
            var classes = StackWalker.getInstance(Set.of(DROP_METHOD_INFO, RETAIN_CLASS_REFERENCE), 1 + depth / 2);
            System.out.println(descend(depth, classes, false).hashCode());
            System.out.println(descend(depth, StackWalker.getInstance(RETAIN_CLASS_REFERENCE), true).hashCode());
        }
        try {
            StackWalker.getInstance(DROP_METHOD_INFO).forEach(StackWalker.StackFrame::getMethodName);
        } catch (UnsupportedOperationException refused) {
            System.out.println("no method without its information");
        }
    }
}
