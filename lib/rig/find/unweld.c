// Cuts out the wheels that are welded to each other, to an arm or a beam, to the hull or to the track.
//
// Each rim that the belt would run on is a wheel. The wheel is what lies within the rim and is joined to it,
// as far to either side as the first face that leaves the circle from inside, which is an arm's. Faces on the
// rim that look at the axle belong to whatever touches the wheel there.
#include "rig/find/loop.h"

#include "base/polygon.h"

// Of the loop's height:
static const float SMALLEST_RADIUS = 0.08f; // less may be a pivot or a bump stop
static const float WIDEST_GAP = 0.3f;       // between a rim and the outside of the track
// Of a rim's radius:
static const float RIM_SLACK = 1.02f;
static const float ON_RIM = 0.95f;
static const float SUNKEN = 0.1f;  // the most that it may stand out of the track
static const float FACET = 0.2f;   // and how far within it the sides of a hexagon lie
static const float OVERLAP = 0.9f; // of two radii: wheels that are closer would grind
static const float OFF_AXLE = 0.12f;
static const float TOOTH_ROOT = 1.15f;
static const float TOOTH_REACH = 1.8f;
static const float SAME_PLANE = 0.002f;
// Of its circle:
static const float MIN_COVER = 0.6f;
static const float WHOLE_COVER = 0.88f;

static const float FACES_END = 0.8f; // a cosine

enum { MIN_FACES = 12, MAX_WHEELS = 64 }; // each wheel costs a few passes over its piece

typedef struct search {
    gr_arena *arena;
    const gr_loop *loop;
    const gr_side_view *view;
    gr_aabb room;
    bool *cut;               // of each triangle
    GR_ARRAY(gr_disc) discs; // of the loop's wheels, and of those that have been freed
    gr_patches *freed;
    float facing; // of the piece that is being searched
} search;

// A track's own rounded end is a rim too, but not a whole one.
static bool carries_belt(const search *s, gr_rim rim, bool of_track) {
    gr_disc disc = rim.disc;
    for (uint32_t i = 0; i < s->discs.count; i++) {
        gr_disc other = s->discs.items[i];
        if (gr_distance2(other.center, disc.center) < OVERLAP * (other.radius + disc.radius)) {
            return false;
        }
    }
    gr_aabb box = s->loop->box;
    float height = gr_aabb_size(box).y;
    float gap = gr_profile_depth(&s->loop->profile, disc.center) - disc.radius;
    float shared = gr_min(rim.right, box.max.x) - gr_max(rim.left, box.min.x);
    return shared >= 0.5f * (rim.right - rim.left) && disc.radius >= SMALLEST_RADIUS * height &&
           rim.cover >= (of_track ? WHOLE_COVER : MIN_COVER) &&
           gap >= -(of_track ? FACET : SUNKEN) * disc.radius &&
           gap <= gr_clamp(1.5f * disc.radius, 0.2f * height, WIDEST_GAP * height);
}

static int corners_within(const gr_vec3 at[3], gr_disc disc, float share) {
    int count = 0;
    for (int i = 0; i < 3; i++) {
        count += gr_distance2(gr_to_side_view(at[i]), disc.center) <= share * disc.radius;
    }
    return count;
}

// How far along its axle the wheel reaches, to the left (x) and to the right (y).
static gr_vec2 find_reach(const search *s, const gr_piece *piece, gr_rim rim) {
    float slack = SAME_PLANE * rim.disc.radius;
    gr_vec2 reach = gr_v2(s->room.min.x, s->room.max.x);
    for (uint32_t t = 0; t < piece->triangle_count; t++) {
        gr_vec3 at[3];
        gr_view_triangle(s->view, piece->first_triangle + t, at);
        if (corners_within(at, rim.disc, RIM_SLACK) == 3 || corners_within(at, rim.disc, ON_RIM) == 0) {
            continue;
        }
        gr_aabb box = gr_triangle_box(at);
        if (box.min.x < rim.left - slack) {
            reach.x = gr_max(reach.x, gr_min(box.max.x, rim.left - 2.0f * slack));
        }
        if (box.max.x > rim.right + slack) {
            reach.y = gr_min(reach.y, gr_max(box.min.x, rim.right + 2.0f * slack));
        }
    }
    return reach;
}

// A face that lies in the very plane where the arm starts is the arm's.
static bool is_within(const gr_vec3 at[3], gr_disc disc, gr_vec2 reach) {
    float slack = SAME_PLANE * disc.radius;
    gr_aabb box = gr_triangle_box(at);
    return box.min.x >= reach.x - slack && box.max.x <= reach.y + slack && box.max.x > reach.x + slack &&
           box.min.x < reach.y - slack && corners_within(at, disc, RIM_SLACK) == 3;
}

