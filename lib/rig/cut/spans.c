// The chain's spans, and what a rig file says about them and about its points.
#include "rig/cut/stages.h"

#include "base/polygon.h"
#include "base/text.h"

// How near a hint must be to what it means, as shares of the track's length.
static const float POINT_REACH = 0.02f;
static const float SPAN_REACH = 0.05f;

// A span that hangs by more than this share of its length was modelled so, and keeps that as its slack.
static const float MODELLED_SAG = 0.01f;

static const float DEFAULT_SPEED = 6.0f;

enum { LISTED = 3 };

// The things that a hint might mean: where each is, and how far from the hint.
typedef struct candidate {
    gr_vec2 position;
    float distance;
} candidate;

typedef struct matcher {
    const gr_cutting *cutting;
    gr_diagnostics *diagnostics;
    gr_location location;
    gr_vec2 at;
} matcher;

static uint32_t nearest_candidate(const candidate *candidates, uint32_t count) {
    uint32_t best = 0;
    for (uint32_t i = 1; i < count; i++) {
        best = candidates[i].distance < candidates[best].distance ? i : best;
    }
    return best;
}

// The nearest within reach; or GR_NONE, after an error that lists what is near.
static int32_t match(const matcher *hint, const char *noun, candidate *candidates, uint32_t count,
                     float reach) {
    uint32_t best = nearest_candidate(candidates, count);
    if (count > 0 && candidates[best].distance <= reach * hint->cutting->length) {
        return (int32_t)best;
    }
    gr_text list = {.arena = hint->cutting->scratch};
    for (uint32_t i = 0; i < GR_MIN(count, (uint32_t)LISTED); i++) {
        candidate *next = &candidates[nearest_candidate(candidates, count)];
        gr_text_format(&list, "%s[%.3f, %.3f]", i ? ", " : "the nearest are at ", (double)next->position.x,
                       (double)next->position.y);
        next->distance = FLT_MAX;
    }
    gr_report(hint->diagnostics, GR_SEVERITY_ERROR, hint->location, "%s has no %s at [%g, %g]; %s",
              hint->cutting->input->name, noun, (double)hint->at.x, (double)hint->at.y,
              count ? gr_text_string(&list) : "it has none at all, so free some points first");
    return GR_NONE;
}

static int32_t match_point(const matcher *hint, const gr_track *track) {
    candidate *candidates = gr_new(hint->cutting->scratch, candidate, track->point_count);
    for (uint32_t i = 0; i < track->point_count; i++) {
        candidates[i] =
            (candidate){track->points[i].position, gr_distance2(track->points[i].position, hint->at)};
    }
    return match(hint, "chain point", candidates, track->point_count, POINT_REACH);
}

static int32_t match_wheel(const matcher *hint, const gr_track *track) {
    candidate *candidates = gr_new(hint->cutting->scratch, candidate, track->wheel_count);
    for (uint32_t i = 0; i < track->wheel_count; i++) {
        gr_vec2 center = gr_to_side_view(track->wheels[i].center);
        candidates[i] = (candidate){center, gr_distance2(center, hint->at) - 0.5f * track->wheels[i].radius};
    }
    return match(hint, "wheel", candidates, track->wheel_count, POINT_REACH);
}

static gr_vec2 point_at(const gr_track *track, uint32_t index) {
    return track->points[index % track->point_count].position;
}

// Puts a free point into the nearest edge.
static int32_t insert_point(gr_arena *arena, gr_track *track, gr_vec2 position) {
    uint32_t edge = 0;
    for (uint32_t i = 1; i < track->point_count; i++) {
        if (gr_distance_to_segment(position, point_at(track, i), point_at(track, i + 1)) <
            gr_distance_to_segment(position, point_at(track, edge), point_at(track, edge + 1))) {
            edge = i;
        }
    }
    gr_chain_point *points = gr_new(arena, gr_chain_point, track->point_count + 1);
    for (uint32_t i = 0; i < track->point_count; i++) {
        points[i + (i > edge)] = track->points[i];
    }
    points[edge + 1] = (gr_chain_point){position, GR_NONE};
    track->points = points;
    track->point_count++;
    return (int32_t)edge + 1;
}

static float distance_to_chain(const gr_track *track, gr_vec2 at) {
    float distance = FLT_MAX;
    for (uint32_t i = 0; i < track->point_count; i++) {
        distance = gr_min(distance, gr_distance_to_segment(at, point_at(track, i), point_at(track, i + 1)));
    }
    return distance;
}

// Whether a place lies on the chain, but at none of its points.
static bool is_between_points(const matcher *hint, const gr_track *track) {
    float reach = POINT_REACH * hint->cutting->length;
    bool at_point = false;
    for (uint32_t i = 0; i < track->point_count; i++) {
        at_point |= gr_distance2(hint->at, point_at(track, i)) <= reach;
    }
    return !at_point && distance_to_chain(track, hint->at) <= reach;
}

static bool apply_point_hint(matcher *hint, const gr_point_hint *given, gr_track *track) {
    bool lost = gr_places_may_be_stale(hint->cutting->input->hints) && is_between_points(hint, track);
    int32_t index =
        given->add || lost ? insert_point(hint->cutting->arena, track, given->at) : match_point(hint, track);
    if (index == GR_NONE) {
        return false;
    }
    gr_chain_point *point = &track->points[index];
    if (given->move_to) {
        point->position = *given->move_to;
    }
    if (given->attach) {
        hint->at = *given->attach;
        point->wheel = match_wheel(hint, track);
        return point->wheel != GR_NONE;
    }
    if (given->free) {
        point->wheel = GR_NONE;
    }
    return true;
}

