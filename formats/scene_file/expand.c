#include "formats/scene_file/expand.h"

#include "formats/scene_file/scene_file.h"
#include "formats/yaml/trail.h"

#include <grouser/world.h>

// The size of a prefab that has not been measured yet.
#define UNMEASURED UINT64_MAX

static const gr_yaml *children_of(const gr_yaml *node) {
    const gr_yaml *children = gr_yaml_find(node, "children");
    return children && children->kind == GR_YAML_LIST ? children : NULL;
}

static uint64_t measure(gr_reader *reader, const gr_prefabs *prefabs, const gr_yaml *node,
                        const gr_trail *trail);

static uint64_t measure_prefab(gr_reader *reader, const gr_prefabs *prefabs, const gr_yaml *name,
                               const gr_trail *trail) {
    int32_t prefab = gr_look_up(reader, &prefabs->definitions.index, name, "prefab");
    if (prefab == GR_NONE) {
        return 0;
    }
    if (prefabs->sizes[prefab] == UNMEASURED) {
        gr_trail step = {trail, name->text, name->text};
        bool sound = gr_trail_is_sound(reader, &step, name->location, "prefab");
        prefabs->sizes[prefab] =
            sound ? measure(reader, prefabs, prefabs->definitions.nodes.items[prefab], &step) : 0;
    }
    return prefabs->sizes[prefab];
}

// How many entities a node makes, without making them. 0 if it rests on a broken prefab.
static uint64_t measure(gr_reader *reader, const gr_prefabs *prefabs, const gr_yaml *node,
                        const gr_trail *trail) {
    const gr_yaml *prefab = gr_yaml_find(node, "prefab");
    const gr_yaml *children = children_of(node);
    uint64_t size = prefab ? measure_prefab(reader, prefabs, prefab, trail) : 1;
    bool broken = size == 0;
    if (children) {
        size = 1;
        for (uint32_t i = 0; i < children->count; i++) {
            uint64_t child = measure(reader, prefabs, children->items[i], trail);
            broken |= child == 0;
            size = GR_MIN(size + child, (uint64_t)GR_MAX_SCENE_ENTITIES + 1);
        }
    }
    return broken ? 0 : size;
}

void gr_measure_prefabs(gr_reader *reader, gr_prefabs *prefabs) {
    uint32_t count = prefabs->definitions.nodes.count;
    prefabs->sizes = gr_new(reader->arena, uint64_t, count);
    for (uint32_t i = 0; i < count; i++) {
        prefabs->sizes[i] = UNMEASURED;
    }
    for (uint32_t i = 0; i < count; i++) {
        measure_prefab(reader, prefabs, prefabs->definitions.names.items[i], NULL);
    }
}

typedef struct expansion {
    gr_reader *reader;
    const gr_prefabs *prefabs;
    gr_entity_list layout;
} expansion;

// A prefab's name stays behind: each instance has its own.
static const gr_yaml *apply_prefabs(const expansion *e, const gr_yaml *node) {
    gr_arena *arena = e->reader->arena;
    const gr_definitions *definitions = &e->prefabs->definitions;
    const gr_yaml *name = gr_yaml_find(node, "prefab");
    for (uint32_t depth = 0; name; depth++) {
        if (depth > GR_MAX_TRAIL) {
            gr_report_error(e->reader->diagnostics, name->location,
                            "prefab is nested past the limit of %d levels; flatten it", GR_MAX_TRAIL);
            break;
        }
        const gr_yaml *base = definitions->nodes.items[gr_name_map_find(&definitions->index, name->text)];
        name = gr_yaml_find(base, "prefab");
        node = gr_yaml_overlay(arena, gr_yaml_without(arena, base, "name"), node);
    }
    return node;
}

static const char *name_entity(const expansion *e, const gr_yaml *node, const char *scope) {
    const gr_yaml *name = gr_yaml_find(node, "name");
    const char *text = NULL;
    if (!name || !gr_read_text(e->reader, name, &(gr_key){.name = "name"}, &text)) {
        return gr_arena_format(e->reader->arena, "%s#%u", scope, e->layout.slots.count + 1);
    }
    return scope[0] ? gr_arena_format(e->reader->arena, "%s%s", scope, text) : text;
}

