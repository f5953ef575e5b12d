#include "formats/yaml/splice.h"

#include "formats/encoding.h"
#include "formats/yaml/emit.h"

#include <stdlib.h>

enum { USUAL_INDENT = 2 };

static const char byte_order_mark[] = "\xef\xbb\xbf";

static const char *text_of(const gr_document *document) { return (const char *)document->text.data; }

static size_t first_byte(const gr_document *document) {
    return strncmp(text_of(document), byte_order_mark, strlen(byte_order_mark)) == 0 ? strlen(byte_order_mark)
                                                                                     : 0;
}

// libyaml counts characters, from after any byte order mark.
static size_t skip_characters(const gr_document *document, size_t at, uint32_t count) {
    for (; count > 0 && at < document->text.size; count--) {
        do {
            at++;
        } while ((document->text.data[at] & 0xc0) == 0x80);
    }
    return at;
}

static size_t byte_of(const gr_document *document, uint32_t character) {
    return skip_characters(document, first_byte(document), character);
}

static bool ends_line(const char *c) { return *c == '\n' || (*c == '\r' && c[1] != '\n'); }

static size_t line_start(const gr_document *document, size_t at) {
    while (at > first_byte(document) && !ends_line(text_of(document) + at - 1)) {
        at--;
    }
    return at;
}

// Just past the break of the line that a node ends on. A block scalar ends after its own.
static size_t next_line(const gr_document *document, size_t end) {
    while (end < document->text.size && !(end > 0 && ends_line(text_of(document) + end - 1))) {
        end++;
    }
    return end;
}

// YAML also ends a line at U+0085, U+2028 and U+2029, which no editor writes.
static bool has_unusual_breaks(const char *text) {
    return strstr(text, "\xc2\x85") || strstr(text, "\xe2\x80\xa8") || strstr(text, "\xe2\x80\xa9");
}

gr_bytes gr_document_file(const gr_document *document) {
    gr_bytes file = document->text;
    // It has been parsed, so it is UTF-8, and only memory can be lacking.
    if (document->encoding && !gr_recode(document->arena, "UTF-8", document->encoding, &file)) {
        gr_arena_fail(document->arena);
    }
    return file;
}

bool gr_open_document(gr_document *document) {
    document->encoding = gr_wide_encoding(document->text);
    if ((document->encoding && !gr_recode(document->arena, document->encoding, "UTF-8", &document->text)) ||
        strlen(text_of(document)) != document->text.size) {
        return gr_report_error(document->diagnostics, gr_in_file(document->path),
                               "it is not text in a known encoding; save the file as UTF-8");
    }
    if (has_unusual_breaks(text_of(document))) {
        return gr_report_error(document->diagnostics, gr_in_file(document->path),
                               "it has line breaks that cannot be edited in place; save it with LF or CRLF");
    }
    document->root = gr_parse_yaml(document->arena, document->path, document->text, document->diagnostics);
    return document->root != NULL;
}

static bool refuse_layout(const gr_document *document, const gr_yaml *node) {
    return gr_report_error(document->diagnostics, node->location,
                           "the way that this is written cannot be edited safely; change it by hand");
}

static bool adopt(gr_document *document, const gr_yaml *edited, const gr_text *text) {
    gr_diagnostics faults = {.arena = document->arena};
    gr_bytes bytes = {(uint8_t *)text->data, text->size};
    const gr_yaml *root = gr_parse_yaml(document->arena, document->path, bytes, &faults);
    if (!root || faults.errors) {
        return refuse_layout(document, edited);
    }
    document->text = bytes;
    document->root = root;
    return true;
}

static bool splice(gr_document *document, const gr_yaml *edited, size_t from, size_t to, const char *insert) {
    if (from > to) {
        return refuse_layout(document, edited);
    }
    gr_text text = {.arena = document->arena};
    gr_text_append(&text, text_of(document), from);
    gr_text_add(&text, insert);
    gr_text_add(&text, text_of(document) + to);
    return adopt(document, edited, &text);
}

static const char *line_break(const gr_document *document) {
    const char *text = text_of(document);
    return strstr(text, "\r\n") ? "\r\n" : strchr(text, '\r') && !strchr(text, '\n') ? "\r" : "\n";
}

