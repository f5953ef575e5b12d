// A sound model passes every check, and for each check there is a broken one that does not.
#include "asset/shapes.h"
#include "check/check.h"
#include "tests/support/plain_tank.h"
#include "tests/support/test.h"

#include <stdio.h>

static gr_track *left(gr_model *model) { return &model->rig->tracks[0]; }

static void shrink(gr_model *model) { model->aabb.max = gr_add(model->aabb.min, gr_splat(0.05f)); }
static void add_stray_object(gr_model *model) { model->aabb.max.x = 400.0f; }
static void use_centimetres(gr_model *model) { model->aabb.max.z = left(model)->size.x = 600.0f; }
static void outgrow_collider(gr_model *model) { model->meshes[0].positions[7].y += 1.0f; }
static void lose_a_link(gr_model *model) { left(model)->link_count--; }
static void cross_chain(gr_model *model) { left(model)->points[0].position.y = -1.0f; }
static void miss_source(gr_model *model) { left(model)->quality.from_source = 0.2f; }
static void fill_source_gap(gr_model *model) { left(model)->quality.to_source = 0.2f; }
static void crack_links(gr_model *model) { left(model)->quality.seam = 0.05f; }
static void break_texture(gr_model *model) { left(model)->quality.uv_seam = 0.3f; }
static void leave_a_piece(gr_model *model) { left(model)->quality.leftovers = 2; }
static void enlarge_wheel(gr_model *model) { left(model)->wheels[PLAIN_IDLER].radius *= 2.0f; }
static void misplace_wheel(gr_model *model) { left(model)->wheels[PLAIN_IDLER].center.y += 1.0f; }
static void widen_one_track(gr_model *model) { left(model)->size.z *= 1.3f; }
static void lose_grip(gr_model *model) { model->rig->drive.grip_along = 0.2f; }
static void weaken_engine(gr_model *model) { model->rig->drive.acceleration = 0.3f; }
static void weaken_giant(gr_model *model) {
    weaken_engine(model);
    model->aabb.max.z = model->aabb.min.z + 40.0f;
}
static void weaken_brakes(gr_model *model) { model->rig->drive.braking = 1.0f; }
static void slow_tracks(gr_model *model) { model->rig->drive.top_speed = 0.5f; }
static void remove_droop(gr_model *model) {
    model->rig->drive = (gr_drive_settings){.travel_down = 0.002f, .frequency = 20.0f, .damping = 0.1f};
}
static void remove_bump_travel(gr_model *model) {
    model->rig->drive = (gr_drive_settings){.travel_up = 0.01f, .travel_down = 0.2f, .frequency = 1.0f};
}
static void remove_dampers(gr_model *model) { model->rig->drive.damping = 0.001f; }
static void overdo_droop(gr_model *model) {
    model->rig->drive = (gr_drive_settings){.travel_down = 1.5f, .frequency = 1.5f};
}

static void lengthen_links(gr_model *model) {
    left(model)->pitch *= (float)left(model)->link_count / 5.0f;
    left(model)->link_count = 5;
}

static void fix_rear_wheels(gr_model *model) {
    for (uint32_t i = 0; i < 2 * 5; i++) {
        gr_wheel *wheel = &model->rig->tracks[i % 2].wheels[PLAIN_LAST_ROAD - i / 2];
        wheel->travels = false;
        wheel->chain_radius *= 0.1f; // and they no longer reach the ground
    }
}

static void make_top_heavy(gr_model *model) {
    model->collider.mass.center.y = 7.0f;
    model->rig->drive.acceleration = 8.0f;
}

static void lift_left_wheels(gr_model *model) {
    for (uint32_t i = 0; i < PLAIN_WHEELS; i++) {
        left(model)->wheels[i].chain_radius *= 0.05f;
        left(model)->wheels[i].center.y = 1.0f;
    }
}

// The top run is pinned down, and the wheels rise through it.
static void pin_top_run(gr_model *model) {
    left(model)->points[0] = (gr_chain_point){{0.33f, 0.62f}, PLAIN_SPROCKET};
    left(model)->points[1].position.y = 0.62f;
}

// The top run lies on the road wheels, and the hull just above it.
static void crowd_top_run(gr_model *model) {
    model->rig->drive.travel_up = 0.9f;
    model->rig->drive.frequency = 0.8f;
    for (int i = 0; i < 8; i++) {
        model->meshes[0].positions[i].y -= i & 2 ? 0.0f : 0.17f;
    }
    for (uint32_t i = PLAIN_FIRST_ROAD; i <= PLAIN_LAST_ROAD; i++) {
        left(model)->wheels[i].radius = left(model)->wheels[i].chain_radius = 0.75f;
    }
}

