// Supports in the solver. They go through the same passes as contacts.
#pragma once

#include "physics/solver/solver.h"

enum { GR_SUPPORT_LANES = 4 };

// Bodies whose supports are solved side by side, the first of each, then the second, and so on. Spare lanes
// repeat the last body. One that stands on a dynamic body has a group to itself.
typedef struct gr_support_group {
    uint32_t bodies[GR_SUPPORT_LANES], slots[GR_SUPPORT_LANES];
    uint32_t first_row, row_count;
} gr_support_group;

bool gr_support_is_valid(const gr_support *support);

// Follows any change to the grounds of a body's supports.
void gr_survey_supports(gr_body *body);

// The first awake body with supports from `index` on, or GR_END.
uint32_t gr_next_supported(const gr_physics *physics, uint32_t index);

// Wakes the dynamic bodies that awake ones stand on.
void gr_wake_grounds(gr_physics *physics);

// Fills in the solver's `support_groups`, zone by zone. False if memory ran out.
bool gr_group_supports(gr_physics *physics);

// support_solver.c: the passes over those groups, and the room that one of their rows takes.
extern const size_t gr_support_row_size;
void gr_prepare_supports(const gr_physics *physics, gr_range groups);
void gr_push_supports(const gr_physics *physics, gr_range groups);
void gr_relax_supports(const gr_physics *physics, gr_range groups, float elapsed);
void gr_store_supports(const gr_physics *physics, gr_range groups);
