// Rays, distances, sweeps and times of impact, held against brute force.
#include "tests/support/shapes.h"
#include "tests/support/test.h"

#include "asset/shapes.h"
#include "base/dvec3.h"
#include "collision/pairs/manifold.h"
#include "collision/queries/queries.h"

static const gr_transform origin = {.rotation.w = 1.0f};

static float flat(float x, float z) { return 0.0f * x * z; }
static float hills(float x, float z) { return 3.0f + 2.0f * gr_sin(0.3f * x) * gr_cos(0.2f * z); }

static gr_shape any_shape(gr_arena *arena, gr_random *random, uint32_t number) {
    return random_shape(arena, random, (gr_shape_type)(GR_SHAPE_SPHERE + number));
}

static gr_transform along(gr_transform at, gr_vec3 translation, float fraction) {
    return gr_transform_at(gr_add_scaled(at.position, translation, fraction), at.rotation);
}

// Steps on by the distance to the target, which can never go through it. Gives over 1 for a miss.
static float march(const gr_shape *moving, gr_transform from, gr_vec3 translation, const gr_shape *target,
                   gr_transform at) {
    float fraction = 0.0f;
    for (int step = 0; step < 25 && fraction <= 1.0f; step++) {
        float gap = (float)brute_separation(moving, along(from, translation, fraction), target, at);
        if (gap < 1e-3f) {
            break;
        }
        fraction += (gap - 5e-4f) / gr_length(translation);
    }
    return fraction;
}

static void rays_stop_at_the_first_surface(void **state) {
    gr_random random = {1};
    gr_shape dot = sphere_shape(0.0f);
    uint32_t hits = 0;
    for (uint32_t trial = 0; trial < 1400; trial++) {
        gr_shape target = any_shape(*state, &random, trial % 7);
        gr_transform at = random_transform(&random, 0.2f);
        gr_transform from = along(origin, gr_random_direction(&random), 3.0f);
        gr_shape_ray ray = {from.position,
                            gr_sub(gr_random_point(&random, 0.4f), gr_scale(from.position, 2.0f)), 1.0f,
                            false};
        float clear = march(&dot, from, ray.translation, &target, at);
        gr_shape_hit hit;
        if (!gr_shape_cast_ray(&target, &at, &ray, &hit)) {
            assert_true(brute_point_distance(
                            &target, at, gr_add_scaled(ray.origin, ray.translation, clear + 0.001f)) > 0.0);
            continue;
        }
        hits++;
        assert_between(hit.fraction, clear, 1.0);
        assert_near(brute_point_distance(&target, at, hit.point), 0.0, 2e-5);
        assert_between(brute_point_distance(&target, at, gr_add_scaled(hit.point, hit.normal, 1e-4f)), 0.6e-4,
                       1.2e-4);
        assert_true(gr_dot(hit.normal, ray.translation) <= 0.0f);
        ray.any = true;
        assert_true(gr_shape_cast_ray(&target, &at, &ray, &(gr_shape_hit){0}));
        ray.max_fraction = 0.999f * hit.fraction;
        assert_false(gr_shape_cast_ray(&target, &at, &ray, &hit));
    }
    assert_in_range(hits, 700, 1300);
}

static void rays_miss_what_they_start_inside(void **state) {
    gr_random random = {2};
    for (uint32_t trial = 0; trial < 200; trial++) {
        gr_shape target = any_shape(*state, &random, trial % 4);
        gr_shape_ray ray = {gr_shape_inner_sphere(&target).center, gr_random_direction(&random), 5.0f, false};
        assert_false(gr_shape_cast_ray(&target, &origin, &ray, &(gr_shape_hit){0}));
    }
}

