#include "formats/model/importer.h"

#include "geometry/mesh_edit.h"
#include "geometry/shading.h"
#include "geometry/triangulate.h"

#include <meshoptimizer.h>

_Static_assert(sizeof(struct aiVector3D) == sizeof(gr_vec3), "Assimp must be built with single precision");

enum { MOST_CORNERS = 65535 };

static gr_dvec3 widen(struct aiVector3D v) { return (gr_dvec3){(double)v.x, (double)v.y, (double)v.z}; }

uint64_t gr_count_triangles(const struct aiMesh *source) {
    uint64_t count = 0;
    for (uint32_t i = 0; source->mVertices && i < source->mNumFaces; i++) {
        count += GR_MAX(source->mFaces[i].mNumIndices, 2u) - 2;
    }
    return count;
}

// Returns what is wrong, or NULL.
static const char *triangulate(gr_arena *arena, const struct aiMesh *source, uint32_t *indices) {
    for (uint32_t f = 0; f < source->mNumFaces; f++) {
        const struct aiFace *face = &source->mFaces[f];
        if (face->mNumIndices > MOST_CORNERS) {
            return "a face with more corners than the limit of 65535; split it";
        }
        for (uint32_t i = 0; i < face->mNumIndices; i++) {
            if (face->mIndices[i] >= source->mNumVertices) {
                return "a vertex index that is out of range; export it again";
            }
        }
        if (face->mNumIndices == 3) {
            memcpy(indices, face->mIndices, 3 * sizeof *indices);
        } else if (face->mNumIndices > 3) {
            gr_triangulate_polygon(arena, (const gr_vec3 *)source->mVertices, face->mIndices,
                                   face->mNumIndices, indices);
        }
        indices += 3 * (size_t)(GR_MAX(face->mNumIndices, 2u) - 2);
    }
    return NULL;
}

// Joins the vertices that are the same in every attribute, and returns a source vertex for each that is left.
static uint32_t *weld(gr_arena *scratch, const struct aiMesh *source, gr_mesh *mesh) {
    struct meshopt_Stream streams[3 + GR_MAX_UV_SETS];
    size_t stream_count = 0;
    streams[stream_count++] = (struct meshopt_Stream){source->mVertices, sizeof(gr_vec3), sizeof(gr_vec3)};
    if (source->mNormals) {
        streams[stream_count++] = (struct meshopt_Stream){source->mNormals, sizeof(gr_vec3), sizeof(gr_vec3)};
    }
    if (source->mColors[0]) {
        streams[stream_count++] =
            (struct meshopt_Stream){source->mColors[0], sizeof(gr_vec4), sizeof(gr_vec4)};
    }
    for (int set = 0; set < GR_MAX_UV_SETS && source->mTextureCoords[set]; set++) {
        streams[stream_count++] =
            (struct meshopt_Stream){source->mTextureCoords[set], sizeof(gr_vec2), sizeof(gr_vec3)};
    }
    size_t index_count = 3 * (size_t)mesh->triangle_count;
    uint32_t *remap = gr_new(scratch, uint32_t, source->mNumVertices);
    mesh->vertex_count = (uint32_t)meshopt_generateVertexRemapMulti(
        remap, mesh->indices, index_count, source->mNumVertices, streams, stream_count);
    uint32_t *sources = gr_new(scratch, uint32_t, mesh->vertex_count);
    for (size_t i = 0; i < index_count; i++) {
        sources[remap[mesh->indices[i]]] = mesh->indices[i];
        mesh->indices[i] = remap[mesh->indices[i]];
    }
    return sources;
}

static const char *copy_positions(gr_arena *arena, const struct aiMesh *source, const uint32_t *sources,
                                  const gr_affine *transform, gr_mesh *mesh) {
    mesh->positions = gr_new(arena, gr_vec3, mesh->vertex_count);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        gr_vec3 position = gr_narrow(gr_affine_point(transform, widen(source->mVertices[sources[i]])));
        if (!gr_finite3(position)) {
            return "a position that is not a finite number; mend it in the modeller";
        }
        if (gr_largest(gr_abs(position)) > GR_MAX_MODEL_COORDINATE) {
            return "a position past the limit of 10,000 km from the origin; move it, or give a smaller scale";
        }
        // Adding zero turns -0 into 0, so that equal positions have equal bits.
        mesh->positions[i] = gr_add(position, gr_splat(0.0f));
    }
    return NULL;
}

