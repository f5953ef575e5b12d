// Vectors, rotations and bounds. Metres, radians, right-handed, Y up.
// Everything here uses IEEE arithmetic and square roots alone, so it gives the same bits on every machine
// as long as the compiler does not fuse multiplies and adds (-ffp-contract=off).
#ifndef GROUSER_MATH_H
#define GROUSER_MATH_H

#include <grouser/base.h>

#include <float.h>
#include <math.h>

#define GR_PI 3.14159265358979323846f
#define GR_DEGREE (GR_PI / 180.0f)

GR_BEGIN_DECLS

typedef struct gr_vec2 {
    float x, y;
} gr_vec2;

typedef struct gr_vec3 {
    float x, y, z;
} gr_vec3;

typedef struct gr_vec4 {
    float x, y, z, w;
} gr_vec4;

typedef struct gr_quat {
    float x, y, z, w;
} gr_quat;

// Columns.
typedef struct gr_mat3 {
    gr_vec3 x, y, z;
} gr_mat3;

// Rotates, then translates.
typedef struct gr_transform {
    gr_vec3 position;
    gr_quat rotation;
} gr_transform;

// The points p with dot(normal, p) = offset. The normal points outward.
typedef struct gr_plane {
    gr_vec3 normal;
    float offset;
} gr_plane;

typedef struct gr_aabb {
    gr_vec3 min, max;
} gr_aabb;

typedef struct gr_sphere {
    gr_vec3 center;
    float radius;
} gr_sphere;

typedef struct gr_obb {
    gr_vec3 center, half_extents;
    gr_quat rotation;
} gr_obb;

// Scalars

static inline float gr_min(float a, float b) { return a < b ? a : b; }
static inline float gr_max(float a, float b) { return a > b ? a : b; }
static inline float gr_clamp(float a, float low, float high) { return gr_min(gr_max(a, low), high); }
static inline float gr_lerp(float a, float b, float t) { return a + t * (b - a); }
static inline bool gr_finite(float a) { return fabsf(a) <= FLT_MAX; }

// Trigonometry that does not depend on the C library. Accurate to about one unit in the last place.
GR_API float gr_sin(float angle);
GR_API float gr_cos(float angle);
GR_API float gr_atan2(float y, float x);

// Two dimensions

static inline gr_vec2 gr_v2(float x, float y) {
    gr_vec2 v = {x, y};
    return v;
}
static inline gr_vec2 gr_add2(gr_vec2 a, gr_vec2 b) { return gr_v2(a.x + b.x, a.y + b.y); }
static inline gr_vec2 gr_sub2(gr_vec2 a, gr_vec2 b) { return gr_v2(a.x - b.x, a.y - b.y); }
static inline gr_vec2 gr_scale2(gr_vec2 a, float s) { return gr_v2(a.x * s, a.y * s); }
static inline gr_vec2 gr_add_scaled2(gr_vec2 a, gr_vec2 b, float s) { return gr_add2(a, gr_scale2(b, s)); }
static inline gr_vec2 gr_lerp2(gr_vec2 a, gr_vec2 b, float t) { return gr_add_scaled2(a, gr_sub2(b, a), t); }
// A quarter turn counter-clockwise.
static inline gr_vec2 gr_perp2(gr_vec2 a) { return gr_v2(-a.y, a.x); }
static inline float gr_dot2(gr_vec2 a, gr_vec2 b) { return a.x * b.x + a.y * b.y; }
static inline float gr_cross2(gr_vec2 a, gr_vec2 b) { return a.x * b.y - a.y * b.x; }
static inline float gr_length2(gr_vec2 a) { return sqrtf(gr_dot2(a, a)); }
static inline float gr_distance2(gr_vec2 a, gr_vec2 b) { return gr_length2(gr_sub2(a, b)); }

// Zero stays zero.
static inline gr_vec2 gr_normalize2(gr_vec2 a) {
    float square = gr_dot2(a, a);
    return square > FLT_MIN ? gr_scale2(a, 1.0f / sqrtf(square)) : gr_v2(0.0f, 0.0f);
}

// Three dimensions

