// What the files of the Collada reader share. It reads versions 1.4 and 1.5, bare or zipped.
#pragma once

#include "formats/import/reader.h"

#include <libxml/tree.h>

// archive.c

typedef struct gr_archive gr_archive;

// NULL if the bytes are not a zip file.
gr_archive *gr_open_archive(gr_model_reader *reader, gr_bytes bytes);

// The file at a path from the archive's root, or failing that the only one with its name. It has no data if
// there is none.
gr_bytes gr_read_archived(gr_archive *archive, const char *path);

// The path of the first file with this extension, or NULL.
const char *gr_find_archived(const gr_archive *archive, const char *extension);

// document.c. All of these take a NULL element as an empty one.

typedef struct gr_collada {
    gr_model_reader *reader;
    xmlNode *root;
    gr_archive *archive; // or NULL
    const char *folder;  // of the document, in the archive
    gr_name_map ids;     // "geometry hull", since exporters give one id to elements of different kinds
    GR_ARRAY(xmlNode *) elements;
    gr_name_map materials; // into the source's
    bool by_blender;
} gr_collada;

bool gr_open_collada(gr_model_reader *reader, gr_bytes file, gr_collada *collada);

static inline bool gr_xml_is(const xmlNode *node, const char *name) {
    return node && node->type == XML_ELEMENT_NODE && !strcmp((const char *)node->name, name);
}

xmlNode *gr_xml_child(const xmlNode *element, const char *name);

// The next element of the same name, under the same parent.
xmlNode *gr_xml_sibling(const xmlNode *element);

// The first at any depth of a few.
xmlNode *gr_xml_descendant(const xmlNode *element, const char *name);

// "" if it has none.
const char *gr_xml_attribute(const xmlNode *element, const char *name);

uint32_t gr_xml_count(const xmlNode *element, const char *attribute, uint32_t fallback);

// Without the blanks around it.
const char *gr_xml_text(const gr_collada *collada, const xmlNode *element);

gr_strings gr_xml_words(const gr_collada *collada, const xmlNode *element);
float *gr_xml_floats(const gr_collada *collada, const xmlNode *element, uint32_t *count);

// A negative one is GR_ABSENT.
uint32_t *gr_xml_integers(const gr_collada *collada, const xmlNode *element, uint32_t *count);

// Reads up to `most`, leaves the rest as they are, and returns how many there were.
uint32_t gr_xml_doubles(const gr_collada *collada, const xmlNode *element, double *numbers, uint32_t most);

gr_location gr_xml_location(const gr_collada *collada, const xmlNode *element);

#define gr_refuse_xml(collada, element, ...) \
    gr_refuse_at((collada)->reader, gr_xml_location(collada, element), __VA_ARGS__)

// The element of that kind that "#id", or a bare id, refers to; or NULL.
xmlNode *gr_find_element(const gr_collada *collada, const char *kind, const char *url);

// steps.c

typedef struct gr_collada_step {
    int kind;
    uint32_t size; // 0 for an element that is no step, and moves nothing
    const char *sid;
    double numbers[17];
} gr_collada_step;

gr_collada_step gr_read_collada_step(const gr_collada *collada, const xmlNode *element);
gr_affine gr_collada_transform(const gr_collada_step *step);

// animations.c

// `nodes` has the element of each of the source's nodes.
void gr_read_collada_animations(const gr_collada *collada, const xmlNode *const *nodes);

// attachments.c

// Gives a node its camera, its light and its custom properties.
void gr_read_collada_attachments(const gr_collada *collada, const xmlNode *element, gr_source_node *node);

// geometry.c

// The meshes of a geometry or a morph, which are a run of the source's: one for each list of primitives.
typedef struct gr_collada_meshes {
    uint32_t first;
    gr_strings symbols; // by which an instance binds a material to each
    const float *morph_weights;
} gr_collada_meshes;

// The <source> of an element's <input> with this semantic.
xmlNode *gr_find_input(const gr_collada *collada, const xmlNode *element, const char *semantic);

// Rows of `width` numbers. It has no values if the source is NULL.
gr_source_attribute gr_read_source(const gr_collada *collada, xmlNode *source, uint32_t width);

gr_source_attribute gr_read_positions(const gr_collada *collada, const xmlNode *geometry);

// Reads them anew on each call.
gr_collada_meshes gr_read_geometry(const gr_collada *collada, const xmlNode *geometry);

// The name that a mesh gives to its set of UVs with this number.
static inline const char *gr_collada_set_name(gr_arena *arena, uint32_t number) {
    return gr_arena_format(arena, "set %u", number);
}

// controllers.c

// What a geometry draws, or a controller at the end of its chain. NULL if that is missing.
const gr_collada_meshes *gr_read_controlled(const gr_collada *collada, xmlNode *element);

gr_affine gr_read_bind_shape(const gr_collada *collada, const xmlNode *skin);

// Joints are sought among `nodes`, in each map in turn. NULL, with a warning, if one is missing.
const gr_source_skin *gr_read_collada_skin(const gr_collada *collada, const xmlNode *skin,
                                           gr_affine bind_shape, const gr_name_map *nodes, size_t map_count);

// materials.c

// `binding` is an <instance_material>, or NULL.
uint32_t gr_read_collada_material(gr_collada *collada, const xmlNode *binding, const char *symbol);
