// The pose system: turns a model's joints toward their targets, and with them its nodes and colliders.
// It visits only the entities that have a joint still on its way.
#include "asset/rules.h"
#include "asset/shapes.h"
#include "base/text.h"
#include "world/form.h"
#include "world/systems/systems.h"

static const float WHOLE_TURN = 2.0f * GR_PI;
static const float LARGEST_ANGLE = 1e4f;
static const float LEVEL_AXIS = 0.5f; // an axis that rises less than this raises a gun; others swing it

typedef struct pose_system {
    const gr_allocator *allocator;
    gr_pool turning; // the entities with a joint that has not reached its target
} pose_system;

static pose_system *system_of(const gr_world *world) { return gr_world_system(world, gr_pose_system.name); }

// The same direction, within half a turn of `middle`.
static float wrap(float angle, float middle) {
    return angle - WHOLE_TURN * roundf((angle - middle) / WHOLE_TURN);
}

static int32_t find_joint(const gr_model *model, const char *name) {
    for (uint32_t i = 0; model && name && i < model->joint_count; i++) {
        if (strcmp(model->joints[i].name, name) == 0) {
            return (int32_t)i;
        }
    }
    return GR_NONE;
}

static void apply_angles(const gr_world *world, gr_entity entity, const gr_pose *pose) {
    gr_pose_nodes(pose->model, &pose->joints->angle, sizeof *pose->joints / sizeof(float), pose->nodes);
    gr_pose_figure(world, entity, pose->nodes);
}

// A joint keeps its angle from the entity's last model, or else takes the scene's.
static gr_joint_state first_state(const gr_joint *joint, const gr_pose *old, const gr_scene_entity *source) {
    int32_t before = find_joint(old->model, joint->name);
    float angle = gr_posed_angle(source, joint);
    gr_joint_state state = before == GR_NONE ? (gr_joint_state){angle, angle} : old->joints[before];
    return (gr_joint_state){gr_limit_joint(joint, state.angle), gr_limit_joint(joint, state.target)};
}

// False if memory ran out.
static bool allocate_pose(const gr_world *world, const gr_model *model, gr_pose *pose) {
    size_t size = model->node_count * sizeof *pose->nodes + model->joint_count * sizeof *pose->joints;
    if (!gr_allocate_block(world, &pose->block, size)) {
        return false;
    }
    pose->model = model;
    pose->nodes = pose->block.memory;
    pose->joints = (void *)(pose->nodes + model->node_count);
    return true;
}

static gr_status changed(void *user, gr_world *world, gr_entity entity, gr_component_id component,
                         gr_error *error) {
    (void)user, (void)component;
    const gr_model *model = gr_model_of(world, entity);
    if (!model || model->joint_count == 0) {
        gr_detach(world, entity, GR_COMPONENT_POSE);
        return GR_OK;
    }
    gr_pose fresh;
    gr_pose *pose = gr_attach(world, entity, GR_COMPONENT_POSE);
    if (!pose || !allocate_pose(world, model, &fresh)) {
        gr_detach(world, entity, GR_COMPONENT_POSE);
        return gr_fail_memory(error);
    }
    for (uint32_t i = 0; i < fresh.model->joint_count; i++) {
        fresh.joints[i] = first_state(&fresh.model->joints[i], pose, gr_record_of(world, entity)->source);
    }
    gr_release_block(world, &pose->block);
    *pose = fresh;
    apply_angles(world, entity, pose);
    return GR_OK;
}

static void release_pose(gr_world *world, gr_entity owner, void *item) {
    gr_pool_remove(&system_of(world)->turning, owner.index);
    gr_release_block(world, &((gr_pose *)item)->block);
}

// Returns whether it has arrived.
static bool turn_joint(const gr_joint *joint, gr_joint_state *state, float dt) {
    float way = state->target - state->angle;
    way = gr_joint_is_unlimited(joint) ? wrap(way, 0.0f) : way;
    float reach = joint->speed * dt;
    bool arrives = joint->speed == 0.0f || fabsf(way) <= reach;
    state->angle = arrives ? state->target : gr_limit_joint(joint, state->angle + copysignf(reach, way));
    return arrives;
}

static gr_status update(void *user, gr_world *world, float dt, gr_error *error) {
    pose_system *system = user;
    // Backward, since those that arrive leave the set.
    for (uint32_t i = system->turning.owners.count; i-- > 0;) {
        gr_entity entity = system->turning.owners.items[i];
        const gr_pose *pose = gr_item(world, entity, GR_COMPONENT_POSE);
        bool arrived = true;
        for (uint32_t j = 0; j < pose->model->joint_count; j++) {
            arrived &= turn_joint(&pose->model->joints[j], &pose->joints[j], dt);
        }
        if (arrived) {
            gr_pool_remove(&system->turning, entity.index);
        }
        apply_angles(world, entity, pose);
        GR_TRY(gr_announce(world, entity, GR_COMPONENT_POSE, error));
    }
    return GR_OK;
}

