// One joint on its way through its range.
#pragma once

#include "check/inspect/inspector.h"

enum { GR_SWEEP_POSES = 4 };

// A range this wide goes round, as a turret does. A narrower one may be a hinge at the edge of a hatch.
#define GR_GOES_ROUND (1.5f * GR_PI)

// The marks of cells.
enum {
    GR_STAYS = 1,
    GR_TURNS = 2,
    GR_STAYS_REACHED = 4,
    GR_TURNS_REACHED = 8,
    GR_HELD = 16,  // it turns, and with no joint within this one, so a turret's gun is left out
    GR_HOLDS = 32, // it stays, and turns with the joint that carries this one, if there is one
    GR_BEARING = 64,
};

typedef struct gr_sweep {
    gr_notebook *notebook;
    gr_arena *scratch;
    const gr_figure *figure;
    const gr_joint *joint;
    gr_vec3 pivot, axis; // in the figure's space
    float angles[GR_SWEEP_POSES];
    float width;    // of what turns: the lesser of its level sizes
    bool carried;   // by another joint
    uint8_t *marks; // of each part
    gr_voxels voxels;
    gr_picture views[GR_SQUARE_VIEWPOINTS]; // drawn if they are needed
} gr_sweep;

static inline gr_vec3 gr_swept(gr_quat turn, gr_vec3 center, gr_vec3 point) {
    return gr_add(center, gr_rotate(turn, gr_sub(point, center)));
}

// The part of a direction that is square to the axis.
static inline gr_vec3 gr_across_axis(const gr_sweep *self, gr_vec3 direction) {
    return gr_add_scaled(direction, self->axis, -gr_dot(direction, self->axis));
}

static inline uint8_t gr_swept_marks(const gr_sweep *self, uint32_t triangle) {
    return self->marks[self->figure->surface.nodes.items[triangle]];
}

static inline uint8_t gr_swept_side(const gr_sweep *self, uint32_t triangle) {
    return gr_swept_marks(self, triangle) & (GR_STAYS | GR_TURNS);
}

// Notes that "as it turns, PROBLEM at PLACE; ADVICE".
void gr_note_sweep(const gr_sweep *self, gr_vec3 position, float radius, const char *problem,
                   const char *advice);

// tear.c. `places` numbers the figure's points by position.
void gr_find_tear(const gr_sweep *self, const uint32_t *places);

// port.c. The hole that a gun bares in its turret; the radius is 0 if there is none.
gr_sphere gr_find_open_port(const gr_sweep *self);

// stranded.c
void gr_find_stranded(gr_sweep *self);

// bearing.c. The bearing that it leaves; the radius is 0 if it keeps it, or was modelled in the air.
gr_sphere gr_find_lost_bearing(gr_sweep *self);

// deck.c. Of a joint whose axis is upright. A radius is 0 if there is no such fault.
typedef struct gr_deck_faults {
    gr_sphere hole, furrow, stowaway, deck, rider;
} gr_deck_faults;

gr_deck_faults gr_sweep_deck(const gr_sweep *self);
