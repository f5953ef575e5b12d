// Real models get the same rig however they are named, merged, ordered, scaled, mirrored or turned.
#include "formats/model/compile.h"
#include "tests/support/rigging.h"
#include "tests/support/test.h"

static void real_models_rig_alike_in_disguise(void **state) {
    gr_arena *arena = *state;
    gr_files files = {.arena = arena};
    gr_diagnostics diagnostics = {.arena = arena};
    gr_bytes table;
    assert_ok(gr_read_file(&files, shared_path(arena, "models/expected.tsv"), arena, &table, NULL));
    uint32_t tried = 0;
    uint32_t alike = 0;
    for (char *row = strtok((char *)table.data, "\n"); row; row = strtok(NULL, "\n")) {
        if (strstr(row, "\talone\t")) {
            const char *name = gr_arena_substring(arena, row, strcspn(row, "\t"));
            gr_model_settings settings = {
                .source = shared_path(arena, gr_arena_format(arena, "models/%s", name)), .scale = 1.0f};
            gr_model model;
            assert_true(gr_prepare_model(arena, &files, &settings, &model, &diagnostics));
            alike += rigs_alike_in_disguise(arena, &model, name);
            tried++;
        }
    }
    assert_true(tried > 0);
    assert_int_equal(alike, tried);
}

int main(void) {
    const struct CMUnitTest tests[] = {arena_test(real_models_rig_alike_in_disguise)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
