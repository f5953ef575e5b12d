// Parses a document with libxml2, and looks into its elements.
#include "formats/collada/collada.h"

#include "compile/path.h"

#include <libxml/parser.h>
#include <stdlib.h>

enum { DEEPEST_DESCENDANT = 5 };

static void free_document(void *document) { xmlFreeDoc(document); }

// Exporters write names as the artist typed them, with a bare & or in a local encoding. That spoils no
// element.
static bool spoils_only_text(int code) {
    return code == XML_ERR_INVALID_CHAR || code == XML_ERR_NAME_REQUIRED ||
           code == XML_ERR_ENTITYREF_SEMICOL_MISSING || code == XML_ERR_INVALID_ENCODING;
}

static xmlNode *parse(gr_model_reader *reader, gr_bytes text) {
    const char *path = reader->source->path;
    if (!gr_open_text(reader, path, &text)) {
        return NULL;
    }
    xmlParserCtxt *parser = xmlNewParserCtxt();
    if (!parser) {
        gr_arena_fail(reader->arena);
    }
    // No entity is ever declared, so none can name a file or grow without bound.
    parser->sax->entityDecl = NULL;
    size_t blanks = strspn((const char *)text.data, " \t\r\n");
    bool utf8 = xmlCheckUTF8(text.data);
    int options = XML_PARSE_RECOVER | XML_PARSE_NOERROR | XML_PARSE_NOWARNING | XML_PARSE_NONET |
                  XML_PARSE_HUGE | XML_PARSE_NOCDATA | XML_PARSE_BIG_LINES |
                  (utf8 ? XML_PARSE_IGNORE_ENC : 0);
    xmlDoc *document =
        xmlCtxtReadMemory(parser, (const char *)text.data + blanks,
                          (int)GR_MIN(text.size - blanks, (size_t)INT32_MAX), NULL, NULL, options);
    const xmlError *error = parser->wellFormed ? NULL : xmlCtxtGetLastError(parser);
    bool broken = error && !spoils_only_text(error->code);
    gr_location location = {path, broken ? (uint32_t)error->line : 0, broken ? (uint32_t)error->int2 : 0};
    char cause[200] = "";
    if (broken && error->message) {
        memcpy(cause, error->message, GR_MIN(strcspn(error->message, "\n"), sizeof cause - 1));
    }
    xmlFreeParserCtxt(parser);
    gr_arena_defer(reader->arena, free_document, document);
    if (broken) {
        gr_refuse_at(reader, location, "this is not well-formed XML: %s; export it again", cause);
    }
    return document && !broken ? xmlDocGetRootElement(document) : NULL;
}

// Its manifest names the document, if it has one.
static gr_bytes unzip_document(gr_collada *self) {
    gr_bytes manifest = gr_read_archived(self->archive, "manifest.xml");
    xmlNode *root = manifest.data ? parse(self->reader, manifest) : NULL;
    const char *named =
        gr_xml_text(self, gr_xml_is(root, "dae_root") ? root : gr_xml_child(root, "dae_root"));
    named = gr_arena_substring(self->reader->arena, named, strcspn(named, "#"));
    const char *path =
        *named ? gr_path_from_uri(self->reader->arena, named) : gr_find_archived(self->archive, ".dae");
    gr_bytes document = path ? gr_read_archived(self->archive, path) : (gr_bytes){0};
    if (!document.data) {
        gr_refuse(self->reader, "this archive lacks its .dae file; export it again");
    }
    self->folder = gr_path_folder(self->reader->arena, path ? path : "");
    return document;
}

static void list_ids(gr_collada *self) {
    gr_arena *arena = self->reader->arena;
    for (xmlNode *node = self->root; node;) {
        const char *id = gr_xml_attribute(node, "id");
        if (*id) {
            gr_name_map_add(&self->ids, gr_arena_format(arena, "%s %s", node->name, id),
                            self->elements.count);
            gr_push(arena, &self->elements, node);
        }
        xmlNode *next = xmlFirstElementChild(node);
        for (; !next && node != self->root; node = node->parent) {
            next = xmlNextElementSibling(node);
        }
        node = next;
    }
}

bool gr_open_collada(gr_model_reader *reader, gr_bytes file, gr_collada *collada) {
    *collada = (gr_collada){.reader = reader, .ids.arena = reader->arena, .materials.arena = reader->arena};
    collada->archive = gr_open_archive(reader, file);
    file = collada->archive ? unzip_document(collada) : file;
    collada->root = reader->failed ? NULL : parse(reader, file);
    if (!gr_xml_is(collada->root, "COLLADA")) {
        return gr_refuse(reader, "it is not a COLLADA document; export it again");
    }
    list_ids(collada);
    const char *tool =
        gr_xml_text(collada, gr_xml_descendant(gr_xml_child(collada->root, "asset"), "authoring_tool"));
    collada->by_blender = !strncmp(tool, "Blender", strlen("Blender"));
    return true;
}

static xmlNode *find_from(xmlNode *node, const char *name) {
    while (node && !gr_xml_is(node, name)) {
        node = node->next;
    }
    return node;
}

xmlNode *gr_xml_child(const xmlNode *element, const char *name) {
    return element ? find_from(element->children, name) : NULL;
}

