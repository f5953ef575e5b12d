// Builds the tree from libyaml's events. An alias shares its anchor's node, so nothing is ever expanded
// here; the weights only count what a reader would walk through, to refuse a file that explodes.
#include "formats/yaml/tree.h"

#include "base/name_map.h"

#include <yaml.h>

#define NO_BREAK_SPACE "\xc2\xa0"

typedef struct parser {
    gr_arena *arena, *scratch;
    gr_diagnostics *diagnostics;
    const char *path;
    gr_bytes text;
    yaml_parser_t yaml;
    yaml_event_t event;
    gr_name_map anchor_names;
    GR_ARRAY(gr_yaml *) anchors;     // NULL while the node is still open
    GR_ARRAY(const gr_yaml *) stack; // the items of all open collections
    uint64_t nodes, alias_growth;
} parser;

static gr_location locate(const parser *p, yaml_mark_t mark) {
    return (gr_location){p->path, (uint32_t)mark.line + 1, (uint32_t)mark.column + 1};
}

static gr_location locate_byte(const parser *p, size_t offset) {
    gr_location location = {p->path, 1, 1};
    for (size_t i = 0; i < offset && i < p->text.size; i++) {
        bool breaks = p->text.data[i] == '\n';
        location.line += breaks;
        location.column = breaks ? 1 : location.column + 1;
    }
    return location;
}

static bool report_false_space(const parser *p, gr_location at) {
    return gr_report_error(p->diagnostics, at,
                           "a no-break space, as web pages give, is no space to YAML; type an ordinary one");
}

static bool report_syntax(const parser *p) {
    const yaml_parser_t *yaml = &p->yaml;
    gr_location at = locate(p, yaml->problem_mark);
    if (yaml->error == YAML_MEMORY_ERROR) {
        gr_arena_fail(p->arena);
    }
    if (yaml->error == YAML_READER_ERROR) {
        return gr_report_error(p->diagnostics, locate_byte(p, yaml->problem_offset),
                               "not text in a known encoding (%s); save the file as UTF-8", yaml->problem);
    }
    if (yaml->error == YAML_SCANNER_ERROR && yaml->buffer.pointer[0] == '\t') {
        return gr_report_error(p->diagnostics, at, "YAML does not allow a tab for indentation; use spaces");
    }
    // It makes a key and its value one word, which YAML notices by the next line.
    const char *false_space = strstr((const char *)p->text.data, ":" NO_BREAK_SPACE);
    gr_location suspect =
        locate_byte(p, false_space ? (size_t)(false_space + 1 - (const char *)p->text.data) : 0);
    if (false_space && at.line - suspect.line <= 1) {
        return report_false_space(p, suspect);
    }
    if (strcmp(yaml->problem, "found unexpected ':'") == 0) {
        return gr_report_error(p->diagnostics, at, "a key runs into its value; put a space after the colon");
    }
    if (yaml->context && strstr(yaml->context, "quoted") &&
        strstr(yaml->problem, "found unexpected") == NULL) {
        return gr_report_error(
            p->diagnostics, at,
            "a backslash starts an escape between double quotes; use single quotes or slashes");
    }
    if (yaml->context) {
        return gr_report_error(p->diagnostics, at,
                               "%s %s from line %zu; check the indentation, brackets and quotes",
                               yaml->problem, yaml->context, yaml->context_mark.line + 1);
    }
    return gr_report_error(p->diagnostics, at, "%s; check the indentation, and quote text that holds ': '",
                           yaml->problem);
}

static bool advance(parser *p) {
    yaml_event_delete(&p->event);
    return yaml_parser_parse(&p->yaml, &p->event) || report_syntax(p);
}

static bool is_digits(const char *text) { return text[0] && !text[strspn(text, "0123456789")]; }

// Whether two neighbours read like the halves of 1,5.
static bool split_by_comma(const gr_yaml *left, const gr_yaml *right) {
    return left->plain && right->plain && right->start == left->end + 1 && is_digits(right->text) &&
           is_digits(left->text + (left->text[0] == '-'));
}

