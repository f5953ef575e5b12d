// Foliage: layers of models that are strewn over a terrain, and the way that plants move. This is in
// libgrouser-effects.
//
// A pack holds each layer's rules, not its plants. They grow chunk by chunk as a viewer comes near, in the
// same places on every machine and at every quality. They collide with nothing.
#ifndef GROUSER_FOLIAGE_H
#define GROUSER_FOLIAGE_H

#include <grouser/occlusion.h>

#define GR_MAX_FOLIAGE_LAYERS 16       // on a terrain
#define GR_MAX_DENSITY_MAP_SIDE 2048   // pixels
#define GR_DENSITY_MAP_FULL 15         // the level at which a layer has all its density
#define GR_MAX_PLANTS_IN_RANGE 4000000 // of a layer within its distance, before thinning
#define GR_MAX_FOLIAGE_DISTANCE 1e4f   // m
#define GR_MAX_FOLIAGE_CLEARANCE 1e3f  // m

GR_BEGIN_DECLS

// As a pack stores it. Each gr_vec2 is the least and the most.
struct gr_foliage_layer {
    uint32_t model; // into the assets' models
    uint32_t seed;
    float density;      // plants a square metre
    const uint8_t *map; // scales that, and lies over the terrain as its heights do; or NULL
    uint32_t map_columns, map_rows;
    gr_vec2 slope;  // radians
    gr_vec2 height; // in the terrain's space
    gr_vec2 size;
    float clearance;           // from a plant's middle to any collider that is static when the scene starts
    float tilt;                // 0 stands upright, and 1 square to the ground
    gr_vec3 color;             // a linear tint
    float variation;           // the share by which brightness differs between plants
    float thin_from, distance; // from the viewer: where plants start to be left out, and where all are
    bool shadows;
};

// The greatest `distance` that a layer may have.
static inline float gr_foliage_farthest(float density) {
    return sqrtf((float)GR_MAX_PLANTS_IN_RANGE / (GR_PI * density));
}

// What the wind, blasts and vehicles do to a whole plant. plant_sway.glsl moves its vertices by this.
typedef struct gr_plant_motion {
    gr_vec2 lean; // of its top toward X and Z, in radians
    float stir;   // how much its branches and leaves move; 1 in a wind of 10 m/s
} gr_plant_motion;

// No vertex moves farther than this share of the plant's height.
static inline float gr_plant_travel(gr_plant_motion motion) {
    return gr_length2(motion.lean) + 0.13f * motion.stir;
}

// One instance, as three vectors of four floats.
typedef struct gr_plant {
    gr_vec3 position;
    float size; // a plant that is about to be left out shrinks to nothing
    gr_quat rotation;
    gr_plant_motion motion;
    float shade; // multiplies its colour
} gr_plant;

// Plants of one layer at one level of detail, with nearer chunks first.
typedef struct gr_plant_batch {
    gr_entity terrain;
    const gr_foliage_layer *layer;
    const gr_model *model;
    uint32_t lod;
    const gr_plant *plants;
    uint32_t count;
} gr_plant_batch;

typedef struct gr_foliage_view {
    gr_vec3 viewer;
    // A plant is left out if all of it lies outside any of these, whose normals point out of the view.
    const gr_plane *planes;
    uint32_t plane_count;
    bool shadows;          // only the layers that cast them
    const gr_sight *sight; // leaves out what it hides; or NULL
} gr_foliage_view;

// What is to be drawn now. The batches last until the next call, or until the world is changed. Chunks are
// kept between calls, so only one thread may call at a time.
GR_API gr_status gr_world_foliage(const gr_world *world, const gr_foliage_view *view,
                                  const gr_plant_batch **batches, uint32_t *count, gr_error *error);

// Holds all foliage, wherever the viewer is. It is empty if there is none.
GR_API gr_aabb gr_world_foliage_bounds(const gr_world *world);

// For an entity whose model is a plant: it stands at `position`, and is scaled by `size`.
GR_API gr_plant_motion gr_plant_motion_at(const gr_world *world, const gr_model *model, gr_vec3 position,
                                          float size);

// The `clock` of plant_sway.glsl: the world's time, wrapped so that a float keeps its precision.
GR_API float gr_plant_clock(const gr_world *world);

GR_END_DECLS

#endif
