import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.file.Path;
import java.util.*;
import java.util.stream.*;

/**
 * With no argument, prints C. Each function down_N hashes its arguments and makes its result from the hash; up_N calls
 * a function of that type and hashes its result. Given the library, checks both against the same sums in Java.
 */
public class Signatures {
    static final int COUNT = Integer.getInteger("count", 16), CALLS = 600;
    static final Random RANDOM = new Random(Long.getLong("seed", 1));
    static final List<ValueLayout> SCALARS =
            List.of(JAVA_BYTE, JAVA_SHORT, JAVA_INT, JAVA_LONG, JAVA_FLOAT, JAVA_DOUBLE);
    static final List<String> C_TYPES = List.of("signed char", "short", "int", "long", "float", "double");

    /** A scalar, or a structure of `members`. */
    record Type(String name, List<ValueLayout> members, boolean isStructure) {
        long offset(int index) {
            long start = index == 0 ? 0 : offset(index - 1) + members.get(index - 1).byteSize();
            long alignment = index < members.size() ? members.get(index).byteSize()
                    : members.stream().mapToLong(MemoryLayout::byteSize).max().orElseThrow();
            return (start + alignment - 1) / alignment * alignment;
        }

        MemoryLayout layout() {
            List<MemoryLayout> parts = new ArrayList<>();
            for (int i = 0; i < members.size(); i++) {
                parts.add(members.get(i));
                long gap = offset(i + 1) - offset(i) - members.get(i).byteSize();
                if (gap > 0) parts.add(MemoryLayout.paddingLayout(gap));
            }
            return isStructure ? MemoryLayout.structLayout(parts.toArray(MemoryLayout[]::new)) : members.get(0);
        }

        /** Members are small, so that every type holds them exactly. */
        Object make(long seed) {
            MemorySegment memory = Arena.ofAuto().allocate(layout());
            Object scalar = null;
            for (int i = 0; i < members.size(); i++) {
                byte value = (byte) (seed + 37 * i);
                long at = offset(i);
                switch (members.get(i)) {
                    case OfByte type -> memory.set(type, at, (byte) (scalar = value));
                    case OfShort type -> memory.set(type, at, (short) (scalar = (short) value));
                    case OfInt type -> memory.set(type, at, (int) (scalar = (int) value));
                    case OfLong type -> memory.set(type, at, (long) (scalar = (long) value));
                    case OfFloat type -> memory.set(type, at, (float) (scalar = (float) value));
                    default -> memory.set(JAVA_DOUBLE, at, (double) (scalar = (double) value));
                }
            }
            return isStructure ? memory : scalar;
        }

        long hash(long hash, Object value) {
            if (!(value instanceof MemorySegment memory)) return hash * 31 + ((Number) value).longValue();
            for (int i = 0; i < members.size(); i++) {
                long at = offset(i);
                hash = hash * 31 + switch (members.get(i)) {
                    case OfByte type -> (long) memory.get(type, at);
                    case OfShort type -> (long) memory.get(type, at);
                    case OfInt type -> (long) memory.get(type, at);
                    case OfLong type -> memory.get(type, at);
                    case OfFloat type -> (long) memory.get(type, at);
                    default -> (long) memory.get(JAVA_DOUBLE, at);
                };
            }
            return hash;
        }

        String eachMember(java.util.function.IntFunction<String> text) {
            return IntStream.range(0, members.size()).mapToObj(text).collect(Collectors.joining(" "));
        }

        String inC() {
            String fields =
                    eachMember(i -> C_TYPES.get(SCALARS.indexOf(members.get(i))) + (isStructure ? " m" + i + ";" : ""));
            return "typedef " + (isStructure ? "struct { " + fields + " }" : fields) + " " + name + ";\n"
                    + "#define MAKE_" + name + "(seed) (" + name + "){"
                    + eachMember(i -> "(signed char)(seed + 37 * " + i + "),")
                    + "}\n#define HASH_" + name + "(v) "
                    + eachMember(i -> "hash = hash * 31 + (long)v" + (isStructure ? ".m" + i : "") + ";") + "\n";
        }
    }

