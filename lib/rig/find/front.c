// Which end is the front. Each row of the table leans from -1 to 1 toward the view's +Z.
#include "rig/find/layout.h"

static const float OFF_MIDDLE = 0.15f; // of the tracks' length

typedef struct vehicle {
    const gr_hypothesis *h;
    gr_found_wheels tyres;
    gr_front_priors priors;
} vehicle;

static float place_of(const vehicle *v, gr_aabb box) {
    return (gr_aabb_center(box).z - gr_aabb_center(v->h->box).z) / gr_aabb_size(v->h->box).z;
}

static float tyres(const vehicle *v) {
    float sum = 0.0f;
    for (uint32_t i = 0; i < v->tyres.count; i++) {
        sum += gr_signed_fade(place_of(v, v->tyres.items[i].box), 0.3f, 0.5f) / (float)v->tyres.count;
    }
    return sum;
}

static float gun(const vehicle *v) { return v->h->features.gun; }
static float blade(const vehicle *v) { return v->h->features.blade; }
static float overhang(const vehicle *v) { return v->h->features.overhang; }
static float glacis(const vehicle *v) { return v->h->features.glacis; }

// A name that spreads over both ends, such as the whole vehicle's, says nothing.
static float lean_of_words(const vehicle *v, gr_word front, gr_word rear) {
    const gr_aspect *aspect = v->h->aspect;
    gr_aabb nearby = gr_aabb_grow(v->h->box, gr_aabb_size(v->h->box).z);
    float sum = 0.0f;
    float count = FLT_MIN;
    for (uint32_t i = 0; i < aspect->view.pieces->count; i++) {
        int end = ((aspect->words[i] & front) != 0) - ((aspect->words[i] & rear) != 0);
        if (end != 0 && gr_aabb_overlaps(nearby, aspect->view.boxes[i])) {
            sum += (float)end *
                   gr_signed_fade(place_of(v, aspect->view.boxes[i]), 0.5f * OFF_MIDDLE, OFF_MIDDLE);
            count += 1.0f;
        }
    }
    return gr_signed_fade(sum / count, 0.4f, 0.8f);
}

static float named_ends(const vehicle *v) { return lean_of_words(v, GR_WORD_FRONT, GR_WORD_REAR); }
static float named_parts(const vehicle *v) { return lean_of_words(v, GR_WORD_AHEAD, GR_WORD_ASTERN); }

// A track climbs with its front end, so that is the one that rises more.
static float outline(const vehicle *v) {
    float sum = 0.0f;
    for (uint32_t i = 0; i < v->h->tracks.count; i++) {
        const float *lower = v->h->tracks.items[i]->corners[0];
        sum += (lower[1] - lower[0]) / (float)v->h->tracks.count;
    }
    return gr_signed_fade(sum, 0.02f, 0.15f);
}

static float rhombus(const vehicle *v) { return gr_rhombus_of(v->h->tracks.items[0]); }

// With so steep a nose and so long a tail, anything short of a cannon is more likely an exhaust.
static float landship(const vehicle *v) {
    const gr_loop *loop = v->h->tracks.items[0];
    int nose = gr_rhombus_of(loop) > 0.0f;
    float slopes = gr_min(loop->corners[0][nose], loop->corners[1][!nose]);
    return v->h->features.armed ? 0.0f : gr_rhombus_of(loop) * gr_fade(slopes, 0.4f, 0.6f);
}

// Whoever wrote them saw the vehicle face that way, and let it.
static float places(const vehicle *v) {
    return gr_signed_fade(gr_dot(v->h->aspect->view.axes.z, v->priors.places), 0.0f, 0.1f);
}

static float habit(const vehicle *v) {
    return gr_dot(v->h->aspect->view.axes.z, v->priors.habit) >= 0.0f ? 1.0f : -1.0f;
}

static const struct {
    float points;
    const char *name;
    float (*lean)(const vehicle *v);
} table[] = {
    {10.0f, "its tyres are at that end", tyres},
    {5.5f, "a gun or an arm points that way", gun},
    {6.0f, "a blade is at that end", blade},
    {3.0f, "the names of its parts say so", named_ends},
    {2.0f, "parts that are named as a front's are at that end", named_parts},
    {1.0f, "it overhangs its tracks at that end", overhang},
    {1.3f, "its hull slopes down to that end", glacis},
    {0.6f, "its tracks rise more at that end", outline},
    {2.0f, "its tracks have a high nose there, and a low tail", rhombus},
    {6.0f, "it is a rhomboid with no turret gun, and that is its nose", landship},
    {2.1f, "the rig file measures its places from that end", places},
    {1.0f, "assumed, as is usual in this kind of file", habit},
};

gr_tally gr_weigh_front(gr_arena *arena, const gr_hypothesis *hypothesis, gr_found_wheels found_tyres,
                        gr_front_priors priors, const char **reason) {
    vehicle v = {hypothesis, found_tyres, priors};
    gr_tally tally = {0};
    for (size_t i = 0; i < GR_COUNT(table); i++) {
        gr_add_clue(arena, &tally, table[i].name, table[i].points * table[i].lean(&v));
    }
    float best = 0.0f;
    for (uint32_t i = 0; i < tally.clues.count; i++) {
        float points = tally.score >= 0.0f ? tally.clues.items[i].points : -tally.clues.items[i].points;
        *reason = points > best ? tally.clues.items[i].name : *reason;
        best = gr_max(best, points);
    }
    return tally;
}
