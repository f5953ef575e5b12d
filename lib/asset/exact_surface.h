// What exact rays meet: a model's nearest level, or its armour and running gear, in pieces that each move as
// one. A ray is taken into each piece's rest space, so nothing is rebuilt when a turret or a wheel turns.
//
// A pack does not store it. Its trees would be several times the size of the meshes that they are built from.
#pragma once

#include <grouser/model.h>

#include "base/arena.h"

// What a hit says of a triangle.
typedef struct gr_exact_label {
    const char *name;
    const gr_part *part;
    const gr_material *material;
} gr_exact_label;

// The links between two wheels. They move with the first wheel at `start`, and ever more with the second
// toward `start + span`. Both are in the side view. A wheel is GR_NONE where the chain follows none.
typedef struct gr_exact_span {
    int32_t wheels[2];
    gr_vec2 start, span;
} gr_exact_span;

typedef struct gr_exact_piece {
    gr_mesh_tree mesh;     // in model space at rest; its tags count labels
    const gr_vec2 *uvs;    // for each vertex, or NULL
    const gr_part *part;   // one of its parts, which all move alike
    uint32_t carrier;      // of the body: the joint that turns it, counted from 1; or 0
    gr_exact_span stretch; // of links
} gr_exact_piece;

struct gr_exact_surface {
    const gr_exact_piece *pieces;
    const gr_exact_label *labels;
    uint32_t piece_count, label_count;
    gr_box_tree tree; // its leaves count pieces, and hold them wherever they can move to
};

// exact_surface.c

typedef GR_ARRAY(const gr_part *) gr_exact_parts;

// The parts that a model's surface is made of, in the order of its labels.
gr_exact_parts gr_list_exact_parts(gr_arena *arena, const gr_model *model);

// `meshes` stands in for the model's own, with the positions, indices and first UVs of those parts. The
// surface points into the model, but not into these. It fails if the model is absurdly large.
gr_status gr_build_exact_surface(gr_arena *arena, const gr_model *model, const gr_mesh *meshes,
                                 const gr_exact_surface **surface, gr_error *error);

// exact_reach.c

// For each piece, a box that holds it in every pose, in `arena`.
gr_aabb *gr_measure_reaches(gr_arena *arena, const gr_model *model, const gr_exact_piece *pieces,
                            uint32_t count);
