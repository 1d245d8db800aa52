"""The shapes that generated programs are made of. `<kind>` in a template is a hole for a piece of that kind.

Every program ends, and prints only what the language defines. It stays valid when a statement is dropped or an
expression simplified, because all variables are declared first and every jump stands under an `if`.
"""
from __future__ import annotations

from tests.fuzz import library_grammar as library

NUMBERS = ["int", "long", "float", "double", "byte", "short", "char"]

# The first of each kind is what the reducer puts in place of an expression.
CONSTANTS = {
    "int": "1 0 2 3 5 7 8 10 16 31 32 33 63 64 100 127 128 255 256 1000 65535 65536 0x55555555 (1<<30) (-1) (-2) (-7) "
           "(-128) (-32769) Integer.MAX_VALUE Integer.MIN_VALUE (Integer.MAX_VALUE-1) (Integer.MIN_VALUE+1)",
    "long": "1L 0L 2L 3L 7L 10L 64L 255L (-1L) (-5L) 0x7fffffffL 0x80000000L 0xffffffffL (1L<<32) (1L<<62) "
            "(-0x80000001L) 1000000007L 0x123456789abcdefL Long.MAX_VALUE Long.MIN_VALUE",
    "float": "1f 0f (-0f) 2f 0.5f 0.1f (-1f) (-2.5f) 16777217f 3e9f 1e30f Float.MIN_VALUE Float.NaN",
    "double": "1d 0d (-0d) 2d 0.5 0.1 3d (-1d) (-2.5) 2147483648d 1e19 (-1e300) Double.MIN_VALUE Double.NaN "
              "Double.POSITIVE_INFINITY",
    "byte": "((byte)1) ((byte)0) ((byte)-1) Byte.MIN_VALUE Byte.MAX_VALUE",
    "short": "((short)1) ((short)0) ((short)-1) Short.MIN_VALUE Short.MAX_VALUE",
    "char": "'a' ((char)0) ((char)0x8000) Character.MAX_VALUE",
    "boolean": "true false",
    "Node": "kept",
    "Integer": "Integer.valueOf(1) Integer.valueOf(1000)",
    "IntVector": "IntVector.zero(IntVector.SPECIES_256)",
    "int[]": "ints",
    "index": "0 1 2 7",
}

# Kind, name and first value. Each method declares those that it uses.
LOCALS = [
    ("int", "a", "n"), ("int", "b", "n * 37 - 100"), ("int", "c", "7"), ("int", "d", "bound"),
    ("long", "p", "n * 0x10000001L"), ("long", "q", "-3L"), ("float", "f", "n / 4f"), ("double", "x", "n * 1.5"),
    ("double", "y", "0.25"), ("byte", "t", "(byte) (n * 19)"), ("short", "s", "(short) (n * 5000)"),
    ("char", "u", "(char) -n"), ("boolean", "z", "(n & 1) == 0"), ("Integer", "boxed", "n * 20"),
    ("Node", "o", "new Node(n, 1)"), ("Node", "r", "new Red(2, n)"), ("Node", "g", "kept"),
    ("int[]", "w", "ints"), ("int[]", "v", "others"),
    ("IntVector", "va", "IntVector.broadcast(IntVector.SPECIES_256, n).addIndex(3)"),
    ("IntVector", "vb", "(IntVector) IntVector.SPECIES_256.zero()"), ("IntVector", "vc", "lanes"),
]

# What can be assigned, other than locals.
PLACES = {
    "int": ["<Node>.i", "<int[]>[<index>]", "<int[]>[<index>]", "w[<index>]", "count", "grid[<int> & 3][<index>]",
            "pair[<int> & 1]", "pair[0]", "pair[1]", "o.i", "r.i", "shared"],
    "long": ["<Node>.l", "longs[<index>]", "total", "o.l"],
    "float": ["floats[<index>]"],
    "double": ["<Node>.d", "doubles[<index>]"],
    "byte": ["<Node>.b", "bytes[<index>]"],
    "short": ["shorts[<index>]"],
    "char": ["<Node>.c", "chars[<index>]"],
    "boolean": ["booleans[<index>]", "flag"],
    "Node": ["kept"],
}


