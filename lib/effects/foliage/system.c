// The foliage system's descriptor. A step only notes where vehicles are. Nothing is hashed or saved.
#include "effects/foliage/foliage.h"

#include "effects/attach.h"
#include "world/state.h"

static const char name[] = "foliage";

gr_foliage_system *gr_foliage_of(const gr_world *world) { return gr_world_system(world, name); }

void gr_clear_plot(const gr_allocator *allocator, gr_plot *plot) {
    size_t count = plot->chunks ? (size_t)plot->span * plot->span : 0;
    for (size_t i = 0; i < count; i++) {
        gr_array_release(allocator, &plot->chunks[i].plants);
    }
    gr_release(allocator, plot->chunks, count, sizeof *plot->chunks);
    plot->chunks = NULL;
    for (uint32_t level = 0; level < GR_FOLIAGE_LEVELS; level++) {
        gr_array_release(allocator, &plot->levels[level]);
    }
}

static const gr_heightfield *field_of(const gr_entity_record *record) {
    const gr_scene_entity *source = record->source;
    int32_t collider = source->form_count == 1 ? source->forms[0].collider : GR_NONE;
    const gr_shape *shape = collider == GR_NONE ? NULL : &record->origin.scene->colliders[collider].shape;
    return shape && shape->type == GR_SHAPE_HEIGHTFIELD ? shape->heightfield : NULL;
}

// One that was spawned has no place in the scene.
static gr_transform start_of(const gr_world *world, gr_entity entity, const gr_scene_entity *source) {
    const gr_scene *scene = gr_world_scene(world);
    bool is_own = scene && entity.index < scene->entity_count && source == &scene->entities[entity.index];
    return is_own ? gr_starting_place(scene, source) : gr_entity_transform(world, entity, 1.0f);
}

static void lost(void *user, gr_world *world, gr_entity entity) {
    gr_foliage_system *system = user;
    const gr_entity_effects *effects = gr_record_of(world, entity)->source->effects;
    for (uint32_t i = effects && effects->foliage_count ? system->plots.count : 0; i-- > 0;) {
        if (gr_same_entity(system->plots.items[i].terrain, entity)) {
            gr_clear_plot(system->allocator, &system->plots.items[i]);
            system->plots.items[i] = system->plots.items[--system->plots.count];
        }
    }
}

static gr_status gained(void *user, gr_world *world, gr_entity entity, gr_error *error) {
    gr_foliage_system *system = user;
    const gr_entity_record *record = gr_record_of(world, entity);
    const gr_entity_effects *effects = record->source->effects;
    const gr_heightfield *field = effects && effects->foliage_count ? field_of(record) : NULL;
    if (!field) {
        return GR_OK;
    }
    if (!gr_array_reserve(system->allocator, &system->plots,
                          (size_t)system->plots.count + effects->foliage_count)) {
        return gr_fail_memory(error);
    }
    float width = gr_max(gr_aabb_size(field->bounds).x, gr_aabb_size(field->bounds).z);
    for (const gr_foliage_layer *layer = effects->foliage; layer < effects->foliage + effects->foliage_count;
         layer++) {
        float side = sqrtf((float)GR_CHUNK_SEEDS / layer->density);
        system->plots.items[system->plots.count++] =
            (gr_plot){.terrain = entity,
                      .field = field,
                      .layer = layer,
                      .model = &record->origin.assets->models[layer->model],
                      .start = start_of(world, entity, record->source),
                      .side = side,
                      .span = 2 + (uint32_t)(gr_min(2.0f * system->range * layer->distance, width) / side)};
    }
    return GR_OK;
}

static gr_status update(void *user, gr_world *world, float dt, gr_error *error) {
    (void)dt;
    gr_foliage_system *system = user;
    return !system->plots.count || gr_log_trails(system->allocator, world, &system->trails)
               ? GR_OK
               : gr_fail_memory(error);
}

static void destroy(void *user) {
    gr_foliage_system *system = user;
    for (uint32_t i = 0; i < system->plots.count; i++) {
        gr_clear_plot(system->allocator, &system->plots.items[i]);
    }
    gr_array_release(system->allocator, &system->plots);
    gr_array_release(system->allocator, &system->batches);
    gr_array_release(system->allocator, &system->trails.past);
    gr_array_release(system->allocator, &system->trails.near);
    gr_release_obstacles(system->allocator, &system->obstacles);
}

gr_status gr_add_foliage(gr_world *world, const gr_effects_def *def, gr_error *error) {
    // Plants go by the square: a quarter of them, and half.
    static const float ranges[] = {
        [GR_QUALITY_LOW] = 0.5f, [GR_QUALITY_MEDIUM] = 0.7f, [GR_QUALITY_HIGH] = 1.0f};
    gr_system_def system = {
        .name = name,
        .phase = GR_PHASE_AFTER_PHYSICS,
        .needs = GR_SET(GR_COMPONENT_TRANSFORM),
        .exclusive = true,
        .user = &(gr_foliage_system){.allocator = world->allocator, .range = ranges[def->quality]},
        .state_size = sizeof(gr_foliage_system),
        .gained = gained,
        .lost = lost,
        .update = update,
        .destroy = destroy};
    return gr_world_add_system(world, &system, error);
}
