// The graph of an FBX file's objects, and their properties.
#include "formats/fbx/fbx.h"

#include "compile/path.h"

#include <inttypes.h>
#include <stdio.h>
#include <strings.h>

// "Model::hull" in text. A binary file has "hull", a NUL, and then the kind.
static const char *object_name(const gr_fbx *fbx, const gr_fbx_record *record) {
    const char *name = gr_fbx_text(record, 1);
    const char *mark = strstr(name, "::");
    bool has_kind_after = *name && strlen(name) < record->values.items[1].size;
    return gr_utf8_name(fbx->reader->arena, mark && !has_kind_after ? mark + 2 : name);
}

typedef struct id_text {
    char digits[24];
} id_text;

static id_text id_of(const gr_fbx_record *record, uint32_t index) {
    id_text id = {"none"};
    if (index < record->values.count && record->values.items[index].kind == GR_FBX_NUMBER) {
        snprintf(id.digits, sizeof id.digits, "%" PRId64, record->values.items[index].integer);
    }
    return id;
}

// Returns the objects by their ids.
static gr_name_map read_objects(gr_fbx *fbx) {
    gr_arena *arena = fbx->reader->arena;
    gr_name_map kinds = {.arena = arena};
    GR_ARRAY(const gr_fbx_record *) templates = {0};
    const gr_fbx_record *definitions = gr_fbx_child(&fbx->file.root, "Definitions");
    for (const gr_fbx_record *type = gr_fbx_child(definitions, "ObjectType"); type;
         type = gr_fbx_sibling(type)) {
        gr_name_map_add(&kinds, gr_fbx_text(type, 0), templates.count);
        gr_push(arena, &templates, gr_fbx_child(gr_fbx_child(type, "PropertyTemplate"), "Properties70"));
    }
    gr_name_map ids = {.arena = arena};
    GR_ARRAY(gr_fbx_object) objects = {0};
    gr_name_map_add(&ids, "0", 0);
    gr_push(arena, &objects,
            (gr_fbx_object){.kind = "Model", .type = "", .name = "RootNode", .made = GR_NONE});
    const gr_fbx_record *list = gr_fbx_child(&fbx->file.root, "Objects");
    for (const gr_fbx_record *record = list ? list->child : NULL; record; record = record->next) {
        int32_t kind = templates.count ? gr_name_map_find(&kinds, record->name) : GR_NONE;
        gr_name_map_add(&ids, gr_arena_string(arena, id_of(record, 0).digits), objects.count);
        gr_push(arena, &objects,
                (gr_fbx_object){.record = record,
                                .properties = gr_fbx_child(record, "Properties70"),
                                .defaults = kind == GR_NONE ? NULL : templates.items[kind],
                                .kind = record->name,
                                .type = gr_fbx_text(record, 2),
                                .name = object_name(fbx, record),
                                .made = GR_NONE});
    }
    fbx->objects = objects.items;
    fbx->object_count = objects.count;
    return ids;
}

// C: "OO", source, destination, or C: "OP", source, destination, "property".
static void connect_objects(gr_fbx *fbx, const gr_name_map *ids) {
    const gr_fbx_record *list = gr_fbx_child(&fbx->file.root, "Connections");
    for (const gr_fbx_record *link = gr_fbx_child(list, "C"); link; link = gr_fbx_sibling(link)) {
        int32_t from = gr_name_map_find(ids, id_of(link, 1).digits);
        int32_t to = gr_name_map_find(ids, id_of(link, 2).digits);
        if (from == GR_NONE || to == GR_NONE || gr_fbx_text(link, 0)[0] != 'O') {
            continue;
        }
        gr_fbx_object *source = &fbx->objects[from];
        gr_fbx_object *destination = &fbx->objects[to];
        gr_push(fbx->reader->arena, &destination->sources, (gr_fbx_link){source, gr_fbx_text(link, 3)});
        source->has_parent |= gr_fbx_is(destination, "Model", NULL) && !*gr_fbx_text(link, 3);
        if (gr_fbx_is(destination, "CollectionExclusive", "DisplayLayer") &&
            gr_fbx_scalar(destination, "Show", 1.0) == 0.0) {
            source->hidden_layer = destination->name;
        }
    }
}

