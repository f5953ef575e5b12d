// The simulation as a whole.
#include "physics/bodies.h"
#include "physics/constraints/constraints.h"
#include "physics/solver/solver.h"

// What boxes allow for until the first step says.
#define USUAL_STEP (1.0f / 60.0f)
#define MAX_GRAVITY 1e3f

enum { MAX_SUBSTEPS = 64 };

gr_status gr_check_physics_def(const gr_physics_def *def, gr_error *error) {
    if (!gr_is_within(def->gravity, MAX_GRAVITY)) {
        return gr_fail(error, GR_ERROR_ARGUMENT, "gravity is impossible; keep it within %g m/s^2",
                       (double)MAX_GRAVITY);
    }
    if (def->substeps < 1 || def->substeps > MAX_SUBSTEPS) {
        return gr_fail(error, GR_ERROR_ARGUMENT, "there are %u substeps; ask for 1 to %d", def->substeps,
                       MAX_SUBSTEPS);
    }
    return GR_OK;
}

gr_status gr_physics_create(const gr_physics_def *def, gr_physics **physics, gr_error *error) {
    *physics = NULL;
    gr_physics_def full = def ? *def : gr_default_physics_def();
    GR_TRY(gr_check_physics_def(&full, error));
    gr_physics *made = gr_allocate(&full.allocator, 1, sizeof *made);
    if (!made) {
        return gr_fail_memory(error);
    }
    *made = (gr_physics){.def = full, .first_free_contact = GR_END, .dt = USUAL_STEP};
    made->solver = gr_create_solver(&full);
    if (!made->solver || !gr_create_constraint_states(made)) {
        gr_physics_destroy(made);
        return gr_fail_memory(error);
    }
    *physics = made;
    return GR_OK;
}

void gr_physics_destroy(gr_physics *physics) {
    if (!physics) {
        return;
    }
    gr_allocator hooks = physics->def.allocator;
    for (uint32_t i = 0; i < physics->bodies.count; i++) {
        gr_drop_shape(physics, &physics->bodies.items[i].def.shape);
    }
    gr_empty_recycler(&hooks, &physics->recycler);
    gr_release_constraint_states(physics);
    for (int i = 0; i < GR_PHYSICS_TABLES; i++) {
        gr_array_release(&hooks, &physics->stamps[i]);
    }
    gr_index_set *sets[] = {&physics->free_bodies, &physics->awake_bodies, &physics->new_boxes,
                            &physics->free_pairs, &physics->awake_pairs};
    for (size_t i = 0; i < GR_COUNT(sets); i++) {
        gr_array_release(&hooks, &sets[i]->words);
    }
    gr_indices *lists[] = {&physics->body_list, &physics->pair_list, &physics->new_box_list,
                           &physics->island_roots, &physics->seam_suspects};
    for (size_t i = 0; i < GR_COUNT(lists); i++) {
        gr_array_release(&hooks, lists[i]);
    }
    gr_array_release(&hooks, &physics->bodies);
    gr_array_release(&hooks, &physics->pairs);
    gr_array_release(&hooks, &physics->pair_ends);
    gr_array_release(&hooks, &physics->links);
    gr_array_release(&hooks, &physics->contacts);
    gr_array_release(&hooks, &physics->events);
    gr_array_release(&hooks, &physics->coming_events);
    gr_array_release(&hooks, &physics->moves);
    gr_array_release(&hooks, &physics->ties);
    gr_array_release(&hooks, &physics->impacts);
    gr_array_release(&hooks, &physics->footings);
    gr_array_release(&hooks, &physics->found_pairs);
    gr_array_release(&hooks, &physics->reports);
    gr_array_release(&hooks, &physics->changes);
    gr_array_release(&hooks, &physics->updates);
    gr_array_release(&hooks, &physics->fresh_contacts);
    gr_release_dynamic_tree(&hooks, &physics->static_tree);
    gr_release_dynamic_tree(&hooks, &physics->moving_tree);
    gr_release(&hooks, physics->pair_table.keys, physics->pair_table.capacity, sizeof(uint64_t));
    gr_release_regions(&hooks, &physics->regions);
    gr_destroy_solver(&hooks, physics->solver);
    gr_release(&hooks, physics, 1, sizeof *physics);
}

gr_vec3 gr_physics_gravity(const gr_physics *physics) { return physics->def.gravity; }

gr_status gr_physics_set_gravity(gr_physics *physics, gr_vec3 gravity) {
    if (!gr_is_within(gravity, MAX_GRAVITY)) {
        return GR_ERROR_ARGUMENT;
    }
    physics->def.gravity = gravity;
    for (uint32_t i = 0; i < physics->bodies.count; i++) {
        if (physics->bodies.items[i].motion == GR_DYNAMIC) {
            gr_wake_body(physics, i);
        }
    }
    return GR_OK;
}

uint32_t gr_physics_awake_count(const gr_physics *physics) { return physics->awake_dynamic_count; }

const gr_body_move *gr_physics_moves(const gr_physics *physics, uint32_t *count) {
    *count = physics->moves.count;
    return physics->moves.items;
}
