// The five types of constraint, against closed forms.
#include "tests/support/physics_stage.h"

static const gr_body_id world = {0};
static const gr_vec3 zero = {0.0f, 0.0f, 0.0f};
static const gr_vec3 x_axis = {1.0f, 0.0f, 0.0f};
static const gr_vec3 y_axis = {0.0f, 1.0f, 0.0f};
static const gr_vec3 z_axis = {0.0f, 0.0f, 1.0f};

// 20 kg, 1 m wide, with its edge on the Y axis. Its moment about that edge is 6.67 kg m^2.
static gr_body_id add_door(gr_physics *physics) {
    return add_weighed_box(physics, gr_v3(0.5f, 1.0f, 0.01f), 20.0f, gr_v3(0.5f, 0.0f, 0.0f));
}

static gr_constraint_def hinge_of(const gr_physics *physics, gr_body_id door) {
    return gr_constraint_def_at(physics, GR_CONSTRAINT_HINGE, world, door, zero, y_axis);
}

static void swing_door(gr_physics *physics, gr_body_id door, float spin) {
    assert_ok(gr_body_set_velocity(physics, door, gr_scale(z_axis, -0.5f * spin), gr_scale(y_axis, spin)));
}

// The body is kicked every way at once, with the world as A and then as B.
static void each_type_leaves_just_its_own_freedom(void **state) {
    for (int i = 0; i < 10; i++) {
        gr_constraint_type type = (gr_constraint_type)(i / 2);
        gr_physics *physics = new_weightless_stage(*state);
        gr_body_id body = add_body(physics, cube_def(1.0f), zero);
        gr_body_id ends[] = {world, body};
        gr_vec3 point = type == GR_CONSTRAINT_DISTANCE && i % 2 == 0 ? gr_neg(y_axis) : zero;
        gr_constraint_id joint = add_constraint(
            physics, gr_constraint_def_at(physics, type, ends[i % 2], ends[!(i % 2)], point, y_axis));
        gr_vec3 kick = {0.01f, 0.02f, 0.03f};
        assert_ok(gr_body_set_velocity(physics, body, kick, kick));
        run_steps(physics, 1);
        const gr_vec3 velocities[] = {zero, zero, {0.0f, 0.02f, 0.0f}, zero, {0.01f, 0.0f, 0.03f}};
        const gr_vec3 spins[] = {kick, {0.0f, 0.02f, 0.0f}, zero, zero, kick};
        assert_near3(gr_body_velocity(physics, body), velocities[type], 1e-4);
        assert_near3(gr_body_angular_velocity(physics, body), spins[type], 1e-4);
        float speed = type == GR_CONSTRAINT_FIXED || type == GR_CONSTRAINT_DISTANCE ? 0.0f : 0.02f;
        assert_near(state_of(physics, joint).speed, i % 2 ? -speed : speed, 1e-4);
    }
}

// Let go level, it has a period of 7.416 sqrt(l / g).
static void a_pendulum_keeps_its_period_and_its_height(void **state) {
    const gr_constraint_type types[] = {GR_CONSTRAINT_BALL, GR_CONSTRAINT_HINGE, GR_CONSTRAINT_DISTANCE};
    for (size_t i = 0; i < GR_COUNT(types); i++) {
        gr_physics *physics = new_sleepless_stage(*state);
        gr_body_id bob = add_body(physics, ball_def(0.02f), x_axis);
        add_constraint(physics,
                       gr_constraint_def_at(physics, types[i], world, bob, zero, i == 1 ? z_axis : x_axis));
        run_steps(physics, (uint32_t)(5.0f * 7.416f * sqrtf(0.1f) / STAGE_STEP));
        assert_near3(position_of(physics, bob), x_axis, 0.01);
        assert_near(gr_length(gr_body_velocity(physics, bob)), 0.0, 0.2);
    }
}

