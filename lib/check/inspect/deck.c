// A turret as it turns over the deck, seen from above: what it uncovers, sinks into and takes along.
#include "check/inspect/sweep.h"

// Shares of the turret's plan. One that goes all the way round may brush the fenders or the engine deck, as
// in any game. One that has stops should stop in time.
static const float SMALLEST_HOLE = 0.02f;
static const float LARGEST_STOWAWAY = 0.03f;
static const float LARGEST_RIDER = 0.01f;
static const float WIDEST_FURROW = 0.06f;
static const float WIDEST_FURROW_AT_A_STOP = 0.02f;

// Of the tracks' length.
static const float FURROW_DEPTH = 0.035f;

// Of the running gear's length and width.
static const float SMALLEST_DECK = 0.5f;

enum { POSES = 16 };

typedef struct plan {
    const gr_sweep *sweep;
    gr_picture deck, top, underside; // of what stays, and of what turns
    GR_ARRAY(uint32_t) covered;      // the pixels that show what turns
    float deep;                      // in pixels
} plan;

static plan draw_plan(const gr_sweep *sweep) {
    gr_figure some = *sweep->figure;
    uint32_t count = some.model->lods->part_count;
    bool *drawn = gr_new(sweep->scratch, bool, count);
    some.drawn = drawn;
    // With an empty border, which stands for all that is beyond it.
    gr_framing framing = sweep->voxels.framing;
    framing.box = gr_aabb_grow(framing.box, 2.0f * framing.pixel);
    gr_picture views[2][2];
    for (int turns = 0; turns < 2; turns++) {
        for (uint32_t i = 0; i < count; i++) {
            drawn[i] = sweep->marks[i] & (turns ? GR_TURNS : GR_STAYS);
        }
        gr_draw_figure(sweep->scratch, &some, framing, 1, false, views[turns]);
    }
    plan made = {sweep, views[0][1], views[1][1], .underside = views[1][0]};
    made.deep = FURROW_DEPTH * gr_aabb_size(gr_box_of_tracks(some.model->rig)).z / made.top.framing.pixel;
    for (uint32_t i = 0; i < gr_picture_size(&made.top); i++) {
        if (made.top.depths[i] < made.deck.depths[i]) {
            gr_push(sweep->scratch, &made.covered, i);
        }
    }
    return made;
}

static float angle_of_pose(const gr_sweep *sweep, int pose) {
    return gr_lerp(sweep->angles[0], sweep->angles[GR_SWEEP_POSES - 1], (float)pose / POSES);
}

// Where the turret's top at a pixel goes.
static gr_vec3 turned_top(const plan *p, uint32_t pixel, gr_quat turn) {
    return gr_swept(turn, p->sweep->pivot, gr_point_of_pixel(&p->top, pixel));
}

// Through a hole the eye sees the back of a face, or nothing. So it does all round the hull, and where the
// deck is inside out; but those show at rest too.
static bool *mark_hidden_holes(const plan *p) {
    uint32_t count = gr_picture_size(&p->deck);
    bool *open = gr_new(p->sweep->scratch, bool, count);
    for (uint32_t i = 0; i < count; i++) {
        open[i] = p->deck.triangles[i] == GR_NONE || gr_shows_back(p->sweep->figure, &p->deck, i);
    }
    bool *hidden = gr_new(p->sweep->scratch, bool, count);
    gr_blots blots = gr_find_blots(p->sweep->scratch, &p->deck, open, 1);
    for (const gr_blot *blot = blots.items; blot && blot < blots.items + blots.count; blot++) {
        uint32_t covered = 0;
        for (uint32_t k = 0; k < blot->area; k++) {
            covered += p->top.depths[blot->pixels[k]] < p->deck.depths[blot->pixels[k]];
        }
        for (uint32_t k = 0; 4 * covered > 3 * blot->area && k < blot->area; k++) {
            hidden[blot->pixels[k]] = true;
        }
    }
    return hidden;
}

static gr_sphere find_hole(const plan *p) {
    const bool *holes = mark_hidden_holes(p);
    gr_sphere worst = {0};
    float most = SMALLEST_HOLE * (float)p->covered.count;
    // An open hatch shows as much of the inside at any angle.
    for (uint32_t i = 0; i < gr_picture_size(&p->top); i++) {
        most += holes[i] && p->top.triangles[i] == GR_NONE ? 1.0f : 0.0f;
    }
    for (int pose = 0; pose <= POSES; pose++) {
        gr_quat back = gr_quat_from_axis_angle(p->sweep->axis, -angle_of_pose(p->sweep, pose));
        float bared = 0.0f;
        uint32_t where = 0;
        for (const uint32_t *pixel = p->covered.items; pixel < p->covered.items + p->covered.count; pixel++) {
            if (holes[*pixel] &&
                p->top.triangles[gr_pixel_at(&p->top, turned_top(p, *pixel, back))] == GR_NONE) {
                bared += 1.0f;
                where = *pixel;
            }
        }
        if (bared > most) {
            gr_vec3 place = gr_point_of_pixel(&p->top, where);
            worst = (gr_sphere){gr_v3(place.x, p->sweep->pivot.y, place.z),
                                0.5f * sqrtf(bared) * p->top.framing.pixel};
            most = bared;
        }
    }
    return worst;
}

