// What the queries are asked of.
#include "tests/bench/query_peer.h"
#include "tests/support/shapes.h"

#include <grouser/pack.h>

#include "asset/shapes.h"
#include "geometry/collider.h"

#include <stdio.h>
#include <stdlib.h>

static query_scene mesh_scene(const char *name, grid_mesh mesh) {
    query_scene scene = {.name = name,
                         .vertices = mesh.vertices,
                         .indices = mesh.indices,
                         .vertex_count = mesh.vertex_count,
                         .triangle_count = mesh.triangle_count,
                         .bounds = gr_aabb_empty()};
    for (uint32_t i = 0; i < mesh.vertex_count; i++) {
        scene.bounds = gr_aabb_add(scene.bounds, mesh.vertices[i]);
    }
    scene.size = 0.02f * gr_largest(gr_aabb_size(scene.bounds));
    return scene;
}

static float terrain_height(float x, float z) {
    return 2.0f * gr_sin(0.05f * x) * gr_cos(0.04f * z) + 0.3f * gr_sin(0.4f * x + 0.3f * z);
}

static query_scene terrain(gr_arena *arena, const char *name, uint32_t cells) {
    query_scene scene = mesh_scene(name, make_grid(arena, cells, 512.0f / (float)cells, terrain_height));
    scene.ground = true;
    scene.size = 1.0f;
    return scene;
}

static gr_shape rock(gr_arena *arena, float radius) {
    gr_vec3 points[16];
    for (uint32_t i = 0; i < GR_COUNT(points); i++) {
        float y = 1.0f - (2.0f * (float)i + 1.0f) / 16.0f;
        float ring = sqrtf(1.0f - y * y);
        float angle = 2.39996323f * (float)i;
        points[i] = gr_scale(gr_v3(ring * gr_cos(angle), y, ring * gr_sin(angle)), radius);
    }
    return (gr_shape){.type = GR_SHAPE_HULL, .hull = gr_make_hull(arena, points, GR_COUNT(points), 16)};
}

// Balls, boxes and rocks in turn, strewn through a cube of 100 m.
static query_scene strewn_bodies(gr_arena *arena) {
    enum { COUNT = 10000 };
    const gr_shape shapes[] = {sphere_shape(0.6f), box_shape(gr_v3(0.4f, 0.5f, 0.7f)), rock(arena, 0.7f)};
    gr_compound_child *bodies = gr_new(arena, gr_compound_child, COUNT);
    gr_random random = {2};
    for (uint32_t i = 0; i < COUNT; i++) {
        bodies[i] =
            (gr_compound_child){.shape = shapes[i % 3], .transform = random_transform(&random, 50.0f)};
    }
    return (query_scene){.name = "10,000 bodies",
                         .bodies = bodies,
                         .body_count = COUNT,
                         .bounds = gr_aabb_around(gr_splat(0.0f), gr_splat(50.0f)),
                         .size = 1.0f};
}

// 64 by 64 unit cubes at uneven heights, filled in as an engine would, with no tree.
static query_scene level(gr_arena *arena) {
    enum { SIDE = 64 };
    gr_compound_child *cubes = gr_new(arena, gr_compound_child, SIDE * SIDE);
    gr_random random = {3};
    for (uint32_t i = 0; i < SIDE * SIDE; i++) {
        uint32_t row = i / SIDE;
        gr_vec3 place = {(float)(i % SIDE) - 31.5f, gr_random_between(&random, 0.0f, 1.0f),
                         (float)row - 31.5f};
        cubes[i] =
            (gr_compound_child){box_shape(gr_splat(0.5f)), {place, gr_quat_identity()}, GR_NONE, GR_NONE};
    }
    gr_compound *compound = gr_new(arena, gr_compound, 1);
    *compound = (gr_compound){.children = cubes, .child_count = SIDE * SIDE};
    gr_compound_child *body = gr_new(arena, gr_compound_child, 1);
    body->shape = (gr_shape){.type = GR_SHAPE_COMPOUND, .compound = compound};
    body->transform = gr_transform_identity();
    return (query_scene){.name = "compound",
                         .bodies = body,
                         .body_count = 1,
                         .bounds = gr_shape_aabb(&body->shape, body->transform),
                         .ground = true,
                         .size = 0.5f};
}

bool make_query_scene(gr_arena *arena, uint32_t index, query_scene *scene) {
    if (index < 2) {
        *scene = index == 0 ? terrain(arena, "small terrain", 256) : terrain(arena, "large terrain", 512);
    } else if (index < 4) {
        *scene = index == 2 ? strewn_bodies(arena) : level(arena);
    }
    return index < 4;
}

query_scene load_query_scene(gr_arena *arena, const char *path) {
    enum { MOST_BYTES = 1 << 28 };
    FILE *file = fopen(path, "rb");
    void *bytes = gr_arena_allocate_raw(arena, MOST_BYTES, 1);
    size_t size = file ? fread(bytes, 1, MOST_BYTES, file) : 0;
    gr_pack *pack = NULL;
    const gr_model *model = NULL;
    if (!file || fclose(file) != 0 || gr_pack_open(bytes, size, NULL, &pack, NULL) != GR_OK ||
        gr_pack_load_model(pack, NULL, GR_LOAD_COLLISION, &model, NULL) != GR_OK ||
        model->static_collider.type != GR_SHAPE_MESH) {
        fprintf(stderr, "%s is not the pack of a model with a mesh collider\n", path);
        exit(1);
    }
    const gr_mesh_tree *tree = model->static_collider.mesh;
    grid_mesh mesh = {gr_copy(arena, gr_vec3, tree->vertices, tree->vertex_count),
                      gr_new(arena, uint32_t, 3 * (size_t)tree->triangle_count), tree->vertex_count,
                      tree->triangle_count};
    for (uint32_t i = 0; i < 3 * tree->triangle_count; i++) {
        mesh.indices[i] = gr_mesh_corner(tree->triangles[i / 3], (int)(i % 3));
    }
    query_scene scene = mesh_scene(gr_arena_string(arena, model->name), mesh);
    gr_pack_close(pack);
    return scene;
}