bool gr_apply_point_hints(const gr_cutting *cutting, gr_track *track, gr_diagnostics *diagnostics) {
    const gr_cut_input *input = cutting->input;
    bool applied = true;
    for (uint32_t i = 0; i < input->hints->points.count; i++) {
        const gr_point_hint *given = &input->hints->points.items[i];
        matcher hint = {cutting, diagnostics, given->location, given->at};
        if (gr_side_includes(given->side, input->index, input->count)) {
            applied = apply_point_hint(&hint, given, track) && applied;
        }
    }
    uint32_t attached = 0;
    for (uint32_t i = 0; i < track->point_count; i++) {
        attached += track->points[i].wheel != GR_NONE;
    }
    if (applied && attached < 2) {
        return gr_report_error(diagnostics, input->location,
                               "nothing holds the chain of %s; leave at least two points attached",
                               input->name);
    }
    return applied;
}

static gr_span describe_span(const gr_cutting *cutting, const gr_track *track, uint32_t first,
                             uint32_t count) {
    gr_vec2 from = point_at(track, first + track->point_count - 1);
    gr_vec2 chord = gr_sub2(point_at(track, first + count), from);
    float sag = 0.0f;
    for (uint32_t i = first; i < first + count; i++) {
        sag = gr_max(sag, gr_cross2(chord, gr_sub2(point_at(track, i), from)) /
                              gr_max(gr_dot2(chord, chord), FLT_MIN));
    }
    bool on_top = chord.x < -fabsf(chord.y);
    // A solid track's side plates would show above a slack run, and a voxel belt would leave its hull.
    bool hugs = track->kind == GR_TRACK_SOLID || cutting->input->grain > 0.0f;
    float unmodelled_sag = hugs && on_top ? 0.0f : -1.0f;
    return (gr_span){
        .first_point = first,
        .point_count = count,
        .sag = on_top && cutting->input->grain == 0.0f && sag > MODELLED_SAG ? gr_min(sag, 0.5f)
                                                                             : unmodelled_sag,
        .drape = on_top,
        .strength = 1.0f,
        .speed = DEFAULT_SPEED,
    };
}

void gr_find_spans(const gr_cutting *cutting, gr_track *track) {
    uint32_t total = track->point_count;
    GR_ARRAY(gr_span) spans = {0};
    for (uint32_t i = 0; i < total; i++) {
        if (track->points[i].wheel == GR_NONE && track->points[(i + total - 1) % total].wheel != GR_NONE) {
            uint32_t count = 1;
            while (track->points[(i + count) % total].wheel == GR_NONE) {
                count++;
            }
            gr_push(cutting->arena, &spans, describe_span(cutting, track, i, count));
        }
    }
    track->spans = spans.items;
    track->span_count = spans.count;
}

// `gone` is set, in place of an error, for a stale place where the chain has no free run.
static int32_t match_span(const matcher *hint, const gr_track *track, bool *gone) {
    candidate *candidates = gr_new(hint->cutting->scratch, candidate, track->span_count);
    for (uint32_t i = 0; i < track->span_count; i++) {
        const gr_span *span = &track->spans[i];
        candidates[i] = (candidate){point_at(track, span->first_point + span->point_count / 2), FLT_MAX};
        for (uint32_t edge = 0; edge <= span->point_count; edge++) {
            uint32_t end = span->first_point + edge + track->point_count;
            float distance = gr_distance_to_segment(hint->at, point_at(track, end - 1), point_at(track, end));
            candidates[i].distance = gr_min(candidates[i].distance, distance);
        }
    }
    float reach = SPAN_REACH * hint->cutting->length;
    const gr_rig_hints *hints = hint->cutting->input->hints;
    bool stale = gr_is_place_of_old_chain(hints, gr_aabb_grow(hint->cutting->input->box, reach), hint->at) ||
                 (gr_places_may_be_stale(hints) && distance_to_chain(track, hint->at) <= reach);
    *gone = stale && (track->span_count == 0 ||
                      candidates[nearest_candidate(candidates, track->span_count)].distance > reach);
    return *gone ? GR_NONE : match(hint, "span", candidates, track->span_count, SPAN_REACH);
}

bool gr_apply_span_hints(const gr_cutting *cutting, gr_track *track, gr_diagnostics *diagnostics) {
    const gr_cut_input *input = cutting->input;
    bool applied = true;
    for (uint32_t i = 0; i < input->hints->spans.count; i++) {
        const gr_span_hint *given = &input->hints->spans.items[i];
        if (!gr_side_includes(given->side, input->index, input->count)) {
            continue;
        }
        bool gone = false;
        int32_t index =
            match_span(&(matcher){cutting, diagnostics, given->location, given->at}, track, &gone);
        if (gone) {
            gr_report_warning(diagnostics, given->location,
                              "%s has no free span at [%g, %g], so this is left out; delete it, or give a "
                              "place that grouser rig prints",
                              input->name, (double)given->at.x, (double)given->at.y);
        }
        if (index == GR_NONE) {
            applied &= gone;
            continue;
        }
        gr_span *span = &track->spans[index];
        span->sag = given->sag ? *given->sag : span->sag;
        span->strength = given->strength ? *given->strength : span->strength;
        span->speed = given->speed ? *given->speed : span->speed;
        span->drape = given->drape == GR_CHOICE_UNSET ? span->drape : given->drape == GR_CHOICE_YES;
    }
    return applied;
}
