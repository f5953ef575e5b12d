// A joint turns a node and all beneath it, so the hierarchy must follow the triangles.
#include "rig/turret/turret.h"

#include "geometry/mesh/mesh_edit.h"

enum { UNKNOWN = INT32_MAX };

typedef struct regrouping {
    gr_arena *arena, *scratch;
    gr_model *model;
    const gr_soup *soup;
    uint32_t count;            // of groups, with the one that stays
    gr_turning_group **groups; // by number
    uint32_t *outers;          // of each group, the one that carries it
    uint32_t *owners;          // of each triangle, the innermost
    uint32_t *homes;           // of each node, the group that it moves with
    bool *markers;             // of each node, whether there is no mesh on it or beneath it
} regrouping;

static uint32_t size_of(const regrouping *r, const gr_turning_group *group) {
    uint32_t size = 0;
    for (uint32_t t = 0; t < r->soup->triangle_count; t++) {
        size += group->turns[t];
    }
    return size;
}

static void nest_groups(regrouping *r, gr_turning_group *groups) {
    uint32_t *sizes = gr_new(r->scratch, uint32_t, r->count);
    for (uint32_t i = 1; i < r->count; i++) {
        r->groups[i] = &groups[i - 1];
        sizes[i] = size_of(r, r->groups[i]);
        for (uint32_t k = i; k > 1 && sizes[k] > sizes[k - 1]; k--) {
            GR_SWAP(uint32_t, sizes[k], sizes[k - 1]);
            GR_SWAP(gr_turning_group *, r->groups[k], r->groups[k - 1]);
        }
    }
    for (uint32_t i = 1; i < r->count; i++) {
        for (uint32_t t = 0; t < r->soup->triangle_count; t++) {
            if (r->groups[i]->turns[t]) {
                r->outers[i] = r->owners[t];
                r->owners[t] = i;
            }
        }
    }
}

// The innermost group that carries both.
static uint32_t common_group(const regrouping *r, uint32_t a, uint32_t b) {
    while (a != b && a != UNKNOWN && b != UNKNOWN) {
        uint32_t *inner = a > b ? &a : &b;
        *inner = r->outers[*inner];
    }
    return GR_MIN(a, b);
}

// A node with no mesh goes with what is beneath it, and a mere marker with its parent.
static void find_homes(regrouping *r) {
    const gr_model *model = r->model;
    const gr_part *parts = model->lods->parts;
    uint32_t *beneath = gr_new(r->scratch, uint32_t, model->node_count);
    for (uint32_t n = 0; n < model->node_count; n++) {
        r->homes[n] = beneath[n] = UNKNOWN;
    }
    for (uint32_t i = 0; i < model->lods->part_count; i++) {
        r->homes[parts[i].node] = parts[i].role == GR_PART_BODY ? r->homes[parts[i].node] : 0;
    }
    for (uint32_t t = 0; t < r->soup->triangle_count; t++) {
        uint32_t *home = &r->homes[parts[r->soup->triangles[t].part].node];
        *home = common_group(r, *home, r->owners[t]);
    }
    r->homes[0] = 0;
    for (uint32_t i = 1; i < r->count; i++) {
        if (r->groups[i]->node != GR_NONE) {
            r->homes[r->groups[i]->node] = i;
        }
    }
    for (uint32_t n = model->node_count; n-- > 1;) {
        r->homes[n] = r->homes[n] == UNKNOWN ? beneath[n] : r->homes[n];
        bool given = r->homes[n] != UNKNOWN && r->homes[n] > 0 && r->groups[r->homes[n]]->node == (int32_t)n;
        uint32_t *above = &beneath[model->nodes[n].parent];
        *above = common_group(r, *above, given ? r->outers[r->homes[n]] : r->homes[n]);
    }
    for (uint32_t n = 1; n < model->node_count; n++) {
        r->markers[n] = r->homes[n] == UNKNOWN;
        r->homes[n] = r->markers[n] ? r->homes[model->nodes[n].parent] : r->homes[n];
    }
}

// The artist's own, if it has the joint's name or that word in its name.
static int32_t choose_node(const regrouping *r, uint32_t group) {
    const char *name = r->groups[group]->name;
    gr_model *model = r->model;
    int32_t chosen = GR_NONE;
    bool taken = false;
    for (uint32_t n = 0; n < model->node_count; n++) {
        bool same = strcmp(model->nodes[n].name, name) == 0;
        taken |= same;
        if (r->homes[n] == group &&
            (same || (chosen == GR_NONE && !r->markers[n] && gr_name_has_word(model->nodes[n].name, name)))) {
            chosen = (int32_t)n;
        }
    }
    if (chosen == GR_NONE) {
        r->homes[model->node_count] = group;
        model->nodes[model->node_count] =
            (gr_node){taken ? gr_arena_format(r->arena, "%s_joint", name) : name, 0, r->groups[group]->rest};
        chosen = (int32_t)model->node_count++;
    }
    return chosen;
}

static uint32_t node_of_group(const regrouping *r, uint32_t group) {
    return group == 0 ? 0 : (uint32_t)r->groups[group]->node;
}

// A node keeps its parent if that moves as it should, and else takes the nearest above that does.
static void reparent(const regrouping *r) {
    gr_model *model = r->model;
    const gr_node *before = gr_copy(r->scratch, gr_node, model->nodes, model->node_count);
    for (uint32_t n = 1; n < model->node_count; n++) {
        uint32_t wanted = node_of_group(r, r->homes[n]) == n ? r->outers[r->homes[n]] : r->homes[n];
        int32_t parent = before[n].parent;
        while (parent != GR_NONE && r->homes[parent] != wanted) {
            parent = before[parent].parent;
        }
        model->nodes[n].parent = parent != GR_NONE ? parent : (int32_t)node_of_group(r, wanted);
    }
}

