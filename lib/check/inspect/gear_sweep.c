// Runs the tracks and moves the wheels through their travel, and asks what an eye would see go wrong:
//
//   tears    a wheel shows its inside as it turns, because it was cut out or modelled only in part
//   pokes    the belt or a wheel comes up through a fender
//   sinks    the ground run goes into something that stays, and vanishes
//   swings   a cover on the outside of a frame swings as if it were the arm of the wheel behind that
//   drops    wheels slide off a bogie that holds their hubs and stays
//   opens    a solid track's side parts from its belt
#include "check/inspect/inspector.h"

#include <grouser/vehicle.h>

#include "base/polygon.h"

// Pixels along the tracks.
static const float RESOLUTION = 160.0f;

// Of the wheels' travel. Only a blow takes them to the very end.
static const float USUAL_TRAVEL = 0.8f;

// Radians, of the average wheel: far enough to bring its top round to the ground.
static const float TURN = 2.5f;

// Shares of a wheel's disc, and of a track's side.
static const float WIDEST_TEAR = 0.12f;
static const float WIDEST_POKE = 0.04f;
static const float WIDEST_GAP = 0.02f;

// Of a track's width and length. A hull that is sunk into its tracks covers only their inner edges.
static const float SINKING_WIDTH = 0.6f;
static const float SINKING_LENGTH = 0.1f;

// Of what shows of the arms.
static const float COVER = 0.75f;

enum { FEWEST_PIXELS = 12, FACE_PROBES = 12, FEWEST_DROPPED = 3 };

// A figure and its views, which are drawn when they are first needed. They show both sides of each triangle,
// since a back that shows is a hole.
typedef struct stance {
    gr_posed_figure posed;
    gr_sketch sketch;
    gr_picture views[GR_VIEWPOINTS];
} stance;

typedef struct sweep {
    const gr_inspector *inspector;
    gr_arena *scratch;
    gr_framing framing;
    const bool *moves;   // of each triangle
    stance *body, *rest; // the first is only a backdrop for the others
} sweep;

static stance *take_stance(const sweep *self, gr_posed_figure posed, const bool *triangles) {
    stance *taken = gr_new(self->scratch, stance, 1);
    taken->posed = posed;
    taken->sketch = gr_sketch_triangles(self->scratch, &posed.figure, triangles, false);
    return taken;
}

// NULL if the rig cannot be driven, which the course reports.
static stance *strike_pose(const sweep *self, gr_gear_pose pose) {
    gr_posed_figure posed;
    bool ok = gr_pose_gear(self->scratch, &self->inspector->rigged, pose, &posed);
    return ok ? take_stance(self, posed, self->moves) : NULL;
}

static const gr_picture *view_of(const sweep *self, stance *in, gr_viewpoint from) {
    gr_viewpoint first = from - from % 2;
    gr_picture *backdrops = &self->body->views[first];
    if (!backdrops->depths) {
        gr_blank_pictures(self->scratch, self->framing, (int)first / 2, backdrops);
        gr_draw_sketch(self->scratch, &self->body->sketch, backdrops);
    }
    if (!in->views[first].depths) {
        gr_copy_pictures(self->scratch, backdrops, &in->views[first]);
        gr_draw_sketch(self->scratch, &in->sketch, &in->views[first]);
    }
    return &in->views[from];
}

static float pixels_in(const sweep *self, float area) {
    return area / (self->framing.pixel * self->framing.pixel);
}

static gr_flaw flaw_at(const sweep *self, const gr_picture *view, const bool *marks) {
    gr_blot blot = gr_find_blots(self->scratch, view, marks, 2).items[0];
    return gr_flaw_on(&self->inspector->rigged, (uint32_t)view->triangles[blot.middle],
                      gr_point_of_pixel(view, blot.middle),
                      0.5f * self->framing.pixel * gr_distance2(blot.min, blot.max));
}

// How many pixels show a wheel.
typedef struct tally {
    int32_t fronts, backs;
} tally;

