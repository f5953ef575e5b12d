// Looks through the body for round things that an eye expects to turn: wheels, parts of wheels, and tyres.
#include "check/inspect/inspector.h"

// Shares of a track's height.
static const float SMALLEST_WHEEL = 0.045f; // a radius
static const float LARGE_WHEEL = 0.17f;     // which is a wheel even if it does not reach the belt
static const float SMALLEST_DISC = 0.12f;
static const float SMALLEST_TYRE = 0.15f;

// Shares of a wheel's radius.
static const float WHEEL_GAP = 0.35f; // to the belt
static const float SAME_AXLE = 0.25f;
static const float TWIN_DISC = 0.85f;
static const float SAME_WHEEL = 0.05f;

// Shares of a track's width: a wheel's face is less far in from the track's middle than the hull's wall is,
// and less far out from the other wheels' than a skirt is.
static const float DEEPEST_FACE = -0.2f;
static const float FACE_SLACK = 0.02f;
static const float STANDS_OUT = 0.1f;
static const float WIDEST_NOSE = 0.3f; // into a track's lane

// Discs are sought at these steps, where the cosine of the chain's slope is more than this.
static const float NEXT_RADIUS = 0.88f;
static const float LEVEL = 0.95f;

// In radii, and mirrored: places on the lower half of a disc, and in the corners beneath it.
static const gr_vec2 on_disc[] = {{0.0f, -0.8f}, {0.3f, -0.75f}, {0.58f, -0.58f}, {0.8f, -0.2f}};
static const gr_vec2 in_corners[] = {{0.8f, -0.85f}, {1.0f, -0.7f}};
static const gr_vec2 at_foot = {0.0f, -0.92f};

enum { FEWEST_BOLTS = 4, BEND_PROBES = 24, STATION_STRIDE = 4 };

typedef struct search {
    const gr_inspector *inspector;
    const gr_still_body *body;
    gr_round_things rounds;
    gr_round_things noted; // so that a wheel of many rims counts once
} search;

static void note_round(search *self, gr_round_thing thing, float width, const char *what,
                       const char *advice) {
    for (uint32_t i = 0; i < self->noted.count; i++) {
        gr_round_thing other = self->noted.items[i];
        if (gr_distance2(other.center, thing.center) < other.radius - 0.5f * thing.radius &&
            other.left < thing.right + width && thing.left < other.right + width) {
            return;
        }
    }
    gr_push(self->inspector->scratch, &self->noted, thing);
    gr_notebook *notebook = self->inspector->notebook;
    gr_flaw flaw =
        gr_flaw_on(&self->inspector->rigged, thing.triangle,
                   gr_from_side_view(thing.center, 0.5f * (thing.left + thing.right)), thing.radius);
    gr_note_flaw(notebook, GR_CHECK_LEFTOVERS, flaw, "%s of \"%s\" stays frozen at %s; %s in a rig file",
                 what, flaw.where, gr_name_place(notebook, flaw.position), advice);
}

// The modelled wheel whose axle is nearest, if that is within a share of the larger radius.
static const gr_wheel *wheel_near(const gr_track *track, gr_round_thing thing, float share) {
    const gr_wheel *nearest = NULL;
    for (const gr_wheel *wheel = track->wheels; wheel < track->wheels + track->wheel_count; wheel++) {
        float distance =
            gr_distance2(gr_to_side_view(wheel->center), thing.center) / gr_max(wheel->radius, thing.radius);
        if (wheel->modelled && distance < share) {
            share = distance;
            nearest = wheel;
        }
    }
    return nearest;
}

