// Solves the joints of a lopsided linkage all at once.
//
// A sweep over the joints passes a load through a light link only in the ratio of their masses, so a door
// with a safe bolted to it would sag and spring on its hinge. So each sweep is followed by an exact solution
// of the locked rows, and of the limits that bear a load. K = J M^-1 J' is factorised within its envelope
// (George and Liu, 1981), which is a narrow band for a chain or a tree that was made in order.
#define GR_LANES 1
#include "physics/constraints/joint_batch.h"

enum { MAX_RELEASE_ROUNDS = 8 };

// The joints stay in their batches, where these find a member by its offset in a batch of one lane.
#define IN_BATCH(member) offsetof(joint_batch, member)
#define IN_ROW(index, member) (IN_BATCH(rows) + (index) * sizeof(joint_row) + offsetof(joint_row, member))
#define IN_LIMIT(row, member) ((row)->limit + offsetof(joint_limit, member))

static float number_at(joint_lane lane, size_t offset) { return *lane_word(lane, offset); }

static gr_vec3 vector_at(joint_lane lane, size_t offset) {
    const float *x = lane_word(lane, offset);
    return gr_v3(x[0], x[lane.stride], x[2 * lane.stride]);
}

// In the spare lanes that repeat this one too.
static void add_at(joint_lane lane, size_t offset, float change) {
    for (uint32_t i = 0; i < lane.copies; i++) {
        lane_word(lane, offset)[i] += change;
    }
}

static joint_lane lane_of_row(const gr_body_joints *joints, const gr_direct_row *row) {
    return lane_of(joints, &joints->by_zone.items[row->joint]);
}

// A limit acts along a blend of the free rows.
static float weight_of(const gr_direct_row *row, joint_lane lane, uint32_t part) {
    return row->limit ? number_at(lane, IN_LIMIT(row, direction) + part * sizeof(float)) : 1.0f;
}

static float impulse_of(const gr_direct_row *row, joint_lane lane) {
    return number_at(lane,
                     row->limit ? IN_LIMIT(row, impulse) : IN_BATCH(impulses) + row->index * sizeof(float));
}

static gr_vec3 direction_of(const gr_direct_row *row, joint_lane lane, uint32_t variant) {
    joint_layout layout = layout_of(variant);
    uint32_t axis = row->index - layout.first_linear;
    if (layout.framed && axis < 3) {
        return vector_at(lane, IN_BATCH(frame) + axis * sizeof(gr_lanes3));
    }
    return gr_v3((float)(axis == 0), (float)(axis == 1), (float)(axis == 2));
}

static void load_row(const gr_body_joints *joints, gr_direct_row *row) {
    joint_lane lane = lane_of_row(joints, row);
    bool broken =
        number_at(lane, IN_BATCH(strengths[0])) < 0.0f || number_at(lane, IN_BATCH(strengths[1])) < 0.0f;
    float impulse = row->limit ? impulse_of(row, lane) : 1.0f;
    row->side = broken ? 0.0f : (float)((impulse > 0.0f) - (impulse < 0.0f));
    row->direction = direction_of(row, lane, joints->by_zone.items[row->joint].variant);
    for (int side = 0; side < 2; side++) {
        row->inverse_masses[side] = number_at(lane, IN_BATCH(inverse_masses) + (size_t)side * sizeof(float));
        row->turns[side] = gr_splat(0.0f);
        for (uint32_t part = 0; part < row->parts; part++) {
            gr_vec3 turn =
                vector_at(lane, side ? IN_ROW(row->index + part, turn_b) : IN_ROW(row->index + part, turn_a));
            row->turns[side] = gr_add_scaled(row->turns[side], turn, weight_of(row, lane, part));
        }
    }
}

// An entry of K.
static float coupling(const gr_direct_row *a, const gr_direct_row *b) {
    float sum = 0.0f;
    for (int i = 0; i < 2 && a->side != 0.0f && b->side != 0.0f; i++) {
        for (int j = 0; j < 2; j++) {
            if (a->slots[i] && a->slots[i] == b->slots[j]) {
                float shared = a->inverse_masses[i] * gr_dot(a->direction, b->direction) +
                               gr_dot(a->turns[i], b->turns[j]);
                sum += i == j ? shared : -shared;
            }
        }
    }
    return sum;
}

// L D L', with 1 / D on the diagonal. Rows may be redundant, as those of a door's two hinges are, and it is
// their softness that keeps the pivots from zero.
static void factorize(const gr_body_joints *joints, gr_range range) {
    gr_direct_row *rows = joints->direct_rows.items;
    for (uint32_t i = range.begin; i < range.end; i++) {
        uint32_t first = rows[i].first;
        float *factors = joints->factors.items + rows[i].offset;
        float scaled[GR_MAX_BAND + GR_JOINT_ROWS]; // L times D
        float diagonal = coupling(&rows[i], &rows[i]);
        rows[i].softness = GR_DIRECT_SOFTNESS * diagonal;
        float pivot = diagonal + rows[i].softness;
        for (uint32_t j = first; j < i; j++) {
            const float *earlier = joints->factors.items + rows[j].offset;
            float k = coupling(&rows[i], &rows[j]);
            for (uint32_t m = GR_MAX(first, rows[j].first); m < j; m++) {
                k -= scaled[m - first] * earlier[m - rows[j].first];
            }
            scaled[j - first] = k;
            factors[j - first] = k * earlier[j - rows[j].first];
            pivot -= k * factors[j - first];
        }
        factors[i - first] = diagonal > 0.0f ? 1.0f / gr_max(pivot, rows[i].softness) : 0.0f;
    }
}

