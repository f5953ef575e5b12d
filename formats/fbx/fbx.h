// What the files of the FBX reader share. A file is a tree of records, in text or binary. Some records are
// objects, which a list of connections joins into a graph: a model has its geometry, materials and child
// models as sources, a geometry its deformers, a material its textures.
#pragma once

#include "formats/import/curve.h"

// records.c, binary.c and ascii.c

typedef enum gr_fbx_kind {
    GR_FBX_NUMBER,
    GR_FBX_TEXT,         // or raw bytes
    GR_FBX_ASCII_ARRAY,  // numbers and commas, not yet parsed
    GR_FBX_BINARY_ARRAY, // not yet inflated
} gr_fbx_kind;

typedef struct gr_fbx_value {
    gr_fbx_kind kind;
    char element; // of a binary array: the letter of its type
    bool deflated;
    double number;
    int64_t integer; // an id needs all its bits; of a binary array, its length
    const char *data;
    size_t size;
} gr_fbx_value;

typedef struct gr_fbx_record {
    const char *name;
    GR_ARRAY(gr_fbx_value) values;
    const struct gr_fbx_record *child, *next;
} gr_fbx_record;

typedef struct gr_fbx_file {
    gr_model_reader *reader;
    gr_fbx_record root;
    uint32_t version; // 7400 is FBX 7.4; 0 if the file does not say
    bool binary, big_endian;
} gr_fbx_file;

// Records nest three or four deep in real files.
enum { GR_FBX_MAX_DEPTH = 32 };

enum { GR_FBX_OLDEST_VERSION = 7000 };

bool gr_is_binary_fbx(gr_bytes bytes);
void gr_parse_binary_fbx(gr_fbx_file *file, gr_bytes bytes);
void gr_parse_ascii_fbx(gr_fbx_file *file, gr_bytes bytes);

// These return NULL if the array is damaged.
double *gr_fbx_binary_array(const gr_fbx_file *file, gr_arena *arena, const gr_fbx_value *array,
                            uint32_t *count);
double *gr_fbx_ascii_array(gr_arena *arena, const gr_fbx_value *array, uint32_t *count);

// All below take a NULL record as an empty one.

const gr_fbx_record *gr_fbx_child(const gr_fbx_record *record, const char *name);

// The next record of the same name, under the same parent.
const gr_fbx_record *gr_fbx_sibling(const gr_fbx_record *record);

// "" if the value is not text. Raw bytes end at their first NUL.
const char *gr_fbx_text(const gr_fbx_record *record, uint32_t index);

double gr_fbx_number(const gr_fbx_record *record, uint32_t index, double fallback);

// The numbers of the record's child of that name. With none, the count is 0.
double *gr_fbx_doubles(const gr_fbx_file *file, gr_arena *arena, const gr_fbx_record *record,
                       const char *name, uint32_t *count);
float *gr_fbx_floats(const gr_fbx_file *file, const gr_fbx_record *record, const char *name, uint32_t *count);

// As two's complement, so that -1 is GR_ABSENT.
uint32_t *gr_fbx_integers(const gr_fbx_file *file, const gr_fbx_record *record, const char *name,
                          uint32_t *count);

// objects.c

typedef struct gr_fbx_link {
    struct gr_fbx_object *object;
    const char *property; // of the destination, or ""
} gr_fbx_link;

typedef struct gr_fbx_object {
    const gr_fbx_record *record;
    const gr_fbx_record *properties, *defaults; // its own, and its template's
    const char *kind, *type, *name;             // such as Model, Mesh and hull
    GR_ARRAY(gr_fbx_link) sources;
    bool has_parent;
    const char *hidden_layer;   // of a model that is on one
    int32_t made;               // the source's node, mesh or material, once it has been read; else GR_NONE
    gr_bytes content;           // of an embedded image, once it has been read
    const float *morph_weights; // of a geometry, likewise
} gr_fbx_object;

typedef struct gr_fbx {
    gr_fbx_file file;
    gr_model_reader *reader;
    gr_fbx_object *objects; // the root first
    uint32_t object_count;
    gr_fbx_object settings;
    bool by_blender;
    bool inverts_tiling;  // as Blender does from 2.80 on: a texture that repeats twice has a Scaling of 0.5
    gr_name_map embedded; // the videos that hold their images, by their files' paths
} gr_fbx;

