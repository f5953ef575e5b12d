// The small files that importers get wrong, each against its known surface.
#include "cli/os/os.h"
#include "formats/import/import.h"
#include "geometry/mesh/mesh_edit.h"
#include "tests/support/test.h"

#include <stdio.h>
#include <stdlib.h>

#define INPUTS GROUSER_SOURCE_DIR "/tests/model/inputs/"

typedef struct surface {
    double area, volume;
    gr_aabb bounds;
} surface;

static bool import(gr_arena *arena, const char *name, gr_model *model, gr_diagnostics *diagnostics) {
    gr_files files = cli_files(arena);
    gr_source source;
    gr_draft draft = {0};
    *diagnostics = (gr_diagnostics){.arena = arena};
    bool ok =
        gr_import_model(arena, &files, gr_arena_format(arena, INPUTS "%s", name), &source, diagnostics) &&
        gr_draft_source(arena, &source, gr_mat3_diagonal(gr_splat(1.0f)), &(gr_model_settings){0}, &draft,
                        diagnostics);
    *model = draft.model;
    return ok;
}

// Also holds every normal to the side that its triangle faces.
static surface measure(const gr_model *model) {
    surface result = {.bounds = gr_aabb_empty()};
    const gr_part *parts = model->lods[0].parts;
    gr_vec3 origin = gr_transform_point(parts[0].transform, model->meshes[parts[0].mesh].positions[0]);
    for (uint32_t p = 0; p < model->lods[0].part_count; p++) {
        const gr_mesh *mesh = &model->meshes[parts[p].mesh];
        for (uint32_t i = 0; i < 3 * mesh->triangle_count; i++) {
            gr_vec3 cross = gr_triangle_cross(mesh, i / 3);
            gr_vec3 corner = gr_transform_point(parts[p].transform, mesh->positions[mesh->indices[i]]);
            result.area += (double)gr_length(cross) / 6.0;
            result.volume +=
                (double)gr_dot(gr_sub(corner, origin), gr_rotate(parts[p].transform.rotation, cross)) / 18.0;
            result.bounds = gr_aabb_add(result.bounds, corner);
            assert_between(gr_dot(mesh->normals[mesh->indices[i]], gr_normalize(cross)), 0.5, 1.001);
        }
    }
    return result;
}

static gr_vec3 parse_vector(char *text) {
    float x = strtof(text, &text);
    float y = strtof(text, &text);
    return gr_v3(x, y, strtof(text, NULL));
}

static void check_row(gr_arena *arena, char *row) {
    char *cells[6];
    for (size_t i = 0; i < GR_COUNT(cells); i++) {
        cells[i] = strtok(i ? NULL : row, "\t");
    }
    print_message("%s\n", cells[0]);
    gr_model model;
    gr_diagnostics diagnostics;
    bool ok = import(arena, cells[0], &model, &diagnostics);
    assert_int_equal(ok, strcmp(cells[1], "refused") != 0);
    assert_int_equal(diagnostics.errors, !ok);
    if (ok) {
        surface found = measure(&model);
        assert_int_equal(model.triangle_count, strtol(cells[1], NULL, 10));
        assert_near(found.area, strtod(cells[2], NULL), 1e-3);
        assert_near(found.volume, strtod(cells[3], NULL), 1e-3);
        assert_near3(found.bounds.min, parse_vector(cells[4]), 1e-4);
        assert_near3(found.bounds.max, parse_vector(cells[5]), 1e-4);
    }
}

static void every_input_gives_its_surface(void **state) {
    FILE *table = fopen(INPUTS "expected.tsv", "r");
    assert_non_null(table);
    int rows = 0;
    for (char row[256]; fgets(row, sizeof row, table); rows++) {
        if (rows) {
            check_row(*state, row);
        }
    }
    fclose(table);
    assert_int_equal(rows, 19);
}

static void fbx_pivots_fold_into_their_nodes(void **state) {
    const char *const names[] = {"geometric-translation.fbx", "rotation-pivot.fbx"};
    for (size_t i = 0; i < GR_COUNT(names); i++) {
        gr_model model;
        gr_diagnostics diagnostics;
        assert_true(import(*state, names[i], &model, &diagnostics));
        assert_int_equal(model.node_count, 3);
        assert_true(model.nodes && model.nodes[2].parent == 1 && !strchr(model.nodes[1].name, '$'));
    }
}

static void refusals_name_the_line_and_column(void **state) {
    gr_model model;
    gr_diagnostics diagnostics;
    assert_false(import(*state, "index-out-of-range.obj", &model, &diagnostics));
    assert_int_equal(diagnostics.list.items[0].location.line, 4);
    assert_int_equal(diagnostics.list.items[0].location.column, 7);
    assert_false(import(*state, "nan.obj", &model, &diagnostics));
    assert_contains(diagnostics.list.items[0].message, "'nan' is not a finite number");
}

int main(void) {
    const struct CMUnitTest tests[] = {arena_test(every_input_gives_its_surface),
                                       arena_test(fbx_pivots_fold_into_their_nodes),
                                       arena_test(refusals_name_the_line_and_column)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
