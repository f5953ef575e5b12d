// The first stage: reads the source.
#include "compile/stages.h"

#include "base/text.h"
#include "compile/layout.h"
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

gr_mat3 gr_adjustment_of(const gr_model_settings *settings) {
    return gr_mat3_scale(gr_turn_up(up_vectors[settings->up]), settings->scale);
}

static void warn_of_lights_and_cameras(gr_compilation *job, const gr_source *source) {
    const uint32_t most_named = 8;
    gr_text names = {.arena = job->arena};
    uint32_t count = 0;
    for (uint32_t n = 0; n < source->nodes.count; n++) {
        const gr_source_node *node = &source->nodes.items[n];
        if ((node->camera || node->light) && ++count <= most_named) {
            gr_text_format(&names, "%s%s '%s'", count > 1 ? ", " : "", node->camera ? "camera" : "light",
                           node->name);
        }
    }
    if (count > most_named) {
        gr_text_format(&names, " and %u more", count - most_named);
    }
    if (count > 0) {
        gr_warn(job->diagnostics, GR_WARNING_LIGHTS_AND_CAMERAS, gr_in_file(source->path),
                "a model drops its %s; use it as a scene's layout, or export it without them", names.data);
    }
}

static bool read_source(gr_compilation *job, gr_arena *arena, const char *path, gr_source *source) {
    bool is_own = path == job->settings->source;
    if (is_own && job->settings->piece) {
        *source = gr_source_of_piece(arena, job->settings->piece);
    } else if (!job->decoders->model(arena, job->files, path, source, job->diagnostics)) {
        return false;
    } else if (is_own) {
        warn_of_lights_and_cameras(job, source);
    }
    return true;
}

bool gr_import_like_source(gr_compilation *job, const char *path, gr_draft *draft) {
    gr_mat3 adjust = gr_adjustment_of(job->settings);
    gr_arena *scratch = gr_arena_scratch(job->arena);
    gr_source source;
    bool ok = read_source(job, scratch, path, &source);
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
