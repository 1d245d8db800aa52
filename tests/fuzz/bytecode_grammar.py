"""The shapes of verifiable bytecode that javac never writes, in the notation of Assembler.java.

A statement leaves the operand stack as it was, an expression pushes one value, and a condition ends in a branch
instruction, whose label follows. Any of them may start above other operands.

    <kind>          A hole. The generator takes its value to stay on the stack for the rest of the template
    {int long}      Says instead what the template has on the stack from here on. An `opaque` value cannot be replaced
    <note kind>     Pops a value into the digest
    <empty>         Pops the operands that lie under the template, and <refill> pushes others of their types
    <burn> LABEL    Goes there once the call's fuel is spent. Every jump back that no counter bounds burns some
    <leap>          Goes to any landing of the method that the verifier allows, with the operands that it needs
    $A to $G        Labels
    $N              A loop's own counter
    $T, $U          A pair of slots that nothing inside the template touches. Others reuse them with other types
    @               The program's name

Every program ends, whichever statements are dropped. A leap may land in any hole, so none may lie between a <burn>
and the <leap> that it pays for.
"""
from __future__ import annotations

VERSIONS = [49, 49, 52, 61, 61]

NUMBERS = {"int": "i", "long": "l", "float": "f", "double": "d"}
PREFIXES = {**NUMBERS, "Cell": "a", "int[]": "a"}
KINDS = list(PREFIXES)
WIDE_KINDS = ["long", "double"]
RESULTS = {"I": "int", "Z": "int", "B": "int", "C": "int", "S": "int", "J": "long", "D": "double", "L@Cell;": "Cell"}

CONSTANTS = {
    "int": "1 0 2 3 -1 7 31 32 127 128 255 256 -129 32768 65535 65601 2147483647 -2147483648",
    "long": "1L 0L -1L 3L 64L 4294967296L -2147483649L 9223372036854775807L -9223372036854775808L",
    "float": "1f 0f -0f 0.1f -2.5f 3e9f NaNf",
    "double": "1d 0d -0d 0.5d -3d 1e19d NaNd Infinityd",
}
# What the reducer puts in place of a piece, and what fills the stack again.
SIMPLEST = {"int": "iload n", "long": "lload p", "float": "fload f", "double": "dload x", "Cell": "aload g",
            "int[]": "aload w", "condition": "iconst_0 ifne"}

NEW_CELL = "invokespecial @Cell.<init>(I)V"
# Kind, name and first value. Each method sets those that it uses.
LOCALS = [
    ("int", "a", "iload n"), ("int", "b", "iload n bipush 37 imul"), ("int", "c", "bipush 7"),
    ("long", "p", "iload n i2l ldc 268435457L lmul"), ("long", "q", "ldc -3L"), ("float", "f", "iload n i2f"),
    ("double", "x", "iload n i2d"), ("double", "y", "ldc 0.25d"), ("Cell", "g", "getstatic @.kept:L@Cell;"),
    ("Cell", "o", f"new @Cell dup iload n {NEW_CELL}"),
    ("Cell", "r", "new @Sub dup iload n invokespecial @Sub.<init>(I)V checkcast @Cell"),
    ("int[]", "w", "aload self getfield @.ints:[I"),
]
TO_LONG = {"int": "i2l", "long": "", "float": "invokestatic java/lang/Float.floatToIntBits(F)I i2l",
           "double": "invokestatic java/lang/Double.doubleToLongBits(D)J", "Cell": "invokestatic @Cell.sum(L@Cell;)J",
           "int[]": "arraylength i2l", "exception": "instanceof java/lang/ArithmeticException i2l"}
NOTE = "lload h lxor ldc 31L lmul lstore h"

# How many slots each copies from the top, and below how many more it puts them.
DUPS = {"dup": (1, 0), "dup_x1": (1, 1), "dup_x2": (1, 2), "dup2": (2, 0), "dup2_x1": (2, 1), "dup2_x2": (2, 2)}

