#include "formats/scene_file/edit.h"

#include "compile/path.h"
#include "compile/texture/texture.h"
#include "formats/scene_file/expand.h"
#include "formats/scene_file/scene_file.h"
#include "formats/yaml/emit.h"

#include <stdlib.h>

typedef struct listed {
    const gr_yaml *list;
    uint32_t index;
    const gr_yaml *shared; // the outermost node around it that an alias shares, if any
} listed;

typedef GR_ARRAY(listed) entity_list;

static const gr_yaml *node_of(listed entity) { return entity.list->items[entity.index]; }

static const gr_yaml *scene_of(const gr_scene_edit *edit) {
    const gr_yaml *root = edit->document.root;
    const gr_yaml *named = edit->scene ? gr_yaml_find(gr_yaml_find(root, "scenes"), edit->scene) : NULL;
    return named || (edit->scene && strcmp(edit->scene, "main") != 0) ? named : root;
}

static bool has_scene(const gr_scene_edit *edit) {
    const gr_yaml *scene = scene_of(edit);
    return (scene && scene->kind == GR_YAML_MAP) ||
           gr_report_error(edit->document.diagnostics,
                           scene ? scene->location : gr_in_file(edit->document.path),
                           "scene '%s' is not written in this file; edit the file that holds it",
                           edit->scene ? edit->scene : "main");
}

static void list_entities(gr_arena *arena, const gr_yaml *list, const gr_yaml *shared, entity_list *found) {
    for (uint32_t i = 0; list && list->kind == GR_YAML_LIST && i < list->count; i++) {
        const gr_yaml *around = shared ? shared : list->shared ? list : NULL;
        const gr_yaml *children = gr_yaml_find(list->items[i], "children");
        gr_push(arena, found, (listed){list, i, around});
        list_entities(arena, children,
                      around                   ? around
                      : list->items[i]->shared ? list->items[i]
                                               : NULL,
                      found);
    }
}

static const char *name_of(const gr_yaml *entity) {
    const gr_yaml *name = gr_yaml_find(entity, "name");
    return name && name->kind == GR_YAML_SCALAR ? name->text : "";
}

static listed search(const gr_scene_edit *edit, const char *name, gr_nearest *nearest) {
    entity_list all = {0};
    const gr_yaml *scene = scene_of(edit);
    list_entities(edit->document.arena, gr_yaml_find(scene, "entities"),
                  scene && scene->shared ? scene : NULL, &all);
    for (uint32_t i = 0; i < all.count; i++) {
        if (name[0] && strcmp(name_of(node_of(all.items[i])), name) == 0) {
            return all.items[i];
        }
    }
    for (uint32_t i = 0; nearest && i < all.count; i++) {
        gr_nearest_offer(nearest, name_of(node_of(all.items[i])));
    }
    return (listed){0};
}

static const gr_yaml *overrides_of(const gr_scene_edit *edit) {
    return gr_yaml_find(scene_of(edit), "overrides");
}

const gr_yaml *gr_edit_find(const gr_scene_edit *edit, const char *name) {
    const gr_yaml *override = gr_yaml_find(overrides_of(edit), name);
    listed found = search(edit, name, NULL);
    return override && override->kind == GR_YAML_MAP ? override : found.list ? node_of(found) : NULL;
}

// Reads the scene as a build does, but for its textures. Its errors are for the build to report.
static const gr_entity_list *whole_scene(gr_scene_edit *edit) {
    static const gr_texture_targets no_textures = {0};
    gr_arena *arena = edit->document.arena;
    if (edit->whole) {
        return edit->whole;
    }
    edit->whole = gr_new(arena, gr_entity_list, 1);
    gr_scene_file file = {0};
    if (edit->files && edit->document.root) {
        gr_files files = gr_files_like(edit->files, arena);
        files.host = (gr_build_host){.textures = &no_textures};
        gr_reader reader = {
            .arena = arena, .diagnostics = &(gr_diagnostics){.arena = arena}, .files = &files};
        gr_read_scene_file(&reader, edit->document.root, &file);
    }
    for (uint32_t i = 0; i < file.scenes.count; i++) {
        if (strcmp(file.scenes.items[i].scene.name, edit->scene ? edit->scene : "main") == 0) {
            edit->whole = file.scenes.items[i].expanded;
        }
    }
    return edit->whole;
}

