// Compares the pictures of the source with those of the rig.
//
// A link never lies exactly on its repeat in the source, so a pixel may match any depth between the least and
// the most that the other picture has nearby. That forgives a shift, but not a crack, however thin.
#include "check/inspect/inspector.h"

// In pixels.
enum { SHIFT = 2, BLOT_REACH = 6 };
static const float DEPTH_SLACK = 3.0f;

// In percent of the side of a track: what is not worth storing, and a loss that no artist would let pass.
static const float SLIGHT = 0.25f;
static const float GRAVE = 5.0f;

// How far a link reaches from its chain, as a share of the track's height.
static const float BELT_REACH = 0.25f;

// The cosine of the steepest part of a ground run.
static const float GROUND_RUN = 0.9f;

enum { BLOTS_A_VIEW = 3 };

static const char *const viewpoints[GR_VIEWPOINTS] = {"the left", "the right", "below",
                                                      "above",    "the front", "behind"};

// -1 if a depth is nearer than all that a picture has about a pixel, 1 if it is farther, and else 0.
static int compare_nearby(const gr_picture *picture, uint32_t pixel, float depth) {
    int32_t column = (int32_t)(pixel % picture->width);
    int32_t row = (int32_t)(pixel / picture->width);
    float least = FLT_MAX;
    float most = -FLT_MAX;
    for (int32_t y = GR_MAX(row - SHIFT, 0); y <= GR_MIN(row + SHIFT, (int32_t)picture->height - 1); y++) {
        const float *depths = &picture->depths[(size_t)y * picture->width];
        for (int32_t x = GR_MAX(column - SHIFT, 0); x <= GR_MIN(column + SHIFT, (int32_t)picture->width - 1);
             x++) {
            least = gr_min(least, depths[x]);
            most = gr_max(most, depths[x]);
        }
    }
    return (depth > most + DEPTH_SLACK) - (depth < least - DEPTH_SLACK);
}

static gr_flaw flaw_of_blot(const gr_inspector *inspector, const gr_figure *figure, const gr_picture *picture,
                            gr_blot blot) {
    gr_vec3 size = gr_aabb_size(inspector->tracks);
    float pixel = picture->framing.pixel;
    return (gr_flaw){.where = gr_figure_node_name(figure, (uint32_t)picture->triangles[blot.middle]),
                     .value = 100.0f * (float)blot.area * pixel * pixel / (size.y * size.z),
                     .position = gr_point_of_pixel(picture, blot.middle),
                     .radius = 0.5f * pixel * gr_distance2(blot.min, blot.max)};
}

static void note_losses(const gr_inspector *inspector, gr_viewpoint from, const bool *lost) {
    const gr_picture *source = &inspector->source_views[from];
    gr_blots blots = gr_find_blots(inspector->scratch, source, lost, BLOT_REACH);
    for (uint32_t i = 0; i < GR_MIN(blots.count, BLOTS_A_VIEW); i++) {
        gr_flaw flaw = flaw_of_blot(inspector, &inspector->source, source, blots.items[i]);
        flaw.grave = flaw.value > GRAVE;
        if (flaw.value > SLIGHT) {
            gr_note_flaw(inspector->notebook, GR_CHECK_LIKENESS, flaw,
                         "seen from %s, \"%s\" is lost or see-through at %s; if that is no part of a track, "
                         "pick it under `body` in a rig file",
                         viewpoints[from], flaw.where, gr_name_place(inspector->notebook, flaw.position));
        }
    }
}

static void note_additions(const gr_inspector *inspector, gr_viewpoint from, const bool *added) {
    const gr_picture *rigged = &inspector->rigged_views[from];
    gr_blots blots = gr_find_blots(inspector->scratch, rigged, added, BLOT_REACH);
    for (uint32_t i = 0; i < GR_MIN(blots.count, BLOTS_A_VIEW); i++) {
        gr_flaw flaw = flaw_of_blot(inspector, &inspector->rigged, rigged, blots.items[i]);
        if (flaw.value > SLIGHT) {
            gr_note_flaw(
                inspector->notebook, GR_CHECK_LIKENESS, flaw,
                "seen from %s, the rig adds to \"%s\" at %s, where the source has nothing; model the "
                "whole track, or pick just that under `tracks` in a rig file",
                viewpoints[from], flaw.where, gr_name_place(inspector->notebook, flaw.position));
        }
    }
}

// A link is meant to look different where it is a model of its own, or fills in a ground run that the artist
// left out because it would never be seen.
static bool is_meant(const gr_inspector *inspector, gr_vec3 point, bool added) {
    for (const gr_seen_track *seen = inspector->seen; seen < inspector->seen + inspector->rig->track_count;
         seen++) {
        const gr_track *track = seen->track;
        gr_loop_offset offset = gr_offset_from_loop(seen->chain, gr_to_side_view(point));
        if (fabsf(point.x - track->x) > 0.6f * track->size.z ||
            fabsf(offset.depth) > BELT_REACH * track->size.y) {
            continue;
        }
        bool bare = added && offset.along.x > GROUND_RUN;
        for (int line = 0; line < GR_TREAD_LINES; line++) {
            bare = bare && !seen->source->spots[line][offset.station].mesh;
        }
        if (bare || !gr_was_compared_with_source(track)) {
            return true;
        }
    }
    return false;
}

static void compare_views(const gr_inspector *inspector, gr_viewpoint from) {
    const gr_picture *source = &inspector->source_views[from];
    const gr_picture *rigged = &inspector->rigged_views[from];
    uint32_t count = source->width * source->height;
    bool *lost = gr_new(inspector->scratch, bool, count);
    bool *added = gr_new(inspector->scratch, bool, count);
    for (uint32_t i = 0; i < count; i++) {
        float was = source->depths[i];
        float is = rigged->depths[i];
        if (fabsf(is - was) > DEPTH_SLACK &&
            (compare_nearby(source, i, is) != 0 || compare_nearby(rigged, i, was) != 0)) {
            (is > was ? lost : added)[i] =
                !is_meant(inspector, gr_point_of_pixel(is > was ? source : rigged, i), is < was);
        }
    }
    note_losses(inspector, from, lost);
    note_additions(inspector, from, added);
}

void gr_inspect_shape(const gr_inspector *inspector) {
    for (gr_viewpoint from = 0; from < GR_VIEWPOINTS; from++) {
        compare_views(inspector, from);
    }
}
