// What the stages of baking hand to each other.
#pragma once

#include "base/common.h"
#include "compile/occlusion/bake.h"
#include "effects/occlusion/sight.h"

// The height above the ground of the eye that crests and prisms are chosen for. They hold for any other.
#define GR_USUAL_EYE_HEIGHT 2.2f

// Half the size of its bounds along another pair of axes.
static inline gr_vec2 gr_half_along(gr_map_rectangle footprint, gr_vec2 axis) {
    gr_vec2 turn = gr_turn_from_map(axis, footprint.axis);
    gr_vec2 half = footprint.half;
    return gr_v2(fabsf(turn.x) * half.x + fabsf(turn.y) * half.y,
                 fabsf(turn.y) * half.x + fabsf(turn.x) * half.y);
}

// Heights. It is empty unless low < high.
typedef struct gr_heights {
    float low, high;
} gr_heights;

// columns.c

typedef struct gr_columns {
    gr_aabb bounds; // of the mesh
    gr_vec2 corner, step;
    uint32_t columns, rows;
    gr_heights *inner; // solid all across the column, at every level
    gr_heights *outer; // holds all of those solids that is in the column
    float rim;         // no solid is open above this height; -FLT_MAX if all are closed
} gr_columns;

gr_columns gr_find_columns(gr_arena *arena, const gr_occluder_shape *shape);

// prisms.c

typedef struct gr_fitted_solid {
    gr_aabb bounds;
    float rim;
    GR_ARRAY(gr_aabb) prisms;
    gr_occluder_span *spans; // over the bounds
    uint32_t columns, rows;
} gr_fitted_solid;

gr_fitted_solid gr_fit_solid(gr_arena *arena, const gr_occluder_shape *shape);

// ground.c

enum { GR_MAX_FLOOR_LEVELS = 16 };

// Level n has the lowest sample of each block of 2^n by 2^n cells of a terrain.
typedef struct gr_floors {
    gr_ground ground;
    struct gr_floor_level {
        const uint16_t *lowest;
        uint32_t columns, rows;
    } levels[GR_MAX_FLOOR_LEVELS];
} gr_floors;

gr_floors gr_make_floors(gr_arena *arena, gr_ground ground);

// The ground under a footprint is drawn no lower, from within that distance. -FLT_MAX where there is none.
float gr_floor_under(const gr_floors *floors, gr_map_rectangle footprint, float distance);

// From how far it is sure that the ground covers a footprint up to `height`. 0 if it is not.
float gr_buried_within(const gr_floors *floors, gr_map_rectangle footprint, float height);

typedef GR_ARRAY(gr_crest) gr_crests;

// Adds the crests of the cell with that centre. `margin` is for rounding.
void gr_find_crests(gr_arena *arena, const gr_floors *floors, gr_vec2 center, float margin,
                    gr_crests *crests);

// cells.c

typedef GR_ARRAY(uint32_t) gr_prism_list;

// From how far it is large enough to matter.
float gr_reach_of_prism(const gr_prism *prism);

// Adds those of `nearby` that matter to the cell with that centre, nearest first.
void gr_choose_prisms(gr_arena *arena, const gr_floors *floors, const gr_prism *prisms, gr_prism_list nearby,
                      gr_vec2 center, gr_prism_list *chosen);
