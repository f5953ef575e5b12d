// Makes fewer chunks. Cutting never looks back, so it leaves slivers, and parts that were better whole.
#include "geometry/decompose/stages.h"

#include "geometry/hull/point_frame.h"

// A chunk is halved at most this many times over to share it out.
enum { DEEPEST = 7 };

// Only chunks whose boxes are this many cells apart, or less, are neighbours.
static const float TOUCHING = 1.0f;

// Chunks that have gone have no cells.
static void drop_empty(gr_chunks *chunks) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < chunks->count; i++) {
        chunks->items[kept] = chunks->items[i];
        kept += chunks->items[i].cell_count > 0;
    }
    chunks->count = kept;
}

static float gap_between(const gr_cell_chunk *a, const gr_cell_chunk *b) {
    gr_vec3 apart = gr_max3(gr_sub(a->bounds.min, b->bounds.max), gr_sub(b->bounds.min, a->bounds.max));
    return gr_length(gr_max3(apart, gr_splat(0.0f)));
}

// A few lines between their vertices show most pairs to be hopeless, for far less than their hull costs.
static bool may_fit(const gr_chunk_search *search, const gr_cell_chunk *a, const gr_cell_chunk *b,
                    float limit) {
    enum { LINES = 6 };
    if (gap_between(a, b) > 2.0f * limit) {
        return false;
    }
    for (uint32_t i = 0; i < LINES * LINES; i++) {
        gr_vec3 middle = gr_lerp3(a->vertices[i / LINES * a->vertex_count / LINES],
                                  b->vertices[i % LINES * b->vertex_count / LINES], 0.5f);
        if (gr_triangle_stray(search->grid, (gr_vec3[]){middle, middle, middle}, limit, limit) >
            limit + 0.5f) {
            return false;
        }
    }
    return true;
}

typedef struct pairing {
    uint32_t a, b;
    gr_cell_chunk both;
    float cost;
} pairing;

typedef GR_ARRAY(pairing) pairings;

static void offer_pairs(const gr_chunk_search *search, const gr_chunks *chunks, uint32_t b, float limit,
                        pairings *pairs) {
    const gr_cell_chunk *all = chunks->items;
    for (uint32_t a = 0; a < b; a++) {
        if (all[a].cell_count && may_fit(search, &all[a], &all[b], limit)) {
            gr_cell_chunk both = gr_wrap_chunks(search, &all[a], &all[b], limit);
            if (both.stray <= limit) {
                float added = gr_max(both.volume - all[a].volume - all[b].volume, 0.0f);
                gr_push(search->arena, pairs, (pairing){a, b, both, (added + 1.0f) * both.stray});
            }
        }
    }
}

// Merges pairs that stray by at most `limit`, cheapest first, until `fewest` chunks are left or none can.
static void merge_within(const gr_chunk_search *search, gr_chunks *chunks, float limit, uint32_t fewest) {
    pairings pairs = {0};
    for (uint32_t b = 1; b < chunks->count; b++) {
        offer_pairs(search, chunks, b, limit, &pairs);
    }
    for (uint32_t left = chunks->count; left > fewest; left--) {
        pairing *best = NULL;
        for (uint32_t i = 0; i < pairs.count; i++) {
            pairing *pair = &pairs.items[i];
            if (chunks->items[pair->a].cell_count && chunks->items[pair->b].cell_count &&
                (!best || pair->cost < best->cost)) {
                best = pair;
            }
        }
        if (!best) {
            break;
        }
        gr_pool_cells(search, &chunks->items[best->a], &chunks->items[best->b], &best->both);
        chunks->items[best->a].cell_count = chunks->items[best->b].cell_count = 0;
        gr_push(search->arena, chunks, best->both);
        offer_pairs(search, chunks, chunks->count - 1, limit, &pairs);
    }
    drop_empty(chunks);
}

void gr_merge_chunks(const gr_chunk_search *search, gr_chunks *chunks, uint32_t most) {
    merge_within(search, chunks, search->tolerance, 1);
    for (float limit = search->tolerance; chunks->count > most;) {
        limit *= search->rough ? 2.0f : 1.25f;
        merge_within(search, chunks, limit, most);
    }
}

// Gives the piece to the neighbour that grows least by it; or else its halves, each to its own.
static bool hand_out(const gr_chunk_search *search, const gr_cell_chunk *piece, gr_chunks *takers,
                     uint32_t depth) {
    gr_cell_chunk *taker = NULL;
    gr_cell_chunk grown = {0};
    for (gr_cell_chunk *each = takers->items; each < takers->items + takers->count; each++) {
        if (each->cell_count && piece->stray <= search->tolerance && gap_between(each, piece) < TOUCHING &&
            may_fit(search, each, piece, search->tolerance)) {
            gr_cell_chunk both = gr_wrap_chunks(search, each, piece, search->tolerance);
            if (both.stray <= search->tolerance &&
                (!taker || both.volume - each->volume < grown.volume - taker->volume)) {
                taker = each;
                grown = both;
            }
        }
    }
    if (taker) {
        gr_pool_cells(search, taker, piece, &grown);
        *taker = grown;
        return true;
    }
    if (depth == DEEPEST) {
        return false;
    }
    gr_point_frame frame = gr_fit_point_frame(piece->vertices, piece->vertex_count);
    gr_plane middle = {gr_narrow(frame.axes[0]), (float)gr_ddot(frame.axes[0], frame.center)};
    gr_cell_chunk halves[2];
    return gr_part_chunk(search, piece, middle, halves) && hand_out(search, &halves[0], takers, depth + 1) &&
           hand_out(search, &halves[1], takers, depth + 1);
}

// The smallest chunk that has not been tried.
static int32_t next_to_dissolve(const gr_chunks *chunks, const bool *tried) {
    int32_t next = GR_NONE;
    for (uint32_t i = 0; i < chunks->count; i++) {
        if (!tried[i] && (next == GR_NONE || chunks->items[i].cell_count < chunks->items[next].cell_count)) {
            next = (int32_t)i;
        }
    }
    return next;
}

void gr_dissolve_chunks(const gr_chunk_search *search, gr_chunks *chunks) {
    bool *tried = gr_new(search->arena, bool, chunks->count);
    gr_chunks trial = *chunks;
    trial.items = gr_new(search->arena, gr_cell_chunk, chunks->count);
    for (int32_t next; (next = next_to_dissolve(chunks, tried)) != GR_NONE;) {
        tried[next] = true;
        memcpy(trial.items, chunks->items, chunks->count * sizeof(gr_cell_chunk));
        trial.items[next].cell_count = 0;
        gr_chunk_search attempt = *search;
        attempt.arena = gr_arena_scratch(search->arena);
        if (hand_out(&attempt, &chunks->items[next], &trial, 0)) {
            memcpy(chunks->items, trial.items, chunks->count * sizeof(gr_cell_chunk));
        } else {
            gr_arena_destroy(attempt.arena);
        }
    }
    drop_empty(chunks);
}
