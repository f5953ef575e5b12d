// Writes a flattened model as binary glTF 2.0.
#include "formats/gltf/gltf.h"

#include "base/name_map.h"
#include "base/text.h"
#include "compile/texture/texture.h"
#include "formats/gltf/writer.h"
#include "formats/image/image.h"
#include "geometry/mesh/mesh_edit.h"

// The numbers that glTF takes from OpenGL, and those of its container.
enum { NEAREST = 9728, LINEAR = 9729, REPEAT = 10497, CLAMP_TO_EDGE = 33071, MIRRORED_REPEAT = 33648 };
enum { GLB_VERSION = 2, GLB_HEADER_SIZE = 12, CHUNK_HEADER_SIZE = 8 };

// Two uses of a mesh lie alike in their nodes if they differ by less than this share of the coordinates.
static const float ROUNDING = 1e-6f;

// A mesh as it was last written, in some node's space.
typedef struct written_mesh {
    json_t *primitive; // borrowed
    gr_transform offset;
} written_mesh;

typedef struct writer {
    gr_gltf_writer out;
    const gr_export *from;
    const gr_model *model;
    json_t *primitives; // keeps the written meshes alive
    written_mesh *written;
    gr_name_map samplers, textures; // by their contents
} writer;

static json_t *add_attribute(writer *self, json_t *attributes, const char *name, const void *items,
                             size_t count, int width, int component) {
    return gr_gltf_add_accessor(&self->out, attributes, name,
                                (gr_gltf_array){items, count, width, component, GR_GL_VERTICES});
}

// Every set up to the last that the mesh has or its material uses must be there.
static void add_uvs(writer *self, gr_arena *scratch, json_t *attributes, const gr_mesh *mesh) {
    const gr_material *material = &self->model->materials[mesh->material];
    int count = 0;
    for (int uv_set = 0; uv_set < GR_MAX_UV_SETS; uv_set++) {
        count = mesh->uvs[uv_set] ? uv_set + 1 : count;
    }
    for (int slot = 0; slot < GR_SLOT_COUNT; slot++) {
        count = material->textures[slot] == GR_NONE ? count : GR_MAX(count, material->uv_sets[slot] + 1);
    }
    for (int uv_set = 0; uv_set < count; uv_set++) {
        const gr_vec2 *uvs =
            mesh->uvs[uv_set] ? mesh->uvs[uv_set] : gr_new(scratch, gr_vec2, mesh->vertex_count);
        add_attribute(self, attributes, gr_arena_format(scratch, "TEXCOORD_%d", uv_set), uvs,
                      mesh->vertex_count, 2, GR_GL_FLOAT);
    }
}

static json_t *add_primitive(writer *self, uint32_t index, gr_transform offset) {
    const gr_mesh *source = &self->model->meshes[index];
    const gr_export_weights *weights = self->from->weights ? self->from->weights[index] : NULL;
    gr_arena *scratch = gr_arena_scratch(self->out.arena);
    gr_mesh mesh = gr_concatenate_meshes(scratch, source, 1);
    gr_move_mesh(&mesh, offset);
    json_t *primitive = json_pack("{s{} si}", "attributes", "material", (int)mesh.material);
    gr_gltf_append(&self->out, self->primitives, "all", primitive);
    json_t *attributes = json_object_get(primitive, "attributes");

    gr_aabb box = gr_aabb_empty();
    for (uint32_t i = 0; i < mesh.vertex_count; i++) {
        box = gr_aabb_add(box, mesh.positions[i]);
    }
    json_t *positions =
        add_attribute(self, attributes, "POSITION", mesh.positions, mesh.vertex_count, 3, GR_GL_FLOAT);
    gr_gltf_set(&self->out, positions, "min", gr_json_vec3(box.min));
    gr_gltf_set(&self->out, positions, "max", gr_json_vec3(box.max));
    if (mesh.normals) {
        for (uint32_t i = 0; i < mesh.vertex_count; i++) {
            mesh.normals[i] = gr_normalize(mesh.normals[i]);
        }
        add_attribute(self, attributes, "NORMAL", mesh.normals, mesh.vertex_count, 3, GR_GL_FLOAT);
    }
    if (mesh.normals && mesh.tangents) {
        add_attribute(self, attributes, "TANGENT", mesh.tangents, mesh.vertex_count, 4, GR_GL_FLOAT);
    }
    if (mesh.colors) {
        gr_gltf_set(&self->out,
                    add_attribute(self, attributes, "COLOR_0", mesh.colors, mesh.vertex_count, 4,
                                  GR_GL_UNSIGNED_BYTE),
                    "normalized", json_true());
    }
    add_uvs(self, scratch, attributes, &mesh);
    if (weights) {
        gr_gltf_add_weights(&self->out, attributes, weights, mesh.vertex_count);
    }
    gr_gltf_add_accessor(
        &self->out, primitive, "indices",
        (gr_gltf_array){mesh.indices, 3 * (size_t)mesh.triangle_count, 1, GR_GL_UNSIGNED_INT, GR_GL_INDICES});
    gr_arena_destroy(scratch);
    return primitive;
}

