// The proving ground blames what is at fault and nothing else, and its stages at full throttle can fail.
#include "check/check.h"
#include "tests/support/plain_tank.h"
#include "tests/support/test.h"

#include "base/text.h"

static const float LENGTH = 6.0f;

// The driving checks that fail, as "name: message" lines.
static const char *failures(gr_arena *arena, const gr_model *model) {
    gr_verdict verdict = {.arena = arena, .record = true};
    assert_ok(gr_check_model(&verdict, model, NULL));
    gr_text text = {.arena = arena};
    for (uint32_t i = 0; i < verdict.results.count; i++) {
        const gr_check_result *result = &verdict.results.items[i];
        if (result->outcome >= GR_WARN && result->check >= GR_CHECK_RIDE_HEIGHT) {
            gr_text_add(&text, gr_arena_format(arena, "%s: %s\n", gr_check_kinds[result->check].name,
                                               result->message));
        }
    }
    return gr_text_string(&text);
}

static const char *failures_with(gr_arena *arena, gr_drive_settings drive) {
    gr_model *model = plain_tank(arena, LENGTH);
    model->rig->drive = drive;
    return failures(arena, model);
}

static void every_kind_of_running_gear_gets_through(void **state) {
    gr_model *model = plain_tank(*state, LENGTH);
    give_arms(model);
    assert_string_equal(failures(*state, model), "");
    model = plain_tank(*state, LENGTH);
    give_tyres(*state, model);
    assert_string_equal(failures(*state, model), "");
    assert_string_equal(failures(*state, four_track_tank(*state, LENGTH)), "");
    model = plain_tank(*state, LENGTH);
    for (int i = 0; i < 2 * PLAIN_WHEELS; i++) {
        model->rig->tracks[i % 2].wheels[i / 2].travels = false;
    }
    assert_string_equal(failures(*state, model), "");
}

// To turn, it must drag its ends sideways with nearly all the force that it has.
static void a_long_narrow_stance_still_pivots(void **state) {
    gr_model *model = four_track_tank(*state, LENGTH);
    for (gr_track *track = model->rig->tracks; track < model->rig->tracks + 4; track++) {
        track->x *= 0.9f;
        for (uint32_t i = 0; i < track->wheel_count; i++) {
            track->wheels[i].center.x = track->x;
        }
    }
    assert_string_equal(failures(*state, model), "");
}

static void a_stage_that_fails_does_not_spoil_later_ones(void **state) {
    assert_string_equal(failures_with(*state, (gr_drive_settings){.braking = 0.3f}),
                        "braking: the brakes are weak; raise braking\n");
    assert_string_equal(failures_with(*state, (gr_drive_settings){.top_speed = 30.0f}), "");
}

static void advice_names_the_setting_at_fault(void **state) {
    static const struct {
        gr_drive_settings drive;
        const char *says;
    } cases[] = {
        {{.pull = 0.3f}, "its engine stalls; raise pull or power"},
        {{.pull = 0.3f}, "pivot: the tracks barely turn it on the spot; raise pull,"},
        {{.grip_along = 0.2f}, "its tracks slip; raise grip_along"},
        {{.grip_across = 0.1f}, "side slope stage: it slides off the lane; raise grip_across"},
        {{.top_speed = 0.4f}, "acceleration: the drive is sluggish; raise top_speed"},
        {{.power = 0.5f}, "acceleration: the drive is sluggish; raise power"},
    };
    for (size_t i = 0; i < GR_COUNT(cases); i++) {
        assert_contains(failures_with(*state, cases[i].drive), cases[i].says);
    }
}

static gr_check_result result_of(gr_arena *arena, const gr_model *model, gr_check_id check) {
    gr_verdict verdict = {.arena = arena};
    assert_ok(gr_check_model(&verdict, model, NULL));
    const gr_check_result *result = verdict.results.items;
    while (result->check != check) {
        result++;
    }
    return *result;
}

