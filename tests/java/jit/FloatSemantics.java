// modes: default quick compiled
// slow: interpreted
// timeout: 300
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.DoubleBinaryOperator;

/** Floating point stays strict when compiled: no fusing or reassociation; signed zeros, NaN and remainders are kept. */
public class FloatSemantics {
    static final int HOT = 36_000;
    static final double[] EDGES = {0.0, -0.0, 1.0, -1.0, 0.1, 10.0, -5.5, 1 + 0x1p-30, 1e17, 0x1p-140,
            Double.POSITIVE_INFINITY, Double.NaN};

    static long table(DoubleBinaryOperator operation, long sum) {
        for (double a : EDGES) {
            for (double b : EDGES) {
                sum = Long.rotateLeft(sum * 31 + Double.doubleToLongBits(operation.applyAsDouble(a, b)), 7);
            }
        }
        return sum;
    }

    public static void main(String[] args) {
        Map<String, DoubleBinaryOperator> operations = new LinkedHashMap<>();
        operations.put("unfused", (a, b) -> a * b - 1);
        operations.put("unfused float", (a, b) -> (float) a * (float) b - 1f);
        operations.put("fused", (a, b) -> Math.fma(a, b, -1));
        operations.put("association", (a, b) -> a + b - a + (b + 1e16 - 1e16));
        operations.put("plus zero", (a, b) -> a * b + 0.0);
        operations.put("times zero", (a, b) -> a * 0.0 - (b - b));
        operations.put("negation", (a, b) -> -(a - b) * (0.0 - a));
        operations.put("reciprocal", (a, b) -> a / 10 + b / b);
        operations.put("remainder", (a, b) -> a % b);
        operations.put("float remainder", (a, b) -> (float) a % (float) b);
        operations.put("min", (a, b) -> Math.min(a, b));
        operations.put("max", (a, b) -> Math.max(a, b));
        operations.put("float min and max", (a, b) -> 1 / Math.min((float) a, (float) b) + 2 / Math.max((float) a, 0f));
        operations.put("selection", (a, b) -> a < b ? a : b);
        operations.put("equal operands", (a, b) -> a == b ? a : b);
        operations.put("unordered",
                (a, b) -> (!(a < b) ? 1 : 0) + (a >= b ? 2 : 0) + (a != a ? 4 : 0) + 8 * Double.compare(a, b));
        operations.put("rounding", (a, b) -> Math.ceil(a * b) * Math.rint(a) * Math.signum(Math.floor(b)));
        operations.put("signs", (a, b) -> Math.sqrt(a) * Math.abs(b));
        Map<String, Long> sums = new LinkedHashMap<>();
        for (int round = 0; round < HOT; round++) {
            operations.forEach((name, operation) -> sums.put(name, table(operation, sums.getOrDefault(name, 0L))));
        }
        sums.forEach((name, sum) -> System.out.println(name + " " + sum + " " + table(operations.get(name), 0)));
    }
}
