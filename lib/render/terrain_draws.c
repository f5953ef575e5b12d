// A terrain's chunks as draws.
#include "render/draw_list.h"

#include <grouser/terrain.h>

// In chunk widths: how far full detail reaches.
static const float DETAIL_REACH = 3.0f;

// Holds only the vertices that its detail uses, so that distant chunks cost little memory.
static gr_mesh make_chunk(gr_arena *arena, const gr_heightfield *field, gr_chunk chunk,
                          gr_chunk_detail detail) {
    gr_vec3 positions[GR_CHUNK_VERTICES];
    gr_vec3 normals[GR_CHUNK_VERTICES];
    uint16_t indices[GR_CHUNK_MAX_INDICES];
    uint32_t numbers[GR_CHUNK_VERTICES] = {0}; // from 1
    gr_chunk_vertices(field, chunk, positions, normals);
    uint32_t count = gr_chunk_indices(detail, indices);
    gr_mesh mesh = {.indices = gr_new(arena, uint32_t, count), .triangle_count = count / 3};
    for (uint32_t i = 0; i < count; i++) {
        numbers[indices[i]] = numbers[indices[i]] ? numbers[indices[i]] : ++mesh.vertex_count;
        mesh.indices[i] = numbers[indices[i]] - 1;
    }
    mesh.positions = gr_new(arena, gr_vec3, mesh.vertex_count);
    mesh.normals = gr_new(arena, gr_vec3, mesh.vertex_count);
    for (uint32_t i = 0; i < count; i++) {
        mesh.positions[mesh.indices[i]] = positions[indices[i]];
        mesh.normals[mesh.indices[i]] = normals[indices[i]];
    }
    return mesh;
}

void gr_list_terrain(gr_arena *arena, gr_pointer_map *meshes, const gr_heightfield *field,
                     gr_transform transform, const gr_frame_def *frame, gr_draw draw, gr_draw_list *list) {
    gr_chunk chunks = gr_terrain_chunks(field);
    gr_vec3 viewer = gr_untransform_point(transform, frame->eye.position);
    for (uint32_t index = 0; index < chunks.column * chunks.row; index++) {
        gr_chunk chunk = {index % chunks.column, index / chunks.column};
        gr_chunk_detail detail = gr_chunk_detail_from(field, chunk, viewer, DETAIL_REACH);
        uint64_t variant = (uint64_t)index << 4 | detail.level;
        for (size_t edge = 0; edge < GR_COUNT(detail.edges); edge++) {
            variant = variant << 4 | detail.edges[edge];
        }
        gr_mesh *mesh = gr_pointer_record(meshes, field, variant, sizeof *mesh);
        if (!mesh->positions) {
            *mesh = make_chunk(meshes->arena, field, chunk, detail);
        }
        draw.mesh = mesh;
        draw.bounds = gr_aabb_transform(transform, gr_chunk_bounds(field, chunk));
        gr_push(arena, &list->draws, draw);
    }
}
