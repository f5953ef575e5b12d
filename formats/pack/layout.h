// How a pack is laid out: what its reader and its writer agree on. grouser-pack(5) has the whole of it.
//
// A header and a table are followed by sections. The first section is the directory, which names each model
// and scene and lists the sections that make it up. No other section holds a name or a section's number, so
// linking can copy sections as they are, and equal ones can be shared.
#pragma once

#include <grouser/pack.h>

#include "base/common.h"

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "packs are used in place, which needs a little-endian machine"
#endif

#define GR_PACK_MAGIC "GPACK\r\n\x1a"
#define GR_TAG(a, b, c, d) ((a) | (b) << 8 | (c) << 16 | (d) << 24)

enum {
    GR_TAG_DIRECTORY = GR_TAG('D', 'I', 'R', 'S'),
    GR_TAG_MODEL = GR_TAG('M', 'O', 'D', 'L'),
    GR_TAG_SCENE = GR_TAG('S', 'C', 'E', 'N'),
    GR_TAG_COLLIDERS = GR_TAG('C', 'O', 'L', 'L'),
    GR_TAG_MESH_TREE = GR_TAG('T', 'R', 'E', 'E'),
    GR_TAG_HEIGHTFIELD = GR_TAG('H', 'F', 'L', 'D'),
    GR_TAG_CODED_MESH = GR_TAG('M', 'E', 'S', 'H'),
    GR_TAG_DERIVED_MESH = GR_TAG('D', 'E', 'R', 'V'),
    GR_TAG_PLAIN_MESH = GR_TAG('V', 'E', 'R', 'T'),
    GR_TAG_TEXTURE = GR_TAG('T', 'E', 'X', 'R'),
    GR_TAG_SPLIT_TEXTURE = GR_TAG('B', 'L', 'K', 'S'),
    GR_TAG_SAMPLES = GR_TAG('S', 'M', 'P', 'L'),
};

enum { GR_PACK_UNCOMPRESSED = 1 };
enum { GR_SECTION_REQUIRED = 1, GR_SECTION_ZSTD = 2 };

// Where sections start. Those that are not compressed suit any use in place.
enum { GR_ZSTD_ALIGNMENT = 8, GR_PLAIN_ALIGNMENT = 64 };

enum {
    GR_MAX_PACK_SECTIONS = 1 << 22,
    GR_MAX_PACK_ITEMS = 1 << 24, // in any one list
    GR_MAX_PACK_TRIANGLES = 1 << 27,
    GR_MAX_PACK_TEXTURE_SIDE = 16384,
};

typedef struct gr_pack_header {
    char magic[8];
    uint64_t checksum; // of the rest of the header, and the table
    uint64_t size;
    uint16_t version, flags;
    uint32_t section_count;
} gr_pack_header;

typedef struct gr_table_row {
    uint32_t tag, flags;
    uint64_t offset, stored_size, size;
    uint64_t checksum; // from the end of the section before, so of the padding too
} gr_table_row;

_Static_assert(sizeof(gr_pack_header) == 32 && sizeof(gr_table_row) == 40, "these are stored as they are");

// What a section of split blocks starts with.
typedef struct gr_texture_outline {
    uint32_t format, width, height, mip_count;
} gr_texture_outline;

static inline gr_texture_outline gr_outline_of_texture(const gr_texture *texture) {
    return (gr_texture_outline){texture->format, texture->width, texture->height, texture->mip_count};
}

// A mesh's, texture's, surface's or sound's data.
typedef struct gr_section_use {
    int32_t section;     // GR_NONE for a mesh tree that was dropped
    uint32_t attributes; // of a mesh
    uint32_t base;       // of a derived mesh: an earlier one of the entry's, counted from 1
} gr_section_use;

// A model or a scene.
typedef struct gr_pack_entry {
    const char *name;
    int32_t record, colliders; // sections
    gr_section_use *meshes, *textures;
    gr_section_use *surfaces; // mesh trees and heightfields, in the order that the colliders mention them
    gr_section_use *twins;    // beside the textures, unless none has a twin
    gr_section_use *sounds;   // the samples of each of a scene's
    uint32_t mesh_count, texture_count, surface_count, twin_count, sound_count;
} gr_pack_entry;

typedef struct gr_pack_directory {
    gr_pack_entry *models, *scenes;
    uint32_t model_count, scene_count;
} gr_pack_directory;