# Each of these jumps at first, and a RARELY never does.
USUALLY = ["iload n bipush 77 if_icmpne", "iload n bipush 20 if_icmple", "iload n ifge", "iload n bipush 40 if_icmpne"]
RARELY = ["iload n bipush 77 if_icmpeq", "iload n bipush 20 if_icmpgt", "iload n iflt"]
CAUGHT = ["any", "java/lang/RuntimeException", "java/lang/RuntimeException", "java/lang/ArithmeticException",
          "java/lang/IllegalStateException", "java/lang/Throwable"]
THROW = "getstatic @.FAULT:Ljava/lang/RuntimeException; athrow"
OPERATOR = "java/util/function/IntUnaryOperator"
BUILDER = "java/lang/StringBuilder"
BOOTSTRAP = "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/Class;I)"
NARROW = {"Z": ("booleans", "b"), "B": ("bytes", "b"), "C": ("chars", "c"), "S": ("shorts", "s")}
TEXT_HASH = f"invokevirtual {BUILDER}.toString()Ljava/lang/String; invokevirtual java/lang/String.hashCode()I"


def append(descriptor: str) -> str:
    return f"invokevirtual {BUILDER}.append({descriptor})L{BUILDER};"


def carriers(kind: str) -> list[str]:
    """Values that lie on the stack across branches, loops and the ranges of handlers, or pass through reused slots."""
    x, (dup, pop) = PREFIXES[kind], ("dup2", "pop2") if kind in WIDE_KINDS else ("dup", "pop")
    swap = "dup2_x2 pop2" if kind in WIDE_KINDS else "swap"
    return [
        f"<{kind}> <block>", f"<{kind}> {dup} {x}store <name {kind}>",
        f"<condition> $A <{kind}> goto $B $A: {{}} <{kind}> $B:",
        f"<{kind}> <condition> $A {pop} {{}} <{kind}> $A:",
        f"<{kind}> <{kind}> <condition> $A {swap} $A: {pop}",
        f"<{kind}> <{kind}> iconst_0 istore $N $A: {swap} iinc $N 1 iload $N iload n iconst_3 iand if_icmple $A {pop}",
        f"<{kind}> {x}store $T {{}} <block> {x}load $T",
        f"$A: <{kind}> $B: goto $D $C: <note exception> <refill> {{}} <{kind}> $D: .catch <caught> $A $B $C",
        f"goto $B $A: <{kind}> goto_w $C $B: {{}} <block> goto $A $C:",
    ]


def number_forms(kind: str) -> list[str]:
    x = NUMBERS[kind]
    forms = [f"<{kind}> <{kind}> {x}{name}" for name in "add add sub mul".split()]
    forms += [f"<{other}> {y}2{x}" for other, y in NUMBERS.items() if other != kind] + [f"<{kind}> {x}neg"]
    if kind in ("float", "double"):
        return [*forms, f"<{kind}> <{kind}> {x}div"]
    return [*forms, *(f"<{kind}> <{kind}> {x}{name}" for name in ("and", "or", "xor")),
            *(f"<{kind}> <int> {x}{name}" for name in ("shl", "shr", "ushr")),
            *(f"<{kind}> iload n bipush 77 isub {'i2l ' * (x == 'l')}{x}{name}" for name in ("div", "rem"))]


