// Moves joints into the lanes of the solver's batches, and their results back. This goes joint by joint,
// through a batch of one lane, so one copy of the code serves every width.
#define GR_LANES 1
#include "physics/constraints/joint_batch.h"

enum { JOINTS_AHEAD = 4 };

static void write_lane(joint_lane lane, size_t offset, const void *part, size_t size) {
    for (uint32_t copy = 0; copy < lane.copies; copy++) {
        float *word = lane_word(lane, offset) + copy;
#pragma GCC unroll 4
        for (size_t done = 0; done < size; done += sizeof(float), word += lane.stride) {
            memcpy(word, (const char *)part + done, sizeof(float));
        }
    }
}

static void read_lane(joint_lane lane, size_t offset, void *part, size_t size) {
    const float *word = lane_word(lane, offset);
    for (size_t done = 0; done < size; done += sizeof(float), word += lane.stride) {
        memcpy((char *)part + done, word, sizeof(float));
    }
}

uint32_t gr_joint_batch_vectors(uint32_t variant) {
    joint_layout layout = layout_of(variant);
    return joint_vectors(&layout);
}

static gr_lanes4 lanes_of_quat(gr_quat q) { return (gr_lanes4){gr_lanes3_of(gr_quat_vector(q)), {q.w}}; }

static joint_side make_side(const gr_physics *physics, const gr_body_joint *joint, int side) {
    const gr_body *body = gr_jointed_body(physics, joint, side);
    gr_transform frame = side ? joint->def.frame_b : joint->def.frame_a;
    gr_mat3 axes = gr_mat3_from_quat(body->principal);
    gr_vec3 scale = body->inverse_root_inertia;
    return (joint_side){
        .slots = {joint->bodies[side] == GR_END ? 0 : gr_slot_of(physics, joint->bodies[side])},
        .inverse_mass = {body->inverse_mass},
        .axes = {gr_lanes3_of(gr_scale(axes.x, scale.x)), gr_lanes3_of(gr_scale(axes.y, scale.y)),
                 gr_lanes3_of(gr_scale(axes.z, scale.z))},
        .arm = gr_lanes3_of(gr_rotate(body->rotation, gr_sub(frame.position, body->def.mass.center))),
        .frame = lanes_of_quat(gr_quat_normalize(gr_quat_mul(body->rotation, frame.rotation))),
        .rotation = lanes_of_quat(gr_quat_identity())};
}

static joint_drive make_drive(const gr_body_joint *joint, float h) {
    const gr_constraint_def *def = &joint->def;
    const gr_joint_loads *loads = &joint->loads;
    bool twisted = def->type == GR_CONSTRAINT_BALL && def->spring.target != 0.0f;
    joint_drive drive = {
        .speed = {def->motor.speed},
        .max_impulse = {def->motor.max_force * h},
        .stiffness = {def->spring.stiffness},
        .damping = {def->spring.damping},
        .rate = {2.0f * GR_PI * def->spring.frequency},
        .damping_ratio = {def->spring.damping_ratio},
        .target = {def->spring.target},
        .target_sine = {twisted ? gr_sin(0.5f * def->spring.target) : 0.0f},
        .target_cosine = {twisted ? gr_cos(0.5f * def->spring.target) : 1.0f},
        .whole_turn = {gr_counts_turns(def) ? 2.0f * GR_PI : 0.0f},
        .limits = {{{def->lower}, {def->upper}, {loads->limits[0] * h}, .position = {joint->position}},
                   {{-GR_NO_LIMIT}, {def->swing}, .impulse = {loads->limits[1] * h}}}};
    for (int i = 0; i < GR_MAX_FREE_ROWS; i++) {
        drive.springs[i][0] = loads->springs[i] * h;
        drive.motors[i][0] = loads->motors[i] * h;
    }
    return drive;
}

static void fill_lane(const gr_physics *physics, const gr_awake_joint *awake, const joint_layout *layout) {
    gr_body_joint *joint = &gr_joints_of(physics)->items.items[awake->index];
    joint_lane lane = lane_of(gr_joints_of(physics), awake);
    float h = physics->solver->substep;
    joint_batch one;
    const float strengths[] = {joint->def.break_force, joint->def.break_torque};
    for (int i = 0; i < 2; i++) {
        one.sides[i] = make_side(physics, joint, i);
        one.strengths[i][0] = strengths[i] > 0.0f ? strengths[i] * physics->dt : FLT_MAX;
    }
    one.offset = gr_lanes3_of(
        gr_sub(gr_jointed_body(physics, joint, 1)->center, gr_jointed_body(physics, joint, 0)->center));
    one.length[0] = layout->count == 1 && !layout->driven ? joint->def.upper : 0.0f;
    one.mass_scale[0] =
        awake->direct ? 1.0f - GR_DIRECT_SOFTNESS : physics->solver->joint_softness.mass_scale;
    for (int i = 0; i < GR_JOINT_ROWS; i++) {
        one.impulses[i][0] = joint->loads.rows[i] * h;
    }
    write_lane(lane, 0, &one, offsetof(joint_batch, applied));
    if (layout->driven) {
        joint_drive drive = make_drive(joint, h);
        write_lane(lane, drive_offset(layout), &drive, offsetof(joint_drive, couplings));
    }
}