def arithmetic(kind: str, operators: str) -> list[str]:
    return [f"(<{kind}> {operator} <{kind}>)" for operator in operators.split()]


def integer_forms(kind: str, box: str) -> list[str]:
    return [*arithmetic(kind, "+ + + - - * * & | ^"), f"(-<{kind}>)", f"(~<{kind}>)",
            *(f"(<{kind}> {shift} <{count}>)" for shift in ("<<", ">>", ">>>") for count in ("int", "constant int")),
            *(f"(<{kind}> {operator} <{divisor}>)" for operator in "/%" for divisor in ("divisor", f"odd {kind}")),
            *(f"(<{kind}> {operator} <constant {kind}>)" for operator in "+*&"),
            f"Math.min(<{kind}>, <{kind}>)", f"Math.max(<{kind}>, <{kind}>)", f"Math.abs(<{kind}>)",
            f"{box}.rotateLeft(<{kind}>, <int>)", f"{box}.rotateRight(<{kind}>, <int>)",
            f"{box}.reverseBytes(<{kind}>)", f"Math.floorMod(<{kind}>, <divisor>)", f"(<local {kind}>++)",
            *(f"Math.{name}Exact(<{kind}> >> 1, <{kind}> >> 2)" for name in ("add", "subtract")),
            f"Math.multiplyExact(<{kind}> >> 12, <{kind}> % 5000)",
            f"(<local {kind}> = <{kind}>)"]


def float_forms(kind: str) -> list[str]:
    return [*arithmetic(kind, "+ + - - * * / %"), f"(-<{kind}>)", f"Math.abs(<{kind}>)", f"Math.signum(<{kind}>)",
            f"Math.min(<{kind}>, <{kind}>)", f"Math.max(<{kind}>, <{kind}>)", f"(({kind}) <int>)"]


EXPRESSIONS = {
    "int": [*integer_forms("int", "Integer"), "((int) <byte>)", "((int) <short>)", "((int) <char>)", "<int[]>.length",
            "<Node>.weigh(<int>)", "<Node>.weigh(<int>)", "((Weighty) <Node>).weigh(<int>)", "<Integer>.intValue()",
            "Integer.bitCount(<int>)", "Long.numberOfLeadingZeros(<long>)", "Integer.numberOfTrailingZeros(<int>)",
            "Long.compare(<long>, <long>)", "Double.compare(<double>, <double>)", "Float.floatToIntBits(<float>)",
            "Integer.divideUnsigned(<int>, <divisor>)", "Integer.remainderUnsigned(<int>, <odd int>)",
            "Integer.compareUnsigned(<int>, <int>)", "Math.round(<float>)", "Math.addExact(<int> >> 1, <int>)",
            '((int) "Kiln fires its pots at 1280 degrees centigrade".charAt(<index>))', "(<boolean> ? 1 : 0)",
            "Step.ALL[<int> & 15].take(<int>)", "Step.ALL[<rare> ? 3 : 15].take(<int>)",
            "Step.then(Step.ALL[12], Step.ALL[n & 3]).take(<int>)", "<Node>.descend(<int> & 3, n)"],
    "long": [*integer_forms("long", "Long"), "((long) <int>)", "((long) <int>)", "(<int> & 0xffffffffL)",
             "Math.multiplyHigh(<long>, <long>)", "Double.doubleToLongBits(<double>)", "Math.round(<double>)",
             "Long.reverse(<long>)", "Long.divideUnsigned(<long>, <divisor>)", "Math.multiplyExact(<long> >> 3, 12L)",
             "Long.remainderUnsigned(<long>, <odd long>)", "java.util.Objects.checkIndex(4L * (<index>) + 4, 168L)",
             "java.util.Objects.checkIndex((long) (<index>) + (<rare> ? Long.MAX_VALUE - 20 : 2L), Long.MAX_VALUE)",
             "(((long) (<index>) << 3) + n & 7)"],
    "float": float_forms("float"),
    "double": [*float_forms("double"), "Math.pow(<rare> ? -1 / (n - n + 0d) : n * n, 0.5)",
               *(f"Math.{name}(<double>)" for name in ("sqrt", "floor", "ceil", "rint"))],
    "byte": ["((byte) <int>)"],
    "short": ["((short) <int>)", "Short.reverseBytes(<short>)"],
    "char": ["((char) <int>)", "Character.reverseBytes(<char>)"],
    "boolean": [*arithmetic("int", "< < <= > >= == !="), *arithmetic("long", "< >= =="), *arithmetic("float", "< >="),
                *arithmetic("double", "> <= == !="), *arithmetic("boolean", "&& && || || ^ & |"), "(!<boolean>)",
                "(<int> < <constant int>)", "((<int> & 3) == 0)", "((n & 3) == 1)", "(n < 9)", "<rare>", "<rare>",
                "(!<rare>)", "(<Node> == <Node>)", "(<Node>.next == null)", "(<Node> instanceof Red)",
                "(<Node> instanceof Late)", "(<int[]> == <int[]>)", "(<Integer> == <Integer>)",
                "Thread.holdsLock(<Node>)", "(Long.compareUnsigned(<long>, <long>) < 0)", "Double.isFinite(<double>)",
                "(Integer.compareUnsigned(<int>, <int>) > 0)"],
    "Node": ["new Node(<int>, <long>)", "new Node(<int>, <long>)", "((Node) new Red(<int>, <long>))",
             "((Node) new Blue(<int>, <long>))", "(<rare> ? Late.make(<int>) : <Node>)", "<Node>.orNext()",
             "<Node>.link(<Node>)", "<Node>.copy()", "nodes[<int> & 3]", "(<rare> ? <Node>.next : <Node>)",
             "(<rare> ? (Red) <Node> : <Node>)"],
    "IntVector": ["IntVector.fromArray(IntVector.SPECIES_256, <int[]>, <index>)", "<IntVector>.add(<IntVector>)",
                  "<IntVector>.mul(<int>)", "<IntVector>.lanewise(VectorOperators.LSHR, <int>)", "lanes",
                  "<IntVector>.blend(<IntVector>, va.lt(<IntVector>))", "<IntVector>.withLane(2, <int>)",
                  "<IntVector>.slice(3, <IntVector>)", "(<rare> ? null : <IntVector>)"],
    "Integer": ["Integer.valueOf(<int>)"],
    "int[]": ["grid[<int> & 3]", "others", "<int[]>.clone()", "(new int[<rare> ? n % 50 : 40])",
              "(new int[2][<rare> ? n % 50 : 40])[<int> & 1]"],
}

