// Why the rigger decided as it did, for `rig --explain`.
#pragma once

#include "base/arena.h"

// One row of a table of evidence, as it applies to one case. Points are like log odds: they add up.
typedef struct gr_clue {
    const char *name;
    float points;
} gr_clue;

typedef struct gr_tally {
    GR_ARRAY(gr_clue) clues; // those that count for something
    float score;
} gr_tally;

typedef struct gr_told_hypothesis {
    const char *claim;   // "2 hollow tracks 6.2 m long, ..."
    const char *outcome; // "chosen", or why not
    gr_tally evidence;
} gr_told_hypothesis;

typedef struct gr_reasoning {
    GR_ARRAY(const char *) observations;     // what was seen before any track was sought
    GR_ARRAY(gr_told_hypothesis) hypotheses; // the best few, by score
    gr_tally front;                          // for the front that was chosen
    gr_tally turret, gun;                    // for the likeliest of each
    gr_tally rigid;                          // for an undercarriage with no springs
} gr_reasoning;

static inline void gr_add_clue(gr_arena *arena, gr_tally *tally, const char *name, float points) {
    const float least = 0.05f;
    tally->score += points;
    if (points >= least || points <= -least) {
        gr_push(arena, &tally->clues, (gr_clue){name, points});
    }
}

// Only the leading hypotheses are told of.
static inline void gr_tell_outcome(gr_reasoning *reasoning, uint32_t rank, const char *outcome) {
    if (rank < reasoning->hypotheses.count) {
        reasoning->hypotheses.items[rank].outcome = outcome;
    }
}
