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

static inline gr_heights gr_join_heights(gr_heights a, gr_heights b) {
    return (gr_heights){gr_min(a.low, b.low), gr_max(a.high, b.high)};
}

// Rounded outward.
static inline gr_occluder_span gr_span_within(gr_aabb bounds, gr_heights heights) {
    float step = gr_aabb_size(bounds).y / UINT8_MAX;
    return (gr_occluder_span){(uint8_t)gr_clamp((heights.low - bounds.min.y) / step, 0, UINT8_MAX),
                              (uint8_t)gr_clamp((heights.high - bounds.min.y) / step + 1.0f, 0, UINT8_MAX)};
}

static inline bool gr_is_wide_as_ground(gr_vec3 size) {
    return gr_min(size.x, size.z) > 2 * GR_OCCLUSION_CELL;
}

typedef GR_ARRAY(gr_aabb) gr_box_list;

// shells.c

// A connected set of triangles. An edge is open unless it is run as often one way as the other.
typedef struct gr_occluder_shell {
    gr_occluder_soup corners;
    gr_occluder_soup open_edges; // two ends each
    gr_box_list holes;           // the bounds of each that has been patched
    gr_aabb bounds;
    float rim; // its highest open edge that has not been, or -FLT_MAX
} gr_occluder_shell;

typedef GR_ARRAY(gr_occluder_shell) gr_shells;

typedef struct gr_shelled_mesh {
    gr_shells *levels;
    uint32_t level_count; // 0 if any level has nothing opaque
    gr_aabb bounds;
} gr_shelled_mesh;

gr_shelled_mesh gr_find_shells(gr_arena *arena, const gr_occluder_shape *shape);

// Adds triangles that close it above a height.
void gr_patch_shell(gr_arena *arena, gr_occluder_shell *shell, float highest_rim);

// columns.c

typedef struct gr_columns {
    gr_aabb bounds; // of the mesh
    gr_vec2 corner, step;
    uint32_t columns, rows;
    gr_heights *inner; // solid all across the column, at every level
    gr_heights *outer; // holds all of those solids that is in the column
    float rim;         // no solid is open above this height; -FLT_MAX if all are closed
    gr_box_list holes; // nor anywhere else, but within these
} gr_columns;

// Up to but not including the ends.
typedef struct gr_column_rectangle {
    uint32_t x, z, end_x, end_z;
} gr_column_rectangle;

// It may patch the shells.
gr_columns gr_find_columns(gr_arena *arena, const gr_shelled_mesh *mesh);

// Of the widest open shell of each level. `inner` is empty unless they all cover the column and face up.
gr_columns gr_find_covered_columns(gr_arena *arena, const gr_shelled_mesh *mesh);

gr_aabb gr_box_of_columns(const gr_columns *grid, gr_column_rectangle rectangle, gr_heights heights);

// sheet.c

// A rectangle of an open mesh, cut into squares. Zeroed if there is none.
typedef struct gr_sheet {
    gr_aabb bounds;
    uint32_t columns, rows;
    const uint16_t *lowest;  // of each square, as a share of the bounds; NULL if it is nearly flat
    gr_occluder_span *spans; // up to the highest of each
} gr_sheet;

gr_sheet gr_find_sheet(gr_arena *arena, gr_arena *scratch, const gr_shelled_mesh *mesh);

// prisms.c

typedef struct gr_fitted_solid {
    gr_aabb bounds;
    float rim;
    gr_box_list prisms, holes;
    gr_occluder_span *spans; // over the bounds
    uint32_t columns, rows;
    gr_sheet sheet;
} gr_fitted_solid;

gr_fitted_solid gr_fit_solid(gr_arena *arena, const gr_occluder_shape *shape);

// ground.c

enum { GR_MAX_FLOOR_LEVELS = 16 };

// Level n has the lowest sample of each block of 2^n by 2^n cells of a terrain, or squares of a sheet.
typedef struct gr_floors {
    gr_ground ground;
    gr_vec3 scale; // of level 0, which is empty for flat ground
    struct gr_floor_level {
        const uint16_t *lowest;
        uint32_t columns, rows;
    } levels[GR_MAX_FLOOR_LEVELS];
} gr_floors;

gr_floors gr_make_floors(gr_arena *arena, gr_ground ground);

// `ground` is where the sheet lies.
gr_floors gr_make_sheet_floors(gr_arena *arena, gr_ground ground, const gr_sheet *sheet);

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
void gr_choose_prisms(gr_arena *arena, const gr_floors *floors, const gr_occlusion *baked,
                      gr_prism_list nearby, gr_vec2 center, gr_prism_list *chosen);