EXPRESSIONS["boolean"] += ["(<Node> instanceof Weighty)", "(nodes instanceof Weighty[])", "<Node>.has(<int>)"]
EXPRESSIONS["int"] += library.INTS
EXPRESSIONS["boolean"] += library.BOOLEANS
EXPRESSIONS["Node"] += ["<Node>.twin()"]
EXPRESSIONS["int[]"] += ["java.util.Arrays.copyOf("
                         "java.util.Arrays.copyOfRange(<int[]>, <int> & 3, (<index>) % 99), 40)"]

# At first each of these is false.
RARE = ["(n == 77)", "(n > 20)", "(n < 0)", "(n == 40)", "(n > 15 && (n & 1) == 0)", "(ints == others)"]
DIVISORS = ["2", "3", "4", "7", "10", "16", "641", "(-1)", "(-3)", "(-8)", "(n - 77)", "(n + 1)", "Integer.MIN_VALUE"]
# For a nest whose outer counter is k and whose inner one is m.
TERMS = ["k", "w[k + m]", "grid[m & 2][k]", "grid[k & 3][m]", "(grid[m & 2][k] * grid[m & 2][0])", "(w[k] ^ others[m])",
         "(m / (k + n + 1))", "ints[2 * k + (n & 31)]", "(o.i + k)"]

