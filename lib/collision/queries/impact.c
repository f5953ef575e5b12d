// Times of impact, by advancing from one separating plane to the next (after Catto, "Continuous Collision",
// 2013). GJK gives a plane between the two solids. The moving solid goes on until it reaches that plane, and
// if the solids are still apart there, GJK gives a better one.
//
// That is slow, so a piece must first be met by a box that only slides, and is large enough to hold the solid
// however it turns. All of it is in the target's space.
#include "asset/shapes.h"
#include "collision/queries/queries.h"
#include "collision/queries/slides.h"

enum { MAX_PLANES = 32, MAX_ROOT_STEPS = 32 };

// A compound's child that moves less than this share of its inner radius is left to contacts.
static const float FAST_SHARE = 0.5f;
// The core of a child is a ball at its centre, with this share of its inner radius.
static const float CORE_SHARE = 0.25f;

// A convex shape that moves with the body.
typedef struct swept {
    const gr_shape *shape;
    uint32_t child;
    gr_solid at_rest; // in the body's space
    float clearance;  // the gap to stop at, give or take half
} swept;

typedef struct search {
    const gr_shape *target;
    gr_path path;
    float turn;  // at least the angle that the body turns by
    float noise; // a gap that rounding could close
    bool alone;  // the child is all of the shape
    bool found, by_core;
    gr_vec3 toward; // from the core to what stopped it

    swept solid;
    gr_sphere core;     // in the body's space
    gr_vec3 core_start; // the core moves by the probe's translation, within `sag` of a straight line
    float sag;
    gr_solid first, last; // the child at the start, and at `last_fraction`
    float last_fraction;
    gr_rounded_box box; // holds the child as it slides along that line
    gr_slider slider;
    gr_probe probe;
} search;

gr_transform gr_path_at(const gr_path *path, float fraction) {
    gr_quat rotation = gr_quat_nlerp(path->start_rotation, path->end_rotation, fraction);
    gr_vec3 center = gr_lerp3(path->start_center, path->end_center, fraction);
    return gr_transform_at(gr_sub(center, gr_rotate(rotation, path->local_center)), rotation);
}

static void place(gr_solid *solid, const search *s, const swept *m, float fraction) {
    gr_transform at = gr_path_at(&s->path, fraction);
    gr_solid_place_child(solid, m->shape, m->child, &at);
}

static float extent_at(const search *s, const swept *m, float fraction, gr_vec3 direction) {
    const gr_path *path = &s->path;
    gr_vec3 local = gr_unrotate(gr_quat_nlerp(path->start_rotation, path->end_rotation, fraction), direction);
    return gr_dot(gr_lerp3(path->start_center, path->end_center, fraction), direction) +
           gr_dot(gr_sub(gr_solid_support(&m->at_rest, local), path->local_center), local);
}

// Moves `fraction` on to where the moving solid has come `room` farther in a direction. False if it never
// does.
static bool reach_plane(const search *s, const swept *m, gr_vec3 direction, float room, float *fraction) {
    float early = *fraction;
    float late = s->probe.max_fraction;
    float goal = extent_at(s, m, early, direction) + room;
    float early_error = -room;
    float late_error = extent_at(s, m, late, direction) - goal;
    if (!(late_error > 0.0f)) {
        return false;
    }
    for (int step = 0; step < MAX_ROOT_STEPS; step++) {
        // The secant is exact without rotation; bisection is sure with it.
        *fraction = gr_lerp(early, late, step % 3 < 2 ? early_error / (early_error - late_error) : 0.5f);
        float error = extent_at(s, m, *fraction, direction) - goal;
        if (fabsf(error) < 0.25f * m->clearance) {
            break;
        }
        *(error < 0.0f ? &early : &late) = *fraction;
        *(error < 0.0f ? &early_error : &late_error) = error;
    }
    return true;
}

// Moves `fraction` on to the impact. False if there is none.
static bool advance(const search *s, const swept *m, const gr_solid *piece, float *fraction) {
    for (int plane = 0; plane < MAX_PLANES; plane++) {
        gr_solid solid;
        place(&solid, s, m, *fraction);
        gr_core_gap cores = gr_gjk(&solid, piece);
        float gap = cores.distance - solid.radius - piece->radius;
        if (gap < 1.5f * m->clearance) {
            break;
        }
        if (!reach_plane(s, m, cores.normal, gap - m->clearance, fraction)) {
            return false;
        }
    }
    return true;
}

// `toward` is NULL unless it is the core that was stopped.
static void record(search *s, float fraction, const gr_vec3 *toward) {
    if (s->found ? fraction < s->probe.max_fraction : fraction <= s->probe.max_fraction) {
        s->found = true;
        s->by_core = toward;
        s->toward = toward ? *toward : s->toward;
        s->probe.max_fraction = fraction;
    }
}

