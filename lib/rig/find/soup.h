// A model's triangles as one list in model space, marked with what the rig file says of them.
#pragma once

#include <grouser/model.h>

#include "rig/hints.h"

// The geometry of wheel hint i is marked GR_MARK_WHEEL + i. What is freed is the rigger's own doing
// (unweld.h).
enum { GR_MARK_NONE, GR_MARK_TRACK, GR_MARK_BODY, GR_MARK_FREED, GR_MARK_WHEEL };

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

gr_aabb gr_soup_triangle_box(const gr_soup *soup, const gr_soup_triangle *triangle);

// Leaves out what `omit` picks, and what `select` and `around` do not. False after reporting each selector
// that picks nothing.
bool gr_make_soup(gr_arena *arena, const gr_model *model, const gr_rig_hints *hints, gr_soup *soup,
                  gr_diagnostics *diagnostics);

// weld.c

// For each point, the first that lies within a hair's breadth of it.
uint32_t *gr_weld_soup(gr_arena *arena, const gr_soup *soup);

// around.c

// Spreads the soup's marks to whatever touches the marked triangles, directly or through other pieces.
void gr_spread_marks(gr_arena *arena, gr_soup *soup);