SIMPLE_STATEMENTS = [
    "h += new Ring(<int>, <Node>).turn(<int>);", "if (<rare>) ring = new Ring(<int>, <Node>); h += ring.cells[n & 7];",
    "h += ring.cells[<index>]++ + ring.first.weigh(ring.step);", "h += setting; if (<rare>) setting = <int>;",
    "h += count++; if ((<int> & 31) == 5) disturb(<Node>); h += count + g.i;",
    "h += w[a & 31] + w[(a & 31) + 2] + w[(a & 31) - 1];", "h += v[2] + v[0] + v[39];",
    "h += best(<int>, n);", "h += <Node>.getClass() == <Node>.getClass() ? 1 : 2;",
    "h += <Node>.getClass() == Red.class ? ((Red) o).i : 3;",
    "h += largest(<int>, <int>, <int>);", "h += new Node(<int>, 1).link(new Red(<int>, 2).link(null)).depth();",
    "kept = new Node(<int>, 1).link(new Red(2, <long>).link(<Node>)); nodes[<int> & 3] = new Blue(<int>, 3);",
    "g.next = <Node>; h += g.next.i / (n - 40); g.next = <boolean> ? null : new Node(<int>, 5);",
    "{ Node first = o; o = r; r = g; g = first; h += Step.ALL[<int> & 15].take(o.i); }",
    "<Node>.next = <Node>;", "if (<boolean>) kept = <Node>;", "nodes[<int> & 3] = <Node>;",
    "if (<rare>) nodes = new Red[] {new Red(1, 2), new Red(3, 4), new Red(5, 6), new Red(7, 8)};",
    "if (<rare>) throw new IllegalStateException();", "if ((<int> & 15) == 3 && <boolean>) throw FAULT;",
    "count = <int>; count = ints[n] + <int>;", "g.l = <long>; g.l = <long> / (n - 40);", "w[3] = <int>; w[3] = v[n];",
    "h += w[<index>];", "ints[<index>] += v[<index>];", "longs[<index>] ^= bytes[<index>];",
    "h = mix(h, <long>);", "h += <int>;", "pair = new int[] {<int>, <int>};",
    "w[<index>] = <boolean> ? a++ : b--;", "if (<boolean>) w[n & 31] += <int>; else w[n & 31] = a++;",
    "h += w[n & 63] * w[(n & 63) + 2] - w[(n & 63) + 1];", "h += w[1] + w[38] * w[30];",
    "if (<boolean>) x = y; else y += 1;", "f = f < floats[<index>] ? f : 2f;", "f = (float) Math.sqrt(<float>);",
    "for (int k = 8, lead = n % 9; k < 32; k++) w[k] = w[k] * 3 + <int[]>[k + lead];",
    "for (int k = 31, lead = n % 9; k >= 8; k--) w[k] += w[k - lead] + v[k];",
    "for (int k = n & 7; k < 36; k++) w[k] += v[n & 31] ^ k;",
    "for (int k = 0; k < 36; k++) w[k] = (int) (doubles[k] * x) + (int) (floats[k] * f);",
    "for (o.i = n & 7; o.i < 30; o.i++) g.l += w[o.i] + r.i;",
    "for (int k = 0; k < 11; k++) { int sum = k; for (int m = 0; m < 12; m++) sum = sum * 31 + <term>; v[k] = sum; }",
    "for (int k = 0; k < 11; k++) for (int m = 0; m < 12; m++) v[k + (n & 31)] = v[k + (n & 31)] * 3 + <term>;",
    "for (int k = 20; k > 0; k -= 2) { x = 0; for (int m = 1; m < bound; m++) x += doubles[m] / <term>; y -= x; }",
    *library.COPIES, *library.BUFFERS,
    # Trees of calls, each with several receivers.
    "if (term == null || <rare>) term = Term.grow(<constant int> + (n & 64), 4); h += term.value(<int>, <Node>);",
    "h += Term.FOREST[<rare> ? 3 : n & 1].value(<int>, <Node>);", "h += Term.FOREST[2].value(n, new Node(<int>, 2));",
    "h += new Term.Sum(Term.FOREST[n & 1], new Term.Boxing(new Term.Leaf(<int>))).value(<int>, <Node>);",
    # Fields that are trusted until a late write, which may come while a frame has their old values.
    "h += GAUGE.scale * GAUGE.marks[<index>]; if (<rare>) GAUGE.overwrite(\"scale\", <int>); h += GAUGE.scale;",
    "h += gauge.marks.length; if (<rare>) gauge.overwrite(\"marks\", new int[n & 63]); h += gauge.marks[<index>];",
    "h += gauge.node.weigh(n); if (<rare>) gauge.replace(<Node>); h += gauge.node.weigh(<int>);",
    "h += GAUGE.offset; if (<rare>) GAUGE.shift(<int>); h += GAUGE.offset + gauge.offset;",
    "{ Gauge made = new Gauge(<int>); if (<rare>) made.overwrite(\"scale\", <int>); h += made.scale + made.node.i; }",
    # Counters of type long.
    "for (long k = p & 7; k < bound; k += 3) h += w[(int) java.util.Objects.checkIndex(k, (long) w.length)];",
    "for (long k = Long.MIN_VALUE + 30; k > Long.MIN_VALUE + (n & 7); k -= 1) h += longs[(int) (k - Long.MIN_VALUE)];",
    "for (long k = 0; k < (long) bound << 32; k += 1L << 32) q += k >> <int>;",
    "for (long k = <int>, end = k + (n & 31); k <= end; k++) h += (int) k + (k >> 31);",
    "for (long k = 0, base = <rare> ? <long> : 8; k < 30; k++) h += java.util.Objects.checkIndex(base + 8 * k, 256L);",
]

