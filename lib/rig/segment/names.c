#include "rig/segment/segment.h"

static const struct {
    const char *spelling;
    gr_word word;
} vocabulary[] = {
    {"front", GR_WORD_FRONT},       {"headlight", GR_WORD_FRONT},
    {"rear", GR_WORD_REAR},         {"back", GR_WORD_REAR},
    {"sprocket", GR_WORD_SPROCKET}, {"drive", GR_WORD_SPROCKET},
    {"idler", GR_WORD_IDLER},       {"track", GR_WORD_TRACK},
    {"tread", GR_WORD_TRACK},       {"caterpillar", GR_WORD_TRACK},
    {"crawler", GR_WORD_TRACK},     {"belt", GR_WORD_TRACK},
    {"chain", GR_WORD_TRACK},       {"kette", GR_WORD_TRACK},
    {"chenille", GR_WORD_TRACK},    {"oruga", GR_WORD_TRACK},
    {"gun", GR_WORD_AHEAD},         {"cannon", GR_WORD_AHEAD},
    {"muzzle", GR_WORD_AHEAD},      {"blade", GR_WORD_AHEAD},
    {"bucket", GR_WORD_AHEAD},      {"bumper", GR_WORD_AHEAD},
    {"headlamp", GR_WORD_AHEAD},    {"exhaust", GR_WORD_ASTERN},
    {"muffler", GR_WORD_ASTERN},    {"taillight", GR_WORD_ASTERN},
    {"ripper", GR_WORD_ASTERN},     {"counterweight", GR_WORD_ASTERN},
    {"excavator", GR_WORD_PLANT},   {"digger", GR_WORD_PLANT},
    {"dozer", GR_WORD_PLANT},       {"bulldozer", GR_WORD_PLANT},
    {"crane", GR_WORD_PLANT},       {"spade", GR_WORD_ASTERN},
};

enum { PLACING_WORDS = GR_WORD_FRONT | GR_WORD_REAR | GR_WORD_SPROCKET | GR_WORD_IDLER };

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

static const gr_part *part_of_piece(const gr_model *model, const gr_soup *soup, const gr_pieces *pieces,
                                    uint32_t piece) {
    uint32_t triangle = pieces->triangles[pieces->items[piece].first_triangle].source;
    return &model->lods[0].parts[soup->triangles[triangle].part];
}

uint32_t gr_node_of_piece(const gr_model *model, const gr_soup *soup, const gr_pieces *pieces,
                          uint32_t piece) {
    return part_of_piece(model, soup, pieces, piece)->node;
}

uint8_t *gr_words_of_pieces(gr_arena *arena, const gr_model *model, const gr_soup *soup,
                            const gr_pieces *pieces) {
    uint8_t *of_nodes = gr_new(arena, uint8_t, model->node_count);
    for (uint32_t i = 0; i < model->node_count; i++) {
        const gr_node *node = &model->nodes[i];
        of_nodes[i] = words_in(node->name);
        if (node->parent != GR_NONE) {
            of_nodes[i] |=
                (uint8_t)(of_nodes[node->parent] & (of_nodes[i] & PLACING_WORDS ? ~PLACING_WORDS : ~0));
        }
    }
    uint8_t *of_materials = gr_new(arena, uint8_t, model->material_count);
    for (uint32_t i = 0; i < model->material_count; i++) {
        of_materials[i] = words_in(model->materials[i].name) & GR_WORD_TRACK;
    }
    uint8_t *words = gr_new(arena, uint8_t, pieces->count);
    for (uint32_t i = 0; i < pieces->count; i++) {
        const gr_part *part = part_of_piece(model, soup, pieces, i);
        words[i] = of_nodes[part->node] | of_materials[model->meshes[part->mesh].material];
    }
    return words;
}
