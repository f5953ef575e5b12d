// Reads a scene file in three steps. Gathering follows the includes and layouts, and sorts what they hold
// into models and prefabs, which all scenes share, and each scene's settings and entities. Expanding
// (expand.c) applies overrides and prefabs, and orders the entities. Then each entity's keys are read, with
// every name already known.
#include "formats/scene_file/scene_file.h"

#include <grouser/occlusion.h>

#include "asset/defaults.h"
#include "compile/path.h"
#include "formats/model_file/model_file.h"
#include "formats/scene_file/builder.h"
#include "formats/scene_file/layout.h"
#include "formats/yaml/trail.h"

// What one scene is made from.
typedef struct scene_parts {
    const char *name;
    const gr_yaml *settings; // of all its files, the later over the earlier
    gr_cast cast;
    gr_yaml_nodes constraints; // a list from each file that has one
    bool has_entities;
    gr_name_map included; // a file that is reached twice counts once
} scene_parts;

typedef struct gathering {
    gr_reader *reader;
    gr_definitions models, scenes;
    gr_prefabs prefabs;
    gr_layouts layouts;
    gr_name_map file_index;
    gr_yaml_nodes files;
    uint64_t entity_budget;
} gathering;

static bool read_ambient(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    bool is_grey = node->kind == GR_YAML_SCALAR && node->plain && node->text[0];
    return (is_grey ? gr_read_size : gr_read_color)(reader, node, key, field);
}

// The build fills it in, once the scene is linked.
static bool read_occlusion(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *scene) {
    bool wanted = false;
    if (!gr_read_bool(reader, node, key, &wanted)) {
        return false;
    }
    if (wanted) {
        const gr_scene_builder *builder = reader->context;
        builder->draft->occlusion = node->location;
        static const gr_occlusion unbaked = {.ground = GR_NONE, .sheet = GR_NONE};
        gr_effects_of_scene(reader, scene)->occlusion = gr_copy(reader->arena, gr_occlusion, &unbaked, 1);
    }
    return true;
}

static const gr_key scene_keys[] = {
    GR_KEY(gr_scene, "gravity", gravity, gr_read_vec3, .min = -1000, .max = 1000),
    GR_KEY(gr_scene, "sleep", sleep, gr_read_bool),
    GR_KEY(gr_scene, "seed", seed, gr_read_count),
    GR_KEY(gr_scene, "data", data, gr_read_data),
    GR_KEY(gr_scene, "ambient", ambient, read_ambient, .max = 100),
    GR_KEY(gr_scene, "skybox", skybox, gr_read_scene_texture),
    GR_WHOLE_KEY("wind", gr_read_scene_wind),
    GR_WHOLE_KEY("particles", gr_read_particle_effects),
    GR_WHOLE_KEY("sounds", gr_read_sounds),
    GR_WHOLE_KEY("occlusion", read_occlusion),
    GR_WHOLE_KEY("include", gr_read_elsewhere),
    GR_WHOLE_KEY("layout", gr_read_elsewhere),
    GR_WHOLE_KEY("overrides", gr_read_elsewhere),
    GR_WHOLE_KEY("models", gr_read_elsewhere),
    GR_WHOLE_KEY("prefabs", gr_read_elsewhere),
    GR_WHOLE_KEY("entities", gr_read_elsewhere),
    GR_WHOLE_KEY("constraints", gr_read_elsewhere),
    GR_WHOLE_KEY("scenes", gr_read_elsewhere),
    GR_WHOLE_KEY("start", gr_read_elsewhere),
    {0},
};

