// Plans a step as a list of stages, and runs it.
#include "physics/solver.h"

#include "physics/supports.h"

enum { BODIES_PER_PIECE = 128, FINISHES_PER_PIECE = 32, GROUPS_PER_PIECE = 4 };

// Contacts are springs, with these shares of the substep rate as their frequencies. Any stiffer, and a light
// body under a heavy one rings. So stiffness goes with the square of the number of substeps.
#define DYNAMIC_FREQUENCY 0.18f
#define ANCHORED_FREQUENCY 0.25f
#define DAMPING_RATIO 5.0f

static const gr_kernel *choose_kernel(uint32_t max_lanes) {
    max_lanes = max_lanes ? max_lanes : UINT32_MAX;
#ifdef __x86_64__
    if (max_lanes >= 16 && gr_kernel_avx512.lanes && __builtin_cpu_supports("avx512f")) {
        return &gr_kernel_avx512;
    }
    if (max_lanes >= 8 && gr_kernel_avx2.lanes && __builtin_cpu_supports("avx2")) {
        return &gr_kernel_avx2;
    }
#endif
    return max_lanes >= 4 ? &gr_kernel_128 : &gr_kernel_scalar;
}

gr_solver *gr_create_solver(const gr_physics_def *def) {
    gr_solver *solver = gr_allocate(&def->allocator, 1, sizeof *solver);
    if (solver) {
        solver->kernel = choose_kernel(def->max_lanes);
    }
    return solver;
}

void gr_destroy_solver(const gr_allocator *allocator, gr_solver *solver) {
    if (!solver) {
        return;
    }
    gr_array_release(allocator, &solver->movers);
    gr_array_release(allocator, &solver->coasting);
    gr_array_release(allocator, &solver->colors_taken);
    gr_array_release(allocator, &solver->colored);
    gr_array_release(allocator, &solver->buckets);
    gr_array_release(allocator, &solver->order);
    gr_array_release(allocator, &solver->blocks);
    gr_array_release(allocator, &solver->rows);
    gr_array_release(allocator, &solver->support_groups);
    gr_array_release(allocator, &solver->support_rows);
    gr_array_release(allocator, &solver->outcomes);
    gr_array_release(allocator, &solver->stages);
    gr_release(allocator, solver, 1, sizeof *solver);
}

bool gr_solver_reserve_bodies(const gr_allocator *allocator, gr_solver *solver, uint32_t count) {
    return gr_array_reserve(allocator, &solver->movers, count) &&
           gr_array_reserve(allocator, &solver->colors_taken, count);
}

// A damped spring, integrated implicitly: Catto, "Soft Constraints" (GDC 2011).
static gr_softness make_softness(float cycles_per_substep, float substep) {
    float angle = 2.0f * GR_PI * cycles_per_substep;
    float damping = 2.0f * DAMPING_RATIO + angle;
    float yielding = 1.0f / (1.0f + angle * damping);
    return (gr_softness){angle / (damping * substep), 1.0f - yielding, yielding};
}

static void add_stage(gr_solver *solver, gr_range_function *function, uint32_t begin, uint32_t end,
                      uint32_t grain) {
    if (begin < end) {
        solver->stages.items[solver->stages.count++] = (gr_stage){function, begin, end, grain};
    }
}

// One pass over all constraints. Supports on dynamic ground may share that ground, so they run in order.
static void add_pass(gr_solver *solver, gr_range_function *supports, gr_range_function *contacts) {
    if (supports) {
        add_stage(solver, supports, 0, solver->independent_count, GROUPS_PER_PIECE);
        add_stage(solver, supports, solver->independent_count, solver->support_groups.count,
                  solver->support_groups.count);
    }
    for (uint32_t i = 0; i < solver->color_count; i++) {
        add_stage(solver, contacts, solver->colors[i].begin, solver->colors[i].end, solver->colors[i].grain);
    }
}

static void plan_stages(gr_solver *solver, uint32_t body_count, uint32_t substeps) {
    const gr_kernel *kernel = solver->kernel;
    solver->stages.count = 0;
    add_stage(solver, gr_begin_bodies, 0, body_count, BODIES_PER_PIECE);
    add_pass(solver, gr_prepare_supports, kernel->prepare);
    for (uint32_t i = 1; i <= substeps; i++) {
        add_pass(solver, gr_push_supports, kernel->push);
        add_stage(solver, gr_advance_bodies, 0, body_count, BODIES_PER_PIECE);
        if (i < substeps) {
            add_pass(solver, gr_relax_supports, kernel->relax);
            add_stage(solver, gr_restart_bodies, 0, body_count, BODIES_PER_PIECE);
        }
    }
    add_pass(solver, gr_finish_supports, kernel->finish);
    if (solver->bounces) {
        add_pass(solver, NULL, kernel->bounce);
    }
    add_stage(solver, gr_finish_bodies, 0, body_count, FINISHES_PER_PIECE);
}

bool gr_solve(gr_physics *physics) {
    gr_solver *solver = physics->solver;
    const gr_allocator *allocator = &physics->def.allocator;
    uint32_t body_count = physics->awake_bodies.count;
    uint32_t substeps = physics->def.substeps;
    if (!gr_set_list(allocator, &physics->awake_bodies, &physics->body_list) || !gr_color_contacts(physics) ||
        !gr_group_supports(physics) || !gr_array_reserve(allocator, &solver->coasting, body_count) ||
        !gr_array_reserve(allocator, &solver->outcomes, body_count) ||
        !gr_array_reserve(allocator, &physics->moves, body_count) ||
        !gr_array_reserve(allocator, &solver->stages, (2 * substeps + 2) * (solver->color_count + 3))) {
        return false;
    }
    solver->substep = physics->dt / (float)substeps;
    solver->softness[0] = make_softness(DYNAMIC_FREQUENCY, solver->substep);
    solver->softness[1] = make_softness(ANCHORED_FREQUENCY, solver->substep);
    physics->moves.count = body_count;
    plan_stages(solver, body_count, substeps);
    gr_run_stages(&physics->def.tasks, solver->stages.items, solver->stages.count, physics);
    return true;
}
