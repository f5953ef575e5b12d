// The physics benchmark's scenes. Most follow those that Box3D (Erin Catto) and Jolt (Jorrit Rouwe) time
// themselves on, as their rows say.
#include "physics_bench.h"

#include "tests/support/random.h"

static const gr_vec3 origin = {0.0f, 0.0f, 0.0f};
static const gr_vec3 up = {0.0f, 1.0f, 0.0f};

// Stacks

static void place_square_layers(scene_builder *scene, float half_size, float layer_height) {
    enum { LAYERS = 15 };
    uint32_t cube = box_shape(scene, gr_splat(half_size));
    scene->settings.sleep = false;
    place_ground(scene, 200.0f);
    for (uint32_t side = LAYERS; side > 0; side--) {
        for (uint32_t i = 0; i < side * side; i++) {
            gr_vec3 position = gr_scale(lattice_cell(i, side, side), 2.0f * half_size);
            position.y = half_size + layer_height * (float)(LAYERS - side);
            place_body(scene, cube, GR_DYNAMIC, position);
        }
    }
}

static void build_pyramid(scene_builder *scene, uint32_t dropped) {
    scene->material.friction = dropped ? 0.2f : 0.6f;
    place_square_layers(scene, dropped ? 1.0f : 0.5f, dropped ? 2.5f : 1.0f);
}

static void place_triangle(scene_builder *scene, uint32_t cube, uint32_t base, gr_vec3 foot) {
    for (uint32_t row = base; row > 0; row--) {
        for (uint32_t i = 0; i < row; i++) {
            gr_vec3 position = gr_add_scaled(lattice_cell(i, row, 1), up, (float)(base - row) + 0.5f);
            place_body(scene, cube, GR_DYNAMIC, gr_add(foot, position));
        }
    }
}

static void build_triangle(scene_builder *scene, uint32_t base) {
    scene->settings.sleep = false;
    place_ground(scene, 400.0f);
    place_triangle(scene, box_shape(scene, gr_splat(0.5f)), base, origin);
}

static void build_many_triangles(scene_builder *scene, uint32_t side) {
    uint32_t cube = box_shape(scene, gr_splat(0.5f));
    scene->settings.sleep = false;
    place_ground(scene, 80.0f);
    for (uint32_t i = 0; i < side * side; i++) {
        place_triangle(scene, cube, 10, gr_scale(lattice_cell(i, side, side), 11.0f));
    }
}

// Piles

static void place_mixture(scene_builder *scene, uint32_t nx, uint32_t nz, uint32_t layers, float pitch,
                          float floor) {
    uint32_t shapes[3];
    shapes[0] = ball_shape(scene, 0.5f);
    shapes[1] = box_shape(scene, gr_splat(0.4f));
    shapes[2] = rock_shape(scene, 16, 0.5f);
    uint32_t first = scene->bodies.count;
    place_lattice(scene, shapes, 3, nx, nz, layers, gr_splat(pitch), floor);
    for (bench_body *body = scene->bodies.items + first; body < scene->bodies.items + scene->bodies.count;
         body++) {
        body->at.position = gr_add(body->at.position, gr_random_point(&scene->random, 0.1f));
    }
}

void build_pile_of(scene_builder *scene, uint32_t columns, uint32_t rows) {
    const float pitch = 1.25f;
    scene->settings.sleep = false;
    place_bin(scene, gr_v3(0.5f * pitch * (float)columns + 0.5f, 10.0f, 0.5f * pitch * (float)rows + 0.5f));
    place_mixture(scene, columns, rows, 10, pitch, 1.0f);
}

static void build_pile(scene_builder *scene, uint32_t side) { build_pile_of(scene, side, side); }

static void build_convex_pile(scene_builder *scene, uint32_t layers) {
    gr_vec3 points[32];
    for (size_t i = 0; i < GR_COUNT(points); i++) {
        points[i] = gr_scale(gr_random_direction(&scene->random), 2.0f);
    }
    place_ground(scene, 250.0f);
    place_lattice(scene, &(uint32_t){hull_shape(scene, points, GR_COUNT(points))}, 1, 8, 8, layers,
                  gr_splat(4.0f), 2.0f);
}

void build_junkyard(scene_builder *scene, uint32_t layers) {
    place_bin(scene, gr_v3(50.0f, 8.0f, 50.0f));
    scene->settings.orbiter = scene->bodies.count;
    scene->settings.orbit = 6.0f * GR_DEGREE;
    place_body(scene, prism_shape(scene, 24.0f, 4.0f, 16), GR_KINEMATIC, gr_v3(35.0f, 0.0f, 0.0f));
    place_lattice(scene, &(uint32_t){rock_shape(scene, 10, 1.5f)}, 1, 21, 21, layers, gr_splat(4.0f), 25.0f);
}

