// Sleep, events, filters, and changes to living bodies.
#include "tests/support/physics_stage.h"

#include "cli/os/os.h"

static const gr_vec3 zero = {0.0f, 0.0f, 0.0f};
static const gr_vec3 resting = {0.0f, 0.5f, 0.0f};

// Runs on, and returns how many events there were, of which the first few go in `log`.
static uint32_t log_events(gr_physics *physics, uint32_t steps, gr_contact_event log[4]) {
    uint32_t total = 0;
    for (uint32_t step = 0; step < steps; step++) {
        run_steps(physics, 1);
        uint32_t count;
        const gr_contact_event *events = gr_physics_events(physics, &count);
        for (uint32_t i = 0; i < count; i++, total++) {
            log[GR_MIN(total, 3)] = events[i];
        }
    }
    return total;
}

static void islands_sleep_wake_merge_and_split(void **state) {
    gr_physics *physics = new_stage(*state, NULL);
    add_ground(physics);
    gr_body_id left = add_body(physics, cube_def(1.0f), gr_v3(-1.0f, 0.5f, 0.0f));
    gr_body_id right = add_body(physics, cube_def(1.0f), gr_v3(1.0f, 0.5f, 0.0f));
    assert_int_equal(gr_body_island(physics, left), GR_NONE);
    run_steps(physics, 40);
    assert_int_equal(gr_physics_awake_count(physics), 0);
    assert_int_not_equal(gr_body_island(physics, left), gr_body_island(physics, right));

    gr_body_id lintel =
        add_body(physics, box_def(GR_DYNAMIC, gr_v3(1.5f, 0.1f, 0.5f)), gr_v3(0.0f, 1.3f, 0.0f));
    run_steps(physics, 20);
    assert_int_equal(gr_physics_awake_count(physics), 3);
    run_steps(physics, 60);
    assert_int_not_equal(gr_body_island(physics, left), GR_NONE);
    assert_int_equal(gr_body_island(physics, left), gr_body_island(physics, right));
    assert_ok(gr_body_wake(physics, right));
    assert_int_equal(gr_physics_awake_count(physics), 3);

    assert_ok(gr_body_destroy(physics, lintel));
    for (int step = 0; step < 40; step++) {
        assert_ok(gr_body_wake(physics, right));
        run_steps(physics, 1);
    }
    assert_false(gr_body_is_awake(physics, left));
    assert_true(gr_body_is_awake(physics, right));
}

static void moves_list_only_what_was_awake(void **state) {
    gr_physics *physics = new_stage(*state, NULL);
    add_ground(physics);
    gr_body_def def = cube_def(1.0f);
    def.user = 77;
    gr_body_id cube = add_body(physics, def, gr_v3(0.0f, 1.0f, 0.0f));
    uint32_t count;
    while (gr_body_is_awake(physics, cube)) {
        run_steps(physics, 1);
        const gr_body_move *move = gr_physics_moves(physics, &count);
        assert_int_equal(count, 1);
        assert_int_equal(move->user, gr_body_user(physics, cube));
        assert_near3(move->transform.position, position_of(physics, cube), 0.0);
        assert_int_equal(move->fell_asleep, !gr_body_is_awake(physics, cube));
    }
    run_steps(physics, 1);
    gr_physics_moves(physics, &count);
    assert_int_equal(count, 0);

    gr_body_contact contacts[4];
    assert_int_equal(gr_physics_contacts(physics, cube, contacts, 4), 4);
    assert_near(contacts[0].force + contacts[1].force + contacts[2].force + contacts[3].force, 1e4, 10.0);
    assert_near3(gr_abs(contacts[2].point), gr_v3(0.5f, 0.0f, 0.5f), 0.01);
}

static void a_contact_begins_and_ends_once(void **state) {
    gr_physics *physics = new_stage(*state, NULL);
    gr_body_def def = assorted_def(*state, 4); // a hammer, whose second child is its head
    def.events = true;
    def.user = 5;
    gr_body_id ground = add_ground(physics);
    gr_body_id hammer = add_body(physics, def, gr_v3(0.0f, 1.4f, 0.0f));
    add_body(physics, cube_def(1.0f), gr_v3(5.0f, 1.0f, 0.0f));
    gr_contact_event log[4] = {0};
    assert_int_equal(log_events(physics, 200, log), 1);
    assert_true(log[0].type == GR_CONTACT_BEGIN && gr_same_body(log[0].a, ground) &&
                gr_same_body(log[0].b, hammer));
    assert_int_equal(log[0].user_b, 5);
    assert_int_equal(log[0].child_a, GR_NONE);
    assert_int_equal(log[0].child_b, 1);
    assert_near(log[0].approach_speed, 5.0, 0.2);
    assert_near3(log[0].normal, gr_v3(0.0f, 1.0f, 0.0f), 1e-3);
    assert_near(log[0].point.y, 0.0, 0.02);

    launch(physics, hammer, gr_v3(0.0f, 3.0f, 0.0f));
    assert_int_equal(log_events(physics, 200, log), 2);
    assert_true(log[0].type == GR_CONTACT_END && log[1].type == GR_CONTACT_BEGIN);
    assert_ok(gr_body_destroy(physics, hammer));
    assert_int_equal(log_events(physics, 5, log), 1);
    assert_true(log[0].type == GR_CONTACT_END && log[0].user_b == 5);
}

