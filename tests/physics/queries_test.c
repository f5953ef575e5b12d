// Queries through the trees, against asking every body.
#include "tests/support/physics_stage.h"

#include "collision/queries/queries.h"
#include "tests/support/random.h"

enum { BODIES = 200, QUERIES = 400 };

typedef struct crowd {
    gr_physics *physics;
    gr_body_id bodies[BODIES];
    gr_random random;
} crowd;

// Its trees have seen bodies move, go and come.
static crowd *make_crowd(gr_arena *arena) {
    crowd *made = gr_new(arena, crowd, 1);
    made->physics = new_stage(arena, NULL);
    made->bodies[0] =
        add_body(made->physics, terrain_def(arena, GR_SHAPE_MESH, 16, 1.0f), gr_v3(0.0f, -6.0f, 0.0f));
    for (uint32_t i = 1; i < 2 * BODIES; i++) {
        uint32_t slot = i < BODIES ? i : 1 + gr_random_below(&made->random, BODIES - 1);
        gr_body_def def = assorted_def(arena, i);
        def.motion = (gr_motion)(i % 3);
        def.layers = 1u << i % 4;
        def.sensor = i % 11 == 0;
        def.group = i % 7 == 0;
        def.gravity_scale = 0.01f;
        gr_body_destroy(made->physics, made->bodies[slot]);
        gr_vec3 position = gr_random_point(&made->random, 6.0f);
        made->bodies[slot] = add_turned_body(made->physics, def, position, gr_random_rotation(&made->random));
        launch(made->physics, made->bodies[slot], gr_random_point(&made->random, 1.0f));
        run_steps(made->physics, i % 4 == 0);
    }
    return made;
}

static gr_query_filter random_filter(crowd *all) {
    gr_query_filter filter = {.mask = gr_random_below(&all->random, 16)};
    filter.ignore = all->bodies[gr_random_below(&all->random, BODIES)];
    filter.sensors = gr_random_below(&all->random, 2);
    return filter;
}

static gr_body_def def_of(const crowd *all, gr_body_id body) {
    gr_body_def def = gr_default_body_def();
    assert_ok(gr_body_definition(all->physics, body, &def));
    return def;
}

static bool admits(const crowd *all, gr_query_filter filter, gr_body_id body) {
    gr_body_def def = def_of(all, body);
    return (!filter.mask || filter.mask & def.layers) && (filter.sensors || !def.sensor) &&
           !gr_same_body(body, filter.ignore) &&
           !(def.group && def.group == def_of(all, filter.ignore).group);
}

// A ray if there is no shape.
static gr_body_hit cast_at_each(const crowd *all, gr_query_filter filter, gr_physics_ray ray,
                                const gr_shape *shape) {
    gr_body_hit best = {.fraction = 1.0f};
    gr_transform from = gr_transform_at(ray.origin, gr_quat_identity());
    for (const gr_body_id *body = all->bodies; body < all->bodies + BODIES; body++) {
        gr_shape target = def_of(all, *body).shape;
        gr_transform at = gr_body_transform(all->physics, *body);
        gr_shape_hit hit;
        if (admits(all, filter, *body) &&
            (shape ? gr_shape_sweep(shape, &from, ray.translation, 1.0f, &target, &at, &hit)
                   : gr_shape_cast_ray(&target, &at,
                                       &(gr_shape_ray){ray.origin, ray.translation, 1.0f, false}, &hit)) &&
            hit.fraction < best.fraction) {
            best = (gr_body_hit){.body = *body,
                                 .child = GR_MAX(hit.child, hit.triangle),
                                 .fraction = hit.fraction,
                                 .point = hit.point,
                                 .normal = hit.normal};
        }
    }
    return best;
}

static bool assert_same_hit(gr_body_hit hit, gr_body_hit expected) {
    assert_true(gr_same_body(hit.body, expected.body));
    assert_near(hit.fraction, expected.fraction, 0.0);
    assert_near3(hit.normal, expected.normal, 0.0);
    assert_int_equal(hit.child, expected.body.generation ? expected.child : GR_NONE);
    return expected.body.generation;
}

