// The pitch of a track whose links, cleats or teeth are pieces of their own.
#include "rig/cut/stages.h"

#include <stdlib.h>

// A piece is small if its side view spans less than this share of the track's length.
static const float SMALL_SPAN = 0.22f;

// Pieces of one kind agree this well: in area, which bending round a wheel changes, and across the track.
static const float AREA_TOLERANCE = 0.25f;
static const float SIDEWAYS_TOLERANCE = 0.02f;

// A kind with less than this share of the commonest kind's area does not make links alternate.
static const float TELLING_AREA = 0.05f;

// A second shoe has this share of the first one's area, and stands halfway between two of those, to within
// this share of their spacing.
static const float SHOE_AREA = 0.5f;
static const float HALFWAY_TOLERANCE = 0.15f;

enum { MAX_KINDS = 64, MIN_ALIKE = 5, MAX_SHOES = 4 };

typedef struct piece_kind {
    const gr_track_piece *first;
    GR_ARRAY(gr_mark) marks;
    float area;
} piece_kind;

// Numbers the pieces from 0, through a hash table.
static uint32_t *number_pieces(const gr_cutting *cutting, uint32_t *count) {
    const gr_cut_geometry *source = &cutting->input->source;
    size_t size = 2 * (size_t)source->triangle_count + 1;
    uint32_t *firsts = gr_new(cutting->scratch, uint32_t, size); // a piece's first triangle, plus one
    uint32_t *numbers = gr_new(cutting->scratch, uint32_t, source->triangle_count);
    for (uint32_t i = 0; i < source->triangle_count; i++) {
        uint32_t piece = source->triangles[i].piece;
        if (i > 0 && piece == source->triangles[i - 1].piece) {
            numbers[i] = numbers[i - 1];
            continue;
        }
        size_t slot = (size_t)((uint64_t)(uint32_t)(piece * 0x9e3779b1u) * size >> 32);
        while (firsts[slot] && source->triangles[firsts[slot] - 1].piece != piece) {
            slot = (slot + 1) % size;
        }
        numbers[i] = firsts[slot] ? numbers[firsts[slot] - 1] : (*count)++;
        firsts[slot] = i + 1;
    }
    return numbers;
}

gr_track_pieces gr_gather_track_pieces(const gr_cutting *cutting) {
    const gr_cut_geometry *source = &cutting->input->source;
    gr_track_pieces pieces = {.all_small = true};
    pieces.of_triangle = number_pieces(cutting, &pieces.count);
    pieces.items = gr_new(cutting->scratch, gr_track_piece, pieces.count);
    for (uint32_t i = 0; i < source->triangle_count; i++) {
        const gr_vec3 *corners = source->triangles[i].corners;
        gr_track_piece *piece = &pieces.items[pieces.of_triangle[i]];
        gr_aabb bounds = piece->triangle_count++ ? piece->bounds : gr_aabb_empty();
        piece->bounds = gr_aabb_add(gr_aabb_add(gr_aabb_add(bounds, corners[0]), corners[1]), corners[2]);
        float area = gr_length(gr_triangle_area(corners));
        piece->area += area;
        piece->center = gr_lerp3(piece->center, gr_triangle_middle(corners),
                                 piece->area > 0.0f ? area / piece->area : 1.0f);
    }
    for (uint32_t i = 0; i < pieces.count; i++) {
        gr_track_piece *piece = &pieces.items[i];
        piece->small =
            gr_length2(gr_to_side_view(gr_aabb_size(piece->bounds))) < SMALL_SPAN * cutting->length;
        pieces.all_small = pieces.all_small && piece->small;
    }
    return pieces;
}

static bool are_alike(const gr_track_piece *a, const gr_track_piece *b, float width, bool exactly) {
    float sideways = SIDEWAYS_TOLERANCE * width;
    return (!exactly || a->triangle_count == b->triangle_count) &&
           fabsf(a->area - b->area) <= AREA_TOLERANCE * gr_max(a->area, b->area) &&
           fabsf(a->center.x - b->center.x) <= sideways &&
           fabsf(a->bounds.min.x - b->bounds.min.x) <= sideways &&
           fabsf(a->bounds.max.x - b->bounds.max.x) <= sideways;
}

static int larger_piece_first(const void *a, const void *b) {
    const gr_track_piece *left = *(const gr_track_piece *const *)a;
    const gr_track_piece *right = *(const gr_track_piece *const *)b;
    if (left->area != right->area) {
        return left->area > right->area ? -1 : 1;
    }
    return (left > right) - (left < right);
}

