"""The shapes of grammar.py that use those parts of the class library which compiled code makes itself."""
from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Support:
    """What a program needs if one of `words`, a regular expression, is in its methods."""
    words: str
    members: str
    preamble: str = ""


WORD = '"Kiln fires its pots at 1280 degrees".substring(<int> & 3, 4 + (<int> & 31))'
TEXTS = [
    WORD, f'(<rare> ? "\\u20ac" : {WORD})', '("#" + <int> + <boolean> + <long>)', f"({WORD} + <char> + <Integer>)",
    f"new StringBuilder().append(<int>).append({WORD}).append(<long>).append((char) (<int> & 255)).toString()",
    'new StringBuilder("[").append(<Integer>).append(<boolean>).append(<rare> ? null : "]").toString()',
    f"new StringBuffer(8).append({WORD}).append(<Node>.weigh(<int>)).append(<float>).toString()",
    '("" + <part> + <part>).concat("" + <part>)', "new StringBuilder(<rare> ? n % 99 : 4).append(<part>).toString()",
]
INTS = [*(f"{text}.hashCode()" for text in TEXTS), f"{WORD}.compareTo({WORD})", f"{WORD}.indexOf('s', <int>)",
        "java.util.Arrays.mismatch(bytes, 0, <index>, bytes, 1, 20)"]
BOOLEANS = [f"{WORD}.equals({WORD})", f'{WORD}.equals("Kiln fires")']

# What is appended to a string.
PARTS = ["(<int>)", "(<long>)", "(<boolean>)", "(<Integer>)", "(<rare> ? <char> : 'k')", '"pot"', '""', WORD,
         '(<rare> ? null : "lid")', '(<rare> ? "\\u20ac" : "\\u00e9")', "Integer.toString(<int>)"]
# Builders that live across other statements, and may be read, changed or let out on the way.
CHAINS = [f"{{\nStringBuilder $E = new StringBuilder(); $E.append(<part>);{middle}\n"
          "h += $E.append(<part>).toString().hashCode();\n}" for middle in [
              "<block>", "<block>$E.append(<part>).append(<part>);<block>", "\nif (<boolean>) $E.append(<part>);",
              "\nh += $E.toString().length();<block>", "\nif (<rare>) $E.reverse();<block>",
              "\ntry { $E.append(<part>);<block>} catch (RuntimeException in$E) { h += $E.length(); }",
              "\nif (<boolean>) {<block>} else {<block>}"]]

ARRAYS = ["booleans", "bytes", "shorts", "chars", "ints", "longs", "floats", "doubles"]
COPIES = [
    "System.arraycopy(<int[]>, <int> & 7, <int[]>, <int> & 7, <int> & 31);",
    "java.util.Arrays.fill(<int[]>, <int> & 7, 9, <int>);",
    "System.arraycopy(bytes, <index>, bytes, <int> & 7, <int> & 15);", "System.arraycopy(chars, 1, chars, <index>, 9);",
    "System.arraycopy(<int[]>, <index>, pair, 0, 2);", "pair = pair.clone();", "nodes = nodes.clone();",
    "{ int[] fresh = new int[<rare> ? n % 50 : 40]; System.arraycopy(w, c & 7, fresh, 0, d & 31); v = fresh; }",
    *(f"System.arraycopy({array}, <index>, {array}, <int> & 7, <constant int> & 15);" for array in ARRAYS),
    "System.arraycopy(nodes, n & 1, nodes, <int> & 1, <rare> ? n : 3);",
    "System.arraycopy(new Object[] {<Node>, <rare> ? pair : <Node>}, 0, nodes, <int> & 1, 2);",
    "nodes = java.util.Arrays.copyOf(new Object[] {o, <Node>, <rare> ? w : r, g}, 4, Node[].class);",
    "{ int[] copy = java.util.Arrays.copyOf(pair, <int> & 3); pair[0] = <int>; h += copy.length > 0 ? copy[0] : 1; }",
    "{ long[] two = {<long>, 2, 3}; System.arraycopy(two, 0, two, 1, 2); two[0] = <long>; h += two[1] - two[2]; }",
    "System.arraycopy(<rare> ? (Object) longs : ints, 1, <int[]>, <index>, <int> & 1);",
]
BUFFERS = [
    "h += java.nio.ByteBuffer.wrap(bytes).putInt(<index>, <int>).getLong(<int> & 31) + bytes[<index>];",
    "java.nio.ByteBuffer.wrap(bytes).order(java.nio.ByteOrder.LITTLE_ENDIAN).putShort(<index>, <short>);",
]


