// What the search for impacts among moving bodies shares with the code that acts on them.
#pragma once

#include "physics/continuous/encounter.h"
#include "physics/solver/solver.h"

#include <stdatomic.h>

typedef struct gr_impact_round {
    gr_physics *physics;
    int number;
    atomic_uint stopped; // how many bodies are in the solver's `stops`
} gr_impact_round;

// An impact as one of its bodies keeps it. The earlier is the greater, and none is zero.
static inline uint64_t gr_pack_impact(float time, uint32_t other, bool by_core) {
    uint32_t bits;
    memcpy(&bits, &time, sizeof bits);
    return ~((uint64_t)bits << 32 | other << 1 | by_core);
}

static inline float gr_unpack_impact(uint64_t impact, uint32_t *other, bool *by_core) {
    uint32_t bits = (uint32_t)(~impact >> 32);
    float time;
    memcpy(&time, &bits, sizeof time);
    *other = (uint32_t)~impact >> 1;
    *by_core = ~impact & 1;
    return time;
}

static inline const gr_travel *gr_travel_of(const gr_physics *physics, uint32_t index) {
    return &physics->solver->travels.items[gr_slot_of(physics, index)];
}

static inline bool gr_searches(const gr_physics *physics, uint32_t index) {
    return physics->solver->flags.items[gr_slot_of(physics, index)] & GR_SEARCHES;
}

static inline void gr_add_searcher(gr_physics *physics, uint32_t index) {
    gr_solver *solver = physics->solver;
    solver->flags.items[gr_slot_of(physics, index)] |= GR_SEARCHES;
    solver->searchers.items[solver->searchers.count++] = index;
}

// Whether a body goes on as it was after an impact, and takes the other with it.
bool gr_carries(const gr_impact_round *round, uint32_t index, uint32_t other);

// Moves the bodies that have impacts, and makes them searchers.
void gr_make_stops(gr_impact_round *round);

// A link that was stopped would part from the others, so this stops them all when it did.
void gr_stop_linkages(gr_physics *physics);
