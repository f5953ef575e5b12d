// A geometry's polygons, and the layers that give them normals, UVs, colours and materials.
#include "formats/fbx/fbx.h"

// What a layer has a value for.
typedef enum mapping { BY_CORNER, BY_POINT, BY_FACE, ALL_SAME, UNKNOWN } mapping;

typedef struct layer_kind {
    const char *element, *values, *indices, *what;
    uint32_t width;
} layer_kind;

static const layer_kind normal_layer = {"LayerElementNormal", "Normals", "NormalsIndex", "normals", 3};
static const layer_kind uv_layer = {"LayerElementUV", "UV", "UVIndex", "UVs", 2};
static const layer_kind color_layer = {"LayerElementColor", "Colors", "ColorIndex", "vertex colours", 4};

typedef struct mesh_reader {
    const gr_fbx *fbx;
    const char *node;
    gr_source_mesh mesh;
} mesh_reader;

// A polygon's last index has its bits flipped.
static void read_polygons(mesh_reader *self, const gr_fbx_record *geometry) {
    const gr_fbx_file *file = &self->fbx->file;
    gr_source_mesh *mesh = &self->mesh;
    uint32_t *corners = gr_fbx_integers(file, geometry, "PolygonVertexIndex", &mesh->corner_count);
    GR_ARRAY(uint32_t) sizes = {0};
    for (uint32_t i = 0, first = 0; i < mesh->corner_count; i++) {
        bool is_last = corners[i] > INT32_MAX;
        corners[i] = is_last ? ~corners[i] : corners[i];
        if (is_last || i + 1 == mesh->corner_count) {
            gr_push(file->reader->arena, &sizes, i + 1 - first);
            first = i + 1;
        }
    }
    uint32_t count;
    const float *points = gr_fbx_floats(file, geometry, "Vertices", &count);
    mesh->positions = (gr_source_attribute){points, count / 3, 3, corners, NULL};
    mesh->face_sizes = sizes.items;
    mesh->face_count = sizes.count;
}

// A layer that does not say shows it by its length.
static mapping read_mapping(const gr_source_mesh *mesh, const gr_fbx_record *layer, uint32_t length) {
    static const struct {
        const char *name;
        mapping kind;
    } names[] = {{"ByPolygonVertex", BY_CORNER}, {"ByVertice", BY_POINT}, {"ByVertex", BY_POINT},
                 {"ByControlPoint", BY_POINT},   {"ByPolygon", BY_FACE},  {"AllSame", ALL_SAME}};
    const char *name = gr_fbx_text(gr_fbx_child(layer, "MappingInformationType"), 0);
    for (size_t i = 0; i < GR_COUNT(names); i++) {
        if (!strcmp(name, names[i].name)) {
            return names[i].kind;
        }
    }
    return length == mesh->corner_count      ? BY_CORNER
           : length == mesh->positions.count ? BY_POINT
           : length == mesh->face_count      ? BY_FACE
                                             : UNKNOWN;
}

// Returns its values, for the caller to change.
static float *read_layer(const mesh_reader *self, const gr_fbx_record *layer, const layer_kind *kind,
                         gr_source_attribute *attribute) {
    const gr_fbx_file *file = &self->fbx->file;
    const gr_source_mesh *mesh = &self->mesh;
    uint32_t count;
    float *values = gr_fbx_floats(file, layer, kind->values, &count);
    count /= kind->width;
    if (!count) {
        return NULL;
    }
    uint32_t length = 0;
    bool direct = !strcmp(gr_fbx_text(gr_fbx_child(layer, "ReferenceInformationType"), 0), "Direct");
    const uint32_t *indices = direct ? NULL : gr_fbx_integers(file, layer, kind->indices, &length);
    indices = length ? indices : NULL;
    length = length ? length : count;
    mapping by = read_mapping(mesh, layer, length);
    uint32_t *rows = gr_new(file->reader->arena, uint32_t, mesh->corner_count);
    bool damaged = false;
    for (uint32_t face = 0, corner = 0; face < mesh->face_count; face++) {
        for (uint32_t end = corner + mesh->face_sizes[face]; corner < end; corner++) {
            const uint32_t places[] = {corner, mesh->positions.indices[corner], face, 0, length};
            uint32_t row = places[by] >= length ? count : indices ? indices[places[by]] : places[by];
            damaged |= row >= count && row != GR_ABSENT;
            rows[corner] = row < count ? row : GR_ABSENT;
        }
    }
    if (damaged) {
        gr_warn(file->reader->diagnostics, GR_WARNING_DAMAGED_DATA, gr_in_file(file->reader->source->path),
                "the %s of '%s' do not fit its polygons, so some are left out; export it again", kind->what,
                self->node);
    }
    *attribute =
        (gr_source_attribute){values, count, kind->width, rows, gr_fbx_text(gr_fbx_child(layer, "Name"), 0)};
    return values;
}

// Faces past the end of the list take its last, which also serves a list of one for all.
static void read_slots(mesh_reader *self, const gr_fbx_record *layer) {
    uint32_t count;
    const uint32_t *given = gr_fbx_integers(&self->fbx->file, layer, "Materials", &count);
    count = read_mapping(&self->mesh, layer, count) == ALL_SAME ? GR_MIN(count, 1u) : count;
    uint32_t *slots = count ? gr_new(self->fbx->reader->arena, uint32_t, self->mesh.face_count) : NULL;
    for (uint32_t face = 0; slots && face < self->mesh.face_count; face++) {
        slots[face] = given[GR_MIN(face, count - 1)];
    }
    self->mesh.face_slots = slots;
}

uint32_t gr_read_fbx_mesh(const gr_fbx *fbx, gr_fbx_object *geometry, const char *node) {
    if (geometry->made != GR_NONE) {
        return (uint32_t)geometry->made;
    }
    const gr_fbx_record *record = geometry->record;
    mesh_reader self = {.fbx = fbx, .node = node};
    gr_source_mesh *mesh = &self.mesh;
    read_polygons(&self, record);
    read_layer(&self, gr_fbx_child(record, normal_layer.element), &normal_layer, &mesh->normals);
    float *colors = read_layer(&self, gr_fbx_child(record, color_layer.element), &color_layer, &mesh->colors);
    gr_make_colors_linear(colors, mesh->colors.count, mesh->colors.width);
    for (const gr_fbx_record *layer = gr_fbx_child(record, uv_layer.element); layer;
         layer = gr_fbx_sibling(layer)) {
        gr_source_attribute uvs;
        if (read_layer(&self, layer, &uv_layer, &uvs)) {
            gr_push(fbx->reader->arena, &mesh->uvs, uvs);
        }
    }
    read_slots(&self, gr_fbx_child(record, "LayerElementMaterial"));
    geometry->morph_weights = gr_read_fbx_morphs(fbx, geometry, mesh);
    geometry->made = (int32_t)gr_add_source_mesh(fbx->reader, *mesh);
    return (uint32_t)geometry->made;
}
