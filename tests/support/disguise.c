#include "tests/support/disguise.h"

#include "base/random.h"

#define SCALED(s) .matrix = {{s, 0, 0}, {0, s, 0}, {0, 0, s}}

const test_disguise test_disguises[] = {
    {"without names", SCALED(1)},
    {"merged", SCALED(1), .merged = true},
    {"shuffled", SCALED(1), .merged = true, .shuffled = true},
    {"scaled by 0.01", SCALED(0.01f)},
    {"scaled by 100", SCALED(100)},
    {"mirrored in x", .matrix = {{-1, 0, 0}, {0, 1, 0}, {0, 0, 1}}},
    {"mirrored in z", .matrix = {{1, 0, 0}, {0, 1, 0}, {0, 0, -1}}},
    {"turned about x", .matrix = {{1, 0, 0}, {0, 0, 1}, {0, -1, 0}}},
    {"turned back about x", .matrix = {{1, 0, 0}, {0, 0, -1}, {0, 1, 0}}},
    {"turned about y", .matrix = {{0, 0, -1}, {0, 1, 0}, {1, 0, 0}}},
    {"turned about z", .matrix = {{0, 1, 0}, {-1, 0, 0}, {0, 0, 1}}},
    {"turned back about z", .matrix = {{0, -1, 0}, {1, 0, 0}, {0, 0, 1}}},
    {"upside down", .matrix = {{1, 0, 0}, {0, -1, 0}, {0, 0, -1}}},
};

const size_t test_disguise_count = GR_COUNT(test_disguises);

static gr_mesh empty_mesh(gr_arena *arena, size_t vertices, size_t triangles) {
    return (gr_mesh){.positions = gr_new(arena, gr_vec3, vertices),
                     .normals = gr_new(arena, gr_vec3, vertices),
                     .uvs = {gr_new(arena, gr_vec2, vertices)},
                     .indices = gr_new(arena, uint32_t, 3 * triangles)};
}

static void append(gr_mesh *to, const gr_mesh *from, gr_transform transform, gr_mat3 matrix) {
    uint32_t base = to->vertex_count;
    for (uint32_t i = 0; i < from->vertex_count; i++) {
        to->positions[base + i] = gr_mat3_apply(matrix, gr_transform_point(transform, from->positions[i]));
        to->normals[base + i] =
            gr_normalize(gr_mat3_apply(matrix, gr_rotate(transform.rotation, from->normals[i])));
        to->uvs[0][base + i] = from->uvs[0] ? from->uvs[0][i] : gr_v2(0.0f, 0.0f);
    }
    bool mirrored = gr_mat3_determinant(matrix) < 0.0f;
    for (uint32_t t = 0; t < from->triangle_count; t++) {
        for (uint32_t k = 0; k < 3; k++) {
            to->indices[3 * (to->triangle_count + t) + k] =
                base + from->indices[3 * t + (mirrored ? 2 - k : k)];
        }
    }
    to->vertex_count += from->vertex_count;
    to->triangle_count += from->triangle_count;
}

static void shuffle(gr_mesh *mesh) {
    gr_random random = {1};
    for (uint32_t t = mesh->triangle_count; t > 0; t--) {
        uint32_t *last = &mesh->indices[3 * (t - 1)];
        uint32_t *other = &mesh->indices[3 * gr_random_below(&random, t)];
        uint32_t start = gr_random_below(&random, 3);
        const uint32_t picked[3] = {other[start], other[(start + 1) % 3], other[(start + 2) % 3]};
        memmove(other, last, sizeof picked);
        memcpy(last, picked, sizeof picked);
    }
}

gr_model disguise_model(gr_arena *arena, const gr_model *model, const test_disguise *disguise) {
    const gr_lod *level = &model->lods[0];
    uint32_t count = disguise->merged ? 1 : level->part_count;
    gr_node root = {.name = "", .parent = GR_NONE, .rest = gr_transform_identity()};
    gr_lod parts = {.parts = gr_new(arena, gr_part, count), .part_count = count};
    gr_model copy = {.nodes = gr_copy(arena, gr_node, &root, 1),
                     .lods = gr_copy(arena, gr_lod, &parts, 1),
                     .meshes = gr_new(arena, gr_mesh, count),
                     .materials = gr_copy(arena, gr_material, model->materials, model->material_count),
                     .node_count = 1,
                     .lod_count = 1,
                     .mesh_count = count,
                     .material_count = model->material_count};
    for (uint32_t i = 0; i < copy.material_count; i++) {
        copy.materials[i].name = "";
    }
    for (uint32_t m = 0; m < count; m++) {
        uint32_t end = disguise->merged ? level->part_count : m + 1;
        size_t vertices = 0;
        size_t triangles = 0;
        for (uint32_t i = m; i < end; i++) {
            vertices += model->meshes[level->parts[i].mesh].vertex_count;
            triangles += model->meshes[level->parts[i].mesh].triangle_count;
        }
        copy.meshes[m] = empty_mesh(arena, vertices, triangles);
        copy.meshes[m].material = model->meshes[level->parts[m].mesh].material;
        for (uint32_t i = m; i < end; i++) {
            // Links follow the paint, so merging must not strip the texture off.
            uint32_t material = model->meshes[level->parts[i].mesh].material;
            if (model->materials[copy.meshes[m].material].textures[GR_SLOT_BASE_COLOR] == GR_NONE) {
                copy.meshes[m].material = material;
            }
            append(&copy.meshes[m], &model->meshes[level->parts[i].mesh], level->parts[i].transform,
                   disguise->matrix);
        }
        if (disguise->shuffled) {
            shuffle(&copy.meshes[m]);
        }
        parts.parts[m] = (gr_part){.mesh = m,
                                   .node = 0,
                                   .transform = gr_transform_identity(),
                                   .role = GR_PART_BODY,
                                   .track = GR_NONE,
                                   .wheel = GR_NONE};
    }
    return copy;
}
