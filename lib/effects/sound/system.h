// The sound system's state.
//
// A source knows when it began and ended by the world's clock, so a step has nothing to advance but engines.
// A restore forgets what began later, and the steps that follow start it again under the same id.
//
// Listening visits only the entities that are `near`. One that is some way out of earshot waits on an agenda
// that is keyed by the distance that the listener has travelled, as levels of detail do, or until it moves.
#pragma once

#include <grouser/sound.h>

#include "world/agenda.h"
#include "world/state.h"

#define GR_FADE_SECONDS 0.1 // of a loop that starts, and of anything that is stopped

typedef struct gr_sound_source {
    uint64_t id;
    const gr_sound *sound;
    const char *node; // lies in the assets
    gr_vec3 at;       // in the world, if it is on no entity
    float pitch;
    double start, stop;     // `stop` is infinite until it is stopped
    double orphaned;        // when its entity was destroyed, or negative
    float revs, load, pace; // of an engine, from 0 to 1
    bool own;               // its entity has it from the start
    bool heard;             // or it has at least been listened for
    bool listed;            // among the latest voices
} gr_sound_source;

typedef GR_ARRAY(gr_sound_source) gr_sound_sources;

typedef struct gr_sound_system {
    const gr_allocator *allocator;
    uint32_t most_voices;
    gr_pool owners;         // of gr_sound_sources
    gr_pool busy;           // the set of those with an engine, or with a source that will end
    gr_sound_sources loose; // on no entity
    uint64_t last_step;

    gr_pool near;      // each owner is in this set, or else on the agenda
    gr_agenda distant; // by entity index
    gr_vec3 listener;
    double travelled;
} gr_sound_system;

static inline double gr_seconds_of(const gr_waveform *waveform) {
    return (double)waveform->frames / waveform->rate;
}

// When it has run out or faded. It is infinite for a loop that has not been stopped.
static inline double gr_end_of_source(const gr_sound_source *source) {
    double length = gr_seconds_of(&source->sound->waveform) / (double)source->pitch;
    return GR_MIN(source->sound->loops ? HUGE_VAL : source->start + length, source->stop + GR_FADE_SECONDS);
}

// system.c

// NULL if the world has none.
gr_sound_system *gr_sounds_of(const gr_world *world);

// Nothing is saved, so a restore shows only as a world that is not at the step where the system left it. If
// it is not, this undoes what was done after `time`.
void gr_rewind_sounds(gr_sound_system *system, uint64_t step, double time);

// listen.c

// In the world. A model that lacks the node, as a wreck may, sounds from its own origin.
gr_vec3 gr_place_of_source(const gr_world *world, gr_entity entity, const gr_sound_source *source);

// Has the next listener look at an owner. False if memory ran out.
bool gr_bring_near(gr_sound_system *system, gr_entity owner);

// engine.c. Moves its revs and load toward those of the vehicle that the entity is, or is part of.
void gr_run_engine(const gr_world *world, gr_entity entity, gr_sound_source *source, float dt);
