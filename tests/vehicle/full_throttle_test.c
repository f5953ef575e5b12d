// What a player does to a vehicle, from a robot's size to a giant's and at three rates of stepping.
#include "tests/support/drills.h"
#include "tests/support/random.h"
#include "tests/support/test.h"

static const float sizes[] = {0.6f, 6.0f, 17.0f};
static const float rates[] = {30.0f, 60.0f, 144.0f};

// One for each pair of a size and a rate.
enum { SCENES = 9 };

static gr_model *model_of(gr_arena *arena, int scene) { return plain_tank(arena, sizes[scene / 3]); }

static gr_transform at(float x, float y, float z) {
    return gr_transform_at(gr_v3(x, y, z), gr_quat_identity());
}

static void assert_result(drill_result result, float rise, float tilt) {
    assert_between(result.rise, -0.35f, rise);
    assert_between(result.tilt, 0.0f, tilt);
    assert_true(result.ended_well);
}

static void a_kerb_is_crossed_and_does_not_throw_it(void **state) {
    for (int i = 0; i < SCENES * DRILL_KERBS; i++) {
        assert_result(hit_kerb(*state, model_of(*state, i % SCENES), rates[i % 3], i / SCENES), 0.5f, 30.0f);
    }
}

static void a_wall_stalls_it(void **state) {
    for (int i = 0; i < SCENES; i++) {
        drill d = open_drill(*state, model_of(*state, i), rates[i % 3]);
        add_block(&d.place, GR_STATIC, gr_scale(gr_v3(10.0f, 2.0f, 1.0f), d.length),
                  at(0.0f, 0.0f, -4.5f * d.length));
        yard_tank tank = add_driver(&d, gr_splat(0.0f), 0.0f, 1.0f);
        run_drill(&d, 10.0f);
        assert_near(gr_body_transform(d.place.physics, tank.hull).position.z / d.length, -3.5f, 0.1f);
        assert_between(d.tilt, 0.0f, 10.0f);
        assert_near(gr_vehicle_track_speed(tank.vehicle, 0) / d.top_speed, 0.0f, 0.02f);

        float push = 0.0f;
        uint32_t count;
        const gr_support *supports = gr_body_supports(d.place.physics, tank.hull, &count);
        for (uint32_t k = 0; k < count; k++) {
            push += supports[k].drive / (9.81f * d.model->collider.mass.mass);
        }
        assert_between(push, 0.7f, gr_rig_drive_settings(d.model->rig).pull + 0.001f);
    }
}

// Makes a wedge of the nose. With its contacts taken as they are, one that slopes down would slide under a
// twin, and one that slopes up would pinch debris.
static void pitch_hull(gr_arena *arena, gr_model *model, float degrees) {
    gr_compound *compound = gr_copy(arena, gr_compound, model->collider.shape.compound, 1);
    gr_compound_child *children =
        gr_copy(arena, gr_compound_child, compound->children, compound->child_count);
    children[0].shape.box.rotation = gr_quat_from_axis_angle(gr_v3(1.0f, 0.0f, 0.0f), degrees * GR_DEGREE);
    children[0].shape.box.half_extents.z *= 1.25f;
    compound->children = children;
    model->collider.shape.compound = compound;
}

static void tanks_that_meet_push_or_stall(void **state) {
    for (int i = 0; i < SCENES * DRILL_MEETINGS; i++) {
        gr_model *model = model_of(*state, i % SCENES);
        pitch_hull(*state, model, -12.0f);
        assert_result(meet_twin(*state, model, rates[i % 3], i / SCENES), 0.3f, 20.0f);
    }
}

static void debris_is_not_shot_out(void **state) {
    for (int i = 0; i < SCENES; i++) {
        gr_model *model = model_of(*state, i);
        assert_between(scatter_debris(*state, model, rates[i % 3]), 0.0f, 2.0f);
        pitch_hull(*state, model, 25.0f);
        assert_between(scatter_debris(*state, model, rates[i % 3]), 0.0f, 2.0f);
    }
}

