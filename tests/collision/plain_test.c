// The public tests that need no world.
#include <grouser/collision.h>

#include "tests/support/shapes.h"
#include "tests/support/test.h"

static gr_shape2 aabb(float x0, float y0, float x1, float y1) {
    return (gr_shape2){.type = GR_SHAPE2_AABB, .aabb = {{x0, y0}, {x1, y1}}};
}
static gr_shape2 circle(float x, float y, float radius) {
    return (gr_shape2){.type = GR_SHAPE2_CIRCLE, .circle = {{x, y}, radius}};
}
static gr_shape2 polygon(const gr_vec2 *vertices, uint32_t count) {
    return (gr_shape2){.type = GR_SHAPE2_POLYGON, .polygon = {vertices, count}};
}

static gr_overlap2 test2(gr_shape2 a, gr_shape2 b) {
    gr_overlap2 overlap;
    assert_ok(gr_test_shapes2(&a, &b, &overlap, NULL));
    return overlap;
}

static void touching_boxes_overlap_and_touching_rounds_do_not(void **state) {
    (void)state;
    assert_near(test2(aabb(2, 3, 5, 6), aabb(4, 5, 7, 8)).depth, 1.0, 0.0);
    assert_true(test2(aabb(0, 0, 0.1f, 1), aabb(0.1f, 1, 2, 2)).hit);
    assert_false(test2(aabb(0, 0, 1, 1), aabb(1.0001f, 0, 2, 1)).hit);
    assert_false(test2(aabb(0, 0, 0, 0), aabb(1, 0, 1, 0)).hit);
    assert_false(test2(circle(0, 0, 5), circle(8, 0, 3)).hit);
    assert_false(test2(circle(1, 1, 2), circle(4, 5, 3)).hit);
    assert_true(test2(circle(0, 0, 5), circle(7.999f, 0, 3)).hit);
    assert_near(test2(circle(1, 1, 2), circle(1, 1, 3)).depth, 5.0, 0.0);

    gr_aabb unit = {{0, 0, 0}, {1, 1, 1}};
    gr_aabb beside = {{1, 0, 0}, {2, 1, 1}};
    assert_true(gr_test_aabbs(unit, beside).hit);
    assert_near3(gr_test_aabbs(beside, unit).normal, gr_v3(-1, 0, 0), 0.0);
    assert_true(gr_test_obbs(gr_obb_from_aabb(unit), gr_obb_from_aabb(beside)).hit);
    assert_false(gr_test_spheres((gr_sphere){{0, 0, 0}, 5}, (gr_sphere){{0, 8, 0}, 3}).hit);
    assert_near(gr_test_spheres((gr_sphere){{0, 0, 0}, 5}, (gr_sphere){{0, 7, 0}, 3}).depth, 1.0, 0.0);
}

static void solids_give_the_least_depth(void **state) {
    gr_random random = {1};
    for (uint32_t trial = 0; trial < 1600; trial++) {
        gr_shape a = random_shape(*state, &random, (gr_shape_type)(GR_SHAPE_SPHERE + trial % 4));
        gr_shape b = random_shape(*state, &random, (gr_shape_type)(GR_SHAPE_SPHERE + trial / 4 % 4));
        gr_transform at_a = random_transform(&random, 0.4f);
        gr_transform at_b = random_transform(&random, 0.4f);
        double truth = brute_separation(&a, at_a, &b, at_b);
        gr_overlap overlap;
        assert_ok(gr_test_shapes(&a, at_a, &b, at_b, &overlap, NULL));
        assert_int_equal(overlap.hit, truth < 0.0);
        assert_near(overlap.depth, fmax(-truth, 0.0), 1e-5);
        at_b.position = gr_add_scaled(at_b.position, overlap.normal, overlap.depth);
        assert_near(brute_separation(&a, at_a, &b, at_b), fmax(truth, 0.0), 1e-4);
    }
}

static gr_shape2 random_figure(gr_random *random, uint32_t type, gr_vec2 *vertices) {
    gr_vec3 at = gr_random_point(random, 1.0f);
    gr_vec3 size = gr_add(gr_splat(0.6f), gr_random_point(random, 0.5f));
    for (int i = 0; i < 5; i++) {
        float angle = ((float)i + gr_random_between(random, 0.0f, 0.9f)) * copysignf(0.4f * GR_PI, at.z);
        vertices[i] = gr_v2(at.x + size.x * gr_cos(angle), at.y + size.y * gr_sin(angle));
    }
    const gr_shape2 figures[] = {
        aabb(at.x, at.y, at.x + size.x, at.y + size.y),
        {.type = GR_SHAPE2_OBB, .obb = {{at.x, at.y}, {size.x, size.y}, 3.0f * at.z}},
        circle(at.x, at.y, size.x),
        polygon(vertices, 5)};
    return figures[type];
}

