// Changes to a YAML file's text that touch only the bytes they must, so that comments, order, spacing and
// line ends stay. Each parses the result again, which makes every earlier node stale. One that cannot be made
// safely is reported, and leaves the document as it was.
#pragma once

#include "formats/yaml/tree.h"

typedef struct gr_document {
    gr_arena *arena;
    gr_diagnostics *diagnostics;
    const char *path;
    gr_bytes text;
    const gr_yaml *root;
    const char *encoding; // of the file, if it is not UTF-8
} gr_document;

// Turns `text` into UTF-8 and parses it, given the fields before it.
bool gr_open_document(gr_document *document);

// The text in the encoding that it came in.
gr_bytes gr_document_file(const gr_document *document);

// Refuses a node that an alias shares, since a change to it would show in several places.
bool gr_is_editable(const gr_document *document, const gr_yaml *node);

// Values are YAML in flow style.
// A NULL value removes the key.
bool gr_set_pair(gr_document *document, const gr_yaml *map, const char *key, const char *value);
// The same in the map under `section`, which is made if need be, with a line for each pair.
bool gr_set_pair_under(gr_document *document, const gr_yaml *map, const char *section, const char *key,
                       const char *value);
// Adds to the list under a key, making it if need be.
bool gr_append_item(gr_document *document, const gr_yaml *map, const char *key, const char *value);
bool gr_remove_item(gr_document *document, const gr_yaml *list, uint32_t index);

// Several at once; they must be in the order of the text.
typedef struct gr_replacement {
    const gr_yaml *node;
    const char *value;
} gr_replacement;

bool gr_replace_nodes(gr_document *document, const gr_replacement *replacements, uint32_t count);