// The hull is level, or rears up to make an overhang. The boxes range from far below the belly to above the
// deck.
static void debris_is_never_driven_through(void **state) {
    for (int i = 0; i < 2 * SCENES; i++) {
        gr_model *model = model_of(*state, i % SCENES);
        pitch_hull(*state, model, i < SCENES ? 25.0f : 0.0f);
        for (int size = 1; size <= 8; size++) {
            debris_result result = meet_box(*state, model, rates[i % 3], 0.25f * (float)size);
            assert_true(result.depth == 0.0f || result.carried > 1.0f);
            assert_between(result.speed, 0.0f, 2.0f);
        }
    }
}

static void cargo_rides_along_and_a_missile_bounces_off_the_belly(void **state) {
    drill d = open_drill(*state, plain_tank(*state, 6.0f), 60.0f);
    yard_tank tank = add_driver(&d, gr_splat(0.0f), 0.0f, 0.5f);
    gr_body_id crate = add_block(&d.place, GR_DYNAMIC, gr_splat(0.4f), at(0.0f, 2.0f, 0.0f));
    run_drill(&d, 4.0f);
    gr_vec3 hull = gr_body_transform(d.place.physics, tank.hull).position;
    assert_near3(gr_sub(gr_body_center(d.place.physics, crate), hull), gr_v3(0.0f, 2.0f, 0.0f), 0.1f);

    gr_body_id shell = add_block(&d.place, GR_DYNAMIC, gr_splat(0.2f), at(0.0f, 0.5f, hull.z - 1.0f));
    gr_body_set_velocity(d.place.physics, shell, gr_v3(0.0f, 15.0f, -4.0f), gr_splat(0.0f));
    run_yard(&d.place, 0.2f);
    assert_between(gr_body_center(d.place.physics, shell).y, 0.0f, 1.3f);
}

static void it_does_not_sink_into_a_light_plate(void **state) {
    for (int i = 0; i < SCENES; i++) {
        assert_near(park_on_plate(*state, model_of(*state, i), rates[i % 3]), 0.0f, 0.03f);
    }
}

static void power_sets_the_speed_up_a_hill(void **state) {
    yard place = open_yard(*state);
    gr_transform slope =
        gr_transform_at(gr_splat(0.0f), gr_quat_from_axis_angle(gr_v3(1.0f, 0.0f, 0.0f), 20.0f * GR_DEGREE));
    add_block(&place, GR_STATIC, gr_v3(200.0f, 2.0f, 200.0f), gr_transform_mul(slope, at(0.0f, -1.0f, 0.0f)));
    gr_model *model = plain_tank(*state, 6.0f);
    model->rig->drive.power = 10.0f;
    yard_tank tank = add_tank(&place, model, slope, 1.0f);
    assert_ok(gr_vehicle_set_controls(tank.vehicle, (gr_drive){.left = 1.0f, .right = 1.0f}, NULL));
    run_yard(&place, 8.0f);
    assert_near(9.81f * gr_body_velocity(place.physics, tank.hull).y, 10.0f, 0.5f);

    // It can still steer, though both tracks ask for more than there is.
    assert_ok(gr_vehicle_set_controls(tank.vehicle, (gr_drive){.left = 0.5f, .right = 1.0f}, NULL));
    run_yard(&place, 2.0f);
    assert_between(gr_body_angular_velocity(place.physics, tank.hull).y / GR_DEGREE, 3.0f, 60.0f);
}

