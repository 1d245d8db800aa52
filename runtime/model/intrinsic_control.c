#include "runtime/model/intrinsic_control.h"

#include "base/flags.h"
#include "base/options.h"
#include "base/text.h"

/* The intrinsics of HotSpot's that do a row's work, and the switch for them, which reaches here as an entry
 * of ControlIntrinsic. A row whose method the VM needs to know has none. */
static const char *const hotspot_names[INTRINSIC_COUNT] = {
    [INTRINSIC_MATH_SQRT] = "_dsqrt",
    [INTRINSIC_MIN_INT] = "_min",
    [INTRINSIC_MAX_INT] = "_max",
    [INTRINSIC_INT_LEADING_ZEROS] = "_numberOfLeadingZeros_i",
    [INTRINSIC_INT_TRAILING_ZEROS] = "_numberOfTrailingZeros_i",
    [INTRINSIC_LONG_LEADING_ZEROS] = "_numberOfLeadingZeros_l",
    [INTRINSIC_LONG_TRAILING_ZEROS] = "_numberOfTrailingZeros_l",
    [INTRINSIC_INT_BIT_COUNT] = "_bitCount_i",
    [INTRINSIC_LONG_BIT_COUNT] = "_bitCount_l",
    [INTRINSIC_INT_REVERSE_BYTES] = "_reverseBytes_i",
    [INTRINSIC_LONG_REVERSE_BYTES] = "_reverseBytes_l",
    [INTRINSIC_MATH_ABS] = "_dabs _fabs _iabs _labs",
    [INTRINSIC_MATH_FMA] = "_fmaD _fmaF",
    [INTRINSIC_MATH_FLOOR] = "_floor",
    [INTRINSIC_MATH_CEIL] = "_ceil",
    [INTRINSIC_MATH_RINT] = "_rint",
    [INTRINSIC_MATH_MULTIPLY_HIGH] = "_multiplyHigh",
    [INTRINSIC_MULTIPLY_EXACT] = "_multiplyExactL UseMathExactIntrinsics",
    [INTRINSIC_LATIN1_EQUALS] = "_equalsL",
    [INTRINSIC_LATIN1_COMPARE_TO] = "_compareToL",
    [INTRINSIC_UTF16_COMPARE_TO] = "_compareToU",
    [INTRINSIC_LATIN1_INDEX_OF_CHAR] = "_indexOfL_char",
    [INTRINSIC_LATIN1_INDEX_OF] = "_indexOfL _indexOfIL",
    [INTRINSIC_UTF16_INDEX_OF_CHAR] = "_indexOfU_char",
    [INTRINSIC_UTF16_INDEX_OF] = "_indexOfU _indexOfIU",
    [INTRINSIC_UTF16_INDEX_OF_LATIN1] = "_indexOfUL _indexOfIUL",
    [INTRINSIC_INFLATE_TO_CHARS] = "_inflateStringC",
    [INTRINSIC_INFLATE_TO_UTF16] = "_inflateStringB",
    [INTRINSIC_COMPRESS_CHARS] = "_compressStringC",
    [INTRINSIC_COMPRESS_UTF16] = "_compressStringB",
    [INTRINSIC_HAS_NEGATIVES] = "_hasNegatives",
    [INTRINSIC_ENCODE_UTF16_AS_LATIN1] = "_encodeByteISOArray",
    [INTRINSIC_ENCODE_CHARS_AS_ASCII] = "_encodeAsciiArray",
    [INTRINSIC_ENCODE_CHARS_AS_LATIN1] = "_encodeISOArray",
    [INTRINSIC_BYTES_MISMATCH... INTRINSIC_ANY_MISMATCH] =
        "_vectorizedMismatch UseVectorizedMismatchIntrinsic",
    [INTRINSIC_COPY_OF_AS] = "_copyOf",
    [INTRINSIC_COPY_OF_RANGE_AS] = "_copyOfRange",
    [INTRINSIC_MATH_SIN] = "_dsin UseLibmIntrinsic",
    [INTRINSIC_MATH_COS] = "_dcos UseLibmIntrinsic",
    [INTRINSIC_MATH_TAN] = "_dtan UseLibmIntrinsic",
    [INTRINSIC_MATH_EXP] = "_dexp UseLibmIntrinsic",
    [INTRINSIC_MATH_LOG] = "_dlog UseLibmIntrinsic",
    [INTRINSIC_MATH_POW] = "_dpow UseLibmIntrinsic",
    [INTRINSIC_CRC32_BYTE] = "_updateCRC32 UseCRC32Intrinsics",
    [INTRINSIC_CRC32_ARRAY] = "_updateBytesCRC32 UseCRC32Intrinsics",
    [INTRINSIC_CRC32_MEMORY] = "_updateByteBufferCRC32 UseCRC32Intrinsics",
    [INTRINSIC_CRC32C_ARRAY] = "_updateBytesCRC32C UseCRC32CIntrinsics",
    [INTRINSIC_CRC32C_MEMORY] = "_updateDirectByteBufferCRC32C UseCRC32CIntrinsics",
    [INTRINSIC_ADLER32_BYTE] = "UseAdler32Intrinsics",
    [INTRINSIC_ADLER32_ARRAY] = "_updateBytesAdler32 UseAdler32Intrinsics",
    [INTRINSIC_ADLER32_MEMORY] = "_updateByteBufferAdler32 UseAdler32Intrinsics",
    [INTRINSIC_BASE64_ENCODE] = "_base64_encodeBlock UseBASE64Intrinsics",
    [INTRINSIC_BASE64_DECODE] = "_base64_decodeBlock UseBASE64Intrinsics",
    [INTRINSIC_BIG_MULTIPLY] = "_multiplyToLen UseMultiplyToLenIntrinsic",
    [INTRINSIC_BIG_SQUARE] = "_squareToLen UseSquareToLenIntrinsic",
    [INTRINSIC_BIG_MULTIPLY_ADD] = "_mulAdd UseMulAddIntrinsic",
    [INTRINSIC_MONTGOMERY_MULTIPLY] = "_montgomeryMultiply UseMontgomeryMultiplyIntrinsic",
    [INTRINSIC_MONTGOMERY_SQUARE] = "_montgomerySquare UseMontgomerySquareIntrinsic",
    [INTRINSIC_AES_ENCRYPT] = "_aescrypt_encryptBlock UseAESIntrinsics",
    [INTRINSIC_AES_DECRYPT] = "_aescrypt_decryptBlock UseAESIntrinsics",
    [INTRINSIC_ECB_ENCRYPT] = "_electronicCodeBook_encryptAESCrypt UseAESIntrinsics",
    [INTRINSIC_ECB_DECRYPT] = "_electronicCodeBook_decryptAESCrypt UseAESIntrinsics",
    [INTRINSIC_CBC_ENCRYPT] = "_cipherBlockChaining_encryptAESCrypt UseAESIntrinsics",
    [INTRINSIC_CBC_DECRYPT] = "_cipherBlockChaining_decryptAESCrypt UseAESIntrinsics",
    [INTRINSIC_CTR_CRYPT] = "_counterMode_AESCrypt UseAESCTRIntrinsics",
    [INTRINSIC_GHASH] = "_ghash_processBlocks UseGHASHIntrinsics",
    [INTRINSIC_MD5] = "_md5_implCompress UseMD5Intrinsics",
    [INTRINSIC_SHA1] = "_sha_implCompress UseSHA1Intrinsics",
    [INTRINSIC_SHA256] = "_sha2_implCompress UseSHA256Intrinsics",
    [INTRINSIC_SHA512] = "_sha5_implCompress UseSHA512Intrinsics",
    [INTRINSIC_DIGEST_BLOCKS] = "_digestBase_implCompressMB",
};