# `E` stands for a variable's name that no enclosing statement has taken.
COMPOUND_STATEMENTS = [
    "if (<boolean>) {<block>}", "if (<boolean>) {<block>} else {<block>}", "if (<boolean>) {<block>} else {<block>}",
    "if (<rare>) {<block>}", "synchronized (<Node>) {<block>}",
    "synchronized (o) {<block>}\nsynchronized (o) {<block>}",
    "try {<block>} catch (RuntimeException $E) {<block>}", "try {<block>} finally {<block>}",
    "try {<block>} catch (ArithmeticException | IllegalStateException $E) {<block>}",
    "switch (<int> & 7) {\ncase 0: {<block>}\ncase 1: case 2: {<block>}\nbreak;\ncase 4: break;\ndefault: {<block>}\n}",
    "switch (<rare> ? <int> : n % 5 / 4) {\ncase 0: {<block>}\nbreak;\ncase 1: {<block>}\ncase 2: {<block>}\n}",
    *library.CHAINS,
    "switch (<int>) {\ncase -1: case 77: {<block>}\nbreak;\ncase 3: case 1000: {<block>}\n}",
]

# The most trips, and the header. $I is an int, $J a long, and $F counts the trips of a loop that may overflow.
LOOPS = [
    *((40, f"for ($I = {first}; $I {test}; $I{step})") for first, test, step in [
        ("0", "< bound", "++"), ("0", "< w.length", "++"), ("0", "< ints.length", "++"), ("1", "<= bound", "++"),
        ("0", "< 38", "++"), ("n & 7", "< bound", " += 2"), ("2", "< w.length - 2", " += 3"), ("0", "!= 36", " += 2"),
        ("bound", "> 0", "--"), ("w.length - 1", ">= 0", "--"), ("37", ">= (n & 7)", " -= 3"),
        ("Math.max(-9, Math.min(n, 50))", "< 30", "++")]),
    (4, "for ($I = 0; $I < 3; $I++)"), (4, "for ($I = 0; $I < (n & 3); $I++)"), (4, "for ($I = 4; $I > 0; $I--)"),
    (6, "for ($I = 1; $I < bound; $I *= 2)"), (8, "for ($I = 0; $I < (n & 7); $I++)"),
    (40, "for ($J = 0, $I = 0; $J < bound; $I = (int) ++$J)"),
    *((40, f"for ($J = {first}; $J {test} && ($I = (int) ({index})) == $I; $J{step})") for first, test, step, index in [
        ("0", "< bound", "++", "$J"), ("0", "< 4L * bound", " += 4", "$J >> 2"), ("bound", "> 0", "--", "$J"),
        ("(1L << 32) + (n & 3)", "<= (1L << 32) + bound", " += 2", "$J"),
        ("Long.MAX_VALUE - 39", "< Long.MAX_VALUE - (n & 3)", "++", "$J - (Long.MAX_VALUE - 39)")]),
    (20, "for ($I = 0; $I + 2 <= bound; $I += 2)"), (40, "for ($I = bound; $I - 3 > 0; $I--)"),
    (40, "for ($I = n & 3; $I < bound; $I += (n & 7) + 1)"), (40, "for ($I = 0; w[$I] != 77 && $I < bound; $I++)"),
    (12, "for ($F = 0, $I = 1; $I < bound && $F++ < 12; $I += n)"),
    (40, "for ($I = 0; $I < bound; $I = (byte) ($I + 1))"),
    *((12, f"for ($F = 0, $I = {first}; $I {test} && $F++ < 12; h += $I >> 31, $I{step})") for first, test, step in [
        ("Integer.MAX_VALUE - 9", "<= Integer.MAX_VALUE - Math.max(0, 36 - bound >> 2)", "++"),
        ("Integer.MAX_VALUE - 9", "< Integer.MAX_VALUE - Math.max(0, 40 - bound >> 2)", " += 2"),
        ("Integer.MIN_VALUE + 9", ">= Integer.MIN_VALUE + Math.max(0, 36 - bound >> 2)", "--")]),
    (8, "for ($I = Integer.MAX_VALUE - (n & 7); $I < Integer.MAX_VALUE; $I++)"),
    (8, "for ($I = Integer.MIN_VALUE + (n & 7); $I > Integer.MIN_VALUE; $I--)"),
    (8, "for ($I = Integer.MAX_VALUE - 5; $I > 0; $I++)"),
    (12, "for ($F = 0, $I = n; $I < n + 9 && $F++ < 12; $I++)"),
    (2500, "for ($I = 0; $I < (n == 9 || n == 33 ? 2500 : 2); $I++)"),
]
INDEXES = ["$I", "$I", "$I", "$I + 1", "$I - 1", "$I + (n & 3)", "39 - $I", "$I / 2", "$I & 31", "2 * $I", "$I % 40"]

