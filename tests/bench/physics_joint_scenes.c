// The physics benchmark's scenes with constraints.
#include "physics_bench.h"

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
    uint32_t first_shape = scene->shapes.count;
    for (size_t i = 0; i < GR_COUNT(bones); i++) {
        capsule_shape(scene, bones[i].radius, 0.5f * gr_distance(bones[i].joint, bones[i].tip));
    }
    scene->material.rolling_resistance = 0.2f;
    for (uint32_t i = 0; i < 3 * side * side; i++) {
        scene->material.step = 48 * (i / 3 / side);
        gr_vec3 above = {0.75f * (float)(i % 3), 20.0f, 0.05f};
        place_ragdoll(scene, first_shape, gr_add_scaled(above, lattice_cell(i / 3, side, side), width));
    }
}