// Of each wheel of each track, in the slanted views that see both faces of the wheels on each side.
static tally **count_sides(const sweep *self, stance *in) {
    static const gr_viewpoint viewpoints[] = {GR_SQUARE_VIEWPOINTS, GR_SQUARE_VIEWPOINTS + 1,
                                              GR_VIEWPOINTS - 2, GR_VIEWPOINTS - 1};
    const gr_rig *rig = self->inspector->rig;
    tally **tallies = gr_new(self->scratch, tally *, rig->track_count);
    for (uint32_t t = 0; t < rig->track_count; t++) {
        tallies[t] = gr_new(self->scratch, tally, rig->tracks[t].wheel_count);
    }
    for (size_t k = 0; k < GR_COUNT(viewpoints); k++) {
        const gr_picture *view = view_of(self, in, viewpoints[k]);
        for (uint32_t i = 0; i < gr_picture_size(view); i++) {
            const gr_part *part = gr_part_of_pixel(&in->posed.figure, view, i);
            if (part && part->role == GR_PART_WHEEL) {
                tally *own = &tallies[part->track][part->wheel];
                ++*(gr_shows_back(&in->posed.figure, view, i) ? &own->backs : &own->fronts);
            }
        }
    }
    return tallies;
}

// A wheel that has no inner face, or is inside out, shows no less of its front at one angle than at another.
static void find_tears(const sweep *self, stance *turned) {
    const gr_rig *rig = self->inspector->rig;
    tally *const *before = count_sides(self, self->rest);
    tally *const *after = count_sides(self, turned);
    for (uint32_t t = 0; t < rig->track_count; t++) {
        for (uint32_t i = 0; i < rig->tracks[t].wheel_count; i++) {
            const gr_wheel *wheel = &rig->tracks[t].wheels[i];
            float disc = pixels_in(self, GR_PI * wheel->radius * wheel->radius);
            int32_t torn =
                GR_MIN(after[t][i].backs - before[t][i].backs, before[t][i].fronts - after[t][i].fronts);
            if ((float)torn > WIDEST_TEAR * disc + FEWEST_PIXELS) {
                const char *name =
                    gr_name_wheel(self->inspector->notebook->arena, rig, (int32_t)t, (int32_t)i);
                gr_note_flaw(
                    self->inspector->notebook, GR_CHECK_GEAR_SWEEP,
                    (gr_flaw){
                        .where = name, .value = 1.0f, .position = wheel->center, .radius = wheel->radius},
                    "%s tears open as it turns; model the whole wheel as a closed piece", name);
            }
        }
    }
}

// What a wheel shows through the gaps between links is no fender: that lies above the belt at rest.
static void find_pokes(const sweep *self, stance *raised) {
    const gr_inspector *inspector = self->inspector;
    const gr_picture *was = view_of(self, self->rest, GR_FROM_ABOVE);
    const gr_picture *is = view_of(self, raised, GR_FROM_ABOVE);
    bool *marks = gr_new(self->scratch, bool, gr_picture_size(was));
    uint32_t count = 0;
    for (uint32_t i = 0; (i = gr_next_difference(was, is, i, GR_SAME_DEPTH)) < gr_picture_size(was); i++) {
        const gr_part *covered = gr_part_of_pixel(&inspector->rigged, was, i);
        const gr_part *risen = gr_part_of_pixel(&inspector->rigged, is, i);
        if (covered && covered->role == GR_PART_BODY && risen->track != GR_NONE) {
            const gr_track *track = &inspector->rig->tracks[risen->track];
            gr_outline chain = raised->posed.chains[risen->track];
            gr_vec2 point = gr_to_side_view(gr_point_of_pixel(was, i));
            marks[i] = (was->depths[i] - is->depths[i]) * self->framing.pixel < 0.25f * track->size.y &&
                       gr_depth_in_loop(chain.points, chain.count, point) > -track->outer &&
                       gr_offset_from_loop(inspector->seen[risen->track].chain, point).depth < 0.0f;
            count += marks[i];
        }
    }
    gr_vec3 size = gr_aabb_size(inspector->tracks);
    if ((float)count > WIDEST_POKE * pixels_in(self, size.y * size.z)) {
        gr_flaw flaw = flaw_at(self, was, marks);
        gr_note_flaw(
            inspector->notebook, GR_CHECK_GEAR_SWEEP, flaw,
            "over a bump, the track comes up through \"%s\" at %s; give it less `travel_up` in a rig file",
            flaw.where, gr_name_place(inspector->notebook, flaw.position));
    }
}

