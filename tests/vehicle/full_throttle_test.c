// What a player does to a vehicle, from a robot's size to a giant's and at three rates of stepping.
#include "tests/support/plain_tank.h"
#include "tests/support/random.h"
#include "tests/support/test.h"

static const float sizes[] = {0.6f, 6.0f, 17.0f};
static const float rates[] = {30.0f, 60.0f, 144.0f};

typedef struct scene {
    yard place;
    gr_model *model;
    float length, height, top_speed;
    float rise, tilt; // the most so far, of any tank: in track heights, and in degrees
} scene;

static gr_transform at(float x, float y, float z) {
    return gr_transform_at(gr_v3(x, y, z), gr_quat_identity());
}

// One for each pair of a size and a rate.
enum { SCENES = 9 };

static scene open_scene(gr_arena *arena, int index) {
    float length = sizes[index / 3];
    scene s = {.place = open_yard(arena), .model = plain_tank(arena, length), .length = length};
    s.place.dt = 1.0f / rates[index % 3];
    s.height = s.model->rig->tracks[0].size.y;
    s.top_speed = gr_rig_drive_settings(s.model->rig).top_speed;
    add_block(&s.place, GR_STATIC, gr_scale(gr_v3(100.0f, 1.0f, 100.0f), length),
              at(0.0f, -0.5f * length, 0.0f));
    return s;
}

// A place is in track lengths. With no throttle, it brakes.
static yard_tank add_driver(scene *s, float x, float z, float heading, float throttle) {
    gr_quat turn = gr_quat_from_axis_angle(gr_v3(0.0f, 1.0f, 0.0f), heading * GR_DEGREE);
    yard_tank tank =
        add_tank(&s->place, s->model, gr_transform_at(gr_v3(x * s->length, 0.0f, z * s->length), turn), 1.0f);
    float brake = throttle == 0.0f ? 1.0f : 0.0f;
    assert_ok(gr_vehicle_set_controls(tank.vehicle, (gr_drive){throttle, throttle, brake, brake}, NULL));
    gr_vehicle_enable_chain(tank.vehicle, false);
    return tank;
}

// Time is in units of sqrt(track length / g), in which it takes 4 to reach top speed, within 2.4 lengths.
static void run(scene *s, float time) {
    for (float left = time * sqrtf(s->length / 9.81f); left > 0.0f; left -= s->place.dt) {
        run_yard(&s->place, s->place.dt);
        for (uint32_t i = 0; i < s->place.tanks.count; i++) {
            gr_transform pose = gr_body_transform(s->place.physics, s->place.tanks.items[i].hull);
            gr_vec3 up = gr_rotate(pose.rotation, gr_v3(0.0f, 1.0f, 0.0f));
            s->rise = gr_max(s->rise, pose.position.y / s->height);
            s->tilt = gr_max(s->tilt, gr_atan2(gr_length2(gr_v2(up.x, up.z)), up.y) / GR_DEGREE);
        }
    }
}

static float travelled(const scene *s, yard_tank tank) {
    return -gr_body_transform(s->place.physics, tank.hull).position.z / s->length;
}

static void a_kerb_is_crossed_and_does_not_throw_it(void **state) {
    static const gr_vec2 kerbs[] = {
        {0.08f, 0.35f}, {0.4f, 0.35f}, {20.0f, 0.35f}, {0.08f, 0.17f}}; // depth, height
    for (int i = 0; i < SCENES * (int)GR_COUNT(kerbs); i++) {
        scene s = open_scene(*state, i % SCENES);
        gr_vec2 kerb = kerbs[i / SCENES];
        gr_vec3 size = gr_v3(10.0f * s.length, kerb.y * s.height, kerb.x * s.length);
        add_block(&s.place, GR_STATIC, size, at(0.0f, 0.5f * size.y, -4.0f * s.length - 0.5f * size.z));
        yard_tank tank = add_driver(&s, 0.0f, 0.0f, 0.0f, 1.0f);
        run(&s, 4.5f);
        assert_near(-gr_body_velocity(s.place.physics, tank.hull).z / s.top_speed, 1.0f, 0.02f);
        run(&s, 4.5f);
        assert_between(s.rise, 0.0f, kerb.y + 0.5f);
        assert_between(s.tilt, 0.0f, 30.0f);
        assert_between(travelled(&s, tank), 6.0f, 9.0f);
    }
}

