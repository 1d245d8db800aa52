// javac's call sites link without starting java.lang.invoke.
// stock: no
// flags: -Xlog:class+load
// stdout: result Point\[x=3\] 3 true
// never: LambdaMetafactory|ObjectMethods|InvokerBytecodeGenerator|objectweb
import java.util.Comparator;
import java.util.function.IntFunction;

public class CheapCallSites {
    record Point(int x) {}

    public static void main(String[] args) {
        IntFunction<Point> make = Point::new;
        Point point = make.apply(Comparator.comparing(String::length).compare("a", "") + 2);
        Runnable print = () -> System.out.println("result " + point + " " + point.hashCode() + " " + point.equals(make.apply(3)));
        print.run();
    }
}
