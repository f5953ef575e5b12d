// Gives each body's compound a tree that fits it.
//
// A compound from a pack brings one. One that an engine fills in has none, and one whose children have been
// moved has a tree that is out of date. So a body points to a record of ours, which has the same children and
// a good tree. That tree follows from the compound alone, so a restored body gets the same one.
#include "asset/box_tree.h"
#include "physics/bodies.h"

typedef struct gr_held_compound {
    gr_compound compound; // first, since it is what a body points to
    const gr_compound *given;
    uint64_t fingerprint;
    uint32_t users;
    gr_box_tree tree;
    gr_mesh_node *nodes; // NULL while the given tree serves
} held_compound;

static uint64_t mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15u;
    return hash ^ hash >> 29;
}

// Changes if a child has moved or changed its size.
static uint64_t fingerprint_of(const gr_compound *compound) {
    uint64_t hash = mix(mix(compound->child_count, (uintptr_t)compound->children), (uintptr_t)compound->tree);
    for (uint32_t i = 0; i < compound->child_count; i++) {
        uint64_t words[4];
        gr_box4 box = gr_child_box(&compound->children[i]);
        memcpy(words, &box, sizeof words);
        hash = mix(mix(mix(mix(hash, words[0]), words[1]), words[2]), words[3]);
    }
    return hash;
}

static size_t node_bytes(const held_compound *held) {
    return gr_most_tree_nodes(held->compound.child_count, 1) * sizeof *held->nodes;
}

static bool build_tree(gr_physics *physics, held_compound *held) {
    const gr_allocator *allocator = &physics->def.allocator;
    uint32_t count = held->compound.child_count;
    size_t work_bytes = count * (sizeof(gr_box4) + sizeof(uint32_t));
    gr_box4 *boxes = gr_take_block(allocator, &physics->recycler, work_bytes);
    held->nodes = boxes ? gr_take_block(allocator, &physics->recycler, node_bytes(held)) : NULL;
    if (held->nodes) {
        held->tree = gr_build_compound_tree(&held->compound, boxes, (uint32_t *)(boxes + count), held->nodes);
        held->compound.tree = &held->tree;
    }
    gr_return_block(allocator, &physics->recycler, boxes, work_bytes);
    return held->nodes != NULL;
}

static held_compound **recent_slot(gr_physics *physics, uint64_t fingerprint) {
    return &physics->recent_compounds[fingerprint % GR_COUNT(physics->recent_compounds)];
}

bool gr_hold_shape(gr_physics *physics, gr_shape *shape) {
    if (shape->type != GR_SHAPE_COMPOUND) {
        return true;
    }
    const gr_allocator *allocator = &physics->def.allocator;
    const gr_compound *given = shape->compound;
    uint64_t fingerprint = fingerprint_of(given);
    held_compound **recent = recent_slot(physics, fingerprint);
    if (!*recent || (*recent)->given != given || (*recent)->fingerprint != fingerprint) {
        held_compound *held = gr_take_block(allocator, &physics->recycler, sizeof *held);
        if (!held) {
            return false;
        }
        *held = (held_compound){.compound = *given, .given = given, .fingerprint = fingerprint};
        if (!(given->tree && gr_compound_tree_fits(given)) && !build_tree(physics, held)) {
            gr_return_block(allocator, &physics->recycler, held, sizeof *held);
            return false;
        }
        *recent = held;
    }
    (*recent)->users++;
    shape->compound = &(*recent)->compound;
    return true;
}

// NULL too for a body that is being restored, and has no compound yet.
static held_compound *held_by(const gr_shape *shape) {
    held_compound *held = NULL;
    if (shape->type == GR_SHAPE_COMPOUND) {
        memcpy((void *)&held, (const void *)&shape->compound, sizeof(held_compound *));
        assert(!held || held->users > 0);
    }
    return held;
}

void gr_drop_shape(gr_physics *physics, const gr_shape *shape) {
    held_compound *held = held_by(shape);
    if (held && --held->users == 0) {
        held_compound **recent = recent_slot(physics, held->fingerprint);
        *recent = *recent == held ? NULL : *recent;
        gr_return_block(&physics->def.allocator, &physics->recycler, held->nodes, node_bytes(held));
        gr_return_block(&physics->def.allocator, &physics->recycler, held, sizeof *held);
    }
}

gr_shape gr_given_shape(const gr_body *body) {
    const held_compound *held = held_by(&body->def.shape);
    return held ? (gr_shape){.type = GR_SHAPE_COMPOUND, .compound = held->given} : body->def.shape;
}