static void soften_onto_belly(gr_model *model) {
    for (uint32_t i = 0; i < 2 * PLAIN_WHEELS; i++) {
        model->rig->tracks[i % 2].wheels[i / 2].chain_radius *= 0.05f;
    }
}

static const struct breakage {
    void (*apply)(gr_model *model);
    gr_check_id check;
    gr_outcome outcome;
    const char *says;
} breakages[] = {
    {shrink, GR_CHECK_MIN_SIZE, GR_FAIL, "units"},
    {add_stray_object, GR_CHECK_MAX_SIZE, GR_WARN, "stray"},
    {use_centimetres, GR_CHECK_MAX_SIZE, GR_FAIL, "scale: 0.01"},
    {outgrow_collider, GR_CHECK_COLLIDER_FIT, GR_FAIL, "\"hull\" sticks 1 m out"},
    {lose_a_link, GR_CHECK_CLOSED_CHAIN, GR_FAIL, "the left track's links do not close"},
    {cross_chain, GR_CHECK_CLOSED_CHAIN, GR_FAIL, "crosses itself"},
    {lengthen_links, GR_CHECK_EVEN_LINKS, GR_FAIL, "more links"},
    {miss_source, GR_CHECK_SOURCE_DISTANCE, GR_FAIL, "leaves out"},
    {fill_source_gap, GR_CHECK_SOURCE_DISTANCE, GR_WARN, "gap"},
    {crack_links, GR_CHECK_SEAMS, GR_FAIL, "cracks"},
    {break_texture, GR_CHECK_TEXTURE_SEAMS, GR_WARN, "UVs"},
    {enlarge_wheel, GR_CHECK_WHEELS_INSIDE, GR_WARN, "the left track's idler at [2.670, 0.780] pokes"},
    {misplace_wheel, GR_CHECK_WHEELS_INSIDE, GR_FAIL, "outside the loop"},
    {leave_a_piece, GR_CHECK_LEFTOVERS, GR_WARN, "frozen"},
    {widen_one_track, GR_CHECK_SYMMETRY, GR_WARN, "width"},
    {soften_onto_belly, GR_CHECK_RIDE_HEIGHT, GR_FAIL, "below"},
    {fix_rear_wheels, GR_CHECK_LEVEL_STANCE, GR_FAIL, "leans"},
    {lose_grip, GR_CHECK_COURSE, GR_FAIL, "grip_along"},
    {make_top_heavy, GR_CHECK_UPRIGHT, GR_FAIL, "tips"},
    {lift_left_wheels, GR_CHECK_STRAIGHT, GR_FAIL, "veers"},
    {weaken_engine, GR_CHECK_ACCELERATION, GR_FAIL, "acceleration"},
    {weaken_giant, GR_CHECK_ACCELERATION, GR_FAIL, "40 m across, set scale"},
    {slow_tracks, GR_CHECK_PIVOT, GR_FAIL, "top_speed"},
    {weaken_brakes, GR_CHECK_BRAKING, GR_FAIL, "braking"},
    {lose_grip, GR_CHECK_SLOPE_HOLD, GR_FAIL, "slide"},
    {remove_droop, GR_CHECK_WHEEL_CONTACT, GR_FAIL, "travel_down"},
    {remove_bump_travel, GR_CHECK_BOTTOMING, GR_FAIL, "road wheel at"},
    {overdo_droop, GR_CHECK_CHAIN_STRETCH, GR_FAIL, "changes length"},
    {pin_top_run, GR_CHECK_LINKS_IN_WHEELS, GR_FAIL, "the left track's road wheel"},
    {crowd_top_run, GR_CHECK_LINKS_IN_HULL, GR_FAIL, "rises into \"hull\""},
    {soften_onto_belly, GR_CHECK_LINKS_IN_GROUND, GR_FAIL, "sinks"},
    {remove_dampers, GR_CHECK_JITTER, GR_FAIL, "damping"},
};

static gr_verdict check(gr_arena *arena, const gr_model *model) {
    gr_verdict verdict = {.arena = arena};
    assert_ok(gr_check_model(&verdict, model, NULL));
    return verdict;
}

static gr_check_result result_of(const gr_verdict *verdict, gr_check_id id) {
    for (uint32_t i = 0; i < verdict->results.count; i++) {
        if (verdict->results.items[i].check == id) {
            return verdict->results.items[i];
        }
    }
    return (gr_check_result){.check = id, .outcome = GR_SKIPPED, .message = "it was not made"};
}

