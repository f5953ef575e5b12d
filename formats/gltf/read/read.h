// What the files of the glTF reader share.
#pragma once

#include "formats/import/reader.h"

#include <jansson.h>

// The primitives of one of the document's meshes, which are a run of the source's meshes.
typedef struct gr_gltf_mesh {
    bool read;
    uint32_t first, count;
    uint32_t *materials;
    gr_source_skin *skins; // with influences, and no bones yet
} gr_gltf_mesh;

// Each of the document's buffers, views and so on is read once, when it is first needed.
typedef struct gr_gltf {
    gr_model_reader *reader;
    json_t *root;
    gr_bytes binary; // a GLB's second chunk
    gr_bytes *buffers, *views, *images;
    gr_source_attribute *accessors;
    gr_gltf_mesh *meshes;
    uint32_t *materials; // into the source's, counted from 1
} gr_gltf;

// document.c. A member that is absent gives the fallback, and one of the wrong type refuses the file.

bool gr_open_gltf(gr_model_reader *reader, gr_bytes file, gr_gltf *gltf);

static inline size_t gr_gltf_count(const gr_gltf *gltf, const char *list) {
    return json_array_size(json_object_get(gltf->root, list));
}

static inline json_t *gr_gltf_extension(const json_t *object, const char *name) {
    return json_object_get(json_object_get(object, "extensions"), name);
}

// The item that an index refers to in one of the document's lists. NULL if there is no index, or it is wrong.
json_t *gr_gltf_item(const gr_gltf *gltf, const char *list, const json_t *index);

// The index itself, once gr_gltf_item has accepted it.
static inline uint32_t gr_gltf_index(const json_t *index) { return (uint32_t)json_number_value(index); }

double gr_gltf_number(const gr_gltf *gltf, const json_t *object, const char *key, double fallback);
uint32_t gr_gltf_size(const gr_gltf *gltf, const json_t *object, const char *key, uint32_t fallback);
const char *gr_gltf_text(const gr_gltf *gltf, const json_t *object, const char *key, const char *fallback);

// Leaves the numbers as they are and returns false, unless the member is a list of that many.
bool gr_gltf_numbers(const gr_gltf *gltf, const json_t *object, const char *key, double *numbers,
                     size_t count);

// Whether a URI holds its own bytes, which it then gives.
bool gr_gltf_data_uri(const gr_gltf *gltf, const char *uri, gr_bytes *bytes);

// A file that the document names. It has no data after an error.
gr_bytes gr_read_gltf_buffer(gr_model_reader *reader, const char *uri);

// A buffer view's bytes, after any meshopt compression has been undone.
gr_bytes gr_gltf_view(const gr_gltf *gltf, const json_t *index);

// accessors.c

// An accessor as floats, which must be `least` to `most` to a row. It has no values if there is no index.
gr_source_attribute gr_gltf_floats(const gr_gltf *gltf, const json_t *index, uint32_t least, uint32_t most);

const uint32_t *gr_gltf_indices(const gr_gltf *gltf, const json_t *index, uint32_t *count);

// How many numbers are in a row, or 0 if its type is not one that geometry has.
uint32_t gr_gltf_width(const gr_gltf *gltf, const json_t *accessor);

// What stands for 1 in an accessor's numbers.
double gr_gltf_unit(const gr_gltf *gltf, const json_t *accessor);

// draco.c

// Fills in the accessors of a compressed primitive's attributes, and returns the corners of its triangles.
const uint32_t *gr_decode_draco(const gr_gltf *gltf, const json_t *primitive, const json_t *compression,
                                uint32_t *count);

// version1.c

// As a GLB file of version 2.
gr_bytes gr_convert_gltf1(gr_model_reader *reader, gr_bytes file, bool binary);

// scene.c

gr_affine gr_gltf_transform(const double *translation, const double *rotation, const double *scale);

// animations.c

// `numbers` has the source's node for each of the document's, or GR_NONE.
void gr_read_gltf_animations(const gr_gltf *gltf, const int32_t *numbers);

// attachments.c

// Gives a node its camera, its light and its custom properties.
void gr_read_gltf_attachments(const gr_gltf *gltf, const json_t *given, gr_source_node *node);

// meshes.c

const gr_gltf_mesh *gr_read_gltf_mesh(const gr_gltf *gltf, const json_t *index);

// materials.c

// Into the source's materials. With no index, it is the default one.
uint32_t gr_read_gltf_material(const gr_gltf *gltf, const json_t *index);

bool gr_is_gltf_material_extension(const char *name);