EXPRESSIONS = {
    "int": [
        *number_forms("int"), "<int> i2b", "<int> i2c", "<int> i2s", "<long> <long> lcmp", "<float> <float> fcmpl",
        "<double> <double> dcmpg", "<int[]> <index> iaload", "<int[]> <index> iaload", "getstatic @.count:I",
        "<Cell> getfield @Cell.i:I", "<Cell> getfield @Cell.fixed:I",
        "getstatic @.FIRST:L@Cell; getfield @Cell.fixed:I",
        "getstatic @.LIMIT:I", "aload self getfield @.level:I", "<Cell> instanceof @Sub",
        "<Cell> <int> invokevirtual @Cell.weigh(I)I", "<Cell> <int> invokevirtual @Cell.weigh(I)I",
        "<Cell> invokestatic java/lang/Thread.holdsLock(Ljava/lang/Object;)Z",
        # Values out of their types' ranges
        *(form for t, (array, x) in NARROW.items() for form in [
            f"<Cell> dup {{Cell Cell}} <int> putfield @Cell.narrow{t}:{t} getfield @Cell.narrow{t}:{t}",
            f"<int> putstatic @.narrow{t}:{t} getstatic @.narrow{t}:{t}", f"<Cell> getfield @Cell.narrow{t}:{t}",
            f"aload self getfield @.{array}:[{t} {{opaque}} <index> dup2 {{opaque opaque opaque opaque}} <int> "
            f"{x}astore {x}aload",
            f"aload self getfield @.{array}:[{t} dup {{opaque opaque}} <int> "
            f"invokestatic java/util/Arrays.fill([{t}{t})V iconst_3 {x}aload",
            f"<int> invokestatic @.narrow(I){t}", f"<int> invokestatic @.widen({t})I"]),
        *(f"iconst_2 newarray {name} dup iconst_1 {{opaque opaque opaque}} <int> {x}astore iconst_1 {x}aload"
          for name, x in [("boolean", "b"), ("byte", "b"), ("char", "c"), ("short", "s")]),
        "<int> invokestatic java/lang/Short.valueOf(S)Ljava/lang/Short; invokevirtual java/lang/Short.intValue()I",
        # The verifier lets any object pass for an interface.
        f"<Cell> putstatic @.operator:L{OPERATOR}; getstatic @.operator:L{OPERATOR}; instanceof {OPERATOR}",
        f"<Cell> invokestatic @.isOperator(L{OPERATOR};)Z",
        f"$A: <Cell> <int> invokeinterface {OPERATOR}.applyAsInt(I)I $B: goto $D $C: pop <refill> iconst_5 $D: "
        ".catch java/lang/IncompatibleClassChangeError $A $B $C",
    ],
    "long": [*number_forms("long"), "<Cell> getfield @Cell.l:J", "<Cell> <long> dup2_x1 putfield @Cell.l:J",
             "aload self getfield @.longs:[J {opaque} <index> <long> dup2_x2 lastore"],
    "float": number_forms("float"),
    "double": [*number_forms("double"), "aload self getfield @.doubles:[D {opaque} <index> daload"],
    "Cell": [
        f"<int> new @Cell dup_x1 swap {NEW_CELL}", f"<int> new @Cell dup dup2_x1 pop2 {NEW_CELL}",
        "<int> new @Sub dup_x1 swap invokespecial @Sub.<init>(I)V checkcast @Cell",
        "<long> new @Cell dup_x2 dup_x2 pop invokespecial @Cell.<init>(J)V",
        f"new @Cell dup iload n dup iconst_1 iand ifeq $A {NEW_CELL} goto $B "
        "$A: i2l invokespecial @Cell.<init>(J)V $B:",
        "getstatic @.kept:L@Cell;", "getstatic @.FIRST:L@Cell;", "<Cell> <Cell> dup_x1 putfield @Cell.next:L@Cell;",
        "<Cell> dup getfield @Cell.next:L@Cell; dup ifnull $A swap $A: pop",
        "<Cell> <usually> $A getfield @Cell.next:L@Cell; $A:",
    ],
    "int[]": ["aload self getfield @.others:[I", "bipush 40 newarray int",
              "iconst_2 bipush 40 multianewarray [[[I 2 arraylength bipush 38 iadd newarray int"],
    "condition": [
        *(f"<int> <int> if_icmp{test}" for test in "eq ne lt ge gt le".split()), "<int> iconst_3 iand ifeq",
        "<int> iconst_1 iand ifne", "iload n bipush 9 if_icmplt", "<usually>", "<rarely>", "<long> <long> lcmp ifle",
        *(f"<{kind}> <{kind}> {kind[0]}cmp{nan} if{test}"
          for kind, nan, test in [("float", "l", "lt"), ("float", "g", "gt"), ("double", "l", "le"),
                                  ("double", "g", "ne"), ("double", "g", "ge")]),
        "<long> <long> lcmp dup istore c ifgt", "<double> <double> dcmpl iconst_m1 if_icmpeq",
        "<Cell> <Cell> if_acmpeq", "<Cell> getfield @Cell.next:L@Cell; ifnull", "<Cell> instanceof @Sub ifne",
    ],
}
CARRIERS = {kind: carriers(kind) for kind in KINDS}
INDEXES = ["iload $I", "iload $I", "iload $I iconst_1 iadd", "bipush 39 iload $I isub", "iload $I bipush 31 iand"]

