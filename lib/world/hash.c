#include "world/hash.h"

#include "world/state.h"

static uint64_t fold_text(uint64_t hash, const char *text) {
    for (; *text; text++) {
        hash = gr_fold(hash, (unsigned char)*text);
    }
    return gr_fold(hash, 0);
}

static uint64_t fold_floats(uint64_t hash, const float *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        hash = gr_fold_number(hash, (double)values[i]);
    }
    return hash;
}

// A map's items are summed, since their order means nothing.
static uint64_t hash_value(const gr_value *value) {
    uint64_t hash = gr_fold(0, value->type);
    switch (value->type) {
    case GR_VALUE_BOOL:
        return gr_fold(hash, value->boolean);
    case GR_VALUE_NUMBER:
        return gr_fold_number(hash, value->number);
    case GR_VALUE_STRING:
        return fold_text(hash, value->string);
    case GR_VALUE_LIST:
        for (uint32_t i = 0; i < value->count; i++) {
            hash = gr_fold(hash, hash_value(&value->items[i]));
        }
        return hash;
    case GR_VALUE_MAP:
        for (uint32_t i = 0; i < value->count; i++) {
            hash += gr_mix_bits(fold_text(hash_value(&value->items[i]), value->items[i].key));
        }
        return hash;
    default:
        return hash;
    }
}

static uint64_t fold_entity(uint64_t hash, const gr_world *world, gr_entity entity) {
    const gr_placement *placement = gr_placement_of(world, entity);
    gr_vec3 p = placement->world.position;
    gr_quat q = placement->world.rotation;
    const float place[] = {p.x, p.y, p.z, q.x, q.y, q.z, q.w, placement->size};
    hash = fold_text(gr_fold(hash, entity.index), gr_record_of(world, entity)->name);
    hash = fold_floats(gr_fold(hash, (uint32_t)placement->parent), place, GR_COUNT(place));

    const gr_switch *lever = gr_find_item(world, entity, GR_COMPONENT_SWITCH);
    const gr_pose *pose = gr_find_item(world, entity, GR_COMPONENT_POSE);
    const gr_driver *driver = gr_find_item(world, entity, GR_COMPONENT_VEHICLE);
    const gr_dirt_state *state = gr_find_item(world, entity, GR_COMPONENT_DIRT);
    const gr_actions *actions = gr_find_item(world, entity, GR_COMPONENT_ACTIONS);
    hash = gr_fold(hash, lever ? lever->state : 0);
    hash = gr_fold(hash, driver ? gr_vehicle_hash(driver->vehicle) : 0);
    if (state) {
        hash = fold_floats(hash, (const float[]){state->dirt, state->wetness}, 2);
    }
    for (uint32_t i = 0; pose && i < pose->model->joint_count; i++) {
        hash = fold_floats(hash, (const float[]){pose->joints[i].angle, pose->joints[i].target}, 2);
    }
    for (uint32_t i = 0; actions && i < actions->count; i++) {
        hash = gr_fold(hash, actions->states[i].spent);
    }
    return hash;
}

// A sum, so that adding a system that has nothing to simulate changes no hash.
static uint64_t hash_systems(const gr_world *world) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < world->systems.count; i++) {
        const gr_system_def *system = &world->systems.items[i].def;
        sum += system->hash ? system->hash(system->user, world) : 0;
    }
    return sum;
}

gr_status gr_world_hash(gr_world *world, uint64_t *hash, gr_error *error) {
    const gr_value *data;
    GR_TRY(gr_world_data(world, gr_no_entity(), &data, error));
    *hash = gr_fold(world->physics ? gr_physics_hash(world->physics) : 0, hash_value(data));
    *hash = gr_fold(*hash, hash_systems(world));
    for (gr_entity entity = gr_no_entity(); gr_world_next(world, &entity);) {
        GR_TRY(gr_world_data(world, entity, &data, error));
        *hash = fold_entity(gr_fold(*hash, hash_value(data)), world, entity);
    }
    *hash = gr_mix_bits(*hash);
    return GR_OK;
}
