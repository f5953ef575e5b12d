// Finds nodes by name, and makes the model file's changes to the hierarchy. OBJ has none of its own, so a gun
// needs to be told that it sits on its turret.
#include "compile/stages.h"

#include "base/text.h"

uint32_t gr_match_node_name(const gr_model *model, const char *wanted, uint32_t *found) {
    uint32_t matches = 0;
    int32_t lowest = INT32_MAX;
    for (uint32_t n = 0; n < model->node_count; n++) {
        const char *name = model->nodes[n].name;
        int32_t level;
        size_t stem = gr_level_of_name(name, &level);
        if (!strcmp(name, wanted)) {
            // Exporters often put a mesh beneath a node of the same name.
            bool repeats_parent = matches && model->nodes[n].parent == (int32_t)*found;
            *found = matches ? *found : n;
            matches += !repeats_parent;
        } else if (!matches && level < lowest && stem == strlen(wanted) && !strncmp(name, wanted, stem)) {
            lowest = level;
            *found = n;
        }
    }
    return matches ? matches : lowest < INT32_MAX;
}

bool gr_find_named_node(const gr_compilation *job, const char *name, gr_location location, uint32_t *found) {
    const gr_model *model = &job->draft.model;
    uint32_t matches = gr_match_node_name(model, name, found);
    if (matches == 0) {
        gr_nearest nearest = {.wanted = name};
        for (uint32_t n = 0; n < model->node_count; n++) {
            gr_nearest_offer(&nearest, model->nodes[n].name);
        }
        return gr_report_error(job->diagnostics, location, "the model has no node '%s'; did you mean '%s'?",
                               name, nearest.best);
    }
    return matches == 1 ||
           gr_report_error(job->diagnostics, location,
                           "%u nodes are called '%s'; give this one a name of its own in the modeller",
                           matches, name);
}

bool gr_model_file_makes_node(const gr_compilation *job, const char *name) {
    for (uint32_t i = 0; i < job->settings->nodes.count; i++) {
        if (job->settings->nodes.items[i].position && strcmp(job->settings->nodes.items[i].name, name) == 0) {
            return true;
        }
    }
    return false;
}

bool *gr_nodes_beneath(gr_arena *arena, const gr_compilation *job, uint32_t top) {
    const gr_model *model = &job->draft.model;
    gr_node *nodes = gr_copy(arena, gr_node, model->nodes, model->node_count);
    for (uint32_t i = 0; i < job->settings->nodes.count; i++) {
        const gr_node_settings *edit = &job->settings->nodes.items[i];
        uint32_t child = 0;
        uint32_t parent = 0;
        if (edit->parent && gr_match_node_name(model, edit->name, &child) &&
            gr_match_node_name(model, edit->parent, &parent)) {
            nodes[child].parent = (int32_t)parent;
        }
    }
    bool *beneath = gr_new(arena, bool, model->node_count);
    beneath[top] = true;
    for (bool grew = true; grew;) {
        grew = false;
        for (uint32_t n = 1; n < model->node_count; n++) {
            grew |= !beneath[n] && beneath[nodes[n].parent];
            beneath[n] |= beneath[nodes[n].parent];
        }
    }
    return beneath;
}

static bool edit_node(const gr_compilation *job, const gr_node_settings *given) {
    gr_node *nodes = job->draft.model.nodes;
    uint32_t index = 0;
    uint32_t parent = 0;
    if (!gr_find_named_node(job, given->name, given->location, &index) ||
        (given->parent && !gr_find_named_node(job, given->parent, given->location, &parent))) {
        return false;
    }
    for (int32_t above = (int32_t)parent; given->parent && above != GR_NONE; above = nodes[above].parent) {
        if (above == (int32_t)index) {
            return gr_report_error(job->diagnostics, given->location,
                                   "'%s' moves with '%s', so it cannot be its parent; name another node",
                                   given->parent, given->name);
        }
    }
    gr_node *node = &nodes[index];
    node->parent = given->parent ? (int32_t)parent : node->parent;
    node->rest.position = given->position ? *given->position : node->rest.position;
    node->rest.rotation =
        given->rotation ? gr_quat_from_euler(gr_scale(*given->rotation, GR_DEGREE)) : node->rest.rotation;
    return true;
}

// Puts parents before their children again, and otherwise keeps the order.
static void sort_nodes(gr_compilation *job) {
    gr_model *model = &job->draft.model;
    gr_node *sorted = gr_new(job->arena, gr_node, model->node_count);
    uint32_t *numbers = gr_new(job->arena, uint32_t, model->node_count); // counted from 1
    for (uint32_t count = 0; count < model->node_count;) {
        for (uint32_t n = 0; n < model->node_count; n++) {
            gr_node node = model->nodes[n];
            if (!numbers[n] && (node.parent == GR_NONE || numbers[node.parent])) {
                node.parent = node.parent == GR_NONE ? GR_NONE : (int32_t)numbers[node.parent] - 1;
                sorted[count] = node;
                numbers[n] = ++count;
            }
        }
    }
    model->nodes = sorted;
    for (const gr_lod *lod = model->lods; lod < model->lods + model->lod_count; lod++) {
        for (uint32_t p = 0; p < lod->part_count; p++) {
            lod->parts[p].node = numbers[lod->parts[p].node] - 1;
        }
    }
    for (uint32_t j = 0; j < model->joint_count; j++) {
        model->joints[j].node = numbers[model->joints[j].node] - 1;
    }
    for (uint32_t i = 0; i < job->proxies.count; i++) {
        job->proxies.items[i].owner = numbers[job->proxies.items[i].owner] - 1;
    }
}

bool gr_edit_nodes(gr_compilation *job) {
    gr_model *model = &job->draft.model;
    const gr_node_settings *edits = job->settings->nodes.items;
    uint32_t edit_count = job->settings->nodes.count;
    gr_node *nodes = gr_new(job->arena, gr_node, (size_t)model->node_count + edit_count);
    model->nodes = memcpy(nodes, model->nodes, model->node_count * sizeof *nodes);
    // New nodes come first, so that one may be the parent of another that is listed before it.
    for (uint32_t i = 0; i < edit_count; i++) {
        uint32_t found = 0;
        if (edits[i].position && !gr_match_node_name(model, edits[i].name, &found)) {
            nodes[model->node_count++] =
                (gr_node){.name = edits[i].name, .parent = 0, .rest = gr_transform_identity()};
        }
    }
    bool ok = true;
    for (uint32_t i = 0; i < edit_count; i++) {
        ok = edit_node(job, &edits[i]) && ok;
    }
    sort_nodes(job);
    return ok;
}
