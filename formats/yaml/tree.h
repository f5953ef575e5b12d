// A YAML document as a tree that knows where each node stands in its file.
// Aliases and merge keys are resolved, and duplicate keys have been refused.
#pragma once

#include "base/diagnostics.h"
#include "compile/files.h"

enum { GR_MAX_YAML_DEPTH = 64, GR_MAX_YAML_NODES = 50000000, GR_MAX_ALIAS_GROWTH = 10000000 };
#define GR_MAX_YAML_SIZE ((size_t)256 << 20)

typedef enum gr_yaml_kind { GR_YAML_SCALAR, GR_YAML_LIST, GR_YAML_MAP } gr_yaml_kind;

typedef struct gr_yaml gr_yaml;

struct gr_yaml {
    gr_location location;
    union {
        const char *text;      // of a scalar
        const gr_yaml **items; // a list's items; a map's keys and values in turn
    };
    uint32_t count;      // of a list's items or a map's pairs
    uint32_t start, end; // in characters from the start of the text
    uint32_t weight;     // nodes in it, with aliases expanded
    uint8_t kind;        // a gr_yaml_kind
    uint8_t height;      // levels of nesting in it
    bool plain;          // a scalar without quotes, which may stand for a number, a truth value or null
    bool flow;           // written between brackets or braces
    bool shared;         // an alias refers to it
    bool borrows;        // an alias or a merge key stands directly in it
    bool foreign;        // it comes from an artist's file, so a path in it is bound as a model's are
};

// NULL if the text is not YAML; the diagnostics then say why. An empty file is an empty map.
const gr_yaml *gr_parse_yaml(gr_arena *arena, const char *path, gr_bytes text, gr_diagnostics *diagnostics);

static inline const gr_yaml *gr_yaml_key(const gr_yaml *map, uint32_t pair) { return map->items[2 * pair]; }
static inline const gr_yaml *gr_yaml_value(const gr_yaml *map, uint32_t pair) {
    return map->items[2 * pair + 1];
}

// The pair with that key. GR_NONE if there is none, or if `map` is NULL or no map.
int32_t gr_yaml_pair(const gr_yaml *map, const char *key);

// That pair's value, or NULL.
const gr_yaml *gr_yaml_find(const gr_yaml *map, const char *key);

bool gr_yaml_is_null(const gr_yaml *node);
bool gr_yaml_is(const gr_yaml *node, const char *word);

// Lays one node over another. Maps merge key by key, at every depth; anything else replaces.
// A key with nothing after it, as is left when its lines are commented out, changes no map.
const gr_yaml *gr_yaml_overlay(gr_arena *arena, const gr_yaml *base, const gr_yaml *over);

// A copy of a map that lacks one key.
const gr_yaml *gr_yaml_without(gr_arena *arena, const gr_yaml *map, const char *key);

// A copy of a map in which a key has this value.
const gr_yaml *gr_yaml_with(gr_arena *arena, const gr_yaml *map, const char *key, const gr_yaml *value);

// A new list of `count` items, or a map of `count` pairs.
const gr_yaml *gr_yaml_collection(gr_arena *arena, gr_location location, gr_yaml_kind kind,
                                  const gr_yaml *const *items, uint32_t count);
