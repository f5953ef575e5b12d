#include "rig/segment/segment.h"

#include "base/polygon.h"
#include "base/sets.h"

gr_triangle_list gr_triangles_of_piece(gr_arena *arena, const gr_piece *piece) {
    gr_triangle_list all = {0};
    for (uint32_t t = 0; t < piece->triangle_count; t++) {
        gr_push(arena, &all, piece->first_triangle + t);
    }
    return all;
}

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

// Gives the last piece these triangles of the old ones, and points of its own.
static void fill_piece(const gr_pieces *from, gr_triangle_list list, uint32_t *copies, gr_pieces *to) {
    gr_piece *piece = &to->items[to->count - 1];
    *piece = (gr_piece){to->point_count, 0, to->triangle_count, list.count, .mark = piece->mark};
    double area = 0.0;
    for (uint32_t i = 0; i < list.count; i++) {
        gr_piece_triangle triangle = from->triangles[list.items[i]];
        gr_vec3 at[3];
        for (int k = 0; k < 3; k++) {
            at[k] = from->points[triangle.corners[k]];
            if (copies[triangle.corners[k]] <= piece->first_point) {
                to->points[to->point_count++] = at[k];
                copies[triangle.corners[k]] = to->point_count;
            }
            triangle.corners[k] = copies[triangle.corners[k]] - 1;
        }
        area += (double)gr_length(gr_triangle_area(at));
        to->triangles[to->triangle_count++] = triangle;
    }
    piece->point_count = to->point_count - piece->first_point;
    piece->area = (float)area;
}

gr_pieces gr_cut_pieces(gr_arena *arena, const gr_pieces *pieces, gr_patches patches, uint32_t mark) {
    gr_arena *scratch = gr_arena_scratch(arena);
    uint32_t *owners = gr_new(scratch, uint32_t, pieces->triangle_count); // each one's patch, plus one
    size_t most_points = pieces->point_count;
    for (uint32_t i = 0; i < patches.count; i++) {
        for (uint32_t t = 0; t < patches.items[i].count; t++) {
            assert(owners[patches.items[i].items[t]] == 0);
            owners[patches.items[i].items[t]] = i + 1;
        }
        most_points += (size_t)3 * patches.items[i].count;
    }
    gr_pieces cut = {gr_new(arena, gr_piece, (size_t)pieces->count + patches.count),
                     gr_new(arena, gr_vec3, most_points),
                     gr_new(arena, gr_piece_triangle, pieces->triangle_count), .size = pieces->size};
    uint32_t *copies = gr_new(scratch, uint32_t, pieces->point_count); // the latest one's index plus one
    bool *placed = gr_new(scratch, bool, patches.count);
    gr_triangle_list rest = {0};
    for (uint32_t i = 0; i < pieces->count; i++) {
        const gr_piece *piece = &pieces->items[i];
        rest.count = 0;
        for (uint32_t t = piece->first_triangle; t < piece->first_triangle + piece->triangle_count; t++) {
            if (owners[t] == 0) {
                gr_push(scratch, &rest, t);
            }
        }
        uint32_t heir = rest.count == 0 ? owners[piece->first_triangle] : 0;
        cut.items[cut.count++].mark = heir ? mark : piece->mark;
        fill_piece(pieces, heir ? patches.items[heir - 1] : rest, copies, &cut);
        if (heir) {
            placed[heir - 1] = true;
        }
    }
    for (uint32_t i = 0; i < patches.count; i++) {
        if (!placed[i]) {
            cut.items[cut.count++].mark = mark;
            fill_piece(pieces, patches.items[i], copies, &cut);
        }
    }
    assert(cut.triangle_count == pieces->triangle_count);
    gr_arena_destroy(scratch);
    return cut;
}

gr_patches gr_patches_by_part(gr_arena *arena, const gr_soup *soup, const gr_pieces *pieces, uint32_t mark) {
    gr_patches patches = {0};
    for (uint32_t i = 0; i < pieces->count; i++) {
        const gr_piece *piece = &pieces->items[i];
        uint32_t end = piece->first_triangle + piece->triangle_count;
        // A piece's triangles are in the soup's order, and so part by part.
        for (uint32_t t = piece->first_triangle; t < end && piece->mark == mark;) {
            uint32_t part = soup->triangles[pieces->triangles[t].source].part;
            gr_triangle_list run = {0};
            for (; t < end && soup->triangles[pieces->triangles[t].source].part == part; t++) {
                gr_push(arena, &run, t);
            }
            gr_patches found =
                run.count < piece->triangle_count ? gr_find_patches(arena, pieces, i, run) : (gr_patches){0};
            for (uint32_t k = 0; k < found.count; k++) {
                gr_push(arena, &patches, found.items[k]);
            }
        }
    }
    return patches;
}