// A piece of a thick tube along Z, 20 m long.
static bench_part tube_sector(scene_builder *scene, float inner, float outer, float from, float to) {
    gr_vec3 corners[8];
    for (int i = 0; i < 8; i++) {
        float radius = i & 1 ? outer : inner;
        float angle = (i & 2 ? to : from) * GR_DEGREE;
        corners[i] = gr_v3(radius * gr_cos(angle), radius * gr_sin(angle), i & 4 ? 10.0f : -10.0f);
    }
    return (bench_part){hull_shape(scene, corners, 8), gr_transform_identity()};
}

static void build_washer(scene_builder *scene, uint32_t side) {
    enum { WALLS = 36, PADDLES = 4 };
    bench_part parts[WALLS + PADDLES];
    for (int i = 0; i < WALLS; i++) {
        parts[i] = tube_sector(scene, 16.0f, 18.0f, 10.0f * (float)i - 1.0f, 10.0f * (float)i + 11.0f);
    }
    for (int i = 0; i < PADDLES; i++) {
        parts[WALLS + i] = tube_sector(scene, 14.0f, 16.0f, 90.0f * (float)i, 90.0f * (float)i + 10.0f);
    }
    place_ground(scene, 60.0f);
    uint32_t drum = compound_shape(scene, parts, GR_COUNT(parts));
    place_body(scene, drum, GR_KINEMATIC, gr_scale(up, 21.0f))->spin.z = 25.0f * GR_DEGREE;
    place_lattice(scene, &(uint32_t){box_shape(scene, gr_splat(0.2f))}, 1, side, side, side, gr_splat(0.8f),
                  13.0f);
}

static void build_compound_pile(scene_builder *scene, uint32_t layers) {
    bench_part parts[64];
    uint32_t bead = box_shape(scene, gr_splat(0.12f));
    for (size_t i = 0; i < GR_COUNT(parts); i++) {
        gr_quat turn = gr_quat_from_axis_angle(up, 2.0f * GR_PI * (float)i / 64.0f);
        parts[i] = (bench_part){bead, {gr_rotate(turn, gr_v3(1.2f, 0.0f, 0.0f)), turn}};
    }
    uint32_t ring = compound_shape(scene, parts, GR_COUNT(parts));
    place_bin(scene, gr_v3(9.0f, 20.0f, 9.0f));
    for (uint32_t i = 0; i < 25 * layers; i++) {
        gr_vec3 position = gr_add_scaled(gr_scale(lattice_cell(i, 5, 5), 3.0f), up, 2.0f);
        place_body(scene, ring, GR_DYNAMIC, position)->at.rotation = gr_random_rotation(&scene->random);
    }
}

// Levels

static void build_compound_level(scene_builder *scene, uint32_t side) {
    bench_part *parts = gr_new(scene->arena, bench_part, (size_t)side * side);
    uint32_t cube = box_shape(scene, gr_splat(0.5f));
    for (uint32_t i = 0; i < side * side; i++) {
        float height = gr_random_between(&scene->random, -0.8f, -0.5f);
        parts[i] =
            (bench_part){cube, {gr_add_scaled(lattice_cell(i, side, side), up, height), gr_quat_identity()}};
    }
    place_body(scene, compound_shape(scene, parts, side * side), GR_STATIC, origin);
    place_mixture(scene, 32, 32, 1, 1.8f, 2.0f);
}

static void build_large_world(scene_builder *scene, uint32_t side) {
    uint32_t tile = box_shape(scene, gr_v3(5.0f, 0.25f, 5.0f));
    uint32_t ball = ball_shape(scene, 0.5f);
    for (uint32_t i = 0; i < side * side; i++) {
        place_body(scene, tile, GR_STATIC, gr_scale(lattice_cell(i, side, side), 10.0f));
    }
    for (uint32_t i = 0; i < 100; i++) {
        gr_vec3 position = gr_add_scaled(gr_scale(lattice_cell(i, 10, 10), 0.8f * (float)side), up, 1.5f);
        place_body(scene, ball, GR_DYNAMIC, position)->step = 5 * (i + 1);
    }
}

