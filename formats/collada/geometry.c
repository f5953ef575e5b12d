// A <mesh> has sources of numbers, and lists of primitives. Each corner of a primitive is a row of indices,
// one for each offset of the list's inputs.
#include "formats/collada/collada.h"

#include <assert.h>

#include "geometry/mesh/mesh.h"

enum { WIDEST_ROW = 16 };

typedef struct list_reader {
    const gr_collada *collada;
    const xmlNode *list;
    gr_source_attribute positions;
    uint32_t stride, position_offset;
    GR_ARRAY(const uint32_t *) corners; // each one's row
    GR_ARRAY(uint32_t) sizes;
} list_reader;

// Exporters repeat ids from one mesh to the next, so the nearest source is tried first.
static xmlNode *find_source(const gr_collada *collada, const xmlNode *input) {
    const char *url = gr_xml_attribute(input, "source");
    xmlNode *found = gr_find_element(collada, "source", url);
    const xmlNode *owner = input->parent->parent;
    for (xmlNode *source = found && found->parent == owner ? NULL : gr_xml_child(owner, "source"); source;
         source = gr_xml_sibling(source)) {
        if (!strcmp(gr_xml_attribute(source, "id"), url + (*url == '#'))) {
            return source;
        }
    }
    return found;
}

xmlNode *gr_find_input(const gr_collada *collada, const xmlNode *element, const char *semantic) {
    for (const xmlNode *input = gr_xml_child(element, "input"); input; input = gr_xml_sibling(input)) {
        if (!strcmp(gr_xml_attribute(input, "semantic"), semantic)) {
            return find_source(collada, input);
        }
    }
    return NULL;
}

// Which of a row's numbers are meant. A <param> with no name skips one, unless none has a name.
static uint32_t pick_columns(const xmlNode *accessor, uint32_t stride, uint32_t width, uint32_t *columns) {
    uint32_t count = 0;
    uint32_t column = 0;
    for (const xmlNode *param = gr_xml_child(accessor, "param"); param && column < stride && count < width;
         param = gr_xml_sibling(param), column++) {
        columns[count] = column;
        count += *gr_xml_attribute(param, "name") != '\0';
    }
    for (column = 0; count < 2 && column < GR_MIN(stride, width); column++) {
        columns[column] = column;
    }
    return count < 2 ? GR_MIN(stride, width) : count;
}

// What a row lacks is 0, or 1 as a colour's alpha.
static float *read_rows(const gr_collada *collada, const xmlNode *source, uint32_t width, uint32_t *count) {
    const xmlNode *accessor = gr_xml_child(gr_xml_child(source, "technique_common"), "accessor");
    const xmlNode *array = gr_xml_child(source, "float_array");
    array = array ? array : gr_xml_child(source, "int_array");
    array = array ? array : gr_find_element(collada, "float_array", gr_xml_attribute(accessor, "source"));
    uint32_t size;
    const float *numbers = gr_xml_floats(collada, array, &size);
    size_t offset = GR_MIN(gr_xml_count(accessor, "offset", 0), size);
    uint32_t stride = GR_MAX(gr_xml_count(accessor, "stride", accessor ? 1 : width), 1u);
    uint32_t columns[WIDEST_ROW] = {0};
    uint32_t given = pick_columns(accessor, stride, width, columns);
    assert(given >= 1 && given <= WIDEST_ROW);
    *count = offset + columns[given - 1] < size
                 ? (uint32_t)(size - offset - columns[given - 1] - 1) / stride + 1
                 : 0;
    float *rows = gr_new(collada->reader->arena, float, (size_t)*count *width);
    for (size_t row = 0; row < *count; row++) {
        for (size_t i = 0; i < width; i++) {
            rows[row * width + i] = i < given ? numbers[offset + row * stride + columns[i]] : (float)(i == 3);
        }
    }
    return rows;
}

// Colours, and nothing else, are four wide.
gr_source_attribute gr_read_source(const gr_collada *collada, xmlNode *source, uint32_t width) {
    const gr_source_attribute *known = source ? source->_private : NULL;
    if (!source || (known && known->width == width)) {
        return known ? *known : (gr_source_attribute){0};
    }
    gr_source_attribute read = {.width = width};
    float *rows = read_rows(collada, source, width, &read.count);
    if (width == 4) {
        gr_make_colors_linear(rows, read.count, width);
    }
    read.values = read.count ? rows : NULL;
    source->_private = gr_copy(collada->reader->arena, gr_source_attribute, &read, 1);
    return read;
}

