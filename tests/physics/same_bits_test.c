// One scene must give one hash: at every SIMD width, with any threads, and across a save and a restore.
#include "tests/support/physics_stage.h"

#include "cli/os/os.h"
#include "tests/support/random.h"

// No processor is needed for this width: it falls back to plain loops.
#define GR_LANES 16
#include "physics/solver/kernel.h"

enum { BODIES = 600, STEPS = 70 };

// So fast that it must be swept against the others.
static void throw_body(gr_physics *physics, uint32_t number, uint32_t seed) {
    gr_vec3 way = gr_mul(gr_random_direction(&(gr_random){seed}), gr_v3(200.0f, 30.0f, 200.0f));
    launch(physics, (gr_body_id){JUMBLE_FIXTURES + number, 1}, way);
}

static uint64_t hash_of_run(gr_arena *arena, const gr_physics_def *def, const gr_kernel *kernel) {
    gr_physics *physics = new_stage(arena, def);
    if (kernel) {
        physics->solver->kernel = kernel;
    }
    add_jumble(arena, physics, BODIES, NULL);
    for (uint32_t step = 0; step < STEPS; step++) {
        throw_body(physics, step * 37 % BODIES, step);
        run_steps(physics, 1);
    }
    return gr_physics_hash(physics);
}

static void every_width_agrees(void **state) {
    gr_physics_def def = stage_def();
    uint64_t expected = hash_of_run(*state, &def, &(gr_kernel)GR_KERNEL);
    const uint32_t widths[] = {4, 8, 16};
    for (size_t i = 0; i < GR_COUNT(widths); i++) {
        def.max_lanes = widths[i];
        assert_between(new_stage(*state, &def)->solver->kernel->lanes, 4, widths[i]);
        assert_int_equal(hash_of_run(*state, &def, NULL), expected);
    }
    def.gravity.x = 1e-6f;
    assert_int_not_equal(hash_of_run(*state, &def, NULL), expected);
}

static void run_backwards(void *calls, gr_task_function *function, void *context) {
    ++*(int *)calls;
    for (uint32_t worker = 5; worker-- > 0;) {
        function(context, worker);
    }
}

static void any_threads_agree(void **state) {
    gr_physics_def def = stage_def();
    uint64_t expected = hash_of_run(*state, &def, NULL);
    for (uint32_t threads = 2; threads <= 3; threads++) {
        def.tasks = cli_start_threads(threads);
        assert_int_equal(def.tasks.workers, threads);
        uint64_t hash = hash_of_run(*state, &def, NULL);
        cli_stop_threads(&def.tasks);
        assert_int_equal(hash, expected);
    }
    int calls = 0;
    def.tasks = (gr_tasks){run_backwards, 5, &calls};
    assert_int_equal(hash_of_run(*state, &def, NULL), expected);
    assert_true(calls > STEPS);
}

// What a game does between steps.
static void meddle(gr_physics *physics, uint32_t step) {
    gr_body_id body = {JUMBLE_FIXTURES + step * 7 % 60, 1};
    if (!gr_body_exists(physics, body) || step > 400) {
        return;
    }
    if (step % 23 == 0) {
        assert_ok(gr_body_destroy(physics, body));
    } else if (step % 29 == 0) {
        add_body(physics, cube_def(0.5f), gr_v3(5.0f, 3.0f, 1.0f));
    } else if (step % 46 == 43 && step < 300) {
        throw_body(physics, body.index - JUMBLE_FIXTURES, step);
    } else if (step % 31 == 0) {
        assert_ok(gr_body_add_force(physics, body, gr_v3(0.0f, 3e4f, 0.0f), gr_splat(1.0f)));
    }
}

static gr_shape shape_by_user(void *shapes, gr_body_id body, uint64_t user) {
    (void)body;
    return ((const gr_shape *)shapes)[user];
}

static void assert_same_events(const gr_physics *first, const gr_physics *second) {
    uint32_t counts[2];
    const gr_contact_event *a = gr_physics_events(first, &counts[0]);
    const gr_contact_event *b = gr_physics_events(second, &counts[1]);
    assert_int_equal(counts[0], counts[1]);
    for (uint32_t i = 0; i < counts[0]; i++) {
        assert_true(a[i].type == b[i].type && gr_same_body(a[i].a, b[i].a) && gr_same_body(a[i].b, b[i].b));
        assert_near3(a[i].point, b[i].point, 0.0);
    }
}

static void a_restored_run_continues_the_same(void **state) {
    gr_shape shapes[JUMBLE_FIXTURES + 60];
    gr_physics *original = new_stage(*state, NULL);
    gr_physics *copy = new_stage(*state, NULL);
    add_jumble(*state, original, 60, shapes);
    uint32_t least_awake = UINT32_MAX;
    for (uint32_t step = 0; step < 700; step++) {
        meddle(original, step);
        if (step % 46 == 0) {
            size_t size = gr_physics_save(original, NULL, 0);
            uint8_t *bytes = gr_new(*state, uint8_t, size);
            assert_int_equal(gr_physics_save(original, bytes, size), size);
            assert_ok(gr_physics_restore(copy, bytes, size, shape_by_user, shapes, NULL));
        } else {
            meddle(copy, step);
        }
        run_steps(original, 1);
        run_steps(copy, 1);
        assert_int_equal(gr_physics_hash(copy), gr_physics_hash(original));
        assert_same_events(original, copy);
        least_awake = GR_MIN(least_awake, gr_physics_awake_count(copy));
    }
    assert_between(least_awake, 1, 45);
}

