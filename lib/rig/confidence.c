#include "rig/confidence.h"

static const float FAITHFUL = 0.01f; // of a track's length: how far a rebuilt track may lie from its source

typedef struct doubt {
    bool holds;
    float factor;
    const char *words;
} doubt;

float gr_weigh_doubts(gr_arena *arena, const gr_running_gear *gear, const gr_layout *layout,
                      const gr_rig *rig, const gr_rig_hints *hints, const char *floor,
                      gr_rig_findings *findings) {
    bool solid = false;
    bool open = false;
    bool bare = false;
    bool unlike = false;
    bool uneven = false;
    bool unfaithful = false;
    bool leftovers = false;
    for (uint32_t i = 0; i < rig->track_count; i++) {
        const gr_track *track = &rig->tracks[i];
        gr_loop_form form = layout->tracks[i].loop->form;
        float error = gr_max(track->quality.from_source, track->quality.to_source);
        bool strays = form != GR_LOOP_SOLID && !hints->link_source && error > FAITHFUL * track->size.x;
        solid |= form == GR_LOOP_SOLID;
        open |= form == GR_LOOP_OPEN;
        bare |= layout->tracks[i].wheels.count == 0;
        unlike |= rig->track_count == 2 && (gr_modelled_wheels(track) != gr_modelled_wheels(rig->tracks) ||
                                            track->link_count != rig->tracks->link_count);
        uneven |= strays && error <= track->quality.slip;
        unfaithful |= strays && error > track->quality.slip;
        leftovers |= track->quality.leftovers > 0;
    }
    bool found = hints->tracks.count == 0;
    const doubt doubts[] = {
        {solid && found, 0.75f,
         "the tracks are solid, so they were told from the hull by their outline alone"},
        {open, 0.9f, "a run of the track is missing, and was filled in"},
        {bare, 0.85f, "a track has no modelled wheels"},
        {rig->track_count % 2 == 1 && found, 0.9f, "a track has no partner"},
        {unlike, 0.85f, "the two sides differ in their wheels or links"},
        {gear->spares.count > 0, 0.8f, "another track lies apart from the vehicle, and stays rigid"},
        {uneven, 0.9f, "the source's links are too unevenly spaced to keep their places"},
        {unfaithful, 0.6f, "the rebuilt track strays from the source by more than 1% of its length"},
        {leftovers, 0.85f, "some pieces stay behind in a track's path"},
        {floor != NULL, 0.6f,
         gr_arena_format(arena,
                         "it stands on a floor, which would drive along with it; leave that out in a rig "
                         "file: 'vehicle: {omit: %s}'",
                         floor ? floor : "")},
    };
    float confidence = 1.0f;
    for (size_t i = 0; i < GR_COUNT(doubts); i++) {
        if (doubts[i].holds) {
            confidence *= doubts[i].factor;
            gr_push(arena, &findings->doubts, doubts[i].words);
        }
    }
    return confidence;
}
