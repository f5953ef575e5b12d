// The particle system's state.
//
// Particles are in world space and do not know their emitter, so all those of one layer share a swarm, which
// one SIMD loop moves. An emitter has no clock of its own to tick: it knows when it began and how far it has
// emitted, and bears each particle that was due since, already as old as it should be. So one that is far
// from the viewer is left alone, and its plume is whole again in the step in which the viewer comes near.
#pragma once

#include <grouser/particles.h>

#include "base/float4.h"
#include "base/random.h"
#include "world/state.h"

// Four particles. Spare lanes hold harmless numbers, and never age.
typedef struct gr_quad {
    gr_vec3x4 position, velocity;
    gr_vec3x4 air;        // its velocity around them, when that was last looked up
    gr_float4 age, aging; // as shares of a life, and of a life each second
    gr_float4 floor;
} gr_quad;

typedef struct gr_swarm {
    const gr_particle_layer *layer;
    const gr_texture *texture;
    GR_ARRAY(gr_quad) quads;   // these three keep no count
    GR_ARRAY(uint32_t) seeds;  // by particle; all that is random in how it looks
    GR_ARRAY(uint64_t) deaths; // a bit for each particle, within a step
    uint32_t count;
} gr_swarm;

typedef struct gr_running_emitter {
    const gr_particle_effect *effect;
    uint32_t first_swarm;
    const char *node; // lies in the assets
    gr_vec3 at, direction;
    int32_t tracks;
    gr_transform space; // where it last was
    float reach;        // it emits only this near the viewer
    double start, done; // by the system's clock; `done` is before `start` for one that has always run
    double end;         // infinite if it is endless
    // The world's steps, for a restore. Only an entity's own emitters are kept once they have stopped.
    uint64_t started_in, stopped_in;
    bool own;
} gr_running_emitter;

typedef GR_ARRAY(gr_running_emitter) gr_emitters;

// What a quality preset sets.
typedef struct gr_particle_budget {
    float share; // of each layer's particles
    float reach; // in widths of an effect's largest particle, or in metres if that is more
    uint32_t most;
} gr_particle_budget;

enum { GR_REMEMBERED_CUES = 512 };

typedef struct gr_particle_system {
    const gr_allocator *allocator;
    gr_particle_budget budget;
    gr_random random;
    double time;
    float dt;
    bool begun;

    GR_ARRAY(gr_swarm) swarms; // those of one effect are together
    uint32_t count;            // of particles

    gr_pool owners;    // of gr_emitters
    gr_pool near;      // the set of those that are visited in every step
    gr_emitters loose; // on no entity
    uint32_t turn;     // counts steps, for the work that is spread over several

    uint64_t last_step, furthest_step;   // of the world, which a restore takes back
    uint64_t played[GR_REMEMBERED_CUES]; // a ring of hashes
    uint32_t played_count;
} gr_particle_system;

// Where particles are born.
typedef struct gr_nozzle {
    gr_vec3 position, velocity;
    gr_vec3 trail;     // they are born along this from the position, most of them near it
    gr_vec3 direction; // unit
    float force;       // scales their speed
    gr_vec3 wind;
    float floor;
} gr_nozzle;

// A number from -1 to 1 from one of a seed's four bytes.
static inline float gr_seed_byte(uint32_t seed, uint32_t byte) {
    return (float)(seed >> 8 * byte & 255) * (2.0f / 255.0f) - 1.0f;
}

// system.c. NULL if the world has none. Before the first step, it fills the plumes that have always been
// there.
gr_particle_system *gr_particles_of(const gr_world *world);

// start.c

gr_status gr_hear_particle_cue(gr_particle_system *system, const gr_world *world, const gr_listed_cue *listed,
                               gr_error *error);

// The system's `gained` and `lost`.
gr_status gr_start_own_emitters(void *user, gr_world *world, gr_entity entity, gr_error *error);
void gr_drop_emitters(void *user, gr_world *world, gr_entity entity);

// swarm.c

// The index of the swarm of the effect's first layer, or GR_NONE if memory ran out.
int32_t gr_swarms_for(gr_particle_system *system, const gr_scene *scene, const gr_particle_effect *effect);

// Bears as many as the budget allows, evenly from `youngest` seconds old to `oldest`. False if memory ran
// out.
bool gr_bear_particles(gr_particle_system *system, const gr_world *world, gr_swarm *swarm,
                       const gr_nozzle *nozzle, double count, gr_random_range ages);

void gr_move_particles(gr_particle_system *system, const gr_world *world);

// emit.c

// Sets its `end` and `reach` from its effect.
void gr_measure_emitter(const gr_particle_system *system, gr_running_emitter *emitter);

// Each emitter within reach emits, and those that have ended are dropped. False if memory ran out.
bool gr_run_emitters(gr_particle_system *system, const gr_world *world);

// tracks.c. False if memory ran out.
bool gr_emit_from_tracks(gr_particle_system *system, const gr_world *world, gr_entity entity,
                         const gr_running_emitter *emitter);