static void two_jointed_bodies_keep_both_momenta(void **state) {
    for (int type = 0; type <= GR_CONSTRAINT_DISTANCE; type++) {
        gr_physics *physics = new_weightless_stage(*state);
        const gr_body_id bodies[] = {add_body(physics, cube_def(1.0f), zero),
                                     add_body(physics, cube_def(1.0f), gr_scale(x_axis, 2.0f))};
        gr_constraint_def def = gr_constraint_def_at(physics, (gr_constraint_type)type, bodies[0], bodies[1],
                                                     x_axis, gr_v3(0.3f, 0.4f, 0.0f));
        def.spring.frequency = type == GR_CONSTRAINT_FIXED ? 0.0f : 1.0f;
        add_constraint(physics, def);
        launch(physics, bodies[1], gr_v3(1.0f, 2.0f, 3.0f));
        run_steps(physics, 300);
        gr_vec3 linear = zero;
        gr_vec3 angular = zero;
        for (int i = 0; i < 2; i++) {
            gr_vec3 velocity = gr_body_velocity(physics, bodies[i]);
            linear = gr_add(linear, velocity);
            angular =
                gr_add(angular, gr_add_scaled(gr_cross(position_of(physics, bodies[i]), velocity),
                                              gr_body_angular_velocity(physics, bodies[i]), 1.0f / 6.0f));
        }
        assert_near3(linear, gr_v3(1.0f, 2.0f, 3.0f), 1e-3);
        assert_near3(angular, gr_v3(0.0f, -6.0f, 4.0f), 0.05);
    }
}

// The hinge's are more than a turn apart.
static void limits_stop_a_hinge_and_a_slider(void **state) {
    for (int i = 0; i < 4; i++) {
        gr_physics *physics = new_weightless_stage(*state);
        gr_body_id door = add_door(physics);
        gr_constraint_def def = hinge_of(physics, door);
        def.type = i < 2 ? GR_CONSTRAINT_HINGE : GR_CONSTRAINT_SLIDER;
        def.lower = -0.5f;
        def.upper = 7.0f;
        gr_constraint_id joint = add_constraint(physics, def);
        float speed = i % 2 ? 20.0f : -20.0f;
        if (i < 2) {
            swing_door(physics, door, speed);
        } else {
            launch(physics, door, gr_scale(y_axis, speed));
        }
        for (int step = 0; step < 40; step++) {
            run_steps(physics, 1);
            assert_between(state_of(physics, joint).position, -0.502, 7.002);
        }
        assert_near(state_of(physics, joint).position, i % 2 ? 7.0 : -0.5, 0.01);
    }
}

static void a_ball_keeps_within_its_cone_and_twist(void **state) {
    gr_physics *physics = new_sleepless_stage(*state);
    gr_body_id limb = add_weighed_box(physics, gr_v3(0.3f, 0.05f, 0.05f), 3.0f, gr_scale(x_axis, 0.3f));
    gr_constraint_def def = gr_constraint_def_at(physics, GR_CONSTRAINT_BALL, world, limb, zero, x_axis);
    def.swing = 0.5f;
    def.lower = -0.2f;
    def.upper = 0.3f;
    gr_constraint_id joint = add_constraint(physics, def);
    for (int step = 0; step < 400; step++) {
        gr_vec3 along = gr_normalize(position_of(physics, limb));
        assert_ok(gr_body_add_torque(physics, limb, gr_scale(along, step < 200 ? 0.5f : -0.5f)));
        run_steps(physics, 1);
        assert_between(along.x, gr_cos(0.505f), 1.0);
        assert_between(state_of(physics, joint).position, -0.205, 0.305);
        assert_true(step != 199 || state_of(physics, joint).position > 0.29f);
    }
    assert_near(state_of(physics, joint).position, -0.2, 0.005);
    assert_near(gr_normalize(position_of(physics, limb)).x, gr_cos(0.5f), 0.01);
}

static void a_rope_is_slack_until_it_is_taut(void **state) {
    gr_physics *physics = new_stage(*state, NULL);
    gr_body_id weight = add_weighed_box(physics, gr_splat(0.1f), 5.0f, gr_neg(y_axis));
    gr_constraint_def def =
        gr_constraint_def_at(physics, GR_CONSTRAINT_DISTANCE, world, weight, zero, gr_neg(y_axis));
    def.lower = 0.0f;
    def.upper = 3.0f;
    gr_constraint_id rope = add_constraint(physics, def);
    run_steps(physics, 30);
    assert_near(gr_body_velocity(physics, weight).y, -5.0, 1e-3);
    run_steps(physics, 90);
    assert_near(state_of(physics, rope).position, 3.0, 1e-3);
    assert_near(state_of(physics, rope).force, 50.0, 0.5);
    assert_false(gr_body_is_awake(physics, weight));
}

