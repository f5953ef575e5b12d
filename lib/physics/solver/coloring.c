// Gives each contact of a zone a colour that no other contact of its dynamic bodies has there, so that one
// colour can be spread over lanes with no effect on the result. Greedy colouring from scratch takes a few
// nanoseconds a contact, and leaves nothing to keep up or to save.
#include "physics/solver/solver.h"

enum { LEFT_OVER = GR_COLORS - 1 };

// Each colour has a part-filled batch for each kind in it. So contacts with more points, which are fewer,
// begin at colours of their own. Anchored contacts take colours from the top, so they are solved last, and no
// later impulse can drive a body into the ground.
static uint8_t take_color(uint64_t *taken, uint32_t a, uint32_t b, uint8_t kind) {
    static const uint8_t first_colors[GR_MANIFOLD_POINTS] = {0, 16, 26, 36};
    uint64_t open = ~(taken[a] | taken[b]);
    if (!open) {
        return LEFT_OVER;
    }
    uint64_t preferred = open & UINT64_MAX << first_colors[kind & GR_KIND_POINTS];
    int color =
        kind & GR_KIND_ANCHORED ? 63 - __builtin_clzll(open) : __builtin_ctzll(preferred ? preferred : open);
    taken[a] |= (uint64_t)1 << color;
    taken[b] |= (uint64_t)1 << color;
    return (uint8_t)color;
}

static uint8_t kind_of(const gr_pair_report *report, const gr_contact *contact) {
    return gr_contact_kind(contact, report->kind & GR_KIND_ANCHORED, report->traits & GR_REPORTS_EVENTS);
}

static uint32_t second_contact(const gr_physics *physics, const gr_pair_report *report) {
    return report->traits & GR_SEVERAL_CONTACTS ? physics->contacts.items[report->first_contact].next
                                                : GR_END;
}

static void count_contact(gr_zone_plan *plan, uint8_t color, uint8_t kind) {
    if (color != LEFT_OVER && !(plan->colors >> color & 1)) {
        plan->colors |= (uint64_t)1 << color;
        memset(plan->buckets[color], 0, sizeof plan->buckets[color]);
    }
    plan->buckets[color][kind]++;
}

// Insides and seams are coloured at the same time, so each has its own record of a body's colours.
static uint64_t *clear_colors(gr_physics *physics, uint32_t index) {
    const gr_zone *zone = &physics->regions.zones.items[index];
    uint64_t *taken =
        physics->solver->colors_taken.items + (size_t)(index % 2) * physics->regions.slot_bodies.count;
    memset(taken + zone->slots.begin, 0, (zone->slots.end - zone->slots.begin) * sizeof *taken);
    for (uint32_t i = zone->pairs.begin; index % 2 && i < zone->pairs.end; i++) {
        const gr_pair_report *report = &physics->reports.items[i];
        if (report->first_contact != GR_END) {
            taken[gr_slot_of(physics, report->a)] = taken[gr_slot_of(physics, report->b)] = 0;
        }
    }
    return taken;
}

__attribute__((unused)) static bool is_in_zone(const gr_physics *physics, uint32_t body, uint32_t zone) {
    uint32_t region = physics->regions.body_slots.items[body].region;
    return region == zone / 2 + 1 || region == (zone + 1) / 2 + 1;
}

static void assign_colors(gr_physics *physics, uint32_t zone, gr_zone_plan *plan) {
    uint64_t *taken = clear_colors(physics, zone);
    gr_range pairs = physics->regions.zones.items[zone].pairs;
    plan->colors = 0;
    memset(plan->buckets[LEFT_OVER], 0, sizeof plan->buckets[LEFT_OVER]);
    for (uint32_t i = pairs.begin; i < pairs.end; i++) {
        gr_pair_report *report = &physics->reports.items[i];
        if (report->first_contact == GR_END) {
            continue;
        }
        bool anchored = report->kind & GR_KIND_ANCHORED;
        assert(is_in_zone(physics, report->b, zone) && (anchored || is_in_zone(physics, report->a, zone)));
        uint32_t b = gr_slot_of(physics, report->b);
        uint32_t a = anchored ? b : gr_slot_of(physics, report->a);
        report->color = take_color(taken, a, b, report->kind);
        count_contact(plan, report->color, report->kind);
        for (uint32_t j = second_contact(physics, report); j != GR_END; j = physics->contacts.items[j].next) {
            gr_contact *contact = &physics->contacts.items[j];
            contact->color = take_color(taken, a, b, kind_of(report, contact));
            count_contact(plan, contact->color, kind_of(report, contact));
        }
    }
}

