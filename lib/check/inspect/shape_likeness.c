// Compares the pictures of the source with those of the rig.
//
// A link never lies exactly on its repeat in the source, so a pixel may match any depth between the least and
// the most that the other picture has nearby. That forgives a shift, but not a crack, however thin.
#include "check/inspect/inspector.h"

// In pixels.
enum { SHIFT = 2, BLOT_REACH = 6, LONGEST_SLIDE = 16 };
static const float DEPTH_SLACK = 3.0f;

// In percent of the side of a track: a blot that is only noise, and what no artist would let pass.
static const float SLIGHT = 0.25f;
static const float GRAVE_LOSS = 5.0f;
static const float GRAVE_CHANGE = 20.0f;

// One link stands for a belt that may be thicker or wider in places. The eye minds that far less than a hole.
static const float WEIGHT_OF_RESHAPING = 0.25f;
static const float WEIGHT_OF_OVERLAY = 0.5f;

// Shares of a track's height: how far a link reaches from its chain, and how far its edge is expected to go
// round.
static const float BELT_REACH = 0.25f;
static const float BELT_EDGE = 0.07f;

// A corner is sharp if the chain turns by more than this, a cosine, within this share of the track's length
// each way. So much of its tip may be rounded off.
static const float SHARP_CORNER = 0.7f;
static const float CORNER_REACH = 0.04f;
static const float CORNER_TIP = 0.025f;

// Of the way from black to white.
static const float COLOR_SLACK = 0.25f;

// The cosine of the steepest part of a ground run.
static const float GROUND_RUN = 0.9f;

enum { BLOTS_A_VIEW = 3, SHORTEST_ROW = 6 };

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

typedef enum difference { LOST, ADDED, REPAINTED, OVERLAID, RESHAPED } difference;

// The largest few blots of a view are each noted with the area of them all, since many small gaps are as
// plain as one large one.
static void note_blots(const gr_inspector *inspector, gr_viewpoint from, const bool *marked,
                       difference kind) {
    static const char *const words[][2] = {
        [LOST] = {"is lost or see-through",
                  "if that is no part of a track, pick it under `body` in a rig file"},
        [ADDED] = {"has more than the source has",
                   "model the whole track, or pick just that under `tracks` in a rig file"},
        [REPAINTED] = {"has paint on its side that goes round with the belt",
                       "give it less `travel_up` in a rig file, or model a belt round it"},
        [OVERLAID] = {"has links running over its surface",
                      "pick just the real tracks under `tracks` in a rig file"},
        [RESHAPED] = {"has another section than the links that replace it",
                      "model the track alike all round, and its fender apart"},
    };
    const gr_figure *figure = kind == ADDED || kind == RESHAPED ? &inspector->rigged : &inspector->source;
    const gr_picture *picture =
        figure == &inspector->rigged ? &inspector->rigged_views[from] : &inspector->source_views[from];
    gr_vec3 size = gr_aabb_size(inspector->tracks);
    float pixel = picture->framing.pixel;
    float percent = (kind == RESHAPED   ? WEIGHT_OF_RESHAPING
                     : kind == OVERLAID ? WEIGHT_OF_OVERLAY
                                        : 1.0f) *
                    100.0f * pixel * pixel / (size.y * size.z);
    gr_blots blots = gr_find_blots(inspector->scratch, picture, marked, BLOT_REACH);
    uint32_t count = 0;
    float total = 0.0f;
    for (; count < blots.count && percent * (float)blots.items[count].area > SLIGHT; count++) {
        total += percent * (float)blots.items[count].area;
    }
    for (const gr_blot *blot = blots.items;
         blot && blot < blots.items + GR_MIN(count, (uint32_t)BLOTS_A_VIEW); blot++) {
        gr_flaw flaw = {.where = gr_figure_node_name(figure, (uint32_t)picture->triangles[blot->middle]),
                        .value = total,
                        .position = gr_point_of_pixel(picture, blot->middle),
                        .radius = 0.5f * pixel * gr_distance2(blot->min, blot->max),
                        .grave = total > (kind == LOST || kind == RESHAPED ? GRAVE_LOSS : GRAVE_CHANGE)};
        gr_note_flaw(inspector->notebook, GR_CHECK_LIKENESS, flaw, "seen from %s, \"%s\" %s at %s; %s",
                     gr_name_viewpoint(from), flaw.where, words[kind][0],
                     gr_name_place(inspector->notebook, flaw.position), words[kind][1]);
    }
}

// How much farther from the eye than a point a picture's surface is there, in pixels.
static float depth_behind(const gr_picture *picture, gr_vec3 point) {
    float depth = gr_to_picture(picture, point).z;
    return picture->depths[gr_pixel_at(picture, point)] - (picture->from % 2 ? -depth : depth);
}