// A file with no final line break still has none afterwards.
static bool add_line(gr_document *document, const gr_yaml *edited, size_t end, int indent, const char *line) {
    size_t at = next_line(document, end);
    bool after_break = at <= first_byte(document) || ends_line(text_of(document) + at - 1);
    const char *ending = line_break(document);
    return splice(document, edited, at, at,
                  gr_arena_format(document->arena, "%s%*s%s%s", after_break ? "" : ending, indent, "", line,
                                  after_break ? ending : ""));
}

bool gr_is_editable(const gr_document *document, const gr_yaml *node) {
    return !node->shared || gr_report_error(document->diagnostics, node->location,
                                            "this is shared through an alias, so an edit would change its "
                                            "other uses too; change it by hand");
}

static bool holds(const gr_yaml *outer, const gr_yaml *inner) {
    return inner->start >= outer->start && inner->end <= outer->end;
}

// Whether a node can go without taking an anchor that is in use with it.
static bool is_removable(const gr_document *document, const gr_yaml *node) {
    bool ok = gr_is_editable(document, node);
    for (uint32_t i = 0;
         ok && node->kind != GR_YAML_SCALAR && i < (node->kind == GR_YAML_MAP ? 2 : 1) * node->count; i++) {
        ok = !holds(node, node->items[i]) || is_removable(document, node->items[i]);
    }
    return ok;
}

bool gr_replace_nodes(gr_document *document, const gr_replacement *replacements, uint32_t count) {
    gr_text text = {.arena = document->arena};
    size_t copied = first_byte(document);
    uint32_t character = 0;
    gr_text_append(&text, text_of(document), copied);
    for (uint32_t i = 0; i < count; i++) {
        const gr_yaml *node = replacements[i].node;
        if (!is_removable(document, node) || (node->start < character && !refuse_layout(document, node))) {
            return false;
        }
        size_t start = skip_characters(document, copied, node->start - character);
        gr_text_append(&text, text_of(document) + copied, start - copied);
        gr_text_format(&text, "%s%s", start > 0 && text_of(document)[start - 1] == ':' ? " " : "",
                       replacements[i].value);
        copied = skip_characters(document, start, node->end - node->start);
        character = node->end;
    }
    gr_text_add(&text, text_of(document) + copied);
    return count == 0 || adopt(document, replacements[0].node, &text);
}

// A list of as many scalars keeps its layout, and the items that stay keep their spelling.
static bool replace_items(gr_document *document, const gr_yaml *old, const gr_yaml *wanted) {
    GR_ARRAY(gr_replacement) changes = {0};
    for (uint32_t i = 0; i < old->count; i++) {
        const char *before = old->items[i]->text;
        const char *after = wanted->items[i]->text;
        char *ends[2];
        bool same_number = strtod(before, &ends[0]) == strtod(after, &ends[1]) && !*ends[0] && !*ends[1];
        if (strcmp(before, after) != 0 && !same_number) {
            gr_push(document->arena, &changes,
                    (gr_replacement){old->items[i], gr_yaml_flow(document->arena, wanted->items[i])});
        }
    }
    return gr_replace_nodes(document, changes.items, changes.count);
}

static bool is_flat_list(const gr_yaml *node) {
    return node && node->kind == GR_YAML_LIST && node->height == 1;
}

static bool replace_value(gr_document *document, const gr_yaml *key, const gr_yaml *old, const char *value) {
    gr_diagnostics ignored = {.arena = document->arena};
    const gr_yaml *wanted =
        gr_parse_yaml(document->arena, document->path, gr_bytes_of(document->arena, value), &ignored);
    if (!is_removable(document, old)) {
        return false;
    }
    if (is_flat_list(old) && is_flat_list(wanted) && old->count == wanted->count) {
        return replace_items(document, old, wanted);
    }
    if (old->location.line == key->location.line) {
        return gr_replace_nodes(document, &(gr_replacement){old, value}, 1);
    }
    return splice(document, old, byte_of(document, key->end), byte_of(document, old->end),
                  gr_arena_format(document->arena, ": %s", value));
}