# The verifier for old classes refuses a jump back while an object is uninitialised, and a hole may hold one.
WITH_STACK_MAPS = {
    "Cell": [
        f"new @Cell dup {{opaque opaque}} <int> {NEW_CELL}", f"new @Cell astore $T <block> <int> aload $T swap "
        f"{NEW_CELL} aload $T", f"new @Cell dup astore $T astore $U <int> aload $U swap {NEW_CELL} aload $T",
        f"new @Cell dup {{opaque opaque}} <block> <condition> $A <int> {NEW_CELL} goto $B $A: {{opaque opaque}} "
        "<long> invokespecial @Cell.<init>(J)V $B:",
        f"new @Cell astore $T new @Cell astore $U <block> <condition> $A aload $T iconst_1 {NEW_CELL} aload $T "
        f"goto $B $A: aload $U iload n {NEW_CELL} aload $U $B:",
    ],
    "int": [
        f"new {BUILDER} dup {{opaque opaque}} <block> invokespecial {BUILDER}.<init>()V {{opaque}} <int> "
        f"{append('I')} {{opaque}} <long> {append('J')} {TEXT_HASH}",
        f"new {BUILDER} astore $T <block> aload $T invokespecial {BUILDER}.<init>()V <int> aload $T swap "
        f"{append('I')} pop aload $T {TEXT_HASH}",
    ],
}
NEW_BUILDER = f"new {BUILDER} dup invokespecial {BUILDER}.<init>()V"
EXPRESSIONS["int"] += [
    f"{NEW_BUILDER} {{opaque}} <int> {append('Z')} {{opaque}} <int> {append('I')} {TEXT_HASH}",
    f"{NEW_BUILDER} {{opaque}} <int> ldc 65663 iand {append('C')} {{opaque}} <condition> $A <long> {append('J')} $A: "
    f"{TEXT_HASH}",
    f"{NEW_BUILDER} dup astore $T {{opaque}} <int> {append('I')} astore $U {{}} <block> aload $T {{opaque}} <int> "
    f"{append('I')} pop aload $U {TEXT_HASH}",
]
DYNAMIC_CONSTANTS = {kind: [f"dynamic @.constant{BOOTSTRAP}{result} {seed}" for result in results for seed in (1, 3)]
                     for kind, results in [("int", "IBZ"), ("long", "J"), ("double", "D"), ("Cell", ["L@Cell;"])]}

