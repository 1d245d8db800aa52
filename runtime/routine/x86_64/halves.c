/* Conversions of half-precision floats, by F16C. */
#include "runtime/routine/kernels.h"

#include <immintrin.h>

__attribute__((target("f16c"))) int16_t kernel_to_half(float value)
{
    return (int16_t)_cvtss_sh(value, _MM_FROUND_TO_NEAREST_INT);
}

__attribute__((target("f16c"))) float kernel_from_half(int16_t bits)
{
    return _cvtsh_ss((uint16_t)bits);
}
