// The solver's last pass: moves each body to where its solver body has gone, and sees whether it is still.
#include "physics/solver/integrate.h"

#include "physics/bodies.h"
#include "physics/continuous/continuous.h"
#include "physics/inertia.h"

// Contacts are linear in the angle turned, so they may not make a body turn more than this in a step, unless
// it is a ball or a joint holds it.
#define MAX_TURN (0.25f * GR_PI)

// A body keeps any spin that it was given, or that a torque gave it.
static float max_spin(const gr_physics *physics, const gr_body *body, uint32_t slot) {
    const gr_solver *solver = physics->solver;
    if (body->motion != GR_DYNAMIC || body->shape_type == GR_SHAPE_SPHERE ||
        solver->flags.items[slot] & GR_JOINTED) {
        return 2.0f * GR_MAX_SPEED;
    }
    float gain =
        gr_length(gr_mul(gr_vec3_of(solver->coasting.items[slot].spin_gain), body->inverse_root_inertia));
    float own = gr_length(body->spin) + gain * (float)physics->def.substeps;
    return gr_min(gr_max(MAX_TURN / physics->dt, 1.001f * own), 2.0f * GR_MAX_SPEED);
}

// Gives a body its new spin, and returns its new rotation. `turn` and `spin` are about its principal axes.
static gr_quat turn_body(const gr_physics *physics, gr_body *body, uint32_t slot, gr_vec3 turn,
                         gr_vec3 spin) {
    uint8_t flags = physics->solver->flags.items[slot];
    bool precesses = !gr_is_isotropic(body->inverse_root_inertia) && !(flags & GR_GUIDED);
    if (gr_is_within(turn, 0.0f) && gr_is_within(spin, 0.0f) && !(flags & GR_JOINTED)) {
        body->spin = spin;
        return body->rotation;
    }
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

// Returns whether it was fast.
static bool move_body(const gr_physics *physics, gr_body *body, uint32_t slot) {
    const gr_solver_body *solver_body = &physics->solver->solver_bodies.items[slot];
    float dt = physics->dt;
    gr_vec3 shift = limit_length(gr_vec3_of(solver_body->shift), 2.0f * GR_MAX_SPEED * dt);
    gr_vec3 turn = gr_mul(gr_vec3_of(solver_body->turn), body->inverse_root_inertia);
    gr_vec3 spin = gr_mul(gr_vec3_of(solver_body->spin), body->inverse_root_inertia);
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
    float angle = gr_length(turn);
    float travel = physics->def.continuous && body->shape_type != GR_SHAPE_NONE
                       ? gr_length(shift) + angle * body->turn_reach
                       : 0.0f;
    gr_vec3 velocity = gr_vec3_of(solver_body->velocity);
    gr_vec3 toward;
    if (travel > GR_FAST_SHARE * body->thickness && body->motion == GR_DYNAMIC && !body->def.sensor &&
        gr_stop_at_static_bodies(physics, body, &path, &toward)) {
        velocity = gr_add_scaled(velocity, toward, (GR_KEPT_IN_A_JAM - 1.0f) * gr_dot(velocity, toward));
        body->spin = gr_scale(body->spin, GR_KEPT_IN_A_JAM);
    }
    bool fast = travel > GR_FAST_SHARE * body->thinnest;
    float whole_way = body->jointed ? gr_length(shift) : 0.0f;
    shift = gr_sub(path.end_center, path.start_center);
    bool lost_way = body->jointed && whole_way > gr_length(shift) + GR_LINEAR_SLOP;
    physics->solver->travels.items[slot] = (gr_travel){shift,
                                                       angle * body->turn_reach,
                                                       path.start_center,
                                                       body->thinnest,
                                                       body->reach,
                                                       path.start_rotation,
                                                       lost_way ? gr_length(shift) / whole_way : 1.0f};
    body->trail = fast ? shift : gr_splat(0.0f);
    body->lean = angle < GR_MAX_LEAN
                     ? limit_length(gr_add(body->lean, gr_rotate(body->principal, turn)), GR_MAX_LEAN)
                     : gr_splat(0.0f);
    body->center = path.end_center;
    body->rotation = path.end_rotation;
    gr_follow_center(body);
    if (body->motion == GR_DYNAMIC) {
        body->velocity = limit_length(velocity, GR_MAX_SPEED);
        body->force = body->torque = gr_splat(0.0f);
    }
    return fast;
}

// Returns flags for what became of it.
static uint8_t follow_with_box(const gr_physics *physics, gr_body *body, uint32_t slot, bool fast) {
    const gr_travel *travel = &physics->solver->travels.items[slot];
    body->box_room -= gr_length(travel->shift) + travel->swing;
    if (!fast && body->box_room > 0.0f &&
        gr_is_within(gr_scale(body->velocity, physics->dt), body->box_room)) {
        return 0;
    }
    gr_box_change change = gr_renew_box(body, physics->dt);
    uint8_t swept = change == GR_BOX_ESCAPED ? GR_FAST | GR_SEARCHES : GR_FAST;
    return (uint8_t)((change != GR_BOX_KEPT ? GR_LEFT_ITS_BOX : 0) | (fast && !body->def.sensor ? swept : 0));
}

static bool is_finite_motion(const gr_solver_body *solver_body) {
    gr_float4 sum = solver_body->velocity + solver_body->spin + solver_body->shift + solver_body->turn;
    return gr_finite(gr_length_squared(gr_vec3_of(sum)));
}

// A body that was fast will look at its pair with a static body.
GR_PREFETCHER void prefetch_footing(const gr_physics *physics, uint32_t slot) {
    const gr_body *body = &physics->bodies.items[physics->regions.slot_bodies.items[slot]];
    uint32_t report = physics->footings.items[slot].static_report;
    if (report && !gr_is_within(body->trail, 0.0f)) {
        uint32_t contact = physics->reports.items[report - 1].first_contact;
        __builtin_prefetch(&physics->pairs.items[physics->pair_list.items[report - 1]]);
        if (contact != GR_END) {
            gr_prefetch(&physics->contacts.items[contact], offsetof(gr_contact, roll));
        }
    }
}

void gr_finish_bodies(void *context, uint32_t begin, uint32_t end) {
    gr_physics *physics = context;
    for (uint32_t i = begin; i < end; i++) {
        gr_prefetch(body_ahead(physics, i, end), sizeof(gr_body));
        prefetch_footing(physics, GR_MIN(i + 2, end - 1));
        uint32_t index = physics->regions.slot_bodies.items[i];
        gr_body *body = &physics->bodies.items[index];
        gr_solver_body *solver_body = &physics->solver->solver_bodies.items[i];
        assert(body->awake && gr_slot_of(physics, index) == i && !physics->impacts.items[index]);
        if (body->motion == GR_KINEMATIC) {
            solver_body->shift = solver_body->velocity * physics->dt;
            solver_body->turn = solver_body->spin * physics->dt;
        }
        // Values at the far ends of what is allowed can still overflow together. Such a body stops dead.
        if (!is_finite_motion(solver_body)) {
            *solver_body = (gr_solver_body){0};
            physics->solver->flags.items[i] = GR_OVERFLOWED;
        }
        gr_vec3 old_velocity = body->velocity;
        gr_vec3 old_spin = body->spin;
        bool fast = move_body(physics, body, i);
        uint8_t outcome = gr_settle_body(physics, body, i, old_velocity, old_spin) ? GR_READY_TO_SLEEP : 0;
        outcome |= body->shape_type != GR_SHAPE_NONE ? follow_with_box(physics, body, i, fast) : 0;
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