STATEMENTS = [
    *(f"<{kind}> {PREFIXES[kind]}store <name {kind}>" for kind in [*KINDS, "int", "int", "long", "Cell"]),
    *(f"<{kind}> <note {kind}>" for kind in [*KINDS, "int", "int", "int", "long"]),
    "iinc <name int> 1", "iinc <name int> -32768", "iinc <name int> 200", "nop",
    "<int[]> <index> <int> iastore", "<int> <index> <int[]> dup_x2 pop swap iastore", "<int> putstatic @.count:I",
    "<Cell> <int> putfield @Cell.i:I", "<Cell> putstatic @.kept:L@Cell;", "<Cell> <Cell> putfield @Cell.next:L@Cell;",
    f"<usually> $A {THROW} $A:", f"<int> bipush 7 iand ifne $A {THROW} $A:", "<usually> $A aconst_null athrow $A:",
    "<usually> $A aconst_null iconst_0 baload pop $A:", "<condition> $A $A:", "<int> lookupswitch $A end $A:",
    "new @Cell pop", "<long> lstore $T iconst_1 istore $U iload $U <note int>",
    "<Cell> astore $U {} <double> dstore $T dload $T <note double>",
    "<condition> $A <Cell> astore $T goto $B $A: {} <long> lstore $T $B:",
    *(f"<usually> $D $A: {use} $B: goto $D $C: pop <refill> iinc c 1 $D: .catch java/lang/LinkageError $A $B $C"
      for use in ["getstatic @.missing:I pop", "new Missing pop", "aload g invokevirtual @Cell.missing()V",
                  "aload self getfield @.count:I pop"]),
]
PAUSE = "invokestatic Subject.pause()V"
LEAPS = [
    "<condition> $A <burn> $A <leap> $A:", "<usually> $A <burn> $A <leap> $A:",
    # A coroutine resumes.
    "<int> iconst_3 iand <burn> $E tableswitch 0 $D $A $B $C end {} $A: <leap> $B: <leap> $C: <leap> $E: pop $D:",
    "<burn> $D getstatic @.count:I dup iconst_1 iadd putstatic @.count:I iconst_3 irem "
    "lookupswitch $D 1 $A 2 $B end $A: <leap> $B: <leap> $D:",
]
FINAL_WRITES = [
    "<usually> $A <int> putstatic @.LIMIT:I $A:", "<usually> $A <Cell> putstatic @.FIRST:L@Cell; $A:",
    "<usually> $A <int> aload self swap putfield @.level:I $A:",
    "<usually> $A <Cell> <int> invokevirtual @Cell.refix(I)V $A:",
]
FAILING_CONSTANT = (f"<usually> $D $A: dynamic @.constant{BOOTSTRAP}J 0 $B: <note long> goto $D $C: pop <refill> $D: "
                    ".catch java/lang/BootstrapMethodError $A $B $C")

# Without a handler, one statement that often throws would hide all that follow.
GUARD = "\n$A: nop <block> $B: goto $D $C: <note exception> $D: .catch java/lang/RuntimeException $A $B $C"
COMPOUND_STATEMENTS = [
    "<condition> $A <block> $A:", "<condition> $A <block> goto $B $A: <block> $B:", "<usually> $A <block> $A:",
    "goto $A <block> $A:", "goto $C $A: <block> goto $D $B: <block> goto $A $C: <block> goto_w $B $D:",
    "<int> iconst_3 iand {} tableswitch 0 $B $C $A $D end $A: <block> $B: <block> $C: <block> $D:",
    "<int> {} tableswitch 2147483646 $B $A $C end $A: <block> $B: <block> $C:",
    "<int> {} lookupswitch $B -2147483648 $A 0 $C 1 $B 77 $A 2147483647 $C end $A: <block> $B: <block> $C:",
    # A slot has another type on each path, or the same one on the paths that read it.
    "<int> istore $T {} <block> iload $T i2f fstore $T <block> fload $T f2l lstore $T <block> lload $T <note long>",
    "<Cell> astore $T {} <block> aload $T getfield @Cell.i:I istore $T <block> iload $T <note int>",
    # Handlers: plain, before their range, shared, overlapping, shadowed, and reached without an exception.
    "$A: <block> $B: goto $D $C: <note exception> <refill> <block> $D: .catch <caught> $A $B $C",
    "goto $A $C: pop <refill> <block> goto $B $A: <block> $B: .catch <caught> $A $B $C",
    "$A: <block> $B: <block> $C: <block> $D: goto $F $E: <note exception> <refill> $F: "
    ".catch <caught> $A $B $E .catch <caught> $C $D $E",
    "$A: <block> $B: <block> $C: <block> $D: goto $F $E: pop iinc a 1 <refill> <burn> $F goto $C "
    "$G: pop iinc b 1 <refill> $F: .catch <caught> $A $C $E .catch <caught> $B $D $G",
    "$A: <block> $B: goto $E $C: pop iinc a 3 aconst_null $D: pop <refill> $E: "
    ".catch <caught> $A $B $C .catch <caught> $A $B $D",
    "$A: <block> <empty> aconst_null $B: <note exception> <refill> .catch <caught> $A $B $B",
    "<condition> $A <empty> getstatic @.FAULT:Ljava/lang/RuntimeException; goto $C $A: <block> $B: goto $D "
    "$C: <note exception> <refill> $D: .catch <caught> $A $B $C",
    # A handler that tries again, one that covers itself, and a throw that stands for a jump.
    "$A: <block> $B: goto $D $C: pop <refill> <burn> $D <block> goto $A $D: .catch <caught> $A $B $C",
    "$A: <block> goto $D $C: <note exception> <refill> <burn> $D <block> $D: .catch <caught> $A $D $C",
    f"$A: <block> {THROW} $B: pop <refill> .catch any $A $B $B",
    "<Cell> astore $T {} $A: <block> <int> istore $T {} <block> $B: goto $D $C: pop <refill> $D: "
    ".catch <caught> $A $B $C",
]

