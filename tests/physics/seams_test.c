// Floors that are made of flush pieces.
#include "tests/support/physics_stage.h"

#include "geometry/collider.h"

enum { BOXES, OPEN_MESHES, CLOSED_MESHES, ONE_COMPOUND, KINEMATIC_BOXES, SLAB, FLOORS };
enum { COLUMNS = 26, ROWS = 8 };

static const gr_vec3 half_tile = {1.0f, 0.5f, 1.0f};

// The first two triangles are its top.
static gr_shape mesh_tile(gr_arena *arena, uint32_t triangles) {
    static const uint32_t indices[] = {2, 6, 3, 3, 6, 7, 0, 1, 4, 1, 5, 4, 0, 4, 2, 2, 4, 6,
                                       1, 3, 5, 3, 7, 5, 0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6};
    gr_vec3 corners[8];
    for (int i = 0; i < 8; i++) {
        corners[i] =
            gr_mul(half_tile, gr_v3(i & 1 ? 1.0f : -1.0f, i & 2 ? 1.0f : -1.0f, i & 4 ? 1.0f : -1.0f));
    }
    return (gr_shape){GR_SHAPE_MESH, .mesh = gr_build_mesh_tree(arena, corners, 8, indices, NULL, triangles)};
}

// Its top is at y = 0, but for the tiles from x = 9 on, which are `step` higher.
static gr_physics *new_floor(gr_arena *arena, int type, float step) {
    gr_physics *physics = new_stage(arena, NULL);
    if (type == SLAB) {
        add_ground(physics);
        return physics;
    }
    gr_body_def def = box_def(type == KINEMATIC_BOXES ? GR_KINEMATIC : GR_STATIC, half_tile);
    if (type == OPEN_MESHES || type == CLOSED_MESHES) {
        def.shape = mesh_tile(arena, type == OPEN_MESHES ? 2 : 12);
    }
    gr_compound_child *children = gr_new(arena, gr_compound_child, COLUMNS * ROWS);
    for (uint32_t i = 0; i < COLUMNS * ROWS; i++) {
        uint32_t row = i / COLUMNS;
        gr_vec3 center = {2.0f * (float)(i % COLUMNS), (i % COLUMNS > 4 ? step : 0.0f) - 0.5f,
                          2.0f * (float)row};
        children[i] = (gr_compound_child){def.shape, {center, gr_quat_identity()}, GR_NONE, GR_NONE};
        if (type != ONE_COMPOUND) {
            add_body(physics, def, center);
        }
    }
    if (type == ONE_COMPOUND) {
        def.shape = gr_make_compound(arena, children, COLUMNS * ROWS);
        add_body(physics, def, gr_splat(0.0f));
    }
    return physics;
}

typedef struct slide {
    gr_vec3 end;
    float hop;
} slide;

static slide slide_over(gr_physics *physics, gr_body_def def, gr_vec3 velocity) {
    def.friction = 0.1f;
    gr_body_id body = add_body(physics, def, gr_v3(0.0f, 0.25f, 0.9f));
    run_steps(physics, 20);
    launch(physics, body, velocity);
    float start = position_of(physics, body).y;
    float hop = 0.0f;
    for (int step = 0; step < 90; step++) {
        run_steps(physics, 1);
        hop = gr_max(hop, position_of(physics, body).y - start);
    }
    slide made = {position_of(physics, body), hop};
    assert_ok(gr_body_destroy(physics, body));
    return made;
}

static void a_body_slides_over_tiles_as_over_a_slab(void **state) {
    const gr_vec3 velocities[] = {
        {3.0f, 0.0f, 0.0f}, {10.0f, 0.0f, 0.0f}, {10.0f, 0.0f, 7.0f}, {30.0f, 0.0f, 4.0f}};
    gr_body_def shapes[] = {cube_def(0.5f), box_def(GR_DYNAMIC, gr_v3(0.1f, 0.05f, 0.1f)), ball_def(0.25f),
                            cube_def(0.5f)};
    shapes[3].restitution = 0.3f;
    gr_physics *floors[FLOORS];
    for (int type = 0; type < FLOORS; type++) {
        floors[type] = new_floor(*state, type, 0.0f);
    }
    for (size_t i = 0; i < GR_COUNT(shapes) * GR_COUNT(velocities); i++) {
        gr_body_def def = shapes[i % GR_COUNT(shapes)];
        gr_vec3 velocity = velocities[i / GR_COUNT(shapes)];
        slide expected = slide_over(floors[SLAB], def, velocity);
        for (int type = 0; type < SLAB; type++) {
            slide found = slide_over(floors[type], def, velocity);
            assert_between(found.hop, 0.0, 0.003);
            assert_near3(found.end, expected.end, 0.01f * expected.end.x);
        }
    }
}

static void a_real_step_is_still_an_obstacle(void **state) {
    float free_end =
        slide_over(new_floor(*state, SLAB, 0.0f), cube_def(0.5f), gr_v3(10.0f, 0.0f, 0.0f)).end.x;
    for (int type = 0; type < SLAB; type++) {
        slide found = slide_over(new_floor(*state, type, 0.02f), cube_def(0.5f), gr_v3(10.0f, 0.0f, 0.0f));
        assert_true(type == OPEN_MESHES ? found.hop > 0.015f : found.end.x < free_end - 0.5f);
    }
}

static void a_ramp_that_starts_flush_is_climbed(void **state) {
    gr_physics *physics = new_floor(*state, BOXES, 0.0f);
    gr_quat tilt = gr_quat_from_axis_angle(gr_v3(0.0f, 0.0f, 1.0f), 0.2f);
    add_turned_body(physics, box_def(GR_STATIC, gr_v3(10.0f, 0.5f, 5.0f)),
                    gr_add(gr_v3(3.0f, 0.0f, 0.0f), gr_rotate(tilt, gr_v3(10.0f, -0.5f, 0.0f))), tilt);
    assert_between(slide_over(physics, cube_def(0.5f), gr_v3(8.0f, 0.0f, 0.0f)).hop, 0.6, 1.3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(a_body_slides_over_tiles_as_over_a_slab),
        arena_test(a_real_step_is_still_an_obstacle),
        arena_test(a_ramp_that_starts_flush_is_climbed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
