// Constraints other than contacts. A kind of constraint keeps its own state and is one row of functions in
// `gr_constraint_kinds`. Islands, regions, the solver and saving know it only through that row.
#pragma once

#include "physics/save/stream.h"
#include "physics/state.h"

typedef struct gr_constraint_kind {
    // The simulation allocates this much, zeroed, as the kind's entry in `gr_physics.constraints`.
    size_t state_size;
    void (*release)(gr_physics *physics); // what that state points to

    // A body is about to be moved, changed or destroyed: wake what is attached to it.
    void (*wake_attached)(gr_physics *physics, uint32_t body);
    // Then it has been given another definition, or is about to be destroyed.
    void (*body_changed)(gr_physics *physics, uint32_t body, bool destroyed);

    // Adds to `gr_physics.ties` for each constraint that has an awake body. False if memory ran out.
    bool (*list_ties)(gr_physics *physics);
    // Sorts those constraints into zones, and makes room for their rows. False if memory ran out.
    bool (*plan)(gr_physics *physics);

    // The solver's passes, each before the same pass over the zone's contacts. Zones may run on several
    // threads at once. `prepare` makes the rows and warm starts them; `push` and `relax` solve once in each
    // substep, with and without position correction; `store` keeps the forces for the next step.
    void (*prepare)(const gr_physics *physics, uint32_t zone);
    void (*push)(const gr_physics *physics, uint32_t zone);
    void (*relax)(const gr_physics *physics, uint32_t zone, float elapsed);
    void (*store)(const gr_physics *physics, uint32_t zone);

    // A kind's part of a saved state follows the bodies. `restore` reads it into a simulation that has only
    // those, and returns GR_ERROR_INPUT if it is invalid, or GR_ERROR_MEMORY.
    void (*save)(const gr_physics *physics, gr_stream *stream);
    gr_status (*restore)(gr_physics *physics, gr_stream *stream);
    const char *noun; // for messages: "a support"
} gr_constraint_kind;

extern const gr_constraint_kind gr_support_kind;

// In the order in which they are solved.
extern const gr_constraint_kind *const gr_constraint_kinds[GR_CONSTRAINT_KINDS];

static inline bool gr_add_tie(gr_physics *physics, gr_tie tie) {
    assert(physics->bodies.items[tie.b].motion == GR_DYNAMIC && physics->bodies.items[tie.a].exists);
    return gr_array_push(&physics->def.allocator, &physics->ties, tie);
}

// kinds.c: these go through every kind.

// False if memory ran out. What was made by then can be released.
bool gr_create_constraint_states(gr_physics *physics);
void gr_release_constraint_states(gr_physics *physics);

// Wakes all that a body touches, carries or is attached to.
void gr_wake_neighbours(gr_physics *physics, uint32_t body);

void gr_tell_constraints_of_change(gr_physics *physics, uint32_t body, bool destroyed);

// Fills `ties`, and wakes every body that is tied to an awake one. False if memory ran out.
bool gr_list_ties(gr_physics *physics);