// glTF keeps a mesh in its node's space.
static json_t *part_primitive(writer *self, const gr_part *part) {
    gr_transform rest = self->model->nodes[part->node].rest;
    gr_transform offset = gr_transform_relative(rest, part->transform);
    written_mesh *known = &self->written[part->mesh];
    gr_vec3 turn = gr_quat_vector(gr_quat_mul(gr_quat_inverse(known->offset.rotation), offset.rotation));
    float reach = gr_length(rest.position) + gr_length(part->transform.position);
    if (!known->primitive || gr_length(turn) > ROUNDING ||
        gr_distance(known->offset.position, offset.position) > ROUNDING * reach) {
        *known = (written_mesh){add_primitive(self, part->mesh, offset), offset};
    }
    return known->primitive;
}

// Nodes that draw the same primitives share a mesh.
static void add_meshes(writer *self) {
    const gr_lod *lod = &self->model->lods[0];
    struct drawing {
        GR_ARRAY(json_t *) primitives;
        gr_text key;
    } *drawings = gr_new(self->out.arena, struct drawing, self->model->node_count);
    for (const gr_part *part = lod->parts; part < lod->parts + lod->part_count; part++) {
        if (self->model->meshes[part->mesh].triangle_count) {
            struct drawing *drawing = &drawings[part->node];
            json_t *primitive = part_primitive(self, part);
            gr_push(self->out.arena, &drawing->primitives, primitive);
            drawing->key.arena = self->out.arena;
            gr_text_format(&drawing->key, "%p ", (void *)primitive);
        }
    }
    gr_name_map meshes = {.arena = self->out.arena};
    for (uint32_t n = 0; n < self->model->node_count; n++) {
        if (!drawings[n].primitives.count) {
            continue;
        }
        int32_t index = gr_name_map_add(&meshes, drawings[n].key.data, meshes.count);
        if (index == GR_NONE) {
            json_t *mesh = json_pack("{so}", "name", gr_json_text(self->model->nodes[n].name));
            index = gr_gltf_append(&self->out, self->out.document, "meshes", mesh);
            for (uint32_t i = 0; i < drawings[n].primitives.count; i++) {
                gr_gltf_append(&self->out, mesh, "primitives", json_incref(drawings[n].primitives.items[i]));
            }
        }
        gr_gltf_set(&self->out, gr_gltf_node(&self->out, n), "mesh", json_integer(index));
    }
}