static void a_wall_stalls_it(void **state) {
    for (int i = 0; i < SCENES; i++) {
        scene s = open_scene(*state, i);
        add_block(&s.place, GR_STATIC, gr_scale(gr_v3(10.0f, 2.0f, 1.0f), s.length),
                  at(0.0f, 0.0f, -4.5f * s.length));
        yard_tank tank = add_driver(&s, 0.0f, 0.0f, 0.0f, 1.0f);
        run(&s, 10.0f);
        assert_between(travelled(&s, tank), 3.4f, 3.6f);
        assert_between(s.tilt, 0.0f, 10.0f);
        assert_near(gr_vehicle_track_speed(tank.vehicle, 0) / s.top_speed, 0.0f, 0.02f);

        float push = 0.0f;
        uint32_t count;
        const gr_support *supports = gr_body_supports(s.place.physics, tank.hull, &count);
        for (uint32_t k = 0; k < count; k++) {
            push += supports[k].drive / (9.81f * s.model->collider.mass.mass);
        }
        assert_between(push, 0.7f, gr_rig_drive_settings(s.model->rig).pull + 0.001f);
    }
}

// A wedge, as a glacis is: with its contacts taken as they are, it would slide up another.
static void sharpen_nose(gr_arena *arena, scene *s) {
    gr_compound *compound = gr_copy(arena, gr_compound, s->model->collider.shape.compound, 1);
    gr_compound_child *children =
        gr_copy(arena, gr_compound_child, compound->children, compound->child_count);
    children[0].shape.box.rotation = gr_quat_from_axis_angle(gr_v3(1.0f, 0.0f, 0.0f), -12.0f * GR_DEGREE);
    children[0].shape.box.half_extents.z *= 1.25f;
    compound->children = children;
    s->model->collider.shape.compound = compound;
}

static void tanks_that_meet_push_or_stall(void **state) {
    static const struct {
        float throttle, z, heading, other_throttle;
    } meetings[] = {{1.0f, -7.0f, 180.0f, 1.0f},
                    {1.0f, -4.0f, 90.0f, 0.0f},
                    {1.0f, -4.0f, 0.0f, 0.2f},
                    {0.2f, -1.2f, 90.0f, 0.0f}};
    for (int i = 0; i < SCENES * (int)GR_COUNT(meetings); i++) {
        scene s = open_scene(*state, i % SCENES);
        sharpen_nose(*state, &s);
        int kind = i / SCENES;
        yard_tank tank = add_driver(&s, 0.0f, 0.0f, 0.0f, meetings[kind].throttle);
        yard_tank other =
            add_driver(&s, 0.03f, meetings[kind].z, meetings[kind].heading, meetings[kind].other_throttle);
        run(&s, 10.0f);
        assert_between(s.rise, 0.0f, 0.3f);
        assert_between(s.tilt, 0.0f, 20.0f);
        assert_between(travelled(&s, other) - travelled(&s, tank), 0.6f, 1.5f);
    }
}

static gr_body_id add_light_block(scene *s, gr_vec3 size, gr_transform place, float share_of_tank) {
    gr_body_def def = gr_default_body_def();
    def.motion = GR_DYNAMIC;
    def.shape = (gr_shape){.type = GR_SHAPE_BOX, .box = {{0}, gr_scale(size, 0.5f), gr_quat_identity()}};
    def.density = share_of_tank * s->model->collider.mass.mass / (size.x * size.y * size.z);
    gr_body_id body;
    assert_ok(gr_body_create(s->place.physics, &def, place, &body, NULL));
    return body;
}

static void debris_is_not_shot_out(void **state) {
    for (int i = 0; i < SCENES; i++) {
        scene s = open_scene(*state, i);
        gr_body_id boxes[8];
        for (int k = 0; k < 8; k++) {
            float side = (0.02f + 0.008f * (float)k) * s.length;
            gr_transform place =
                at((k % 2 ? 0.22f : -0.23f) * s.length, 0.5f * side, -(1.0f + 0.2f * (float)k) * s.length);
            boxes[k] = add_light_block(&s, gr_splat(side), place, 1.0f / 40000.0f);
        }
        yard_tank tank = add_driver(&s, 0.0f, 0.0f, 0.0f, 0.5f);
        for (int step = 0; step < 160; step++) {
            run(&s, 0.05f);
            for (int k = 0; k < 8; k++) {
                assert_between(gr_length(gr_body_velocity(s.place.physics, boxes[k])), 0.0f, s.top_speed);
            }
        }
        assert_between(travelled(&s, tank), 3.2f, 20.0f);
    }
}