static float reach_along(gr_shape2 s, gr_vec2 way) {
    if (s.type == GR_SHAPE2_AABB) {
        return gr_dot2(
            way, gr_v2(way.x > 0 ? s.aabb.max.x : s.aabb.min.x, way.y > 0 ? s.aabb.max.y : s.aabb.min.y));
    }
    if (s.type == GR_SHAPE2_OBB) {
        gr_vec2 axis = {gr_cos(s.obb.angle), gr_sin(s.obb.angle)};
        return gr_dot2(way, s.obb.center) + fabsf(gr_dot2(way, axis)) * s.obb.half_extents.x +
               fabsf(gr_cross2(way, axis)) * s.obb.half_extents.y;
    }
    if (s.type == GR_SHAPE2_CIRCLE) {
        return gr_dot2(way, s.circle.center) + s.circle.radius;
    }
    float reach = -FLT_MAX;
    for (uint32_t i = 0; i < s.polygon.count; i++) {
        reach = gr_max(reach, gr_dot2(way, s.polygon.vertices[i]));
    }
    return reach;
}

static float depth_along(gr_shape2 a, gr_shape2 b, gr_vec2 way) {
    return reach_along(a, way) + reach_along(b, gr_scale2(way, -1.0f));
}

static void figures_give_the_least_depth(void **state) {
    (void)state;
    gr_random random = {2};
    for (uint32_t trial = 0; trial < 800; trial++) {
        gr_vec2 vertices[2][5];
        gr_shape2 a = random_figure(&random, trial % 4, vertices[0]);
        gr_shape2 b = random_figure(&random, trial / 4 % 4, vertices[1]);
        float least = FLT_MAX;
        for (int i = 0; i < 3142; i++) {
            least =
                gr_min(least, depth_along(a, b, gr_v2(gr_cos(0.002f * (float)i), gr_sin(0.002f * (float)i))));
        }
        gr_overlap2 overlap = test2(a, b);
        assert_near(overlap.depth, gr_max(least, 0.0f), 0.004);
        assert_true(!overlap.hit || fabsf(depth_along(a, b, overlap.normal) - overlap.depth) < 1e-5f);
    }
}

static void bad_shapes_are_refused(void **state) {
    const gr_vec2 dart[] = {{0, 0}, {2, 1}, {4, 0}, {2, 4}};
    const gr_vec2 star[] = {{0, 10}, {6, -8}, {-10, 3}, {10, 3}, {-6, -8}};
    const gr_vec2 line[] = {{0, 0}, {1, 1}, {2, 2}};
    const gr_vec2 closed[] = {{0, 0}, {0.1f, 0.1f}, {0.3f, 0.3f}, {0, 1}, {0, 0}};
    const gr_shape2 bad[] = {
        polygon(dart, 4), polygon(star, 5),  polygon(line, 3), polygon(dart, 2),
        aabb(1, 0, 0, 1), circle(NAN, 0, 1), circle(0, 0, -1), {.type = GR_SHAPE2_OBB, .obb.angle = NAN}};
    gr_shape2 good = polygon(closed, 5);
    gr_error error;
    assert_true(test2(good, good).hit);
    for (size_t i = 0; i < GR_COUNT(bad); i++) {
        assert_int_equal(gr_test_shapes2(&good, &bad[i], &(gr_overlap2){0}, &error), GR_ERROR_ARGUMENT);
        assert_true(i > 1 || strstr(error.message, "concave"));
    }

    gr_shape ball = sphere_shape(1.0f);
    const gr_shape others[] = {sphere_shape(NAN), random_shape(*state, &(gr_random){1}, GR_SHAPE_MESH)};
    gr_transform origin = gr_transform_identity();
    for (size_t i = 0; i < GR_COUNT(others); i++) {
        assert_int_equal(gr_test_shapes(&ball, origin, &others[i], origin, &(gr_overlap){0}, NULL),
                         GR_ERROR_ARGUMENT);
    }
    assert_int_equal(gr_test_shapes(&ball, origin, &ball, (gr_transform){0}, &(gr_overlap){0}, NULL),
                     GR_ERROR_ARGUMENT);
    assert_false(gr_test_spheres(ball.sphere, others[0].sphere).hit);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(touching_boxes_overlap_and_touching_rounds_do_not),
        arena_test(solids_give_the_least_depth),
        arena_test(figures_give_the_least_depth),
        arena_test(bad_shapes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
