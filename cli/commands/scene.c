// grouser scene: edits a scene file from the shell. Nothing is written unless the result compiles.
#include "asset/defaults.h"
#include "cli/ground.h"
#include "cli/input.h"
#include "cli/options.h"
#include "cli/output.h"
#include "cli/session.h"
#include "compile/path.h"
#include "formats/model_file/model_file.h"
#include "formats/scene_file/edit.h"
#include "formats/yaml/emit.h"

#include <stdlib.h>

#include <errno.h>

static const cli_option options[] = {
    {"relative", 'r', NULL, "move: add to the position instead of setting it"},
    {"camera", 0, "NAME", "focus: the camera to aim (default: the first, or a new one)"},
    {"scene", 0, "NAME", "edit one of the file's named scenes"},
    {0},
};

static const char new_scene[] = "# See grouser-scene(5).\n"
                                "gravity: [0, -9.81, 0]\n"
                                "entities: []\n";

typedef struct request {
    cli *context;
    gr_scene_edit edit;
    const char **words; // after the file
    uint32_t count;
} request;

// The shell's way to write a value is YAML's, and also X,Y,Z for a vector. A # starts no comment there.
static const char *read_value(const request *r, const char *key, const char *text) {
    gr_arena *arena = r->context->arena;
    const char *comma = strchr(text, ',');
    bool is_numbers = comma && strpbrk(text, "0123456789") && !text[strspn(text, "0123456789+-.eE, ")];
    if (is_numbers && comma == strrchr(text, ',')) {
        gr_report_error(&r->context->diagnostics, gr_in_file(NULL),
                        "%s=%s may have a decimal comma; write a point, or three numbers as X,Y,Z", key,
                        text);
        return NULL;
    }
    if (is_numbers) {
        text = gr_arena_format(arena, "[%s]", text);
    } else if (text[0] == '#' || (strstr(text, " #") && !strchr("[{'\"", text[0]))) {
        return gr_yaml_quoted(arena, text);
    }
    gr_diagnostics faults = {.arena = arena};
    const gr_yaml *list =
        gr_parse_yaml(arena, key, gr_bytes_of(arena, gr_arena_format(arena, "- %s", text)), &faults);
    if (faults.errors || list->count != 1) {
        gr_report_error(&r->context->diagnostics, gr_in_file(NULL), "the value of %s is not YAML: %s", key,
                        faults.errors ? faults.list.items[0].message : "it has several lines");
        return NULL;
    }
    return gr_yaml_flow(arena, list->items[0]);
}

// `model=crate.obj` names a file from the working folder. It joins the scene's models, under its stem.
static const char *adopt_model(request *r, const char *file) {
    gr_arena *arena = r->context->arena;
    const char *name = gr_path_stem(arena, file);
    const char *real = cli_disk.real_path(arena, gr_path_folder(arena, file));
    const char *folder = cli_disk.real_path(arena, gr_path_folder(arena, r->edit.document.path));
    if (!real || !folder) {
        return file;
    }
    const char *source = gr_path_between(arena, folder, gr_path_join(arena, real, gr_path_name(file)));
    const gr_yaml *models = gr_yaml_find(r->edit.document.root, "models");
    const gr_yaml *known = gr_yaml_find(models, name);
    const gr_yaml *known_source = known && known->kind == GR_YAML_MAP ? gr_yaml_find(known, "source") : known;
    if (known && !(known_source && gr_yaml_is(known_source, source))) {
        gr_report_error(&r->context->diagnostics, known->location,
                        "another model is called '%s' already; rename it first", name);
        return NULL;
    }
    const char *settings = gr_arena_format(arena, "{source: %s%s}", gr_yaml_quoted(arena, source),
                                           r->context->build.vehicle ? ", vehicle: auto" : "");
    bool has_models = models && models->kind == GR_YAML_MAP;
    bool ok =
        known ||
        (has_models ? gr_set_pair(&r->edit.document, models, name, settings)
                    : gr_set_pair(&r->edit.document, r->edit.document.root, "models",
                                  gr_arena_format(arena, "{%s: %s}", gr_yaml_quoted(arena, name), settings)));
    return ok ? name : NULL;
}

