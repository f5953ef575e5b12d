// The coding of meshes: what its encoder and its decoder share.
//
// Hard edges and UV seams split a model's vertices, often into two or three for each position. So triangles
// are first stored between positions alone, where they form whole surfaces that meshoptimizer's index codec
// does well on. One byte a triangle then says which of a position's vertices each corner takes.
//
// Every value is a few integers on a grid, and is predicted from the triangle in which it first appears:
// from its other two corners, and from the parallelogram across their edge (Touma and Gotsman, 1998) or,
// for a normal, the triangle's own. A byte says which prediction each integer takes and whether it is exact,
// as it very often is on machined shapes. All streams are whole bytes, so that zstd finds repeated parts.
#pragma once

#include <grouser/pack.h>

#include "base/common.h"

// A corner makes a new vertex, or takes one of its position's latest few.
enum { GR_CORNER_CHOICES = 6, GR_NEW_VERTEX = 0 };

// Each of three predictions is either exact or has a remainder.
enum { GR_PREDICTIONS = 3, GR_VALUE_MODES = 2 * GR_PREDICTIONS };

// A remainder's first byte is the whole of it, or its high bits and then one more byte, or then four more.
enum { GR_SHORT_REMAINDERS = 192, GR_LONG_REMAINDER = 255 };

// An exponent says that floats are integers times that power of two; this one, that they are their own bits.
enum { GR_FLOAT_BITS = 127, GR_LEAST_EXPONENT = -126, GR_GREATEST_EXPONENT = 64 };

enum { GR_OCTAHEDRAL_ONE = 127 };

// Up to three integers. Sums wrap.
typedef struct gr_grid_value {
    uint32_t at[3];
} gr_grid_value;

// The earlier items that predict a new one, counted from 1. Item 0 is all zeros.
typedef struct gr_predictors {
    uint32_t a, b, opposite;
    uint32_t triangle;
} gr_predictors;

// The last triangle's other corners, for an item.
typedef struct gr_latest_corner {
    uint32_t next, previous;
} gr_latest_corner;

// Finds each item's predictors. False unless the indices use exactly `count` items, in order of first use.
// `latest` is room for `count` items.
bool gr_find_predictors(const uint32_t *indices, uint32_t triangle_count, uint32_t count,
                        gr_predictors *predictors, gr_latest_corner *latest);

// What the third prediction needs, if it is to be a triangle's normal. Positions count from 1.
typedef struct gr_facets {
    const uint32_t *corners;
    const gr_grid_value *positions;
} gr_facets;

gr_grid_value gr_facet_normal(const gr_facets *facets, uint32_t triangle);

static inline gr_grid_value gr_parallelogram(const gr_grid_value *values, gr_predictors from) {
    gr_grid_value sum;
    for (int i = 0; i < 3; i++) {
        sum.at[i] = values[from.a].at[i] + values[from.b].at[i] - values[from.opposite].at[i];
    }
    return sum;
}

// Directions lie on an octahedron that is unfolded into a square (Meyer and others, 2010). Zero becomes +Z.
gr_grid_value gr_fold_direction(double x, double y, double z);

static inline gr_vec3 gr_unfold_direction(gr_grid_value value) {
    float x = (float)(int32_t)value.at[0];
    float y = (float)(int32_t)value.at[1];
    float z = GR_OCTAHEDRAL_ONE - fabsf(x) - fabsf(y);
    float under = gr_max(-z, 0.0f);
    gr_vec3 direction = gr_v3(x - copysignf(under, x), y - copysignf(under, y), z);
    return gr_scale(direction, 1.0f / gr_length(direction));
}

uint64_t gr_mesh_workspace_size(const gr_mesh *counts);

// Writes to those arrays that are not NULL. False unless the bytes are a valid mesh with these counts.
bool gr_decode_mesh(const uint8_t *data, size_t size, uint32_t attributes, const gr_mesh *into, void *workspace);