static gr_location place_of_name(const gr_yaml *node) {
    const gr_yaml *name = gr_yaml_find(node, "name");
    return name ? name->location : node->location;
}

static bool report_deep_parents(gr_reader *reader, const gr_yaml *node) {
    return gr_report_error(reader->diagnostics, node->location,
                           "parents are nested past the limit of %d levels; flatten them", GR_MAX_PARENTS);
}

static void expand(expansion *e, const gr_yaml *node, const char *scope, int32_t parent, uint32_t depth) {
    gr_reader *reader = e->reader;
    if (!gr_expect_kind(reader, node, GR_YAML_MAP, "an entity") ||
        (depth >= GR_MAX_PARENTS && !report_deep_parents(reader, node))) {
        return;
    }
    gr_slot slot = {apply_prefabs(e, node), name_entity(e, node, scope), scope, parent};
    // Children that come from a prefab are called instance/child, so that two instances do not clash.
    const gr_yaml *children = children_of(slot.node);
    if (children && !children_of(node)) {
        slot.scope = gr_arena_format(reader->arena, "%s/", slot.name);
    }
    uint32_t index = e->layout.slots.count;
    int32_t earlier = gr_name_map_add(&e->layout.index, slot.name, index);
    if (earlier != GR_NONE) {
        gr_location first = place_of_name(e->layout.slots.items[earlier].node);
        gr_report_error(reader->diagnostics, place_of_name(node),
                        "duplicate name '%s', first given at %s:%u; rename one", slot.name, first.file,
                        first.line);
    }
    gr_push(reader->arena, &e->layout.slots, slot);
    for (uint32_t i = 0; children && i < children->count; i++) {
        expand(e, children->items[i], slot.scope, (int32_t)index, depth + 1);
    }
}

int32_t gr_slot_called(gr_arena *arena, const gr_entity_list *layout, const gr_slot *from, const char *name) {
    int32_t fellow = from->scope[0]
                         ? gr_name_map_find(&layout->index, gr_arena_format(arena, "%s%s", from->scope, name))
                         : GR_NONE;
    return fellow != GR_NONE ? fellow : gr_name_map_find(&layout->index, name);
}

int32_t gr_find_slot(gr_reader *reader, const gr_entity_list *layout, const gr_slot *from,
                     const gr_yaml *name) {
    int32_t slot =
        name->kind == GR_YAML_SCALAR ? gr_slot_called(reader->arena, layout, from, name->text) : GR_NONE;
    return slot != GR_NONE ? slot : gr_look_up(reader, &layout->index, name, "entity");
}

// Returns whether any parent was named.
static bool find_parents(gr_reader *reader, gr_entity_list *layout) {
    bool any = false;
    for (uint32_t i = 0; i < layout->slots.count; i++) {
        gr_slot *slot = &layout->slots.items[i];
        const gr_yaml *name = gr_yaml_find(slot->node, "parent");
        if (name && slot->parent != GR_NONE) {
            gr_report_error(reader->diagnostics, name->location,
                            "'%s' is listed as a child already; remove its parent key", slot->name);
        } else if (name && !gr_yaml_is_null(name)) {
            slot->parent = gr_find_slot(reader, layout, slot, name);
            any = true;
        }
    }
    return any;
}

// Cuts the link to a slot's parent if its ancestors go round in a circle or on for too long.
static void check_ancestors(gr_reader *reader, gr_slot *slots, uint32_t index) {
    gr_slot *slot = &slots[index];
    uint32_t depth = 0;
    int32_t ancestor = slot->parent;
    for (; ancestor != GR_NONE && ancestor != (int32_t)index && depth < GR_MAX_PARENTS; depth++) {
        ancestor = slots[ancestor].parent;
    }
    if (ancestor == (int32_t)index) {
        const char *cycle = slot->name;
        do {
            ancestor = slots[ancestor].parent;
            cycle = gr_arena_format(reader->arena, "%s -> %s", cycle, slots[ancestor].name);
        } while (ancestor != (int32_t)index);
        const gr_yaml *name = gr_yaml_find(slot->node, "parent");
        gr_report_error(reader->diagnostics, (name ? name : slot->node)->location,
                        "parent makes a cycle: %s; remove one step of it", cycle);
        slot->parent = GR_NONE;
    } else if (depth >= GR_MAX_PARENTS) {
        report_deep_parents(reader, slot->node);
        slot->parent = GR_NONE;
    }
}