static bool assign(request *r, const char *entity, const char *key, const char *text) {
    bool names_file = strcmp(key, "model") == 0 && strchr(gr_path_name(text), '.') && cli_exists(text) &&
                      !gr_yaml_find(gr_yaml_find(r->edit.document.root, "models"), text);
    const char *value = NULL;
    if (names_file) {
        const char *name = adopt_model(r, text);
        value = name ? gr_yaml_quoted(r->context->arena, name) : NULL;
    } else if (text[0]) {
        value = read_value(r, key, text);
    }
    return (value || !text[0]) && gr_edit_set(&r->edit, entity, key, value);
}

static bool assign_all(request *r, const char *entity, uint32_t first) {
    bool ok = true;
    for (uint32_t i = first; ok && i < r->count; i++) {
        const char *equals = strchr(r->words[i], '=');
        if (!equals || equals == r->words[i]) {
            cli_misuse(r->context, "'%s' is not KEY=VALUE", r->words[i]);
            return false;
        }
        ok = assign(r, entity,
                    gr_arena_substring(r->context->arena, r->words[i], (size_t)(equals - r->words[i])),
                    equals + 1);
    }
    return ok;
}

static bool add(request *r) { return gr_edit_add(&r->edit, r->words[0]) && assign_all(r, r->words[0], 1); }

static bool set(request *r) {
    if (strchr(r->words[0], '=') && !gr_edit_find(&r->edit, r->words[0])) {
        return assign_all(r, NULL, 0);
    }
    if (r->count == 3 && !strchr(r->words[1], '=')) {
        return assign(r, r->words[0], r->words[1], r->words[2]);
    }
    if (r->count == 1) {
        cli_misuse(r->context, "say what to set, as KEY=VALUE");
    }
    return r->count > 1 && assign_all(r, r->words[0], 1);
}

// The scene as it is now written, started with no scripts. NULL if it does not compile.
static gr_world *start_world(const request *r) {
    cli *context = r->context;
    cli_input *input = cli_compile_text(context, r->edit.document.path, r->edit.document.text);
    const gr_scene *scene = cli_open_input(context, input, GR_LOAD_COLLISION, context->arena)
                                ? cli_input_scene(context, input, r->edit.scene, false)
                                : NULL;
    cli_session *session = gr_new(context->arena, cli_session, 1);
    *session = (cli_session){
        .context = context, .path = input->path, .assets = &input->assets, .without_scripts = true};
    gr_arena_defer(context->arena, cli_session_stop, session);
    return scene && cli_session_start(session, scene) ? session->world : NULL;
}

static bool move(request *r) {
    gr_arena *arena = r->context->arena;
    const char *name = r->words[0];
    const char *text = r->count == 4
                           ? gr_arena_format(arena, "%s,%s,%s", r->words[1], r->words[2], r->words[3])
                           : r->words[1];
    gr_vec3 position = cli_parse_vector(r->context, "the position", r->count == 3 ? "" : text);
    if (cli_flag(r->context, "relative") && !r->context->misused) {
        // The compiled scene knows the position even where a prefab gives it.
        const gr_world *world = start_world(r);
        gr_entity_view view;
        if (!world) {
            return false;
        }
        if (gr_entity_inspect(world, gr_world_find(world, name), &view)) {
            position = gr_add(position, view.source->transform.position);
        }
    }
    return !r->context->misused && gr_edit_set(&r->edit, name, "position", gr_yaml_vector(arena, position));
}

static bool drop(request *r) {
    gr_arena *arena = r->context->arena;
    for (uint32_t i = 0; i < r->count; i++) {
        gr_world *world = start_world(r);
        gr_vec3 position = {0};
        if (!world) {
            return false;
        }
        gr_entity entity = gr_world_find(world, r->words[i]);
        if (gr_entity_exists(world, entity) && !cli_find_rest(arena, world, entity, &position)) {
            return gr_report_error(&r->context->diagnostics, gr_in_file(r->edit.document.path),
                                   "there is nothing under '%s' to stand on; move it over the ground",
                                   r->words[i]);
        }
        if (!gr_edit_set(&r->edit, r->words[i], "position", gr_yaml_vector(arena, position))) {
            return false;
        }
    }
    return true;
}

static bool remove_entities(request *r) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < r->count; i++) {
        ok = gr_edit_remove(&r->edit, r->words[i]);
    }
    return ok;
}

