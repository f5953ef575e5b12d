// Making entities from what a scene says of them.
#include "world/state.h"

#include "asset/defaults.h"
#include "physics/hosting.h"
#include "world/form.h"
#include "world/hierarchy.h"

#include <inttypes.h>
#include <stdio.h>

// A spawned name is at most this long, with its NUL.
enum { NAME_SIZE = 512 };

// Entities that are made together and refer to each other by index: a scene's or a prefab's.
typedef struct family {
    gr_origin origin;
    const gr_scene_entity *sources;
    uint32_t count;
    const gr_spawn_def *spawn; // NULL for a scene
    const char *root_name;     // of what is spawned
    const gr_model *model;     // of a spawned model
    const gr_prefab *prefab;   // or NULL
    gr_entity *members;
} family;

static bool scripts_are_taken(const gr_world *world) {
    for (uint32_t i = 0; i < world->systems.count; i++) {
        if (world->systems.items[i].def.needs & GR_SET(GR_COMPONENT_SCRIPT)) {
            return true;
        }
    }
    return false;
}

static gr_status check_scripts(const gr_world *world, const gr_scene *scene, gr_error *error) {
    if (scene->script_count > 0 && !world->def.without_scripts && !scripts_are_taken(world)) {
        return gr_fail(error, GR_ERROR_UNSUPPORTED,
                       "the scene has scripts and nothing runs them; call gr_scripts_attach first, or set "
                       "without_scripts");
    }
    return GR_OK;
}

static gr_status create_member(gr_world *world, const family *made, uint32_t index, gr_error *error) {
    const gr_scene_entity *source = &made->sources[index];
    bool is_root = made->spawn && index == 0;
    const char *name = is_root ? made->root_name : source->name;
    char path[2 * NAME_SIZE];
    if (made->spawn && !is_root) {
        snprintf(path, sizeof path, "%s/%s", made->root_name, source->name);
        name = path;
    }
    GR_TRY(gr_create_entity(world, name, made->spawn != NULL, &made->members[index], error));
    gr_entity entity = made->members[index];
    gr_record_of(world, entity)->source = source;
    gr_record_of(world, entity)->origin = made->origin;

    if (is_root) {
        gr_transform local = gr_transform_mul(made->spawn->transform, source->transform);
        return gr_attach_placement(world, entity, made->spawn->parent, local, error);
    }
    gr_entity top = made->spawn ? made->members[0] : gr_no_entity();
    gr_entity parent = source->parent == GR_NONE ? top : made->members[source->parent];
    return gr_attach_placement(world, entity, parent, source->transform, error);
}

// Data for components that this engine has not added is left alone: it is for another engine or a tool.
gr_status gr_load_components(gr_world *world, gr_entity entity, gr_component_set set, gr_error *error) {
    const gr_value *values = &gr_record_of(world, entity)->source->components;
    for (gr_component_id id = GR_COMPONENT_BUILT_IN_COUNT; id < world->component_count; id++) {
        const gr_component_def *def = &world->components[id].def;
        const gr_value *value = gr_value_find(values, def->name);
        if (!value || !(set & GR_SET(id))) {
            continue;
        }
        void *item = gr_attach(world, entity, id);
        if (!item) {
            return gr_fail_memory(error);
        }
        GR_TRY(def->load ? def->load(def->user, value, item, error) : GR_OK);
    }
    return GR_OK;
}

static gr_status furnish_member(gr_world *world, const family *made, uint32_t index, gr_error *error) {
    const gr_scene_entity *source = &made->sources[index];
    gr_entity entity = made->members[index];
    if (source->script != GR_NONE && !gr_attach(world, entity, GR_COMPONENT_SCRIPT)) {
        return gr_fail_memory(error);
    }
    if (made->model) {
        GR_TRY(gr_attach_model(world, entity, made->model, made->spawn->motion, error));
    } else if (gr_has_form(source)) {
        GR_TRY(gr_attach_form(world, entity, error));
    }
    return gr_load_components(world, entity, ~(gr_component_set)0, error);
}

static gr_status complete_member(gr_world *world, const family *made, uint32_t index, gr_error *error) {
    gr_record_of(world, made->members[index])->complete = true;
    return gr_join_systems(world, made->members[index], error);
}

static gr_status run_pass(gr_world *world, const family *made,
                          gr_status (*pass)(gr_world *, const family *, uint32_t, gr_error *),
                          gr_error *error) {
    for (uint32_t i = 0; i < made->count; i++) {
        gr_status status = pass(world, made, i, error);
        if (status != GR_OK) {
            const char *name = gr_entity_name(world, made->members[i]);
            return error && name ? gr_fail(error, status, "entity '%s': %s", name, error->message) : status;
        }
    }
    return GR_OK;
}