// An entity that comes from elsewhere, or NULL. One with no name is known only by its place, which the next
// edit may change.
static const gr_slot *find_inherited(gr_scene_edit *edit, const char *name) {
    const gr_yaml *scene = scene_of(edit);
    bool is_written = search(edit, name, NULL).list != NULL;
    if (!scene || scene->kind != GR_YAML_MAP ||
        (is_written && !gr_yaml_find(scene, "layout") && !gr_yaml_find(scene, "include"))) {
        return NULL;
    }
    int32_t index = gr_name_map_find(&whole_scene(edit)->index, name);
    const gr_slot *slot = index == GR_NONE ? NULL : &edit->whole->slots.items[index];
    return slot && gr_yaml_find(slot->given, "name") && (slot->object || !is_written) ? slot : NULL;
}

static bool find_editable(gr_scene_edit *edit, const char *name, listed *found) {
    gr_nearest nearest = {.wanted = name};
    *found = search(edit, name, &nearest);
    if (found->list) {
        return !found->shared || gr_is_editable(&edit->document, found->shared);
    }
    const gr_entity_list *whole = whole_scene(edit);
    if (gr_name_map_find(&whole->index, name) != GR_NONE) {
        return has_scene(edit) &&
               gr_report_error(edit->document.diagnostics, gr_in_file(edit->document.path),
                               "'%s' is not written in this scene; give it a name where it comes from", name);
    }
    for (uint32_t i = 0; i < whole->slots.count; i++) {
        gr_nearest_offer(&nearest, whole->slots.items[i].name);
    }
    const char *advice = nearest.best && nearest.best[0]
                             ? gr_arena_format(edit->document.arena, "did you mean '%s'?", nearest.best)
                             : "add it first";
    return has_scene(edit) && gr_report_error(edit->document.diagnostics, gr_in_file(edit->document.path),
                                              "there is no entity '%s' in this scene; %s", name, advice);
}

// The rest of a path as nested maps: "a.b" and "1" give {a: {b: 1}}.
static const char *nest(gr_arena *arena, const char *path, const char *value) {
    size_t length = strcspn(path, ".");
    const char *key = gr_yaml_quoted(arena, gr_arena_substring(arena, path, length));
    return gr_arena_format(arena, "{%s: %s}", key,
                           path[length] ? nest(arena, path + length + 1, value) : value);
}

static bool set_in(gr_document *document, const gr_yaml *map, const char *path, const char *value) {
    size_t length = strcspn(path, ".");
    const char *key = gr_arena_substring(document->arena, path, length);
    const gr_yaml *inner = gr_yaml_find(map, key);
    if (!path[length]) {
        return gr_set_pair(document, map, key, value);
    }
    if (!inner || gr_yaml_is_null(inner)) {
        return gr_set_pair(document, map, key,
                           value ? nest(document->arena, path + length + 1, value) : NULL);
    }
    if (inner->kind != GR_YAML_MAP) {
        return gr_report_error(document->diagnostics, inner->location, "%s has no keys; set it as a whole",
                               key);
    }
    if (inner->start < map->start) {
        return gr_report_error(document->diagnostics, inner->location,
                               "%s is shared through an alias; set it as a whole, or by hand", key);
    }
    return gr_is_editable(document, map) && set_in(document, inner, path + length + 1, value);
}

static bool add_override(gr_scene_edit *edit, const char *name, const char *key, const char *value) {
    if (!value) {
        return gr_report_error(edit->document.diagnostics, gr_in_file(edit->document.path),
                               "this file gives '%s' no %s to remove; set it to another value, or to null",
                               name, key);
    }
    return gr_set_pair_under(&edit->document, scene_of(edit), "overrides", name,
                             nest(edit->document.arena, key, value));
}

bool gr_edit_set(gr_scene_edit *edit, const char *entity, const char *key, const char *value) {
    listed found = entity ? search(edit, entity, NULL) : (listed){0};
    const gr_yaml *override = entity ? gr_yaml_find(overrides_of(edit), entity) : NULL;
    if (override && override->kind == GR_YAML_MAP &&
        (value || !found.list ||
         gr_yaml_find(override, gr_arena_substring(edit->document.arena, key, strcspn(key, "."))))) {
        return gr_is_editable(&edit->document, overrides_of(edit)) &&
               set_in(&edit->document, override, key, value);
    }
    if (entity && !found.list && find_inherited(edit, entity)) {
        return add_override(edit, entity, key, value);
    }
    if (entity ? !find_editable(edit, entity, &found) : !has_scene(edit)) {
        return false;
    }
    return set_in(&edit->document, entity ? node_of(found) : scene_of(edit), key, value);
}

// An override would take hold of a new entity with its name.
static const gr_yaml *holder_of(gr_scene_edit *edit, const char *name) {
    const gr_yaml *written = gr_edit_find(edit, name);
    written = written ? written : gr_yaml_find(overrides_of(edit), name);
    const gr_slot *inherited = written ? NULL : find_inherited(edit, name);
    return inherited ? inherited->given : written;
}