static bool rename_entity(request *r) { return gr_edit_rename(&r->edit, r->words[0], r->words[1]); }

static bool find_camera(const gr_world *world, const char *name, gr_entity_view *camera) {
    for (gr_entity entity = gr_no_entity();
         gr_world_next(world, &entity) && gr_entity_inspect(world, entity, camera);) {
        if (camera->source->camera && (!name || strcmp(camera->name, name) == 0)) {
            return true;
        }
    }
    return false;
}

// A camera keeps its side of the entity, and stands where the entity fills its picture.
static bool focus(request *r) {
    const float margin = 1.15f;
    gr_arena *arena = r->context->arena;
    const gr_world *world = start_world(r);
    gr_entity_view target;
    gr_entity_view camera;
    if (!world) {
        return false;
    }
    if (!gr_entity_inspect(world, gr_world_find(world, r->words[0]), &target)) {
        return gr_report_error(&r->context->diagnostics, gr_in_file(r->edit.document.path),
                               "unknown entity '%s'; grouser info lists them", r->words[0]);
    }
    const char *name = cli_text(r->context, "camera");
    bool exists = find_camera(world, name, &camera);
    name = exists ? camera.name : name ? name : gr_edit_free_name(&r->edit, "camera");
    if (!exists && !(gr_edit_add(&r->edit, name) && gr_edit_set(&r->edit, name, "camera", "{}"))) {
        return false;
    }
    gr_vec3 center = gr_aabb_center(target.bounds);
    gr_vec3 away = exists ? gr_normalize(gr_sub(camera.transform.position, center)) : gr_splat(0.0f);
    away = gr_length_squared(away) > 0.0f ? away : gr_normalize(gr_v3(1.0f, 0.6f, -1.0f));
    float radius = 0.5f * gr_length(gr_aabb_size(target.bounds));
    float field_of_view = exists ? camera.source->camera->field_of_view : GR_DEFAULT_FIELD_OF_VIEW;
    gr_vec3 eye =
        gr_add_scaled(center, away, margin * (radius > 0.0f ? radius : 1.0f) / gr_sin(0.5f * field_of_view));
    gr_transform parent = gr_entity_transform(world, exists ? camera.parent : gr_no_entity(), 1.0f);
    return gr_edit_set(&r->edit, name, "position",
                       gr_yaml_vector(arena, gr_untransform_point(parent, eye))) &&
           gr_edit_set(&r->edit, name, "look_at",
                       gr_yaml_vector(arena, gr_untransform_point(parent, center))) &&
           (!gr_yaml_find(gr_edit_find(&r->edit, name), "rotation") ||
            gr_edit_set(&r->edit, name, "rotation", NULL));
}

static const struct {
    bool (*apply)(request *r);
    uint32_t min_words, max_words;
} edits[] = {{NULL, 0, 0},
             {add, 1, UINT32_MAX},
             {set, 1, UINT32_MAX},
             {move, 2, 4},
             {remove_entities, 1, UINT32_MAX},
             {rename_entity, 2, 2},
             {focus, 1, 1},
             {drop, 1, UINT32_MAX}};

static const char *const edit_names[] = {"new",    "add",   "set",  "move", "remove",
                                         "rename", "focus", "drop", NULL};

// A script's text is code, which only its author can safely change.
static void warn_of_scripts(cli *context, const cli_input *input, const char *name) {
    const char *spellings[] = {gr_arena_format(context->arena, "\"%s\"", name),
                               gr_arena_format(context->arena, "'%s'", name)};
    for (uint32_t i = 0; i < input->assets.scene_count; i++) {
        const gr_scene *scene = &input->assets.scenes[i];
        for (const gr_script_source *script = scene->scripts;
             script && script < scene->scripts + scene->script_count; script++) {
            if (strstr(script->text, spellings[0]) || strstr(script->text, spellings[1])) {
                gr_report_warning(&context->diagnostics, gr_in_file(input->path),
                                  "%s still mentions '%s'; change it there by hand", script->name, name);
            }
        }
    }
}

// Edits that run at once take turns. The lock lasts until the command ends.
static bool await_turn(cli *context, const char *path) {
    int failure = cli_lock_for_edit(context->arena, path, context->build.time_limit);
    return !failure || gr_report_error(&context->diagnostics, gr_in_file(path), "cannot edit it: %s",
                                       failure == EWOULDBLOCK
                                           ? "other edits held its folder past the time limit; try again"
                                           : strerror(failure));
}