// Whether what lies there is even about the axle, as a hub is and a short crank is not.
static bool is_balanced(const search *s, const gr_piece *piece, gr_disc disc, gr_vec2 reach) {
    gr_vec2 moment = {0};
    float total = 0.0f;
    for (uint32_t t = 0; t < piece->triangle_count; t++) {
        gr_vec3 at[3];
        gr_view_triangle(s->view, piece->first_triangle + t, at);
        float area = is_within(at, disc, reach) ? gr_length(gr_triangle_area(at)) : 0.0f;
        moment = gr_add_scaled2(moment, gr_sub2(gr_to_side_view(gr_triangle_middle(at)), disc.center), area);
        total += area;
    }
    return gr_length2(moment) <= OFF_AXLE * disc.radius * total;
}

static gr_triangle_list faces_within(const search *s, const gr_piece *piece, gr_rim rim) {
    gr_vec2 reach = find_reach(s, piece, rim);
    float beside = 2.0f * SAME_PLANE * rim.disc.radius;
    reach.x = is_balanced(s, piece, rim.disc, gr_v2(reach.x, rim.left)) ? reach.x : rim.left - beside;
    reach.y = is_balanced(s, piece, rim.disc, gr_v2(rim.right, reach.y)) ? reach.y : rim.right + beside;
    gr_triangle_list faces = {0};
    for (uint32_t t = piece->first_triangle; t < piece->first_triangle + piece->triangle_count; t++) {
        gr_vec3 at[3];
        gr_view_triangle(s->view, t, at);
        if (s->cut[t] || !is_within(at, rim.disc, reach)) {
            continue;
        }
        bool looks_in =
            s->facing * gr_outward_area(at, rim.disc.center) < -0.5f * gr_length(gr_triangle_area(at));
        if (!looks_in || corners_within(at, rim.disc, ON_RIM) > 0) {
            gr_push(s->arena, &faces, t);
        }
    }
    return faces;
}

// A patch is a wheel if it has most of a rim that looks outward, and reaches that rim.
static bool is_wheel(const search *s, gr_triangle_list patch, gr_rim rim, bool half) {
    float outward = 0.0f;
    gr_aabb box = gr_aabb_empty();
    for (uint32_t i = 0; i < patch.count; i++) {
        gr_vec3 at[3];
        gr_view_triangle(s->view, patch.items[i], at);
        box = gr_aabb_union(box, gr_triangle_box(at));
        outward += s->facing * gr_outward_area(at, rim.disc.center);
    }
    gr_vec3 size = gr_aabb_size(box);
    float width = half ? rim.right - rim.left : size.x;
    return patch.count >= MIN_FACES && gr_min(size.y, size.z) >= 1.6f * rim.disc.radius &&
           outward > 0.5f * MIN_COVER * GR_PI * rim.disc.radius * width;
}

// Teeth that run on out of the lane belong to a drum in the hull. Only the drum's cap, outside them, is a
// wheel.
static gr_triangle_list without_long_teeth(const search *s, const gr_piece *piece, gr_disc disc,
                                           gr_triangle_list wheel) {
    float outward = gr_aabb_center(s->loop->box).x > s->loop->aspect->mirror ? 1.0f : -1.0f;
    float tips = -FLT_MAX;
    gr_vec3 at[3];
    for (uint32_t t = piece->first_triangle; t < piece->first_triangle + piece->triangle_count; t++) {
        gr_view_triangle(s->view, t, at);
        gr_aabb box = gr_triangle_box(at);
        float shared = gr_shared_width(box, s->room);
        if (shared > 0.0f && shared < gr_aabb_size(box).x - SAME_PLANE * disc.radius &&
            corners_within(at, disc, TOOTH_REACH) == 3 && corners_within(at, disc, TOOTH_ROOT) == 0) {
            tips = gr_max(tips, gr_max(outward * box.min.x, outward * box.max.x));
        }
    }
    gr_triangle_list cap = {0};
    for (uint32_t i = 0; tips > -FLT_MAX && i < wheel.count; i++) {
        gr_view_triangle(s->view, wheel.items[i], at);
        if (outward * gr_triangle_middle(at).x > tips && corners_within(at, disc, TOOTH_ROOT) == 3) {
            gr_push(s->arena, &cap, wheel.items[i]);
        }
    }
    return cap.count >= MIN_FACES ? cap : wheel;
}