xmlNode *gr_xml_sibling(const xmlNode *element) {
    return find_from(element->next, (const char *)element->name);
}

static xmlNode *find_within(const xmlNode *element, const char *name, int depth) {
    xmlNode *found = gr_xml_child(element, name);
    for (xmlNode *child = element && depth ? element->children : NULL; child && !found; child = child->next) {
        found = child->type == XML_ELEMENT_NODE ? find_within(child, name, depth - 1) : NULL;
    }
    return found;
}

xmlNode *gr_xml_descendant(const xmlNode *element, const char *name) {
    return find_within(element, name, DEEPEST_DESCENDANT);
}

const char *gr_xml_attribute(const xmlNode *element, const char *name) {
    for (const xmlAttr *attribute = element ? element->properties : NULL; attribute;
         attribute = attribute->next) {
        if (!strcmp((const char *)attribute->name, name) && attribute->children &&
            attribute->children->content) {
            return (const char *)attribute->children->content;
        }
    }
    return "";
}

uint32_t gr_xml_count(const xmlNode *element, const char *attribute, uint32_t fallback) {
    const char *text = gr_xml_attribute(element, attribute);
    unsigned long long count = strtoull(text, NULL, 10);
    return *text ? (uint32_t)GR_MIN(count, (unsigned long long)INT32_MAX) : fallback;
}

// Comments may cut it into pieces.
static const char *whole_text(const gr_collada *collada, const xmlNode *element) {
    const xmlNode *first = element ? element->children : NULL;
    if (first && !first->next && first->type == XML_TEXT_NODE) {
        return (const char *)first->content;
    }
    gr_text text = {.arena = collada->reader->arena};
    for (const xmlNode *piece = first; piece; piece = piece->next) {
        gr_text_add(&text, piece->type == XML_TEXT_NODE ? (const char *)piece->content : " ");
    }
    return gr_text_string(&text);
}

static const char *after_blanks(const char *at) {
    while (*at && gr_is_blank(*at)) {
        at++;
    }
    return at;
}

const char *gr_xml_text(const gr_collada *collada, const xmlNode *element) {
    const char *text = after_blanks(whole_text(collada, element));
    size_t size = strlen(text);
    while (size && gr_is_blank(text[size - 1])) {
        size--;
    }
    return gr_arena_substring(collada->reader->arena, text, size);
}

gr_strings gr_xml_words(const gr_collada *collada, const xmlNode *element) {
    gr_strings words = {0};
    for (const char *at = after_blanks(whole_text(collada, element)); *at; at = after_blanks(at)) {
        size_t size = strcspn(at, " \t\r\n");
        gr_push(collada->reader->arena, &words, gr_arena_substring(collada->reader->arena, at, size));
        at += size;
    }
    return words;
}

// False at the end of the text.
static bool take_number(const gr_collada *collada, const xmlNode *element, const char **at, double *number) {
    const char *start = after_blanks(*at);
    *at = *start ? gr_parse_printed(start, true, number) : start;
    if (!*at || !gr_is_blank(**at)) {
        return gr_refuse_xml(collada, element, "'%.*s' in this <%s> is not a number; export it again",
                             (int)GR_MIN(strcspn(start, " \t\r\n"), (size_t)40), start, element->name);
    }
    return *start;
}

float *gr_xml_floats(const gr_collada *collada, const xmlNode *element, uint32_t *count) {
    GR_ARRAY(float) numbers = {0};
    double number;
    for (const char *at = whole_text(collada, element);
         element && take_number(collada, element, &at, &number);) {
        gr_push(collada->reader->arena, &numbers, (float)number);
    }
    *count = numbers.count;
    return numbers.items;
}

uint32_t *gr_xml_integers(const gr_collada *collada, const xmlNode *element, uint32_t *count) {
    GR_ARRAY(uint32_t) numbers = {0};
    double number;
    for (const char *at = whole_text(collada, element);
         element && take_number(collada, element, &at, &number);) {
        gr_push(collada->reader->arena, &numbers,
                number >= 0.0 && number < GR_ABSENT ? (uint32_t)number : GR_ABSENT);
    }
    *count = numbers.count;
    return numbers.items;
}

uint32_t gr_xml_doubles(const gr_collada *collada, const xmlNode *element, double *numbers, uint32_t most) {
    uint32_t count = 0;
    const char *at = whole_text(collada, element);
    while (element && count < most && take_number(collada, element, &at, &numbers[count])) {
        count++;
    }
    return count;
}

gr_location gr_xml_location(const gr_collada *collada, const xmlNode *element) {
    long line = element && !collada->archive ? xmlGetLineNo(element) : 0;
    return (gr_location){collada->reader->source->path, (uint32_t)GR_MAX(line, 0L), line > 0};
}

xmlNode *gr_find_element(const gr_collada *collada, const char *kind, const char *url) {
    gr_arena *arena = collada->reader->arena;
    const char *key = gr_arena_format(arena, "%s %s", kind, url + (*url == '#'));
    int32_t found = gr_name_map_find(&collada->ids, key);
    found = found != GR_NONE ? found : gr_name_map_find(&collada->ids, gr_path_from_uri(arena, key));
    return found == GR_NONE ? NULL : collada->elements.items[found];
}
