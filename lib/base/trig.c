// Sine, cosine and arctangent as Taylor series in double precision, after range reduction.
// The C library's versions differ between systems in their last bit; these do not.
#include "base/dvec3.h"

#include <grouser/math.h>

static const double PI = 3.14159265358979323846;

// Sums the series of sine (first_power 1) or cosine (0) for an angle within an eighth of a turn.
static double series(double angle, int first_power) {
    static const double reciprocals[] = {1.0 / (1 * 2),   1.0 / (2 * 3),   1.0 / (3 * 4),   1.0 / (4 * 5),
                                         1.0 / (5 * 6),   1.0 / (6 * 7),   1.0 / (7 * 8),   1.0 / (8 * 9),
                                         1.0 / (9 * 10),  1.0 / (10 * 11), 1.0 / (11 * 12), 1.0 / (12 * 13),
                                         1.0 / (13 * 14), 1.0 / (14 * 15), 1.0 / (15 * 16), 1.0 / (16 * 17)};
    double square = angle * angle;
    double sum = 1.0;
    for (int power = 14 + first_power; power >= 0; power -= 2) {
        sum = 1.0 - sum * (square * reciprocals[power]);
    }
    return first_power ? sum * angle : sum;
}

static double shifted_sine(double angle, int quarter_turns) {
    double quarters = floor(angle * (2.0 / PI) + 0.5);
    if (!(fabs(quarters) < 1e15)) {
        return (double)NAN;
    }
    int64_t quadrant = ((int64_t)quarters + quarter_turns) & 3;
    double value = series(angle - quarters * (PI / 2.0), quadrant % 2 == 0);
    return quadrant < 2 ? value : -value;
}

// For a ratio from 0 to 1. Halving the angle twice makes the series converge quickly.
static double arctangent(double ratio) {
    for (int halving = 0; halving < 2; halving++) {
        ratio /= 1.0 + sqrt(1.0 + ratio * ratio);
    }
    double sum = 0.0;
#pragma GCC unroll 11 // which makes the divisions constants
    for (int power = 21; power > 0; power -= 2) {
        sum = 1.0 / power - ratio * ratio * sum;
    }
    return 4.0 * ratio * sum;
}

double gr_sin_double(double angle) { return shifted_sine(angle, 0); }

double gr_cos_double(double angle) { return shifted_sine(angle, 1); }

double gr_atan2_double(double y, double x) {
    if (x == 0.0 && y == 0.0) {
        return 0.0;
    }
    double angle = fabs(y) <= fabs(x) ? arctangent(fabs(y / x)) : PI / 2.0 - arctangent(fabs(x / y));
    if (x < 0.0) {
        angle = PI - angle;
    }
    return y < 0.0 ? -angle : angle;
}

float gr_sin(float angle) { return (float)gr_sin_double((double)angle); }

float gr_cos(float angle) { return (float)gr_cos_double((double)angle); }

float gr_atan2(float y, float x) { return (float)gr_atan2_double((double)y, (double)x); }
