#include "rig/segment/segment.h"

static const struct {
    const char *spelling;
    gr_word word;
} vocabulary[] = {
    {"front", GR_WORD_FRONT}, {"headlight", GR_WORD_FRONT},   {"rear", GR_WORD_REAR},
    {"back", GR_WORD_REAR},   {"sprocket", GR_WORD_SPROCKET}, {"drive", GR_WORD_SPROCKET},
    {"idler", GR_WORD_IDLER},
};

static bool is_capital(char c) { return c >= 'A' && c <= 'Z'; }
static bool is_small(char c) { return c >= 'a' && c <= 'z'; }
static bool is_letter(char c) { return is_capital(c) || is_small(c); }

// Words are parted by anything but a letter, and by a capital as in DriveWheel and LRear.
static bool parts_words(const char *name, size_t at) {
    return at == 0 || !is_letter(name[at - 1]) || !is_letter(name[at]) ||
           (is_capital(name[at]) && (is_small(name[at - 1]) || is_small(name[at + 1])));
}

// In either case, and perhaps in the plural.
static bool has_word_at(const char *name, size_t at, const char *spelling) {
    for (; *spelling; spelling++, at++) {
        if (name[at] != *spelling && name[at] != *spelling - 'a' + 'A') {
            return false;
        }
    }
    return parts_words(name, at) || ((name[at] == 's' || name[at] == 'S') && parts_words(name, at + 1));
}

bool gr_name_has_word(const char *name, const char *spelling) {
    for (size_t at = 0; name[at]; at++) {
        if (parts_words(name, at) && has_word_at(name, at, spelling)) {
            return true;
        }
    }
    return false;
}

static uint8_t words_in(const char *name) {
    uint8_t words = 0;
    for (size_t i = 0; i < GR_COUNT(vocabulary); i++) {
        words |= gr_name_has_word(name, vocabulary[i].spelling) ? (uint8_t)vocabulary[i].word : 0;
    }
    return words;
}

uint32_t gr_node_of_piece(const gr_model *model, const gr_soup *soup, const gr_pieces *pieces,
                          uint32_t piece) {
    uint32_t triangle = pieces->triangles[pieces->items[piece].first_triangle].source;
    return model->lods[0].parts[soup->triangles[triangle].part].node;
}

uint8_t *gr_words_of_pieces(gr_arena *arena, const gr_model *model, const gr_soup *soup,
                            const gr_pieces *pieces) {
    uint8_t *of_nodes = gr_new(arena, uint8_t, model->node_count);
    for (uint32_t i = 0; i < model->node_count; i++) {
        const gr_node *node = &model->nodes[i];
        of_nodes[i] = words_in(node->name);
        if (of_nodes[i] == 0 && node->parent != GR_NONE) {
            of_nodes[i] = of_nodes[node->parent];
        }
    }
    uint8_t *words = gr_new(arena, uint8_t, pieces->count);
    for (uint32_t i = 0; i < pieces->count; i++) {
        words[i] = of_nodes[gr_node_of_piece(model, soup, pieces, i)];
    }
    return words;
}
