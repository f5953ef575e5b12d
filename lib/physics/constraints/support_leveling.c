// Levels the contacts of a rider that drives into another rider, or into a wall.
//
// Taken as they are, two sloped noses make a wedge and a gun barrel makes a lever, and either turns forward
// speed into a leap. So the bodies meet as if they had upright bumpers: the normal is laid into the plane of
// the ground, and the points are moved to the height of the centre of mass. They still push and turn each
// other about the vertical, and a contact of any direction only ever takes energy away.
#include "physics/constraints/supports.h"

// A rider needs this many supports on the ground to count as standing.
enum { FEWEST_SUPPORTS = 2 };

// Sines of a normal's angle out of the ground's plane. A steeper one is a slope, or one body lying on
// another.
#define STEEPEST_WALL 0.5f
#define STEEPEST_RIDER 0.98f

// With more, a rider that rears up lifts the other's nose.
#define RIDER_FRICTION 0.1f

// The mean normal of the ground under a body. Zero unless it stands on supports, none of them on `other`.
static gr_vec3 up_of(const gr_physics *physics, uint32_t body, uint32_t other, bool *on_other) {
    const gr_supports *all = gr_supports_of(physics);
    if (body >= all->links.capacity || all->links.items[body].grounded < FEWEST_SUPPORTS) {
        return gr_splat(0.0f);
    }
    const gr_support_links *rider = &all->links.items[body];
    gr_vec3 sum = gr_splat(0.0f);
    for (uint32_t i = 0; i < rider->supports.count; i++) {
        const gr_support *support = &rider->supports.items[i];
        if (support->ground.generation) {
            sum = gr_add(sum, support->normal);
            *on_other |= support->ground.index == other;
        }
    }
    return gr_normalize(sum);
}

float gr_level_manifolds(const gr_physics *physics, const gr_pair *pair, gr_manifold *manifolds,
                         uint32_t count) {
    const gr_body *a = &physics->bodies.items[pair->a];
    const gr_body *b = &physics->bodies.items[pair->b];
    bool stacked = false;
    gr_vec3 up = up_of(physics, pair->b, pair->a, &stacked);
    gr_vec3 center = b->center;
    bool riders = a->motion == GR_DYNAMIC;
    if (riders) {
        gr_vec3 up_a = up_of(physics, pair->a, pair->b, &stacked);
        up = !stacked && gr_dot(up, up_a) > 0.0f ? gr_normalize(gr_add(up, up_a)) : gr_splat(0.0f);
        center = gr_lerp3(a->center, b->center, 0.5f);
    }
    if (gr_length_squared(up) == 0.0f) {
        return FLT_MAX;
    }
    float height = gr_dot(gr_sub(center, a->position), up);
    for (gr_manifold *manifold = manifolds; manifold < manifolds + count; manifold++) {
        float rise = gr_dot(manifold->normal, up);
        if (fabsf(rise) > (riders ? STEEPEST_RIDER : STEEPEST_WALL)) {
            continue;
        }
        if (riders) {
            manifold->normal = gr_normalize(gr_add_scaled(manifold->normal, up, -rise));
        }
        for (uint32_t i = 0; i < manifold->point_count; i++) {
            gr_vec3 *anchor = &manifold->points[i].anchor;
            *anchor = gr_add_scaled(*anchor, up, height - gr_dot(*anchor, up));
        }
    }
    return riders ? RIDER_FRICTION : FLT_MAX;
}
