// How a box stands in the model. A vehicle rests on its tracks, so next to nothing lies beyond one of their
// long sides. That tells tracks from fenders and window frames, and down from up.
#include "rig/find/aspect.h"

#include "base/dvec3.h"

static const float LEVEL_TOLERANCE = 0.05f; // of the box's height
// Of its length:
static const float SIZEABLE = 0.08f;
static const float STAND_MARGIN = 0.1f;
static const float MIN_WHEELBASE = 0.3f;

static float reach_beyond(gr_aabb subject, gr_aabb box, int top) {
    return top ? box.max.y - subject.max.y : subject.min.y - box.min.y;
}

static float share_alongside(gr_aabb subject, gr_aabb box) {
    float shared = gr_min(box.max.z, subject.max.z) - gr_max(box.min.z, subject.min.z);
    return shared < 0.0f ? 0.0f : (shared + FLT_MIN) / (gr_aabb_size(box).z + FLT_MIN);
}

bool gr_is_stand(gr_aabb subject, gr_aabb box) {
    gr_aabb footprint = gr_aabb_grow(subject, STAND_MARGIN * gr_aabb_size(subject).z);
    float middle = gr_aabb_center(subject).y;
    gr_vec3 size = gr_aabb_size(box);
    return size.y <= 0.5f * gr_min(size.x, size.z) && box.min.x < footprint.min.x &&
           box.max.x > footprint.max.x && box.min.z < footprint.min.z && box.max.z > footprint.max.z &&
           (box.max.y < middle || box.min.y > middle);
}

static bool axles_reach_farthest(const gr_aspect *aspect, gr_aabb subject, float reach, int top) {
    gr_vec3 size = gr_aabb_size(subject);
    gr_aabb nearby = gr_aabb_grow(subject, size.z);
    float least = gr_max(reach - LEVEL_TOLERANCE, 2.0f * LEVEL_TOLERANCE) * size.y;
    float first = FLT_MAX;
    float last = -FLT_MAX;
    for (uint32_t i = 0; i < aspect->axles.count; i++) {
        const gr_axle *axle = &aspect->axles.items[i];
        if (2.0f * axle->disc.radius >= SIZEABLE * size.z && reach_beyond(subject, axle->box, top) >= least &&
            gr_aabb_overlaps(nearby, axle->box)) {
            first = gr_min(first, axle->disc.center.x);
            last = gr_max(last, axle->disc.center.x);
        }
    }
    return first < last && last - first >= MIN_WHEELBASE * size.z;
}

gr_footing gr_measure_footing(const gr_aspect *aspect, gr_aabb box) {
    const gr_pieces *pieces = aspect->view.pieces;
    gr_vec3 size = gr_aabb_size(box);
    gr_aabb nearby = gr_aabb_grow(box, size.z);
    gr_footing footing = {.beyond = {{.stand = GR_NONE}, {.stand = GR_NONE}}};
    gr_dvec3 moment = {0};
    double total = (double)FLT_MIN;
    double alongside = 0.0;
    double areas[2] = {0.0, 0.0};
    for (uint32_t i = 0; i < pieces->count; i++) {
        gr_aabb other = aspect->view.boxes[i];
        if (!gr_aabb_overlaps(nearby, other)) {
            continue;
        }
        if (gr_is_stand(box, other)) {
            footing.beyond[gr_aabb_center(other).y > gr_aabb_center(box).y].stand = (int32_t)i;
            continue;
        }
        double area = (double)pieces->items[i].area;
        total += area;
        alongside += area * (double)share_alongside(box, other);
        moment = gr_dadd(moment, gr_dscale(gr_widen(gr_aabb_center(other)), area));
        for (int top = 0; top < 2; top++) {
            float reach = reach_beyond(box, other, top);
            float excess = reach - LEVEL_TOLERANCE * size.y;
            if (excess <= 0.0f) {
                continue;
            }
            areas[top] += area * (double)(excess / gr_max(gr_aabb_size(other).y, excess));
            if (gr_largest(gr_aabb_size(other)) >= SIZEABLE * size.z) {
                footing.beyond[top].reach = gr_max(footing.beyond[top].reach, reach / size.y);
            }
        }
    }
    for (int top = 0; top < 2; top++) {
        footing.beyond[top].share = (float)(areas[top] / total);
        footing.beyond[top].wheeled = axles_reach_farthest(aspect, box, footing.beyond[top].reach, top);
    }
    footing.area = (float)total;
    footing.alongside = (float)(alongside / total);
    footing.center = gr_narrow(gr_dscale(moment, 1.0 / total));
    return footing;
}
