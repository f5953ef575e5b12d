// A support is an implicit spring and damper along its normal, a hard stop behind that, and friction within
// an ellipse whose centre moves at the driven speed.
#include "physics/supports.h"

// Within this of the stop, in metres, last step's load is taken to have rested on it.
#define NEAR_STOP 0.002f
// A wheel that finds itself past its stop, as on a kerb, lifts the body no faster than this, in m/s.
#define MAX_STOP_SPEED 1.0f

// No spring swings through more than this angle in a substep. One that asks to is held to that stiffness, and
// up to this many times as much acts as damping.
#define MAX_SPRING_ANGLE 0.6f
#define OVERDAMPING 8.0f

// An impulse, in N s, below which there is no grip.
#define MIN_GRIP 1e-15f

// The supported body, while its rows are solved.
typedef struct rider {
    gr_vec3 velocity, spin;
    float inverse_mass;
} rider;

static inline float along(const gr_support_axis *axis, gr_vec3 linear, gr_vec3 angular,
                          const gr_vec4 *ground) {
    float own = gr_dot(axis->direction, linear) + gr_dot(axis->turn, angular);
    return ground ? own - gr_dot(axis->direction, gr_xyz(ground[0])) -
                        gr_dot(axis->ground_turn, gr_xyz(ground[1]))
                  : own;
}

static inline float speed_along(const gr_support_row *row, const gr_support_axis *axis, const rider *body) {
    const gr_vec4 *ground = row->ground ? (const gr_vec4[]){row->ground->velocity, row->ground->spin} : NULL;
    return along(axis, body->velocity, body->spin, ground);
}

static inline void apply(const gr_support_row *row, const gr_support_axis *axis, float impulse, rider *body) {
    body->velocity = gr_add_scaled(body->velocity, axis->direction, impulse * body->inverse_mass);
    body->spin = gr_add_scaled(body->spin, axis->turn, impulse);
    if (row->ground_inverse_mass > 0.0f) {
        gr_mover *ground = row->ground;
        ground->velocity = gr_padded(
            gr_add_scaled(gr_xyz(ground->velocity), axis->direction, -impulse * row->ground_inverse_mass));
        ground->spin = gr_padded(gr_add_scaled(gr_xyz(ground->spin), axis->ground_turn, -impulse));
    }
}

static inline void set_impulse(const gr_support_row *row, gr_support_axis *axis, float impulse, rider *body) {
    apply(row, axis, impulse - axis->impulse, body);
    axis->impulse = impulse;
}

// Returns the change in speed that a unit impulse makes.
static float prepare_axis(const gr_support_row *row, gr_support_axis *axis, gr_vec3 direction,
                          const gr_body *body, const gr_body *ground) {
    gr_vec3 point = row->support->point;
    *axis =
        (gr_support_axis){.direction = direction,
                          .turn = gr_scaled_torque(body, gr_cross(gr_sub(point, body->center), direction))};
    if (row->ground) {
        axis->ground_turn = gr_scaled_torque(ground, gr_cross(gr_sub(point, ground->center), direction));
    }
    float response = body->inverse_mass + gr_length_squared(axis->turn);
    return ground->inverse_mass > 0.0f
               ? response + ground->inverse_mass + gr_length_squared(axis->ground_turn)
               : response;
}

