// Works out poses on demand. Skinning matrices that are likely to be asked for again are kept: those of an
// entity that stands still, and those of distant ones, whose rounded times let a crowd share a few poses.
#include "effects/skeleton/system.h"
#include "world/systems/systems.h"

enum { SHARED_SLOTS = 1024 };

// Poses a second, from so many times a model's radius away. In a 1080p picture with a 60 degree view, it is
// then under 100 and 32 pixels high.
static const float MIDDLE_RATE = 30.0f, MIDDLE_DISTANCE = 20.0f;
static const float FAR_RATE = 15.0f, FAR_DISTANCE = 60.0f;

static size_t size_of(const gr_moment *moment) {
    return offsetof(gr_moment, clips) + moment->count * sizeof *moment->clips;
}

static bool is_same_moment(const gr_moment *a, const gr_moment *b) { return memcmp(a, b, size_of(a)) == 0; }

// Each clip is laid over what the lower layers make, and then faded in over the rest of its own.
static void pose_moment(const gr_moment *moment, gr_bone_pose *poses) {
    const gr_skeleton *skeleton = moment->skeleton;
    gr_bone_pose *below = poses + skeleton->bone_count;
    gr_bone_pose *own = below + skeleton->bone_count;
    size_t size = skeleton->bone_count * sizeof *poses;
    gr_rest_poses(skeleton, poses);
    for (const struct gr_clip_moment *at = moment->clips; at < moment->clips + moment->count; at++) {
        bool is_first = at == moment->clips || at[-1].layer != at->layer;
        bool is_last = at + 1 == moment->clips + moment->count || at[1].layer != at->layer;
        assert(is_first || at->share < 1.0f);
        if (is_first && !is_last) {
            memcpy(below, poses, size);
        }
        gr_bone_pose *target = at->share < 1.0f ? memcpy(own, is_first ? poses : below, size) : poses;
        if (at->clip != GR_NONE) {
            gr_sample_clip(&skeleton->clips[at->clip], at->time, target);
        }
        if (target != poses) {
            gr_blend_poses(skeleton, poses, target, at->share);
        }
    }
}

const gr_bone_matrix *gr_bones_at(gr_animation_system *system, const gr_moment *moment) {
    if (!is_same_moment(moment, &system->placed)) {
        size_t count = moment->skeleton->bone_count;
        if (!gr_array_reserve(system->allocator, &system->poses, 3 * count) ||
            !gr_array_reserve(system->allocator, &system->bones, count)) {
            return NULL;
        }
        pose_moment(moment, system->poses.items);
        gr_place_bones(moment->skeleton, system->poses.items, system->bones.items);
        system->placed = *moment;
    }
    return system->bones.items;
}

const gr_bone_matrix *gr_entity_bones(const gr_world *world, gr_entity entity) {
    gr_animation_system *system = gr_animation_of(world);
    const gr_animator *animator = system ? gr_animator_of(system, entity) : NULL;
    gr_moment moment = animator ? gr_moment_of(animator, world->time, 0.0f) : (gr_moment){0};
    return animator ? gr_bones_at(system, &moment) : NULL;
}

// One that stands still has a slot of its own, after the shared ones. NULL if memory ran out.
static gr_kept_skinning *slot_for(gr_animation_system *system, gr_entity entity, const gr_moment *moment,
                                  bool is_still) {
    size_t index = is_still ? SHARED_SLOTS + (size_t)gr_pool_place(&system->animators, entity.index)
                            : (size_t)(gr_checksum(moment, size_of(moment)) % SHARED_SLOTS);
    gr_kept_skinning *slot =
        gr_array_reserve(system->allocator, &system->kept, index + 1) ? &system->kept.items[index] : NULL;
    return slot && gr_array_reserve(system->allocator, &slot->matrices, moment->skeleton->binding_count + 1)
               ? slot
               : NULL;
}

// 0 is every frame.
static float rate_of(const gr_world *world, gr_entity entity) {
    const gr_vec3 *viewer = gr_viewer_of(world);
    float radius = gr_model_of(world, entity)->sphere.radius * gr_largest(gr_abs(gr_scale_of(world, entity)));
    float distance = viewer ? gr_distance(*viewer, gr_placement_of(world, entity)->world.position) : 0.0f;
    return distance > FAR_DISTANCE * radius      ? FAR_RATE
           : distance > MIDDLE_DISTANCE * radius ? MIDDLE_RATE
                                                 : 0.0f;
}

bool gr_entity_skinning(const gr_world *world, gr_entity entity, float blend, gr_bone_matrix *matrices) {
    gr_animation_system *system = gr_animation_of(world);
    const gr_animator *animator =
        system && gr_entity_exists(world, entity) ? gr_animator_of(system, entity) : NULL;
    if (!animator) {
        return false;
    }
    float rate = rate_of(world, entity);
    double time = world->time - (blend < 1.0f ? (double)((1.0f - gr_max(blend, 0.0f)) * system->dt) : 0.0);
    gr_moment moment = gr_moment_of(animator, time, rate);
    if (moment.count == 0) {
        return false;
    }
    size_t size = moment.skeleton->binding_count * sizeof *matrices;
    bool is_still = time >= animator->until;
    gr_kept_skinning *slot = is_still || rate > 0.0f ? slot_for(system, entity, &moment, is_still) : NULL;
    if (slot && is_same_moment(&moment, &slot->moment)) {
        memcpy(matrices, slot->matrices.items, size);
        return true;
    }
    const gr_bone_matrix *bones = gr_bones_at(system, &moment);
    if (!bones) {
        return false;
    }
    gr_skinning_matrices(moment.skeleton, bones, matrices);
    if (slot) {
        slot->moment = moment;
        memcpy(slot->matrices.items, matrices, size);
    }
    return true;
}
