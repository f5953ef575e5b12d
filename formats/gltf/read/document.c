// The container, the JSON and the buffers of a glTF file.
#include "formats/gltf/read/read.h"

#include "compile/path.h"
#include "formats/gltf/gltf.h"
#include "formats/json.h"

#include <meshoptimizer.h>

enum { GLB_HEADER = 12, CHUNK_HEADER = 8, WIDEST_MESHOPT_ROW = 256 };

// Beside those of materials. An AVIF or Basis image is not read, but that costs only its texture.
static const char *const known_extensions[] = {
    "EXT_mesh_gpu_instancing", "EXT_meshopt_compression",    "EXT_texture_avif",      "EXT_texture_webp",
    "KHR_texture_basisu",      "KHR_draco_mesh_compression", "KHR_lights_punctual",   "KHR_mesh_quantization",
    "KHR_meshopt_compression", "KHR_node_visibility",        "KHR_texture_transform", "MSFT_texture_dds"};

static bool refuse_member(const gr_gltf *gltf, const char *key, const char *kind) {
    return gr_refuse(gltf->reader, "a \"%s\" in it is not %s, as glTF needs; export it again", key, kind);
}

static bool is_below(const json_t *value, double limit) {
    double number = json_number_value(value);
    return json_is_number(value) && number >= 0.0 && number < limit && number == floor(number);
}

json_t *gr_gltf_item(const gr_gltf *gltf, const char *list, const json_t *index) {
    if (index && !is_below(index, (double)gr_gltf_count(gltf, list))) {
        gr_refuse(gltf->reader, "an index into its %s is %s; export it again", list,
                  json_is_number(index) ? "out of range" : "not a number");
    }
    return index && !gltf->reader->failed
               ? json_array_get(json_object_get(gltf->root, list), gr_gltf_index(index))
               : NULL;
}

double gr_gltf_number(const gr_gltf *gltf, const json_t *object, const char *key, double fallback) {
    const json_t *value = json_object_get(object, key);
    return value && (json_is_number(value) || refuse_member(gltf, key, "a number")) ? json_number_value(value)
                                                                                    : fallback;
}

uint32_t gr_gltf_size(const gr_gltf *gltf, const json_t *object, const char *key, uint32_t fallback) {
    const json_t *value = json_object_get(object, key);
    bool given = value && (is_below(value, UINT32_MAX) || refuse_member(gltf, key, "a whole number"));
    return given ? gr_gltf_index(value) : fallback;
}

const char *gr_gltf_text(const gr_gltf *gltf, const json_t *object, const char *key, const char *fallback) {
    const json_t *value = json_object_get(object, key);
    bool given = value && !json_is_null(value) && (json_is_string(value) || refuse_member(gltf, key, "text"));
    return given ? json_string_value(value) : fallback;
}

bool gr_gltf_numbers(const gr_gltf *gltf, const json_t *object, const char *key, double *numbers,
                     size_t count) {
    const json_t *list = json_object_get(object, key);
    bool sound = json_array_size(list) == count;
    for (size_t i = 0; sound && i < count; i++) {
        sound = json_is_number(json_array_get(list, i));
    }
    for (size_t i = 0; sound && i < count; i++) {
        numbers[i] = json_number_value(json_array_get(list, i));
    }
    return list &&
           (sound || refuse_member(gltf, key, gr_arena_format(gltf->reader->arena, "%zu numbers", count)));
}

bool gr_gltf_data_uri(const gr_gltf *gltf, const char *uri, gr_bytes *bytes) {
    if (strncmp(uri, "data:", 5) != 0) {
        return false;
    }
    const char *mark = strstr(uri, ";base64,");
    const char *digits = mark ? mark + strlen(";base64,") : "";
    gr_text decoded = {.arena = gltf->reader->arena};
    if (!mark || !gr_decode_base64(digits, strlen(digits), &decoded)) {
        refuse_member(gltf, "uri", "base64");
    }
    *bytes = (gr_bytes){(uint8_t *)decoded.data, decoded.size};
    return true;
}

gr_bytes gr_read_gltf_buffer(gr_model_reader *reader, const char *uri) {
    const char *folder = gr_path_folder(reader->arena, reader->source->path);
    const char *name = gr_path_from_uri(reader->arena, uri);
    gr_strings found = gr_seek_file(reader->files, gr_path_join(reader->arena, folder, name));
    // Some exporters do not encode a name that has a % of its own.
    if (!found.count && strcmp(name, uri) != 0) {
        found = gr_seek_file(reader->files, gr_path_join(reader->arena, folder, uri));
    }
    gr_bytes bytes = {0};
    gr_error error;
    if (found.count > 1) {
        gr_refuse(reader, "both %s and %s could be its buffer; remove one", found.items[0], found.items[1]);
    } else if (!found.count) {
        gr_refuse(reader, "its buffer '%s' is missing; put it in %s", name, folder);
    } else if (gr_read_named_file(reader->files, reader->source->path, found.items[0], reader->arena, &bytes,
                                  &error) != GR_OK) {
        gr_refuse(reader, "%s: %s", found.items[0], error.message);
    }
    return bytes;
}

