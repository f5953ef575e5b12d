// Manifolds of solids, held against brute force.
#include "tests/support/shapes.h"
#include "tests/support/test.h"

#include "collision/pairs/patch.h"
#include "collision/queries/queries.h"
#include "geometry/collider.h"

static const float MARGIN = 0.02f;

static gr_transform moved(gr_transform at, gr_vec3 direction, float distance) {
    return gr_transform_at(gr_add_scaled(at.position, direction, distance), at.rotation);
}

// Places B so that it is `gap` from A, or about that deep in it.
static gr_transform near_touch(gr_random *random, const gr_shape *a, gr_transform at_a, const gr_shape *b,
                               float gap) {
    gr_transform at_b =
        moved(gr_transform_at(at_a.position, gr_random_rotation(random)), gr_random_direction(random), 3.0f);
    gr_shape_gap nearest;
    assert_true(gr_shape_distance(b, &at_b, a, &at_a, 10.0f, &nearest));
    return moved(at_b, nearest.normal, nearest.distance - gap);
}

static void check_points(const gr_shape *a, gr_transform at_a, const gr_shape *b, gr_transform at_b,
                         const gr_manifold *m) {
    assert_near(gr_length(m->normal), 1.0, 1e-4);
    assert_in_range(m->point_count, 1, GR_MANIFOLD_POINTS);
    for (uint32_t i = 0; i < m->point_count; i++) {
        gr_manifold_point point = m->points[i];
        gr_vec3 middle = gr_add(at_a.position, point.anchor);
        float tolerance = GR_LINEAR_SLOP + fabsf(point.separation);
        assert_true(point.separation <= MARGIN);
        assert_between(brute_point_distance(a, at_a, middle), -0.05, tolerance);
        assert_between(brute_point_distance(b, at_b, middle), -0.05, tolerance);
    }
}

static void convex_pairs_give_the_true_depth(void **state) {
    gr_random random = {1};
    for (uint32_t trial = 0; trial < 3200; trial++) {
        gr_shape a = random_shape(*state, &random, (gr_shape_type)(GR_SHAPE_SPHERE + trial % 4));
        gr_shape b = random_shape(*state, &random, (gr_shape_type)(GR_SHAPE_SPHERE + trial / 4 % 4));
        gr_transform at_a = random_transform(&random, 5.0f);
        gr_transform at_b = near_touch(&random, &a, at_a, &b, gr_random_between(&random, -0.03f, 0.03f));
        double truth = brute_separation(&a, at_a, &b, at_b);
        gr_manifold manifold;
        uint32_t count = gr_collide(&a, &at_a, &b, &at_b, MARGIN, &(gr_pair_cache){0}, &manifold);
        assert_true(count == 1 || truth > -0.001);
        if (count == 1) {
            check_points(&a, at_a, &b, at_b, &manifold);
            assert_between(gr_least_separation(&manifold), truth - 0.002, truth < 0.0 ? truth + 0.004 : 1.0);
            float way_out = gr_max(-gr_least_separation(&manifold), 0.0f);
            assert_between(brute_separation(&a, at_a, &b, moved(at_b, manifold.normal, way_out)), -0.002,
                           1.0);
        }
    }
}

// A ball of 255 vertices, a drum whose ends have 120, a thin plate and a pebble.
static gr_shape extreme_hull(gr_arena *arena, gr_random *random, uint32_t kind) {
    const gr_vec3 sizes[] = {
        {0.5f, 0.5f, 0.5f}, {0.5f, 0.3f, 0.5f}, {0.9f, 0.01f, 0.6f}, {0.03f, 0.02f, 0.03f}};
    gr_vec3 points[GR_MAX_HULL_VERTICES];
    for (uint32_t i = 0; i < GR_COUNT(points); i++) {
        float angle = (float)(i % 120) * GR_PI / 60.0f;
        gr_vec3 on_drum = {gr_cos(angle), i < 120 ? 1.0f : -1.0f, gr_sin(angle)};
        points[i] = gr_mul(kind == 1 ? on_drum : gr_random_direction(random), sizes[kind]);
    }
    return (gr_shape){
        .type = GR_SHAPE_HULL,
        .hull = gr_make_hull(arena, points, GR_COUNT(points), kind < 2 ? GR_MAX_HULL_VERTICES : 24)};
}