// An image that several textures use is embedded once, for one of them.
static void list_embedded(gr_fbx *fbx) {
    fbx->embedded.arena = fbx->reader->arena;
    for (uint32_t i = 0; i < fbx->object_count; i++) {
        const gr_fbx_record *content = gr_fbx_child(fbx->objects[i].record, "Content");
        if (gr_fbx_is(&fbx->objects[i], "Video", NULL) && content && content->values.count &&
            content->values.items[0].size) {
            gr_name_map_add(&fbx->embedded, gr_fbx_file_key(fbx, &fbx->objects[i]), i);
        }
    }
}

bool gr_open_fbx(gr_model_reader *reader, gr_bytes bytes, gr_fbx *fbx) {
    *fbx = (gr_fbx){.file.reader = reader, .reader = reader};
    gr_fbx_file *file = &fbx->file;
    (gr_is_binary_fbx(bytes) ? gr_parse_binary_fbx : gr_parse_ascii_fbx)(file, bytes);
    if ((file->version || file->binary) && file->version < GR_FBX_OLDEST_VERSION) {
        gr_refuse(
            reader,
            "it is FBX %u.%u, and only FBX 7 is read; export it as FBX 2011 or later (in Blender, FBX 7.4 "
            "binary), or convert it with Autodesk's FBX Converter",
            file->version / 1000, file->version / 100 % 10);
    }
    if (reader->failed) {
        return false;
    }
    const gr_fbx_record *creator = gr_fbx_child(gr_fbx_child(&file->root, "FBXHeaderExtension"), "Creator");
    fbx->by_blender = !strncmp(gr_fbx_text(creator, 0), "Blender", strlen("Blender"));
    fbx->inverts_tiling = fbx->by_blender && !strstr(gr_fbx_text(creator, 0), ") - 2.7");
    fbx->settings.properties = gr_fbx_child(gr_fbx_child(&file->root, "GlobalSettings"), "Properties70");
    gr_name_map ids = read_objects(fbx);
    connect_objects(fbx, &ids);
    list_embedded(fbx);
    return true;
}

bool gr_fbx_is(const gr_fbx_object *object, const char *kind, const char *type) {
    return !strcmp(object->kind, kind) && (!type || !strcmp(object->type, type));
}

gr_fbx_object *gr_fbx_next_source(const gr_fbx_object *object, const char *kind, const char *type,
                                  uint32_t *next) {
    while (object && *next < object->sources.count) {
        const gr_fbx_link *link = &object->sources.items[(*next)++];
        if (!*link->property && gr_fbx_is(link->object, kind, type)) {
            return link->object;
        }
    }
    return NULL;
}

const gr_fbx_record *gr_fbx_property(const gr_fbx_object *object, const char *name) {
    const gr_fbx_record *lists[] = {object->properties, object->defaults};
    for (size_t i = 0; i < GR_COUNT(lists); i++) {
        for (const gr_fbx_record *property = lists[i] ? lists[i]->child : NULL; property;
             property = property->next) {
            if (!strcasecmp(gr_fbx_text(property, 0), name)) {
                return property;
            }
        }
    }
    return NULL;
}

double gr_fbx_scalar(const gr_fbx_object *object, const char *name, double fallback) {
    return gr_fbx_number(gr_fbx_property(object, name), GR_FBX_PROPERTY_VALUE, fallback);
}

gr_dvec3 gr_fbx_vector(const gr_fbx_object *object, const char *name, double fallback) {
    const gr_fbx_record *property = gr_fbx_property(object, name);
    double first = gr_fbx_number(property, GR_FBX_PROPERTY_VALUE, fallback);
    return (gr_dvec3){first, gr_fbx_number(property, GR_FBX_PROPERTY_VALUE + 1, first),
                      gr_fbx_number(property, GR_FBX_PROPERTY_VALUE + 2, first)};
}

// Textures spell it FileName, and videos Filename.
static const char *absolute_path(const gr_fbx_object *object) {
    const gr_fbx_record *name = gr_fbx_child(object->record, "FileName");
    return gr_fbx_text(name ? name : gr_fbx_child(object->record, "Filename"), 0);
}

const char *gr_fbx_file_path(const gr_fbx_object *object) {
    const char *relative = gr_fbx_text(gr_fbx_child(object->record, "RelativeFilename"), 0);
    return *relative ? relative : absolute_path(object);
}

const char *gr_fbx_file_key(const gr_fbx *fbx, const gr_fbx_object *object) {
    const char *absolute = absolute_path(object);
    return gr_path_join(fbx->reader->arena, ".", *absolute ? absolute : gr_fbx_file_path(object));
}
