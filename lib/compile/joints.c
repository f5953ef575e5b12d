// Adds the model file's joints that name a node to those that were selected or found.
#include "compile/stages.h"

#include <stdlib.h>

static bool add_joint(gr_compilation *job, const gr_joint_settings *given) {
    gr_model *model = &job->draft.model;
    for (uint32_t j = 0; j < model->joint_count; j++) {
        if (strcmp(model->joints[j].name, given->name) == 0) {
            return true;
        }
    }
    uint32_t node = 0;
    if (!gr_find_named_node(job, given->node, given->location, &node)) {
        return false;
    }
    for (uint32_t j = 0; j < model->joint_count; j++) {
        if (model->joints[j].node == node) {
            return gr_report_error(job->diagnostics, given->location,
                                   "the joint '%s' turns '%s' already; a node has one joint",
                                   model->joints[j].name, model->nodes[node].name);
        }
    }
    model->joints[model->joint_count++] =
        (gr_joint){.name = given->name,
                   .node = node,
                   .pivot = given->pivot ? *given->pivot : model->nodes[node].rest.position,
                   .axis = given->axis,
                   .min = given->min,
                   .max = given->max,
                   .speed = given->speed};
    return true;
}

static int compare_joints(const void *a, const void *b) {
    return (int)((const gr_joint *)a)->node - (int)((const gr_joint *)b)->node;
}

bool gr_add_joints(gr_compilation *job) {
    gr_model *model = &job->draft.model;
    gr_joint *joints = gr_new(job->arena, gr_joint, (size_t)model->joint_count + job->settings->joints.count);
    for (uint32_t j = 0; j < model->joint_count; j++) {
        joints[j] = model->joints[j];
    }
    model->joints = joints;
    bool ok = true;
    for (uint32_t j = 0; j < job->settings->joints.count; j++) {
        ok = add_joint(job, &job->settings->joints.items[j]) && ok;
    }
    // So a turret's joint comes before its gun's.
    qsort(model->joints, model->joint_count, sizeof(gr_joint), compare_joints);
    return ok;
}
