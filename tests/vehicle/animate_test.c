// Wheels, chains and links with no physics: the test is the engine, and casts the rays.
#include "asset/chain.h"
#include "base/polygon.h"
#include "base/random.h"
#include "tests/support/plain_tank.h"
#include "tests/support/test.h"

static const float DT = 1.0f / 60.0f;

enum { MAX_POINTS = 256 };

// Level ground, with a block on it between two places along Z.
typedef struct ground {
    float from, to, height;
} ground;

typedef struct rig_bench {
    gr_model *model;
    gr_vehicle *vehicle;
    ground floor;
    gr_vec2 points[MAX_POINTS];
    uint32_t count;
} rig_bench;

static float height_at(const ground *floor, float z) {
    return z > floor->from && z < floor->to ? floor->height : 0.0f;
}

static void cast(void *user, gr_ground_ray *rays, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        float fraction = (height_at(user, rays[i].origin.z) - rays[i].origin.y) / rays[i].translation.y;
        rays[i].fraction = gr_min(fraction, 1.0f);
        rays[i].normal = gr_v3(0.0f, 1.0f, 0.0f);
    }
}

static void destroy_vehicle(void *vehicle) { gr_vehicle_destroy(vehicle); }

static rig_bench mount(gr_arena *arena, gr_model *model) {
    rig_bench bench = {.model = model};
    gr_vehicle_def def = gr_default_vehicle_def();
    def.rig = model->rig;
    assert_ok(gr_vehicle_create(&def, &bench.vehicle, NULL));
    gr_arena_defer(arena, destroy_vehicle, bench.vehicle);
    bench.count = gr_vehicle_chain_point_count(bench.vehicle, 0);
    assert_in_range(bench.count, model->rig->tracks[0].point_count, MAX_POINTS);
    return bench;
}

static void step(rig_bench *bench, float z, const float *speeds) {
    gr_transform place = gr_transform_at(gr_v3(0.0f, 0.0f, z), gr_quat_identity());
    gr_transform hull = gr_transform_mul(place, gr_transform_inverse(bench->model->rig->frame));
    gr_vehicle_motion motion = {.hull = hull, .track_speeds = speeds, .cast = cast, .user = &bench->floor};
    assert_ok(gr_vehicle_animate(bench->vehicle, &motion, DT, NULL));
    gr_vehicle_chain_points(bench->vehicle, 0, 1.0f, bench->points);
}

static void run_in_place(rig_bench *bench, float speed, int steps) {
    for (int i = 0; i < steps; i++) {
        step(bench, 0.0f, (const float[]){speed, speed});
    }
}

// At the middle of the track.
static float top_run_height(const rig_bench *bench) {
    float height = 0.0f;
    for (uint32_t i = 0; i < bench->count; i++) {
        height = fabsf(bench->points[i].x) < 0.1f ? gr_max(height, bench->points[i].y) : height;
    }
    return height;
}

static void at_rest_the_links_are_where_the_rig_has_them(void **state) {
    gr_model *model = plain_tank(*state, 6.0f);
    gr_track *track = &model->rig->tracks[0];
    track->phase = 0.4f;
    rig_bench bench = mount(*state, model);
    run_in_place(&bench, 0.0f, 3);
    gr_vec2 expected[MAX_POINTS];
    gr_vec2 samples[MAX_POINTS];
    gr_sample_rest_chain(track, expected);
    gr_vehicle_chain_samples(bench.vehicle, 0, 1.0f, samples);
    for (uint32_t i = 0; i < track->link_count; i++) {
        assert_near(gr_distance2(samples[i], expected[i]), 0.0f, 1e-4f);
    }
    uint32_t attached = 0;
    for (uint32_t i = 0; i <= bench.count; i++) {
        attached += gr_vehicle_chain_point_wheel(bench.vehicle, 0, i) != GR_NONE;
    }
    assert_int_equal(attached, track->point_count - 1);
}

static void the_chain_cuts_neither_wheels_nor_ground(void **state) {
    rig_bench bench = mount(*state, plain_tank(*state, 6.0f));
    const gr_track *track = &bench.model->rig->tracks[0];
    bench.floor = (ground){-5.0f, -4.4f, 0.15f};
    float highest = 0.0f;
    for (int i = 0; i < 400; i++) {
        float z = -0.023f * (float)i;
        step(&bench, z, NULL);
        for (uint32_t k = 0; k < bench.count; k++) {
            // A corner of the ground is located to a thirtieth of the distance between two rays.
            float at = z + bench.points[k].x;
            float floor = gr_min(height_at(&bench.floor, at - 0.015f), height_at(&bench.floor, at + 0.015f));
            assert_between(bench.points[k].y - floor, 0.0f, 2.0f);
        }
        for (uint32_t k = 0; k < PLAIN_WHEELS; k++) {
            const gr_wheel *wheel = &track->wheels[k];
            gr_vec3 center =
                gr_transform_point(gr_vehicle_wheel_transform(bench.vehicle, 0, k, 1.0f), wheel->center);
            assert_between(gr_depth_in_loop(bench.points, bench.count, gr_to_side_view(center)),
                           wheel->radius, 1.0f);
            highest = gr_max(highest, center.y - wheel->center.y);
        }
    }
    assert_near(highest, 0.15f, 1e-3f);
    assert_near(gr_vehicle_track_speed(bench.vehicle, 0), 0.023f / DT, 0.01f);
}

