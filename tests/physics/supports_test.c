// Supports, on a cart of 1,000 kg with a spring under each corner.
#include "tests/support/physics_stage.h"

#include "asset/shapes.h"
#include "collision/pairs/patch.h"
#include "tests/support/shapes.h"

// The springs are free when the cart's centre is this high over the ground.
#define FREE_HEIGHT 1.0f

typedef struct cart {
    gr_physics *physics;
    gr_body_id body, ground;
    gr_support wheel; // the settings of all four
} cart;

static cart make_cart(gr_arena *arena, gr_motion ground) {
    gr_physics *physics = new_stage(arena, NULL);
    gr_body_def floor = box_def(ground, gr_v3(20.0f, 0.5f, 20.0f));
    floor.density = 2.5f; // 4,000 kg
    floor.friction = 0.0f;
    add_body(physics, box_def(GR_STATIC, gr_v3(50.0f, 1.0f, 50.0f)), gr_v3(0.0f, -2.0f, 0.0f));
    cart made = {physics, .wheel = {.max_compression = 0.3f,
                                    .stiffness = 25e3f,
                                    .damping = 4e3f,
                                    .max_drive = INFINITY,
                                    .forward_friction = 0.8f,
                                    .side_friction = 0.4f}};
    made.ground = add_body(physics, floor, gr_v3(0.0f, -0.5f, 0.0f));
    made.body =
        add_body(physics, box_def(GR_DYNAMIC, gr_v3(1.0f, 0.125f, 1.0f)), gr_v3(0.0f, FREE_HEIGHT, 0.0f));
    return made;
}

static void drive(const cart *car, uint32_t steps) {
    for (uint32_t step = 0; step < steps; step++) {
        gr_support supports[4];
        for (int i = 0; i < 4; i++) {
            gr_vec3 corner = {i % 2 ? 2.0f : -2.0f, 0.0f, i / 2 ? 2.0f : -2.0f};
            gr_vec3 top = gr_transform_point(gr_body_transform(car->physics, car->body), corner);
            supports[i] = car->wheel;
            supports[i].ground = car->ground;
            supports[i].point = gr_v3(top.x, 0.0f, top.z);
            supports[i].normal = gr_v3(0.0f, 1.0f, 0.0f);
            supports[i].forward = gr_v3(1.0f, 0.0f, 0.0f);
            supports[i].compression = FREE_HEIGHT - top.y;
        }
        assert_ok(gr_body_set_supports(car->physics, car->body, supports, 4));
        run_steps(car->physics, 1);
    }
}

static void springs_follow_hooke_up_to_their_stop(void **state) {
    const struct {
        float stiffness, sag;
    } cases[] = {{25e3f, 0.1f}, {1e12f, 0.0f}, {2e3f, 0.3f}, {0.0f, 0.3f}};
    for (size_t i = 0; i < GR_COUNT(cases); i++) {
        cart car = make_cart(*state, GR_STATIC);
        car.wheel.stiffness = cases[i].stiffness;
        drive(&car, 240);
        assert_near3(position_of(car.physics, car.body), gr_v3(0.0f, FREE_HEIGHT - cases[i].sag, 0.0f),
                     0.003);
        assert_false(gr_body_is_awake(car.physics, car.body));
        uint32_t count;
        const gr_support *supports = gr_body_supports(car.physics, car.body, &count);
        assert_int_equal(count, 4);
        assert_near(supports[0].load + supports[1].load + supports[2].load + supports[3].load, 1e4, 50.0);
    }
}

static void the_drive_is_limited_by_force_and_by_grip(void **state) {
    cart car = make_cart(*state, GR_STATIC);
    drive(&car, 120);
    car.wheel.speed = 20.0f;
    car.wheel.max_drive = 500.0f;
    drive(&car, 60);
    assert_near(gr_body_velocity(car.physics, car.body).x, 2.0, 0.02);
    car.wheel.max_drive = INFINITY;
    drive(&car, 60);
    assert_near(gr_body_velocity(car.physics, car.body).x, 10.0, 0.1);
    drive(&car, 120);
    assert_near(gr_body_velocity(car.physics, car.body).x, 20.0, 0.01);
}

