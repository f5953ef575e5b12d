// Turns one rigid, modelled track into a chain and a single link that repeats along it.
// Everything here is in rig space, or in its side view (grouser/rig.h).
#pragma once

#include <grouser/model.h>

#include "geometry/track/tread.h"
#include "rig/hints.h"

enum { GR_MIN_LINKS = 3, GR_MAX_LINKS = 2048, GR_MAX_SEGMENTS = 64 };

// Where some triangles get their normals, UVs, colours and material.
typedef struct gr_cut_surface {
    const gr_mesh *mesh;
    gr_quat rotation; // from the mesh to rig space
} gr_cut_surface;

typedef struct gr_cut_triangle {
    gr_vec3 corners[3]; // in the order of the mesh's indices
    uint32_t surface;
    uint32_t triangle; // within that surface's mesh
    uint32_t piece;    // any number that the triangles of one welded, connected piece share
} gr_cut_triangle;

typedef struct gr_cut_geometry {
    const gr_cut_surface *surfaces;
    const gr_cut_triangle *triangles;
    uint32_t surface_count, triangle_count;
} gr_cut_geometry;

enum { GR_ROOF_COLUMNS = 96 };

// The top of the body above a line along the vehicle.
typedef struct gr_roof {
    float x, front, rear;
    float heights[GR_ROOF_COLUMNS]; // in the middle of each column; -FLT_MAX where there is no body
} gr_roof;

static inline float gr_roof_column_z(const gr_roof *roof, int column) {
    return gr_lerp(roof->front, roof->rear, ((float)column + 0.5f) / GR_ROOF_COLUMNS);
}

// Fills in a roof's heights. It is called only for a track that lacks a run.
typedef struct gr_roof_source {
    void (*trace)(const void *user, gr_roof *roof);
    const void *user;
} gr_roof_source;

// A track may be cut in more than one way, for a judge to choose from.
typedef enum gr_cut_way {
    GR_CUT_AS_FOUND,
    GR_CUT_WHOLE,   // a solid has no guard
    GR_CUT_GUARDED, // it has one from the first difference, however little there is in all
    GR_CUT_TRIMMED, // it has spurs or side plates, which stay on the body
    GR_CUT_FILLED,  // a ring that is thicker at its ends is a solid, whose panels are what the link lacks
                    // there
    GR_CUT_SMOOTH,  // what seems to repeat along a belt is only its corners or its joints
    GR_CUT_SHORT,   // it is too uneven, or its runs too short, for the long link that its paint would like
    GR_CUT_WAYS
} gr_cut_way;

typedef struct gr_cut_input {
    const char *name;     // for messages: "the left track"
    gr_location location; // for messages
    gr_cut_geometry source;
    gr_paint_source paint; // a link is a whole number of the paint's repeats
    gr_track_kind kind;    // only GR_TRACK_SOLID is taken on trust; the others are told apart here

    gr_aabb box;         // of all of the source, with any guard
    gr_roof_source roof; // may be empty
    gr_cut_way way;
    bool sculpted; // shreds of its wheels cling to it
    float grain;   // the edge of a voxel, if it is a ring of those; else 0
    float pitch;   // of such a ring's tread, or 0

    // The modelled wheels, in any order, with everything but chain_radius filled in.
    const gr_wheel *wheels;
    uint32_t wheel_count;

    const gr_rig_hints *hints; // its links, bends, points and spans apply here
    uint32_t index, count;     // which of the vehicle's tracks this is, from the left
    const gr_track *twin;      // the one across from it, if that has been cut

    // A link to use in place of a cut one, unless it has no triangles. It may lie anywhere along any axes,
    // and is scaled to the track's width. Its materials are the vehicle's.
    gr_cut_geometry link;
} gr_cut_input;

typedef struct gr_cut_track {
    gr_track track;                 // all but quality.leftovers and quality.leftover_position
    uint32_t *wheel_places;         // for each wheel of the input, its index in track.wheels
    bool worth_trying[GR_CUT_WAYS]; // other ways, should this one be faulted

    gr_mesh *link_meshes; // in link space, one for each material
    uint32_t link_mesh_count;

    gr_mesh *panel_meshes; // in rig space: what stays on the body, as the sides of a solid track do
    uint32_t panel_mesh_count;

    // For the preview.
    gr_outline contour;
    gr_vec2 *source_edges; // two points for each
    uint32_t source_edge_count;
} gr_cut_track;

// The result lives in `arena`. False after reporting an error.
bool gr_cut(gr_arena *arena, const gr_cut_input *input, gr_cut_track *cut, gr_diagnostics *diagnostics);