static void build_high_speed(scene_builder *scene, uint32_t count) {
    const bench_part parts[] = {
        {capsule_shape(scene, 0.125f, 0.5f), {{0.0f, 0.5f, 0.0f}, gr_quat_identity()}},
        {box_shape(scene, gr_v3(0.5f, 0.125f, 0.125f)), {{0.5f, 0.0f, 0.0f}, gr_quat_identity()}}};
    const uint32_t shapes[] = {ball_shape(scene, 0.5f), box_shape(scene, gr_v3(0.25f, 0.5f, 0.5f)),
                               compound_shape(scene, parts, 2)};
    scene->settings.fast = true;
    scene->material.friction = scene->material.restitution = 1.0f;
    for (int i = 0; i < 6; i++) {
        gr_vec3 axis = {(float)(i / 2 == 0), (float)(i / 2 == 1), (float)(i / 2 == 2)};
        uint32_t wall = box_shape(scene, gr_add_scaled(gr_splat(50.0f), axis, -49.8f));
        place_body(scene, wall, GR_STATIC, gr_scale(axis, i % 2 ? 50.0f : -50.0f));
    }
    for (uint32_t i = 0; i < count; i++) {
        bench_body *body =
            place_body(scene, shapes[i % 3], GR_DYNAMIC, gr_random_point(&scene->random, 45.0f));
        body->at.rotation = gr_random_rotation(&scene->random);
        body->velocity = gr_scale(gr_random_direction(&scene->random), 250.0f);
        body->friction = gr_random_between(&scene->random, 0.5f, 1.0f);
        body->restitution = gr_random_between(&scene->random, 0.9f, 1.0f);
    }
}

// Meshes

static gr_vec3 hills(float i, float j, float cell) {
    return gr_v3(cell * (i - 50.0f), 5.0f + 5.0f * gr_sin(0.5f * i) * gr_cos(0.5f * j), cell * (j - 50.0f));
}

static void build_convex_against_mesh(scene_builder *scene, uint32_t side) {
    const gr_vec3 corners[] = {{0, 1, 0}, {1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}};
    const uint32_t shapes[] = {box_shape(scene, gr_v3(0.5f, 0.75f, 1.0f)), ball_shape(scene, 0.5f),
                               capsule_shape(scene, 0.5f, 0.75f), hull_shape(scene, corners, 5)};
    scene->material.friction = 0.5f;
    scene->material.restitution = 0.6f;
    place_body(scene, grid_shape(scene, 100, 100, hills, 3.0f), GR_STATIC, origin);
    for (uint32_t i = 0; i < GR_COUNT(shapes); i++) {
        place_lattice(scene, &shapes[i], 1, side, side, 1, gr_splat(7.5f), 15.0f + 2.0f * (float)i);
    }
}

static gr_vec3 bowl(float i, float j, float cell) {
    float x = cell * (i - 120.0f);
    float z = cell * (j - 120.0f);
    return gr_v3(x, 0.02f * (x * x + z * z) + 0.15f * gr_sin(2.0f * x) * gr_sin(2.0f * z), z);
}

static void build_hulls_on_mesh(scene_builder *scene, uint32_t side) {
    uint32_t rock = rock_shape(scene, 32, 0.6f);
    place_body(scene, grid_shape(scene, 240, 240, bowl, 0.25f), GR_STATIC, origin);
    for (uint32_t i = 0; i < side * side; i++) {
        gr_vec3 cell = gr_scale(lattice_cell(i, side, side), 1.4f);
        gr_vec3 below = bowl(4.0f * cell.x + 120.0f, 4.0f * cell.z + 120.0f, 0.25f);
        place_body(scene, rock, GR_DYNAMIC, gr_add_scaled(below, up, 2.0f));
    }
}

static gr_vec3 mountains(float i, float j, float height) {
    return gr_v3(i - 500.0f, height * gr_sin(j / 20.0f) * gr_cos(i / 20.0f), j - 500.0f);
}

static void build_large_mesh(scene_builder *scene, uint32_t layers) {
    scene->material.friction = 0.5f;
    scene->material.restitution = 0.6f;
    place_body(scene, grid_shape(scene, 1000, 1000, mountains, 50.0f), GR_STATIC, origin);
    uint32_t box = box_shape(scene, gr_v3(0.5f, 0.75f, 1.0f));
    place_lattice(scene, &box, 1, 21, 21, layers, gr_v3(7.5f, 2.0f, 7.5f), 55.0f);
}

static gr_vec3 forest_floor(float i, float j, float cells_per_metre) {
    float x = i / cells_per_metre;
    float z = j / cells_per_metre;
    return gr_v3(x - 75.0f, 0.4f * gr_sin(0.2f * GR_PI * x) * gr_sin(0.1f * GR_PI * z), z - 100.0f);
}

