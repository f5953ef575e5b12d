// A loop is something that may be a track: a seed with the right outline, and all that has joined it. It
// holds measures, in its view's space; evidence.c weighs them.
#pragma once

#include "rig/find/aspect.h"

// seeds.c

typedef enum gr_seed_kind {
    GR_SEED_PIECE,    // a belt, a ribbon or a prism
    GR_SEED_REPEATS,  // like pieces in a row: links or cleats
    GR_SEED_SEGMENTS, // unlike pieces of one width in a row: a belt in several parts
    GR_SEED_PICKED,   // all that the rig file picks on one side
} gr_seed_kind;

// Pieces that are worth trying as the backbone of a track.
typedef struct gr_seed {
    gr_seed_kind kind;
    gr_piece_list pieces;
    gr_aabb box;
    bool loose; // its repeats are alike only in their areas
} gr_seed;

typedef GR_ARRAY(gr_seed) gr_seeds;

// The surest kinds come first, and among those the longest. Only pieces with the mark are used.
gr_seeds gr_find_seeds(gr_arena *arena, const gr_aspect *aspect, uint32_t mark);

// shadow.c

// What some pieces cover when seen from the side, on a grid, and how far each place is from that.
typedef struct gr_shadow {
    gr_vec2 origin;
    float cell;
    int32_t columns, rows;
    float *distances; // in cells; 0 where it is covered
} gr_shadow;

// An empty grid with about `rows` cells over the box's height, and a margin around it.
gr_shadow gr_make_shadow(gr_arena *arena, gr_aabb box, int32_t rows);

// Covers every cell that it touches, so that a ribbon with no thickness shows too.
void gr_shade_triangle(gr_shadow *shadow, const gr_vec3 corners[3]);

void gr_shade_piece(gr_shadow *shadow, const gr_side_view *view, uint32_t piece);

// Brings the distances up to date with what has been shaded.
void gr_spread_shadow(gr_shadow *shadow);

// In metres, to within a cell.
float gr_shadow_distance(const gr_shadow *shadow, gr_vec2 point);

// Whether there is no way out from a point that is wider than `gap`.
bool gr_shadow_encloses(gr_arena *arena, const gr_shadow *shadow, gr_vec2 point, float gap);

// loop.c

// So many wheels inside a loop, or bumps round it, are no accident.
enum { GR_ROW_OF_WHEELS = 3, GR_ROW_OF_CLEATS = 16 };

typedef enum gr_loop_form {
    GR_LOOP_CLOSED, // hollow, all the way round
    GR_LOOP_OPEN,   // hollow, with one run missing
    GR_LOOP_SOLID,
} gr_loop_form;

typedef struct gr_found_wheel {
    gr_disc disc;
    gr_aabb box;
    gr_piece_list pieces;
    bool toothed;
    int32_t hint; // the item of the rig file's list that picked its geometry, or GR_NONE
} gr_found_wheel;

typedef struct gr_loop {
    const gr_aspect *aspect;
    const gr_side_view *view; // the aspect's
    gr_seed seed;
    gr_piece_list pieces;
    gr_aabb box;
    gr_profile profile;

    gr_loop_form form;
    int open_side;       // -1 or 1: where an open loop's run is missing
    bool curls;          // an open loop turns back under itself at both ends, as no fender does
    bool has_drums;      // a solid is a box with a drum sunk into each end
    bool walled;         // plates close its sides, so it is rigged as a solid
    bool parted;         // its few parts do not meet, so one of them may be a fender
    bool smooth;         // it has no sharp corner
    float corners[2][2]; // how far the profile stays from its box's corners, in heights: [top?][far end?]
    float rounding;      // the greater of those at each end, for the end that has less
    float tread;         // its surface that lies across the view, over its perimeter times its width
    float squareness;    // 1 if both its ends are in the same lane; less if the view is askew
    uint32_t cleats;     // bumps round its outline
    float waist;         // how far both runs dip at one place, as between two tyres, in heights

    gr_footing footing;
    GR_ARRAY(gr_found_wheel) wheels;
} gr_loop;

typedef GR_ARRAY(gr_loop *) gr_loops;

// From 0 to 1: how clearly it goes round two things, and not round one. A chain has gaps that a solid has
// not.
static inline float gr_pinch_of(const gr_loop *loop) {
    return loop->form == GR_LOOP_SOLID ? gr_fade(loop->waist, 0.07f, 0.14f)
                                       : gr_fade(loop->waist, 0.1f, 0.17f);
}

// How clearly it has a high nose and a low tail, as the first tanks had. The sign is of the nose's end.
static inline float gr_rhombus_of(const gr_loop *loop) {
    float nose = loop->corners[0][1] - loop->corners[0][0];
    float tail = loop->corners[1][0] - loop->corners[1][1];
    return nose * tail > 0.0f ? gr_signed_fade(copysignf(gr_min(fabsf(nose), fabsf(tail)), nose), 0.08f, 0.2f)
                              : 0.0f;
}

// How far two loops differ from the side, in heights.
static inline float gr_unevenness(const gr_loop *a, const gr_loop *b) {
    gr_vec3 apart = gr_max3(gr_abs(gr_sub(a->box.min, b->box.min)), gr_abs(gr_sub(a->box.max, b->box.max)));
    return gr_max(apart.y, apart.z) / gr_aabb_size(a->box).y;
}