SUBROUTINES = [
    "jsr $A <block> jsr_w $A goto $B $A: astore $T <block> ret $T $B:",
    "goto $B $A: astore $U <block> ret $U $B: jsr $A <condition> $C jsr $A $C:",
    "<int> jsr $A jsr $A <note int> goto $B $A: astore $T {int} <int> iadd ret $T $B:",
    "<Cell> astore $U {} jsr $A aload $U <note Cell> <int> istore $U {} jsr $A iload $U <note int> goto $B "
    "$A: astore $T <block> ret $T $B:",
    "$A: <block> $B: jsr $D goto $E $C: astore $U <refill> jsr $D aload $U athrow $D: astore $T <block> ret $T $E: "
    ".catch any $A $B $C",
    "jsr $A goto $B $A: astore $T <condition> $B <block> ret $T $B:", "jsr $A $A: pop <block>",
    "jsr $A goto $B $A: dup astore $U astore $T <condition> $C <block> $C: ret $U $B:",
]


def locked(body: str, release: str) -> str:
    """Releases the locks also if the body throws. The handler covers none of its own code."""
    return f"$A: nop {body} $B: {release} goto $D $C: {release} athrow $D: .catch any $A $B $C"


LOCK_BOTH = "<Cell> <Cell> dup2 getfield @Cell.i:I swap getfield @Cell.i:I pop2 " \
            "dup astore $U monitorenter dup astore $T monitorenter {} "
MONITORS = [
    "<Cell> dup astore $T monitorenter {} " + locked("<block>", "aload $T monitorexit"),
    "<Cell> dup dup astore $T astore $U monitorenter {} " + locked("<block>", "aload $U checkcast @Cell monitorexit"),
    "<Cell> dup astore $T dup monitorenter monitorenter {} "
    + locked("<block>", "aload $T dup monitorexit monitorexit"),
    "ldc \"lock\" monitorenter " + locked("<block>", "ldc \"lock\" monitorexit"),
    "<Cell> dup monitorenter dup getfield @Cell.i:I <note int> monitorexit",
    # Out of order, hand over hand, on only one path, taken on two paths, and given up for a while.
    LOCK_BOTH + locked("<block>", "aload $U monitorexit aload $T monitorexit"),
    LOCK_BOTH + "aload $U monitorexit " + locked("<block>", "aload $T monitorexit"),
    "<Cell> astore $T {} iconst_0 istore $U <condition> $E aload $T monitorenter iconst_1 istore $U $E: "
    "$A: <block> goto $F $C: pop <refill> $F: iload $U ifeq $D aload $T monitorexit $D: .catch any $A $C $C",
    "<condition> $E <Cell> dup astore $T monitorenter goto $F $E: {} <Cell> dup astore $T monitorenter $F: {} "
    + locked("<block>", "aload $T monitorexit"),
    "<Cell> dup astore $T monitorenter {} " + locked("<block> aload $T monitorexit iinc a 1 aload $T monitorenter "
                                                     "<block>", "aload $T monitorexit"),
    "<Cell> astore $T iconst_0 istore $U $E: aload $T monitorenter iinc $U 1 iload $U iload n iconst_3 iand "
    "if_icmple $E $F: aload $T monitorexit iinc $U -1 iload $U ifgt $F",
    # Unbalanced, which ends in an IllegalMonitorStateException.
    "<usually> $A new java/lang/Object dup invokespecial java/lang/Object.<init>()V monitorexit $A:",
    "<usually> $A new java/lang/Object dup invokespecial java/lang/Object.<init>()V monitorenter $A:",
]

