// The steps of a decomposition, in order.
#include "geometry/decompose/stages.h"

enum {
    MOST_PIECES = 16,  // that a chunk falls into at once; more are first thinned out by cuts
    FEWEST_CELLS = 48, // along the model, so that a loose tolerance still gets well-placed cuts
    ROUGH_CELLS = 40,  // along the model, for a rough goal
    MOST_ROUNDS = 8,   // of fitting hulls
};

static const float CELLS_PER_TOLERANCE = 2.0f;
// Of the tolerance. The rest is for fitting a hull into its budget of vertices.
static const float SEARCH_SHARE = 0.94f;

static gr_cell_chunk whole_model(const gr_chunk_search *search) {
    GR_ARRAY(uint32_t) cells = {0};
    for (uint32_t cell = 0; cell < search->grid->count; cell++) {
        if (search->grid->kinds[cell] <= GR_CELL_SURFACE) {
            gr_push(search->arena, &cells, cell);
        }
    }
    return gr_make_chunk(search, cells.items, cells.count);
}

static bool cut_in_two(const gr_chunk_search *search, gr_chunks *chunks, uint32_t index) {
    gr_cell_chunk halves[2];
    if (!gr_part_chunk(search, &chunks->items[index], gr_choose_cut(search, &chunks->items[index]), halves)) {
        return false;
    }
    chunks->items[index] = halves[0];
    gr_push(search->arena, chunks, halves[1]);
    return true;
}

// Cuts the chunk that strays most, until none passes the tolerance or there are `most`.
static gr_chunks cut_up(const gr_chunk_search *search, uint32_t most) {
    gr_chunks chunks = {0};
    gr_push(search->arena, &chunks, whole_model(search));
    while (chunks.count < most) {
        gr_cell_chunk *worst = chunks.items;
        for (gr_cell_chunk *each = chunks.items; each < chunks.items + chunks.count; each++) {
            worst = each->stray > worst->stray ? each : worst;
        }
        if (worst->stray <= search->tolerance) {
            break;
        }
        gr_cell_chunk chunk = *worst;
        *worst = chunks.items[--chunks.count];
        uint32_t others = chunks.count;
        gr_add_connected_chunks(search, &chunk, GR_MIN((uint32_t)MOST_PIECES, most - others), &chunks);
        if (chunks.count == others + 1 && !cut_in_two(search, &chunks, others)) {
            chunks.items[others].stray = search->tolerance; // it is too small to cut
        }
    }
    return chunks;
}

// A hull that is fitted to its budget of vertices can stray more than its chunk did. False if none does, or
// none can be cut. A lone chunk is a convex model, and stays whole.
static bool cut_again(const gr_chunk_search *search, gr_decomposition_goal goal, gr_chunks *chunks) {
    uint32_t before = chunks->count;
    for (uint32_t c = 0; before > 1 && c < before && chunks->count < goal.most_hulls; c++) {
        if (chunks->items[c].result.stray > goal.tolerance) {
            cut_in_two(search, chunks, c);
        }
    }
    return chunks->count > before;
}

gr_decomposition gr_decompose(gr_arena *arena, const gr_joined_surface *surface, gr_decomposition_goal goal) {
    assert(surface->nodes.count && goal.tolerance > 0.0f && goal.most_hulls <= GR_MAX_DECOMPOSED_HULLS);
    gr_arena *scratch = gr_arena_scratch(arena);
    float length = gr_largest(gr_aabb_size(gr_surface_bounds(surface)));
    float spacing = goal.rough ? gr_max(length / ROUGH_CELLS, goal.tolerance / CELLS_PER_TOLERANCE)
                               : gr_min(length / FEWEST_CELLS, goal.tolerance / CELLS_PER_TOLERANCE);
    gr_cell_grid grid = gr_make_cell_grid(scratch, surface, spacing);
    gr_fill_cell_grid(scratch, &grid);
    if (goal.rough) {
        gr_mark_hollows(scratch, &grid);
    }
    gr_chunk_search search = {.arena = scratch,
                              .grid = &grid,
                              .tolerance = gr_max(SEARCH_SHARE * goal.tolerance / grid.spacing, 1.5f),
                              .rough = goal.rough,
                              .marks = gr_new(scratch, uint8_t, grid.count)};

    gr_chunks chunks = cut_up(&search, goal.rough ? 2 * goal.most_hulls - 1 : 3 * goal.most_hulls - 2);
    if (!goal.rough) {
        gr_merge_chunks(&search, &chunks, chunks.count);
        gr_dissolve_chunks(&search, &chunks);
    }
    gr_merge_chunks(&search, &chunks, goal.most_hulls);

    uint32_t rounds = 0;
    do {
        gr_finish_chunks(arena, &search, surface, goal, &chunks);
    } while (++rounds < MOST_ROUNDS && cut_again(&search, goal, &chunks));

    gr_decomposition result = {.hulls = gr_new(arena, gr_decomposed_hull, chunks.count),
                               .count = chunks.count};
    for (uint32_t c = 0; c < chunks.count; c++) {
        result.hulls[c] = chunks.items[c].result;
        result.stray = gr_max(result.stray, result.hulls[c].stray);
    }
    gr_arena_destroy(scratch);
    return result;
}
