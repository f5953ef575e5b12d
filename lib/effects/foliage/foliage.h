// The foliage system's parts.
//
// A layer's ground is cut into square chunks, of the size that has GR_CHUNK_SEEDS plants at full density.
// Each seed's fate follows from the layer, its chunk and its number alone. Any first few of a chunk's seeds
// are spread evenly over it, so thinning is leaving out the later ones, and a distant chunk never sows them.
#pragma once

#include <grouser/foliage.h>

#include "collision/trees/dynamic_tree.h"

enum { GR_CHUNK_SEEDS = 256 };

// obstacles.c. The scene's static colliders as its pack has them. What happens in the world later must not
// count, or plants would depend on when each viewer first came by.

typedef struct gr_obstacles {
    GR_ARRAY(struct gr_obstacle) list;
    gr_dynamic_tree tree;
    bool listed;
} gr_obstacles;

// False if memory ran out.
bool gr_list_obstacles(const gr_allocator *allocator, const gr_assets *assets, const gr_scene *scene,
                       gr_obstacles *obstacles);
void gr_release_obstacles(const gr_allocator *allocator, gr_obstacles *obstacles);
bool gr_is_obstructed(const gr_obstacles *obstacles, gr_obb room);

// Under a roof and between walls, of one collider or of several. Trees are neither.
bool gr_is_indoors(const gr_obstacles *obstacles, gr_vec3 point);

// Where one of a scene's entities starts.
gr_transform gr_starting_place(const gr_scene *scene, const gr_scene_entity *entity);

// sow.c

// A plant at rest, in its terrain's space.
typedef struct gr_seedling {
    gr_vec3 position;
    float size;
    gr_quat rotation;
    float shade;
    float reach; // the distance at which it is gone; it falls through a chunk's list
} gr_seedling;

typedef struct gr_foliage_chunk {
    int32_t column, row;
    uint32_t sown; // of its seeds, whether they grew or not
    GR_ARRAY(gr_seedling) plants;
} gr_foliage_chunk;

typedef GR_ARRAY(gr_plant) gr_plants;

// A pack's model may have more, but the compiler's does not.
enum { GR_FOLIAGE_LEVELS = 8 };

// One layer on one terrain.
typedef struct gr_plot {
    gr_entity terrain;
    const gr_heightfield *field;
    const gr_foliage_layer *layer;
    const gr_model *model;
    gr_transform start; // of the terrain, among the obstacles
    float side;         // of a chunk

    // Those around the viewer, each at its column and row modulo `span`. NULL while the viewer is far away.
    gr_foliage_chunk *chunks;
    uint32_t span;

    gr_plants levels[GR_FOLIAGE_LEVELS]; // of the latest gathering
} gr_plot;

// Sows until the chunk has all that can be seen from that distance. False if memory ran out.
bool gr_sow_chunk(const gr_allocator *allocator, const gr_plot *plot, const gr_obstacles *obstacles,
                  float distance, gr_foliage_chunk *chunk);

// sway.c

// Sets the motion of up to GR_CHUNK_SEEDS plants from the wind.
void gr_blow_on_plants(const gr_world *world, const gr_model *model, gr_plant *plants, uint32_t count);

// trail.c. Where vehicles are and have lately been.

enum { GR_MAX_FOOTPRINTS = 2048 };

typedef struct gr_vehicle_print {
    gr_vec3 center, half_extents;
    gr_vec2 along; // its Z axis, over the ground
    double time;   // the world's; or in a list of near ones, its age
} gr_vehicle_print;

typedef GR_ARRAY(gr_vehicle_print) gr_vehicle_prints;

typedef struct gr_trail_log {
    gr_vehicle_prints past; // a ring, once it is full
    uint32_t oldest;
    double time;            // of the latest step
    gr_vehicle_prints near; // the viewer, with the present ones
} gr_trail_log;

// Both return false if memory ran out.
bool gr_log_trails(const gr_allocator *allocator, const gr_world *world, gr_trail_log *log);
bool gr_find_near_trails(const gr_allocator *allocator, const gr_world *world, gr_vec3 viewer,
                         gr_trail_log *log);

// Lays down those of up to GR_CHUNK_SEEDS plants that are in a near trail, and are lower than its vehicle.
void gr_trample_plants(const gr_trail_log *log, const gr_model *model, gr_plant *plants, uint32_t count);

// system.c

typedef struct gr_foliage_system {
    const gr_allocator *allocator;
    float range; // the share of each distance that the quality allows
    GR_ARRAY(gr_plot) plots;
    gr_obstacles obstacles;
    gr_trail_log trails;
    GR_ARRAY(gr_plant_batch) batches;
} gr_foliage_system;

// NULL if the world has none.
gr_foliage_system *gr_foliage_of(const gr_world *world);

void gr_clear_plot(const gr_allocator *allocator, gr_plot *plot);