static gr_status transfer_pose(gr_world *world, gr_entity owner, void *item, gr_stream *stream) {
    gr_pose *pose = item;
    const gr_model *model = gr_model_of(world, owner);
    if (!model || model->joint_count == 0) {
        return GR_ERROR_INPUT;
    }
    if (pose->model != model) {
        gr_release_block(world, &pose->block);
        if (!allocate_pose(world, model, pose)) {
            return GR_ERROR_MEMORY;
        }
    }
    for (gr_joint_state *joint = pose->joints; joint < pose->joints + model->joint_count; joint++) {
        GR_STREAM_FLOATS(stream, *joint);
        if (!(fabsf(joint->angle) <= LARGEST_ANGLE && fabsf(joint->target) <= LARGEST_ANGLE)) {
            return GR_ERROR_INPUT;
        }
    }
    if (stream->input) {
        apply_angles(world, owner, pose);
    }
    return GR_OK;
}

static gr_status save(void *user, gr_world *world, gr_stream *stream, gr_error *error) {
    (void)world, (void)error;
    pose_system *system = user;
    gr_save_set(&system->turning, stream);
    return GR_OK;
}

static gr_status restore(void *user, gr_world *world, gr_stream *stream, gr_error *error) {
    pose_system *system = user;
    return gr_restore_set(world, &system->turning, GR_SET(GR_COMPONENT_POSE), stream, error);
}

static gr_status create(void *user, gr_world *world, gr_error *error) {
    (void)error;
    ((pose_system *)user)->allocator = world->allocator;
    gr_define_component(world, GR_COMPONENT_POSE, sizeof(gr_pose), release_pose, transfer_pose);
    return GR_OK;
}

static void destroy(void *user) {
    pose_system *system = user;
    gr_pool_release(system->allocator, &system->turning);
}

const gr_system_def gr_pose_system = {
    .name = "pose",
    .phase = GR_PHASE_BEFORE_PHYSICS,
    .exclusive = true,
    .watches = GR_SET(GR_COMPONENT_FORM),
    .state_size = sizeof(pose_system),
    .create = create,
    .changed = changed,
    .update = update,
    .save = save,
    .restore = restore,
    .destroy = destroy,
};

// The API

typedef struct named_joint {
    const gr_pose *pose;
    const gr_joint *joint;
    gr_joint_state *state;
} named_joint;

static gr_status look_up_joint(const gr_world *world, gr_entity entity, const char *name, named_joint *found,
                               gr_error *error) {
    GR_TRY(gr_require_entity(world, entity, error));
    const gr_pose *pose = gr_find_item(world, entity, GR_COMPONENT_POSE);
    if (!pose || !name) {
        return gr_fail(error, GR_ERROR_NOT_FOUND, "'%s' has no joints; list them in its model file",
                       gr_entity_name(world, entity));
    }
    int32_t index = find_joint(pose->model, name);
    if (index == GR_NONE) {
        gr_nearest nearest = {.wanted = name};
        for (uint32_t i = 0; i < pose->model->joint_count; i++) {
            gr_nearest_offer(&nearest, pose->model->joints[i].name);
        }
        return gr_fail(error, GR_ERROR_NOT_FOUND, "'%s' has no joint '%s'; did you mean '%s'?",
                       gr_entity_name(world, entity), name, nearest.best);
    }
    *found = (named_joint){pose, &pose->model->joints[index], &pose->joints[index]};
    return GR_OK;
}

static gr_status set_target(gr_world *world, gr_entity entity, named_joint found, float angle,
                            gr_error *error) {
    if (!(fabsf(angle) <= LARGEST_ANGLE)) {
        return gr_fail(error, GR_ERROR_ARGUMENT, "the joint's angle is not finite, or is absurdly large");
    }
    angle = gr_limit_joint(found.joint, angle);
    if (angle != found.state->angle && !gr_pool_add(world->allocator, &system_of(world)->turning, entity)) {
        return gr_fail_memory(error);
    }
    gr_touch_entity(world, entity.index);
    found.state->target = angle;
    return GR_OK;
}

gr_status gr_entity_set_joint(gr_world *world, gr_entity entity, const char *joint, float angle,
                              gr_error *error) {
    named_joint found;
    GR_TRY(look_up_joint(world, entity, joint, &found, error));
    return set_target(world, entity, found, angle, error);
}

