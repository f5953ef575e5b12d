// Reads a level, and names its objects and its models.
#include "formats/scene_file/layout.h"

#include "base/text.h"
#include "compile/path.h"
#include "compile/stages.h"
#include "formats/import/import.h"
#include "formats/model_file/model_file.h"

#include <inttypes.h>

// The keys of a model that can hold for every model of a level.
static const gr_key layout_keys[] = {
    GR_WHOLE_KEY("source", gr_read_elsewhere),   GR_WHOLE_KEY("up", gr_read_elsewhere),
    GR_WHOLE_KEY("scale", gr_read_elsewhere),    GR_WHOLE_KEY("collider", gr_read_elsewhere),
    GR_WHOLE_KEY("density", gr_read_elsewhere),  GR_WHOLE_KEY("precision", gr_read_elsewhere),
    GR_WHOLE_KEY("textures", gr_read_elsewhere), GR_WHOLE_KEY("lods", gr_read_elsewhere),
    GR_WHOLE_KEY("accept", gr_read_elsewhere),   {0},
};

typedef struct level {
    gr_reader *reader;
    gr_layouts *all;
    const char *path;
    const gr_yaml *model_settings;
    const char *fingerprint;
    gr_layout layout;
    gr_name_map model_keys; // from a piece and its collider to a model
} level;

// Names that have been given out, and for each, how many others wanted it.
typedef struct namer {
    gr_name_map taken;
    GR_ARRAY(uint32_t) rivals;
} namer;

static const char *claim_name(namer *self, const char *wanted) {
    gr_arena *arena = self->taken.arena;
    const char *name = wanted;
    int32_t first = gr_name_map_find(&self->taken, wanted);
    while (gr_name_map_add(&self->taken, name, self->rivals.count) != GR_NONE) {
        name = gr_arena_format(arena, "%s-%u", wanted, ++self->rivals.items[first] + 1);
    }
    gr_push(arena, &self->rivals, 0);
    return name;
}

static const char *own_name(const gr_layout_object *object) {
    for (uint32_t i = 0; i < object->properties.count; i++) {
        const gr_value *property = &object->properties.items[i];
        if (strcmp(property->key, "name") == 0 && property->type == GR_VALUE_STRING && property->string[0]) {
            return property->string;
        }
    }
    return object->name[0] ? object->name : "object";
}

// The objects in copies of a group have the same names, and are called parent/child as a prefab's are.
static const char **name_objects(gr_arena *arena, const gr_layout *layout) {
    uint32_t count = layout->objects.count;
    const char **names = gr_new(arena, const char *, count);
    bool *repeats = gr_new(arena, bool, count);
    gr_name_map firsts = {.arena = arena};
    for (uint32_t i = 0; i < count; i++) {
        names[i] = own_name(&layout->objects.items[i]);
        int32_t first = gr_name_map_add(&firsts, names[i], i);
        if (first != GR_NONE) {
            repeats[first] = repeats[i] = true;
        }
    }
    namer given = {.taken.arena = arena};
    for (uint32_t i = 0; i < count; i++) {
        names[i] = repeats[i] ? names[i] : claim_name(&given, names[i]);
    }
    for (uint32_t i = 0; i < count; i++) {
        int32_t parent = layout->objects.items[i].parent;
        if (repeats[i]) {
            names[i] = claim_name(&given, parent == GR_NONE
                                              ? names[i]
                                              : gr_arena_format(arena, "%.200s/%s", names[parent], names[i]));
        }
    }
    return names;
}

// A model answers to its file and any object that has it, as in map/Rock, since the next export may put
// another of them first.
static const char *share_model(level *self, int32_t piece, const gr_placed_object *object) {
    gr_arena *arena = self->reader->arena;
    gr_layouts *all = self->all;
    const gr_yaml *collider = object->collider;
    const char *key = gr_arena_format(arena, "%d %s", piece, collider ? collider->text : "");
    int32_t earlier = gr_name_map_add(&self->model_keys, key, all->models.count);
    const char *wanted = gr_arena_format(arena, "%s/%s", gr_path_stem(arena, self->path), object->name);
    gr_model_alias alias = {wanted, earlier == GR_NONE ? all->models.count : (uint32_t)earlier};
    for (uint32_t n = 2; gr_name_map_add(&all->model_index, alias.name, alias.model) != GR_NONE; n++) {
        alias.name = gr_arena_format(arena, "%s-%u", wanted, n);
    }
    gr_push(arena, &all->aliases, alias);
    if (earlier == GR_NONE) {
        gr_layout_model model = {alias.name, self->model_settings, &self->layout.pieces.items[piece], object,
                                 gr_arena_format(arena, "%s %d", self->fingerprint, piece)};
        model.settings =
            collider ? gr_yaml_with(arena, model.settings, "collider", collider) : model.settings;
        gr_push(arena, &all->models, model);
    }
    return alias.name;
}