static void extreme_hulls_meet_where_gjk_says(void **state) {
    gr_random random = {5};
    gr_shape shapes[7] = {[4] = box_shape(gr_v3(1.0f, 0.005f, 0.02f)),
                          sphere_shape(0.02f),
                          random_shape(*state, &random, GR_SHAPE_CAPSULE)};
    for (uint32_t kind = 0; kind < 4; kind++) {
        shapes[kind] = extreme_hull(*state, &random, kind);
    }
    for (uint32_t trial = 0; trial < 4900; trial++) {
        const gr_shape *a = &shapes[trial % 7];
        const gr_shape *b = &shapes[trial / 7 % 7];
        gr_transform at_a = random_transform(&random, 5.0f);
        gr_transform at_b = near_touch(&random, a, at_a, b, -0.002f);
        gr_manifold manifold;
        if (gr_shapes_overlap(a, &at_a, b, &at_b)) {
            assert_int_equal(gr_collide(a, &at_a, b, &at_b, MARGIN, &(gr_pair_cache){0}, &manifold), 1);
            assert_between(gr_least_separation(&manifold), -0.004, 0.001);
        }
    }
}

static void deep_overlaps_have_a_way_out(void **state) {
    gr_random random = {2};
    for (uint32_t trial = 0; trial < 800; trial++) {
        gr_shape a = random_shape(*state, &random, (gr_shape_type)(GR_SHAPE_SPHERE + trial % 4));
        gr_shape b = random_shape(*state, &random, (gr_shape_type)(GR_SHAPE_SPHERE + trial / 4 % 4));
        gr_transform at_a = random_transform(&random, 0.1f);
        gr_transform at_b = trial % 5 == 0 ? at_a : random_transform(&random, 0.1f);
        b = trial % 10 == 0 ? a : b;
        double truth = brute_separation(&a, at_a, &b, at_b);
        gr_manifold manifold;
        if (truth < -0.01) {
            assert_int_equal(gr_collide(&a, &at_a, &b, &at_b, MARGIN, &(gr_pair_cache){0}, &manifold), 1);
            assert_true(gr_least_separation(&manifold) < 0.0f);
            assert_between(brute_separation(&a, at_a, &b, moved(at_b, manifold.normal, (float)-truth)),
                           0.1 * truth - 0.002, 0.002);
        }
    }
}

static void a_cached_axis_keeps_up_with_motion(void **state) {
    gr_random random = {3};
    for (uint32_t trial = 0; trial < 90; trial++) {
        const gr_shape_type partners[3] = {GR_SHAPE_SPHERE, GR_SHAPE_BOX, GR_SHAPE_HULL};
        gr_shape a = random_shape(*state, &random, GR_SHAPE_HULL);
        gr_shape b = random_shape(*state, &random, partners[trial % 3]);
        gr_transform at_a = gr_transform_identity();
        gr_transform at_b = near_touch(&random, &a, at_a, &b, 0.0f);
        gr_quat turn = gr_quat_from_axis_angle(gr_random_direction(&random), 0.02f);
        gr_pair_cache cache = {(uint16_t)(trial % 5), UINT16_MAX, (uint16_t)trial, 0, NAN};
        for (int step = 0; step < 200; step++) {
            gr_manifold cached;
            gr_manifold fresh;
            at_b.rotation = gr_quat_normalize(gr_quat_mul(turn, at_b.rotation));
            gr_collide(&a, &at_a, &b, &at_b, MARGIN, &cache, &cached);
            gr_collide(&a, &at_a, &b, &at_b, MARGIN, &(gr_pair_cache){0}, &fresh);
            assert_near(gr_min(gr_least_separation(&cached), 0.0f), gr_min(gr_least_separation(&fresh), 0.0f),
                        GR_LINEAR_SLOP);
            if (fresh.point_count > 0) {
                at_b = moved(at_b, fresh.normal, -0.002f - gr_least_separation(&fresh));
            } else {
                at_b.position = gr_scale(at_b.position, 0.99f);
            }
        }
    }
}

