// What the files of the importer share.
#pragma once

#include "base/dvec3.h"
#include "formats/import/assimp_scene.h"
#include "formats/import/import.h"

// Columns. Double precision keeps a deep hierarchy from adding error of its own.
typedef struct gr_affine {
    gr_dvec3 x, y, z, origin;
} gr_affine;

static inline gr_dvec3 gr_affine_turn(const gr_affine *m, gr_dvec3 v) {
    return gr_dadd(gr_dadd(gr_dscale(m->x, v.x), gr_dscale(m->y, v.y)), gr_dscale(m->z, v.z));
}

static inline gr_dvec3 gr_affine_point(const gr_affine *m, gr_dvec3 p) {
    return gr_dadd(gr_affine_turn(m, p), m->origin);
}

// Makes a set of UVs from one of the source's. Each row multiplies (u, v, 1), with V up the image.
typedef struct gr_uv_change {
    uint32_t source;
    gr_vec3 u, v;
} gr_uv_change;

static inline gr_uv_change gr_no_uv_change(uint32_t set) { return (gr_uv_change){set, {1, 0, 0}, {0, 1, 0}}; }

// The sets of UVs that a material's textures ask for. The others stay as the source has them.
typedef struct gr_uv_plan {
    bool claimed[GR_MAX_UV_SETS];
    gr_uv_change changes[GR_MAX_UV_SETS];
} gr_uv_plan;

typedef struct gr_imported_material {
    bool converted;
    uint32_t index;
    gr_uv_plan uv_plan;
} gr_imported_material;

typedef struct gr_importer {
    gr_arena *arena, *scratch;
    gr_diagnostics *diagnostics;
    gr_assimp_scene source;
    gr_draft *draft;
    GR_ARRAY(gr_material) materials;
    gr_imported_material *known_materials; // for each of Assimp's
    const uint8_t **embedded;              // the copy of each of Assimp's textures, once it is used
} gr_importer;

// A copy in which bytes that are not UTF-8 are question marks.
const char *gr_import_name(gr_arena *arena, const char *name);

// Our material for one of Assimp's, which is converted on first use.
const gr_imported_material *gr_import_material(gr_importer *importer, uint32_t source_index);

// The triangles that a mesh's faces will make. Points and lines make none.
uint64_t gr_count_triangles(gr_model_format format, const struct aiMesh *source);

// Triangulates, welds and transforms meshes of one material into one. `node` names it in messages.
bool gr_import_mesh(gr_importer *importer, const struct aiMesh *const *sources, uint32_t count,
                    const gr_affine *transform, const char *node, gr_mesh *mesh);