// The least fraction over all triangles, by Cramer's rule; 2 for a miss.
static double brute_ray(const gr_shape *surface, gr_shape_ray ray) {
    double least = 2.0;
    for (uint32_t i = 0; i < surface_triangle_count(surface); i++) {
        gr_vec3 corners[3];
        surface_triangle(surface, i, corners);
        gr_dvec3 ab = gr_widen(gr_sub(corners[1], corners[0]));
        gr_dvec3 ac = gr_widen(gr_sub(corners[2], corners[0]));
        gr_dvec3 offset = gr_dsub(gr_widen(ray.origin), gr_widen(corners[0]));
        gr_dvec3 back = gr_widen(gr_neg(ray.translation));
        double whole = gr_ddot(back, gr_dcross(ab, ac));
        double t = gr_ddot(offset, gr_dcross(ab, ac)) / whole;
        double u = gr_ddot(back, gr_dcross(offset, ac)) / whole;
        double v = gr_ddot(back, gr_dcross(ab, offset)) / whole;
        least = u >= 0.0 && v >= 0.0 && u + v <= 1.0 && t >= 0.0 && t <= 1.0 ? fmin(least, t) : least;
    }
    return least;
}

static void rays_find_the_nearest_triangle(void **state) {
    gr_random random = {3};
    const gr_shape grounds[] = {grid_shape(*state, make_grid(*state, 37, 1.5f, hills)),
                                heightfield_shape(*state, 37, 1.5f, hills)};
    for (uint32_t trial = 0; trial < 2000; trial++) {
        gr_shape_ray ray = {.origin = gr_mul(gr_random_point(&random, 35.0f), gr_v3(1.0f, 0.2f, 1.0f)),
                            .max_fraction = 1.0f};
        ray.translation =
            gr_mul(gr_random_point(&random, 60.0f), gr_v3((float)(trial % 3), 0.2f, (float)(trial % 5 > 0)));
        gr_shape_hit hit = {.fraction = 2.0f};
        gr_shape_cast_ray(&grounds[trial % 2], &origin, &ray, &hit);
        assert_near(hit.fraction, brute_ray(&grounds[trial % 2], ray), 1e-4);
    }
}

static void a_bundle_hits_what_its_rays_hit_alone(void **state) {
    gr_random random = {8};
    const gr_shape targets[] = {grid_shape(*state, make_grid(*state, 20, 1.5f, hills)),
                                heightfield_shape(*state, 20, 1.5f, hills),
                                box_shape(gr_v3(9.0f, 3.0f, 9.0f))};
    uint32_t hit_count = 0;
    for (uint32_t trial = 0; trial < 600; trial++) {
        gr_transform at = trial % 2 ? random_transform(&random, 50.0f) : origin;
        gr_vec3 place = gr_mul(gr_random_point(&random, 15.0f), gr_v3(1.0f, 0.0f, 1.0f));
        gr_shape_ray rays[64];
        gr_shape_hit hits[64];
        uint32_t count = 1 + trial % 64;
        for (uint32_t i = 0; i < count; i++) {
            gr_vec3 from = gr_add(place, gr_random_point(&random, trial % 5 ? 1.0f : 9.0f));
            from.y = hills(from.x, from.z) + gr_random_between(&random, 0.0f, 1.5f);
            rays[i] = (gr_shape_ray){gr_transform_point(at, from),
                                     gr_rotate(at.rotation, gr_v3(0.1f, -1.0f, 0.0f)), 1.0f, false};
        }
        uint64_t bits = gr_shape_cast_rays(&targets[trial % 3], &at, rays, count, hits);
        for (uint32_t i = 0; i < count; i++) {
            gr_shape_hit alone;
            assert_int_equal(bits >> i & 1, gr_shape_cast_ray(&targets[trial % 3], &at, &rays[i], &alone));
            if (bits >> i & 1) {
                assert_memory_equal(&hits[i], &alone, sizeof alone);
                hit_count++;
            }
        }
    }
    assert_true(hit_count > 5000);
}

static void no_ray_slips_between_triangles(void **state) {
    gr_random random = {4};
    const gr_shape grounds[] = {grid_shape(*state, make_grid(*state, 200, 0.7f, hills)),
                                heightfield_shape(*state, 200, 0.7f, hills)};
    for (uint32_t trial = 0; trial < 100000; trial++) {
        const gr_shape *ground = &grounds[trial % 2];
        gr_vec3 corners[3];
        surface_triangle(ground, gr_random_below(&random, surface_triangle_count(ground)), corners);
        gr_vec3 aim =
            gr_lerp3(corners[0], corners[1], trial % 3 ? gr_random_between(&random, 0.0f, 1.0f) : 0.0f);
        gr_vec3 way = gr_add(gr_v3(0.0f, -100.0f, 0.0f), gr_random_point(&random, trial % 5 ? 50.0f : 0.0f));
        gr_shape_ray ray = {gr_sub(aim, way), way, 2.0f, false};
        gr_shape_hit hit;
        if (gr_largest(gr_abs(aim)) < 69.0f) {
            assert_true(gr_shape_cast_ray(ground, &origin, &ray, &hit));
            assert_near3(hit.point, aim, 1e-3);
        }
    }
}

