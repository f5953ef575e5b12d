// How joints move a model's nodes.
#include "asset/rules.h"

#include <string.h>

float gr_limit_joint(const gr_joint *joint, float angle) {
    const float whole_turn = 2.0f * GR_PI;
    return gr_joint_is_unlimited(joint) ? angle - whole_turn * roundf(angle / whole_turn)
                                        : gr_clamp(angle, joint->min, joint->max);
}

float gr_posed_angle(const gr_scene_entity *entity, const gr_joint *joint) {
    for (uint32_t i = entity->pose_count; i-- > 0;) {
        if (strcmp(entity->pose[i].name, joint->name) == 0) {
            return entity->pose[i].value;
        }
    }
    return 0.0f;
}

gr_transform gr_joint_motion(const gr_joint *joint, float angle) {
    gr_quat turn = gr_quat_from_axis_angle(joint->axis, angle);
    return gr_transform_at(gr_sub(joint->pivot, gr_rotate(turn, joint->pivot)), turn);
}

void gr_pose_nodes(const gr_model *model, const float *angles, size_t stride, gr_transform *motions) {
    for (uint32_t i = 0; i < model->node_count; i++) {
        motions[i] = gr_transform_identity();
    }
    for (uint32_t i = 0; i < model->joint_count; i++) {
        const gr_joint *joint = &model->joints[i];
        motions[joint->node] =
            gr_transform_mul(motions[joint->node], gr_joint_motion(joint, angles[i * stride]));
    }
    for (uint32_t i = 0; i < model->node_count; i++) {
        if (model->nodes[i].parent != GR_NONE) {
            motions[i] = gr_transform_mul(motions[model->nodes[i].parent], motions[i]);
        }
    }
}

void gr_find_carriers(const gr_model *model, uint32_t *carriers) {
    for (uint32_t n = 0; n < model->node_count; n++) {
        carriers[n] = 0;
    }
    for (uint32_t j = 0; j < model->joint_count; j++) {
        carriers[model->joints[j].node] = j + 1;
    }
    for (uint32_t n = 0; n < model->node_count; n++) {
        int32_t parent = model->nodes[n].parent;
        carriers[n] = carriers[n] || parent == GR_NONE ? carriers[n] : carriers[parent];
    }
}
