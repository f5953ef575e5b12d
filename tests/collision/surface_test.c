// Contacts with meshes and heightfields: whatever slides over them must meet the surface, not its triangles.
#include <grouser/physics.h>

#include "tests/support/shapes.h"
#include "tests/support/test.h"

#include "collision/pairs/patch.h"
#include "collision/queries/queries.h"

static const float MARGIN = 0.02f;
static const gr_vec3 up = {0.0f, 1.0f, 0.0f};
static const gr_transform origin = {.rotation.w = 1.0f};

static float flat(float x, float z) { return 0.0f * x * z; }
static float roof(float x, float z) { return 1.0f - 0.15f * fabsf(x) + 0.0f * z; }
static float hills(float x, float z) { return 1.0f + 0.5f * gr_sin(2.0f * x) * gr_cos(1.5f * z); }

static uint32_t collide(const gr_shape *ground, const gr_shape *shape, gr_transform at,
                        gr_manifold *manifolds) {
    return gr_collide(ground, &origin, shape, &at, MARGIN, &(gr_pair_cache){0}, manifolds);
}

// Lowers a shape onto the ground, and `depth` farther.
static gr_transform set_down(const gr_shape *ground, const gr_shape *shape, gr_transform at, float depth) {
    at.position.y = 5.0f;
    gr_shape_hit hit;
    assert_true(gr_shape_sweep(shape, &at, gr_neg(up), 10.0f, ground, &origin, &hit));
    at.position.y -= hit.fraction + depth;
    return at;
}

static void check_floor(gr_arena *arena, const gr_shape *floor, float reach) {
    gr_random random = {5};
    for (uint32_t trial = 0; trial < 2000; trial++) {
        bool upright = trial % 2 == 0;
        gr_shape shape = upright ? box_shape(gr_splat(0.4f))
                                 : random_shape(arena, &random, (gr_shape_type)(GR_SHAPE_SPHERE + trial % 5));
        gr_transform at = random_transform(&random, reach);
        at.rotation = upright ? gr_quat_from_axis_angle(up, trial % 4 ? (float)trial : 0.0f) : at.rotation;
        float depth = gr_random_between(&random, -0.005f, 0.015f);
        gr_manifold manifolds[GR_MAX_MANIFOLDS];
        assert_int_equal(collide(floor, &shape, set_down(floor, &shape, at, depth), manifolds), 1);
        assert_near3(manifolds[0].normal, up, 1e-5);
        assert_near(gr_least_separation(manifolds), -depth, 0.001);
        assert_true(!upright || manifolds[0].point_count == 4);
    }
}

static void a_flat_mesh_has_no_edges(void **state) {
    gr_shape floor = grid_shape(*state, make_grid(*state, 16, 0.5f, flat));
    check_floor(*state, &floor, 2.0f);
}

static void a_flat_heightfield_has_no_edges(void **state) {
    gr_shape floor = heightfield_shape(*state, 16, 0.5f, flat);
    check_floor(*state, &floor, 2.0f);
}

static void winding_and_split_vertices_do_not_matter(void **state) {
    grid_mesh grid = make_grid(*state, 16, 0.5f, flat);
    grid_mesh soup = grid;
    soup.vertex_count = 3 * grid.triangle_count;
    soup.vertices = gr_new(*state, gr_vec3, soup.vertex_count);
    for (uint32_t i = 0; i < soup.vertex_count; i++) {
        soup.vertices[i] = grid.vertices[grid.indices[i]];
        soup.indices[i] = i / 3 % 3 == 0 ? i - i % 3 + 2 - i % 3 : i;
    }
    gr_shape floor = grid_shape(*state, soup);
    check_floor(*state, &floor, 2.0f);
}

static void tiles_that_share_no_vertices_have_no_seams(void **state) {
    grid_mesh grid = make_grid(*state, 8, 1.0f, flat);
    gr_vec3 *corners = gr_new(*state, gr_vec3, 3 * grid.triangle_count);
    for (uint32_t i = 0; i < 3 * grid.triangle_count; i++) {
        // Each row slides along its neighbours, as bricks do.
        uint32_t row = i / (6 * 8);
        corners[i] = gr_add(grid.vertices[grid.indices[i]], gr_v3(0.37f * (float)(row % 2), 0.0f, 0.0f));
        grid.indices[i] = i;
    }
    gr_shape floor =
        grid_shape(*state, (grid_mesh){corners, grid.indices, 3 * grid.triangle_count, grid.triangle_count});
    gr_shape box = box_shape(gr_splat(0.4f));
    for (int step = 0; step < 1000; step++) {
        gr_transform at = {{0.1f, 0.399f, -2.0f + 0.004f * (float)step}, gr_quat_identity()};
        gr_manifold manifolds[GR_MAX_MANIFOLDS];
        assert_int_equal(collide(&floor, &box, at, manifolds), 1);
        assert_near3(manifolds[0].normal, up, 1e-5);
    }
}

