// Many meshes as one bare surface, for the work that needs no attributes: bounds, colliders and flaws.
#pragma once

#include <grouser/model.h>

#include "base/arena.h"

// Start with `gr_joined_surface surface = {.arena = arena};`.
typedef struct gr_joined_surface {
    gr_arena *arena;
    GR_ARRAY(gr_vec3) positions;
    GR_ARRAY(uint32_t) indices;
    GR_ARRAY(uint32_t) nodes; // one a triangle
} gr_joined_surface;

// A set of GR_PART_* roles.
enum {
    GR_ROLES_BODY = 1 << GR_PART_BODY,
    GR_ROLES_LINK = 1 << GR_PART_LINK,
    GR_ROLES_ALL = (2 << GR_PART_TYRE) - 1
};

void gr_add_to_surface(gr_joined_surface *surface, const gr_mesh *mesh, gr_transform transform,
                       uint32_t node);

// The nearest level's parts of these roles, in model space, with every link in its place.
gr_joined_surface gr_join_parts(gr_arena *arena, const gr_model *model, unsigned roles);

static inline gr_vec3 gr_surface_corner(const gr_joined_surface *surface, uint32_t triangle,
                                        uint32_t corner) {
    return surface->positions.items[surface->indices.items[3 * (size_t)triangle + corner]];
}

// Of the triangles, which need not use every position.
gr_aabb gr_surface_bounds(const gr_joined_surface *surface);

// For each vertex, a number that it shares with those of the same node at the same position.
uint32_t *gr_number_surface_places(gr_arena *arena, const gr_joined_surface *surface);

// Gives each triangle the number of its piece: the triangles that share places with each other. Returns how
// many pieces there are.
uint32_t gr_label_surface_pieces(gr_arena *arena, const gr_joined_surface *surface, const uint32_t *places,
                                 uint32_t *labels);
