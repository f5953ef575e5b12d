// The first stage: reads the source.
#include "compile/stages.h"

#include "compile/source/source.h"
#include "rig/reorient.h"

static const gr_vec3 up_vectors[] = {
    [GR_AXIS_UNSET] = {0, 1, 0},   [GR_AXIS_X] = {1, 0, 0},        [GR_AXIS_Y] = {0, 1, 0},
    [GR_AXIS_Z] = {0, 0, 1},       [GR_AXIS_MINUS_X] = {-1, 0, 0}, [GR_AXIS_MINUS_Y] = {0, -1, 0},
    [GR_AXIS_MINUS_Z] = {0, 0, -1}};

gr_axis gr_axis_along(gr_vec3 direction) {
    gr_axis axis = GR_AXIS_X;
    while (axis < GR_AXIS_MINUS_Z && gr_dot(up_vectors[axis], direction) <= 0.0f) {
        axis++;
    }
    return axis;
}

bool gr_import_like_source(gr_compilation *job, const char *path, gr_draft *draft) {
    gr_mat3 adjust = gr_mat3_scale(gr_turn_up(up_vectors[job->settings->up]), job->settings->scale);
    gr_arena *scratch = gr_arena_scratch(job->arena);
    gr_source source;
    bool ok = job->decoders->model(scratch, job->files, path, &source, job->diagnostics);
    source.nearest_skeleton = job->draft.model.skeleton;
    ok = ok && gr_draft_source(job->arena, &source, adjust, job->settings, draft, job->diagnostics);
    gr_arena_destroy(scratch);
    return ok;
}

void gr_adopt_recipes(gr_compilation *job, const gr_draft *other) {
    for (uint32_t i = 0; i < other->model.material_count * GR_SLOT_COUNT; i++) {
        int32_t *texture = &other->model.materials[i / GR_SLOT_COUNT].textures[i % GR_SLOT_COUNT];
        if (*texture != GR_NONE) {
            gr_push(job->arena, &job->draft.recipes, other->recipes.items[*texture]);
            *texture = (int32_t)job->draft.recipes.count - 1;
        }
    }
}

bool gr_import_source(gr_compilation *job) {
    job->files->search = job->settings->textures.search;
    job->correction = gr_transform_identity();
    return gr_import_like_source(job, job->settings->source, &job->draft) && gr_omit_selection(job);
}
