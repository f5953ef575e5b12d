// A vehicle in grouser's own physics.
#include "tests/support/plain_tank.h"
#include "tests/support/test.h"

static const gr_drive ahead = {.left = 1.0f, .right = 1.0f};
static const gr_drive brakes = {.left_brake = 1.0f, .right_brake = 1.0f};
static const float sizes[] = {0.6f, 6.0f, 17.0f};

static gr_transform at(float x, float y, float z) {
    return gr_transform_at(gr_v3(x, y, z), gr_quat_identity());
}

static yard flat_yard(gr_arena *arena) {
    yard place = open_yard(arena);
    add_block(&place, GR_STATIC, gr_v3(600.0f, 2.0f, 600.0f), at(0.0f, -1.0f, 0.0f));
    return place;
}

static gr_transform pose(const yard *place, yard_tank tank) {
    return gr_body_transform(place->physics, tank.hull);
}

static void drive(yard *place, yard_tank tank, gr_drive controls, float seconds) {
    assert_ok(gr_vehicle_set_controls(tank.vehicle, controls, NULL));
    run_yard(place, seconds);
}

static void stands_as_modelled_and_sleeps(void **state) {
    for (size_t i = 0; i < GR_COUNT(sizes); i++) {
        yard place = flat_yard(*state);
        gr_model *model = plain_tank(*state, sizes[i]);
        model->collider.mass.center.z = 0.08f * sizes[i]; // tail-heavy
        yard_tank tank = add_tank(&place, model, at(0.0f, 0.02f * sizes[i], 0.0f), 1.0f);
        run_yard(&place, 6.0f);
        assert_false(gr_body_is_awake(place.physics, tank.hull));
        assert_near(pose(&place, tank).position.y, 0.0f, 0.001f * sizes[i]);
        assert_near(pose(&place, tank).rotation.x, 0.0f, 0.001f);

        float load = 0.0f;
        for (uint32_t wheel = 0; wheel < 2 * PLAIN_WHEELS; wheel++) {
            load += gr_vehicle_wheel_state(tank.vehicle, wheel % 2, wheel / 2).load;
        }
        assert_near(load / (9.81f * model->collider.mass.mass), 1.0f, 0.02f);
    }
}

static void drives_and_pivots_untuned_at_any_size(void **state) {
    for (size_t i = 0; i < GR_COUNT(sizes); i++) {
        yard place = flat_yard(*state);
        gr_model *model = plain_tank(*state, sizes[i]);
        yard_tank runner = add_tank(&place, model, at(-50.0f, 0.0f, 0.0f), 1.0f);
        yard_tank turner = add_tank(&place, model, at(50.0f, 0.0f, 0.0f), 1.0f);
        assert_ok(gr_vehicle_set_controls(runner.vehicle, ahead, NULL));
        drive(&place, turner, (gr_drive){.left = 1.0f, .right = -1.0f}, 0.25f);
        float turned = 0.0f;
        for (int step = 15; step < 120; step++) {
            run_yard(&place, 1.0f / 60.0f);
            turned -= gr_body_angular_velocity(place.physics, turner.hull).y / 60.0f;
        }
        assert_between(turned / GR_DEGREE, 20.0f, 720.0f); // to the right
        assert_near3(pose(&place, turner).position, gr_v3(50.0f, 0.0f, 0.0f), 0.1f * sizes[i]);

        run_yard(&place, 4.0f);
        assert_between(-pose(&place, runner).position.z, 2.0f * sizes[i], 60.0f);
        assert_near(pose(&place, runner).position.x, -50.0f, 0.02f * sizes[i] + 0.1f);
    }
}

static void settings_rule_the_speed(void **state) {
    yard place = flat_yard(*state);
    gr_model *model = plain_tank(*state, 6.0f);
    model->rig->drive = (gr_drive_settings){.top_speed = 4.0f, .acceleration = 1.0f, .braking = 2.0f};
    yard_tank tank = add_tank(&place, model, at(0.0f, 0.0f, 0.0f), 1.0f);
    drive(&place, tank, ahead, 2.0f);
    assert_near(gr_body_velocity(place.physics, tank.hull).z, -2.0f, 0.05f);
    run_yard(&place, 4.0f);
    assert_near(gr_body_velocity(place.physics, tank.hull).z, -4.0f, 0.02f);
    drive(&place, tank, brakes, 1.0f);
    assert_near(gr_body_velocity(place.physics, tank.hull).z, -2.0f, 0.05f);
    drive(&place, tank, (gr_drive){0}, 6.0f); // coasts to a halt
    assert_false(gr_body_is_awake(place.physics, tank.hull));
}

