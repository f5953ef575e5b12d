// What some pieces cover when seen from the side, on a grid, and how far each place is from that.
#pragma once

#include "rig/segment/view.h"

typedef struct gr_shadow {
    gr_vec2 origin;
    float cell;
    int32_t columns, rows;
    float *distances; // in cells; 0 where it is covered
} gr_shadow;

// An empty grid with about `rows` cells over the box's height, and a margin around it.
gr_shadow gr_make_shadow(gr_arena *arena, gr_aabb box, int32_t rows);

// Covers every cell that the piece touches, so that a ribbon with no thickness shows too.
void gr_shade_piece(gr_shadow *shadow, const gr_side_view *view, uint32_t piece);

// Brings the distances up to date with what has been shaded.
void gr_spread_shadow(gr_shadow *shadow);

// In metres, to within a cell.
float gr_shadow_distance(const gr_shadow *shadow, gr_vec2 point);