// Whether the outside view shows the body, at about a thing's own depth, at most of some points within it.
static bool shows_from_outside(const search *self, const gr_seen_track *in, gr_round_thing thing) {
    const gr_inspector *inspector = self->inspector;
    const gr_picture *view = &inspector->rigged_views[gr_outside_of(in->track)];
    gr_vec2 offset = gr_v2(0.7f * thing.radius, 0.0f);
    float slack = 0.2f * thing.radius + view->framing.pixel;
    uint32_t shown = 0;
    for (int i = 0; i < 4; i++, offset = gr_perp2(offset)) {
        uint32_t pixel = gr_pixel_at(view, gr_from_side_view(gr_add2(thing.center, offset), 0.0f));
        if (gr_shows_role(&inspector->rigged, view, pixel, GR_PART_BODY)) {
            float x = gr_point_of_pixel(view, pixel).x;
            shown += x > thing.left - slack && x < thing.right + slack;
        }
    }
    return shown > 2;
}

// Whether a road wheel is as large as a thing, as high, and in line with it.
static bool is_one_of_a_row(const gr_track *track, gr_round_thing thing) {
    for (const gr_wheel *wheel = track->wheels; wheel < track->wheels + track->wheel_count; wheel++) {
        if (wheel->modelled && wheel->role == GR_WHEEL_ROAD &&
            fabsf(thing.radius - wheel->radius) < SAME_WHEEL * wheel->radius &&
            fabsf(thing.center.y - wheel->center.y) < SAME_WHEEL * wheel->radius &&
            thing.left < wheel->center.x + 0.5f * wheel->width &&
            thing.right > wheel->center.x - 0.5f * wheel->width) {
            return true;
        }
    }
    return false;
}

static void find_wheels(search *self, const gr_seen_track *in) {
    const gr_track *track = in->track;
    float margin = 0.1f * track->size.z;
    for (uint32_t i = 0; i < self->rounds.count; i++) {
        gr_round_thing thing = self->rounds.items[i];
        if (thing.right < in->box.min.x - margin || thing.left > in->box.max.x + margin) {
            continue;
        }
        bool within = thing.right > in->box.min.x + margin && thing.left < in->box.max.x - margin;
        float depth = gr_offset_from_loop(in->chain, thing.center).depth;
        const gr_wheel *wheel = wheel_near(track, thing, SAME_AXLE);
        if (thing.half) {
            // Unless it runs on the belt, it is the end of an arm or of a bracket.
            float gap =
                gr_offset_from_loop(in->chain, gr_sub2(thing.center, gr_v2(0.0f, thing.radius))).depth;
            if (within && depth > 0.0f && !wheel_near(track, thing, 1.0f) &&
                thing.radius > LARGE_WHEEL * track->size.y &&
                fabsf(gap - track->inner) < WHEEL_GAP * thing.radius) {
                note_round(self, thing, track->size.z, "a wheel", "pick it under `wheels`");
            }
            continue;
        }
        if (wheel) {
            // What is round looks the same whether it turns or not, until its wheel rides off without it.
            bool twin = within && thing.radius > TWIN_DISC * wheel->radius && wheel->travels;
            bool larger = within && TWIN_DISC * thing.radius > wheel->radius &&
                          depth - track->inner < (1.0f + WHEEL_GAP) * thing.radius;
            if (twin || larger ||
                (wheel->travels && thing.radius > GR_HUB * wheel->radius &&
                 shows_from_outside(self, in, thing))) {
                note_round(self, thing, track->size.z, "part of a wheel",
                           "pick the whole wheel under `wheels`");
            }
            continue;
        }
        // The crank of an idler, or a final drive, stands behind its wheel, and may reach a little into the
        // lane.
        wheel = wheel_near(track, thing, 1.0f);
        bool behind_wheel = wheel && thing.radius < TWIN_DISC * wheel->radius;
        float overlap = gr_min(thing.right, in->box.max.x) - gr_max(thing.left, in->box.min.x);
        bool grazes = overlap < gr_min(2.0f * margin, 0.5f * (thing.right - thing.left));
        bool meets_belt =
            within && !grazes && !behind_wheel && depth - track->inner < (1.0f + WHEEL_GAP) * thing.radius;
        bool large = thing.radius > LARGE_WHEEL * track->size.y && shows_from_outside(self, in, thing);
        if (depth > 0.5f * thing.radius && (meets_belt || large || is_one_of_a_row(track, thing))) {
            note_round(self, thing, track->size.z, "a wheel", "pick it under `wheels`");
        }
    }
}