static void define(gr_reader *reader, gr_definitions *definitions, const gr_yaml *file, const char *key) {
    const gr_yaml *map = gr_yaml_find(file, key);
    if (!map || gr_yaml_is_null(map) || !gr_expect_kind(reader, map, GR_YAML_MAP, key)) {
        return;
    }
    for (uint32_t i = 0; i < map->count; i++) {
        const gr_yaml *name = gr_yaml_key(map, i);
        const char *text = NULL;
        if (!gr_read_text(reader, name, &(gr_key){.name = "a name"}, &text)) {
            continue;
        }
        int32_t earlier = gr_name_map_add(&definitions->index, text, definitions->names.count);
        if (earlier == GR_NONE) {
            gr_push(reader->arena, &definitions->names, name);
            gr_push(reader->arena, &definitions->nodes, gr_yaml_value(map, i));
        } else if (definitions->names.items[earlier] != name) {
            gr_location first = definitions->names.items[earlier]->location;
            gr_report_error(reader->diagnostics, name->location,
                            "duplicate name '%s' in %s, first given at %s:%u; rename one", text, key,
                            first.file, first.line);
        }
    }
}

static void gather(gathering *g, const gr_yaml *file, const gr_trail *trail, scene_parts *parts);

// Each file is parsed once, however many scenes include it.
static void include(gathering *g, const gr_yaml *name, const gr_trail *trail, scene_parts *parts) {
    gr_reader *reader = g->reader;
    const char *path = NULL;
    if (!gr_read_path(reader, name, &(gr_key){.name = "include"}, &path)) {
        return;
    }
    gr_trail step = gr_trail_to_file(reader, trail, path);
    if (!gr_trail_is_sound(reader, &step, name->location, "include") ||
        gr_name_map_add(&parts->included, step.identity, 0) != GR_NONE) {
        return;
    }
    if (g->files.count == GR_MAX_INCLUDES) {
        gr_report_error(reader->diagnostics, name->location,
                        "includes are past the limit of %d files; merge some", GR_MAX_INCLUDES);
        return;
    }
    if (gr_name_map_add(&g->file_index, step.identity, g->files.count) == GR_NONE) {
        gr_push(reader->arena, &g->files, gr_load_yaml(reader, path, name->location));
    }
    const gr_yaml *file = g->files.items[gr_name_map_find(&g->file_index, step.identity)];
    if (gr_yaml_find(file, "source")) {
        gr_report_error(reader->diagnostics, name->location,
                        "%s is a model file, not a scene; list it under models", path);
    } else if (file) {
        gather(g, file, &step, parts);
    }
}

static void gather_layouts(gathering *g, const gr_yaml *given, scene_parts *parts) {
    bool is_list = given->kind == GR_YAML_LIST;
    parts->has_entities = true;
    for (uint32_t i = 0; i < (is_list ? given->count : !gr_yaml_is_null(given)); i++) {
        gr_placed_objects objects = gr_read_layout(g->reader, &g->layouts, is_list ? given->items[i] : given);
        if (parts->cast.objects.count + objects.count > GR_MAX_SCENE_ENTITIES) {
            gr_report_error(g->reader->diagnostics, given->location,
                            "the layouts have more objects than the limit of %d; split the scene",
                            GR_MAX_SCENE_ENTITIES);
            return;
        }
        for (uint32_t object = 0; object < objects.count; object++) {
            gr_push(g->reader->arena, &parts->cast.objects, objects.items[object]);
        }
    }
}

static void gather_overrides(gr_reader *reader, const gr_yaml *given, gr_cast *cast) {
    if (gr_yaml_is_null(given) || !gr_expect_kind(reader, given, GR_YAML_MAP, "overrides")) {
        return;
    }
    for (uint32_t i = 0; i < given->count; i++) {
        const gr_yaml *keys = gr_yaml_value(given, i);
        if (!gr_yaml_is_null(keys) && gr_expect_kind(reader, keys, GR_YAML_MAP, "an override") &&
            gr_yaml_find(keys, "name")) {
            gr_report_error(reader->diagnostics, gr_yaml_find(keys, "name")->location,
                            "an override cannot rename '%s'; rename it where it comes from",
                            gr_yaml_key(given, i)->text);
        }
    }
    cast->overrides = gr_yaml_overlay(reader->arena, cast->overrides, given);
}

