// A scene that is cut into many regions must be as sound and as repeatable as one that is not.
#include "tests/support/physics_stage.h"

#include "cli/os/os.h"
#include "physics/constraints/joints.h"
#include "physics/constraints/supports.h"
#include "tests/support/random.h"

enum { RUBBLE = 2400, RIDERS = 120, RIDER_SUPPORTS = 16, STEPS = 12 };

// So many passes take a lone core more than one wave.
enum { SUBSTEPS = 24 };

static const float YARD_LENGTH = 160.0f;

typedef struct yard {
    gr_physics *physics;
    gr_body_id riders[RIDERS], grounds[RIDERS];
} yard;

static gr_body_id add_belt(gr_physics *physics, gr_quat heading, gr_vec3 velocity) {
    gr_body_def def = box_def(GR_KINEMATIC, gr_v3(YARD_LENGTH, 1.0f, 20.0f));
    gr_body_id belt = add_turned_body(physics, def, gr_v3(0.0f, -1.0f, 0.0f), heading);
    launch(physics, belt, velocity);
    return belt;
}

// Crowded rubble with planks and joints in it, on a moving belt. Riders stand on the belt, or on rubble a way
// off.
static yard make_yard(gr_arena *arena, gr_tasks tasks, gr_quat heading) {
    gr_physics_def def = stage_def();
    def.tasks = tasks;
    def.substeps = SUBSTEPS;
    yard made = {.physics = new_stage(arena, &def)};
    gr_body_id belt = add_belt(made.physics, heading, gr_v3(0.0f, 0.1f, 0.5f));
    gr_random random = {5};
    for (uint32_t i = 0; i < RUBBLE; i++) {
        gr_body_def piece = i % 200 ? ball_def(0.45f) : box_def(GR_DYNAMIC, gr_v3(3.0f, 0.1f, 0.3f));
        piece.restitution = i % 7 ? 0.0f : 0.5f;
        gr_vec3 place = gr_mul(gr_random_point(&random, 1.0f), gr_v3(0.5f * YARD_LENGTH, 1.0f, 3.0f));
        place = gr_rotate(heading, gr_add(place, gr_v3(0.0f, 1.4f, 0.0f)));
        gr_body_id body = add_turned_body(made.physics, piece, place, heading);
        if (i % 5 == 0) {
            gr_body_def light = ball_def(0.3f);
            light.density = i % 2 ? 1000.0f : 10.0f;
            gr_body_id tail =
                add_body(made.physics, light,
                         gr_add(place, gr_rotate(heading, gr_v3(i % 3 ? 1.5f : -1.5f, 2.0f, 0.0f))));
            add_constraint(made.physics, assorted_constraint(made.physics, i / 5, body, tail));
        }
        if (i < RIDERS) {
            gr_vec3 above = gr_add(place, gr_rotate(heading, gr_v3(i % 2 ? 2.0f : -2.0f, 4.0f, 0.0f)));
            made.riders[i] = add_body(made.physics, cube_def(0.3f), above);
            made.grounds[i] = i % 3 ? body : belt;
        }
    }
    return made;
}

static void step_yard(const yard *scene, gr_physics *physics) {
    for (uint32_t i = 0; i < RIDERS; i++) {
        gr_support supports[RIDER_SUPPORTS];
        for (uint32_t j = 0; j < RIDER_SUPPORTS; j++) {
            supports[j] = (gr_support){.ground = scene->grounds[i],
                                       .point = position_of(physics, scene->riders[i]),
                                       .normal = {0.0f, 1.0f, 0.0f},
                                       .forward = {1.0f, 0.0f, 0.0f},
                                       .compression = 0.01f,
                                       .max_compression = 0.1f,
                                       .stiffness = 1e3f};
        }
        assert_ok(gr_body_set_supports(physics, scene->riders[i], supports, RIDER_SUPPORTS));
    }
    run_steps(physics, 1);
}

// A zone may move the bodies of its own region, and a seam those of the next too, that no other seam moves.
static void claim(const gr_physics *physics, uint32_t zone, uint32_t index, uint32_t *seams) {
    if (physics->bodies.items[index].motion != GR_DYNAMIC) {
        return;
    }
    uint32_t region = physics->regions.body_slots.items[index].region;
    assert_true(region == zone / 2 + 1 || region == (zone + 1) / 2 + 1);
    if (zone % 2) {
        assert_true(seams[index] == 0 || seams[index] == zone);
        seams[index] = zone;
    }
}