CLASSES = """\
interface Weighty {
int weigh(int n);
}

/** More classes than a profile has rows, and chains that share their links. */
interface Step {
int take(int n);
static Step then(Step first, Step second) { return n -> second.take(first.take(n)); }
Step[] PLAIN = {n -> n + 1, n -> n * 3, n -> ~n, n -> n >> 1, n -> n ^ count, n -> 99 / (n - 77), n -> -n,
n -> n & 63, n -> count++, n -> n << 2};
Step[] ALL = {PLAIN[0], PLAIN[1], PLAIN[2], PLAIN[3], PLAIN[4], PLAIN[5], PLAIN[6], PLAIN[7], PLAIN[8], PLAIN[9],
then(PLAIN[0], PLAIN[1]), then(PLAIN[2], PLAIN[4]), then(PLAIN[7], PLAIN[5]), then(PLAIN[8], PLAIN[6]),
then(PLAIN[9], PLAIN[3]), then(then(PLAIN[1], PLAIN[8]), then(PLAIN[7], PLAIN[5]))};
}

/** What older.py changes. The first is a constant to javac, and the second only to the JIT. */
static class Dial {
static final int GAIN = 5;
static final int BIAS = Source.bias();
}

static class Source {
static int bias() { return 11; }
}

static class Node implements Cloneable {
int i;
long l;
double d;
byte b;
char c;
Node next;

Node(int i, long l) { this.i = i; this.l = l; }
public int weigh(int n) { return i + n; }
synchronized int descend(int depth, int n) {
return depth == 0 ? weigh(n) : descend(depth - 1, n + 1) * 3 + orNext().descend(depth >> 1, n);
}
boolean has(int value) { return i == value; }
Node orNext() { return next == null ? this : next; }
Node link(Node other) { next = other; return this; }
Node twin() { try { return (Node) clone(); } catch (CloneNotSupportedException e) { throw FAULT; } }
int depth() { int sum = 0; for (Node at = this; at != null; at = at.next) sum += at.i; return sum; }
Node copy() { return new Node(i, l).link(next); }
long sum() {
return i + 3 * l + Double.hashCode(d) + Dial.GAIN * (b + Dial.BIAS) + c + (next == null ? 0 : 7L * next.i);
}
}

static class Red extends Node implements Weighty {
Red(int i, long l) { super(i, l); }
public synchronized int weigh(int n) { return i++ ^ n; }
}

static final class Blue extends Node implements Weighty {
Blue(int i, long l) { super(i, l); }
public int weigh(int n) { return (int) (l -= n) / (n - 77); }
}

static class Late extends Red {
Late(int i) { super(i, i); }
static Node make(int i) { return new Late(i); }
public int weigh(int n) { return count += n; }
Node copy() { return this; }
}

static class Ring {
final int[] cells = new int[8];
final Node first = new Red(1, 2);
int step;
final Spoke spoke;

class Spoke {
int reach(int n) { return step / (n - 77) + first.i; }
}

Ring(int step, Node next) { this.step = step; first.next = next; spoke = new Spoke(); }
int turn(int n) { return n > 20 ? spoke.reach(n) : cells[3] + step; }
}

static int largest(int... all) { int most = 0; for (int one : all) most = Math.max(most, one); return most; }
static long best(int seed, int n) {
Node best = null;
Integer last = null;
for (int i = 0; i < (seed & 7); i++) {
if (best == null || (seed >> i & 3) > best.i) best = new Node(seed >> i & 3, i / (n - 77));
if ((seed >> i & 5) == 1) last = seed + i;
}
if (n > 20) return (best == null ? -1 : best.sum()) + (last == Integer.valueOf(seed) ? 1 : 0);
return (best == null ? 0 : best.l) + (last == null ? 0 : last);
}
static void disturb(Node node) { count += Thread.holdsLock(node) ? 1 : 2; node.i++; }

static int setting = 5;
Ring ring = new Ring(1, null);
static final RuntimeException FAULT = new IllegalStateException();
static int count;
static Node kept = new Node(3, 4);
volatile int shared;
long total;
boolean flag;
Node[] nodes = {new Node(1, 2), new Red(3, 4), new Blue(5, 6), kept};
"""

