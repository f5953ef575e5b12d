// The table of evidence. Each row measures one thing about a hypothesis, from 0 to 1, and is worth some
// points at 1. The points add up, as log odds do, and "it has no tracks" scores 0.
//
// Any two like things on the ground beside a body come to about -1. A hollow ring, wheels or links then make
// tracks of them beyond doubt. A bare prism needs rising ends, a name or a gun, or every sled would pass.
#include "rig/find/search.h"

typedef const gr_hypothesis *whole;

static gr_vec3 size_of(const gr_loop *loop) { return gr_aabb_size(loop->box); }
static const gr_overhang *below(whole h) { return gr_beyond(&h->footing, -h->up); }
static const gr_overhang *above(whole h) { return gr_beyond(&h->footing, h->up); }
static float yes(bool holds) { return holds ? 1.0f : 0.0f; }

// The shape of one track

static bool is_linked(const gr_loop *loop) {
    return loop->seed.kind == GR_SEED_REPEATS || loop->cleats >= GR_ROW_OF_CLEATS;
}

static float ring(whole h, const gr_loop *loop) {
    return loop->form == GR_LOOP_SOLID || h->pods       ? 0.0f
           : loop->form == GR_LOOP_OPEN || loop->parted ? 0.2f
                                                        : 1.0f;
}

static float wheels(whole h, const gr_loop *loop) {
    static const float worth[] = {0.0f, 0.1f, 0.5f, 0.9f, 1.0f};
    (void)h;
    return worth[GR_MIN(loop->wheels.count, GR_COUNT(worth) - 1)];
}

static float links(whole h, const gr_loop *loop) {
    (void)h;
    return yes(is_linked(loop));
}

static float rising_ends(whole h, const gr_loop *loop) {
    const float *lower = loop->corners[h->up < 0];
    return 0.75f * gr_fade(gr_min(lower[0], lower[1]), 0.03f, 0.1f) +
           0.25f * gr_fade(gr_max(lower[0], lower[1]), 0.03f, 0.1f);
}

// How much of its length comes near the ground, if that is on this side.
static float ground_run(const gr_loop *loop, int side) {
    enum { SAMPLES = 32 };
    int near = 0;
    for (int i = 0; i < SAMPLES; i++) {
        float along = gr_lerp(loop->box.min.z, loop->box.max.z, ((float)i + 0.5f) / SAMPLES);
        gr_vec2 heights = gr_profile_heights(&loop->profile, along);
        float gap = side < 0 ? heights.x - loop->box.min.y : loop->box.max.y - heights.y;
        near += gap < 0.1f * size_of(loop).y;
    }
    return (float)GR_MAX(near, 1) / SAMPLES;
}

static float apex(const gr_loop *loop, int side) {
    return gr_fade(ground_run(loop, side) / ground_run(loop, -side), 0.45f, 0.3f);
}

// The ends of a triangle rise best when it is upside down.
static float on_apex(whole h, const gr_loop *loop) { return apex(loop, -h->up); }
static float on_base(whole h, const gr_loop *loop) { return apex(loop, h->up); }

// A hollow box is a frame. A solid one may be a beginner's track.
static float square_ends(whole h, const gr_loop *loop) {
    (void)h;
    return gr_fade(loop->rounding, 0.06f, 0.03f) * (loop->form == GR_LOOP_SOLID ? 0.35f : 1.0f);
}

static float odd_proportions(whole h, const gr_loop *loop) {
    float slimness = size_of(loop).z / size_of(loop).y;
    float stubby = loop->form == GR_LOOP_SOLID ? 2.0f : 1.6f;
    // The rest of a carved track's height is hidden in the hull.
    float flat = h->parting == GR_PARTED_BY_LANE ? 14.0f : 9.5f;
    return gr_fade(slimness, stubby, stubby - 0.4f) + gr_fade(slimness, flat, 1.7f * flat);
}

