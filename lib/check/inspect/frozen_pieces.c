// Looks through the body for small pieces that should go with the running gear: teeth, cleats and arms.
#include "check/inspect/inspector.h"

// Shares of a track's height.
static const float TALLEST_TOOTH = 0.25f;
static const float TOUCHING = 0.015f;

// Shares of a wheel's radius.
static const float SHORTEST_ARM = 0.7f;
static const float LONGEST_ARM = 3.5f;

// The cosine of the steepest part of a ground run, and of the foot of a ramp.
static const float GROUND_RUN = 0.9f;
static const float RAMP = 0.7f;

// In all the views together. What shows in fewer is a speck, or lies hidden in the belt.
enum { FEWEST_PIXELS = 60 };

enum { SHORTEST_ROW = 6, FEWEST_ARMS = 3 };

typedef struct search {
    const gr_inspector *inspector;
    const gr_still_body *body;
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
        for (uint32_t i = 0; i < gr_picture_size(view); i++) {
            int32_t triangle = view->triangles[i];
            if (triangle != GR_NONE &&
                gr_figure_part(body->figure, (uint32_t)triangle)->role == GR_PART_BODY) {
                sightings[owners[body->places[body->figure->surface.indices.items[3 * (size_t)triangle]]]]++;
            }
        }
    }
    return sightings;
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
    float touch = TOUCHING * track->size.y;
    float least = FLT_MAX;
    float most = -FLT_MAX;
    float steepest = piece->box.max.y < gr_aabb_center(in->box).y ? RAMP : GROUND_RUN;
    *underneath = false;
    for (uint32_t i = 0; i < piece->point_count && most < track->inner + tallest; i++) {
        gr_loop_offset at =
            gr_offset_from_loop(in->chain, gr_to_side_view(self->body->points[piece->first_point + i]));
        least = gr_min(least, at.depth);
        most = gr_max(most, at.depth);
        *underneath |= at.along.x > steepest && at.depth < track->inner + touch;
    }
    return most < track->inner + tallest && least < track->inner + touch &&
           (*underneath ? most > -track->outer - touch : least > -track->outer - touch);
}

static void find_belt_pieces(search *self, const gr_seen_track *in) {
    uint32_t count = 0;
    const gr_body_piece *lowest = NULL;
    bool any_underneath = false;
    uint32_t pixels = 0;
    for (uint32_t i = 0; i < self->body->pieces.count; i++) {
        const gr_body_piece *piece = &self->body->pieces.items[i];
        bool underneath;
        if (rides_the_belt(self, in, piece, &underneath)) {
            self->sightings =
                self->sightings ? self->sightings : count_sightings(self->inspector, self->body);
            pixels += self->sightings[i];
            count++;
            any_underneath |= underneath;
            lowest = lowest && lowest->box.min.y <= piece->box.min.y ? lowest : piece;
        }
    }
    if (lowest && pixels >= FEWEST_PIXELS && (any_underneath || count >= SHORTEST_ROW)) {
        gr_notebook *notebook = self->inspector->notebook;
        gr_flaw flaw = gr_flaw_on(&self->inspector->rigged, lowest->triangle, gr_aabb_center(lowest->box),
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
            gr_vec2 point = gr_to_side_view(self->body->points[piece->first_point + i]);
            reached |= gr_distance2(point, gr_to_side_view(other->center)) < GR_HUB * other->radius;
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
        uint32_t i = wheel->modelled && wheel->travels && !wheel->swings ? 0 : self->body->pieces.count;
        while (i < self->body->pieces.count && !is_arm(self, track, wheel, &self->body->pieces.items[i])) {
            i++;
        }
        arm = i < self->body->pieces.count ? &self->body->pieces.items[i] : arm;
        count += i < self->body->pieces.count;
    }
    if (arm && count >= FEWEST_ARMS) {
        gr_notebook *notebook = self->inspector->notebook;
        gr_flaw flaw = gr_flaw_on(&self->inspector->rigged, arm->triangle, gr_aabb_center(arm->box),
                                  0.5f * gr_aabb_size(arm->box).z);
        gr_note_flaw(notebook, GR_CHECK_LEFTOVERS, flaw,
                     "%u wheels of %s would drop off arms that stay frozen, as at %s in \"%s\"; pick those "
                     "under `arms` in a rig file",
                     count, in->name, gr_name_place(notebook, flaw.position), flaw.where);
    }
}

void gr_find_frozen_pieces(const gr_inspector *inspector, const gr_still_body *body) {
    search self = {inspector, body, NULL};
    for (const gr_seen_track *in = inspector->seen; in < inspector->seen + inspector->rig->track_count;
         in++) {
        find_belt_pieces(&self, in);
        find_arms(&self, in);
    }
}
