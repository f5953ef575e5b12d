// Simple shapes that hold a model and always have a volume, even if the model is flat.
#include "geometry/collider.h"

// A shape is at least this share of its length thick, and this many metres.
static const float THINNEST_SHARE = 1e-3f;
static const float THINNEST = 1e-6f;

static float least_radius(float half_length) { return gr_max(THINNEST_SHARE * half_length, THINNEST); }

gr_obb gr_solid_box(gr_obb box) {
    box.half_extents = gr_max3(box.half_extents, gr_splat(least_radius(gr_largest(box.half_extents))));
    return box;
}

gr_sphere gr_solid_sphere(gr_sphere sphere) {
    return (gr_sphere){sphere.center, gr_max(sphere.radius, THINNEST)};
}

// The thinnest capsule on that axis, with each end drawn in as far as the points allow.
static gr_capsule fit_along(gr_obb box, gr_vec3 axis, const gr_vec3 *points, size_t count) {
    float radius = least_radius(gr_largest(box.half_extents));
    for (size_t i = 0; i < count; i++) {
        radius = gr_max(radius, gr_length(gr_cross(gr_sub(points[i], box.center), axis)));
    }
    float low = FLT_MAX;
    float high = -FLT_MAX;
    for (size_t i = 0; i < count; i++) {
        gr_vec3 offset = gr_sub(points[i], box.center);
        float cap = sqrtf(gr_max(radius * radius - gr_length_squared(gr_cross(offset, axis)), 0.0f));
        low = gr_min(low, gr_dot(offset, axis) + cap);
        high = gr_max(high, gr_dot(offset, axis) - cap);
    }
    if (low > high) {
        low = high = 0.5f * (low + high);
    }
    return (gr_capsule){gr_add_scaled(box.center, axis, low), gr_add_scaled(box.center, axis, high), radius};
}

static float relative_volume(gr_capsule capsule) {
    return capsule.radius * capsule.radius *
           (gr_distance(capsule.a, capsule.b) + 4.0f / 3.0f * capsule.radius);
}

gr_capsule gr_fit_capsule(gr_obb box, const gr_vec3 *points, size_t count) {
    gr_mat3 frame = gr_mat3_from_quat(box.rotation);
    const gr_vec3 others[] = {frame.x, frame.z};
    gr_capsule best = fit_along(box, frame.y, points, count);
    for (int i = 0; i < 2; i++) {
        gr_capsule capsule = fit_along(box, others[i], points, count);
        best = relative_volume(capsule) < relative_volume(best) ? capsule : best;
    }
    return best;
}
