// Rhino compiles each script to a class of a new loader, runs it until it is hot, and drops it.
// needs: librhino-java
// jars: js
// flags: -Xmx128m
// modes:
// slow: default
// stock: no
// timeout: 2400
import org.mozilla.javascript.Context;

public class ScriptEngine {
    public static void main(String[] args) throws Exception {
        Soak.run(2, random -> {
            long factor = random.nextInt(1000), count = random.nextInt(5000);
            String name = "step" + random.nextInt(Integer.MAX_VALUE);
            String script = "function %s(i) { return {value: i * %d}; } var sum = 0; for (var i = 0; i < %d; i++) sum += %s(i).value; sum"
                    .formatted(name, factor, count, name);
            try (Context context = Context.enter()) {
                context.setOptimizationLevel(9);
                Object sum = context.evaluateString(context.initStandardObjects(), script, name, 1, null);
                Soak.require(Context.toNumber(sum) == factor * count * (count - 1) / 2, script + " gave " + sum);
            }
        });
    }
}