static bool is_free(gr_scene_edit *edit, const char *name) {
    const gr_yaml *taken = holder_of(edit, name);
    return !taken || gr_report_error(edit->document.diagnostics, taken->location,
                                     "the name '%s' is taken; choose another", name);
}

static bool append_entity(gr_scene_edit *edit, const char *name, const gr_yaml *like) {
    gr_arena *arena = edit->document.arena;
    const char *rest =
        like && like->count ? gr_arena_format(arena, ", %s", gr_yaml_flow(arena, like) + 1) : "}";
    return has_scene(edit) && is_free(edit, name) &&
           gr_append_item(&edit->document, scene_of(edit), "entities",
                          gr_arena_format(arena, "{name: %s%s", gr_yaml_quoted(arena, name), rest));
}

bool gr_edit_add(gr_scene_edit *edit, const char *name) { return append_entity(edit, name, NULL); }

// A path counts from the file that it is written in.
static const gr_yaml *rebased(const gr_scene_edit *edit, const gr_yaml *given) {
    gr_arena *arena = edit->document.arena;
    if (given->kind != GR_YAML_SCALAR || gr_yaml_is_null(given) || given->text[0] == '/') {
        return given;
    }
    const char *from = edit->files->disk->real_path(arena, gr_path_folder(arena, given->location.file));
    const char *to = edit->files->disk->real_path(arena, gr_path_folder(arena, edit->document.path));
    gr_yaml *path = gr_copy(arena, gr_yaml, given, 1);
    path->text =
        from && to ? gr_path_between(arena, to, gr_path_join(arena, from, given->text)) : given->text;
    return path;
}

static const gr_yaml *rebase_path(const gr_scene_edit *edit, const gr_yaml *map, const char *key) {
    const gr_yaml *given = gr_yaml_find(map, key);
    return given ? gr_yaml_with(edit->document.arena, map, key, rebased(edit, given)) : map;
}

// The same where the key has a list, each of whose items is a path or has one as `inner`; or has one such
// map.
static const gr_yaml *rebase_paths(const gr_scene_edit *edit, const gr_yaml *map, const char *key,
                                   const char *inner) {
    gr_arena *arena = edit->document.arena;
    const gr_yaml *given = gr_yaml_find(map, key);
    if (!given || given->kind != GR_YAML_LIST) {
        return given ? gr_yaml_with(arena, map, key, rebase_path(edit, given, inner)) : map;
    }
    const gr_yaml **items = gr_new(arena, const gr_yaml *, given->count);
    for (uint32_t i = 0; i < given->count; i++) {
        items[i] = rebase_path(edit, rebased(edit, given->items[i]), inner);
    }
    return gr_yaml_with(arena, map, key,
                        gr_yaml_collection(arena, given->location, GR_YAML_LIST, items, given->count));
}

// The keys that make a copy of an entity from elsewhere, in this file.
static const gr_yaml *keys_of_inherited(const gr_scene_edit *edit, const gr_slot *slot) {
    gr_arena *arena = edit->document.arena;
    const gr_yaml *keys = gr_yaml_find(slot->given, "prefab") ? slot->given : slot->node;
    const gr_yaml *model = gr_yaml_find(slot->node, "model");
    keys = model && model->foreign ? gr_yaml_with(arena, keys, "model", model) : keys;
    const gr_yaml *terrain = gr_yaml_find(keys, "terrain");
    if (terrain) {
        terrain = rebase_path(edit, rebase_path(edit, terrain, "heightmap"), "texture");
        terrain = rebase_paths(edit, rebase_path(edit, terrain, "blend"), "textures", "texture");
        keys = gr_yaml_with(arena, keys, "terrain", terrain);
    }
    return rebase_path(edit, rebase_paths(edit, keys, "foliage", "map"), "script");
}

// Children stay with the original, since their names cannot be used twice.
bool gr_edit_duplicate(gr_scene_edit *edit, const char *name, const char *copy_name) {
    gr_arena *arena = edit->document.arena;
    listed found;
    const gr_slot *inherited = find_inherited(edit, name);
    if (!inherited && !find_editable(edit, name, &found)) {
        return false;
    }
    const gr_yaml *keys = inherited ? keys_of_inherited(edit, inherited)
                                    : gr_yaml_overlay(arena, node_of(found), gr_edit_find(edit, name));
    return append_entity(edit, copy_name,
                         gr_yaml_without(arena, gr_yaml_without(arena, keys, "name"), "children"));
}