// YAML takes [1,5, 2] for three numbers and {mass: 1,5} for two keys. A list with no spaces at all is clear.
static void refuse_decimal_commas(const parser *p, const gr_yaml *node) {
    uint32_t count = node->kind == GR_YAML_MAP ? 2 * node->count : node->count;
    const gr_yaml *const *suspect = NULL;
    bool spaced = false;
    for (uint32_t i = 0; i + 1 < count; i++) {
        const gr_yaml *const *pair = &node->items[i];
        spaced |= pair[1]->start > pair[0]->end + 1;
        bool may_split = node->kind == GR_YAML_LIST || (i % 2 == 1 && gr_yaml_is_null(pair[2]));
        if (!suspect && may_split && split_by_comma(pair[0], pair[1])) {
            suspect = pair;
        }
    }
    if (suspect && spaced) {
        const char *whole = suspect[0]->text;
        const char *fraction = suspect[1]->text;
        gr_report_error(p->diagnostics, suspect[0]->location,
                        "%s,%s may have a decimal comma; write %s.%s for one number, or %s, %s for two",
                        whole, fraction, whole, fraction, whole, fraction);
    }
}

static bool is_merge_key(const gr_yaml *key) { return key->plain && strcmp(key->text, "<<") == 0; }

typedef struct pair_list {
    GR_ARRAY(const gr_yaml *) items;
    gr_name_map index;
} pair_list;

// Returns the earlier key of the same name, if there is one, and then adds nothing.
static const gr_yaml *add_pair(pair_list *pairs, const gr_yaml *const *pair) {
    int32_t earlier = gr_name_map_add(&pairs->index, pair[0]->text, pairs->items.count);
    if (earlier != GR_NONE) {
        return pairs->items.items[earlier];
    }
    gr_push(pairs->index.arena, &pairs->items, pair[0]);
    gr_push(pairs->index.arena, &pairs->items, pair[1]);
    return NULL;
}

static void merge_pairs(const parser *p, pair_list *pairs, const gr_yaml *key, const gr_yaml *source) {
    if (source->kind == GR_YAML_SCALAR) {
        gr_report_error(p->diagnostics, key->location, "<< merges maps; give it an alias such as *name");
        return;
    }
    for (uint32_t i = 0; i < source->count; i++) {
        if (source->kind == GR_YAML_LIST) {
            merge_pairs(p, pairs, key, source->items[i]);
        } else {
            add_pair(pairs, &source->items[2 * i]);
        }
    }
}

// Most maps are short, with neither merges nor duplicates, and need no table to show it.
static bool is_plainly_sound(const gr_yaml *map) {
    enum { SHORT = 12 };
    bool sound = map->count <= SHORT;
    for (uint32_t i = 0; sound && i < map->count; i++) {
        const gr_yaml *key = gr_yaml_key(map, i);
        sound =
            key->kind == GR_YAML_SCALAR && !is_merge_key(key) && gr_yaml_pair(map, key->text) == (int32_t)i;
    }
    return sound;
}

// Drops duplicate keys and takes in merged ones. A map's own keys win over those that it merges.
static void settle_pairs(const parser *p, gr_yaml *map) {
    pair_list pairs = {.index = {.arena = gr_arena_scratch(p->scratch)}};
    for (uint32_t i = 0; i < map->count; i++) {
        const gr_yaml *key = gr_yaml_key(map, i);
        if (key->kind != GR_YAML_SCALAR) {
            gr_report_error(p->diagnostics, key->location, "a key must be a name, not a list or a map");
            continue;
        }
        const gr_yaml *earlier = is_merge_key(key) ? NULL : add_pair(&pairs, &map->items[2 * i]);
        if (earlier) {
            gr_report_error(p->diagnostics, key->location,
                            "duplicate key '%s', first given on line %u; keep one", key->text,
                            earlier->location.line);
        }
    }
    for (uint32_t i = 0; i < map->count; i++) {
        if (is_merge_key(gr_yaml_key(map, i))) {
            merge_pairs(p, &pairs, gr_yaml_key(map, i), gr_yaml_value(map, i));
            map->borrows = true;
        }
    }
    map->items = gr_copy(p->arena, const gr_yaml *, pairs.items.items, pairs.items.count);
    map->count = pairs.items.count / 2;
    gr_arena_destroy(pairs.index.arena);
}

