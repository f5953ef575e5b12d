// A voxel model is one skin round its hull and its belts, with no faces where they touch. Only colour tells
// them apart. So the skin is read back into voxels, belts and wheels are picked from those, and each gets a
// closed skin of its own.
#pragma once

#include "geometry/track/tread.h"
#include "rig/segment/segment.h"

// lattice.c

// Way 2i looks down axis i, and way 2i + 1 looks up it.
enum { GR_WAYS = 6 };

// One flat colour of one part.
typedef struct gr_shade {
    uint32_t part, mark; // as in the soup
    gr_spot spot;        // a place that has it
    gr_vec3 color;
} gr_shade;

// Wheel i is owner GR_OF_WHEEL + i.
enum { GR_OF_BODY, GR_OF_BELT, GR_OF_WHEEL, GR_OWNERS = UINT8_MAX + 1 };

typedef struct gr_voxel {
    uint16_t faces[GR_WAYS]; // the shade of each, plus one; 0 where it has none
    bool solid;
    uint8_t owner;
} gr_voxel;

// A wheel is drawn in toward its axle, so that its corners clear the belt as it turns.
typedef struct gr_voxel_wheel {
    gr_vec3 center; // in voxels
    gr_vec3 scale;
} gr_voxel_wheel;

// In model space. The outermost voxels are air.
typedef struct gr_lattice {
    gr_vec3 origin;
    float grain; // the edge of a voxel
    int32_t sizes[3], strides[3];
    gr_voxel *voxels;
    GR_ARRAY(gr_shade) shades;
    GR_ARRAY(gr_voxel_wheel) wheels;
    bool *parts; // whether each part of the model is in it
} gr_lattice;

// Of the parts that are made of voxels. False unless the largest part is, or if there are too many voxels or
// colours, or a picture on a voxel's face.
bool gr_read_lattice(gr_arena *arena, const gr_model *model, const gr_soup *soup, gr_paint_source paint,
                     gr_lattice *lattice);

// A layer of faces that all look one way.
typedef struct gr_layer {
    int way;
    int32_t level; // of the voxels that have them, along that axis
} gr_layer;

static inline int32_t gr_lattice_size(const gr_lattice *lattice) {
    return lattice->strides[2] * lattice->sizes[2];
}

// `u` and `v` are along the two axes that follow the layer's.
static inline int32_t gr_place_in_layer(const gr_lattice *lattice, gr_layer layer, int32_t u, int32_t v) {
    const int32_t *strides = lattice->strides;
    return layer.level * strides[layer.way / 2] + u * strides[(layer.way / 2 + 1) % 3] +
           v * strides[(layer.way / 2 + 2) % 3];
}

// That of any of its faces, plus one; 0 if it is buried.
static inline uint16_t gr_shade_of(const gr_voxel *voxel) {
    uint16_t shade = 0;
    for (int way = 0; way < GR_WAYS && !shade; way++) {
        shade = voxel->faces[way];
    }
    return shade;
}

// belts.c

typedef struct gr_voxel_belts {
    bool found;
    bool pods; // they are only the outer layer of blocks of one colour
    float grain;
    float pitch; // of the ground run's cleats or stripes; 0 if it has none
} gr_voxel_belts;

// Gives owners to a pair of belts, if any, and to their wheels. Z may be up unless the model is `upright`.
gr_voxel_belts gr_pick_belts(gr_arena *arena, gr_lattice *lattice, bool upright);

// The lattice as a vehicle: X across it, Y up and Z along it.
typedef struct gr_voxel_view {
    gr_lattice *lattice;
    int axes[3];
    int32_t width, height, length;
} gr_voxel_view;

static inline gr_voxel *gr_view_voxel(const gr_voxel_view *s, int32_t x, int32_t y, int32_t z) {
    const int32_t *strides = s->lattice->strides;
    return &s->lattice->voxels[x * strides[s->axes[0]] + y * strides[s->axes[1]] + z * strides[s->axes[2]]];
}

// Where a belt is.
typedef struct gr_voxel_lane {
    int32_t first, last;   // across
    int32_t *lows, *highs; // at each place along the vehicle; 0 past its ends
    int32_t height, thickness;
    bool *cells; // of its side view, row by row: those that have the belt's colours
} gr_voxel_lane;

// discs.c

// Adds the wheels within a belt.
void gr_pick_discs(gr_arena *arena, const gr_voxel_view *s, gr_voxel_lane lane);

// skin.c

// Gives the model new parts, in `arena`, which replace the lattice's in the soup. Returns the soup's pieces,
// of which belts are marked GR_MARK_TRACK and the hull GR_MARK_BODY. No old array is changed.
gr_pieces gr_skin_voxels(gr_arena *arena, gr_arena *scratch, const gr_lattice *lattice, gr_model *model,
                         gr_soup *soup);
