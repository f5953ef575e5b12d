// How a loop stands in the model. A vehicle rests on its tracks, so next to nothing lies beyond one of their
// long sides. That tells tracks from fenders and window frames, and down from up.
#include "rig/find/loop.h"

#include "base/dvec3.h"

static const float LEVEL_TOLERANCE = 0.05f; // of the loop's height
static const float SIZEABLE = 0.08f;        // of the loop's length
static const float STAND_MARGIN = 0.1f;     // of the loop's length
static const float MIN_WHEELBASE = 0.3f;    // of the loop's length

// How far a box reaches beyond one side of the loop.
static float reach_beyond(const gr_loop *loop, gr_aabb box, int top) {
    return top ? box.max.y - loop->box.max.y : loop->box.min.y - box.min.y;
}

static float share_alongside(const gr_loop *loop, gr_aabb box) {
    float shared = gr_min(box.max.z, loop->box.max.z) - gr_max(box.min.z, loop->box.min.z);
    return shared < 0.0f ? 0.0f : (shared + FLT_MIN) / (gr_aabb_size(box).z + FLT_MIN);
}

// A floor, a plinth or a patch of ground: it lies to one side, and reaches out all round.
static bool is_stand(const gr_loop *loop, gr_aabb box) {
    gr_vec3 size = gr_aabb_size(loop->box);
    gr_aabb footprint = gr_aabb_grow(loop->box, STAND_MARGIN * size.z);
    float middle = gr_aabb_center(loop->box).y;
    return box.min.x < footprint.min.x && box.max.x > footprint.max.x && box.min.z < footprint.min.z &&
           box.max.z > footprint.max.z && (box.max.y < middle || box.min.y > middle);
}

static bool wheels_reach_farthest(gr_arena *arena, const gr_loop *loop, gr_piece_list sizeable, int top) {
    gr_vec3 size = gr_aabb_size(loop->box);
    float farthest = loop->beyond[top].reach * size.y;
    float least = gr_max(farthest - LEVEL_TOLERANCE * size.y, 2.0f * LEVEL_TOLERANCE * size.y);
    float first = FLT_MAX;
    float last = -FLT_MAX;
    for (uint32_t i = 0; i < sizeable.count; i++) {
        gr_disc disc;
        if (reach_beyond(loop, loop->view->boxes[sizeable.items[i]], top) >= least &&
            gr_piece_is_round(arena, loop->view, sizeable.items[i], &disc)) {
            first = gr_min(first, disc.center.x);
            last = gr_max(last, disc.center.x);
        }
    }
    return first < last && last - first >= MIN_WHEELBASE * size.z;
}

void gr_measure_stance(gr_arena *arena, gr_loop *loop) {
    const gr_pieces *pieces = loop->view->pieces;
    gr_vec3 size = gr_aabb_size(loop->box);
    gr_aabb nearby = gr_aabb_grow(loop->box, size.z);
    loop->beyond[0] = loop->beyond[1] = (gr_overhang){.stand = GR_NONE};
    loop->own_share = 0.0f;
    gr_arena *scratch = gr_arena_scratch(arena);
    gr_piece_list sizeable = {0};
    gr_dvec3 moment = {0};
    double total = DBL_MIN;
    double alongside = 0.0;
    double areas[2] = {0.0, 0.0};
    for (uint32_t i = 0; i < pieces->count; i++) {
        gr_aabb box = loop->view->boxes[i];
        if (!gr_aabb_overlaps(nearby, box)) {
            continue;
        }
        if (is_stand(loop, box)) {
            loop->on_stand = true;
            loop->beyond[gr_aabb_center(box).y > gr_aabb_center(loop->box).y].stand = (int32_t)i;
            continue;
        }
        double area = (double)pieces->items[i].area;
        total += area;
        alongside += area * (double)share_alongside(loop, box);
        moment = gr_dadd(moment, gr_dscale(gr_widen(gr_aabb_center(box)), area));
        for (int top = 0; top < 2; top++) {
            float reach = reach_beyond(loop, box, top);
            float excess = reach - LEVEL_TOLERANCE * size.y;
            if (excess <= 0.0f) {
                continue;
            }
            areas[top] += area * (double)(excess / gr_max(gr_aabb_size(box).y, excess));
            if (gr_largest(gr_aabb_size(box)) >= SIZEABLE * size.z) {
                loop->beyond[top].reach = gr_max(loop->beyond[top].reach, reach / size.y);
                gr_push(scratch, &sizeable, i);
            }
        }
    }
    for (int top = 0; top < 2; top++) {
        loop->beyond[top].share = (float)(areas[top] / total);
        loop->beyond[top].wheeled = wheels_reach_farthest(scratch, loop, sizeable, top);
    }
    for (uint32_t i = 0; i < loop->pieces.count; i++) {
        loop->own_share += (float)((double)pieces->items[loop->pieces.items[i]].area / total);
    }
    loop->alongside = (float)(alongside / total);
    loop->body_center = gr_narrow(gr_dscale(moment, 1.0 / total));
    gr_arena_destroy(scratch);
}