static void a_scaled_rig_drives_as_a_larger_one(void **state) {
    yard place = flat_yard(*state);
    gr_model *large = plain_tank(*state, 8.0f);
    gr_model scaled = *large;
    scaled.rig = plain_tank(*state, 2.0f)->rig;
    yard_tank a = add_tank(&place, large, at(-20.0f, 0.1f, 0.0f), 1.0f);
    yard_tank b = add_tank(&place, &scaled, at(20.0f, 0.1f, 0.0f), 4.0f);
    assert_ok(gr_vehicle_set_controls(a.vehicle, ahead, NULL));
    drive(&place, b, ahead, 5.0f);
    assert_near3(gr_sub(pose(&place, b).position, pose(&place, a).position), gr_v3(40.0f, 0.0f, 0.0f), 0.05f);
}

static void brakes_hold_on_a_slope_until_released(void **state) {
    for (size_t i = 0; i < 2 * GR_COUNT(sizes); i++) {
        float size = sizes[i / 2];
        yard place = open_yard(*state);
        gr_vec3 axis = i % 2 == 0 ? gr_v3(1.0f, 0.0f, 0.0f) : gr_v3(0.0f, 0.0f, 1.0f);
        gr_transform slope =
            gr_transform_at(gr_splat(0.0f), gr_quat_from_axis_angle(axis, 25.0f * GR_DEGREE));
        add_block(&place, GR_STATIC, gr_v3(200.0f, 2.0f, 200.0f),
                  gr_transform_mul(slope, at(0.0f, -1.0f, 0.0f)));
        yard_tank tank = add_tank(&place, plain_tank(*state, size), slope, 1.0f);
        drive(&place, tank, brakes, 6.0f);
        assert_false(gr_body_is_awake(place.physics, tank.hull));
        assert_near3(pose(&place, tank).position, slope.position, 0.02f * size);

        drive(&place, tank, (gr_drive){0}, 2.0f); // it rolls along its tracks, but does not slide across them
        float moved = gr_length(pose(&place, tank).position);
        assert_between(moved, i % 2 == 0 ? 4.0f : 0.0f, i % 2 == 0 ? 8.0f : 0.02f * size);
    }
}

static yard icy_yard(gr_arena *arena) {
    yard place = open_yard(arena);
    gr_body_id ice = add_block(&place, GR_STATIC, gr_v3(100.0f, 2.0f, 100.0f), at(0.0f, -1.0f, 0.0f));
    gr_body_def def = gr_default_body_def();
    assert_ok(gr_body_definition(place.physics, ice, &def));
    def.friction = 0.0f;
    assert_ok(gr_body_redefine(place.physics, ice, &def, NULL));
    return place;
}

static void ice_gives_no_grip(void **state) {
    yard place = icy_yard(*state);
    yard_tank tank = add_tank(&place, plain_tank(*state, 6.0f), at(0.0f, 0.0f, 0.0f), 1.0f);
    drive(&place, tank, ahead, 2.0f);
    assert_near(pose(&place, tank).position.z, 0.0f, 0.01f);
    assert_between(gr_vehicle_track_speed(tank.vehicle, 0), 5.0f, 7.0f);
}

static void pushes_on_what_it_drives_over(void **state) {
    yard place = icy_yard(*state);
    gr_body_id raft = add_block(&place, GR_DYNAMIC, gr_v3(10.0f, 0.2f, 40.0f), at(0.0f, 0.1f, 0.0f));
    gr_body_def def = gr_default_body_def();
    assert_ok(gr_body_definition(place.physics, raft, &def));

    gr_model *model = plain_tank(*state, 6.0f);
    yard_tank tank = add_tank(&place, model, at(0.0f, 0.2f, 0.0f), 1.0f);
    drive(&place, tank, ahead, 1.5f);
    float momentum = model->collider.mass.mass * gr_body_velocity(place.physics, tank.hull).z;
    assert_between(gr_body_velocity(place.physics, raft).z, 0.5f, 3.0f);
    assert_near(def.mass.mass * gr_body_velocity(place.physics, raft).z / momentum, -1.0f, 0.02f);
}

