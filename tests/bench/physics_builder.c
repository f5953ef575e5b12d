// The shapes and fixtures that the physics benchmark's scenes are made of.
#include "physics_bench.h"

scene_builder begin_scene(gr_arena *arena) {
    return (scene_builder){.arena = arena,
                           .random = {1},
                           .settings = {.sleep = true, .threads = 1},
                           .material = {.at = gr_transform_identity(), .density = 1000.0f, .friction = 0.6f}};
}

bench_scene end_scene(const scene_builder *scene) {
    bench_scene made = scene->settings;
    made.shapes = scene->shapes.items;
    made.shape_count = scene->shapes.count;
    made.bodies = scene->bodies.items;
    made.body_count = scene->bodies.count;
    made.joints = scene->joints.items;
    made.joint_count = scene->joints.count;
    return made;
}

uint32_t add_shape(scene_builder *scene, bench_shape shape) {
    gr_push(scene->arena, &scene->shapes, shape);
    return scene->shapes.count - 1;
}

uint32_t box_shape(scene_builder *scene, gr_vec3 size) {
    return add_shape(scene, (bench_shape){GR_SHAPE_BOX, .size = size});
}

uint32_t ball_shape(scene_builder *scene, float radius) {
    return add_shape(scene, (bench_shape){GR_SHAPE_SPHERE, .size.x = radius});
}

uint32_t capsule_shape(scene_builder *scene, float radius, float half_height) {
    return add_shape(scene, (bench_shape){GR_SHAPE_CAPSULE, .size = {radius, half_height, 0.0f}});
}

uint32_t hull_shape(scene_builder *scene, const gr_vec3 *points, uint32_t count) {
    return add_shape(scene,
                     (bench_shape){GR_SHAPE_HULL, .points = gr_copy(scene->arena, gr_vec3, points, count),
                                   .point_count = count});
}

uint32_t compound_shape(scene_builder *scene, const bench_part *parts, uint32_t count) {
    return add_shape(scene, (bench_shape){GR_SHAPE_COMPOUND, .part_count = count,
                                          .parts = gr_copy(scene->arena, bench_part, parts, count)});
}

uint32_t rock_shape(scene_builder *scene, uint32_t points, float radius) {
    gr_vec3 *spiral = gr_new(scene->arena, gr_vec3, points);
    for (uint32_t i = 0; i < points; i++) {
        float y = 1.0f - (2.0f * (float)i + 1.0f) / (float)points;
        float ring = sqrtf(1.0f - y * y);
        float angle = (float)i * GR_PI * (3.0f - sqrtf(5.0f));
        spiral[i] = gr_scale(gr_v3(ring * gr_cos(angle), y, ring * gr_sin(angle)), radius);
    }
    return hull_shape(scene, spiral, points);
}

uint32_t prism_shape(scene_builder *scene, float height, float radius, uint32_t sides) {
    gr_vec3 *corners = gr_new(scene->arena, gr_vec3, (size_t)2 * sides);
    for (uint32_t i = 0; i < 2 * sides; i++) {
        float angle = 2.0f * GR_PI * (float)(i < sides ? i : i - sides) / (float)sides;
        corners[i] = gr_v3(radius * gr_cos(angle), i < sides ? 0.0f : height, radius * gr_sin(angle));
    }
    return hull_shape(scene, corners, 2 * sides);
}

uint32_t grid_shape(scene_builder *scene, uint32_t nx, uint32_t nz, grid_vertex *vertex, float parameter) {
    uint32_t count = (nx + 1) * (nz + 1);
    gr_vec3 *points = gr_new(scene->arena, gr_vec3, count);
    uint32_t *indices = gr_new(scene->arena, uint32_t, (size_t)6 * nx * nz);
    uint32_t *next = indices;
    for (uint32_t at = 0; at < count; at++) {
        uint32_t i = at % (nx + 1);
        uint32_t j = at / (nx + 1);
        points[at] = vertex((float)i, (float)j, parameter);
        const uint32_t corners[] = {at, at + nx + 1, at + 1, at + 1, at + nx + 1, at + nx + 2};
        for (size_t k = 0; i < nx && j < nz && k < GR_COUNT(corners); k++) {
            *next++ = corners[k];
        }
    }
    return add_shape(scene, (bench_shape){GR_SHAPE_MESH, .points = points, .point_count = count,
                                          .indices = indices, .triangle_count = 2 * nx * nz});
}

bench_body *place_body(scene_builder *scene, uint32_t shape, gr_motion motion, gr_vec3 position) {
    bench_body body = scene->material;
    body.shape = shape;
    body.motion = motion;
    body.at.position = position;
    gr_push(scene->arena, &scene->bodies, body);
    return &scene->bodies.items[scene->bodies.count - 1];
}

void place_ground(scene_builder *scene, float half_width) {
    place_body(scene, box_shape(scene, gr_v3(half_width, 1.0f, half_width)), GR_STATIC,
               gr_v3(0.0f, -1.0f, 0.0f));
}

void place_bin(scene_builder *scene, gr_vec3 size) {
    place_ground(scene, 200.0f);
    uint32_t across_x = box_shape(scene, gr_v3(0.5f, size.y, size.z));
    uint32_t across_z = box_shape(scene, gr_v3(size.x, size.y, 0.5f));
    for (int i = 0; i < 2; i++) {
        float side = i ? 1.0f : -1.0f;
        place_body(scene, across_x, GR_STATIC, gr_v3(side * (size.x + 0.5f), size.y, 0.0f));
        place_body(scene, across_z, GR_STATIC, gr_v3(0.0f, size.y, side * (size.z + 0.5f)));
    }
}

gr_vec3 lattice_cell(uint32_t index, uint32_t nx, uint32_t nz) {
    uint32_t layer = index / (nx * nz);
    return gr_v3((float)(index % nx) - 0.5f * (float)(nx - 1), (float)layer,
                 (float)(index / nx % nz) - 0.5f * (float)(nz - 1));
}

void place_lattice(scene_builder *scene, const uint32_t *shapes, uint32_t shape_count, uint32_t nx,
                   uint32_t nz, uint32_t layers, gr_vec3 pitch, float floor) {
    for (uint32_t i = 0; i < nx * nz * layers; i++) {
        place_body(scene, shapes[i % shape_count], GR_DYNAMIC,
                   gr_add(gr_mul(lattice_cell(i, nx, nz), pitch), gr_v3(0.0f, floor, 0.0f)));
    }
}