// Stops the centre a core's radius from the piece. If it is about that near already, it stays; or a
// compound's goes halfway there.
static void stop_core(search *s, const gr_solid *piece) {
    gr_shape point = {.type = GR_SHAPE_SPHERE, .sphere.center = s->core.center};
    gr_solid solid;
    gr_solid_place_child(&solid, &(gr_shape){.type = GR_SHAPE_SPHERE, .sphere.center = s->core_start}, 0,
                         NULL);
    gr_core_gap start = gr_gjk(&solid, piece);
    float gap = start.distance - piece->radius;
    float approach = gr_dot(s->probe.translation, start.normal);
    swept center;
    center.clearance = gr_max(gr_min(s->core.radius, 0.5f * gap), s->noise);
    // A path that was cut short here ends farther out than this, so it is not cut again.
    if (!(gap > 0.0f) || gap - gr_max(approach, 0.0f) - s->sag > 0.6f * center.clearance) {
        return;
    }
    if (s->alone && gap < 1.5f * s->core.radius && approach > 0.5f * gap) {
        record(s, 0.0f, &start.normal);
        return;
    }
    center.shape = &point;
    center.child = 0;
    gr_solid_place_child(&center.at_rest, &point, 0, NULL);
    float fraction = 0.0f;
    if (advance(s, &center, piece, &fraction) && (fraction > 0.0f || (approach > 0.5f * gap && s->alone))) {
        record(s, fraction, &start.normal);
    }
}

// The solid is known to be clear of the piece before `fraction`.
static void stop_solid(search *s, const gr_solid *piece, float fraction) {
    if (!advance(s, &s->solid, piece, &fraction)) {
        return;
    }
    if (fraction > 0.0f) {
        record(s, fraction, NULL);
    } else {
        stop_core(s, piece);
    }
}

// Of some lanes, those whose plane the solid comes near.
static uint32_t near_planes(search *s, const gr_plane4 *planes, uint32_t lanes) {
    if (s->last_fraction != s->probe.max_fraction) {
        s->last_fraction = s->probe.max_fraction;
        place(&s->last, s, &s->solid, s->last_fraction);
    }
    gr_float4 least =
        gr_min4(gr_solid_starts(&s->first, &planes->normal), gr_solid_starts(&s->last, &planes->normal));
    return lanes & gr_mask_bits(least - planes->offset < 1.5f * s->solid.clearance);
}

// A triangle stops only the core of a solid that skims along it, where the rim of a floor's next triangle is
// no obstacle; or of one that is behind it, as on a ledge, about to pass the back of the wall below.
static void stop_at_triangles(void *context, const gr_triangles *triangles) {
    search *s = context;
    gr_plane4 planes = gr_triangle_planes(triangles);
    gr_float4 start = gr_dot4(planes.normal, s->core_start) - planes.offset;
    gr_float4 end = start + gr_dot4(planes.normal, s->probe.translation);
    uint32_t all = gr_triangle_lanes(triangles);
    uint32_t core_only = all & gr_mask_bits((start < 0.0f) | (start - end < s->core.radius));
    float core_reach = 1.5f * gr_max(s->core.radius, s->noise) + s->sag;
    // A core that keeps its height over a plane would otherwise catch on the rim of each triangle in it.
    gr_int4 stays_off = (start * end > 0.0f) & (gr_abs4(end) > 0.7f * gr_abs4(start) + s->noise + s->sag);
    uint32_t lanes = core_only & gr_mask_bits((gr_min4(start, end) < core_reach) &
                                              (gr_max4(start, end) > -core_reach) & ~stays_off);
    lanes |= all != core_only ? near_planes(s, &planes, all & ~core_only) : 0;

    gr_triangle_touches touches;
    lanes &= lanes ? gr_slide_at_triangles(&s->slider, triangles, s->probe.max_fraction, &touches) : 0;
    while (lanes != 0) {
        int lane = gr_first_lane(&touches, lanes);
        gr_solid triangle;
        gr_solid_in_lane(&triangle, triangles, lane);
        if (core_only >> lane & 1) {
            stop_core(s, &triangle);
        } else {
            stop_solid(s, &triangle, touches.fractions[lane]);
        }
        lanes &= ~(1u << lane) & gr_mask_bits(touches.fractions <= s->probe.max_fraction);
    }
}

static void stop_at_child(void *context, uint32_t child) {
    search *s = context;
    gr_solid piece;
    gr_rounded_box box;
    gr_first_touch touch;
    gr_solid_place_child(&piece, s->target, child, NULL);
    gr_solid_bounds(&piece, &box, NULL);
    if (gr_slide_boxes(&s->box, &box,
                       &(gr_slide){s->probe.translation, s->probe.max_fraction, 0.25f * s->solid.clearance},
                       &touch)) {
        stop_solid(s, &piece, touch.fraction);
    }
}