static void gather(gathering *g, const gr_yaml *file, const gr_trail *trail, scene_parts *parts) {
    gr_reader *reader = g->reader;
    if (!gr_expect_kind(reader, file, GR_YAML_MAP, "a scene")) {
        return;
    }
    const gr_yaml *names = gr_yaml_find(file, "include");
    for (uint32_t i = 0; names && i < (names->kind == GR_YAML_LIST ? names->count : !gr_yaml_is_null(names));
         i++) {
        include(g, names->kind == GR_YAML_LIST ? names->items[i] : names, trail, parts);
    }
    define(reader, &g->models, file, "models");
    define(reader, &g->prefabs.definitions, file, "prefabs");
    define(reader, &g->scenes, file, "scenes");
    if (gr_yaml_find(file, "layout")) {
        gather_layouts(g, gr_yaml_find(file, "layout"), parts);
    }
    if (gr_yaml_find(file, "overrides")) {
        gather_overrides(reader, gr_yaml_find(file, "overrides"), &parts->cast);
    }
    const gr_yaml *entities = gr_yaml_find(file, "entities");
    parts->has_entities |= entities != NULL;
    if (entities && !gr_yaml_is_null(entities) &&
        gr_expect_kind(reader, entities, GR_YAML_LIST, "entities")) {
        for (uint32_t i = 0; i < entities->count; i++) {
            gr_push(reader->arena, &parts->cast.entities, entities->items[i]);
        }
    }
    if (gr_yaml_find(file, "constraints")) {
        gr_push(reader->arena, &parts->constraints, gr_yaml_find(file, "constraints"));
    }
    parts->settings = gr_yaml_overlay(reader->arena, parts->settings, file);
}

typedef GR_ARRAY(scene_parts) scene_list;

// The file's own entities are the scene "main". Named scenes start from its settings.
static scene_list gather_scenes(gathering *g, const gr_yaml *root) {
    gr_reader *reader = g->reader;
    gr_trail start = gr_trail_to_file(reader, NULL, root->location.file);
    scene_parts main = {.name = "main", .included = {.arena = reader->arena}};
    gather(g, root, &start, &main);
    scene_list scenes = {0};
    if (main.has_entities || g->scenes.names.count == 0) {
        gr_push(reader->arena, &scenes, main);
    } else if (main.cast.overrides) {
        gr_report_error(reader->diagnostics, main.cast.overrides->location,
                        "these overrides have no entities beside them; move them into one of the scenes");
    } else if (main.constraints.count > 0) {
        gr_report_error(reader->diagnostics, main.constraints.items[0]->location,
                        "these constraints have no entities beside them; move them into one of the scenes");
    }
    for (uint32_t i = 0; i < g->scenes.names.count; i++) {
        const gr_yaml *name = g->scenes.names.items[i];
        const gr_yaml *node = g->scenes.nodes.items[i];
        scene_parts parts = {
            .name = name->text, .settings = main.settings, .included = {.arena = reader->arena}};
        if (scenes.count == GR_MAX_SCENES) {
            gr_report_error(reader->diagnostics, name->location,
                            "scenes are past the limit of %d in a pack; split the file", GR_MAX_SCENES);
            break;
        }
        if (main.has_entities && strcmp(name->text, main.name) == 0) {
            gr_report_error(reader->diagnostics, name->location,
                            "duplicate name 'main', which the file's own entities have; rename this scene");
        }
        if (gr_yaml_find(node, "start")) {
            gr_report_error(reader->diagnostics, gr_yaml_find(node, "start")->location,
                            "start chooses among the file's scenes; move it beside 'scenes'");
        }
        (node->kind == GR_YAML_SCALAR ? include : gather)(g, node, &start, &parts);
        gr_push(reader->arena, &scenes, parts);
    }
    return scenes;
}

