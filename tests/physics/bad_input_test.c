// Absurd arguments, damaged states and failing memory: each is an error that changes nothing.
#include "tests/support/physics_stage.h"

#include "physics/save/snapshot.h"
#include "tests/support/random.h"

#define assert_refused(call) assert_int_equal(call, GR_ERROR_ARGUMENT)

static const float absurd[] = {NAN, INFINITY, -INFINITY, 1e30f, -1e30f};
static const gr_vec3 zero = {0.0f, 0.0f, 0.0f};

static void try_absurd_definitions(gr_physics *physics, gr_body_id body, float value) {
    gr_body_def def;
    float *const fields[] = {&def.density,
                             &def.friction,
                             &def.restitution,
                             &def.rolling_resistance,
                             &def.linear_damping,
                             &def.angular_damping,
                             &def.gravity_scale,
                             &def.mass.mass,
                             &def.mass.center.y,
                             &def.mass.inertia.z.z,
                             &def.mass.inertia.x.y,
                             &def.shape.box.half_extents.x,
                             &def.shape.box.center.z,
                             &def.shape.box.rotation.w};
    for (size_t i = 0; i < GR_COUNT(fields); i++) {
        def = cube_def(1.0f);
        def.mass = (gr_mass){1.0f, zero, gr_mat3_diagonal(gr_splat(1.0f))};
        *fields[i] = value;
        gr_body_id made;
        gr_error error = {0};
        assert_refused(gr_body_create(physics, &def, gr_transform_identity(), &made, &error));
        assert_refused(error.status);
        assert_false(gr_body_exists(physics, made));
        assert_refused(gr_body_redefine(physics, body, &def, NULL));
    }
}

static void absurd_values_change_nothing(void **state) {
    gr_physics *physics = new_stage(*state, NULL);
    gr_body_id ground = add_ground(physics);
    gr_body_id body = add_body(physics, cube_def(1.0f), gr_v3(0.0f, 0.5f, 0.0f));
    run_steps(physics, 60);
    uint64_t before = gr_physics_hash(physics);
    gr_shape ball = ball_def(1.0f).shape;
    for (size_t i = 0; i < GR_COUNT(absurd); i++) {
        gr_vec3 bad = {1.0f, absurd[i], 0.0f};
        gr_transform lost = gr_transform_at(bad, gr_quat_identity());
        try_absurd_definitions(physics, body, absurd[i]);
        assert_refused(gr_physics_step(physics, absurd[i], NULL));
        assert_refused(gr_physics_set_gravity(physics, bad));
        assert_refused(gr_body_set_transform(physics, body, lost));
        assert_refused(gr_body_set_transform(physics, body, gr_transform_at(zero, gr_quaternion(bad, 1.0f))));
        assert_refused(gr_body_set_velocity(physics, body, bad, zero));
        assert_refused(gr_body_set_velocity(physics, body, zero, bad));
        assert_refused(gr_body_add_force(physics, body, bad, zero));
        assert_refused(gr_body_add_force(physics, body, zero, bad));
        assert_refused(gr_body_add_torque(physics, body, bad));
        assert_refused(gr_body_add_impulse(physics, body, bad, zero));
        assert_refused(gr_body_add_angular_impulse(physics, body, bad));
        gr_support support = {ground, bad, {0.0f, 1.0f, 0.0f}, {1.0f, 0.0f, 0.0f}, .speed = 1.0f};
        assert_refused(gr_body_set_supports(physics, body, &support, 1));

        gr_body_hit hit;
        assert_false(gr_physics_cast_ray(physics, (gr_physics_ray){{0.0f, 5.0f, 0.0f}, bad}, NULL, &hit));
        assert_int_equal(gr_physics_cast_rays(physics, &(gr_physics_ray){bad, zero}, 1, NULL, &hit), 0);
        assert_false(gr_physics_sweep(physics, &ball, gr_transform_identity(), bad, NULL, &hit));
        assert_int_equal(gr_physics_overlap(physics, &ball, lost, NULL, NULL, 0), 0);
    }
    assert_refused(gr_physics_step(physics, 0.0f, NULL));
    assert_int_equal(gr_physics_hash(physics), before);
}