static inline gr_vec3 gr_v3(float x, float y, float z) {
    gr_vec3 v = {x, y, z};
    return v;
}
static inline gr_vec3 gr_splat(float a) { return gr_v3(a, a, a); }
static inline gr_vec3 gr_add(gr_vec3 a, gr_vec3 b) { return gr_v3(a.x + b.x, a.y + b.y, a.z + b.z); }
static inline gr_vec3 gr_sub(gr_vec3 a, gr_vec3 b) { return gr_v3(a.x - b.x, a.y - b.y, a.z - b.z); }
static inline gr_vec3 gr_mul(gr_vec3 a, gr_vec3 b) { return gr_v3(a.x * b.x, a.y * b.y, a.z * b.z); }
static inline gr_vec3 gr_neg(gr_vec3 a) { return gr_v3(-a.x, -a.y, -a.z); }
static inline gr_vec3 gr_abs(gr_vec3 a) { return gr_v3(fabsf(a.x), fabsf(a.y), fabsf(a.z)); }
static inline gr_vec3 gr_scale(gr_vec3 a, float s) { return gr_v3(a.x * s, a.y * s, a.z * s); }
static inline gr_vec3 gr_add_scaled(gr_vec3 a, gr_vec3 b, float s) { return gr_add(a, gr_scale(b, s)); }
static inline gr_vec3 gr_lerp3(gr_vec3 a, gr_vec3 b, float t) { return gr_add_scaled(a, gr_sub(b, a), t); }
static inline float gr_dot(gr_vec3 a, gr_vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline float gr_length_squared(gr_vec3 a) { return gr_dot(a, a); }
static inline float gr_length(gr_vec3 a) { return sqrtf(gr_dot(a, a)); }
static inline float gr_distance(gr_vec3 a, gr_vec3 b) { return gr_length(gr_sub(a, b)); }
static inline float gr_largest(gr_vec3 a) { return gr_max(a.x, gr_max(a.y, a.z)); }
static inline float gr_smallest(gr_vec3 a) { return gr_min(a.x, gr_min(a.y, a.z)); }
static inline bool gr_finite3(gr_vec3 a) { return gr_finite(a.x) && gr_finite(a.y) && gr_finite(a.z); }

static inline float gr_component(gr_vec3 a, int axis) {
    const float components[3] = {a.x, a.y, a.z};
    return components[axis];
}

static inline gr_vec3 gr_min3(gr_vec3 a, gr_vec3 b) {
    return gr_v3(gr_min(a.x, b.x), gr_min(a.y, b.y), gr_min(a.z, b.z));
}

static inline gr_vec3 gr_max3(gr_vec3 a, gr_vec3 b) {
    return gr_v3(gr_max(a.x, b.x), gr_max(a.y, b.y), gr_max(a.z, b.z));
}

static inline gr_vec3 gr_cross(gr_vec3 a, gr_vec3 b) {
    return gr_v3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

// Zero stays zero.
static inline gr_vec3 gr_normalize(gr_vec3 a) {
    float square = gr_dot(a, a);
    return square > FLT_MIN ? gr_scale(a, 1.0f / sqrtf(square)) : gr_splat(0.0f);
}

// Some unit vector at right angles to a unit vector.
static inline gr_vec3 gr_perpendicular(gr_vec3 a) {
    return gr_normalize(fabsf(a.x) > 0.5f ? gr_v3(a.y, -a.x, 0.0f) : gr_v3(0.0f, a.z, -a.y));
}

// Rotations

static inline gr_quat gr_quaternion(gr_vec3 v, float w) {
    gr_quat q = {v.x, v.y, v.z, w};
    return q;
}
static inline gr_quat gr_quat_identity(void) { return gr_quaternion(gr_splat(0.0f), 1.0f); }
static inline gr_vec3 gr_quat_vector(gr_quat q) { return gr_v3(q.x, q.y, q.z); }
static inline gr_quat gr_quat_inverse(gr_quat q) { return gr_quaternion(gr_neg(gr_quat_vector(q)), q.w); }
static inline float gr_quat_dot(gr_quat a, gr_quat b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}
static inline bool gr_quat_is_unit(gr_quat q) { return fabsf(gr_quat_dot(q, q) - 1.0f) < 1e-3f; }

// Zero becomes the identity.
static inline gr_quat gr_quat_normalize(gr_quat q) {
    float square = gr_quat_dot(q, q);
    if (square <= FLT_MIN) {
        return gr_quat_identity();
    }
    float s = 1.0f / sqrtf(square);
    return gr_quaternion(gr_scale(gr_quat_vector(q), s), q.w * s);
}

// Turns by b, then by a.
static inline gr_quat gr_quat_mul(gr_quat a, gr_quat b) {
    gr_vec3 u = gr_quat_vector(a);
    gr_vec3 v = gr_quat_vector(b);
    return gr_quaternion(gr_add_scaled(gr_add_scaled(gr_cross(u, v), v, a.w), u, b.w),
                         a.w * b.w - gr_dot(u, v));
}

static inline gr_vec3 gr_rotate(gr_quat q, gr_vec3 v) {
    gr_vec3 u = gr_quat_vector(q);
    return gr_add_scaled(v, gr_cross(u, gr_add_scaled(gr_cross(u, v), v, q.w)), 2.0f);
}

static inline gr_vec3 gr_unrotate(gr_quat q, gr_vec3 v) { return gr_rotate(gr_quat_inverse(q), v); }

// Blends along the shorter way round.
static inline gr_quat gr_quat_nlerp(gr_quat a, gr_quat b, float t) {
    float s = gr_quat_dot(a, b) < 0.0f ? -t : t;
    gr_vec3 v = gr_add_scaled(gr_scale(gr_quat_vector(a), 1.0f - t), gr_quat_vector(b), s);
    return gr_quat_normalize(gr_quaternion(v, a.w * (1.0f - t) + b.w * s));
}

GR_API gr_quat gr_quat_from_axis_angle(gr_vec3 unit_axis, float angle);
// Turns about the fixed X, then Y, then Z axis.
GR_API gr_quat gr_quat_from_euler(gr_vec3 angles);
GR_API gr_vec3 gr_quat_to_euler(gr_quat q);
// The columns must be orthonormal and right-handed.
GR_API gr_quat gr_quat_from_mat3(gr_mat3 m);
// The shortest turn that takes one unit vector to another.
GR_API gr_quat gr_quat_between(gr_vec3 from, gr_vec3 to);
// The turn that points -Z along `forward` and keeps +Y as near to `up` as it can.
GR_API gr_quat gr_quat_look(gr_vec3 forward, gr_vec3 up);

// Matrices

static inline gr_mat3 gr_mat3_columns(gr_vec3 x, gr_vec3 y, gr_vec3 z) {
    gr_mat3 m = {x, y, z};
    return m;
}

static inline gr_mat3 gr_mat3_diagonal(gr_vec3 d) {
    return gr_mat3_columns(gr_v3(d.x, 0.0f, 0.0f), gr_v3(0.0f, d.y, 0.0f), gr_v3(0.0f, 0.0f, d.z));
}

static inline gr_mat3 gr_mat3_from_quat(gr_quat q) {
    float x = 2.0f * q.x;
    float y = 2.0f * q.y;
    float z = 2.0f * q.z;
    return gr_mat3_columns(gr_v3(1.0f - y * q.y - z * q.z, x * q.y + z * q.w, x * q.z - y * q.w),
                           gr_v3(x * q.y - z * q.w, 1.0f - x * q.x - z * q.z, y * q.z + x * q.w),
                           gr_v3(x * q.z + y * q.w, y * q.z - x * q.w, 1.0f - x * q.x - y * q.y));
}

static inline gr_vec3 gr_mat3_apply(gr_mat3 m, gr_vec3 v) {
    return gr_add_scaled(gr_add_scaled(gr_scale(m.x, v.x), m.y, v.y), m.z, v.z);
}

static inline gr_mat3 gr_mat3_mul(gr_mat3 a, gr_mat3 b) {
    return gr_mat3_columns(gr_mat3_apply(a, b.x), gr_mat3_apply(a, b.y), gr_mat3_apply(a, b.z));
}

static inline gr_mat3 gr_mat3_add(gr_mat3 a, gr_mat3 b) {
    return gr_mat3_columns(gr_add(a.x, b.x), gr_add(a.y, b.y), gr_add(a.z, b.z));
}

static inline gr_mat3 gr_mat3_scale(gr_mat3 m, float s) {
    return gr_mat3_columns(gr_scale(m.x, s), gr_scale(m.y, s), gr_scale(m.z, s));
}

static inline gr_mat3 gr_mat3_transpose(gr_mat3 m) {
    return gr_mat3_columns(gr_v3(m.x.x, m.y.x, m.z.x), gr_v3(m.x.y, m.y.y, m.z.y),
                           gr_v3(m.x.z, m.y.z, m.z.z));
}

static inline float gr_mat3_determinant(gr_mat3 m) { return gr_dot(m.x, gr_cross(m.y, m.z)); }

// A singular matrix gives zero. Works in double precision, since the determinant of an inertia tensor
// goes with the fifteenth power of size.
GR_API gr_mat3 gr_mat3_inverse(gr_mat3 m);

// Transforms

static inline gr_transform gr_transform_at(gr_vec3 position, gr_quat rotation) {
    gr_transform t = {position, rotation};
    return t;
}

static inline gr_transform gr_transform_identity(void) {
    return gr_transform_at(gr_splat(0.0f), gr_quat_identity());
}

static inline bool gr_transform_is_valid(gr_transform t) {
    return gr_finite3(t.position) && gr_quat_is_unit(t.rotation);
}

static inline gr_vec3 gr_transform_point(gr_transform t, gr_vec3 p) {
    return gr_add(gr_rotate(t.rotation, p), t.position);
}

static inline gr_vec3 gr_untransform_point(gr_transform t, gr_vec3 p) {
    return gr_unrotate(t.rotation, gr_sub(p, t.position));
}

// Applies b, then a.
static inline gr_transform gr_transform_mul(gr_transform a, gr_transform b) {
    return gr_transform_at(gr_transform_point(a, b.position), gr_quat_mul(a.rotation, b.rotation));
}

// b as seen from a.
static inline gr_transform gr_transform_relative(gr_transform a, gr_transform b) {
    return gr_transform_at(gr_untransform_point(a, b.position),
                           gr_quat_mul(gr_quat_inverse(a.rotation), b.rotation));
}

static inline gr_transform gr_transform_inverse(gr_transform t) {
    return gr_transform_relative(t, gr_transform_identity());
}

// Boxes

static inline gr_aabb gr_aabb_between(gr_vec3 min, gr_vec3 max) {
    gr_aabb box = {min, max};
    return box;
}

static inline gr_aabb gr_aabb_around(gr_vec3 center, gr_vec3 half_extents) {
    return gr_aabb_between(gr_sub(center, half_extents), gr_add(center, half_extents));
}

// Holds nothing, and grows to exactly what is added to it.
static inline gr_aabb gr_aabb_empty(void) { return gr_aabb_between(gr_splat(FLT_MAX), gr_splat(-FLT_MAX)); }
static inline gr_vec3 gr_aabb_center(gr_aabb a) { return gr_scale(gr_add(a.min, a.max), 0.5f); }
static inline gr_vec3 gr_aabb_size(gr_aabb a) { return gr_sub(a.max, a.min); }

static inline gr_aabb gr_aabb_add(gr_aabb a, gr_vec3 p) {
    return gr_aabb_between(gr_min3(a.min, p), gr_max3(a.max, p));
}

static inline gr_aabb gr_aabb_union(gr_aabb a, gr_aabb b) {
    return gr_aabb_between(gr_min3(a.min, b.min), gr_max3(a.max, b.max));
}

static inline gr_aabb gr_aabb_grow(gr_aabb a, float margin) {
    return gr_aabb_between(gr_sub(a.min, gr_splat(margin)), gr_add(a.max, gr_splat(margin)));
}

// Boxes that touch overlap.
static inline bool gr_aabb_overlaps(gr_aabb a, gr_aabb b) {
    return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y &&
           a.min.z <= b.max.z && b.min.z <= a.max.z;
}

static inline bool gr_aabb_contains(gr_aabb outer, gr_aabb inner) {
    return outer.min.x <= inner.min.x && outer.min.y <= inner.min.y && outer.min.z <= inner.min.z &&
           inner.max.x <= outer.max.x && inner.max.y <= outer.max.y && inner.max.z <= outer.max.z;
}

static inline gr_aabb gr_aabb_transform(gr_transform t, gr_aabb a) {
    gr_mat3 m = gr_mat3_from_quat(t.rotation);
    gr_mat3 spread = gr_mat3_columns(gr_abs(m.x), gr_abs(m.y), gr_abs(m.z));
    return gr_aabb_around(gr_add(gr_mat3_apply(m, gr_aabb_center(a)), t.position),
                          gr_mat3_apply(spread, gr_scale(gr_aabb_size(a), 0.5f)));
}

GR_END_DECLS

#endif
