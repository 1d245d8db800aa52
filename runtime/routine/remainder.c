#include "runtime/routine/remainder.h"

#include <math.h>
#include <stdint.h>

static bool is_integer(double value)
{
    return fabs(value) < 0x1p63 && (double)(int64_t)value == value;
}

/* Scripting languages keep their integers in doubles, and fmod may take a step for each bit of the quotient.
 * A remainder is always exact, so the conversion back loses nothing. */
double remainder_of_doubles(double dividend, double divisor)
{
    if (is_integer(dividend) && is_integer(divisor) && divisor != 0)
        return copysign((double)((int64_t)dividend % (int64_t)divisor), dividend);
    return fmod(dividend, divisor);
}

float remainder_of_floats(float dividend, float divisor)
{
    return (float)remainder_of_doubles(dividend, divisor);
}