static void a_corner_that_stands_proud_of_its_wheel_gives_way_to_the_ground(void **state) {
    gr_model *model = plain_tank(*state, 6.0f);
    gr_track *track = &model->rig->tracks[0];
    gr_chain_point *corner = track->points;
    while (corner->wheel != PLAIN_FIRST_ROAD) {
        corner++;
    }
    corner->position = gr_v2(track->wheels[PLAIN_FIRST_ROAD].center.z - 0.35f, track->outer);
    rig_bench bench = mount(*state, model);
    bench.floor = (ground){-9.0f, corner->position.x + 0.05f, 0.1f};
    run_in_place(&bench, 0.0f, 1);
    uint32_t found = 0;
    for (uint32_t k = 0; k < bench.count; k++) {
        if (bench.points[k].x == corner->position.x && bench.points[k].y < 0.5f) {
            assert_near(bench.points[k].y, 0.1f + track->outer, 0.005f);
            found++;
        }
    }
    assert_int_equal(found, 1);
}

static void a_solid_track_s_top_does_not_sink_with_its_end_wheels(void **state) {
    for (int solid = 0; solid < 2; solid++) {
        gr_model *model = plain_tank(*state, 6.0f);
        gr_track *track = &model->rig->tracks[0];
        track->kind = solid ? GR_TRACK_SOLID : GR_TRACK_BELT;
        track->wheels[PLAIN_IDLER].travels = track->wheels[PLAIN_SPROCKET].travels = true;
        track->wheels[PLAIN_IDLER].center.y = track->wheels[PLAIN_SPROCKET].center.y = 0.5f;
        track->wheels[PLAIN_IDLER].travel_down = track->wheels[PLAIN_SPROCKET].travel_down = 0.3f;
        rig_bench bench = mount(*state, model);
        gr_vehicle_chain_points(bench.vehicle, 0, 1.0f, bench.points);
        float at_rest = top_run_height(&bench);
        bench.floor = (ground){-9.0f, 9.0f, -3.0f};
        run_in_place(&bench, 0.0f, 1);
        assert_int_equal(top_run_height(&bench) > at_rest - 0.01f, solid);
    }
}

static void the_track_holds_a_wheel_over_a_hole(void **state) {
    gr_model *model = plain_tank(*state, 6.0f);
    model->rig->drive.travel_down = 0.4f;
    rig_bench bench = mount(*state, model);
    bench.floor = (ground){-0.5f, 0.5f, -3.0f};
    run_in_place(&bench, 0.0f, 1);
    gr_wheel_state middle = gr_vehicle_wheel_state(bench.vehicle, 0, 4);
    assert_false(middle.touching);
    assert_between(middle.offset, -0.15f, -0.05f);
}

static void the_pulled_span_goes_taut_and_the_other_slack(void **state) {
    rig_bench bench = mount(*state, plain_tank(*state, 6.0f));
    run_in_place(&bench, 0.0f, 1);
    float rest = top_run_height(&bench);
    run_in_place(&bench, 5.0f, 90); // a front sprocket pulls the top run
    assert_near(top_run_height(&bench), rest, 1e-4f);
    run_in_place(&bench, 0.0f, 90);
    run_in_place(&bench, -5.0f, 2);
    assert_between(rest - top_run_height(&bench), 0.01f, 0.04f); // on its way
    run_in_place(&bench, -5.0f, 90);
    float sag = rest - top_run_height(&bench);
    assert_between(sag, 0.08f, 0.15f);

    gr_model *weak = plain_tank(*state, 6.0f);
    weak->rig->tracks[0].spans[0].strength = 0.5f;
    bench = mount(*state, weak);
    run_in_place(&bench, -5.0f, 90);
    assert_near(rest - top_run_height(&bench), 0.5f * sag, 1e-3f);
}

static uint32_t wheels_under_top_run(rig_bench *bench) {
    const gr_track *track = &bench->model->rig->tracks[0];
    uint32_t count = 0;
    run_in_place(bench, -5.0f, 120);
    for (uint32_t k = PLAIN_FIRST_ROAD; k <= PLAIN_LAST_ROAD; k++) {
        gr_vec2 top = gr_v2(track->wheels[k].center.z, track->wheels[k].center.y + track->wheels[k].radius);
        float clearance = gr_depth_in_loop(bench->points, bench->count, top);
        assert_between(clearance, 0.0f, 1.0f);
        count += clearance < 1.2f * track->inner;
    }
    return count;
}