// A door turns about its hinge, a slider and a winch move its 20 kg, and a ball twists it about its length.
static void a_motor_reaches_its_speed_as_its_force_allows(void **state) {
    const struct {
        gr_constraint_type type;
        gr_vec3 point, axis;
        float inertia;
    } cases[] = {{GR_CONSTRAINT_HINGE, zero, y_axis, 6.667f},
                 {GR_CONSTRAINT_SLIDER, zero, y_axis, 20.0f},
                 {GR_CONSTRAINT_DISTANCE, gr_neg(x_axis), x_axis, 20.0f},
                 {GR_CONSTRAINT_BALL, zero, x_axis, 6.667f}};
    for (size_t i = 0; i < GR_COUNT(cases); i++) {
        gr_physics *physics = new_weightless_stage(*state);
        gr_constraint_def def = gr_constraint_def_at(physics, cases[i].type, world, add_door(physics),
                                                     cases[i].point, cases[i].axis);
        def.upper = GR_NO_LIMIT;
        def.motor = (gr_constraint_motor){2.0f, cases[i].inertia};
        gr_constraint_id joint = add_constraint(physics, def);
        run_steps(physics, 60);
        assert_near(state_of(physics, joint).speed, 1.0, 0.01);
        run_steps(physics, 90);
        assert_near(state_of(physics, joint).speed, 2.0, 0.001);
        assert_ok(
            gr_constraint_set_motor(physics, joint, (gr_constraint_motor){0.0f, 4.0f * cases[i].inertia}));
        run_steps(physics, 15);
        assert_near(state_of(physics, joint).speed, 1.0, 0.01);
    }
}

// From rest at 0 toward a target of 0.2, at 1 Hz. The stiffnesses are those that give that frequency.
static void a_spring_has_its_frequency_and_damping(void **state) {
    const gr_constraint_type types[] = {GR_CONSTRAINT_HINGE, GR_CONSTRAINT_SLIDER, GR_CONSTRAINT_BALL};
    for (int i = 0; i < 9; i++) {
        gr_physics *physics = new_weightless_stage(*state);
        gr_constraint_def def =
            gr_constraint_def_at(physics, types[i % 3], world, add_door(physics), zero, y_axis);
        float inertia = i % 3 == 1 ? 20.0f : 6.667f;
        const gr_constraint_spring springs[] = {{0.2f, .frequency = 1.0f},
                                                {0.2f, .stiffness = 4.0f * GR_PI * GR_PI * inertia},
                                                {0.2f, .frequency = 1.0f, .damping_ratio = 1.0f}};
        def.spring = springs[i / 3];
        gr_constraint_id joint = add_constraint(physics, def);
        run_steps(physics, 30);
        assert_near(state_of(physics, joint).position, i < 6 ? 0.4 : 0.1642, 0.002);
        run_steps(physics, 285);
        assert_near(state_of(physics, joint).position, 0.2, 0.005);
    }
}

static void a_spring_of_any_stiffness_is_stable(void **state) {
    gr_physics *physics = new_stage(*state, NULL);
    gr_constraint_def def = hinge_of(physics, add_door(physics));
    def.spring = (gr_constraint_spring){1.0f, .stiffness = 1e12f};
    gr_constraint_id joint = add_constraint(physics, def);
    run_steps(physics, 120);
    assert_near(state_of(physics, joint).position, 1.0, 1e-3);
    assert_int_equal(gr_physics_awake_count(physics), 0);
}

