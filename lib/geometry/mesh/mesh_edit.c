#include "geometry/mesh/mesh_edit.h"

#include <meshoptimizer.h>

static inline void *gather(gr_arena *arena, const void *items, size_t size, const uint32_t *sources,
                           uint32_t count) {
    if (!items) {
        return NULL;
    }
    uint8_t *gathered = gr_arena_allocate(arena, count, size);
    for (uint32_t i = 0; i < count; i++) {
        memcpy(gathered + i * size, (const uint8_t *)items + sources[i] * size, size);
    }
    return gathered;
}

gr_mesh gr_gather_vertices(gr_arena *arena, const gr_mesh *mesh, const uint32_t *sources, uint32_t count) {
    gr_mesh result = {.vertex_count = count, .material = mesh->material};
    result.positions = gather(arena, mesh->positions, sizeof(gr_vec3), sources, count);
    result.normals = gather(arena, mesh->normals, sizeof(gr_vec3), sources, count);
    result.tangents = gather(arena, mesh->tangents, sizeof(gr_vec4), sources, count);
    result.colors = gather(arena, mesh->colors, sizeof(gr_rgba), sources, count);
    for (int set = 0; set < GR_MAX_UV_SETS; set++) {
        result.uvs[set] = gather(arena, mesh->uvs[set], sizeof(gr_vec2), sources, count);
    }
    return result;
}

gr_mesh gr_mesh_of_triangles(gr_arena *arena, const gr_mesh *mesh, const uint32_t *indices,
                             uint32_t triangle_count) {
    gr_arena *scratch = gr_arena_scratch(arena);
    uint32_t *places = gr_new(scratch, uint32_t, mesh->vertex_count); // counted from 1
    uint32_t *sources = gr_new(scratch, uint32_t, mesh->vertex_count);
    uint32_t *renumbered = gr_new(arena, uint32_t, 3 * (size_t)triangle_count);
    uint32_t count = 0;
    for (size_t i = 0; i < 3 * (size_t)triangle_count; i++) {
        if (!places[indices[i]]) {
            sources[count] = indices[i];
            places[indices[i]] = ++count;
        }
        renumbered[i] = places[indices[i]] - 1;
    }
    gr_mesh result = gr_gather_vertices(arena, mesh, sources, count);
    result.indices = renumbered;
    result.triangle_count = triangle_count;
    gr_arena_destroy(scratch);
    return result;
}

static void release(gr_arena *arena, void *items, size_t count, size_t size) {
    if (items) {
        gr_arena_release(arena, items, count, size);
    }
}

void gr_release_mesh(gr_arena *arena, gr_mesh *mesh) {
    release(arena, mesh->positions, mesh->vertex_count, sizeof(gr_vec3));
    release(arena, mesh->normals, mesh->vertex_count, sizeof(gr_vec3));
    release(arena, mesh->tangents, mesh->vertex_count, sizeof(gr_vec4));
    release(arena, mesh->colors, mesh->vertex_count, sizeof(gr_rgba));
    for (int set = 0; set < GR_MAX_UV_SETS; set++) {
        release(arena, mesh->uvs[set], mesh->vertex_count, sizeof(gr_vec2));
    }
    release(arena, mesh->indices, 3 * (size_t)mesh->triangle_count, sizeof(uint32_t));
    *mesh = (gr_mesh){0};
}

void gr_move_mesh(gr_mesh *mesh, gr_transform transform) {
    gr_mat3 turn = gr_mat3_from_quat(transform.rotation);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        mesh->positions[i] = gr_add(gr_mat3_apply(turn, mesh->positions[i]), transform.position);
        if (mesh->normals) {
            mesh->normals[i] = gr_mat3_apply(turn, mesh->normals[i]);
        }
        if (mesh->tangents) {
            gr_vec4 old = mesh->tangents[i];
            gr_vec3 turned = gr_mat3_apply(turn, gr_v3(old.x, old.y, old.z));
            mesh->tangents[i] = (gr_vec4){turned.x, turned.y, turned.z, old.w};
        }
    }
}

void gr_scale_mesh(gr_mesh *mesh, gr_vec3 scale) {
    gr_vec3 inverse = gr_v3(1.0f / scale.x, 1.0f / scale.y, 1.0f / scale.z);
    bool mirrored = scale.x * scale.y * scale.z < 0.0f;
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        mesh->positions[i] = gr_mul(mesh->positions[i], scale);
        if (mesh->normals) {
            mesh->normals[i] = gr_normalize(gr_mul(mesh->normals[i], inverse));
        }
        if (mesh->tangents) {
            gr_vec4 old = mesh->tangents[i];
            gr_vec3 scaled = gr_normalize(gr_mul(gr_v3(old.x, old.y, old.z), scale));
            mesh->tangents[i] = (gr_vec4){scaled.x, scaled.y, scaled.z, mirrored ? -old.w : old.w};
        }
    }
    for (size_t t = 0; mirrored && t < mesh->triangle_count; t++) {
        GR_SWAP(uint32_t, mesh->indices[3 * t + 1], mesh->indices[3 * t + 2]);
    }
}

uint32_t gr_number_positions(const gr_mesh *mesh, uint32_t *numbers) {
    return (uint32_t)meshopt_generateVertexRemap(numbers, NULL, mesh->vertex_count, mesh->positions,
                                                 mesh->vertex_count, sizeof(gr_vec3));
}

bool gr_meshes_are_alike(const gr_mesh *a, const gr_mesh *b) {
    bool alike = a->material == b->material && !a->normals == !b->normals && !a->tangents == !b->tangents &&
                 !a->colors == !b->colors;
    for (int set = 0; set < GR_MAX_UV_SETS; set++) {
        alike &= !a->uvs[set] == !b->uvs[set];
    }
    return alike;
}

// The attribute whose pointer is at `offset` in each mesh; NULL if they lack it.
static void *concatenate(gr_arena *arena, const gr_mesh *meshes, uint32_t count, uint32_t total,
                         size_t offset, size_t size) {
    char *all = NULL;
    for (size_t i = 0, at = 0; i < count; at += meshes[i++].vertex_count) {
        const void *items;
        memcpy((void *)&items, (const char *)&meshes[i] + offset, sizeof items);
        if (items) {
            all = all ? all : gr_arena_allocate(arena, total, size);
            memcpy(all + at * size, items, meshes[i].vertex_count * size);
        }
    }
    return all;
}

gr_mesh gr_concatenate_meshes(gr_arena *arena, const gr_mesh *meshes, uint32_t count) {
    gr_mesh all = {.material = meshes[0].material};
    GR_ARRAY(uint32_t) indices = {0};
    for (const gr_mesh *mesh = meshes; mesh < meshes + count; mesh++) {
        for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++) {
            gr_push(arena, &indices, all.vertex_count + mesh->indices[i]);
        }
        all.vertex_count += mesh->vertex_count;
        all.triangle_count += mesh->triangle_count;
    }
    all.indices = indices.items;
#define CONCATENATE(field) \
    concatenate(arena, meshes, count, all.vertex_count, (size_t)((char *)&all.field - (char *)&all), \
                sizeof *all.field)
    all.positions = CONCATENATE(positions);
    all.normals = CONCATENATE(normals);
    all.tangents = CONCATENATE(tangents);
    all.colors = CONCATENATE(colors);
    for (int set = 0; set < GR_MAX_UV_SETS; set++) {
        all.uvs[set] = CONCATENATE(uvs[set]);
    }
#undef CONCATENATE
    return all;
}
