// Constraints other than contacts. A kind of constraint keeps its own state and is one row of functions in
// `gr_constraint_kinds`. Islands, regions, the solver and saving know it only through that row.
#pragma once

#include "physics/state.h"

typedef struct gr_restoring {
    gr_physics *physics;
    const gr_physics *old; // that it is to replace; NULL if it is restored in place
    gr_shape_source *source;
    void *context;
    gr_error *error;
} gr_restoring;

// What is saved slot by slot: bodies, pairs, and each kind of constraint.
typedef struct gr_slot_kind {
    uint32_t (*count)(const gr_physics *physics);
    void (*save)(const gr_physics *physics, uint32_t slot, gr_stream *stream);
    // Empties a slot, free or not, for `restore` or `truncate`. It wakes nothing and raises no event.
    void (*clear)(gr_physics *physics, uint32_t slot);
    void (*truncate)(gr_physics *physics, uint32_t count); // or NULL
    // Into a cleared slot, or the one past the last. The bodies are in place by the time that any other kind
    // is read. Invalid input is GR_ERROR_INPUT or a malformed stream, and needs no message.
    gr_status (*restore)(const gr_restoring *job, uint32_t slot, gr_stream *stream);
    const char *noun; // for messages: "a support"
} gr_slot_kind;

static inline void gr_stream_id(gr_stream *stream, gr_body_id *id) { GR_STREAM_WORDS(stream, *id); }

typedef struct gr_constraint_kind {
    // The simulation allocates this much, zeroed, as the kind's entry in `gr_physics.constraints`.
    size_t state_size;
    void (*release)(gr_physics *physics); // what that state points to

    // A body is about to be moved, changed or destroyed: wake what is attached to it.
    void (*wake_attached)(gr_physics *physics, uint32_t body);
    // It has been given another definition, or is about to be destroyed.
    void (*body_changed)(gr_physics *physics, uint32_t body, bool destroyed);

    // Whether two bodies must not collide. Threads may ask at once. It may be NULL.
    bool (*keeps_apart)(const gr_physics *physics, uint32_t a, uint32_t b);

    // Adds to `gr_physics.ties` for each constraint that has an awake body. False if memory ran out.
    bool (*list_ties)(gr_physics *physics);
    // Sorts those constraints into zones, and makes room for their rows. False if memory ran out.
    bool (*plan)(gr_physics *physics);

    // Calls gr_raise_inertia for any body that is too light for its constraints. It may be NULL.
    void (*brace)(gr_physics *physics);

    // The solver's passes, each before the same pass over the zone's contacts. Zones may run on several
    // threads at once. `prepare` makes the rows and warm starts them; `push` and `relax` solve once in each
    // substep, with and without position correction; `store` keeps the forces for the next step.
    void (*prepare)(const gr_physics *physics, uint32_t zone);
    void (*push)(const gr_physics *physics, uint32_t zone);
    void (*relax)(const gr_physics *physics, uint32_t zone, float elapsed);
    void (*store)(const gr_physics *physics, uint32_t zone);

    // Its `push` follows that of the contacts instead. What neither can settle within a substep then shows as
    // overlap, and not as an error of its own.
    bool pushes_last;
    // Follows the solver, on one thread, and allocates nothing. It may be NULL.
    void (*finish)(gr_physics *physics);

    // A body may have changed: touch the slots of its constraints, in the kind's own entry of `stamps`. A
    // call that makes, changes or destroys a constraint touches that slot itself.
    void (*touch_attached)(const gr_physics *physics, uint32_t body);
    gr_slot_kind slots;
} gr_constraint_kind;

extern const gr_constraint_kind gr_support_kind, gr_body_joint_kind;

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

bool gr_constraints_keep_apart(const gr_physics *physics, uint32_t a, uint32_t b);
void gr_finish_constraints(gr_physics *physics);

// Fills `ties`, and wakes every body that is tied to an awake one. False if memory ran out.
bool gr_list_ties(gr_physics *physics);
