#include "formats/scene_file/expand.h"

#include "formats/scene_file/layout.h"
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

static bool afford(gr_reader *reader, const gr_yaml *node, uint64_t size, uint64_t *budget) {
    if (size <= *budget) {
        *budget -= size;
        return true;
    }
    return gr_report_error(reader->diagnostics, node->location,
                           "the file makes more entities than the limit of %d; split it",
                           GR_MAX_SCENE_ENTITIES);
}

typedef struct expansion {
    gr_reader *reader;
    const gr_prefabs *prefabs;
    gr_entity_list layout;
    const gr_yaml *overrides;
    gr_name_map override_index;
    uint64_t *budget;
} expansion;

static const gr_yaml *find_override(const expansion *e, const char *name) {
    int32_t pair = e->overrides ? gr_name_map_find(&e->override_index, name) : GR_NONE;
    return pair == GR_NONE ? NULL : gr_yaml_value(e->overrides, (uint32_t)pair);
}

static const gr_yaml *overrule(const expansion *e, const gr_yaml *node, const gr_yaml *override) {
    if (!override || override->kind != GR_YAML_MAP) {
        return node;
    }
    // Either key turns an entity, so the one takes back the other.
    if (gr_yaml_find(override, "rotation") || gr_yaml_find(override, "look_at")) {
        node =
            gr_yaml_without(e->reader->arena, gr_yaml_without(e->reader->arena, node, "look_at"), "rotation");
    }
    return gr_yaml_overlay(e->reader->arena, node, override);
}

static const gr_yaml *overrule_by_name(const expansion *e, const gr_yaml *node) {
    const gr_yaml *name = gr_yaml_find(node, "name");
    return name && name->kind == GR_YAML_SCALAR ? overrule(e, node, find_override(e, name->text)) : node;
}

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