// Normals that the source lacks stay zero.
static const char *copy_normals(gr_arena *arena, const struct aiMesh *source, const uint32_t *sources,
                                const gr_affine *transform, bool mirrored, gr_mesh *mesh) {
    gr_affine cofactors = {.x = gr_dcross(transform->y, transform->z),
                           .y = gr_dcross(transform->z, transform->x),
                           .z = gr_dcross(transform->x, transform->y)};
    mesh->normals = gr_new(arena, gr_vec3, mesh->vertex_count);
    for (uint32_t i = 0; source->mNormals && i < mesh->vertex_count; i++) {
        gr_vec3 normal =
            gr_narrow(gr_dnormalize(gr_affine_turn(&cofactors, widen(source->mNormals[sources[i]]))));
        if (!gr_finite3(normal)) {
            return "a normal that is not a finite number; recalculate its normals in the modeller";
        }
        mesh->normals[i] = mirrored ? gr_neg(normal) : normal;
    }
    return NULL;
}

static const char *copy_uvs(gr_importer *importer, const struct aiMesh *source, const uint32_t *sources,
                            gr_mesh *mesh) {
    for (int set = 0; set < GR_MAX_UV_SETS && source->mTextureCoords[set]; set++) {
        gr_uv_change change = gr_import_uv_change(importer, source->mMaterialIndex, set);
        mesh->uvs[set] = gr_new(importer->arena, gr_vec2, mesh->vertex_count);
        for (uint32_t i = 0; i < mesh->vertex_count; i++) {
            struct aiVector3D given = source->mTextureCoords[set][sources[i]];
            gr_vec2 uv = {given.x * change.scale.x + change.offset.x,
                          1.0f - (given.y * change.scale.y + change.offset.y)};
            if (!gr_finite(uv.x) || !gr_finite(uv.y)) {
                return "a texture coordinate that is not a finite number; unwrap it again";
            }
            mesh->uvs[set][i] = uv;
        }
    }
    return NULL;
}

static uint8_t color_byte(float value) { return (uint8_t)(gr_clamp(value, 0.0f, 1.0f) * 255.0f + 0.5f); }

static const char *copy_colors(gr_arena *arena, const struct aiMesh *source, const uint32_t *sources,
                               gr_mesh *mesh) {
    mesh->colors = source->mColors[0] ? gr_new(arena, gr_rgba, mesh->vertex_count) : NULL;
    for (uint32_t i = 0; mesh->colors && i < mesh->vertex_count; i++) {
        struct aiColor4D color = source->mColors[0][sources[i]];
        if (!gr_finite(color.r + color.g + color.b + color.a)) {
            return "a vertex colour that is not a finite number; mend it in the modeller";
        }
        mesh->colors[i] =
            (gr_rgba){color_byte(color.r), color_byte(color.g), color_byte(color.b), color_byte(color.a)};
    }
    return NULL;
}

static void complete_normals(gr_arena *arena, gr_mesh *mesh) {
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        if (gr_length_squared(mesh->normals[i]) == 0.0f) {
            gr_mesh complete = gr_with_normals(arena, mesh);
            gr_release_mesh(arena, mesh);
            *mesh = complete;
            return;
        }
    }
}

bool gr_import_mesh(gr_importer *importer, const struct aiMesh *source, const gr_affine *transform,
                    const char *node, gr_mesh *mesh) {
    gr_arena *arena = importer->arena;
    gr_arena *scratch = gr_arena_scratch(arena);
    bool mirrored = gr_ddot(transform->x, gr_dcross(transform->y, transform->z)) < 0.0;
    *mesh = (gr_mesh){.triangle_count = (uint32_t)gr_count_triangles(source),
                      .material = gr_import_material(importer, source->mMaterialIndex)};
    mesh->indices = gr_new(arena, uint32_t, 3 * (size_t)mesh->triangle_count);

    const char *fault = triangulate(scratch, source, mesh->indices);
    const uint32_t *sources = fault ? NULL : weld(scratch, source, mesh);
    fault = fault ? fault : copy_positions(arena, source, sources, transform, mesh);
    fault = fault ? fault : copy_normals(arena, source, sources, transform, mirrored, mesh);
    fault = fault ? fault : copy_uvs(importer, source, sources, mesh);
    fault = fault ? fault : copy_colors(arena, source, sources, mesh);
    gr_arena_destroy(scratch);
    if (fault) {
        return gr_report_error(importer->diagnostics, gr_in_file(importer->source.path), "'%s' has %s", node,
                               fault);
    }
    for (size_t t = 0; mirrored && t < mesh->triangle_count; t++) {
        GR_SWAP(uint32_t, mesh->indices[3 * t + 1], mesh->indices[3 * t + 2]);
    }
    complete_normals(arena, mesh);
    return true;
}