static gr_status tell_systems(gr_world *world, const family *made, gr_error *error) {
    gr_family told = {made->origin.scene, made->prefab, made->members, made->count};
    for (uint32_t i = 0; i < world->systems.count; i++) {
        const gr_system_def *system = &world->systems.items[i].def;
        GR_TRY(system->spawned ? system->spawned(system->user, world, &told, error) : GR_OK);
    }
    return GR_OK;
}

// In passes, so that each member can refer to any other, and systems meet only whole entities.
static gr_status run_passes(gr_world *world, const family *made, gr_error *error) {
    GR_TRY(run_pass(world, made, create_member, error));
    GR_TRY(run_pass(world, made, furnish_member, error));
    GR_TRY(tell_systems(world, made, error));
    return run_pass(world, made, complete_member, error);
}

// Makes all of the family or none.
static gr_status make_family(gr_world *world, family *made, gr_entity *first, gr_error *error) {
    made->members = gr_allocate(world->allocator, (size_t)made->count + 1, sizeof *made->members);
    if (!made->members) {
        return gr_fail_memory(error);
    }
    gr_status status = run_passes(world, made, error);
    for (uint32_t i = made->count; status != GR_OK && i-- > 0;) {
        gr_entity_destroy(world, made->members[i], NULL);
    }
    if (first) {
        *first = status == GR_OK ? made->members[0] : gr_no_entity();
    }
    gr_release(world->allocator, made->members, (size_t)made->count + 1, sizeof *made->members);
    return status;
}

// Scenes

gr_status gr_world_add_pack(gr_world *world, const char *name, const gr_assets *assets, gr_error *error) {
    if (!assets) {
        return gr_fail(error, GR_ERROR_ARGUMENT, "the assets are NULL");
    }
    if (gr_world_pack(world, name)) {
        return gr_fail(error, GR_ERROR_ARGUMENT, "there is a pack named '%s' already", name);
    }
    return gr_array_push(world->allocator, &world->packs, (gr_added_pack){name, assets})
               ? GR_OK
               : gr_fail_memory(error);
}

gr_status gr_world_add_assets(gr_world *world, const gr_assets *assets, gr_error *error) {
    return gr_world_add_pack(world, NULL, assets, error);
}

const gr_assets *gr_world_pack(const gr_world *world, const char *name) {
    for (uint32_t i = 0; name && i < world->packs.count; i++) {
        if (world->packs.items[i].name && strcmp(world->packs.items[i].name, name) == 0) {
            return world->packs.items[i].assets;
        }
    }
    return NULL;
}

// Reserves the large arrays once, with a few spare items, instead of growing them as they fill.
static bool make_room(gr_world *world, const gr_scene *scene) {
    enum { SPARE = 16 };
    uint32_t forms = 0;
    for (uint32_t i = 0; i < scene->entity_count; i++) {
        forms += gr_has_form(&scene->entities[i]);
    }
    gr_component_kind *kinds = world->components;
    return gr_reserve_entities(world, scene->entity_count + SPARE) &&
           gr_pool_reserve(world->allocator, &kinds[GR_COMPONENT_TRANSFORM].pool,
                           scene->entity_count + SPARE) &&
           gr_pool_reserve(world->allocator, &kinds[GR_COMPONENT_FORM].pool, forms + SPARE);
}

gr_status gr_start_empty(gr_world *world, gr_origin origin, gr_error *error) {
    const gr_scene *scene = origin.scene;
    world->origin = origin;
    world->blank_source = gr_blank_entity("");
    gr_physics_def def = gr_default_physics_def();
    def.gravity = scene->gravity;
    def.sleep = scene->sleep;
    def.allocator = world->def.allocator;
    def.tasks = world->def.tasks;
    def.clock = world->def.clock;
    return gr_physics_create(&def, &world->physics, error);
}

static gr_status populate(gr_world *world, gr_origin origin, gr_error *error) {
    const gr_scene *scene = origin.scene;
    GR_TRY(gr_start_empty(world, origin, error));
    if (!make_room(world, scene)) {
        return gr_fail_memory(error);
    }
    family made = {.origin = world->origin, .sources = scene->entities, .count = scene->entity_count};
    return make_family(world, &made, NULL, error);
}