// What hangs below a belly may be only the bottom of a tyre.
static float footprint(whole h, const gr_loop *loop) {
    return yes(gr_is_carved(h)) * gr_fade(size_of(loop).z / size_of(loop).x, 2.6f, 2.0f);
}

static float narrow(whole h, const gr_loop *loop) {
    (void)h;
    return gr_fade(size_of(loop).x / size_of(loop).z, 0.05f, 0.03f);
}

static float pinched(whole h, const gr_loop *loop) {
    (void)h;
    return gr_pinch_of(loop);
}

static float askew(whole h, const gr_loop *loop) {
    (void)h;
    return 1.0f - loop->squareness;
}

static float broad_tread(whole h, const gr_loop *loop) {
    return h->picked ? gr_min(loop->tread, 1.0f) : 0.0f;
}

static float pieced(whole h, const gr_loop *loop) {
    (void)h;
    return yes(loop->seed.kind >= GR_SEED_SEGMENTS);
}

// From -1 to 1.
static float wheels_lie_low(whole h, const gr_loop *loop) {
    int surplus = 0;
    for (uint32_t i = 0; i < loop->wheels.count; i++) {
        gr_disc disc = loop->wheels.items[i].disc;
        gr_vec2 heights = gr_profile_heights(&loop->profile, disc.center.x);
        float offset = (disc.center.y - 0.5f * (heights.x + heights.y)) / (heights.y - heights.x);
        surplus += (offset < -0.1f) - (offset > 0.1f);
    }
    return gr_signed_fade((float)(h->up * surplus), 1.0f, GR_ROW_OF_WHEELS);
}

// Tracks are named so, and most of the model is not.
static float named(whole h, const gr_loop *loop) {
    const gr_pieces *pieces = loop->view->pieces;
    if (!(h->aspect->words[loop->pieces.items[0]] & GR_WORD_TRACK)) {
        return 0.0f;
    }
    float others = 0.0f;
    for (uint32_t i = 0; i < pieces->count; i++) {
        others += h->aspect->words[i] & GR_WORD_TRACK ? 0.0f : pieces->items[i].area;
    }
    return gr_fade(others / h->footing.area, 0.02f, 0.1f);
}

// From 0 to 1: how clearly it has a gun or a blade.
static float equipment(whole h) {
    return gr_max(gr_max(yes(h->features.armed), gr_fade(fabsf(h->features.gun), 0.4f, 0.8f)),
                  fabsf(h->features.blade));
}

// A fender over its wheels, seen upside down, is a track with no top run. Only the turret that it would then
// stand on gives it away. A sled's runner has no top run either, nor any wheels; but a name or a gun speaks
// for a bare trough that rises at both ends.
static float like_a_fender(whole h, const gr_loop *loop) {
    bool lowest = loop->open_side == h->up && below(h)->reach <= 0.1f;
    uint32_t proofs = (uint32_t)(loop->curls || lowest) + (loop->seed.kind == GR_SEED_REPEATS ? 2u : 0u);
    bool carried = loop->wheels.count >= (loop->curls ? 2 : GR_ROW_OF_WHEELS);
    if (loop->form != GR_LOOP_OPEN || (carried ? proofs >= 1 : proofs >= 3)) {
        return 0.0f;
    }
    bool trough =
        lowest && h->tracks.count > 1 && h->parting != GR_PARTED_BY_LANE && rising_ends(h, loop) > 0.9f;
    return trough ? 0.6f * (1.0f - gr_max(named(h, loop), equipment(h))) : 1.0f;
}

// The whole vehicle

static float always(whole h) {
    (void)h;
    return 1.0f;
}

static float picked(whole h) { return yes(h->picked); }
static float carved(whole h) { return yes(gr_is_carved(h)); }
static float more_tracks(whole h) { return yes(h->tracks.count > 2); }
static float on_ground(whole h) { return gr_fade(below(h)->reach, 0.2f, 0.08f); }
static float much_below(whole h) { return gr_fade(below(h)->share, 0.005f, 0.2f); }
static float body_above(whole h) { return gr_fade(above(h)->share, 0.0f, 0.05f); }
static float spans_model(whole h) { return gr_fade(h->footing.alongside, 0.3f, 1.0f); }

