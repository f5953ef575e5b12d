// Runs a step's passes over its zones.
//
// In each pass a seam follows the insides on both sides of it, and they wait for it before their next pass.
// Any order that keeps to this gives the same bits, so threads and a lone core each take the one that suits
// them.
#include "physics/solver/solver.h"

#include "physics/constraints/constraints.h"
#include "physics/contacts/pairs.h"
#include "physics/solver/integrate.h"

enum { BODIES_PER_PIECE = 128 };

// Contacts are springs, with these shares of the substep rate as their frequencies. Any stiffer, and a light
// body under a heavy one rings. So stiffness goes with the square of the number of substeps.
#define DYNAMIC_FREQUENCY 0.18f
#define ANCHORED_FREQUENCY 0.25f
#define DAMPING_RATIO 5.0f

// Joints are springs too, but for those that joint_direct.c solves. Above 0.225, a loaded chain would feed
// its own ringing.
#define JOINT_FREQUENCY 0.22f
#define JOINT_DAMPING_RATIO 1.5f

#ifdef __x86_64__
#include <cpuid.h>

// The processor must have the instructions, and the system must save their registers. This is what
// __builtin_cpu_supports asks, which links 5 kB.
static uint32_t processor_lanes(void) {
    enum { AVX_STATE = 0x06, AVX512_STATE = 0xe6 };
    unsigned a = 0, b = 0, c = 0, d = 0, saved = 0;
    if (!__get_cpuid(1, &a, &b, &c, &d) || !(c & bit_OSXSAVE) || !__get_cpuid_count(7, 0, &a, &b, &c, &d)) {
        return 4;
    }
    __asm__ volatile("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
    if (!(b & bit_AVX2) || (saved & AVX_STATE) != AVX_STATE) {
        return 4;
    }
    return b & bit_AVX512F && (saved & AVX512_STATE) == AVX512_STATE ? 16 : 8;
}
#endif

static const gr_kernel *choose_kernel(uint32_t max_lanes) {
    max_lanes = max_lanes ? max_lanes : UINT32_MAX;
#ifdef __x86_64__
    uint32_t widest = processor_lanes();
    if (GR_MIN(max_lanes, widest) >= 16 && gr_kernel_avx512.lanes) {
        return &gr_kernel_avx512;
    }
    if (GR_MIN(max_lanes, widest) >= 8 && gr_kernel_avx2.lanes) {
        return &gr_kernel_avx2;
    }
#endif
    return &gr_kernel_128;
}

gr_solver *gr_create_solver(const gr_physics_def *def) {
    gr_solver *solver = gr_allocate(&def->allocator, 1, sizeof *solver);
    if (solver) {
        solver->kernel = choose_kernel(def->max_lanes);
        solver->processor_lanes = solver->kernel->lanes;
    }
    return solver;
}

void gr_destroy_solver(const gr_allocator *allocator, gr_solver *solver) {
    if (!solver) {
        return;
    }
    gr_array_release(allocator, &solver->solver_bodies);
    gr_array_release(allocator, &solver->coasting);
    gr_array_release(allocator, &solver->colors_taken);
    gr_array_release(allocator, &solver->plans);
    gr_array_release(allocator, &solver->order);
    gr_array_release(allocator, &solver->blocks);
    gr_array_release(allocator, &solver->rows);
    gr_array_release(allocator, &solver->flags);
    gr_array_release(allocator, &solver->held);
    gr_array_release(allocator, &solver->held_slots);
    gr_array_release(allocator, &solver->rotations);
    gr_array_release(allocator, &solver->leans);
    gr_array_release(allocator, &solver->travels);
    gr_array_release(allocator, &solver->searchers);
    gr_array_release(allocator, &solver->stops);
    gr_array_release(allocator, &solver->stages);
    gr_release(allocator, solver, 1, sizeof *solver);
}

// A damped spring, integrated implicitly: Catto, "Soft Constraints" (GDC 2011).
static gr_softness make_softness(float cycles_per_substep, float damping_ratio, float substep) {
    float angle = 2.0f * GR_PI * cycles_per_substep;
    float damping = 2.0f * damping_ratio + angle;
    float yielding = 1.0f / (1.0f + angle * damping);
    return (gr_softness){angle / (damping * substep), 1.0f - yielding, yielding};
}

// Pass 0 prepares. Each substep then has one pass that pushes and one that relaxes. One for bounces may
// follow, and the last moves the bodies.
static uint32_t count_passes(const gr_physics *physics) {
    return 2 * physics->def.substeps + 2 + physics->solver->bounces;
}

// Calls one of the functions of every kind of constraint.
#define FOR_EACH_KIND(function, ...) \
    for (int kind = 0; kind < GR_CONSTRAINT_KINDS; kind++) { \
        gr_constraint_kinds[kind]->function(__VA_ARGS__); \
    }

static void push_constraints(const gr_physics *physics, uint32_t zone, bool last) {
    for (int kind = 0; kind < GR_CONSTRAINT_KINDS; kind++) {
        if (gr_constraint_kinds[kind]->pushes_last == last) {
            gr_constraint_kinds[kind]->push(physics, zone);
        }
    }
}

// A region's inside runs before its seams in every pass, so it also integrates the region's bodies. A seam
// has no slots of its own.
static void run_pass(gr_physics *physics, uint32_t pass, uint32_t zone) {
    const gr_solver *solver = physics->solver;
    gr_zone_plan *plan = &solver->plans.items[zone];
    gr_range slots = physics->regions.zones.items[zone].slots;
    gr_range blocks = {plan->start.blocks, plan->start.blocks + plan->size.blocks};
    uint32_t substep = (pass + 1) / 2;
    assert(pass < count_passes(physics) && (zone % 2 == 0 || slots.begin == slots.end));
    if (pass == 0) {
        gr_make_blocks(physics, zone);
        gr_begin_bodies(physics, slots.begin, slots.end);
        plan->held_end = gr_release_free_bodies(physics, slots);
        FOR_EACH_KIND(prepare, physics, zone);
        solver->kernel->prepare(physics, blocks);
    } else if (pass + 1 == count_passes(physics)) {
        gr_finish_bodies(physics, slots.begin, slots.end);
    } else if (substep > physics->def.substeps) {
        solver->kernel->bounce(physics, blocks);
    } else if (pass % 2) {
        if (substep > 1) {
            gr_restart_bodies(solver, (gr_range){slots.begin, plan->held_end});
        }
        push_constraints(physics, zone, false);
        solver->kernel->push(physics, blocks);
        push_constraints(physics, zone, true);
    } else {
        float elapsed = (float)substep * solver->substep;
        gr_advance_bodies(solver, (gr_range){slots.begin, plan->held_end});
        FOR_EACH_KIND(relax, physics, zone, elapsed);
        solver->kernel->relax(physics, blocks, elapsed);
        if (substep == physics->def.substeps) {
            FOR_EACH_KIND(store, physics, zone);
            solver->kernel->store(physics, blocks);
        }
    }
}

// On one core, several passes cross the regions together, each a region behind the one before. Rows that are
// too many for the cache are thus fetched once for all of those passes. This is time skewing (Wonnacott,
// 2000).
static void run_in_waves(gr_physics *physics, gr_range regions, uint32_t depth) {
    uint32_t width = regions.end - regions.begin;
    uint32_t passes = count_passes(physics);
    for (uint32_t first = 0; first < passes; first += depth) {
        uint32_t count = GR_MIN(depth, passes - first);
        for (uint32_t front = 0; front + 1 < width + count; front++) {
            for (uint32_t lag = front < width ? 0 : front + 1 - width; lag < count && lag <= front; lag++) {
                uint32_t inside = 2 * (regions.begin + front - lag);
                run_pass(physics, first + lag, inside);
                if (inside > 0) {
                    run_pass(physics, first + lag, inside - 1);
                }
            }
        }
    }
}

// Regions with an empty seam between them owe each other nothing, so one is finished before the next begins.
static void run_on_one_core(gr_physics *physics) {
    gr_solver *solver = physics->solver;
    const gr_body_slot *slots = physics->regions.body_slots.items;
    gr_range kinematic = physics->regions.kinematic_slots;
    uint32_t regions = physics->regions.zones.count / 2 + 1;
    bool tied[GR_MAX_ZONES] = {false};
    for (uint32_t i = 0; regions > 1 && i < physics->ties.count; i++) {
        tied[gr_zone_between(slots[physics->ties.items[i].a], slots[physics->ties.items[i].b])] = true;
    }
    size_t fitting = GR_SHARED_CACHE_BYTES / (solver->row_bytes / regions + 1);
    uint32_t depth = (uint32_t)GR_MIN(GR_MAX(fitting, 1), count_passes(physics));
    gr_begin_bodies(physics, kinematic.begin, kinematic.end);
    for (gr_range joined = {0, 1}; joined.end <= regions; joined.end++) {
        uint32_t seam = 2 * joined.end - 1;
        if (joined.end == regions || !(tied[seam] || solver->plans.items[seam].size.blocks)) {
            solver->first_zone = 2 * joined.begin;
            run_in_waves(physics, joined, depth);
            joined.begin = joined.end;
        }
    }
    solver->first_zone = 0;
    gr_finish_bodies(physics, kinematic.begin, kinematic.end);
}

// Items number the insides of pass 0, then its seams, then the insides of pass 1, and so on.
static void run_items(void *context, uint32_t begin, uint32_t end) {
    gr_physics *physics = context;
    uint32_t zones = physics->regions.zones.count;
    uint32_t regions = zones / 2 + 1;
    for (uint32_t item = begin; item < end; item++) {
        uint32_t place = item % zones;
        run_pass(physics, item / zones, place < regions ? 2 * place : 2 * (place - regions) + 1);
    }
}

// Threads take all insides at once, and then all seams.
static void run_in_stages(gr_physics *physics) {
    gr_range kinematic = physics->regions.kinematic_slots;
    uint32_t zones = physics->regions.zones.count;
    uint32_t regions = zones / 2 + 1;
    gr_parallel_for *stages = physics->solver->stages.items;
    uint32_t count = 0;
    stages[count++] = (gr_parallel_for){gr_begin_bodies, kinematic.begin, kinematic.end, BODIES_PER_PIECE};
    for (uint32_t first = 0; first < count_passes(physics) * zones; first += zones) {
        stages[count++] = (gr_parallel_for){run_items, first, first + regions, 1};
        stages[count++] = (gr_parallel_for){run_items, first + regions, first + zones, 1};
    }
    stages[count++] = (gr_parallel_for){gr_finish_bodies, kinematic.begin, kinematic.end, BODIES_PER_PIECE};
    gr_run_stages(&physics->def.tasks, stages, count, physics);
}

bool gr_plan_solver(gr_physics *physics) {
    gr_solver *solver = physics->solver;
    const gr_allocator *allocator = &physics->def.allocator;
    uint32_t slots = physics->regions.slot_bodies.count;
    solver->row_bytes = 0;
    for (int kind = 0; kind < GR_CONSTRAINT_KINDS; kind++) {
        if (!gr_constraint_kinds[kind]->plan(physics)) {
            return false;
        }
    }
    if (!gr_color_contacts(physics) || !gr_array_reserve(allocator, &solver->solver_bodies, slots) ||
        !gr_array_reserve(allocator, &solver->coasting, slots) ||
        !gr_array_reserve(allocator, &solver->held, slots) ||
        !gr_array_reserve(allocator, &solver->held_slots, slots) ||
        !gr_array_reserve(allocator, &solver->rotations, slots) ||
        !gr_array_reserve(allocator, &solver->leans, slots) ||
        !gr_array_reserve(allocator, &solver->stages, 2 * count_passes(physics) + 2)) {
        return false;
    }
    solver->substep = physics->dt / (float)physics->def.substeps;
    solver->softness[0] = make_softness(DYNAMIC_FREQUENCY, DAMPING_RATIO, solver->substep);
    solver->softness[1] = make_softness(ANCHORED_FREQUENCY, DAMPING_RATIO, solver->substep);
    solver->joint_softness = make_softness(JOINT_FREQUENCY, JOINT_DAMPING_RATIO, solver->substep);
    return true;
}

// Forces that are not finite would spoil every later step, and could not be saved.
static void forget_forces(const gr_physics *physics, const gr_body *body) {
    for (uint32_t link = body->first_link; link != GR_END; link = physics->links.items[link].next) {
        gr_scale_forces(physics, physics->pairs.items[link / 2].first_contact, 0.0f);
    }
}

void gr_solve(gr_physics *physics) {
    gr_mark_held_bodies(physics);
    gr_brace_pressed_bodies(physics);
    for (int kind = 0; kind < GR_CONSTRAINT_KINDS; kind++) {
        if (gr_constraint_kinds[kind]->brace) {
            gr_constraint_kinds[kind]->brace(physics);
        }
    }
    // Slot 0 stands for every body at rest, and nothing may write to it.
    assert(gr_is_within(gr_vec3_of(physics->solver->solver_bodies.items[0].velocity), 0.0f));
    physics->moves.count = physics->regions.slot_bodies.count - 1;
    (gr_has_threads(&physics->def.tasks) ? run_in_stages : run_on_one_core)(physics);
    for (uint32_t slot = 1; slot < physics->regions.slot_bodies.count; slot++) {
        if (physics->solver->flags.items[slot] & GR_OVERFLOWED) {
            forget_forces(physics, &physics->bodies.items[physics->regions.slot_bodies.items[slot]]);
        }
    }
}
