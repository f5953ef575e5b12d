// Moves joints into the lanes of the solver's batches, and their results back. Each is first copied into a
// batch of one lane, so one copy of the code serves every width.
#define GR_LANES 1
#include "physics/constraints/joint_batch.h"

enum { JOINTS_AHEAD = 10, MAX_LANES = 16 };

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

static void fill_side(const gr_physics *physics, const gr_body_joint *joint, int index, joint_batch *one) {
    const gr_body *body = gr_jointed_body(physics, joint, index);
    const gr_transform *frame = index ? &joint->def.frame_b : &joint->def.frame_a;
    joint_side *side = &one->sides[index];
    *side = (joint_side){.arm = gr_lanes3_of(gr_sub(frame->position, body->def.mass.center))};
    memcpy(&side->given.principal, &body->principal, sizeof(gr_quat));
    memcpy(&side->given.inverse_root_inertia, &body->inverse_root_inertia, sizeof(gr_vec3));
    memcpy(&side->rotation, &body->rotation, sizeof(gr_quat));
    memcpy(&one->frames[index], &frame->rotation, sizeof(gr_quat));
    one->slots[index][0] = joint->bodies[index] == GR_END ? 0 : gr_slot_of(physics, joint->bodies[index]);
    one->inverse_masses[index][0] = body->inverse_mass;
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

static void fill_lane(const gr_physics *physics, const gr_awake_joint *awake, const joint_layout *layout,
                      joint_batch *one) {
    const gr_body_joint *joint = &gr_joints_of(physics)->items.items[awake->index];
    const float strengths[] = {joint->def.break_force, joint->def.break_torque};
    for (int i = 0; i < 2; i++) {
        fill_side(physics, joint, i, one);
        one->strengths[i][0] = strengths[i] > 0.0f ? strengths[i] * physics->dt : FLT_MAX;
    }
    one->offset = gr_lanes3_of(
        gr_sub(gr_jointed_body(physics, joint, 1)->center, gr_jointed_body(physics, joint, 0)->center));
    one->length[0] = layout->count == 1 && !layout->driven ? joint->def.upper : 0.0f;
    one->mass_scale[0] =
        awake->direct ? 1.0f - GR_DIRECT_SOFTNESS : physics->solver->joint_softness.mass_scale;
    for (int i = 0; i < GR_JOINT_ROWS; i++) {
        one->impulses[i][0] = joint->loads.rows[i] * physics->solver->substep;
    }
    one->applied.force = gr_lanes3_of(gr_splat(0.0f));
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

// Asks for the first `size` bytes of a later joint, and for what says where one after that is.
GR_PREFETCHER void prefetch_joint(const gr_body_joints *joints, uint32_t place, uint32_t end, size_t size) {
    __builtin_prefetch(joint_in_order(joints, GR_MIN(place + 2 * JOINTS_AHEAD, end - 1)));
    gr_prefetch(&joints->items.items[joint_in_order(joints, GR_MIN(place + JOINTS_AHEAD, end - 1))->index],
                size);
}

// A batch is warm started as soon as it is filled, while it is in the nearest cache.
static void prepare_batch(const gr_physics *physics, gr_joint_block part, uint32_t end) {
    const gr_body_joints *joints = gr_joints_of(physics);
    const gr_joint_kernel *kernel = joints->kernel;
    joint_layout layout = layout_of(part.variant);
    joint_lane lane = lane_of(joints, joint_in_order(joints, part.first));
    _Alignas(joint_batch) char ones[MAX_LANES][sizeof(joint_batch)];
    joint_drive drives[MAX_LANES];
    for (uint32_t i = 0; i < part.count; i++) {
        prefetch_joint(joints, part.first + i, end, sizeof(gr_body_joint));
        for (size_t word = i; word < joint_vectors(&layout); word += part.count) {
            __builtin_prefetch(lane.first + word * lane.stride, 1);
        }
        const gr_awake_joint *awake = joint_in_order(joints, part.first + i);
        fill_lane(physics, awake, &layout, (joint_batch *)ones[i]);
        if (layout.driven) {
            drives[i] = make_drive(&joints->items.items[awake->index], physics->solver->substep);
        }
    }
    size_t first = offsetof(joint_batch, frames);
    kernel->spread(lane_word(lane, first), ones[0] + first, sizeof *ones,
                   offsetof(joint_batch, applied) - first, part.count);
    if (layout.driven) {
        kernel->spread(lane_word(lane, drive_offset(&layout)), drives, sizeof *drives,
                       offsetof(joint_drive, couplings), part.count);
    }
    kernel->warm_start(physics, part.variant, lane.first);
}

void gr_prepare_joints(const gr_physics *physics, uint32_t zone) {
    const gr_body_joints *joints = gr_joints_of(physics);
    for (uint32_t i = joints->zone_blocks[zone].begin; i < joints->zone_blocks[zone].end; i++) {
        gr_joint_block part = joints->blocks.items[i];
        for (uint32_t end = part.first + part.count; part.first < end; part.first += part.count) {
            part.count = GR_MIN(joints->kernel->lanes, end - part.first);
            prepare_batch(physics, part, end);
        }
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
            prefetch_joint(joints, place, end, offsetof(gr_body_joint, def));
            empty_lane(physics, joint_in_order(joints, place), &layout);
            any_broken |= joints->items.items[joint_in_order(joints, place)->index].broken;
        }
    }
    joints->any_broken[zone] = any_broken;
}
