// Settles how many times the source repeats, and where the chain must run for those repeats to be even.
#include "rig/cut/stages.h"

#include <stdlib.h>

// Marks are even if this share of their gaps are within this much of a whole number of periods.
static const float EVEN_SHARE = 0.7f;
static const float EVEN_GAP = 0.22f;

// Between these numbers of periods, a gap is one repeat that was placed by eye.
static const float SHORTEST_GAP = 0.3f;
static const float LONGEST_GAP = 1.7f;

// The period of one run may be this many times that of another.
static const float MAX_STRETCH = 1.4f;

// They must also stand along this share of the loop.
static const float MIN_PRESENCE = 0.25f;

// Marks closer than this share of the track's length are twins, as of a link and its outline shell.
static const float TWIN_DISTANCE = 0.002f;

// A whole number of the paint's repeats may be stretched by this share to fit a whole number of grousers.
static const float PAINT_STRETCH = 0.12f;

// In radians squared: a chain whose turning varies by no more than this says little of its depth.
static const float MIN_TURNING = 0.3f;

enum { MIN_MARKS = 5, NEIGHBOURS = 4, MAX_PER_LINK = 24 };

static int earlier_mark_first(const void *a, const void *b) {
    float left = ((const gr_mark *)a)->place;
    float right = ((const gr_mark *)b)->place;
    return (left > right) - (left < right);
}

float gr_gap_after(const gr_mark *marks, uint32_t count, uint32_t i) {
    return i + 1 < count ? marks[i + 1].place - marks[i].place
                         : marks[0].place + GR_STATIONS - marks[i].place;
}

uint32_t gr_order_marks(const gr_cutting *cutting, const gr_contour *loop, gr_mark *marks, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        marks[i].place = gr_loop_locate(loop, marks[i].point);
    }
    qsort(marks, count, sizeof *marks, earlier_mark_first);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (gr_gap_after(marks, count, i) * loop->step > TWIN_DISTANCE * cutting->length) {
            marks[kept++] = marks[i];
        }
    }
    return kept;
}

static const float *sorted_gaps(const gr_cutting *cutting, const gr_mark *marks, uint32_t count) {
    assert(count > 0);
    float *gaps = gr_new(cutting->scratch, float, count);
    for (uint32_t i = 0; i < count; i++) {
        gaps[i] = gr_gap_after(marks, count, i);
    }
    gr_median(gaps, count);
    return gaps;
}

float gr_ranked_gap(const gr_cutting *cutting, const gr_rhythm *rhythm, float rank) {
    const float *gaps = sorted_gaps(cutting, rhythm->marks, rhythm->mark_count);
    return gaps[(uint32_t)(rank * (float)(rhythm->mark_count - 1))];
}

// The mean of the gaps that are near the median.
static float usual_gap(const gr_cutting *cutting, const gr_mark *marks, uint32_t count) {
    const float *gaps = sorted_gaps(cutting, marks, count);
    float median = gaps[count / 2];
    float sum = 0.0f;
    float near = 0.0f;
    for (uint32_t i = 0; i < count; i++) {
        if (fabsf(gaps[i] - median) <= EVEN_GAP * median + 1.0f) {
            sum += gaps[i];
            near += 1.0f;
        }
    }
    return sum / near;
}

// The period about one gap, which differs from the usual where a whole run was stretched.
static float period_near(const gr_mark *marks, uint32_t count, uint32_t gap, float usual) {
    float gaps[2 * NEIGHBOURS + 1];
    for (uint32_t i = 0; i < GR_COUNT(gaps); i++) {
        gaps[i] = gr_gap_after(marks, count, (gap + count - NEIGHBOURS + i) % count);
    }
    float period = gr_median(gaps, GR_COUNT(gaps));
    return period < MAX_STRETCH * usual && usual < MAX_STRETCH * period ? period : usual;
}

gr_rhythm gr_count_marks(const gr_cutting *cutting, const gr_contour *loop, gr_mark *marks,
                         uint32_t mark_count) {
    uint32_t count = mark_count < MIN_MARKS ? 0 : gr_order_marks(cutting, loop, marks, mark_count);
    if (count < MIN_MARKS) {
        return (gr_rhythm){0};
    }
    float usual = usual_gap(cutting, marks, count);
    uint32_t index = 0;
    uint32_t even = 0;
    for (uint32_t i = 0; i < count; i++) {
        float period = period_near(marks, count, i, usual);
        float gap = gr_gap_after(marks, count, i);
        float periods = gap / (gap < NEIGHBOURS * usual ? period : usual);
        float whole = periods > SHORTEST_GAP && periods < LONGEST_GAP ? 1.0f : floorf(periods + 0.5f);
        marks[i].index = index;
        index += (uint32_t)whole;
        even += whole == 1.0f && fabsf(periods - whole) <= EVEN_GAP + 0.5f / period;
    }
    if ((float)even < EVEN_SHARE * (float)count || (float)count < MIN_PRESENCE * (float)index ||
        index > GR_MAX_LINKS) {
        return (gr_rhythm){0};
    }
    return (gr_rhythm){.count = index, .shoes = 1, .marks = marks, .mark_count = count};
}

