#include "rig/segment/segment.h"

#include "base/sets.h"

gr_patches gr_find_patches(gr_arena *arena, const gr_pieces *pieces, uint32_t piece,
                           gr_triangle_list chosen) {
    uint32_t first = pieces->items[piece].first_point;
    uint32_t count = pieces->items[piece].point_count;
    uint32_t *sets = gr_make_sets(arena, count);
    for (uint32_t i = 0; i < chosen.count; i++) {
        const uint32_t *corners = pieces->triangles[chosen.items[i]].corners;
        assert(corners[0] - first < count);
        gr_join_sets(sets, corners[0] - first, corners[1] - first);
        gr_join_sets(sets, corners[0] - first, corners[2] - first);
    }
    gr_patches patches = {0};
    uint32_t *numbers = gr_new(arena, uint32_t, count); // of each set's patch, plus one
    for (uint32_t i = 0; i < chosen.count; i++) {
        uint32_t *number = &numbers[gr_set_of(sets, pieces->triangles[chosen.items[i]].corners[0] - first)];
        if (*number == 0) {
            gr_push(arena, &patches, (gr_triangle_list){0});
            *number = patches.count;
        }
        gr_push(arena, &patches.items[*number - 1], chosen.items[i]);
    }
    gr_arena_release(arena, sets, count, sizeof *sets);
    gr_arena_release(arena, numbers, count, sizeof *numbers);
    return patches;
}
