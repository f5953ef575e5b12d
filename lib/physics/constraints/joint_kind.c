// The joints' row in the table of constraints: what they do as their bodies change, and how they are saved.
#include "physics/constraints/joints.h"

#include "physics/bodies.h"

static void release(gr_physics *physics) {
    const gr_allocator *allocator = &physics->def.allocator;
    gr_body_joints *joints = gr_joints_of(physics);
    gr_index_set *sets[] = {&joints->free, &joints->jointed_bodies, &joints->awake};
    for (size_t i = 0; i < GR_COUNT(sets); i++) {
        gr_array_release(allocator, &sets[i]->words);
    }
    gr_indices *lists[] = {&joints->first_links, &joints->awake_list, &joints->order};
    for (size_t i = 0; i < GR_COUNT(lists); i++) {
        gr_array_release(allocator, lists[i]);
    }
    gr_array_release(allocator, &joints->items);
    gr_array_release(allocator, &joints->links);
    gr_array_release(allocator, &joints->breaks);
    gr_array_release(allocator, &joints->unsorted);
    gr_array_release(allocator, &joints->by_zone);
    gr_array_release(allocator, &joints->colors_taken);
    gr_array_release(allocator, &joints->blocks);
    gr_array_release(allocator, &joints->batches);
    gr_release_direct_rows(allocator, joints);
}

#define FOR_EACH_LINK(link, joints, body) \
    for (uint32_t link = gr_first_joint_link(joints, body); (link) != GR_END; \
         (link) = gr_joint_link(joints, link)->next)

static uint32_t body_across(const gr_body_joints *joints, uint32_t link) {
    return joints->items.items[link / 2].bodies[!(link % 2)];
}

static void wake_attached(gr_physics *physics, uint32_t body) {
    const gr_body_joints *joints = gr_joints_of(physics);
    FOR_EACH_LINK(link, joints, body) {
        if (body_across(joints, link) != GR_END) {
            gr_wake_if_asleep(physics, body_across(joints, link));
        }
    }
}

static void body_changed(gr_physics *physics, uint32_t body, bool destroyed) {
    gr_body_joints *joints = gr_joints_of(physics);
    while (destroyed && gr_first_joint_link(joints, body) != GR_END) {
        gr_destroy_joint(physics, gr_first_joint_link(joints, body) / 2);
    }
    FOR_EACH_LINK(link, joints, body) { gr_classify_joint(physics, &joints->items.items[link / 2]); }
}

// The two lists are walked together, so that this costs no more than the shorter.
static bool keeps_apart(const gr_physics *physics, uint32_t a, uint32_t b) {
    const gr_body_joints *joints = gr_joints_of(physics);
    uint32_t links[] = {gr_first_joint_link(joints, a), gr_first_joint_link(joints, b)};
    for (int side = 0; links[0] != GR_END && links[1] != GR_END; side = !side) {
        if (body_across(joints, links[side]) == (side ? a : b) &&
            !joints->items.items[links[side] / 2].def.collide) {
            return true;
        }
        links[side] = gr_joint_link(joints, links[side])->next;
    }
    return false;
}

static void push(const gr_physics *physics, uint32_t zone) {
    gr_joints_of(physics)->kernel->push(physics, gr_joints_of(physics)->zone_blocks[zone]);
    gr_solve_direct_rows(physics, zone, true);
}

static void relax(const gr_physics *physics, uint32_t zone, float elapsed) {
    gr_joints_of(physics)->kernel->relax(physics, gr_joints_of(physics)->zone_blocks[zone], elapsed);
    gr_factorize_direct_rows(physics, zone);
    gr_solve_direct_rows(physics, zone, false);
}

