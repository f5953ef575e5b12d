// Running gear beyond two sprung tracks: tyres, arms, raised wheels, rigid undercarriages and four tracks.
#include "asset/chain.h"
#include "base/polygon.h"
#include "tests/support/plain_tank.h"
#include "tests/support/test.h"

static const float LENGTH = 6.0f;

static gr_transform at(float x, float y, float z) {
    return gr_transform_at(gr_v3(x, y, z), gr_quat_identity());
}

static yard_tank stand(gr_arena *arena, yard *place, const gr_model *model) {
    *place = open_yard(arena);
    add_block(place, GR_STATIC, gr_v3(600.0f, 2.0f, 600.0f), at(0.0f, -1.0f, 0.0f));
    yard_tank tank = add_tank(place, model, at(0.0f, 0.0f, 0.0f), 1.0f);
    run_yard(place, 3.0f);
    assert_false(gr_body_is_awake(place->physics, tank.hull));
    assert_near3(gr_body_transform(place->physics, tank.hull).position, gr_splat(0.0f), 0.002f * LENGTH);
    assert_near(gr_body_transform(place->physics, tank.hull).rotation.x, 0.0f, 0.002f);
    return tank;
}

// Returns how fast it then turns to the left, in degrees a second.
static float drive(yard *place, yard_tank tank, float left, float right, float seconds) {
    assert_ok(gr_vehicle_set_controls(tank.vehicle, (gr_drive){.left = left, .right = right}, NULL));
    run_yard(place, seconds);
    return gr_body_angular_velocity(place->physics, tank.hull).y / GR_DEGREE;
}

static void tyres_carry_roll_and_steer(void **state) {
    gr_model *model = plain_tank(*state, LENGTH);
    give_tyres(*state, model);
    yard place;
    yard_tank tank = stand(*state, &place, model);
    float weight = 9.81f * model->collider.mass.mass;
    assert_between(gr_vehicle_tyre_state(tank.vehicle, 1).load / weight, 0.03f, 0.25f);

    drive(&place, tank, 0.05f, 0.05f, 2.0f);
    float distance = -gr_body_transform(place.physics, tank.hull).position.z;
    assert_between(distance, 0.5f, 1.0f);
    assert_near(gr_vehicle_tyre_state(tank.vehicle, 0).angle, distance / model->rig->tyres[0].radius, 0.02f);

    assert_between(drive(&place, tank, 0.4f, 0.5f, 4.0f), 5.0f, 30.0f);
    gr_wheel_state inner = gr_vehicle_tyre_state(tank.vehicle, 0);
    assert_between(gr_vehicle_tyre_state(tank.vehicle, 1).steer, 5.0f * GR_DEGREE, inner.steer);
    gr_part part = {.role = GR_PART_TYRE, .track = GR_NONE, .wheel = 0};
    gr_transform pose = gr_vehicle_part_transform(tank.vehicle, &part, 1.0f);
    gr_vec3 center = model->rig->tyres[0].center;
    assert_near3(gr_transform_point(pose, center), gr_add(center, gr_v3(0.0f, inner.offset, 0.0f)), 1e-4f);
    assert_near(gr_rotate(pose.rotation, gr_v3(1.0f, 0.0f, 0.0f)).z, -gr_sin(inner.steer), 1e-4f);

    assert_between(drive(&place, tank, 1.0f, -1.0f, 5.0f), -200.0f, -15.0f);
}

static void an_arm_swings_with_its_wheel(void **state) {
    gr_model *model = plain_tank(*state, LENGTH);
    give_arms(model);
    yard place;
    yard_tank tank = stand(*state, &place, model);
    add_block(&place, GR_STATIC, gr_v3(10.0f, 0.17f, 0.5f), at(0.0f, 0.085f, -4.0f));
    const gr_wheel *wheel = &model->rig->tracks[0].wheels[3];
    gr_vec3 pivot = gr_from_side_view(wheel->pivot, wheel->center.x);
    gr_part part = {.role = GR_PART_ARM, .track = 0, .wheel = 3};
    float highest = 0.0f;
    for (int step = 0; step < 240; step++) {
        drive(&place, tank, 0.2f, 0.2f, place.dt);
        gr_transform arm = gr_vehicle_part_transform(tank.vehicle, &part, 0.5f);
        gr_vec3 axle =
            gr_transform_point(gr_vehicle_wheel_transform(tank.vehicle, 0, 3, 0.5f), wheel->center);
        assert_near3(gr_transform_point(arm, pivot), pivot, 1e-4f);
        assert_near3(gr_transform_point(arm, wheel->center), axle, 1e-4f);
        highest = gr_max(highest, axle.y - wheel->center.y);

        gr_vec2 chain[256];
        gr_vehicle_chain_points(tank.vehicle, 0, 0.5f, chain);
        uint32_t count = gr_vehicle_chain_point_count(tank.vehicle, 0);
        assert_between(gr_depth_in_loop(chain, count, gr_to_side_view(axle)), 0.97f * wheel->radius, 1.0f);
    }
    assert_between(highest, 0.03f, 0.17f);
}

static void a_wheel_modelled_off_the_ground_stays_there(void **state) {
    gr_model *model = plain_tank(*state, LENGTH);
    for (int t = 0; t < 2; t++) {
        model->rig->tracks[t].wheels[PLAIN_FIRST_ROAD].center.y += 0.1f;
    }
    yard place;
    yard_tank tank = stand(*state, &place, model);
    gr_wheel_state raised = gr_vehicle_wheel_state(tank.vehicle, 0, PLAIN_FIRST_ROAD);
    assert_true(raised.offset == 0.0f && raised.load == 0.0f && raised.travel_up > 0.0f);
}

static void a_rigid_undercarriage_does_not_bob(void **state) {
    gr_model *model = plain_tank(*state, LENGTH);
    for (int i = 0; i < 2 * PLAIN_WHEELS; i++) {
        model->rig->tracks[i % 2].wheels[i / 2].travels = false;
    }
    yard place;
    yard_tank tank = stand(*state, &place, model);
    for (int step = 0; step < 120; step++) {
        drive(&place, tank, 1.0f, 1.0f, place.dt);
        assert_near(gr_body_transform(place.physics, tank.hull).rotation.x, 0.0f, 0.25f * GR_DEGREE);
        assert_true(gr_vehicle_wheel_state(tank.vehicle, 0, PLAIN_FIRST_ROAD).offset == 0.0f);
    }
    assert_between(-gr_body_velocity(place.physics, tank.hull).z, 5.5f, 6.1f);
}

static void four_tracks_drive_and_turn(void **state) {
    yard place;
    yard_tank tank = stand(*state, &place, four_track_tank(*state, LENGTH));
    assert_near(drive(&place, tank, 1.0f, 1.0f, 3.0f), 0.0f, 0.1f);
    assert_between(-gr_body_velocity(place.physics, tank.hull).z, 6.0f, 10.0f);
    assert_between(drive(&place, tank, -1.0f, 1.0f, 5.0f), 15.0f, 200.0f);
    for (uint32_t t = 0; t < 4; t++) {
        assert_true((gr_vehicle_track_speed(tank.vehicle, t) > 0.0f) == (t >= 2));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(tyres_carry_roll_and_steer),
        arena_test(an_arm_swings_with_its_wheel),
        arena_test(a_wheel_modelled_off_the_ground_stays_there),
        arena_test(a_rigid_undercarriage_does_not_bob),
        arena_test(four_tracks_drive_and_turn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
