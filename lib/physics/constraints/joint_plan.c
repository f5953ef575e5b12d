// Lists a step's joints, and sorts them by zone, colour and variant into blocks. As with contacts, joints of
// one colour share no dynamic body, and the colouring is greedy and from scratch.
#include "physics/constraints/joints.h"

// The last colour takes the joints that fit no other, and runs them one at a time.
enum { COLORS = 33, LEFT_OVER = COLORS - 1 };

enum { JOINTS_AHEAD = 16 };

// A motor that has run into its limit has done its work.
static bool is_running(const gr_body_joint *joint) {
    const float near = 1e-3f;
    const gr_constraint_def *def = &joint->def;
    bool stopped =
        def->motor.speed > 0.0f ? joint->position > def->upper - near : joint->position < def->lower + near;
    return !stopped;
}

// False if memory ran out.
static bool list_awake_joints(gr_physics *physics) {
    gr_body_joints *joints = gr_joints_of(physics);
    const gr_index_set *jointed = &joints->jointed_bodies;
    for (uint32_t body = gr_set_next_shared(jointed, &physics->awake_bodies, 0); body != GR_END;
         body = gr_set_next_shared(jointed, &physics->awake_bodies, body + 1)) {
        for (uint32_t link = joints->first_links.items[body]; link != GR_END;
             link = gr_joint_link(joints, link)->next) {
            gr_set_add(&joints->awake, link / 2);
        }
    }
    bool listed = gr_set_list(&physics->def.allocator, &joints->awake, &joints->awake_list);
    gr_set_clear(&joints->awake);
    return listed && gr_array_reserve(&physics->def.allocator, &joints->unsorted, joints->awake_list.count);
}

bool gr_list_joint_ties(gr_physics *physics) {
    gr_body_joints *joints = gr_joints_of(physics);
    joints->breaks.count = joints->unsorted.count = 0;
    if (!list_awake_joints(physics)) {
        return false;
    }
    const uint32_t *list = joints->awake_list.items;
    for (uint32_t i = 0; i < joints->awake_list.count; i++) {
        __builtin_prefetch(
            &joints->items.items[list[GR_MIN(i + JOINTS_AHEAD, joints->awake_list.count - 1)]]);
        const gr_body_joint *joint = &joints->items.items[list[i]];
        if (!(joint->variant & (GR_JOINT_A_MOVES | GR_JOINT_B_MOVES))) {
            continue;
        }
        joints->unsorted.items[joints->unsorted.count++] =
            (gr_awake_joint){list[i],
                             {joint->bodies[0], joint->bodies[1]},
                             {joint->masses[0], joint->masses[1]},
                             .variant = joint->variant};
        int side = (joint->variant & GR_JOINT_B_MOVES) != 0;
        uint32_t body = joint->bodies[side];
        uint32_t other = joint->bodies[!side] == GR_END ? body : joint->bodies[!side];
        if (!gr_add_tie(physics, (gr_tie){other, body, 1, joint->motorized && is_running(joint)})) {
            return false;
        }
    }
    return true;
}

// A counting sort into `by_zone`, which leaves in `ends` where each zone's joints end.
static void sort_by_zone(const gr_physics *physics, uint32_t *ends) {
    gr_body_joints *joints = gr_joints_of(physics);
    memset(ends, 0, physics->regions.zones.count * sizeof *ends);
    for (uint32_t i = 0; i < joints->unsorted.count; i++) {
        gr_awake_joint *joint = &joints->unsorted.items[i];
        gr_body_slot places[2] = {0};
        for (int side = 0; side < 2; side++) {
            places[side] = joint->masses[side] > 0.0f ? physics->regions.body_slots.items[joint->slots[side]]
                                                      : places[side];
            joint->slots[side] = places[side].slot;
        }
        joint->key = (uint16_t)gr_zone_between(places[0], places[1]);
        ends[joint->key]++;
    }
    for (uint32_t zone = 0, next = 0; zone < physics->regions.zones.count; zone++) {
        gr_take_range(&next, &ends[zone]);
    }
    for (uint32_t i = 0; i < joints->unsorted.count; i++) {
        joints->by_zone.items[ends[joints->unsorted.items[i].key]++] = joints->unsorted.items[i];
    }
}