// An override of null would take with it, unseen, this file's entities that name a parent beneath `top`.
static bool has_no_dependants(gr_scene_edit *edit, const gr_slot *top) {
    const gr_entity_list *whole = whole_scene(edit);
    entity_list written = {0};
    list_entities(edit->document.arena, gr_yaml_find(scene_of(edit), "entities"), NULL, &written);
    for (uint32_t i = 0; i < written.count; i++) {
        const gr_yaml *node = node_of(written.items[i]);
        const gr_yaml *override = gr_yaml_find(overrides_of(edit), name_of(node));
        const gr_yaml *parent = gr_yaml_find(gr_yaml_find(override, "parent") ? override : node, "parent");
        bool has_parent = parent && parent->kind == GR_YAML_SCALAR && !gr_yaml_is_null(parent);
        for (int32_t above = has_parent ? gr_name_map_find(&whole->index, parent->text) : GR_NONE;
             above != GR_NONE; above = whole->slots.items[above].parent) {
            if (&whole->slots.items[above] == top) {
                return gr_report_error(
                    edit->document.diagnostics, parent->location,
                    "this entity would go with '%s'; remove it first, or change its parent", top->name);
            }
        }
    }
    return true;
}

bool gr_edit_remove(gr_scene_edit *edit, const char *name) {
    listed found;
    gr_scene_edit edited = *edit;
    const gr_slot *inherited = find_inherited(&edited, name);
    if (inherited && !has_no_dependants(&edited, inherited)) {
        return false;
    }
    bool ok =
        (inherited && !search(&edited, name, NULL).list) ||
        (find_editable(&edited, name, &found) && gr_remove_item(&edited.document, found.list, found.index));
    if (ok && inherited) {
        ok = gr_set_pair_under(&edited.document, scene_of(&edited), "overrides", name, "null");
    } else if (ok && gr_yaml_find(overrides_of(&edited), name)) {
        ok = gr_set_pair(&edited.document, overrides_of(&edited), name, NULL);
    }
    *edit = ok ? edited : *edit;
    return ok;
}

typedef enum name_kind { ENTITY, MODEL, PREFAB } name_kind;

typedef struct renaming {
    gr_arena *arena;
    name_kind kind;
    const char *old_name, *new_name;
    GR_ARRAY(gr_replacement) changes;
} renaming;

// An instance's children are called instance/child.
static void follow(renaming *r, const gr_yaml *node) {
    size_t length = strlen(r->old_name);
    if (node && node->kind == GR_YAML_SCALAR && strncmp(node->text, r->old_name, length) == 0 &&
        (!node->text[length] || (r->kind == ENTITY && node->text[length] == '/'))) {
        const char *name = gr_arena_format(r->arena, "%s%s", r->new_name, node->text + length);
        gr_push(r->arena, &r->changes, (gr_replacement){node, gr_yaml_quoted(r->arena, name)});
    }
}

static void follow_action(renaming *r, const gr_yaml *action) {
    const gr_yaml *target = gr_yaml_find(action, "target");
    bool is_word = target && target->plain &&
                   (gr_yaml_is(target, "self") || gr_yaml_is(target, "other") || gr_yaml_is(target, "scene"));
    if (r->kind == ENTITY) {
        follow(r, gr_yaml_find(action, "with"));
        follow(r, is_word ? NULL : target);
    } else if (r->kind == PREFAB) {
        follow(r, gr_yaml_find(action, "spawn"));
    }
}

static void follow_constraints(renaming *r, const gr_yaml *holder) {
    const gr_yaml *list = r->kind == ENTITY ? gr_yaml_find(holder, "constraints") : NULL;
    for (uint32_t i = 0; list && list->kind == GR_YAML_LIST && i < list->count; i++) {
        const gr_yaml *to = gr_yaml_find(list->items[i], "to");
        follow(r, gr_yaml_find(list->items[i], "entity"));
        follow(r, to && to->plain && gr_yaml_is(to, "parent") ? NULL : to);
    }
}

static void follow_entity(renaming *r, const gr_yaml *entity) {
    static const char *const keys[] = {[ENTITY] = "parent", [MODEL] = "model", [PREFAB] = "prefab"};
    const gr_yaml *actions = gr_yaml_find(entity, "actions");
    const gr_yaml *states = gr_yaml_find(entity, "states");
    const gr_yaml *children = gr_yaml_find(entity, "children");
    follow(r, gr_yaml_find(entity, keys[r->kind]));
    follow_constraints(r, entity);
    for (uint32_t i = 0; actions && actions->kind == GR_YAML_LIST && i < actions->count; i++) {
        follow_action(r, actions->items[i]);
    }
    for (uint32_t i = 0; r->kind == MODEL && states && states->kind == GR_YAML_MAP && i < states->count;
         i++) {
        const gr_yaml *state = gr_yaml_value(states, i);
        follow(r, state->kind == GR_YAML_MAP ? gr_yaml_find(state, "model") : state);
    }
    for (uint32_t i = 0; children && children->kind == GR_YAML_LIST && i < children->count; i++) {
        follow_entity(r, children->items[i]);
    }
}