// Like pieces that stand evenly round a wheel's axle, on the wheel, are its bolts, spokes or teeth.
static void find_bolts(search *self, const gr_seen_track *in, const gr_wheel *wheel) {
    gr_vec2 sum = gr_v2(0.0f, 0.0f);
    float nearest = FLT_MAX;
    float farthest = 0.0f;
    uint32_t count = 0;
    uint32_t triangle = 0;
    float outward = in->track->x < 0.0f ? -1.0f : 1.0f;
    for (uint32_t i = 0; i < self->body->pieces.count; i++) {
        const gr_body_piece *piece = &self->body->pieces.items[i];
        gr_vec3 offset = gr_sub(gr_aabb_center(piece->box), wheel->center);
        gr_vec3 size = gr_aabb_size(piece->box);
        float distance = gr_length2(gr_to_side_view(offset));
        if (distance < 1.1f * wheel->radius && distance > 0.1f * wheel->radius &&
            gr_max(size.y, size.z) < wheel->radius && outward * offset.x > -0.1f * wheel->width &&
            outward * offset.x - 0.5f * size.x < 0.55f * wheel->width) {
            sum = gr_add2(sum, gr_to_side_view(offset));
            nearest = gr_min(nearest, distance);
            farthest = gr_max(farthest, distance);
            triangle = piece->triangle;
            count++;
        }
    }
    if (count >= FEWEST_BOLTS && gr_length2(sum) < 0.15f * (float)count * nearest) {
        gr_round_thing ring = {
            gr_to_side_view(wheel->center), farthest, wheel->center.x, wheel->center.x, triangle, false};
        note_round(self, ring, in->track->size.z, "a ring of bolts or teeth",
                   "pick the whole wheel under `wheels`");
    }
}

// How far out from a track's middle the body is at a place in the side view, in the track's widths; -FLT_MAX
// where something else shows.
static float body_reach(const gr_inspector *inspector, const gr_track *track, gr_vec2 place) {
    const gr_picture *side = &inspector->rigged_views[gr_outside_of(track)];
    uint32_t pixel = gr_pixel_at(side, gr_from_side_view(place, 0.0f));
    if (!gr_shows_role(&inspector->rigged, side, pixel, GR_PART_BODY)) {
        return -FLT_MAX;
    }
    return (gr_point_of_pixel(side, pixel).x - track->x) / (track->x < 0.0f ? -track->size.z : track->size.z);
}

// Whether the body has the lower half of a disc there, which stands out from what is in the corners beneath.
static bool shows_disc(const gr_inspector *inspector, const gr_track *track, gr_vec2 center, float radius) {
    float deepest = FLT_MAX;
    for (size_t i = 0; i < 2 * GR_COUNT(on_disc); i++) {
        gr_vec2 offset = gr_v2(i % 2 ? -on_disc[i / 2].x : on_disc[i / 2].x, on_disc[i / 2].y);
        float reach = body_reach(inspector, track, gr_add_scaled2(center, offset, radius));
        if (reach < DEEPEST_FACE || reach > 1.0f) {
            return false;
        }
        deepest = gr_min(deepest, reach);
    }
    for (size_t i = 0; i < 2 * GR_COUNT(in_corners); i++) {
        gr_vec2 offset = gr_v2(i % 2 ? -in_corners[i / 2].x : in_corners[i / 2].x, in_corners[i / 2].y);
        if (body_reach(inspector, track, gr_add_scaled2(center, offset, radius)) > deepest - STANDS_OUT) {
            return false;
        }
    }
    // A panel on a side plate stops short of the run, and the plate shows beneath it.
    float foot = body_reach(inspector, track, gr_add_scaled2(center, at_foot, radius));
    return foot < 0.0f || foot > deepest - STANDS_OUT;
}

static void note_rough_wheel(search *self, const gr_track *track, gr_round_thing thing, gr_vec2 shown,
                             const char *what) {
    const gr_picture *side = &self->inspector->rigged_views[gr_outside_of(track)];
    thing.triangle = (uint32_t)side->triangles[gr_pixel_at(side, gr_from_side_view(shown, 0.0f))];
    note_round(self, thing, track->size.z, what, "pick it under `wheels`");
}

