/* runtime/model/intrinsic_table.h: the methods that some tier knows by name.
 *
 * A boot class's method gets its Intrinsic when the class is defined. A row without a descriptor takes
 * every overload, and a name that ends in '*' every method that starts so. In a descriptor, '#' stands
 * for boolean or any integral type. The first row that fits wins. See docs/intrinsics.md.
 *
 * The last column says how Kiln knows what the method means:
 *
 *   SPECIFIED      It is native, or has a contract that updates keep. One with bytecode binds only in a stock
 *                  class: see Class.is_stock.
 *   a fingerprint  It is private to the library, and any update may change it. It binds only in a stock
 * class, and if its code has this fingerprint_of. -Xlog:intrinsics prints one that differs. ROLE The runtime
 * needs to tell the method from others, whatever its body does. It always binds, so a tier may leave the body
 * out only if method_is_empty.
 */
#pragma once
#include "base/basics.h"

// clang-format off
#define INTRINSICS(X) SPECIAL_METHODS(X) ROUTINE_METHODS(X)

/* Those that the compiler's front end builds in line, or that the runtime treats apart. */
#define SPECIAL_METHODS(X) \
    X(OBJECT_INIT, "java/lang/Object", "<init>", "()V", ROLE) \
    X(OBJECT_GET_CLASS, "java/lang/Object", "getClass", NULL, SPECIFIED) \
    X(OBJECT_HASH_CODE, "java/lang/Object", "hashCode", NULL, SPECIFIED) \
    X(OBJECT_CLONE, "java/lang/Object", "clone", NULL, SPECIFIED) \
    X(IDENTITY_HASH_CODE, "java/lang/System", "identityHashCode", NULL, SPECIFIED) \
    X(ARRAYCOPY, "java/lang/System", "arraycopy", NULL, SPECIFIED) \
    X(CURRENT_THREAD, "java/lang/Thread", "currentThread", NULL, SPECIFIED) \
    X(REFERENCE_GET, "java/lang/ref/Reference", "get", NULL, ROLE) \
    X(REACHABILITY_FENCE, "java/lang/ref/Reference", "reachabilityFence", NULL, ROLE) \
    X(REQUIRE_NON_NULL, "java/util/Objects", "requireNonNull", NULL, SPECIFIED) \
    X(CHECK_INDEX, "jdk/internal/util/Preconditions", "checkIndex", "(IILjava/util/function/BiFunction;)I", 0xfc6abd2d) \
    X(FLOAT_TO_BITS, "java/lang/Float", "floatToRawIntBits", NULL, SPECIFIED) \
    X(BITS_TO_FLOAT, "java/lang/Float", "intBitsToFloat", NULL, SPECIFIED) \
    X(DOUBLE_TO_BITS, "java/lang/Double", "doubleToRawLongBits", NULL, SPECIFIED) \
    X(BITS_TO_DOUBLE, "java/lang/Double", "longBitsToDouble", NULL, SPECIFIED) \
    X(MATH_SQRT, "java/lang/Math", "sqrt", NULL, SPECIFIED) \
    X(STRICT_SQRT, "java/lang/StrictMath", "sqrt", NULL, SPECIFIED) \
    X(MIN_INT, "java/lang/Math", "min", "(II)I", SPECIFIED) \
    X(MAX_INT, "java/lang/Math", "max", "(II)I", SPECIFIED) \
    X(INT_LEADING_ZEROS, "java/lang/Integer", "numberOfLeadingZeros", NULL, SPECIFIED) \
    X(INT_TRAILING_ZEROS, "java/lang/Integer", "numberOfTrailingZeros", NULL, SPECIFIED) \
    X(LONG_LEADING_ZEROS, "java/lang/Long", "numberOfLeadingZeros", NULL, SPECIFIED) \
    X(LONG_TRAILING_ZEROS, "java/lang/Long", "numberOfTrailingZeros", NULL, SPECIFIED) \
    X(INT_BIT_COUNT, "java/lang/Integer", "bitCount", NULL, SPECIFIED) \
    X(INT_REVERSE_BYTES, "java/lang/Integer", "reverseBytes", NULL, SPECIFIED) \
    X(LONG_BIT_COUNT, "java/lang/Long", "bitCount", NULL, SPECIFIED) \
    X(LONG_REVERSE_BYTES, "java/lang/Long", "reverseBytes", NULL, SPECIFIED) \
    X(MIN_LONG, "java/lang/Math", "min", "(JJ)J", SPECIFIED) \
    X(MAX_LONG, "java/lang/Math", "max", "(JJ)J", SPECIFIED) \
    X(MATH_ABS, "java/lang/Math", "abs", NULL, SPECIFIED) \
    X(MATH_FMA, "java/lang/Math", "fma", NULL, SPECIFIED) \
    X(MATH_FLOOR, "java/lang/Math", "floor", NULL, SPECIFIED) \
    X(MATH_CEIL, "java/lang/Math", "ceil", NULL, SPECIFIED) \
    X(MATH_RINT, "java/lang/Math", "rint", NULL, SPECIFIED) \
    X(MATH_MULTIPLY_HIGH, "java/lang/Math", "multiplyHigh", NULL, SPECIFIED) \
    X(MULTIPLY_EXACT, "java/lang/Math", "multiplyExact", "(JJ)J", SPECIFIED) \
    X(STRICT_FUNCTION, "java/lang/StrictMath", "*", NULL, SPECIFIED) \
    X(STRING_LENGTH, "java/lang/String", "length", NULL, SPECIFIED) \
    X(STRING_CHAR_AT, "java/lang/String", "charAt", NULL, SPECIFIED) \
    X(STRING_EQUALS, "java/lang/String", "equals", NULL, SPECIFIED) \
    X(STRING_STARTS_WITH, "java/lang/String", "startsWith", "(Ljava/lang/String;I)Z", SPECIFIED) \
    X(METHOD_INVOKE, "java/lang/reflect/Method", "invoke", NULL, ROLE) \
    X(GET_CALLER_CLASS, "jdk/internal/reflect/Reflection", "getCallerClass", NULL, SPECIFIED) \
    X(REFERS_TO, "java/lang/ref/Reference", "refersTo0", NULL, SPECIFIED) \
    X(PHANTOM_REFERS_TO, "java/lang/ref/PhantomReference", "refersTo0", NULL, SPECIFIED) \
    X(CLASS_IS_INSTANCE, "java/lang/Class", "isInstance", NULL, SPECIFIED) \
    X(CLASS_IS_ASSIGNABLE_FROM, "java/lang/Class", "isAssignableFrom", NULL, SPECIFIED) \
    X(CLASS_IS_ARRAY, "java/lang/Class", "isArray", NULL, SPECIFIED) \
    X(CLASS_IS_INTERFACE, "java/lang/Class", "isInterface", NULL, SPECIFIED) \
    X(CLASS_IS_PRIMITIVE, "java/lang/Class", "isPrimitive", NULL, SPECIFIED) \
    X(CLASS_CAST, "java/lang/Class", "cast", NULL, SPECIFIED) \
    X(NEW_ARRAY, "java/lang/reflect/Array", "newArray", NULL, SPECIFIED) \
    X(BOX_CHARACTER, "java/lang/Character", "valueOf", "(C)Ljava/lang/Character;", SPECIFIED) \
    X(BOX_SHORT, "java/lang/Short", "valueOf", "(S)Ljava/lang/Short;", SPECIFIED) \
    X(BOX_INTEGER, "java/lang/Integer", "valueOf", "(I)Ljava/lang/Integer;", SPECIFIED) \
    X(BOX_LONG, "java/lang/Long", "valueOf", "(J)Ljava/lang/Long;", SPECIFIED) \
    X(UTF16_GET_CHAR, "java/lang/StringUTF16", "getChar", "([BI)C", 0x3f49171b) \
    X(UTF16_PUT_CHAR, "java/lang/StringUTF16", "putChar", "([BII)V", 0xf28f1be2) \
    X(IS_COMPILE_CONSTANT, "java/lang/invoke/MethodHandleImpl", "isCompileConstant", "(Ljava/lang/Object;)Z", 0x6cf62013) \
    X(PROFILE_BOOLEAN, "java/lang/invoke/MethodHandleImpl", "profileBoolean", "(Z[I)Z", 0xa250036d) \
    X(UNSAFE_GET_AND_ADD, "jdk/internal/misc/Unsafe", "getAndAdd*", NULL, SPECIFIED) \
    X(UNSAFE_GET_AND_SET, "jdk/internal/misc/Unsafe", "getAndSet*", NULL, SPECIFIED) \
    X(UNSAFE_GET, "jdk/internal/misc/Unsafe", "get*", NULL, SPECIFIED) \
    X(UNSAFE_PUT, "jdk/internal/misc/Unsafe", "put*", NULL, SPECIFIED) \
    X(UNSAFE_COMPARE_AND_SET, "jdk/internal/misc/Unsafe", "compareAndSet*", NULL, SPECIFIED) \
    X(UNSAFE_COMPARE_AND_EXCHANGE, "jdk/internal/misc/Unsafe", "compareAndExchange*", NULL, SPECIFIED) \
    X(UNSAFE_LOAD_FENCE, "jdk/internal/misc/Unsafe", "loadFence", NULL, SPECIFIED) \
    X(UNSAFE_STORE_FENCE, "jdk/internal/misc/Unsafe", "storeFence", NULL, SPECIFIED) \
    X(UNSAFE_FULL_FENCE, "jdk/internal/misc/Unsafe", "fullFence", NULL, SPECIFIED) \
    X(UNSAFE_ALLOCATE_INSTANCE, "jdk/internal/misc/Unsafe", "allocateInstance", NULL, SPECIFIED) \
    X(INVOKE_BASIC, "java/lang/invoke/MethodHandle", "invokeBasic", NULL, SPECIFIED) \
    X(LINK_TO_STATIC, "java/lang/invoke/MethodHandle", "linkToStatic", NULL, SPECIFIED) \
    X(LINK_TO_SPECIAL, "java/lang/invoke/MethodHandle", "linkToSpecial", NULL, SPECIFIED) \
    X(LINK_TO_VIRTUAL, "java/lang/invoke/MethodHandle", "linkToVirtual", NULL, SPECIFIED) \
    X(LINK_TO_INTERFACE, "java/lang/invoke/MethodHandle", "linkToInterface", NULL, SPECIFIED)