static gr_physics_ray random_ray(crowd *all, gr_vec3 center, float reach) {
    gr_vec3 origin = gr_add(center, gr_random_point(&all->random, reach));
    gr_vec3 translation = gr_random_point(&all->random, 2.0f * reach);
    bool upright = gr_random_below(&all->random, 4) == 0;
    return (gr_physics_ray){origin, upright ? gr_v3(0.0f, translation.y, 0.0f) : translation};
}

static void rays_agree(void **state) {
    crowd *all = make_crowd(*state);
    uint32_t total = 0;
    for (int round = 0; round < 20; round++) {
        gr_query_filter filter = random_filter(all);
        gr_vec3 center = gr_random_point(&all->random, 4.0f);
        gr_physics_ray rays[100];
        gr_body_hit hits[GR_COUNT(rays)];
        for (size_t i = 0; i < GR_COUNT(rays); i++) {
            rays[i] = random_ray(all, center, round % 2 ? 6.0f : 0.7f);
        }
        uint32_t count = gr_physics_cast_rays(all->physics, rays, GR_COUNT(rays), &filter, hits);
        total += count;
        for (size_t i = 0; i < GR_COUNT(rays); i++) {
            gr_body_hit expected = cast_at_each(all, filter, rays[i], NULL);
            count -= assert_same_hit(hits[i], expected);
            bool found = gr_physics_cast_ray(all->physics, rays[i], &filter, &hits[i]);
            assert_int_equal(found, assert_same_hit(hits[i], expected));
            assert_int_equal(gr_physics_ray_is_blocked(all->physics, rays[i], &filter), found);
        }
        assert_int_equal(count, 0);
    }
    assert_between(total, 100, 1900);
}

static void sweeps_agree(void **state) {
    crowd *all = make_crowd(*state);
    uint32_t total = 0;
    for (uint32_t i = 0; i < QUERIES; i++) {
        gr_query_filter filter = random_filter(all);
        gr_physics_ray ray = random_ray(all, gr_splat(0.0f), 6.0f);
        gr_shape shape = assorted_def(*state, i).shape;
        gr_body_hit hit;
        total += gr_physics_sweep(all->physics, &shape, gr_transform_at(ray.origin, gr_quat_identity()),
                                  ray.translation, &filter, &hit);
        assert_same_hit(hit, cast_at_each(all, filter, ray, &shape));
    }
    assert_between(total, 0.1 * QUERIES, 0.9 * QUERIES);
}

static void overlaps_agree(void **state) {
    crowd *all = make_crowd(*state);
    uint32_t most = 0;
    for (uint32_t i = 0; i < QUERIES; i++) {
        gr_query_filter filter = random_filter(all);
        gr_shape shape = i % 2 ? assorted_def(*state, i).shape : ball_def(3.0f).shape;
        gr_transform at = gr_transform_at(gr_random_point(&all->random, 6.0f), gr_quat_identity());
        gr_body_id found[4];
        uint32_t count = gr_physics_overlap(all->physics, &shape, at, &filter, found, GR_COUNT(found));
        uint32_t expected = 0;
        for (const gr_body_id *body = all->bodies; body < all->bodies + BODIES; body++) {
            gr_shape target = def_of(all, *body).shape;
            gr_transform place = gr_body_transform(all->physics, *body);
            if (admits(all, filter, *body) && gr_shapes_overlap(&shape, &at, &target, &place)) {
                assert_true(expected >= GR_COUNT(found) || gr_same_body(found[expected], *body));
                expected++;
            }
        }
        assert_int_equal(count, expected);
        most = GR_MAX(most, count);
    }
    assert_true(most > 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {arena_test(rays_agree), arena_test(sweeps_agree),
                                       arena_test(overlaps_agree)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
