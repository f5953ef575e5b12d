#include "physics/inertia.h"

// The radius of gyration about any axis, in metres.
#define MIN_GYRATION 1e-6f
#define MAX_GYRATION 1e6f

// Differences below this share of the largest moment are rounding.
#define NEGLIGIBLE 1e-6f
#define ASYMMETRY_ALLOWED 1e-3f
// No moment counts as less than this share of the largest, or a needle would spin up at the least touch.
#define MIN_MOMENT_SHARE 1e-4f

enum { MAX_JACOBI_TURNS = 24, MIDPOINT_ITERATIONS = 3 };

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
gr_inertia gr_principal_inertia(gr_mat3 tensor) {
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
    gr_vec3 euler = {(moments.y - moments.z) / moments.x, (moments.z - moments.x) / moments.y,
                     (moments.x - moments.y) / moments.z};
    return (gr_inertia){axes,
                        {1.0f / sqrtf(moments.x), 1.0f / sqrtf(moments.y), 1.0f / sqrtf(moments.z)},
                        gr_max3(gr_min3(euler, gr_splat(1.0f)), gr_splat(-1.0f))};
}

static float doubled_energy(gr_vec3 spin, gr_vec3 inverse_root_inertia) {
    return gr_length_squared(gr_v3(spin.x / inverse_root_inertia.x, spin.y / inverse_root_inertia.y,
                                   spin.z / inverse_root_inertia.z));
}

// The implicit midpoint rule keeps both energy and angular momentum. A few iterations come close, and the
// energy is then made exact.
gr_vec3 gr_precess(gr_vec3 spin, gr_vec3 inverse_root_inertia, gr_vec3 gyroscopic, float dt) {
    gr_vec3 next = spin;
    for (int i = 0; i < MIDPOINT_ITERATIONS; i++) {
        gr_vec3 mid = gr_scale(gr_add(spin, next), 0.5f);
        next =
            gr_add_scaled(spin, gr_mul(gyroscopic, gr_v3(mid.y * mid.z, mid.z * mid.x, mid.x * mid.y)), dt);
    }
    float energy = doubled_energy(next, inverse_root_inertia);
    return energy > FLT_MIN ? gr_scale(next, sqrtf(doubled_energy(spin, inverse_root_inertia) / energy))
                            : spin;
}
