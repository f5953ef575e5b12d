// Builds the best few hypotheses of a search, each in the ways that its tracks suggest, for the judge to
// choose from. Nothing more is built once one is sound.
#pragma once

#include "rig/find/search.h"
#include "rig/rigger.h"

typedef struct gr_contest {
    gr_arena *arena, *scratch;
    const gr_rig_request *request;
    const gr_search_input *input; // whose model stands on +Y
    gr_hypotheses ranked;
    gr_rig_findings *findings; // so far; its reasoning is told how each contender fared
} gr_contest;

// One hypothesis, built.
typedef struct gr_contender {
    uint32_t rank;
    gr_model model;
    gr_rig_findings findings;
    gr_diagnostics diagnostics;
    bool built, reviewed;
    bool harmful; // of the winner: its tracks were carved from the hull, and it is worse than a refusal
    gr_rig_review review;
} gr_contender;

gr_contender gr_hold_contest(const gr_contest *contest);
