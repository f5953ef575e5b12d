// The solver's passes over bodies: into solver bodies, along through the substeps, and back.
#include "physics/solver/solver.h"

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

// Contacts are linear in the angle turned, so only a ball may turn more than this in a step.
#define MAX_TURN (0.25f * GR_PI)

// A body that moves more than this share of its thickness in a step is swept against static ones.
#define FAST_SHARE 0.5f

enum { BODIES_AHEAD = 6 };

static gr_vec3 xyz(gr_vec4 a) { return gr_v3(a.x, a.y, a.z); }
static gr_vec4 padded(gr_vec3 a) { return (gr_vec4){a.x, a.y, a.z, 0.0f}; }
static gr_vec4 add4(gr_vec4 a, gr_vec4 b) { return (gr_vec4){a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w}; }
static gr_vec4 sub4(gr_vec4 a, gr_vec4 b) { return (gr_vec4){a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w}; }
static gr_vec4 scale4(gr_vec4 a, float s) { return (gr_vec4){a.x * s, a.y * s, a.z * s, a.w * s}; }

static gr_vec3 limit_length(gr_vec3 v, float limit) {
    float square = gr_length_squared(v);
    return square > limit * limit ? gr_scale(v, limit / sqrtf(square)) : v;
}

static float max_spin(const gr_body *body, float dt) {
    bool is_free = body->motion != GR_DYNAMIC || body->shape_type == GR_SHAPE_SPHERE;
    return is_free ? GR_MAX_SPEED : gr_min(MAX_TURN / dt, GR_MAX_SPEED);
}

static void coast(gr_coasting *coasting, gr_vec4 velocity, gr_vec4 spin) {
    coasting->velocity = scale4(add4(velocity, coasting->velocity_gain), coasting->velocity_kept);
    coasting->spin = scale4(add4(spin, coasting->spin_gain), coasting->spin_kept);
}

// In a large scene the awake bodies lie far apart and out of the cache, so a pass asks ahead for them.
static const gr_body *body_ahead(const gr_physics *physics, uint32_t slot, uint32_t end) {
    return &physics->bodies.items[physics->regions.slot_bodies.items[GR_MIN(slot + BODIES_AHEAD, end - 1)]];
}

void gr_begin_bodies(void *context, uint32_t begin, uint32_t end) {
    const gr_physics *physics = context;
    float h = physics->solver->substep;
    for (uint32_t i = begin; i < end; i++) {
        gr_prefetch(body_ahead(physics, i, end), sizeof(gr_body));
        const gr_body *body = &physics->bodies.items[physics->regions.slot_bodies.items[i]];
        gr_coasting *coasting = &physics->solver->coasting.items[i];
        *coasting = (gr_coasting){.velocity_kept = 1.0f, .spin_kept = 1.0f};
        if (body->motion == GR_DYNAMIC) {
            gr_vec3 gravity = gr_scale(physics->def.gravity, body->def.gravity_scale);
            coasting->velocity_gain =
                padded(gr_scale(gr_add_scaled(gravity, body->force, body->inverse_mass), h));
            if (!gr_is_within(body->torque, 0.0f)) {
                gr_vec3 torque =
                    gr_mul(gr_unrotate(body->principal, body->torque), body->inverse_root_inertia);
                coasting->spin_gain = padded(gr_scale(torque, h));
            }
            coasting->velocity_kept = 1.0f / (1.0f + h * body->def.linear_damping);
            coasting->spin_kept = 1.0f / (1.0f + h * body->def.angular_damping);
        }
        gr_vec3 spin = gr_unrotate(body->principal, limit_length(body->spin, max_spin(body, physics->dt)));
        coast(coasting, padded(body->velocity),
              (gr_vec4){spin.x / body->inverse_root_inertia.x, spin.y / body->inverse_root_inertia.y,
                        spin.z / body->inverse_root_inertia.z, 0.0f});
        physics->solver->solver_bodies.items[i] =
            (gr_solver_body){.velocity = coasting->velocity, .spin = coasting->spin};
    }
}