static void prepare_row(gr_support_row *row, const gr_body *body, const gr_body *ground, float h,
                        rider *now) {
    const gr_support *support = row->support;
    row->ground_inverse_mass = ground->inverse_mass;
    row->compression = support->compression;
    row->response = prepare_axis(row, &row->normal, support->normal, body, ground);
    float stiffest = MAX_SPRING_ANGLE * MAX_SPRING_ANGLE / (h * h * row->response);
    row->stiffness = gr_min(support->stiffness, stiffest);
    float resistance = h * (support->damping + h * gr_min(support->stiffness, OVERDAMPING * stiffest));
    row->gap_rate = resistance / h;
    row->yielding = 1.0f / (1.0f + resistance * row->response);
    row->spring_mass = resistance * row->yielding;
    row->friction_mass =
        1.0f /
        gr_max(prepare_axis(row, &row->forward, support->forward, body, ground),
               prepare_axis(row, &row->side, gr_cross(support->normal, support->forward), body, ground));

    bool on_stop = support->compression > support->max_compression - NEAR_STOP;
    row->stop_impulse =
        on_stop ? gr_max(support->load - row->stiffness * support->max_compression, 0.0f) * h : 0.0f;
    set_impulse(row, &row->normal, support->load * h, now);
    set_impulse(row, &row->forward, support->drive * h, now);
    set_impulse(row, &row->side, support->side * h, now);
}

// Across a gap, neither spring nor damper acts until the gap has closed.
static inline float spring_impulse(const gr_support_row *row, float speed, float h) {
    const gr_support *support = row->support;
    float stored = row->compression > 0.0f
                       ? h * row->stiffness * gr_min(row->compression, support->max_compression)
                       : row->gap_rate * row->compression;
    float spring = row->normal.impulse - row->stop_impulse;
    return gr_max(spring + (stored - spring) * row->yielding - row->spring_mass * speed, 0.0f);
}

// The stop is a contact like any other.
static inline void solve_stop(gr_support_row *row, float speed, gr_softness soft, float h) {
    float room = row->support->max_compression - row->compression;
    soft = room > 0.0f ? (gr_softness){1.0f / h, 1.0f, 0.0f} : soft;
    float bias = gr_max(soft.bias_rate * room, -MAX_STOP_SPEED);
    float kept = row->stop_impulse * (1.0f - soft.impulse_scale);
    row->stop_impulse = gr_max(kept - soft.mass_scale * (speed + bias) / row->response, 0.0f);
}

static inline void push_normal(const gr_solver *solver, gr_support_row *row, rider *body) {
    float h = solver->substep;
    float speed = speed_along(row, &row->normal, body);
    float spring = spring_impulse(row, speed, h);
    speed += (spring + row->stop_impulse - row->normal.impulse) * row->response;
    if (row->stop_impulse > 0.0f ||
        row->compression - gr_min(speed, 0.0f) * h > row->support->max_compression) {
        solve_stop(row, speed, solver->softness[1], h);
    }
    set_impulse(row, &row->normal, spring + row->stop_impulse, body);
}

// A spring's push is real, so only the stop's is taken away again.
static inline void relax_normal(gr_support_row *row, float h, rider *body) {
    if (row->stop_impulse > 0.0f) {
        float spring = gr_max(row->normal.impulse - row->stop_impulse, 0.0f);
        solve_stop(row, speed_along(row, &row->normal, body), (gr_softness){0.0f, 1.0f, 0.0f}, h);
        set_impulse(row, &row->normal, spring + row->stop_impulse, body);
    }
}

static inline void solve_friction(gr_support_row *row, float h, rider *body) {
    const gr_support *support = row->support;
    if (row->normal.impulse == 0.0f && row->forward.impulse == 0.0f && row->side.impulse == 0.0f) {
        return;
    }
    float forward_grip = support->forward_friction * row->normal.impulse;
    float side_grip = support->side_friction * row->normal.impulse;
    float max_drive = forward_grip > MIN_GRIP ? support->max_drive * h : 0.0f;
    gr_vec2 inverse_grip = {1.0f / gr_max(forward_grip, MIN_GRIP), 1.0f / gr_max(side_grip, MIN_GRIP)};

    float drive =
        row->forward.impulse - row->friction_mass * (speed_along(row, &row->forward, body) - support->speed);
    float side = row->side.impulse - row->friction_mass * speed_along(row, &row->side, body);
    drive = gr_clamp(drive, -max_drive, max_drive);
    side = side_grip > MIN_GRIP ? side : 0.0f;
    gr_vec2 demand = {drive * inverse_grip.x, side * inverse_grip.y};
    if (gr_dot2(demand, demand) > 1.0f) {
        float scale = 1.0f / gr_length2(demand);
        drive *= scale;
        side *= scale;
    }
    set_impulse(row, &row->forward, drive, body);
    set_impulse(row, &row->side, side, body);
}