// False if the child is too slow to matter.
static bool take_child(search *s, uint32_t child) {
    const gr_path *path = &s->path;
    const gr_shape *shape = s->solid.shape;
    const gr_compound_child *part =
        shape->type == GR_SHAPE_COMPOUND ? &shape->compound->children[child] : NULL;
    gr_sphere inner = gr_shape_inner_sphere(part ? &part->shape : shape);
    float reach =
        shape->type == GR_SHAPE_SPHERE ? 0.0f : gr_shape_reach(part ? &part->shape : shape, inner.center);
    s->core = (gr_sphere){part ? gr_transform_point(part->transform, inner.center) : inner.center,
                          CORE_SHARE * inner.radius};
    gr_vec3 arm = gr_sub(s->core.center, path->local_center);
    s->core_start = gr_add(path->start_center, gr_rotate(path->start_rotation, arm));
    gr_vec3 translation = gr_sub(gr_add(path->end_center, gr_rotate(path->end_rotation, arm)), s->core_start);
    s->sag = 0.15f * s->turn * s->turn * gr_length(arm);
    if (!s->alone && gr_length(translation) + s->turn * reach < FAST_SHARE * inner.radius) {
        return false;
    }

    gr_aabb bounds;
    float room = s->sag + 1.5f * s->solid.clearance;
    s->solid.child = child;
    s->last_fraction = -1.0f;
    place(&s->first, s, &s->solid, 0.0f);
    gr_solid_place_child(&s->solid.at_rest, shape, child, NULL);
    gr_solid_bounds(&s->first, &s->box, &bounds);
    if (reach > 0.0f && s->turn * reach > reach - gr_smallest(s->box.half) - s->box.radius) {
        // It turns so far that the ball around it is the smaller bound.
        s->box = (gr_rounded_box){{gr_mat3_diagonal(gr_splat(1.0f)), s->core_start}, gr_splat(0.0f), reach};
        bounds = gr_aabb_around(s->core_start, gr_splat(reach));
    } else {
        room += s->turn * reach;
    }
    s->box.radius += room;
    float max_fraction = s->probe.max_fraction;
    s->probe = gr_probe_of(bounds, room);
    s->probe.translation = translation;
    s->probe.max_fraction = max_fraction;
    s->probe.inner = &s->box;
    return true;
}

static void stop_child(void *context, uint32_t child, const gr_subtrees *near) {
    (void)near;
    search *s = context;
    if (!take_child(s, child)) {
        return;
    }
    if (gr_shape_is_surface(s->target)) {
        s->slider = gr_slider_of(&s->box, s->probe.translation);
        gr_visit_triangles(s->target, &s->probe, stop_at_triangles, s);
    } else {
        gr_visit_children(s->target, &s->probe, stop_at_child, s);
    }
}

// With its centre held, a body turns on to where it reaches least far into the target. Any farther, and a
// plate that fell flat would swing its other edge through. Of turns that are about as good, it takes the
// longest.
static float flattest_turn(const search *s) {
    enum { TRIES = 16 };
    float least = FLT_MAX;
    float best = 1.0f;
    for (int i = 0; i <= TRIES; i++) {
        float fraction = gr_lerp(s->probe.max_fraction, 1.0f, (float)i / TRIES);
        float reach = extent_at(s, &s->solid, fraction, s->toward) -
                      gr_dot(gr_lerp3(s->path.start_center, s->path.end_center, fraction), s->toward);
        least = gr_min(least, reach);
        best = reach < least + s->solid.clearance ? fraction : best;
    }
    return best;
}

static gr_path path_in(const gr_transform *space, const gr_path *path) {
    gr_quat undo = gr_quat_inverse(space->rotation);
    return (gr_path){path->local_center, gr_untransform_point(*space, path->start_center),
                     gr_untransform_point(*space, path->end_center), gr_quat_mul(undo, path->start_rotation),
                     gr_quat_mul(undo, path->end_rotation)};
}

gr_impact gr_time_of_impact(const gr_shape *moving, const gr_path *path, float clearance,
                            const gr_shape *target, const gr_transform *at) {
    search s;
    s.target = target;
    s.path = path_in(at, path);
    // Twice the sine of half the angle is the chord that a point sweeps at a radius of one.
    s.turn =
        2.0f *
        gr_length(gr_quat_vector(gr_quat_mul(path->end_rotation, gr_quat_inverse(path->start_rotation))));
    s.noise = gr_least_clearance(s.path.start_center);
    s.alone = gr_child_count(moving) == 1;
    s.found = s.by_core = false;
    s.toward = gr_splat(0.0f);
    s.solid.shape = moving;
    s.solid.clearance = gr_max(clearance, s.noise);
    s.probe.max_fraction = 1.0f;

    const gr_box_tree *tree = s.alone ? NULL : moving->compound->tree;
    float travel = gr_distance(path->start_center, path->end_center) + 1.5f * s.solid.clearance;
    if (tree) {
        travel += s.turn * gr_length(gr_max3(gr_abs(gr_sub(tree->bounds.min, path->local_center)),
                                             gr_abs(gr_sub(tree->bounds.max, path->local_center))));
    }
    gr_visit_near_children(moving, gr_path_at(&s.path, 0.0f), target, travel, stop_child, &s);
    // Turning would carry the centres of a compound's children on.
    return (gr_impact){s.probe.max_fraction, s.by_core && s.alone ? flattest_turn(&s) : s.probe.max_fraction,
                       s.by_core, gr_rotate(at->rotation, s.toward)};
}