static void a_box_slides_over_a_ridge(void **state) {
    const gr_shape roofs[] = {grid_shape(*state, make_grid(*state, 8, 1.0f, roof)),
                              heightfield_shape(*state, 8, 1.0f, roof)};
    gr_shape box = box_shape(gr_splat(0.3f));
    for (int step = 0; step < 1000; step++) {
        const gr_shape *ground = &roofs[step % 2];
        gr_transform at = {{-1.0f + 0.002f * (float)step, 0.0f, 0.1f},
                           gr_quat_from_axis_angle(gr_v3(0.0f, 0.0f, 1.0f), gr_atan2(0.15f, 1.0f))};
        gr_manifold manifolds[GR_MAX_MANIFOLDS];
        uint32_t count = collide(ground, &box, set_down(ground, &box, at, 0.002f), manifolds);
        assert_true(count > 0);
        for (uint32_t i = 0; i < count; i++) {
            assert_between(manifolds[i].normal.y, 0.98, 1.0);
        }
    }
}

static void a_box_slides_off_a_ledge(void **state) {
    gr_vec3 corners[8];
    for (int i = 0; i < 8; i++) {
        corners[i] = gr_v3(i & 4 ? 2.0f : -2.0f, i & 2 ? 0.0f : -1.0f, i & 1 ? 2.0f : -2.0f);
    }
    uint32_t indices[] = {0, 1, 3, 0, 3, 2, 4, 6, 7, 4, 7, 5, 0, 4, 5, 0, 5, 1,
                          2, 3, 7, 2, 7, 6, 0, 2, 6, 0, 6, 4, 1, 5, 7, 1, 7, 3};
    gr_shape block = grid_shape(*state, (grid_mesh){corners, indices, 8, 12});
    gr_shape box = box_shape(gr_splat(0.3f));
    for (int step = 0; step < 400; step++) {
        gr_transform at = {{1.5f + 0.001f * (float)step, 0.298f, step % 2 ? 0.0f : 1.8f}, gr_quat_identity()};
        gr_manifold manifolds[GR_MAX_MANIFOLDS];
        assert_int_equal(collide(&block, &box, at, manifolds), 1);
        assert_near3(manifolds[0].normal, up, 1e-5);
    }
}

static void rough_ground_holds_every_shape_up(void **state) {
    const gr_shape grounds[] = {grid_shape(*state, make_grid(*state, 16, 0.5f, hills)),
                                heightfield_shape(*state, 16, 0.5f, hills)};
    gr_random random = {6};
    for (uint32_t trial = 0; trial < 4000; trial++) {
        const gr_shape *ground = &grounds[trial % 2];
        gr_shape shape = random_shape(*state, &random, (gr_shape_type)(GR_SHAPE_SPHERE + trial % 5));
        gr_manifold manifolds[GR_MAX_MANIFOLDS];
        uint32_t count = collide(
            ground, &shape, set_down(ground, &shape, random_transform(&random, 2.0f), 0.005f), manifolds);
        float least = FLT_MAX;
        for (uint32_t i = 0; i < count; i++) {
            least = gr_min(least, gr_least_separation(&manifolds[i]));
            assert_between(manifolds[i].normal.y, 0.5, 1.0001);
        }
        assert_near(least, -0.005, GR_LINEAR_SLOP);
    }
}

static void thin_things_do_not_slap_through_the_ground(void **state) {
    enum { COUNT = 100 };
    const gr_shape grounds[] = {grid_shape(*state, make_grid(*state, 60, 1.0f, flat)),
                                heightfield_shape(*state, 60, 1.0f, flat)};
    gr_random random = {7};
    for (size_t g = 0; g < GR_COUNT(grounds); g++) {
        gr_physics *physics;
        gr_body_id bodies[COUNT];
        gr_body_def def = gr_default_body_def();
        def.shape = grounds[g];
        assert_ok(gr_physics_create(NULL, &physics, NULL));
        assert_ok(gr_body_create(physics, &def, origin, bodies, NULL));
        def.motion = GR_DYNAMIC;
        def.group = 1;
        for (int i = 0; i < COUNT; i++) {
            def.shape =
                box_shape(gr_v3(0.4f, gr_random_between(&random, 0.003f, 0.05f), i % 2 ? 0.3f : 0.03f));
            gr_transform at = random_transform(&random, 10.0f);
            at.position.y = 2.0f;
            assert_ok(gr_body_create(physics, &def, at, &bodies[i], NULL));
            assert_ok(
                gr_body_set_velocity(physics, bodies[i], gr_scale(up, -0.3f * (float)i), gr_splat(0.0f)));
        }
        // Some tumble for seconds before they lie still.
        for (int step = 0; step < 600 && gr_physics_awake_count(physics) > 0; step++) {
            assert_ok(gr_physics_step(physics, 1.0f / 60.0f, NULL));
        }
        for (int i = 0; i < COUNT; i++) {
            assert_between(gr_body_center(physics, bodies[i]).y, 0.0, 0.41);
        }
        assert_int_equal(gr_physics_awake_count(physics), 0);
        gr_physics_destroy(physics);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(a_flat_mesh_has_no_edges),
        arena_test(a_flat_heightfield_has_no_edges),
        arena_test(winding_and_split_vertices_do_not_matter),
        arena_test(tiles_that_share_no_vertices_have_no_seams),
        arena_test(a_box_slides_over_a_ridge),
        arena_test(a_box_slides_off_a_ledge),
        arena_test(rough_ground_holds_every_shape_up),
        arena_test(thin_things_do_not_slap_through_the_ground),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
