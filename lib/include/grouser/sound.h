// Sound. A scene defines sounds, and entities, actions, scripts and gr_world_cue start them. What a listener
// hears is plain data for any mixer. This is in libgrouser-effects.
#ifndef GROUSER_SOUND_H
#define GROUSER_SOUND_H

#include <grouser/cues.h>
#include <grouser/effects.h>

#define GR_MAX_SOUNDS 4096 // in a scene
#define GR_MAX_SPEAKERS 64 // on an entity
#define GR_MAX_VOICES 32   // at high quality; medium keeps a half of that, and low a quarter
#define GR_MAX_SOUND_SECONDS 600
#define GR_MAX_SOUND_SAMPLES (1 << 26) // of all channels together
#define GR_MIN_SAMPLE_RATE 1000
#define GR_MAX_SAMPLE_RATE 384000
#define GR_MAX_VOLUME 10.0f
#define GR_WAVEFORM_LEVELS 16

GR_BEGIN_DECLS

typedef struct gr_waveform {
    uint32_t rate;          // frames a second
    uint32_t channels;      // 1, or for an ambient sound, 2: left and then right
    uint32_t frames;        // each has a sample for each channel
    const int16_t *samples; // NULL without GR_LOAD_SOUNDS
    // It is cut into equal parts, and each level is the greatest root mean square of that part or a later
    // one.
    float levels[GR_WAVEFORM_LEVELS];
} gr_waveform;

static inline size_t gr_waveform_size(const gr_waveform *waveform) {
    return sizeof(int16_t) * waveform->frames * waveform->channels;
}

struct gr_sound {
    const char *name;
    gr_waveform waveform;
    float volume, pitch; // as multiples
    float variety;       // the share by which pitch differs from one start to another, either way
    float near_distance; // within it the volume is full; beyond, it is halved as the distance doubles
    float far_distance;  // where it has faded to nothing
    bool loops;
    bool ambient; // it has no place, and is the same everywhere
    bool engine;  // it follows the vehicle that it is on
    float revs;   // an engine's pitch at full throttle and top speed, over that at idle
    float idle;   // the share of its volume that an engine has without a load
};

// A sound that an entity has from the start.
struct gr_speaker {
    const char *sound;
    const char *node; // or ""
    gr_vec3 at;       // as in a gr_cue
};

// NULL if there is none of that name. The scene may be NULL.
GR_API const gr_sound *gr_find_sound(const gr_scene *scene, const char *name);

// One sound, as it is heard now.
typedef struct gr_voice {
    uint64_t id; // the same for as long as it plays, and when a rollback plays it again
    const gr_sound *sound;
    gr_entity entity;  // that it follows, or none
    gr_vec3 position;  // in the world; an ambient sound is at the listener
    gr_vec3 direction; // in the listener's space: +X is right and -Z ahead. Unit, or zero at no distance
    float distance;
    float gain;  // of its amplitude, with distance, load and fading taken in
    float level; // that, times the level of what is left of the waveform: how loud it is
    float pitch; // times the waveform's rate
    float time;  // seconds into the waveform, where a mixer should begin a voice that is new to it
} gr_voice;

// Writes the loudest voices at the listener, loudest first, and returns how many: at most what the quality
// preset allows. A mixer should fade out any that it was playing and that is no longer there.
// Call it between steps, from one thread at a time. The listener faces along its -Z, as a camera does.
GR_API uint32_t gr_listen(const gr_world *world, gr_transform listener, gr_voice voices[GR_MAX_VOICES]);

GR_END_DECLS

#endif
