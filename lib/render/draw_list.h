// What a world looks like at one moment, as a list of meshes and lights. No GL: the picture, the shadows and
// both kinds of picking are all made from this list, and an engine's own renderer would start the same way.
#pragma once

#include <grouser/animation.h>
#include <grouser/foliage.h>
#include <grouser/render.h>

#include "base/arena.h"
#include "render/pointer_map.h"
#include "render/view.h"

// A transform that may also scale.
typedef struct gr_scaled_transform {
    gr_mat3 axes;
    gr_vec3 origin;
} gr_scaled_transform;

static inline gr_vec3 gr_place_point(gr_scaled_transform place, gr_vec3 point) {
    return gr_add(gr_mat3_apply(place.axes, point), place.origin);
}

// From an entity's model space to the world.
gr_scaled_transform gr_entity_placement(const gr_world *world, gr_entity entity, const gr_entity_view *view,
                                        float blend);

// `inner` first, then `outer`.
gr_scaled_transform gr_place_within(gr_scaled_transform outer, gr_transform inner);

typedef struct gr_draw {
    gr_entity entity;
    const gr_mesh *mesh;
    gr_material material;       // with the entity's colour in it
    const gr_texture *textures; // that the material counts in
    gr_scaled_transform place;  // for a link, from rig space
    gr_aabb bounds;             // in the world

    // The mesh is a link, and is drawn once for each of the track's.
    const gr_track *track;
    const gr_vec2 *samples;

    // The mesh has weights, and a clip is playing. `at_rest` is for finding its bind pose.
    const gr_bone_matrix *skinning, *at_rest;

    // The mesh is of a plant or of foliage, and is drawn once for each of these, after `place`'s axes and
    // before its origin. Picking takes a plant at rest.
    const gr_plant *plants;
    uint32_t plant_count;
    gr_vec3 offset; // of the mesh in its model
    gr_aabb figure; // the bounds of its model, after those axes

    const gr_terrain_blend *blend; // or NULL
    const gr_heightfield *field;   // that it lies over

    float dirt, wetness;
    gr_plane ground; // that dirt climbs from, scaled so that the top of the model is at 1
    float checker;   // the size of the faint squares that show the scale of a plain shape; 0 for none
    float tile;      // the size of a texture that is laid on from above, as on terrain; 0 to use the UVs
} gr_draw;

static inline uint32_t gr_instance_count(const gr_draw *draw) {
    return draw->track ? draw->track->link_count : draw->plants ? draw->plant_count : 1;
}

typedef struct gr_placed_light {
    gr_light light;
    gr_vec3 position, direction;
} gr_placed_light;

typedef GR_ARRAY(gr_draw) gr_draws;

typedef struct gr_draw_list {
    gr_draws draws;
    GR_ARRAY(gr_placed_light) lights;
} gr_draw_list;

// Meshes that are made here, for shapes and terrain, are kept in `meshes` from one frame to the next.
gr_draw_list gr_list_draws(gr_arena *arena, gr_pointer_map *meshes, const gr_world *world,
                           const gr_frame_def *frame);

// plant_draws.c

// Makes the draw of an entity's model sway, and its bounds hold that.
void gr_sway_draw(gr_arena *arena, const gr_world *world, const gr_model *model, gr_scaled_transform whole,
                  gr_draw *draw);

// Foliage is not in the list, since each view has its own. These last until the next call.
gr_draws gr_list_foliage(gr_arena *arena, const gr_world *world, const gr_frame_def *frame,
                         const gr_mat4 *view, const gr_sight *sight, bool shadows);

// primitives.c

gr_mesh gr_box_mesh(gr_arena *arena);
gr_mesh gr_sphere_mesh(gr_arena *arena);
// Around Y, with open ends.
gr_mesh gr_tube_mesh(gr_arena *arena);

// terrain_draws.c

// Adds a copy of `draw` for each chunk, at the detail that its distance from the eye calls for.
void gr_list_terrain(gr_arena *arena, gr_pointer_map *meshes, const gr_heightfield *field,
                     gr_transform transform, const gr_frame_def *frame, gr_draw draw, gr_draw_list *list);
