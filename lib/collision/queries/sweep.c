// Sweeps and times of impact, by advancing from one separating plane to the next (after Catto, "Continuous
// Collision", 2013). GJK gives a plane between the two solids. The moving solid goes on until it reaches that
// plane, and if the solids are still apart there, GJK gives a better one. All of it is in the target's space.
#include "asset/shapes.h"
#include "collision/pairs/manifold.h"
#include "collision/queries/queries.h"
#include "collision/shapes/pieces.h"
#include "collision/shapes/solid.h"

enum { MAX_PLANES = 32, MAX_ROOT_STEPS = 32 };

typedef struct sweep {
    gr_path path;
    gr_compound_child child; // of the moving shape
    gr_sphere core;          // a small sphere in that child, in the moving shape's space
    gr_probe probe;
    float clearance; // the gap to stop at, give or take half
    float noise;     // a gap that rounding could close
    bool alone;      // the child is all of the shape
    bool found, by_core;
    gr_shape_hit hit;
} sweep;

static void place(gr_solid *solid, const sweep *s, const gr_compound_child *moving, float fraction) {
    gr_solid_place(solid, &moving->shape,
                   gr_transform_mul(gr_path_at(&s->path, fraction), moving->transform));
}

static float extent_at(const sweep *s, const gr_compound_child *moving, float fraction, gr_vec3 direction) {
    gr_solid solid;
    place(&solid, s, moving, fraction);
    return gr_solid_extent(&solid, direction);
}

// Moves `fraction` on to where the moving solid has come `room` farther in a direction. False if it never
// does.
static bool reach_plane(const sweep *s, const gr_compound_child *moving, gr_vec3 direction, float room,
                        float *fraction) {
    float early = *fraction;
    float late = s->probe.max_fraction;
    float goal = extent_at(s, moving, early, direction) + room;
    float early_error = -room;
    float late_error = extent_at(s, moving, late, direction) - goal;
    if (!(late_error > 0.0f)) {
        return false;
    }
    for (int step = 0; step < MAX_ROOT_STEPS; step++) {
        // The secant is exact without rotation; bisection is sure with it.
        *fraction = gr_lerp(early, late, step % 2 == 0 ? early_error / (early_error - late_error) : 0.5f);
        float error = extent_at(s, moving, *fraction, direction) - goal;
        if (fabsf(error) < 0.25f * s->clearance) {
            break;
        }
        *(error < 0.0f ? &early : &late) = *fraction;
        *(error < 0.0f ? &early_error : &late_error) = error;
    }
    return true;
}

// A hit at fraction 0 with `*gap` at or below 0 means an overlap from the start.
static bool advance(const sweep *s, const gr_compound_child *moving, const gr_convex_part *piece,
                    gr_shape_hit *hit, float *gap) {
    *hit = (gr_shape_hit){.normal = gr_neg(gr_normalize(s->probe.translation)),
                          .child = piece->child,
                          .triangle = piece->triangle};
    for (int plane = 0; plane < MAX_PLANES; plane++) {
        gr_solid solid;
        place(&solid, s, moving, hit->fraction);
        gr_core_gap cores = gr_gjk(&solid, &piece->solid);
        *gap = cores.distance - solid.radius - piece->solid.radius;
        hit->normal = cores.distance > 0.0f ? gr_neg(cores.normal) : hit->normal;
        hit->point = gr_add_scaled(cores.point_b, cores.normal, -piece->solid.radius);
        if (*gap < 1.5f * s->clearance) {
            break;
        }
        if (!reach_plane(s, moving, cores.normal, *gap - s->clearance, &hit->fraction)) {
            return false;
        }
    }
    return true;
}

static void record(sweep *s, gr_shape_hit hit, bool by_core) {
    if (s->found ? hit.fraction < s->probe.max_fraction : hit.fraction <= s->probe.max_fraction) {
        s->hit = hit;
        s->found = true;
        s->by_core = by_core;
        s->probe.max_fraction = hit.fraction;
    }
}

static void sweep_piece(void *context, const gr_convex_part *piece) {
    // A shape that starts a hair from the target may still leave it, or slide along it.
    const float least_sine = 1e-4f;
    sweep *s = context;
    gr_shape_hit hit;
    float gap = 0.0f;
    if (advance(s, &s->child, piece, &hit, &gap) &&
        (gap <= 0.0f || gr_dot(hit.normal, gr_normalize(s->probe.translation)) < -least_sine)) {
        record(s, hit, false);
    }
}

// Whether only the moving solid's core should be stopped by a triangle. It may be skimming over a floor,
// where the rim of the next triangle is no obstacle; or on a ledge, about to pass the back of the wall below.
static bool only_core_matters(const sweep *s, const gr_vec3 *corners) {
    gr_vec3 normal = gr_triangle_normal(corners);
    gr_vec3 center = s->core.center;
    float start = gr_dot(normal, gr_sub(gr_transform_point(gr_path_at(&s->path, 0.0f), center), corners[0]));
    float end = gr_dot(normal, gr_sub(gr_transform_point(gr_path_at(&s->path, 1.0f), center), corners[0]));
    return start < 0.0f || start - end < s->core.radius;
}

