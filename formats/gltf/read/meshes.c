// Each of a glTF mesh's primitives becomes a mesh of the source.
#include "formats/gltf/read/read.h"

#include "base/sets.h"

#include <stdio.h>
#include <stdlib.h>

enum { TRIANGLES = 4, TRIANGLE_STRIP, TRIANGLE_FAN };

// Primitives may share their accessors, each using a few of the rows. Posing and skinning visit all of a
// mesh's points, so such a one takes only its own.
typedef struct vertex_reader {
    const gr_gltf *gltf;
    const uint32_t *rows; // in ascending order; NULL for all
    uint32_t row_count;
} vertex_reader;

static int compare_rows(const void *a, const void *b) {
    return GR_ORDER(*(const uint32_t *)a, *(const uint32_t *)b);
}

// Returns the points as places among the rows that they use.
static const uint32_t *choose_rows(vertex_reader *self, const uint32_t *points, uint32_t count) {
    uint32_t *rows = gr_copy(self->gltf->reader->arena, uint32_t, points, count);
    qsort(rows, count, sizeof *rows, compare_rows);
    for (uint32_t i = 0; i < count; i++) {
        if (i == 0 || rows[i] != rows[self->row_count - 1]) {
            rows[self->row_count++] = rows[i];
        }
    }
    self->rows = rows;
    uint32_t *places = gr_new(self->gltf->reader->arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        places[i] =
            (uint32_t)((uint32_t *)bsearch(&points[i], rows, self->row_count, sizeof *rows, compare_rows) -
                       rows);
    }
    return places;
}

// Rows that the accessor lacks are left off the end, so that an index past it is still out of range.
static gr_source_attribute read_attribute(const vertex_reader *self, const json_t *attributes,
                                          const char *name, uint32_t least, uint32_t most) {
    gr_source_attribute all = gr_gltf_floats(self->gltf, json_object_get(attributes, name), least, most);
    if (!self->rows || !all.values) {
        return all;
    }
    float *values = gr_new(self->gltf->reader->arena, float, (size_t)self->row_count *all.width);
    uint32_t count = 0;
    for (; count < self->row_count && self->rows[count] < all.count; count++) {
        memcpy(&values[(size_t)count * all.width], &all.values[(size_t)self->rows[count] * all.width],
               all.width * sizeof *values);
    }
    return (gr_source_attribute){.values = values, .count = count, .width = all.width};
}

static gr_source_attribute read_set(const vertex_reader *self, const json_t *attributes, const char *kind,
                                    uint32_t set, uint32_t least, uint32_t most) {
    char name[32];
    snprintf(name, sizeof name, "%s_%u", kind, set);
    return read_attribute(self, attributes, name, least, most);
}

// `points` is NULL for a primitive with no indices.
static void make_triangles(gr_arena *arena, uint32_t mode, const uint32_t *points, uint32_t count,
                           gr_source_mesh *mesh) {
    mesh->face_count = mode == TRIANGLES ? count / 3 : GR_MAX(count, 2u) - 2;
    mesh->corner_count = 3 * mesh->face_count;
    if (mode == TRIANGLES && points) {
        mesh->positions.indices = points;
        return;
    }
    uint32_t *corners = gr_new(arena, uint32_t, mesh->corner_count);
    for (uint32_t i = 0; i < mesh->corner_count; i++) {
        uint32_t at = mode == TRIANGLES ? i : gr_strip_corner(i, mode == TRIANGLE_FAN);
        corners[i] = points ? points[at] : at;
    }
    mesh->positions.indices = corners;
}

static void read_morphs(const vertex_reader *self, const json_t *targets, const json_t *names,
                        gr_source_mesh *mesh) {
    const gr_gltf *gltf = self->gltf;
    for (size_t i = 0; i < json_array_size(targets); i++) {
        const json_t *target = json_array_get(targets, i);
        gr_source_attribute offsets = read_attribute(self, target, "POSITION", 3, 3);
        gr_source_attribute normals = read_attribute(self, target, "NORMAL", 3, 3);
        const char *name = json_string_value(json_array_get(names, i));
        gr_source_morph morph = {name ? name : "", mesh->positions.count, NULL, offsets.values,
                                 normals.values};
        if ((offsets.values && offsets.count < morph.count) ||
            (normals.values && normals.count < morph.count)) {
            gr_refuse(gltf->reader, "a morph target has fewer vertices than its mesh; export it again");
        }
        gr_push(gltf->reader->arena, &mesh->morphs, morph);
    }
}

