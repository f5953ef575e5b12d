// Particles. A scene defines effects, and entities, actions, scripts and gr_world_cue start them. What is in
// the air is plain data for any renderer. This is in libgrouser-effects.
#ifndef GROUSER_PARTICLES_H
#define GROUSER_PARTICLES_H

#include <grouser/cues.h>
#include <grouser/effects.h>

#define GR_MAX_PARTICLES (1 << 20)   // in the air, at high quality; then no more are born
#define GR_MAX_PARTICLE_EFFECTS 1024 // in a scene
#define GR_MAX_PARTICLE_LAYERS 16    // in an effect
#define GR_MAX_CURVE_POINTS 8
#define GR_MAX_EMITTERS 64          // on an entity
#define GR_TRACK_SPEED_OF_RATE 5.0f // m/s at which a track emits at a layer's own rate and speed
#define GR_TRACK_PARTICLES "tracks" // the name for dust, mud and spray, each raised on its own surface

GR_BEGIN_DECLS

// Each particle takes a value at random from within it.
typedef struct gr_random_range {
    float low, high;
} gr_random_range;

// Straight lines over a particle's life, from 0 to 1. It is level before its first point and after its last.
typedef struct gr_life_curve {
    uint32_t count;
    float ages[GR_MAX_CURVE_POINTS], values[GR_MAX_CURVE_POINTS];
} gr_life_curve;

// What is drawn where there is no texture.
typedef enum gr_particle_shape {
    GR_PARTICLE_PUFF, // a ragged billow
    GR_PARTICLE_SOFT, // a disc that fades from its middle
    GR_PARTICLE_LUMP, // a solid of uneven outline
} gr_particle_shape;

// One kind of particle. Times are seconds, and angles radians.
typedef struct gr_particle_layer {
    float rate; // a second
    uint32_t burst;
    float every;           // from one burst to the next; 0 for only one
    float delay, duration; // a duration of 0 is endless

    gr_random_range life, speed, spin;
    gr_random_range spread; // from the direction
    gr_vec3 direction;      // in the emitter's space
    float radius;           // of the ball that they are born in
    float inherit;          // the share of the emitter's velocity that they take

    float gravity;    // times the scene's
    float drag;       // per second, toward the speed of the air
    float wind;       // the share of it that they feel
    float turbulence; // m/s of eddies
    bool lands;       // on the level of the ground below the emitter
    float bounce;

    gr_life_curve size; // its width
    float variety;      // the share by which sizes differ, either way
    gr_life_curve color[3], opacity;
    gr_life_curve glow; // light of its own, in multiples of its colour
    bool additive;      // it is not lit and hides nothing, but adds its colour times 1 + glow
    float stretch;      // seconds of its motion that it is drawn along
    gr_particle_shape shape;
    int32_t texture;        // into the scene's textures, or GR_NONE
    uint32_t columns, rows; // of frames, which run along each row from the top left
    float frame_rate;       // they loop, from one at random; 0 plays them once over a life
} gr_particle_layer;

struct gr_particle_effect {
    const char *name;
    const gr_particle_layer *layers;
    uint32_t layer_count;
};

// One that an entity has from the start.
struct gr_emitter {
    const char *effect;
    const char *node;      // or ""
    gr_vec3 at, direction; // as in a gr_cue
    int32_t tracks;        // the gr_surface on which a vehicle's tracks raise it, or GR_NONE
};

// The scene's effect of that name, or else the built-in one, or NULL. The scene may be NULL.
GR_API const gr_particle_effect *gr_find_particle_effect(const gr_scene *scene, const char *name);

// Such as "smoke" and "explosion".
GR_API const gr_particle_effect *gr_built_in_particle_effects(uint32_t *count);

// A square that faces the eye.
typedef struct gr_particle {
    gr_vec3 position;
    float size;
    gr_vec3 streak; // it is longer by this, and turned along it; or zero
    float angle;    // counterclockwise, if it has no streak
    gr_vec4 color;  // linear, with its opacity
    float glow;
    float frame;     // a fraction is part of the way to the next
    float age, seed; // both 0 to 1
    const gr_particle_layer *layer;
    const gr_texture *texture; // or NULL
} gr_particle;

// Call these two between steps, from one thread at a time.
GR_API uint32_t gr_particle_count(const gr_world *world);

// Writes as many as fit, layer by layer, `blend` of the way from the step before (0) to the latest (1).
// Returns how many it wrote.
GR_API uint32_t gr_list_particles(const gr_world *world, float blend, gr_particle *particles,
                                  uint32_t capacity);

GR_END_DECLS

#endif
