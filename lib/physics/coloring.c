// Gives each contact a colour that no other contact of its dynamic bodies has, so that one colour can be
// spread over lanes and threads with no effect on the result. Greedy colouring from scratch takes a few
// nanoseconds a contact, and leaves nothing to keep up or to save.
//
// Within a colour any order gives the same result, so it is chosen for the caches: by region, which is a run
// of body indices, and then by kind. A thread thus meets much the same bodies in every colour.
#include "physics/solver.h"

// A multiple of every SIMD width.
enum { BLOCK_SIZE = 32, LEFT_OVER = GR_COLORS - 1 };

// A colour with so few contacts is not worth the threads' meeting for.
enum { FEW_CONTACTS = 96, BLOCKS_PER_PIECE = 2 };

enum { MAX_REGIONS = 16, MIN_REGION_BODIES = 256, USUAL_REGION_BODIES = 4096 };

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
    const gr_indices *awake = &physics->body_list;
    uint32_t lowest = awake->count ? awake->items[0] : 0;
    uint32_t span = awake->count ? awake->items[awake->count - 1] - lowest + 1 : 1;
    uint64_t regions_per_index = ((uint64_t)solver->buckets.count << 32) / span;
    for (uint32_t i = 0; i < physics->reports.count; i++) {
        const gr_pair_report *report = &physics->reports.items[i];
        uint8_t kind = report->kind;
        uint8_t region =
            (uint8_t)GR_MIN((report->b - lowest) * regions_per_index >> 32, solver->buckets.count - 1);
        for (uint32_t contact = report->first_contact; contact != GR_END;) {
            uint8_t color = take_color(solver->colors_taken.items, report);
            *colored++ = (gr_colored_contact){contact, region, color, kind};
            solver->buckets.items[region].sizes[color][kind]++;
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

// Cuts buckets into blocks, and turns each bucket's size into its place in `order`.
static void make_blocks(gr_solver *solver, uint32_t sizes[GR_KINDS], uint32_t block_size, layout *next) {
    uint32_t lanes = solver->kernel->lanes;
    for (uint32_t kind = 0; kind < GR_KINDS; kind++) {
        uint32_t left = sizes[kind];
        sizes[kind] = next->contacts;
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
}

static void add_color(gr_solver *solver, uint32_t color, layout *next) {
    uint32_t first_block = solver->blocks.count;
    uint32_t first_contact = next->contacts;
    for (uint32_t region = 0; region < solver->buckets.count; region++) {
        make_blocks(solver, solver->buckets.items[region].sizes[color], color == LEFT_OVER ? 1 : BLOCK_SIZE,
                    next);
    }

    // A stage whose grain is all of it runs on one thread and in order, so it can take in the next such
    // colour.
    gr_stage stage = {NULL, first_block, solver->blocks.count, BLOCKS_PER_PIECE};
    if (color == LEFT_OVER || next->contacts - first_contact <= FEW_CONTACTS) {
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
    for (uint32_t i = 0; i < solver->buckets.count * GR_KINDS; i++) {
        count += solver->buckets.items[i / GR_KINDS].sizes[LEFT_OVER][i % GR_KINDS];
    }
    return count;
}

static bool lay_out(gr_solver *solver, const gr_allocator *allocator, uint64_t used) {
    uint32_t part_filled = (uint32_t)__builtin_popcountll(used) * GR_KINDS * solver->buckets.count;
    if (!gr_array_reserve(allocator, &solver->blocks,
                          solver->colored.count / BLOCK_SIZE + part_filled + count_left_over(solver))) {
        return false;
    }
    layout next = {0};
    solver->blocks.count = solver->color_count = 0;
    solver->bounces = false;
    for (; used; used &= used - 1) {
        add_color(solver, (uint32_t)__builtin_ctzll(used), &next);
    }
    add_color(solver, LEFT_OVER, &next);

    for (uint32_t i = 0; i < solver->colored.count; i++) {
        gr_colored_contact colored = solver->colored.items[i];
        solver->order.items[solver->buckets.items[colored.region].sizes[colored.color][colored.kind]++] =
            colored.contact;
    }
    size_t lines = next.vectors * solver->kernel->lanes * sizeof(float) / sizeof(gr_cache_line) + 1;
    return next.vectors <= UINT32_MAX && gr_array_reserve(allocator, &solver->rows, lines);
}

bool gr_color_contacts(gr_physics *physics) {
    gr_solver *solver = physics->solver;
    const gr_allocator *allocator = &physics->def.allocator;
    uint32_t awake = physics->body_list.count;
    uint32_t regions = GR_MAX(GR_MIN(physics->def.tasks.workers, awake / MIN_REGION_BODIES),
                              awake / USUAL_REGION_BODIES + 1);
    regions = GR_MIN(regions, MAX_REGIONS);
    if (!gr_array_reserve(allocator, &solver->buckets, regions) ||
        !gr_array_reserve(allocator, &solver->colored, physics->contact_count + 1) ||
        !gr_array_reserve(allocator, &solver->order, physics->contact_count)) {
        return false;
    }
    solver->buckets.count = regions;
    memset(solver->buckets.items, 0, regions * sizeof(gr_buckets));
    return lay_out(solver, allocator, assign_colors(physics));
}