// The bytes that an object's `buffer`, `byteOffset` and `byteLength` pick.
static gr_bytes read_span(const gr_gltf *gltf, const json_t *object) {
    const json_t *index = json_object_get(object, "buffer");
    const json_t *buffer = gr_gltf_item(gltf, "buffers", index);
    gr_bytes *whole = buffer ? &gltf->buffers[gr_gltf_index(index)] : &(gr_bytes){0};
    const char *uri = gr_gltf_text(gltf, buffer, "uri", NULL);
    if (buffer && !whole->data && !(uri && gr_gltf_data_uri(gltf, uri, whole))) {
        *whole = uri ? gr_read_gltf_buffer(gltf->reader, uri) : gr_gltf_index(index) ? *whole : gltf->binary;
    }
    size_t offset = gr_gltf_size(gltf, object, "byteOffset", 0);
    size_t size = gr_gltf_size(gltf, object, "byteLength", 0);
    if (gltf->reader->failed || !whole->data || offset > whole->size || size > whole->size - offset) {
        gr_refuse(gltf->reader, "a buffer view is out of range of its buffer; is the file cut short?");
        return (gr_bytes){0};
    }
    return (gr_bytes){whole->data + offset, size};
}

static bool undo_filter(const char *filter, uint8_t *rows, size_t count, size_t stride) {
    if (!strcmp(filter, "OCTAHEDRAL") && (stride == 4 || stride == 8)) {
        meshopt_decodeFilterOct(rows, count, stride);
    } else if (!strcmp(filter, "QUATERNION") && stride == 8) {
        meshopt_decodeFilterQuat(rows, count, stride);
    } else if (!strcmp(filter, "EXPONENTIAL") && stride % 4 == 0) {
        meshopt_decodeFilterExp(rows, count, stride);
    } else {
        return !strcmp(filter, "NONE");
    }
    return true;
}

static gr_bytes decompress(const gr_gltf *gltf, const json_t *compression) {
    gr_bytes packed = read_span(gltf, compression);
    size_t count = gr_gltf_size(gltf, compression, "count", 0);
    size_t stride = gr_gltf_size(gltf, compression, "byteStride", 0);
    const char *mode = gr_gltf_text(gltf, compression, "mode", "");
    const char *filter = gr_gltf_text(gltf, compression, "filter", "NONE");
    bool attributes = !strcmp(mode, "ATTRIBUTES");
    bool triangles = !strcmp(mode, "TRIANGLES");
    // meshoptimizer asserts all this.
    bool ok = packed.data && stride && (uint64_t)count * stride <= GR_MAX_FILE_SIZE &&
              (attributes
                   ? stride % 4 == 0 && stride <= WIDEST_MESHOPT_ROW
                   : (stride == 2 || stride == 4) && (triangles ? count % 3 == 0 : !strcmp(mode, "INDICES")));
    uint8_t *rows = gr_new(gltf->reader->arena, uint8_t, ok ? count * stride : 0);
    int (*decode)(void *, size_t, size_t, const unsigned char *, size_t) =
        attributes  ? meshopt_decodeVertexBuffer
        : triangles ? meshopt_decodeIndexBuffer
                    : meshopt_decodeIndexSequence;
    if (!ok || decode(rows, count, stride, packed.data, packed.size) != 0 ||
        !undo_filter(filter, rows, count, stride)) {
        gr_refuse(gltf->reader,
                  "a meshopt_compression view (%s, filter %s) is damaged, or newer than this build's "
                  "meshoptimizer; export it again, with EXT_meshopt_compression or with none",
                  mode, filter);
        return (gr_bytes){0};
    }
    return (gr_bytes){rows, count * stride};
}

gr_bytes gr_gltf_view(const gr_gltf *gltf, const json_t *index) {
    const json_t *view = gr_gltf_item(gltf, "bufferViews", index);
    if (!view) {
        return (gr_bytes){0};
    }
    gr_bytes *bytes = &gltf->views[gr_gltf_index(index)];
    const json_t *compression = gr_gltf_extension(view, "EXT_meshopt_compression");
    compression = compression ? compression : gr_gltf_extension(view, "KHR_meshopt_compression");
    if (!bytes->data) {
        *bytes = compression ? decompress(gltf, compression) : read_span(gltf, view);
    }
    return *bytes;
}

