// What a joint's limits mean.
#pragma once

#include <grouser/model.h>

static inline bool gr_joint_is_unlimited(const gr_joint *joint) {
    const float slack = 1e-4f; // by which limits written in degrees may miss a whole turn
    return joint->max - joint->min >= 2.0f * GR_PI - slack;
}
