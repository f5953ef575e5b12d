// The order of a step, and the time that each of its stages takes.
#include "physics/bodies.h"
#include "physics/constraints/constraints.h"
#include "physics/contacts/pairs.h"
#include "physics/continuous/continuous.h"
#include "physics/solver/solver.h"

static bool find_pairs(gr_physics *physics) { return gr_find_pairs(physics) && gr_reserve_events(physics); }

// A contact can wake bodies, which bring their own ties and pairs, and those may wake others in turn.
static bool find_contacts(gr_physics *physics) {
    uint32_t awake_before;
    do {
        if (!gr_list_ties(physics)) {
            return false;
        }
        awake_before = physics->awake_bodies.count;
        if (!gr_cut_regions(physics) || !gr_update_pairs(physics)) {
            return false;
        }
    } while (physics->awake_bodies.count != awake_before);
    return gr_drop_seam_contacts(physics);
}

static bool plan(gr_physics *physics) { return gr_plan_solver(physics) && gr_reserve_impacts(physics); }

static bool solve(gr_physics *physics) {
    gr_solve(physics);
    return true;
}

static bool stop_at_impacts(gr_physics *physics) {
    gr_stop_at_moving_bodies(physics);
    return true;
}

static bool move_boxes(gr_physics *physics) {
    gr_move_boxes(physics);
    return true;
}

static bool report_and_sleep(gr_physics *physics) {
    gr_publish_events(physics);
    gr_sleep_islands(physics);
    gr_finish_constraints(physics);
    return true;
}

// A stage returns false if memory ran out. Those from `solver` on move the bodies, and allocate nothing.
static const struct {
    const char *name;
    bool (*run)(gr_physics *physics);
} stages[GR_STEP_STAGES] = {
    {"broad phase", find_pairs},
    {"narrow phase", find_contacts},
    {"coloring", plan},
    {"solver", solve},
    {"moving impacts", stop_at_impacts},
    {"tree update", move_boxes},
    {"events and sleep", report_and_sleep},
};

gr_status gr_physics_step(gr_physics *physics, float dt, gr_error *error) {
    if (!gr_in_range(dt, GR_MIN_STEP, GR_MAX_STEP)) {
        return gr_fail(error, GR_ERROR_ARGUMENT, "the step is %g s; take one of %g to %g s", (double)dt,
                       (double)GR_MIN_STEP, (double)GR_MAX_STEP);
    }
    gr_touch_stepped_bodies(physics);
    physics->dt = dt;
    physics->events.count = physics->moves.count = 0;
    double time = physics->def.clock ? physics->def.clock() : 0.0;
    for (int i = 0; i < GR_STEP_STAGES; i++) {
        if (!stages[i].run(physics)) {
            return gr_fail_memory(error);
        }
        double began = time;
        time = physics->def.clock ? physics->def.clock() : 0.0;
        physics->stage_seconds[i] = time - began;
    }
    return GR_OK;
}

bool gr_physics_profile(const gr_physics *physics, uint32_t index, gr_stage_time *time) {
    if (index >= GR_STEP_STAGES) {
        return false;
    }
    *time = (gr_stage_time){stages[index].name, physics->stage_seconds[index]};
    return true;
}
