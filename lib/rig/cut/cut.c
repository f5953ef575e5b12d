// The method is that of World of Tanks Blitz: take the track's contour from its side view, divide that into
// links, and cut one link out of the bottom run. There an artist guides each step; here they are
// measured. stages.h lists them.
#include "rig/cut/clip.h"

// Shares of the track's length.
static const float DEFAULT_PITCH = 0.04f;
static const float PAINTED_PITCH = 0.24f; // a thin slice of a picture would repeat as streaks
static const float LONGEST_SEGMENT = 0.025f;
static const float THINNEST_BELT = 0.0005f; // anything thinner is a ribbon
static const float SAME_LENGTH = 0.03f;
static const float SCULPTED_STRAY = 0.02f;
static const float STRAY = 0.007f; // from the source, so that another way to cut may do better

static const float SAME_COUNT = 0.15f; // of the links of two like tracks

// A segment is also no longer than this share of the track's height, so that it can round the end wheels.
static const float LONGEST_SEGMENT_OF_HEIGHT = 0.14f;

// What stands this much farther inside a sculpted belt's contour than its tread does outside is not the belt.
static const float SHREDS = 1.5f;

// In tiles: about a texel, and a jump that is plain to see.
static const float FAINTEST_UV_SEAM = 0.001f;
static const float PLAIN_UV_SEAM = 0.04f;

static const float AS_STRAIGHT = 0.995f; // of another stretch's chord

enum { CONTOUR_STRIDE = 4 };

static uint32_t links_of_length(const gr_contour *contour, float pitch) {
    return (uint32_t)gr_clamp(contour->length / pitch + 0.5f, GR_MIN_LINKS, GR_MAX_LINKS);
}

// Decides whether the link bends, and in how many steps at its greatest `length`. Loose links are rigid
// unless a repeat is several shoes, or is to be stretched.
static void choose_segments(const gr_cutting *cutting, bool loose_links, uint32_t shoes, bool stretched,
                            float length, gr_track *track) {
    gr_choice bends = cutting->input->hints->bends;
    bool found = !loose_links || shoes > 1 || stretched;
    track->bends = bends == GR_CHOICE_UNSET ? found : bends == GR_CHOICE_YES;
    if (!track->bends || (loose_links && found)) {
        track->segments = track->bends ? shoes : 1;
        return;
    }
    float longest = gr_min(LONGEST_SEGMENT * cutting->length,
                           LONGEST_SEGMENT_OF_HEIGHT * gr_aabb_size(cutting->bounds).y);
    track->segments = (uint32_t)gr_clamp(ceilf(length / longest), 1.0f, GR_MAX_SEGMENTS);
}

static gr_track_kind kind_of(const gr_cutting *cutting, const gr_survey *survey, bool loose_links) {
    if (cutting->solid) {
        return GR_TRACK_SOLID;
    }
    if (loose_links) {
        return GR_TRACK_LINKS;
    }
    bool thick = gr_survey_mean(survey, survey->spread) > 0.5f * THINNEST_BELT * cutting->length;
    return thick ? GR_TRACK_BELT : GR_TRACK_RIBBON;
}

static gr_link_faces use_given_link(const gr_cutting *cutting, const gr_contour *contour, gr_track *track) {
    float pitch = 0.0f;
    gr_link_faces link = gr_adopt_link(cutting, &pitch);
    if (link.count == 0) {
        return link;
    }
    uint32_t given = cutting->input->hints->links;
    track->link_count = given ? given : links_of_length(contour, pitch);
    track->pitch_source = GR_PITCH_GIVEN;
    track->pitch = contour->length / (float)track->link_count;
    choose_segments(cutting, true, 1, false, track->pitch, track);
    return gr_fit_link(cutting, link, pitch, track);
}

static float chord_of(const gr_contour *contour, gr_stretch stretch) {
    return gr_distance2(gr_loop_point(contour, stretch.start),
                        gr_loop_point(contour, stretch.start + stretch.length));
}

