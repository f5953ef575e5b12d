// The animation system's descriptor: how it starts a scene's clips, and how it is hashed and saved.
#include "effects/skeleton/system.h"

#include "base/stream.h"
#include "world/hierarchy.h"

static const char name[] = "animation";

gr_animation_system *gr_animation_of(const gr_world *world) { return gr_world_system(world, name); }

gr_status gr_require_animation(const gr_world *world, gr_entity entity, gr_animation_system **system,
                               gr_error *error) {
    *system = gr_animation_of(world);
    return *system ? gr_require_entity(world, entity, error)
                   : gr_fail(error, GR_ERROR_UNSUPPORTED,
                             "this world has no animation; call gr_animation_attach before starting it");
}

static gr_status start_member(gr_world *world, gr_entity entity, gr_error *error) {
    const gr_scene_entity *source = gr_record_of(world, entity)->source;
    int32_t parent = gr_placement_of(world, entity)->parent;
    GR_TRY(source->animation ? gr_entity_play(world, entity, source->animation, error) : GR_OK);
    if (source->bone && *source->bone && source->parent != GR_NONE) {
        return gr_entity_ride(world, entity, gr_entity_with_index(world, parent), source->bone,
                              source->transform, error);
    }
    return GR_OK;
}

static void lost(void *user, gr_world *world, gr_entity entity) {
    (void)world;
    gr_animation_system *system = user;
    gr_pool_remove(&system->animators, entity.index);
    gr_pool_remove(&system->riders, entity.index);
}

// A family that fails is destroyed before any system has gained it.
static gr_status spawned(void *user, gr_world *world, const gr_family *family, gr_error *error) {
    gr_status status = GR_OK;
    for (uint32_t i = 0; i < family->count && status == GR_OK; i++) {
        status = start_member(world, family->members[i], error);
    }
    for (uint32_t i = 0; i < family->count && status != GR_OK; i++) {
        lost(user, world, family->members[i]);
    }
    return status;
}

static gr_status changed(void *user, gr_world *world, gr_entity entity, gr_component_id component,
                         gr_error *error) {
    (void)component, (void)error;
    if (!world->restoring) {
        gr_carry_over_clips(user, world, entity);
        gr_carry_over_riders(user, world, entity);
    }
    return GR_OK;
}

static gr_status update(void *user, gr_world *world, float dt, gr_error *error) {
    ((gr_animation_system *)user)->dt = dt;
    return gr_move_riders(user, world, dt, error);
}

// Each of these writes or reads an item, and returns whether it is sound.
typedef bool item_function(const gr_world *world, gr_entity owner, void *item, gr_stream *stream);

static bool stream_animator(const gr_world *world, gr_entity owner, void *item, gr_stream *stream) {
    gr_animator *animator = item;
    const gr_model *model = gr_model_of(world, owner);
    if (!model || !model->skeleton) {
        return false;
    }
    animator->skeleton = model->skeleton;
    gr_stream_double(stream, &animator->until);
    gr_stream_count(stream, &animator->count, GR_MAX_PLAYS);
    for (gr_play *play = animator->plays; play < animator->plays + animator->count; play++) {
        gr_stream_double(stream, &play->start);
        play->clip =
            (int32_t)gr_stream_choice(stream, (uint32_t)(play->clip + 1), model->skeleton->clip_count) - 1;
        gr_stream_count(stream, &play->layer, GR_ANIMATION_LAYERS - 1);
        GR_STREAM_FLOATS(stream, play->time);
        GR_STREAM_FLOATS(stream, play->speed);
        GR_STREAM_FLOATS(stream, play->fade);
        gr_stream_flag(stream, &play->loop);
        gr_stream_require(stream, play == animator->plays || play[-1].layer <= play->layer);
    }
    return !stream->malformed;
}

static bool stream_rider(const gr_world *world, gr_entity owner, void *item, gr_stream *stream) {
    gr_rider *rider = item;
    if (!gr_stream_choice(stream, !stream->input && gr_is_riding(world, owner, rider), 1)) {
        return true;
    }
    GR_STREAM_WORDS(stream, rider->carrier);
    const gr_model *model =
        gr_entity_exists(world, rider->carrier) ? gr_model_of(world, rider->carrier) : NULL;
    if (!model) {
        return false;
    }
    gr_mount *mount = &rider->mount;
    uint32_t bone_count = model->skeleton ? model->skeleton->bone_count : 0;
    mount->model = model;
    mount->bone = (int32_t)gr_stream_choice(stream, (uint32_t)(mount->bone + 1), bone_count) - 1;
    mount->node = (int32_t)gr_stream_choice(stream, (uint32_t)(mount->node + 1), model->node_count) - 1;
    GR_STREAM_FLOATS(stream, rider->offset);
    gr_stream_flag(stream, &rider->settled);
    return !stream->malformed && (mount->bone != GR_NONE || mount->node != GR_NONE) &&
           gr_check_transform(rider->offset, NULL) == GR_OK;
}