static void wakes_when_its_ground_goes(void **state) {
    yard place = flat_yard(*state);
    gr_body_id stand = add_block(&place, GR_STATIC, gr_v3(10.0f, 1.0f, 10.0f), at(0.0f, 0.5f, 0.0f));
    yard_tank tank = add_tank(&place, plain_tank(*state, 6.0f), at(0.0f, 1.0f, 0.0f), 1.0f);
    run_yard(&place, 2.0f);
    assert_false(gr_body_is_awake(place.physics, tank.hull));
    assert_ok(gr_body_destroy(place.physics, stand));
    run_yard(&place, 4.0f);
    assert_near(pose(&place, tank).position.y, 0.0f, 0.01f);
}

static void crosses_a_kerb_and_a_trench(void **state) {
    yard place = open_yard(*state);
    add_block(&place, GR_STATIC, gr_v3(20.0f, 4.0f, 20.0f), at(0.0f, -2.0f, 0.0f));
    add_block(&place, GR_STATIC, gr_v3(20.0f, 4.0f, 10.0f),
              at(0.0f, -1.6f, -15.0f)); // twice the wheels' travel
    add_block(&place, GR_STATIC, gr_v3(20.0f, 4.0f, 40.0f), at(0.0f, -1.6f, -41.5f));
    yard_tank tank = add_tank(&place, plain_tank(*state, 6.0f), at(0.0f, 0.0f, 0.0f), 1.0f);
    for (int step = 0; step < 60 * 18; step++) {
        drive(&place, tank, (gr_drive){.left = 0.2f, .right = 0.2f}, 1.0f / 60.0f);
        if (pose(&place, tank).position.z < -16.0f) {
            assert_near(pose(&place, tank).position.y, 0.4f, 0.15f);
        }
    }
    assert_between(pose(&place, tank).position.z, -34.0f, -30.0f); // 33 m if it never slipped
}

static yard_tank start_on_rubble(gr_arena *arena, yard *place, const gr_model *model) {
    *place = flat_yard(arena);
    for (int i = 0; i < 8; i++) {
        add_block(place, GR_DYNAMIC, gr_v3(1.0f, 0.15f, 0.6f),
                  at(i % 2 ? 1.4f : -1.4f, 0.075f, -4.0f - (float)i));
    }
    return add_tank(place, model, at(0.0f, 0.0f, 0.0f), 1.0f);
}

static void restores_with_the_same_bits_and_the_chain_changes_none(void **state) {
    gr_model *model = plain_tank(*state, 6.0f);
    yard first;
    yard second;
    yard_tank a = start_on_rubble(*state, &first, model);
    yard_tank b = start_on_rubble(*state, &second, model);
    drive(&first, a, (gr_drive){.left = 0.5f, .right = 0.45f}, 2.0f);
    assert_int_not_equal(gr_vehicle_hash(a.vehicle), gr_vehicle_hash(b.vehicle));

    size_t size = gr_physics_save(first.physics, NULL, 0);
    size_t vehicle_size = gr_vehicle_save(a.vehicle, NULL, 0);
    void *bytes = gr_new(*state, char, size + vehicle_size);
    gr_physics_save(first.physics, bytes, size);
    assert_ok(gr_physics_restore(second.physics, bytes, size, NULL, NULL, NULL));
    gr_vehicle_save(a.vehicle, bytes, vehicle_size);
    assert_ok(gr_vehicle_restore(b.vehicle, bytes, vehicle_size, NULL));

    gr_vehicle_enable_chain(b.vehicle, false);
    run_yard(&first, 2.0f);
    run_yard(&second, 2.0f);
    assert_int_equal(gr_physics_hash(first.physics), gr_physics_hash(second.physics));
    assert_int_equal(gr_vehicle_hash(a.vehicle), gr_vehicle_hash(b.vehicle));
}

