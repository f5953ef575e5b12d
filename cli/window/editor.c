#include "cli/window/editor.h"

#include "cli/ground.h"
#include "cli/os/os.h"
#include "cli/output.h"
#include "compile/path.h"
#include "formats/model_file/model_file.h"
#include "formats/scene_file/edit.h"
#include "formats/yaml/emit.h"
#include "render/view.h"

#include <stdio.h>

static const gr_vec3 plane_normals[CLI_PLANE_COUNT] = {{0, 1, 0}, {0, 0, 1}, {1, 0, 0}};

static gr_arena *lasting_arena(const cli_editor *editor) { return editor->stage->context->arena; }

static gr_bytes present_text(const cli_editor *editor) {
    return editor->texts.items[editor->texts.count - 1];
}

static bool same_bytes(gr_bytes a, gr_bytes b) {
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static gr_bytes read_disk(const cli_editor *editor) {
    gr_files files = gr_files_like(&editor->stage->context->files, lasting_arena(editor));
    gr_bytes text = {0};
    if (gr_is_yaml_path(editor->stage->path)) {
        gr_read_file(&files, editor->stage->path, files.arena, &text, NULL);
    }
    return text;
}

void cli_editor_say(cli_editor *editor, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *line =
        cli_printable(editor->stage->context, gr_arena_vformat(lasting_arena(editor), format, arguments));
    va_end(arguments);
    editor->message.size = 0;
    gr_text_add(&editor->message, line);
    puts(line);
    fflush(stdout);
}

bool cli_editor_revert(cli_editor *editor) {
    gr_bytes text = read_disk(editor);
    if (!cli_stage_load(editor->stage, text)) {
        return false;
    }
    editor->texts.count = 0;
    editor->on_disk = text;
    editor->dragging = false;
    if (editor->stage->production->input->kind == CLI_SCENE_FILE) {
        gr_push(lasting_arena(editor), &editor->texts, text);
    }
    return true;
}

bool cli_editor_is_dirty(const cli_editor *editor) {
    return editor->texts.count > 0 && !same_bytes(present_text(editor), editor->on_disk);
}

bool cli_editor_refresh(cli_editor *editor) {
    bool keeps_text = editor->texts.count > 0 &&
                      (cli_editor_is_dirty(editor) || same_bytes(read_disk(editor), editor->on_disk));
    editor->dragging = false;
    return keeps_text ? cli_stage_load(editor->stage, present_text(editor)) : cli_editor_revert(editor);
}

// Holds the lock on the file for as long as `arena` lasts.
static bool save(cli_editor *editor, gr_arena *arena) {
    const double patience = 2.0; // seconds
    const char *path = editor->stage->path;
    int failure = cli_lock_for_edit(arena, path, patience);
    if (!failure && !same_bytes(read_disk(editor), editor->on_disk)) {
        cli_editor_say(editor,
                       "%s changed on disk, so it was not overwritten; Ctrl+R loads it and drops these edits",
                       path);
        return false;
    }
    gr_bytes text = present_text(editor);
    failure = failure ? failure : cli_write_whole_file(arena, path, text.data, text.size);
    if (failure) {
        cli_editor_say(editor, "cannot write %s: %s", path, strerror(failure));
        return false;
    }
    editor->on_disk = text;
    cli_stage_files_changed(editor->stage);
    cli_editor_say(editor, "saved %s", path);
    return true;
}

bool cli_editor_save(cli_editor *editor) {
    if (!cli_editor_is_dirty(editor)) {
        cli_editor_say(editor, "nothing to save");
        return true;
    }
    gr_arena *scratch = gr_arena_scratch(lasting_arena(editor));
    bool saved = save(editor, scratch);
    gr_arena_destroy(scratch);
    return saved;
}

void cli_editor_undo(cli_editor *editor) {
    if (editor->texts.count < 2) {
        cli_editor_say(editor, "nothing to undo");
    } else if (cli_stage_load(editor->stage, editor->texts.items[editor->texts.count - 2])) {
        editor->texts.count--;
        cli_editor_say(editor, "undone");
    }
}

gr_entity cli_editor_selection(const cli_editor *editor) {
    return editor->selected ? gr_world_find(cli_stage_world(editor->stage), editor->selected)
                            : gr_no_entity();
}

// One edit in the making, in an arena of its own.
static gr_scene_edit begin(const cli_editor *editor) {
    gr_arena *arena = gr_arena_scratch(lasting_arena(editor));
    gr_diagnostics *diagnostics = gr_copy(arena, gr_diagnostics, &(gr_diagnostics){.arena = arena}, 1);
    gr_scene_edit edit = {{arena, diagnostics, editor->stage->path, present_text(editor), NULL, NULL},
                          editor->stage->scene,
                          &editor->stage->context->files,
                          NULL};
    gr_open_document(&edit.document);
    return edit;
}

// Keeps the edit if it was made and compiles, and says which.
static bool commit(cli_editor *editor, const gr_scene_edit *edit, bool made, const char *verb,
                   const char *name) {
    const gr_document *document = &edit->document;
    bool kept = made && cli_stage_load(editor->stage, document->text);
    if (kept) {
        gr_bytes file = gr_document_file(document);
        file.data = gr_copy(lasting_arena(editor), uint8_t, file.data, file.size + 1);
        gr_push(lasting_arena(editor), &editor->texts, file);
        cli_editor_say(editor, "%s %s", verb, name);
    } else {
        cli_editor_say(editor, "not %s: %s", verb,
                       made ? "the scene would not compile" : document->diagnostics->list.items[0].message);
        cli_stage_restart(editor->stage, 0);
    }
    gr_arena_destroy(document->arena);
    return kept;
}

static bool inspect_selection(cli_editor *editor, gr_entity_view *view) {
    bool found = gr_entity_inspect(cli_stage_world(editor->stage), cli_editor_selection(editor), view);
    if (!found) {
        cli_editor_say(editor, "click an entity first");
    }
    return found;
}

static void set_vector(cli_editor *editor, const char *key, gr_vec3 value, const char *verb) {
    gr_scene_edit edit = begin(editor);
    bool made = edit.document.root &&
                gr_edit_set(&edit, editor->selected, key, gr_yaml_vector(edit.document.arena, value));
    if (made && strcmp(key, "rotation") == 0 &&
        gr_yaml_find(gr_edit_find(&edit, editor->selected), "look_at")) {
        made = gr_edit_set(&edit, editor->selected, "look_at", NULL);
    }
    commit(editor, &edit, made, verb, editor->selected);
}

static gr_vec3 rounded(gr_vec3 value, float steps_per_unit) {
    value = gr_scale(value, steps_per_unit);
    return gr_scale(gr_v3(roundf(value.x), roundf(value.y), roundf(value.z)), 1.0f / steps_per_unit);
}

// Where the ray through a pixel meets the drag plane. False if it does so only out of sight.
static bool meet_plane(const cli_editor *editor, const gr_frame_def *frame, gr_vec2 pixel, gr_vec3 *point) {
    gr_vec3 normal = plane_normals[editor->plane];
    gr_vec3 ray = gr_view_ray(frame, pixel.x, pixel.y);
    float depth = gr_dot(gr_sub(editor->origin, frame->eye.position), normal) / gr_dot(ray, normal);
    *point = gr_add_scaled(frame->eye.position, ray, depth);
    return depth > 0.0f && depth < 4.0f * frame->camera.far_plane;
}

void cli_editor_press(cli_editor *editor, gr_entity under, const gr_frame_def *frame, gr_vec2 pixel) {
    const gr_world *world = cli_stage_world(editor->stage);
    if (!editor->locked) {
        const char *name = gr_entity_name(world, under);
        editor->selected = name ? gr_arena_string(lasting_arena(editor), name) : NULL;
        cli_editor_say(editor, "selected %s", name ? name : "nothing");
    }
    editor->origin = gr_entity_transform(world, cli_editor_selection(editor), 1.0f).position;
    editor->dragging = editor->selected && meet_plane(editor, frame, pixel, &editor->grabbed);
    editor->dragged = false;
}

void cli_editor_drag(cli_editor *editor, const gr_frame_def *frame, gr_vec2 pixel) {
    const float millimetres = 1000.0f;
    gr_world *world = cli_stage_world(editor->stage);
    gr_entity entity = cli_editor_selection(editor);
    gr_vec3 point;
    if (editor->dragging && meet_plane(editor, frame, pixel, &point)) {
        gr_vec3 along = gr_sub(gr_splat(1.0f), plane_normals[editor->plane]);
        gr_transform transform = gr_entity_transform(world, entity, 1.0f);
        transform.position =
            gr_add(editor->origin, rounded(gr_mul(gr_sub(point, editor->grabbed), along), millimetres));
        editor->dragged |= gr_entity_place(world, entity, transform, NULL) == GR_OK;
    }
}

static gr_transform parent_of(const cli_editor *editor, const gr_entity_view *view) {
    return gr_entity_transform(cli_stage_world(editor->stage), view->parent, 1.0f);
}

void cli_editor_release(cli_editor *editor) {
    gr_entity_view view;
    if (editor->dragging && editor->dragged && inspect_selection(editor, &view)) {
        set_vector(editor, "position",
                   gr_untransform_point(parent_of(editor, &view), view.transform.position), "moved");
    }
    editor->dragging = false;
}

void cli_editor_turn(cli_editor *editor, float angle) {
    const float hundredths = 100.0f;
    gr_entity_view view;
    if (inspect_selection(editor, &view)) {
        gr_quat turned = gr_quat_mul(gr_quat_from_axis_angle(plane_normals[editor->plane], angle),
                                     view.transform.rotation);
        gr_vec3 angles =
            gr_quat_to_euler(gr_quat_mul(gr_quat_inverse(parent_of(editor, &view).rotation), turned));
        set_vector(editor, "rotation", rounded(gr_scale(angles, 1.0f / GR_DEGREE), hundredths), "turned");
    }
}

void cli_editor_scale(cli_editor *editor, float factor) {
    gr_entity_view view;
    if (inspect_selection(editor, &view)) {
        set_vector(editor, "scale", gr_scale(view.source->scale, factor), "scaled");
    }
}

void cli_editor_drop(cli_editor *editor) {
    gr_entity_view view;
    if (!inspect_selection(editor, &view)) {
        return;
    }
    gr_arena *scratch = gr_arena_scratch(lasting_arena(editor));
    gr_vec3 position;
    if (cli_find_rest(scratch, cli_stage_world(editor->stage), cli_editor_selection(editor), &position)) {
        set_vector(editor, "position", position, "dropped");
    } else {
        cli_editor_say(editor, "not dropped: there is nothing under %s", editor->selected);
        cli_stage_restart(editor->stage, 0);
    }
    gr_arena_destroy(scratch);
}

// What can be added, as the key of an entity and the name that it takes.
typedef struct addition {
    const char *key, *name;
} addition;

static uint32_t count_additions(const cli_editor *editor) {
    return 1 + gr_world_scene(cli_stage_world(editor->stage))->prefab_count +
           editor->stage->production->input->assets.model_count;
}

static addition chosen_addition(const cli_editor *editor) {
    const gr_scene *scene = gr_world_scene(cli_stage_world(editor->stage));
    const gr_model *models = editor->stage->production->input->assets.models;
    uint32_t index = editor->choice % count_additions(editor);
    if (index-- == 0) {
        return (addition){"box", "box"};
    }
    return index < scene->prefab_count ? (addition){"prefab", scene->prefabs[index].name}
                                       : (addition){"model", models[index - scene->prefab_count].name};
}

void cli_editor_choose(cli_editor *editor, int step) {
    uint32_t count = count_additions(editor);
    editor->choice = (editor->choice % count + (step < 0 ? count - 1 : 1)) % count;
    addition chosen = chosen_addition(editor);
    cli_editor_say(editor, "A adds %s %s (%u of %u)", editor->choice ? chosen.key : "a", chosen.name,
                   editor->choice + 1, count);
}

void cli_editor_add(cli_editor *editor, gr_vec3 position) {
    const float centimetres = 100.0f;
    addition chosen = chosen_addition(editor);
    bool is_box = strcmp(chosen.key, "box") == 0;
    gr_scene_edit edit = begin(editor);
    gr_arena *arena = edit.document.arena;
    const char *name =
        gr_arena_string(lasting_arena(editor), gr_edit_free_name(&edit, gr_path_name(chosen.name)));
    const char *place =
        gr_yaml_vector(arena, rounded(gr_add(position, gr_v3(0.0f, 0.5f, 0.0f)), centimetres));
    bool made =
        edit.document.root && gr_edit_add(&edit, name) &&
        gr_edit_set(&edit, name, chosen.key, is_box ? "[1, 1, 1]" : gr_yaml_quoted(arena, chosen.name)) &&
        gr_edit_set(&edit, name, "position", place);
    if (commit(editor, &edit, made, "added", name)) {
        editor->selected = name;
    }
}

// The copy stands beside the original.
void cli_editor_duplicate(cli_editor *editor) {
    const float widths_apart = 1.1f;
    const float centimetres = 100.0f;
    gr_entity_view view;
    if (!inspect_selection(editor, &view)) {
        return;
    }
    gr_scene_edit edit = begin(editor);
    const char *name = gr_arena_string(lasting_arena(editor), gr_edit_free_name(&edit, editor->selected));
    gr_vec3 beside =
        gr_add(view.transform.position,
               rounded(gr_v3(widths_apart * gr_aabb_size(view.bounds).x, 0.0f, 0.0f), centimetres));
    bool made = edit.document.root && gr_edit_duplicate(&edit, editor->selected, name);
    bool keeps_parent = made && gr_yaml_find(gr_edit_find(&edit, name), "parent") != NULL;
    beside = keeps_parent ? gr_untransform_point(parent_of(editor, &view), beside) : beside;
    made = made && gr_edit_set(&edit, name, "position", gr_yaml_vector(edit.document.arena, beside));
    if (commit(editor, &edit, made, "added", name)) {
        editor->selected = name;
    }
}

void cli_editor_delete(cli_editor *editor) {
    gr_entity_view view;
    if (!inspect_selection(editor, &view)) {
        return;
    }
    gr_scene_edit edit = begin(editor);
    if (commit(editor, &edit, edit.document.root && gr_edit_remove(&edit, editor->selected), "deleted",
               editor->selected)) {
        editor->selected = NULL;
        editor->locked = false;
    }
}