static void a_giant_fails_only_if_it_is_slow_for_its_size(void **state) {
    gr_model *model = plain_tank(*state, 45.0f);
    assert_int_equal(result_of(*state, model, GR_CHECK_ACCELERATION).outcome, GR_WARN);
    assert_int_equal(result_of(*state, model, GR_CHECK_PIVOT).outcome, GR_WARN);
    model->rig->drive.acceleration = 1.0f;
    assert_int_equal(result_of(*state, model, GR_CHECK_ACCELERATION).outcome, GR_FAIL);
    assert_int_equal(result_of(*state, model, GR_CHECK_PIVOT).outcome, GR_FAIL);
}

// Dampers that suit its bounce leave its pitching almost undamped.
static void a_long_hull_on_a_short_stance_stops_rocking(void **state) {
    gr_model *model = plain_tank(*state, LENGTH);
    model->collider.mass.inertia.x.x *= 25.0f;
    model->collider.mass.center.z += 0.15f * LENGTH;
    gr_check_result jitter = result_of(*state, model, GR_CHECK_JITTER);
    assert_int_equal(jitter.outcome, GR_PASS);
    model->rig->drive.damping = gr_rig_drive_settings(model->rig).damping;
    assert_between(result_of(*state, model, GR_CHECK_JITTER).value, 3.0f * jitter.value, INFINITY);
}

static gr_compound_child *children_to_edit(gr_arena *arena, gr_model *model) {
    gr_compound *compound = gr_copy(arena, gr_compound, model->collider.shape.compound, 1);
    gr_compound_child *children =
        gr_copy(arena, gr_compound_child, compound->children, compound->child_count);
    compound->children = children;
    model->collider.shape.compound = compound;
    return children;
}

static void a_part_that_catches_on_the_ground_is_named(void **state) {
    gr_model *model = plain_tank(*state, LENGTH);
    gr_obb *hull = &children_to_edit(*state, model)[0].shape.box;
    hull->half_extents = gr_v3(1.0f, 0.8f, 3.5f);
    hull->center.y = 0.95f;
    assert_contains(failures(*state, model), "\"hull\" meets the ground before the tracks do");
}

static void a_top_heavy_hull_fails_at_full_throttle(void **state) {
    gr_model *model = plain_tank(*state, LENGTH);
    model->collider.mass.center.y = 3.2f;
    const char *found = failures(*state, model);
    assert_contains(found, "side_slope: it tips downhill in the side slope stage; lower center_of_mass");
    assert_contains(found, "ram_tilt: ");
    assert_contains(found, "ram_lift: ");
}

// Its belly is a ramp that lies on the ground, so there are no springs to take the blow.
static void a_sledge_is_thrown_by_the_kerb_and_the_bumps(void **state) {
    gr_model *model = plain_tank(*state, LENGTH);
    children_to_edit(*state, model)[0].shape =
        (gr_shape){.type = GR_SHAPE_SPHERE, .sphere = {{0.0f, 1.55f, -2.0f}, 1.5f}};
    model->rig->drive.top_speed = 22.0f;
    const char *found = failures(*state, model);
    assert_contains(found, "kerb_lift: it is thrown into the air in the kerb stage");
    assert_contains(found, "kerb_tilt: ");
    assert_contains(found, "bumps_lift: it is thrown into the air in the fast bumps stage");
    assert_contains(found, "bumps_tilt: ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(every_kind_of_running_gear_gets_through),
        arena_test(a_long_narrow_stance_still_pivots),
        arena_test(a_stage_that_fails_does_not_spoil_later_ones),
        arena_test(advice_names_the_setting_at_fault),
        arena_test(a_giant_fails_only_if_it_is_slow_for_its_size),
        arena_test(a_long_hull_on_a_short_stance_stops_rocking),
        arena_test(a_part_that_catches_on_the_ground_is_named),
        arena_test(a_top_heavy_hull_fails_at_full_throttle),
        arena_test(a_sledge_is_thrown_by_the_kerb_and_the_bumps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
