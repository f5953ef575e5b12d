// The one place where a glTF's bytes become numbers: of any component type, normalised or not, interleaved,
// sparse or with no view at all.
#include "formats/gltf/read/read.h"

enum { BYTE = 5120, UNSIGNED_BYTE, SHORT, UNSIGNED_SHORT, UNSIGNED_INT = 5125, FLOAT };

// No accessor of a model within the limits has more rows.
enum { MAX_ROWS = 3 * GR_MAX_TRIANGLES };

// Rows of components in a view.
typedef struct row_run {
    const uint8_t *data;
    uint32_t type, width;
    size_t stride;
} row_run;

// Where numbers go: one of the two lists.
typedef struct destination {
    float *floats;
    uint32_t *integers;
    double unit;
} destination;

static size_t component_size(uint32_t type) {
    return type == BYTE || type == UNSIGNED_BYTE     ? 1
           : type == SHORT || type == UNSIGNED_SHORT ? 2
           : type == UNSIGNED_INT || type == FLOAT   ? 4
                                                     : 0;
}

static uint32_t component_bits(const row_run *run, size_t row, size_t column) {
    size_t size = component_size(run->type);
    const uint8_t *at = run->data + row * run->stride + column * size;
    return at[0] | (size > 1 ? (uint32_t)at[1] << 8 : 0) |
           (size > 2 ? (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24 : 0);
}

static float component_value(uint32_t type, uint32_t bits, double unit) {
    float value;
    memcpy(&value, &bits, sizeof value);
    double whole = type == BYTE ? (double)(int8_t)bits : type == SHORT ? (double)(int16_t)bits : (double)bits;
    return type == FLOAT ? value : unit == 1.0 ? (float)whole : (float)fmax(whole / unit, -1.0);
}

uint32_t gr_gltf_width(const gr_gltf *gltf, const json_t *accessor) {
    static const char *const types[] = {
        [1] = "SCALAR", [2] = "VEC2", [3] = "VEC3", [4] = "VEC4", [16] = "MAT4"};
    const char *type = gr_gltf_text(gltf, accessor, "type", "");
    uint32_t width = GR_COUNT(types) - 1;
    while (width && !(types[width] && !strcmp(types[width], type))) {
        width--;
    }
    return width;
}

double gr_gltf_unit(const gr_gltf *gltf, const json_t *accessor) {
    uint32_t type = gr_gltf_size(gltf, accessor, "componentType", 0);
    size_t bits = 8 * component_size(type) - (type == BYTE || type == SHORT);
    bool normalized = json_is_true(json_object_get(accessor, "normalized")) && bits && type != FLOAT;
    return normalized ? (double)(((uint64_t)1 << bits) - 1) : 1.0;
}

// The rows that an object's `bufferView` and `byteOffset` pick. They have no data if they do not fit.
static row_run open_run(const gr_gltf *gltf, const json_t *object, uint32_t type, uint32_t width,
                        size_t count) {
    const json_t *index = json_object_get(object, "bufferView");
    gr_bytes view = gr_gltf_view(gltf, index);
    uint64_t row_size = component_size(type) * width;
    uint64_t stride = gr_gltf_size(gltf, gr_gltf_item(gltf, "bufferViews", index), "byteStride", 0);
    uint64_t offset = gr_gltf_size(gltf, object, "byteOffset", 0);
    stride = stride ? stride : row_size;
    if (!view.data || !row_size || stride < row_size ||
        offset + (count ? (count - 1) * stride + row_size : 0) > view.size) {
        gr_refuse(gltf->reader,
                  "an accessor is out of range of its buffer view, or of no known type; export it again");
        return (row_run){0};
    }
    return (row_run){view.data + offset, type, width, stride};
}

static void copy_row(const row_run *run, size_t from, const destination *out, size_t to) {
    for (size_t i = 0; i < run->width; i++) {
        uint32_t bits = component_bits(run, from, i);
        if (out->floats) {
            out->floats[to * run->width + i] = component_value(run->type, bits, out->unit);
        } else if (out->integers) {
            out->integers[to * run->width + i] = bits;
        }
    }
}

static void apply_sparse(const gr_gltf *gltf, const json_t *sparse, uint32_t type, uint32_t width,
                         uint32_t row_count, const destination *out) {
    uint32_t count = gr_gltf_size(gltf, sparse, "count", 0);
    const json_t *indices = json_object_get(sparse, "indices");
    row_run rows = open_run(gltf, indices, gr_gltf_size(gltf, indices, "componentType", 0), 1, count);
    row_run values = open_run(gltf, json_object_get(sparse, "values"), type, width, count);
    for (uint32_t i = 0; i < count && rows.data && values.data; i++) {
        uint32_t row = component_bits(&rows, i, 0);
        if (row >= row_count) {
            gr_refuse(gltf->reader, "a sparse accessor's index is out of range; export it again");
            return;
        }
        copy_row(&values, i, out, row);
    }
}

// Returns the number of rows.
static uint32_t decode(const gr_gltf *gltf, const json_t *accessor, uint32_t width, bool integers,
                       destination *out) {
    uint32_t type = gr_gltf_size(gltf, accessor, "componentType", 0);
    uint32_t count = gr_gltf_size(gltf, accessor, "count", 0);
    if (count > MAX_ROWS) {
        gr_refuse(gltf->reader, "an accessor is past the limit of %d rows; simplify its mesh", MAX_ROWS);
    }
    row_run run =
        json_object_get(accessor, "bufferView") ? open_run(gltf, accessor, type, width, count) : (row_run){0};
    count = gltf->reader->failed ? 0 : count;
    *out = (destination){.unit = gr_gltf_unit(gltf, accessor)};
    if (integers) {
        out->integers = gr_new(gltf->reader->arena, uint32_t, count);
    } else {
        out->floats = gr_new(gltf->reader->arena, float, (size_t)count *width);
    }
    for (uint32_t row = 0; run.data && row < count; row++) {
        copy_row(&run, row, out, row);
    }
    const json_t *sparse = json_object_get(accessor, "sparse");
    if (sparse) {
        apply_sparse(gltf, sparse, type, width, count, out);
    }
    return count;
}

static const json_t *find_accessor(const gr_gltf *gltf, const json_t *index, uint32_t least, uint32_t most) {
    const json_t *accessor = gr_gltf_item(gltf, "accessors", index);
    uint32_t width = gr_gltf_width(gltf, accessor);
    if (accessor && (width < least || width > most)) {
        gr_refuse(gltf->reader, "accessor %u is of the wrong type for its use; export it again",
                  gr_gltf_index(index));
        return NULL;
    }
    return accessor;
}

gr_source_attribute gr_gltf_floats(const gr_gltf *gltf, const json_t *index, uint32_t least, uint32_t most) {
    const json_t *accessor = find_accessor(gltf, index, least, most);
    if (!accessor) {
        return (gr_source_attribute){0};
    }
    gr_source_attribute *known = &gltf->accessors[gr_gltf_index(index)];
    if (!known->values) {
        destination out;
        known->width = gr_gltf_width(gltf, accessor);
        known->count = decode(gltf, accessor, known->width, false, &out);
        known->values = out.floats;
    }
    return *known;
}

const uint32_t *gr_gltf_indices(const gr_gltf *gltf, const json_t *index, uint32_t *count) {
    const json_t *accessor = find_accessor(gltf, index, 1, 1);
    destination out = {0};
    *count = accessor ? decode(gltf, accessor, 1, true, &out) : 0;
    return out.integers;
}