static void a_run_can_be_rolled_back(void **state) {
    gr_physics *physics = new_stage(*state, NULL);
    add_jumble(*state, physics, 40, NULL);
    run_steps(physics, 50);
    size_t size = gr_physics_save(physics, NULL, 0);
    uint8_t *bytes = gr_new(*state, uint8_t, size);
    gr_physics_save(physics, bytes, size);
    run_steps(physics, 50);
    uint64_t expected = gr_physics_hash(physics);
    assert_ok(gr_physics_restore(physics, bytes, size, NULL, NULL, NULL));
    assert_int_not_equal(gr_physics_hash(physics), expected);
    run_steps(physics, 50);
    assert_int_equal(gr_physics_hash(physics), expected);

    gr_error error;
    assert_int_equal(gr_physics_restore(new_stage(*state, NULL), bytes, size, NULL, NULL, &error),
                     GR_ERROR_INPUT);
    assert_contains(error.message, "body 0 was saved with another shape");
}

static gr_body_def random_def(gr_random *random, const gr_shape *shapes, uint32_t shape_count) {
    gr_body_def def = gr_default_body_def();
    def.user = gr_random_below(random, shape_count);
    def.shape = shapes[def.user];
    uint32_t roll = gr_random_below(random, 8);
    def.motion = roll < GR_DYNAMIC ? (gr_motion)roll : GR_DYNAMIC;
    def.sensor = gr_random_below(random, 8) == 0;
    def.events = gr_random_below(random, 2);
    def.group = gr_random_below(random, 8) == 0;
    def.linear_damping = def.angular_damping = 2.0f;
    return def;
}

// Any call at all, valid or not. The same seed gives the same call.
static gr_status call_at_random(gr_physics *physics, gr_random random, const gr_shape *shapes,
                                uint32_t shape_count) {
    gr_body_id ids[2];
    for (int i = 0; i < 2; i++) {
        uint32_t index = 1 + gr_random_below(&random, 40);
        ids[i] = index < physics->bodies.count ? gr_id_of_body(physics, index) : (gr_body_id){0};
    }
    gr_body_def def = random_def(&random, shapes, shape_count);
    gr_vec3 point =
        gr_add(gr_mul(gr_random_point(&random, 3.0f), gr_v3(1.0f, 0.2f, 1.0f)), gr_v3(0.0f, 1.0f, 0.0f));
    gr_transform at = gr_transform_at(point, gr_random_rotation(&random));
    gr_support support = {ids[1], point, {0.0f, 1.0f, 0.0f}, {1.0f, 0.0f, 0.0f},
                          0.01f,  0.1f,  .stiffness = 1e4f};
    gr_constraint_def joint = assorted_constraint(physics, gr_random_below(&random, 1000), ids[0], ids[1]);
    gr_constraint_id constraint = {gr_random_below(&random, 12), 1 + gr_random_below(&random, 2)};
    switch (gr_random_below(&random, 12)) {
    case 6:
    case 7:
        return gr_constraint_create(physics, &joint, &constraint, NULL);
    case 8:
        return gr_constraint_destroy(physics, constraint);
    case 9:
        return gr_constraint_set_motor(physics, constraint, joint.motor);
    case 0:
        return gr_body_destroy(physics, ids[0]);
    case 1:
        return gr_body_redefine(physics, ids[0], &def, NULL);
    case 2:
        return gr_body_set_transform(physics, ids[0], at);
    case 3:
        return gr_body_set_velocity(physics, ids[0], gr_splat(0.0f), gr_scale(point, (float)def.events));
    case 4:
        return gr_body_set_supports(physics, ids[0], &support, 1);
    case 5:
        return gr_body_add_impulse(physics, ids[0], gr_scale(point, 100.0f), point);
    default:
        return gr_body_create(physics, &def, at, &ids[0], NULL);
    }
}

// The copy is restored afresh for every step, so anything that a state leaves out shows at once.
static void random_calls_leave_nothing_unsaved(void **state) {
    gr_shape shapes[7] = {{.type = GR_SHAPE_NONE}, terrain_def(*state, GR_SHAPE_HEIGHTFIELD, 2, 0.3f).shape};
    for (uint32_t i = 2; i < GR_COUNT(shapes); i++) {
        shapes[i] = assorted_def(*state, i).shape;
    }
    gr_physics *original = new_stage(*state, NULL);
    gr_physics *copy = new_stage(*state, NULL);
    add_ground(original);
    enum { ROOM = 1 << 20 };
    uint8_t *bytes = gr_new(*state, uint8_t, ROOM);
    gr_random random = {11};
    uint32_t contacts = 0;
    for (uint32_t step = 0; step < 1500; step++) {
        size_t size = gr_physics_save(original, bytes, ROOM);
        assert_between(size, 1, ROOM);
        gr_error error = {0};
        gr_physics_restore(copy, bytes, size, shape_by_user, shapes, &error);
        assert_string_equal(error.message, "");
        for (uint32_t calls = step % 50 ? 0 : 18; calls > 0; calls--) {
            gr_random call = {gr_random_bits(&random)};
            assert_int_equal(call_at_random(copy, call, shapes, GR_COUNT(shapes)),
                             call_at_random(original, call, shapes, GR_COUNT(shapes)));
        }
        run_steps(original, 1);
        run_steps(copy, 1);
        assert_int_equal(gr_physics_hash(copy), gr_physics_hash(original));
        assert_same_events(original, copy);
        contacts += original->contact_count;
    }
    assert_between((double)contacts / 1500, 10, 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(every_width_agrees),
        arena_test(any_threads_agree),
        arena_test(a_restored_run_continues_the_same),
        arena_test(a_run_can_be_rolled_back),
        arena_test(random_calls_leave_nothing_unsaved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