// Whether a point that only one picture shows is just out of phase: within half a link along the chain, the
// other picture has the like, and this one does not.
static bool is_out_of_phase(const gr_picture *with, const gr_picture *without, gr_vec3 point, gr_vec2 along,
                            float pitch) {
    float pixel = with->framing.pixel;
    int32_t reach = (int32_t)gr_min(0.5f * pitch / pixel + 1.0f, LONGEST_SLIDE);
    float deep = gr_clamp(0.4f * fabsf(depth_behind(without, point)), 0.5f * DEPTH_SLACK, DEPTH_SLACK);
    bool like = false;
    bool gap = false;
    for (int32_t step = -reach; step <= reach; step++) {
        gr_vec3 slid = gr_add_scaled(point, gr_from_side_view(along, 0.0f), (float)step * pixel);
        like = like || depth_behind(without, slid) < DEPTH_SLACK;
        gap = gap || fabsf(depth_behind(with, slid)) > deep;
    }
    return like && gap;
}

bool gr_is_on_rounded_corner(const gr_seen_track *seen, gr_vec3 point) {
    gr_loop_offset offset = gr_offset_from_loop(seen->chain, gr_to_side_view(point));
    int32_t reach = (int32_t)(CORNER_REACH * seen->track->size.x / seen->chain->step);
    float bend = gr_dot2(seen->chain->along[gr_station((int32_t)offset.station - reach)],
                         seen->chain->along[gr_station((int32_t)offset.station + reach)]);
    return bend < SHARP_CORNER && offset.depth < 0.0f &&
           -offset.depth < seen->track->outer + CORNER_TIP * seen->track->size.x;
}

// Whether the source shows anything within a voxel of a point.
static bool fills_step(const gr_picture *source, float grain, gr_vec3 point) {
    bool near = false;
    for (int i = 0; i < 9 && !near; i++) {
        int up = i / 3 - 1;
        gr_vec3 beside = gr_add_scaled(point, gr_v3(0.0f, (float)up, (float)(i % 3 - 1)), GR_STEP * grain);
        near = depth_behind(source, beside) < DEPTH_SLACK;
    }
    return near;
}

static bool lacks_ground_run(const gr_seen_track *seen, gr_loop_offset offset) {
    bool bare = offset.along.x > GROUND_RUN;
    for (int line = 0; line < GR_TREAD_LINES; line++) {
        bare = bare && !seen->source->spots[line][offset.station].mesh;
    }
    return bare;
}

// A link may be out of phase with the source's. It is meant to look different where it is a model of its own,
// or fills in a ground run that the artist left out because it would never be seen.
static bool is_forgiven(const gr_inspector *inspector, gr_viewpoint from, uint32_t pixel, difference kind) {
    const gr_picture *source = &inspector->source_views[from];
    const gr_picture *rigged = &inspector->rigged_views[from];
    gr_vec3 point = gr_point_of_pixel(kind == LOST ? source : rigged, pixel);
    for (const gr_seen_track *seen = inspector->seen; seen < inspector->seen + inspector->rig->track_count;
         seen++) {
        const gr_track *track = seen->track;
        if (fabsf(point.x - track->x) > 0.6f * track->size.z) {
            continue;
        }
        if (gr_is_on_step(seen, point) && (kind == LOST || fills_step(source, seen->grain, point))) {
            return true;
        }
        gr_loop_offset offset = gr_offset_from_loop(seen->chain, gr_to_side_view(point));
        // A solid's side shows its outline even if it has no floor.
        bool outlined = track->kind == GR_TRACK_SOLID && from <= GR_FROM_RIGHT;
        bool bare = kind == ADDED && !outlined && lacks_ground_run(seen, offset);
        // A belt that is a little askew loses a sliver along its edge.
        float outside =
            gr_max(seen->link.min.x - (point.x - track->x), point.x - track->x - seen->link.max.x);
        bool sliver =
            kind == LOST && from > GR_FROM_RIGHT && outside > 0.0f && outside < SHIFT * source->framing.pixel;
        if (fabsf(offset.depth) < BELT_REACH * track->size.y &&
            (bare || sliver || (kind == LOST && gr_is_on_rounded_corner(seen, point)) ||
             inspector->comparison->link_is_given ||
             is_out_of_phase(kind == LOST ? source : rigged, kind == LOST ? rigged : source, point,
                             offset.along, track->pitch))) {
            return true;
        }
    }
    return false;
}

