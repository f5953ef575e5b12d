// A track's tread, unrolled: what lies under a few lines that run round the outside of its loop.
//
// The paint along those lines is a signal, in layers: one for each UV set, and one for the colour. So the
// paint's repeat is a signal's period, whether the UVs run on from tile to tile, or each face has the same
// patch of an atlas, or the links are only painted on, or two materials alternate.
#pragma once

#include "geometry/track/contour.h"

// A material's base colour. The picture has its top row first, and no pixels if it is absent or missing.
typedef struct gr_paint {
    const gr_rgba *pixels;
    uint32_t width, height;
    uint32_t uv_set;
    gr_vec3 tint;
    bool textured; // it names a picture, even if that is missing
} gr_paint;

// `read` is called often, but only for the materials of tracks. If it is NULL, everything is white.
typedef struct gr_paint_source {
    gr_paint (*read)(void *user, uint32_t material);
    void *user;
} gr_paint_source;

enum { GR_TREAD_LINES = 3, GR_COLOR_LAYER = GR_MAX_UV_SETS, GR_PAINT_LAYERS };

// A point of a mesh.
typedef struct gr_spot {
    const gr_mesh *mesh; // NULL for none
    uint32_t triangle;
    gr_vec3 weights; // of its corners
} gr_spot;

typedef struct gr_tread {
    const gr_contour *contour;
    float lines[GR_TREAD_LINES]; // the X of each
    float reach;                 // from the contour, within which a surface is the tread
    gr_spot spots[GR_TREAD_LINES][GR_STATIONS];
    float ranks[GR_TREAD_LINES][GR_STATIONS]; // of those spots: the least is the outermost that faces out
} gr_tread;

// tread.c

gr_tread *gr_start_tread(gr_arena *arena, const gr_contour *contour, float x, float width, float reach);

// The corners are in rig space. A triangle that is not on the tread changes nothing.
void gr_add_to_tread(gr_tread *tread, const gr_vec3 corners[3], const gr_mesh *mesh, uint32_t triangle);

// That of the material which covers most of it.
gr_paint gr_paint_of_tread(const gr_tread *tread, gr_paint_source paint);

// The mesh must have that set.
gr_vec2 gr_spot_uv(gr_spot spot, uint32_t set);

// From 0 to 1 in each channel, as a screen shows it.
gr_vec3 gr_spot_color(gr_spot spot, gr_paint_source source);

// In the channel that differs most.
static inline float gr_color_difference(gr_vec3 a, gr_vec3 b) { return gr_largest(gr_abs(gr_sub(a, b))); }

// paint_signal.c

enum { GR_SIGNAL_CHANNELS = 4 * GR_TREAD_LINES };

typedef struct gr_paint_signal {
    float values[GR_STATIONS][GR_SIGNAL_CHANNELS];
    bool present[GR_STATIONS];
    float faintest;  // a difference of less than this cannot be seen
    float tolerance; // the most mismatch that a repeat may have

    bool shaded; // it is a colour, which may have light and shadow baked in

    // Of a UV set:
    float rates[GR_STATIONS]; // how far it moves to the next station, in tiles; 0 where that is not known
    bool tiles;               // it runs on past the edge of its picture
} gr_paint_signal;

// NULL if the tread has no such layer, or if that is the same all the way round.
gr_paint_signal *gr_read_paint_layer(gr_arena *arena, const gr_tread *tread, uint32_t layer,
                                     gr_paint_source paint);

// The mean squared difference between `a_length` stations of one signal and `b_length` of another. Where
// they are shaded, one may be lighter than the other.
float gr_paint_difference(const gr_paint_signal *a, float a_start, float a_length, const gr_paint_signal *b,
                          float b_start, float b_length);

typedef struct gr_paint_repeat {
    float start, period; // in stations
    float contrast;      // the difference that a shift by part of the period makes
    float mismatch;      // between this period and the next, over that contrast
} gr_paint_repeat;

// The repeat that starts at a place, if the paint's period is about `period`.
gr_paint_repeat gr_paint_repeat_at(const gr_paint_signal *signal, float start, float period);

enum { GR_REPEAT_PROBES = 12 };

// Looks for a period at places all round the loop, and keeps those that agree on it. Returns how many they
// are, shortest period first: 0 if the paint does not repeat.
uint32_t gr_find_paint_repeats(const gr_paint_signal *signal, gr_paint_repeat repeats[GR_REPEAT_PROBES]);

// Flat colours may alternate only for a stretch, as round the ends of a cylinder that was pulled apart.
// Returns the clearest such repeat; its period is 0 if there is none.
gr_paint_repeat gr_find_stripes(const gr_paint_signal *signal);
