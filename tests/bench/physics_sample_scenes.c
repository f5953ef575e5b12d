// The physics benchmark's scenes that follow Box3D's samples.
#include "physics_bench.h"

#include "tests/support/random.h"

static const gr_vec3 origin = {0.0f, 0.0f, 0.0f};
static const gr_vec3 up = {0.0f, 1.0f, 0.0f};

static gr_vec3 dunes(float i, float j, float middle) {
    return gr_v3(i - middle, 2.0f + 2.0f * gr_sin(0.3f * i) * gr_sin(0.2f * j), j - middle);
}

// Balls and capsules roll into the hollows.
void build_rounds_on_field(scene_builder *scene, uint32_t side) {
    enum { CELLS = 127 };
    uint32_t field = grid_shape(scene, CELLS, CELLS, dunes, 0.5f * CELLS);
    scene->shapes.items[field].type = GR_SHAPE_HEIGHTFIELD;
    scene->shapes.items[field].size = gr_v3(1.0f, CELLS + 1, 0.0f);
    place_body(scene, field, GR_STATIC, origin);
    uint32_t shapes[2];
    shapes[0] = ball_shape(scene, 0.5f);
    shapes[1] = capsule_shape(scene, 0.3f, 0.5f);
    place_lattice(scene, shapes, 2, side, side, 1, gr_splat(2.0f), 6.0f);
}

// Rows of balls fall through a wall of sensors.
void build_sensors(scene_builder *scene, uint32_t side) {
    uint32_t cube = box_shape(scene, gr_splat(0.5f));
    uint32_t ball = ball_shape(scene, 0.5f);
    for (uint32_t i = 0; i < side * side; i++) {
        place_body(scene, cube, GR_STATIC, gr_scale(lattice_cell(i, side, 1), 5.0f))->sensor = true;
    }
    for (uint32_t i = 0; i < side * side; i++) {
        float height = 22.5f + gr_random_between(&scene->random, -1.0f, 1.0f);
        place_body(scene, ball, GR_DYNAMIC,
                   gr_add_scaled(gr_scale(lattice_cell(i, side, 1), 5.0f), up, height));
    }
}

void build_falling_boxes(scene_builder *scene, uint32_t layers) {
    place_ground(scene, 100.0f);
    place_lattice(scene, &(uint32_t){box_shape(scene, gr_splat(0.5f))}, 1, 8, 8, layers, gr_splat(2.0f),
                  2.5f);
}

// Columns of eight-sided cups, which widen toward the top.
void build_cups(scene_builder *scene, uint32_t side) {
    gr_vec3 corners[16];
    for (size_t i = 0; i < GR_COUNT(corners); i++) {
        gr_quat turn = gr_quat_from_axis_angle(up, 0.25f * GR_PI * (float)(i % 8));
        corners[i] = gr_rotate(turn, i < 8 ? gr_v3(0.6f, 0.0f, 0.0f) : gr_v3(0.95f, 1.0f, 0.0f));
    }
    place_ground(scene, 60.0f);
    place_lattice(scene, &(uint32_t){hull_shape(scene, corners, GR_COUNT(corners))}, 1, side, side, side,
                  gr_v3(2.5f, 1.0f, 2.5f), 0.0f);
}

static gr_vec3 flat(float i, float j, float middle) { return gr_v3(i - middle, 0.0f, j - middle); }

// Cans on a mesh are thrown up and out by a blast below its middle.
void build_explosion(scene_builder *scene, uint32_t side) {
    place_body(scene, grid_shape(scene, 100, 100, flat, 50.0f), GR_STATIC, origin);
    uint32_t can = prism_shape(scene, 0.5f, 0.2f, 15);
    for (uint32_t i = 0; i < side * side; i++) {
        bench_body *body = place_body(scene, can, GR_DYNAMIC, lattice_cell(i, side, side));
        body->velocity = gr_scale(gr_normalize(gr_add_scaled(body->at.position, up, 4.0f)), 10.0f);
        body->spin = gr_random_point(&scene->random, 5.0f);
    }
}
