/* runtime/routine/remainder.h: drem and frem, for every tier. */
#pragma once

double remainder_of_doubles(double dividend, double divisor);
float remainder_of_floats(float dividend, float divisor);