static bool create(cli *context, const char *path) {
    cli_make_folders(context->arena, gr_path_folder(context->arena, path));
    if (!await_turn(context, path)) {
        return false;
    }
    if (cli_exists(path)) {
        return gr_report_error(&context->diagnostics, gr_in_file(path),
                               "it exists already; choose another name, or delete it first");
    }
    return cli_replace_file(context, path, new_scene, strlen(new_scene));
}

static bool edit_file(request *r, bool (*apply)(request *r)) {
    cli *context = r->context;
    gr_document *document = &r->edit.document;
    gr_error error;
    if (!await_turn(context, document->path)) {
        return false;
    }
    if (gr_read_file(&context->files, document->path, context->arena, &document->text, &error) != GR_OK) {
        return gr_report_error(&context->diagnostics, gr_in_file(document->path), "%s", error.message);
    }
    gr_file_use as_read = context->files.uses.items[context->files.uses.count - 1];
    if (!gr_open_document(document) || context->diagnostics.errors || !apply(r)) {
        return false;
    }
    cli_input *input = cli_compile_text(context, document->path, document->text);
    if (!cli_open_input(context, input, 0, context->arena)) {
        gr_report_note(&context->diagnostics, gr_in_file(document->path),
                       "the edit would leave those errors, so the file is unchanged");
        return false;
    }
    if (apply == rename_entity || apply == remove_entities) {
        warn_of_scripts(context, input, r->words[0]);
    }
    if (!gr_use_still_holds(&context->files, as_read)) {
        return gr_report_error(&context->diagnostics, gr_in_file(document->path),
                               "it changed meanwhile, and was not overwritten; try again");
    }
    gr_bytes file = gr_document_file(document);
    return cli_replace_file(context, document->path, file.data, file.size);
}

static cli_exit run(cli *context) {
    const char **operands = context->operands.items;
    int chosen = cli_parse_choice(context, "the edit", operands[0], 0, edit_names);
    request r = {
        .context = context,
        .edit = {{.arena = context->arena, .diagnostics = &context->diagnostics, .path = operands[1]},
                 cli_text(context, "scene"),
                 &context->files,
                 NULL},
        .words = operands + 2,
        .count = context->operands.count - 2,
    };
    if (context->misused) {
        return CLI_USAGE;
    }
    if (r.count < edits[chosen].min_words || r.count > edits[chosen].max_words) {
        return cli_misuse(context, "too %s arguments for grouser scene %s",
                          r.count < edits[chosen].min_words ? "few" : "many", operands[0]);
    }
    if (cli_flag(context, "relative") && edits[chosen].apply != move) {
        return cli_misuse(context, "--relative is only for grouser scene move");
    }
    if (cli_flag(context, "camera") && edits[chosen].apply != focus) {
        return cli_misuse(context, "--camera is only for grouser scene focus");
    }
    if (!gr_is_yaml_path(operands[1])) {
        return cli_misuse(context, "a scene file's name ends with .yaml, and '%s' does not", operands[1]);
    }
    bool ok = edits[chosen].apply ? edit_file(&r, edits[chosen].apply) : create(context, operands[1]);
    return context->misused ? CLI_USAGE : ok ? CLI_DONE : CLI_REFUSED;
}

const cli_command cli_scene_command = {
    .name = "scene",
    .summary = "edit a scene file",
    .usage = "new FILE\n"
             "add FILE NAME [KEY=VALUE...]\n"
             "set FILE [NAME] KEY=VALUE...\n"
             "move FILE NAME X,Y,Z [--relative]\n"
             "drop FILE NAME...\n"
             "remove FILE NAME...\n"
             "rename FILE OLD NEW\n"
             "focus FILE NAME [--camera NAME]",
    .about =
        "Edits a scene file, keeping its comments and layout. Nothing is written unless the result "
        "compiles.\n"
        "A KEY may be a path, such as body.mass. A VALUE is YAML or X,Y,Z; an empty one removes the key.\n"
        "model=FILE adds that file to the scene's models.",
    .options = options,
    .compiles = true,
    .min_operands = 2,
    .max_operands = UINT32_MAX,
    .run = run,
};
