#include "check/inspect/inspector.h"

// Of a track's height: how far outside its belt the source's tread may lie.
static const float TREAD_REACH = 0.06f;

// What each check at rest that warns or fails leaves of `sure`.
static const float SURE_AFTER_WARNING = 0.65f;
static const float SURE_AFTER_FAILURE = 0.3f;

// Rounding may move this many pixels across the edges of triangles.
enum { STRAY_PIXELS = 16 };

struct gr_gear_record {
    gr_flaws flaws;
    gr_track *tracks;
    gr_picture views[GR_SQUARE_VIEWPOINTS];
};

static void add_to_tread(gr_tread *tread, const gr_figure *figure, uint32_t part) {
    const gr_mesh *mesh = &figure->model->meshes[figure->model->lods[0].parts[part].mesh];
    for (uint32_t t = figure->first_triangles[part], own = 0; t < figure->first_triangles[part + 1]; t++) {
        gr_vec3 corners[3];
        gr_figure_corners(figure, t, corners);
        gr_add_to_tread(tread, corners, mesh, own);
        own = own + 1 < mesh->triangle_count ? own + 1 : 0;
    }
}

static gr_aabb box_of_link(const gr_model *model, int32_t track) {
    gr_aabb box = gr_aabb_around(gr_splat(0.0f), gr_splat(0.0f));
    for (const gr_part *part = model->lods->parts; part < model->lods->parts + model->lods->part_count;
         part++) {
        const gr_mesh *mesh = &model->meshes[part->mesh];
        for (uint32_t i = 0; part->role == GR_PART_LINK && part->track == track && i < mesh->vertex_count;
             i++) {
            box = gr_aabb_add(box, mesh->positions[i]);
        }
    }
    return box;
}

static gr_seen_track see_track(const gr_inspector *self, int32_t index) {
    const gr_track *track = &self->rig->tracks[index];
    return (gr_seen_track){
        .track = track,
        .name = gr_name_track(self->notebook->arena, self->rig, index),
        .box = gr_box_of_track(track),
        .grain = gr_see_grain(&self->source, gr_box_of_track(track)),
        .link = box_of_link(self->rigged.model, index),
        .chain = gr_make_loop(self->scratch, gr_outline_of_chain(self->scratch, track), GR_STATIONS / 256)};
}

// The source's tread is what lies round the chain there and is gone from the rest of the rig: not a fender
// above the belt, nor a wheel between two links.
static void unroll_treads(const gr_inspector *self, int32_t index) {
    const gr_track *track = self->seen[index].track;
    const gr_contour *chain = self->seen[index].chain;
    float reach = track->outer + TREAD_REACH * track->size.y;
    gr_tread *source = gr_start_tread(self->scratch, chain, track->x, track->size.z, reach);
    gr_tread *links = gr_start_tread(self->scratch, chain, track->x, track->size.z, reach);
    gr_tread *rest = gr_start_tread(self->scratch, chain, track->x, track->size.z, reach);
    for (uint32_t i = 0; i < self->source.model->lods[0].part_count; i++) {
        add_to_tread(source, &self->source, i);
    }
    const gr_lod *level = &self->rigged.model->lods[0];
    for (uint32_t i = 0; i < level->part_count; i++) {
        if (level->parts[i].role != GR_PART_LINK || level->parts[i].track == index) {
            add_to_tread(level->parts[i].role == GR_PART_LINK ? links : rest, &self->rigged, i);
        }
    }
    for (int line = 0; line < GR_TREAD_LINES; line++) {
        for (uint32_t i = 0; i < GR_STATIONS; i++) {
            if (rest->spots[line][i].mesh &&
                fabsf(rest->ranks[line][i] - source->ranks[line][i]) < 0.01f * reach) {
                source->spots[line][i].mesh = NULL;
            }
        }
    }
    self->seen[index].source = source;
    self->seen[index].rigged = links;
}

static gr_inspector start_inspector(gr_notebook *notebook, gr_arena *scratch,
                                    const gr_comparison *comparison) {
    const gr_rig *rig = comparison->rigged->rig;
    gr_transform to_rig = gr_transform_inverse(rig->frame);
    gr_inspector self = {
        .notebook = notebook,
        .scratch = scratch,
        .comparison = comparison,
        .rig = rig,
        .tracks = gr_box_of_tracks(rig),
        .seen = gr_new(scratch, gr_seen_track, rig->track_count),
        .source =
            gr_make_figure(scratch, comparison->source, gr_transform_mul(to_rig, comparison->correction)),
        .rigged = gr_make_figure(scratch, comparison->rigged, to_rig),
    };
    for (uint32_t i = 0; i < rig->track_count; i++) {
        self.seen[i] = see_track(&self, (int32_t)i);
    }
    return self;
}

static float blame_of(const gr_check_result *result) {
    float excess = result->value / (result->limit > 0.0f ? result->limit : 0.5f);
    return sqrtf(gr_min(excess, 1e4f)) / 2.0f + (result->outcome == GR_FAIL ? 1.0f : 0.0f);
}