# The most trips, and what pushes that limit.
LIMITS = [(4, "iconst_3"), (4, "iload n iconst_3 iand"), (8, "iload n bipush 7 iand"), (40, "bipush 38"),
          (40, "aload self getfield @.bound:I"), (2500, "iload n invokestatic @.many(I)I")]
AGAIN = "iinc $N 1 iload $N <limit> if_icmplt"
LOOPS = [f"iconst_0 istore $N {loop}" for loop in [
    "$A: iload $N <limit> if_icmpge $B <block> iinc $N 1 goto $A $B:", f"$A: <block> {AGAIN} $A",
    "goto $B $A: <block> iinc $N 1 $B: iload $N <limit> if_icmplt $A",
    "<limit> istore $N goto $B $A: <block> $B: iinc $N -1 iload $N ifge $A",
    f"$A: <block> <condition> $B {AGAIN} $A goto $C $B: <block> {AGAIN} $A $C:",
    # With two entries, and with three.
    f"<condition> $B $A: <block> $B: <block> {AGAIN} $A",
    f"<condition> $B $A: <block> {AGAIN} $B goto $C $B: <block> {AGAIN} $A $C:",
    f"iload n iconst_3 iand tableswitch 0 $A $B $C end $A: <block> $B: <block> $C: <block> {AGAIN} $A",
    # Flattened into a dispatcher.
    f"$A: iload $N iconst_3 irem tableswitch 0 $D $B $C end $B: <block> goto $D $C: <block> $D: {AGAIN} $A",
    # The counter, or a sum, lives on the stack.
    "iconst_0 $A: dup istore $N {opaque} <block> iconst_1 iadd dup <limit> if_icmplt $A pop",
    *(f"<{kind}> $A: <{kind}> {x}add {{{kind}}} <block> {AGAIN} $A <note {kind}>" for kind, x in NUMBERS.items()),
    f"<Cell> $A: <Cell> swap <note Cell> {{Cell}} <block> {AGAIN} $A <note Cell>",
    # Its header is a handler.
    f"<empty> aconst_null $A: pop <refill> <block> {AGAIN} $B goto $C $B: {THROW} $C: .catch any $B $C $A",
]]

SUPER = "aload 0 invokespecial java/lang/Object.<init>()V"
FIX = "putfield @Cell.fixed:I"
# Each has its argument in the local `v`.
CONSTRUCTORS = [
    f"{SUPER} aload 0 iload v {FIX}", f"aload 0 iload v {FIX} {SUPER}",
    f"aload 0 iconst_1 {FIX} {SUPER} aload 0 dup getfield @Cell.fixed:I iload v iadd {FIX}",
    f"{SUPER} aload 0 iconst_2 {FIX} aload 0 dup iload v invokevirtual @Cell.weigh(I)I {FIX}",
    f"iload v iconst_1 iand ifeq A {SUPER} goto B A: aload 0 iload v {FIX} {SUPER} B:",
    f"aload 0 astore me iconst_0 istore 0 aload me dup invokespecial java/lang/Object.<init>()V iload v {FIX} "
    "aload me astore 0",
    f"{SUPER} iconst_0 istore k A: aload 0 dup getfield @Cell.fixed:I iload v iadd {FIX} iinc k 1 iload k iconst_3 "
    "if_icmplt A",
    # Writes the final field of another object.
    f"{SUPER} aload 0 iload v bipush 77 if_icmpne A pop getstatic @.FIRST:L@Cell; dup ifnonnull A pop aload 0 "
    f"A: dup getfield @Cell.fixed:I iload v iadd {FIX}",
    f"{SUPER} aload 0 astore me iload v bipush 40 if_icmpne A getstatic @.FIRST:L@Cell; astore 0 "
    f"A: aload 0 dup getfield @Cell.fixed:I iconst_1 iadd {FIX} aload me astore 0",
]
WORDS = {"usually": USUALLY, "rarely": RARELY, "caught": CAUGHT, "constructor": CONSTRUCTORS}
HELPERS = [("", "invokevirtual"), ("synchronized", "invokevirtual"), ("private", "invokespecial"),
           ("static", "invokestatic"), ("static synchronized", "invokestatic")]