// Just past the last thing between a flow collection's brackets.
static size_t flow_tail(const gr_document *document, const gr_yaml *node) {
    if (node->count > 0 && !node->borrows) {
        return byte_of(document, node->items[(node->kind == GR_YAML_MAP ? 2 : 1) * node->count - 1]->end);
    }
    size_t at = byte_of(document, node->end) - 1;
    while (at > 0 && strchr(" \t\r\n,", text_of(document)[at - 1])) {
        at--;
    }
    return at;
}

// An entry that lands in a comment adds nothing, which the count of nodes shows.
static bool add_to_flow(gr_document *document, const gr_yaml *node, const char *entry) {
    gr_document edited = *document;
    size_t at = flow_tail(document, node);
    if (!splice(&edited, node, at, at,
                gr_arena_format(document->arena, "%s%s", node->count ? ", " : "", entry))) {
        return false;
    }
    if (edited.root->weight <= document->root->weight) {
        return refuse_layout(document, node);
    }
    *document = edited;
    return true;
}

// Takes out an entry of a flow collection, and the comma on one side of it.
static bool cut_from_flow(gr_document *document, const gr_yaml *edited, size_t from, size_t to) {
    const char *text = text_of(document);
    size_t after = to + strspn(text + to, " \t");
    if (text[after] == ',') {
        return splice(document, edited, from, after + 1 + strspn(text + after + 1, " \t"), "");
    }
    size_t before = from;
    while (before > 0 && strchr(" \t", text[before - 1])) {
        before--;
    }
    return splice(document, edited, before > 0 && text[before - 1] == ',' ? before - 1 : from, to, "");
}

static bool remove_pair(gr_document *document, const gr_yaml *map, const gr_yaml *key, const gr_yaml *value) {
    const char *text = text_of(document);
    size_t from = byte_of(document, key->start);
    size_t to = byte_of(document, value->end);
    if (!is_removable(document, value)) {
        return false;
    }
    if (map->flow) {
        return cut_from_flow(document, key, from, to);
    }
    size_t start = line_start(document, from);
    size_t next = next_line(document, to);
    if (strspn(text + start, " ") == from - start) {
        return splice(document, key, start, next, "");
    }
    // The pair shares its line with a list's dash, so the next pair moves up in its place.
    return map->count > 1 ? splice(document, key, from, next + strspn(text + next, " "), "")
                          : refuse_layout(document, key);
}

static int indent_of(const gr_yaml *map) {
    return map->count ? (int)gr_yaml_key(map, 0)->location.column - 1 : 0;
}

// Whether a map that begins at `start` has a key of its own by that name.
static bool has_key_at(const gr_yaml *node, uint32_t start, const char *key) {
    int32_t pair = node->kind == GR_YAML_MAP && node->start == start ? gr_yaml_pair(node, key) : GR_NONE;
    bool found = pair != GR_NONE && holds(node, gr_yaml_key(node, (uint32_t)pair));
    for (uint32_t i = 0;
         !found && node->kind != GR_YAML_SCALAR && i < (node->kind == GR_YAML_MAP ? 2 : 1) * node->count;
         i++) {
        const gr_yaml *item = node->items[i];
        found = !item->shared && item->start <= start && start < item->end && has_key_at(item, start, key);
    }
    return found;
}

// `rest` follows the key. Below keys that begin with `?`, a line can land in another map, and is refused.
static bool add_pair(gr_document *document, const gr_yaml *map, const char *key, const char *rest) {
    const char *pair = gr_arena_format(document->arena, "%s%s", gr_yaml_quoted(document->arena, key), rest);
    if (map->flow) {
        return add_to_flow(document, map, pair);
    }
    gr_document edited = *document;
    if (!add_line(&edited, map, map->count ? byte_of(document, map->end) : document->text.size,
                  indent_of(map), pair)) {
        return false;
    }
    if (map->count > 0 && !has_key_at(edited.root, map->start, key)) {
        return refuse_layout(document, map);
    }
    *document = edited;
    return true;
}

