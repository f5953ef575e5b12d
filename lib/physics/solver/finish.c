// The solver's last pass: moves each body to where its solver body has gone, and sees whether it is still.
#include "physics/solver/integrate.h"

#include "collision/queries/queries.h"
#include "physics/bodies.h"
#include "physics/contacts/pairs.h"
#include "physics/inertia.h"

// A body sleeps once no point of it has outrun the lesser of these for long enough.
#define SLEEP_SPEED 0.05f        // m/s
#define SLEEP_REACHES_PER_S 0.2f // of its own size
#define SLEEP_DELAY 0.5f
// One that has gained this share of that speed meanwhile is only starting to slide or roll, and waits again.
#define SLEEP_GAIN 0.1f

// Contacts are linear in the angle turned, so they may not make a body turn more than this in a step, unless
// it is a ball or a joint holds it.
#define MAX_TURN (0.25f * GR_PI)

// A body that moves more than this share of its thickness in a step is swept against static ones.
#define FAST_SHARE 0.5f

typedef struct impact_search {
    const gr_physics *physics;
    const gr_body *body;
    gr_path path;
    gr_impact first;
} impact_search;

static bool consider_obstacle(void *context, uint32_t index) {
    impact_search *search = context;
    const gr_body *obstacle = &search->physics->bodies.items[index];
    gr_transform at = gr_transform_of_body(obstacle);
    // Each obstacle gets the whole path, so that the order of visits has no bearing on the result.
    if (!obstacle->def.sensor && gr_bodies_may_meet(search->body, obstacle)) {
        // Well within the margin, so that the next step finds the contact.
        float clearance = 0.25f * gr_contact_margin(search->body);
        gr_impact impact =
            gr_time_of_impact(&search->body->def.shape, &search->path, clearance, &obstacle->def.shape, &at);
        search->first =
            (gr_impact){gr_min(search->first.shift, impact.shift), gr_min(search->first.turn, impact.turn)};
    }
    return true;
}

// Cuts a path short at the first static body in its way. The body keeps its velocity, for next step's
// contact.
static void stop_at_impact(const gr_physics *physics, const gr_body *body, gr_path *path) {
    impact_search search = {physics, body, *path, {1.0f, 1.0f}};
    gr_dynamic_tree_sweep(&physics->static_tree, gr_aabb_around(path->start_center, gr_splat(body->reach)),
                          gr_sub(path->end_center, path->start_center), &(float){1.0f}, consider_obstacle,
                          &search);
    if (search.first.shift < 1.0f) {
        path->end_center = gr_lerp3(path->start_center, path->end_center, search.first.shift);
        path->end_rotation = gr_quat_nlerp(path->start_rotation, path->end_rotation, search.first.turn);
    }
}

// A body keeps any spin that it was given, or that a torque gave it.
static float max_spin(const gr_physics *physics, const gr_body *body, uint32_t slot) {
    const gr_solver *solver = physics->solver;
    if (body->motion != GR_DYNAMIC || body->shape_type == GR_SHAPE_SPHERE ||
        solver->flags.items[slot] & GR_JOINTED) {
        return 2.0f * GR_MAX_SPEED;
    }
    float gain = gr_length(gr_mul(xyz(solver->coasting.items[slot].spin_gain), body->inverse_root_inertia));
    float own = gr_length(body->spin) + gain * (float)physics->def.substeps;
    return gr_min(gr_max(MAX_TURN / physics->dt, 1.001f * own), 2.0f * GR_MAX_SPEED);
}

// Gives a body its new spin, and returns its new rotation. `turn` and `spin` are about its principal axes.
static gr_quat turn_body(const gr_physics *physics, gr_body *body, uint32_t slot, gr_vec3 turn,
                         gr_vec3 spin) {
    uint8_t flags = physics->solver->flags.items[slot];
    bool precesses = !gr_is_isotropic(body->inverse_root_inertia) && !(flags & GR_GUIDED);
    gr_quat principal;
    if (flags & GR_JOINTED) {
        principal = gr_quat_mul(physics->solver->rotations.items[slot], body->principal);
        if (precesses) {
            gr_tumble(body->inverse_root_inertia, gr_scale(spin, physics->dt), &spin);
        }
    } else {
        principal =
            gr_quat_mul(body->principal, precesses ? gr_tumble(body->inverse_root_inertia, turn, &spin)
                                                   : gr_rotation_by(turn));
    }
    if (body->motion == GR_DYNAMIC) {
        body->spin =
            limit_length(gr_rotate(precesses ? principal : body->principal, spin), 2.0f * GR_MAX_SPEED);
    }
    return gr_quat_normalize(gr_quat_mul(principal, gr_quat_inverse(body->local_principal)));
}