static void find_sinking(const sweep *self, stance *raised, int32_t index, float rise) {
    const gr_inspector *inspector = self->inspector;
    const gr_track *track = &inspector->rig->tracks[index];
    const gr_picture *was = view_of(self, self->rest, GR_FROM_BELOW);
    const gr_picture *is = view_of(self, raised, GR_FROM_BELOW);
    float pixel = self->framing.pixel;
    bool *marks = gr_new(self->scratch, bool, gr_picture_size(was));
    uint32_t *widths = gr_new(self->scratch, uint32_t, was->width);
    uint32_t columns = 0;
    uint32_t wide = (uint32_t)(SINKING_WIDTH * track->size.z / pixel) + 1;
    for (uint32_t i = 0; (i = gr_next_difference(was, is, i, GR_SAME_DEPTH)) < gr_picture_size(was); i++) {
        const gr_part *link = gr_part_of_pixel(&inspector->rigged, was, i);
        const gr_part *cover = gr_part_of_pixel(&inspector->rigged, is, i);
        marks[i] = link && link->role == GR_PART_LINK && link->track == index && cover &&
                   cover->role == GR_PART_BODY && (is->depths[i] - was->depths[i]) * pixel < rise;
        columns += marks[i] && ++widths[i % was->width] == wide;
    }
    if ((float)columns * pixel > SINKING_LENGTH * track->size.x) {
        gr_flaw flaw = flaw_at(self, is, marks);
        gr_note_flaw(
            inspector->notebook, GR_CHECK_GEAR_SWEEP, flaw,
            "over a bump, %s sinks into \"%s\" at %s; in a rig file, pick that under `wheels` if it is "
            "one, or give the track less `travel_up`",
            inspector->seen[index].name, flaw.where, gr_name_place(inspector->notebook, flaw.position));
    }
}

// Whether a side view looks into a track's loop, or right through it.
static bool sees_into(const stance *in, const gr_track *track, const gr_picture *side, uint32_t pixel) {
    float inward = track->x < 0.0f ? 1.0f : -1.0f;
    return side->triangles[pixel] == GR_NONE ||
           inward * (gr_point_of_pixel(side, pixel).x - track->x) >
               0.5f * track->size.z + side->framing.pixel ||
           gr_shows_back(&in->posed.figure, side, pixel);
}

static uint32_t mark_gaps(const sweep *self, stance *in, int32_t index, bool *marks) {
    const gr_track *track = &self->inspector->rig->tracks[index];
    const gr_picture *side = view_of(self, in, gr_outside_of(track));
    gr_outline chain = in->posed.chains[index];
    uint32_t count = 0;
    gr_aabb near = gr_aabb_grow(self->inspector->seen[index].box, 0.25f * track->size.y);
    for (uint32_t i = 0; i < gr_picture_size(side); i++) {
        gr_vec2 place = gr_side_place_of_pixel(side, i);
        marks[i] = place.x > near.min.z && place.x < near.max.z && place.y < near.max.y &&
                   sees_into(in, track, side, i) &&
                   gr_depth_in_loop(chain.points, chain.count, place) > self->framing.pixel;
        count += marks[i];
    }
    return count;
}

static void find_gaps(const sweep *self, stance *lowered, int32_t index) {
    const gr_inspector *inspector = self->inspector;
    const gr_track *track = &inspector->rig->tracks[index];
    const gr_picture *side = view_of(self, lowered, gr_outside_of(track));
    bool *marks = gr_new(self->scratch, bool, gr_picture_size(side));
    float at_rest = (float)mark_gaps(self, self->rest, index, marks);
    float opened = (float)mark_gaps(self, lowered, index, marks) - at_rest;
    float area = pixels_in(self, track->size.x * track->size.y);
    // One that is open at rest is a belt with some filling.
    if (opened > WIDEST_GAP * area && at_rest < opened) {
        gr_blot blot = gr_find_blots(self->scratch, side, marks, 2).items[0];
        gr_flaw flaw = {.where = inspector->seen[index].name,
                        .value = 1.0f,
                        .position = gr_from_side_view(gr_side_place_of_pixel(side, blot.middle), track->x),
                        .radius = 0.5f * track->size.y};
        gr_note_flaw(inspector->notebook, GR_CHECK_GEAR_SWEEP, flaw,
                     "over a dip, the side of %s opens at %s; give it less `travel_down` in a rig file",
                     flaw.where, gr_name_place(inspector->notebook, flaw.position));
    }
}

