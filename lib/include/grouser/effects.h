// What makes a scene live, and is no part of its simulation. This is in a library of its own,
// libgrouser-effects, which a server does not link. Each system gives plain data for a renderer or a mixer.
#ifndef GROUSER_EFFECTS_H
#define GROUSER_EFFECTS_H

#include <grouser/world.h>

GR_BEGIN_DECLS

typedef struct gr_foliage_layer gr_foliage_layer;
typedef struct gr_occlusion gr_occlusion;
typedef struct gr_wind gr_wind;
typedef struct gr_wind_volume gr_wind_volume;
typedef struct gr_particle_effect gr_particle_effect;
typedef struct gr_emitter gr_emitter;
typedef struct gr_sound gr_sound;
typedef struct gr_speaker gr_speaker;

// As a pack stores them. A scene or an entity that has none has a NULL `effects`.

struct gr_scene_effects {
    gr_wind *wind; // or NULL
    gr_particle_effect *particle_effects;
    uint32_t particle_effect_count;
    gr_sound *sounds;
    uint32_t sound_count;
    gr_occlusion *occlusion; // or NULL
};

struct gr_entity_effects {
    gr_wind_volume *wind; // or NULL
    gr_emitter *emitters;
    uint32_t emitter_count;
    gr_speaker *speakers;
    uint32_t speaker_count;

    gr_foliage_layer *foliage; // of a terrain
    uint32_t foliage_count;
};

// For a gr_pack_def's `effects`. A pack that is opened without them skips all that only effects use.
GR_API const gr_effect_records *gr_effects_records(void);

typedef enum gr_quality {
    GR_QUALITY_LOW,    // no shadows, no antialiasing
    GR_QUALITY_MEDIUM, // coarse shadows
    GR_QUALITY_HIGH,   // fine shadows, four samples a pixel
} gr_quality;

typedef struct gr_effects_def {
    gr_quality quality; // scales each system
} gr_effects_def;

static inline gr_effects_def gr_default_effects_def(void) {
    gr_effects_def def = {GR_QUALITY_HIGH};
    return def;
}

// Adds every system but animation, before gr_world_start. A NULL `def` takes the defaults.
GR_API gr_status gr_effects_attach(gr_world *world, const gr_effects_def *def, gr_error *error);

GR_END_DECLS

#endif
