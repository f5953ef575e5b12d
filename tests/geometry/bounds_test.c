// Bounds and hulls of seeded point clouds, of many shapes, sizes and places.
#include "tests/support/exact_hull.h"
#include "tests/support/test.h"

#include "asset/shapes.h"
#include "geometry/bounds/bounds.h"
#include "geometry/hull/hull_stages.h"
#include "tests/support/random.h"

typedef enum cloud_kind {
    SPHERE,
    BALL,
    CUBE,
    LATTICE,
    CYLINDER,
    CONE,
    TORUS,
    SPIKES,
    CLOUD_KINDS
} cloud_kind;

static gr_vec3 cloud_point(gr_random *random, cloud_kind kind) {
    gr_vec3 direction = gr_random_direction(random);
    gr_vec3 inside = gr_random_point(random, 1);
    float angle = 2 * GR_PI * (float)gr_random_below(random, 96) / 96;
    gr_vec3 rim = gr_v3(gr_cos(angle), 0, gr_sin(angle));
    switch (kind) {
    case SPHERE:
        return direction;
    case BALL:
        return gr_scale(direction, sqrtf(fabsf(inside.x)));
    case CUBE:
        return inside;
    case LATTICE:
        return gr_scale(gr_v3(roundf(2.4f * inside.x), roundf(2.4f * inside.y), roundf(2.4f * inside.z)),
                        0.5f);
    case CYLINDER:
        return gr_v3(rim.x, inside.y < 0 ? -1.0f : 1.0f, rim.z);
    case CONE:
        return inside.y > 0.9f ? gr_v3(0, 1, 0) : rim;
    case TORUS:
        return gr_add_scaled(rim, direction, 0.3f);
    default:
        return gr_scale(direction, inside.x > 0.99f ? 1.0f : 0.3f);
    }
}

static gr_vec3 *make_cloud(gr_arena *arena, gr_random *random, cloud_kind kind, uint32_t count, gr_vec3 scale,
                           gr_transform place) {
    gr_vec3 *points = gr_new(arena, gr_vec3, count);
    for (uint32_t i = 0; i < count; i++) {
        points[i] = gr_transform_point(place, gr_mul(cloud_point(random, kind), scale));
    }
    return points;
}

// Measures against the hull of the hull's vertices, as well as against its planes.
static void assert_hull_holds(gr_arena *arena, const gr_hull *hull, const gr_vec3 *points, uint32_t count,
                              float tolerance) {
    gr_error error = {0};
    gr_validate_hull(hull, &error);
    assert_string_equal(error.message, "");
    polytope faces = exact_hull(arena, hull->vertices, hull->vertex_count);
    double farthest = 0;
    for (uint32_t t = 0; t < faces.triangle_count; t++) {
        gr_dvec3 a = gr_widen(faces.vertices[faces.indices[3 * t]]);
        gr_dvec3 normal =
            gr_dnormalize(gr_dcross(gr_dsub(gr_widen(faces.vertices[faces.indices[3 * t + 1]]), a),
                                    gr_dsub(gr_widen(faces.vertices[faces.indices[3 * t + 2]]), a)));
        for (uint32_t i = 0; i < count; i++) {
            farthest = GR_MAX(farthest, gr_ddot(normal, gr_dsub(gr_widen(points[i]), a)));
        }
    }
    for (uint32_t f = 0; f < hull->face_count; f++) {
        for (uint32_t i = 0; i < count; i++) {
            farthest = GR_MAX(farthest,
                              (double)(gr_dot(hull->planes[f].normal, points[i]) - hull->planes[f].offset));
        }
    }
    assert_between(farthest, 0, tolerance);
    float bulge = 2e-3f * gr_length(gr_aabb_size(hull->bounds)) + 2 * tolerance;
    for (uint32_t i = 0; i < hull->edge_count; i++) {
        gr_plane plane = hull->planes[hull->edges[i].face];
        assert_near(gr_dot(plane.normal, hull->vertices[hull->edges[i].origin]), plane.offset, bulge);
    }
}

static double box_volume(gr_vec3 size) { return (double)size.x * (double)size.y * (double)size.z; }