static void it_does_not_sink_into_a_light_plate(void **state) {
    for (int i = 0; i < SCENES; i++) {
        scene s = open_scene(*state, i);
        float thickness = 0.01f * s.length;
        add_light_block(&s, gr_v3(s.length, thickness, 1.2f * s.length), at(0.0f, 0.5f * thickness, 0.0f),
                        1e-4f);
        yard_tank tank = add_tank(&s.place, s.model, at(0.0f, thickness, 0.0f), 1.0f);
        run_yard(&s.place, 5.0f);
        assert_near(gr_body_transform(s.place.physics, tank.hull).position.y, thickness, 0.03f * s.height);
        assert_false(gr_body_is_awake(s.place.physics, tank.hull));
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
static float energy_of(const scene *s, yard_tank tank) {
    const gr_physics *physics = s->place.physics;
    const gr_mass *mass = &s->model->collider.mass;
    gr_vec3 spin = gr_unrotate(gr_body_transform(physics, tank.hull).rotation,
                               gr_body_angular_velocity(physics, tank.hull));
    float twice = gr_dot(spin, gr_mat3_apply(mass->inertia, spin)) / mass->mass +
                  gr_length_squared(gr_body_velocity(physics, tank.hull));
    gr_drive_settings settings = gr_rig_drive_settings(s->model->rig);
    float rate = 4.0f * GR_PI * GR_PI * settings.frequency * settings.frequency;
    for (uint32_t i = 0; i < 2 * PLAIN_WHEELS; i++) {
        gr_wheel_state wheel = gr_vehicle_wheel_state(tank.vehicle, i % 2, i / 2);
        float compression = wheel.travel_up > 0.0f ? gr_max(9.81f / rate + wheel.offset, 0.0f) : 0.0f;
        twice += rate * compression * compression / (2 * (PLAIN_LAST_ROAD - PLAIN_FIRST_ROAD + 1));
    }
    return 0.5f * twice + 9.81f * gr_body_center(physics, tank.hull).y;
}

static void strew_rocks(scene *s, gr_random *random) {
    for (int i = 0; i < 60; i++) {
        gr_vec3 largest = gr_v3(1.5f * s->length, 0.7f * s->height, s->length); // half of it is buried
        gr_vec3 size = gr_mul(gr_add(gr_random_point(random, 0.45f), gr_splat(0.55f)), largest);
        gr_vec3 angles = gr_mul(gr_random_point(random, 1.0f), gr_v3(0.1f, GR_PI, 0.1f));
        gr_vec3 place = gr_mul(gr_random_point(random, 1.0f), gr_v3(2.0f, 0.0f, 4.0f));
        place.z -= 7.5f;
        add_block(&s->place, GR_STATIC, size,
                  gr_transform_at(gr_scale(place, s->length), gr_quat_from_euler(angles)));
    }
}

// Over any span of time, its energy grows by no more than the engine's power gives, and with no throttle not
// at all. What is allowed for the error of stepping would lift it by a twentieth of its track's height.
static void nothing_but_the_engine_adds_energy(void **state) {
    for (int seed = 0; seed < 5 * SCENES; seed++) {
        scene s = open_scene(*state, seed % SCENES);
        gr_random random = {(uint64_t)seed};
        strew_rocks(&s, &random);
        yard_tank tank = add_driver(&s, 0.0f, 0.0f, 0.0f, 1.0f);
        run(&s, 4.0f);
        float power = gr_rig_drive_settings(s.model->rig).power;
        float budget = energy_of(&s, tank);
        float worst = 0.0f;
        for (int turn = 0; turn < 6; turn++) {
            float throttle = (turn + seed) % 2 ? 1.0f : 0.0f;
            gr_drive controls = {.left = throttle,
                                 .right = throttle * gr_random_between(&random, 0.7f, 1.0f)};
            assert_ok(gr_vehicle_set_controls(tank.vehicle, controls, NULL));
            for (float left = 1.5f * sqrtf(s.length / 9.81f); left > 0.0f; left -= s.place.dt) {
                run_yard(&s.place, s.place.dt);
                budget += throttle * power * s.place.dt;
                float energy = energy_of(&s, tank);
                worst = gr_max(worst, (energy - budget) / (9.81f * s.height));
                budget = gr_min(budget, energy);
            }
        }
        assert_between(worst, 0.0f, 0.05f);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(a_kerb_is_crossed_and_does_not_throw_it), arena_test(a_wall_stalls_it),
        arena_test(tanks_that_meet_push_or_stall),           arena_test(debris_is_not_shot_out),
        arena_test(it_does_not_sink_into_a_light_plate),     arena_test(power_sets_the_speed_up_a_hill),
        arena_test(nothing_but_the_engine_adds_energy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