static void move_body(const gr_physics *physics, gr_body *body, uint32_t slot) {
    const gr_solver_body *solver_body = &physics->solver->solver_bodies.items[slot];
    float dt = physics->dt;
    gr_vec3 shift = limit_length(xyz(solver_body->shift), 2.0f * GR_MAX_SPEED * dt);
    gr_vec3 turn = gr_mul(xyz(solver_body->turn), body->inverse_root_inertia);
    gr_vec3 spin = gr_mul(xyz(solver_body->spin), body->inverse_root_inertia);
    if (gr_max(gr_length_squared(turn), gr_length_squared(spin) * dt * dt) >
        gr_min(MAX_TURN * MAX_TURN, GR_MAX_SPEED * GR_MAX_SPEED * dt * dt)) {
        float most = max_spin(physics, body, slot);
        turn = limit_length(turn, most * dt);
        spin = limit_length(spin, most);
    }
    gr_vec3 world_edge = gr_splat(GR_MAX_CENTER);
    gr_path path = {body->def.mass.center, body->center,
                    gr_max3(gr_min3(gr_add(body->center, shift), world_edge), gr_neg(world_edge)),
                    body->rotation, turn_body(physics, body, slot, turn, spin)};
    float travel = gr_length(shift) + gr_length(turn) * body->turn_reach;
    if (travel > FAST_SHARE * body->thickness && physics->def.continuous && body->motion == GR_DYNAMIC &&
        body->shape_type != GR_SHAPE_NONE && !body->def.sensor) {
        stop_at_impact(physics, body, &path);
    }
    body->center = path.end_center;
    body->rotation = path.end_rotation;
    gr_follow_center(body);
    if (body->motion == GR_DYNAMIC) {
        body->velocity = limit_length(xyz(solver_body->velocity), GR_MAX_SPEED);
        body->force = body->torque = gr_splat(0.0f);
    }
}

// About how far a shift and a turn of a solver body take the body's outermost point.
static float outermost_motion(const gr_body *body, gr_vec4 linear, gr_vec4 angular) {
    return gr_length(xyz(linear)) +
           gr_length(gr_mul(gr_mul(xyz(angular), body->inverse_root_inertia), body->swing));
}

static bool is_ready_to_sleep(const gr_physics *physics, gr_body *body, const gr_solver_body *solver_body) {
    if (body->motion == GR_KINEMATIC) {
        return gr_is_within(body->velocity, 0.0f) && gr_is_within(body->spin, 0.0f);
    }
    if (!physics->def.sleep || !body->def.sleep) {
        return false;
    }
    // Being pushed out of an overlap is travel with no velocity.
    float speed = gr_max(outermost_motion(body, solver_body->velocity, solver_body->spin),
                         0.5f * outermost_motion(body, solver_body->shift, solver_body->turn) / physics->dt);
    float limit = gr_min(SLEEP_SPEED, SLEEP_REACHES_PER_S * body->reach);
    body->first_still_speed = body->still_time > 0.0f ? body->first_still_speed : speed;
    bool is_due = body->still_time < SLEEP_DELAY && body->still_time + physics->dt >= SLEEP_DELAY;
    bool still = speed < limit && !(is_due && speed > body->first_still_speed + SLEEP_GAIN * limit);
    body->still_time = still ? gr_min(body->still_time + physics->dt, SLEEP_DELAY) : 0.0f;
    return body->still_time >= SLEEP_DELAY;
}

static bool is_finite_motion(const gr_solver_body *solver_body) {
    gr_vec4 sum =
        add4(add4(solver_body->velocity, solver_body->spin), add4(solver_body->shift, solver_body->turn));
    return gr_finite(gr_length_squared(xyz(sum)));
}

void gr_finish_bodies(void *context, uint32_t begin, uint32_t end) {
    gr_physics *physics = context;
    for (uint32_t i = begin; i < end; i++) {
        gr_prefetch(body_ahead(physics, i, end), sizeof(gr_body));
        uint32_t index = physics->regions.slot_bodies.items[i];
        gr_body *body = &physics->bodies.items[index];
        gr_solver_body *solver_body = &physics->solver->solver_bodies.items[i];
        if (body->motion == GR_KINEMATIC) {
            solver_body->shift = scale4(solver_body->velocity, physics->dt);
            solver_body->turn = scale4(solver_body->spin, physics->dt);
        }
        // Values at the far ends of what is allowed can still overflow together. Such a body stops dead.
        if (!is_finite_motion(solver_body)) {
            *solver_body = (gr_solver_body){0};
            physics->solver->flags.items[i] = GR_OVERFLOWED;
        }
        move_body(physics, body, i);
        uint8_t outcome = is_ready_to_sleep(physics, body, solver_body) ? GR_READY_TO_SLEEP : 0;
        if (body->shape_type != GR_SHAPE_NONE && gr_renew_box(body, physics->dt)) {
            outcome |= GR_LEFT_ITS_BOX;
        }
        physics->solver->flags.items[i] |= outcome;
        if (body->braced || body->was_braced) {
            body->was_braced = body->inverse_mass < 1.0f / body->def.mass.mass;
            body->braced_mass = body->was_braced ? 1.0f / body->inverse_mass : 0.0f;
            body->inverse_mass = 1.0f / body->def.mass.mass;
            body->inverse_root_inertia = body->own_inverse_root_inertia;
            body->braced = false;
        }
        physics->moves.items[i - 1] =
            (gr_body_move){gr_id_of_body(physics, index), body->def.user, gr_transform_of_body(body), false};
    }
}