static void distances_and_overlaps_are_exact(void **state) {
    gr_random random = {5};
    for (uint32_t trial = 0; trial < 700; trial++) {
        gr_shape a = any_shape(*state, &random, trial % 5);
        gr_shape b = any_shape(*state, &random, trial % 7);
        gr_transform at_a = random_transform(&random, 0.8f);
        gr_transform at_b = random_transform(&random, 0.8f);
        double truth = brute_separation(&a, at_a, &b, at_b);
        gr_shape_gap gap;
        assert_true(gr_shape_distance(&a, &at_a, &b, &at_b, FLT_MAX, &gap));
        assert_near(gap.distance, fmax(truth, 0.0), 1e-5);
        assert_between(brute_point_distance(&a, at_a, gap.point_a), -1.0, 1e-5);
        assert_between(brute_point_distance(&b, at_b, gap.point_b), -1.0, 1e-5);
        assert_int_equal(gr_shapes_overlap(&a, &at_a, &b, &at_b), truth <= 0.0);
    }
}

static void a_flight_that_is_called_clear_is_clear(void **state) {
    const float margin = 0.02f;
    gr_random random = {11};
    const gr_shape grounds[] = {grid_shape(*state, make_grid(*state, 24, 1.0f, hills)),
                                heightfield_shape(*state, 24, 1.0f, hills)};
    uint32_t clear = 0;
    uint32_t bounded = 0;
    uint32_t hovering = 0;
    for (uint32_t trial = 0; trial < 2000; trial++) {
        const gr_shape *ground = &grounds[trial / 4 % 2];
        gr_shape shape = any_shape(*state, &random, trial % 4);
        gr_vec3 start = gr_random_point(&random, 8.0f);
        start.y = hills(start.x, start.z) + gr_random_between(&random, 0.3f, 2.5f);
        gr_path path = {.start_center = start,
                        .end_center = gr_add(start, gr_random_point(&random, 0.5f)),
                        .start_rotation = gr_random_rotation(&random)};
        path.end_rotation = gr_quat_mul(
            gr_quat_from_axis_angle(gr_random_direction(&random), gr_random_between(&random, 0.0f, 1.0f)),
            path.start_rotation);
        bool passes =
            gr_passes_clear(&shape, &path, gr_shape_reach(&shape, path.local_center), margin, ground);
        gr_shape_gap gap;
        for (int i = 0; passes && i <= 8; i++) {
            gr_transform at = gr_path_at(&path, (float)i / 8.0f);
            assert_false(gr_shape_distance(&shape, &at, ground, &origin, 0.99f * margin, &gap));
        }
        clear += passes;

        shape = trial % 3 ? shape : random_shape(*state, &random, GR_SHAPE_COMPOUND);
        gr_transform first = gr_path_at(&path, 0.0f);
        float hover = gr_shape_clearance(&grounds[0], &shape, first, 0.02f, 1.0f);
        assert_true(gr_shape_distance(&shape, &first, &grounds[0], &origin, FLT_MAX, &gap));
        assert_between(hover, 0.0, gr_max(gap.distance, 0.0f));
        hovering += hover > 0.5f * gr_min(gap.distance, 1.0f) && hover > 0.0f;

        gr_transform above = along(origin, gr_mul(start, gr_v3(1.0f, 2.0f, 1.0f)), 1.0f);
        gr_shape dot = sphere_shape(0.0f);
        float bound = gr_mesh_clearance(grounds[0].mesh, above.position, 0.5f, 6.0f);
        assert_true(gr_shape_distance(&dot, &above, &grounds[0], &origin, FLT_MAX, &gap));
        assert_between(bound, 0.0, gap.distance);
        bounded += bound > 0.3f * gr_min(gap.distance, 6.0f);
    }
    assert_in_range(clear, 500, 1900);
    assert_in_range(bounded, 1500, 2000);
    assert_in_range(hovering, 1000, 1900);
}