// Counts the contacts, the riders and the ends of joints that lie in seams.
static void check_zone(const gr_physics *physics, uint32_t zone, uint32_t *seams, uint32_t counts[3]) {
    gr_range pairs = physics->regions.zones.items[zone].pairs;
    for (uint32_t i = pairs.begin; i < pairs.end; i++) {
        if (physics->reports.items[i].first_contact != GR_END) {
            claim(physics, zone, physics->reports.items[i].a, seams);
            claim(physics, zone, physics->reports.items[i].b, seams);
            counts[0] += zone % 2;
        }
    }
    const gr_body_joints *joints = gr_joints_of(physics);
    for (uint32_t i = joints->zone_blocks[zone].begin; i < joints->zone_blocks[zone].end; i++) {
        for (uint32_t j = 0; j < 2 * joints->blocks.items[i].count; j++) {
            uint32_t place = joints->order.items[joints->blocks.items[i].first + j / 2];
            claim(physics, zone,
                  physics->regions.slot_bodies.items[joints->by_zone.items[place].slots[j % 2]], seams);
            counts[2] += zone % 2;
        }
    }
    const gr_supports *supports = gr_supports_of(physics);
    gr_range groups = supports->zone_groups[zone];
    for (uint32_t i = groups.begin * GR_SUPPORT_LANES; i < groups.end * GR_SUPPORT_LANES; i++) {
        uint32_t rider = supports->groups.items[i / GR_SUPPORT_LANES].bodies[i % GR_SUPPORT_LANES];
        claim(physics, zone, rider, seams);
        claim(physics, zone, supports->links.items[rider].supports.items[0].ground.index, seams);
        counts[1] += zone % 2;
    }
}

static void zones_share_no_body(void **state) {
    for (int quarters = 0; quarters < 2; quarters++) {
        gr_quat heading = gr_quat_from_axis_angle(gr_v3(0.0f, 1.0f, 0.0f), 0.5f * GR_PI * (float)quarters);
        yard scene = make_yard(*state, (gr_tasks){0}, heading);
        uint32_t counts[3] = {0};
        for (uint32_t step = 0; step < STEPS / 2; step++) {
            step_yard(&scene, scene.physics);
            assert_between(scene.physics->regions.zones.count, step ? 9 : 5, 15); // no contacts at first
            uint32_t *seams = gr_new(*state, uint32_t, scene.physics->bodies.count);
            for (uint32_t zone = 0; zone < scene.physics->regions.zones.count; zone++) {
                check_zone(scene.physics, zone, seams, counts);
            }
        }
        assert_true(counts[0] > 100 && counts[1] > 0 && counts[2] > 0);
    }
}

static uint64_t hash_of_yard(gr_arena *arena, gr_tasks tasks) {
    yard scene = make_yard(arena, tasks, gr_quat_identity());
    for (uint32_t step = 0; step < STEPS; step++) {
        step_yard(&scene, scene.physics);
    }
    return gr_physics_hash(scene.physics);
}

static void run_backwards(void *user, gr_task_function *function, void *context) {
    (void)user;
    for (uint32_t worker = 3; worker-- > 0;) {
        function(context, worker);
    }
}

static void every_schedule_agrees(void **state) {
    uint64_t expected = hash_of_yard(*state, (gr_tasks){0});
    assert_int_equal(hash_of_yard(*state, (gr_tasks){run_backwards, 3, NULL}), expected);
    gr_tasks threads = cli_start_threads(2);
    uint64_t hash = hash_of_yard(*state, threads);
    cli_stop_threads(&threads);
    assert_int_equal(hash, expected);
}

static void a_restored_state_is_cut_the_same(void **state) {
    yard scene = make_yard(*state, (gr_tasks){0}, gr_quat_identity());
    gr_physics *copy = new_stage(*state, NULL);
    for (uint32_t step = 0; step < STEPS; step++) {
        if (step % 6 == 0) {
            size_t size = gr_physics_save(scene.physics, NULL, 0);
            uint8_t *bytes = gr_new(*state, uint8_t, size);
            gr_physics_save(scene.physics, bytes, size);
            assert_ok(gr_physics_restore(copy, bytes, size, NULL, NULL, NULL));
        }
        step_yard(&scene, scene.physics);
        step_yard(&scene, copy);
    }
    assert_int_equal(gr_physics_hash(copy), gr_physics_hash(scene.physics));
}

// The lift spans every region, and the stray is far from them all.
static void a_lift_carries_every_region(void **state) {
    enum { ROWS = 200, CUBES = 11 * ROWS };
    gr_physics *physics = new_stage(*state, NULL);
    add_belt(physics, gr_quat_identity(), gr_v3(0.0f, 1.0f, 0.0f));
    gr_body_id *cubes = gr_new(*state, gr_body_id, CUBES);
    for (uint32_t i = 0; i < CUBES; i++) {
        uint32_t column = i / ROWS;
        cubes[i] = add_body(physics, cube_def(1.0f),
                            gr_v3(1.2f * (float)(i % ROWS) - 120.0f, 0.5f, 1.2f * (float)column));
        launch(physics, cubes[i], gr_v3(0.0f, 1.0f, 0.0f));
    }
    add_body(physics, ball_def(0.5f), gr_v3(9e4f, 0.0f, 0.0f));
    run_steps(physics, 15);
    assert_int_equal(physics->regions.zones.count, 7);
    for (uint32_t i = 0; i < CUBES; i++) {
        assert_near(position_of(physics, cubes[i]).y, 0.75, 0.001);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(zones_share_no_body),
        arena_test(every_schedule_agrees),
        arena_test(a_restored_state_is_cut_the_same),
        arena_test(a_lift_carries_every_region),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
