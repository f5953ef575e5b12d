// Sutherland and Hodgman (1974).
#include "rig/cut/clip.h"

// `side` is 1 for what lies ahead, and -1 for the rest. An edge is always divided from its end that is ahead,
// so neighbours agree exactly.
static void keep_side(gr_cut_polygon *polygon, gr_knife knife, float side, float margin) {
    gr_cut_polygon kept;
    kept.count = 0;
    for (uint32_t i = 0; i < polygon->count && kept.count + 2 <= GR_COUNT(kept.corners); i++) {
        const gr_link_corner *a = &polygon->corners[i];
        const gr_link_corner *b = &polygon->corners[(i + 1) % polygon->count];
        float from = gr_ahead_of_knife(knife, a->position);
        float to = gr_ahead_of_knife(knife, b->position);
        if (side * from >= -margin) {
            kept.corners[kept.count++] = *a;
        }
        if (from > margin && to < -margin) {
            kept.corners[kept.count++] = gr_blend_link_corners(a, b, from / (from - to));
        } else if (from < -margin && to > margin) {
            kept.corners[kept.count++] = gr_blend_link_corners(b, a, to / (to - from));
        }
    }
    *polygon = kept;
}

void gr_keep_polygon_ahead(gr_cut_polygon *polygon, gr_knife knife, float margin) {
    keep_side(polygon, knife, 1.0f, margin);
}

void gr_add_polygon(gr_arena *arena, gr_link_faces *faces, const gr_cut_polygon *polygon,
                    const gr_link_face *like) {
    for (uint32_t i = 2; i < polygon->count; i++) {
        gr_link_face part = {
            {polygon->corners[0], polygon->corners[i - 1], polygon->corners[i]}, like->mesh, like->clipped};
        gr_push(arena, faces, part);
    }
}

static void add_side(gr_arena *arena, gr_link_faces *faces, const gr_link_face *face, gr_knife knife,
                     float side) {
    gr_cut_polygon polygon = {{face->corners[0], face->corners[1], face->corners[2]}, 3};
    keep_side(&polygon, knife, side, 0.0f);
    gr_add_polygon(arena, faces, &polygon, face);
}

static gr_vec3 corners_ahead(const gr_link_face *face, gr_knife knife) {
    return gr_v3(gr_ahead_of_knife(knife, face->corners[0].position),
                 gr_ahead_of_knife(knife, face->corners[1].position),
                 gr_ahead_of_knife(knife, face->corners[2].position));
}

// Both of these go backward, so that a face which is added or moved has been seen to already.

gr_link_faces gr_take_faces_ahead(gr_arena *arena, gr_link_faces *faces, gr_knife knife) {
    gr_link_faces taken = {0};
    for (uint32_t i = faces->count; i-- > 0;) {
        gr_vec3 ahead = corners_ahead(&faces->items[i], knife);
        if (gr_largest(ahead) > 0.0f || gr_smallest(ahead) == 0.0f) {
            gr_link_face whole = faces->items[i];
            faces->items[i] = faces->items[--faces->count];
            add_side(arena, &taken, &whole, knife, 1.0f);
            if (gr_smallest(ahead) < 0.0f) {
                add_side(arena, faces, &whole, knife, -1.0f);
            }
        }
    }
    return taken;
}

void gr_keep_faces_ahead(gr_arena *arena, gr_link_faces *faces, gr_knife knife) {
    for (uint32_t i = faces->count; i-- > 0;) {
        if (gr_smallest(corners_ahead(&faces->items[i], knife)) < 0.0f) {
            gr_link_face whole = faces->items[i];
            faces->items[i] = faces->items[--faces->count];
            add_side(arena, faces, &whole, knife, 1.0f);
        }
    }
}

void gr_add_faces(gr_arena *arena, gr_link_faces *faces, gr_link_faces more) {
    for (uint32_t i = 0; i < more.count; i++) {
        gr_push(arena, faces, more.items[i]);
    }
}
