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