gr_status gr_world_start(gr_world *world, const gr_assets *assets, const gr_scene *scene, gr_error *error) {
    if (!assets || !scene || world->origin.scene) {
        return gr_fail(error, GR_ERROR_ARGUMENT, "a world is started once, with assets and a scene");
    }
    GR_TRY(check_scripts(world, scene, error));
    world->failure.status = populate(world, (gr_origin){assets, scene}, &world->failure);
    world->running = world->failure.status == GR_OK;
    if (world->failure.status != GR_OK && error) {
        *error = world->failure;
    }
    return world->failure.status;
}

// Spawning

static gr_status spawn_family(gr_world *world, family made, const char *kind, gr_entity *spawned,
                              gr_error *error) {
    char name[NAME_SIZE];
    made.root_name = made.spawn->name;
    if (made.root_name && strlen(made.root_name) >= NAME_SIZE) {
        return gr_fail(error, GR_ERROR_LIMIT, "a spawned entity's name has at most %d bytes", NAME_SIZE - 1);
    }
    while (!made.root_name) {
        snprintf(name, sizeof name, "%.400s#%" PRIu64, kind, ++world->names_made);
        made.root_name = gr_world_find(world, name).generation == 0 ? name : NULL;
    }
    return make_family(world, &made, spawned, error);
}

gr_status gr_spawn_prefab(gr_world *world, gr_origin origin, const gr_prefab *prefab, const gr_spawn_def *def,
                          gr_entity *spawned, gr_error *error) {
    GR_TRY(check_scripts(world, origin.scene, error));
    family made = {.origin = origin,
                   .sources = prefab->entities,
                   .count = prefab->entity_count,
                   .spawn = def,
                   .prefab = prefab};
    return spawn_family(world, made, prefab->name, spawned, error);
}

static const gr_prefab *find_prefab(const gr_scene *scene, const char *name) {
    for (uint32_t i = 0; i < scene->prefab_count; i++) {
        if (strcmp(scene->prefabs[i].name, name) == 0) {
            return &scene->prefabs[i];
        }
    }
    return NULL;
}

// Looks in the origin's scene, if it has one, then in the assets' other scenes, then among their models.
static gr_status spawn_from(gr_world *world, gr_origin origin, const gr_spawn_def *def, gr_entity *spawned,
                            gr_error *error) {
    const gr_assets *assets = origin.assets;
    const gr_prefab *prefab = origin.scene ? find_prefab(origin.scene, def->what) : NULL;
    for (uint32_t i = 0; i < assets->scene_count && !prefab; i++) {
        origin.scene = &assets->scenes[i];
        prefab = find_prefab(origin.scene, def->what);
    }
    if (prefab) {
        return gr_spawn_prefab(world, origin, prefab, def, spawned, error);
    }
    for (uint32_t i = 0; i < assets->model_count; i++) {
        if (strcmp(assets->models[i].name, def->what) == 0) {
            family made = {{assets, NULL}, &world->blank_source, 1, def, .model = &assets->models[i]};
            return spawn_family(world, made, def->what, spawned, error);
        }
    }
    return GR_ERROR_NOT_FOUND;
}

gr_status gr_world_spawn(gr_world *world, const gr_spawn_def *def, gr_entity *spawned, gr_error *error) {
    gr_spawn_def full = def ? *def : gr_default_spawn_def();
    if (!world->physics) {
        return gr_fail(error, GR_ERROR_ARGUMENT, "the world has not been started; call gr_world_start first");
    }
    GR_TRY(gr_check_transform(full.transform, error));
    if (!full.what) {
        family made = {{world->origin.assets, NULL}, &world->blank_source, 1, .spawn = &full};
        return spawn_family(world, made, "entity", spawned, error);
    }
    bool searched = false;
    for (uint32_t i = 0; i <= world->packs.count; i++) {
        gr_origin origin = i == 0 ? world->origin : (gr_origin){world->packs.items[i - 1].assets, NULL};
        if (!full.assets || full.assets == origin.assets) {
            searched = true;
            gr_status status = spawn_from(world, origin, &full, spawned, error);
            if (status != GR_ERROR_NOT_FOUND) {
                return status;
            }
        }
    }
    if (!searched) {
        return gr_fail(error, GR_ERROR_ARGUMENT,
                       "those assets are not the world's; call gr_world_add_assets first");
    }
    return gr_fail(error, GR_ERROR_NOT_FOUND, "there is no prefab or model named '%s'%s", full.what,
                   full.assets ? " in that pack" : "");
}
