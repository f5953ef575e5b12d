// Single-linkage clustering, one trait at a time: sort by a trait, cut at each gap, and go on to the next
// trait within each run.
#include "rig/segment/segment.h"

#include "base/sets.h"

#include <stdlib.h>

enum { BY_TRIANGLES, BY_AREA, BY_MEASURE, TRAIT_COUNT = BY_MEASURE + GR_TRAIT_MEASURES };

typedef struct keyed {
    double key;
    gr_traits thing;
} keyed;

typedef struct sorting {
    gr_arena *arena;
    keyed *spare; // room for every thing
    float same_area;
    gr_families families;
} sorting;

static double key_of(const gr_traits *thing, int trait) {
    if (trait == BY_TRIANGLES) {
        return thing->triangle_count;
    }
    return (double)(trait == BY_AREA ? thing->area : thing->measures[trait - BY_MEASURE]);
}

static int compare_keys(const void *left, const void *right) {
    const keyed *a = left;
    const keyed *b = right;
    return a->key != b->key ? GR_ORDER(a->key, b->key) : GR_ORDER(a->thing.item, b->thing.item);
}

static void sort_by(const sorting *s, gr_traits *things, uint32_t count, int trait) {
    bool sorted = true;
    for (uint32_t i = 0; i < count; i++) {
        s->spare[i] = (keyed){key_of(&things[i], trait), things[i]};
        sorted = sorted && (i == 0 || s->spare[i - 1].key <= s->spare[i].key);
    }
    if (!sorted) {
        qsort(s->spare, count, sizeof *s->spare, compare_keys);
        for (uint32_t i = 0; i < count; i++) {
            things[i] = s->spare[i].thing;
        }
    }
}

static bool is_gap(const sorting *s, const gr_traits *before, const gr_traits *after, int trait) {
    if (trait == BY_TRIANGLES) {
        return after->triangle_count != before->triangle_count;
    }
    if (trait == BY_AREA) {
        return after->area > s->same_area * before->area;
    }
    return key_of(after, trait) - key_of(before, trait) > (double)gr_max(before->slack, after->slack);
}

static void split(sorting *s, gr_traits *things, uint32_t count, int trait) {
    if (trait == TRAIT_COUNT || count == 1) {
        gr_push(s->arena, &s->families, (gr_piece_family){things, count});
        return;
    }
    sort_by(s, things, count, trait);
    for (uint32_t first = 0, end = 1; end <= count; end++) {
        if (end == count || is_gap(s, &things[end - 1], &things[end], trait)) {
            split(s, things + first, end - first, trait + 1);
            first = end;
        }
    }
}

gr_families gr_find_families(gr_arena *arena, gr_traits *things, uint32_t count, float same_area) {
    sorting s = {arena, gr_new(arena, keyed, count), .same_area = same_area};
    split(&s, things, count, BY_TRIANGLES);
    gr_arena_release(arena, s.spare, count, sizeof *s.spare);
    return s.families;
}
