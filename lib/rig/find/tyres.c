// A tyre is a wheel on the ground, outside every track, on an axle that is even about the vehicle's middle.
#include "rig/find/layout.h"

// Of a tyre's radius:
static const float HIGHEST = 0.35f; // its foot above the ground
static const float DEEPEST = 0.5f;
static const float LEAST_CLEAR = 0.5f; // its axle from the end of a track
static const float NARROWEST = 0.1f;
static const float WIDEST = 2.5f; // a wider piece holds the tyres of both sides
static const float SAME_SIZE = 0.9f;
// Of the tracks' height, length and overall width:
static const float SMALLEST_RADIUS = 0.15f;
static const float FARTHEST = 1.5f;
static const float OFF_MIDDLE = 0.08f;
// Of a tyre's width: how far beside it a hub or a twin may lie.
static const float BESIDE = 1.3f;

typedef struct search {
    gr_arena *arena;
    const gr_hypothesis *h;
    bool *taken;
    gr_found_wheels tyres;
} search;

static void add_tyre(search *s, gr_found_wheel tyre) {
    float middle = gr_aabb_center(s->h->box).x;
    float radius = tyre.disc.radius;
    if (tyre.box.min.x > middle - radius || tyre.box.max.x < middle + radius ||
        gr_aabb_size(tyre.box).x < WIDEST * radius) {
        gr_push(s->arena, &s->tyres, tyre);
        return;
    }
    gr_found_wheel right = tyre;
    tyre.box.max.x = tyre.box.min.x + radius;
    right.box.min.x = right.box.max.x - radius;
    gr_push(s->arena, &s->tyres, tyre);
    gr_push(s->arena, &s->tyres, right);
}

// The axle stays on the hull: it would not steer with the tyre.
static void dress(search *s, gr_found_wheel *tyre) {
    const gr_side_view *view = &s->h->aspect->view;
    float radius = tyre->disc.radius;
    gr_aabb room =
        gr_pad_box(tyre->box, gr_v3(BESIDE * gr_min(gr_aabb_size(tyre->box).x, radius), radius, radius));
    gr_wheel_stock stock = gr_gather_stock(s->arena, view, room, s->taken);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < stock.nearby.count; i++) {
        stock.nearby.items[kept] = stock.nearby.items[i];
        kept += gr_aabb_contains(room, view->boxes[stock.nearby.items[i]]);
    }
    stock.nearby.count = kept;
    gr_take_fittings(&stock, tyre);
    gr_take_embedded(&stock, tyre);
    gr_arena_destroy(stock.scratch);
}

static void add_picked_tyres(search *s) {
    const gr_side_view *view = &s->h->aspect->view;
    gr_wheel_stock stock =
        gr_gather_stock(s->arena, view, gr_aabb_around(gr_splat(0.0f), gr_splat(1e30f)), s->taken);
    for (uint32_t i = 0; i < stock.nearby.count; i++) {
        uint32_t piece = stock.nearby.items[i];
        if (view->pieces->items[piece].mark >= GR_MARK_TYRE && !s->taken[piece]) {
            gr_found_wheel tyre =
                gr_start_picked_wheel(&stock, piece, 0.5f * gr_aabb_size(view->boxes[piece]).x);
            tyre.disc.radius = gr_max(tyre.disc.radius, 0.1f * SMALLEST_RADIUS * gr_aabb_size(s->h->box).y);
            dress(s, &tyre);
            add_tyre(s, tyre);
        }
    }
    gr_arena_destroy(stock.scratch);
}

static bool carries_tyres(const gr_hypothesis *h, const gr_axle *axle, float ground) {
    gr_vec3 size = gr_aabb_size(h->box);
    gr_vec3 offset = gr_abs(gr_sub(gr_aabb_center(axle->box), gr_aabb_center(h->box)));
    gr_disc disc = axle->disc;
    float foot = (disc.center.y - ground) / disc.radius - 1.0f;
    for (uint32_t i = 0; i < h->tracks.count; i++) {
        gr_aabb track = h->tracks.items[i]->box;
        float clear = LEAST_CLEAR * disc.radius;
        if (disc.center.x > track.min.z - clear && disc.center.x < track.max.z + clear) {
            return false;
        }
    }
    return foot <= HIGHEST && foot >= -DEEPEST && disc.radius >= SMALLEST_RADIUS * size.y &&
           offset.z <= FARTHEST * size.z && offset.x <= OFF_MIDDLE * size.x &&
           gr_aabb_size(axle->box).x <= 2.0f * size.x;
}

gr_found_wheels gr_find_tyres(gr_arena *arena, const gr_hypothesis *hypothesis, float ground, bool *taken) {
    const gr_aspect *aspect = hypothesis->aspect;
    search s = {arena, hypothesis, .taken = taken};
    gr_wheel_stock stock = {arena, .view = &aspect->view, .taken = taken};
    add_picked_tyres(&s);
    for (uint32_t i = 0; i < aspect->axles.count; i++) {
        const gr_axle *axle = &aspect->axles.items[i];
        for (uint32_t k = 0; k < axle->pieces.count && carries_tyres(hypothesis, axle, ground); k++) {
            uint32_t piece = axle->pieces.items[k];
            gr_disc disc = aspect->discs[piece];
            if (!taken[piece] && aspect->view.pieces->items[piece].mark == GR_MARK_NONE &&
                disc.radius >= SAME_SIZE * axle->disc.radius && s.tyres.count + 2 <= GR_MOST_TYRES_FOUND &&
                gr_aabb_size(aspect->view.boxes[piece]).x >= NARROWEST * disc.radius) {
                gr_found_wheel tyre =
                    gr_start_wheel(&stock, (gr_disc){disc.center, axle->disc.radius, disc.roundness}, piece);
                dress(&s, &tyre);
                add_tyre(&s, tyre);
            }
        }
    }
    return s.tyres;
}
