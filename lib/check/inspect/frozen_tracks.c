// Looks for tracks that were missed, wholly or for the most part, and anything else that the vehicle stands
// on.
#include "check/inspect/inspector.h"

// Of a track's height.
static const float ON_THE_GROUND = 0.04f;

// What stands on the ground is a track or a runner if it is this long, as a share of the tracks' length.
static const float SHORTEST_RUNNER = 0.25f;

// Seen from above, over the rectangle round the tracks.
static const float LARGEST_LOAD = 2.6f;

// Of a track's end, and of its side. Even deep skirts and fenders leave more of one or the other in sight.
static const float LEAST_MOVING_END = 0.16f;
static const float LEAST_MOVING_SIDE = 0.18f;

// Of its length. A lower one was sliced from something taller.
static const float LOWEST_TRACK = 0.18f;

// The cosine of a crease, and the share of a tread's height at its end that may be frozen.
static const float NO_CREASE = 0.94f;
static const float LONGEST_RUN_ON = 0.4f;
static const float SAME_COLOR = 0.12f; // of the way from black to white

enum { FEWEST_ROWS = 3 };

static bool stands(const gr_inspector *inspector, const gr_picture *view, uint32_t pixel) {
    return gr_shows_role(&inspector->rigged, view, pixel, GR_PART_BODY) &&
           gr_point_of_pixel(view, pixel).y <
               inspector->tracks.min.y + ON_THE_GROUND * gr_aabb_size(inspector->tracks).y;
}

// Marks where the body is on the ground. What has no underside shows only from the sides, and is drawn in.
static bool *mark_footprints(const gr_inspector *inspector, gr_picture *below) {
    bool *marks = gr_new(inspector->scratch, bool, gr_picture_size(below));
    for (uint32_t i = 0; i < gr_picture_size(below); i++) {
        marks[i] = stands(inspector, below, i);
    }
    for (const gr_picture *side = inspector->rigged_views; side <= &inspector->rigged_views[GR_FROM_RIGHT];
         side++) {
        for (uint32_t i = 0; i < gr_picture_size(side); i++) {
            if (stands(inspector, side, i)) {
                gr_vec3 point = gr_point_of_pixel(side, i);
                uint32_t pixel = gr_pixel_at(below, point);
                marks[pixel] = true;
                below->triangles[pixel] = side->triangles[i];
                below->depths[pixel] = gr_to_picture(below, point).z;
            }
        }
    }
    return marks;
}

// A track that was not found, or a floor. A blade rests on the ground too, but lies across the vehicle; and
// a low belly lies along its middle.
static void find_runners(const gr_inspector *inspector) {
    gr_vec3 size = gr_aabb_size(inspector->tracks);
    gr_picture views[2];
    gr_framing framing = inspector->rigged_views[0].framing;
    framing.pixel *= 3.0f;
    gr_draw_figure(inspector->scratch, &inspector->rigged, framing, 1, false, views);
    gr_picture *below = &views[0];
    const bool *standing = mark_footprints(inspector, below);
    float middle = gr_to_picture(below, gr_splat(0.0f)).y;
    gr_blots blots = gr_find_blots(inspector->scratch, below, standing, 2);
    for (uint32_t i = 0; i < blots.count; i++) {
        gr_vec2 extent = gr_scale2(gr_sub2(blots.items[i].max, blots.items[i].min), framing.pixel);
        bool floor = extent.x > 0.9f * size.z && extent.y > 0.9f * size.x;
        bool sideways = (blots.items[i].min.y > middle) == (blots.items[i].max.y > middle);
        if (floor || (sideways && extent.x > SHORTEST_RUNNER * size.z && extent.x > extent.y)) {
            uint32_t pixel = blots.items[i].middle;
            gr_flaw flaw = gr_flaw_on(&inspector->rigged, (uint32_t)below->triangles[pixel],
                                      gr_point_of_pixel(below, pixel), 0.5f * extent.x);
            gr_note_flaw(inspector->notebook, GR_CHECK_LEFTOVERS, flaw,
                         "\"%s\" lies on the ground at %s, and would be dragged along; %s in a rig file",
                         flaw.where, gr_name_place(inspector->notebook, flaw.position),
                         floor ? "if it is a floor, pick it under `omit`"
                               : "if it is a track, add it to `tracks`");
        }
    }
}

// If tracks with no tyres to help them carry a far larger hull, the real ones were missed.
static void find_overload(const gr_inspector *inspector) {
    const gr_picture *above = &inspector->rigged_views[GR_FROM_ABOVE];
    gr_vec3 size = gr_aabb_size(inspector->tracks);
    float area = 0.0f;
    for (uint32_t i = 0; i < gr_picture_size(above); i++) {
        area += above->triangles[i] != GR_NONE ? above->framing.pixel * above->framing.pixel : 0.0f;
    }
    if (area > LARGEST_LOAD * size.x * size.z && inspector->rig->tyre_count == 0) {
        gr_flaw flaw = {.where = "",
                        .value = 1.0f,
                        .position = gr_aabb_center(inspector->tracks),
                        .radius = 0.5f * size.z};
        gr_note_flaw(
            inspector->notebook, GR_CHECK_LEFTOVERS, flaw,
            "the body covers %.1f times the ground between the tracks, so others must be frozen; pick "
            "them all under `tracks` in a rig file",
            (double)(area / (size.x * size.z)));
    }
}

