// The real models' tracks, rebuilt from one link, lie on their sources.
#include "tank.h"
#include "tests/support/test.h"
#include "tests/support/track_match.h"

static gr_model import(gr_arena *arena, const char *name) {
    return import_in_test(arena, shared_path(arena, gr_arena_format(arena, "models/%s", name)));
}

static track_match match_model(gr_arena *arena, const char *name, const gr_track **first) {
    gr_model source = import(arena, name);
    test_rigged rigged = rig_in_test(arena, import(arena, name), NULL);
    assert_non_null(rigged.model.rig);
    *first = &rigged.model.rig->tracks[0];
    track_match match = match_tracks(arena, &source, &rigged, 0.01f);
    print_message("%-46s %6.2f%% %6.2f%%\n", name, 100.0 * (double)match.rebuilt,
                  100.0 * (double)match.source);
    assert_true((*first)->quality.seam < 0.001f * (*first)->size.x);
    assert_true((*first)->quality.uv_seam < 0.002f);
    return match;
}

static void nearly_all_of_a_hollow_track_is_within_one_percent(void **state) {
    static const char *const names[] = {
        "quaternius-tank1/Tank.fbx",
        "opera-d37-bulldozer/d37pxi24-body.dae",
        "opera-zx120-excavator/zx120-crawler.dae",
        "opera-mst110-carrier/mst110cr-crawler.dae",
        "taurob-tracker/tracker_chassis.dae",
        "subt-hd2-robot/meshes/hd2.dae",
        "hector-obelix-ugv/obelix_ugv_simple_colored_v001.dae",
        "stylized-tank/tank.glb",
        "subt-absolem-flipper/meshes/flipper.dae",
        "subt-marv-belt/meshes/belt.dae",
    };
    for (size_t i = 0; i < GR_COUNT(names); i++) {
        const gr_track *track;
        track_match match = match_model(*state, names[i], &track);
        assert_between(match.rebuilt, 0.99, 1.0);
        assert_between(match.source, 0.99, 1.0);
    }
}

// The M113's pitch is six inches, on a track fifteen inches wide. Its file is Z up.
static void a_link_model_is_turned_scaled_and_interlocked(void **state) {
    gr_arena *arena = *state;
    gr_model shoe = import(arena, "chrono-m113-shoe/TrackShoeSinglePin.obj");
    gr_model model = tank_make(arena, tank_sample_plan()).model;
    gr_diagnostics diagnostics = {.arena = arena};
    gr_rig_request request = {.hints = gr_new(arena, gr_rig_hints, 1), .link = &shoe};
    assert_int_equal(gr_rig_model(arena, &model, &request, gr_new(arena, gr_rig_findings, 1), &diagnostics),
                     GR_RIGGED);
    const gr_track *track = &model.rig->tracks[0];
    assert_false(track->bends);
    assert_near(track->pitch / track->size.z, 6.0 / 15.0, 0.02);
    assert_between(track->outer, 0.03, 0.08); // the pad, and not the guide horn
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(nearly_all_of_a_hollow_track_is_within_one_percent),
        arena_test(a_link_model_is_turned_scaled_and_interlocked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
