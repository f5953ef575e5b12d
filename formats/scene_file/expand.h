// The first pass over entities: expands prefabs and children into one list, with names and with parents
// first.
#pragma once

#include "formats/yaml/keys.h"

typedef GR_ARRAY(const gr_yaml *) gr_yaml_nodes;

// Named nodes gathered from all the files of a scene.
typedef struct gr_definitions {
    gr_name_map index;
    gr_yaml_nodes names, nodes;
} gr_definitions;

typedef struct gr_prefabs {
    gr_definitions definitions;
    uint64_t *sizes; // how many entities each one makes; 0 if it is broken, and that has been reported
} gr_prefabs;

// An object of a layout.
typedef struct gr_placed_object {
    const char *name;
    const gr_yaml *node;
    const gr_yaml *rotation, *scale; // the node's, as its place gave them; the scale may be NULL
    const char *model;               // of its mesh, or NULL
    const gr_yaml *collider;         // the kind that a property chose for that model, or NULL
    bool unseen, intangible;         // unless its keys say otherwise
} gr_placed_object;

typedef GR_ARRAY(const gr_placed_object *) gr_placed_objects;

// What a scene's files say of its entities.
typedef struct gr_cast {
    gr_placed_objects objects;
    gr_yaml_nodes entities;
    const gr_yaml *overrides; // a map from names to keys, or NULL
} gr_cast;

typedef struct gr_slot {
    const gr_yaml *given; // with its override
    const gr_yaml *node;  // the same, laid over its prefab
    const char *name;
    const char *scope; // the prefix of the names of its fellows in a prefab's instance, or ""
    int32_t parent;
    const gr_placed_object *object; // that it stands for, or NULL
    bool removed;                   // by an override
} gr_slot;

typedef struct gr_entity_list {
    GR_ARRAY(gr_slot) slots;
    gr_name_map index;
} gr_entity_list;

// Fills in the sizes, and reports cycles.
void gr_measure_prefabs(gr_reader *reader, gr_prefabs *prefabs);

// `budget` is how many more entities the file may make.
gr_entity_list gr_lay_out_entities(gr_reader *reader, const gr_prefabs *prefabs, const gr_cast *cast,
                                   uint64_t *budget);
gr_entity_list gr_lay_out_prefab(gr_reader *reader, const gr_prefabs *prefabs, uint32_t prefab,
                                 uint64_t *budget);

// The slot that a name means where `from` uses it: a fellow in the same instance, or else any.
int32_t gr_slot_called(gr_arena *arena, const gr_entity_list *layout, const gr_slot *from, const char *name);

// The same, but a name that no slot has is reported.
int32_t gr_find_slot(gr_reader *reader, const gr_entity_list *layout, const gr_slot *from,
                     const gr_yaml *name);
