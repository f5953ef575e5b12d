// Separating axes in the plane. A circle is one vertex with a radius, and adds the axes through that vertex.
#include <grouser/collision.h>

#include "base/common.h"

typedef struct figure {
    const gr_vec2 *vertices;
    uint32_t count;
    float radius;
    gr_vec2 box_axis; // zero unless it is a box, whose sides may be too short to give it
    gr_vec2 corners[4];
} figure;

static gr_vec2 side_of(const figure *f, uint32_t i) {
    return gr_sub2(f->vertices[(i + 1) % f->count], f->vertices[i]);
}

// A convex polygon has all of itself on one side of each edge.
static gr_status check_polygon(const figure *f, gr_error *error) {
    float area = 0.0f;
    float reach = 0.0f;
    for (uint32_t i = 0; i < f->count; i++) {
        area += gr_cross2(gr_sub2(f->vertices[i], f->vertices[0]), side_of(f, i));
        reach = gr_max(reach, gr_length2(f->vertices[i]));
    }
    for (uint32_t i = 0; i < f->count; i++) {
        gr_vec2 inward = gr_scale2(gr_perp2(side_of(f, i)), area < 0.0f ? -1.0f : 1.0f);
        for (uint32_t j = 0; j < f->count; j++) {
            // Rounding may put a vertex that is on an edge's line a little beyond it.
            gr_vec2 offset = gr_sub2(f->vertices[j], f->vertices[i]);
            float height = gr_dot2(inward, offset);
            if (height < 0.0f &&
                height < -2.0f * FLT_EPSILON * reach * (gr_length2(inward) + gr_length2(offset))) {
                return gr_fail(error, GR_ERROR_ARGUMENT,
                               "a polygon is concave or crosses itself: vertex %u is outside edge %u; split "
                               "it into convex parts",
                               j, i);
            }
        }
    }
    return area != 0.0f ? GR_OK : gr_fail(error, GR_ERROR_ARGUMENT, "a polygon has no area");
}

// Returns the shape's least size.
static float read_box(const gr_shape2 *shape, figure *f) {
    gr_aabb2 box = shape->aabb;
    gr_vec2 center = {0};
    f->box_axis = gr_v2(1.0f, 0.0f);
    if (shape->type == GR_SHAPE2_OBB) {
        box = (gr_aabb2){gr_scale2(shape->obb.half_extents, -1.0f), shape->obb.half_extents};
        center = shape->obb.center;
        f->box_axis = gr_finite(shape->obb.angle) ? gr_v2(gr_cos(shape->obb.angle), gr_sin(shape->obb.angle))
                                                  : gr_v2(NAN, NAN);
    }
    for (int i = 0; i < 4; i++) {
        gr_vec2 along = gr_add_scaled2(center, f->box_axis, i & 1 ? box.max.x : box.min.x);
        f->corners[i] = gr_add_scaled2(along, gr_perp2(f->box_axis), i & 2 ? box.max.y : box.min.y);
    }
    f->vertices = f->corners;
    f->count = 4;
    return gr_min(box.max.x - box.min.x, box.max.y - box.min.y);
}

static gr_status read_figure(const gr_shape2 *shape, figure *f, gr_error *error) {
    float size = 0.0f;
    if (shape->type == GR_SHAPE2_AABB || shape->type == GR_SHAPE2_OBB) {
        size = read_box(shape, f);
    } else if (shape->type == GR_SHAPE2_CIRCLE) {
        *f = (figure){.vertices = &shape->circle.center, .count = 1, .radius = shape->circle.radius};
        size = f->radius;
    } else if (shape->type == GR_SHAPE2_POLYGON) {
        *f = (figure){.vertices = shape->polygon.vertices, .count = shape->polygon.count};
        if (!f->vertices || f->count < 3 || f->count > GR_MAX_POLYGON_VERTICES) {
            return gr_fail(error, GR_ERROR_ARGUMENT, "a polygon needs 3 to %d vertices",
                           GR_MAX_POLYGON_VERTICES);
        }
    } else {
        return gr_fail(error, GR_ERROR_ARGUMENT, "%d is not a type of 2D shape", (int)shape->type);
    }
    bool possible = size >= 0.0f && size <= GR_MAX_SHAPE_REACH;
    for (uint32_t i = 0; i < f->count; i++) {
        possible &= gr_length2(f->vertices[i]) <= GR_MAX_SHAPE_REACH;
    }
    if (!possible) {
        return gr_fail(
            error, GR_ERROR_ARGUMENT,
            "a 2D shape has a negative size, or a value that is not finite or is beyond 10,000 km");
    }
    return shape->type == GR_SHAPE2_POLYGON ? check_polygon(f, error) : GR_OK;
}

// Where a figure begins and ends along an axis that need not be a unit, so that exact input touches exactly.
static gr_vec2 shadow(const figure *f, gr_vec2 origin, gr_vec2 axis) {
    gr_vec2 ends = {FLT_MAX, -FLT_MAX};
    for (uint32_t i = 0; i < f->count; i++) {
        float place = gr_dot2(gr_sub2(f->vertices[i], origin), axis);
        ends = gr_v2(gr_min(ends.x, place), gr_max(ends.y, place));
    }
    return ends;
}

static void try_axis(const figure *a, const figure *b, gr_vec2 origin, gr_vec2 axis, gr_overlap2 *best) {
    float length = gr_length2(axis);
    if (length == 0.0f) {
        return;
    }
    gr_vec2 of_a = shadow(a, origin, axis);
    gr_vec2 of_b = shadow(b, origin, axis);
    float forward = of_a.y - of_b.x;
    float backward = of_b.y - of_a.x;
    float depth = gr_min(forward, backward) / length + (a->radius + b->radius);
    if (depth < best->depth) {
        *best = (gr_overlap2){true, depth, gr_scale2(axis, (forward <= backward ? 1.0f : -1.0f) / length)};
    }
}

static void try_axes_of(const figure *owner, const figure *a, const figure *b, gr_overlap2 *best) {
    const figure *other = owner == a ? b : a;
    if (owner->count == 1) {
        for (uint32_t i = 0; i < other->count; i++) {
            try_axis(a, b, owner->vertices[0], gr_sub2(other->vertices[i], owner->vertices[0]), best);
        }
        try_axis(a, b, owner->vertices[0], gr_v2(0.0f, 1.0f), best);
    } else if (owner->vertices == owner->corners) {
        try_axis(a, b, owner->vertices[0], owner->box_axis, best);
        try_axis(a, b, owner->vertices[0], gr_perp2(owner->box_axis), best);
    } else {
        for (uint32_t i = 0; i < owner->count; i++) {
            try_axis(a, b, owner->vertices[i], gr_perp2(side_of(owner, i)), best);
        }
    }
}

gr_status gr_test_shapes2(const gr_shape2 *a, const gr_shape2 *b, gr_overlap2 *overlap, gr_error *error) {
    *overlap = (gr_overlap2){0};
    figure first = {0};
    figure second = {0};
    GR_TRY(read_figure(a, &first, error));
    GR_TRY(read_figure(b, &second, error));
    gr_overlap2 best = {.depth = FLT_MAX};
    try_axes_of(&first, &first, &second, &best);
    try_axes_of(&second, &first, &second, &best);
    bool round = first.count == 1 || second.count == 1;
    if (round ? best.depth > 0.0f : best.depth >= 0.0f) {
        *overlap = best;
    }
    return GR_OK;
}
