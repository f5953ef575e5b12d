// Entities in the order of their names, so that those with a prefix are found without visiting the rest.
//
// It is a treap (Seidel and Aragon, 1996), with a node for each entity index. It is built when a script first
// asks, and from then on follows the entities as they come and go. Its shape shows in no result.
#include "script/host.h"

#include <stdlib.h>

static const char *name_at(const gr_scripts *scripts, int32_t node) {
    return gr_entity_name(scripts->world, gr_world_entity_at(scripts->world, (uint32_t)node));
}

// Seeded by an address, so that no choice of names can make the tree deep.
static uint64_t priority_of(const gr_scripts *scripts, int32_t node) {
    return gr_mix_bits((uintptr_t)scripts + (uint64_t)node);
}

// The link from `node` toward where `name` belongs.
static int32_t *link_toward(const gr_scripts *scripts, int32_t node, const char *name) {
    return &scripts->names.nodes.items[node].children[strcmp(name, name_at(scripts, node)) > 0];
}

static bool insert(gr_scripts *scripts, gr_entity entity) {
    if (!gr_array_reserve(&scripts->def.allocator, &scripts->names.nodes, entity.index + 1)) {
        return false;
    }
    int32_t node = (int32_t)entity.index;
    const char *name = name_at(scripts, node);
    int32_t *link = &scripts->names.root;
    while (*link != GR_NONE && priority_of(scripts, *link) > priority_of(scripts, node)) {
        link = link_toward(scripts, *link, name);
    }
    // The subtree that it displaces is split into its two children.
    gr_name_node *nodes = scripts->names.nodes.items;
    int32_t *ends[2] = {&nodes[node].children[0], &nodes[node].children[1]};
    for (int32_t rest = *link; rest != GR_NONE;) {
        int side = strcmp(name_at(scripts, rest), name) > 0;
        *ends[side] = rest;
        ends[side] = &nodes[rest].children[!side];
        rest = *ends[side];
    }
    *ends[0] = *ends[1] = GR_NONE;
    *link = node;
    return true;
}

bool gr_index_name(gr_scripts *scripts, gr_entity entity) {
    return !scripts->names.built || insert(scripts, entity);
}

void gr_unindex_name(gr_scripts *scripts, gr_entity entity) {
    if (!scripts->names.built) {
        return;
    }
    const char *name = gr_entity_name(scripts->world, entity);
    int32_t *link = &scripts->names.root;
    while (*link != (int32_t)entity.index) {
        assert(*link != GR_NONE);
        link = link_toward(scripts, *link, name);
    }
    // Its two children are merged in its place.
    gr_name_node *nodes = scripts->names.nodes.items;
    int32_t tops[2] = {nodes[entity.index].children[0], nodes[entity.index].children[1]};
    while (tops[0] != GR_NONE && tops[1] != GR_NONE) {
        int side = priority_of(scripts, tops[1]) > priority_of(scripts, tops[0]);
        *link = tops[side];
        link = &nodes[tops[side]].children[!side];
        tops[side] = *link;
    }
    *link = tops[tops[0] == GR_NONE];
}

static bool build(gr_scripts *scripts) {
    scripts->names.root = GR_NONE;
    for (gr_entity entity = gr_no_entity(); gr_world_next(scripts->world, &entity);) {
        if (!insert(scripts, entity)) {
            return false;
        }
    }
    scripts->names.built = true;
    return true;
}

static bool gather(gr_scripts *scripts, int32_t node, const char *prefix, size_t length) {
    while (node != GR_NONE) {
        const int32_t *children = scripts->names.nodes.items[node].children;
        int order = strncmp(name_at(scripts, node), prefix, length);
        if (order == 0 && !(gr_array_push(&scripts->def.allocator, &scripts->names.found, (uint32_t)node) &&
                            gather(scripts, children[0], prefix, length))) {
            return false;
        }
        node = children[order <= 0];
    }
    return true;
}

static int compare_indices(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) - (*(const uint32_t *)a < *(const uint32_t *)b);
}

bool gr_find_by_prefix(gr_scripts *scripts, const char *prefix, size_t length) {
    gr_name_index *names = &scripts->names;
    names->found.count = 0;
    if (!(names->built || build(scripts)) || !gather(scripts, names->root, prefix, length)) {
        return false;
    }
    if (names->found.count > 1) {
        qsort(names->found.items, names->found.count, sizeof *names->found.items, compare_indices);
    }
    return true;
}