END_OF_CONSTRUCTOR = "aload 0 iload v putfield @Cell.i:I aload 0 iload v putfield @Cell.narrowB:B return"

CLASSES = f"""\
.class $VERSION @Cell java/lang/Object
.field i:I .field l:J .field final fixed:I .field next:L@Cell;
{" ".join(f".field narrow{t}:{t}" for t in NARROW)}
.method <init>(I)V iload 1 istore v <constructor> {END_OF_CONSTRUCTOR}
.method <init>(J)V lload 1 l2i istore v <constructor> {END_OF_CONSTRUCTOR}
.method weigh(I)I aload 0 getfield @Cell.fixed:I iload 1 iadd ireturn
.method refix(I)V aload 0 iload 1 {FIX} return
.method static sum(L@Cell;)J aload 0 ifnonnull A lconst_1 lreturn
A: aload 0 getfield @Cell.i:I aload 0 getfield @Cell.fixed:I iconst_3 imul iadd
aload 0 getfield @Cell.narrowB:B iadd i2l aload 0 getfield @Cell.l:J ladd lreturn

.class $VERSION @Sub @Cell {OPERATOR}
.method <init>(I)V aload 0 iload 1 invokespecial @Cell.<init>(I)V return
.method synchronized weigh(I)I aload 0 dup getfield @Cell.i:I iload 1 ixor dup_x1 putfield @Cell.i:I ireturn
.method public applyAsInt(I)I iload 1 ineg ireturn

.class $VERSION @ Subject
.field static total:J .field static count:I .field static kept:L@Cell;
.field static operator:L{OPERATOR}; .field final level:I
.field static final LIMIT:I .field static final FIRST:L@Cell; .field static final FAULT:Ljava/lang/RuntimeException;
{" ".join(f".field static narrow{t}:{t}" for t in NARROW)}
.method static <clinit>()V .constants $UNUSED iconst_1 putstatic @.LIMIT:I
new @Cell dup iconst_3 {NEW_CELL} dup putstatic @.kept:L@Cell; putstatic @.FIRST:L@Cell;
new java/lang/IllegalStateException dup invokespecial java/lang/IllegalStateException.<init>()V
putstatic @.FAULT:Ljava/lang/RuntimeException; getstatic @.LIMIT:I iconst_4 iadd putstatic @.LIMIT:I return
.method public <init>()V aload 0 dup invokespecial Subject.<init>()V iconst_2 putfield @.level:I return
.method static report(J)V lload 0 getstatic @.total:J ldc 31L lmul ladd getstatic @.count:I i2l ladd putstatic @.total:J
return
.method residue()J getstatic @.total:J getstatic @.kept:L@Cell; invokestatic @Cell.sum(L@Cell;)J ladd lreturn
.method static many(I)I sipush 2500 iload 0 lookupswitch A 9 B 33 B end A: iconst_2 ireturn B: ireturn
.method static isOperator(L{OPERATOR};)Z aload 0 instanceof {OPERATOR} ireturn
{" ".join(f".method static narrow(I){t} iload 0 ireturn .method static widen({t})I iload 0 ireturn" for t in NARROW)}
"""
# A bootstrap method fails for zero. It has no effect and makes no object, since it runs again after a redefinition.
BOOTSTRAPS = "".join(
    f".method static constant{BOOTSTRAP}{result} sipush 999 iload 3 idiv {ending}\n"
    for result, ending in [("I", "ireturn"), ("B", "ireturn"), ("Z", "ireturn"), ("J", "i2l lreturn"),
                           ("D", "i2d dreturn"), ("L@Cell;", "pop getstatic @.FIRST:L@Cell; areturn")])