static void impossible_definitions_say_why(void **state) {
    gr_physics *physics = new_stage(*state, NULL);
    gr_body_def def = terrain_def(*state, GR_SHAPE_MESH, 2, 0.0f);
    def.motion = GR_DYNAMIC;
    gr_body_id body;
    gr_error error;
    assert_refused(gr_body_create(physics, &def, gr_transform_identity(), &body, &error));
    assert_contains(error.message, "cannot be dynamic; use a hull");
    assert_refused(gr_body_create(physics, &(gr_body_def){0}, gr_transform_identity(), &body, &error));
    assert_contains(error.message, "default function");

    gr_physics_def settings = stage_def();
    settings.substeps = 0;
    assert_refused(gr_physics_create(&settings, &physics, &error));
    assert_contains(error.message, "substeps");
    assert_null(physics);
}

static void a_stale_id_names_nothing(void **state) {
    gr_physics *physics = new_stage(*state, NULL);
    gr_body_id gone = add_body(physics, cube_def(1.0f), zero);
    assert_ok(gr_body_destroy(physics, gone));
    gr_body_id heir = add_body(physics, cube_def(1.0f), gr_splat(3.0f));
    assert_int_equal(heir.index, gone.index);
    const gr_body_id stale[] = {gone, {0, 0}, {UINT32_MAX, 1}};
    for (size_t i = 0; i < GR_COUNT(stale); i++) {
        assert_false(gr_body_exists(physics, stale[i]));
        assert_refused(gr_body_destroy(physics, stale[i]));
        assert_refused(gr_body_wake(physics, stale[i]));
        assert_refused(gr_body_add_torque(physics, stale[i], zero));
        assert_near3(position_of(physics, stale[i]), zero, 0.0);
    }
    assert_true(gr_body_exists(physics, heir));
}

// Each value is allowed, but together they are violent.
static void extremes_stay_finite(void **state) {
    gr_physics *physics = new_stage(*state, NULL);
    gr_random random = {9};
    add_ground(physics);
    gr_body_id bodies[40];
    for (uint32_t i = 0; i < GR_COUNT(bodies); i++) {
        gr_body_def def = i % 3 ? assorted_def(*state, i) : cube_def(i % 2 ? 0.01f : 90.0f);
        def.density = i % 4 < 2 ? 2.0f : 1e6f;
        def.restitution = (float)(i % 2);
        def.friction = i % 5 ? 0.0f : 1000.0f;
        bodies[i] = add_body(physics, def, gr_random_point(&random, 0.5f));
        assert_ok(gr_body_set_velocity(physics, bodies[i], gr_random_point(&random, GR_MAX_SPEED),
                                       gr_random_point(&random, GR_MAX_SPEED)));
    }
    for (int step = 0; step < 60; step++) {
        assert_ok(gr_physics_step(physics, step < 20 || step % 2 ? GR_MIN_STEP : GR_MAX_STEP, NULL));
    }
    size_t size = gr_physics_save(physics, NULL, 0);
    uint8_t *bytes = gr_new(*state, uint8_t, size);
    gr_physics_save(physics, bytes, size);
    assert_ok(gr_physics_restore(physics, bytes, size, NULL, NULL, NULL));
    for (size_t i = 0; i < GR_COUNT(bodies); i++) {
        assert_true(gr_transform_is_valid(gr_body_transform(physics, bodies[i])));
    }
}

typedef struct saved_state {
    gr_physics *physics;
    uint8_t *bytes;
    size_t size;
} saved_state;