static gr_bounds assert_bounds_hold(gr_arena *arena, const gr_vec3 *points, uint32_t count, uint32_t budget) {
    gr_bounds bounds = gr_make_bounds(arena, points, count, budget);
    float rounding = 4 * FLT_EPSILON * (gr_length(bounds.sphere.center) + bounds.sphere.radius);
    for (uint32_t i = 0; i < count; i++) {
        gr_vec3 local = gr_unrotate(bounds.obb.rotation, gr_sub(points[i], bounds.obb.center));
        assert_between(gr_largest(gr_sub(gr_abs(local), bounds.obb.half_extents)), -FLT_MAX, 2 * rounding);
        assert_between(gr_distance(points[i], bounds.sphere.center), 0, bounds.sphere.radius + rounding);
    }
    assert_between(8 * box_volume(bounds.obb.half_extents), 0,
                   box_volume(gr_aabb_size(gr_aabb_grow(bounds.aabb, rounding))));
    assert_between(bounds.hull->vertex_count, 4, budget);
    assert_hull_holds(arena, bounds.hull, points, count, rounding);
    return bounds;
}

static void bounds_hold_clouds_of_any_shape_size_and_place(void **state) {
    const gr_vec3 scales[] = {{1, 1, 1},         {5, 2, 0.3f},
                              {1, 0, 1},         {1, 1e-4f, 1},
                              {3, 0, 0},         {0, 0, 0},
                              {1e-4f, 9, 1e-4f}, {1e-5f, 1e-5f, 1e-5f},
                              {900, 40, 700},    {1e-16f, 1e-16f, 1e-16f}};
    const uint32_t budgets[] = {8, 16, 64, 255};
    gr_random random = {1};
    for (uint32_t round = 0; round < 600; round++) {
        gr_arena *arena = gr_arena_scratch(*state);
        gr_vec3 scale = scales[gr_random_below(&random, GR_COUNT(scales))];
        gr_transform place = {
            gr_random_point(&random, round % 3 == 0 ? 5000 * gr_min(gr_largest(scale), 1) : 0),
            round % 2 ? gr_random_rotation(&random) : gr_quat_identity()};
        uint32_t count = 1 + gr_random_below(&random, round % 5 ? 500 : 6);
        const gr_vec3 *points =
            make_cloud(arena, &random, gr_random_below(&random, CLOUD_KINDS), count, scale, place);
        assert_bounds_hold(arena, points, count, budgets[gr_random_below(&random, GR_COUNT(budgets))]);
        gr_arena_destroy(arena);
    }
}

static void the_default_hull_is_within_a_tenth_of_the_exact_one(void **state) {
    gr_random random = {2};
    for (cloud_kind kind = 0; kind < CLOUD_KINDS; kind++) {
        for (uint32_t count = 150; count <= 15000; count *= 10) {
            gr_transform place = {gr_v3(1, 2, 3), gr_random_rotation(&random)};
            const gr_vec3 *points = make_cloud(*state, &random, kind, count, gr_v3(4, 1, 2), place);
            gr_bounds bounds = assert_bounds_hold(*state, points, count, GR_DEFAULT_HULL_BUDGET);
            assert_between((double)bounds.hull->volume / exact_hull(*state, points, count).volume, 0.9999,
                           1.1);
        }
    }
}

static void sieving_many_points_loses_no_vertex(void **state) {
    enum { COUNT = 30000 };
    const cloud_kind kinds[] = {BALL, CUBE, TORUS, SPIKES};
    gr_random random = {3};
    for (size_t k = 0; k < GR_COUNT(kinds); k++) {
        const gr_vec3 *points = make_cloud(*state, &random, kinds[k], COUNT, gr_v3(1, 3, 0.2f),
                                           gr_transform_at(gr_splat(1), gr_random_rotation(&random)));
        gr_dvec3 *wide = gr_new(*state, gr_dvec3, COUNT);
        for (uint32_t i = 0; i < COUNT; i++) {
            wide[i] = gr_widen(points[i]);
        }
        gr_polyhedron all = gr_wrap_points(*state, wide, COUNT, 0);
        polytope sieved = exact_hull(*state, points, COUNT);
        assert_int_equal(sieved.vertex_count, all.vertex_count);
        assert_near(sieved.volume / all.volume, 1, 1e-9);
    }
}