// Upright, lying flat or turned any way, and some of no length.
static void capsules_overlap_the_ground_that_they_reach(void **state) {
    gr_random random = {9};
    const gr_shape grounds[] = {grid_shape(*state, make_grid(*state, 6, 1.5f, flat)),
                                heightfield_shape(*state, 6, 1.5f, hills)};
    uint32_t overlaps = 0;
    for (uint32_t trial = 0; trial < 1500; trial++) {
        const gr_shape *ground = &grounds[trial % 2];
        gr_shape capsule = any_shape(*state, &random, GR_SHAPE_CAPSULE - GR_SHAPE_SPHERE);
        gr_vec3 ways[] = {gr_v3(0.0f, 1.0f, 0.0f), gr_v3(1.0f, 0.0f, 0.0f), gr_random_direction(&random)};
        capsule.capsule.a = gr_scale(ways[trial % 3], 0.3f * (float)(trial % 5));
        capsule.capsule.b = gr_neg(capsule.capsule.a);
        gr_transform at =
            along(origin, gr_mul(gr_random_point(&random, 5.0f), gr_v3(1.0f, 0.2f, 1.0f)), 1.0f);
        at.position.y += trial % 2 ? hills(at.position.x, at.position.z) : 0.0f;
        double truth = brute_separation(&capsule, at, ground, origin);
        if (fabs(truth) > 1e-5) {
            assert_int_equal(gr_shapes_overlap(&capsule, &at, ground, &origin), truth < 0.0);
        }
        overlaps += truth < 0.0;
    }
    assert_in_range(overlaps, 300, 1200);
}

static void sweeps_stop_at_the_first_touch(void **state) {
    gr_random random = {6};
    uint32_t hits = 0;
    for (uint32_t trial = 0; trial < 140; trial++) {
        gr_shape moving = any_shape(*state, &random, trial % 5);
        gr_shape target = any_shape(*state, &random, trial % 7);
        gr_transform at = random_transform(&random, 0.5f);
        gr_vec3 way = gr_scale(gr_random_direction(&random), 6.0f);
        gr_transform from = along(random_transform(&random, 0.6f), way, -0.6f);
        float clear = march(&moving, from, way, &target, at);
        gr_shape_hit hit = {.fraction = 2.0f};
        if (gr_shape_sweep(&moving, &from, way, 1.0f, &target, &at, &hit)) {
            hits++;
            assert_between(hit.fraction, clear, 1.0);
            assert_between(brute_separation(&moving, along(from, way, hit.fraction), &target, at), 0.0, 1e-4);
            assert_near(brute_point_distance(&target, at, hit.point), 0.0, 1e-4);
            assert_true(gr_dot(hit.normal, way) < 0.0f);
            gr_transform lifted = along(along(from, way, hit.fraction), hit.normal, 1e-3f);
            assert_between(brute_separation(&moving, lifted, &target, at), 0.95e-3, 1.1e-3);
        } else {
            assert_true(brute_separation(&moving, along(from, way, clear + 0.001f), &target, at) > 0.0);
        }
    }
    assert_in_range(hits, 70, 135);
}

static void a_sweep_may_leave_what_it_touches(void **state) {
    (void)state;
    gr_shape ball = sphere_shape(0.5f);
    gr_shape ground = box_shape(gr_v3(200.0f, 1.0f, 200.0f));
    gr_transform resting = {{3.0f, 1.50002f, 0.0f}, gr_quat_identity()};
    gr_transform sunk = along(resting, gr_v3(0.0f, -0.1f, 0.0f), 1.0f);
    gr_shape_hit hit;
    assert_false(gr_shape_sweep(&ball, &resting, gr_v3(5.0f, 0.0f, 1.0f), 1.0f, &ground, &origin, &hit));
    assert_true(gr_shape_sweep(&ball, &sunk, gr_v3(5.0f, 0.0f, 1.0f), 1.0f, &ground, &origin, &hit));
    assert_near(hit.fraction, 0.0, 0.0);
}