// Cuts a colour's buckets into blocks, and moves `next` past them. Given where to write them, it also turns
// each bucket's size into its place in `order`.
static void add_color(const gr_kernel *kernel, gr_zone_plan *plan, uint32_t color, gr_room *next,
                      gr_block *blocks) {
    for (uint32_t kind = 0; kind < GR_KINDS; kind++) {
        uint32_t left = plan->buckets[color][kind];
        plan->buckets[color][kind] = blocks ? next->contacts : left;
        plan->bounces |= left && kind & GR_KIND_EXTENDED;
        while (left > 0) {
            uint32_t count = color == LEFT_OVER ? 1 : left;
            if (blocks) {
                blocks[next->blocks] = (gr_block){next->contacts, count, kind, (uint32_t)next->vectors};
            }
            next->blocks++;
            next->contacts += count;
            next->vectors +=
                (size_t)((count + kernel->lanes - 1) / kernel->lanes) * kernel->batch_vectors(kind);
            left -= count;
        }
    }
}

static gr_room add_colors(const gr_kernel *kernel, gr_zone_plan *plan, gr_room next, gr_block *blocks) {
    plan->bounces = false;
    for (uint64_t colors = plan->colors; colors; colors &= colors - 1) {
        add_color(kernel, plan, (uint32_t)__builtin_ctzll(colors), &next, blocks);
    }
    add_color(kernel, plan, LEFT_OVER, &next, blocks);
    return next;
}

static void color_zones(void *context, uint32_t begin, uint32_t end) {
    gr_physics *physics = context;
    for (uint32_t zone = begin; zone < end; zone++) {
        gr_zone_plan *plan = &physics->solver->plans.items[zone];
        assign_colors(physics, zone, plan);
        plan->size = add_colors(physics->solver->kernel, plan, (gr_room){0}, NULL);
    }
}

bool gr_color_contacts(gr_physics *physics) {
    gr_solver *solver = physics->solver;
    const gr_allocator *allocator = &physics->def.allocator;
    uint32_t zone_count = physics->regions.zones.count;
    if (!gr_array_reserve(allocator, &solver->plans, zone_count) ||
        !gr_array_reserve(allocator, &solver->colors_taken, 2 * physics->regions.slot_bodies.count)) {
        return false;
    }
    // A piece is a region's inside and the seam above it.
    gr_run_range(&physics->def.tasks, color_zones, zone_count, 2, physics);

    gr_room total = {0};
    solver->bounces = false;
    for (gr_zone_plan *plan = solver->plans.items; plan < solver->plans.items + zone_count; plan++) {
        plan->start = total;
        total = (gr_room){total.contacts + plan->size.contacts, total.blocks + plan->size.blocks,
                          total.vectors + plan->size.vectors};
        solver->bounces |= plan->bounces;
    }
    size_t bytes = total.vectors * solver->kernel->lanes * sizeof(float);
    solver->row_bytes += bytes;
    return total.vectors <= UINT32_MAX && gr_array_reserve(allocator, &solver->order, total.contacts + 1) &&
           gr_array_reserve(allocator, &solver->blocks, total.blocks + 1) &&
           gr_array_reserve(allocator, &solver->rows, bytes / sizeof(gr_cache_line) + 1);
}

void gr_make_blocks(gr_physics *physics, uint32_t zone) {
    gr_solver *solver = physics->solver;
    gr_zone_plan *plan = &solver->plans.items[zone];
    gr_range pairs = physics->regions.zones.items[zone].pairs;
    gr_room end = add_colors(solver->kernel, plan, plan->start, solver->blocks.items);
    assert(end.contacts == plan->start.contacts + plan->size.contacts &&
           end.blocks < solver->blocks.capacity);
    (void)end;
    for (uint32_t i = pairs.begin; i < pairs.end; i++) {
        const gr_pair_report *report = &physics->reports.items[i];
        if (report->first_contact == GR_END) {
            continue;
        }
        gr_prefetch(&physics->contacts.items[report->first_contact], offsetof(gr_contact, roll));
        solver->order.items[plan->buckets[report->color][report->kind]++] = report->first_contact;
        for (uint32_t j = second_contact(physics, report); j != GR_END; j = physics->contacts.items[j].next) {
            const gr_contact *contact = &physics->contacts.items[j];
            solver->order.items[plan->buckets[contact->color][kind_of(report, contact)]++] = j;
        }
    }
}