/* Those that only have a function in runtime/routine. It relies on their parameters, so each has a descriptor. */
#define ROUTINE_METHODS(X) \
    X(LATIN1_EQUALS, "java/lang/StringLatin1", "equals", "([B[B)Z", 0x5c58a5bd) \
    X(LATIN1_HASH_CODE, "java/lang/StringLatin1", "hashCode", "([B)I", 0x5a75e436) \
    X(LATIN1_COMPARE_TO, "java/lang/StringLatin1", "compareTo", "([B[BII)I", 0x8300fbef) \
    X(LATIN1_INDEX_OF_CHAR, "java/lang/StringLatin1", "indexOfChar", "([BIII)I", 0x8513c8ba) \
    X(LATIN1_INDEX_OF, "java/lang/StringLatin1", "indexOf", "([BI[BII)I", 0x8a7bac88) \
    X(INFLATE_TO_CHARS, "java/lang/StringLatin1", "inflate", "([BI[CII)V", 0xd395e6bc) \
    X(INFLATE_TO_UTF16, "java/lang/StringLatin1", "inflate", "([BI[BII)V", 0x2d444ef9) \
    X(UTF16_HASH_CODE, "java/lang/StringUTF16", "hashCode", "([B)I", 0x9ed8050d) \
    X(UTF16_COMPARE_TO, "java/lang/StringUTF16", "compareValues", "([B[BII)I", 0x79db047a) \
    X(UTF16_INDEX_OF_CHAR, "java/lang/StringUTF16", "indexOfChar", "([BIII)I", 0x5fcd038b) \
    X(UTF16_INDEX_OF, "java/lang/StringUTF16", "indexOfUnsafe", "([BI[BII)I", 0x3771b901) \
    X(UTF16_INDEX_OF_LATIN1, "java/lang/StringUTF16", "indexOfLatin1Unsafe", "([BI[BII)I", 0xbfc66e8a) \
    X(UTF16_GET_CHARS, "java/lang/StringUTF16", "getChars", "([BII[CI)V", 0xd7eeae44) \
    X(COMPRESS_CHARS, "java/lang/StringUTF16", "compress", "([CI[BII)I", 0x940bafb7) \
    X(COMPRESS_UTF16, "java/lang/StringUTF16", "compress", "([BI[BII)I", 0x6eb62bdf) \
    X(HAS_NEGATIVES, "java/lang/StringCoding", "hasNegatives", "([BII)Z", 0x2a36320b) \
    X(ENCODE_UTF16_AS_LATIN1, "java/lang/StringCoding", "implEncodeISOArray", "([BI[BII)I", 0xc6933e10) \
    X(ENCODE_CHARS_AS_ASCII, "java/lang/StringCoding", "implEncodeAsciiArray", "([CI[BII)I", 0x73fa1731) \
    X(ENCODE_CHARS_AS_LATIN1, "sun/nio/cs/ISO_8859_1$Encoder", "implEncodeISOArray", "([CI[BII)I", 0x67f5d8e9) \
    X(BYTES_MISMATCH, "jdk/internal/util/ArraysSupport", "mismatch", "([B[BI)I", 0xc0b71d03) \
    X(BYTE_RANGES_MISMATCH, "jdk/internal/util/ArraysSupport", "mismatch", "([BI[BII)I", 0x9bfba930) \
    X(ANY_MISMATCH, "jdk/internal/util/ArraysSupport", "vectorizedMismatch", "(Ljava/lang/Object;JLjava/lang/Object;JII)I", 0xf11fc6bd) \
    X(BYTES_HASH_CODE, "java/util/Arrays", "hashCode", "([B)I", SPECIFIED) \
    X(CHARS_HASH_CODE, "java/util/Arrays", "hashCode", "([C)I", SPECIFIED) \
    X(INTS_HASH_CODE, "java/util/Arrays", "hashCode", "([I)I", SPECIFIED) \
    X(FILL, "java/util/Arrays", "fill", "([##)V", SPECIFIED) \
    X(FILL_RANGE, "java/util/Arrays", "fill", "([#II#)V", SPECIFIED) \
    X(COPY_OF, "java/util/Arrays", "copyOf", "([#I)[#", SPECIFIED) \
    X(COPY_OF_RANGE, "java/util/Arrays", "copyOfRange", "([#II)[#", SPECIFIED) \
    X(COPY_OF_AS, "java/util/Arrays", "copyOf", "([Ljava/lang/Object;ILjava/lang/Class;)[Ljava/lang/Object;", SPECIFIED) \
    X(COPY_OF_RANGE_AS, "java/util/Arrays", "copyOfRange", "([Ljava/lang/Object;IILjava/lang/Class;)[Ljava/lang/Object;", SPECIFIED) \
    X(MATH_SIN, "java/lang/Math", "sin", "(D)D", SPECIFIED) \
    X(MATH_COS, "java/lang/Math", "cos", "(D)D", SPECIFIED) \
    X(MATH_TAN, "java/lang/Math", "tan", "(D)D", SPECIFIED) \
    X(MATH_EXP, "java/lang/Math", "exp", "(D)D", SPECIFIED) \
    X(MATH_LOG, "java/lang/Math", "log", "(D)D", SPECIFIED) \
    X(MATH_POW, "java/lang/Math", "pow", "(DD)D", SPECIFIED) \
    X(CRC32_BYTE, "java/util/zip/CRC32", "update", "(II)I", SPECIFIED) \
    X(CRC32_ARRAY, "java/util/zip/CRC32", "updateBytes0", "(I[BII)I", SPECIFIED) \
    X(CRC32_MEMORY, "java/util/zip/CRC32", "updateByteBuffer0", "(IJII)I", SPECIFIED) \
    X(CRC32C_ARRAY, "java/util/zip/CRC32C", "updateBytes", "(I[BII)I", 0x3de8c615) \
    X(CRC32C_MEMORY, "java/util/zip/CRC32C", "updateDirectByteBuffer", "(IJII)I", 0x55ba739e) \
    X(ADLER32_BYTE, "java/util/zip/Adler32", "update", "(II)I", SPECIFIED) \
    X(ADLER32_ARRAY, "java/util/zip/Adler32", "updateBytes", "(I[BII)I", SPECIFIED) \
    X(ADLER32_MEMORY, "java/util/zip/Adler32", "updateByteBuffer", "(IJII)I", SPECIFIED) \
    X(BASE64_ENCODE, "java/util/Base64$Encoder", "encodeBlock", "([BII[BIZ)V", 0x51d077ad) \
    X(BASE64_DECODE, "java/util/Base64$Decoder", "decodeBlock", "([BII[BIZZ)I", 0xe217def8) \
    X(BIG_MULTIPLY, "java/math/BigInteger", "implMultiplyToLen", "([II[II[I)[I", 0x624f0168) \
    X(BIG_SQUARE, "java/math/BigInteger", "implSquareToLen", "([II[II)[I", 0x94de2ea4) \
    X(BIG_MULTIPLY_ADD, "java/math/BigInteger", "implMulAdd", "([I[IIII)I", 0xc251af4c) \
    X(MONTGOMERY_MULTIPLY, "java/math/BigInteger", "implMontgomeryMultiply", "([I[I[IIJ[I)[I", 0x9c2a70ae) \
    X(MONTGOMERY_SQUARE, "java/math/BigInteger", "implMontgomerySquare", "([I[IIJ[I)[I", 0xdf849666) \
    X(BIG_MULTIPLY_SUBTRACT, "java/math/MutableBigInteger", "mulsub", "([I[IIII)I", 0x1110eac3) \
    X(AES_ENCRYPT, "com/sun/crypto/provider/AESCrypt", "implEncryptBlock", "([BI[BI)V", 0xde9c24a7) \
    X(AES_DECRYPT, "com/sun/crypto/provider/AESCrypt", "implDecryptBlock", "([BI[BI)V", 0x878af4f1) \
    X(ECB_ENCRYPT, "com/sun/crypto/provider/ElectronicCodeBook", "implECBEncrypt", "([BII[BI)I", 0xee6ce76e) \
    X(ECB_DECRYPT, "com/sun/crypto/provider/ElectronicCodeBook", "implECBDecrypt", "([BII[BI)I", 0x37a80395) \
    X(CBC_ENCRYPT, "com/sun/crypto/provider/CipherBlockChaining", "implEncrypt", "([BII[BI)I", 0x25204956) \
    X(CBC_DECRYPT, "com/sun/crypto/provider/CipherBlockChaining", "implDecrypt", "([BII[BI)I", 0x73d5275e) \
    X(CTR_CRYPT, "com/sun/crypto/provider/CounterMode", "implCrypt", "([BII[BI)I", 0x5d3d0ad6) \
    X(GHASH, "com/sun/crypto/provider/GHASH", "processBlocks", "([BII[J[J)V", 0xaa76b586) \
    X(MD5, "sun/security/provider/MD5", "implCompress0", "([BI)V", 0x76313ea1) \
    X(SHA1, "sun/security/provider/SHA", "implCompress0", "([BI)V", 0x73e8cb39) \
    X(SHA256, "sun/security/provider/SHA2", "implCompress0", "([BI)V", 0xd489f206) \
    X(SHA512, "sun/security/provider/SHA5", "implCompress0", "([BI)V", 0xc56836fc) \
    X(DIGEST_BLOCKS, "sun/security/provider/DigestBase", "implCompressMultiBlock0", "([BII)I", 0x1d4beb2e) \
    X(NANO_TIME, "java/lang/System", "nanoTime", "()J", SPECIFIED) \
    X(CURRENT_TIME_MILLIS, "java/lang/System", "currentTimeMillis", "()J", SPECIFIED) \
    X(NOTIFY, "java/lang/Object", "notify", "()V", SPECIFIED) \
    X(NOTIFY_ALL, "java/lang/Object", "notifyAll", "()V", SPECIFIED) \
    X(HOLDS_LOCK, "java/lang/Thread", "holdsLock", "(Ljava/lang/Object;)Z", SPECIFIED) \
    X(ON_SPIN_WAIT, "java/lang/Thread", "onSpinWait", "()V", SPECIFIED) \
    X(CLASS_GET_SUPERCLASS, "java/lang/Class", "getSuperclass", "()Ljava/lang/Class;", SPECIFIED) \
    X(CLASS_GET_MODIFIERS, "java/lang/Class", "getModifiers", "()I", SPECIFIED) \
    X(ARRAY_GET_LENGTH, "java/lang/reflect/Array", "getLength", "(Ljava/lang/Object;)I", SPECIFIED) \
    X(COPY_MEMORY, "jdk/internal/misc/Unsafe", "copyMemory0", "(Ljava/lang/Object;JLjava/lang/Object;JJ)V", SPECIFIED)
// clang-format on

typedef enum Intrinsic : uint8_t {
    INTRINSIC_NONE,
#define X(name, ...) INTRINSIC_##name,
    INTRINSICS(X)
#undef X
        INTRINSIC_COUNT
} Intrinsic;
