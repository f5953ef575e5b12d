// A model as the things that an artist made one by one, whatever meshes they ended up in.
//
//   soup      every triangle in model space, marked with what the rig file says of it
//   pieces    the soup, welded once and parted into what is connected
//   patches   connected runs of chosen triangles, to cut out what was welded to something else
//   families  the pieces that are alike: links, teeth, bolts
//
// No result depends on the order of the triangles. view.h shows the pieces along any axes.
#pragma once

#include <grouser/model.h>

#include "rig/hints.h"

// soup.c

// The geometry of wheel hint i is marked GR_MARK_WHEEL + i, and that of a tyre likewise. Extras and what is
// freed are the rigger's own doing.
enum {
    GR_MARK_NONE,
    GR_MARK_TRACK,
    GR_MARK_BODY,
    GR_MARK_ARM,
    GR_MARK_EXTRA,
    GR_MARK_FREED,
    GR_MARK_WHEEL,
    GR_MARK_TYRE = 1 << 28
};

typedef struct gr_soup_triangle {
    uint32_t corners[3];
    uint32_t part;
    uint32_t index; // within the part's mesh
    uint32_t mark;
} gr_soup_triangle;

typedef struct gr_soup {
    gr_vec3 *points;
    gr_soup_triangle *triangles; // in the order of the parts
    uint32_t point_count, triangle_count;
    gr_vec3 center; // of the bulk of the triangles, so that a stray object does not count
    float size;     // about the length of that bulk
} gr_soup;

// The nearest level, less what `omit` picks and what `select` and `around` do not. False after reporting each
// selector that picks nothing.
bool gr_make_soup(gr_arena *arena, const gr_model *model, const gr_rig_hints *hints, gr_soup *soup,
                  gr_diagnostics *diagnostics);

// Marks what a selection picks. False after reporting each selector that picks nothing.
bool gr_mark_selection(gr_arena *arena, const gr_model *model, gr_soup *soup, const gr_selection *selection,
                       uint32_t mark, gr_diagnostics *diagnostics);

void gr_drop_marked(gr_arena *arena, gr_soup *soup, uint32_t mark);

gr_aabb gr_soup_triangle_box(const gr_soup *soup, const gr_soup_triangle *triangle);

// weld.c

// For each point, the first that lies within a hair's breadth of it.
uint32_t *gr_weld_soup(gr_arena *arena, const gr_soup *soup);

// around.c

// Spreads the soup's marks to whatever touches the marked triangles, directly or through other pieces.
void gr_spread_marks(gr_arena *arena, gr_soup *soup);

// pieces.c

typedef struct gr_piece_triangle {
    uint32_t corners[3]; // into the pieces' points
    uint32_t source;     // in the soup
} gr_piece_triangle;

typedef struct gr_piece {
    uint32_t first_point, point_count;
    uint32_t first_triangle, triangle_count;
    uint32_t mark;
    float area;
} gr_piece;

typedef struct gr_pieces {
    gr_piece *items;
    gr_vec3 *points; // relative to the soup's centre
    gr_piece_triangle *triangles;
    uint32_t count, point_count, triangle_count;
    float size; // the soup's
} gr_pieces;

typedef GR_ARRAY(uint32_t) gr_piece_list;
typedef GR_ARRAY(uint32_t) gr_triangle_list; // into the pieces' triangles

static inline void gr_flag_pieces(gr_piece_list list, bool *flags) {
    for (uint32_t i = 0; i < list.count; i++) {
        flags[list.items[i]] = true;
    }
}

// Triangles with different marks are never one piece.
gr_pieces gr_find_pieces(gr_arena *arena, const gr_soup *soup);

// The same, but parted at every edge where more than two triangles meet, however small the fragments.
gr_pieces gr_find_sheets(gr_arena *arena, const gr_soup *soup);

void gr_mark_piece(gr_soup *soup, const gr_pieces *pieces, uint32_t piece, uint32_t mark);

// patches.c

typedef GR_ARRAY(gr_triangle_list) gr_patches;

gr_triangle_list gr_triangles_of_piece(gr_arena *arena, const gr_piece *piece);

// Groups some triangles of one piece by the points that they share.
gr_patches gr_find_patches(gr_arena *arena, const gr_pieces *pieces, uint32_t piece, gr_triangle_list chosen);

// The patches of each part, in those pieces with this mark that are made of several parts.
gr_patches gr_patches_by_part(gr_arena *arena, const gr_soup *soup, const gr_pieces *pieces, uint32_t mark);

// Makes a piece with this mark of each patch; no two may overlap. What is left of a piece keeps its index,
// and the patches follow, except that one takes the place of a piece of which nothing is left.
gr_pieces gr_cut_pieces(gr_arena *arena, const gr_pieces *pieces, gr_patches patches, uint32_t mark);

// families.c

enum { GR_TRAIT_MEASURES = 3 };

// What a thing is compared by. A copy that is turned or moved has the same triangles and area; the measures
// are the caller's, such as the edges of a lane or the distance from an axle. What is left at zero is
// ignored.
typedef struct gr_traits {
    uint32_t item; // the caller's number for it
    uint32_t triangle_count;
    float area;
    float measures[GR_TRAIT_MEASURES];
    float slack; // by which like things may differ in each measure
} gr_traits;

typedef struct gr_piece_family {
    gr_traits *members;
    uint32_t count;
} gr_piece_family;

typedef GR_ARRAY(gr_piece_family) gr_families;

static inline gr_traits gr_traits_of_piece(const gr_pieces *pieces, uint32_t piece) {
    return (gr_traits){piece, pieces->items[piece].triangle_count, .area = pieces->items[piece].area};
}

// Reorders the things so that each family is a run of them. Two things are of one family if steps between
// like things lead from one to the other. In a step, an area may grow by the factor `same_area`.
gr_families gr_find_families(gr_arena *arena, gr_traits *things, uint32_t count, float same_area);

// names.c

// What the name of a node suggests.
typedef enum gr_word {
    GR_WORD_FRONT = 1 << 0,
    GR_WORD_REAR = 1 << 1,
    GR_WORD_SPROCKET = 1 << 2,
    GR_WORD_IDLER = 1 << 3,
    GR_WORD_TRACK = 1 << 4,
    GR_WORD_AHEAD = 1 << 5,  // what is usually at the front: a gun, a blade
    GR_WORD_ASTERN = 1 << 6, // and at the rear: an exhaust, a ripper
    GR_WORD_PLANT = 1 << 7,  // an earth-mover
} gr_word;

// Whether a name has this word, which is given in small letters: in either case, and perhaps in the plural.
bool gr_name_has_word(const char *name, const char *spelling);

uint32_t gr_node_of_piece(const gr_model *model, const gr_soup *soup, const gr_pieces *pieces,
                          uint32_t piece);

// For each piece, the words in the names of its node and of those above it, and whether its material is named
// as a track. A node's own word for an end of the vehicle, or for an end wheel, overrules those above it.
uint8_t *gr_words_of_pieces(gr_arena *arena, const gr_model *model, const gr_soup *soup,
                            const gr_pieces *pieces);