// Appends a slot, after its ancestors, unless it is there already. Returns its new index.
static int32_t place(gr_arena *arena, const gr_slot *slots, int32_t index, int32_t *places,
                     gr_entity_list *ordered) {
    if (index != GR_NONE && places[index] == GR_NONE) {
        gr_slot slot = slots[index];
        slot.parent = place(arena, slots, slot.parent, places, ordered);
        places[index] = (int32_t)ordered->slots.count;
        gr_name_map_add(&ordered->index, slot.name, ordered->slots.count);
        gr_push(arena, &ordered->slots, slot);
    }
    return index == GR_NONE ? GR_NONE : places[index];
}

static gr_entity_list put_parents_first(gr_reader *reader, gr_entity_list layout) {
    if (!find_parents(reader, &layout)) {
        return layout;
    }
    int32_t *places = gr_new(reader->arena, int32_t, layout.slots.count);
    for (uint32_t i = 0; i < layout.slots.count; i++) {
        check_ancestors(reader, layout.slots.items, i);
        places[i] = GR_NONE;
    }
    gr_entity_list ordered = {.index = {.arena = reader->arena}};
    for (uint32_t i = 0; i < layout.slots.count; i++) {
        place(reader->arena, layout.slots.items, (int32_t)i, places, &ordered);
    }
    return ordered;
}

static bool afford(gr_reader *reader, const gr_yaml *node, uint64_t size, uint64_t *budget) {
    if (size <= *budget) {
        *budget -= size;
        return true;
    }
    return gr_report_error(reader->diagnostics, node->location,
                           "the file makes more entities than the limit of %d; split it",
                           GR_MAX_SCENE_ENTITIES);
}

gr_entity_list gr_lay_out_entities(gr_reader *reader, const gr_prefabs *prefabs, gr_yaml_nodes entities,
                                   uint64_t *budget) {
    expansion e = {reader, prefabs, {.index = {.arena = reader->arena}}};
    bool *sound = gr_new(reader->arena, bool, entities.count);
    for (uint32_t i = 0; i < entities.count; i++) {
        uint64_t size = measure(reader, prefabs, entities.items[i], NULL);
        if (!afford(reader, entities.items[i], size, budget)) {
            return e.layout;
        }
        sound[i] = size > 0;
    }
    for (uint32_t i = 0; i < entities.count; i++) {
        if (sound[i]) {
            expand(&e, entities.items[i], "", GR_NONE, 0);
        }
    }
    return put_parents_first(reader, e.layout);
}

gr_entity_list gr_lay_out_prefab(gr_reader *reader, const gr_prefabs *prefabs, uint32_t prefab,
                                 uint64_t *budget) {
    expansion e = {reader, prefabs, {.index = {.arena = reader->arena}}};
    const gr_yaml *node = prefabs->definitions.nodes.items[prefab];
    if (prefabs->sizes[prefab] == 0 || !afford(reader, node, prefabs->sizes[prefab], budget)) {
        return e.layout;
    }
    // Spawned, the root has no parent and its children's names are its own.
    node = gr_yaml_without(reader->arena, gr_yaml_without(reader->arena, apply_prefabs(&e, node), "prefab"),
                           "parent");
    expand(&e, node, "", GR_NONE, 0);
    if (e.layout.slots.count > 0) {
        e.layout.slots.items[0].name = prefabs->definitions.names.items[prefab]->text;
        gr_name_map_add(&e.layout.index, e.layout.slots.items[0].name, 0);
    }
    return put_parents_first(reader, e.layout);
}