static void a_slack_span_drapes_only_if_it_may(void **state) {
    gr_model *model = plain_tank(*state, 6.0f);
    model->rig->tracks[0].spans[0].sag = 0.4f;
    rig_bench bench = mount(*state, model);
    assert_in_range(wheels_under_top_run(&bench), 5, 7);
    model->rig->tracks[0].spans[0].drape = false;
    bench = mount(*state, model);
    assert_in_range(wheels_under_top_run(&bench), 0, 1);
}

static void links_and_wheels_roll_without_slipping_between_steps(void **state) {
    gr_model *model = plain_tank(*state, 6.0f);
    gr_transform frame = {{3.0f, 1.0f, -2.0f}, gr_quat_from_euler(gr_v3(0.0f, 1.0f, 0.0f))};
    model->rig->frame = frame;
    const gr_track *track = &model->rig->tracks[0];
    rig_bench bench = mount(*state, model);
    run_in_place(&bench, 3.0f, 100);
    for (int i = 0; i < 300; i++) { // once round, so that every angle and the links' advance wrap
        run_in_place(&bench, 3.0f, 1);
        gr_vec2 samples[MAX_POINTS];
        gr_transform links[2][MAX_POINTS];
        gr_transform wheels[2];
        for (int k = 0; k < 2; k++) {
            gr_vehicle_chain_samples(bench.vehicle, 0, 0.25f + 0.5f * (float)k, samples);
            gr_vehicle_link_transforms(bench.vehicle, 0, samples, links[k]);
            wheels[k] = gr_vehicle_wheel_transform(bench.vehicle, 0, 4, 0.25f + 0.5f * (float)k);
        }
        gr_vec3 rearward = gr_rotate(frame.rotation, gr_v3(0.0f, 0.0f, 3.0f * 0.5f * DT));
        for (uint32_t k = 0; k < track->link_count; k++) {
            gr_vec3 place = gr_untransform_point(frame, links[0][k].position);
            if (place.y < 0.1f && fabsf(place.z) < 1.0f) {
                assert_near3(gr_sub(links[1][k].position, links[0][k].position), rearward, 1e-3f);
            }
        }
        gr_vec3 bottom = gr_transform_point(frame, gr_v3(track->x, track->outer, 0.0f));
        gr_vec3 rolled = gr_transform_point(wheels[1], gr_untransform_point(wheels[0], bottom));
        assert_near3(gr_sub(rolled, bottom), rearward, 2e-3f);
    }
}

static void unequal_links_keep_their_lengths_and_do_not_slide(void **state) {
    gr_model *model = plain_tank(*state, 6.0f);
    gr_track *track = &model->rig->tracks[0];
    track->link_lengths = gr_new(*state, float, track->link_count);
    track->link_length_count = track->link_count;
    for (uint32_t i = 0; i < track->link_count; i++) {
        track->link_lengths[i] = 1.0f + 0.2f * gr_sin(2.0f * GR_PI * (float)i / (float)track->link_count);
    }
    rig_bench bench = mount(*state, model);
    run_in_place(&bench, 3.0f, 100);
    for (int i = 0; i < 300; i++) {
        run_in_place(&bench, 3.0f, 1);
        gr_vec2 before[MAX_POINTS];
        gr_vec2 after[MAX_POINTS];
        gr_vehicle_chain_samples(bench.vehicle, 0, 0.0f, before);
        gr_vehicle_chain_samples(bench.vehicle, 0, 1.0f, after);
        uint32_t grounded = 0;
        for (uint32_t k = 0; k < track->link_count; k++) {
            if (before[k].y < 0.1f && fabsf(before[k].x) < 1.0f) {
                float length = after[(k + 1) % track->link_count].x - after[k].x;
                assert_near(after[k].x - before[k].x, 3.0f * DT, 1e-3f);
                assert_near(length / track->pitch, track->link_lengths[k], 0.01f);
                grounded++;
            }
        }
        assert_true(grounded >= 3);
    }

    gr_vehicle_def def = gr_default_vehicle_def();
    def.rig = model->rig;
    track->link_length_count--;
    assert_int_equal(gr_vehicle_create(&def, &bench.vehicle, NULL), GR_ERROR_ARGUMENT);
}