// A stretch may lie across a place where the artist's tiles start afresh. One beside it is then cut instead,
// unless that reaches round a corner.
static gr_link_faces avoid_break(const gr_cutting *cutting, const gr_contour *contour,
                                 const gr_track_pieces *pieces, const gr_paint_survey *paint,
                                 gr_link_faces link, gr_stretch *stretch, gr_track *track) {
    static const float shifts[] = {0.25f, -0.25f, 0.5f, -0.5f, 1.0f, -1.0f};
    gr_stretch first = *stretch;
    for (size_t i = 0; i < GR_COUNT(shifts) && track->quality.uv_seam > PLAIN_UV_SEAM; i++) {
        gr_stretch moved = first;
        moved.start += shifts[i] * first.length;
        moved.mark += shifts[i] * first.length;
        if (chord_of(contour, moved) < AS_STRAIGHT * chord_of(contour, first)) {
            continue;
        }
        gr_track tried = *track;
        tried.quality = (gr_track_quality){0};
        gr_link_faces other = gr_cut_link(cutting, contour, pieces, moved, &tried);
        gr_close_seam(cutting, paint, other, &tried);
        if (other.count > 0 && tried.quality.uv_seam <= PLAIN_UV_SEAM &&
            tried.quality.seam <= track->quality.seam + THINNEST_BELT * cutting->length) {
            link = other;
            *stretch = moved;
            *track = tried;
        }
    }
    return link;
}

// Only paint with no repeat is mirrored.
static gr_link_faces cut_without_seam(const gr_cutting *cutting, const gr_contour *contour,
                                      const gr_track_pieces *pieces, const gr_paint_survey *paint,
                                      gr_stretch *stretch, gr_track *track) {
    gr_track halved = *track;
    halved.segments += track->segments % 2;
    stretch->mirrored = stretch->mirrored && track->bends;
    *track = stretch->mirrored ? halved : *track;
    gr_link_faces link = gr_cut_link(cutting, contour, pieces, *stretch, track);
    gr_close_seam(cutting, paint, link, track);
    if (track->pitch_source == GR_PITCH_UVS) {
        link = avoid_break(cutting, contour, pieces, paint, link, stretch, track);
    }
    if (track->quality.uv_seam <= FAINTEST_UV_SEAM || !track->bends || paint->repeating) {
        return link;
    }
    gr_link_faces symmetric = gr_cut_symmetric_link(cutting, contour, pieces, link, stretch, &halved);
    if (symmetric.count == 0) {
        return link;
    }
    *track = halved;
    gr_close_seam(cutting, paint, symmetric, track);
    return symmetric;
}

// A count that was only rounded may fall either way on two like tracks, and one of paint whose scale varies
// from run to run may be that of any run.
static uint32_t agree_with_twin(const gr_cutting *cutting, const gr_contour *contour, uint32_t count) {
    const gr_track *twin = cutting->input->twin;
    bool alike = twin && fabsf(twin->pitch * (float)twin->link_count / contour->length - 1.0f) < SAME_LENGTH;
    bool near =
        alike && fabsf((float)twin->link_count - (float)count) <= gr_max(SAME_COUNT * (float)count, 1.0f);
    return near || (alike && cutting->input->sculpted) ? twin->link_count : count;
}

// Finds the contour and the link. `phase` is the place on the contour where a link starts. A `plain`
// tread has no relief or pattern to show that it moves.
static gr_link_faces make_link(const gr_cutting *cutting, const gr_survey *survey, const gr_contour **contour,
                               float *phase, bool *plain, gr_track *track) {
    gr_track_pieces pieces = gr_gather_track_pieces(cutting);
    gr_rhythm rhythm = gr_find_rhythm(cutting, survey, &pieces, contour);
    *plain = rhythm.mark_count == 0 && !rhythm.paint.shows;
    bool loose_links = pieces.all_small && rhythm.source == GR_PITCH_PIECES;
    track->kind = kind_of(cutting, survey, loose_links);
    if (cutting->input->link.triangle_count > 0) {
        return use_given_link(cutting, *contour, track);
    }

    uint32_t given = cutting->input->hints->links;
    bool painted = rhythm.paint.wanders && cutting->input->way != GR_CUT_SHORT;
    uint32_t found =
        rhythm.source != GR_PITCH_DEFAULT
            ? (rhythm.count + rhythm.grouped / 2) / GR_MAX(rhythm.grouped, 1u)
            : links_of_length(*contour, (painted ? PAINTED_PITCH : DEFAULT_PITCH) * cutting->length);
    found = rhythm.mark_count == 0 || rhythm.grouped ? agree_with_twin(cutting, *contour, found) : found;
    track->link_count = given ? given : found;
    track->pitch_source = rhythm.source;
    track->pitch = (*contour)->length / (float)track->link_count;
    bool stretched = track->link_count == rhythm.count && gr_is_spaced_unevenly(cutting, *contour, &rhythm);
    float longest =
        stretched && rhythm.crowded ? gr_ranked_gap(cutting, &rhythm, 1.0f) * (*contour)->step : track->pitch;
    choose_segments(cutting, loose_links, rhythm.shoes, stretched, longest, track);

    gr_stretch stretch = gr_choose_stretch(cutting, *contour, survey, &pieces, &rhythm, track->link_count);
    gr_link_faces link = cut_without_seam(cutting, *contour, &pieces, &rhythm.paint, &stretch, track);
    *phase = gr_space_links(cutting, *contour, &rhythm, stretch, track);
    if (rhythm.source == GR_PITCH_UVS || rhythm.source == GR_PITCH_DEFAULT) {
        gr_level_normals(link);
    }
    track->pitch_source = given ? GR_PITCH_GIVEN : rhythm.source;
    return link;
}

