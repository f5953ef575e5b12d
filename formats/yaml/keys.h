// Reads YAML maps into structs by tables of keys, so that a new key is one row:
//
//     static const gr_key keys[] = {
//         GR_KEY(wheel_hint, "radius", radius, gr_read_float, .min = 0, .max = 100, .above = true),
//         GR_KEY(wheel_hint, "role", role, gr_read_choice, .choices = role_names),
//         {0},
//     };
//
// A field keeps its value if its key is absent, so set defaults first. Every reader reports its own errors
// and returns false after one; reading goes on, so that one run finds them all.
#pragma once

#include "base/name_map.h"
#include "formats/yaml/tree.h"

#include <stddef.h>

typedef struct gr_reader {
    gr_arena *arena; // for what is read
    gr_diagnostics *diagnostics;
    gr_files *files;
    void *context; // for the tables' own readers
} gr_reader;

typedef struct gr_key gr_key;
typedef bool gr_read_function(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field);

struct gr_key {
    const char *name;
    size_t offset;
    gr_read_function *read;
    double min, max; // of each number; both 0 means within GR_LARGEST_NUMBER either way
    bool above;      // min itself is not allowed
    bool required;
    const char *const *choices; // ends with NULL; an empty name cannot be chosen
    const gr_key *keys;         // of a nested map, or of a list's items
    size_t item_size;           // of a list's items
    const void *defaults;       // for each of a list's items; NULL means zeros
};

#define GR_LARGEST_NUMBER 1e9
#define GR_KEY(type, key_name, field, ...) \
    { .name = key_name, .offset = offsetof(type, field), .read = __VA_ARGS__ }
// A key whose reader is given the whole struct.
#define GR_WHOLE_KEY(key_name, ...) \
    { .name = key_name, .read = __VA_ARGS__ }

// Reads a map into `target`. `what` names the map in messages: "an entity". Null counts as an empty map.
bool gr_read_keys(gr_reader *reader, const gr_yaml *map, const gr_key *keys, const char *what, void *target);

gr_read_function gr_read_bool;    // bool
gr_read_function gr_read_flag;    // int32_t: 0 or 1, so that a default of GR_NONE shows that it was not given
gr_read_function gr_read_count;   // uint32_t
gr_read_function gr_read_float;   // float
gr_read_function gr_read_degrees; // float, stored as radians
gr_read_function gr_read_vec2;    // gr_vec2
gr_read_function gr_read_vec3;    // gr_vec3
gr_read_function gr_read_size;    // gr_vec3: three numbers, or one for all
gr_read_function gr_read_color;   // gr_vec3, linear: [r, g, b] as it is, or "#rrggbb" from sRGB
gr_read_function gr_read_text;    // const char *: any scalar as it was written, so `no` and `007` stay
gr_read_function gr_read_path;    // const char *: from the working folder; it was relative to its own file
gr_read_function gr_read_paths;   // gr_strings: one path or a list of them
gr_read_function gr_read_choice;  // an enum or int32_t: the index among `choices`
gr_read_function gr_read_struct;  // a nested struct, by `keys`
gr_read_function gr_read_list;    // a GR_ARRAY of structs of `item_size`, each by `keys`
gr_read_function gr_read_named;   // the same from a map; each struct starts with its `const char *name`
gr_read_function gr_read_optional; // a pointer to one new such struct
gr_read_function gr_read_node;     // const gr_yaml *: kept for later
gr_read_function gr_read_data;     // gr_value: a map of the user's own

// For a key that other code reads from the tree, so that it still counts as known.
gr_read_function gr_read_elsewhere;

// A row {.name = "", .read = gr_read_location} stores where the map itself stands, as a gr_location.
gr_read_function gr_read_location;

// Parts for readers of one's own. Each reports what is wrong.

// Reads a list of exactly `count` numbers, each in the key's range.
bool gr_read_floats(gr_reader *reader, const gr_yaml *node, const gr_key *key, float *values, uint32_t count);
bool gr_yaml_is_true(const gr_yaml *node); // in any spelling that gr_read_bool takes
bool gr_expect_kind(gr_reader *reader, const gr_yaml *node, gr_yaml_kind kind, const char *name);

// The index of what a name refers to. If it is unknown, reports that with the nearest name, and gives
// GR_NONE.
int32_t gr_look_up(gr_reader *reader, const gr_name_map *known, const gr_yaml *name, const char *what);

// Reports a file that could not be read: at `from` if a line asked for it, else in the file itself.
bool gr_report_unread(gr_reader *reader, gr_location from, const char *path, const gr_error *error);

// Reads and parses a YAML file. `from` is where it was asked for.
const gr_yaml *gr_load_yaml(gr_reader *reader, const char *path, gr_location from);
