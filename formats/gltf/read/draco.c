// KHR_draco_mesh_compression. Draco's library has no C interface, so Assimp, which links it, is handed a GLB
// file of just the one primitive. Assimp converts attributes by their meaning, so all but the positions go as
// sets of colours, in floats, which it leaves alone. Its later versions reorder the vertices, so each carries
// its own number as a texture coordinate.
#include "formats/gltf/read/read.h"

#include "formats/gltf/gltf.h"

#include <assimp/cimport.h>
#include <assimp/scene.h>

_Static_assert(sizeof(ai_real) == sizeof(float), "Assimp must be built with single precision");

// A float counts this far.
enum { MAX_POINTS = 1 << 24 };

typedef struct draco_attribute {
    const json_t *accessor;
    uint32_t index, id, width; // its accessor's, and Draco's for it
} draco_attribute;

typedef struct draco_primitive {
    draco_attribute attributes[1 + AI_MAX_NUMBER_OF_COLOR_SETS]; // the positions first
    uint32_t attribute_count, point_count, corner_count;
    gr_bytes packed;
} draco_primitive;

static void add_attribute(const gr_gltf *gltf, const json_t *primitive, const json_t *ids, const char *name,
                          draco_primitive *self) {
    const json_t *index = json_object_get(json_object_get(primitive, "attributes"), name);
    const json_t *accessor = gr_gltf_item(gltf, "accessors", index);
    uint32_t width = gr_gltf_width(gltf, accessor);
    if (width < 2 || width > 4 || *name == '_') {
        return;
    }
    if (self->attribute_count == GR_COUNT(self->attributes)) {
        gr_refuse(gltf->reader, "a Draco mesh is past the limit of %u attributes; export it with fewer",
                  self->attribute_count);
        return;
    }
    self->attributes[self->attribute_count++] =
        (draco_attribute){accessor, gr_gltf_index(index), gr_gltf_size(gltf, ids, name, 0), width};
}

static gr_bytes wrap_primitive(gr_arena *arena, const draco_primitive *self) {
    gr_text binary = {.arena = arena};
    for (uint32_t i = 0; i < self->point_count; i++) {
        gr_text_append(&binary, (const float[]){(float)i, 0.0f}, 2 * sizeof(float));
    }
    size_t numbers_size = binary.size;
    gr_text_append(&binary, self->packed.data, self->packed.size);
    gr_text accessors = {.arena = arena};
    gr_text uses = {.arena = arena};
    gr_text ids = {.arena = arena};
    for (uint32_t i = 0; i < self->attribute_count; i++) {
        const char *name = i ? gr_arena_format(arena, ",\"COLOR_%u\"", i - 1) : "\"POSITION\"";
        gr_text_format(&accessors, ",{\"componentType\":5126,\"type\":\"VEC%u\",\"count\":%u}",
                       self->attributes[i].width, self->point_count);
        gr_text_format(&uses, "%s:%u", name, i + 2);
        gr_text_format(&ids, "%s:%u", name, self->attributes[i].id);
    }
    // Assimp 5.2 loses 32-bit indices, so they are asked for only where 16 bits will not do.
    gr_text json = {.arena = arena};
    gr_text_format(
        &json,
        "{\"asset\":{\"version\":\"2.0\"},\"scene\":0,\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{\"mesh\":0}],"
        "\"extensionsUsed\":[\"KHR_draco_mesh_compression\"],\"extensionsRequired\":[\"KHR_draco_mesh_"
        "compression\"],"
        "\"buffers\":[{\"byteLength\":%zu}],"
        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":%zu},{\"buffer\":0,\"byteOffset\":%zu,\"byteLength\":%"
        "zu}],"
        "\"accessors\":[{\"componentType\":%d,\"type\":\"SCALAR\",\"count\":%u},"
        "{\"bufferView\":0,\"componentType\":5126,\"type\":\"VEC2\",\"count\":%u}%s],"
        "\"meshes\":[{\"primitives\":[{\"indices\":0,\"attributes\":{%s,\"TEXCOORD_0\":1},"
        "\"extensions\":{\"KHR_draco_mesh_compression\":{\"bufferView\":1,\"attributes\":{%s}}}}]}]}",
        binary.size, numbers_size, numbers_size, self->packed.size,
        self->point_count <= UINT16_MAX + 1 ? 5123 : 5125, self->corner_count, self->point_count,
        accessors.data, uses.data, ids.data);
    return gr_join_glb(arena, &json, &binary);
}

