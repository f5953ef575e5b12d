// Reads a scene file in three steps. Gathering follows the includes and sorts what they hold into models and
// prefabs, which all scenes share, and each scene's settings and entities. Laying out (layout.c) expands
// prefabs and orders the entities. Then each entity's keys are read, with every name already known.
#include "formats/scene_file/scene_file.h"

#include "asset/defaults.h"
#include "compile/path.h"
#include "formats/model_file/model_file.h"
#include "formats/scene_file/builder.h"
#include "formats/yaml/trail.h"

// What one scene is made from.
typedef struct scene_parts {
    const char *name;
    const gr_yaml *settings; // of all its files, the later over the earlier
    gr_yaml_nodes entities;
    gr_yaml_nodes constraints; // a list from each file that has one
    bool has_entities;
    gr_name_map included; // a file that is reached twice counts once
} scene_parts;

typedef struct gathering {
    gr_reader *reader;
    gr_definitions models, scenes;
    gr_prefabs prefabs;
    gr_name_map file_index;
    gr_yaml_nodes files;
    uint64_t entity_budget;
} gathering;

static bool read_ambient(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    bool is_grey = node->kind == GR_YAML_SCALAR && node->plain && node->text[0];
    return (is_grey ? gr_read_size : gr_read_color)(reader, node, key, field);
}

static const gr_key scene_keys[] = {
    GR_KEY(gr_scene, "gravity", gravity, gr_read_vec3, .min = -1000, .max = 1000),
    GR_KEY(gr_scene, "sleep", sleep, gr_read_bool),
    GR_KEY(gr_scene, "seed", seed, gr_read_count),
    GR_KEY(gr_scene, "data", data, gr_read_data),
    GR_KEY(gr_scene, "ambient", ambient, read_ambient, .max = 100),
    GR_KEY(gr_scene, "skybox", skybox, gr_read_scene_texture),
    GR_WHOLE_KEY("include", gr_read_elsewhere),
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
    const gr_yaml *entities = gr_yaml_find(file, "entities");
    parts->has_entities |= entities != NULL;
    if (entities && !gr_yaml_is_null(entities) &&
        gr_expect_kind(reader, entities, GR_YAML_LIST, "entities")) {
        for (uint32_t i = 0; i < entities->count; i++) {
            gr_push(reader->arena, &parts->entities, entities->items[i]);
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
    };
    gr_reader reader = *g->reader;
    reader.context = &builder;
    gr_scene *scene = &draft->scene;
    *scene = gr_blank_scene(parts->name);
    if (parts->settings) {
        gr_read_keys(&reader, parts->settings, scene_keys, "a scene", scene);
    }

    gr_entity_list layout = gr_lay_out_entities(&reader, &g->prefabs, parts->entities, &g->entity_budget);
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
        .file_index.arena = arena,
        .entity_budget = GR_MAX_SCENE_ENTITIES,
    };
    scene_list scenes = gather_scenes(&g, root);
    if (gr_yaml_find(root, "start")) {
        put_start_first(reader, gr_yaml_find(root, "start"), scenes);
    }
    for (uint32_t i = 0; i < g.models.names.count; i++) {
        gr_model_settings settings;
        if (!gr_read_model_settings(reader, g.models.nodes.items[i], g.models.names.items[i]->text,
                                    &settings)) {
            settings.source = NULL;
        }
        gr_push(arena, &file->models, settings);
    }
    gr_measure_prefabs(reader, &g.prefabs);
    gr_reserve(arena, &file->scenes, scenes.count);
    for (uint32_t i = 0; i < scenes.count; i++) {
        read_scene(&g, &scenes.items[i], gr_path_folder(arena, root->location.file),
                   &file->scenes.items[file->scenes.count++]);
    }
    return reader->diagnostics->errors == errors;
}
