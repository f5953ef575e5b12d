// Turns an imported model into a tracked vehicle.
#pragma once

#include <grouser/model.h>

#include "rig/cut/cut.h"
#include "rig/reasoning.h"
#include "rig/segment/segment.h"

typedef struct gr_rig_review {
    bool sound;        // nothing is plainly wrong with it
    bool failed;       // something is so wrong that it would not pass
    float blame;       // ranks the rigs of one model: 0 is the best
    const char *doubt; // the first thing that is wrong, or NULL
} gr_rig_review;

// An opinion that does not rest on what the rigger believed. With none, the best score wins and nothing is
// offered.
typedef struct gr_rig_judge {
    // `correction` takes the model as it came to `rigged`.
    gr_rig_review (*review)(void *user, const gr_model *rigged, gr_transform correction);
    // Whether a rig file with these hints would pass every check.
    bool (*passes)(void *user, const gr_rig_hints *hints);
    // From now on, only these triangles of the model as it came are the source.
    void (*narrow)(void *user, const gr_soup *soup);
    void *user;
} gr_rig_judge;

typedef struct gr_rig_request {
    const gr_rig_hints *hints;
    const gr_model *link;  // the model that hints->link_source names, or NULL
    gr_paint_source paint; // the materials' pictures, if the host has them
    gr_location location;  // what diagnostics point at
    bool up_is_given;      // the user has said which way is up, so the rigger must not correct it
    bool align;            // make rig space the model's space
    bool may_be_prop;      // finding no tracks is then no error
    gr_vec3 habit; // the way that vehicles in such files face if they lie along X, plus the way along Z
    gr_rig_judge judge;
} gr_rig_request;

// What the rigger saw, beyond what the model keeps.
typedef struct gr_rig_findings {
    // From the model as it came to the model as it is now: a corrected up axis or lean, and `align`. Whatever
    // was set aside beforehand (levels of detail, colliders) must be moved by it too.
    gr_transform correction;
    gr_quat standing;      // the part of that which comes before `align`
    gr_vec3 up;            // which way was up in the model as it came
    const char *up_reason; // why, in words
    gr_vec3 forward;       // once up is Y, and before `align`
    const char *forward_reason;
    bool places_reversed;          // the rig file measures its places from the other end
    bool left_floor;               // a floor and its scenery are no longer in the model
    bool rigid;                    // its wheels have no springs, but for those that the rig file gives one
    gr_reasoning reasoning;        // also of a refusal
    GR_ARRAY(const char *) doubts; // what lowered the confidence
    gr_cut_track *cuts;            // of each track, with its source geometry, for the preview
    GR_ARRAY(gr_joint) joints;     // that were found, in the space of `forward`
} gr_rig_findings;

typedef enum gr_rig_outcome {
    GR_RIGGED,
    GR_RIG_PROP,    // no tracks, and `may_be_prop`: the model is as it was, and only a near miss is reported
    GR_RIG_REFUSED, // the diagnostics say why
} gr_rig_outcome;

// Takes a model with one level of detail, all of whose parts are GR_PART_BODY. Sets its `rig` and replaces
// its meshes and parts: the wheels become parts of their own, and each track becomes the parts of one link.
// Nodes and materials keep their indices; those of a link model are added after them.
gr_rig_outcome gr_rig_model(gr_arena *arena, gr_model *model, const gr_rig_request *request,
                            gr_rig_findings *findings, gr_diagnostics *diagnostics);

uint32_t gr_modelled_wheels(const gr_track *track);
