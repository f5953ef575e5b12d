// What a rig file can say under `vehicle:`. Zeroed, it leaves everything to the rigger.
//
// Places on a track are points of its side view (see grouser/rig.h): metres rearward of the rig's origin,
// and above the ground. A hint finds its wheel, point or span by such a place, so it survives a re-export.
#pragma once

#include <grouser/rig.h>

#include "base/diagnostics.h"

typedef enum gr_choice { GR_CHOICE_UNSET, GR_CHOICE_YES, GR_CHOICE_NO } gr_choice;

// The tracks that a hint applies to. A lone track counts as being on both sides.
typedef enum gr_side { GR_SIDE_BOTH, GR_SIDE_LEFT, GR_SIDE_RIGHT } gr_side;

// Picks the triangles that meet all that is given. In a name, * stands for any text.
typedef struct gr_selector {
    gr_location location;
    const char *node; // with everything beneath it
    const char *material;
    gr_aabb *region; // in model space, as imported
} gr_selector;

// Picks what any of its selectors picks.
typedef GR_ARRAY(gr_selector) gr_selection;

// Changes the wheel or tyre at `at`; or, with `add` or a selector, makes one.
typedef struct gr_wheel_hint {
    gr_location location;
    gr_side side;
    gr_vec2 *at;
    gr_selector geometry; // given if it names anything
    bool add, remove;
    bool has_role;
    gr_wheel_role role;
    gr_choice travels;
    float radius, travel_up, travel_down; // 0 keeps what was found
    gr_vec2 *pivot;                       // of a wheel's arm
    gr_choice steers;                     // a tyre
} gr_wheel_hint;

typedef GR_ARRAY(gr_wheel_hint) gr_wheel_hints;

// Changes the chain point at `at`; or, with `add`, puts a new one there.
typedef struct gr_point_hint {
    gr_location location;
    gr_side side;
    gr_vec2 at;
    bool add, free;
    gr_vec2 *move_to;
    gr_vec2 *attach; // the place of the wheel that it is to follow
} gr_point_hint;

// Changes the span that passes `at`. NULL keeps what was found.
typedef struct gr_span_hint {
    gr_location location;
    gr_side side;
    gr_vec2 at;
    float *sag, *strength, *speed;
    gr_choice drape;
} gr_span_hint;

// A count that the result must have. Wheels (modelled ones) and links are counted on each track.
typedef struct gr_expectation {
    gr_location location;
    bool given;
    bool written; // in a file that grouser rig wrote
    uint32_t count;
} gr_expectation;

typedef struct gr_rig_hints {
    gr_location location;
    bool written; // they are in a file that grouser rig wrote

    gr_selection select; // the vehicle, in a file that holds more; the rest is left out of the model
    gr_selection around; // some part of the vehicle; what does not touch it, even through others, is left out
    gr_selection omit;   // what is left out of the model, such as a floor
    gr_selection tracks; // all that is track, and nothing else is
    gr_selection body;   // what is neither track nor wheel, whatever its shape
    gr_vec3 forward;     // in model space once up is Y; zero to find it

    // The front that places and sides are measured from. If it is zero, they are measured from `forward`, or
    // failing that from the front that gr_unrecorded_front gives.
    gr_vec3 places_from;

    gr_selection arms; // all that swings with the road wheels, and nothing else does
    bool no_arms;
    gr_choice rigid; // no wheel is on a spring

    uint32_t links; // on each track
    gr_choice bends;
    const char *link_source; // a model of one link, as a path from the working folder

    gr_wheel_hints wheels, tyres;
    GR_ARRAY(gr_point_hint) points;
    GR_ARRAY(gr_span_hint) spans;

    struct {
        gr_expectation tracks, wheels, links;
    } expect;

    gr_drive_settings drive;
} gr_rig_hints;

// Whether a hint for `side` applies to the track at `index`, of `count` from left to right.
static inline bool gr_side_includes(gr_side side, uint32_t index, uint32_t count) {
    return side == GR_SIDE_BOTH || (side == GR_SIDE_LEFT ? 2 * index < count : 2 * index + 1 >= count);
}

// A file that records no front may be from 0.1, whose supports and chain points lay elsewhere on some models.
static inline bool gr_places_may_be_stale(const gr_rig_hints *hints) {
    return gr_length_squared(hints->places_from) == 0.0f;
}

// One that 0.1 wrote lists the supports and spans of its own chain, which may have run anywhere in the track.
static inline bool gr_is_place_of_old_chain(const gr_rig_hints *hints, gr_aabb track, gr_vec2 at) {
    return hints->written && gr_places_may_be_stale(hints) && at.x >= track.min.z && at.x <= track.max.z &&
           at.y >= track.min.y && at.y <= track.max.y;
}

static inline bool gr_selector_is_given(const gr_selector *selector) {
    return selector->node || selector->material || selector->region;
}

// words.c

// A number to three or four figures of `scale`, without the noise of rounding.
const char *gr_round_length(gr_arena *arena, float value, float scale);

extern const char *const gr_wheel_role_words[];
extern const char *const gr_track_kind_words[];
extern const char *const gr_pitch_source_words[];
extern const char *const gr_pitch_source_phrases[]; // "from the relief"
