// Looks through the body for what an eye expects to move: wheels, parts of wheels, parts of the belt, tyres,
// and anything else that the vehicle stands on.
#include "check/inspect/inspector.h"

// Shares of a track's height.
static const float SMALLEST_WHEEL = 0.045f; // a radius
static const float LARGE_WHEEL = 0.17f;     // which is a wheel even if it does not reach the belt
static const float TALLEST_TOOTH = 0.25f;
static const float TOUCHING = 0.015f;
static const float ON_THE_GROUND = 0.04f;
static const float SMALLEST_TYRE = 0.15f;

// Shares of a wheel's radius.
static const float WHEEL_GAP = 0.35f; // to the belt
static const float SAME_AXLE = 0.25f;
static const float HUB = 0.45f; // what is smaller belongs to an arm or a bogie
static const float TWIN_DISC = 0.85f;
static const float SHORTEST_ARM = 0.7f;
static const float LONGEST_ARM = 3.5f;

// What stands on the ground is a track or a runner if it is this long, as a share of the tracks' length.
static const float SHORTEST_RUNNER = 0.25f;

// Seen from above, over the rectangle round the tracks.
static const float LARGEST_LOAD = 2.6f;

// In all the views together. What shows in fewer is a speck, or lies hidden in the belt.
enum { FEWEST_PIXELS = 60 };

enum { SHORTEST_ROW = 6, FEWEST_BOLTS = 4, FEWEST_ARMS = 3 };

typedef struct search {
    const gr_inspector *inspector;
    gr_still_body body;
    gr_round_things rounds;
    gr_round_things noted;     // so that a wheel of many rims counts once
    const uint32_t *sightings; // counted if they are needed
} search;

// How many pixels of all the views show each piece of the body.
static uint32_t *count_sightings(const gr_inspector *inspector, const gr_still_body *body) {
    uint32_t *owners = gr_new(inspector->scratch, uint32_t, body->point_count);
    for (uint32_t i = 0; i < body->pieces.count; i++) {
        for (uint32_t k = 0; k < body->pieces.items[i].point_count; k++) {
            owners[body->pieces.items[i].first_point + k] = i;
        }
    }
    uint32_t *sightings = gr_new(inspector->scratch, uint32_t, body->pieces.count);
    for (const gr_picture *view = inspector->rigged_views; view < inspector->rigged_views + GR_VIEWPOINTS;
         view++) {
        for (uint32_t i = 0; i < view->width * view->height; i++) {
            int32_t triangle = view->triangles[i];
            if (triangle != GR_NONE &&
                gr_figure_part(body->figure, (uint32_t)triangle)->role == GR_PART_BODY) {
                sightings[owners[body->places[body->figure->surface.indices.items[3 * (size_t)triangle]]]]++;
            }
        }
    }
    return sightings;
}