bool gr_set_pair(gr_document *document, const gr_yaml *map, const char *key, const char *value) {
    int32_t pair = gr_yaml_pair(map, key);
    const gr_yaml *name = pair == GR_NONE ? NULL : gr_yaml_key(map, (uint32_t)pair);
    bool is_own = name && holds(map, name);
    if (!gr_is_editable(document, map)) {
        return false;
    }
    if (value) {
        return is_own ? replace_value(document, name, gr_yaml_value(map, (uint32_t)pair), value)
                      : add_pair(document, map, key, gr_arena_format(document->arena, ": %s", value));
    }
    if (!is_own) {
        return gr_report_error(
            document->diagnostics, map->location,
            name ? "'%s' comes through an alias; remove it by hand" : "there is no '%s' here to remove", key);
    }
    return remove_pair(document, map, name, gr_yaml_value(map, (uint32_t)pair));
}

// Where the dash of a block list's item stands: first on its line, and before the item, which may have
// dashes of its own.
static size_t find_dash(const gr_document *document, const gr_yaml *item) {
    const char *text = text_of(document);
    size_t item_start = byte_of(document, item->start);
    for (size_t start = line_start(document, item_start);; start = line_start(document, start - 1)) {
        size_t dash = start + strspn(text + start, " ");
        if ((text[dash] == '-' && dash < item_start) || start <= first_byte(document)) {
            return dash;
        }
    }
}

bool gr_set_pair_under(gr_document *document, const gr_yaml *map, const char *section, const char *key,
                       const char *value) {
    gr_arena *arena = document->arena;
    const gr_yaml *inner = gr_yaml_find(map, section);
    if (inner && inner->kind == GR_YAML_MAP) {
        return gr_is_editable(document, map) && gr_set_pair(document, inner, key, value);
    }
    const char *pair = gr_arena_format(arena, "%s: %s", gr_yaml_quoted(arena, key), value);
    if (inner || map->flow) {
        return gr_set_pair(document, map, section, gr_arena_format(arena, "{%s}", pair));
    }
    return gr_is_editable(document, map) &&
           add_pair(document, map, section,
                    gr_arena_format(arena, ":%s%*s%s", line_break(document), indent_of(map) + USUAL_INDENT,
                                    "", pair));
}

bool gr_append_item(gr_document *document, const gr_yaml *map, const char *key, const char *value) {
    gr_arena *arena = document->arena;
    const gr_yaml *list = gr_yaml_find(map, key);
    const char *item = gr_arena_format(arena, "- %s", value);
    if (!gr_is_editable(document, map) || (list && (!gr_is_editable(document, list) ||
                                                    (!holds(map, list) && !refuse_layout(document, list))))) {
        return false;
    }
    if (list && list->kind == GR_YAML_LIST && list->count > 0) {
        size_t dash = list->flow ? 0 : find_dash(document, list->items[0]);
        return list->flow ? add_to_flow(document, list, value)
                          : add_line(document, list, byte_of(document, list->end),
                                     (int)(dash - line_start(document, dash)), item);
    }
    if (list && list->kind != GR_YAML_LIST && !gr_yaml_is_null(list)) {
        return refuse_layout(document, list);
    }
    if (map->flow) {
        return gr_set_pair(document, map, key, gr_arena_format(arena, "[%s]", value));
    }
    const char *block =
        gr_arena_format(arena, ":%s%*s%s", line_break(document), indent_of(map) + USUAL_INDENT, "", item);
    if (!list) {
        return add_pair(document, map, key, block);
    }
    const gr_yaml *name = gr_yaml_key(map, (uint32_t)gr_yaml_pair(map, key));
    return splice(document, list, byte_of(document, name->end), byte_of(document, list->end), block);
}

bool gr_remove_item(gr_document *document, const gr_yaml *list, uint32_t index) {
    const gr_yaml *item = list->items[index];
    if (!gr_is_editable(document, list) || !is_removable(document, item)) {
        return false;
    }
    size_t end = byte_of(document, item->end);
    if (list->flow) {
        return cut_from_flow(document, item, byte_of(document, item->start), end);
    }
    return splice(document, item, line_start(document, find_dash(document, item)), next_line(document, end),
                  "");
}
