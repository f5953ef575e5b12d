// Takes any shape apart into the solids that lie near a box, or near a box's way.
#pragma once

#include "collision/shapes/solid.h"

// A box that moves by up to max_fraction times its translation, in the space of the shape that it probes.
// A ray is a probe with no extent.
typedef struct gr_probe {
    gr_vec3 center, extent, translation;
    float max_fraction;
} gr_probe;

static inline gr_probe gr_probe_of(gr_aabb box, float margin) {
    return (gr_probe){.center = gr_aabb_center(box),
                      .extent = gr_add(gr_scale(gr_aabb_size(box), 0.5f), gr_splat(margin))};
}

// Narrows a range of fractions to where `start + fraction * speed` is between two bounds.
static inline void gr_narrow_range(float start, float speed, float low, float high, float *enter,
                                   float *leave) {
    if (speed != 0.0f) {
        *enter = gr_max(*enter, ((speed > 0.0f ? low : high) - start) / speed);
        *leave = gr_min(*leave, ((speed > 0.0f ? high : low) - start) / speed);
    } else if (start < low || start > high) {
        *leave = -FLT_MAX;
    }
}

// Whether the probe meets a box, and between which fractions.
bool gr_probe_meets(const gr_probe *probe, gr_aabb box, float *enter, float *leave);

typedef struct gr_convex_part {
    gr_solid solid;
    int32_t child, triangle;
} gr_convex_part;

// It may lower the probe's max_fraction; below zero, that ends the visit.
typedef void gr_piece_visitor(void *context, const gr_convex_part *piece);

void gr_visit_pieces(const gr_shape *shape, const gr_probe *probe, gr_piece_visitor *visit, void *context);
void gr_visit_heightfield(const gr_heightfield *field, const gr_probe *probe, gr_piece_visitor *visit,
                          void *context);

// As a mesh tree would store them. The cell at (column, row) has the triangle
// 2 * (row * (columns - 1) + column) and the one after it.
uint32_t gr_heightfield_bends(const gr_heightfield *field, uint32_t triangle);

// A convex shape counts as a compound of itself.
static inline uint32_t gr_child_count(const gr_shape *shape) {
    return shape->type == GR_SHAPE_COMPOUND ? shape->compound->child_count : 1;
}

static inline gr_compound_child gr_child_at(const gr_shape *shape, uint32_t index) {
    return shape->type == GR_SHAPE_COMPOUND
               ? shape->compound->children[index]
               : (gr_compound_child){.shape = *shape, .transform = gr_transform_identity()};
}
