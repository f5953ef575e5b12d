// What the names of a model's nodes suggest. A name only ever decides what shape leaves open.
#pragma once

#include "rig/find/pieces.h"

typedef enum gr_word {
    GR_WORD_FRONT = 1 << 0,
    GR_WORD_REAR = 1 << 1,
    GR_WORD_SPROCKET = 1 << 2,
    GR_WORD_IDLER = 1 << 3,
} gr_word;

uint32_t gr_node_of_piece(const gr_model *model, const gr_soup *soup, const gr_pieces *pieces,
                          uint32_t piece);

// For each piece, the words in the name of its node or, if that has none, of the nearest above that has.
uint8_t *gr_words_of_pieces(gr_arena *arena, const gr_model *model, const gr_soup *soup,
                            const gr_pieces *pieces);