// Holds the flaws, and the rig's other measures at rest, against their limits.
static gr_inspection weigh(gr_arena *arena, gr_arena *scratch, const gr_model *rigged, gr_track *tracks,
                           gr_flaws flaws) {
    gr_rig rig = *rigged->rig;
    rig.tracks = tracks;
    gr_model model = *rigged;
    model.rig = &rig;
    model.flaws = flaws.items;
    model.flaw_count = flaws.count;
    model.inspected = true;
    gr_verdict verdict = {.arena = arena};
    gr_judge judge = {&verdict, scratch, "", &model};
    gr_check_joints(&judge);
    gr_check_rig_at_rest(&judge);

    gr_inspection inspection = {.flaws = flaws, .tracks = tracks, .sure = 1.0f, .sound = true};
    for (uint32_t i = 0; i < verdict.results.count; i++) {
        const gr_check_result *result = &verdict.results.items[i];
        if (result->outcome >= GR_WARN) {
            inspection.sure *= result->outcome == GR_WARN ? SURE_AFTER_WARNING : SURE_AFTER_FAILURE;
            gr_push(arena, &inspection.doubts, result->message);
        }
        bool of_gear = result->check >= GR_CHECK_LIKENESS && result->check <= GR_CHECK_WHEEL_FIT;
        if (of_gear || result->outcome == GR_FAIL) {
            inspection.sound = inspection.sound && result->outcome < GR_WARN;
            inspection.failed |= result->outcome == GR_FAIL;
            inspection.blame += blame_of(result);
        }
    }
    return inspection;
}

// Returns the rig's tracks, measured.
static gr_track *inspect_gear(gr_inspector *self) {
    const gr_rig *rig = self->rig;
    for (uint32_t i = 0; i < rig->track_count; i++) {
        unroll_treads(self, (int32_t)i);
    }
    gr_track *tracks = gr_copy(self->notebook->arena, gr_track, rig->tracks, rig->track_count);
    gr_measure_source_distances(self, tracks);
    gr_inspect_shape(self);
    for (uint32_t i = 0; i < rig->track_count; i++) {
        gr_measure_seams(self, i, &tracks[i].quality);
        if (!self->comparison->link_is_given) {
            gr_inspect_tread(self, &self->seen[i]);
            gr_find_lost_paint(self, &self->seen[i]);
            gr_inspect_relief(self, &self->seen[i]);
        }
    }
    gr_still_body body = gr_weld_still_body(self->scratch, &self->rigged);
    gr_find_frozen_wheels(self, &body);
    gr_find_frozen_pieces(self, &body);
    gr_find_frozen_tracks(self);
    gr_inspect_wheels(self);
    return tracks;
}

gr_inspection gr_inspect_gear(gr_arena *arena, const gr_comparison *comparison) {
    gr_arena *scratch = gr_arena_scratch(arena);
    gr_notebook notebook = {
        .arena = arena, .model = comparison->rigged, .frame = comparison->rigged->rig->frame};
    gr_inspector inspector = start_inspector(&notebook, scratch, comparison);
    gr_draw_views(&inspector, 0, GR_VIEWPOINTS);
    gr_gear_record *record = gr_new(arena, gr_gear_record, 1);
    record->tracks = inspect_gear(&inspector);
    record->flaws = notebook.flaws;
    for (int from = 0; from < GR_SQUARE_VIEWPOINTS; from += 2) {
        gr_copy_pictures(arena, &inspector.rigged_views[from], &record->views[from]);
    }
    gr_inspection inspection = weigh(arena, scratch, comparison->rigged, record->tracks, notebook.flaws);
    inspection.record = record;
    gr_arena_destroy(scratch);
    return inspection;
}

static bool looks_as_recorded(const gr_inspector *self, const gr_gear_record *record) {
    uint32_t changed = 0;
    for (int from = 0; from < GR_SQUARE_VIEWPOINTS; from++) {
        const gr_picture *was = &record->views[from];
        const gr_picture *is = &self->rigged_views[from];
        if (is->width != was->width || is->height != was->height) {
            return false;
        }
        for (uint32_t i = 0; (i = gr_next_difference(was, is, i, 1.0f)) < gr_picture_size(is); i++) {
            changed++;
        }
    }
    return changed <= STRAY_PIXELS;
}

static gr_track *recall_or_inspect_gear(gr_inspector *self) {
    const gr_gear_record *record = self->comparison->earlier;
    gr_draw_views(self, 0, record ? GR_SQUARE_VIEWPOINTS : GR_VIEWPOINTS);
    if (record && looks_as_recorded(self, record)) {
        for (uint32_t i = 0; i < record->flaws.count; i++) {
            gr_push(self->notebook->arena, &self->notebook->flaws, record->flaws.items[i]);
        }
        return record->tracks;
    }
    if (record) {
        gr_draw_views(self, GR_SQUARE_VIEWPOINTS, GR_VIEWPOINTS);
    }
    return inspect_gear(self);
}

gr_inspection gr_inspect_rig(gr_arena *arena, const gr_comparison *comparison) {
    gr_arena *scratch = gr_arena_scratch(arena);
    gr_notebook notebook = {
        .arena = arena, .model = comparison->rigged, .frame = comparison->rigged->rig->frame};
    gr_inspector inspector = start_inspector(&notebook, scratch, comparison);
    gr_track *tracks = recall_or_inspect_gear(&inspector);
    gr_sweep_gear(&inspector);
    gr_inspect_front(&inspector);
    gr_find_missing_joints(&inspector);
    gr_sweep_joints(&notebook, &inspector.rigged);
    gr_inspection inspection = weigh(arena, scratch, comparison->rigged, tracks, notebook.flaws);
    gr_arena_destroy(scratch);
    return inspection;
}

gr_flaws gr_inspect_joints(gr_arena *arena, const gr_model *model) {
    gr_notebook notebook = {
        .arena = arena, .model = model, .frame = model->rig ? model->rig->frame : gr_transform_identity()};
    if (model->joint_count > 0) {
        gr_arena *scratch = gr_arena_scratch(arena);
        gr_figure figure = gr_make_figure(scratch, model, gr_transform_inverse(notebook.frame));
        gr_sweep_joints(&notebook, &figure);
        gr_arena_destroy(scratch);
    }
    return notebook.flaws;
}
