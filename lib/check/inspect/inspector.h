// The inspections, each in a file of its own, and what they share.
#pragma once

#include "check/inspect/inspect.h"
#include "check/inspect/sight.h"
#include "check/judge.h"

// Where findings go.
typedef struct gr_notebook {
    gr_arena *arena;
    const gr_model *model;
    gr_flaws flaws;
    gr_transform frame; // from the figures' space to model space
} gr_notebook;

// The flaw's position is in the figures' space. Its check and its message are filled in.
void gr_note_flaw(gr_notebook *notebook, gr_check_id check, gr_flaw flaw, const char *format, ...)
    GR_PRINTF(4);

// "[x, y, z]", in model space.
const char *gr_name_place(const gr_notebook *notebook, gr_vec3 point);

// A track's chain at rest, and the tread that lies round it in each model.
typedef struct gr_seen_track {
    const gr_track *track;
    const char *name;
    gr_aabb box;
    gr_aabb link; // in link space
    const gr_contour *chain;
    const gr_tread *source, *rigged;
} gr_seen_track;

typedef struct gr_inspector {
    gr_notebook *notebook;
    gr_arena *scratch;
    const gr_comparison *comparison;
    const gr_rig *rig;
    gr_aabb tracks;
    gr_seen_track *seen; // of each track
    gr_figure source, rigged;
    gr_picture source_views[GR_VIEWPOINTS], rigged_views[GR_VIEWPOINTS];
} gr_inspector;

void gr_inspect_shape(const gr_inspector *inspector);
void gr_inspect_tread(const gr_inspector *inspector, const gr_seen_track *seen);
void gr_inspect_leftovers(const gr_inspector *inspector);
void gr_inspect_wheels(const gr_inspector *inspector);
void gr_inspect_front(const gr_inspector *inspector);
void gr_inspect_fixed_gun(const gr_inspector *inspector);
void gr_sweep_joints(gr_notebook *notebook, const gr_figure *figure);