gr_source_attribute gr_read_positions(const gr_collada *collada, const xmlNode *geometry) {
    const xmlNode *vertices = gr_xml_child(gr_xml_child(geometry, "mesh"), "vertices");
    return gr_read_source(collada, gr_find_input(collada, vertices, "POSITION"), 3);
}

static void refuse_indices(const list_reader *self) {
    gr_refuse_xml(self->collada, self->list,
                  "the indices of these <%s> do not fit their count or their inputs, or are out of range; "
                  "export it again",
                  self->list->name);
}

// Returns how many corners a <p> or an <h> has.
static uint32_t read_corners(const list_reader *self, const xmlNode *element, const uint32_t **rows) {
    uint32_t count;
    *rows = gr_xml_integers(self->collada, element, &count);
    if (count % self->stride) {
        refuse_indices(self);
    }
    return count / self->stride;
}

static void add_corner(list_reader *self, const uint32_t *rows, size_t corner) {
    gr_push(self->collada->reader->arena, &self->corners, rows + corner * self->stride);
}

static void read_polygon_with_holes(list_reader *self, const xmlNode *polygon) {
    gr_arena *arena = self->collada->reader->arena;
    GR_ARRAY(const uint32_t *) corners = {0};
    GR_ARRAY(gr_vec3) points = {0};
    GR_ARRAY(uint32_t) sizes = {0};
    const xmlNode *outline = gr_xml_child(polygon, "p");
    for (const xmlNode *ring = outline; ring;
         ring = ring == outline ? gr_xml_child(polygon, "h") : gr_xml_sibling(ring)) {
        const uint32_t *rows;
        uint32_t count = read_corners(self, ring, &rows);
        for (size_t i = 0; count >= 3 && i < count; i++) {
            uint32_t point = rows[i * self->stride + self->position_offset];
            if (point >= self->positions.count) {
                refuse_indices(self);
                return;
            }
            gr_push(arena, &corners, rows + i * self->stride);
            gr_push(arena, &points, ((const gr_vec3 *)self->positions.values)[point]);
        }
        if (count >= 3) {
            gr_push(arena, &sizes, count);
        } else if (ring == outline) {
            return;
        }
    }
    uint32_t count = sizes.count ? points.count + 2 * (sizes.count - 1) : 0;
    // One that is past the limit on corners is refused later.
    const uint32_t *order = count && count <= GR_MAX_FACE_CORNERS
                                ? gr_bridge_holes(arena, points.items, sizes.items, sizes.count)
                                : NULL;
    for (uint32_t i = 0; i < count; i++) {
        add_corner(self, corners.items[order ? order[i] : 0], 0);
    }
    gr_push(arena, &self->sizes, count);
}

static void read_primitives(list_reader *self, const xmlNode *element) {
    gr_arena *arena = self->collada->reader->arena;
    const uint32_t *rows;
    uint32_t count = read_corners(self, element, &rows);
    bool is_fan = gr_xml_is(self->list, "trifans");
    bool is_run = is_fan || gr_xml_is(self->list, "tristrips");
    count = is_run ? 3 * (GR_MAX(count, 2u) - 2) : count;
    for (uint32_t i = 0; i < count; i++) {
        add_corner(self, rows, is_run ? gr_strip_corner(i, is_fan) : i);
    }
    if (gr_xml_is(self->list, "polygons")) {
        gr_push(arena, &self->sizes, count);
    }
}

static void read_faces(list_reader *self, gr_source_mesh *mesh) {
    for (const xmlNode *child = self->list->children; child; child = child->next) {
        if (gr_xml_is(child, "p")) {
            read_primitives(self, child);
        } else if (gr_xml_is(child, "ph") && gr_xml_is(self->list, "polygons")) {
            read_polygon_with_holes(self, child);
        }
    }
    mesh->face_sizes = self->sizes.items;
    mesh->face_count = gr_xml_is(self->list, "polygons") ? self->sizes.count : self->corners.count / 3;
    if (gr_xml_is(self->list, "polylist")) {
        mesh->face_sizes =
            gr_xml_integers(self->collada, gr_xml_child(self->list, "vcount"), &mesh->face_count);
    }
    uint64_t needed = 0;
    for (uint32_t face = 0; face < mesh->face_count; face++) {
        needed += gr_face_size(mesh, face);
    }
    if (needed != self->corners.count) {
        refuse_indices(self);
        mesh->face_count = 0;
    }
    mesh->corner_count = self->corners.count;
}

