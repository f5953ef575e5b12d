// A tracked vehicle's running gear, as a pack stores it. Treat what a pack hands out as read-only.
//
// Rig space has +X to the driver's right, +Y up and -Z forward, with its origin on the ground between the
// tracks. A side view of it is a gr_vec2 with x = rig Z and y = rig Y. A chain runs counter-clockwise
// there: rearward along the ground, as a track moves when it drives forward.
//
// Link space is rig space for a link lying on the ground run: the chain enters it at the origin and leaves
// it at (0, 0, pitch), +Y points into the loop, and X = 0 is the middle of the track.
#ifndef GROUSER_RIG_H
#define GROUSER_RIG_H

#include <grouser/math.h>

GR_BEGIN_DECLS

typedef enum gr_wheel_role {
    GR_WHEEL_ROAD,
    GR_WHEEL_ROLLER,
    GR_WHEEL_SPROCKET,
    GR_WHEEL_IDLER
} gr_wheel_role;

// A wheel that travels, but whose track is modelled well clear of the ground, stays up there until the
// ground lifts it. If no wheel travels the undercarriage is rigid, as an excavator's is.
typedef struct gr_wheel {
    gr_wheel_role role;
    bool modelled;  // false for a support that the rigger added
    bool travels;   // it carries the hull on a spring
    gr_vec3 center; // in rig space, at rest
    float radius, width;
    float chain_radius; // from the centre to the chain: the radius, the artist's gap and half a belt
    float travel_up, travel_down; // from rest; 0 takes the vehicle's default
    bool swings;                  // it travels on an arm, and so on a circle about `pivot`
    gr_vec2 pivot;                // in the side view
} gr_wheel;

// A wheel that runs on the ground with no track, as at the front of a half-track. Its axle lies along X.
typedef struct gr_tyre {
    gr_vec3 center; // in rig space, at rest
    float radius, width;
    bool steers;                  // about the vertical through its centre
    float travel_up, travel_down; // from rest; 0 takes the vehicle's default
} gr_tyre;

typedef struct gr_chain_point {
    gr_vec2 position; // in the side view, at rest
    int32_t wheel;    // the wheel that it follows, counted within its track; GR_NONE if it is free
} gr_chain_point;

// A run of free points between two attached ones. It may wrap past the end of the track's points.
typedef struct gr_span {
    uint32_t first_point, point_count;
    float sag;      // how far it hangs when slack, as a fraction of its length; negative takes the default
    bool drape;     // it may come to lie on the wheels beneath it
    float strength; // 0 to 1: how much of the way to taut or slack it goes
    float speed;    // how quickly it goes there, per second
} gr_span;

typedef enum gr_pitch_source {
    GR_PITCH_PIECES,
    GR_PITCH_RELIEF,
    GR_PITCH_UVS,
    GR_PITCH_DEFAULT,
    GR_PITCH_GIVEN,
} gr_pitch_source;

typedef enum gr_track_kind { GR_TRACK_BELT, GR_TRACK_RIBBON, GR_TRACK_LINKS, GR_TRACK_SOLID } gr_track_kind;

// How a rebuilt track compares with its source. Lengths are in metres. A run that the source lacks is not
// compared with it, and neither is a separate link model: its distances are 0.
typedef struct gr_track_quality {
    float to_source;    // 99% of the rebuilt surface lies within this of the source
    float from_source;  // and the reverse
    float slip;         // how far a link stands from its repeat in the source, at worst
    float seam;         // the widest crack between two links
    float uv_seam;      // the largest jump of texture between two links, in tiles
    uint32_t leftovers; // pieces that stay frozen in the track's path
    gr_vec3 leftover_position;
} gr_track_quality;

typedef struct gr_track {
    gr_track_kind kind;
    float x;            // of the track's middle, in rig space
    gr_vec3 size;       // length, height, width
    float inner, outer; // the belt's thickness inside and outside the chain; teeth do not count, grousers do

    gr_chain_point *points; // a closed polygon
    gr_span *spans;
    gr_wheel *wheels; // front to back
    uint32_t point_count, span_count, wheel_count;

    uint32_t link_count;
    float pitch; // the chain's length over link_count
    float phase; // the distance along the chain from point 0 to the start of link 0, at rest
    gr_pitch_source pitch_source;
    bool bends;        // a stretch of belt follows the chain; a steel shoe stays straight between its ends
    uint32_t segments; // how many steps of chain place one link: 1 if it is rigid

    // Where the artist spaced the links unevenly, the length of each, in pitches. A link keeps its length as
    // it goes round. Only links that bend can differ.
    float *link_lengths;
    uint32_t link_length_count; // link_count, or 0 if they are all alike

    gr_track_quality quality;
} gr_track;

// How a vehicle drives. Zero takes a default from its size and mass.
typedef struct gr_drive_settings {
    float top_speed;    // of a track, m/s
    float acceleration; // at full throttle on the flat, m/s^2
    float braking;      // m/s^2
    float frequency;    // of the hull on its springs, Hz
    float damping;      // as a ratio to critical damping
    float grip_along, grip_across;
    float travel_up, travel_down;
    float pull;  // the most that the engine pulls with, over the vehicle's weight
    float power; // the engine's, in watts for each kilogram of the vehicle
} gr_drive_settings;

typedef struct gr_rig {
    gr_transform frame; // from rig space to model space
    gr_track *tracks;   // left to right
    uint32_t track_count;
    float confidence; // 0 to 1
    gr_drive_settings drive;
    gr_tyre *tyres; // left to right, then front to back
    uint32_t tyre_count;
    gr_vec3 ballast; // how far the compiler moved the centre of mass to steady it, in model space
} gr_rig;

GR_END_DECLS

#endif
