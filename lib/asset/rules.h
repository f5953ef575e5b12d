// Rules about models and rigs that the compiler, the runtime and the tools must agree on.
#pragma once

#include <grouser/model.h>
#include <grouser/rig.h>

// A mesh tree cannot be posed, so a model with joints keeps its compound even when it is static.
static inline bool gr_takes_static_collider(const gr_model *model, gr_motion motion) {
    bool jointed = model->joint_count > 0 && model->collider.shape.type == GR_SHAPE_COMPOUND;
    return motion == GR_STATIC && !jointed && model->static_collider.type != GR_SHAPE_NONE;
}

static inline bool gr_joint_is_unlimited(const gr_joint *joint) {
    const float slack = 1e-4f; // by which limits written in degrees may miss a whole turn
    return joint->max - joint->min >= 2.0f * GR_PI - slack;
}

// travel.c

// For wheels with no travel of their own: what the rig gives, or a default from its tracks' size.
float gr_rig_travel_up(const gr_rig *rig);