// A wheel that is sculpted, or welded all round, has no rim to find. But it shows as a disc on the ground
// run.
static void find_rough_wheels(search *self, const gr_seen_track *in) {
    const gr_track *track = in->track;
    float smallest =
        gr_max(SMALLEST_DISC * track->size.y, 4.0f * self->inspector->rigged_views->framing.pixel);
    for (uint32_t station = 0; station < GR_STATIONS; station += STATION_STRIDE) {
        gr_vec2 foot = gr_add2(in->chain->points[station], gr_v2(0.0f, track->inner));
        bool level = in->chain->along[station].x > LEVEL;
        for (float radius = 0.5f * track->size.y; level && radius > smallest; radius *= NEXT_RADIUS) {
            gr_round_thing thing = {gr_add2(foot, gr_v2(0.0f, radius)), radius, track->x, track->x, 0, false};
            if (shows_disc(self->inspector, track, thing.center, radius) && !wheel_near(track, thing, 0.8f)) {
                note_rough_wheel(self, track, thing, gr_add_scaled2(thing.center, on_disc[0], radius),
                                 "a wheel");
            }
        }
    }
}

static gr_vec2 probe_round(const gr_wheel *wheel, int probe, float radius) {
    float angle = 2.0f * GR_PI * (float)probe / BEND_PROBES;
    return gr_add_scaled2(gr_to_side_view(wheel->center), gr_v2(gr_cos(angle), gr_sin(angle)), radius);
}

// Whether the face that is `reach` out goes on beyond the belt round a bend, as a wall does and no wheel can.
static bool is_wall(const gr_inspector *inspector, const gr_seen_track *in, const gr_wheel *support,
                    float reach) {
    const gr_track *track = in->track;
    float clear = track->outer + inspector->rigged_views->framing.pixel;
    float radius = support->radius + track->inner + 2.0f * clear;
    uint32_t beyond = 0;
    uint32_t flush = 0;
    for (int i = 0; i < BEND_PROBES; i++) {
        gr_vec2 place = probe_round(support, i, radius);
        if (gr_offset_from_loop(in->chain, place).depth < -clear) {
            beyond++;
            flush += fabsf(body_reach(inspector, track, place) - reach) < FACE_SLACK;
        }
    }
    return 3 * flush > beyond;
}

// `farthest` is in the track's widths, out from its middle.
static void find_end_wheel(search *self, const gr_seen_track *in, const gr_wheel *support, float farthest) {
    const gr_track *track = in->track;
    gr_round_thing thing = {gr_to_side_view(support->center), support->radius, track->x, track->x, 0, false};
    gr_vec2 shown = thing.center;
    uint32_t count = 0;
    for (int i = 0; i < BEND_PROBES; i++) {
        gr_vec2 place = probe_round(support, i, (i % 2 ? 0.4f : 0.8f) * thing.radius);
        float reach = body_reach(self->inspector, track, place);
        if (reach > DEEPEST_FACE && reach < farthest) {
            shown = place;
            count++;
        }
    }
    if (2 * count > BEND_PROBES && !wheel_near(track, thing, 1.0f) &&
        !is_wall(self->inspector, in, support, body_reach(self->inspector, track, shown))) {
        note_rough_wheel(self, track, thing, shown, "an end wheel");
    }
}

// Where the other wheels turn, what fills the bend of a belt and stands as far out as they do is a wheel too.
static void find_end_wheels(search *self, const gr_seen_track *in) {
    const gr_track *track = in->track;
    const gr_wheel *end = track->wheels + track->wheel_count;
    uint32_t modelled = 0;
    float farthest = 0.5f;
    for (const gr_wheel *wheel = track->wheels; wheel < end; wheel++) {
        float face = (fabsf(wheel->center.x) + 0.5f * wheel->width - fabsf(track->x)) / track->size.z;
        farthest = wheel->modelled ? gr_max(farthest, face) : farthest;
        modelled += wheel->modelled;
    }
    for (const gr_wheel *wheel = track->wheels; modelled >= 2 && wheel < end; wheel++) {
        if (!wheel->modelled && (wheel->role == GR_WHEEL_SPROCKET || wheel->role == GR_WHEEL_IDLER)) {
            find_end_wheel(self, in, wheel, farthest + FACE_SLACK);
        }
    }
}

