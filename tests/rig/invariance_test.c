// Real models get the same rig however they are named, merged, ordered, scaled, mirrored or turned, and none
// at all once their tracks are gone.
#include "cli/os/os.h"
#include "compile/files.h"
#include "tests/support/disguise.h"
#include "tests/support/rigging.h"
#include "tests/support/test.h"

#include <stdio.h>

typedef bool model_check(gr_arena *arena, const gr_model *model, const char *name);

static gr_model import(gr_arena *arena, const char *name) {
    return import_in_test(arena, shared_path(arena, gr_arena_format(arena, "models/%s", name)));
}

static void check_each_that_rigs_alone(gr_arena *arena, model_check *check) {
    gr_files files = cli_files(arena);
    gr_bytes table;
    assert_ok(gr_read_file(&files, shared_path(arena, "models/expected.tsv"), arena, &table, NULL));
    uint32_t tried = 0;
    uint32_t passed = 0;
    for (const char *row = (const char *)table.data; *row; row += strspn(row, "\n")) {
        const char *line = gr_arena_substring(arena, row, strcspn(row, "\n"));
        row += strlen(line);
        if (strstr(line, "\talone\t")) {
            const char *name = gr_arena_substring(arena, line, strcspn(line, "\t"));
            gr_model model = import(arena, name);
            passed += check(arena, &model, name);
            tried++;
        }
    }
    assert_true(tried > 0);
    assert_int_equal(passed, tried);
}

static void disguises_change_nothing(void **state) {
    check_each_that_rigs_alone(*state, rigs_alike_in_disguise);
}

static bool is_found_when_yawed(gr_arena *arena, const gr_model *model, const char *name) {
    static const float degrees[] = {0.5f, -3.0f, 20.0f};
    test_rigged plain = rig_in_test(arena, disguise_model(arena, model, &test_disguises[0]), NULL);
    const gr_track *expected = plain.model.rig->tracks;
    bool found = true;
    for (size_t i = 0; i < GR_COUNT(degrees); i++) {
        test_disguise yaw = {
            .matrix = gr_mat3_from_quat(gr_quat_from_axis_angle(plain.findings.up, degrees[i] * GR_DEGREE))};
        const gr_rig *rig = rig_in_test(arena, disguise_model(arena, model, &yaw), NULL).model.rig;
        if (!rig || rig->track_count != plain.model.rig->track_count ||
            gr_modelled_wheels(rig->tracks) != gr_modelled_wheels(expected) ||
            gr_distance(rig->tracks->size, expected->size) > 0.003f * expected->size.x) {
            printf("%s is rigged differently when yawed by %g degrees\n", name, (double)degrees[i]);
            found = false;
        }
    }
    return found;
}

static void yaw_changes_nothing(void **state) { check_each_that_rigs_alone(*state, is_found_when_yawed); }

static bool is_refused_without_tracks(gr_arena *arena, const gr_model *model, const char *name) {
    gr_model rest = rig_in_test(arena, *model, NULL).model;
    gr_lod *level = rest.lods;
    while (level->part_count > 0 && level->parts[level->part_count - 1].role == GR_PART_LINK) {
        level->part_count--;
    }
    bool refused = !rig_in_test(arena, disguise_model(arena, &rest, &test_disguises[0]), NULL).model.rig;
    if (!refused) {
        printf("%s still has tracks without its own\n", name);
    }
    return refused;
}

static void what_is_left_without_tracks_gets_none(void **state) {
    check_each_that_rigs_alone(*state, is_refused_without_tracks);
}

// They stand on a grid. The walkers and cars have many round and repeated parts.
static void only_the_tracked_vehicles_of_a_kit_get_tracks(void **state) {
    gr_arena *arena = *state;
    gr_model kit = import(arena, "vetech-tank-kit/scene.gltf");
    uint32_t rigged = 0;
    for (int column = 0; column < 4; column++) {
        for (int row = 0; row < (column < 3 ? 3 : 2); row++) {
            gr_vec3 place = gr_v3(-22.4f - 12.9f * (float)column, 0.0f, 5.0f - 17.0f * (float)row);
            gr_aabb region = gr_aabb_around(place, gr_v3(3.0f, 20.0f, 4.0f));
            gr_rig_hints hints = {0};
            gr_push(arena, &hints.around, (gr_selector){.region = &region});
            gr_model copy = kit;
            copy.lods = gr_copy(arena, gr_lod, kit.lods, 1);
            test_rigged result = rig_in_test(arena, copy, &hints);

            assert_true(result.model.rig || strstr(result.error, "found no tracks"));
            rigged += result.model.rig != NULL;
        }
    }
    assert_int_equal(rigged, 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(disguises_change_nothing),
        arena_test(yaw_changes_nothing),
        arena_test(what_is_left_without_tracks_gets_none),
        arena_test(only_the_tracked_vehicles_of_a_kit_get_tracks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