// The rim of a dished solid may be thicker in places than its one link, and the floor of the dish then shows.
static bool shows_dish(const gr_inspector *inspector, gr_viewpoint from, uint32_t pixel) {
    gr_vec3 was = gr_point_of_pixel(&inspector->source_views[from], pixel);
    gr_vec3 is = gr_point_of_pixel(&inspector->rigged_views[from], pixel);
    for (const gr_seen_track *seen = inspector->seen; seen < inspector->seen + inspector->rig->track_count;
         seen++) {
        if (seen->track->kind == GR_TRACK_SOLID && gr_aabb_contains(seen->box, gr_aabb_between(is, is)) &&
            fabsf(is.x - was.x) < 0.75f * seen->track->size.z &&
            gr_offset_from_loop(seen->chain, gr_to_side_view(was)).depth < BELT_REACH * seen->track->size.y) {
            return true;
        }
    }
    return false;
}

// Whether the rig shows a link there, and what differs is within the belt.
static bool is_reshaped(const gr_inspector *inspector, gr_viewpoint from, uint32_t pixel, difference kind) {
    const gr_picture *rigged = &inspector->rigged_views[from];
    const gr_part *part = gr_part_of_pixel(&inspector->rigged, rigged, pixel);
    if (part && kind == LOST && shows_dish(inspector, from, pixel)) {
        return true;
    }
    if (!part || part->role != GR_PART_LINK) {
        return false;
    }
    const gr_seen_track *seen = &inspector->seen[part->track];
    float reach = BELT_REACH * seen->track->size.y;
    gr_vec3 point = gr_point_of_pixel(rigged, pixel);
    float sunk =
        (rigged->depths[pixel] - inspector->source_views[from].depths[pixel]) * rigged->framing.pixel;
    gr_loop_offset offset = gr_offset_from_loop(seen->chain, gr_to_side_view(point));
    bool bridged =
        seen->track->kind == GR_TRACK_SOLID && from <= GR_FROM_RIGHT && lacks_ground_run(seen, offset);
    return kind == LOST ? sunk < reach : offset.depth < reach && !bridged;
}

// What is added inside the source shows only where that is open, or inside out, and is no fault of the rig's.
static bool is_inside_source(const gr_inspector *inspector, gr_viewpoint from, uint32_t pixel, float depth,
                             gr_picture unculled[2]) {
    if (!unculled->depths) {
        gr_draw_figure(inspector->scratch, &inspector->source, inspector->source_views[from].framing,
                       (int)from / 2, false, unculled);
    }
    return unculled[from % 2].depths[pixel] <= depth;
}

static void compare_views(const gr_inspector *inspector, gr_viewpoint from, gr_picture unculled[2]) {
    const gr_picture *source = &inspector->source_views[from];
    const gr_picture *rigged = &inspector->rigged_views[from];
    uint32_t count = gr_picture_size(source);
    bool *marks[RESHAPED + 1];
    for (int kind = LOST; kind <= RESHAPED; kind++) {
        marks[kind] = gr_new(inspector->scratch, bool, count);
    }
    for (uint32_t i = 0; (i = gr_next_difference(source, rigged, i, DEPTH_SLACK)) < count; i++) {
        float was = source->depths[i];
        float is = rigged->depths[i];
        difference kind = is > was ? LOST : ADDED;
        if ((compare_nearby(source, i, is) == 0 && compare_nearby(rigged, i, was) == 0) ||
            is_forgiven(inspector, from, i, kind)) {
            continue;
        }
        if (kind == LOST || !is_inside_source(inspector, from, i, is + DEPTH_SLACK, unculled)) {
            marks[is_reshaped(inspector, from, i, kind) ? RESHAPED : kind][i] = true;
        }
    }
    note_blots(inspector, from, marks[LOST], LOST);
    note_blots(inspector, from, marks[ADDED], ADDED);
    note_blots(inspector, from, marks[RESHAPED], RESHAPED);
}

// Links that lie flush with a surface of the hull have its shape, but the eye sees the hull crawl.
static void find_overlay(const gr_inspector *inspector, gr_viewpoint from, gr_picture unculled[2]) {
    const gr_picture *source = &inspector->source_views[from];
    const gr_picture *rigged = &inspector->rigged_views[from];
    const gr_picture *linkless = &inspector->linkless_views[from];
    bool *overlaid = gr_new(inspector->scratch, bool, gr_picture_size(source));
    for (uint32_t i = 0; i < gr_picture_size(source); i++) {
        overlaid[i] =
            rigged->triangles[i] != linkless->triangles[i] && linkless->triangles[i] != GR_NONE &&
            fabsf(linkless->depths[i] - source->depths[i]) < GR_SAME_DEPTH &&
            linkless->depths[i] - rigged->depths[i] < DEPTH_SLACK &&
            gr_figure_part(&inspector->rigged, (uint32_t)linkless->triangles[i])->role == GR_PART_BODY &&
            fabsf(gr_normal_of_pixel(&inspector->rigged, linkless, i).x) < 0.5f;
        overlaid[i] =
            overlaid[i] && !is_inside_source(inspector, from, i, source->depths[i] - GR_SAME_DEPTH, unculled);
    }
    note_blots(inspector, from, overlaid, OVERLAID);
}