static void bad_input_is_refused_and_changes_nothing(void **state) {
    rig_bench bench = mount(*state, plain_tank(*state, 6.0f));
    run_in_place(&bench, 2.0f, 5);
    uint64_t hash = gr_vehicle_hash(bench.vehicle);
    gr_vehicle_motion motion = {.hull = gr_transform_identity(),
                                .track_speeds = (const float[]){0.0f, INFINITY},
                                .cast = cast,
                                .user = &bench.floor};
    assert_int_equal(gr_vehicle_animate(bench.vehicle, &motion, DT, NULL), GR_ERROR_ARGUMENT);

    size_t size = gr_vehicle_save(bench.vehicle, NULL, 0);
    char *saved = gr_new(*state, char, size);
    assert_int_equal(gr_vehicle_save(bench.vehicle, saved, size - 1), size);
    assert_memory_equal(saved, gr_new(*state, char, size), size);
    assert_int_equal(gr_vehicle_save(bench.vehicle, saved, size), size);
    assert_int_equal(gr_vehicle_restore(bench.vehicle, saved, size - 8, NULL), GR_ERROR_INPUT);
    memset(saved + size / 2, 0xff, 8);
    assert_int_equal(gr_vehicle_restore(bench.vehicle, saved, size, NULL), GR_ERROR_INPUT);
    assert_int_equal(gr_vehicle_hash(bench.vehicle), hash);

    gr_vehicle *vehicle = NULL;
    gr_error error;
    test_heap heap = {.fail_at = 1};
    gr_vehicle_def def = gr_default_vehicle_def();
    def.rig = bench.model->rig;
    def.allocator = test_allocator(&heap);
    assert_int_equal(gr_vehicle_create(&def, &vehicle, NULL), GR_ERROR_MEMORY);
    assert_ok(gr_vehicle_create(&def, &vehicle, NULL));
    gr_vehicle_destroy(vehicle);
    assert_int_equal(heap.live_bytes, 0);
    bench.model->rig->tracks[1].points[3].wheel = PLAIN_WHEELS;
    assert_int_equal(gr_vehicle_create(&def, &vehicle, &error), GR_ERROR_ARGUMENT);
    assert_contains(error.message, "track 1 has a point on a wheel that it lacks");
}

// A pack may come from a stranger, so any rig that is accepted must be safe to step and to draw.
static void a_scrambled_rig_is_refused_or_stays_finite(void **state) {
    gr_random random = {5};
    int accepted = 0;
    for (int round = 0; round < 300; round++) {
        gr_model *model = plain_tank(*state, 6.0f);
        gr_track *track = &model->rig->tracks[0];
        for (int change = 0; change < 6; change++) {
            gr_wheel *wheel = &track->wheels[gr_random_below(&random, PLAIN_WHEELS)];
            gr_chain_point *point = &track->points[gr_random_below(&random, track->point_count)];
            float *fields[] = {&wheel->center.y,  &wheel->center.z,    &wheel->chain_radius,
                               &wheel->travel_up, &point->position.x,  &point->position.y,
                               &track->size.y,    &track->spans[0].sag};
            const float values[] = {0.0f, 1e-6f, 0.33f, -2.0f, 1e4f, gr_random_between(&random, -3.0f, 3.0f)};
            float value = values[gr_random_below(&random, GR_COUNT(values))];
            *fields[gr_random_below(&random, GR_COUNT(fields))] = value;
            point->wheel = (int32_t)gr_random_below(&random, PLAIN_WHEELS + 1) - 1;
            wheel->travels = gr_random_below(&random, 2);
        }
        gr_vehicle_def def = gr_default_vehicle_def();
        def.rig = model->rig;
        rig_bench bench = {.model = model, .floor = {-1.0f, 0.2f, 0.2f}};
        if (gr_vehicle_create(&def, &bench.vehicle, NULL) != GR_OK) {
            continue;
        }
        accepted++;
        run_in_place(&bench, -4.0f, 5);
        gr_vehicle_chain_samples(bench.vehicle, 0, 0.5f, bench.points);
        gr_vehicle_destroy(bench.vehicle);
        assert_true(gr_finite(gr_loop_length(bench.points, track->link_count)));
    }
    assert_in_range(accepted, 100, 299);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(at_rest_the_links_are_where_the_rig_has_them),
        arena_test(the_chain_cuts_neither_wheels_nor_ground),
        arena_test(a_corner_that_stands_proud_of_its_wheel_gives_way_to_the_ground),
        arena_test(a_solid_track_s_top_does_not_sink_with_its_end_wheels),
        arena_test(the_track_holds_a_wheel_over_a_hole),
        arena_test(the_pulled_span_goes_taut_and_the_other_slack),
        arena_test(a_slack_span_drapes_only_if_it_may),
        arena_test(links_and_wheels_roll_without_slipping_between_steps),
        arena_test(unequal_links_keep_their_lengths_and_do_not_slide),
        arena_test(bad_input_is_refused_and_changes_nothing),
        arena_test(a_scrambled_rig_is_refused_or_stays_finite),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
