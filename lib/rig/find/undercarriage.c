// Whether the wheels have springs. An earth-mover's are small rollers, bolted to a beam inside the track.
#include "rig/find/layout.h"

#include "base/polygon.h"

enum { STRETCHES = 32 };

// Of the track's length, width and height:
static const float SHORTEST_BEAM = 0.4f;
static const float LANE_EDGE = 0.15f;
static const float LEAST_DEPTH = 0.15f;

// How much of the track's length has a long piece of the body inside it.
static float beam_of(const gr_rig_layout *layout, const gr_loop *loop) {
    const gr_side_view *view = layout->view;
    gr_vec3 size = gr_aabb_size(loop->box);
    gr_aabb lane = gr_pad_box(loop->box, gr_v3(-LANE_EDGE * size.x, 0.0f, 0.0f));
    uint64_t covered = 0;
    for (uint32_t i = 0; i < view->pieces->count; i++) {
        const gr_piece *piece = &view->pieces->items[i];
        bool is_long = loop->form != GR_LOOP_SOLID && !layout->taken[i] &&
                       gr_aabb_size(view->boxes[i]).z >= SHORTEST_BEAM * size.z;
        for (uint32_t t = 0; is_long && t < piece->triangle_count; t++) {
            gr_vec3 at[3];
            gr_view_triangle(view, piece->first_triangle + t, at);
            gr_aabb box = gr_triangle_box(at);
            if (gr_aabb_overlaps(lane, box) &&
                gr_profile_depth(&loop->profile, gr_to_side_view(gr_triangle_middle(at))) >=
                    LEAST_DEPTH * size.y) {
                int first = (int)(gr_fade(box.min.z, lane.min.z, lane.max.z) * STRETCHES + 0.5f);
                int end = (int)(gr_fade(box.max.z, lane.min.z, lane.max.z) * STRETCHES + 0.5f);
                covered |= ((uint64_t)1 << end) - ((uint64_t)1 << first);
            }
        }
    }
    return gr_fade((float)__builtin_popcountll(covered) / STRETCHES, 0.3f, 0.5f);
}

// Counts the road wheels, and says how small they are.
static float small_rollers(const gr_laid_track *track, uint32_t *count) {
    float largest = 0.0f;
    for (uint32_t i = 0; i < track->wheels.count; i++) {
        const gr_wheel *wheel = &track->wheels.items[i].wheel;
        *count += wheel->role == GR_WHEEL_ROAD;
        largest = wheel->role == GR_WHEEL_ROAD ? gr_max(largest, wheel->radius) : largest;
    }
    return gr_fade(largest / gr_aabb_size(track->box).y, 0.2f, 0.14f);
}

gr_tally gr_weigh_rigidity(gr_arena *arena, const gr_rig_layout *layout) {
    const gr_hypothesis *h = layout->hypothesis;
    const gr_laid_track *track = layout->tracks;
    float boom = h->features.armed ? 0.0f : gr_max(h->features.gun * h->features.overhang, 0.0f);
    bool named = false;
    for (uint32_t i = 0; i < layout->view->pieces->count; i++) {
        named |= (h->aspect->words[i] & GR_WORD_PLANT) != 0;
    }
    uint32_t roller_count = 0;
    float rollers = small_rollers(track, &roller_count);
    float beam = beam_of(layout, track->loop);
    gr_tally tally = {0};
    gr_add_clue(arena, &tally, "most vehicles have springs", -3.5f);
    gr_add_clue(arena, &tally, "a beam lies inside the track", 2.5f * beam);
    gr_add_clue(arena, &tally, "it has small rollers or none, in place of road wheels", 1.5f * rollers);
    gr_add_clue(arena, &tally, "a row of rollers runs under the beam",
                roller_count >= GR_ROW_OF_WHEELS ? 4.0f * beam * rollers : 0.0f);
    gr_add_clue(arena, &tally, "it has a blade or a boom",
                gr_max(2.5f * fabsf(h->features.blade), 0.9f * boom));
    gr_add_clue(arena, &tally, "it is named as an earth-mover", named ? 2.5f : 0.0f);
    gr_add_clue(arena, &tally, "it has a gun", h->features.armed ? -4.0f : 0.0f);
    gr_add_clue(arena, &tally, "it has tyres", layout->tyres.count > 0 ? -4.0f : 0.0f);
    // Springs would tear them from what is left of the hull between the wheels.
    gr_add_clue(arena, &tally, "its belt and wheels were one surface with the hull",
                h->peeled || h->parting == GR_PARTED_BY_COLOR ? 12.0f : 0.0f);
    // A wheel that travelled would uncover its hole.
    gr_add_clue(arena, &tally, "its wheels were cut out of the sides of a solid track",
                track->loop->walled && track->loop->form == GR_LOOP_CLOSED ? 12.0f : 0.0f);
    return tally;
}