// Values at the far ends of what is allowed can overflow together.
static float force_of(gr_lanes impulse, float rate) {
    float force = impulse[0] * rate;
    return fabsf(force) <= GR_MAX_FORCE ? force : 0.0f;
}

// A body ends the step turned as its joints saw it turn. They all agree.
static void hand_over_rotation(const gr_physics *physics, uint32_t slot, const joint_layout *layout, int side,
                               joint_lane lane) {
    gr_solver *solver = physics->solver;
    size_t offset =
        offsetof(joint_batch, sides) + (size_t)side * sizeof(joint_side) + offsetof(joint_side, rotation);
    read_lane(lane, offset, &solver->rotations.items[slot], sizeof(gr_quat));
    bool guided = layout->locked > 3 && !layout->moves[!side];
    solver->flags.items[slot] |= guided ? GR_JOINTED | GR_GUIDED : GR_JOINTED;
}

static void empty_lane(const gr_physics *physics, const gr_awake_joint *awake, const joint_layout *layout) {
    gr_body_joint *joint = &gr_joints_of(physics)->items.items[awake->index];
    joint_lane lane = lane_of(gr_joints_of(physics), awake);
    float rate = 1.0f / physics->solver->substep;
    joint_batch one;
    read_lane(lane, offsetof(joint_batch, strengths), one.strengths, sizeof one.strengths);
    read_lane(lane, offsetof(joint_batch, impulses), one.impulses, sizeof one.impulses);
    joint->broken = one.strengths[0][0] < 0.0f || one.strengths[1][0] < 0.0f;
    joint->loads = (gr_joint_loads){0};
    for (uint32_t i = 0; i < layout->count; i++) {
        joint->loads.rows[i] = force_of(one.impulses[i], rate);
    }
    for (int side = 0; side < 2; side++) {
        if (layout->moves[side]) {
            hand_over_rotation(physics, awake->slots[side], layout, side, lane);
        }
    }
    if (layout->driven) {
        joint_drive drive;
        read_lane(lane, drive_offset(layout), &drive, offsetof(joint_drive, couplings));
        for (int i = 0; i < GR_MAX_FREE_ROWS; i++) {
            joint->loads.springs[i] = force_of(drive.springs[i], rate);
            joint->loads.motors[i] = force_of(drive.motors[i], rate);
        }
        joint->loads.limits[0] = force_of(drive.limits[0].impulse, rate);
        joint->loads.limits[1] = force_of(drive.limits[1].impulse, rate);
        joint->position = force_of(drive.limits[0].position, 1.0f);
    }
}

static const gr_awake_joint *joint_in_order(const gr_body_joints *joints, uint32_t place) {
    return &joints->by_zone.items[joints->order.items[place]];
}

// The lanes of a batch share out asking for the next one's memory.
GR_PREFETCHER void prefetch_next_batch(const gr_body_joints *joints, const gr_awake_joint *joint,
                                       const joint_layout *layout) {
    uint32_t lanes = joints->kernel->lanes;
    uint32_t lane = joint->lane % lanes;
    const float *next =
        (const float *)joints->batches.items + joint->lane - lane + (size_t)joint_vectors(layout) * lanes;
    for (size_t word = lane; word < offsetof(joint_batch, applied) / sizeof(float); word += lanes) {
        __builtin_prefetch(next + word * lanes, 1);
    }
}

void gr_prepare_joints(const gr_physics *physics, uint32_t zone) {
    const gr_body_joints *joints = gr_joints_of(physics);
    for (uint32_t i = joints->zone_blocks[zone].begin; i < joints->zone_blocks[zone].end; i++) {
        const gr_joint_block *block = &joints->blocks.items[i];
        joint_layout layout = layout_of(block->variant);
        for (uint32_t place = block->first, end = place + block->count; place < end; place++) {
            uint32_t later = joint_in_order(joints, GR_MIN(place + JOINTS_AHEAD, end - 1))->index;
            gr_prefetch(&joints->items.items[later], sizeof(gr_body_joint));
            if (place + joints->kernel->lanes < end) {
                prefetch_next_batch(joints, joint_in_order(joints, place), &layout);
            }
            fill_lane(physics, joint_in_order(joints, place), &layout);
        }
        joints->kernel->warm_start(physics, (gr_range){i, i + 1});
    }
    gr_factorize_direct_rows(physics, zone);
}

void gr_store_joints(const gr_physics *physics, uint32_t zone) {
    gr_body_joints *joints = gr_joints_of(physics);
    bool any_broken = false;
    for (uint32_t i = joints->zone_blocks[zone].begin; i < joints->zone_blocks[zone].end; i++) {
        const gr_joint_block *block = &joints->blocks.items[i];
        joint_layout layout = layout_of(block->variant);
        for (uint32_t place = block->first, end = place + block->count; place < end; place++) {
            uint32_t later = joint_in_order(joints, GR_MIN(place + JOINTS_AHEAD, end - 1))->index;
            gr_prefetch(&joints->items.items[later], offsetof(gr_body_joint, def));
            empty_lane(physics, joint_in_order(joints, place), &layout);
            any_broken |= joints->items.items[joint_in_order(joints, place)->index].broken;
        }
    }
    joints->any_broken[zone] = any_broken;
}