static float body_height(whole h) {
    return (float)h->up * (h->footing.center.y - gr_aabb_center(h->box).y) / gr_aabb_size(h->box).y;
}

static float body_lies_high(whole h) { return gr_signed_fade(body_height(h), 0.05f, 0.2f); }

// A sled's sides may have that shape too, but its load is on top of them.
static float rhomboid(whole h, const gr_loop *loop) {
    return fabsf(gr_rhombus_of(loop)) * yes(h->tracks.count > 1) * gr_fade(body_height(h), 0.3f, 0.15f);
}

// Files are Y up or, by mistake, Z up.
static float usual_up(whole h) { return gr_up_of(h).y > 0.5f ? 1.0f : gr_up_of(h).z > 0.5f ? 0.5f : 0.0f; }

static float own_share(whole h) {
    float area = 0.0f;
    for (uint32_t i = 0; i < h->tracks.count; i++) {
        const gr_loop *loop = h->tracks.items[i];
        for (uint32_t k = 0; k < loop->pieces.count; k++) {
            area += loop->view->pieces->items[loop->pieces.items[k]].area;
        }
    }
    return area / h->footing.area;
}

static float paired(whole h) {
    if (h->tracks.count < 2) {
        return 0.0f;
    }
    float a = size_of(h->tracks.items[0]).x;
    float b = size_of(h->tracks.items[1]).x;
    float gap = -gr_shared_width(h->tracks.items[0]->box, h->tracks.items[1]->box);
    return gr_fade(gr_min(a, b) / gr_max(a, b), 0.5f, 0.9f) * gr_fade(gap / gr_max(a, b), 0.1f, 0.5f);
}

static float mismatched(whole h) {
    return yes(h->tracks.count > 1 && h->tracks.items[0]->form != h->tracks.items[1]->form);
}

// Some tracks do differ, so this only chooses between accounts of the same pair.
static float uneven(whole h) {
    return h->tracks.count > 1 ? gr_fade(gr_unevenness(h->tracks.items[0], h->tracks.items[1]), 0.02f, 0.06f)
                               : 0.0f;
}

static float mirrored(whole h) {
    float offset = fabsf(gr_aabb_center(h->box).x - h->aspect->mirror) / gr_aabb_size(h->box).x;
    return gr_fade(offset, 0.1f, 0.01f) * gr_fade(h->aspect->symmetry, 0.1f, 0.4f);
}

static float unbridged(whole h) {
    bool hollow = h->tracks.items[0]->form != GR_LOOP_SOLID && below(h)->stand == GR_NONE;
    return h->tracks.count < 2 || h->bridged ? 0.0f : hollow ? 0.25f : 1.0f;
}

// Where the lower run is missing, the track's own wheels are what the model stands on.
static float stands_on_wheels(whole h) {
    const gr_loop *loop = h->tracks.items[0];
    bool bottomless = loop->form == GR_LOOP_OPEN && loop->open_side != h->up && below(h)->reach < 0.6f;
    bool proven = loop->form != GR_LOOP_SOLID && loop->wheels.count >= 2;
    return yes((below(h)->wheeled && !bottomless) || (above(h)->wheeled && !proven));
}

static float too_small(whole h) {
    // Nothing shows how far up into the hull a carved track would reach.
    float height = h->parting == GR_PARTED_BY_LANE ? 0.5f * body_height(h) : body_height(h);
    float doubt = gr_max(gr_fade(height, 2.0f, 3.5f), gr_fade(own_share(h), 0.03f, 0.015f));
    bool stub = h->tracks.items[0]->form == GR_LOOP_SOLID && h->footing.alongside < 0.5f;
    bool handle = above(h)->stand != GR_NONE &&
                  gr_aabb_size(h->aspect->view.boxes[above(h)->stand]).z > 2.0f * gr_aabb_size(h->box).z;
    return gr_max(doubt, handle ? 1.0f : stub ? gr_fade(h->footing.alongside, 0.5f, 0.35f) : 0.0f);
}

