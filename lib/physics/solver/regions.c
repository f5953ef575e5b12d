#include "physics/solver/regions.h"

#include "physics/state.h"

// A lighter region would leave too many SIMD lanes empty.
enum { MIN_REGION_WEIGHT = 512 };

// Cuts fall between bins, which span this many mean deviations each way from the bodies' mean. Bodies beyond
// go in the end bins, so that a stray one does not crowd the rest together.
enum { BINS = 1024 };
#define DEVIATIONS 3.0f
#define MIN_DEVIATION 1e-3f

// Another axis takes over only if bodies spread this much more along it, so that a square heap keeps its cut.
#define AXIS_BIAS 1.2f

_Static_assert(GR_MAX_BODIES < 1 << 24 && 2 * GR_MAX_REGIONS <= 1 << 8, "body_slots and zones are this wide");

void gr_release_regions(const gr_allocator *allocator, gr_regions *regions) {
    gr_array_release(allocator, &regions->extents);
    gr_array_release(allocator, &regions->body_slots);
    gr_array_release(allocator, &regions->slot_bodies);
    gr_array_release(allocator, &regions->zones);
    gr_array_release(allocator, &regions->awake_extents);
    gr_array_release(allocator, &regions->places);
    gr_array_release(allocator, &regions->unsorted_pairs);
    gr_array_release(allocator, &regions->pair_zones);
}

void gr_note_extent(gr_physics *physics, uint32_t index) {
    const gr_body *body = &physics->bodies.items[index];
    physics->regions.extents.items[index] = (gr_extent){body->box, body->motion == GR_DYNAMIC};
}

// Copies the awake bodies' extents, and stretches each over the dynamic bodies that are tied to it. Until
// slots are assigned, a body's slot is its place in that copy.
static void gather_extents(gr_physics *physics) {
    gr_regions *regions = &physics->regions;
    for (uint32_t i = 0; i < physics->body_list.count; i++) {
        uint32_t index = physics->body_list.items[i];
        regions->awake_extents.items[i] = regions->extents.items[index];
        regions->body_slots.items[index] = (gr_body_slot){i & 0xffffff, 0};
    }
    for (uint32_t i = 0; i < physics->ties.count; i++) {
        const gr_tie *tie = &physics->ties.items[i];
        assert(gr_set_has(&physics->awake_bodies, tie->b));
        gr_extent *extent = &regions->awake_extents.items[gr_slot_of(physics, tie->b)];
        extent->weight += tie->weight;
        if (gr_set_has(&physics->awake_bodies, tie->a) && regions->extents.items[tie->a].weight) {
            extent->box = gr_aabb_union(extent->box, regions->extents.items[tie->a].box);
        }
    }
}

// The cut

typedef struct bin_scale {
    int axis;
    float start, bins_per_metre;
} bin_scale;

static uint16_t bin_of(const bin_scale *along, gr_vec3 point) {
    float place = (gr_component(point, along->axis) - along->start) * along->bins_per_metre;
    return (uint16_t)gr_clamp(place, 0.0f, BINS - 1);
}

static bin_scale fit_scale(const gr_extent *extents, uint32_t count) {
    float share = 1.0f / (float)count;
    gr_vec3 mean = {0};
    gr_vec3 deviation = {0};
    for (uint32_t i = 0; i < count; i++) {
        mean = gr_add(mean, extents[i].box.min);
    }
    mean = gr_scale(mean, share);
    for (uint32_t i = 0; i < count; i++) {
        deviation = gr_add(deviation, gr_abs(gr_sub(extents[i].box.min, mean)));
    }
    int axis = deviation.z > AXIS_BIAS * deviation.x ? 2 : 0;
    axis = deviation.y > AXIS_BIAS * gr_component(deviation, axis) ? 1 : axis;
    float half = DEVIATIONS * gr_max(gr_component(deviation, axis) * share, MIN_DEVIATION);
    return (bin_scale){axis, gr_component(mean, axis) - half, 0.5f * BINS / half};
}

// A body counts in the bin where its box begins.
typedef struct histogram {
    uint32_t weights[BINS];
    uint16_t reaches[BINS]; // the last bin that a body from this bin or below extends into
} histogram;

static void fill_histogram(const gr_extent *extents, uint32_t count, uint16_t *bin_of_body, histogram *bins) {
    bin_scale along = fit_scale(extents, count);
    memset(bins, 0, sizeof *bins);
    for (uint32_t i = 0; i < count; i++) {
        uint16_t first = bin_of(&along, extents[i].box.min);
        uint16_t last = extents[i].weight ? bin_of(&along, extents[i].box.max) : 0;
        bins->weights[first] += extents[i].weight;
        bins->reaches[first] = GR_MAX(bins->reaches[first], last);
        bin_of_body[i] = first;
    }
    for (uint32_t bin = 1; bin < BINS; bin++) {
        bins->reaches[bin] = GR_MAX(bins->reaches[bin], bins->reaches[bin - 1]);
    }
}

// Cuts at each equal share of the weight, unless the region would be too thin. Returns how many regions it
// made.
static uint32_t choose_cuts(const histogram *bins, uint64_t weight, uint32_t shares, uint8_t *region_of_bin) {
    uint32_t region = 1;
    uint32_t next_share = 1;
    uint32_t earliest_cut = 1;
    uint64_t below = 0;
    for (uint32_t bin = 0; bin < BINS; bin++) {
        uint32_t shares_below = (uint32_t)(below * shares / weight);
        if (shares_below >= next_share && below < weight) {
            next_share = shares_below + 1;
            if (bin >= earliest_cut) {
                region++;
                earliest_cut = bins->reaches[bins->reaches[bin - 1]] + 1u;
            }
        }
        region_of_bin[bin] = (uint8_t)region;
        below += bins->weights[bin];
    }
    return region;
}