static void add_nodes(writer *self, const gr_vec3 *scales) {
    const gr_model *model = self->model;
    json_t *scene = json_pack("{so}", "name", gr_json_text(model->name));
    gr_gltf_set(&self->out, self->out.document, "scene",
                json_integer(gr_gltf_append(&self->out, self->out.document, "scenes", scene)));
    for (const gr_node *node = model->nodes; node < model->nodes + model->node_count; node++) {
        bool is_root = node->parent == GR_NONE;
        gr_transform local =
            is_root ? node->rest : gr_transform_relative(model->nodes[node->parent].rest, node->rest);
        gr_quat q = gr_quat_normalize(local.rotation);
        q = gr_quaternion(gr_min3(gr_max3(gr_quat_vector(q), gr_splat(-1.0f)), gr_splat(1.0f)),
                          gr_clamp(q.w, -1.0f, 1.0f));
        int index = gr_gltf_append(&self->out, self->out.document, "nodes",
                                   json_pack("{so so so}", "name", gr_json_text(node->name), "translation",
                                             gr_json_vec3(local.position), "rotation", gr_json_quat(q)));
        gr_vec3 scale = scales ? scales[index] : gr_splat(1.0f);
        if (gr_smallest(scale) != 1.0f || gr_largest(scale) != 1.0f) {
            gr_gltf_set(&self->out, gr_gltf_node(&self->out, (uint32_t)index), "scale", gr_json_vec3(scale));
        }
        json_t *holder = is_root ? scene : gr_gltf_node(&self->out, (uint32_t)node->parent);
        gr_gltf_append(&self->out, holder, is_root ? "nodes" : "children", json_integer(index));
    }
}

static double unit(float value) { return (double)gr_clamp(value, 0.0f, 1.0f); }

static int add_once(writer *self, gr_name_map *known, const char *key, json_t *value) {
    gr_text text = {.arena = self->out.arena};
    gr_json_append(&text, gr_json_owned(self->out.arena, value), FLT_DECIMAL_DIG);
    int32_t index = gr_name_map_add(known, text.data, known->count);
    return index != GR_NONE ? index : gr_gltf_append(&self->out, self->out.document, key, json_incref(value));
}

// What glTF calls a texture is an image and a way to read it.
static int add_texture(writer *self, int32_t image, gr_sampler how) {
    static const int wraps[] = {REPEAT, CLAMP_TO_EDGE, MIRRORED_REPEAT};
    int sampler = add_once(self, &self->samplers, "samplers",
                           json_pack("{si si si}", "wrapS", wraps[how.wrap_u], "wrapT", wraps[how.wrap_v],
                                     "magFilter", how.nearest ? NEAREST : LINEAR));
    return add_once(self, &self->textures, "textures",
                    json_pack("{si si}", "source", image, "sampler", sampler));
}

static void add_material(writer *self, const gr_material *material) {
    static const char *const modes[] = {"OPAQUE", "MASK", "BLEND"};
    static const char *const slots[GR_SLOT_COUNT] = {"baseColorTexture", "normalTexture",
                                                     "metallicRoughnessTexture", "occlusionTexture",
                                                     "emissiveTexture"};
    gr_vec4 color = material->base_color;
    float strength = gr_max(gr_largest(material->emission), 1.0f);
    gr_vec3 glow = gr_scale(material->emission, 1.0f / strength);
    json_t *object =
        json_pack("{so s{s[ffff] sf sf} s[fff] ss sb}", "name", gr_json_text(material->name),
                  "pbrMetallicRoughness", "baseColorFactor", unit(color.x), unit(color.y), unit(color.z),
                  unit(color.w), "metallicFactor", unit(material->metallic), "roughnessFactor",
                  unit(material->roughness), "emissiveFactor", unit(glow.x), unit(glow.y), unit(glow.z),
                  "alphaMode", modes[material->alpha_mode], "doubleSided", material->double_sided);
    gr_gltf_append(&self->out, self->out.document, "materials", object);
    if (strength > 1.0f) {
        static const char extension[] = "KHR_materials_emissive_strength";
        gr_gltf_set(&self->out, object, "extensions",
                    json_pack("{s{sf}}", extension, "emissiveStrength", (double)strength));
        gr_gltf_set(&self->out, self->out.document, "extensionsUsed", json_pack("[s]", extension));
    }
    if (material->alpha_mode == GR_ALPHA_MASK) {
        gr_gltf_set(&self->out, object, "alphaCutoff", json_real(unit(material->alpha_cutoff)));
    }
    for (int slot = 0; slot < GR_SLOT_COUNT; slot++) {
        bool inner = slot == GR_SLOT_BASE_COLOR || slot == GR_SLOT_METAL_ROUGHNESS;
        if (material->textures[slot] != GR_NONE) {
            int texture = add_texture(self, material->textures[slot], material->samplers[slot]);
            gr_gltf_set(&self->out, inner ? json_object_get(object, "pbrMetallicRoughness") : object,
                        slots[slot],
                        json_pack("{si si}", "index", texture, "texCoord", material->uv_sets[slot]));
        }
    }
}