// `slot` has its scope, its parent and its object.
static void expand(expansion *e, const gr_yaml *node, gr_slot slot, uint32_t depth) {
    gr_reader *reader = e->reader;
    if (!gr_expect_kind(reader, node, GR_YAML_MAP, "an entity") ||
        (depth >= GR_MAX_PARENTS && !report_deep_parents(reader, node))) {
        return;
    }
    slot.name = name_entity(e, node, slot.scope);
    const gr_yaml *override = find_override(e, slot.name);
    slot.removed = override && gr_yaml_is_null(override) && override->text[0];
    node = overrule(e, node, override);
    if (override && (gr_yaml_find(override, "prefab") || children_of(override))) {
        uint64_t size = measure(reader, e->prefabs, node, NULL);
        if (size == 0 || !afford(reader, override, size, e->budget)) {
            return;
        }
    }
    slot.given = node;
    slot.node = apply_prefabs(e, node);
    slot.node = slot.object ? gr_complete_object(reader->arena, slot.object, slot.node) : slot.node;
    // Children that come from a prefab are called instance/child, so that two instances do not clash.
    const gr_yaml *children = children_of(slot.node);
    if (children && !children_of(node)) {
        slot.scope = gr_arena_format(reader->arena, "%s/", slot.name);
    }
    uint32_t index = e->layout.slots.count;
    int32_t earlier = gr_name_map_add(&e->layout.index, slot.name, index);
    if (earlier != GR_NONE) {
        gr_location first = place_of_name(e->layout.slots.items[earlier].node);
        gr_report_error(
            reader->diagnostics, place_of_name(node), "duplicate name '%s', first given %s; rename one",
            slot.name,
            gr_arena_format(reader->arena, first.line ? "at %s:%u" : "in %s", first.file, first.line));
    }
    gr_push(reader->arena, &e->layout.slots, slot);
    for (uint32_t i = 0; children && i < children->count; i++) {
        expand(e, children->items[i], (gr_slot){.scope = slot.scope, .parent = (int32_t)index}, depth + 1);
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

// Returns whether any parent was named, or any slot is removed.
static bool find_parents(gr_reader *reader, gr_entity_list *layout) {
    bool any = false;
    for (uint32_t i = 0; i < layout->slots.count; i++) {
        gr_slot *slot = &layout->slots.items[i];
        const gr_yaml *name = gr_yaml_find(slot->node, "parent");
        any |= slot->removed;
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

// Appends a slot, after its ancestors, unless it is there already or goes with one that is removed. Returns
// its new index.
static int32_t place(gr_arena *arena, gr_slot *slots, int32_t index, int32_t *places,
                     gr_entity_list *ordered) {
    if (index != GR_NONE && places[index] == GR_NONE) {
        gr_slot slot = slots[index];
        slot.parent = place(arena, slots, slot.parent, places, ordered);
        slots[index].removed |= slots[index].parent != GR_NONE && slot.parent == GR_NONE;
        if (slots[index].removed) {
            return GR_NONE;
        }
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

// An entity that has the name of a layout's object lies over it. Returns the nodes that are left.
static gr_yaml_nodes merge_with_objects(gr_arena *arena, const gr_cast *cast) {
    gr_yaml_nodes nodes = {0};
    gr_name_map objects = {.arena = arena};
    for (uint32_t i = 0; i < cast->objects.count; i++) {
        gr_name_map_add(&objects, cast->objects.items[i]->name, i);
        gr_push(arena, &nodes, cast->objects.items[i]->node);
    }
    for (uint32_t i = 0; i < cast->entities.count; i++) {
        const gr_yaml *name = gr_yaml_find(cast->entities.items[i], "name");
        int32_t object =
            name && name->kind == GR_YAML_SCALAR ? gr_name_map_find(&objects, name->text) : GR_NONE;
        if ((uint32_t)object >= cast->objects.count) {
            gr_push(arena, &nodes, cast->entities.items[i]);
        } else {
            nodes.items[object] = gr_yaml_overlay(arena, nodes.items[object], cast->entities.items[i]);
        }
    }
    return nodes;
}

// The scene must still build when an artist has deleted an object.
static void warn_of_stale_overrides(const expansion *e) {
    const uint32_t warnings_with_advice = 50;
    gr_diagnostics *diagnostics = e->reader->diagnostics;
    for (uint32_t i = 0; e->overrides && !diagnostics->errors && i < e->overrides->count; i++) {
        const gr_yaml *name = gr_yaml_key(e->overrides, i);
        if (gr_name_map_find(&e->layout.index, name->text) == GR_NONE) {
            const char *nearest = diagnostics->warnings < warnings_with_advice
                                      ? gr_name_map_nearest(&e->layout.index, name->text)
                                      : NULL;
            gr_report_warning(
                diagnostics, name->location, "there is no entity '%s' to overrule; %s", name->text,
                nearest ? gr_arena_format(e->reader->arena, "did you mean '%s'?", nearest) : "remove this");
        }
    }
}

gr_entity_list gr_lay_out_entities(gr_reader *reader, const gr_prefabs *prefabs, const gr_cast *cast,
                                   uint64_t *budget) {
    gr_diagnostics *diagnostics = reader->diagnostics;
    expansion e = {.reader = reader,
                   .prefabs = prefabs,
                   .layout.index.arena = reader->arena,
                   .overrides = cast->overrides,
                   .override_index.arena = reader->arena,
                   .budget = budget};
    for (uint32_t i = 0; cast->overrides && i < cast->overrides->count; i++) {
        gr_name_map_add(&e.override_index, gr_yaml_key(cast->overrides, i)->text, i);
    }
    gr_yaml_nodes entities = merge_with_objects(reader->arena, cast);
    bool *sound = gr_new(reader->arena, bool, entities.count);
    for (uint32_t i = 0; i < entities.count; i++) {
        uint32_t first = diagnostics->list.count;
        uint64_t size = measure(reader, prefabs, overrule_by_name(&e, entities.items[i]), NULL);
        gr_blame_object(diagnostics, first, i < cast->objects.count ? cast->objects.items[i] : NULL);
        if (!afford(reader, entities.items[i], size, budget)) {
            return e.layout;
        }
        sound[i] = size > 0;
    }
    for (uint32_t i = 0; i < entities.count; i++) {
        if (sound[i]) {
            expand(&e, entities.items[i],
                   (gr_slot){.scope = "",
                             .parent = GR_NONE,
                             .object = i < cast->objects.count ? cast->objects.items[i] : NULL},
                   0);
        }
    }
    warn_of_stale_overrides(&e);
    return put_parents_first(reader, e.layout);
}

gr_entity_list gr_lay_out_prefab(gr_reader *reader, const gr_prefabs *prefabs, uint32_t prefab,
                                 uint64_t *budget) {
    expansion e = {
        .reader = reader, .prefabs = prefabs, .layout.index.arena = reader->arena, .budget = budget};
    const gr_yaml *node = prefabs->definitions.nodes.items[prefab];
    if (prefabs->sizes[prefab] == 0 || !afford(reader, node, prefabs->sizes[prefab], budget)) {
        return e.layout;
    }
    // Spawned, the root has no parent and its children's names are its own.
    node = gr_yaml_without(reader->arena, gr_yaml_without(reader->arena, apply_prefabs(&e, node), "prefab"),
                           "parent");
    expand(&e, node, (gr_slot){.scope = "", .parent = GR_NONE}, 0);
    if (e.layout.slots.count > 0) {
        e.layout.slots.items[0].name = prefabs->definitions.names.items[prefab]->text;
        gr_name_map_add(&e.layout.index, e.layout.slots.items[0].name, 0);
    }
    return put_parents_first(reader, e.layout);
}