static bool has_event(const gr_physics *physics, gr_contact_event_type type) {
    uint32_t count;
    const gr_contact_event *events = gr_physics_events(physics, &count);
    while (count > 0 && events[count - 1].type != type) {
        count--;
    }
    return count > 0;
}

// A tonne at 5 m/s has 5,000 N s. It loses the fence's strength in the step of the hit, or else stops.
static void a_contact_gives_way_at_its_strength(void **state) {
    const float strengths[] = {1e-3f, 500.0f, 4000.0f, 6000.0f};
    for (size_t i = 0; i < GR_COUNT(strengths); i++) {
        gr_physics *physics = new_stage(*state, NULL);
        gr_body_def fence = box_def(GR_STATIC, gr_v3(0.05f, 5.0f, 5.0f));
        fence.strength = strengths[i];
        add_body(physics, fence, gr_v3(1.0f, 0.0f, 0.0f));
        gr_body_def def = cube_def(1.0f);
        def.gravity_scale = 0.0f;
        gr_body_id ram = add_body(physics, def, gr_splat(0.0f));
        launch(physics, ram, gr_v3(5.0f, 0.0f, 0.0f));
        for (int step = 0; step < 20 && !has_event(physics, GR_CONTACT_BEGIN); step++) {
            run_steps(physics, 1);
        }
        assert_int_equal(has_event(physics, GR_CONTACT_YIELD), strengths[i] < 5000.0f);
        assert_near(gr_body_velocity(physics, ram).x, gr_max(5.0f - 0.001f * strengths[i], 0.0f), 0.01);
    }
}

static void a_sensor_reports_and_does_not_push(void **state) {
    for (gr_motion motion = GR_KINEMATIC; motion <= GR_DYNAMIC; motion++) {
        gr_physics *physics = new_stage(*state, NULL);
        gr_body_def def = ball_def(0.5f);
        def.motion = motion;
        def.gravity_scale = 0.0f;
        gr_body_id ball = add_body(physics, def, gr_v3(-3.0f, 0.0f, 0.0f));
        def = box_def(GR_STATIC, gr_splat(1.0f));
        add_body(physics, def, gr_v3(0.0f, -1.8f, 0.0f));
        def.sensor = true;
        gr_body_id sensor = add_body(physics, def, zero);
        launch(physics, ball, gr_v3(3.0f, 0.0f, 0.0f));
        gr_contact_event log[4] = {0};
        assert_int_equal(log_events(physics, 29, log), 0);
        assert_int_equal(log_events(physics, 4, log), 1);
        assert_true(log[0].type == GR_SENSOR_BEGIN && gr_same_body(log[0].a, sensor) &&
                    gr_same_body(log[0].b, ball));
        assert_int_equal(log_events(physics, 55, log), 0);
        assert_int_equal(log_events(physics, 30, log), 1);
        assert_int_equal(log[0].type, GR_SENSOR_END);
        assert_near3(gr_body_velocity(physics, ball), gr_v3(3.0f, 0.0f, 0.0f), 0.0);
    }
}

static void a_sensor_notices_a_sleeper(void **state) {
    for (gr_motion motion = GR_STATIC; motion <= GR_KINEMATIC; motion++) {
        gr_physics *physics = new_stage(*state, NULL);
        add_ground(physics);
        add_body(physics, cube_def(1.0f), resting);
        run_steps(physics, 60);
        gr_body_def def = box_def(motion, gr_splat(1.0f));
        def.sensor = true;
        gr_body_id sensor = add_body(physics, def, zero);
        gr_contact_event log[4] = {0};
        assert_int_equal(log_events(physics, 60, log), 1);
        assert_ok(
            gr_body_set_transform(physics, sensor, gr_transform_at(gr_splat(9.0f), gr_quat_identity())));
        assert_int_equal(log_events(physics, 1, log), 1);
        assert_int_equal(log[0].type, GR_SENSOR_END);
    }
}