void gr_factorize_direct_rows(const gr_physics *physics, uint32_t zone) {
    const gr_body_joints *joints = gr_joints_of(physics);
    for (uint32_t i = joints->zone_rows[zone].begin; i < joints->zone_rows[zone].end; i++) {
        load_row(joints, &joints->direct_rows.items[i]);
    }
    factorize(joints, joints->zone_rows[zone]);
}

// A kinematic body has a solver body too.
static float speed_of_side(const gr_solver *solver, const gr_direct_row *row, joint_lane lane, int side) {
    uint32_t slot;
    memcpy(&slot, lane_word(lane, IN_BATCH(slots) + (size_t)side * sizeof slot), sizeof slot);
    const gr_solver_body *body = &solver->solver_bodies.items[slot];
    return gr_dot(row->direction, gr_vec3_of(body->velocity)) +
           gr_dot(row->turns[side], gr_vec3_of(body->spin));
}

// How far a row's speed is from the one that the pass is after.
static float residual(const gr_solver *solver, const gr_direct_row *row, joint_lane lane, bool pushing) {
    float speed = speed_of_side(solver, row, lane, 1) - speed_of_side(solver, row, lane, 0);
    speed += pushing && row->parts == 1 ? number_at(lane, IN_ROW(row->index, drift)) : 0.0f;
    float error = number_at(lane, IN_ROW(row->index, error));
    if (row->limit) {
        error = number_at(lane, IN_LIMIT(row, position)) -
                number_at(lane, row->side > 0.0f ? IN_LIMIT(row, lower) : IN_LIMIT(row, upper));
        if (error * row->side > 0.0f) {
            return speed + error / solver->substep;
        }
    }
    float bias =
        gr_clamp(error * solver->joint_softness.bias_rate, -GR_MAX_CLOSING_SPEED, GR_MAX_CLOSING_SPEED);
    return pushing ? speed + bias + row->softness * impulse_of(row, lane) : speed;
}

// Finds each row's `change`.
static void substitute(const gr_physics *physics, gr_range range, bool pushing) {
    const gr_body_joints *joints = gr_joints_of(physics);
    gr_direct_row *rows = joints->direct_rows.items;
    for (uint32_t i = range.begin; i < range.end; i++) {
        const float *factors = joints->factors.items + rows[i].offset;
        float change = rows[i].side != 0.0f
                           ? -residual(physics->solver, &rows[i], lane_of_row(joints, &rows[i]), pushing)
                           : 0.0f;
        for (uint32_t j = rows[i].first; j < i; j++) {
            change -= factors[j - rows[i].first] * rows[j].change;
        }
        rows[i].change = change;
    }
    for (uint32_t i = range.begin; i < range.end; i++) {
        rows[i].change *= joints->factors.items[rows[i].offset + i - rows[i].first];
    }
    for (uint32_t i = range.end; i-- > range.begin;) {
        const float *factors = joints->factors.items + rows[i].offset;
        for (uint32_t j = rows[i].first; j < i; j++) {
            rows[j].change -= factors[j - rows[i].first] * rows[i].change;
        }
    }
}

// To the joint's batch, and to its solver bodies.
static void apply_change(const gr_physics *physics, const gr_direct_row *row, float change) {
    joint_lane lane = lane_of_row(gr_joints_of(physics), row);
    const gr_vec3 wrench_parts[] = {row->direction, row->turns[0], row->turns[1]};
    for (int i = 0; i < 9; i++) {
        add_at(lane, IN_BATCH(applied) + (size_t)i * sizeof(float),
               gr_component(wrench_parts[i / 3], i % 3) * change);
    }
    for (uint32_t part = 0; part < row->parts; part++) {
        add_at(lane, IN_BATCH(impulses) + (row->index + part) * sizeof(float),
               weight_of(row, lane, part) * change);
    }
    if (row->limit) {
        add_at(lane, IN_LIMIT(row, impulse), change);
    }
    for (int side = 0; side < 2; side++) {
        gr_solver_body *body = &physics->solver->solver_bodies.items[row->slots[side]];
        if (row->slots[side]) {
            body->velocity +=
                gr_float4_of(row->direction) * ((side ? change : -change) * row->inverse_masses[side]);
            body->spin += gr_float4_of(row->turns[side]) * (side ? change : -change);
        }
    }
}

// Lets go of the limits that would have to pull, and returns whether there were any.
static bool release_limits(const gr_physics *physics, gr_range range) {
    const gr_body_joints *joints = gr_joints_of(physics);
    bool any = false;
    for (uint32_t i = range.begin; i < range.end; i++) {
        gr_direct_row *row = &joints->direct_rows.items[i];
        float impulse = row->limit ? impulse_of(row, lane_of_row(joints, row)) : 0.0f;
        if (row->limit && (impulse + row->change) * row->side < 0.0f) {
            apply_change(physics, row, -impulse);
            row->side = 0.0f;
            any = true;
        }
    }
    return any;
}

// A limit that still pulls after the last round is let go in the next sweep.
void gr_solve_direct_rows(const gr_physics *physics, uint32_t zone, bool pushing) {
    const gr_body_joints *joints = gr_joints_of(physics);
    gr_range range = joints->zone_rows[zone];
    substitute(physics, range, pushing);
    for (int round = 0; round < MAX_RELEASE_ROUNDS && release_limits(physics, range); round++) {
        factorize(joints, range);
        substitute(physics, range, pushing);
    }
    for (uint32_t i = range.begin; i < range.end; i++) {
        apply_change(physics, &joints->direct_rows.items[i], joints->direct_rows.items[i].change);
    }
}