static void build_trees(scene_builder *scene, uint32_t cells_per_metre) {
    enum { TREES = 50 };
    bench_part logs[22];
    gr_vec2 moments = {0.0f, 0.0f}; // the logs' volume, in proportion, and that times their height
    float height = 1.0f;
    float radius = 0.75f;
    for (size_t i = 0; i < GR_COUNT(logs); i++) {
        float length = 1.5f + 2.0f * radius;
        logs[i] = (bench_part){prism_shape(scene, length, radius, 6),
                               {gr_scale(up, height - radius), gr_quat_identity()}};
        moments =
            gr_add_scaled2(moments, gr_v2(1.0f, height - radius + 0.5f * length), radius * radius * length);
        height += length;
        radius *= 0.95f;
    }
    uint32_t tree = compound_shape(scene, logs, GR_COUNT(logs));
    uint32_t ground =
        grid_shape(scene, 150 * cells_per_metre, 200 * cells_per_metre, forest_floor, (float)cells_per_metre);
    place_body(scene, ground, GR_STATIC, origin);
    scene->material.friction = 0.9f;
    scene->material.rolling_resistance = 0.05f;
    for (int i = 0; i < TREES; i++) {
        bench_body *body = place_body(scene, tree, GR_DYNAMIC, gr_v3(0.0f, 1.0f, 3.0f * (float)i - 70.0f));
        body->spin.z = (i % 2 ? 0.25f : -0.25f) * (1.0f + (float)i / TREES);
        body->velocity = gr_cross(body->spin, gr_scale(up, moments.y / moments.x));
    }
}

// All but a ball are asleep after a few seconds.
static void build_sleeping(scene_builder *scene, uint32_t side) {
    place_ground(scene, 200.0f);
    place_lattice(scene, &(uint32_t){box_shape(scene, gr_splat(0.5f))}, 1, side, side, 1, gr_splat(2.0f),
                  0.5f);
    place_body(scene, ball_shape(scene, 0.5f), GR_DYNAMIC, gr_v3(-150.0f, 0.5f, 0.0f))->velocity.z = 5.0f;
}

const scene_row scene_rows[] = {
    {"pyramid", 100, build_pyramid, false, 0},
    {"pile", 200, build_pile, 20, 0},
    {"small-pyramid", 1500, build_triangle, 15, 0},
    {"large-pyramid", 40, build_triangle, 100, 0},             // Box3D's
    {"many-pyramids", 30, build_many_triangles, 14, 0},        // Box3D's
    {"dropped-pyramid", 150, build_pyramid, true, 0},          // Jolt's
    {"convex-pile", 280, build_convex_pile, 80, 0},            // Box3D's
    {"junkyard", 220, build_junkyard, 24, 0},                  // Box3D's
    {"washer", 150, build_washer, 20, 0},                      // Box3D's
    {"convex-on-mesh", 500, build_convex_against_mesh, 21, 0}, // Jolt's
    {"large-world", 500, build_large_world, 1000, 0},          // Box3D's
    {"hulls-on-mesh", 150, build_hulls_on_mesh, 30, 0},
    {"high-speed", 100, build_high_speed, 5000, 0}, // Jolt's
    {"large-mesh", 240, build_large_mesh, 10, 0},   // after Jolt's
    {"trees-100", 500, build_trees, 1, 0},          // Box3D's, as are the next two
    {"trees-50", 500, build_trees, 2, 0},
    {"trees-25", 500, build_trees, 4, 0},
    {"compound-pile", 200, build_compound_pile, 8, 0},
    {"compound-level", 100, build_compound_level, 64, 0},
    {"joint-grid", 100, build_joint_grid, 100, 0},     // Box3D's
    {"rain", 400, build_rain, 10, 0},                  // after Box3D's
    {"ragdoll-piles", 300, build_ragdoll_piles, 4, 0}, // after Jolt's
    {"chains", 300, build_chains, 25, 0},              // after Box3D's samples, as are the next five
    {"rounds-on-field", 300, build_rounds_on_field, 45, 0},
    {"sensors", 200, build_sensors, 40, 0},
    {"falling-boxes", 300, build_falling_boxes, 50, 0},
    {"cups", 60, build_cups, 16, 0},
    {"explosion", 240, build_explosion, 33, 0},
    {"sleeping", 300, build_sleeping, 100, 180},
};

const uint32_t scene_row_count = GR_COUNT(scene_rows);