// Models and prefabs serve every scene of the file; an entity belongs to one.
static void follow_scene(renaming *r, const gr_yaml *scene) {
    const gr_yaml *entities = gr_yaml_find(scene, "entities");
    const gr_yaml *prefabs = r->kind == ENTITY ? NULL : gr_yaml_find(scene, "prefabs");
    const gr_yaml *scenes = r->kind == ENTITY ? NULL : gr_yaml_find(scene, "scenes");
    const gr_yaml *overrides = gr_yaml_find(scene, "overrides");
    follow_constraints(r, scene);
    for (uint32_t i = 0; overrides && overrides->kind == GR_YAML_MAP && i < overrides->count; i++) {
        follow(r, r->kind == ENTITY ? gr_yaml_key(overrides, i) : NULL);
        follow_entity(r, gr_yaml_value(overrides, i));
    }
    for (uint32_t i = 0; entities && entities->kind == GR_YAML_LIST && i < entities->count; i++) {
        follow_entity(r, entities->items[i]);
    }
    for (uint32_t i = 0; prefabs && prefabs->kind == GR_YAML_MAP && i < prefabs->count; i++) {
        follow_entity(r, gr_yaml_value(prefabs, i));
    }
    for (uint32_t i = 0; scenes && scenes->kind == GR_YAML_MAP && i < scenes->count; i++) {
        follow_scene(r, gr_yaml_value(scenes, i));
    }
}

static int in_text_order(const void *left, const void *right) {
    uint32_t a = ((const gr_replacement *)left)->node->start;
    uint32_t b = ((const gr_replacement *)right)->node->start;
    return (a > b) - (a < b);
}

static const gr_yaml *defined_name(const gr_yaml *root, const char *section, const char *name) {
    const gr_yaml *map = gr_yaml_find(root, section);
    int32_t pair = gr_yaml_pair(map, name);
    return pair == GR_NONE ? NULL : gr_yaml_key(map, (uint32_t)pair);
}

bool gr_edit_rename(gr_scene_edit *edit, const char *old_name, const char *new_name) {
    const gr_yaml *root = edit->document.root;
    renaming r = {edit->document.arena, ENTITY, old_name, new_name, {0}};
    const gr_yaml *model = defined_name(root, "models", old_name);
    const gr_yaml *prefab = defined_name(root, "prefabs", old_name);
    listed found;
    if (!gr_edit_find(edit, old_name) && (model || prefab)) {
        const gr_yaml *taken = defined_name(root, model ? "models" : "prefabs", new_name);
        if (taken) {
            return gr_report_error(edit->document.diagnostics, taken->location,
                                   "the name '%s' is taken; choose another", new_name);
        }
        r.kind = model ? MODEL : PREFAB;
        follow(&r, model ? model : prefab);
    } else if (find_inherited(edit, old_name)) {
        return gr_report_error(edit->document.diagnostics, gr_in_file(edit->document.path),
                               "'%s' has its name from an include, a layout or a prefab; rename it there",
                               old_name);
    } else if (find_editable(edit, old_name, &found) && is_free(edit, new_name)) {
        follow(&r, gr_yaml_find(node_of(found), "name"));
    } else {
        return false;
    }
    follow_scene(&r, r.kind == ENTITY ? scene_of(edit) : root);
    // A reference inside an anchor is reached once for each alias, and all of them mean the same thing.
    uint32_t kept = 0;
    if (r.changes.count > 1) {
        qsort(r.changes.items, r.changes.count, sizeof *r.changes.items, in_text_order);
    }
    for (uint32_t i = 0; i < r.changes.count; i++) {
        if (kept == 0 || r.changes.items[kept - 1].node != r.changes.items[i].node) {
            r.changes.items[kept++] = r.changes.items[i];
        }
    }
    return gr_replace_nodes(&edit->document, r.changes.items, kept);
}

const char *gr_edit_free_name(gr_scene_edit *edit, const char *stem) {
    const char *name = stem;
    for (uint32_t number = 2; holder_of(edit, name); number++) {
        name = gr_arena_format(edit->document.arena, "%s-%u", stem, number);
    }
    return name;
}
