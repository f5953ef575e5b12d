// The tables that say how structs are stored. One row serves the writer, the reader and validation.
//
// A record is its length in bytes and then its fields in the order of their rows. A reader skips whatever
// follows the fields that it knows, so a later version can append a row and older readers still work.
// Such a row is marked `later`, so that the packs which were stored without it still open.
#pragma once

#include "formats/pack/layout.h"

typedef enum gr_field_kind {
    GR_FIELD_BYTES,    // each within the range
    GR_FIELD_INTEGERS, // of 32 bits, read as signed, each within the range
    GR_FIELD_INDICES,  // the same, from the range's minimum to below the count of the scope
    GR_FIELD_FLOATS,   // each within the range
    GR_FIELD_ROTATION,
    GR_FIELD_DOUBLE,
    GR_FIELD_TEXT,
    GR_FIELD_RECORD,  // a struct within the struct
    GR_FIELD_POINTER, // to one struct
    GR_FIELD_LIST,    // a pointer and a count within the range; it sets the count of the scope
    GR_FIELD_BLOCK,   // an array of plain data, used where it lies; an earlier field is its count
    GR_FIELD_SURFACE, // a shape whose data has a section of its own
    GR_FIELD_EFFECTS, // an optional pointer, whose record is in libgrouser-effects; `scope` says which
} gr_field_kind;

// What an index counts. Its list comes earlier in the tables, or encloses it.
typedef enum gr_scope {
    GR_SCOPE_NONE,
    GR_SCOPE_SECTIONS,
    GR_SCOPE_MODELS,
    GR_SCOPE_NODES,
    GR_SCOPE_TEXTURES,
    GR_SCOPE_MATERIALS,
    GR_SCOPE_MESHES,
    GR_SCOPE_WHEELS,
    GR_SCOPE_POINTS,
    GR_SCOPE_COLLIDERS,
    GR_SCOPE_SCRIPTS,
    GR_SCOPE_PREFABS,
    GR_SCOPE_ENTITIES,
    GR_SCOPE_COUNT,
} gr_scope;

typedef struct gr_record gr_record;

typedef struct gr_field {
    char name[19]; // in place, since a pointer would need a relocation; it may fill the array
    gr_field_kind kind : 8;
    uint16_t offset;
    uint16_t size;                      // of the member, or of one item of a block
    uint16_t count_offset, rows_offset; // a block has count * rows items, if it has rows
    uint8_t scope;
    uint8_t when;  // if not 0, the field is there only when the record's first field has this value
    bool optional; // a pointer or block may be NULL
    bool later;    // the record may end before it, and then it is zero
    float min, max;
    const gr_record *record;
} gr_field;

struct gr_record {
    const gr_field *fields;
    uint32_t field_count;
    uint32_t size;
    bool nests; // it may hold itself
    // Checks what ranges cannot, and fills in what follows from the rest. May be NULL.
    gr_status (*finish)(void *object, gr_error *error);
};

enum { GR_EFFECTS_OF_SCENE, GR_EFFECTS_OF_ENTITY, GR_EFFECTS_OWNER_COUNT };

// Loads those of a scene's sections that only effects use, once its record has been read.
typedef gr_status gr_bulk_loader(gr_pack *pack, uint32_t scene, uint32_t sections, gr_error *error);

struct gr_effect_records {
    const gr_record *of[GR_EFFECTS_OWNER_COUNT];
    gr_bulk_loader *load_bulk;
};

extern const gr_record gr_directory_record, gr_model_record, gr_model_colliders_record, gr_scene_record,
    gr_scene_colliders_record, gr_shape_record, gr_collider_record, gr_hull_record, gr_mesh_tree_record,
    gr_heightfield_record, gr_plain_mesh_record, gr_texture_record, gr_named_number_record, gr_rig_record,
    gr_skeleton_record;

static inline uint32_t gr_u32_at(const void *bytes, size_t offset) {
    uint32_t value;
    memcpy(&value, (const uint8_t *)bytes + offset, sizeof value);
    return value;
}

static inline bool gr_field_applies(const gr_field *field, const void *object) {
    return !field->when || field->when == gr_u32_at(object, 0);
}

static inline uint64_t gr_block_size(const gr_field *field, const void *object) {
    uint64_t rows = field->rows_offset ? gr_u32_at(object, field->rows_offset) : 1;
    return rows * gr_u32_at(object, field->count_offset) * field->size;
}

// From the start of the section.
static inline size_t gr_block_alignment(const gr_field *field) {
    return field->size % GR_PLAIN_ALIGNMENT == 0 ? GR_PLAIN_ALIGNMENT : 4;
}
