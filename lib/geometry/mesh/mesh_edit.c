#include "geometry/mesh/mesh_edit.h"

#include "asset/vertex_attributes.h"

#include <meshoptimizer.h>

static void *gather(gr_arena *arena, const void *items, size_t words, const uint32_t *sources,
                    uint32_t count) {
    if (!items) {
        return NULL;
    }
    uint8_t *gathered = gr_arena_allocate(arena, count, 4 * words);
    for (size_t i = 0; i < count; i++) {
        for (size_t w = 0; w < words; w++) {
            memcpy(gathered + 4 * (i * words + w), (const uint8_t *)items + 4 * (sources[i] * words + w), 4);
        }
    }
    return gathered;
}

gr_mesh gr_gather_vertices(gr_arena *arena, const gr_mesh *mesh, const uint32_t *sources, uint32_t count) {
    gr_mesh result = {
        .vertex_count = count, .material = mesh->material, .binding_count = mesh->binding_count};
    GR_FOR_ATTRIBUTES(attribute) {
        gr_set_array(&result, attribute,
                     gather(arena, gr_array_of(mesh, attribute), attribute->words, sources, count));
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
    GR_FOR_ATTRIBUTES(attribute) {
        release(arena, gr_array_of(mesh, attribute), mesh->vertex_count, gr_item_size(attribute));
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
    return a->material == b->material && gr_attributes_of(a) == gr_attributes_of(b);
}

// NULL if they lack it.
static void *concatenate(gr_arena *arena, const gr_mesh *meshes, uint32_t count, uint32_t total,
                         const gr_vertex_attribute *attribute) {
    size_t size = gr_item_size(attribute);
    char *all = gr_array_of(meshes, attribute) ? gr_arena_allocate(arena, total, size) : NULL;
    for (size_t i = 0, at = 0; all && i < count; at += meshes[i++].vertex_count) {
        memcpy(all + at * size, gr_array_of(&meshes[i], attribute), meshes[i].vertex_count * size);
    }
    return all;
}

gr_mesh gr_concatenate_meshes(gr_arena *arena, const gr_mesh *meshes, uint32_t count) {
    gr_mesh all = {.material = meshes[0].material, .binding_count = meshes[0].binding_count};
    GR_ARRAY(uint32_t) indices = {0};
    for (const gr_mesh *mesh = meshes; mesh < meshes + count; mesh++) {
        for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++) {
            gr_push(arena, &indices, all.vertex_count + mesh->indices[i]);
        }
        all.vertex_count += mesh->vertex_count;
        all.triangle_count += mesh->triangle_count;
    }
    all.indices = indices.items;
    GR_FOR_ATTRIBUTES(attribute) {
        gr_set_array(&all, attribute, concatenate(arena, meshes, count, all.vertex_count, attribute));
    }
    return all;
}