static const gr_yaml *parse_node(parser *p, uint32_t depth);

static bool parse_collection(parser *p, gr_yaml *node, uint32_t depth) {
    uint32_t first = p->stack.count;
    for (;;) {
        if (!advance(p)) {
            return false;
        }
        if (p->event.type == YAML_SEQUENCE_END_EVENT || p->event.type == YAML_MAPPING_END_EVENT) {
            break;
        }
        bool is_alias = p->event.type == YAML_ALIAS_EVENT;
        node->borrows |= is_alias;
        const gr_yaml *item = parse_node(p, depth + 1);
        if (!item) {
            return false;
        }
        node->weight += item->weight;
        node->height = (uint8_t)GR_MAX(node->height, item->height + 1);
        // A block ends with its last item; libyaml would take in the comments and blank lines after it.
        node->end = is_alias ? (uint32_t)p->event.end_mark.index : item->end;
        gr_push(p->scratch, &p->stack, item);
    }
    uint32_t count = p->stack.count - first;
    node->items = gr_copy(p->arena, const gr_yaml *, count ? &p->stack.items[first] : NULL, count);
    node->count = node->kind == GR_YAML_MAP ? count / 2 : count;
    p->stack.count = first;
    if (node->flow) {
        node->end = (uint32_t)p->event.end_mark.index;
        refuse_decimal_commas(p, node);
    }
    if (node->kind == GR_YAML_MAP && !is_plainly_sound(node)) {
        settle_pairs(p, node);
    }
    return true;
}

// A no-break space where a space would have meant something: as indentation, or after a comma or a colon.
static bool has_false_space(const char *text) {
    return strstr(text, NO_BREAK_SPACE) == text || strstr(text, ":" NO_BREAK_SPACE);
}

static void parse_scalar(const parser *p, gr_yaml *node) {
    const char *tag = (const char *)p->event.data.scalar.tag;
    const char *text = (const char *)p->event.data.scalar.value;
    node->text = gr_arena_string(p->arena, text);
    node->plain =
        p->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE && !(tag && strcmp(tag, YAML_STR_TAG) == 0);
    if (node->plain && has_false_space(text)) {
        report_false_space(p, node->location);
    }
    if (tag && strncmp(tag, "tag:yaml.org,", strlen("tag:yaml.org,")) != 0) {
        gr_report_error(p->diagnostics, node->location, "unknown tag %s; quote text that starts with !", tag);
    }
    if (strlen(text) != p->event.data.scalar.length) {
        gr_report_error(p->diagnostics, node->location,
                        "text cannot hold \\0; use single quotes to keep a backslash");
    }
}

static const gr_yaml *follow_alias(parser *p, uint32_t depth) {
    const char *name = (const char *)p->event.data.alias.anchor;
    gr_location at = locate(p, p->event.start_mark);
    int32_t index = gr_name_map_find(&p->anchor_names, name);
    gr_yaml *node = index == GR_NONE ? NULL : p->anchors.items[index];
    if (!node) {
        gr_report_error(p->diagnostics, at, "*%s %s", name,
                        index == GR_NONE ? "has no anchor; define it with & before its first use"
                                         : "stands inside its own anchor, which is a cycle; move it out");
        return NULL;
    }
    p->alias_growth += node->weight;
    if (p->alias_growth > GR_MAX_ALIAS_GROWTH) {
        gr_report_error(p->diagnostics, at, "aliases expand past the limit of %d nodes; use prefabs",
                        GR_MAX_ALIAS_GROWTH);
        return NULL;
    }
    if (depth + node->height > GR_MAX_YAML_DEPTH) {
        gr_report_error(p->diagnostics, at, "nesting is past the limit of %d levels; flatten it",
                        GR_MAX_YAML_DEPTH);
        return NULL;
    }
    node->shared = true;
    return node;
}

// A name that is anchored again refers to the later node from then on.
static int32_t open_anchor(parser *p, const yaml_char_t *name) {
    if (!name) {
        return GR_NONE;
    }
    int32_t index =
        gr_name_map_add(&p->anchor_names, gr_arena_string(p->scratch, (const char *)name), p->anchors.count);
    if (index == GR_NONE) {
        index = (int32_t)p->anchors.count;
        gr_push(p->scratch, &p->anchors, NULL);
    }
    p->anchors.items[index] = NULL;
    return index;
}

