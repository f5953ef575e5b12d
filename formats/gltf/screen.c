#include "formats/gltf/screen.h"

#include <jansson.h>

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
    const char *extension = unreadable_extension(document);
    json_decref(document);
    return !extension ||
           gr_report_error(
               diagnostics, gr_in_file(path),
               "its geometry uses %s, which cannot be read; export it without (gltfpack: -noq, no -c)",
               extension);
}
