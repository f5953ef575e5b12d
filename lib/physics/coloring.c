// Gives each contact a colour that no other contact of its dynamic bodies has, so that one colour can be
// spread over lanes and threads with no effect on the result. Greedy colouring from scratch takes a few
// nanoseconds a contact, and leaves nothing to keep up or to save.
#include "physics/solver.h"

// A multiple of every SIMD width.
enum { BLOCK_SIZE = 32, LEFT_OVER = GR_COLORS - 1 };

// A colour with fewer blocks is not worth the threads' meeting for.
enum { FEW_BLOCKS = 3, BLOCKS_PER_PIECE = 2 };

// Anchored contacts take colours from the top, so they are solved last and what holds the world up has the
// last word.
static uint8_t take_color(uint64_t *taken, const gr_pair_report *report) {
    bool anchored = report->kind & GR_KIND_ANCHORED;
    uint64_t open = ~(taken[report->a] | taken[report->b]);
    if (!open) {
        return LEFT_OVER;
    }
    int color = anchored ? 63 - __builtin_clzll(open) : __builtin_ctzll(open);
    taken[report->a] |= (uint64_t)!anchored << color;
    taken[report->b] |= (uint64_t)1 << color;
    return (uint8_t)color;
}

// Returns the colours that are in use, but for the last.
static uint64_t assign_colors(gr_physics *physics) {
    gr_solver *solver = physics->solver;
    gr_colored_contact *colored = solver->colored.items;
    for (uint32_t i = 0; i < physics->reports.count; i++) {
        const gr_pair_report *report = &physics->reports.items[i];
        uint8_t kind = report->kind;
        for (uint32_t contact = report->first_contact; contact != GR_END;) {
            uint8_t color = take_color(solver->colors_taken.items, report);
            *colored++ = (gr_colored_contact){contact, color, kind};
            solver->bucket_sizes[color][kind]++;
            contact = report->several_contacts ? physics->contacts.items[contact].next : GR_END;
            if (contact != GR_END) {
                kind = gr_contact_kind(&physics->contacts.items[contact], kind & GR_KIND_ANCHORED,
                                       report->reports);
            }
        }
    }
    solver->colored.count = (uint32_t)(colored - solver->colored.items);

    uint64_t used = 0;
    for (uint32_t i = 0; i < physics->body_list.count; i++) {
        used |= solver->colors_taken.items[physics->body_list.items[i]];
        solver->colors_taken.items[physics->body_list.items[i]] = 0;
    }
    return used;
}

// How far `order` and the rows have been handed out.
typedef struct layout {
    uint32_t contacts;
    size_t vectors;
} layout;

// Cuts a colour's buckets into blocks, and turns each bucket's size into its place in `order`.
static void make_blocks(gr_solver *solver, uint32_t color, layout *next) {
    uint32_t lanes = solver->kernel->lanes;
    uint32_t block_size = color == LEFT_OVER ? 1 : BLOCK_SIZE;
    uint32_t first_block = solver->blocks.count;
    for (uint32_t kind = 0; kind < GR_KINDS; kind++) {
        uint32_t left = solver->bucket_sizes[color][kind];
        solver->bucket_sizes[color][kind] = next->contacts;
        solver->bounces |= left && kind & GR_KIND_LIVELY;
        while (left > 0) {
            uint32_t count = GR_MIN(left, block_size);
            solver->blocks.items[solver->blocks.count++] =
                (gr_block){next->contacts, count, kind, (uint32_t)next->vectors};
            next->contacts += count;
            next->vectors += (count + lanes - 1) / lanes * solver->kernel->batch_vectors(kind);
            left -= count;
        }
    }

    // A stage whose grain is all of it runs on one thread and in order, so it can take in the next such
    // colour.
    gr_stage stage = {NULL, first_block, solver->blocks.count, BLOCKS_PER_PIECE};
    if (color == LEFT_OVER || stage.end - stage.begin <= FEW_BLOCKS) {
        const gr_stage *last = solver->color_count ? &solver->colors[solver->color_count - 1] : NULL;
        if (last && last->grain >= last->end - last->begin) {
            stage.begin = last->begin;
            solver->color_count--;
        }
        stage.grain = stage.end - stage.begin;
    }
    if (stage.end > stage.begin) {
        solver->colors[solver->color_count++] = stage;
    }
}

static uint32_t count_left_over(const gr_solver *solver) {
    uint32_t count = 0;
    for (uint32_t kind = 0; kind < GR_KINDS; kind++) {
        count += solver->bucket_sizes[LEFT_OVER][kind];
    }
    return count;
}

static bool lay_out(gr_solver *solver, const gr_allocator *allocator, uint64_t used) {
    uint32_t part_filled = (uint32_t)__builtin_popcountll(used) * GR_KINDS;
    if (!gr_array_reserve(allocator, &solver->blocks,
                          solver->colored.count / BLOCK_SIZE + part_filled + count_left_over(solver))) {
        return false;
    }
    layout next = {0};
    solver->blocks.count = solver->color_count = 0;
    solver->bounces = false;
    for (; used; used &= used - 1) {
        make_blocks(solver, (uint32_t)__builtin_ctzll(used), &next);
    }
    make_blocks(solver, LEFT_OVER, &next);

    for (uint32_t i = 0; i < solver->colored.count; i++) {
        gr_colored_contact colored = solver->colored.items[i];
        solver->order.items[solver->bucket_sizes[colored.color][colored.kind]++] = colored.contact;
    }
    size_t lines = next.vectors * solver->kernel->lanes * sizeof(float) / sizeof(gr_cache_line) + 1;
    return next.vectors <= UINT32_MAX && gr_array_reserve(allocator, &solver->rows, lines);
}

bool gr_color_contacts(gr_physics *physics) {
    gr_solver *solver = physics->solver;
    const gr_allocator *allocator = &physics->def.allocator;
    if (!gr_array_reserve(allocator, &solver->colored, physics->contact_count + 1) ||
        !gr_array_reserve(allocator, &solver->order, physics->contact_count)) {
        return false;
    }
    memset(solver->bucket_sizes, 0, sizeof solver->bucket_sizes);
    return lay_out(solver, allocator, assign_colors(physics));
}
