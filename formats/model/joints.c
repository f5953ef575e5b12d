// Ties the model file's joints to their nodes.
#include "formats/model/stages.h"

#include "base/text.h"

// A family of levels goes by its stem, so `turret` finds turret_LOD0.
static bool goes_by(const gr_compilation *job, uint32_t node, const char *wanted) {
    const char *name = job->draft.model.nodes[node].name;
    int32_t level;
    size_t size = gr_level_of_name(name, &level);
    bool is_owner = node < job->family_count && job->families[node] == (int32_t)node;
    return is_owner && size == strlen(wanted) && !strncmp(name, wanted, size);
}

static bool find_node(const gr_compilation *job, const gr_joint_settings *joint, uint32_t *found) {
    const gr_model *model = &job->draft.model;
    const char *wanted = joint->node ? joint->node : joint->name;
    gr_nearest nearest = {.wanted = wanted};
    uint32_t matches = 0;
    for (uint32_t n = 0; n < model->node_count; n++) {
        gr_nearest_offer(&nearest, model->nodes[n].name);
        // Exporters often put a mesh beneath a node of the same name.
        if ((!strcmp(model->nodes[n].name, wanted) || goes_by(job, n, wanted)) &&
            (!matches || model->nodes[n].parent != (int32_t)*found) && !matches++) {
            *found = n;
        }
    }
    if (matches > 1) {
        return gr_report_error(job->diagnostics, joint->location,
                               "%u nodes are called '%s'; give the one that turns a name of its own", matches,
                               wanted);
    }
    return matches || gr_report_error(job->diagnostics, joint->location,
                                      "the model has no node '%s'; did you mean '%s'?", wanted, nearest.best);
}

bool gr_add_joints(gr_compilation *job) {
    gr_model *model = &job->draft.model;
    model->joints = gr_new(job->arena, gr_joint, job->settings->joints.count);
    for (uint32_t j = 0; j < job->settings->joints.count; j++) {
        const gr_joint_settings *given = &job->settings->joints.items[j];
        uint32_t node = 0;
        if (!find_node(job, given, &node)) {
            continue;
        }
        // Joints are kept in the order of their nodes, so that a parent's comes before its children's.
        uint32_t place = 0;
        while (place < model->joint_count && model->joints[place].node < node) {
            place++;
        }
        gr_joint *joint = &model->joints[place];
        if (place < model->joint_count && joint->node == node) {
            gr_report_error(job->diagnostics, given->location,
                            "the joint '%s' turns '%s' already; a node has one joint", joint->name,
                            model->nodes[node].name);
            continue;
        }
        memmove(joint + 1, joint, (model->joint_count++ - place) * sizeof *joint);
        *joint = (gr_joint){.name = given->name,
                            .node = node,
                            .pivot = given->pivot ? *given->pivot : model->nodes[node].rest.position,
                            .axis = gr_normalize(given->axis),
                            .min = given->min,
                            .max = given->max,
                            .speed = given->speed};
    }
    return model->joint_count == job->settings->joints.count;
}