// A real arm shows in front of its wheel or of the hull, and at most its pivot lies on a bracket.
static void find_covers(const sweep *self, int32_t index) {
    const gr_inspector *inspector = self->inspector;
    const gr_track *track = &inspector->rig->tracks[index];
    const gr_picture *side = view_of(self, self->rest, gr_outside_of(track));
    const gr_picture *behind = &self->body->views[side->from];
    float outward = track->x < 0.0f ? -1.0f : 1.0f;
    bool *marks = gr_new(self->scratch, bool, gr_picture_size(side));
    uint32_t shown = 0;
    uint32_t framed = 0;
    for (uint32_t i = 0; i < gr_picture_size(side); i++) {
        const gr_part *part = gr_part_of_pixel(&inspector->rigged, side, i);
        if (part && part->role == GR_PART_ARM && part->track == index) {
            const gr_wheel *wheel = &track->wheels[part->wheel];
            marks[i] = behind->triangles[i] != GR_NONE &&
                       outward * (gr_point_of_pixel(behind, i).x - wheel->center.x) > 0.5f * wheel->width;
            shown++;
            framed += marks[i];
        }
    }
    if (framed > FEWEST_PIXELS && (float)framed > COVER * (float)shown) {
        gr_flaw flaw = flaw_at(self, side, marks);
        gr_note_flaw(inspector->notebook, GR_CHECK_GEAR_SWEEP, flaw,
                     "a piece of \"%s\" at %s swings as an arm, though it lies on a frame that stays; "
                     "set `rigid: true` or `arms: none` in a rig file",
                     flaw.where, gr_name_place(inspector->notebook, flaw.position));
    }
}

// Whether the body covers a wheel's hub from outside, but leaves most of its face in sight, as no skirt does.
static bool is_held_by_body(const sweep *self, const gr_track *track, const gr_wheel *wheel) {
    const gr_figure *figure = &self->inspector->rigged;
    const gr_picture *side = view_of(self, self->rest, gr_outside_of(track));
    uint32_t hub = gr_pixel_at(side, wheel->center);
    if (!gr_shows_role(figure, side, hub, GR_PART_BODY) ||
        fabsf(gr_point_of_pixel(side, hub).x) < fabsf(wheel->center.x)) {
        return false;
    }
    uint32_t shown = 0;
    for (int i = 0; i < FACE_PROBES; i++) {
        float angle = 2.0f * GR_PI * (float)i / FACE_PROBES;
        gr_vec3 point =
            gr_add_scaled(wheel->center, gr_v3(0.0f, gr_sin(angle), gr_cos(angle)), 0.7f * wheel->radius);
        shown += gr_shows_role(figure, side, gr_pixel_at(side, point), GR_PART_WHEEL);
    }
    return 3 * shown >= 2 * FACE_PROBES;
}

static void find_dropped_wheels(const sweep *self, int32_t index) {
    const gr_inspector *inspector = self->inspector;
    const gr_track *track = &inspector->rig->tracks[index];
    gr_flaw flaw = {.where = inspector->seen[index].name, .value = 1.0f};
    uint32_t count = 0;
    for (const gr_wheel *wheel = track->wheels; wheel < track->wheels + track->wheel_count; wheel++) {
        if (wheel->modelled && wheel->travels && is_held_by_body(self, track, wheel)) {
            flaw.position = wheel->center;
            flaw.radius = wheel->radius;
            count++;
        }
    }
    if (count >= FEWEST_DROPPED) {
        gr_note_flaw(
            inspector->notebook, GR_CHECK_GEAR_SWEEP, flaw,
            "%u wheels of %s slide off bogies that stay frozen, as at %s; pick their arms under `arms` in a "
            "rig file, or set `rigid: true`",
            count, flaw.where, gr_name_place(inspector->notebook, flaw.position));
    }
}

