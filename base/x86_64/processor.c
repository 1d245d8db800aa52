#include "base/processor.h"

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
