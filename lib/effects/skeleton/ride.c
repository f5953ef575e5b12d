// Entities that ride on bones. A rider is its carrier's child, and this moves it within its parent. One with
// a kinematic body is steered instead, so that it has a velocity to push with.
#include "base/text.h"
#include "effects/skeleton/system.h"
#include "world/hierarchy.h"

static const char *name_of(gr_mount mount) {
    return mount.bone == GR_NONE ? mount.model->nodes[mount.node].name
                                 : mount.model->skeleton->bones[mount.bone].name;
}

// Offers it every name, so that it also serves to suggest one.
static bool find_mount(const gr_model *model, gr_nearest *name, gr_mount *mount) {
    uint32_t bone_count = model && model->skeleton ? model->skeleton->bone_count : 0;
    for (uint32_t i = bone_count ? 1 : 0; model && i < bone_count + model->node_count; i++) {
        *mount = i < bone_count ? (gr_mount){model, (int32_t)i, model->skeleton->bones[i].node}
                                : (gr_mount){model, GR_NONE, (int32_t)(i - bone_count)};
        if (strcmp(name_of(*mount), name->wanted) == 0) {
            return true;
        }
        gr_nearest_offer(name, name_of(*mount));
    }
    return false;
}

static gr_status look_up_mount(const gr_world *world, gr_entity entity, const char *name, gr_mount *mount,
                               gr_error *error) {
    GR_TRY(gr_require_entity(world, entity, error));
    gr_nearest nearest = {.wanted = name ? name : ""};
    if (find_mount(gr_model_of(world, entity), &nearest, mount)) {
        return GR_OK;
    }
    const char *owner = gr_entity_name(world, entity);
    return nearest.best ? gr_fail(error, GR_ERROR_NOT_FOUND, "'%s' has no bone '%s'; did you mean '%s'?",
                                  owner, nearest.wanted, nearest.best)
                        : gr_fail(error, GR_ERROR_NOT_FOUND, "'%s' has no model, and so no bones", owner);
}

// In the entity's space. Z keeps its direction, as a node's does. False if memory ran out.
static bool locate(const gr_world *world, gr_entity entity, gr_mount mount, gr_transform *frame) {
    gr_animation_system *system = gr_animation_of(world);
    gr_bone_matrix matrix;
    if (mount.bone == GR_NONE || !system) {
        matrix = gr_bone_matrix_of(mount.model->nodes[GR_MAX(mount.node, 0)].rest);
    } else {
        const gr_animator *animator = gr_animator_of(system, entity);
        gr_moment moment = animator ? gr_moment_of(animator, world->time, 0.0f)
                                    : (gr_moment){.skeleton = mount.model->skeleton};
        const gr_bone_matrix *bones = gr_bones_at(system, &moment);
        if (!bones) {
            return false;
        }
        matrix = bones[mount.bone];
    }
    const gr_transform *poses = gr_entity_poses(world, entity);
    gr_bone_matrix joint =
        gr_bone_matrix_of(poses && mount.node != GR_NONE ? poses[mount.node] : gr_transform_identity());
    matrix = gr_bone_mul(&joint, &matrix);
    gr_vec3 scale = gr_scale_of(world, entity);
    *frame = gr_transform_at(
        gr_mul(matrix.origin, scale),
        gr_quat_look(gr_neg(gr_mul(matrix.axes.z, scale)), gr_normalize(gr_mul(matrix.axes.y, scale))));
    return true;
}

gr_status gr_entity_bone(const gr_world *world, gr_entity entity, const char *bone, gr_transform *transform,
                         gr_error *error) {
    gr_mount mount;
    gr_transform frame;
    GR_TRY(look_up_mount(world, entity, bone, &mount, error));
    if (!locate(world, entity, mount, &frame)) {
        return gr_fail_memory(error);
    }
    *transform = gr_transform_mul(gr_placement_of(world, entity)->world, frame);
    return GR_OK;
}

static gr_motion motion_of(const gr_world *world, gr_entity entity) {
    const gr_form_state *figure = gr_find_item(world, entity, GR_COMPONENT_FORM);
    return figure ? figure->motion : GR_STATIC;
}

// Where a rider belongs, in its carrier and in the world.
static gr_status find_target(const gr_world *world, const gr_rider *rider, gr_transform *local,
                             gr_transform *target, gr_error *error) {
    if (!locate(world, rider->carrier, rider->mount, local)) {
        return gr_fail_memory(error);
    }
    *local = gr_transform_mul(*local, rider->offset);
    *target = gr_transform_mul(gr_placement_of(world, rider->carrier)->world, *local);
    target->rotation = gr_quat_normalize(target->rotation);
    return gr_check_transform(*target, error);
}