static bool is_disabled[INTRINSIC_COUNT];

/* Returns whether the name stands for any row. */
static bool control(const char *name, bool disables)
{
    bool is_known = false;
    for (int i = 0; i < INTRINSIC_COUNT; i++) {
        if (hotspot_names[i] && text_lists(hotspot_names[i], ' ', name)) {
            is_disabled[i] = disables;
            is_known = true;
        }
    }
    return is_known;
}

static void read_list(const char *list, bool has_signs)
{
    OWNED char *copy = text_copy(list);
    VECTOR(const char *) unknown = {0};
    for (char *rest = copy, *entry; (entry = strsep(&rest, ", \n"));) {
        if (!*entry)
            continue;
        if (has_signs && *entry != '+' && *entry != '-')
            options_abort_start("Missing +/- before '%s' in ControlIntrinsic", entry);
        if (!control(entry + has_signs, !has_signs || *entry == '-'))
            VECTOR_PUSH(unknown, entry + has_signs);
    }
    options_warn_without_effect(unknown.at, unknown.count);
    VECTOR_FREE(unknown);
}

void intrinsic_control_start(void)
{
    if (flags.ControlIntrinsic)
        read_list(flags.ControlIntrinsic, true);
    if (flags.DisableIntrinsic)
        read_list(flags.DisableIntrinsic, false);
}

bool intrinsic_control_disables(Intrinsic intrinsic)
{
    return is_disabled[intrinsic];
}
