// Cuts the awake bodies into regions that a step can work on one at a time, or on several threads at once.
//
// Regions are slabs side by side. Each is thick enough that a body touches only its own and one neighbour,
// and that the bodies which touch the lower neighbour are not those which touch the upper. So all the work
// falls into zones: the inside of each region, and the seam between each two. No two insides share a body,
// and no two seams do. A region's data fits in a core's cache, and only a seam's passes between cores.
//
// The cut bears on results. It follows from the bodies' boxes and the number of contacts, and never from the
// number of threads.
#pragma once

#include <grouser/physics.h>

#include "physics/index_set.h"
#include "physics/jobs.h"

enum { GR_MAX_REGIONS = 128, GR_MAX_ZONES = 2 * GR_MAX_REGIONS - 1 };

// A copy of what the cut needs to know of a body, so that making it does not pull bodies out of other cores.
typedef struct gr_extent {
    gr_aabb box;
    uint32_t weight; // about its cost to the solver; 0 for a kinematic body, which belongs to no region
} gr_extent;

// Where a body is in this step. Slots number the awake bodies from 1, region by region and the kinematic ones
// last. All bodies at rest share slot 0.
typedef struct gr_body_slot {
    uint32_t slot : 24;
    uint32_t region : 8; // from 1; 0 for none
} gr_body_slot;

// Zone 2 * i is the inside of region i + 1, and zone 2 * i + 1 the seam above it.
typedef struct gr_zone {
    gr_range slots; // none for a seam
    gr_range pairs; // in `pair_list` and `reports`
} gr_zone;

typedef struct gr_regions {
    // For each body.
    GR_ARRAY(gr_extent) extents;
    GR_ARRAY(gr_body_slot) body_slots;

    gr_indices slot_bodies; // the body in each slot
    gr_range kinematic_slots;
    GR_ARRAY(gr_zone) zones;

    // Room to work in: for each awake body, and for each awake pair.
    GR_ARRAY(gr_extent) awake_extents;
    GR_ARRAY(uint16_t) places;
    gr_indices unsorted_pairs;
    GR_ARRAY(uint8_t) pair_zones;
} gr_regions;

// The zone of whatever joins two bodies. Any zone serves if neither is dynamic.
static inline uint32_t gr_zone_between(gr_body_slot a, gr_body_slot b) {
    uint32_t first = a.region;
    uint32_t second = b.region;
    uint32_t sum = (first + second) << ((first == 0) | (second == 0));
    return GR_MAX(sum, 2) - 2;
}

// A step of a counting sort: turns a bucket's size into its start, and moves `next` past it.
static inline gr_range gr_take_range(uint32_t *next, uint32_t *size) {
    gr_range range = {*next, *next + *size};
    *size = range.begin;
    *next = range.end;
    return range;
}

void gr_release_regions(const gr_allocator *allocator, gr_regions *regions);

// Follows any change to an awake body's box.
void gr_note_extent(gr_physics *physics, uint32_t index);

// Lists the awake bodies in `body_list` and gives them slots, and lists the awake pairs in `pair_list`, zone
// by zone. Tied bodies count as touching. False if memory ran out.
bool gr_cut_regions(gr_physics *physics);