static void layers_and_groups_choose_what_meets(void **state) {
    const struct {
        uint32_t layers, mask, group;
        bool lands;
    } cases[] = {{2, 1, 0, true}, {4, 1, 0, false}, {2, 2, 0, false}, {2, 1, 7, false}, {2, 1, 8, true}};
    for (size_t i = 0; i < GR_COUNT(cases); i++) {
        gr_physics *physics = new_stage(*state, NULL);
        gr_body_def floor = box_def(GR_STATIC, gr_splat(1.0f));
        floor.mask = 2;
        floor.group = 7;
        add_body(physics, floor, gr_v3(0.0f, -1.0f, 0.0f));
        gr_body_def def = cube_def(0.2f);
        def.layers = cases[i].layers;
        def.mask = cases[i].mask;
        def.group = cases[i].group;
        gr_body_id cube = add_body(physics, def, gr_v3(0.0f, 3.0f, 0.0f));
        run_steps(physics, 90);
        assert_int_equal(position_of(physics, cube).y > 0.0f, cases[i].lands);
    }
}

static void a_kinematic_platform_carries_its_load(void **state) {
    gr_physics *physics = new_stage(*state, NULL);
    gr_body_id platform = add_body(physics, box_def(GR_KINEMATIC, gr_v3(5.0f, 0.5f, 5.0f)), gr_neg(resting));
    gr_body_id cube = add_body(physics, cube_def(1.0f), gr_v3(1.0f, 0.5f, 0.0f));
    run_steps(physics, 60);
    assert_false(gr_body_is_awake(physics, platform) || gr_body_is_awake(physics, cube));
    assert_ok(
        gr_body_set_velocity(physics, platform, gr_v3(0.0f, 0.01f, 0.0f), gr_v3(0.0f, GR_PI / 200.0f, 0.0f)));
    run_steps(physics, 6000);
    assert_near3(position_of(physics, platform), resting, 1e-3);
    assert_near3(position_of(physics, cube), gr_v3(0.0f, 1.5f, -1.0f), 0.01);
}

static void redefining_keeps_the_id_and_velocity(void **state) {
    gr_physics *physics = new_stage(*state, NULL);
    add_ground(physics);
    gr_body_id body = add_body(physics, cube_def(1.0f), resting);
    launch(physics, body, gr_v3(3.0f, 0.0f, 0.0f));
    run_steps(physics, 5);
    gr_vec3 velocity = gr_body_velocity(physics, body);
    gr_body_def def = cube_def(0.4f);
    assert_ok(gr_body_redefine(physics, body, &def, NULL));
    assert_near3(gr_body_velocity(physics, body), velocity, 0.0);
    assert_ok(gr_body_definition(physics, body, &def));
    assert_near(def.mass.mass, 64.0, 1e-3);
    run_steps(physics, 200);
    assert_near(position_of(physics, body).y, 0.2, 1e-3);

    def.motion = GR_STATIC;
    assert_ok(gr_body_redefine(physics, body, &def, NULL));
    assert_ok(
        gr_body_set_transform(physics, body, gr_transform_at(gr_v3(0.0f, 5.0f, 0.0f), gr_quat_identity())));
    run_steps(physics, 30);
    assert_near(position_of(physics, body).y, 5.0, 0.0);
    def.motion = GR_DYNAMIC;
    assert_ok(gr_body_redefine(physics, body, &def, NULL));
    run_steps(physics, 120);
    assert_near(position_of(physics, body).y, 0.2, 1e-3);
}

typedef struct level_survey {
    gr_physics *physics;
    uint32_t tiles, hits;
} level_survey;

static void survey_level(void *context, uint32_t worker) {
    (void)worker;
    level_survey *survey = context;
    for (uint32_t i = 0; i < survey->tiles; i += 10) {
        gr_physics_ray ray = {.origin = {(float)i, 1.0f, 0.0f}, .translation.y = -2.0f};
        __atomic_fetch_add(&survey->hits, gr_physics_ray_is_blocked(survey->physics, ray, NULL),
                           __ATOMIC_RELAXED);
    }
}

// The first query sorts the new bodies into their tree.
static void threads_can_query_a_new_level_together(void **state) {
    level_survey survey = {new_stage(*state, NULL), .tiles = 20000};
    for (uint32_t i = 0; i < survey.tiles; i++) {
        add_body(survey.physics, box_def(GR_STATIC, gr_splat(0.4f)), gr_v3((float)i, 0.0f, 0.0f));
    }
    gr_tasks threads = cli_start_threads(2);
    threads.run(threads.user, survey_level, &survey);
    assert_int_equal(survey.hits, threads.workers * survey.tiles / 10);
    cli_stop_threads(&threads);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(islands_sleep_wake_merge_and_split),     arena_test(moves_list_only_what_was_awake),
        arena_test(a_contact_begins_and_ends_once),         arena_test(a_contact_gives_way_at_its_strength),
        arena_test(a_sensor_reports_and_does_not_push),     arena_test(a_sensor_notices_a_sleeper),
        arena_test(layers_and_groups_choose_what_meets),    arena_test(a_kinematic_platform_carries_its_load),
        arena_test(threads_can_query_a_new_level_together), arena_test(redefining_keeps_the_id_and_velocity),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