// A belt or a track unit that is the model, with no vehicle to it. A hull's skin is a smooth ring too, but
// it has a turret or a cab on it, and no wheels in it.
static float track_unit(whole h) {
    const gr_loop *loop = h->tracks.items[0];
    bool on_stand = below(h)->stand != GR_NONE || above(h)->stand != GR_NONE;
    bool laden = gr_max(above(h)->reach, below(h)->reach) > 0.1f && loop->wheels.count < 2;
    bool shaped = is_linked(loop) || (loop->form == GR_LOOP_CLOSED && loop->smooth && !laden);
    float least = loop->cleats >= GR_ROW_OF_CLEATS && loop->form == GR_LOOP_CLOSED ? 0.2f : 0.5f;
    return yes(h->tracks.count == 1 && !on_stand && loop->form != GR_LOOP_OPEN && shaped &&
               own_share(h) >= least);
}

// One track beneath a body may be a snowmobile's. Otherwise it is a conveyor, a deck or a hull.
static float lone(whole h) {
    const gr_loop *loop = h->tracks.items[0];
    if (h->tracks.count > 1 || track_unit(h) > 0.0f) {
        return 0.0f;
    }
    bool belt = loop->form == GR_LOOP_CLOSED || loop->seed.kind == GR_SEED_REPEATS;
    bool dwarfed = size_of(loop).z < 0.3f * loop->view->pieces->size;
    bool carries = loop->wheels.count >= 2 && (usual_up(h) > 0.0f || above(h)->reach < 0.5f);
    return belt && carries && !dwarfed ? 0.25f : 1.0f;
}

bool gr_is_lopsided(const gr_hypothesis *hypothesis) {
    gr_vec3 size = gr_aabb_size(hypothesis->box);
    float offset = fabsf(hypothesis->footing.center.x - gr_aabb_center(hypothesis->box).x);
    return hypothesis->tracks.count == 1 && offset > gr_max(size.x, 0.1f * size.z);
}

// With no body to tell by, it lies as its file has it.
static float unit_upright(whole h) { return track_unit(h) * yes(h->up > 0); }

static float lopsided(whole h) { return yes(gr_is_lopsided(h)); }

// A ring needs no such help, and a guard that is off the ground must not have it.
static float equipped(whole h) {
    return yes(h->tracks.items[0]->form == GR_LOOP_SOLID || h->pods) * paired(h) * equipment(h) *
           gr_fade(below(h)->reach, 0.35f, 0.15f);
}

typedef enum row_kind {
    PLAIN,
    TELLS_UP,
    EXCUSABLE, // real tracks may be like this, so a refusal may still offer them
} row_kind;

typedef struct row {
    float points;
    const char *name;
    row_kind kind;
    float (*of_whole)(whole h);
    float (*of_track)(whole h,
                      const gr_loop *loop); // in its place: the mean over the tracks, or the worst of a fault
} row;