static uint32_t word_at(const uint8_t *at) {
    return at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

// Returns the JSON.
static gr_bytes split_glb(gr_gltf *gltf, gr_bytes file) {
    gr_bytes text = {file.data, 0};
    for (size_t at = GLB_HEADER; at + CHUNK_HEADER <= file.size && !gltf->binary.data;) {
        const uint8_t *header = file.data + at;
        gr_bytes chunk = {file.data + at + CHUNK_HEADER,
                          GR_MIN((size_t)word_at(header), file.size - at - CHUNK_HEADER)};
        text = at == GLB_HEADER ? chunk : text;
        gltf->binary = memcmp(header + 4, "BIN", 4) ? gltf->binary : chunk;
        at += CHUNK_HEADER + chunk.size;
    }
    return text;
}

static void check_requirements(const gr_gltf *gltf) {
    const char *version = gr_gltf_text(gltf, json_object_get(gltf->root, "asset"), "version", "2.0");
    if (version[0] != '2' || gr_is_digit(version[1])) {
        gr_refuse(gltf->reader, "it is glTF %s; export it as glTF 2.0", version);
    }
    const json_t *required = json_object_get(gltf->root, "extensionsRequired");
    for (size_t i = 0; i < json_array_size(required); i++) {
        const char *name = json_string_value(json_array_get(required, i));
        bool known = !name || gr_is_gltf_material_extension(name);
        for (size_t k = 0; !known && k < GR_COUNT(known_extensions); k++) {
            known = !strcmp(name, known_extensions[k]);
        }
        if (!known) {
            gr_refuse(gltf->reader, "it requires the extension %s, which cannot be read; export it without",
                      name);
        }
    }
}

static bool is_glb(gr_bytes file) { return file.size >= GLB_HEADER && gr_starts_with(file, GR_GLB_MAGIC); }

static bool parse(gr_model_reader *reader, gr_bytes file, gr_gltf *gltf) {
    *gltf = (gr_gltf){.reader = reader};
    bool binary = is_glb(file);
    gr_bytes text = binary ? split_glb(gltf, file) : file;
    if (!binary && !gr_open_text(reader, reader->source->path, &text)) {
        return false;
    }
    json_error_t error;
    json_t *root = json_loadb((const char *)text.data, text.size,
                              JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &error);
    if (!root) {
        gr_location location = {reader->source->path, binary ? 0 : (uint32_t)error.line,
                                binary ? 0 : (uint32_t)error.column};
        return gr_refuse_at(reader, location,
                            "this is not the UTF-8 JSON that glTF needs: %s; export it again", error.text);
    }
    gltf->root = gr_json_owned(reader->arena, root);
    return true;
}

// Version 1.0 has Phong materials, which Assimp writes both as plain ones and as specular-glossiness, where a
// highlight would pass for metal.
static void keep_plain_materials(const gr_gltf *gltf) {
    for (size_t i = 0; i < gr_gltf_count(gltf, "materials"); i++) {
        json_object_del(json_array_get(json_object_get(gltf->root, "materials"), i), "extensions");
    }
}

bool gr_open_gltf(gr_model_reader *reader, gr_bytes file, gr_gltf *gltf) {
    if (!parse(reader, file, gltf)) {
        return false;
    }
    // Version 1.0 has maps where 2.0 has lists.
    if (json_is_object(json_object_get(gltf->root, "meshes"))) {
        if (json_object_size(json_object_get(gltf->root, "animations"))) {
            gr_warn(reader->diagnostics, GR_WARNING_ANIMATION, gr_in_file(reader->source->path),
                    "the clips of a glTF 1.0 file are dropped; export it as glTF 2.0");
        }
        gr_bytes converted = gr_convert_gltf1(
            reader, is_glb(file) ? file : gr_bytes_of(reader->arena, (const char *)file.data), is_glb(file));
        if (reader->failed || !parse(reader, converted, gltf)) {
            return false;
        }
        keep_plain_materials(gltf);
    }
    gr_arena *arena = reader->arena;
    gltf->buffers = gr_new(arena, gr_bytes, gr_gltf_count(gltf, "buffers"));
    gltf->views = gr_new(arena, gr_bytes, gr_gltf_count(gltf, "bufferViews"));
    gltf->images = gr_new(arena, gr_bytes, gr_gltf_count(gltf, "images"));
    gltf->accessors = gr_new(arena, gr_source_attribute, gr_gltf_count(gltf, "accessors"));
    gltf->meshes = gr_new(arena, gr_gltf_mesh, gr_gltf_count(gltf, "meshes"));
    gltf->materials = gr_new(arena, uint32_t, gr_gltf_count(gltf, "materials"));
    check_requirements(gltf);
    return !reader->failed;
}
