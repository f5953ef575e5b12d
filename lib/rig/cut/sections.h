// A solid track's cross-sections all round its convex hull, and what they are like along its ground run.
#pragma once

#include "rig/cut/stages.h"

enum { GR_SECTIONS = 256, GR_SECTION_STRIDE = GR_STATIONS / GR_SECTIONS };

typedef struct gr_solid_section {
    gr_vec2 point, along; // on the convex hull
    float gap;            // from there to the surface
    float left, right;
    float face_left, face_right; // of the very surface
    float outboard;              // how far from the vehicle's middle it reaches, to a greater depth
    gr_aabb colors;              // of the middle of its tread; empty if it has none
} gr_solid_section;

// The sections, and what they are compared with.
typedef struct gr_solid_sections {
    gr_solid_section items[GR_SECTIONS];
    float step, skin;
    int32_t ground;    // the one in the middle of the ground run
    float left, right; // as they usually are on that run
    float outboard;    // the most there
    float depth, edge; // what cleats and chance account for
    gr_aabb colors;    // all that it has
    bool two_tone;     // the ramps have those too, so another colour is the hull's
    bool smooth;       // it has no cleats

    float bevel;                   // how high the tread's edges slope; 0 if they do not
    float bevel_left, bevel_right; // the edges at that height
    gr_vec2 flare;                 // with no bevel: how far each side leans out, for each unit of height
    gr_vec2 waist; // how far each side leans in over the tread, if that is too little for a guard
    bool ledged;   // something juts out beyond those edges
} gr_solid_sections;

static inline const gr_solid_section *gr_nth_section(const gr_solid_sections *all, int32_t index) {
    return &all->items[(uint32_t)index % GR_SECTIONS];
}

static inline gr_vec2 gr_surface_of_section(const gr_solid_section *at) {
    return gr_add_scaled2(at->point, gr_perp2(at->along), at->gap);
}

gr_solid_sections *gr_take_sections(const gr_cutting *cutting, const gr_contour *hull);

// The middle of the ground run, with its edges taken as deep as the belt's rim goes, or to `deepest`.
gr_solid_section gr_section_of_rim(const gr_cutting *cutting, const gr_solid_sections *all, float deepest);

bool gr_is_on_ground(const gr_solid_section *at);
bool gr_is_amidships(const gr_cutting *cutting, const gr_solid_section *at);
bool gr_is_repainted(const gr_solid_sections *all, const gr_solid_section *at);
