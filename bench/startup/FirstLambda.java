// modes: default
import java.util.function.IntFunction;

/** The same with one lambda and one concatenation, whose first use links an invokedynamic. */
public class FirstLambda {
    public static void main(String[] args) {
        IntFunction<String> greeting = count -> "Hello, " + count + " worlds";
        System.out.println(greeting.apply(args.length + 2));
    }
}