// What is in the hull at rest, as a basket is, does not count.
static gr_sphere find_furrow(const plan *p) {
    const gr_joint *joint = p->sweep->joint;
    float pixel = p->top.framing.pixel;
    float most = (joint->max - joint->min < GR_GOES_ROUND ? WIDEST_FURROW_AT_A_STOP : WIDEST_FURROW) *
                 (float)p->covered.count;
    gr_sphere worst = {0};
    for (int pose = 0; pose <= POSES; pose++) {
        gr_quat turn = gr_quat_from_axis_angle(p->sweep->axis, angle_of_pose(p->sweep, pose));
        float sunk = 0.0f;
        gr_vec3 where = p->sweep->pivot;
        for (const uint32_t *at = p->covered.items; at < p->covered.items + p->covered.count; at++) {
            float height = -p->top.depths[*at] - gr_max(p->underside.depths[*at], -p->deck.depths[*at]);
            gr_vec3 foot = gr_sub(turned_top(p, *at, turn), gr_v3(0.0f, height * pixel, 0.0f));
            float depth =
                -p->deck.depths[gr_pixel_at(&p->deck, foot)] - gr_to_picture(&p->deck, foot).z - 1.0f;
            if (gr_min(depth, height) > p->deep) {
                sunk += 1.0f;
                where = foot;
            }
        }
        worst = sunk > most ? (gr_sphere){where, 2.0f * pixel} : worst;
        most = gr_max(most, sunk);
    }
    return worst;
}

// What lies hidden under the deck, and swings out from under it.
static gr_sphere find_stowaway(const plan *p) {
    GR_ARRAY(uint32_t) hidden = {0};
    for (uint32_t i = 0; i < gr_picture_size(&p->top); i++) {
        if (p->underside.triangles[i] != GR_NONE && -p->deck.depths[i] - p->underside.depths[i] > p->deep) {
            gr_push(p->sweep->scratch, &hidden, i);
        }
    }
    gr_sphere worst = {0};
    float most = LARGEST_STOWAWAY * (float)p->covered.count;
    for (int pose = 0; pose <= POSES; pose++) {
        gr_quat turn = gr_quat_from_axis_angle(p->sweep->axis, angle_of_pose(p->sweep, pose));
        float out = 0.0f;
        gr_vec3 where = p->sweep->pivot;
        for (uint32_t i = 0; i < hidden.count; i++) {
            gr_vec3 point = gr_point_of_pixel(&p->underside, hidden.items[i]);
            if (p->deck.triangles[gr_pixel_at(&p->deck, gr_swept(turn, p->sweep->pivot, point))] == GR_NONE) {
                out += 1.0f;
                where = point;
            }
        }
        worst = out > most ? (gr_sphere){where, 0.5f * sqrtf(out) * p->top.framing.pixel} : worst;
        most = gr_max(most, out);
    }
    return worst;
}

// Of the gun that it carries, or -FLT_MAX.
static float height_of_trunnions(const plan *p) {
    const gr_model *model = p->sweep->figure->model;
    for (const gr_joint *gun = model->joints; gun < model->joints + model->joint_count; gun++) {
        if (gr_joint_carries(model, p->sweep->joint, gun)) {
            return gr_untransform_point(model->rig->frame, gun->pivot).y;
        }
    }
    return -FLT_MAX;
}

// What stays, though it lies on the turret or round its barrel, higher than the trunnions.
static gr_sphere find_rider(const plan *p) {
    float trunnions = height_of_trunnions(p);
    gr_aabb box = gr_aabb_empty();
    float area = 0.0f;
    for (uint32_t i = 0; trunnions > -FLT_MAX && i < gr_picture_size(&p->top); i++) {
        if (p->top.triangles[i] != GR_NONE && p->deck.depths[i] < p->top.depths[i] &&
            p->top.depths[i] - p->deck.depths[i] < 2.0f * p->deep &&
            gr_point_of_pixel(&p->top, i).y > trunnions) {
            box = gr_aabb_add(box, gr_point_of_pixel(&p->deck, i));
            area += 1.0f;
        }
    }
    bool goes_round = p->sweep->joint->max - p->sweep->joint->min >= GR_GOES_ROUND;
    return goes_round && area > LARGEST_RIDER * (float)p->covered.count
               ? (gr_sphere){gr_aabb_center(box), sqrtf(area) * p->top.framing.pixel}
               : (gr_sphere){0};
}

// Most of a turret's roof is above its gun. If most of what turns is lower, and that is as large as a deck
// and far from round, then it is the deck.
static gr_sphere find_turning_deck(const plan *p) {
    const gr_model *model = p->sweep->figure->model;
    float trunnions = height_of_trunnions(p);
    float areas[2] = {0.0f, 0.0f}; // above the gun, and below it
    gr_aabb low = gr_aabb_empty();
    for (const uint32_t *at = p->covered.items; at < p->covered.items + p->covered.count; at++) {
        gr_vec3 point = gr_point_of_pixel(&p->top, *at);
        if (p->sweep->marks[p->sweep->figure->surface.nodes.items[p->top.triangles[*at]]] & GR_HELD) {
            bool below = point.y < trunnions - p->deep * p->top.framing.pixel;
            areas[below] += 1.0f;
            low = below ? gr_aabb_add(low, point) : low;
        }
    }
    gr_vec3 size = gr_aabb_size(low);
    gr_vec3 gear = gr_aabb_size(gr_box_of_tracks(model->rig));
    bool deck = areas[1] > areas[0] && size.z > SMALLEST_DECK * gear.z && size.x > SMALLEST_DECK * gear.x &&
                size.z > 1.2f * size.x &&
                (areas[0] + areas[1]) * p->top.framing.pixel * p->top.framing.pixel > 0.75f * size.x * size.z;
    return deck ? (gr_sphere){gr_aabb_center(low), 2.0f * p->top.framing.pixel} : (gr_sphere){0};
}

gr_deck_faults gr_sweep_deck(const gr_sweep *self) {
    plan p = draw_plan(self);
    return p.covered.count > 0 ? (gr_deck_faults){find_hole(&p), find_furrow(&p), find_stowaway(&p),
                                                  find_turning_deck(&p), find_rider(&p)}
                               : (gr_deck_faults){0};
}
