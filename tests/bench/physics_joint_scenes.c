// The physics benchmark's scenes with constraints.
#include "physics_bench.h"

#include "tests/support/random.h"

// A net of balls that hangs from its top row.
void build_joint_grid(scene_builder *scene, uint32_t side) {
    uint32_t ball = ball_shape(scene, 0.4f);
    scene->settings.sleep = false;
    scene->material.aloof = true;
    for (uint32_t i = 0; i < side * side; i++) {
        uint32_t column = i / side;
        uint32_t row = i % side;
        place_body(scene, ball, row ? GR_DYNAMIC : GR_STATIC, gr_v3((float)column, -(float)row, 0.0f));
        const gr_vec3 toward[] = {{0.0f, 0.5f, 0.0f}, {-0.5f, 0.0f, 0.0f}};
        for (int k = 0; k < (column ? 2 : 1) && row > 0; k++) {
            bench_joint joint = {.a = i - (k ? side : 1),
                                 .b = i,
                                 .frame_a = {gr_neg(toward[k]), gr_quat_identity()},
                                 .frame_b = {toward[k], gr_quat_identity()}};
            gr_push(scene->arena, &scene->joints, joint);
        }
    }
}

// A capsule from its joint to its tip. The figure faces +Z, with its feet at the origin.
typedef struct bone {
    int parent;
    gr_vec3 joint, tip;
    float radius;
    float swing, lower, upper; // in degrees; with no swing, it is a hinge about X
} bone;

static const bone bones[] = {
    {-1, {-0.07f, 0.98f, 0.0f}, {0.07f, 0.98f, 0.0f}, 0.12f, 0, 0, 0},   // pelvis
    {0, {0.0f, 1.12f, 0.0f}, {0.0f, 1.16f, 0.0f}, 0.10f, 25, -15, 15},   // spine
    {1, {0.0f, 1.22f, 0.0f}, {0.0f, 1.27f, 0.0f}, 0.10f, 25, -15, 15},   // spine
    {2, {0.0f, 1.40f, 0.0f}, {0.0f, 1.44f, 0.0f}, 0.13f, 15, -10, 10},   // chest
    {3, {0.0f, 1.56f, 0.0f}, {0.0f, 1.60f, 0.0f}, 0.06f, 45, -15, 15},   // neck
    {4, {0.0f, 1.69f, 0.0f}, {0.0f, 1.75f, 0.0f}, 0.10f, 15, -15, 15},   // head
    {0, {0.10f, 0.88f, 0.0f}, {0.12f, 0.56f, 0.0f}, 0.08f, 30, -40, 40}, // legs
    {6, {0.12f, 0.50f, 0.0f}, {0.13f, 0.08f, 0.0f}, 0.07f, 0, -5, 45},
    {0, {-0.10f, 0.88f, 0.0f}, {-0.12f, 0.56f, 0.0f}, 0.08f, 30, -40, 40},
    {8, {-0.12f, 0.50f, 0.0f}, {-0.13f, 0.08f, 0.0f}, 0.07f, 0, -5, 45},
    {3, {0.21f, 1.46f, 0.0f}, {0.27f, 1.22f, 0.0f}, 0.06f, 60, -5, 5}, // arms
    {10, {0.28f, 1.17f, 0.0f}, {0.30f, 0.88f, 0.0f}, 0.05f, 0, -60, 5},
    {3, {-0.21f, 1.46f, 0.0f}, {-0.27f, 1.22f, 0.0f}, 0.06f, 60, -5, 5},
    {12, {-0.28f, 1.17f, 0.0f}, {-0.30f, 0.88f, 0.0f}, 0.05f, 0, -60, 5},
};

// Returns the first.
static uint32_t add_bone_shapes(scene_builder *scene) {
    uint32_t first = scene->shapes.count;
    for (size_t i = 0; i < GR_COUNT(bones); i++) {
        capsule_shape(scene, bones[i].radius, 0.5f * gr_distance(bones[i].joint, bones[i].tip));
    }
    return first;
}

static void place_ragdoll(scene_builder *scene, uint32_t first_shape, gr_vec3 feet) {
    uint32_t first = scene->bodies.count;
    for (uint32_t i = 0; i < GR_COUNT(bones); i++) {
        const bone *each = &bones[i];
        gr_vec3 along = gr_normalize(gr_sub(each->tip, each->joint));
        bench_body *body = place_body(scene, first_shape + i, GR_DYNAMIC,
                                      gr_add(feet, gr_lerp3(each->joint, each->tip, 0.5f)));
        body->at.rotation = gr_quat_between(gr_v3(0.0f, 1.0f, 0.0f), along);
        if (each->parent < 0) {
            continue;
        }
        bool hinge = each->swing == 0.0f;
        gr_transform frame = {gr_add(feet, each->joint),
                              hinge ? gr_quat_identity() : gr_quat_between(gr_v3(1.0f, 0.0f, 0.0f), along)};
        uint32_t parent = first + (uint32_t)each->parent;
        bench_joint joint = {hinge,
                             parent,
                             first + i,
                             gr_transform_relative(scene->bodies.items[parent].at, frame),
                             gr_transform_relative(body->at, frame),
                             .limited = true,
                             .lower = each->lower * GR_DEGREE,
                             .upper = each->upper * GR_DEGREE,
                             .swing = each->swing * GR_DEGREE,
                             .frequency = 1.0f,
                             .damping_ratio = 0.7f,
                             .friction_torque = 5.0f};
        gr_push(scene->arena, &scene->joints, joint);
    }
}

