// The coding of meshes: what its encoder and its decoder share.
//
// Triangles go through meshoptimizer's index codec, and vertices follow in the order of their first use.
// Hard edges and UV seams give several vertices the same position, and flat faces the same normal, so each
// attribute starts with a byte for each vertex that says how far back its value was last seen. Only the fresh
// values are stored: as integers on a grid, each as its difference from the one before, and split into planes
// of like bytes. All of it is whole bytes, so zstd finds the parts that a machine repeats, such as its links.
// Decoding is a few passes with no branches, and needs no memory besides its output.
#pragma once

#include <grouser/pack.h>

#include "asset/directions.h"
#include "asset/vertex_attributes.h"

enum { GR_INDEX_CODEC_VERSION = 1, GR_FARTHEST_REPEAT = 255 };

// An exponent says that floats are integers times that power of two; this one, that they are their own bits.
enum { GR_FLOAT_BITS = 127, GR_MIN_EXPONENT = -126, GR_GREATEST_EXPONENT = 64 };

static inline uint32_t gr_integers_in(const gr_vertex_attribute *attribute) {
    return attribute->words - (attribute->coding == GR_CODING_DIRECTION);
}

// Writes to those arrays that are not NULL. False unless the bytes are a valid mesh with these counts.
bool gr_decode_mesh(const uint8_t *data, size_t size, uint32_t attributes, const gr_mesh *into);

// A derived mesh, as a distant level's are, has no vertices of its own. Each names a vertex of a base mesh as
// its source, and takes its attributes from there. Its position may instead be another vertex's, or one of a
// few extra ones. Both numbers are coded as attributes are. Tangents depend on the triangles, and are coded
// as usual.
static const gr_vertex_attribute gr_vertex_number = {.words = 1, .coding = GR_CODING_WORD};

static inline bool gr_is_inherited(const gr_vertex_attribute *attribute) {
    return attribute->bit != GR_MESH_TANGENTS;
}

// As gr_decode_mesh. The base must have each array that `into` has. `room` is for GR_DERIVING_WORDS words for
// each vertex of `into`.
enum { GR_DERIVING_WORDS = 5 };
bool gr_derive_mesh(const uint8_t *data, size_t size, uint32_t attributes, const gr_mesh *base,
                    const gr_mesh *into, uint32_t *room);
