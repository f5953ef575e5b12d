#include "tests/support/rigging.h"

#include "cli/os/os.h"
#include "compile/stages.h"
#include "formats/import/import.h"
#include "tests/support/disguise.h"
#include "tests/support/test.h"

#include <stdio.h>

static const float SAME_SIZE = 0.005f; // of a track's length

gr_model import_in_test(gr_arena *arena, const char *path) {
    gr_files files = cli_files(arena);
    gr_diagnostics diagnostics = {.arena = arena};
    gr_model_settings settings = {.source = path, .scale = 1.0f};
    gr_compilation job = {.arena = arena,
                          .files = &files,
                          .decoders = &gr_all_decoders,
                          .diagnostics = &diagnostics,
                          .settings = &settings};
    assert_true(gr_import_source(&job) && gr_separate_proxies(&job));
    return job.draft.model;
}

static gr_paint read_paint(void *user, uint32_t index) {
    const gr_model *model = user;
    const gr_material *material = &model->materials[index];
    int32_t slot = material->textures[GR_SLOT_BASE_COLOR];
    gr_paint paint = {.uv_set = material->uv_sets[GR_SLOT_BASE_COLOR],
                      .tint = {material->base_color.x, material->base_color.y, material->base_color.z},
                      .textured = slot != GR_NONE};
    if (paint.textured && model->textures) {
        paint.pixels = (const gr_rgba *)model->textures[slot].data;
        paint.width = model->textures[slot].width;
        paint.height = model->textures[slot].height;
    }
    return paint;
}

gr_paint_source paint_in_test(gr_arena *arena, const gr_model *model) {
    return (gr_paint_source){read_paint, gr_copy(arena, gr_model, model, 1)};
}

gr_inspection inspect_in_test(gr_arena *arena, const gr_model *source, const test_rigged *rigged) {
    return gr_inspect_rig(arena, &(gr_comparison){source, &rigged->model, rigged->findings.correction,
                                                  .paint = paint_in_test(arena, source)});
}

void find_joints_in_test(gr_arena *arena, test_rigged *rigged) {
    gr_diagnostics diagnostics = {.arena = arena};
    gr_compilation job = {.arena = arena,
                          .diagnostics = &diagnostics,
                          .settings = &(gr_model_settings){0},
                          .draft.model = rigged->model,
                          .correction = rigged->findings.correction,
                          .findings = rigged->findings};
    assert_true(gr_group_joints(&job) && gr_edit_nodes(&job) && gr_add_joints(&job));
    rigged->model = job.draft.model;
}

test_rigged rig_in_test(gr_arena *arena, gr_model model, const gr_rig_hints *hints) {
    static const gr_rig_hints none = {0};
    test_rigged result = {.model = model};
    gr_diagnostics diagnostics = {.arena = arena};
    gr_rig_request request = {
        .hints = hints ? hints : &none, .paint = paint_in_test(arena, &model), .habit = {-1.0f, 0.0f, 1.0f}};
    gr_rig_model(arena, &result.model, &request, &result.findings, &diagnostics);
    result.error = diagnostics.list.count > 0 ? diagnostics.list.items[0].message : "";
    return result;
}

static bool tracks_match(const gr_track *a, const gr_track *b, float scale) {
    gr_vec3 difference = gr_abs(gr_sub(a->size, gr_scale(b->size, 1.0f / scale)));
    return gr_largest(difference) <= SAME_SIZE * a->size.x && a->link_count == b->link_count &&
           gr_modelled_wheels(a) == gr_modelled_wheels(b);
}

// Left and right may have swapped.
static bool rigs_match(const gr_rig *a, const gr_rig *b, float scale) {
    if (!a || !b || a->track_count != b->track_count) {
        return false;
    }
    bool straight = true;
    bool swapped = true;
    for (uint32_t i = 0; i < a->track_count; i++) {
        straight &= tracks_match(&a->tracks[i], &b->tracks[i], scale);
        swapped &= tracks_match(&a->tracks[i], &b->tracks[a->track_count - 1 - i], scale);
    }
    return straight || swapped;
}

static void print_rig(const test_rigged *rigged) {
    const gr_rig *rig = rigged->model.rig;
    for (uint32_t i = 0; rig && i < rig->track_count; i++) {
        const gr_track *track = &rig->tracks[i];
        printf(" (%.4g x %.4g x %.4g, %u wheels, %u links)", (double)track->size.x, (double)track->size.y,
               (double)track->size.z, gr_modelled_wheels(track), track->link_count);
    }
    printf(" %s\n", rigged->error);
}

bool rigs_alike_in_disguise(gr_arena *arena, const gr_model *model, const char *name) {
    test_rigged plain = rig_in_test(arena, disguise_model(arena, model, &test_disguises[0]), NULL);
    bool alike = true;
    for (size_t i = 1; i < test_disguise_count; i++) {
        const test_disguise *disguise = &test_disguises[i];
        gr_arena *scratch = gr_arena_scratch(arena);
        test_rigged other = rig_in_test(scratch, disguise_model(scratch, model, disguise), NULL);
        if (!rigs_match(plain.model.rig, other.model.rig, gr_length(disguise->matrix.x))) {
            printf("%s has", name);
            print_rig(&plain);
            printf("  but %s it has", disguise->name);
            print_rig(&other);
            alike = false;
        }
        gr_arena_destroy(scratch);
    }
    return alike;
}