static void remove_broken(gr_physics *physics) {
    gr_body_joints *joints = gr_joints_of(physics);
    bool any = memchr(joints->any_broken, true, physics->regions.zones.count);
    for (uint32_t i = 0; any && i < joints->unsorted.count; i++) {
        uint32_t index = joints->unsorted.items[i].index;
        const gr_body_joint *joint = &joints->items.items[index];
        if (joint->broken) {
            gr_vec3 point = gr_transform_point(gr_transform_of_body(gr_jointed_body(physics, joint, 1)),
                                               joint->def.frame_b.position);
            joints->breaks.items[joints->breaks.count++] = (gr_constraint_break){
                {index, joint->generation}, joint->def.a, joint->def.b, joint->def.user, point};
            gr_destroy_joint(physics, index);
        }
    }
}

// Saving

static void touch_attached(const gr_physics *physics, uint32_t body) {
    FOR_EACH_LINK(link, gr_joints_of(physics), body) { gr_touch_joint(physics, link / 2); }
}

static void stream_joint(gr_stream *stream, gr_body_joint *joint) {
    gr_constraint_def *def = &joint->def;
    gr_stream_word(stream, &joint->generation);
    gr_stream_flag(stream, &joint->exists);
    if (!joint->exists) {
        return;
    }
    def->type = (gr_constraint_type)gr_stream_choice(stream, def->type, GR_CONSTRAINT_DISTANCE);
    gr_stream_id(stream, &def->a);
    gr_stream_id(stream, &def->b);
    size_t first = offsetof(gr_constraint_def, frame_a);
    gr_stream_floats(stream, (char *)def + first, offsetof(gr_constraint_def, collide) - first);
    gr_stream_flag(stream, &def->collide);
    gr_stream_long(stream, &def->user);
    GR_STREAM_FLOATS(stream, joint->position);
    GR_STREAM_FLOATS(stream, joint->loads);
}

static uint32_t count_slots(const gr_physics *physics) { return gr_joints_of(physics)->items.count; }

static void save(const gr_physics *physics, uint32_t index, gr_stream *stream) {
    gr_body_joint joint = gr_joints_of(physics)->items.items[index];
    stream_joint(stream, &joint);
}

static void clear(gr_physics *physics, uint32_t index) {
    gr_body_joints *joints = gr_joints_of(physics);
    if (joints->items.items[index].exists) {
        gr_unlink_joint(physics, index);
    }
    joints->items.items[index] = (gr_body_joint){0};
    gr_set_remove(&joints->free, index);
    joints->breaks.count = 0;
}

static void truncate_slots(gr_physics *physics, uint32_t count) {
    gr_joints_of(physics)->items.count = count;
}

static gr_status restore(const gr_restoring *job, uint32_t index, gr_stream *stream) {
    gr_body_joints *joints = gr_joints_of(job->physics);
    gr_body_joint joint = {0};
    stream_joint(stream, &joint);
    if (!gr_stream_is_sound(stream) || index >= GR_MAX_CONSTRAINTS || !joint.generation ||
        (joint.exists && gr_complete_constraint_def(job->physics, &joint.def, NULL) != GR_OK)) {
        return GR_ERROR_INPUT;
    }
    if (!gr_reserve_joint(job->physics, index)) {
        return GR_ERROR_MEMORY;
    }
    joints->items.count = GR_MAX(joints->items.count, index + 1);
    joints->items.items[index] = joint;
    if (joint.exists) {
        gr_link_joint(job->physics, index);
    } else {
        gr_set_add(&joints->free, index);
    }
    return GR_OK;
}

const gr_constraint_kind gr_body_joint_kind = {
    .state_size = sizeof(gr_body_joints),
    .release = release,
    .wake_attached = wake_attached,
    .body_changed = body_changed,
    .keeps_apart = keeps_apart,
    .list_ties = gr_list_joint_ties,
    .plan = gr_plan_joints,
    .brace = gr_brace_light_links,
    .prepare = gr_prepare_joints,
    .push = push,
    .relax = relax,
    .store = gr_store_joints,
    .pushes_last = true,
    .finish = remove_broken,
    .touch_attached = touch_attached,
    .slots = {count_slots, save, clear, truncate_slots, restore, "a constraint"},
};
