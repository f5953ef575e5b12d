// An artist's level, taken apart into objects that each have a place, and the models that they share.
#pragma once

#include "compile/source/source.h"

typedef struct gr_layout_object {
    const char *name; // as in the file, where it need not be unique
    int32_t parent;
    gr_transform transform; // from its parent's, which hands down no scale
    gr_vec3 scale;
    int32_t piece; // GR_NONE if it has no mesh
    bool hidden;
    bool only_collides;      // its name marks it as a collider, and no object owns it
    const gr_camera *camera; // or NULL. A value that the file does not give is 0
    const gr_light *light;   // or NULL
    gr_value properties;
} gr_layout_object;

// What one model is made from: the meshes of the first object that has it, with their colliders and levels.
typedef struct gr_layout_piece {
    const gr_source *source;
    uint32_t node;
    GR_ARRAY(uint32_t) instances;
    gr_affine to_model; // from the file's space
} gr_layout_piece;

// In metres with Y up. Parents come before their children.
typedef struct gr_layout {
    GR_ARRAY(gr_layout_object) objects;
    GR_ARRAY(gr_layout_piece) pieces;
} gr_layout;

// `adjust` turns and scales the whole level about its origin. The layout points into the source.
gr_layout gr_split_layout(gr_arena *arena, const gr_source *source, gr_mat3 adjust);

// A source that holds nothing but the piece, in its saved pose.
gr_source gr_source_of_piece(gr_arena *arena, const gr_layout_piece *piece);