static void a_rough_hull_is_qhulls_or_stops_at_its_limit(void **state) {
    enum { COUNT = 700, FEW = 12 };
    gr_random random = {7};
    gr_dvec3 wide[COUNT];
    gr_polyhedron rough;
    for (uint32_t round = 0; round < 10 * CLOUD_KINDS; round++) {
        gr_transform place = {gr_splat(0), round % 3 ? gr_random_rotation(&random) : gr_quat_identity()};
        const gr_vec3 *points = make_cloud(*state, &random, round % CLOUD_KINDS, COUNT, gr_splat(1), place);
        for (uint32_t i = 0; i < COUNT; i++) {
            wide[i] = gr_widen(points[i]);
        }
        assert_true(gr_wrap_roughly(*state, wide, COUNT, COUNT, 0, &rough));
        assert_near(rough.volume / gr_wrap_points(*state, wide, COUNT, 0).volume, 1, 1e-8);
        assert_true(gr_wrap_roughly(*state, wide, COUNT, FEW, 0, &rough));
        assert_between(rough.vertex_count, 4, FEW);
    }
    for (uint32_t i = 0; i < COUNT; i++) {
        wide[i].y = 0;
    }
    assert_false(gr_wrap_roughly(*state, wide, COUNT, COUNT, 0, &rough));
}

static void a_turned_box_is_found_again(void **state) {
    gr_random random = {4};
    for (int round = 0; round < 50; round++) {
        gr_transform place = {gr_random_point(&random, 10), gr_random_rotation(&random)};
        const gr_vec3 *points = make_cloud(*state, &random, LATTICE, 2000, gr_v3(1, 2, 3), place);
        gr_bounds bounds = assert_bounds_hold(*state, points, 2000, GR_DEFAULT_HULL_BUDGET);
        assert_int_equal(bounds.hull->vertex_count, 8);
        assert_int_equal(bounds.hull->face_count, 6);
        assert_near(bounds.hull->volume, 48, 0.01);
        assert_near3(bounds.hull->centroid, place.position, 1e-4);
        assert_near(box_volume(bounds.obb.half_extents), 6, 0.003);
        assert_near(bounds.sphere.radius, sqrt(14), 1e-4);
    }
}

static void an_upright_cube_keeps_its_exact_corners(void **state) {
    gr_random random = {5};
    const gr_vec3 *points =
        make_cloud(*state, &random, LATTICE, 2000, gr_splat(0.5f), gr_transform_identity());
    gr_bounds bounds = gr_make_bounds(*state, points, 2000, GR_DEFAULT_HULL_BUDGET);
    for (uint32_t i = 0; i < bounds.hull->vertex_count; i++) {
        assert_near3(gr_abs(bounds.hull->vertices[i]), gr_splat(0.5f), 0);
    }
    assert_near(bounds.obb.rotation.w, 1, 0);
    assert_near3(bounds.obb.half_extents, gr_splat(0.5f), 0);
}

// A centre is the best one exactly when no small move brings the farthest point nearer.
static void the_sphere_is_the_smallest(void **state) {
    gr_random random = {6};
    for (uint32_t round = 0; round < 100; round++) {
        uint32_t count = 2 + gr_random_below(&random, 60);
        const gr_vec3 *points = make_cloud(*state, &random, round % CLOUD_KINDS, count,
                                           gr_v3(2, (float)(round % 3), 1), gr_transform_identity());
        gr_sphere sphere = gr_bounding_sphere(points, count);
        for (int trial = 0; trial < 200; trial++) {
            gr_vec3 center = gr_add(sphere.center, gr_random_point(&random, 0.01f));
            float radius = 0;
            for (uint32_t i = 0; i < count; i++) {
                radius = gr_max(radius, gr_distance(center, points[i]));
            }
            assert_between(sphere.radius, 0, radius * 1.00001f);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(bounds_hold_clouds_of_any_shape_size_and_place),
        arena_test(the_default_hull_is_within_a_tenth_of_the_exact_one),
        arena_test(sieving_many_points_loses_no_vertex),
        arena_test(a_rough_hull_is_qhulls_or_stops_at_its_limit),
        arena_test(a_turned_box_is_found_again),
        arena_test(an_upright_cube_keeps_its_exact_corners),
        arena_test(the_sphere_is_the_smallest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
