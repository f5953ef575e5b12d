#include "formats/gltf/writer.h"

void gr_gltf_set(gr_gltf_writer *self, json_t *object, const char *key, json_t *value) {
    if (json_object_set_new(object, key, value)) {
        gr_arena_fail(self->arena);
    }
}

int gr_gltf_append(gr_gltf_writer *self, json_t *object, const char *key, json_t *value) {
    if (!json_object_get(object, key)) {
        json_object_set_new(object, key, json_array());
    }
    json_t *array = json_object_get(object, key);
    if (json_array_append_new(array, value)) {
        gr_arena_fail(self->arena);
    }
    return (int)json_array_size(array) - 1;
}

json_t *gr_gltf_node(const gr_gltf_writer *self, uint32_t index) {
    return json_array_get(json_object_get(self->document, "nodes"), index);
}

void gr_gltf_pad(gr_text *text, char filler) {
    while (text->size % 4) {
        gr_text_append(text, &filler, 1);
    }
}

int gr_gltf_add_view(gr_gltf_writer *self, const void *data, size_t size, int target) {
    json_t *view = json_pack("{si sI sI}", "buffer", 0, "byteOffset", (json_int_t)self->buffer.size,
                             "byteLength", (json_int_t)size);
    int index = gr_gltf_append(self, self->document, "bufferViews", view);
    if (target) {
        gr_gltf_set(self, view, "target", json_integer(target));
    }
    gr_text_append(&self->buffer, data, size);
    gr_gltf_pad(&self->buffer, 0);
    return index;
}

json_t *gr_gltf_add_accessor(gr_gltf_writer *self, json_t *user, const char *key, gr_gltf_array array) {
    static const char *const types[] = {[1] = "SCALAR", "VEC2", "VEC3", "VEC4", [16] = "MAT4"};
    size_t size =
        array.component == GR_GL_UNSIGNED_BYTE ? 1 : (array.component == GR_GL_UNSIGNED_SHORT ? 2 : 4);
    int view = gr_gltf_add_view(self, array.items, array.count * (size_t)array.width * size, array.target);
    json_t *accessor = json_pack("{si si sI ss}", "bufferView", view, "componentType", array.component,
                                 "count", (json_int_t)array.count, "type", types[array.width]);
    gr_gltf_set(self, user, key, json_integer(gr_gltf_append(self, self->document, "accessors", accessor)));
    return accessor;
}
