#include "physics/inertia.h"

#include "physics/state.h"

// The radius of gyration about any axis, in metres.
#define MIN_GYRATION 1e-6f
#define MAX_GYRATION 1e6f

// Differences below this share of the largest moment are rounding.
#define NEGLIGIBLE 1e-6f
#define ASYMMETRY_ALLOWED 1e-3f
// No moment counts as less than this share of the largest, or a needle would spin up at the least touch.
#define MIN_MOMENT_SHARE 1e-4f

// Up to this angle, five terms of the series for a sine and a cosine are exact enough.
#define SMALL_ANGLE 2.0f
// A body with three different moments tumbles in stages of this angle, at which its energy wavers by under
// 1%.
#define TUMBLE_STAGE 0.25f

enum { MAX_JACOBI_TURNS = 24, MAX_TUMBLE_STAGES = 128 };

static gr_vec3 diagonal(gr_mat3 m) { return gr_v3(m.x.x, m.y.y, m.z.z); }

bool gr_inertia_is_valid(const gr_mass *mass) {
    gr_mat3 m = mass->inertia;
    if (!gr_finite3(m.x) || !gr_finite3(m.y) || !gr_finite3(m.z)) {
        return false;
    }
    float largest = gr_largest(diagonal(m));
    gr_vec3 above = {m.x.y, m.y.z, m.z.x};
    gr_vec3 below = {m.y.x, m.z.y, m.x.z};
    return largest >= mass->mass * MIN_GYRATION * MIN_GYRATION &&
           largest <= mass->mass * MAX_GYRATION * MAX_GYRATION &&
           gr_smallest(diagonal(m)) >= -NEGLIGIBLE * largest && gr_largest(gr_abs(above)) <= largest &&
           gr_largest(gr_abs(gr_sub(above, below))) <= ASYMMETRY_ALLOWED * largest;
}

// Jacobi's method: each turn is about the axis that clears the largest product of inertia.
__attribute__((cold)) gr_inertia gr_principal_inertia(gr_mat3 tensor) {
    gr_quat axes = gr_quat_identity();
    gr_vec3 moments;
    for (int turn = 0;; turn++) {
        gr_mat3 rotation = gr_mat3_from_quat(axes);
        gr_mat3 m = gr_mat3_mul(gr_mat3_transpose(rotation), gr_mat3_mul(tensor, rotation));
        moments = diagonal(m);
        gr_vec3 products = {m.y.z, m.z.x, m.x.y};
        float worst = gr_largest(gr_abs(products));
        if (worst <= NEGLIGIBLE * gr_largest(moments) || turn == MAX_JACOBI_TURNS) {
            break;
        }
        int axis = fabsf(products.x) == worst ? 0 : fabsf(products.y) == worst ? 1 : 2;
        float difference = gr_component(moments, (axis + 1) % 3) - gr_component(moments, (axis + 2) % 3);
        float angle = 0.5f * gr_atan2(2.0f * gr_component(products, axis), difference);
        gr_vec3 about = {(float)(axis == 0), (float)(axis == 1), (float)(axis == 2)};
        axes = gr_quat_normalize(gr_quat_mul(axes, gr_quat_from_axis_angle(about, angle)));
    }

    moments = gr_max3(moments, gr_splat(MIN_MOMENT_SHARE * gr_largest(moments)));
    // Equal moments make a body quicker to turn, so those that differ by rounding are made equal.
    float tolerance = 10.0f * NEGLIGIBLE * gr_largest(moments);
    moments.y = fabsf(moments.y - moments.x) < gr_min(tolerance, 1e-4f * moments.y) ? moments.x : moments.y;
    moments.z = fabsf(moments.z - moments.x) < gr_min(tolerance, 1e-4f * moments.z) ? moments.x : moments.z;
    moments.z = fabsf(moments.z - moments.y) < gr_min(tolerance, 1e-4f * moments.z) ? moments.y : moments.z;
    return (gr_inertia){axes, {1.0f / sqrtf(moments.x), 1.0f / sqrtf(moments.y), 1.0f / sqrtf(moments.z)}};
}

GR_ALWAYS_INLINE gr_quat small_rotation(gr_vec3 turn, float square) {
    float fourth = square * square;
    float sine = (0.5f - square * (1.0f / 48.0f)) +
                 fourth * ((1.0f / 3840.0f - square * (1.0f / 645120.0f)) + fourth * (1.0f / 185794560.0f));
    float cosine = (1.0f - square * (1.0f / 8.0f)) +
                   fourth * ((1.0f / 384.0f - square * (1.0f / 46080.0f)) + fourth * (1.0f / 10321920.0f));
    return gr_quaternion(gr_scale(turn, sine), cosine);
}