bool gr_open_fbx(gr_model_reader *reader, gr_bytes bytes, gr_fbx *fbx);

// A NULL type is any.
bool gr_fbx_is(const gr_fbx_object *object, const char *kind, const char *type);

// The first such source from `*next` on, which then moves past it. NULL if there is none.
gr_fbx_object *gr_fbx_next_source(const gr_fbx_object *object, const char *kind, const char *type,
                                  uint32_t *next);

static inline gr_fbx_object *gr_fbx_source(const gr_fbx_object *object, const char *kind, const char *type) {
    return gr_fbx_next_source(object, kind, type, &(uint32_t){0});
}

// A property's values start at this one of its record's.
enum { GR_FBX_PROPERTY_VALUE = 4 };

// The object's own, or else its template's. Letter case is ignored.
const gr_fbx_record *gr_fbx_property(const gr_fbx_object *object, const char *name);

double gr_fbx_scalar(const gr_fbx_object *object, const char *name, double fallback);
gr_dvec3 gr_fbx_vector(const gr_fbx_object *object, const char *name, double fallback);

// Of the image that a texture or a video names: the path to seek it by, and what tells it from any other.
const char *gr_fbx_file_path(const gr_fbx_object *object);
const char *gr_fbx_file_key(const gr_fbx *fbx, const gr_fbx_object *object);

// transform.c

// R is a rotation and S a scale; capitals are the parent's.
enum { GR_FBX_INHERIT_RRSS, GR_FBX_INHERIT_RSRS, GR_FBX_INHERIT_RRS };

// The properties that place a model in its parent.
typedef struct gr_fbx_transform {
    gr_dvec3 translation, rotation, scale;
    gr_dvec3 rotation_offset, rotation_pivot, scale_offset, scale_pivot;
    const char *order; // of the rotation's axes
    gr_affine before, after;
    double inherit;
} gr_fbx_transform;

// A model's world transform is `unscaled` after `scale`, of which `inherited` came from above.
typedef struct gr_fbx_placement {
    gr_affine unscaled;
    gr_dvec3 scale, inherited;
} gr_fbx_placement;

gr_fbx_transform gr_read_fbx_transform(const gr_fbx_object *model);
gr_fbx_placement gr_fbx_origin(void);
gr_fbx_placement gr_place_fbx_model(const gr_fbx_transform *own, const gr_fbx_placement *parent,
                                    gr_dvec3 *to_pivot);
gr_affine gr_fbx_world(const gr_fbx_placement *at);

// From a model's geometry to the model.
gr_affine gr_fbx_geometric_transform(const gr_fbx_object *model);

// animations.c

// `models` has the object of each of the source's nodes. Returns whether any take moves each node within its
// parent.
const bool *gr_read_fbx_animations(const gr_fbx *fbx, const gr_fbx_object *const *models);

// curves.c

#define GR_FBX_TICKS_A_SECOND 46186158000.0

gr_source_curve gr_read_fbx_curve(const gr_fbx *fbx, const gr_fbx_record *record);

// carried_skins.c

// In a file from Maya, makes each skin follow its own node too. It comes last, as it adds nodes.
void gr_carry_fbx_skins(const gr_fbx *fbx, const gr_fbx_object *const *models, const bool *moves);

// attachments.c

// Gives a node its camera, its light and its custom properties.
void gr_read_fbx_attachments(const gr_fbx *fbx, const gr_fbx_object *model, gr_source_node *node);

// geometry.c. `node` names the mesh in messages.

uint32_t gr_read_fbx_mesh(const gr_fbx *fbx, gr_fbx_object *geometry, const char *node);

// deformers.c

// Adds the geometry's blend shapes to its mesh, and returns their saved weights.
const float *gr_read_fbx_morphs(const gr_fbx *fbx, const gr_fbx_object *geometry, gr_source_mesh *mesh);

// NULL if it has none. `geometric` is from the geometry's space to its model's. Every node must have been
// made.
const gr_source_skin *gr_read_fbx_skin(const gr_fbx *fbx, const gr_fbx_object *geometry, gr_affine geometric);

// materials.c

#define GR_FBX_DEFAULT_GREY 0.8f

uint32_t gr_read_fbx_material(const gr_fbx *fbx, gr_fbx_object *object);