static void add_image(writer *self, const gr_texture *texture) {
    gr_arena *scratch = gr_arena_scratch(self->out.arena);
    gr_bytes png = gr_encode_png(scratch, gr_texture_image(scratch, texture));
    int view = gr_gltf_add_view(&self->out, png.data, png.size, 0);
    gr_gltf_append(&self->out, self->out.document, "images",
                   json_pack("{so ss si}", "name", gr_json_text(texture->name), "mimeType", "image/png",
                             "bufferView", view));
    gr_arena_destroy(scratch);
}

static void put_size(gr_text *out, size_t size) {
    const uint8_t bytes[4] = {(uint8_t)size, (uint8_t)(size >> 8), (uint8_t)(size >> 16),
                              (uint8_t)(size >> 24)};
    gr_text_append(out, bytes, sizeof bytes);
}

static void put_chunk(gr_text *out, const char *type, const gr_text *content) {
    put_size(out, content->size);
    gr_text_append(out, type, 4);
    gr_text_append(out, content->data, content->size);
}

static size_t glb_size(const gr_text *json, const gr_text *binary) {
    return GLB_HEADER_SIZE + 2 * CHUNK_HEADER_SIZE + json->size + binary->size;
}

gr_bytes gr_join_glb(gr_arena *arena, gr_text *json, gr_text *binary) {
    gr_gltf_pad(json, ' ');
    gr_gltf_pad(binary, 0);
    gr_text out = {.arena = arena};
    gr_text_add(&out, GR_GLB_MAGIC);
    put_size(&out, GLB_VERSION);
    put_size(&out, glb_size(json, binary));
    put_chunk(&out, "JSON", json);
    put_chunk(&out, "BIN", binary);
    return (gr_bytes){(uint8_t *)out.data, out.size};
}

gr_status gr_write_glb(gr_arena *arena, const gr_export *from, gr_bytes *glb, gr_error *error) {
    const gr_model *model = &from->model;
    writer self = {.out = {.arena = arena, .buffer = {.arena = arena}},
                   .from = from,
                   .model = model,
                   .samplers = {.arena = arena},
                   .textures = {.arena = arena},
                   .written = gr_new(arena, written_mesh, model->mesh_count)};
    self.out.document = gr_json_owned(
        arena, json_pack("{s{ssss}}", "asset", "version", "2.0", "generator", "grouser " GR_VERSION));
    self.primitives = gr_json_owned(arena, json_object());
    add_nodes(&self, from->scales);
    add_meshes(&self);
    gr_gltf_add_motion(&self.out, from);
    for (uint32_t m = 0; m < model->material_count; m++) {
        add_material(&self, &model->materials[m]);
    }
    for (uint32_t t = 0; t < model->texture_count; t++) {
        add_image(&self, &model->textures[t]);
    }
    gr_gltf_append(&self.out, self.out.document, "buffers",
                   json_pack("{sI}", "byteLength", (json_int_t)self.out.buffer.size));

    gr_text json = {.arena = arena};
    gr_json_append(&json, self.out.document, FLT_DECIMAL_DIG);
    if (glb_size(&json, &self.out.buffer) > UINT32_MAX - 3) {
        return gr_fail(error, GR_ERROR_LIMIT,
                       "it would be past the limit of 4 GB that a GLB file has; export less at once");
    }
    *glb = gr_join_glb(arena, &json, &self.out.buffer);
    return GR_OK;
}