// Leaves each awake body's region in `places`, and returns how many there are. A power of two shares out
// evenly.
static uint32_t assign_regions(gr_regions *regions, const gr_indices *awake, bool is_sparse) {
    const gr_extent *extents = regions->awake_extents.items;
    uint16_t *places = regions->places.items;
    uint64_t weight = 0;
    for (uint32_t i = 0; i < awake->count; i++) {
        places[i] = extents[i].weight > 0;
        weight += extents[i].weight;
    }
    uint32_t shares = 1;
    while (shares < GR_MAX_REGIONS && weight / shares / 2 >= (uint64_t)MIN_REGION_WEIGHT
                                                                 << (is_sparse && shares > 1)) {
        shares *= 2;
    }
    if (shares == 1) {
        return 1;
    }
    histogram bins;
    uint8_t region_of_bin[BINS];
    fill_histogram(extents, awake->count, places, &bins);
    uint32_t count = choose_cuts(&bins, weight, shares, region_of_bin);
    for (uint32_t i = 0; i < awake->count; i++) {
        places[i] = extents[i].weight ? region_of_bin[places[i]] : 0;
    }
    return count;
}

// Sorting into zones. Both are counting sorts, which keep the order of indices within a zone.

static void assign_slots(gr_regions *regions, const gr_indices *awake) {
    uint32_t cursors[GR_MAX_REGIONS + 1];
    memset(cursors, 0, (regions->zones.count / 2 + 2) * sizeof *cursors);
    for (uint32_t i = 0; i < awake->count; i++) {
        cursors[regions->places.items[i]]++;
    }
    uint32_t next = 1;
    for (uint32_t zone = 0; zone < regions->zones.count; zone++) {
        regions->zones.items[zone].slots =
            zone % 2 ? (gr_range){0} : gr_take_range(&next, &cursors[zone / 2 + 1]);
    }
    regions->kinematic_slots = gr_take_range(&next, &cursors[0]);
    regions->slot_bodies.count = next;
    for (uint32_t i = 0; i < awake->count; i++) {
        uint8_t region = (uint8_t)regions->places.items[i];
        uint32_t slot = cursors[region]++;
        regions->body_slots.items[awake->items[i]] = (gr_body_slot){slot & 0xffffff, region};
        regions->slot_bodies.items[slot] = awake->items[i];
    }
}

// A pair whose boxes have parted may land in any zone, since it is about to be destroyed.
static bool list_pairs(gr_physics *physics) {
    const gr_allocator *allocator = &physics->def.allocator;
    gr_regions *regions = &physics->regions;
    uint32_t count = physics->awake_pairs.count;
    if (regions->zones.count == 1) {
        regions->zones.items[0].pairs = (gr_range){0, count};
        return gr_set_list(allocator, &physics->awake_pairs, &physics->pair_list);
    }
    if (!gr_set_list(allocator, &physics->awake_pairs, &regions->unsorted_pairs) ||
        !gr_array_reserve(allocator, &regions->pair_zones, count) ||
        !gr_array_reserve(allocator, &physics->pair_list, count)) {
        return false;
    }
    const uint32_t *pairs = regions->unsorted_pairs.items;
    const gr_pair_ends *ends = physics->pair_ends.items;
    const gr_body_slot *body_slots = regions->body_slots.items;
    uint8_t *zones = regions->pair_zones.items;
    uint32_t cursors[GR_MAX_ZONES] = {0};
    for (uint32_t i = 0; i < count; i++) {
        uint32_t zone = gr_zone_between(body_slots[ends[pairs[i]].a], body_slots[ends[pairs[i]].b]);
        zones[i] = (uint8_t)zone;
        cursors[zone]++;
    }
    uint32_t next = 0;
    for (uint32_t zone = 0; zone < regions->zones.count; zone++) {
        regions->zones.items[zone].pairs = gr_take_range(&next, &cursors[zone]);
    }
    for (uint32_t i = 0; i < count; i++) {
        physics->pair_list.items[cursors[zones[i]]++] = pairs[i];
    }
    physics->pair_list.count = count;
    return true;
}

bool gr_cut_regions(gr_physics *physics) {
    const gr_allocator *allocator = &physics->def.allocator;
    gr_regions *regions = &physics->regions;
    if (!gr_set_list(allocator, &physics->awake_bodies, &physics->body_list) ||
        !gr_array_reserve(allocator, &regions->awake_extents, physics->body_list.count) ||
        !gr_array_reserve(allocator, &regions->places, physics->body_list.count) ||
        !gr_array_reserve(allocator, &regions->slot_bodies, physics->body_list.count + 1)) {
        return false;
    }
    gather_extents(physics);
    // Where most bodies are in flight, it takes more of them to fill the lanes.
    bool is_sparse = 2 * (physics->contact_count + physics->ties.count) < physics->body_list.count;
    uint32_t zone_count = 2 * assign_regions(regions, &physics->body_list, is_sparse) - 1;
    if (!gr_array_reserve(allocator, &regions->zones, zone_count)) {
        return false;
    }
    regions->zones.count = zone_count;
    assign_slots(regions, &physics->body_list);
    return list_pairs(physics);
}
