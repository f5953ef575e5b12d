// The arrays of a gr_mesh that have an item for each vertex. Code that copies, compares, stores or uploads
// vertices goes through this table, so a new attribute is a member and a row.
#pragma once

#include <grouser/model.h>

#include "base/common.h"

typedef enum gr_coding {
    GR_CODING_GRID,      // floats; stored as an exponent, and an integer for each
    GR_CODING_DIRECTION, // a unit vector; stored on the octahedron, with a third integer for a tangent's sign
    GR_CODING_WORD,      // small integers; stored four bytes to an integer
} gr_coding;

typedef struct gr_vertex_attribute {
    uint32_t bit;    // among GR_MESH_*; 0 for positions
    uint32_t offset; // of its array's pointer in a gr_mesh
    uint32_t words;  // in an item
    gr_coding coding;
} gr_vertex_attribute;

enum { GR_ATTRIBUTE_COUNT = 5 + GR_MAX_UV_SETS + GR_MAX_WEIGHT_SETS };

// In the order that they are stored, with positions first.
extern const gr_vertex_attribute gr_vertex_attributes[GR_ATTRIBUTE_COUNT];

#define GR_FOR_ATTRIBUTES(name) \
    for (const gr_vertex_attribute *(name) = gr_vertex_attributes; \
         (name) < gr_vertex_attributes + GR_ATTRIBUTE_COUNT; (name)++)

static inline size_t gr_item_size(const gr_vertex_attribute *attribute) {
    return attribute->words * sizeof(uint32_t);
}

static inline void *gr_array_of(const gr_mesh *mesh, const gr_vertex_attribute *attribute) {
    void *array;
    memcpy(&array, (const uint8_t *)mesh + attribute->offset, sizeof array);
    return array;
}

static inline void gr_set_array(gr_mesh *mesh, const gr_vertex_attribute *attribute, void *array) {
    memcpy((uint8_t *)mesh + attribute->offset, &array, sizeof array);
}

// Its GR_MESH_* bits, by which arrays it has.
uint32_t gr_attributes_of(const gr_mesh *mesh);