static bool is_as_expected(gr_check_result result, gr_outcome outcome, const char *says) {
    bool expected = result.outcome == outcome && strstr(result.message, says);
    if (!expected) {
        printf("%s: %s with %g at %g s: %s\n", gr_check_kinds[result.check].name,
               gr_outcome_name(result.outcome), (double)result.value, (double)result.time, result.message);
    }
    return expected;
}

static void a_sound_vehicle_passes_at_any_size(void **state) {
    static const float lengths[] = {0.3f, 0.6f, 6.0f, 17.0f};
    int surprises = 0;
    for (size_t i = 0; i < GR_COUNT(lengths); i++) {
        gr_model *model = plain_tank(*state, lengths[i]);
        model->inspected = true;
        gr_verdict verdict = check(*state, model);
        for (gr_check_id id = 0; id < GR_FIRST_SCENE_CHECK; id++) {
            surprises += id != GR_CHECK_COMES_TO_REST && id != GR_CHECK_JOINT_SWEEP &&
                         !is_as_expected(result_of(&verdict, id), GR_PASS, "");
        }
    }
    assert_int_equal(surprises, 0);
}

static void each_check_finds_its_fault(void **state) {
    int surprises = 0;
    for (size_t i = 0; i < GR_COUNT(breakages); i++) {
        gr_model *model = plain_tank(*state, 6.0f);
        breakages[i].apply(model);
        gr_verdict verdict = check(*state, model);
        surprises +=
            !is_as_expected(result_of(&verdict, breakages[i].check), breakages[i].outcome, breakages[i].says);
    }
    assert_int_equal(surprises, 0);
}

static void a_source_flaw_warns_unless_its_limit_is_given(void **state) {
    for (gr_check_id id = GR_CHECK_DEGENERATE_TRIANGLES; id <= GR_CHECK_MISSING_TEXTURES; id++) {
        gr_model *model = plain_tank(*state, 1.0f);
        model->rig = NULL;
        model->flaws = &(gr_flaw){.check = gr_check_kinds[id].name, .where = "lid", .value = 3.0f};
        model->flaw_count = 1;
        gr_verdict verdict = check(*state, model);
        assert_true(is_as_expected(result_of(&verdict, id), GR_WARN, "\"lid\""));
        model->limits = &(gr_named_number){gr_check_kinds[id].name, 2.0f};
        model->limit_count = 1;
        verdict = check(*state, model);
        assert_int_equal(gr_verdict_outcome(&verdict), GR_FAIL);
        model->limits[0].value = 3.0f;
        verdict = check(*state, model);
        assert_int_equal(gr_verdict_outcome(&verdict), GR_PASS);
    }
}

static void a_prop_in_the_wrong_units_warns_and_then_fails(void **state) {
    gr_model *model = plain_tank(*state, 100.0f);
    model->rig = NULL;
    gr_verdict verdict = check(*state, model);
    assert_true(is_as_expected(result_of(&verdict, GR_CHECK_MAX_SIZE), GR_WARN, "centimetres"));
    model = plain_tank(*state, 4000.0f);

    model->rig = NULL;
    verdict = check(*state, model);
    assert_true(is_as_expected(result_of(&verdict, GR_CHECK_MAX_SIZE), GR_FAIL, "centimetres"));
}

static void a_prop_that_keeps_rocking_fails(void **state) {
    gr_model *model = plain_tank(*state, 40.0f);
    model->rig = NULL;
    model->collider.shape = (gr_shape){.type = GR_SHAPE_SPHERE, .sphere = {.radius = 40.0f}};
    model->collider.mass = gr_shape_mass(&model->collider.shape, 1.0f);
    model->collider.mass.center.x = 20.0f;
    gr_verdict verdict = check(*state, model);
    assert_true(is_as_expected(result_of(&verdict, GR_CHECK_COMES_TO_REST), GR_FAIL, "dropped"));
}

static void a_lone_track_gets_the_checks_at_rest(void **state) {
    gr_model *model = plain_tank(*state, 1.0f);
    model->rig->track_count = 1;
    gr_verdict verdict = check(*state, model);
    assert_int_equal(gr_verdict_outcome(&verdict), GR_PASS);
    assert_true(is_as_expected(result_of(&verdict, GR_CHECK_SEAMS), GR_PASS, ""));
    assert_true(is_as_expected(result_of(&verdict, GR_CHECK_COURSE), GR_SKIPPED, "lone track"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(a_sound_vehicle_passes_at_any_size),
        arena_test(each_check_finds_its_fault),
        arena_test(a_source_flaw_warns_unless_its_limit_is_given),
        arena_test(a_prop_in_the_wrong_units_warns_and_then_fails),
        arena_test(a_prop_that_keeps_rocking_fails),
        arena_test(a_lone_track_gets_the_checks_at_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