// It has every kind of record: sleepers, a free slot, supports, and events to come.
static saved_state save_small_state(gr_arena *arena) {
    gr_physics *physics = new_stage(arena, NULL);
    add_jumble(arena, physics, 5, NULL);
    add_body(physics, box_def(GR_STATIC, gr_splat(1.0f)), gr_v3(8.0f, 1.0f, 0.0f));
    add_body(physics, cube_def(1.0f), gr_v3(8.0f, 2.5f, 0.0f));
    gr_body_id rider = add_body(physics, cube_def(1.0f), gr_v3(8.0f, 3.5f, 0.0f));
    run_steps(physics, 60);
    gr_support support = {{0, 1}, zero, {0.0f, 1.0f, 0.0f}, {1.0f, 0.0f, 0.0f}, .stiffness = 1e3f};
    assert_ok(gr_body_set_supports(physics, rider, &support, 1));
    assert_ok(gr_body_destroy(physics, (gr_body_id){5, 1}));
    saved_state saved = {physics, NULL, gr_physics_save(physics, NULL, 0)};
    saved.bytes = gr_new(arena, uint8_t, saved.size + 1);
    gr_physics_save(physics, saved.bytes, saved.size);
    return saved;
}

static gr_shape shape_in(void *physics, gr_body_id body, uint64_t user) {
    (void)user;
    gr_body_def def = gr_default_body_def();
    gr_body_definition(physics, body, &def);
    return def.shape;
}

static gr_status restore(saved_state saved, size_t size) {
    return gr_physics_restore(saved.physics, saved.bytes, size, NULL, NULL, NULL);
}

static void every_truncation_and_changed_byte_is_refused(void **state) {
    saved_state saved = save_small_state(*state);
    uint64_t before = gr_physics_hash(saved.physics);
    for (size_t i = 0; i < saved.size; i++) {
        assert_int_not_equal(restore(saved, i), GR_OK);
        saved.bytes[i] ^= (uint8_t)(1 << i % 7);
        assert_int_not_equal(restore(saved, saved.size), GR_OK);
        saved.bytes[i] ^= (uint8_t)(1 << i % 7);
    }
    assert_int_equal(restore(saved, saved.size + 1), GR_ERROR_INPUT);
    assert_int_equal(gr_physics_hash(saved.physics), before);
    assert_ok(restore(saved, saved.size));
}

static void a_resealed_state_is_refused_or_safe_to_step(void **state) {
    saved_state saved = save_small_state(*state);
    saved_state changed = {saved.physics, gr_new(*state, uint8_t, saved.size), saved.size};
    const uint32_t words[] = {0, 1, 2, 9, 0x7e000000, UINT32_MAX};
    uint32_t accepted = 0;
    for (size_t i = 0; i < (saved.size / 4 - 2) * GR_COUNT(words); i++) {
        memcpy(changed.bytes, saved.bytes, saved.size);
        memcpy(changed.bytes + i / GR_COUNT(words) * 4, &words[i % GR_COUNT(words)], 4);
        gr_seal_snapshot(changed.bytes, changed.size);
        gr_physics *physics;
        assert_ok(gr_physics_create(NULL, &physics, NULL));
        if (gr_physics_restore(physics, changed.bytes, changed.size, shape_in, saved.physics, NULL) ==
            GR_OK) {
            accepted++;
            run_steps(physics, 2);
            for (uint32_t j = 0; j < saved.physics->bodies.count; j++) {
                assert_true(gr_transform_is_valid(gr_body_transform(physics, (gr_body_id){j, 1})));
                gr_body_destroy(physics, (gr_body_id){j, 1});
            }
            run_steps(physics, 1);
        }
        gr_physics_destroy(physics);
    }
    assert_between(accepted, 100, saved.size);
}

