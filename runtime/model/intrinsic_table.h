/* runtime/model/intrinsic_table.h: the methods that some tier knows by name.
 *
 * A boot class's method gets its Intrinsic when the class is defined. A row without a descriptor takes
 * every overload, and a name that ends in '*' every method that starts so. In a descriptor, '#' stands
 * for boolean or any integral type. The first row that fits wins. See docs/intrinsics.md.
 */
#pragma once
#include "base/basics.h"

// clang-format off
#define INTRINSICS(X) SPECIAL_METHODS(X) ROUTINE_METHODS(X)

/* Those that the compiler's front end builds in line, or that the runtime treats apart. */
#define SPECIAL_METHODS(X) \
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
    X(MULTIPLY_EXACT, "java/lang/Math", "multiplyExact", "(JJ)J") \
    X(STRICT_FUNCTION, "java/lang/StrictMath", "*", NULL) \
    X(STRING_LENGTH, "java/lang/String", "length", NULL) \
    X(STRING_CHAR_AT, "java/lang/String", "charAt", NULL) \
    X(STRING_EQUALS, "java/lang/String", "equals", NULL) \
    X(STRING_STARTS_WITH, "java/lang/String", "startsWith", "(Ljava/lang/String;I)Z") \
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

/* Those that only have a function in runtime/routine. It relies on their parameters, so each has a descriptor. */
#define ROUTINE_METHODS(X) \
    X(LATIN1_EQUALS, "java/lang/StringLatin1", "equals", "([B[B)Z") \
    X(LATIN1_HASH_CODE, "java/lang/StringLatin1", "hashCode", "([B)I") \
    X(LATIN1_COMPARE_TO, "java/lang/StringLatin1", "compareTo", "([B[BII)I") \
    X(LATIN1_INDEX_OF_CHAR, "java/lang/StringLatin1", "indexOfChar", "([BIII)I") \
    X(LATIN1_INDEX_OF, "java/lang/StringLatin1", "indexOf", "([BI[BII)I") \
    X(INFLATE_TO_CHARS, "java/lang/StringLatin1", "inflate", "([BI[CII)V") \
    X(INFLATE_TO_UTF16, "java/lang/StringLatin1", "inflate", "([BI[BII)V") \
    X(UTF16_HASH_CODE, "java/lang/StringUTF16", "hashCode", "([B)I") \
    X(UTF16_COMPARE_TO, "java/lang/StringUTF16", "compareValues", "([B[BII)I") \
    X(UTF16_INDEX_OF_CHAR, "java/lang/StringUTF16", "indexOfChar", "([BIII)I") \
    X(UTF16_INDEX_OF, "java/lang/StringUTF16", "indexOfUnsafe", "([BI[BII)I") \
    X(UTF16_INDEX_OF_LATIN1, "java/lang/StringUTF16", "indexOfLatin1Unsafe", "([BI[BII)I") \
    X(UTF16_GET_CHARS, "java/lang/StringUTF16", "getChars", "([BII[CI)V") \
    X(COMPRESS_CHARS, "java/lang/StringUTF16", "compress", "([CI[BII)I") \
    X(COMPRESS_UTF16, "java/lang/StringUTF16", "compress", "([BI[BII)I") \
    X(HAS_NEGATIVES, "java/lang/StringCoding", "hasNegatives", "([BII)Z") \
    X(ENCODE_UTF16_AS_LATIN1, "java/lang/StringCoding", "implEncodeISOArray", "([BI[BII)I") \
    X(ENCODE_CHARS_AS_ASCII, "java/lang/StringCoding", "implEncodeAsciiArray", "([CI[BII)I") \
    X(ENCODE_CHARS_AS_LATIN1, "sun/nio/cs/ISO_8859_1$Encoder", "implEncodeISOArray", "([CI[BII)I") \
    X(BYTES_MISMATCH, "jdk/internal/util/ArraysSupport", "mismatch", "([B[BI)I") \
    X(BYTE_RANGES_MISMATCH, "jdk/internal/util/ArraysSupport", "mismatch", "([BI[BII)I") \
    X(ANY_MISMATCH, "jdk/internal/util/ArraysSupport", "vectorizedMismatch", "(Ljava/lang/Object;JLjava/lang/Object;JII)I") \
    X(BYTES_HASH_CODE, "java/util/Arrays", "hashCode", "([B)I") \
    X(CHARS_HASH_CODE, "java/util/Arrays", "hashCode", "([C)I") \
    X(INTS_HASH_CODE, "java/util/Arrays", "hashCode", "([I)I") \
    X(FILL, "java/util/Arrays", "fill", "([##)V") \
    X(FILL_RANGE, "java/util/Arrays", "fill", "([#II#)V") \
    X(COPY_OF, "java/util/Arrays", "copyOf", "([#I)[#") \
    X(COPY_OF_RANGE, "java/util/Arrays", "copyOfRange", "([#II)[#") \
    X(COPY_OF_AS, "java/util/Arrays", "copyOf", "([Ljava/lang/Object;ILjava/lang/Class;)[Ljava/lang/Object;") \
    X(COPY_OF_RANGE_AS, "java/util/Arrays", "copyOfRange", "([Ljava/lang/Object;IILjava/lang/Class;)[Ljava/lang/Object;") \
    X(MATH_SIN, "java/lang/Math", "sin", "(D)D") \
    X(MATH_COS, "java/lang/Math", "cos", "(D)D") \
    X(MATH_TAN, "java/lang/Math", "tan", "(D)D") \
    X(MATH_EXP, "java/lang/Math", "exp", "(D)D") \
    X(MATH_LOG, "java/lang/Math", "log", "(D)D") \
    X(MATH_POW, "java/lang/Math", "pow", "(DD)D") \
    X(CRC32_BYTE, "java/util/zip/CRC32", "update", "(II)I") \
    X(CRC32_ARRAY, "java/util/zip/CRC32", "updateBytes0", "(I[BII)I") \
    X(CRC32_MEMORY, "java/util/zip/CRC32", "updateByteBuffer0", "(IJII)I") \
    X(CRC32C_ARRAY, "java/util/zip/CRC32C", "updateBytes", "(I[BII)I") \
    X(CRC32C_MEMORY, "java/util/zip/CRC32C", "updateDirectByteBuffer", "(IJII)I") \
    X(ADLER32_BYTE, "java/util/zip/Adler32", "update", "(II)I") \
    X(ADLER32_ARRAY, "java/util/zip/Adler32", "updateBytes", "(I[BII)I") \
    X(ADLER32_MEMORY, "java/util/zip/Adler32", "updateByteBuffer", "(IJII)I") \
    X(BASE64_ENCODE, "java/util/Base64$Encoder", "encodeBlock", "([BII[BIZ)V") \
    X(BASE64_DECODE, "java/util/Base64$Decoder", "decodeBlock", "([BII[BIZZ)I") \
    X(BIG_MULTIPLY, "java/math/BigInteger", "implMultiplyToLen", "([II[II[I)[I") \
    X(BIG_SQUARE, "java/math/BigInteger", "implSquareToLen", "([II[II)[I") \
    X(BIG_MULTIPLY_ADD, "java/math/BigInteger", "implMulAdd", "([I[IIII)I") \
    X(MONTGOMERY_MULTIPLY, "java/math/BigInteger", "implMontgomeryMultiply", "([I[I[IIJ[I)[I") \
    X(MONTGOMERY_SQUARE, "java/math/BigInteger", "implMontgomerySquare", "([I[IIJ[I)[I") \
    X(BIG_MULTIPLY_SUBTRACT, "java/math/MutableBigInteger", "mulsub", "([I[IIII)I") \
    X(AES_ENCRYPT, "com/sun/crypto/provider/AESCrypt", "implEncryptBlock", "([BI[BI)V") \
    X(AES_DECRYPT, "com/sun/crypto/provider/AESCrypt", "implDecryptBlock", "([BI[BI)V") \
    X(ECB_ENCRYPT, "com/sun/crypto/provider/ElectronicCodeBook", "implECBEncrypt", "([BII[BI)I") \
    X(ECB_DECRYPT, "com/sun/crypto/provider/ElectronicCodeBook", "implECBDecrypt", "([BII[BI)I") \
    X(CBC_ENCRYPT, "com/sun/crypto/provider/CipherBlockChaining", "implEncrypt", "([BII[BI)I") \
    X(CBC_DECRYPT, "com/sun/crypto/provider/CipherBlockChaining", "implDecrypt", "([BII[BI)I") \
    X(CTR_CRYPT, "com/sun/crypto/provider/CounterMode", "implCrypt", "([BII[BI)I") \
    X(GHASH, "com/sun/crypto/provider/GHASH", "processBlocks", "([BII[J[J)V") \
    X(MD5, "sun/security/provider/MD5", "implCompress0", "([BI)V") \
    X(SHA1, "sun/security/provider/SHA", "implCompress0", "([BI)V") \
    X(SHA256, "sun/security/provider/SHA2", "implCompress0", "([BI)V") \
    X(SHA512, "sun/security/provider/SHA5", "implCompress0", "([BI)V") \
    X(DIGEST_BLOCKS, "sun/security/provider/DigestBase", "implCompressMultiBlock0", "([BII)I") \
    X(NANO_TIME, "java/lang/System", "nanoTime", "()J") \
    X(CURRENT_TIME_MILLIS, "java/lang/System", "currentTimeMillis", "()J") \
    X(NOTIFY, "java/lang/Object", "notify", "()V") \
    X(NOTIFY_ALL, "java/lang/Object", "notifyAll", "()V") \
    X(HOLDS_LOCK, "java/lang/Thread", "holdsLock", "(Ljava/lang/Object;)Z") \
    X(ON_SPIN_WAIT, "java/lang/Thread", "onSpinWait", "()V") \
    X(CLASS_GET_SUPERCLASS, "java/lang/Class", "getSuperclass", "()Ljava/lang/Class;") \
    X(CLASS_GET_MODIFIERS, "java/lang/Class", "getModifiers", "()I") \
    X(ARRAY_GET_LENGTH, "java/lang/reflect/Array", "getLength", "(Ljava/lang/Object;)I") \
    X(COPY_MEMORY, "jdk/internal/misc/Unsafe", "copyMemory0", "(Ljava/lang/Object;JLjava/lang/Object;JJ)V")
// clang-format on

typedef enum Intrinsic : uint8_t {
    INTRINSIC_NONE,
#define X(name, ...) INTRINSIC_##name,
    INTRINSICS(X)
#undef X
        INTRINSIC_COUNT
} Intrinsic;
