// What scene files, scripts and the world agree on about an entity's constraints.
#pragma once

#include <grouser/scene.h>

// In the order of gr_constraint_type, and then NULL.
extern const char *const gr_constraint_type_names[];

// What one of its position is in a scene file or a script: a degree in radians, or a metre.
static inline float gr_constraint_unit(gr_constraint_type type) {
    return type == GR_CONSTRAINT_BALL || type == GR_CONSTRAINT_HINGE ? GR_DEGREE : 1.0f;
}

// Converts the angles of a constraint as it was written. A spring's stiffness stays per radian.
void gr_constraint_from_degrees(gr_scene_constraint *constraint);

// Why its settings do not fit together, or NULL.
const char *gr_constraint_fault(const gr_scene_constraint *constraint);