// The door weighs 200 N, and hangs on its hinge with 100 N m.
static void it_breaks_just_past_its_strength(void **state) {
    for (int i = 0; i < 4; i++) {
        gr_physics *physics = new_stage(*state, NULL);
        gr_body_id door = add_door(physics);
        gr_constraint_def def = hinge_of(physics, door);
        float share = i % 2 ? 1.05f : 0.95f;
        def.break_force = i < 2 ? 200.0f * share : 0.0f;
        def.break_torque = i < 2 ? 0.0f : 100.0f * share;
        def.user = 7;
        gr_constraint_id joint = add_constraint(physics, def);
        run_steps(physics, 1);
        uint32_t count;
        const gr_constraint_break *breaks = gr_physics_breaks(physics, &count);
        assert_int_equal(count, i % 2 == 0);
        assert_true(count == 0 || (breaks->user == 7 && breaks->constraint.index == joint.index &&
                                   gr_same_body(breaks->b, door)));
        run_steps(physics, 60);
        gr_physics_breaks(physics, &count);
        assert_int_equal(count, 0);
        assert_int_equal(gr_constraint_exists(physics, joint), i % 2);
        assert_true(i % 2 ? position_of(physics, door).y > -1e-3f : position_of(physics, door).y < -4.0f);
    }
}

// 20 kg at 10 m/s loses only the 20 N s that 1,200 N gives in a step.
static void a_blow_goes_on_through_what_it_breaks(void **state) {
    gr_physics *physics = new_weightless_stage(*state);
    gr_body_id door = add_door(physics);
    gr_constraint_def def =
        gr_constraint_def_at(physics, GR_CONSTRAINT_FIXED, world, door, position_of(physics, door), y_axis);
    def.break_force = 1200.0f;
    gr_constraint_id joint = add_constraint(physics, def);
    launch(physics, door, gr_scale(z_axis, 10.0f));
    run_steps(physics, 1);
    assert_false(gr_constraint_exists(physics, joint));
    assert_near(gr_body_velocity(physics, door).z, 9.0, 0.01);
}

static void jointed_bodies_sleep_and_wake_together(void **state) {
    gr_physics *physics = new_stage(*state, NULL);
    add_ground(physics);
    gr_body_id first = add_body(physics, cube_def(1.0f), gr_v3(0.0f, 0.5f, 0.0f));
    gr_body_id second = add_body(physics, cube_def(1.0f), gr_v3(3.0f, 0.5f, 0.0f));
    gr_constraint_id rod =
        add_constraint(physics, gr_constraint_def_at(physics, GR_CONSTRAINT_DISTANCE, first, second,
                                                     gr_v3(0.5f, 0.5f, 0.0f), gr_scale(x_axis, 2.0f)));
    run_steps(physics, 60);
    assert_int_equal(gr_physics_awake_count(physics), 0);
    assert_int_equal(gr_body_island(physics, first), gr_body_island(physics, second));
    launch(physics, first, gr_scale(x_axis, -6.0f));
    run_steps(physics, 120);
    assert_near(position_of(physics, second).x, 2.25, 0.05);
    assert_int_equal(gr_physics_awake_count(physics), 0);
    assert_ok(gr_body_destroy(physics, first));
    assert_false(gr_constraint_exists(physics, rod));
    assert_true(gr_body_is_awake(physics, second));
}

static void a_slow_motor_stays_awake_until_its_limit(void **state) {
    gr_physics *physics = new_stage(*state, NULL);
    gr_constraint_def def = hinge_of(physics, add_door(physics));
    def.motor = (gr_constraint_motor){0.01f, 50.0f};
    def.upper = 0.03f;
    gr_constraint_id joint = add_constraint(physics, def);
    run_steps(physics, 240);
    assert_near(state_of(physics, joint).position, 0.03, 1e-3);
    assert_ok(gr_constraint_set_motor(physics, joint, def.motor));
    assert_int_equal(gr_physics_awake_count(physics), 0);
}

// It also follows its anchor through every change of motion.
static void a_kinematic_body_carries_what_is_fixed_to_it(void **state) {
    gr_physics *physics = new_stage(*state, NULL);
    gr_body_def def = box_def(GR_KINEMATIC, gr_splat(0.2f));
    gr_body_id crane = add_body(physics, def, zero);
    gr_body_id door = add_door(physics);
    gr_constraint_id joint = add_constraint(
        physics, gr_constraint_def_at(physics, GR_CONSTRAINT_FIXED, door, crane, zero, y_axis));
    run_steps(physics, 60);
    assert_false(gr_body_is_awake(physics, door));
    assert_ok(gr_body_set_velocity(physics, crane, x_axis, gr_scale(y_axis, GR_PI)));
    run_steps(physics, 60);
    assert_near3(position_of(physics, door), gr_v3(0.5f, 0.0f, 0.0f), 2e-3);
    def.motion = GR_DYNAMIC;
    assert_ok(gr_body_redefine(physics, crane, &def, NULL));
    run_steps(physics, 60);
    assert_near(position_of(physics, door).y, -5.0, 0.1);
    assert_between(state_of(physics, joint).separation, 0.0, 1e-3);
}