typedef struct new_level {
    GR_ARRAY(gr_part) parts;
    GR_ARRAY(gr_mesh) meshes;
} new_level;

// The soup's triangles from `first` to `end` are those of one part.
static void split_part(const regrouping *r, uint32_t first, uint32_t end, const uint32_t *nodes,
                       new_level *level) {
    uint32_t index = r->soup->triangles[first].part;
    gr_part whole = level->parts.items[index];
    const gr_mesh *mesh = &r->model->meshes[whole.mesh];
    bool placed = false;
    for (uint32_t group = 0; group < r->count; group++) {
        GR_ARRAY(uint32_t) indices = {0};
        gr_part part = whole;
        for (uint32_t t = first; t < end; t++) {
            for (uint32_t k = 0; r->owners[t] == group && k < 3; k++) {
                gr_push(r->scratch, &indices, mesh->indices[3 * (size_t)r->soup->triangles[t].index + k]);
                part.node = nodes[t];
            }
        }
        if (indices.count > 0 && indices.count < 3 * (end - first)) {
            part.mesh = level->meshes.count;
            gr_push(r->arena, &level->meshes,
                    gr_mesh_of_triangles(r->arena, mesh, indices.items, indices.count / 3));
        }
        if (indices.count > 0 && placed) {
            gr_push(r->arena, &level->parts, part);
        } else if (indices.count > 0) {
            level->parts.items[index] = part;
            placed = true;
        }
    }
}

// Returns whether any surface was cut.
static bool remake_parts(const regrouping *r, const uint32_t *nodes) {
    gr_model *model = r->model;
    uint32_t part_count = model->lods->part_count;
    new_level level = {
        {gr_copy(r->arena, gr_part, model->lods->parts, part_count), part_count, part_count},
        {gr_copy(r->arena, gr_mesh, model->meshes, model->mesh_count), model->mesh_count, model->mesh_count}};
    for (uint32_t first = 0, end = 0; first < r->soup->triangle_count; first = end) {
        while (end < r->soup->triangle_count &&
               r->soup->triangles[end].part == r->soup->triangles[first].part) {
            end++;
        }
        split_part(r, first, end, nodes, &level);
    }
    uint32_t uncapped = level.parts.count;
    for (uint32_t i = 1; i < r->count; i++) {
        gr_caps caps =
            r->groups[i]->sealed ? gr_cap_seams(r->arena, model, r->soup, r->groups[i]) : (gr_caps){0};
        for (uint32_t k = 0; k < caps.count; k++) {
            gr_push(r->arena, &level.parts,
                    (gr_part){level.meshes.count, nodes[caps.items[k].triangle], gr_transform_identity(),
                              GR_PART_BODY, GR_NONE, GR_NONE});
            gr_push(r->arena, &level.meshes, caps.items[k].mesh);
            model->triangle_count += caps.items[k].mesh.triangle_count;
        }
    }
    model->lods = gr_copy(r->arena, gr_lod, &((gr_lod){level.parts.items, level.parts.count, 0.0f}), 1);
    model->meshes = level.meshes.items;
    model->mesh_count = level.meshes.count;
    return level.parts.count > uncapped;
}

gr_grouping gr_regroup(gr_arena *arena, gr_model *model, const gr_soup *soup, gr_turning_group *groups,
                       uint32_t group_count) {
    assert(model->lod_count == 1);
    gr_arena *scratch = gr_arena_scratch(arena);
    size_t most_nodes = (size_t)model->node_count + group_count;
    regrouping r = {arena,
                    scratch,
                    model,
                    soup,
                    group_count + 1,
                    gr_new(scratch, gr_turning_group *, group_count + 1),
                    gr_new(scratch, uint32_t, group_count + 1),
                    gr_new(arena, uint32_t, soup->triangle_count),
                    gr_new(arena, uint32_t, most_nodes),
                    gr_new(scratch, bool, most_nodes)};
    model->nodes =
        memcpy(gr_new(arena, gr_node, most_nodes), model->nodes, model->node_count * sizeof(gr_node));
    nest_groups(&r, groups);
    find_homes(&r);
    for (uint32_t i = 1; i < r.count; i++) {
        r.groups[i]->node = r.groups[i]->node == GR_NONE ? choose_node(&r, i) : r.groups[i]->node;
    }
    reparent(&r);
    gr_grouping grouping = {
        r.count, gr_new(arena, uint32_t, r.count),         gr_new(arena, int32_t, r.count), r.owners,
        r.homes, .split = gr_new(arena, bool, most_nodes), .node_count = model->node_count};
    for (uint32_t i = 0; i < r.count; i++) {
        grouping.nodes[i] = node_of_group(&r, i);
        grouping.donors[i] = GR_NONE;
    }
    uint32_t *nodes = gr_new(scratch, uint32_t, soup->triangle_count);
    for (uint32_t t = 0; t < soup->triangle_count; t++) {
        nodes[t] = model->lods->parts[soup->triangles[t].part].node;
        if (r.homes[nodes[t]] != r.owners[t]) {
            grouping.split[nodes[t]] = true;
            grouping.donors[r.owners[t]] = (int32_t)nodes[t];
            nodes[t] = grouping.nodes[r.owners[t]];
        }
    }
    grouping.cut = remake_parts(&r, nodes);
    gr_arena_destroy(scratch);
    return grouping;
}
