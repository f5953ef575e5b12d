// The stages of finding a turret and a gun. They work in rig space, on whole pieces of the body:
//
//   survey    the pieces, and what their names say
//   unweld    cuts out what may be a turret or a barrel; a cut that leads nowhere leaves no trace
//   touches   which pieces touch, and how much of each can be seen
//   barrel    tries each tube as the main gun; barrel_evidence scores it
//   shell     tries each large piece as the turret's, with all that stands on it; shell_evidence scores it
//   ring      what a turret turns about
//   gun       what elevates with the barrel, and about what
//   stops     how far each turns
#pragma once

#include "geometry/mesh/voxels.h"
#include "rig/find/aspect.h"
#include "rig/turret/turret.h"

// What the name of a piece's node suggests, or the name of one above it.
typedef enum gr_naming { GR_NAMED_NOTHING, GR_NAMED_TURRET, GR_NAMED_GUN } gr_naming;

typedef struct gr_column_top {
    int32_t column;
    float height;
} gr_column_top;

typedef struct gr_piece_facts {
    uint32_t node;
    uint32_t surface; // the same for pieces that were cut from each other
    gr_naming naming;
    bool plant;           // it is named as a part of an earth-mover
    gr_voxel_list border; // those of its cells that are beside another piece, if `has_border`
    bool has_border;
    gr_voxel_list cells;
    GR_ARRAY(gr_column_top) tops; // the highest of them in each column
    uint32_t seen;                // how many of its cells show from above, the sides or the ends
    float foot;                   // the height of the lowest of those, or its top if none does
    float waterline;              // that, or the height of the deck round it if it is sunk in the hull
} gr_piece_facts;

typedef struct gr_piece_touch {
    uint32_t pieces[2];
    float weight;
    float top; // the height of its highest cell
} gr_piece_touch;

// The pieces in a cell are a linked list, the last piece first.
typedef struct gr_tenant {
    uint32_t piece, next;
} gr_tenant;

typedef struct gr_upperworks {
    gr_arena *arena;
    const gr_model *model;
    gr_vec3 size; // of the running gear
    gr_pieces pieces;
    gr_side_view view;
    gr_piece_facts *facts;    // of each piece
    uint32_t hull;            // the broadest piece, and a low one for choice
    float nose;               // the least Z of that or of the tracks
    float reach;              // likewise, of all that is low down on the middle line
    GR_ARRAY(uint32_t) bones; // named nodes with no mesh on them or beneath them
    const gr_naming *namings; // of each node
    gr_voxels voxels;
    float cell;
    uint32_t *first_tenants; // of each cell, counted from 1
    GR_ARRAY(gr_tenant) tenants;
    GR_ARRAY(gr_piece_touch) touches; // the firmest first
} gr_upperworks;

// From 0 to 1: how clearly a bucket or a blade is held out ahead.
static inline float gr_has_implement(const gr_upperworks *works) {
    return gr_fade((works->nose - works->reach) / works->size.z, 0.15f, 0.35f);
}

// Two directions square to a line that is not upright, and the line: X is level, and Z is `along`.
static inline gr_mat3 gr_axes_along(gr_vec3 along) {
    gr_vec3 level = gr_normalize(gr_v3(along.z, 0.0f, -along.x));
    return gr_mat3_columns(level, gr_cross(along, level), along);
}

// A piece's bounds along some axes.
gr_aabb gr_box_along(const gr_pieces *pieces, uint32_t piece, gr_mat3 axes);

// A node's origin in rig space.
static inline gr_vec3 gr_origin_of_node(const gr_upperworks *works, uint32_t node) {
    return gr_untransform_point(works->model->rig->frame, works->model->nodes[node].rest.position);
}

// The topmost bone with such a name whose origin is in a box, or GR_NONE.
static inline int32_t gr_find_bone(const gr_upperworks *works, gr_naming naming, gr_aabb box) {
    for (uint32_t i = 0; i < works->bones.count; i++) {
        gr_vec3 origin = gr_origin_of_node(works, works->bones.items[i]);
        if (works->namings[works->bones.items[i]] == naming &&
            gr_aabb_contains(box, gr_aabb_between(origin, origin))) {
            return (int32_t)works->bones.items[i];
        }
    }
    return GR_NONE;
}

// survey.c

gr_upperworks gr_survey_upperworks(gr_arena *arena, const gr_model *model, const gr_soup *body);

// naming.c

gr_naming *gr_name_upperworks(gr_arena *arena, const gr_model *model); // of each node

// As a part of an earth-mover's or a robot's arm.
bool gr_is_named_as_implement(const char *name);

// unweld.c

gr_pieces gr_unweld_upperworks(gr_arena *arena, gr_pieces pieces, gr_vec3 size);