static void a_lone_track_just_rests(void **state) {
    yard place = flat_yard(*state);
    gr_model *model = plain_tank(*state, 1.0f);
    model->rig->track_count = 1;
    yard_tank tank = add_tank(&place, model, at(0.0f, 0.0f, 0.0f), 1.0f);
    drive(&place, tank, ahead, 3.0f);
    assert_false(gr_body_is_awake(place.physics, tank.hull));
    assert_near3(pose(&place, tank).position, gr_v3(0.0f, -0.09f, 0.0f), 0.01f);
}

static void refuses_a_hull_that_is_not_dynamic(void **state) {
    yard place = open_yard(*state);
    yard_tank tank = add_tank(&place, plain_tank(*state, 6.0f), at(0.0f, 0.0f, 0.0f), 1.0f);
    gr_body_id wall = add_block(&place, GR_STATIC, gr_splat(1.0f), at(20.0f, 0.0f, 0.0f));
    gr_error error;
    assert_int_equal(gr_vehicle_push(tank.vehicle, place.physics, wall, 0.01f, &error), GR_ERROR_ARGUMENT);
    assert_contains(error.message, "gr_vehicle_animate");
    assert_int_equal(gr_vehicle_push(tank.vehicle, place.physics, tank.hull, NAN, NULL), GR_ERROR_ARGUMENT);
    assert_int_equal(gr_vehicle_set_controls(tank.vehicle, (gr_drive){.left = NAN}, NULL), GR_ERROR_ARGUMENT);
}

// The copy is made from a prototype that has been driven, and is then driven as that was.
static void a_prototype_lends_its_layout_and_nothing_else(void **state) {
    const gr_model *model = plain_tank(*state, 6.0f);
    gr_vehicle_def def = gr_default_vehicle_def();
    def.rig = model->rig;
    uint8_t *saved[2];
    size_t size = 0;
    for (int i = 0; i < 2; i++) {
        yard place = open_yard(*state);
        add_block(&place, GR_STATIC, gr_v3(90.0f, 2.0f, 90.0f),
                  gr_transform_at(gr_v3(0.0f, -1.0f, 0.0f), gr_quat_identity()));
        yard_tank tank = add_tank(&place, model, gr_transform_identity(), 1.0f);
        gr_vehicle *vehicle = tank.vehicle;
        if (def.prototype) {
            assert_ok(gr_vehicle_create(&def, &vehicle, NULL));
            place.tanks.items[0].vehicle = place.fleet.items[0].vehicle = vehicle;
        }
        assert_ok(gr_vehicle_set_controls(vehicle, (gr_drive){.left = 1.0f, .right = 0.4f}, NULL));
        run_yard(&place, 1.0f);
        size = gr_vehicle_save(vehicle, NULL, 0);
        saved[i] = gr_new(*state, uint8_t, size);
        gr_vehicle_save(vehicle, saved[i], size);
        gr_vehicle_destroy(def.prototype ? vehicle : NULL);
        def.prototype = tank.vehicle;
    }
    assert_memory_equal(saved[0], saved[1], size);

    def.rig = plain_tank(*state, 3.0f)->rig;
    assert_int_equal(gr_vehicle_create(&def, &(gr_vehicle *){NULL}, NULL), GR_ERROR_ARGUMENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(a_prototype_lends_its_layout_and_nothing_else),
        arena_test(stands_as_modelled_and_sleeps),
        arena_test(drives_and_pivots_untuned_at_any_size),
        arena_test(settings_rule_the_speed),
        arena_test(a_scaled_rig_drives_as_a_larger_one),
        arena_test(brakes_hold_on_a_slope_until_released),
        arena_test(ice_gives_no_grip),
        arena_test(pushes_on_what_it_drives_over),
        arena_test(wakes_when_its_ground_goes),
        arena_test(crosses_a_kerb_and_a_trench),
        arena_test(restores_with_the_same_bits_and_the_chain_changes_none),
        arena_test(a_lone_track_just_rests),
        arena_test(refuses_a_hull_that_is_not_dynamic),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
