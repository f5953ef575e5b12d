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

// One place, on a triangle's node.
static inline gr_flaw gr_flaw_on(const gr_figure *figure, uint32_t triangle, gr_vec3 position, float radius) {
    return (gr_flaw){.where = gr_figure_node_name(figure, triangle),
                     .value = 1.0f,
                     .position = position,
                     .radius = radius};
}

// "[x, y, z]", in model space.
const char *gr_name_place(const gr_notebook *notebook, gr_vec3 point);

// A track's chain at rest, and the tread that lies round it in each model.
typedef struct gr_seen_track {
    const gr_track *track;
    const char *name;
    gr_aabb box;
    gr_aabb link; // in link space
    const gr_contour *chain;
    float grain;                     // the edge of a voxel, if the source is made of those there; else 0
    const gr_tread *source, *rigged; // only while the running gear is compared with its source
} gr_seen_track;

// No belt can follow a sharp corner of the source: whether a point is on the tip that it rounds off.
bool gr_is_on_rounded_corner(const gr_seen_track *seen, gr_vec3 point);

// In voxels: how far the corner of a step is from the slope that it stands for.
#define GR_STEP 0.71f

float gr_see_grain(const gr_figure *source, gr_aabb track);

// Whether a point is within a step of a voxel belt, where that bends.
bool gr_is_on_step(const gr_seen_track *seen, gr_vec3 point);

typedef struct gr_inspector {
    gr_notebook *notebook;
    gr_arena *scratch;
    const gr_comparison *comparison;
    const gr_rig *rig;
    gr_aabb tracks;
    gr_seen_track *seen; // of each track
    gr_figure source, rigged;
    gr_picture source_views[GR_VIEWPOINTS], rigged_views[GR_VIEWPOINTS];
    gr_picture linkless_views[GR_VIEWPOINTS]; // of the rig
} gr_inspector;

// Fills in each set of views, from one pair up to another.
void gr_draw_views(gr_inspector *self, gr_viewpoint first, gr_viewpoint end);

// A slim thing that is held at one end.
typedef struct gr_seen_gun {
    int way; // along rig Z, or 0 if there is none
    gr_vec3 middle, root;
    uint32_t part;
    bool level; // a raised one may be a boom
} gr_seen_gun;

// Shares of the tracks' length.
#define GR_SHORT_BARREL 0.07f
#define GR_LONG_BARREL 0.25f

gr_seen_gun gr_see_gun(const gr_inspector *inspector, float shortest);

// The way along rig Z to the end that the hull plainly slopes down to, or 0.
int gr_see_glacis(const gr_inspector *inspector);

// The way to the end that the hull and its tracks more likely have in front, or 0.
int gr_see_lean_of_hull(const gr_inspector *inspector);

bool gr_sees_ground_tool(const gr_inspector *inspector); // a blade, or a bucket that is held out low
bool gr_sees_arm(const gr_inspector *inspector);         // anything that reaches far past one end

// These fill in their figures of each track's quality.
void gr_measure_source_distances(const gr_inspector *inspector, gr_track *tracks);
void gr_measure_seams(const gr_inspector *inspector, uint32_t track, gr_track_quality *quality);

// Of a wheel's radius. What is smaller belongs to an arm or a bogie.
#define GR_HUB 0.45f

// These find leftovers.
void gr_find_frozen_wheels(const gr_inspector *inspector, const gr_still_body *body);
void gr_find_frozen_pieces(const gr_inspector *inspector, const gr_still_body *body);
void gr_find_frozen_tracks(const gr_inspector *inspector);

void gr_inspect_shape(const gr_inspector *inspector);
void gr_inspect_tread(const gr_inspector *inspector, const gr_seen_track *seen);
void gr_find_lost_paint(const gr_inspector *inspector, const gr_seen_track *seen);
void gr_inspect_relief(const gr_inspector *inspector, const gr_seen_track *seen);
void gr_inspect_wheels(const gr_inspector *inspector);
void gr_sweep_gear(const gr_inspector *inspector);
void gr_inspect_front(const gr_inspector *inspector);
void gr_find_missing_joints(const gr_inspector *inspector);
void gr_sweep_joints(gr_notebook *notebook, const gr_figure *figure);
