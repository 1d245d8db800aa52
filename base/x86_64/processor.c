#include "base/processor.h"

#include <cpuid.h>
#include <stdio.h>

int processor_vector_level(void)
{
    return __builtin_cpu_supports("avx512f") ? 3
           : __builtin_cpu_supports("avx2")  ? 2
           : __builtin_cpu_supports("avx")   ? 1
                                             : 0;
}

int processor_vector_size(int level)
{
    return level == 3 ? 64 : level == 2 ? 32 : 16;
}

bool processor_has(ProcessorFeature feature)
{
    switch (feature) {
    case PROCESSOR_BIT_COUNT: return __builtin_cpu_supports("popcnt");
    case PROCESSOR_LEADING_ZEROS: return __builtin_cpu_supports("lzcnt");
    case PROCESSOR_TRAILING_ZEROS: return __builtin_cpu_supports("bmi");
    case PROCESSOR_FMA: return __builtin_cpu_supports("fma");
    case PROCESSOR_ROUNDING: return __builtin_cpu_supports("sse4.1");
    case PROCESSOR_BIT_GATHERING: return __builtin_cpu_supports("bmi2");
    case PROCESSOR_HALF_FLOATS: return __builtin_cpu_supports("f16c");
    }
    return false;
}

/* The bits of CPUID that stand for instructions, and not those for the system's features and the mitigations,
 * which differ between hosts of one model. LLVM picks instructions by these bits too. */
void processor_describe(char *text, size_t size)
{
    enum : unsigned {
        BASIC_C = bit_SSE3 | bit_PCLMUL | bit_SSSE3 | bit_FMA | bit_CMPXCHG16B | bit_SSE4_1 | bit_SSE4_2 |
                  bit_MOVBE | bit_POPCNT | bit_AES | bit_AVX | bit_F16C,
        EXTENDED_C = bit_LAHF_LM | bit_LZCNT | bit_SSE4a | bit_PRFCHW | bit_XOP | bit_FMA4 | bit_TBM,
        LATER_B = bit_BMI | bit_AVX2 | bit_BMI2 | bit_AVX512F | bit_AVX512DQ | bit_ADX | bit_AVX512IFMA |
                  bit_AVX512CD | bit_SHA | bit_AVX512BW | bit_AVX512VL,
        LATER_C = bit_AVX512VBMI | bit_AVX512VBMI2 | bit_GFNI | bit_VAES | bit_VPCLMULQDQ | bit_AVX512VNNI |
                  bit_AVX512BITALG | bit_AVX512VPOPCNTDQ,
        LATER_D = bit_AVX512FP16,
        LATEST_A = bit_AVXVNNI | bit_AVX512BF16 | bit_AVXIFMA,
        LATEST_D = bit_AVXVNNIINT8 | bit_AVXNECONVERT | bit_AVXVNNIINT16 | bit_AVX10 | bit_APXF,
    };
    struct {
        unsigned a, b, c, d;
    } basic = {}, extended = {}, later = {}, latest = {};
    __get_cpuid(1, &basic.a, &basic.b, &basic.c, &basic.d);
    __get_cpuid(0x80000001, &extended.a, &extended.b, &extended.c, &extended.d);
    __get_cpuid_count(7, 0, &later.a, &later.b, &later.c, &later.d);
    __get_cpuid_count(7, 1, &latest.a, &latest.b, &latest.c, &latest.d);
    snprintf(text, size, "AVX level %d with features %x-%x-%x-%x-%x-%x-%x", processor_vector_level(),
             basic.c & BASIC_C, extended.c & EXTENDED_C, later.b & LATER_B, later.c & LATER_C,
             later.d & LATER_D, latest.a & LATEST_A, latest.d & LATEST_D);
}