static void put_start_first(gr_reader *reader, const gr_yaml *name, scene_list scenes) {
    gr_name_map names = {.arena = reader->arena};
    for (uint32_t i = 0; i < scenes.count; i++) {
        gr_name_map_add(&names, scenes.items[i].name, i);
    }
    for (int32_t at = gr_look_up(reader, &names, name, "scene"); at > 0; at--) {
        GR_SWAP(scene_parts, scenes.items[at], scenes.items[at - 1]);
    }
}

static void read_scene(gathering *g, const scene_parts *parts, const char *folder, gr_scene_draft *draft) {
    gr_arena *arena = g->reader->arena;
    gr_scene_builder builder = {
        .folder = folder,
        .models = &g->models.index,
        .prefabs = &g->prefabs.definitions.index,
        .draft = draft,
        .script_index.arena = arena,
        .texture_index.arena = arena,
        .collider_index.arena = arena,
        .sound_names.arena = arena,
    };
    gr_reader reader = *g->reader;
    reader.context = &builder;
    gr_scene *scene = &draft->scene;
    *scene = gr_blank_scene(parts->name);
    if (parts->settings) {
        gr_read_keys(&reader, parts->settings, scene_keys, "a scene", scene);
    }

    gr_entity_list layout = gr_lay_out_entities(&reader, &g->prefabs, &parts->cast, &g->entity_budget);
    draft->expanded = gr_copy(arena, gr_entity_list, &layout, 1);
    scene->entities = gr_read_entities(&reader, &layout);
    scene->entity_count = layout.slots.count;
    for (uint32_t i = 0; i < parts->constraints.count; i++) {
        gr_read_listed_constraints(&reader, parts->constraints.items[i], scene->entities);
    }

    builder.in_prefab = true;
    scene->prefab_count = g->prefabs.definitions.names.count;
    scene->prefabs = gr_new(arena, gr_prefab, scene->prefab_count);
    for (uint32_t i = 0; i < scene->prefab_count; i++) {
        layout = gr_lay_out_prefab(&reader, &g->prefabs, i, &g->entity_budget);
        scene->prefabs[i] = (gr_prefab){.name = g->prefabs.definitions.names.items[i]->text,
                                        .entities = gr_read_entities(&reader, &layout),
                                        .entity_count = layout.slots.count};
    }

    scene->scripts = builder.scripts.items;
    scene->script_count = builder.scripts.count;
    scene->textures = builder.textures.items;
    scene->texture_count = builder.textures.count;
}

static bool has_own_source(const gr_yaml *node) {
    return node->kind != GR_YAML_MAP || gr_yaml_find(node, "source");
}

// Settings with no source of their own lie over those of a layout's model with that name.
static gr_model_settings read_model(const gathering *g, const char *name, const gr_yaml *node) {
    gr_arena *arena = g->reader->arena;
    int32_t index = gr_name_map_find(&g->layouts.model_index, name);
    bool replaces = node && has_own_source(node);
    const gr_layout_model *shared = index == GR_NONE || replaces ? NULL : &g->layouts.models.items[index];
    if (shared) {
        node = node ? gr_yaml_overlay(arena, shared->settings, node) : shared->settings;
    }
    gr_model_settings settings;
    uint32_t first = g->reader->diagnostics->list.count;
    if (!gr_read_model_settings(g->reader, node, name, &settings)) {
        gr_blame_object(g->reader->diagnostics, first, shared ? shared->object : NULL);
        settings.source = NULL;
    } else if (shared) {
        settings.piece = shared->piece;
        settings.fingerprint = gr_arena_format(arena, "%s %s", shared->fingerprint, settings.fingerprint);
    }
    return settings;
}

// Keys for a model that a layout no longer has. The scene must still build.
static bool is_stale(const gathering *g, const char *name, const gr_yaml *node) {
    const char *stem = gr_arena_substring(g->reader->arena, name, strcspn(name, "/"));
    return !has_own_source(node) && !gr_yaml_find(node, "extends") && strchr(name, '/') &&
           gr_name_map_find(&g->layouts.stems, stem) != GR_NONE &&
           gr_name_map_find(&g->layouts.model_index, name) == GR_NONE;
}