static gr_placed_objects place_objects(level *self) {
    gr_arena *arena = self->reader->arena;
    gr_placed_objects placed = {0};
    const char **names = name_objects(arena, &self->layout);
    for (uint32_t i = 0; i < self->layout.objects.count; i++) {
        const gr_layout_object *given = &self->layout.objects.items[i];
        gr_placed_object *object = gr_new(arena, gr_placed_object, 1);
        *object = gr_describe_object(self->reader, self->path, given, names[i],
                                     given->parent == GR_NONE ? NULL : names[given->parent]);
        object->model = given->piece == GR_NONE ? NULL : share_model(self, given->piece, object);
        gr_push(arena, &placed, object);
    }
    return placed;
}

// The fingerprint tells of the very bytes that were parsed, those of a glTF's buffers too.
static bool import_level(level *self, const gr_model_settings *settings) {
    gr_reader *reader = self->reader;
    gr_files *files = reader->files;
    gr_bytes bytes;
    gr_error error;
    uint32_t first_use = files->uses.count;
    if (gr_read_file(files, self->path, reader->arena, &bytes, &error) != GR_OK) {
        return gr_report_unread(reader, settings->location, self->path, &error);
    }
    gr_source *source = gr_new(reader->arena, gr_source, 1);
    gr_strings search = files->search;
    uint32_t accepted = reader->diagnostics->accepted;
    files->search = settings->textures.search;
    reader->diagnostics->accepted = settings->accepted;
    bool ok = gr_import_bytes(reader->arena, files, self->path, bytes, source, reader->diagnostics);
    if (ok && source->clips.count > 0) {
        gr_warn(
            reader->diagnostics, GR_WARNING_ANIMATION, gr_in_file(self->path),
            "a layout drops its clips; export what moves as a model of its own, and name that in a property");
    }
    files->search = search;
    reader->diagnostics->accepted = accepted;
    gr_text all = {.arena = reader->arena};
    gr_text_add(&all, settings->fingerprint);
    for (uint32_t i = first_use; i < files->uses.count; i++) {
        gr_text_append(&all, &files->uses.items[i].digest, sizeof(gr_digest));
    }
    gr_digest digest = gr_digest_of(all.data, all.size);
    self->fingerprint = gr_arena_format(reader->arena, "%" PRIx64 " %" PRIx64, digest.low, digest.high);
    if (ok) {
        self->layout = gr_split_layout(reader->arena, source, gr_adjustment_of(settings));
    }
    return ok;
}

static bool read_settings(gr_reader *reader, const gr_yaml *node, gr_model_settings *settings) {
    const gr_yaml *source = gr_yaml_find(node, "source");
    if (!gr_read_keys(reader, node, layout_keys, "a layout", settings)) {
        return false;
    }
    if (!source || (source->kind == GR_YAML_SCALAR &&
                    (gr_is_yaml_path(source->text) || gr_is_pack_path(source->text)))) {
        return gr_report_error(reader->diagnostics, (source ? source : node)->location,
                               "a layout's source is a .glb, .gltf, .fbx or .dae file; name one, or take in "
                               "a scene file with include");
    }
    return gr_read_model_settings(reader, node, "layout", settings);
}

gr_placed_objects gr_read_layout(gr_reader *reader, gr_layouts *layouts, const gr_yaml *node) {
    gr_arena *arena = reader->arena;
    node = gr_model_as_map(arena, node);
    gr_model_settings settings;
    if (!read_settings(reader, node, &settings)) {
        return (gr_placed_objects){0};
    }
    if (gr_name_map_add(&layouts->index, settings.fingerprint, layouts->objects.count) == GR_NONE) {
        gr_name_map_add(&layouts->stems, gr_path_stem(arena, settings.source), 0);
        level self = {.reader = reader,
                      .all = layouts,
                      .path = settings.source,
                      .model_settings = gr_yaml_without(arena, gr_yaml_without(arena, node, "up"), "scale"),
                      .model_keys.arena = arena};
        gr_placed_objects objects =
            import_level(&self, &settings) ? place_objects(&self) : (gr_placed_objects){0};
        gr_push(arena, &layouts->objects, objects);
    }
    return layouts->objects.items[gr_name_map_find(&layouts->index, settings.fingerprint)];
}
