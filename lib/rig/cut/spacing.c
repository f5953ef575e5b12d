// Where the links stand on the contour.
//
// An array bent along a curve, or a track whose half was stretched, leaves repeats a little farther apart on
// one run than on another. Equal links then drift out of step with them, though no single gap looks odd. So
// such a track keeps its spacing, as it keeps its sag: each link gets a length of its own. It carries that
// round the loop, so the whole track still moves at one speed, and nothing slides on the ground.
//
// A repeat's lead is how far it stands ahead of where even spacing would put it. The leads are pulled
// straight like a string in a tube (Davies and Kovac's taut string, 2001), which drops the noise of their
// measurement and leaves links no more unlike than they must be.
#include "rig/cut/stages.h"

// Shares of the track's length: how far equal links may slip before they are given up, and how far unequal
// ones may.
static const float BEARABLE_SLIP = 0.007f;
static const float TUBE = 0.002f;

// In pitches: the shortest link and the longest. Cleats that were found one by one may differ more.
static const gr_vec2 usual_lengths = {0.75f, 1.25f};
static const gr_vec2 crowded_lengths = {0.5f, 2.5f};

enum { SWEEPS = 200 };

static float period_of(const gr_rhythm *rhythm) { return GR_STATIONS / (float)rhythm->count; }

static float lead_of(const gr_rhythm *rhythm, uint32_t mark) {
    return rhythm->marks[mark].place - (float)rhythm->marks[mark].index * period_of(rhythm);
}

static bool has_places(const gr_rhythm *rhythm) { return rhythm->mark_count > 0 && !rhythm->grouped; }

// The one lead that suits all the repeats best, and how far it leaves the worst from its place.
static float common_lead(const gr_rhythm *rhythm, float *slip) {
    float least = FLT_MAX;
    float most = -FLT_MAX;
    float sum = 0.0f;
    for (uint32_t i = 0; i < rhythm->mark_count; i++) {
        least = gr_min(least, lead_of(rhythm, i));
        most = gr_max(most, lead_of(rhythm, i));
        sum += lead_of(rhythm, i);
    }
    // Halfway between the choices that make the mean error and the worst error least.
    float lead = 0.5f * sum / (float)rhythm->mark_count + 0.25f * (least + most);
    *slip = gr_max(lead - least, most - lead);
    return lead;
}

bool gr_is_spaced_unevenly(const gr_cutting *cutting, const gr_contour *contour, const gr_rhythm *rhythm) {
    if (!has_places(rhythm)) {
        return false;
    }
    float slip = 0.0f;
    common_lead(rhythm, &slip);
    // Past half a pitch, a link only comes nearer to the next repeat.
    return gr_min(slip, 0.5f * period_of(rhythm)) * contour->step > BEARABLE_SLIP * cutting->length;
}

// The lead of each link's start, which comes `before` periods ahead of its mark. Links whose marks are
// missing share their run evenly.
static float *leads_of_starts(gr_arena *arena, const gr_rhythm *rhythm, float before) {
    uint32_t count = rhythm->count;
    float *marks = gr_new(arena, float, count);
    for (uint32_t i = 0; i < rhythm->mark_count; i++) {
        uint32_t next = (i + 1) % rhythm->mark_count;
        uint32_t first = rhythm->marks[i].index;
        uint32_t end = rhythm->marks[next].index + (next == 0 ? count : 0);
        for (uint32_t link = first; link < end; link++) {
            float along = (float)(link - first) / (float)(end - first);
            marks[link % count] = gr_lerp(lead_of(rhythm, i), lead_of(rhythm, next), along);
        }
    }
    float *starts = gr_new(arena, float, count);
    for (uint32_t i = 0; i < count; i++) {
        starts[i] = gr_lerp(marks[i], marks[(i + count - 1) % count], gr_clamp(before, 0.0f, 1.0f));
    }
    return starts;
}

static void pull_taut(float *leads, const float *wanted, uint32_t count, float slack) {
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        for (uint32_t i = 0; i < count; i++) {
            float straight = 0.5f * (leads[(i + count - 1) % count] + leads[(i + 1) % count]);
            leads[i] = gr_clamp(straight, wanted[i] - slack, wanted[i] + slack);
        }
    }
}

// What one link cannot take, as where an array fails to close, is passed on to its neighbours.
static void share_out_excess(float *leads, uint32_t count, float least, float most) {
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        for (uint32_t i = 0; i < count; i++) {
            float *next = &leads[(i + 1) % count];
            float excess = *next - leads[i] - gr_clamp(*next - leads[i], least, most);
            leads[i] += 0.5f * excess;
            *next -= 0.5f * excess;
        }
    }
}

// Gives the links their lengths. Returns the lead of the first.
static float keep_spacing(const gr_cutting *cutting, const gr_contour *contour, const gr_rhythm *rhythm,
                          float before, gr_track *track) {
    uint32_t count = rhythm->count;
    float period = period_of(rhythm);
    const float *wanted = leads_of_starts(cutting->scratch, rhythm, before);
    float *leads = gr_copy(cutting->scratch, float, wanted, count);
    pull_taut(leads, wanted, count, TUBE * cutting->length / contour->step);
    gr_vec2 limits = rhythm->crowded ? crowded_lengths : usual_lengths;
    share_out_excess(leads, count, (limits.x - 1.0f) * period, (limits.y - 1.0f) * period);

    track->link_lengths = gr_new(cutting->arena, float, count);
    track->link_length_count = count;
    for (uint32_t i = 0; i < count; i++) {
        float stretch = (leads[(i + 1) % count] - leads[i]) / period;
        track->link_lengths[i] = gr_clamp(1.0f + stretch, limits.x, limits.y);
        track->quality.slip = gr_max(track->quality.slip, fabsf(leads[i] - wanted[i]) * contour->step);
    }
    return leads[0];
}

float gr_space_links(const gr_cutting *cutting, const gr_contour *contour, const gr_rhythm *rhythm,
                     gr_stretch stretch, gr_track *track) {
    if (!has_places(rhythm)) {
        return stretch.start;
    }
    float before = (stretch.mark - stretch.start) / stretch.length;
    if (track->bends && track->link_count == rhythm->count &&
        gr_is_spaced_unevenly(cutting, contour, rhythm)) {
        return keep_spacing(cutting, contour, rhythm, before, track) - before * period_of(rhythm);
    }
    float slip = 0.0f;
    float lead = common_lead(rhythm, &slip);
    track->quality.slip = slip * contour->step;
    return lead - before * period_of(rhythm);
}
