// Sweeps, and overlaps as sweeps of no length. Each child of the moving shape slides at the target's pieces
// in the target's space. Balls and boxes have tests of their own. Other solids take those tests too, with the
// boxes around them, which leaves GJK only the pieces that they nearly or really touch.
#include "asset/shapes.h"
#include "collision/queries/queries.h"
#include "collision/queries/slides.h"

typedef struct sweep {
    const gr_shape *target;
    gr_solid swept;
    gr_rounded_box box; // around it
    gr_slider slider;
    gr_probe probe;
    gr_slide slide;
    float clearance;

    bool found;
    gr_first_touch touch;
    int32_t child, triangle;
    gr_vec3 corners[3]; // of that triangle
} sweep;

static bool fills_its_box(const gr_solid *solid) {
    return solid->type == GR_SHAPE_SPHERE || solid->type == GR_SHAPE_BOX;
}

// False if an earlier piece is touched as soon.
static bool record(sweep *s, const gr_first_touch *touch, int32_t child, int32_t triangle) {
    if (s->found && touch->fraction >= s->touch.fraction) {
        return false;
    }
    s->found = true;
    s->touch = *touch;
    s->child = child;
    s->triangle = triangle;
    s->slide.max_fraction = touch->fraction;
    s->probe.max_fraction = touch->fraction > 0.0f ? touch->fraction : -1.0f;
    return true;
}

static void slide_at_child(void *context, uint32_t child) {
    sweep *s = context;
    gr_solid piece;
    gr_solid_place_child(&piece, s->target, child, NULL);
    gr_rounded_box box;
    gr_solid_bounds(&piece, &box, NULL);
    gr_first_touch touch;
    if (!gr_slide_boxes(&s->box, &box, &s->slide, &touch)) {
        return;
    }
    gr_shape_type least = GR_MIN(piece.type, s->swept.type);
    bool exact = GR_MAX(piece.type, s->swept.type) != GR_SHAPE_HULL && least != GR_SHAPE_CAPSULE;
    if (exact || gr_gjk_slide(&s->swept, &piece, &s->slide, &touch)) {
        record(s, &touch, gr_child_name(s->target, child), GR_NONE);
    }
}

static void slide_at_triangles(void *context, const gr_triangles *triangles) {
    sweep *s = context;
    gr_triangle_touches touches;
    uint32_t lanes = gr_slide_at_triangles(&s->slider, triangles, s->slide.max_fraction, &touches);
    while (lanes != 0 && s->probe.max_fraction >= 0.0f) {
        int lane = gr_first_lane(&touches, lanes);
        gr_first_touch touch = {
            .fraction = touches.fractions[lane],
            .normal = gr_normalize(gr_frame_vector(&s->slider.frame, gr_lane_x4(&touches.normals, lane)))};
        gr_solid triangle;
        gr_solid_in_lane(&triangle, triangles, lane);
        if (s->slider.is_ball && touch.fraction > 0.0f) {
            gr_vec3 center = gr_add_scaled(s->box.frame.origin, s->slide.translation, touch.fraction);
            touch.point = gr_add_scaled(center, touch.normal, s->box.radius);
            touch.has_point = true;
        }
        if ((fills_its_box(&s->swept) || gr_gjk_slide(&s->swept, &triangle, &s->slide, &touch)) &&
            record(s, &touch, GR_NONE, (int32_t)triangles->indices[lane])) {
            memcpy(s->corners, triangle.points, sizeof s->corners);
        }
        lanes &= ~(1u << lane) & gr_mask_bits(touches.fractions <= s->slide.max_fraction);
    }
}

// A capsule that stands still overlaps whatever a ball touches on its way from one end to the other.
static void roll_at_triangles(void *context, const gr_triangles *triangles) {
    sweep *s = context;
    gr_triangle_touches touches;
    if (gr_slide_at_triangles(&s->slider, triangles, 1.0f, &touches) != 0) {
        record(s, &(gr_first_touch){0}, GR_NONE, GR_NONE);
    }
}

// The swept shape stops a little short, so that it can start again from there without touching.
static gr_shape_hit describe_hit(const sweep *s) {
    // One that only grazes the target goes back no farther than at this sine.
    const float least_sine = 0.01f;
    const gr_first_touch *touch = &s->touch;
    float length = gr_length(s->slide.translation);
    float closing = gr_max(gr_dot(touch->normal, s->slide.translation), least_sine * length);
    gr_shape_hit hit = {.fraction = gr_max(touch->fraction - s->clearance / (closing + FLT_MIN), 0.0f),
                        .touch = touch->fraction,
                        .point = touch->point,
                        .normal = gr_neg(touch->normal),
                        .child = s->child,
                        .triangle = s->triangle};
    if (!touch->has_point) {
        gr_solid solid;
        if (s->triangle == GR_NONE) {
            gr_solid_place_child(&solid, s->target, (uint32_t)s->child, NULL);
        } else {
            gr_solid_triangle(&solid, s->corners[0], s->corners[1], s->corners[2]);
        }
        gr_vec3 shift =
            gr_add_scaled(gr_scale(s->slide.translation, touch->fraction), touch->normal, -s->clearance);
        gr_solid_shift(&solid, gr_neg(shift));
        gr_core_gap gap = gr_gjk(&s->swept, &solid);
        hit.point = gr_add(gr_add_scaled(gap.point_b, gap.normal, -solid.radius), shift);
        if (gr_length_squared(hit.normal) == 0.0f) {
            hit.normal = gr_neg(gap.distance > 0.0f ? gap.normal : gr_normalize(s->slide.translation));
        }
    }
    return hit;
}