    record Signature(int number, Type result, List<Type> parameters) {
        FunctionDescriptor descriptor() {
            return FunctionDescriptor.of(result.layout(),
                    parameters.stream().map(Type::layout).toArray(MemoryLayout[]::new));
        }

        String each(String separator, java.util.function.BiFunction<String, Integer, String> text) {
            return IntStream.range(0, parameters.size()).mapToObj(i -> text.apply(parameters.get(i).name, i))
                    .collect(Collectors.joining(separator));
        }

        String inC() {
            String list = each(", ", (type, i) -> type + " p" + i);
            return result.inC() + parameters.stream().map(Type::inC).collect(Collectors.joining())
                    + result.name + " down_" + number + "(" + list + ") { unsigned long hash = "
                    + (number % 4 < 2 ? "0; " : "zero(); ") // so that half are not leaves
                    + each(" ", (type, i) -> "HASH_" + type + "(p" + i + ")")
                    + " return MAKE_" + result.name + "(hash); }\n"
                    + "long up_" + number + "(" + result.name + " (*f)(" + list
                    + "), long seed) { unsigned long hash = 0; "
                    + result.name + " r = f(" + each(", ", (type, i) -> "MAKE_" + type + "(seed + " + i + ")")
                    + "); HASH_"
                    + result.name + "(r) return hash; }\n";
        }

        Object compute(Object[] arguments) {
            long hash = 0;
            for (int i = 0; i < arguments.length; i++) hash = parameters.get(i).hash(hash, arguments[i]);
            return result.make(hash);
        }
    }

    static Type type(String name) {
        int count = RANDOM.nextBoolean() ? 0 : 1 + RANDOM.nextInt(3);
        return new Type(name,
                RANDOM.ints(Math.max(count, 1), 0, SCALARS.size()).mapToObj(SCALARS::get).toList(), count > 0);
    }

    static void check(Signature signature, SymbolLookup library) throws Throwable {
        FunctionDescriptor descriptor = signature.descriptor();
        MethodHandle down =
                Libc.LINKER.downcallHandle(library.find("down_" + signature.number).orElseThrow(), descriptor);
        if (signature.result.isStructure) down = down.bindTo(Arena.ofAuto());
        MethodHandle up = Libc.LINKER.downcallHandle(library.find("up_" + signature.number).orElseThrow(),
                FunctionDescriptor.of(JAVA_LONG, ADDRESS, JAVA_LONG));
        int count = signature.parameters.size();
        MethodHandle target = MethodHandles.lookup().bind(signature, "compute", MethodType.genericMethodType(0, true))
                .asCollector(Object[].class, count).asType(descriptor.toMethodType());
        MemorySegment stub = Libc.LINKER.upcallStub(target, descriptor, Arena.ofAuto());
        Object[] arguments = new Object[count];
        for (long seed = 0; seed < CALLS; seed++) {
            for (int i = 0; i < count; i++) arguments[i] = signature.parameters.get(i).make(seed + i);
            long expected = signature.result.hash(0, signature.compute(arguments));
            if (signature.result.hash(0, down.invokeWithArguments(arguments)) != expected)
                throw new AssertionError("downcall " + seed + " of " + descriptor);
            if ((long) up.invokeExact(stub, seed) != expected)
                throw new AssertionError("upcall " + seed + " of " + descriptor);
        }
    }

    public static void main(String[] args) throws Throwable {
        SymbolLookup library = args.length > 0 ? SymbolLookup.libraryLookup(Path.of(args[0]), Arena.global()) : null;
        if (library == null) System.out.println("static int get(void) { return 0; } int (*volatile zero)(void) = get;");
        for (int n = 0; n < COUNT; n++) {
            String prefix = "T" + n + "_";
            int count = 1 + RANDOM.nextInt(n % 2 == 0 ? 6 : 24);
            Signature signature =
                    new Signature(n, type(prefix), IntStream.range(0, count).mapToObj(i -> type(prefix + i)).toList());
            if (library != null) check(signature, library);
            System.out.println(library != null ? signature.descriptor() : signature.inC());
        }
    }
}
