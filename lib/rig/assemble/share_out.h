// Shares a model's triangles out among its body, wheels and tracks, and makes the parts of each.
#pragma once

#include <grouser/model.h>

#include "base/arena.h"
#include "rig/cut/cut.h"
#include "rig/find/layout.h"

typedef struct gr_owner {
    gr_part_role role;        // GR_PART_LINK for a track's own triangles
    int32_t track, wheel;     // the wheel as the layout counts it; with no track, a tyre
    float x;                  // of its track or tyre, in rig space
    bool freed;               // it was cut out of another piece
    gr_vec2 axle, whole_half; // of a wheel that lacks a side, in rig space
} gr_owner;

// Indices of owners. The body is 0.
typedef struct gr_claim {
    uint32_t owner;
    uint32_t other; // of a wheel that runs through two tracks; else 0
} gr_claim;

typedef struct gr_shares {
    const gr_model *model;
    const gr_soup *soup;
    const gr_rig_layout *layout;
    gr_transform frame; // from rig space to model space
    GR_ARRAY(gr_owner) owners;
    gr_claim *claims; // on each triangle of the soup
} gr_shares;

gr_shares gr_share_out(gr_arena *arena, const gr_model *model, const gr_soup *soup,
                       const gr_rig_layout *layout);

// A track's own triangles, in rig space.
gr_cut_geometry gr_track_geometry(gr_arena *arena, const gr_shares *shares, uint32_t track);

// Replaces the model's meshes and parts with those of its body, its wheels and each track's link.
void gr_make_parts(gr_arena *arena, const gr_shares *shares, const gr_cut_track *cuts, gr_model *model);

// seal.c

// The triangles of one part that have one claim on them.
typedef struct gr_lot {
    gr_claim claim;
    gr_owner owner; // the claim's
    bool whole;     // it is all of its mesh
    GR_ARRAY(uint32_t) indices;
} gr_lot;

typedef struct gr_cut_edge {
    uint32_t low, high; // numbers of positions
    uint32_t from, to;  // vertices, in the order of the triangle
    uint32_t lot;
} gr_cut_edge;

typedef GR_ARRAY(gr_cut_edge) gr_cut_edges;

// The edges that just two triangles share, of different lots, one of them freed. They come in pairs, one for
// each triangle. `places` is from gr_number_positions.
gr_cut_edges gr_find_cut_edges(gr_arena *arena, const gr_lot *lots, uint32_t lot_count,
                               const uint32_t *places);

// Adds triangles to the lots of a mesh, to close the holes where freed wheels or tracks were cut from the
// others.
void gr_seal_cuts(gr_arena *arena, const gr_mesh *mesh, gr_lot *lots, uint32_t lot_count);

// ragged.c

// Moves the edge of each hubcap onto a circle about its axle, and the edge that a belt left on the hull into
// that belt. The mesh gets positions of its own.
void gr_even_cuts(gr_arena *arena, gr_mesh *mesh, gr_transform to_rig, const gr_lot *lots, uint32_t lot_count,
                  const gr_cut_track *tracks);

// The mesh with a back to each face, so that no hole in it is see-through. If there are rooms, which are in
// rig space, only faces that reach into one get it.
gr_mesh gr_line_mesh(gr_arena *arena, const gr_mesh *mesh, gr_transform to_rig, const gr_aabb *rooms,
                     uint32_t room_count);

// roof.c

// Fills in the heights of a roof that has its line.
void gr_trace_roof(const gr_shares *shares, gr_roof *roof);

// The same, for the cutter to call.
gr_roof_source gr_roof_of_body(const gr_shares *shares);

// headroom.c

// Gives less upward travel to wheels that have the default, and would lift the belt through the body.
void gr_keep_under_fenders(const gr_shares *shares, gr_rig *rig);

// halve.c

// What lies behind the plane, with attributes interpolated at the cut, which is left open.
gr_mesh gr_mesh_behind(gr_arena *arena, const gr_mesh *mesh, gr_plane plane);

// That, and a copy of it which is turned half way round a line in the plane.
gr_mesh gr_mesh_doubled(gr_arena *arena, const gr_mesh *mesh, gr_vec3 normal, gr_vec3 point, gr_vec3 axis);
