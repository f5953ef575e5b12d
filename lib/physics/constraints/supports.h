// Supports, the kind of constraint that wheels and feet are.
#pragma once

#include "physics/constraints/constraints.h"
#include "physics/solver/solver.h"

enum { GR_SUPPORT_LANES = 4 };

// What a body has to do with supports. One that has any is a rider.
typedef struct gr_support_links {
    GR_ARRAY(gr_support) supports;
    gr_range grounds;  // a run of those that names every ground; mostly just one
    uint32_t grounded; // how many name any
    uint8_t zone;      // in this step
    bool on_dynamic;   // in this step, one of its grounds is dynamic
    bool driven;       // one of its supports has a speed
    bool carries;      // it may be the ground of a support
} gr_support_links;

// Riders whose supports are solved side by side, the first of each, then the second, and so on. Spare lanes
// repeat the last rider. One that stands on a dynamic body has a group to itself.
typedef struct gr_support_group {
    uint32_t bodies[GR_SUPPORT_LANES], slots[GR_SUPPORT_LANES];
    uint32_t first_row, row_count;
} gr_support_group;

typedef struct gr_supports {
    GR_ARRAY(gr_support_links) links; // by body, up to the highest that has had to do with a support
    gr_index_set riders;

    // For this step.
    gr_indices standing; // the awake riders that are on the ground, zone by zone
    GR_ARRAY(gr_support_group) groups;
    gr_range zone_groups[GR_MAX_ZONES];
    GR_ARRAY(gr_cache_line) rows;
} gr_supports;

static inline gr_supports *gr_supports_of(const gr_physics *physics) {
    return physics->constraints[GR_SUPPORTS];
}

bool gr_is_rider(const gr_physics *physics, uint32_t index);

// supports.c: the first awake rider from `index` on, or GR_END.
uint32_t gr_next_rider(const gr_physics *physics, uint32_t index);

// Asks ahead for what gr_body_supports and gr_body_definition read, and waits for nothing.
void gr_prefetch_rider(const gr_physics *physics, uint32_t index);

// support_leveling.c: adjusts a pair's manifolds if a rider has run into a wall, another rider or debris.
// Returns the most friction that they may have.
float gr_level_manifolds(const gr_physics *physics, const gr_pair *pair, gr_manifold *manifolds,
                         uint32_t *count);

// support_solver.c: the passes over a zone's groups, and the room that one of their rows takes.
extern const size_t gr_support_row_size;
void gr_prepare_supports(const gr_physics *physics, uint32_t zone);
void gr_push_supports(const gr_physics *physics, uint32_t zone);
void gr_relax_supports(const gr_physics *physics, uint32_t zone, float elapsed);
void gr_store_supports(const gr_physics *physics, uint32_t zone);