// Starts at the node's first event and stops at its last.
static const gr_yaml *parse_node(parser *p, uint32_t depth) {
    const yaml_event_t *event = &p->event;
    if (event->type == YAML_ALIAS_EVENT) {
        return follow_alias(p, depth);
    }
    gr_yaml *node = gr_new(p->arena, gr_yaml, 1);
    *node = (gr_yaml){.location = locate(p, event->start_mark),
                      .start = (uint32_t)event->start_mark.index,
                      .end = (uint32_t)event->end_mark.index,
                      .weight = 1};
    if (depth > GR_MAX_YAML_DEPTH) {
        gr_report_error(p->diagnostics, node->location, "nesting is past the limit of %d levels; flatten it",
                        GR_MAX_YAML_DEPTH);
        return NULL;
    }
    if (++p->nodes > GR_MAX_YAML_NODES) {
        gr_report_error(p->diagnostics, node->location, "the file is past the limit of %d nodes; split it",
                        GR_MAX_YAML_NODES);
        return NULL;
    }
    int32_t anchor;
    if (event->type == YAML_SCALAR_EVENT) {
        anchor = open_anchor(p, event->data.scalar.anchor);
    } else if (event->type == YAML_SEQUENCE_START_EVENT) {
        anchor = open_anchor(p, event->data.sequence_start.anchor);
        node->kind = GR_YAML_LIST;
        node->flow = event->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE;
    } else {
        anchor = open_anchor(p, event->data.mapping_start.anchor);
        node->kind = GR_YAML_MAP;
        node->flow = event->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE;
    }
    if (node->kind == GR_YAML_SCALAR) {
        parse_scalar(p, node);
    } else if (!parse_collection(p, node, depth)) {
        return NULL;
    }
    if (anchor != GR_NONE) {
        p->anchors.items[anchor] = node;
    }
    return node;
}

// Empty documents, as a stray --- leaves, are passed over.
static const gr_yaml *parse_stream(parser *p) {
    const gr_yaml *root = NULL;
    while (advance(p)) {
        if (p->event.type == YAML_STREAM_END_EVENT) {
            gr_yaml empty = {.location = {p->path, 1, 1}, .kind = GR_YAML_MAP};
            return root ? root : gr_copy(p->arena, gr_yaml, &empty, 1);
        }
        if (p->event.type != YAML_DOCUMENT_START_EVENT) {
            continue;
        }
        const gr_yaml *document = advance(p) ? parse_node(p, 0) : NULL;
        if (!document) {
            break;
        }
        if (root && !gr_yaml_is_null(document)) {
            gr_report_error(p->diagnostics, document->location,
                            "a second document follows ---; a file holds one");
            break;
        }
        root = gr_yaml_is_null(document) ? root : document;
    }
    return NULL;
}

static void close_parser(void *object) {
    parser *p = object;
    yaml_event_delete(&p->event);
    yaml_parser_delete(&p->yaml);
}

const gr_yaml *gr_parse_yaml(gr_arena *arena, const char *path, gr_bytes text, gr_diagnostics *diagnostics) {
    if (text.size > GR_MAX_YAML_SIZE) {
        gr_report_error(diagnostics, gr_in_file(path),
                        "it is past the limit of %zu MiB for YAML; split it with include",
                        GR_MAX_YAML_SIZE >> 20);
        return NULL;
    }
    gr_arena *scratch = gr_arena_scratch(arena);
    parser *p = gr_new(scratch, parser, 1);
    *p = (parser){.arena = arena,
                  .scratch = scratch,
                  .diagnostics = diagnostics,
                  .path = gr_arena_string(arena, path),
                  .text = text,
                  .anchor_names = {.arena = scratch}};
    if (!yaml_parser_initialize(&p->yaml)) {
        gr_arena_fail(arena);
    }
    gr_arena_defer(scratch, close_parser, p);
    yaml_parser_set_input_string(&p->yaml, text.data, text.size);
    const gr_yaml *root = parse_stream(p);
    gr_arena_destroy(scratch);
    return root;
}