// Stops the centre a core's radius from the piece; or if it is about that near already, halfway there.
static void stop_core(sweep *s, const gr_convex_part *piece) {
    gr_compound_child center = {.shape = {.type = GR_SHAPE_SPHERE, .sphere.center = s->core.center},
                                .transform = gr_transform_identity()};
    gr_solid solid;
    place(&solid, s, &center, 0.0f);
    gr_core_gap start = gr_gjk(&solid, &piece->solid);
    float gap = start.distance - piece->solid.radius;
    sweep closer = *s;
    closer.clearance = gr_max(gr_min(s->core.radius, 0.5f * gap), s->noise);
    gr_shape_hit hit;
    if (gap > 0.0f && advance(&closer, &center, piece, &hit, &gap) &&
        (hit.fraction > 0.0f || (gr_dot(s->probe.translation, start.normal) > 0.5f * gap && s->alone))) {
        record(s, hit, true);
    }
}

static void impact_piece(void *context, const gr_convex_part *piece) {
    sweep *s = context;
    gr_shape_hit hit = {0};
    float gap = 0.0f;
    bool core_only = piece->triangle != GR_NONE && only_core_matters(s, piece->solid.points);
    if (!core_only && !advance(s, &s->child, piece, &hit, &gap)) {
        return;
    }
    if (hit.fraction > 0.0f) {
        record(s, hit, false);
    } else {
        stop_core(s, piece);
    }
}

static gr_path path_in(const gr_transform *space, gr_path path) {
    gr_quat undo = gr_quat_inverse(space->rotation);
    return (gr_path){path.local_center, gr_untransform_point(*space, path.start_center),
                     gr_untransform_point(*space, path.end_center), gr_quat_mul(undo, path.start_rotation),
                     gr_quat_mul(undo, path.end_rotation)};
}

// Holds the child all along its path.
static gr_probe probe_along(const sweep *s) {
    const gr_path *path = &s->path;
    gr_aabb bounds =
        gr_shape_aabb(&s->child.shape, gr_transform_mul(gr_path_at(path, 0.0f), s->child.transform));
    gr_quat turn = gr_quat_mul(path->end_rotation, gr_quat_inverse(path->start_rotation));
    float reach =
        gr_shape_reach(&s->child.shape, gr_untransform_point(s->child.transform, path->local_center));
    gr_probe probe = gr_probe_of(bounds, 2.0f * (reach * gr_length(gr_quat_vector(turn)) + s->clearance));
    probe.translation = gr_sub(path->end_center, path->start_center);
    probe.max_fraction = s->probe.max_fraction;
    return probe;
}

static void sweep_children(sweep *s, const gr_shape *moving, const gr_shape *target,
                           gr_piece_visitor *visit) {
    const float core_share = 0.25f;
    s->noise = 0.01f * GR_LINEAR_SLOP + 2.0f * FLT_EPSILON * gr_largest(gr_abs(s->path.start_center));
    s->clearance = gr_max(s->clearance, s->noise);
    s->probe.max_fraction = 1.0f;
    s->alone = gr_child_count(moving) == 1;
    for (uint32_t i = 0; i < gr_child_count(moving); i++) {
        s->child = gr_child_at(moving, i);
        gr_sphere inner = gr_shape_inner_sphere(&s->child.shape);
        s->core =
            (gr_sphere){gr_transform_point(s->child.transform, inner.center), core_share * inner.radius};
        s->probe = probe_along(s);
        gr_visit_pieces(target, &s->probe, visit, s);
    }
}

bool gr_shape_sweep(const gr_shape *moving, const gr_transform *from, gr_vec3 translation, float max_fraction,
                    const gr_shape *target, const gr_transform *at, gr_shape_hit *hit) {
    // The path is scaled to end at max_fraction, which a blend of rotations could not go beyond.
    gr_vec3 end = gr_add_scaled(from->position, translation, max_fraction);
    gr_path path = {.start_center = from->position,
                    .end_center = end,
                    .start_rotation = from->rotation,
                    .end_rotation = from->rotation};
    sweep s = {.path = path_in(at, path)};
    sweep_children(&s, moving, target, sweep_piece);
    if (s.found) {
        *hit = (gr_shape_hit){s.hit.fraction * max_fraction, gr_transform_point(*at, s.hit.point),
                              gr_rotate(at->rotation, s.hit.normal), s.hit.child, s.hit.triangle};
    }
    return s.found;
}

gr_impact gr_time_of_impact(const gr_shape *moving, const gr_path *path, float clearance,
                            const gr_shape *target, const gr_transform *at) {
    sweep s = {.path = path_in(at, *path), .clearance = clearance};
    sweep_children(&s, moving, target, impact_piece);
    // Turning would carry the centres of a compound's children on.
    return (gr_impact){s.probe.max_fraction, s.by_core && s.alone ? 1.0f : s.probe.max_fraction};
}
