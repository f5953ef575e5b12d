// Static occlusion: what a scene's terrain and buildings hide from each cell of the space above its ground.
// It is in libgrouser-effects, keeps no state and needs no system. For each picture, call gr_world_look once
// and then gr_sight_hides for each thing that you would draw, whether or not it moves.
#ifndef GROUSER_OCCLUSION_H
#define GROUSER_OCCLUSION_H

#include <grouser/effects.h>

#define GR_OCCLUSION_CELL 16.0f // metres along a side
#define GR_MAX_OCCLUSION_CELLS 250000
#define GR_MAX_OCCLUDER_HOLES 128
#define GR_SIGHT_SECTORS 512
#define GR_SECTOR_SCREENS 4

GR_BEGIN_DECLS

// As a pack stores it. grouser-pack(5) explains each member.

typedef struct gr_occluder {
    uint32_t entity;
    gr_aabb bounds;
    gr_vec2 corner, along, across;
    uint32_t columns, rows, first_span;
} gr_occluder;

typedef struct gr_occluder_span {
    uint8_t low, high;
} gr_occluder_span;

// A rectangle on the map, which is the plane of X and Z.
typedef struct gr_map_rectangle {
    gr_vec2 center, axis, half;
} gr_map_rectangle;

typedef struct gr_prism {
    gr_map_rectangle footprint;
    float bottom, top;
    float grounded_within, lowest_eye;
    uint32_t occluder, first_hole, hole_count;
} gr_prism;

typedef struct gr_hole {
    gr_map_rectangle footprint;
    float bottom, top;
} gr_hole;

typedef struct gr_crest {
    uint16_t first_sector, last_sector;
    float distance, top;
} gr_crest;

typedef struct gr_occlusion_cell {
    uint32_t first_use, first_crest;
    uint16_t use_count, crest_count;
} gr_occlusion_cell;

struct gr_occlusion {
    gr_vec2 corner;
    uint32_t columns, rows;
    int32_t ground, sheet;
    uint32_t use_count, crest_count, prism_count, hole_count, occluder_count, span_count;
    gr_occlusion_cell *cells;
    uint32_t *uses;
    gr_crest *crests;
    gr_prism *prisms;
    gr_hole *holes;
    gr_occluder *occluders;
    gr_occluder_span *spans;
};

// Hides what lies beyond a distance on the map, between two slopes from the eye.
typedef struct gr_screen {
    float distance, low, high;
} gr_screen;

// What is hidden from one eye, in each sector of the compass. Zeroed, it hides nothing.
typedef struct gr_sight {
    gr_vec3 eye;
    uint8_t counts[GR_SIGHT_SECTORS];
    gr_screen screens[GR_SIGHT_SECTORS][GR_SECTOR_SCREENS];
} gr_sight;

// `clearance` is the distance from the eye to the corners of the near plane, which may cut into a wall.
// Returns false, and a sight that hides nothing, if the scene has no occlusion or the eye is outside its
// cells. An occluder hides nothing if it may lie within the clearance, or has been moved, resized or removed;
// nor does the ground, unless the eye is over it. The sight holds until the world is next changed or stepped.
GR_API bool gr_world_look(const gr_world *world, gr_vec3 eye, float clearance, gr_sight *sight);

// True only if no point of the box, in world space, can be seen. A hidden thing may still cast a shadow.
GR_API bool gr_sight_hides(const gr_sight *sight, gr_aabb box);

GR_END_DECLS

#endif
