// Finds the lopsided linkages of a step, which joint_direct.c solves. A linkage is the bodies that joints
// connect. It is lopsided if one of them that has two joints or more is far lighter than its heaviest.
#define GR_LANES 1
#include "physics/constraints/joint_batch.h"

// A link gets this many times the inertia at which it would swing a radian in a substep, for its other joints
// and for loads that grow within a step.
#define INERTIA_MARGIN 16.0f

// What is known of a body, or at the root of a union-find, of its linkage.
typedef struct gr_linkage_node {
    uint32_t parent, joint_count;
    uint32_t first_row; // the first that acts on the body
    float heaviest, lightest_link;
} gr_linkage_node;

static gr_linkage_node *root_of(gr_linkage_node *nodes, uint32_t slot) {
    while (nodes[slot].parent != slot) {
        slot = nodes[slot].parent = nodes[nodes[slot].parent].parent;
    }
    return &nodes[slot];
}

static bool may_be_lopsided(const gr_body_joints *joints, gr_range zone) {
    float least = FLT_MAX;
    float most = 0.0f;
    for (uint32_t i = zone.begin; i < zone.end; i++) {
        const gr_awake_joint *joint = &joints->by_zone.items[i];
        for (int side = 0; side < 2; side++) {
            least = joint->slots[side] ? gr_min(least, joint->masses[side]) : least;
            most = gr_max(most, joint->masses[side]);
        }
    }
    return most >= GR_LOPSIDED_RATIO * least;
}

static void find_linkages(const gr_body_joints *joints, gr_range zone) {
    gr_linkage_node *nodes = joints->nodes.items;
    for (uint32_t i = 2 * zone.begin; i < 2 * zone.end; i++) {
        const gr_awake_joint *joint = &joints->by_zone.items[i / 2];
        nodes[joint->slots[i % 2]] =
            (gr_linkage_node){joint->slots[i % 2], 0, GR_END, joint->masses[i % 2], FLT_MAX};
    }
    for (uint32_t i = 2 * zone.begin; i < 2 * zone.end; i++) {
        const gr_awake_joint *joint = &joints->by_zone.items[i / 2];
        uint32_t slot = joint->slots[i % 2];
        gr_linkage_node *root = root_of(nodes, slot);
        if (slot && ++nodes[slot].joint_count == 2) {
            root->lightest_link = gr_min(root->lightest_link, joint->masses[i % 2]);
        }
        if (joint->slots[0] && joint->slots[1]) {
            gr_linkage_node *other = root_of(nodes, joint->slots[!(i % 2)]);
            root->heaviest = gr_max(root->heaviest, other->heaviest);
            root->lightest_link = gr_min(root->lightest_link, other->lightest_link);
            other->parent = root->parent;
        }
    }
}

static bool add_rows(gr_physics *physics, const gr_awake_joint *joint, uint32_t index) {
    gr_body_joints *joints = gr_joints_of(physics);
    gr_linkage_node *ends[] = {&joints->nodes.items[joint->slots[0]], &joints->nodes.items[joint->slots[1]]};
    uint32_t next = joints->direct_rows.count;
    uint32_t first = GR_MIN(next, GR_MIN(ends[0]->first_row, ends[1]->first_row));
    joint_layout layout = layout_of(joint->variant);
    uint32_t limits = !layout.driven ? 0 : layout.type == GR_CONSTRAINT_BALL ? 2 : 1;
    uint32_t count = next - first > GR_MAX_BAND ? 0 : layout.locked + limits;
    for (uint32_t i = 0; i < count; i++) {
        gr_direct_row row = {
            index, i, 1, 0, first, joints->factors.count, .slots = {joint->slots[0], joint->slots[1]}};
        if (i >= layout.locked) {
            row.index = layout.locked;
            row.parts = layout.count - layout.locked;
            row.limit = (uint32_t)(drive_offset(&layout) + offsetof(joint_drive, limits) +
                                   (i - layout.locked) * sizeof(joint_limit));
        }
        joints->factors.count += next + i - first + 1;
        if (!gr_array_push(&physics->def.allocator, &joints->direct_rows, row)) {
            return false;
        }
    }
    for (int side = 0; side < 2 && count > 0; side++) {
        ends[side]->first_row = joint->slots[side] ? GR_MIN(ends[side]->first_row, next) : GR_END;
    }
    joints->by_zone.items[index].direct = count > 0;
    return gr_array_reserve(&physics->def.allocator, &joints->factors, joints->factors.count);
}