static gr_vec3 tile(float i, float j, float width) {
    return gr_v3(width * (i / 8.0f - 0.5f), 0.0f, width * (j / 8.0f - 0.5f));
}

static gr_vec3 standing_torus(float i, float j, float radius) {
    float around = fmodf(i, 16.0f) * GR_PI / 8.0f;
    float across = fmodf(j, 16.0f) * GR_PI / 8.0f;
    float out = radius + gr_cos(across);
    return gr_v3(out * gr_cos(around), out * gr_sin(around), -gr_sin(across));
}

// Tiles with an arch on each. Every 48 steps, three ragdolls fall on each tile of the next row.
void build_rain(scene_builder *scene, uint32_t side) {
    const float width = 15.0f;
    const uint32_t meshes[] = {grid_shape(scene, 8, 8, tile, width),
                               grid_shape(scene, 16, 16, standing_torus, 0.25f * width)};
    for (uint32_t i = 0; i < 2 * side * side; i++) {
        place_body(scene, meshes[i % 2], GR_STATIC, gr_scale(lattice_cell(i / 2, side, side), width));
    }
    uint32_t first_shape = add_bone_shapes(scene);
    scene->material.rolling_resistance = 0.2f;
    for (uint32_t i = 0; i < 3 * side * side; i++) {
        scene->material.step = 48 * (i / 3 / side);
        gr_vec3 above = {0.75f * (float)(i % 3), 20.0f, 0.05f};
        place_ragdoll(scene, first_shape, gr_add_scaled(above, lattice_cell(i / 3, side, side), width));
    }
}

static gr_vec3 hollows(float i, float j, float cell) {
    return gr_v3(cell * (i - 50.0f), -0.5f * gr_cos(0.4f * (i - 2.0f)) * gr_cos(0.4f * (j - 2.0f)),
                 cell * (j - 50.0f));
}

// Columns of ten ragdolls fall in heaps on a mesh.
void build_ragdoll_piles(scene_builder *scene, uint32_t side) {
    place_body(scene, grid_shape(scene, 100, 100, hollows, 0.5f), GR_STATIC, gr_splat(0.0f));
    uint32_t first_shape = add_bone_shapes(scene);
    for (uint32_t i = 0; i < 10 * side * side; i++) {
        gr_vec3 feet = gr_mul(lattice_cell(i, side, side), gr_v3(8.0f, 2.0f, 8.0f));
        place_ragdoll(scene, first_shape,
                      gr_add(gr_add(feet, gr_v3(0.0f, 1.0f, 0.0f)), gr_random_point(&scene->random, 0.05f)));
    }
}

// Chains of three sprung links swing from fixed ones.
void build_chains(scene_builder *scene, uint32_t side) {
    enum { LINKS = 4 };
    uint32_t link = capsule_shape(scene, 0.125f, 0.25f);
    gr_quat along = gr_quat_between(gr_v3(1.0f, 0.0f, 0.0f), gr_v3(0.0f, 1.0f, 0.0f));
    scene->settings.sleep = false;
    for (uint32_t i = 0; i < LINKS * side * side; i++) {
        gr_vec3 position = gr_scale(lattice_cell(i / LINKS, side, side), 2.0f);
        position.y = 3.0f - 0.5f * (float)(i % LINKS);
        bench_body *body = place_body(scene, link, i % LINKS ? GR_DYNAMIC : GR_STATIC, position);
        if (i % LINKS == 0) {
            continue;
        }
        body->velocity = gr_scale(gr_random_direction(&scene->random), 2.0f * (float)(i % LINKS));
        bench_joint joint = {.a = i - 1,
                             .b = i,
                             .frame_a = {{0.0f, -0.25f, 0.0f}, along},
                             .frame_b = {{0.0f, 0.25f, 0.0f}, along},
                             .limited = true,
                             .lower = -1.0f,
                             .upper = 1.0f,
                             .swing = 1.5f,
                             .frequency = 1.0f,
                             .damping_ratio = 0.7f,
                             .friction_torque = 1.0f};
        gr_push(scene->arena, &scene->joints, joint);
    }
}