static void flat_contacts_have_a_whole_patch(void **state) {
    (void)state;
    gr_shape box = box_shape(gr_splat(0.5f));
    gr_shape log = {.type = GR_SHAPE_CAPSULE, .capsule = {{-2.0f, 0.0f, 0.0f}, {2.0f, 0.0f, 0.0f}, 0.5f}};
    const struct {
        const gr_shape *below, *above;
        float turn;
        uint32_t points;
    } stacks[] = {{&box, &box, 0.0f, 4}, {&box, &box, 0.7f, 4}, {&box, &log, 0.3f, 2},
                  {&log, &box, 0.0f, 2}, {&log, &log, 0.0f, 2}, {&log, &log, 1.0f, 1}};
    gr_transform origin = gr_transform_identity();
    for (size_t i = 0; i < GR_COUNT(stacks); i++) {
        gr_transform at = {{0.0f, 0.999f, 0.0f},
                           gr_quat_from_axis_angle(gr_v3(0.0f, 1.0f, 0.0f), stacks[i].turn)};
        gr_manifold manifold;
        assert_int_equal(gr_collide(stacks[i].below, &origin, stacks[i].above, &at, MARGIN,
                                    &(gr_pair_cache){0}, &manifold),
                         1);
        assert_int_equal(manifold.point_count, stacks[i].points);
        assert_near3(manifold.normal, gr_v3(0.0f, 1.0f, 0.0f), 1e-5);
        assert_near(gr_least_separation(&manifold), -0.001, 1e-5);
    }
}

static void compounds_and_surfaces_meet_every_moving_shape(void **state) {
    gr_random random = {4};
    for (uint32_t trial = 0; trial < 450; trial++) {
        gr_shape shapes[2] = {random_shape(*state, &random, (gr_shape_type)(GR_SHAPE_COMPOUND + trial % 2)),
                              random_shape(*state, &random, (gr_shape_type)(GR_SHAPE_SPHERE + trial % 5))};
        gr_transform at[2] = {random_transform(&random, 5.0f)};
        at[1] = near_touch(&random, &shapes[0], at[0], &shapes[1], -0.004f);
        uint32_t first = trial / 10 % 2;
        gr_manifold manifolds[GR_MAX_MANIFOLDS];
        uint32_t count = gr_collide(&shapes[first], &at[first], &shapes[!first], &at[!first], MARGIN,
                                    &(gr_pair_cache){0}, manifolds);
        float least = FLT_MAX;
        for (uint32_t i = 0; i < count; i++) {
            least = gr_min(least, gr_least_separation(&manifolds[i]));
            assert_int_equal(manifolds[i].triangle != GR_NONE, shapes[0].type == GR_SHAPE_MESH);
            assert_int_equal(manifolds[i].child_a != GR_NONE, shapes[first].type == GR_SHAPE_COMPOUND);
            check_points(&shapes[first], at[first], &shapes[!first], at[!first], &manifolds[i]);
        }
        assert_between((double)least - brute_separation(&shapes[0], at[0], &shapes[1], at[1]),
                       -GR_LINEAR_SLOP, 0.002);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(convex_pairs_give_the_true_depth),
        arena_test(extreme_hulls_meet_where_gjk_says),
        arena_test(deep_overlaps_have_a_way_out),
        arena_test(a_cached_axis_keeps_up_with_motion),
        arena_test(flat_contacts_have_a_whole_patch),
        arena_test(compounds_and_surfaces_meet_every_moving_shape),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