static const uint32_t *indices_at(const list_reader *self, uint32_t offset) {
    uint32_t *indices = gr_new(self->collada->reader->arena, uint32_t, self->corners.count);
    for (uint32_t i = 0; i < self->corners.count; i++) {
        indices[i] = self->corners.items[i][offset];
    }
    return indices;
}

// The inputs of <vertices> go by the points, and those of a list have indices of their own.
static void read_inputs(const list_reader *self, const xmlNode *owner, gr_source_mesh *mesh) {
    gr_arena *arena = self->collada->reader->arena;
    for (const xmlNode *input = gr_xml_child(owner, "input"); input; input = gr_xml_sibling(input)) {
        const char *semantic = gr_xml_attribute(input, "semantic");
        uint32_t width = !strcmp(semantic, "TEXCOORD") || !strcmp(semantic, "UV") ? 2
                         : !strcmp(semantic, "NORMAL") && !mesh->normals.values   ? 3
                         : !strcmp(semantic, "COLOR") && !mesh->colors.values     ? 4
                                                                                  : 0;
        gr_source_attribute attribute =
            gr_read_source(self->collada, width ? find_source(self->collada, input) : NULL, width);
        if (!attribute.values) {
            continue;
        }
        attribute.indices = owner == self->list ? indices_at(self, gr_xml_count(input, "offset", 0)) : NULL;
        if (width == 2) {
            attribute.name = gr_collada_set_name(arena, gr_xml_count(input, "set", mesh->uvs.count));
            gr_push(arena, &mesh->uvs, attribute);
        } else {
            *(width == 3 ? &mesh->normals : &mesh->colors) = attribute;
        }
    }
}

static gr_source_mesh read_list(const gr_collada *collada, const xmlNode *geometry, const xmlNode *list) {
    list_reader self = {
        .collada = collada, .list = list, .positions = gr_read_positions(collada, geometry), .stride = 1};
    for (const xmlNode *input = gr_xml_child(list, "input"); input; input = gr_xml_sibling(input)) {
        uint32_t offset = gr_xml_count(input, "offset", 0);
        self.stride = GR_MAX(self.stride, offset + 1);
        self.position_offset =
            strcmp(gr_xml_attribute(input, "semantic"), "VERTEX") ? self.position_offset : offset;
    }
    gr_source_mesh mesh = {.positions = self.positions};
    read_faces(&self, &mesh);
    mesh.positions.indices = indices_at(&self, self.position_offset);
    read_inputs(&self, list, &mesh);
    read_inputs(&self, gr_xml_child(list->parent, "vertices"), &mesh);
    gr_arena_release(collada->reader->arena, (void *)self.corners.items, self.corners.capacity,
                     sizeof *self.corners.items);
    return mesh;
}

gr_collada_meshes gr_read_geometry(const gr_collada *collada, const xmlNode *geometry) {
    static const char *const kinds[] = {"triangles", "polylist", "polygons", "tristrips", "trifans"};
    gr_model_reader *reader = collada->reader;
    gr_collada_meshes meshes = {.first = reader->source->meshes.count};
    const xmlNode *mesh = gr_xml_child(geometry, "mesh");
    for (const xmlNode *list = mesh ? mesh->children : NULL; list; list = list->next) {
        for (size_t i = 0; i < GR_COUNT(kinds) && !reader->failed; i++) {
            if (gr_xml_is(list, kinds[i])) {
                gr_add_source_mesh(reader, read_list(collada, geometry, list));
                gr_push(reader->arena, &meshes.symbols, gr_xml_attribute(list, "material"));
            }
        }
    }
    if (gr_xml_child(geometry, "brep")) {
        gr_warn_of_curved_surface(reader, gr_xml_location(collada, geometry),
                                  gr_xml_attribute(geometry, "id"));
    }
    return meshes;
}