// The largest pieces found their kinds first, so a crowd of odd bolts cannot use up the kinds.
static uint32_t sort_into_kinds(const gr_cutting *cutting, const gr_track_pieces *pieces, bool exactly,
                                piece_kind *kinds) {
    const gr_track_piece **order = gr_new(cutting->scratch, const gr_track_piece *, pieces->count);
    for (uint32_t i = 0; i < pieces->count; i++) {
        order[i] = &pieces->items[i];
    }
    qsort((void *)order, pieces->count, sizeof *order, larger_piece_first);

    float width = gr_aabb_size(cutting->bounds).x;
    uint32_t count = 0;
    for (uint32_t i = 0; i < pieces->count; i++) {
        uint32_t kind = 0;
        while (kind < count && !are_alike(kinds[kind].first, order[i], width, exactly)) {
            kind++;
        }
        if (!order[i]->small || kind == MAX_KINDS) {
            continue;
        }
        if (kind == count) {
            kinds[count++].first = order[i];
        }
        kinds[kind].area += order[i]->area;
        gr_push(cutting->scratch, &kinds[kind].marks, (gr_mark){.point = gr_to_side_view(order[i]->center)});
    }
    return count;
}

// Whether a kind of piece comes between the chief's, as the other of two alternating shoes does.
static bool comes_between(const gr_rhythm *kind, const gr_rhythm *chief) {
    float place = kind->marks[kind->mark_count / 2].place;
    float nearest = FLT_MAX;
    for (uint32_t i = 0; i < chief->mark_count; i++) {
        nearest = gr_min(nearest, fabsf(chief->marks[i].place - place));
    }
    return fabsf(nearest * (float)chief->count / GR_STATIONS - 0.5f) < HALFWAY_TOLERANCE;
}

static gr_rhythm rhythm_of_kinds(const gr_cutting *cutting, const gr_contour *loop,
                                 const gr_track_pieces *pieces, bool exactly) {
    piece_kind kinds[MAX_KINDS] = {0};
    gr_rhythm rhythms[MAX_KINDS] = {0};
    uint32_t kind_count = sort_into_kinds(cutting, pieces, exactly, kinds);
    int32_t chief = GR_NONE;
    for (uint32_t i = 0; i < kind_count; i++) {
        if (kinds[i].marks.count >= MIN_ALIKE) {
            rhythms[i] = gr_count_marks(cutting, loop, kinds[i].marks.items, kinds[i].marks.count);
        }
        if (rhythms[i].count > 0 && (chief == GR_NONE || kinds[i].area > kinds[chief].area)) {
            chief = (int32_t)i;
        }
    }
    if (chief == GR_NONE) {
        return (gr_rhythm){0};
    }

    // What comes on every second link, such as a guide horn, makes the repeat two links long.
    gr_rhythm rhythm = rhythms[chief];
    for (uint32_t i = 0; i < kind_count; i++) {
        for (uint32_t shoes = 2; shoes <= MAX_SHOES; shoes++) {
            if (rhythms[i].count > 0 && rhythms[i].count < rhythm.count &&
                kinds[i].area >= TELLING_AREA * kinds[chief].area &&
                abs((int32_t)(rhythms[i].count * shoes) - (int32_t)rhythms[chief].count) < (int32_t)shoes) {
                rhythm = rhythms[i];
            }
        }
    }

    bool alternates = false;
    for (uint32_t i = 0; i < kind_count; i++) {
        alternates = alternates || (rhythms[i].count == rhythms[chief].count &&
                                    kinds[i].first->area > SHOE_AREA * kinds[chief].first->area &&
                                    comes_between(&rhythms[i], &rhythms[chief]));
    }
    rhythm.shoes = (rhythms[chief].count + rhythm.count / 2) / rhythm.count * (alternates ? 2 : 1);
    rhythm.source = GR_PITCH_PIECES;
    return rhythm;
}

// Copies have the same number of triangles, unless the model was simplified afterwards.
gr_rhythm gr_rhythm_of_pieces(const gr_cutting *cutting, const gr_contour *loop,
                              const gr_track_pieces *pieces) {
    gr_rhythm rhythm = rhythm_of_kinds(cutting, loop, pieces, true);
    return rhythm.count > 0 ? rhythm : rhythm_of_kinds(cutting, loop, pieces, false);
}