// Gives each of a zone's joints its key, and counts those of each. Returns how many keys may be in use.
static uint32_t assign_keys(const gr_body_joints *joints, gr_range zone, uint32_t *sizes) {
    uint32_t *taken = joints->colors_taken.items;
    uint32_t colors = 0;
    for (uint32_t i = zone.begin; i < zone.end; i++) {
        taken[joints->by_zone.items[i].slots[0]] = taken[joints->by_zone.items[i].slots[1]] = 0;
    }
    for (uint32_t i = zone.begin; i < zone.end; i++) {
        gr_awake_joint *joint = &joints->by_zone.items[i];
        uint32_t open = ~(taken[joint->slots[0]] | taken[joint->slots[1]]);
        uint32_t color = open ? (uint32_t)__builtin_ctz(open) : LEFT_OVER;
        taken[joint->slots[0]] |= open & -open;
        taken[joint->slots[1]] |= open & -open;
        taken[0] = 0;
        for (; colors <= color; colors++) {
            memset(sizes + (size_t)colors * GR_JOINT_VARIANTS, 0, GR_JOINT_VARIANTS * sizeof *sizes);
        }
        joint->key = (uint16_t)(color * GR_JOINT_VARIANTS + joint->variant);
        sizes[joint->key]++;
    }
    return colors * GR_JOINT_VARIANTS;
}

// `*vectors` counts the room that the blocks so far take.
static void add_block(gr_body_joints *joints, uint32_t first, uint32_t count, size_t *vectors) {
    uint32_t lanes = joints->kernel->lanes;
    uint32_t variant = joints->by_zone.items[joints->order.items[first]].variant;
    uint32_t batch_vectors = gr_joint_batch_vectors(variant);
    joints->blocks.items[joints->blocks.count++] =
        (gr_joint_block){first, count, variant, (uint32_t)*vectors};
    for (uint32_t done = 0; done < count; done += lanes, *vectors += batch_vectors) {
        for (uint32_t lane = 0; lane < GR_MIN(lanes, count - done); lane++) {
            gr_awake_joint *joint = &joints->by_zone.items[joints->order.items[first + done + lane]];
            joint->lane = (uint32_t)*vectors * lanes + lane;
            joint->copies = (uint8_t)(done + lane + 1 == count ? lanes - lane : 1);
        }
    }
}

static void make_blocks(gr_body_joints *joints, gr_range zone, size_t *vectors) {
    uint32_t cursors[COLORS * GR_JOINT_VARIANTS];
    uint32_t keys = assign_keys(joints, zone, cursors);
    for (uint32_t key = 0, next = zone.begin; key < keys; key++) {
        gr_take_range(&next, &cursors[key]);
    }
    for (uint32_t i = zone.begin; i < zone.end; i++) {
        joints->order.items[cursors[joints->by_zone.items[i].key]++] = i;
    }
    for (uint32_t first = zone.begin, count; first < zone.end; first += count) {
        uint32_t key = joints->by_zone.items[joints->order.items[first]].key;
        count = key / GR_JOINT_VARIANTS == LEFT_OVER ? 1 : cursors[key] - first;
        add_block(joints, first, count, vectors);
    }
}

// As wide as the contacts' kernel, but a few joints would leave wide lanes empty.
static const gr_joint_kernel *choose_kernel(uint32_t max_lanes, uint32_t joint_count) {
    const gr_joint_kernel *kernels[] = {&gr_joint_kernel_avx512, &gr_joint_kernel_avx2};
    for (size_t i = 0; i < GR_COUNT(kernels); i++) {
        if (kernels[i]->lanes && kernels[i]->lanes <= GR_MIN(max_lanes, joint_count)) {
            return kernels[i];
        }
    }
    return &gr_joint_kernel_128;
}

bool gr_plan_joints(gr_physics *physics) {
    const gr_allocator *allocator = &physics->def.allocator;
    gr_body_joints *joints = gr_joints_of(physics);
    uint32_t count = joints->unsorted.count;
    if (!gr_array_reserve(allocator, &joints->by_zone, count) ||
        !gr_array_reserve(allocator, &joints->order, count) ||

        !gr_array_reserve(allocator, &joints->blocks, count) ||
        !gr_array_reserve(allocator, &joints->breaks, count) ||
        !gr_array_reserve(allocator, &joints->colors_taken, count ? physics->regions.slot_bodies.count : 0)) {
        return false;
    }
    joints->kernel = choose_kernel(physics->solver->processor_lanes, count);
    uint32_t ends[GR_MAX_ZONES];
    sort_by_zone(physics, ends);
    size_t vectors = 0;
    joints->blocks.count = joints->direct_rows.count = joints->factors.count = 0;
    for (uint32_t zone = 0; zone < physics->regions.zones.count; zone++) {
        uint32_t first = joints->blocks.count;
        gr_range members = {zone ? ends[zone - 1] : 0, ends[zone]};
        make_blocks(joints, members, &vectors);
        joints->zone_blocks[zone] = (gr_range){first, joints->blocks.count};
        if (!gr_plan_direct_rows(physics, zone, members)) {
            return false;
        }
    }
    size_t bytes = vectors * joints->kernel->lanes * sizeof(float);
    physics->solver->row_bytes += bytes;
    return bytes / sizeof(float) <= UINT32_MAX &&
           gr_array_reserve(allocator, &joints->batches,
                            (bytes + sizeof(gr_cache_line) - 1) / sizeof(gr_cache_line));
}