static void copy_attribute(const gr_gltf *gltf, const draco_primitive *self, uint32_t which,
                           const struct aiMesh *mesh) {
    const draco_attribute *attribute = &self->attributes[which];
    size_t width = attribute->width;
    float *values = gr_new(gltf->reader->arena, float, self->point_count *width);
    for (uint32_t v = 0; v < mesh->mNumVertices; v++) {
        const void *row =
            which ? (const void *)&mesh->mColors[which - 1][v] : (const void *)&mesh->mVertices[v];
        memcpy(&values[(size_t)mesh->mTextureCoords[0][v].x * width], row, width * sizeof(float));
    }
    // Not every encoder tells Draco that an attribute is normalised.
    bool whole = false;
    for (size_t i = 0; i < self->point_count * width; i++) {
        whole |= fabsf(values[i]) > 1.0f;
    }
    float unit = whole ? (float)gr_gltf_unit(gltf, attribute->accessor) : 1.0f;
    for (size_t i = 0; i < self->point_count * width; i++) {
        values[i] /= unit;
    }
    gltf->accessors[attribute->index] =
        (gr_source_attribute){.values = values, .count = self->point_count, .width = attribute->width};
}

static bool is_whole(const struct aiMesh *mesh, const draco_primitive *self) {
    bool whole = mesh->mVertices && mesh->mTextureCoords[0] && mesh->mNumFaces == self->corner_count / 3;
    for (uint32_t i = 1; i < self->attribute_count; i++) {
        whole = whole && mesh->mColors[i - 1];
    }
    return whole;
}

static void release_scene(void *scene) { aiReleaseImport(*(const struct aiScene **)scene); }

const uint32_t *gr_decode_draco(const gr_gltf *gltf, const json_t *primitive, const json_t *compression,
                                uint32_t *count) {
    draco_primitive self = {.packed = gr_gltf_view(gltf, json_object_get(compression, "bufferView"))};
    json_t *ids = json_object_get(compression, "attributes");
    add_attribute(gltf, primitive, ids, "POSITION", &self);
    bool sound = self.attributes[0].width == 3 && self.packed.size;
    for (void *at = json_object_iter(ids); at; at = json_object_iter_next(ids, at)) {
        if (strcmp(json_object_iter_key(at), "POSITION") != 0) {
            add_attribute(gltf, primitive, ids, json_object_iter_key(at), &self);
        }
    }
    self.point_count = gr_gltf_size(gltf, self.attributes[0].accessor, "count", 0);
    self.corner_count = gr_gltf_size(
        gltf, gr_gltf_item(gltf, "accessors", json_object_get(primitive, "indices")), "count", 0);
    *count = 0;
    if (!sound || self.point_count > MAX_POINTS || gltf->reader->failed) {
        gr_refuse(gltf->reader, "a Draco mesh has no positions, or more than %d; export it again",
                  MAX_POINTS);
        return NULL;
    }
    gr_arena *scratch = gr_arena_scratch(gltf->reader->arena);
    gr_bytes glb = wrap_primitive(scratch, &self);
    const struct aiScene **scene = gr_new(scratch, const struct aiScene *, 1);
    gr_arena_defer(scratch, release_scene, (void *)scene);
    *scene = aiImportFileFromMemory((const char *)glb.data, (unsigned)glb.size, 0, "glb");
    const struct aiMesh *mesh = *scene && (*scene)->mNumMeshes == 1 ? (*scene)->mMeshes[0] : NULL;
    uint32_t *corners = NULL;
    if (mesh && is_whole(mesh, &self)) {
        for (uint32_t i = 0; i < self.attribute_count; i++) {
            copy_attribute(gltf, &self, i, mesh);
        }
        *count = 3 * mesh->mNumFaces;
        corners = gr_new(gltf->reader->arena, uint32_t, *count);
        for (uint32_t i = 0; i < *count; i++) {
            corners[i] = (uint32_t)mesh->mTextureCoords[0][mesh->mFaces[i / 3].mIndices[i % 3]].x;
        }
    } else {
        gr_refuse(
            gltf->reader, "Assimp cannot decode its KHR_draco_mesh_compression (%s); export it without%s",
            *scene ? "a mesh is damaged" : aiGetErrorString(),
            self.point_count > UINT16_MAX + 1 ? ", or in meshes within Assimp 5.2's limit of 65,536 vertices"
                                              : "");
    }
    gr_arena_destroy(scratch);
    return corners;
}
