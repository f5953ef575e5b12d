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
static const float LEAST_MOVING_END = 0.2f;
static const float LEAST_MOVING_SIDE = 0.25f;

static bool stands(const gr_inspector *inspector, const gr_picture *view, uint32_t pixel) {
    return view->triangles[pixel] != GR_NONE &&
           gr_figure_part(&inspector->rigged, (uint32_t)view->triangles[pixel])->role == GR_PART_BODY &&
           gr_point_of_pixel(view, pixel).y <
               inspector->tracks.min.y + ON_THE_GROUND * gr_aabb_size(inspector->tracks).y;
}

// Marks where the body is on the ground. What has no underside shows only from the sides, and is drawn in.
static bool *mark_footprints(const gr_inspector *inspector, gr_picture *below) {
    bool *marks = gr_new(inspector->scratch, bool, (size_t)below->width * below->height);
    for (uint32_t i = 0; i < below->width * below->height; i++) {
        marks[i] = stands(inspector, below, i);
    }
    for (const gr_picture *side = inspector->rigged_views; side <= &inspector->rigged_views[GR_FROM_RIGHT];
         side++) {
        for (uint32_t i = 0; i < side->width * side->height; i++) {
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
    for (uint32_t i = 0; i < above->width * above->height; i++) {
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
    if (end < LEAST_MOVING_END * track->size.y * track->size.z &&
        moving_area(inspector, gr_outside_of(track), track) <
            LEAST_MOVING_SIDE * track->size.y * gr_aabb_size(inspector->tracks).z) {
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

void gr_find_frozen_tracks(const gr_inspector *inspector) {
    // A lone track is a part of some machine, and stands on nothing.
    if (inspector->rig->track_count < 2) {
        return;
    }
    find_runners(inspector);
    find_overload(inspector);
    for (uint32_t i = 0; i < inspector->rig->track_count; i++) {
        find_strip(inspector, &inspector->seen[i]);
    }
}