gr_rhythm gr_crowded_rhythm(const gr_cutting *cutting, const gr_contour *loop, gr_pitch_source source,
                            gr_mark *marks, uint32_t mark_count) {
    uint32_t count = mark_count < MIN_MARKS ? 0 : gr_order_marks(cutting, loop, marks, mark_count);
    for (uint32_t i = 0; i < count; i++) {
        marks[i].index = i;
    }
    return (gr_rhythm){source, count, .shoes = 1, .marks = marks, .mark_count = count, .crowded = true};
}

// Moves the marks to another loop that starts at about the same point.
static void relocate_marks(gr_rhythm *rhythm, const gr_contour *loop) {
    for (uint32_t i = 0; i < rhythm->mark_count; i++) {
        gr_mark *mark = &rhythm->marks[i];
        float place = gr_loop_locate(loop, mark->point);
        mark->place = place + GR_STATIONS * floorf((mark->place - place) / GR_STATIONS + 0.5f);
    }
}

// For each mark, how far ahead of even spacing it stands: in the chain's turn (x) and in its length (y).
static gr_vec2 *leads_of_marks(gr_arena *arena, const gr_contour *loop, const gr_rhythm *rhythm) {
    float period = GR_STATIONS / (float)rhythm->count;
    gr_vec2 *leads = gr_new(arena, gr_vec2, rhythm->mark_count);
    gr_vec2 previous = gr_loop_direction(loop, rhythm->marks[0].place, 0.5f * period);
    float angle = 0.0f;
    for (uint32_t i = 0; i < rhythm->mark_count; i++) {
        const gr_mark *mark = &rhythm->marks[i];
        gr_vec2 direction = gr_loop_direction(loop, mark->place, 0.5f * period);
        float turned = gr_atan2(gr_cross2(previous, direction), gr_dot2(previous, direction));
        angle += turned < -0.5f * GR_PI ? turned + 2.0f * GR_PI : turned;
        previous = direction;
        leads[i] = gr_v2(angle - 2.0f * GR_PI * (float)mark->index / (float)rhythm->count,
                         (mark->place - rhythm->marks[0].place - (float)mark->index * period) * loop->step);
    }
    return leads;
}

// By least squares. A circle turns evenly at every depth; the small term makes its answer 0.
static float slope_of(const gr_vec2 *leads, uint32_t count) {
    gr_vec2 sum = gr_v2(0.0f, 0.0f);
    float squares = 0.0f;
    float products = 0.0f;
    for (uint32_t i = 0; i < count; i++) {
        sum = gr_add2(sum, leads[i]);
        squares += leads[i].x * leads[i].x;
        products += leads[i].x * leads[i].y;
    }
    return (products - sum.x * sum.y / (float)count) / (squares - sum.x * sum.x / (float)count + MIN_TURNING);
}

// Repeats are evenly spaced at one depth only: the line of the pins. Moving the chain in by d shortens it by
// d for each radian that it turns, so the slope of the marks' lead against the turn gives d. Leads that build
// up along whole runs would swamp that, so `by_gaps` fits only what each gap adds.
static const gr_contour *contour_of_pins(const gr_cutting *cutting, const gr_survey *survey,
                                         const gr_contour *loop, bool by_gaps, gr_rhythm *rhythm) {
    relocate_marks(rhythm, loop);
    gr_vec2 *leads = leads_of_marks(cutting->scratch, loop, rhythm);
    uint32_t count = rhythm->mark_count - by_gaps;
    for (uint32_t i = 0; by_gaps && i < count; i++) {
        float links = (float)GR_MAX(rhythm->marks[i + 1].index - rhythm->marks[i].index, 1u);
        leads[i] = gr_scale2(gr_sub2(leads[i + 1], leads[i]), 1.0f / links);
    }
    float within_belt = 2.0f * gr_survey_mean(survey, survey->spread);
    loop = gr_inset_contour(cutting, loop, gr_clamp(slope_of(leads, count), -within_belt, within_belt));
    relocate_marks(rhythm, loop);
    return loop;
}

// The fewest grousers that span a whole number of the paint's repeats; or 1, if that is too many.
static uint32_t grousers_a_link(const gr_rhythm *rhythm) {
    float ratio = rhythm->paint.period * (float)rhythm->count / GR_STATIONS;
    uint32_t best = 0;
    for (uint32_t grousers = GR_MIN((uint32_t)MAX_PER_LINK, rhythm->count / (GR_MIN_LINKS + 1)); grousers > 0;
         grousers--) {
        float repeats = gr_max(floorf((float)grousers / ratio + 0.5f), 1.0f);
        float stretch = fabsf((float)grousers / (repeats * ratio) - 1.0f);
        bool even = rhythm->count % grousers == 0;
        // Paint that may never be drawn is not worth stretching, or moving a grouser for.
        if (rhythm->paint.shows ? stretch < PAINT_STRETCH
                                : even && repeats == 1.0f && stretch < 0.25f * PAINT_STRETCH) {
            best = grousers;
        }
    }
    return GR_MAX(best, 1u);
}

