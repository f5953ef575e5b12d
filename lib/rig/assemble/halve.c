// Cuts a mesh with a plane.
#include "rig/assemble/share_out.h"

#include "geometry/mesh/mesh_edit.h"

// A new vertex, on the edge from the vertex that it starts as a copy of.
typedef struct crossing {
    uint32_t toward;
    float share;
} crossing;

static uint8_t blend_channel(uint8_t a, uint8_t b, float share) {
    return (uint8_t)(gr_lerp(a, b, share) + 0.5f);
}

static void blend_vertex(gr_mesh *mesh, uint32_t vertex, crossing at) {
    mesh->positions[vertex] = gr_lerp3(mesh->positions[vertex], mesh->positions[at.toward], at.share);
    if (mesh->normals) {
        gr_vec3 normal = gr_normalize(gr_lerp3(mesh->normals[vertex], mesh->normals[at.toward], at.share));
        mesh->normals[vertex] = gr_length_squared(normal) > 0.0f ? normal : mesh->normals[vertex];
    }
    for (int set = 0; set < GR_MAX_UV_SETS; set++) {
        if (mesh->uvs[set]) {
            mesh->uvs[set][vertex] = gr_lerp2(mesh->uvs[set][vertex], mesh->uvs[set][at.toward], at.share);
        }
    }
    if (mesh->colors) {
        gr_rgba a = mesh->colors[vertex];
        gr_rgba b = mesh->colors[at.toward];
        mesh->colors[vertex] =
            (gr_rgba){blend_channel(a.r, b.r, at.share), blend_channel(a.g, b.g, at.share),
                      blend_channel(a.b, b.b, at.share), blend_channel(a.a, b.a, at.share)};
    }
}

gr_mesh gr_mesh_behind(gr_arena *arena, const gr_mesh *mesh, gr_plane plane) {
    gr_arena *scratch = gr_arena_scratch(arena);
    GR_ARRAY(uint32_t) sources = {0};
    GR_ARRAY(uint32_t) indices = {0};
    GR_ARRAY(crossing) crossings = {0};
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        gr_push(scratch, &sources, i);
    }
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        uint32_t kept[4];
        uint32_t count = 0;
        for (uint32_t i = 0; i < 3; i++) {
            uint32_t a = mesh->indices[3 * t + i];
            uint32_t b = mesh->indices[3 * t + (i + 1) % 3];
            float from = gr_dot(plane.normal, mesh->positions[a]) - plane.offset;
            float to = gr_dot(plane.normal, mesh->positions[b]) - plane.offset;
            if (from <= 0.0f) {
                kept[count++] = a;
            }
            if ((from < 0.0f && to > 0.0f) || (from > 0.0f && to < 0.0f)) {
                kept[count++] = sources.count;
                gr_push(scratch, &sources, a);
                gr_push(scratch, &crossings, (crossing){b, from / (from - to)});
            }
        }
        for (uint32_t i = 2; i < count; i++) {
            gr_push(scratch, &indices, kept[0]);
            gr_push(scratch, &indices, kept[i - 1]);
            gr_push(scratch, &indices, kept[i]);
        }
    }
    gr_mesh all = gr_gather_vertices(scratch, mesh, sources.items, sources.count);
    for (uint32_t i = 0; i < crossings.count; i++) {
        blend_vertex(&all, mesh->vertex_count + i, crossings.items[i]);
    }
    gr_mesh half = gr_mesh_of_triangles(arena, &all, indices.items, indices.count / 3);
    gr_arena_destroy(scratch);
    return half;
}

gr_mesh gr_mesh_doubled(gr_arena *arena, const gr_mesh *mesh, gr_vec3 normal, gr_vec3 point, gr_vec3 axis) {
    gr_mesh half = gr_mesh_behind(arena, mesh, (gr_plane){normal, gr_dot(normal, point)});
    uint32_t count = half.vertex_count;
    uint32_t *sources = gr_new(arena, uint32_t, (size_t)2 * count);
    for (uint32_t i = 0; i < 2 * count; i++) {
        sources[i] = i % count;
    }
    gr_mesh both = gr_gather_vertices(arena, &half, sources, 2 * count);
    uint32_t corners = 3 * half.triangle_count;
    both.triangle_count = 2 * half.triangle_count;
    both.indices = gr_new(arena, uint32_t, (size_t)2 * corners);
    for (uint32_t i = 0; i < corners; i++) {
        both.indices[i] = half.indices[i];
        both.indices[corners + i] = count + half.indices[i];
    }
    gr_quat turn = {axis.x, axis.y, axis.z, 0.0f};
    gr_mesh first = both;
    first.vertex_count = count;
    gr_move_mesh(&first, gr_transform_at(gr_sub(point, gr_rotate(turn, point)), turn));
    return both;
}