# Members that a program has only if its methods name them, since javac's time goes mostly to classes.
SUPPORTS = [*library.SUPPORTS, library.Support("Term", """\
interface Term {
int value(int n, Node node);

record Leaf(int constant) implements Term { public int value(int n, Node node) { return n ^ constant; } }
record Effect() implements Term { public int value(int n, Node node) { pause(); return node.i++ / (n - 77); } }
record Sum(Term left, Term right) implements Term {
public int value(int n, Node node) { return left.value(n, node) + 3 * right.value(n + 1, node); }
}
record Choice(Term left, Term right) implements Term {
public int value(int n, Node node) { return (n > 20 ? left : right).value(n, node); }
}
record Boxing(Term inner) implements Term {
public int value(int n, Node node) { Node box = new Red(n, 1).link(node); return inner.value(n, box) + box.i; }
}
record Guarded(Term inner) implements Term {
public int value(int n, Node node) {
try { synchronized (node) { return inner.value(n, node); } } catch (ArithmeticException e) { return node.weigh(n); }
}
}

static Term grow(int seed, int depth) {
int next = seed * 1103515245 + 12345;
return switch (depth == 0 ? next >>> 31 : 2 + (next >>> 16) % 5) {
case 0 -> new Leaf(seed);
case 1 -> new Effect();
case 2 -> new Choice(grow(next, depth - 1), grow(~next, depth - 1));
case 3 -> new Boxing(grow(next, depth - 1));
case 4 -> new Guarded(grow(next, depth - 1));
default -> new Sum(grow(next, depth - 1), grow(~next, depth / 2));
};
}
Term[] FOREST = {grow(1, 3), grow(2, 4), grow(3, 7), grow(4, 3)};
}
Term term;
"""), library.Support("Gauge|gauge|GAUGE", """\
static class Gauge {
final int scale;
final int[] marks = new int[40];
final Node node = new Red(1, 2);
int offset;

Gauge(int scale) { this.scale = scale; offset = 3; }
void overwrite(String name, Object value) {
try { field(name).set(this, value); } catch (ReflectiveOperationException e) { throw new AssertionError(e); }
}
void replace(Node other) {
try {
java.lang.invoke.MethodHandles.lookup().unreflectSetter(field("node")).invokeExact(this, other);
} catch (Throwable e) { throw new AssertionError(e); }
}
void shift(int by) { offset += by; }
static java.lang.reflect.Field field(String name) throws NoSuchFieldException {
java.lang.reflect.Field field = Gauge.class.getDeclaredField(name);
field.setAccessible(true);
return field;
}
}
static final Gauge GAUGE = new Gauge(3);
Gauge gauge = new Gauge(5);
""")]
