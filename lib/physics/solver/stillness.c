// Decides whether a body is ready to sleep.
#include "physics/solver/integrate.h"

// A body sleeps once no point of it has outrun the lesser of these for long enough.
#define SLEEP_SPEED 0.05f        // m/s
#define SLEEP_REACHES_PER_S 0.2f // of its own size
#define SLEEP_DELAY 0.5f
// One that has gained this share of that speed meanwhile is only starting to slide or roll, and waits again.
#define SLEEP_GAIN 0.1f

// A body that rocks over a ridge loses little at each turn, and can gain as much again by being pushed out of
// points that its contact had no room for. So one whose slow motion keeps reversing is damped, and if it goes
// on all the same, it counts as still.
#define ROCKING_SPEED 0.5f    // m/s
#define ROCKING_DAMPING 20.0f // per second
#define REVERSALS_TO_DAMP 2.5f
#define REVERSALS_TO_SLEEP 6.0f
#define REVERSAL_MEMORY 4.0f // s

// About how far a shift and a turn of a solver body take the body's outermost point.
static float outermost_motion(const gr_body *body, gr_float4 linear, gr_float4 angular) {
    return gr_length(gr_vec3_of(linear)) +
           gr_length(gr_mul(gr_mul(gr_vec3_of(angular), body->inverse_root_inertia), body->swing));
}

static bool has_been_still(const gr_physics *physics, gr_body *body, const gr_solver_body *solver_body) {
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

static bool rocks_on_the_spot(const gr_physics *physics, gr_body *body, uint32_t slot, gr_vec3 old_velocity,
                              gr_vec3 old_spin) {
    bool touches = physics->solver->colors_taken.items[slot] != 0;
    float square_reach = body->reach * body->reach;
    if (!touches || gr_is_round(body) || physics->solver->flags.items[slot] & GR_JOINTED ||
        gr_length_squared(body->velocity) + gr_length_squared(body->spin) * square_reach >
            ROCKING_SPEED * ROCKING_SPEED) {
        body->rocking = 0.0f;
        return false;
    }
    bool reversed = body->still_time < SLEEP_DELAY &&
                    gr_dot(old_velocity, body->velocity) + gr_dot(old_spin, body->spin) * square_reach < 0.0f;
    body->rocking = gr_clamp(body->rocking + (float)reversed - physics->dt / REVERSAL_MEMORY, 0.0f,
                             REVERSALS_TO_SLEEP + 0.1f);
    if (body->rocking > REVERSALS_TO_DAMP) {
        body->spin = gr_scale(body->spin, 1.0f / (1.0f + ROCKING_DAMPING * physics->dt));
    }
    return body->rocking > REVERSALS_TO_SLEEP;
}

bool gr_settle_body(const gr_physics *physics, gr_body *body, uint32_t slot, gr_vec3 old_velocity,
                    gr_vec3 old_spin) {
    if (body->motion == GR_KINEMATIC) {
        return gr_is_within(body->velocity, 0.0f) && gr_is_within(body->spin, 0.0f);
    }
    if (!physics->def.sleep || !body->def.sleep) {
        return false;
    }
    bool still = has_been_still(physics, body, &physics->solver->solver_bodies.items[slot]);
    return rocks_on_the_spot(physics, body, slot, old_velocity, old_spin) || still;
}
