// Which of its model's two colliders an entity has. The linker, the world and export must agree on it.
#pragma once

#include <grouser/model.h>

// A mesh tree cannot be posed, so a model with joints keeps its compound even when it is static.
static inline bool gr_takes_static_collider(const gr_model *model, gr_motion motion) {
    bool jointed = model->joint_count > 0 && model->collider.shape.type == GR_SHAPE_COMPOUND;
    return motion == GR_STATIC && !jointed && model->static_collider.type != GR_SHAPE_NONE;
}
