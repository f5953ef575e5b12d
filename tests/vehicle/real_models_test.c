// Outside models of every size get through every drill, untuned.
#include "cli/os/os.h"
#include "compile/compile.h"
#include "formats/import/import.h"
#include "tests/support/drills.h"
#include "tests/support/test.h"

static void a_robot_a_bulldozer_and_two_tanks_pass(void **state) {
    static const char *const names[] = {
        "hector-obelix-ugv/obelix_ugv_simple_colored_v001.dae", // 0.6 m
        "opera-d37-bulldozer/d37pxi24-body.dae", "bzflag-tank/tank.obj",
        "quaternius-tank1/Tank.fbx", // 17 m
    };
    gr_arena *arena = *state;
    for (size_t i = 0; i < GR_COUNT(names); i++) {
        const char *path = shared_path(arena, gr_arena_format(arena, "models/%s", names[i]));
        gr_model_settings settings = gr_default_model_settings(arena, path);
        settings.vehicle = gr_new(arena, gr_rig_hints, 1);
        gr_files files = cli_files(arena);
        gr_model model;
        assert_true(gr_compile_model(arena, &files, &gr_all_decoders, &settings, &model,
                                     &(gr_diagnostics){.arena = arena}));
        drill_sheet sheet = run_every_drill(arena, &model);
        if (!passes_drills(&sheet)) {
            fail_msg("%s fails; driving_bench shows how", names[i]);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {arena_test(a_robot_a_bulldozer_and_two_tanks_pass)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