static void a_fast_spinning_box_stops_short_of_the_ground(void **state) {
    gr_random random = {7};
    const gr_shape grounds[] = {grid_shape(*state, make_grid(*state, 16, 2.0f, hills)),
                                heightfield_shape(*state, 16, 2.0f, hills),
                                box_shape(gr_v3(200.0f, 0.01f, 200.0f))};
    gr_shape box = box_shape(gr_splat(0.1f));
    for (uint32_t trial = 0; trial < 3000; trial++) {
        const gr_shape *ground = &grounds[trial % 3];
        gr_path path = {.start_center = gr_random_point(&random, 10.0f),
                        .start_rotation = gr_random_rotation(&random)};
        path.end_center = gr_add(path.start_center, gr_random_point(&random, 4.0f));
        path.end_rotation =
            gr_quat_mul(gr_quat_from_axis_angle(gr_random_direction(&random), 0.8f), path.start_rotation);
        path.start_center.y = 6.0f;
        path.end_center.y = -1.0f;
        gr_transform stop =
            gr_path_at(&path, gr_time_of_impact(&box, &path, GR_LINEAR_SLOP, ground, &origin).shift);
        gr_shape_gap gap;
        assert_true(gr_shape_distance(&box, &stop, ground, &origin, 1.0f, &gap));
        assert_between(gap.distance, 0.4f * GR_LINEAR_SLOP, 1.6f * GR_LINEAR_SLOP);
    }
}

static void a_ball_that_was_stopped_is_stopped_again(void **state) {
    gr_random random = {3};
    gr_shape floor = grid_shape(*state, make_grid(*state, 2, 20.0f, flat));
    gr_shape ball = {GR_SHAPE_SPHERE, .sphere.radius = 0.3f};
    for (int trial = 0; trial < 1000; trial++) {
        gr_path path = {.start_center = gr_add(gr_random_point(&random, 1.0f), gr_v3(0.0f, 2.0f, 0.0f)),
                        .start_rotation = gr_quat_identity(),
                        .end_rotation = gr_quat_identity()};
        for (int step = 0; step < 2; step++) {
            path.end_center = gr_add(gr_random_point(&random, 4.0f), gr_v3(0.0f, -5.0f, 0.0f));
            path.start_center =
                gr_path_at(&path, gr_time_of_impact(&ball, &path, GR_LINEAR_SLOP, &floor, &origin).shift)
                    .position;
            assert_between(path.start_center.y, 0.01, 0.31);
        }
    }
}

static void a_box_that_skims_a_floor_is_not_stopped(void **state) {
    gr_shape floor = grid_shape(*state, make_grid(*state, 16, 1.0f, flat));
    gr_shape box = box_shape(gr_splat(0.1f));
    gr_path path = {.start_center = {-3.3f, 0.099f, 0.2f},
                    .end_center = {3.0f, 0.099f, 1.0f},
                    .start_rotation = gr_quat_identity(),
                    .end_rotation = gr_quat_identity()};
    assert_near(gr_time_of_impact(&box, &path, GR_LINEAR_SLOP, &floor, &origin).shift, 1.0, 0.0);

    // However often it is driven down, its centre stays above.
    for (int step = 0; step < 30; step++) {
        path.end_center = gr_add(path.start_center, gr_v3(0.1f, -1.0f, 0.0f));
        path.start_center =
            gr_path_at(&path, gr_time_of_impact(&box, &path, GR_LINEAR_SLOP, &floor, &origin).shift).position;
        assert_between(path.start_center.y, 1e-6, 0.05);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(rays_stop_at_the_first_surface),
        arena_test(rays_miss_what_they_start_inside),
        arena_test(rays_find_the_nearest_triangle),
        arena_test(a_bundle_hits_what_its_rays_hit_alone),
        arena_test(no_ray_slips_between_triangles),
        arena_test(distances_and_overlaps_are_exact),
        arena_test(a_flight_that_is_called_clear_is_clear),
        arena_test(capsules_overlap_the_ground_that_they_reach),
        arena_test(sweeps_stop_at_the_first_touch),
        arena_test(a_sweep_may_leave_what_it_touches),
        arena_test(a_fast_spinning_box_stops_short_of_the_ground),
        arena_test(a_ball_that_was_stopped_is_stopped_again),
        arena_test(a_box_that_skims_a_floor_is_not_stopped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