static void write_pool(const gr_world *world, const gr_pool *pool, item_function *stream_item,
                       gr_stream *stream) {
    gr_stream_length(stream, pool->owners.count, sizeof(gr_entity));
    for (uint32_t i = 0; i < pool->owners.count; i++) {
        GR_STREAM_WORDS(stream, pool->owners.items[i]);
        stream_item(world, pool->owners.items[i], gr_pool_at(pool, i), stream);
    }
}

// With no pool, it only checks.
static gr_status read_pool(const gr_world *world, gr_pool *pool, item_function *stream_item,
                           gr_stream *stream, gr_error *error) {
    while (pool && pool->owners.count > 0) {
        gr_pool_remove(pool, pool->owners.items[pool->owners.count - 1].index);
    }
    for (uint32_t count = gr_stream_length(stream, 0, sizeof(gr_entity)); count > 0; count--) {
        gr_entity owner;
        union {
            gr_animator animator;
            gr_rider rider;
        } item = {0};
        GR_STREAM_WORDS(stream, owner);
        if (!gr_entity_exists(world, owner) || !stream_item(world, owner, &item, stream)) {
            return gr_refuse_saved(error, "a clip or a rider");
        }
        if (pool && !gr_pool_add(world->allocator, pool, owner)) {
            return gr_fail_memory(error);
        }
        if (pool) {
            memcpy(gr_pool_item(pool, owner.index), &item, pool->item_size);
        }
    }
    return GR_OK;
}

static void write_state(const gr_animation_system *system, const gr_world *world, gr_stream *stream) {
    write_pool(world, &system->animators, stream_animator, stream);
    write_pool(world, &system->riders, stream_rider, stream);
}

static uint64_t hash(void *user, const gr_world *world) {
    const gr_animation_system *system = user;
    gr_stream stream = {.hashed = true};
    write_state(system, world, &stream);
    return system->animators.owners.count + system->riders.owners.count > 0 ? stream.hash : 0;
}

static gr_status save(void *user, gr_world *world, gr_stream *stream, gr_error *error) {
    (void)error;
    write_state(user, world, stream);
    return GR_OK;
}

static gr_status restore(void *user, gr_world *world, gr_stream *stream, gr_error *error) {
    gr_animation_system *system = user;
    GR_TRY(read_pool(world, &system->animators, stream_animator, stream, error));
    return read_pool(world, &system->riders, stream_rider, stream, error);
}

static gr_status check(void *user, gr_world *trial, gr_stream *stream, gr_error *error) {
    (void)user;
    GR_TRY(read_pool(trial, NULL, stream_animator, stream, error));
    GR_TRY(read_pool(trial, NULL, stream_rider, stream, error));
    return gr_stream_is_spent(stream) ? GR_OK : gr_refuse_saved(error, "a clip or a rider");
}

static gr_status create(void *user, gr_world *world, gr_error *error) {
    (void)error;
    *(gr_animation_system *)user = (gr_animation_system){.allocator = world->allocator,
                                                         .animators.item_size = sizeof(gr_animator),
                                                         .riders.item_size = sizeof(gr_rider)};
    return GR_OK;
}

static void destroy(void *user) {
    gr_animation_system *system = user;
    for (uint32_t i = 0; i < system->kept.capacity; i++) {
        gr_array_release(system->allocator, &system->kept.items[i].matrices);
    }
    gr_array_release(system->allocator, &system->kept);
    gr_array_release(system->allocator, &system->poses);
    gr_array_release(system->allocator, &system->bones);
    gr_pool_release(system->allocator, &system->animators);
    gr_pool_release(system->allocator, &system->riders);
}

static const gr_system_def animation_system = {
    .name = name,
    .phase = GR_PHASE_BEFORE_PHYSICS,
    .exclusive = true,
    .needs = GR_SET(GR_COMPONENT_TRANSFORM),
    .watches = GR_SET(GR_COMPONENT_FORM),
    .state_size = sizeof(gr_animation_system),
    .create = create,
    .spawned = spawned,
    .changed = changed,
    .lost = lost,
    .update = update,
    .hash = hash,
    .save = save,
    .restore = restore,
    .check = check,
    .destroy = destroy,
};

gr_status gr_animation_attach(gr_world *world, gr_error *error) {
    return gr_animation_of(world) ? GR_OK : gr_world_add_system(world, &animation_system, error);
}

static bool any_rides(const gr_scene_entity *entities, uint32_t count) {
    bool rides = false;
    for (uint32_t i = 0; i < count; i++) {
        rides |= entities[i].bone && *entities[i].bone;
    }
    return rides;
}

bool gr_assets_are_animated(const gr_assets *assets) {
    bool animated = false;
    for (uint32_t i = 0; i < assets->model_count; i++) {
        animated |= assets->models[i].skeleton != NULL;
    }
    for (uint32_t s = 0; s < assets->scene_count; s++) {
        const gr_scene *scene = &assets->scenes[s];
        animated |= any_rides(scene->entities, scene->entity_count);
        for (uint32_t i = 0; i < scene->prefab_count; i++) {
            animated |= any_rides(scene->prefabs[i].entities, scene->prefabs[i].entity_count);
        }
    }
    return animated;
}