// An object whose model is not listed under its own name takes the first listing under a copy's, if any.
static void read_layout_models(gathering *g, gr_scene_file *file) {
    gr_arena *arena = g->reader->arena;
    const gr_layouts *layouts = &g->layouts;
    int32_t *numbers = gr_new(arena, int32_t, layouts->models.count);
    for (uint32_t i = 0; i < layouts->models.count; i++) {
        numbers[i] = GR_NONE;
    }
    for (uint32_t i = 0; i < g->models.names.count; i++) {
        const char *name = g->models.names.items[i]->text;
        int32_t model = gr_name_map_find(&layouts->model_index, name);
        if (model != GR_NONE && numbers[model] == GR_NONE) {
            numbers[model] = gr_name_map_find(&g->models.index, name);
        }
    }
    for (uint32_t i = 0; i < layouts->aliases.count; i++) {
        gr_model_alias alias = layouts->aliases.items[i];
        if (numbers[alias.model] == GR_NONE) {
            numbers[alias.model] = (int32_t)file->models.count;
            gr_push(arena, &file->models, read_model(g, layouts->models.items[alias.model].name, NULL));
        }
        gr_name_map_add(&g->models.index, alias.name, (uint32_t)numbers[alias.model]);
    }
}

// Numbers the models anew: the listed ones, and then the rest of the layouts'.
static void read_models(gathering *g, gr_scene_file *file) {
    gr_arena *arena = g->reader->arena;
    g->models.index = (gr_name_map){.arena = arena};
    for (uint32_t i = 0; i < g->models.names.count; i++) {
        const gr_yaml *name = g->models.names.items[i];
        if (is_stale(g, name->text, g->models.nodes.items[i])) {
            const char *nearest = gr_name_map_nearest(&g->layouts.model_index, name->text);
            gr_report_warning(
                g->reader->diagnostics, name->location, "the layout has no model '%s'; %s", name->text,
                nearest ? gr_arena_format(arena, "did you mean '%s'?", nearest) : "remove this");
        } else {
            gr_name_map_add(&g->models.index, name->text, file->models.count);
            gr_push(arena, &file->models, read_model(g, name->text, g->models.nodes.items[i]));
        }
    }
    read_layout_models(g, file);
}

bool gr_read_scene_file(gr_reader *reader, const gr_yaml *root, gr_scene_file *file) {
    gr_arena *arena = reader->arena;
    uint32_t errors = reader->diagnostics->errors;
    *file = (gr_scene_file){0};
    if (root->kind == GR_YAML_MAP && root->count == 0) {
        return gr_report_error(reader->diagnostics, root->location,
                               "the file is empty; a scene needs 'entities', and a model file 'source'");
    }
    gathering g = {
        .reader = reader,
        .models.index.arena = arena,
        .scenes.index.arena = arena,
        .prefabs.definitions.index.arena = arena,
        .layouts = {.index.arena = arena, .model_index.arena = arena, .stems.arena = arena},
        .file_index.arena = arena,
        .entity_budget = GR_MAX_SCENE_ENTITIES,
    };
    scene_list scenes = gather_scenes(&g, root);
    if (gr_yaml_find(root, "start")) {
        put_start_first(reader, gr_yaml_find(root, "start"), scenes);
    }
    read_models(&g, file);
    gr_measure_prefabs(reader, &g.prefabs);
    gr_reserve(arena, &file->scenes, scenes.count);
    for (uint32_t i = 0; i < scenes.count; i++) {
        read_scene(&g, &scenes.items[i], gr_path_folder(arena, root->location.file),
                   &file->scenes.items[file->scenes.count++]);
    }
    return reader->diagnostics->errors == errors;
}