static gr_flaw flaw_at(const search *self, uint32_t triangle, gr_vec3 position, float radius) {
    return (gr_flaw){.where = gr_figure_node_name(self->body.figure, triangle),
                     .value = 1.0f,
                     .position = position,
                     .radius = radius};
}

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
    gr_flaw flaw = flaw_at(self, thing.triangle,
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
    const gr_picture *view = &inspector->rigged_views[in->track->x < 0.0f ? GR_FROM_LEFT : GR_FROM_RIGHT];
    gr_vec2 offset = gr_v2(0.7f * thing.radius, 0.0f);
    float slack = 0.2f * thing.radius + view->framing.pixel;
    uint32_t shown = 0;
    for (int i = 0; i < 4; i++, offset = gr_perp2(offset)) {
        uint32_t pixel = gr_pixel_at(view, gr_from_side_view(gr_add2(thing.center, offset), 0.0f));
        if (view->triangles[pixel] != GR_NONE &&
            gr_figure_part(&inspector->rigged, (uint32_t)view->triangles[pixel])->role == GR_PART_BODY) {
            float x = gr_point_of_pixel(view, pixel).x;
            shown += x > thing.left - slack && x < thing.right + slack;
        }
    }
    return shown > 2;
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
                (wheel->travels && thing.radius > HUB * wheel->radius &&
                 shows_from_outside(self, in, thing))) {
                note_round(self, thing, track->size.z, "part of a wheel",
                           "pick the whole wheel under `wheels`");
            }
            continue;
        }
        // The crank of an idler, or a final drive, stands behind its wheel.
        wheel = wheel_near(track, thing, 1.0f);
        bool behind_wheel = wheel && thing.radius < TWIN_DISC * wheel->radius;
        bool meets_belt = within && !behind_wheel && depth - track->inner < (1.0f + WHEEL_GAP) * thing.radius;
        bool large = thing.radius > LARGE_WHEEL * track->size.y && shows_from_outside(self, in, thing);
        if (depth > 0.5f * thing.radius && (meets_belt || large)) {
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
    for (uint32_t i = 0; i < self->body.pieces.count; i++) {
        const gr_body_piece *piece = &self->body.pieces.items[i];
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

// Whether a piece keeps to the belt and touches it, from inside the loop or on a run that faces the ground.
static bool rides_the_belt(const search *self, const gr_seen_track *in, const gr_body_piece *piece,
                           bool *underneath) {
    const gr_track *track = in->track;
    float tallest = TALLEST_TOOTH * track->size.y;
    gr_aabb room = gr_aabb_grow(in->box, tallest);
    float x = gr_aabb_center(piece->box).x;
    gr_vec3 size = gr_aabb_size(piece->box);
    // The corners of a plate may all lie by the belt, though its middle does not.
    bool plate = size.y > tallest && size.z > 2.0f * tallest && piece->side_area > 0.5f * size.y * size.z;
    bool panel = track->kind == GR_TRACK_SOLID && size.y > 0.5f * track->size.y;
    if (plate || panel || !gr_aabb_contains(room, piece->box) || fabsf(x - track->x) > 0.6f * track->size.z) {
        return false;
    }
    float least = FLT_MAX;
    float most = -FLT_MAX;
    *underneath = false;
    for (uint32_t i = 0; i < piece->point_count && most < track->inner + tallest; i++) {
        gr_loop_offset at =
            gr_offset_from_loop(in->chain, gr_to_side_view(self->body.points[piece->first_point + i]));
        least = gr_min(least, at.depth);
        most = gr_max(most, at.depth);
        *underneath |= at.along.x > 0.9f;
    }
    float touch = TOUCHING * track->size.y;
    return most < track->inner + tallest && least < track->inner + touch &&
           (*underneath ? most > -track->outer - touch : least > -track->outer - touch);
}

static void find_belt_pieces(search *self, const gr_seen_track *in) {
    uint32_t count = 0;
    const gr_body_piece *lowest = NULL;
    bool any_underneath = false;
    uint32_t pixels = 0;
    for (uint32_t i = 0; i < self->body.pieces.count; i++) {
        const gr_body_piece *piece = &self->body.pieces.items[i];
        bool underneath;
        if (rides_the_belt(self, in, piece, &underneath)) {
            self->sightings =
                self->sightings ? self->sightings : count_sightings(self->inspector, &self->body);
            pixels += self->sightings[i];
            count++;
            any_underneath |= underneath;
            lowest = lowest && lowest->box.min.y <= piece->box.min.y ? lowest : piece;
        }
    }
    if (lowest && pixels >= FEWEST_PIXELS && (any_underneath || count >= SHORTEST_ROW)) {
        gr_notebook *notebook = self->inspector->notebook;
        gr_flaw flaw = flaw_at(self, lowest->triangle, gr_aabb_center(lowest->box),
                               0.5f * gr_length(gr_aabb_size(lowest->box)));
        flaw.value = (float)count;
        const char *others = count > 1 ? gr_arena_format(notebook->arena, " with %u more", count - 1) : "";
        gr_note_flaw(
            notebook, GR_CHECK_LEFTOVERS, flaw,
            "a piece of \"%s\" at %s stays frozen%s in the path of %s; delete it, or add it to `tracks` "
            "in a rig file",
            flaw.where, gr_name_place(notebook, flaw.position), others, in->name);
    }
}

// A small piece that has one end on a wheel's axle, just inboard of it, and reaches no other wheel.
static bool is_arm(const search *self, const gr_track *track, const gr_wheel *wheel,
                   const gr_body_piece *piece) {
    gr_vec3 size = gr_aabb_size(piece->box);
    gr_vec2 axle = gr_to_side_view(wheel->center);
    float inboard = (wheel->center.x - gr_aabb_center(piece->box).x) * (track->x < 0.0f ? -1.0f : 1.0f);
    if (size.z < SHORTEST_ARM * wheel->radius || size.z > LONGEST_ARM * wheel->radius ||
        size.y > 1.3f * size.z || size.x > 2.0f * track->size.z || inboard < 0.0f ||
        inboard > 0.5f * (wheel->width + size.x) + 0.2f * wheel->radius ||
        fabsf(gr_aabb_center(piece->box).z - axle.x) < 0.25f * size.z) {
        return false;
    }
    for (const gr_wheel *other = track->wheels; other < track->wheels + track->wheel_count; other++) {
        bool reached = false;
        for (uint32_t i = 0; i < piece->point_count; i++) {
            gr_vec2 point = gr_to_side_view(self->body.points[piece->first_point + i]);
            reached |= gr_distance2(point, gr_to_side_view(other->center)) < HUB * other->radius;
        }
        if (other->modelled && reached != (other == wheel)) {
            return false;
        }
    }
    return true;
}

// One may be chance, but not one on each of several wheels.
static void find_arms(const search *self, const gr_seen_track *in) {
    const gr_track *track = in->track;
    const gr_body_piece *arm = NULL;
    uint32_t count = 0;
    for (const gr_wheel *wheel = track->wheels; wheel < track->wheels + track->wheel_count; wheel++) {
        uint32_t i = wheel->modelled && wheel->travels && !wheel->swings ? 0 : self->body.pieces.count;
        while (i < self->body.pieces.count && !is_arm(self, track, wheel, &self->body.pieces.items[i])) {
            i++;
        }
        arm = i < self->body.pieces.count ? &self->body.pieces.items[i] : arm;
        count += i < self->body.pieces.count;
    }
    if (arm && count >= FEWEST_ARMS) {
        gr_notebook *notebook = self->inspector->notebook;
        gr_flaw flaw =
            flaw_at(self, arm->triangle, gr_aabb_center(arm->box), 0.5f * gr_aabb_size(arm->box).z);
        gr_note_flaw(notebook, GR_CHECK_LEFTOVERS, flaw,
                     "%u wheels of %s would drop off arms that stay frozen, as at %s in \"%s\"; pick those "
                     "under `arms` in a rig file",
                     count, in->name, gr_name_place(notebook, flaw.position), flaw.where);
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
static void find_runners(search *self) {
    const gr_inspector *inspector = self->inspector;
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
            gr_flaw flaw = flaw_at(self, (uint32_t)below->triangles[pixel], gr_point_of_pixel(below, pixel),
                                   0.5f * extent.x);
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

void gr_inspect_leftovers(const gr_inspector *inspector) {
    search self = {inspector, .body = gr_weld_still_body(inspector->scratch, &inspector->rigged)};
    gr_aabb low = inspector->rigged_views[0].framing.box;
    low.max.y = inspector->tracks.max.y;
    self.rounds = gr_find_round_things(inspector->scratch, &self.body, low,
                                       SMALLEST_WHEEL * gr_aabb_size(inspector->tracks).y);
    for (uint32_t i = 0; i < inspector->rig->track_count; i++) {
        const gr_track *track = &inspector->rig->tracks[i];
        const gr_seen_track *in = &inspector->seen[i];
        find_wheels(&self, in);
        for (uint32_t k = 0; k < track->wheel_count; k++) {
            if (track->wheels[k].modelled) {
                find_bolts(&self, in, &track->wheels[k]);
            }
        }
        find_belt_pieces(&self, in);
        find_arms(&self, in);
    }
    // A lone track is a part of some machine, and stands on nothing.
    if (inspector->rig->track_count > 1) {
        find_tyres(&self);
        find_runners(&self);
        find_overload(inspector);
    }
}