// Cuts the shreds of its wheels from a sculpted link.
static void shave_shreds(const gr_cutting *cutting, gr_link_faces *link) {
    float tread = 0.0f;
    for (uint32_t i = 0; i < 3 * link->count; i++) {
        tread = gr_min(tread, link->items[i / 3].corners[i % 3].position.y);
    }
    if (tread < 0.0f) {
        gr_keep_faces_ahead(cutting->scratch, link,
                            gr_knife_across(gr_v2(0.0f, -SHREDS * tread), gr_v2(0.0f, -1.0f)));
    }
}

// The chain is a little shorter than the contour, or whatever hints made it. The link is scaled to match.
static void fit_link_to_chain(gr_link_faces link, float phase_in_turns, gr_track *track) {
    float length = 0.0f;
    for (uint32_t i = 0; i < track->point_count; i++) {
        length +=
            gr_distance2(track->points[i].position, track->points[(i + 1) % track->point_count].position);
    }
    float pitch = length / (float)track->link_count;
    for (uint32_t i = 0; i < 3 * link.count; i++) {
        float *z = &link.items[i / 3].corners[i % 3].position.z;
        *z = *z / track->pitch * pitch;
    }
    track->pitch = pitch;
    track->phase = (phase_in_turns - floorf(phase_in_turns)) * length;
}

// The source's extent, and that of any run that it lacks.
static gr_vec3 track_size(const gr_cutting *cutting, const gr_contour *contour, const gr_track *track) {
    gr_aabb bounds = gr_aabb_add(cutting->bounds, gr_from_side_view(contour->min, track->x));
    gr_vec3 size = gr_aabb_size(gr_aabb_add(bounds, gr_from_side_view(contour->max, track->x)));
    return gr_v3(size.z, size.y, size.x);
}

static gr_outline thin_out(gr_arena *arena, const gr_contour *contour) {
    gr_outline polygon = {gr_new(arena, gr_vec2, GR_STATIONS / CONTOUR_STRIDE), GR_STATIONS / CONTOUR_STRIDE};
    for (uint32_t i = 0; i < polygon.count; i++) {
        polygon.points[i] = contour->points[i * CONTOUR_STRIDE];
    }
    return polygon;
}

static void suggest_other_ways(const gr_cutting *cutting, gr_cut_track *cut) {
    const gr_track *track = &cut->track;
    // A sculpt is rough however it is cut.
    float stray = (cutting->input->sculpted ? SCULPTED_STRAY : STRAY) * cutting->length;
    bool strays = gr_max(track->quality.to_source, track->quality.from_source) > stray;
    bool has_relief = track->pitch_source == GR_PITCH_RELIEF || track->pitch_source == GR_PITCH_PIECES;
    cut->worth_trying[GR_CUT_WHOLE] = strays && cutting->shape.doubtful && cutting->shape.guarded;
    cut->worth_trying[GR_CUT_GUARDED] =
        strays && cutting->shape.doubtful && !cutting->shape.guarded && !has_relief;
    cut->worth_trying[GR_CUT_TRIMMED] =
        strays && (cutting->solid ? cutting->shape.ledged : gr_find_spurs(cutting) != NULL);
    cut->worth_trying[GR_CUT_FILLED] = strays && track->kind == GR_TRACK_BELT &&
                                       cutting->input->wheel_count == 0 && cutting->input->grain == 0.0f;
    cut->worth_trying[GR_CUT_SMOOTH] = strays && has_relief && track->kind != GR_TRACK_LINKS;
    cut->worth_trying[GR_CUT_SHORT] = (strays || track->quality.seam > STRAY * cutting->length) &&
                                      !has_relief && track->pitch > 2.0f * DEFAULT_PITCH * cutting->length;
}

