// Looks over a glTF or GLB file before Assimp does.
#include "formats/gltf/gltf.h"

#include "formats/json.h"

enum { GLB_JSON_SIZE_AT = 12, GLB_JSON_AT = 20 };

// Assimp 5 reports success on these and returns garbage.
static const char *const unreadable_extensions[] = {"KHR_mesh_quantization", "EXT_meshopt_compression",
                                                    "KHR_meshopt_compression", "EXT_mesh_gpu_instancing"};

static const char *unreadable_extension(const json_t *document) {
    const json_t *used = json_object_get(document, "extensionsUsed");
    for (size_t i = 0; i < json_array_size(used); i++) {
        const char *name = json_string_value(json_array_get(used, i));
        for (size_t k = 0; name && k < GR_COUNT(unreadable_extensions); k++) {
            if (!strcmp(name, unreadable_extensions[k])) {
                return unreadable_extensions[k];
            }
        }
    }
    return NULL;
}

// Whether any texture within this part of a material has a transform that names a UV set.
static bool transform_names_uv_set(json_t *object) {
    bool found = json_object_get(json_object_get(object, "KHR_texture_transform"), "texCoord") != NULL;
    for (void *at = json_object_iter(object); at && !found; at = json_object_iter_next(object, at)) {
        found = transform_names_uv_set(json_object_iter_value(at));
    }
    return found;
}

static void warn_of_materials(const char *path, const json_t *document, gr_diagnostics *diagnostics) {
    const json_t *materials = json_object_get(document, "materials");
    for (size_t i = 0; i < json_array_size(materials); i++) {
        json_t *material = json_array_get(materials, i);
        json_t *extensions = json_object_get(material, "extensions");
        for (void *at = json_object_iter(extensions); at; at = json_object_iter_next(extensions, at)) {
            const char *name = json_object_iter_key(at);
            if (strstr(name, "KHR_materials_") == name &&
                strcmp(name, "KHR_materials_pbrSpecularGlossiness") != 0) {
                gr_report_warning(diagnostics, gr_in_file(path),
                                  "a material's %s is left out; export it as plain metallic-roughness", name);
            }
        }
        if (transform_names_uv_set(material)) {
            gr_report_warning(
                diagnostics, gr_in_file(path),
                "the texCoord of a KHR_texture_transform is left out; give it to the texture itself");
        }
    }
}

bool gr_screen_gltf(const char *path, gr_bytes *bytes, gr_diagnostics *diagnostics) {
    if (!strncmp((const char *)bytes->data, "\xef\xbb\xbf", 3)) {
        *bytes = (gr_bytes){bytes->data + 3, bytes->size - 3};
    }
    gr_bytes text = *bytes;
    bool binary = bytes->size >= GLB_JSON_AT && !memcmp(bytes->data, GR_GLB_MAGIC, 4);
    if (binary) {
        const uint8_t *field = bytes->data + GLB_JSON_SIZE_AT;
        size_t size = field[0] | (size_t)field[1] << 8 | (size_t)field[2] << 16 | (size_t)field[3] << 24;
        text = (gr_bytes){bytes->data + GLB_JSON_AT, GR_MIN(size, bytes->size - GLB_JSON_AT)};
    }
    json_error_t error;
    json_t *document = json_loadb((const char *)text.data, text.size,
                                  JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &error);
    if (!document) {
        gr_location location = {path, binary ? 0 : (uint32_t)error.line, binary ? 0 : (uint32_t)error.column};
        return gr_report_error(diagnostics, location,
                               "this is not the UTF-8 JSON that glTF needs: %s; export it again", error.text);
    }
    gr_arena *scratch = gr_arena_scratch(diagnostics->arena);
    const char *extension = unreadable_extension(gr_json_owned(scratch, document));
    warn_of_materials(path, document, diagnostics);
    gr_arena_destroy(scratch);
    return !extension ||
           gr_report_error(
               diagnostics, gr_in_file(path),
               "its geometry uses %s, which cannot be read; export it without (gltfpack: -noq, no -c)",
               extension);
}
