// Notes the images that one of Assimp's materials uses, and how each lies on the surface.
#pragma once

#include "formats/import/importer.h"

#include <assimp/material.h>

typedef struct gr_material_reader {
    gr_importer *importer;
    const struct aiMaterial *source;
    gr_material *material;
    gr_uv_plan *uv_plan;
} gr_material_reader;

// The kinds of Assimp's texture that make up one of ours, as gr_texture_recipe has them.
typedef struct gr_texture_kinds {
    enum aiTextureType image, green, blue, alpha;
    bool replaces_color, may_be_heights;
} gr_texture_kinds;

// The key is one of Assimp's macros, which stand for three arguments.
static inline float gr_material_number(const struct aiMaterial *source, const char *key, unsigned type,
                                       unsigned index, float fallback) {
    float value;
    unsigned count = 1;
    bool given = aiGetMaterialFloatArray(source, key, type, index, &value, &count) == aiReturn_SUCCESS;
    return given && gr_finite(value) ? value : fallback;
}

static inline int gr_material_integer(const struct aiMaterial *source, const char *key, unsigned type,
                                      unsigned index) {
    int value = 0;
    unsigned count = 1;
    bool given = aiGetMaterialIntegerArray(source, key, type, index, &value, &count) == aiReturn_SUCCESS;
    return given ? value : 0;
}

static inline const char *gr_material_text(const gr_material_reader *from, const char *key, unsigned type,
                                           unsigned index) {
    struct aiString text;
    bool given = aiGetMaterialString(from->source, key, type, index, &text) == aiReturn_SUCCESS;
    return given ? gr_arena_string(from->importer->scratch, text.data) : "";
}

// Fills a slot of the material, if the source has a texture of any of those kinds.
void gr_import_texture(const gr_material_reader *from, gr_texture_slot slot, gr_texture_kinds kinds);

// Warns of the maps that a metallic-roughness material has no place for.
void gr_report_unused_maps(const gr_material_reader *from);
