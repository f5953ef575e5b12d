// Makes an ordinary model into a plant: one that sways, and that is a billboard from far away.
#pragma once

#include "compile/stages.h"

// Each of a plant's parts has a mesh of its own, in model space.

// sway.c

// Gives every vertex its weights. Materials that are cut out, or that lie mostly on open sheets, are leaves.
void gr_add_sway(gr_arena *arena, gr_model *model, gr_aabb bounds, const bool *cut_out);

// The weight of a point at that height, which stays 0 from the model's origin down.
uint8_t gr_trunk_weight(gr_aabb bounds, float y);

// The nearest level without its leaves.
gr_joined_surface gr_join_wood(gr_arena *arena, const gr_model *model);

// billboard.c

enum { GR_BILLBOARD_TRIANGLES = 14 };

typedef struct gr_billboard {
    gr_mesh mesh;
    gr_image atlas;
} gr_billboard;

// Of the nearest level.
gr_billboard gr_make_billboard(gr_arena *arena, const gr_model *model, gr_aabb bounds);

// portrait.c

// A rectangle in model space, which is seen from the side that cross(down, right) points to.
typedef struct gr_card {
    gr_vec3 corner; // top left
    gr_vec3 right, down;
} gr_card;

// For each material, its base colour's image, or one with no pixels.
gr_image *gr_decode_base_colors(gr_arena *arena, const gr_model *model);

// The nearest level's base colours, darker in hollows, in a parallel view through the card, as a square
// picture. `depth` gets how far in front of the card the seen surface lies, on average.
gr_image gr_draw_portrait(gr_arena *arena, const gr_model *model, const gr_image *images, gr_card card,
                          uint32_t side, float *depth);
