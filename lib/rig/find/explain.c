// Puts a search into words.
#include "rig/find/search.h"

#include "base/text.h"
#include "rig/reorient.h"

enum { TOLD = 5 };

static const char *claim_of(gr_arena *arena, const gr_search_input *input, const gr_hypothesis *h) {
    static const char *const forms[] = {"hollow", "open", "solid"};
    static const char *const partings[] = {"", ", parted from the hull by mesh",
                                           ", parted where they touch the hull", ", carved from the hull",
                                           ", parted from the hull by colour"};
    const gr_loop *loop = h->tracks.items[0];
    uint32_t node = gr_node_of_piece(input->model, input->soup, loop->view->pieces, loop->pieces.items[0]);
    gr_text text = {.arena = arena};
    gr_text_format(&text, "%u %s track%s %.3g m long with %u wheels, in '%s', up %s%s", h->tracks.count,
                   forms[loop->form], h->tracks.count > 1 ? "s" : "", (double)gr_aabb_size(loop->box).z,
                   loop->wheels.count, input->model->nodes[node].name, gr_axis_name(gr_up_of(h)),
                   partings[h->parting]);
    if (h->freed > 0) {
        gr_text_format(&text, ", with %u welded wheels cut out", h->freed);
    }
    return text.data;
}

static void tell_observations(gr_arena *arena, const gr_search_input *input, const gr_aspect *side,
                              gr_reasoning *reasoning) {
    gr_push(arena, &reasoning->observations,
            gr_arena_format(arena, "%u triangles in %u pieces", input->pieces->triangle_count,
                            input->pieces->count));
    if (!side) {
        return;
    }
    gr_vec3 across = side->view.axes.x;
    float sign = gr_largest(gr_nearest_axis(across)) > 0.0f ? 1.0f : -1.0f;
    const char *axis = gr_axis_name(gr_scale(across, sign));
    float plane = sign * (side->mirror + gr_dot(across, input->soup->center));
    gr_push(arena, &reasoning->observations,
            gr_arena_format(arena, "%.0f%% of the surface is mirrored about %s = %s",
                            100.0 * (double)side->symmetry, axis,
                            gr_round_length(arena, plane, input->soup->size)));
    gr_push(arena, &reasoning->observations,
            gr_arena_format(arena, "%u axles along %s have a wheel on each side", gr_count_paired_axles(side),
                            axis));
}

void gr_tell_search(gr_arena *arena, const gr_search_input *input, const gr_search *search,
                    gr_reasoning *reasoning) {
    tell_observations(arena, input, search->side, reasoning);
    for (uint32_t i = 0; i < GR_MIN(search->ranked.count, (uint32_t)TOLD); i++) {
        gr_told_hypothesis told = {claim_of(arena, input, search->ranked.items[i]),
                                   .evidence = search->ranked.items[i]->evidence};
        told.evidence.clues.items =
            gr_copy(arena, gr_clue, told.evidence.clues.items, told.evidence.clues.count);
        gr_push(arena, &reasoning->hypotheses, told);
    }
}