// All that lies near a rim, with any teeth, if that is half a wheel: a beam has taken the other half's place.
static gr_triangle_list faces_of_half(const search *s, const gr_piece *piece, gr_rim rim) {
    gr_triangle_list faces = {0};
    for (uint32_t t = piece->first_triangle; t < piece->first_triangle + piece->triangle_count; t++) {
        gr_vec3 at[3];
        gr_view_triangle(s->view, t, at);
        if (!s->cut[t] && gr_aabb_contains(s->room, gr_triangle_box(at)) &&
            corners_within(at, rim.disc, TOOTH_REACH) == 3) {
            gr_push(s->arena, &faces, t);
        }
    }
    float outward = rim.disc.center.x > gr_aabb_center(s->loop->box).z ? 1.0f : -1.0f;
    bool half = outward * gr_find_whole_half(s->view, faces, rim.disc.center).x >= FACES_END;
    return half ? faces : (gr_triangle_list){0};
}

// False if the rim has no wheel, or no half of one.
static bool free_wheel(search *s, uint32_t piece, gr_rim rim, bool half) {
    const gr_piece *shape = &s->view->pieces->items[piece];
    gr_triangle_list faces = half ? faces_of_half(s, shape, rim) : faces_within(s, shape, rim);
    uint32_t before = s->freed->count;
    gr_patches patches = gr_find_patches(s->arena, s->view->pieces, piece, faces);
    for (uint32_t k = 0; k < patches.count; k++) {
        if (is_wheel(s, patches.items[k], rim, half)) {
            gr_push(s->arena, s->freed,
                    half ? without_long_teeth(s, shape, rim.disc, patches.items[k]) : patches.items[k]);
            gr_push(s->arena, &s->discs, rim.disc);
            for (uint32_t t = 0; t < patches.items[k].count; t++) {
                s->cut[patches.items[k].items[t]] = true;
            }
        }
    }
    return s->freed->count > before;
}

// Whether a larger arc goes round a rim, as the rounded end of a beam does round a hub.
static bool is_hub(gr_rims rims, uint32_t index) {
    gr_disc disc = rims.items[index].disc;
    bool within = false;
    for (uint32_t i = 0; i < index; i++) {
        within |= rims.items[i].cover >= 0.5f * MIN_COVER &&
                  rims.items[i].disc.radius > RIM_SLACK * disc.radius &&
                  gr_distance2(rims.items[i].disc.center, disc.center) <= OFF_AXLE * disc.radius;
    }
    return within;
}

static void free_wheels_of(search *s, uint32_t piece, bool of_track) {
    s->facing = gr_facing_of(s->view, piece);
    gr_rims rims = gr_find_rims(s->arena, s->view, piece, s->room);
    for (uint32_t i = 0, tried = 0; i < rims.count && tried < MAX_WHEELS; i++) {
        gr_rim rim = rims.items[i];
        if (!carries_belt(s, rim, of_track)) {
            continue;
        }
        tried++;
        if (of_track || is_hub(rims, i) || !free_wheel(s, piece, rim, true)) {
            free_wheel(s, piece, rim, false);
        }
    }
}

gr_patches gr_find_welded_wheels(gr_arena *arena, gr_loops tracks) {
    const gr_side_view *view = tracks.items[0]->view;
    bool *taken = gr_pieces_of_loops(arena, tracks);
    bool *cut = gr_new(arena, bool, view->pieces->triangle_count);
    gr_patches freed = {0};
    for (uint32_t i = 0; i < tracks.count; i++) {
        const gr_loop *loop = tracks.items[i];
        gr_vec3 size = gr_aabb_size(loop->box);
        search s = {arena, loop,
                    view,  gr_pad_box(loop->box, gr_v3(size.x, SUNKEN * size.y, SUNKEN * size.y)),
                    cut,   .freed = &freed};
        for (uint32_t k = 0; k < loop->wheels.count; k++) {
            gr_push(arena, &s.discs, loop->wheels.items[k].disc);
        }
        for (uint32_t k = 0; k < view->pieces->count; k++) {
            const gr_piece *piece = &view->pieces->items[k];
            if (!taken[k] && piece->mark <= GR_MARK_TRACK && piece->triangle_count > MIN_FACES &&
                gr_aabb_overlaps(loop->box, view->boxes[k]) &&
                gr_aabb_size(view->boxes[k]).y >= SMALLEST_RADIUS * size.y) {
                free_wheels_of(&s, k, false);
            }
        }
        if (loop->seed.kind == GR_SEED_PIECE) {
            free_wheels_of(&s, loop->seed.pieces.items[0], true);
        }
    }
    return freed;
}