static void grip_differs_along_and_across(void **state) {
    const gr_vec3 pulls[] = {{7.0f, -10.0f, 0.0f}, {0.0f, -10.0f, 3.5f}, {0.0f, -10.0f, 5.0f}};
    for (size_t i = 0; i < GR_COUNT(pulls); i++) {
        cart car = make_cart(*state, GR_STATIC);
        drive(&car, 120);
        assert_ok(gr_physics_set_gravity(car.physics, pulls[i]));
        drive(&car, 180);
        assert_near3(gr_body_velocity(car.physics, car.body), gr_v3(0.0f, 0.0f, i == 2 ? 3.0f : 0.0f), 0.05);
    }
}

static void a_support_pushes_back_and_shares_sleep(void **state) {
    cart car = make_cart(*state, GR_DYNAMIC);
    drive(&car, 180);
    assert_int_not_equal(gr_body_island(car.physics, car.body), GR_NONE);
    assert_int_equal(gr_body_island(car.physics, car.body), gr_body_island(car.physics, car.ground));
    car.wheel.speed = 5.0f;
    drive(&car, 120);
    assert_near(gr_body_velocity(car.physics, car.body).x, 4.0, 0.02);
    assert_near(gr_body_velocity(car.physics, car.ground).x, -1.0, 0.02);
}

static void a_sleeper_wakes_when_its_ground_moves_or_goes(void **state) {
    cart car = make_cart(*state, GR_KINEMATIC);
    drive(&car, 180);
    assert_false(gr_body_is_awake(car.physics, car.body));
    launch(car.physics, car.ground, gr_v3(0.01f, 0.0f, 0.0f));
    drive(&car, 120);
    assert_near(gr_body_velocity(car.physics, car.body).x, 0.01, 1e-3);
    launch(car.physics, car.ground, gr_splat(0.0f));
    drive(&car, 120);
    assert_false(gr_body_is_awake(car.physics, car.body));
    assert_ok(gr_body_destroy(car.physics, car.ground));
    run_steps(car.physics, 120);
    assert_near(position_of(car.physics, car.body).y, -0.875, 0.003);
}

// Bodies share SIMD lanes, whatever their number of supports, and must not feel it.
static void bodies_with_unequal_supports_stay_independent(void **state) {
    gr_physics *physics = new_stage(*state, NULL);
    gr_body_id grounds[] = {add_ground(physics), add_body(physics, cube_def(1.0f), gr_v3(0.0f, 0.5f, 0.0f))};
    gr_body_id bodies[7];
    for (uint32_t i = 0; i < GR_COUNT(bodies); i++) {
        bodies[i] = add_body(physics, cube_def(1.0f), gr_v3(0.0f, 5.0f * (float)(i + 1), 0.0f));
    }
    for (int step = 0; step < 240; step++) {
        for (uint32_t i = 0; i < GR_COUNT(bodies); i++) {
            gr_support supports[2 * GR_COUNT(bodies)] = {0};
            float sag = 5.0f * (float)(i + 1) - position_of(physics, bodies[i]).y;
            for (uint32_t j = 0; j <= i; j++) {
                supports[2 * j + 1] = (gr_support){
                    grounds[i == 2],    .normal = {0.0f, 1.0f, 0.0f}, .forward = {1.0f, 0.0f, 0.0f},
                    .compression = sag, .max_compression = 1.0f,      .stiffness = 1e5f,
                    .damping = 1e4f};
            }
            assert_ok(gr_body_set_supports(physics, bodies[i], supports, 2 * i + 2));
        }
        run_steps(physics, 1);
    }
    for (uint32_t i = 0; i < GR_COUNT(bodies); i++) {
        assert_near(position_of(physics, bodies[i]).y, 5.0f * (float)(i + 1) - 0.1f / (float)(i + 1), 1e-3);
    }
}