static rider load_rider(const gr_physics *physics, uint32_t index) {
    const gr_mover *mover = &physics->solver->movers.items[index];
    return (rider){gr_xyz(mover->velocity), gr_xyz(mover->spin), physics->bodies.items[index].inverse_mass};
}

static void store_rider(const gr_physics *physics, uint32_t index, const rider *body) {
    physics->solver->movers.items[index].velocity = gr_padded(body->velocity);
    physics->solver->movers.items[index].spin = gr_padded(body->spin);
}

void gr_prepare_supports(void *context, uint32_t begin, uint32_t end) {
    const gr_physics *physics = context;
    const gr_solver *solver = physics->solver;
    for (uint32_t i = begin; i < end; i++) {
        gr_supported_body entry = solver->supported.items[i];
        const gr_body *body = &physics->bodies.items[entry.body];
        rider now = load_rider(physics, entry.body);
        for (uint32_t j = 0, next_row = entry.first_row; j < body->supports.count; j++) {
            gr_support *support = &body->supports.items[j];
            const gr_body *ground = gr_find_body(physics, support->ground);
            if (!ground) {
                *support = (gr_support){.speed = support->speed};
                continue;
            }
            gr_support_row *row = &solver->support_rows.items[next_row++];
            row->support = support;
            row->ground = ground->awake ? &solver->movers.items[support->ground.index] : NULL;
            prepare_row(row, body, ground, solver->substep, &now);
        }
        store_rider(physics, entry.body, &now);
    }
}

void gr_push_supports(void *context, uint32_t begin, uint32_t end) {
    const gr_physics *physics = context;
    const gr_solver *solver = physics->solver;
    for (uint32_t i = begin; i < end; i++) {
        gr_supported_body entry = solver->supported.items[i];
        rider now = load_rider(physics, entry.body);
        for (uint32_t j = 0; j < entry.row_count; j++) {
            push_normal(solver, &solver->support_rows.items[entry.first_row + j], &now);
        }
        store_rider(physics, entry.body, &now);
    }
}

void gr_relax_supports(void *context, uint32_t begin, uint32_t end) {
    const gr_physics *physics = context;
    const gr_solver *solver = physics->solver;
    for (uint32_t i = begin; i < end; i++) {
        gr_supported_body entry = solver->supported.items[i];
        const gr_mover *mover = &solver->movers.items[entry.body];
        rider now = load_rider(physics, entry.body);
        for (uint32_t j = 0; j < entry.row_count; j++) {
            gr_support_row *row = &solver->support_rows.items[entry.first_row + j];
            const gr_vec4 *ground =
                row->ground ? (const gr_vec4[]){row->ground->shift, row->ground->turn} : NULL;
            row->compression = row->support->compression -
                               along(&row->normal, gr_xyz(mover->shift), gr_xyz(mover->turn), ground);
            relax_normal(row, solver->substep, &now);
            solve_friction(row, solver->substep, &now);
        }
        store_rider(physics, entry.body, &now);
    }
}

void gr_finish_supports(void *context, uint32_t begin, uint32_t end) {
    const gr_solver *solver = ((const gr_physics *)context)->solver;
    gr_relax_supports(context, begin, end);
    for (uint32_t i = begin; i < end; i++) {
        gr_supported_body entry = solver->supported.items[i];
        for (uint32_t j = 0; j < entry.row_count; j++) {
            const gr_support_row *row = &solver->support_rows.items[entry.first_row + j];
            row->support->load = row->normal.impulse / solver->substep;
            row->support->drive = row->forward.impulse / solver->substep;
            row->support->side = row->side.impulse / solver->substep;
        }
    }
}
