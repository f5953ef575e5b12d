// Divides loose faces along planes.
#pragma once

#include "rig/cut/stages.h"

typedef struct gr_knife {
    gr_vec3 point, ahead;
} gr_knife;

// Right across the track, through a line of its side view.
static inline gr_knife gr_knife_across(gr_vec2 point, gr_vec2 ahead) {
    return (gr_knife){gr_from_side_view(point, 0.0f), gr_from_side_view(ahead, 0.0f)};
}

static inline float gr_ahead_of_knife(gr_knife knife, gr_vec3 position) {
    return gr_dot(gr_sub(position, knife.point), knife.ahead);
}

// A triangle that three planes have cut has at most six corners.
typedef struct gr_cut_polygon {
    gr_link_corner corners[8];
    uint32_t count;
} gr_cut_polygon;

// Keeps what lies ahead. A corner within `margin` is on the plane.
void gr_keep_polygon_ahead(gr_cut_polygon *polygon, gr_knife knife, float margin);

// As a fan of faces that are otherwise like one.
void gr_add_polygon(gr_arena *arena, gr_link_faces *faces, const gr_cut_polygon *polygon,
                    const gr_link_face *like);

// Takes what lies ahead out of `faces`, and returns it. The two parts share the corners of the cut exactly.
gr_link_faces gr_take_faces_ahead(gr_arena *arena, gr_link_faces *faces, gr_knife knife);

void gr_keep_faces_ahead(gr_arena *arena, gr_link_faces *faces, gr_knife knife);

void gr_add_faces(gr_arena *arena, gr_link_faces *faces, gr_link_faces more);

// lid.c: closes what a knife across the track has cut from, or left of, `walls`. It faces behind the knife.
gr_link_faces gr_make_lid(const gr_cutting *cutting, gr_link_faces walls, gr_knife knife);