static void jointed_bodies_collide_only_if_asked(void **state) {
    gr_physics *physics = new_stage(*state, NULL);
    gr_body_id base = add_body(physics, box_def(GR_STATIC, gr_splat(0.5f)), zero);
    gr_body_id block = add_body(physics, cube_def(0.5f), gr_scale(y_axis, 0.75f));
    run_steps(physics, 60);
    gr_constraint_def def = gr_constraint_def_at(physics, GR_CONSTRAINT_SLIDER, base, block, zero, y_axis);
    def.lower = -0.1f;
    gr_constraint_id joint = add_constraint(physics, def);
    for (int i = 0; i < 3; i++) {
        run_steps(physics, 90);
        assert_near(position_of(physics, block).y, def.collide ? 0.75 : 0.65, 2e-3);
        def.collide = !def.collide;
        assert_ok(gr_constraint_redefine(physics, joint, &def, NULL));
    }
    assert_ok(gr_constraint_destroy(physics, joint));
    run_steps(physics, 90);
    assert_near(position_of(physics, block).y, 0.75, 2e-3);
}

static void assert_refused(gr_physics *physics, gr_constraint_def def, const char *words) {
    uint64_t before = gr_physics_hash(physics);
    gr_error error;
    assert_int_equal(gr_constraint_create(physics, &def, &(gr_constraint_id){0}, &error), GR_ERROR_ARGUMENT);
    assert_contains(error.message, words);
    assert_int_equal(gr_physics_hash(physics), before);
}

static void impossible_constraints_say_why(void **state) {
    gr_physics *physics = new_stage(*state, NULL);
    const gr_constraint_def good = hinge_of(physics, add_door(physics));
    gr_constraint_def def = good;
    def.a = def.b;
    assert_refused(physics, def, "to itself");
    def.a.generation++;
    assert_refused(physics, def, "no longer exists");
    def = good;
    def.lower = 1.0f;
    def.upper = 0.0f;
    assert_refused(physics, def, "lower limit is 1");
    def = good;
    def.swing = 1.0f;
    assert_refused(physics, def, "only a ball");
    def = good;
    def.type = GR_CONSTRAINT_FIXED;
    def.motor.max_force = INFINITY;
    assert_refused(physics, def, "a fixed constraint has no");
    for (size_t at = offsetof(gr_constraint_def, frame_a); at < offsetof(gr_constraint_def, collide);
         at += sizeof(float)) {
        def = good;
        memcpy((char *)&def + at, &(float){NAN}, sizeof(float));
        assert_refused(physics, def, "a constraint's");
    }
    assert_int_equal(gr_constraint_destroy(physics, (gr_constraint_id){0, 1}), GR_ERROR_ARGUMENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(each_type_leaves_just_its_own_freedom),
        arena_test(a_pendulum_keeps_its_period_and_its_height),
        arena_test(two_jointed_bodies_keep_both_momenta),
        arena_test(limits_stop_a_hinge_and_a_slider),
        arena_test(a_ball_keeps_within_its_cone_and_twist),
        arena_test(a_rope_is_slack_until_it_is_taut),
        arena_test(a_motor_reaches_its_speed_as_its_force_allows),
        arena_test(a_spring_has_its_frequency_and_damping),
        arena_test(a_spring_of_any_stiffness_is_stable),
        arena_test(it_breaks_just_past_its_strength),
        arena_test(a_blow_goes_on_through_what_it_breaks),
        arena_test(jointed_bodies_sleep_and_wake_together),
        arena_test(a_slow_motor_stays_awake_until_its_limit),
        arena_test(a_kinematic_body_carries_what_is_fixed_to_it),
        arena_test(jointed_bodies_collide_only_if_asked),
        arena_test(impossible_constraints_say_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