static void read_influences(const vertex_reader *self, const json_t *attributes, gr_source_skin *skin) {
    for (uint32_t set = 0;; set++) {
        gr_source_attribute joints = read_set(self, attributes, "JOINTS", set, 4, 4);
        gr_source_attribute weights = read_set(self, attributes, "WEIGHTS", set, 4, 4);
        if (!joints.values || !weights.values) {
            return;
        }
        for (uint32_t i = 0; i < 4 * GR_MIN(joints.count, weights.count); i++) {
            if (weights.values[i] > 0.0f && joints.values[i] >= 0.0f &&
                joints.values[i] < (float)GR_MAX_NODES) {
                gr_push(self->gltf->reader->arena, &skin->influences,
                        (gr_influence){i / 4, (uint32_t)joints.values[i], weights.values[i]});
            }
        }
    }
}

// One of points or lines has no faces.
static gr_source_mesh read_primitive(const gr_gltf *gltf, const json_t *primitive, const json_t *morph_names,
                                     gr_source_skin *skin) {
    const json_t *attributes = json_object_get(primitive, "attributes");
    uint32_t mode = gr_gltf_size(gltf, primitive, "mode", TRIANGLES);
    gr_source_mesh mesh = {.flat = true};
    if (mode < TRIANGLES || mode > TRIANGLE_FAN || !json_object_get(attributes, "POSITION")) {
        return mesh;
    }
    const json_t *draco = gr_gltf_extension(primitive, "KHR_draco_mesh_compression");
    uint32_t count;
    const uint32_t *points = draco ? gr_decode_draco(gltf, primitive, draco, &count)
                                   : gr_gltf_indices(gltf, json_object_get(primitive, "indices"), &count);
    vertex_reader *self = &(vertex_reader){.gltf = gltf};
    if (points && count > 0 && count < read_attribute(self, attributes, "POSITION", 3, 3).count) {
        points = choose_rows(self, points, count);
    }
    mesh.positions = read_attribute(self, attributes, "POSITION", 3, 3);
    make_triangles(gltf->reader->arena, draco ? TRIANGLES : mode, points,
                   points ? count : mesh.positions.count, &mesh);
    mesh.normals = read_attribute(self, attributes, "NORMAL", 3, 3);
    mesh.tangents = read_attribute(self, attributes, "TANGENT", 3, 4);
    mesh.colors = read_set(self, attributes, "COLOR", 0, 3, 4);
    for (gr_source_attribute uvs;
         (uvs = read_set(self, attributes, "TEXCOORD", mesh.uvs.count, 2, 3)).values;) {
        gr_push(gltf->reader->arena, &mesh.uvs, uvs);
    }
    read_morphs(self, json_object_get(primitive, "targets"), morph_names, &mesh);
    read_influences(self, attributes, skin);
    return mesh;
}

const gr_gltf_mesh *gr_read_gltf_mesh(const gr_gltf *gltf, const json_t *index) {
    const json_t *given = gr_gltf_item(gltf, "meshes", index);
    gr_gltf_mesh *mesh = given ? &gltf->meshes[gr_gltf_index(index)] : NULL;
    if (!mesh || mesh->read) {
        return mesh;
    }
    gr_model_reader *reader = gltf->reader;
    const json_t *primitives = json_object_get(given, "primitives");
    const json_t *morph_names = json_object_get(json_object_get(given, "extras"), "targetNames");
    uint32_t count = (uint32_t)json_array_size(primitives);
    *mesh = (gr_gltf_mesh){true, reader->source->meshes.count, count, gr_new(reader->arena, uint32_t, count),
                           gr_new(reader->arena, gr_source_skin, count)};
    for (uint32_t i = 0; i < count; i++) {
        const json_t *primitive = json_array_get(primitives, i);
        gr_add_source_mesh(reader, read_primitive(gltf, primitive, morph_names, &mesh->skins[i]));
        mesh->materials[i] = gr_read_gltf_material(gltf, json_object_get(primitive, "material"));
    }
    return mesh;
}
