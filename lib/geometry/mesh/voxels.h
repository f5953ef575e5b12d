// Surfaces as the cubes that they pass through, for asking what touches what.
#pragma once

#include <grouser/math.h>

#include "base/arena.h"

// What is in a picture or a grid, and how finely.
typedef struct gr_framing {
    gr_aabb box;
    float pixel;
} gr_framing;

enum { GR_VOXEL_REACH = 3 };

typedef GR_ARRAY(int32_t) gr_voxel_list;

// Cubes the size of a framing's pixels, each with the marks of the surfaces that pass through it.
typedef struct gr_voxels {
    gr_framing framing;
    int32_t row, layer; // the steps in Y and Z
    int32_t layers;
    uint8_t *cells;
    gr_voxel_list filled;
} gr_voxels;

gr_voxels gr_make_voxels(gr_arena *arena, gr_framing framing);
void gr_fill_voxels(gr_arena *arena, gr_voxels *voxels, const gr_vec3 corners[3], uint8_t mark);

// GR_NONE outside the framing.
int32_t gr_voxel_at(const gr_voxels *voxels, gr_vec3 point);
gr_vec3 gr_voxel_center(const gr_voxels *voxels, int32_t cell);

// Whether any cell within `reach` steps, at most GR_VOXEL_REACH, has a mark.
bool gr_voxel_is_near(const gr_voxels *voxels, int32_t cell, int32_t reach, uint8_t mark);

// The cells with `mark` that are joined to a seed. They get the mark `reached` as well.
gr_voxel_list gr_flood_voxels(gr_arena *arena, gr_voxels *voxels, int32_t seed, uint8_t mark,
                              uint8_t reached);

static inline size_t gr_voxel_count(const gr_voxels *voxels) {
    return (size_t)voxels->layer * (size_t)voxels->layers;
}
