// The pitch of a track whose links, cleats or teeth are pieces of their own.
#include "rig/cut/stages.h"

#include "base/sets.h"
#include "rig/segment/segment.h"

#include <stdlib.h>

// A piece is small if its side view spans less than this share of the track's length.
static const float SMALL_SPAN = 0.22f;

// Pieces of one kind agree this well: in area, which bending round a wheel changes, and across the track.
static const float SAME_AREA = 1.33f;
static const float SIDEWAYS_TOLERANCE = 0.02f;

// A kind with less than this share of the commonest kind's area does not make links alternate.
static const float TELLING_AREA = 0.05f;

// A second shoe has this share of the first one's area, and stands halfway between two of those, to within
// this share of their spacing.
static const float SHOE_AREA = 0.5f;
static const float HALFWAY_TOLERANCE = 0.15f;

enum { MAX_KINDS = 64, MIN_ALIKE = 5, MAX_SHOES = 4, FEWEST_TEETH = 20, MOST_TEETH = 256 };

typedef struct piece_kind {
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

static int larger_kind_first(const void *a, const void *b) {
    const piece_kind *left = a;
    const piece_kind *right = b;
    return left->area != right->area ? GR_ORDER(right->area, left->area)
                                     : GR_ORDER(left->marks.items->point.x, right->marks.items->point.x);
}

// The kinds of small piece that there are enough of, with the most area first.
static piece_kind *sort_into_kinds(const gr_cutting *cutting, const gr_track_pieces *pieces, bool exactly,
                                   uint32_t *count) {
    GR_ARRAY(gr_traits) things = {0};
    for (uint32_t i = 0; i < pieces->count; i++) {
        const gr_track_piece *piece = &pieces->items[i];
        if (piece->small) {
            gr_push(cutting->scratch, &things,
                    (gr_traits){i,
                                exactly ? piece->triangle_count : 0,
                                piece->area,
                                {piece->center.x, piece->bounds.min.x, piece->bounds.max.x},
                                SIDEWAYS_TOLERANCE * gr_aabb_size(cutting->bounds).x});
        }
    }
    gr_families families = gr_find_families(cutting->scratch, things.items, things.count, SAME_AREA);
    piece_kind *kinds = gr_new(cutting->scratch, piece_kind, families.count);
    *count = 0;
    for (uint32_t i = 0; i < families.count; i++) {
        gr_piece_family family = families.items[i];
        for (uint32_t k = 0; family.count >= MIN_ALIKE && k < family.count; k++) {
            const gr_track_piece *piece = &pieces->items[family.members[k].item];
            kinds[*count].area += piece->area;
            gr_push(cutting->scratch, &kinds[*count].marks,
                    (gr_mark){.point = gr_to_side_view(piece->center)});
        }
        *count += family.count >= MIN_ALIKE;
    }
    qsort(kinds, *count, sizeof *kinds, larger_kind_first);
    *count = GR_MIN(*count, (uint32_t)MAX_KINDS);
    return kinds;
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
    uint32_t kind_count = 0;
    const piece_kind *kinds = sort_into_kinds(cutting, pieces, exactly, &kind_count);
    gr_rhythm rhythms[MAX_KINDS] = {0};
    int32_t chief = GR_NONE;
    for (uint32_t i = 0; i < kind_count; i++) {
        rhythms[i] = gr_count_marks(cutting, loop, kinds[i].marks.items, kinds[i].marks.count);
        if (rhythms[i].count > 0 && chief == GR_NONE) {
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
                                    kinds[i].area / (float)kinds[i].marks.count >
                                        SHOE_AREA * kinds[chief].area / (float)kinds[chief].marks.count &&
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

gr_rhythm gr_mark_shoes(const gr_cutting *cutting, const gr_contour *loop, const gr_track_pieces *pieces) {
    uint32_t kind_count = 0;
    piece_kind *shoes = sort_into_kinds(cutting, pieces, true, &kind_count);
    return kind_count > 0
               ? gr_crowded_rhythm(cutting, loop, GR_PITCH_PIECES, shoes->marks.items, shoes->marks.count)
               : (gr_rhythm){0};
}

// Artists leave out the teeth that wheels and skirts would hide. The rest stand a pitch apart where they are
// neighbours, and the link fills in the gaps.
gr_rhythm gr_rhythm_of_scattered_teeth(const gr_cutting *cutting, const gr_contour *loop,
                                       const gr_track_pieces *pieces) {
    uint32_t kind_count = 0;
    piece_kind *teeth = sort_into_kinds(cutting, pieces, true, &kind_count);
    uint32_t count = kind_count > 0 && !pieces->all_small
                         ? gr_order_marks(cutting, loop, teeth->marks.items, teeth->marks.count)
                         : 0;
    if (count < MIN_ALIKE) {
        return (gr_rhythm){0};
    }
    gr_mark *marks = teeth->marks.items;
    float *gaps = gr_new(cutting->scratch, float, count);
    for (uint32_t i = 0; i + 1 < count; i++) {
        gaps[i] = marks[i + 1].place - marks[i].place;
    }
    gr_median(gaps, count - 1);
    float pitch = gaps[(count - 1) / 4];
    uint32_t links = (uint32_t)(GR_STATIONS / pitch + 0.5f);
    if (links < FEWEST_TEETH || links > MOST_TEETH) {
        return (gr_rhythm){0};
    }
    return (gr_rhythm){.source = GR_PITCH_PIECES,
                       .count = links,
                       .shoes = 1,
                       .marks = marks,
                       .mark_count = count,
                       .grouped = 1};
}