// Where the paint's repeat spans several grousers, the link must span them too, or the picture would jump.
static void fit_to_paint(gr_rhythm *rhythm) {
    uint32_t grousers = grousers_a_link(rhythm);
    if (rhythm->count % grousers != 0 || rhythm->grouped) {
        rhythm->grouped = grousers;
        return;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < rhythm->mark_count; i++) {
        if (rhythm->marks[i].index % grousers == 0) {
            rhythm->marks[kept] = rhythm->marks[i];
            rhythm->marks[kept++].index /= grousers;
        }
    }
    rhythm->mark_count = kept;
    rhythm->count /= grousers;
}

// The contour on which the marked repeats are most evenly spaced.
static const gr_contour *contour_for_repeats(const gr_cutting *cutting, const gr_survey *survey, bool rigid,
                                             gr_rhythm *rhythm) {
    float period = GR_STATIONS / (float)rhythm->count;
    const gr_contour *loop = gr_settle_contour(cutting, survey, period);
    if (rigid) {
        loop = gr_contour_through_pins(cutting, loop, period / (float)rhythm->shoes);
    }
    const gr_contour *pins = contour_of_pins(cutting, survey, loop, false, rhythm);
    return gr_is_spaced_unevenly(cutting, pins, rhythm) ? contour_of_pins(cutting, survey, loop, true, rhythm)
                                                        : pins;
}

static const gr_contour *contour_for_smooth_belt(const gr_cutting *cutting, const gr_contour *loop) {
    if (cutting->solid) {
        loop = gr_inset_contour(cutting, loop, 0.5f * cutting->plan.belt);
    }
    return gr_round_contour(cutting, loop);
}

// Only the ground run shows it, since the bends are in steps.
static gr_rhythm rhythm_of_voxels(const gr_cutting *cutting, const gr_contour *loop,
                                  const gr_contour **contour) {
    *contour = contour_for_smooth_belt(cutting, loop);
    float pitch = cutting->input->pitch;
    if (pitch == 0.0f) {
        return (gr_rhythm){GR_PITCH_DEFAULT, .shoes = 1};
    }
    uint32_t count = (uint32_t)gr_clamp((*contour)->length / pitch + 0.5f, GR_MIN_LINKS, GR_MAX_LINKS);
    return (gr_rhythm){GR_PITCH_RELIEF, count, .shoes = 1};
}

gr_rhythm gr_find_rhythm(const gr_cutting *cutting, const gr_survey *survey, const gr_track_pieces *pieces,
                         const gr_contour **contour) {
    const gr_contour *loop = survey->loop;
    if (cutting->input->grain > 0.0f) {
        return rhythm_of_voxels(cutting, loop, contour);
    }
    gr_paint_survey paint = gr_survey_paint(cutting, loop);
    gr_rhythm rhythm = gr_rhythm_of_pieces(cutting, loop, pieces);
    if (rhythm.count == 0) {
        rhythm = gr_rhythm_of_relief(cutting, survey);
        gr_rhythm cleats = gr_rhythm_of_cleats(cutting, survey, pieces, rhythm);
        // A painted tread needs no cleats added to its runs.
        rhythm = cleats.grouped && paint.shows ? rhythm : cleats;
    }
    if (rhythm.count == 0 || rhythm.grouped) {
        gr_rhythm teeth = gr_rhythm_of_scattered_teeth(cutting, loop, pieces);
        rhythm = teeth.count > 0 ? teeth : rhythm;
    }
    rhythm = cutting->input->way == GR_CUT_SMOOTH ? (gr_rhythm){0} : rhythm;
    rhythm.paint = paint;
    if (rhythm.count == 0) {
        *contour = contour_for_smooth_belt(cutting, loop);
        rhythm.source = paint.repeating ? GR_PITCH_UVS : GR_PITCH_DEFAULT;
        rhythm.count = paint.repeating ? GR_MAX((uint32_t)(GR_STATIONS / rhythm.paint.period + 0.5f),
                                                (uint32_t)GR_MIN_LINKS)
                                       : 0;
        rhythm.shoes = 1;
        return rhythm;
    }
    bool shoes = pieces->all_small && rhythm.source == GR_PITCH_PIECES;
    *contour = rhythm.grouped || rhythm.crowded ? contour_for_smooth_belt(cutting, loop)
                                                : contour_for_repeats(cutting, survey, shoes, &rhythm);
    relocate_marks(&rhythm, *contour);
    if (!shoes && !rhythm.crowded && paint.repeating && cutting->input->hints->links == 0) {
        fit_to_paint(&rhythm);
    }
    return rhythm;
}