// One mesh: a floor at y = 0, and a wall of no thickness at x = 0. It is stored as seen from `at`.
static gr_shape floor_and_wall(gr_arena *arena, float half_width, gr_transform at) {
    gr_vec3 corners[] = {{-20.0f, 0.0f, -20.0f},    {-20.0f, 0.0f, 20.0f},    {20.0f, 0.0f, 0.0f},
                         {0.0f, 0.0f, -half_width}, {0.0f, 0.0f, half_width}, {0.0f, 20.0f, 0.0f}};
    uint32_t indices[] = {0, 1, 2, 3, 4, 5};
    for (size_t i = 0; i < GR_COUNT(corners); i++) {
        corners[i] = gr_untransform_point(at, corners[i]);
    }
    return grid_shape(arena, (grid_mesh){corners, indices, GR_COUNT(corners), 2});
}

typedef struct crash {
    uint32_t step; // in which the body was slowed
    float depth;   // the most until then
} crash;

// A lopsided body skims the floor, turning, toward a wall or a pole. Its one support is in the air.
static crash skim_into_mesh(gr_arena *arena, uint32_t trial, uint32_t support_count) {
    gr_random random = {trial + 1};
    gr_physics *physics = new_weightless_stage(arena);
    gr_transform at = random_transform(&random, 3.0f);
    gr_body_def level = gr_default_body_def();
    level.motion = trial % 3 ? GR_STATIC : GR_KINEMATIC;
    const float half_widths[] = {5.0f, 0.01f, -5.0f, -0.01f}; // the last two show their backs
    level.shape = floor_and_wall(arena, half_widths[trial % GR_COUNT(half_widths)], at);
    add_turned_body(physics, level, at.position, at.rotation);

    gr_body_def def = assorted_def(arena, trial);
    def.mass = gr_shape_mass(&def.shape, def.density);
    def.mass.center = gr_add(def.mass.center, gr_random_point(&random, 0.15f));
    float height = 0.3f - gr_shape_aabb(&def.shape, gr_transform_identity()).min.y;
    gr_body_id body = add_body(physics, def, gr_v3(gr_random_between(&random, -3.0f, -2.0f), height, 0.0f));
    float speed = gr_random_between(&random, 1.0f, 15.0f);
    gr_vec3 spin = {0.0f, gr_random_between(&random, -8.0f, 8.0f), 0.0f};
    assert_ok(gr_body_set_velocity(physics, body, gr_v3(speed, 0.0f, 0.0f), spin));
    assert_ok(gr_body_set_supports(physics, body, &(gr_support){0}, support_count));

    crash result = {0};
    for (; gr_body_velocity(physics, body).x > 0.99f * speed; result.step++) {
        assert_true(gr_body_center(physics, body).x < 0.5f);
        run_steps(physics, 1);
        gr_transform pose = gr_body_transform(physics, body);
        gr_manifold found[GR_MAX_MANIFOLDS];
        uint32_t count = gr_collide(&level.shape, &at, &def.shape, &pose, 0.0f, &(gr_pair_cache){0}, found);
        for (uint32_t i = 0; i < count; i++) {
            result.depth = gr_max(result.depth, -gr_least_separation(&found[i]));
        }
    }
    return result;
}

// A rider seeks no contacts with a mesh while its clearance lasts.
static void a_mesh_stops_a_rider_as_soon_as_any_body(void **state) {
    for (uint32_t trial = 0; trial < 300; trial++) {
        crash plain = skim_into_mesh(*state, trial, 0);
        crash rider = skim_into_mesh(*state, trial, 1);
        assert_in_range(rider.step, 1, plain.step);
        assert_between(rider.depth, 0.0, plain.depth + 0.01f);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(springs_follow_hooke_up_to_their_stop),
        arena_test(the_drive_is_limited_by_force_and_by_grip),
        arena_test(grip_differs_along_and_across),
        arena_test(a_support_pushes_back_and_shares_sleep),
        arena_test(a_sleeper_wakes_when_its_ground_moves_or_goes),
        arena_test(bodies_with_unequal_supports_stay_independent),
        arena_test(a_mesh_stops_a_rider_as_soon_as_any_body),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
