#include "rig/contest.h"

#include "rig/assemble/build.h"

enum { MAX_CONTENDERS = 3 };

static const float CLOSE_CALL = 5.0f; // a score this far behind the best still gets its turn
static const float FAR_BETTER = 0.4f; // of the blame
static const float BETTER_CUT = 0.9f; // likewise
static const float STRAY = 0.01f;     // of a track's length
static const float FAR_ASTRAY = 0.03f;

static bool contends(const gr_contest *contest, uint32_t rank) {
    const gr_hypothesis *best = contest->ranked.items[0];
    const gr_hypothesis *h = contest->ranked.items[rank];
    return h->studied && gr_up_of(h).y == 1.0f && gr_lies_on(h, best) &&
           h->tracks.count >= best->tracks.count &&
           h->evidence.score >= gr_max(best->evidence.score - CLOSE_CALL, 0.0f);
}

static gr_contender build_one_way(const gr_contest *contest, uint32_t rank, gr_cut_way way) {
    gr_contender c = {rank, *contest->input->model, *contest->findings,
                      .diagnostics = {.arena = contest->scratch}};
    c.findings.standing = contest->findings->correction.rotation;
    c.findings.correction = gr_transform_identity();
    c.built = gr_build_rig(contest->arena, contest->input, contest->request, contest->ranked.items[rank], way,
                           &c.model, &c.findings, &c.diagnostics);
    c.findings.correction = gr_transform_mul(c.findings.correction, contest->findings->correction);
    return c;
}

static void review(const gr_contest *contest, gr_contender *c) {
    if (!c->reviewed) {
        c->review =
            contest->request->judge.review(contest->request->judge.user, &c->model, c->findings.correction);
        c->reviewed = true;
    }
    gr_tell_outcome(&contest->findings->reasoning, c->rank,
                    c->review.sound ? "sound, but outscored"
                                    : gr_arena_format(contest->arena, "faulted: %s", c->review.doubt));
}

// By more than this share of a track's length.
static bool strays_from_source(const gr_rig *rig, float share) {
    bool strays = false;
    for (uint32_t i = 0; i < rig->track_count; i++) {
        const gr_track *track = &rig->tracks[i];
        strays |= gr_max(track->quality.to_source, track->quality.from_source) > share * track->size.x;
    }
    return strays;
}

// If the judge faults the way that the tracks were cut, the others that they suggest get their turn.
static gr_contender build(const gr_contest *contest, uint32_t rank) {
    gr_contender best = build_one_way(contest, rank, GR_CUT_AS_FOUND);
    const gr_cut_track *cuts = best.findings.cuts;
    for (gr_cut_way way = GR_CUT_AS_FOUND; way < GR_CUT_WAYS && best.built && contest->request->judge.review;
         way++) {
        bool suggested = false;
        for (uint32_t i = 0; i < best.model.rig->track_count; i++) {
            suggested |= cuts[i].worth_trying[way];
        }
        if (suggested) {
            review(contest, &best);
        }
        gr_contender other =
            suggested && !best.review.sound ? build_one_way(contest, rank, way) : (gr_contender){0};
        // What is left on the body looks just like the source, and could hide a belt that has gone astray.
        if (other.built && !strays_from_source(other.model.rig, FAR_ASTRAY)) {
            review(contest, &other);
            best = other.review.blame < BETTER_CUT * best.review.blame ? other : best;
        }
    }
    return best;
}

// Carving is the rigger's own idea. It may shred a hull, so there a track of another shape is harm
// enough, unless wheels run in it or it is only a peeled belt.
static bool does_harm(const gr_contest *contest, const gr_contender *c) {
    const gr_hypothesis *h = contest->ranked.items[c->rank];
    if (!c->built || !contest->request->judge.review || !gr_is_carved(h)) {
        return false;
    }
    if (h->stepped && h->tracks.items[0]->rounding > 0.0f) {
        return true;
    }
    bool proven =
        h->peeled || h->parting == GR_PARTED_BY_COLOR || h->tracks.items[0]->wheels.count >= GR_ROW_OF_WHEELS;
    return c->review.failed || (!proven && !c->review.sound && strays_from_source(c->model.rig, STRAY));
}

// Wheels that have been cut out and turn are better than frozen ones, whatever else is wrong.
static bool beats(const gr_contest *contest, const gr_contender *rival, const gr_contender *best) {
    const gr_hypothesis *h = contest->ranked.items[rival->rank];
    float margin = h->freed > contest->ranked.items[best->rank]->freed ? 1.0f : FAR_BETTER;
    bool better = rival->review.blame < margin * best->review.blame || does_harm(contest, best);
    return (rival->review.sound || better) && !does_harm(contest, rival);
}

// The leader, unless the judge faults it and likes another far better. What the rig file gets wrong is
// reported of the leader, unless it fits a sound rival.
static gr_contender choose(const gr_contest *contest) {
    uint32_t rivals[MAX_CONTENDERS - 1];
    uint32_t count = 0;
    for (uint32_t rank = 1; rank < contest->ranked.count && count < GR_COUNT(rivals); rank++) {
        rivals[count] = rank;
        count += contends(contest, rank);
    }
    gr_contender best = build(contest, 0);
    bool carved = gr_is_carved(contest->ranked.items[0]);
    if (!contest->request->judge.review || (count == 0 && !carved)) {
        return best;
    }
    if (best.built) {
        review(contest, &best);
    }
    for (uint32_t i = 0; i < count && !best.review.sound; i++) {
        gr_contender other = build(contest, rivals[i]);
        if (other.built) {
            review(contest, &other);
            best = beats(contest, &other, &best) ? other : best;
        }
    }
    return best;
}

gr_contender gr_hold_contest(const gr_contest *contest) {
    gr_contender winner = choose(contest);
    winner.harmful = does_harm(contest, &winner);
    return winner;
}
