/* Math's elementary functions. The C library's are within the one ulp that Java allows, except as noted here.
 * Its log10 is not, and so has no routine. */
#include "runtime/routine/kernels.h"
#include "runtime/routine/support.h"

#include <math.h>

/* glibc reduces a large argument modulo pi/2 with an absolute error of up to 2^-97. That is harmless unless
 * the remainder is itself tiny, which shows as a result near a zero or a pole. Such a result is computed
 * again in long double, whose reduction is exact. Below LARGE_ANGLE glibc takes another path, which is
 * accurate enough: tests/java/intrinsics/ErrorBounds.java tries the worst angles of every binade. */
#define LARGE_ANGLE 0x1p20
#define TINY_REMAINDER 0x1p-20

ALWAYS_INLINE double trigonometric(double (*quick)(double), long double (*careful)(long double), double angle)
{
    if (LIKELY(fabs(angle) < LARGE_ANGLE))
        return quick(angle);
    double result = quick(angle);
    bool is_doubtful = fabs(result) < TINY_REMAINDER || fabs(result) > 1 / TINY_REMAINDER;
    return is_doubtful ? (double)careful(angle) : result;
}

double routine_math_sin(double angle)
{
    return trigonometric(sin, sinl, angle);
}

double routine_math_cos(double angle)
{
    return trigonometric(cos, cosl, angle);
}

double routine_math_tan(double angle)
{
    return trigonometric(tan, tanl, angle);
}

/* Java and C differ over 1 to the power of a NaN or an infinity, and over a signalling NaN to the power of 0.
 * Compiled code squares by itself, and must agree. */
double routine_math_pow(double base, double exponent)
{
    if (exponent == 2)
        return base * base;
    if (exponent == 0)
        return 1;
    return fabs(base) == 1 && !isfinite(exponent) ? NAN : pow(base, exponent);
}

double routine_math_exp(double x)
{
    return exp(x);
}

double routine_math_log(double x)
{
    return log(x);
}

int64_t routine_float_to_half(uint32_t bits)
{
    return kernel_to_half(__builtin_bit_cast(float, bits));
}

int64_t routine_half_to_float(int32_t half)
{
    return __builtin_bit_cast(uint32_t, kernel_from_half((int16_t)half));
}
