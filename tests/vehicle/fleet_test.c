// Many vehicles, stepped in one call.
#include "tests/support/plain_tank.h"
#include "tests/support/test.h"
#include "vehicle/gear.h"

enum { TANKS = 9, STEPS = 100, MOST_POINTS = 512 };

static gr_transform at(float x, float y, float z) {
    return gr_transform_at(gr_v3(x, y, z), gr_quat_identity());
}

// Each drives over a kerb and a loose plank, but for one that is left to fall asleep.
static yard muster(gr_arena *arena) {
    gr_model *models[] = {plain_tank(arena, 6.0f), intricate_tank(arena, 6.0f), four_track_tank(arena, 6.0f),
                          plain_tank(arena, 6.0f)};
    give_tyres(arena, models[3]);
    yard place = open_yard(arena);
    add_block(&place, GR_STATIC, gr_v3(600.0f, 2.0f, 600.0f), at(0.0f, -1.0f, 0.0f));
    add_block(&place, GR_STATIC, gr_v3(600.0f, 0.3f, 0.4f), at(0.0f, 0.0f, -3.2f));
    for (uint32_t i = 0; i < TANKS; i++) {
        float x = 12.0f * (float)i;
        add_block(&place, GR_DYNAMIC, gr_v3(4.0f, 0.1f, 0.5f), at(x, 0.05f, -3.9f));
        yard_tank tank = add_tank(&place, models[i % GR_COUNT(models)], at(x, 0.0f, 0.0f), 1.0f);
        gr_drive controls = {.left = 1.0f, .right = 1.0f - 0.02f * (float)i};
        assert_ok(gr_vehicle_set_controls(tank.vehicle, i == 4 ? (gr_drive){0} : controls, NULL));
    }
    return place;
}

static void step_singly(const yard *place) {
    const gr_fleet_member *fleet = place->fleet.items;
    for (uint32_t i = 0; i < place->fleet.count; i++) {
        assert_ok(gr_vehicle_push(fleet[i].vehicle, place->physics, fleet[i].hull, place->dt, NULL));
    }
    assert_ok(gr_physics_step(place->physics, place->dt, NULL));
    for (uint32_t i = 0; i < place->fleet.count; i++) {
        assert_ok(gr_vehicle_follow(fleet[i].vehicle, place->physics, fleet[i].hull, place->dt, NULL));
    }
}

static void assert_same_tank(const yard yards[2], uint32_t index) {
    gr_transform poses[2];
    uint64_t hashes[2];
    gr_vec2 points[2][MOST_POINTS] = {0};
    for (int i = 0; i < 2; i++) {
        yard_tank tank = yards[i].tanks.items[index];
        poses[i] = gr_body_transform(yards[i].physics, tank.hull);
        hashes[i] = gr_vehicle_hash(tank.vehicle);
        assert_true(gr_vehicle_chain_point_count(tank.vehicle, 1) <= MOST_POINTS);
        gr_vehicle_chain_points(tank.vehicle, 1, 0.5f, points[i]);
    }
    assert_memory_equal(&poses[0], &poses[1], sizeof *poses);
    assert_true(hashes[0] == hashes[1]);
    assert_memory_equal(points[0], points[1], sizeof *points);
}

static void it_gives_the_bits_of_single_calls(void **state) {
    yard yards[] = {muster(*state), muster(*state)};
    const yard_tank *tanks = yards[0].tanks.items;
    const gr_gear *small = tanks[0].vehicle->gears;
    const gr_gear *large = tanks[1].vehicle->gears;
    assert_true(!small->profile && !small->pushes); // its scratch is on the stack
    assert_true(large->profile && large->pushes);
    for (int step = 0; step < STEPS; step++) {
        run_yard(&yards[0], yards[0].dt);
        step_singly(&yards[1]);
        for (uint32_t i = 0; i < TANKS; i++) {
            assert_same_tank(yards, i);
        }
    }
    for (uint32_t i = 0; i < 4; i++) {
        assert_between(gr_body_transform(yards[0].physics, tanks[i].hull).position.z, -20, -1.5);
    }
}

static void it_stops_at_a_hull_that_is_gone(void **state) {
    yard place = muster(*state);
    assert_ok(gr_fleet_push(NULL, 0, place.physics, place.dt, NULL));
    place.fleet.items[2].hull = (gr_body_id){1 << 20, 1};
    assert_int_equal(gr_fleet_push(place.fleet.items, TANKS, place.physics, place.dt, NULL),
                     GR_ERROR_ARGUMENT);
    assert_int_equal(gr_fleet_follow(place.fleet.items, TANKS, place.physics, place.dt, NULL),
                     GR_ERROR_ARGUMENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(it_gives_the_bits_of_single_calls),
        arena_test(it_stops_at_a_hull_that_is_gone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
