// Rhino runs one script twice: in its own interpreter, and compiled to JVM classes.
// jars: js
// needs: librhino-java
// timeout: 300
// bench: -Dbench.iterations=20
// modes:
// slow: default interpreted
import org.mozilla.javascript.Context;
import org.mozilla.javascript.Script;

public class Rhino {
    static final String SOURCE = """
            var seed = 7;
            function next(bound) { seed = (seed * 1103 + 12347) % 1000003; return seed % bound; }

            function Tree(key) { this.key = key; this.left = this.right = null; }
            Tree.prototype.add = function (key) {
              var side = key < this.key ? 'left' : 'right';
              if (this[side]) this[side].add(key); else this[side] = new Tree(key);
            };
            Tree.prototype.height = function () {
              return 1 + Math.max(this.left ? this.left.height() : 0, this.right ? this.right.height() : 0);
            };

            var tree = new Tree(50000), orders = [], totals = {}, rejected = 0;
            for (var i = 0; i < 4000; i++) {
              tree.add(next(100000));
              orders.push({id: i, customer: 'c' + next(300), note: 'sku-' + next(999) + ' x' + next(9)});
            }
            JSON.parse(JSON.stringify(orders)).forEach(function (order) {
              try {
                var parts = /sku-(\\d+) x(\\d)/.exec(order.note);
                if (parts[2] === '0') throw new RangeError('empty order');
                totals[order.customer] = (totals[order.customer] || 0) + parts[1] * parts[2];
              } catch (error) {
                rejected++;
              }
            });
            var best = Object.keys(totals).sort().sort((a, b) => totals[b] - totals[a]).slice(0, 3);
            JSON.stringify({height: tree.height(), rejected: rejected, best: best.map(c => c + '=' + totals[c])});
            """;

    public static void main(String[] args) throws Exception {
        try (Context context = Context.enter()) {
            context.setLanguageVersion(Context.VERSION_ES6);
            context.setOptimizationLevel(-1);
            Script interpreted = context.compileString(SOURCE, "orders.js", 1, null);
            context.setOptimizationLevel(9);
            Script compiled = context.compileString(SOURCE, "orders.js", 1, null);
            Bench.repeat(() -> "interpreted " + interpreted.exec(context, context.initStandardObjects())
                    + "\ncompiled " + compiled.exec(context, context.initStandardObjects()));
        }
    }
}
