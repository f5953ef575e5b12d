// Looks a rigged model over as an artist would: beside its source, from all sides, and with its joints
// turned.
//
// It is told nothing of how the rig was found, so it can choose between the rigger's guesses, and it judges a
// rig file's work alike. It draws its own pictures, with no GPU. The compiler stores what it finds among the
// model's flaws, where `check` reads it, so a pack gets the verdict of its source.
#pragma once

#include <grouser/model.h>

#include "geometry/track/tread.h"

typedef GR_ARRAY(gr_flaw) gr_flaws;

// What was found of a rig's running gear, and how the rig looked.
typedef struct gr_gear_record gr_gear_record;

// Only the nearest level of each model counts. They have the same materials.
typedef struct gr_comparison {
    const gr_model *source;  // less what its rig file leaves out
    const gr_model *rigged;  // whose limits apply
    gr_transform correction; // from the source's space to the rigged model's
    gr_paint_source paint;
    bool front_is_given;
    bool gun_was_sought, turret_was_sought; // so one that has no joint was missed
    bool link_is_given;                     // as a model of its own, which is meant to differ from the source
    // Of the same rig before it had joints, or NULL. If it still looks the same, those findings stand.
    const gr_gear_record *earlier;
} gr_comparison;

typedef struct gr_inspection {
    gr_flaws flaws;                // some may be within their limits
    GR_ARRAY(const char *) doubts; // the message of each check at rest that does not pass
    gr_track *tracks;              // the rig's, with their distances and seams measured
    float sure;                    // 1 if there is none

    // These leave out the warnings that a review does not make, such as `front`.
    bool sound;  // nothing that was inspected is past its limit
    bool failed; // something is so far past it that `check` fails
    float blame; // ranks rigs of one source: 0 is the best, and a check at its limit adds about 0.5

    const gr_gear_record *record; // from gr_inspect_gear
} gr_inspection;

// Measures source_distance, seams, texture_seams, likeness, leftovers and wheel_fit.
gr_inspection gr_inspect_gear(gr_arena *arena, const gr_comparison *comparison);

// Measures those, and gear_sweep, front and joint_sweep.
gr_inspection gr_inspect_rig(gr_arena *arena, const gr_comparison *comparison);

// Measures joint_sweep alone.
gr_flaws gr_inspect_joints(gr_arena *arena, const gr_model *model);

// portrait.c

enum { GR_PORTRAITS = 6, GR_ROLE_COLORS = 10 };

typedef struct gr_role_color {
    const char *name;
    gr_rgba color;
} gr_role_color;

extern const gr_role_color gr_role_colors[GR_ROLE_COLORS];

// In a portrait's pixels.
typedef struct gr_fault_mark {
    uint32_t flaw; // of the model
    gr_vec2 place;
    float radius;
} gr_fault_mark;

// One view of the source and of the rig, coloured by role, top row first.
typedef struct gr_portrait {
    const char *from; // "left"
    uint32_t width, height;
    gr_rgba *source, *rigged;
    GR_ARRAY(gr_fault_mark) marks;
} gr_portrait;

// No side is longer than `size`. Here the comparison may have no source, and its model no rig.
void gr_draw_portraits(gr_arena *arena, const gr_comparison *comparison, float size,
                       gr_portrait portraits[GR_PORTRAITS]);