gr_status gr_entity_snap_joint(gr_world *world, gr_entity entity, const char *joint, float angle,
                               gr_error *error) {
    named_joint found;
    GR_TRY(look_up_joint(world, entity, joint, &found, error));
    GR_TRY(set_target(world, entity, found, angle, error));
    if (found.state->angle == found.state->target) {
        return GR_OK;
    }
    found.state->angle = found.state->target;
    apply_angles(world, entity, found.pose);
    return gr_announce(world, entity, GR_COMPONENT_POSE, error);
}

gr_status gr_entity_joint(const gr_world *world, gr_entity entity, const char *joint, float *angle,
                          gr_error *error) {
    named_joint found;
    GR_TRY(look_up_joint(world, entity, joint, &found, error));
    *angle = found.state->angle;
    return GR_OK;
}

gr_status gr_entity_aim_joint(gr_world *world, gr_entity entity, const char *joint, gr_vec3 point,
                              gr_error *error) {
    named_joint found;
    GR_TRY(look_up_joint(world, entity, joint, &found, error));
    const gr_model *model = found.pose->model;
    gr_vec3 scale = gr_scale_of(world, entity);
    gr_vec3 seen = gr_untransform_point(gr_placement_of(world, entity)->world, point);
    seen = gr_unscale(seen, scale);
    int32_t mount = model->nodes[found.joint->node].parent;
    seen = mount == GR_NONE ? seen : gr_untransform_point(found.pose->nodes[mount], seen);
    gr_vec3 way = gr_sub(seen, found.joint->pivot);

    gr_vec3 axis = found.joint->axis;
    gr_vec3 ahead = gr_rotate(model->rig ? model->rig->frame.rotation : gr_quat_identity(), gr_v3(0, 0, -1));
    gr_vec3 across = gr_normalize(gr_cross(axis, ahead));
    float rise = gr_dot(way, across);
    float run = gr_dot(way, gr_cross(across, axis));
    if (fabsf(axis.y) < LEVEL_AXIS) {
        // A gun takes the elevation that it will need once its turret has come round.
        run = gr_length2(gr_v2(run, gr_dot(way, axis)));
    }
    float middle = gr_joint_is_unlimited(found.joint) ? 0.0f : 0.5f * (found.joint->min + found.joint->max);
    return set_target(world, entity, found, gr_finite3(way) ? wrap(gr_atan2(rise, run), middle) : NAN, error);
}

const gr_transform *gr_entity_poses(const gr_world *world, gr_entity entity) {
    const gr_pose *pose =
        gr_entity_exists(world, entity) ? gr_find_item(world, entity, GR_COMPONENT_POSE) : NULL;
    return pose ? pose->nodes : NULL;
}

// In a mirror, a node's forward and up are mirrored too, and its right is what makes them a rotation again.
static gr_transform scale_node(gr_transform node, gr_vec3 scale) {
    if (gr_stretches(scale) || gr_smallest(scale) < 0.0f) {
        node.rotation = gr_quat_look(gr_mul(gr_rotate(node.rotation, gr_v3(0, 0, -1)), scale),
                                     gr_mul(gr_rotate(node.rotation, gr_v3(0, 1, 0)), scale));
    }
    return gr_transform_at(gr_mul(node.position, scale), node.rotation);
}

gr_status gr_entity_node(const gr_world *world, gr_entity entity, const char *node, gr_transform *transform,
                         gr_error *error) {
    GR_TRY(gr_require_entity(world, entity, error));
    const gr_model *model = gr_model_of(world, entity);
    if (!model || model->node_count == 0 || !node) {
        return gr_fail(error, GR_ERROR_NOT_FOUND, "'%s' has no model, and so no nodes",
                       gr_entity_name(world, entity));
    }
    const gr_transform *poses = gr_entity_poses(world, entity);
    for (uint32_t i = 0; i < model->node_count; i++) {
        if (strcmp(model->nodes[i].name, node) == 0) {
            gr_transform posed =
                poses ? gr_transform_mul(poses[i], model->nodes[i].rest) : model->nodes[i].rest;
            *transform = gr_transform_mul(gr_placement_of(world, entity)->world,
                                          scale_node(posed, gr_scale_of(world, entity)));
            return GR_OK;
        }
    }
    gr_nearest nearest = {.wanted = node};
    for (uint32_t i = 0; i < model->node_count; i++) {
        gr_nearest_offer(&nearest, model->nodes[i].name);
    }
    return gr_fail(error, GR_ERROR_NOT_FOUND, "'%s' has no node '%s'; did you mean '%s'?",
                   gr_entity_name(world, entity), node, nearest.best);
}