static void find_tyres(search *self) {
    gr_aabb tracks = self->inspector->tracks;
    float height = gr_aabb_size(tracks).y;
    for (uint32_t i = 0; i < self->rounds.count; i++) {
        gr_round_thing thing = self->rounds.items[i];
        float clearance = thing.center.y - thing.radius - tracks.min.y;
        if (!thing.half && thing.radius > SMALLEST_TYRE * height && fabsf(clearance) < 0.25f * thing.radius) {
            bool in_loop = thing.center.x > tracks.min.z && thing.center.x < tracks.max.z;
            note_round(self, thing, thing.radius, in_loop ? "a wheel" : "a tyre",
                       in_loop ? "pick it under `wheels`" : "pick it under `tyres`");
        }
    }
}

// A drum that fills the gap between two tracks, and no more, is the round nose or tail of the hull.
static bool is_end_of_hull(const gr_inspector *inspector, gr_round_thing thing) {
    if (inspector->rig->track_count != 2) {
        return false;
    }
    const gr_seen_track *seen = inspector->seen;
    float slack = WIDEST_NOSE * seen->track->size.z;
    return fabsf(thing.left - gr_min(seen[0].box.max.x, seen[1].box.max.x)) < slack &&
           fabsf(thing.right - gr_max(seen[0].box.min.x, seen[1].box.min.x)) < slack &&
           (thing.center.x - thing.radius < inspector->tracks.min.z ||
            thing.center.x + thing.radius > inspector->tracks.max.z);
}

// Leaves out such drums, and their rims.
static gr_round_things without_ends_of_hull(const gr_inspector *inspector, gr_round_things rounds) {
    gr_round_things drums = {0};
    for (uint32_t i = 0; i < rounds.count; i++) {
        if (is_end_of_hull(inspector, rounds.items[i])) {
            gr_push(inspector->scratch, &drums, rounds.items[i]);
        }
    }
    gr_round_things rest = {0};
    for (uint32_t i = 0; i < rounds.count; i++) {
        gr_round_thing thing = rounds.items[i];
        bool of_hull = false;
        for (uint32_t k = 0; k < drums.count; k++) {
            gr_round_thing drum = drums.items[k];
            of_hull |= thing.left >= drum.left && thing.right <= drum.right &&
                       gr_distance2(thing.center, drum.center) < SAME_WHEEL * drum.radius;
        }
        if (!of_hull) {
            gr_push(inspector->scratch, &rest, thing);
        }
    }
    return rest;
}

void gr_find_frozen_wheels(const gr_inspector *inspector, const gr_still_body *body) {
    gr_aabb low = inspector->rigged_views[0].framing.box;
    low.max.y = inspector->tracks.max.y;
    float smallest = SMALLEST_WHEEL * gr_aabb_size(inspector->tracks).y;
    gr_round_things rounds = gr_find_round_things(inspector->scratch, body, low, smallest);
    search self = {inspector, body, .rounds = without_ends_of_hull(inspector, rounds)};
    for (const gr_seen_track *in = inspector->seen; in < inspector->seen + inspector->rig->track_count;
         in++) {
        find_wheels(&self, in);
        find_rough_wheels(&self, in);
        if (in->track->kind != GR_TRACK_SOLID) {
            find_end_wheels(&self, in);
        }
        for (uint32_t i = 0; i < in->track->wheel_count; i++) {
            if (in->track->wheels[i].modelled) {
                find_bolts(&self, in, &in->track->wheels[i]);
            }
        }
    }
    // A lone track is a part of some machine, and stands on nothing.
    if (inspector->rig->track_count > 1) {
        find_tyres(&self);
    }
}