def vector_forms(name: str, array: str, bits: int) -> list[str]:
    """Lanes of floats are never reduced, since the order of that is not defined."""
    species = f"{name}Vector.SPECIES_{bits}"
    load, lane = f"{name}Vector.fromArray({species}, {array}, <index>)", f"<{name.lower()}>"
    return [f"{load}.mul({lane}).sub({load}).intoArray({array}, <int> & 7);",
            f"{load}.max({load}).neg().intoArray({array}, <index>, {species}.indexInRange(<int> & 7, bound & 15));",
            f"h += {load}.compare(VectorOperators.LE, {lane}).not().trueCount();",
            f"{load}.rearrange({species}.iotaShuffle(<int> & 1, 1, true)).abs().intoArray({array}, 3);",
            f"((IntVector) {load}.castShape(IntVector.SPECIES_256, 0)).intoArray(<int[]>, <index>);"]


def segment_forms(kind: str, size: int) -> list[str]:
    layout = f"ValueLayout.JAVA_{kind.upper()}"
    unaligned = layout + "_UNALIGNED" * (size > 1)
    return [f"h += (long) <segment>.get({unaligned}, <index>);", f"<segment>.set({unaligned}, <index>, (<{kind}>));",
            f"block.setAtIndex({layout}, <index>, <{kind}>); h += (long) block.get({layout}, {size}L * (n & 31));",
            f"for (long k = n & 3; k < bound; k++) h += (long) <segment>.get({unaligned}, k * {min(size, 2)});"]


# Each only on request. The vector API is slow until it is compiled, and memory segments need JDK 25.
OPTIONAL_STATEMENTS = {
    "vectors": [
        *["<local IntVector> = <IntVector>;", "<local IntVector> = <IntVector>;", "va = va.add(<IntVector>);",
          "vc = va; va = vb; vb = <IntVector>;", "<IntVector>.intoArray(<int[]>, <index>);",
          "h += <IntVector>.lane(5);", "h += <IntVector>.reduceLanes(VectorOperators.ADD);",
          "h += <IntVector>.lt(<int>).toLong();", "if (<boolean>) lanes = <IntVector>;",
          "if (<rare>) lanes = <local IntVector>;"] * 2,
        *vector_forms("Byte", "bytes", 64), *vector_forms("Short", "shorts", 128), *vector_forms("Long", "longs", 256),
        *vector_forms("Float", "floats", 256), *vector_forms("Double", "doubles", 128),
    ],
    "segments": [
        *(form for kind, size in [("byte", 1), ("char", 2), ("int", 4), ("long", 8)]
          for form in segment_forms(kind, size)),
        "MemorySegment.copy(<segment>, <index>, <segment>, <int> & 7, <int> & 15);",
        "<segment>.asSlice(<index>, 5).fill(<byte>);", "h += <segment>.mismatch(<segment>);",
        "MemorySegment.copy(block, ValueLayout.JAVA_INT, 4 * (n & 7), <int[]>, <index>, 3);",
        "w[3] = <int>; MemorySegment.ofArray(v).set(ValueLayout.JAVA_SHORT, 12, <short>); h += w[3];",
        "if (<rare>) { arena.close(); h += block.byteSize(); MemorySegment old = block; "
        "block = (arena = Arena.ofConfined()).allocate(400, 8); h += old.get(ValueLayout.JAVA_INT, 0); }",
    ],
}
SEGMENTS = ["block", "block", "MemorySegment.ofArray(<int[]>)", "MemorySegment.ofArray(longs)",
            "block.asSlice(<int> & 63)", "(<rare> ? block.asReadOnly() : block)",
            "(<rare> ? MemorySegment.ofArray(bytes) : block)"]

VECTOR_MODULE = "--add-modules=jdk.incubator.vector"
SUPPORTS = [
    Support("block|MemorySegment", "Arena arena = Arena.ofConfined();\nMemorySegment block = arena.allocate(400, 8);\n",
            "// releases: 25\nimport java.lang.foreign.*;\n\n"),
    Support(r"[A-Z]\w+Vector|lanes|v[abc]", "IntVector lanes = IntVector.broadcast(IntVector.SPECIES_256, 7);\n",
            f"// javac: {VECTOR_MODULE}\n// flags: {VECTOR_MODULE}\nimport jdk.incubator.vector.*;\n\n"),
]