// What all its wheels can do: `x` is the travel up and `y` the travel down. Both are 0 if none travels.
static gr_vec2 shared_travel(const gr_rig *rig) {
    gr_drive_settings defaults = gr_rig_drive_settings(rig);
    gr_vec2 least = gr_v2(FLT_MAX, FLT_MAX);
    for (const gr_track *track = rig->tracks; track < rig->tracks + rig->track_count; track++) {
        for (const gr_wheel *wheel = track->wheels; wheel < track->wheels + track->wheel_count; wheel++) {
            if (wheel->travels) {
                least.x = gr_min(least.x, wheel->travel_up > 0.0f ? wheel->travel_up : defaults.travel_up);
                least.y =
                    gr_min(least.y, wheel->travel_down > 0.0f ? wheel->travel_down : defaults.travel_down);
            }
        }
    }
    return least.x < FLT_MAX ? least : gr_v2(0.0f, 0.0f);
}

// Of the modelled wheels; 0 if there are none.
static float mean_radius(const gr_rig *rig) {
    float sum = 0.0f;
    float count = 0.0f;
    for (const gr_track *track = rig->tracks; track < rig->tracks + rig->track_count; track++) {
        for (const gr_wheel *wheel = track->wheels; wheel < track->wheels + track->wheel_count; wheel++) {
            sum += wheel->modelled ? wheel->radius : 0.0f;
            count += wheel->modelled ? 1.0f : 0.0f;
        }
    }
    return sum / gr_max(count, 1.0f);
}

static sweep start_sweep(const gr_inspector *inspector) {
    const gr_figure *figure = &inspector->rigged;
    gr_aabb near = gr_aabb_grow(inspector->tracks, 0.25f * gr_aabb_size(inspector->tracks).y);
    sweep self = {inspector, gr_arena_scratch(inspector->scratch),
                  .framing = gr_frame_vehicle(inspector->tracks, near, RESOLUTION)};
    bool *moves = gr_new(self.scratch, bool, figure->triangle_count);
    bool *stays = gr_new(self.scratch, bool, figure->triangle_count);
    for (uint32_t t = 0; t < figure->triangle_count; t++) {
        moves[t] = gr_figure_part(figure, t)->role != GR_PART_BODY;
        stays[t] = !moves[t];
    }
    gr_posed_figure at_rest = {*figure, gr_new(self.scratch, gr_outline, inspector->rig->track_count)};
    for (uint32_t i = 0; i < inspector->rig->track_count; i++) {
        at_rest.chains[i] = gr_outline_of_chain(self.scratch, &inspector->rig->tracks[i]);
    }
    self.moves = moves;
    self.body = take_stance(&self, at_rest, stays);
    self.rest = take_stance(&self, at_rest, moves);
    return self;
}

void gr_sweep_gear(const gr_inspector *inspector) {
    const gr_rig *rig = inspector->rig;
    if (rig->track_count < 2) {
        return; // it keeps its rest pose
    }
    sweep self = start_sweep(inspector);
    float run = TURN * mean_radius(rig);
    stance *turned = run > 0.0f ? strike_pose(&self, (gr_gear_pose){0.0f, run}) : NULL;
    if (turned) {
        find_tears(&self, turned);
    }
    gr_vec2 travel = gr_scale2(shared_travel(rig), USUAL_TRAVEL);
    stance *raised = travel.x > 0.0f ? strike_pose(&self, (gr_gear_pose){travel.x, 0.0f}) : NULL;
    stance *lowered = NULL;
    if (raised) {
        find_pokes(&self, raised);
    }
    for (int32_t i = 0; raised && i < (int32_t)rig->track_count; i++) {
        find_sinking(&self, raised, i, travel.x);
        find_covers(&self, i);
        find_dropped_wheels(&self, i);
        if (rig->tracks[i].kind == GR_TRACK_SOLID) {
            lowered = lowered ? lowered : strike_pose(&self, (gr_gear_pose){-travel.y, 0.0f});
            if (lowered) {
                find_gaps(&self, lowered, i);
            }
        }
    }
    gr_arena_destroy(self.scratch);
}