bool gr_plan_direct_rows(gr_physics *physics, uint32_t zone, gr_range members) {
    gr_body_joints *joints = gr_joints_of(physics);
    joints->zone_rows[zone] = (gr_range){joints->direct_rows.count, joints->direct_rows.count};
    if (!may_be_lopsided(joints, members)) {
        return true;
    }
    if (!gr_array_reserve(&physics->def.allocator, &joints->nodes, physics->regions.slot_bodies.count)) {
        return false;
    }
    find_linkages(joints, members);
    for (uint32_t i = members.begin; i < members.end; i++) {
        const gr_awake_joint *joint = &joints->by_zone.items[i];
        const gr_linkage_node *root = root_of(joints->nodes.items, GR_MAX(joint->slots[0], joint->slots[1]));
        if (root->heaviest / GR_LOPSIDED_RATIO >= root->lightest_link && !add_rows(physics, joint, i)) {
            return false;
        }
    }
    joints->zone_rows[zone].end = joints->direct_rows.count;
    return true;
}

void gr_release_direct_rows(const gr_allocator *allocator, gr_body_joints *joints) {
    gr_array_release(allocator, &joints->nodes);
    gr_array_release(allocator, &joints->direct_rows);
    gr_array_release(allocator, &joints->factors);
}

// In N m/rad. A slider's force acts where B's anchor has slid to, and a short rod's turns as its end moves.
static float geometric_stiffness(const gr_physics *physics, const gr_body_joint *joint, int side) {
    const gr_body *body = gr_jointed_body(physics, joint, side);
    gr_vec3 anchors[2];
    for (int i = 0; i < 2; i++) {
        anchors[i] = gr_transform_point(gr_transform_of_body(gr_jointed_body(physics, joint, i)),
                                        i ? joint->def.frame_b.position : joint->def.frame_a.position);
    }
    float arm = gr_distance(anchors[joint->def.type == GR_CONSTRAINT_SLIDER ? 1 : side], body->center);
    float length = gr_max(gr_distance(anchors[0], anchors[1]), 0.1f * arm + FLT_MIN);
    return gr_joint_load(joint, false) *
           (joint->def.type == GR_CONSTRAINT_DISTANCE ? arm + arm * arm / length : arm);
}

// A force at a distance from a body's centre acts on its turning as a spring does. Under a heavy load, that
// spring would swing a light link faster than substeps can follow, so the link gets just enough inertia to
// prevent it (Andrews, Teichmann and Kry, "Geometric Stiffness for Real-time Constrained Multibody Dynamics",
// 2017).
void gr_brace_light_links(gr_physics *physics) {
    const gr_body_joints *joints = gr_joints_of(physics);
    float h = physics->solver->substep;
    for (uint32_t i = 0; i < joints->direct_rows.count; i++) {
        const gr_direct_row *row = &joints->direct_rows.items[i];
        const gr_body_joint *joint = &joints->items.items[joints->by_zone.items[row->joint].index];
        for (int side = 0; row->index == 0 && side < 2; side++) {
            if (row->slots[side]) {
                gr_body *body = &physics->bodies.items[joint->bodies[side]];
                gr_raise_inertia(body, INERTIA_MARGIN * geometric_stiffness(physics, joint, side) * h * h);
            }
        }
    }
}
