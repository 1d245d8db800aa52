/* runtime/model/intrinsic_table.h: the methods that some tier knows by name.
 *
 * A boot class's method gets its Intrinsic when the class is defined. A row without a descriptor takes
 * every overload, and a name that ends in '*' every method that starts so; the first row that fits wins.
 */
#pragma once
#include "base/basics.h"

// clang-format off
#define INTRINSICS(X) \
    X(OBJECT_INIT, "java/lang/Object", "<init>", "()V") \
    X(OBJECT_GET_CLASS, "java/lang/Object", "getClass", NULL) \
    X(OBJECT_HASH_CODE, "java/lang/Object", "hashCode", NULL) \
    X(OBJECT_CLONE, "java/lang/Object", "clone", NULL) \
    X(IDENTITY_HASH_CODE, "java/lang/System", "identityHashCode", NULL) \
    X(ARRAYCOPY, "java/lang/System", "arraycopy", NULL) \
    X(CURRENT_THREAD, "java/lang/Thread", "currentThread", NULL) \
    X(REFERENCE_GET, "java/lang/ref/Reference", "get", NULL) \
    X(REACHABILITY_FENCE, "java/lang/ref/Reference", "reachabilityFence", NULL) \
    X(REQUIRE_NON_NULL, "java/util/Objects", "requireNonNull", NULL) \
    X(CHECK_INDEX, "jdk/internal/util/Preconditions", "checkIndex", "(IILjava/util/function/BiFunction;)I") \
    X(FLOAT_TO_BITS, "java/lang/Float", "floatToRawIntBits", NULL) \
    X(BITS_TO_FLOAT, "java/lang/Float", "intBitsToFloat", NULL) \
    X(DOUBLE_TO_BITS, "java/lang/Double", "doubleToRawLongBits", NULL) \
    X(BITS_TO_DOUBLE, "java/lang/Double", "longBitsToDouble", NULL) \
    X(MATH_SQRT, "java/lang/Math", "sqrt", NULL) \
    X(STRICT_SQRT, "java/lang/StrictMath", "sqrt", NULL) \
    X(MIN_INT, "java/lang/Math", "min", "(II)I") \
    X(MAX_INT, "java/lang/Math", "max", "(II)I") \
    X(INT_LEADING_ZEROS, "java/lang/Integer", "numberOfLeadingZeros", NULL) \
    X(INT_TRAILING_ZEROS, "java/lang/Integer", "numberOfTrailingZeros", NULL) \
    X(LONG_LEADING_ZEROS, "java/lang/Long", "numberOfLeadingZeros", NULL) \
    X(LONG_TRAILING_ZEROS, "java/lang/Long", "numberOfTrailingZeros", NULL) \
    X(INT_BIT_COUNT, "java/lang/Integer", "bitCount", NULL) \
    X(INT_REVERSE_BYTES, "java/lang/Integer", "reverseBytes", NULL) \
    X(LONG_BIT_COUNT, "java/lang/Long", "bitCount", NULL) \
    X(LONG_REVERSE_BYTES, "java/lang/Long", "reverseBytes", NULL) \
    X(MIN_LONG, "java/lang/Math", "min", "(JJ)J") \
    X(MAX_LONG, "java/lang/Math", "max", "(JJ)J") \
    X(MATH_ABS, "java/lang/Math", "abs", NULL) \
    X(MATH_FMA, "java/lang/Math", "fma", NULL) \
    X(MATH_FLOOR, "java/lang/Math", "floor", NULL) \
    X(MATH_CEIL, "java/lang/Math", "ceil", NULL) \
    X(MATH_RINT, "java/lang/Math", "rint", NULL) \
    X(MATH_MULTIPLY_HIGH, "java/lang/Math", "multiplyHigh", NULL) \
    X(STRING_LENGTH, "java/lang/String", "length", NULL) \
    X(STRING_CHAR_AT, "java/lang/String", "charAt", NULL) \
    X(STRING_EQUALS, "java/lang/String", "equals", NULL) \
    X(STRING_STARTS_WITH, "java/lang/String", "startsWith", "(Ljava/lang/String;I)Z") \
    X(LATIN1_EQUALS, "java/lang/StringLatin1", "equals", "([B[B)Z") \
    X(LATIN1_HASH_CODE, "java/lang/StringLatin1", "hashCode", "([B)I") \
    X(LATIN1_INDEX_OF_CHAR, "java/lang/StringLatin1", "indexOfChar", "([BIII)I") \
    X(LATIN1_COMPARE_TO, "java/lang/StringLatin1", "compareTo", "([B[BII)I") \
    X(INFLATE_TO_CHARS, "java/lang/StringLatin1", "inflate", "([BI[CII)V") \
    X(COMPRESS_CHARS, "java/lang/StringUTF16", "compress", "([CI[BII)I") \
    X(HAS_NEGATIVES, "java/lang/StringCoding", "hasNegatives", "([BII)Z") \
    X(BYTES_MISMATCH, "jdk/internal/util/ArraysSupport", "mismatch", "([BI[BII)I") \
    X(METHOD_INVOKE, "java/lang/reflect/Method", "invoke", NULL) \
    X(GET_CALLER_CLASS, "jdk/internal/reflect/Reflection", "getCallerClass", NULL) \
    X(REFERS_TO, "java/lang/ref/Reference", "refersTo0", NULL) \
    X(PHANTOM_REFERS_TO, "java/lang/ref/PhantomReference", "refersTo0", NULL) \
    X(CLASS_IS_INSTANCE, "java/lang/Class", "isInstance", NULL) \
    X(CLASS_IS_ASSIGNABLE_FROM, "java/lang/Class", "isAssignableFrom", NULL) \
    X(CLASS_IS_ARRAY, "java/lang/Class", "isArray", NULL) \
    X(CLASS_IS_INTERFACE, "java/lang/Class", "isInterface", NULL) \
    X(CLASS_IS_PRIMITIVE, "java/lang/Class", "isPrimitive", NULL) \
    X(CLASS_CAST, "java/lang/Class", "cast", NULL) \
    X(NEW_ARRAY, "java/lang/reflect/Array", "newArray", NULL) \
    X(BOX_CHARACTER, "java/lang/Character", "valueOf", "(C)Ljava/lang/Character;") \
    X(BOX_SHORT, "java/lang/Short", "valueOf", "(S)Ljava/lang/Short;") \
    X(BOX_INTEGER, "java/lang/Integer", "valueOf", "(I)Ljava/lang/Integer;") \
    X(BOX_LONG, "java/lang/Long", "valueOf", "(J)Ljava/lang/Long;") \
    X(UTF16_GET_CHAR, "java/lang/StringUTF16", "getChar", NULL) \
    X(UTF16_PUT_CHAR, "java/lang/StringUTF16", "putChar", NULL) \
    X(IS_COMPILE_CONSTANT, "java/lang/invoke/MethodHandleImpl", "isCompileConstant", NULL) \
    X(PROFILE_BOOLEAN, "java/lang/invoke/MethodHandleImpl", "profileBoolean", NULL) \
    X(UNSAFE_GET_AND_ADD, "jdk/internal/misc/Unsafe", "getAndAdd*", NULL) \
    X(UNSAFE_GET_AND_SET, "jdk/internal/misc/Unsafe", "getAndSet*", NULL) \
    X(UNSAFE_GET, "jdk/internal/misc/Unsafe", "get*", NULL) \
    X(UNSAFE_PUT, "jdk/internal/misc/Unsafe", "put*", NULL) \
    X(UNSAFE_COMPARE_AND_SET, "jdk/internal/misc/Unsafe", "compareAndSet*", NULL) \
    X(UNSAFE_COMPARE_AND_EXCHANGE, "jdk/internal/misc/Unsafe", "compareAndExchange*", NULL) \
    X(UNSAFE_LOAD_FENCE, "jdk/internal/misc/Unsafe", "loadFence", NULL) \
    X(UNSAFE_STORE_FENCE, "jdk/internal/misc/Unsafe", "storeFence", NULL) \
    X(UNSAFE_FULL_FENCE, "jdk/internal/misc/Unsafe", "fullFence", NULL) \
    X(UNSAFE_ALLOCATE_INSTANCE, "jdk/internal/misc/Unsafe", "allocateInstance", NULL) \
    X(INVOKE_BASIC, "java/lang/invoke/MethodHandle", "invokeBasic", NULL) \
    X(LINK_TO_STATIC, "java/lang/invoke/MethodHandle", "linkToStatic", NULL) \
    X(LINK_TO_SPECIAL, "java/lang/invoke/MethodHandle", "linkToSpecial", NULL) \
    X(LINK_TO_VIRTUAL, "java/lang/invoke/MethodHandle", "linkToVirtual", NULL) \
    X(LINK_TO_INTERFACE, "java/lang/invoke/MethodHandle", "linkToInterface", NULL)
// clang-format on

typedef enum Intrinsic : uint8_t {
    INTRINSIC_NONE,
#define X(name, ...) INTRINSIC_##name,
    INTRINSICS(X)
#undef X
        INTRINSIC_COUNT
} Intrinsic;