static bool cut_track(gr_cutting *cutting, gr_cut_track *cut, gr_diagnostics *diagnostics) {
    const gr_cut_input *input = cutting->input;
    gr_link_faces panels = {0};
    if (!gr_size_up(cutting, &panels)) {
        return gr_report_error(diagnostics, input->location,
                               "%s is flat, not a loop; pick the whole track under `tracks` in a rig file",
                               input->name);
    }

    gr_track *track = &cut->track;
    track->x = gr_aabb_center(cutting->bounds).x;
    float phase = 0.0f;
    bool plain = false;
    const gr_contour *contour = gr_trace_contour(cutting);
    const gr_survey *survey = gr_survey_track(cutting, contour);
    gr_link_faces link = make_link(cutting, survey, &contour, &phase, &plain, track);
    gr_skirts skirts = {0};
    if (cutting->solid && input->link.triangle_count == 0) {
        link = gr_shape_skirts(cutting, link, &skirts);
        contour = gr_blunt_contour(cutting, contour, skirts.hem - 0.5f * cutting->plan.belt);
    }
    if (input->sculpted && input->link.triangle_count == 0) {
        shave_shreds(cutting, &link);
    }
    gr_measure_belt(cutting, link, track);
    track->size = track_size(cutting, contour, track);

    gr_place_wheels(cutting, contour, cut);
    uint32_t first_station = gr_place_points(cutting, contour, track);
    if (cutting->solid) {
        if (plain) {
            gr_find_tips(cutting, survey->loop, contour, track);
        }
        gr_add_faces(cutting->scratch, &panels, gr_cut_panels(cutting, track, skirts));
        gr_limit_travel(cutting, track);
    }
    cut->panel_meshes = gr_weld_faces(cutting, panels, &cut->panel_mesh_count);
    if (!gr_apply_point_hints(cutting, track, diagnostics)) {
        return false;
    }
    gr_find_spans(cutting, track);
    if (!gr_apply_span_hints(cutting, track, diagnostics)) {
        return false;
    }

    fit_link_to_chain(link, (phase - (float)first_station) / GR_STATIONS, track);
    cut->link_meshes = gr_weld_faces(cutting, link, &cut->link_mesh_count);
    if (cut->link_mesh_count == 0) {
        return gr_report_error(diagnostics, input->location,
                               "no link with any surface could be made for %s; pick the whole track under "
                               "`tracks` in a rig file, or name a model of one link under `link`",
                               input->name);
    }
    if (input->link.triangle_count == 0) {
        gr_measure_rebuilt_track(cutting, survey, cut);
    }
    suggest_other_ways(cutting, cut);
    cut->contour = thin_out(cutting->arena, contour);
    gr_outline_source(cutting, cut);
    return true;
}

bool gr_cut(gr_arena *arena, const gr_cut_input *input, gr_cut_track *cut, gr_diagnostics *diagnostics) {
    *cut = (gr_cut_track){0};
    uint32_t links = input->hints->links;
    if (links != 0 && (links < GR_MIN_LINKS || links > GR_MAX_LINKS)) {
        return gr_report_error(diagnostics, input->hints->location,
                               "a track cannot have %u links; give %d to %d", links, GR_MIN_LINKS,
                               GR_MAX_LINKS);
    }
    gr_cutting cutting = {.arena = arena, .scratch = gr_arena_scratch(arena), .input = input};
    bool done = cut_track(&cutting, cut, diagnostics);
    gr_arena_destroy(cutting.scratch);
    return done;
}
