// A closed, counter-clockwise curve in the side view, measured off in equal steps called stations.
// A place on it is a station number, which may have a fraction and wraps round.
#pragma once

#include "asset/chain.h"

enum { GR_STATIONS = 2048 };

typedef struct gr_outline {
    gr_vec2 *points;
    uint32_t count;
} gr_outline;

typedef struct gr_contour {
    gr_vec2 points[GR_STATIONS];
    gr_vec2 along[GR_STATIONS]; // unit directions; gr_perp2 of one points into the loop
    float length, step;
    gr_vec2 min, max;
    uint16_t *nearest; // for each cell of a grid over the loop, a station near it plus one; found on demand
} gr_contour;

static inline uint32_t gr_station(int32_t index) { return (uint32_t)index % GR_STATIONS; }

// Station 0 is the polygon's first point. Directions are taken between the stations `reach` either side.
gr_contour *gr_make_loop(gr_arena *arena, gr_outline polygon, int32_t reach);

gr_vec2 gr_loop_point(const gr_contour *loop, float place);

// The direction of the chord from `reach` stations before a place to as many after it.
gr_vec2 gr_loop_direction(const gr_contour *loop, float place, float reach);

// The place whose normal passes through a point near the loop, from 0 up to GR_STATIONS.
float gr_loop_locate(const gr_contour *loop, gr_vec2 point);

// Where a point near the loop lies from it.
typedef struct gr_loop_offset {
    uint32_t station;
    gr_vec2 along; // the loop's direction there
    float depth;   // into the loop
} gr_loop_offset;

gr_loop_offset gr_offset_from_loop(const gr_contour *loop, gr_vec2 point);

// Replaces each station's value with the mean over a window about it, `width` stations wide.
void gr_blur_stations(float *values, float width);

// Sorts the values. The median of none is 0.
float gr_median(float *values, uint32_t count);
