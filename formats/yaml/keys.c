// The readers of maps and lists.
#include "formats/yaml/keys.h"

#include "base/text.h"

int32_t gr_look_up(gr_reader *reader, const gr_name_map *known, const gr_yaml *name, const char *what) {
    if (!gr_expect_kind(reader, name, GR_YAML_SCALAR, what)) {
        return GR_NONE;
    }
    return gr_find_or_report(known, name->text, what, name->location, reader->diagnostics);
}

bool gr_read_elsewhere(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    (void)reader, (void)node, (void)key, (void)field;
    return true;
}

static const gr_key *find_key(const gr_key *keys, const char *name) {
    for (const gr_key *key = keys; key && key->name; key++) {
        if (key->name[0] && strcmp(key->name, name) == 0) {
            return key;
        }
    }
    return NULL;
}

static bool read_pair(gr_reader *reader, const gr_yaml *const *pair, const gr_key *keys, const char *what,
                      uint8_t *target) {
    const gr_yaml *name = pair[0];
    const gr_key *known = find_key(keys, name->text);
    if (known) {
        return known->read(reader, pair[1], known, target + known->offset);
    }
    for (const gr_key *key = keys; key->name; key++) {
        if (find_key(key->keys, name->text)) {
            return gr_report_error(reader->diagnostics, name->location,
                                   "unknown key '%s' in %s; put it under '%s'", name->text, what, key->name);
        }
    }
    if (strchr(name->text, ':')) {
        return gr_report_error(reader->diagnostics, name->location,
                               "unknown key '%s' in %s; put a space after the colon", name->text, what);
    }
    gr_nearest nearest = {.wanted = name->text};
    for (const gr_key *key = keys; key->name; key++) {
        if (key->name[0]) {
            gr_nearest_offer(&nearest, key->name);
        }
    }
    return gr_report_error(reader->diagnostics, name->location, "unknown key '%s' in %s; did you mean '%s'?",
                           name->text, what, nearest.best ? nearest.best : "");
}

bool gr_read_keys(gr_reader *reader, const gr_yaml *map, const gr_key *keys, const char *what, void *target) {
    if (!gr_yaml_is_null(map) && !gr_expect_kind(reader, map, GR_YAML_MAP, what)) {
        return false;
    }
    bool ok = true;
    for (const gr_key *key = keys; key->name; key++) {
        if (!key->name[0]) {
            ok &= key->read(reader, map, key, (uint8_t *)target + key->offset);
        } else if (key->required && !gr_yaml_find(map, key->name)) {
            ok = gr_report_error(reader->diagnostics, map->location, "%s needs '%s'; add that key", what,
                                 key->name);
        }
    }
    for (uint32_t pair = 0; pair < map->count; pair++) {
        ok &= read_pair(reader, &map->items[2 * pair], keys, what, target);
    }
    return ok;
}

bool gr_read_struct(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    return gr_read_keys(reader, node, key->keys, key->name, field);
}

// Every GR_ARRAY has this layout.
typedef GR_ARRAY(uint8_t) any_array;

static any_array default_items(gr_reader *reader, const gr_key *key, uint32_t count) {
    any_array array = {gr_arena_allocate(reader->arena, count, key->item_size), count, count};
    for (uint32_t i = 0; key->defaults && i < count; i++) {
        memcpy(array.items + i * key->item_size, key->defaults, key->item_size);
    }
    return array;
}

bool gr_read_list(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    if (!gr_yaml_is_null(node) && !gr_expect_kind(reader, node, GR_YAML_LIST, key->name)) {
        return false;
    }
    any_array array = default_items(reader, key, node->count);
    const char *what = gr_arena_format(reader->arena, "an item of %s", key->name);
    bool ok = true;
    for (uint32_t i = 0; i < node->count; i++) {
        ok &= gr_read_keys(reader, node->items[i], key->keys, what, array.items + i * key->item_size);
    }
    memcpy(field, &array, sizeof array);
    return ok;
}

bool gr_read_named(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    if (!gr_yaml_is_null(node) && !gr_expect_kind(reader, node, GR_YAML_MAP, key->name)) {
        return false;
    }
    any_array array = default_items(reader, key, node->count);
    bool ok = true;
    for (uint32_t i = 0; i < node->count; i++) {
        uint8_t *item = array.items + i * key->item_size;
        const char *name = gr_yaml_key(node, i)->text;
        memcpy(item, &name, sizeof name);
        ok &= gr_read_keys(reader, gr_yaml_value(node, i), key->keys,
                           gr_arena_format(reader->arena, "'%s'", name), item);
    }
    memcpy(field, &array, sizeof array);
    return ok;
}

bool gr_read_optional(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    void *item = default_items(reader, key, 1).items;
    memcpy(field, &item, sizeof item);
    return gr_read_struct(reader, node, key, item);
}

bool gr_read_node(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    (void)reader, (void)key;
    *(const gr_yaml **)field = node;
    return true;
}

bool gr_read_location(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    (void)reader, (void)key;
    *(gr_location *)field = node->location;
    return true;
}

bool gr_report_unread(gr_reader *reader, gr_location from, const char *path, const gr_error *error) {
    if (from.line) {
        return gr_report_error(reader->diagnostics, from, "%s: %s", path, error->message);
    }
    return gr_report_error(reader->diagnostics, gr_in_file(path), "%s", error->message);
}

const gr_yaml *gr_load_yaml(gr_reader *reader, const char *path, gr_location from) {
    gr_bytes text;
    gr_error error;
    if (gr_read_file(reader->files, path, reader->arena, &text, &error) != GR_OK) {
        gr_report_unread(reader, from, path, &error);
        return NULL;
    }
    const gr_yaml *root = gr_parse_yaml(reader->arena, path, text, reader->diagnostics);
    gr_arena_release(reader->arena, text.data, text.size + 1, 1);
    return root;
}