void gr_advance_bodies(void *context, uint32_t begin, uint32_t end) {
    const gr_physics *physics = context;
    float h = physics->solver->substep;
    for (uint32_t i = begin; i < end; i++) {
        gr_solver_body *solver_body = &physics->solver->solver_bodies.items[i];
        solver_body->shift = add4(solver_body->shift, scale4(solver_body->velocity, h));
        solver_body->turn = add4(solver_body->turn, scale4(solver_body->spin, h));
    }
}

void gr_restart_bodies(void *context, uint32_t begin, uint32_t end) {
    const gr_physics *physics = context;
    for (uint32_t i = begin; i < end; i++) {
        gr_solver_body *solver_body = &physics->solver->solver_bodies.items[i];
        gr_coasting *coasting = &physics->solver->coasting.items[i];
        gr_vec4 velocity_change = sub4(solver_body->velocity, coasting->velocity);
        gr_vec4 spin_change = sub4(solver_body->spin, coasting->spin);
        coast(coasting, solver_body->velocity, solver_body->spin);
        solver_body->velocity = add4(coasting->velocity, velocity_change);
        solver_body->spin = add4(coasting->spin, spin_change);
    }
}

// The rotation about a vector by its length. Up to MAX_TURN, three terms of each series are exact enough.
static gr_quat rotation_by(gr_vec3 turn) {
    float square = gr_length_squared(turn);
    if (square > MAX_TURN * MAX_TURN) {
        return gr_quat_from_axis_angle(gr_normalize(turn), sqrtf(square));
    }
    return gr_quaternion(gr_scale(turn, 0.5f - square * (1.0f / 48.0f - square * (1.0f / 3840.0f))),
                         1.0f - square * (1.0f / 8.0f - square * (1.0f / 384.0f)));
}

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

static void move_body(const gr_physics *physics, gr_body *body, const gr_solver_body *solver_body) {
    float dt = physics->dt;
    gr_vec3 shift = limit_length(xyz(solver_body->shift), 2.0f * GR_MAX_SPEED * dt);
    gr_vec3 turn =
        limit_length(gr_mul(xyz(solver_body->turn), body->inverse_root_inertia), max_spin(body, dt) * dt);
    gr_vec3 world_edge = gr_splat(GR_MAX_CENTER);
    gr_path path = {
        body->def.mass.center, body->center,
        gr_max3(gr_min3(gr_add(body->center, shift), world_edge), gr_neg(world_edge)), body->rotation,
        gr_quat_normalize(gr_quat_mul(rotation_by(gr_rotate(body->principal, turn)), body->rotation))};
    float travel = gr_length(shift) + gr_length(turn) * body->turn_reach;
    if (travel > FAST_SHARE * body->thickness && physics->def.continuous && body->motion == GR_DYNAMIC &&
        body->shape_type != GR_SHAPE_NONE && !body->def.sensor) {
        stop_at_impact(physics, body, &path);
    }
    body->center = path.end_center;
    body->rotation = path.end_rotation;
    gr_follow_center(body);
}

static void take_velocity(gr_body *body, const gr_solver_body *solver_body, float dt) {
    gr_vec3 spin =
        limit_length(gr_mul(xyz(solver_body->spin), body->inverse_root_inertia), max_spin(body, dt));
    if (body->shape_type != GR_SHAPE_SPHERE && !gr_is_within(body->gyroscopic, 0.0f)) {
        spin = gr_precess(spin, body->inverse_root_inertia, body->gyroscopic, dt);
    }
    body->spin = limit_length(gr_rotate(body->principal, spin), GR_MAX_SPEED);
    body->velocity = limit_length(xyz(solver_body->velocity), GR_MAX_SPEED);
    body->force = body->torque = gr_splat(0.0f);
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
        }
        move_body(physics, body, solver_body);
        if (body->motion == GR_DYNAMIC) {
            take_velocity(body, solver_body, physics->dt);
        }
        uint8_t outcome = is_ready_to_sleep(physics, body, solver_body) ? GR_READY_TO_SLEEP : 0;
        if (body->shape_type != GR_SHAPE_NONE && gr_renew_box(body, physics->dt)) {
            outcome |= GR_LEFT_ITS_BOX;
        }
        physics->solver->outcomes.items[i] = outcome;
        physics->moves.items[i - 1] =
            (gr_body_move){gr_id_of_body(physics, index), body->def.user, gr_transform_of_body(body), false};
    }
}