// Whether it is a ring that nothing else could be mistaken for. One with a square end may be half of a belt.
static inline bool gr_is_whole_ring(const gr_loop *loop) {
    return loop->form == GR_LOOP_CLOSED && loop->rounding >= 0.05f && gr_pinch_of(loop) == 0.0f;
}

// Fills in the seed's pieces and shape. False if that is nothing like a track's.
bool gr_measure_loop(gr_arena *arena, const gr_aspect *aspect, const gr_seed *seed, gr_loop *loop);

// Brings `corners`, `rounding` and `smooth` up to date with the profile.
void gr_measure_corners(gr_loop *loop);

// A solid that is made of primitives is a box with a drum at each end, as wide and as high as the box.
void gr_add_end_drums(gr_arena *arena, gr_loop *loop);

// loops.c

// Seeds that are far shorter than `known`, the length of a track that is already known, are passed over.
gr_loops gr_find_loops(gr_arena *arena, const gr_aspect *aspect, bool picked, float known);

// The loop that a seed grows into, or NULL.
gr_loop *gr_grow_seed(gr_arena *arena, const gr_aspect *aspect, gr_seed seed);

// A belt may be no more than strips that were welded to a row of wheels. Once those are cut out, it keeps the
// outline that it had with them. NULL if there is no such row.
gr_loop *gr_grow_strip(gr_arena *arena, const gr_aspect *aspect, gr_seed seed, const gr_loop *whole);

gr_aabb gr_box_of_loops(gr_loops loops);

// For each piece, whether it belongs to one of the loops or to their wheels.
bool *gr_pieces_of_loops(gr_arena *arena, gr_loops loops);

// grow.c

// Adds the rings, links, cleats and teeth that go round with the loop, and finds its wheels.
void gr_grow_loop(gr_arena *arena, gr_loop *loop);

// wheels.c

// Adds the wheels that are among the pieces not yet taken, and takes theirs.
void gr_find_wheels(gr_arena *arena, gr_loop *loop, const gr_shadow *belt, bool *taken);

// Gives each wheel what lies embedded in it, once the track has taken the teeth that pass through it.
void gr_finish_wheels(gr_arena *arena, gr_loop *loop, bool *taken);

// Whether a loop is hollow only where wheels were cut out of it: a pod whose sides are whole between them.
bool gr_wheels_left_holes(const gr_loop *loop, const gr_shadow *belt);

// Whether it is large enough, beside this loop, to be one of its wheels.
bool gr_is_wheel_sized(const gr_loop *loop, gr_disc disc);

// fittings.c

// The pieces that wheels may be made of.
typedef struct gr_wheel_stock {
    gr_arena *arena, *scratch;
    const gr_side_view *view;
    gr_piece_list nearby;
    bool *taken;
} gr_wheel_stock;

// Those that reach into `room` and are not taken, nor kept for the body.
gr_wheel_stock gr_gather_stock(gr_arena *arena, const gr_side_view *view, gr_aabb room, bool *taken);

gr_found_wheel gr_start_wheel(gr_wheel_stock *stock, gr_disc disc, uint32_t piece);

// The same for a piece that the rig file picks: the wheel has every piece of that mark which overlaps it from
// the side and is within `across` of it, whatever their shape.
gr_found_wheel gr_start_picked_wheel(gr_wheel_stock *stock, uint32_t piece, float across);

// Takes what is balanced about the wheel's axle, and notes whether it has teeth.
void gr_take_fittings(gr_wheel_stock *stock, gr_found_wheel *wheel);

// Takes a valve or a shard of a cracked surface: what lies within the wheel's first piece.
void gr_take_embedded(gr_wheel_stock *stock, gr_found_wheel *wheel);

// halves.c

// If a wheel lacks one side, the way from its axle to the half that is whole. Else zero.
gr_vec2 gr_find_whole_half(const gr_side_view *view, gr_triangle_list wheel, gr_vec2 axle);

// Whether a piece is a wheel that was cut off level, where the hull would hide the rest; and if so its disc.
bool gr_piece_is_cut_wheel(gr_arena *arena, const gr_side_view *view, uint32_t piece, gr_disc *disc);

// twin.c

// The few pieces of either track that stand out of its twin's outline, as a mudguard on one side does.
gr_patches gr_find_one_sided(gr_arena *arena, gr_loop *const pair[2]);

// unweld.c and carve.c

// The wheels of these tracks that are not pieces of their own.
gr_patches gr_find_welded_wheels(gr_arena *arena, gr_loops tracks);

// Where a hull may end, and a track that is one surface with it begin.
typedef enum gr_carving {
    GR_CARVE_PODS,  // it hangs below the belly, and reaches up beside the hull
    GR_CARVE_KEELS, // it is only what hangs below the belly
    GR_CARVE_SIDES, // it stands out sideways from a hull that lies on the ground
    GR_CARVE_BELTS, // it is only the belt round the wheels of a pod (lane.h)
    GR_CARVING_COUNT,
} gr_carving;

typedef GR_ARRAY(gr_disc) gr_discs;

typedef struct gr_carved {
    gr_patches tracks, wheels;
    gr_discs discs; // of those wheels
    bool hubcaps;   // they are only the wheels' outer faces
} gr_carved;

// What may be tracks, of the lowest piece that crosses the mirror plane. `up` is -1 or 1.
gr_carved gr_find_welded_tracks(gr_arena *arena, const gr_aspect *aspect, int up, gr_carving manner);