// For each kilogram: of its motion, its height, and what its springs hold.
static float energy_of(const drill *d, yard_tank tank) {
    const gr_physics *physics = d->place.physics;
    const gr_mass *mass = &d->model->collider.mass;
    gr_vec3 spin = gr_unrotate(gr_body_transform(physics, tank.hull).rotation,
                               gr_body_angular_velocity(physics, tank.hull));
    float twice = gr_dot(spin, gr_mat3_apply(mass->inertia, spin)) / mass->mass +
                  gr_length_squared(gr_body_velocity(physics, tank.hull));
    gr_drive_settings settings = gr_rig_drive_settings(d->model->rig);
    float rate = 4.0f * GR_PI * GR_PI * settings.frequency * settings.frequency;
    for (uint32_t i = 0; i < 2 * PLAIN_WHEELS; i++) {
        gr_wheel_state wheel = gr_vehicle_wheel_state(tank.vehicle, i % 2, i / 2);
        float compression = wheel.travel_up > 0.0f ? gr_max(9.81f / rate + wheel.offset, 0.0f) : 0.0f;
        twice += rate * compression * compression / (2 * (PLAIN_LAST_ROAD - PLAIN_FIRST_ROAD + 1));
    }
    return 0.5f * twice + 9.81f * gr_body_center(physics, tank.hull).y;
}

static void strew_rocks(drill *d, gr_random *random) {
    for (int i = 0; i < 60; i++) {
        gr_vec3 largest = gr_v3(1.5f * d->length, 0.7f * d->height, d->length); // half of it is buried
        gr_vec3 size = gr_mul(gr_add(gr_random_point(random, 0.45f), gr_splat(0.55f)), largest);
        gr_vec3 angles = gr_mul(gr_random_point(random, 1.0f), gr_v3(0.1f, GR_PI, 0.1f));
        gr_vec3 place = gr_mul(gr_random_point(random, 1.0f), gr_v3(2.0f, 0.0f, 4.0f));
        place.z -= 7.5f;
        add_block(&d->place, GR_STATIC, size,
                  gr_transform_at(gr_scale(place, d->length), gr_quat_from_euler(angles)));
    }
}

// Over any span of time, its energy grows by no more than the engine's power gives, and with no throttle not
// at all. What is allowed for the error of stepping would lift it by a twentieth of its track's height.
static void nothing_but_the_engine_adds_energy(void **state) {
    for (int seed = 0; seed < 5 * SCENES; seed++) {
        drill d = open_drill(*state, model_of(*state, seed % SCENES), rates[seed % 3]);
        gr_random random = {(uint64_t)seed};
        strew_rocks(&d, &random);
        yard_tank tank = add_driver(&d, gr_splat(0.0f), 0.0f, 1.0f);
        run_drill(&d, 4.0f);
        float power = gr_rig_drive_settings(d.model->rig).power;
        float budget = energy_of(&d, tank);
        float worst = 0.0f;
        for (int turn = 0; turn < 6; turn++) {
            float throttle = (turn + seed) % 2 ? 1.0f : 0.0f;
            gr_drive controls = {.left = throttle,
                                 .right = throttle * gr_random_between(&random, 0.7f, 1.0f)};
            assert_ok(gr_vehicle_set_controls(tank.vehicle, controls, NULL));
            for (int left = steps_in(&d, 1.5f); left > 0; left--) {
                run_yard(&d.place, d.place.dt);
                budget += throttle * power * d.place.dt;
                float energy = energy_of(&d, tank);
                worst = gr_max(worst, (energy - budget) / (9.81f * d.height));
                budget = gr_min(budget, energy);
            }
        }
        assert_between(worst, 0.0f, 0.05f);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(a_kerb_is_crossed_and_does_not_throw_it),
        arena_test(a_wall_stalls_it),
        arena_test(tanks_that_meet_push_or_stall),
        arena_test(debris_is_not_shot_out),
        arena_test(debris_is_never_driven_through),
        arena_test(it_does_not_sink_into_a_light_plate),
        arena_test(power_sets_the_speed_up_a_hill),
        arena_test(cargo_rides_along_and_a_missile_bounces_off_the_belly),
        arena_test(nothing_but_the_engine_adds_energy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