// A belt's paint is compared along its tread. But a solid's links cover a band of its sides too.
static void compare_sides(const gr_inspector *inspector, gr_viewpoint from) {
    const gr_picture *source = &inspector->source_views[from];
    const gr_picture *rigged = &inspector->rigged_views[from];
    gr_paint_source paint = inspector->comparison->paint;
    bool *repainted = gr_new(inspector->scratch, bool, gr_picture_size(source));
    for (uint32_t i = 0; i < gr_picture_size(source); i++) {
        if (rigged->triangles[i] == GR_NONE || fabsf(rigged->depths[i] - source->depths[i]) > DEPTH_SLACK) {
            continue;
        }
        const gr_part *part = gr_figure_part(&inspector->rigged, (uint32_t)rigged->triangles[i]);
        if (part->role == GR_PART_LINK && inspector->rig->tracks[part->track].kind == GR_TRACK_SOLID) {
            gr_vec3 was = gr_spot_color(gr_spot_of_pixel(&inspector->source, source, i), paint);
            gr_vec3 is = gr_spot_color(gr_spot_of_pixel(&inspector->rigged, rigged, i), paint);
            repainted[i] = gr_color_difference(is, was) > COLOR_SLACK &&
                           gr_offset_from_loop(inspector->seen[part->track].chain,
                                               gr_to_side_view(gr_point_of_pixel(rigged, i)))
                                   .depth > BELT_EDGE * inspector->rig->tracks[part->track].size.y;
        }
    }
    note_blots(inspector, from, repainted, REPAINTED);
}

static bool is_on_a_wheel(const gr_track *track, gr_vec3 point) {
    bool within = false;
    for (const gr_wheel *wheel = track->wheels; wheel < track->wheels + track->wheel_count; wheel++) {
        within |= wheel->modelled &&
                  gr_distance2(gr_to_side_view(point), gr_to_side_view(wheel->center)) <= wheel->radius;
    }
    return within;
}

// Teeth are too small to count by their area. But a row of things that are gone from where no link reaches is
// no shift of the belt.
static void find_lost_teeth(const gr_inspector *inspector, int32_t index) {
    const gr_seen_track *seen = &inspector->seen[index];
    gr_viewpoint from = gr_outside_of(seen->track);
    const gr_picture *source = &inspector->source_views[from];
    float reach = seen->link.max.y + source->framing.pixel;
    bool *lost = gr_new(inspector->scratch, bool, gr_picture_size(source));
    for (uint32_t i = 0; i < gr_picture_size(source); i++) {
        if (inspector->rigged_views[from].depths[i] - source->depths[i] > DEPTH_SLACK) {
            gr_vec3 point = gr_point_of_pixel(source, i);
            gr_loop_offset offset = gr_offset_from_loop(seen->chain, gr_to_side_view(point));
            lost[i] = offset.depth > reach && offset.depth < BELT_REACH * seen->track->size.y &&
                      fabsf(point.x - seen->track->x) < 0.4f * seen->track->size.z &&
                      !is_on_a_wheel(seen->track, point);
        }
    }
    gr_blots teeth = gr_find_blots(inspector->scratch, source, lost, 1);
    if (teeth.count >= SHORTEST_ROW) {
        gr_flaw flaw = {.where = seen->name,
                        .value = SLIGHT * (float)teeth.count,
                        .position = gr_point_of_pixel(source, teeth.items->middle)};
        gr_note_flaw(
            inspector->notebook, GR_CHECK_LIKENESS, flaw,
            "%s has lost %u teeth, as at %s; space them evenly round it, or pick them under `body` in a "
            "rig file",
            seen->name, teeth.count, gr_name_place(inspector->notebook, flaw.position));
    }
}

void gr_inspect_shape(const gr_inspector *inspector) {
    gr_picture unculled[GR_VIEWPOINTS] = {0}; // of the source; drawn if they are needed
    for (gr_viewpoint from = 0; from < GR_VIEWPOINTS; from++) {
        compare_views(inspector, from, &unculled[from - from % 2]);
    }
    for (gr_viewpoint from = GR_FROM_BELOW; from <= GR_FROM_BEHIND; from++) {
        find_overlay(inspector, from, &unculled[from - from % 2]);
    }
    compare_sides(inspector, GR_FROM_LEFT);
    compare_sides(inspector, GR_FROM_RIGHT);
    for (uint32_t i = 0; i < inspector->rig->track_count && !inspector->comparison->link_is_given; i++) {
        find_lost_teeth(inspector, (int32_t)i);
    }
}