// The direction that a piece's faces are most nearly parallel to.
gr_vec3 gr_grain_of_piece(const gr_pieces *pieces, uint32_t piece);

// touches.c

// Fills in the cells, what is seen, the hull and the touches.
void gr_find_touches(gr_upperworks *works);

// Whether a cell has any piece whose flag is `wanted`.
bool gr_cell_has(const gr_upperworks *works, int32_t cell, const bool *flags, bool wanted);

typedef enum gr_allegiance { GR_UNDECIDED, GR_STAYS, GR_TURNS } gr_allegiance;

// Gives each undecided piece the allegiance of what it is most firmly joined to, directly or through others.
// What touches nothing that is decided turns if its middle lies in `nearby`. Returns which pieces turn.
bool *gr_settle_allegiance(const gr_upperworks *works, gr_allegiance *sides, gr_aabb nearby);

// The middles of the cells where the flagged pieces touch the rest, or just those of the rest in `among`.
typedef GR_ARRAY(gr_vec3) gr_bearing;
gr_bearing gr_find_bearing(const gr_upperworks *works, const bool *turns, const bool *among);

// Whether a piece lies to one side, and another is its mirror image. Two halves that meet do not count.
bool gr_has_twin_across(const gr_upperworks *works, uint32_t piece);

// heights.c

// Fills in each piece's tops.
void gr_find_tops(const gr_upperworks *works);

// For each column of cells, the height of the highest piece that is not flagged.
float *gr_map_heights(const gr_upperworks *works, const bool *turns);
float gr_height_at(const gr_upperworks *works, const float *heights, gr_vec3 point);

// barrel.c

typedef struct gr_barrel {
    bool *pieces;  // NULL if there is none
    uint32_t tube; // the longest of them
    int32_t bone;
    gr_vec3 muzzle, direction;
    float radius;
    float length; // from the muzzle to what it comes out of
    float whole_length;
    gr_tally evidence;
} gr_barrel;

// A barrel with a lower score than this is no gun, even in a turret.
#define GR_DOUBTFUL_GUN (-1.0f)

gr_barrel gr_find_barrel(const gr_upperworks *works);

static inline gr_vec3 gr_root_of_barrel(const gr_barrel *barrel) {
    return gr_add_scaled(barrel->muzzle, barrel->direction, -barrel->length);
}

// barrel_evidence.c

// Fills in its length, its bone and its evidence.
void gr_weigh_barrel(const gr_upperworks *works, gr_barrel *barrel);

// shell.c

typedef struct gr_ring {
    gr_vec3 center, axis;
    bool round; // the artist modelled it
} gr_ring;

typedef struct gr_shell {
    bool *pieces;   // all that turns; NULL if there is no turret
    uint32_t piece; // the one that it was grown from
    bool *bulky;    // its larger pieces, less the barrel
    gr_aabb bulk;   // of those
    gr_mat3 axes;   // upright, with Z along its gun
    gr_vec3 size;   // of its bulk along those
    float foot;
    int32_t bone;
    gr_ring ring;
    bool armed;
    bool own_node; // which holds nothing of the hull's
    gr_tally evidence;
    float rank; // among the pieces that were tried
} gr_shell;

// Of the running gear's width.
#define GR_NARROWEST_SHELL 0.12f

typedef GR_ARRAY(gr_shell) gr_ranked_shells;

// The likeliest first.
gr_ranked_shells gr_rank_shells(const gr_upperworks *works, const gr_barrel *barrel);

static inline bool gr_is_its_barrel(const gr_shell *shell, const gr_barrel *barrel, uint32_t piece) {
    return shell->armed && barrel->pieces[piece];
}

// shell_evidence.c

// Fills in its evidence and its rank.
void gr_weigh_shell(const gr_upperworks *works, const gr_barrel *barrel, gr_shell *shell);

// ring.c

gr_ring gr_find_ring(const gr_upperworks *works, const gr_shell *shell);

// gun.c

typedef struct gr_mounting {
    bool *pieces;
    gr_vec3 trunnions, axis;
} gr_mounting;

// The shell may have no pieces: the gun is then mounted in the hull.
gr_mounting gr_mount_gun(const gr_upperworks *works, const gr_barrel *barrel, const gr_shell *shell);

// stops.c. A range is the least angle and the greatest.

gr_vec2 gr_find_elevation(const gr_upperworks *works, const gr_barrel *barrel, const gr_shell *shell,
                          const gr_mounting *mounting);
gr_vec2 gr_find_traverse(const gr_upperworks *works, const gr_barrel *barrel, const gr_shell *shell);

// The share of the shell that is inside the hull at an angle, and is not at rest.
float gr_buried_share(const gr_upperworks *works, const gr_shell *shell, const float *heights, float angle);