// The area in one view of the links on one side. From the side, their wheels count too.
static float moving_area(const gr_inspector *inspector, gr_viewpoint from, const gr_track *track) {
    const gr_picture *view = &inspector->rigged_views[from];
    uint32_t count = 0;
    for (uint32_t i = 0; i < gr_picture_size(view); i++) {
        const gr_part *part = gr_part_of_pixel(&inspector->rigged, view, i);
        count += part && (from <= GR_FROM_RIGHT ? part->track != GR_NONE : part->role == GR_PART_LINK) &&
                 gr_outside_of(&inspector->rig->tracks[part->track]) == gr_outside_of(track);
    }
    return (float)count * view->framing.pixel * view->framing.pixel;
}

static void find_strip(const gr_inspector *inspector, const gr_seen_track *seen) {
    const gr_track *track = seen->track;
    float end =
        gr_max(moving_area(inspector, GR_FROM_FRONT, track), moving_area(inspector, GR_FROM_BEHIND, track));
    float height = gr_max(track->size.y, LOWEST_TRACK * track->size.x);
    if (end < LEAST_MOVING_END * height * track->size.z &&
        moving_area(inspector, gr_outside_of(track), track) <
            LEAST_MOVING_SIDE * height * gr_aabb_size(inspector->tracks).z) {
        gr_flaw flaw = {.where = seen->name,
                        .value = 1.0f,
                        .position = gr_aabb_center(seen->box),
                        .radius = 0.5f * track->size.y};
        gr_note_flaw(
            inspector->notebook, GR_CHECK_LEFTOVERS, flaw,
            "only a strip of %s moves, and its ends and side stay frozen; model the belt apart from its "
            "guard, or pick just the belt under `tracks` in a rig file",
            seen->name);
    }
}

// Whether the source's surface goes on from one pixel to the one above, with no step, crease or change of
// paint.
static bool runs_on(const gr_inspector *inspector, const gr_picture *view, uint32_t pixel) {
    uint32_t above = pixel + view->width;
    if (view->triangles[pixel] == GR_NONE || view->triangles[above] == GR_NONE) {
        return false;
    }
    const gr_figure *source = &inspector->source;
    gr_vec3 normal = gr_normal_of_pixel(source, view, pixel);
    gr_vec3 step = gr_sub(gr_point_of_pixel(view, above), gr_point_of_pixel(view, pixel));
    gr_spot spots[2] = {gr_spot_of_pixel(source, view, pixel), gr_spot_of_pixel(source, view, above)};
    gr_paint_source paint = inspector->comparison->paint;
    return normal.y < 0.0f && gr_dot(normal, gr_normal_of_pixel(source, view, above)) > NO_CREASE &&
           fabsf(gr_dot(normal, step)) < 0.5f * view->framing.pixel &&
           spots[0].mesh->material == spots[1].mesh->material &&
           gr_color_difference(gr_spot_color(spots[0], paint), gr_spot_color(spots[1], paint)) < SAME_COLOR;
}

// Whether a pixel of an end view shows a pod, and not the hull: just inboard of the lane, all is farther off.
static bool stands_out(const gr_picture *view, const gr_track *track, uint32_t pixel) {
    gr_vec3 beside = gr_point_of_pixel(view, pixel);
    beside.x = track->x - copysignf(0.8f * track->size.z, track->x);
    return view->depths[gr_pixel_at(view, beside)] > view->depths[pixel] + 2.0f;
}

// The links stop partway up the end of a pod, at a line that the source does not have.
static void find_frozen_end(const gr_inspector *inspector, const gr_seen_track *seen, gr_viewpoint from) {
    const gr_picture *rigged = &inspector->rigged_views[from];
    const gr_track *track = seen->track;
    uint32_t least = UINT32_MAX;
    uint32_t top = 0;
    for (int line = -1; line <= 1; line++) {
        top =
            gr_pixel_at(rigged, gr_v3(track->x + 0.25f * (float)line * track->size.z, seen->box.max.y, 0.0f));
        while (top >= rigged->width && !gr_shows_role(&inspector->rigged, rigged, top, GR_PART_LINK)) {
            top -= rigged->width;
        }
        uint32_t rows = 0;
        for (; top + rigged->width < gr_picture_size(rigged) &&
               gr_shows_role(&inspector->rigged, rigged, top + rigged->width, GR_PART_BODY) &&
               runs_on(inspector, &inspector->source_views[from], top) &&
               stands_out(rigged, track, top + rigged->width);
             top += rigged->width) {
            rows++;
        }
        least = GR_MIN(least, rows);
    }
    float frozen = (float)least * rigged->framing.pixel;
    if (least >= FEWEST_ROWS &&
        frozen > LONGEST_RUN_ON * (gr_point_of_pixel(rigged, top).y - seen->box.min.y)) {
        gr_flaw flaw = gr_flaw_on(&inspector->rigged, (uint32_t)rigged->triangles[top],
                                  gr_point_of_pixel(rigged, top), 0.5f * frozen);
        gr_note_flaw(
            inspector->notebook, GR_CHECK_LEFTOVERS, flaw,
            "the tread of %s goes on up its end at %s, and stays frozen there; model the track apart from "
            "\"%s\"",
            seen->name, gr_name_place(inspector->notebook, flaw.position), flaw.where);
    }
}

void gr_find_frozen_tracks(const gr_inspector *inspector) {
    // A lone track is a part of some machine, and stands on nothing.
    if (inspector->rig->track_count < 2) {
        return;
    }
    find_runners(inspector);
    find_overload(inspector);
    for (uint32_t i = 0; i < inspector->rig->track_count; i++) {
        find_strip(inspector, &inspector->seen[i]);
        if (inspector->rig->tracks[i].kind == GR_TRACK_SOLID) {
            find_frozen_end(inspector, &inspector->seen[i], GR_FROM_FRONT);
            find_frozen_end(inspector, &inspector->seen[i], GR_FROM_BEHIND);
        }
    }
}
