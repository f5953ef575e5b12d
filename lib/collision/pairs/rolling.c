// A hull with an axis stands for a solid of revolution. Its faces find the contacts, and each point near the
// line of touch is then moved round onto that line, on the true surface. The push there points through the
// axis, so the hull rolls without climbing over its edges.
#include "asset/shapes.h"
#include "collision/pairs/pairs.h"

// Within 6 degrees of the axis, a normal is at an end, which is flat.
static const float LEAST_SINE = 0.1f;
// A little more than the turn from one of 16 sides to the next.
static const float COSINE_OF_NEAR = 0.9f;

static gr_vec3 across_axis(const gr_hull *hull, gr_vec3 v) {
    return gr_add_scaled(v, hull->axis, -gr_dot(v, hull->axis));
}

// The way from a point of the hull to the true surface on the side `toward`, in the hull's space. False if
// the point is on an end, or far round from there.
static bool find_shift(const gr_hull *hull, gr_vec3 point, gr_vec3 toward, gr_vec3 *shift) {
    gr_vec3 spoke = across_axis(hull, gr_sub(point, hull->centroid));
    // A step outward tells a point of the rim from one within the end.
    uint32_t face = gr_hull_farthest_face(hull, gr_add_scaled(point, spoke, 0.05f));
    gr_vec3 side = across_axis(hull, hull->planes[face].normal);
    if (gr_length(side) < LEAST_SINE || gr_dot(gr_normalize(spoke), toward) < COSINE_OF_NEAR) {
        return false;
    }
    *shift = gr_sub(gr_scale(toward, gr_dot(spoke, gr_normalize(side))), spoke);
    return true;
}

// A small shape touches where it is, and would be spun by a point that had moved.
static bool is_broad(const gr_shape *other, const gr_hull *hull) {
    if (!gr_shape_is_convex(other)) {
        return true;
    }
    gr_vec3 size = other->type == GR_SHAPE_HULL  ? gr_aabb_size(other->hull->bounds)
                   : other->type == GR_SHAPE_BOX ? gr_scale(other->box.half_extents, 2.0f)
                                                 : gr_splat(0.0f);
    return gr_largest(size) > gr_length(across_axis(hull, gr_sub(hull->vertices[0], hull->centroid)));
}

static void round_off(const gr_hull *hull, const gr_frame *frame, gr_vec3 outward, gr_manifold *manifold) {
    gr_vec3 toward = across_axis(hull, gr_local_vector(frame, outward));
    if (gr_length(toward) < LEAST_SINE) {
        return;
    }
    toward = gr_normalize(toward);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < manifold->point_count; i++) {
        gr_manifold_point point = manifold->points[i];
        gr_vec3 on_hull = gr_add_scaled(point.anchor, outward, -0.5f * point.separation);
        gr_vec3 shift;
        if (find_shift(hull, gr_local_point(frame, on_hull), toward, &shift)) {
            shift = gr_frame_vector(frame, shift);
            point.separation -= gr_dot(shift, outward);
            point.anchor = gr_add_scaled(gr_add(on_hull, shift), outward, 0.5f * point.separation);
        }
        // Both corners of a side come to the same place.
        bool repeats = false;
        for (uint32_t k = 0; k < kept; k++) {
            repeats |= gr_distance(manifold->points[k].anchor, point.anchor) < 0.1f * GR_LINEAR_SLOP;
        }
        manifold->points[kept] = point;
        kept += !repeats;
    }
    manifold->point_count = kept;
}

void gr_round_off_manifolds(const gr_hull *hull, gr_transform at, bool is_a, const gr_shape *other,
                            gr_manifold *manifolds, uint32_t count) {
    gr_frame frame = gr_frame_of(at);
    for (gr_manifold *m = manifolds; m < manifolds + count && is_broad(other, hull); m++) {
        round_off(hull, &frame, is_a ? m->normal : gr_neg(m->normal), m);
    }
}
