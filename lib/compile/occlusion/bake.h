// Bakes a scene's static occlusion. effects/occlusion/sight.h says what the result means.
//
//   occluders.c  which entities can be relied on to hide things, and their opaque triangles
//   shells.c     such a mesh's connected pieces, and their holes
//   columns.c    where it is solid at every level of detail, as columns on a grid
//   prisms.c     a few upright boxes within those columns
//   sheet.c      how high and low it lies, if it is open and wide enough to be the ground
//   ground.c     how low the ground may be drawn, and the crests that hide what is behind them
//   cells.c      which prisms matter to each cell
//
// Each stage keeps only what it can prove solid, so that whatever it drops leaves more in sight.
#pragma once

#include <grouser/occlusion.h>

#include "compile/files.h"

// The opaque triangles of one level of detail, three corners each.
typedef GR_ARRAY(gr_vec3) gr_occluder_soup;

// What instances share. Its frame is upright: an instance may only turn it about Y, and move it.
typedef struct gr_occluder_shape {
    const gr_occluder_soup *levels;
    uint32_t level_count; // 0 for an upright box, which is the cube from -1 to 1
    gr_mat3 axes;         // to that frame
} gr_occluder_shape;

typedef struct gr_upright {
    gr_vec3 origin;
    gr_vec2 axis; // where its X points on the map
} gr_upright;

typedef struct gr_occluder_instance {
    uint32_t entity, shape;
    gr_upright place;
} gr_occluder_instance;

// A terrain, a slab or a sheet that the rest stands on.
typedef struct gr_ground {
    int32_t entity;              // or GR_NONE
    gr_upright place;            // of a slab, at the middle of its top; of a sheet, at its lowest
    gr_vec2 half;                // of its size
    const gr_heightfield *field; // NULL but for a terrain
} gr_ground;

// All that the result depends on.
typedef struct gr_occluders {
    GR_ARRAY(gr_occluder_shape) shapes;
    GR_ARRAY(gr_occluder_instance) instances;
    gr_ground ground;
    gr_digest digest; // of the rest
} gr_occluders;

// The models must have their geometry.
gr_occluders gr_find_occluders(gr_arena *arena, const gr_scene *scene, const gr_model *const *models,
                               uint32_t model_count);

// The same bytes for any number of threads. Fails only if the area is past the limit.
gr_status gr_bake_occlusion(gr_arena *arena, const gr_occluders *occluders, gr_tasks tasks,
                            gr_occlusion *baked, gr_error *error);
