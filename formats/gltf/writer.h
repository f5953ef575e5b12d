// A glTF document that is being written, and its buffer.
#pragma once

#include "base/text.h"
#include "export/export.h"
#include "formats/json.h"

// The numbers that glTF takes from OpenGL.
enum {
    GR_GL_UNSIGNED_BYTE = 5121,
    GR_GL_UNSIGNED_SHORT = 5123,
    GR_GL_UNSIGNED_INT = 5125,
    GR_GL_FLOAT = 5126
};
enum { GR_GL_NO_TARGET = 0, GR_GL_VERTICES = 34962, GR_GL_INDICES = 34963 };

typedef struct gr_gltf_writer {
    gr_arena *arena;
    json_t *document;
    gr_text buffer;
} gr_gltf_writer;

// writer.c

void gr_gltf_set(gr_gltf_writer *self, json_t *object, const char *key, json_t *value);

// Appends to an array of an object, which is made on first use since glTF allows no empty one.
int gr_gltf_append(gr_gltf_writer *self, json_t *object, const char *key, json_t *value);

json_t *gr_gltf_node(const gr_gltf_writer *self, uint32_t index);
void gr_gltf_pad(gr_text *text, char filler);
int gr_gltf_add_view(gr_gltf_writer *self, const void *data, size_t size, int target);

typedef struct gr_gltf_array {
    const void *items;
    size_t count;
    int width, component, target; // the width is 1 to 4, or 16
} gr_gltf_array;

// Adds an accessor, and gives its index to `key` of `user`.
json_t *gr_gltf_add_accessor(gr_gltf_writer *self, json_t *user, const char *key, gr_gltf_array array);

// write_motion.c

void gr_gltf_add_weights(gr_gltf_writer *self, json_t *attributes, const gr_export_weights *weights,
                         uint32_t count);

// The skins and the clips, once the nodes are there.
void gr_gltf_add_motion(gr_gltf_writer *self, const gr_export *from);
