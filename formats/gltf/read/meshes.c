// Each of a glTF mesh's primitives becomes a mesh of the source.
#include "formats/gltf/read/read.h"

#include <stdio.h>

enum { TRIANGLES = 4, TRIANGLE_STRIP, TRIANGLE_FAN };

static gr_source_attribute read_set(const gr_gltf *gltf, const json_t *attributes, const char *kind,
                                    uint32_t set, uint32_t least, uint32_t most) {
    char name[32];
    snprintf(name, sizeof name, "%s_%u", kind, set);
    return gr_gltf_floats(gltf, json_object_get(attributes, name), least, most);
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

static void read_morphs(const gr_gltf *gltf, const json_t *targets, const json_t *names,
                        gr_source_mesh *mesh) {
    for (size_t i = 0; i < json_array_size(targets); i++) {
        const json_t *target = json_array_get(targets, i);
        gr_source_attribute offsets = gr_gltf_floats(gltf, json_object_get(target, "POSITION"), 3, 3);
        gr_source_attribute normals = gr_gltf_floats(gltf, json_object_get(target, "NORMAL"), 3, 3);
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

static void read_influences(const gr_gltf *gltf, const json_t *attributes, gr_source_skin *skin) {
    for (uint32_t set = 0;; set++) {
        gr_source_attribute joints = read_set(gltf, attributes, "JOINTS", set, 4, 4);
        gr_source_attribute weights = read_set(gltf, attributes, "WEIGHTS", set, 4, 4);
        if (!joints.values || !weights.values) {
            return;
        }
        for (uint32_t i = 0; i < 4 * GR_MIN(joints.count, weights.count); i++) {
            if (weights.values[i] > 0.0f && joints.values[i] >= 0.0f &&
                joints.values[i] < (float)GR_MAX_NODES) {
                gr_push(gltf->reader->arena, &skin->influences,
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
    mesh.positions = gr_gltf_floats(gltf, json_object_get(attributes, "POSITION"), 3, 3);
    make_triangles(gltf->reader->arena, draco ? TRIANGLES : mode, points,
                   points ? count : mesh.positions.count, &mesh);
    mesh.normals = gr_gltf_floats(gltf, json_object_get(attributes, "NORMAL"), 3, 3);
    mesh.tangents = gr_gltf_floats(gltf, json_object_get(attributes, "TANGENT"), 3, 4);
    mesh.colors = read_set(gltf, attributes, "COLOR", 0, 3, 4);
    for (gr_source_attribute uvs;
         (uvs = read_set(gltf, attributes, "TEXCOORD", mesh.uvs.count, 2, 3)).values;) {
        gr_push(gltf->reader->arena, &mesh.uvs, uvs);
    }
    read_morphs(gltf, json_object_get(primitive, "targets"), morph_names, &mesh);
    read_influences(gltf, attributes, skin);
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