static const row table[] = {
    {-8.6f, "most things are not tracks", .of_whole = always},
    {60.0f, "the rig file picks it", .of_whole = picked},

    {5.0f, "it is a hollow ring", .of_track = ring},
    {5.0f, "wheels run in it", .of_track = wheels},
    {3.0f, "it has links or cleats all round", .of_track = links},
    {2.0f, "its ends rise", .of_track = rising_ends},
    {1.5f, "it is a rhomboid as high as the body", .of_track = rhomboid},
    {3.5f, "it is named as a track", .of_track = named},
    {8.0f, "its tread lies across the vehicle", .of_track = broad_tread},
    {-6.0f, "its ends are square", EXCUSABLE, .of_track = square_ends},
    {-2.5f, "it would stand on its apex", .of_track = on_apex},
    {-4.5f, "it lacks a track's proportions", .of_track = odd_proportions},
    {-6.0f, "it is as short as a tyre's footprint", .of_track = footprint},
    {-5.0f, "it is too narrow", .of_track = narrow},
    {-22.0f, "it goes round each wheel, and not round them all", .of_track = pinched},
    {-9.0f, "it does not close, as a fender or a runner does not", .of_track = like_a_fender},
    {-4.0f, "it lies askew", .of_track = askew},
    {-0.5f, "it is in unlike parts", .of_track = pieced},
    {-2.5f, "it is one surface with the hull", EXCUSABLE, .of_whole = carved},

    {3.0f, "it has a twin across the body", .of_whole = paired},
    {-2.0f, "its twin is of another build", .of_whole = mismatched},
    {-0.4f, "its twin has another outline", .of_whole = uneven},
    {1.0f, "more pairs go with it", .of_whole = more_tracks},
    {0.5f, "it is even about the mirror plane", .of_whole = mirrored},
    {3.5f, "it is the whole model", .of_whole = track_unit},
    {-10.0f, "it has no twin across the body", .of_whole = lone},
    {-8.0f, "it is on one side of the body", .of_whole = lopsided},
    {-7.0f, "no body joins the two", .of_whole = unbridged},
    {4.0f, "it carries a gun or a blade", .of_whole = equipped},

    {2.0f, "nothing reaches below it", .of_whole = on_ground},
    {1.0f, "it is as long as the body", .of_whole = spans_model},
    {-12.0f, "much of the model lies below it", .of_whole = much_below},
    {-14.0f, "the model stands on wheels", .of_whole = stands_on_wheels},
    {-8.0f, "it is too small for what it would carry", .of_whole = too_small},

    {0.5f, "the body stands out on that side of the tracks", TELLS_UP, .of_whole = body_above},
    {0.45f, "the road wheels lie along the other side", TELLS_UP, .of_track = wheels_lie_low},
    {0.3f, "the body lies towards that side of the tracks", TELLS_UP, .of_whole = body_lies_high},
    {0.25f, "the tracks have their apex on that side", TELLS_UP, .of_track = on_base},
    {4.0f, "it has no body, so it lies as it came", .of_whole = unit_upright},
    {0.5f, "files usually have that side up", .of_whole = usual_up},
};

static float points_of(const row *r, whole h) {
    if (r->of_whole) {
        return r->points * r->of_whole(h);
    }
    float sum = 0.0f;
    float most = 0.0f;
    for (uint32_t i = 0; i < h->tracks.count; i++) {
        float value = r->of_track(h, h->tracks.items[i]);
        sum += value;
        most = gr_max(most, value);
    }
    return r->points * (r->points < 0.0f ? most : sum / (float)h->tracks.count);
}

void gr_weigh(gr_arena *arena, gr_hypothesis *hypothesis) {
    hypothesis->evidence = (gr_tally){0};
    hypothesis->objection = NULL;
    hypothesis->excused = 0.0f;
    float worst = -1.0f;
    for (const row *r = table; r < table + GR_COUNT(table); r++) {
        float points = points_of(r, hypothesis);
        gr_add_clue(arena, &hypothesis->evidence, r->name, points);
        hypothesis->excused += r->kind == EXCUSABLE ? 0.0f : points;
        if (r->of_whole != always && points < worst) {
            worst = points;
            hypothesis->objection = r->name;
        }
    }
}

const char *gr_reason_for_up(const gr_hypothesis *hypothesis) {
    const char *reason = NULL;
    float best = 0.15f;
    for (const row *r = table; r < table + GR_COUNT(table); r++) {
        float points = r->kind == TELLS_UP ? points_of(r, hypothesis) : 0.0f;
        reason = points > best ? r->name : reason;
        best = gr_max(best, points);
    }
    return reason;
}