static gr_status move_rider(gr_world *world, gr_entity entity, const gr_rider *rider, float dt,
                            gr_error *error) {
    gr_transform local;
    gr_transform target;
    GR_TRY(find_target(world, rider, &local, &target, error));
    gr_placement *placement = gr_placement_of(world, entity);
    if (placement->roams) {
        if (!rider->settled && gr_entity_steer(world, entity, target, dt, NULL) == GR_OK) {
            return GR_OK;
        }
        const gr_body_link *link = gr_item(world, entity, GR_COMPONENT_BODY);
        gr_body_set_velocity(world->physics, link->id, gr_splat(0.0f), gr_splat(0.0f));
        return gr_entity_place(world, entity, target, error);
    }
    // NOLINTNEXTLINE: the bits are what matters
    if (memcmp(&placement->local, &local, sizeof local) == 0) {
        return GR_OK;
    }
    placement->local = local;
    gr_advance_placement(world, entity, target);
    GR_TRY(gr_announce(world, entity, GR_COMPONENT_TRANSFORM, error));
    return gr_carry_children(world, entity, error);
}

// A kinematic rider under a carrier that physics moves would lag a step, and push the carrier. There the
// world's own rule serves: a static child rides along as a kinematic body.
static gr_status choose_motion(gr_world *world, gr_entity entity, gr_error *error) {
    bool is_carried = gr_carrier_of(world, entity).generation != 0;
    gr_motion motion = is_carried ? GR_STATIC : GR_KINEMATIC;
    bool differs = gr_find_item(world, entity, GR_COMPONENT_BODY) && motion_of(world, entity) != motion;
    return differs ? gr_entity_set_motion(world, entity, motion, error) : GR_OK;
}

static void get_off(gr_animation_system *system, const gr_world *world, gr_entity entity) {
    const gr_body_link *link = gr_find_item(world, entity, GR_COMPONENT_BODY);
    if (link && gr_pool_has(&system->riders, entity.index) && motion_of(world, entity) == GR_KINEMATIC) {
        gr_body_set_velocity(world->physics, link->id, gr_splat(0.0f), gr_splat(0.0f));
    }
    gr_pool_remove(&system->riders, entity.index);
}

gr_status gr_move_riders(gr_animation_system *system, gr_world *world, float dt, gr_error *error) {
    // Backward, since those that get off leave the pool.
    for (uint32_t i = system->riders.owners.count; i-- > 0;) {
        gr_entity entity = system->riders.owners.items[i];
        gr_rider *rider = gr_pool_at(&system->riders, i);
        if (!gr_is_riding(world, entity, rider) || motion_of(world, entity) == GR_DYNAMIC) {
            get_off(system, world, entity);
            continue;
        }
        const gr_animator *animator = gr_animator_of(system, rider->carrier);
        bool moves = rider->mount.model->joint_count > 0 ||
                     (animator && animator->until >= world->time - 2.0 * (double)dt);
        if (moves || !rider->settled) {
            rider->settled = !moves;
            GR_TRY(choose_motion(world, entity, error));
            GR_TRY(move_rider(world, entity, rider, dt, error));
        }
    }
    return GR_OK;
}

void gr_carry_over_riders(gr_animation_system *system, const gr_world *world, gr_entity carrier) {
    for (int32_t i = gr_placement_of(world, carrier)->first_child; i != GR_NONE;) {
        gr_entity child = gr_entity_with_index(world, i);
        gr_rider *rider =
            gr_pool_has(&system->riders, child.index) ? gr_pool_item(&system->riders, child.index) : NULL;
        if (rider && gr_is_riding(world, child, rider)) {
            rider->settled = false;
            if (!find_mount(gr_model_of(world, carrier), &(gr_nearest){.wanted = name_of(rider->mount)},
                            &rider->mount)) {
                get_off(system, world, child);
            }
        }
        i = gr_placement_of(world, child)->next_sibling;
    }
}

gr_status gr_entity_ride(gr_world *world, gr_entity entity, gr_entity carrier, const char *bone,
                         gr_transform offset, gr_error *error) {
    gr_animation_system *system;
    GR_TRY(gr_require_animation(world, entity, &system, error));
    if (!bone) {
        get_off(system, world, entity);
        return GR_OK;
    }
    gr_rider rider = {.carrier = carrier, .offset = offset};
    gr_transform local;
    gr_transform target;
    GR_TRY(gr_check_transform(offset, error));
    GR_TRY(look_up_mount(world, carrier, bone, &rider.mount, error));
    GR_TRY(find_target(world, &rider, &local, &target, error));
    GR_TRY(gr_entity_set_parent(world, entity, carrier, error));
    GR_TRY(gr_entity_place(world, entity, target, error));
    GR_TRY(choose_motion(world, entity, error));
    if (!gr_pool_add(system->allocator, &system->riders, entity)) {
        return gr_fail_memory(error);
    }
    *(gr_rider *)gr_pool_item(&system->riders, entity.index) = rider;
    return GR_OK;
}
