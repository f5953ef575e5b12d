// Looking into a YAML tree, and making new trees from old.
#include "formats/yaml/tree.h"

#include "base/name_map.h"

#include <strings.h>

int32_t gr_yaml_pair(const gr_yaml *map, const char *key) {
    for (uint32_t pair = 0; map && map->kind == GR_YAML_MAP && pair < map->count; pair++) {
        if (strcmp(gr_yaml_key(map, pair)->text, key) == 0) {
            return (int32_t)pair;
        }
    }
    return GR_NONE;
}

const gr_yaml *gr_yaml_find(const gr_yaml *map, const char *key) {
    int32_t pair = gr_yaml_pair(map, key);
    return pair == GR_NONE ? NULL : gr_yaml_value(map, (uint32_t)pair);
}

bool gr_yaml_is(const gr_yaml *node, const char *word) {
    return node->kind == GR_YAML_SCALAR && strcasecmp(node->text, word) == 0;
}

bool gr_yaml_is_null(const gr_yaml *node) {
    return node->plain && (gr_yaml_is(node, "") || gr_yaml_is(node, "~") || gr_yaml_is(node, "null"));
}

const gr_yaml *gr_yaml_overlay(gr_arena *arena, const gr_yaml *base, const gr_yaml *over) {
    if (base && base->kind == GR_YAML_MAP && over->plain && gr_yaml_is(over, "")) {
        return base;
    }
    if (!base || base == over || base->kind != GR_YAML_MAP || over->kind != GR_YAML_MAP) {
        return over;
    }
    gr_yaml *merged = gr_copy(arena, gr_yaml, over, 1);
    merged->items = gr_new(arena, const gr_yaml *, 2 * ((size_t)base->count + over->count));
    merged->count = 0;
    gr_arena *scratch = gr_arena_scratch(arena);
    gr_name_map pairs = {.arena = scratch};
    for (uint32_t i = 0; i < base->count + over->count; i++) {
        const gr_yaml **given = i < base->count ? &base->items[2 * i] : &over->items[2 * (i - base->count)];
        int32_t earlier = gr_name_map_add(&pairs, given[0]->text, merged->count);
        const gr_yaml **pair = &merged->items[2 * (earlier == GR_NONE ? merged->count++ : (uint32_t)earlier)];
        pair[0] = given[0];
        pair[1] = gr_yaml_overlay(arena, pair[1], given[1]);
        merged->height = (uint8_t)GR_MAX(merged->height, pair[1]->height + 1);
    }
    gr_arena_destroy(scratch);
    return merged;
}

const gr_yaml *gr_yaml_without(gr_arena *arena, const gr_yaml *map, const char *key) {
    int32_t pair = gr_yaml_pair(map, key);
    if (pair == GR_NONE) {
        return map;
    }
    gr_yaml *rest = gr_copy(arena, gr_yaml, map, 1);
    rest->items = gr_copy(arena, const gr_yaml *, map->items, 2 * (size_t)map->count);
    rest->count--;
    memmove(&rest->items[2 * pair], &rest->items[2 * pair + 2],
            2 * (rest->count - (uint32_t)pair) * sizeof *rest->items);
    return rest;
}

const gr_yaml *gr_yaml_with(gr_arena *arena, const gr_yaml *map, const char *key, const gr_yaml *value) {
    const gr_yaml name = {.location = value->location, .text = key};
    const gr_yaml *pair[] = {gr_copy(arena, gr_yaml, &name, 1), value};
    return gr_yaml_overlay(arena, gr_yaml_without(arena, map, key),
                           gr_yaml_collection(arena, map->location, GR_YAML_MAP, pair, 1));
}

const gr_yaml *gr_yaml_collection(gr_arena *arena, gr_location location, gr_yaml_kind kind,
                                  const gr_yaml *const *items, uint32_t count) {
    size_t size = (kind == GR_YAML_MAP ? 2 : 1) * (size_t)count;
    gr_yaml node = {.location = location,
                    .items = gr_copy(arena, const gr_yaml *, items, size),
                    .count = count,
                    .kind = (uint8_t)kind};
    for (size_t i = 0; i < size; i++) {
        node.height = (uint8_t)GR_MIN(GR_MAX(node.height, items[i]->height + 1), GR_MAX_YAML_DEPTH);
    }
    return gr_copy(arena, gr_yaml, &node, 1);
}