// In the target's space. A hit must be sooner than any that was found before.
static bool sweep_child(sweep *s, const gr_shape *moving, uint32_t child, const gr_transform *from,
                        gr_shape_hit *hit) {
    const gr_shape *target = s->target;
    float sooner_than = s->found ? s->touch.fraction : INFINITY;
    gr_aabb bounds;
    gr_solid_place_child(&s->swept, moving, child, from);
    gr_solid_bounds(&s->swept, &s->box, gr_shape_is_convex(target) ? NULL : &bounds);
    if (!gr_shape_is_convex(target)) {
        s->probe = gr_probe_of(bounds, 0.0f);
        s->probe.translation = s->slide.translation;
        s->probe.max_fraction = s->slide.max_fraction;
        s->probe.inner = &s->box;
        s->probe.any = true;
    }
    if (gr_shape_is_surface(target) && !hit && s->swept.type == GR_SHAPE_CAPSULE &&
        gr_length_squared(s->slide.translation) == 0.0f) {
        const gr_vec3 *ends = s->swept.points;
        gr_rounded_box ball = {.frame = {s->box.frame.axes, ends[0]}, .radius = s->box.radius};
        s->slider = gr_slider_of(&ball, gr_sub(ends[s->swept.point_count - 1], ends[0]));
        gr_visit_triangles(target, &s->probe, roll_at_triangles, s);
    } else if (gr_shape_is_surface(target)) {
        s->slider = gr_slider_of(&s->box, s->slide.translation);
        gr_visit_triangles(target, &s->probe, slide_at_triangles, s);
    } else if (target->type == GR_SHAPE_COMPOUND) {
        gr_visit_children(target, &s->probe, slide_at_child, s);
    } else {
        slide_at_child(s, 0);
    }
    if (hit && s->found && s->touch.fraction < sooner_than) {
        *hit = describe_hit(s);
    }
    return s->found && s->touch.fraction == 0.0f;
}

bool gr_shape_sweep(const gr_shape *moving, const gr_transform *from, gr_vec3 translation, float max_fraction,
                    const gr_shape *target, const gr_transform *at, gr_shape_hit *hit) {
    gr_transform start = {gr_sub(from->position, at->position), from->rotation};
    bool turned = gr_is_turned(at->rotation);
    if (turned) {
        start = gr_transform_relative(*at, *from);
        translation = gr_unrotate(at->rotation, translation);
    }
    sweep s;
    s.target = target;
    s.found = false;
    s.clearance = gr_least_clearance(start.position);
    s.slide = (gr_slide){translation, max_fraction, 0.25f * s.clearance};
    for (uint32_t i = 0; i < gr_child_count(moving); i++) {
        if (sweep_child(&s, moving, i, &start, hit)) {
            break;
        }
    }
    if (s.found && hit) {
        hit->point = gr_transform_point(*at, hit->point);
        hit->normal = turned ? gr_rotate(at->rotation, hit->normal) : hit->normal;
    }
    return s.found;
}

bool gr_shapes_overlap(const gr_shape *a, const gr_transform *at_a, const gr_shape *b,
                       const gr_transform *at_b) {
    // The box around a longer capsule is too loose for the quick way.
    const float most_radii = 6.0f;
    if (b->type == GR_SHAPE_MESH && (a->type == GR_SHAPE_SPHERE || a->type == GR_SHAPE_CAPSULE)) {
        gr_capsule round = a->type == GR_SHAPE_SPHERE
                               ? (gr_capsule){a->sphere.center, a->sphere.center, a->sphere.radius}
                               : a->capsule;
        gr_vec3 shift = gr_sub(at_a->position, at_b->position);
        gr_vec3 start = gr_add(gr_rotate(at_a->rotation, round.a), shift);
        gr_vec3 way = gr_rotate(at_a->rotation, gr_sub(round.b, round.a));
        if (gr_is_turned(at_b->rotation)) {
            start = gr_unrotate(at_b->rotation, start);
            way = gr_unrotate(at_b->rotation, way);
        }
        if (gr_length(way) <= most_radii * round.radius) {
            return gr_round_overlaps_mesh(start, gr_add(start, way), round.radius, b->mesh);
        }
    }
    return gr_shape_sweep(a, at_a, gr_splat(0.0f), 1.0f, b, at_b, NULL);
}