// Does each call again if memory ran out, as a host that freed some would.
static void run_with_heap(test_heap *heap, const saved_state *saved) {
    gr_physics_def def = stage_def();
    def.allocator = test_allocator(heap);
    gr_physics *physics;
    gr_body_id body;
    gr_body_def cube = cube_def(0.4f);
#define RETRY(call) assert_true((call) == GR_OK || (heap->allocations == heap->fail_at && (call) == GR_OK))
    RETRY(gr_physics_create(&def, &physics, NULL));
    RETRY(gr_physics_restore(physics, saved->bytes, saved->size, shape_in, saved->physics, NULL));
    for (int step = 0; step < 40; step++) {
        gr_transform at = gr_transform_at(gr_v3(0.45f * (float)(step % 8), 0.8f, 1.0f), gr_quat_identity());
        RETRY(gr_body_create(physics, &cube, at, &body, NULL));
        gr_status status = gr_physics_step(physics, STAGE_STEP, NULL);
        if (status != GR_OK) {
            assert_int_equal(status, GR_ERROR_MEMORY);
            assert_near3(position_of(physics, body), at.position, 0.0);
            run_steps(physics, 1);
        }
    }
    gr_physics_destroy(physics);
    assert_int_equal(heap->live_bytes, 0);
}

static void every_allocation_may_fail(void **state) {
    saved_state saved = save_small_state(*state);
    test_heap whole = {0};
    run_with_heap(&whole, &saved);
    for (size_t i = 1; i <= whole.allocations; i++) {
        run_with_heap(&(test_heap){.fail_at = i}, &saved);
    }
}

static uint64_t hash_of_bouncing(test_heap *heap, const gr_body_def *ground) {
    gr_physics_def def = stage_def();
    def.allocator = test_allocator(heap);
    gr_physics *physics;
    gr_body_id body;
    gr_body_def ball = ball_def(0.2f);
    ball.restitution = 0.8f;
    gr_random random = {1};
    RETRY(gr_physics_create(&def, &physics, NULL));
    RETRY(gr_body_create(physics, ground, gr_transform_identity(), &body, NULL));
    for (int step = 0; step < 40; step++) {
        gr_vec3 place = gr_add(gr_random_point(&random, 1.0f), gr_v3(0.0f, 2.0f, 0.0f));
        RETRY(gr_body_create(physics, &ball, gr_transform_at(place, gr_quat_identity()), &body, NULL));
        launch(physics, body, gr_random_point(&random, 10.0f));
        RETRY(gr_physics_step(physics, STAGE_STEP, NULL));
    }
    uint64_t hash = gr_physics_hash(physics);
    gr_physics_destroy(physics);
    return hash;
}

static void a_step_that_is_tried_again_gives_the_same_bits(void **state) {
    gr_body_def ground = terrain_def(*state, GR_SHAPE_MESH, 16, 0.5f);
    test_heap whole = {0};
    uint64_t hash = hash_of_bouncing(&whole, &ground);
    for (size_t i = 1; i <= whole.allocations; i++) {
        assert_true(hash_of_bouncing(&(test_heap){.fail_at = i}, &ground) == hash);
    }
}

static void a_warm_step_allocates_nothing(void **state) {
    test_heap *heap = gr_new(*state, test_heap, 1);
    gr_physics_def def = stage_def();
    def.allocator = test_allocator(heap);
    gr_physics *physics = new_stage(*state, &def);
    add_jumble(*state, physics, 100, NULL);
    run_steps(physics, 900);
    size_t warm = heap->allocations;
    run_steps(physics, 300);
    assert_true(gr_physics_awake_count(physics) > 0);
    assert_int_equal(heap->allocations, warm);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(absurd_values_change_nothing),
        arena_test(impossible_definitions_say_why),
        arena_test(a_stale_id_names_nothing),
        arena_test(extremes_stay_finite),
        arena_test(every_truncation_and_changed_byte_is_refused),
        arena_test(a_resealed_state_is_refused_or_safe_to_step),
        arena_test(every_allocation_may_fail),
        arena_test(a_step_that_is_tried_again_gives_the_same_bits),
        arena_test(a_warm_step_allocates_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