GR_ALWAYS_INLINE gr_quat rotation_by(gr_vec3 turn) {
    float square = gr_length_squared(turn);
    return square > SMALL_ANGLE * SMALL_ANGLE ? gr_quat_from_axis_angle(gr_normalize(turn), sqrtf(square))
                                              : small_rotation(turn, square);
}

gr_quat gr_rotation_by(gr_vec3 turn) { return rotation_by(turn); }

// A body's turn so far, and the angular momentum that it sees in its own axes.
typedef struct tumbler {
    gr_quat rotation;
    gr_vec3 momentum;
} tumbler;

// It turns about X, in proportion to its momentum about that.
GR_ALWAYS_INLINE tumbler turn_about_x(tumbler body, float rate) {
    float angle = rate * body.momentum.x;
    gr_quat turn = fabsf(angle) > SMALL_ANGLE ? gr_rotation_by(gr_v3(angle, 0.0f, 0.0f))
                                              : small_rotation(gr_v3(angle, 0.0f, 0.0f), angle * angle);
    gr_quat q = body.rotation;
    gr_vec3 m = body.momentum;
    float cosine = turn.w * turn.w - turn.x * turn.x;
    float sine = 2.0f * turn.w * turn.x;
    return (tumbler){{q.x * turn.w + q.w * turn.x, q.y * turn.w + q.z * turn.x, q.z * turn.w - q.y * turn.x,
                      q.w * turn.w - q.x * turn.x},
                     {m.x, m.y * cosine + m.z * sine, m.z * cosine - m.y * sine}};
}

// These rename the axes, so that the one which is `steps` after X becomes X.
GR_ALWAYS_INLINE gr_vec3 cycle(gr_vec3 v, int steps) {
    return steps == 0 ? v : steps == 1 ? gr_v3(v.y, v.z, v.x) : gr_v3(v.z, v.x, v.y);
}

GR_ALWAYS_INLINE tumbler cycle_tumbler(tumbler body, int steps) {
    return (tumbler){gr_quaternion(cycle(gr_quat_vector(body.rotation), steps), body.rotation.w),
                     cycle(body.momentum, steps)};
}

GR_ALWAYS_INLINE tumbler turn_about_y(tumbler body, float rate) {
    return cycle_tumbler(turn_about_x(cycle_tumbler(body, 1), rate), 2);
}

// The energy is split into that of a sphere with the middle moment, and a remainder about each of the other
// two axes. Each part alone is a steady rotation that keeps the angular momentum exactly. The sphere's
// commutes with the others, so a body with two equal moments turns exactly at any speed (McLachlan, 1993;
// Dullweber, Leimkuhler and McLachlan, 1997).
gr_quat gr_tumble(gr_vec3 inverse_root_inertia, gr_vec3 turn, gr_vec3 *spin) {
    gr_vec3 inverse = gr_mul(inverse_root_inertia, inverse_root_inertia);
    gr_vec3 moments = {1.0f / inverse.x, 1.0f / inverse.y, 1.0f / inverse.z};
    float middle = gr_max(gr_min(inverse.x, inverse.y), gr_min(gr_max(inverse.x, inverse.y), inverse.z));
    gr_vec3 momentum = gr_mul(turn, moments);

    // The axis with the middle moment becomes Z.
    int steps = inverse.z == middle ? 0 : inverse.x == middle ? 1 : 2;
    gr_vec3 rates = cycle(gr_sub(inverse, gr_splat(middle)), steps);
    tumbler body = {gr_quat_identity(), cycle(momentum, steps)};
    if (rates.x == 0.0f || rates.y == 0.0f) {
        body = rates.y == 0.0f ? turn_about_x(body, rates.x) : turn_about_y(body, rates.y);
    } else {
        int stages = (int)gr_min(gr_length(turn) * (1.0f / TUMBLE_STAGE) + 1.0f, MAX_TUMBLE_STAGES);
        rates = stages > 1 ? gr_scale(rates, 1.0f / (float)stages) : rates;
        body = turn_about_y(body, 0.5f * rates.y);
        for (int stage = 1; stage <= stages; stage++) {
            body = turn_about_y(turn_about_x(body, rates.x), stage < stages ? rates.y : 0.5f * rates.y);
        }
    }
    gr_quat rotation = gr_quat_normalize(cycle_tumbler(body, (3 - steps) % 3).rotation);
    *spin = gr_mul(gr_unrotate(rotation, gr_mul(*spin, moments)), inverse);
    return gr_quat_mul(rotation_by(gr_scale(momentum, middle)), rotation);
}
