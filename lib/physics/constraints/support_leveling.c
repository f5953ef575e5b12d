// Levels the contacts of a rider that drives into another rider, a wall or debris.
//
// Taken as they are, two sloped noses make a wedge and a gun barrel makes a lever, and either turns forward
// speed into a leap. So the bodies meet as if they had upright bumpers: the normal is laid into the plane of
// the ground, and the points are moved to the height of the centre of mass. They still push and turn each
// other about the vertical, and a contact of any direction only ever takes energy away.
//
// A rigid box that is pinched under a nose, or between two parts of a hull, takes the rider's whole weight
// and then shoots out like a pip, where a real one would be crushed. So debris meets a rider as it would a
// smooth upright blade, in one place, and what would press it into the ground passes over it.
#include "physics/constraints/supports.h"

#include "collision/pairs/patch.h"

// A rider needs this many supports on the ground to count as standing.
enum { FEWEST_SUPPORTS = 2 };

// Sines of a normal's angle out of the ground's plane. A steeper one is a slope, or one body lying on
// another.
#define STEEPEST_WALL 0.5f
#define STEEPEST_RIDER 0.98f

// With more, a rider that rears up lifts the other's nose.
#define RIDER_FRICTION 0.1f

#define HEAVIEST_DEBRIS 0.05f // of the rider's mass
#define STEEPEST_BLADE 0.7f   // the sine beyond which a face presses down, and does not push
#define STEEPEST_DECK 0.9f    // and beyond which one carries cargo
// What is faster than twice the rider, and this many m/s more, is a missile and bounces as it should.
#define DEBRIS_SPEED 1.0f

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

static bool is_debris_to(const gr_body *body, const gr_body *rider) {
    return body->def.mass.mass < HEAVIEST_DEBRIS * rider->def.mass.mass &&
           gr_length(body->velocity) < 2.0f * gr_length(rider->velocity) + DEBRIS_SPEED;
}

// `pressing` is the normal of a contact in which the rider lies on the debris.
static float level_against_debris(gr_vec3 pressing, gr_manifold *manifolds, uint32_t *count) {
    uint32_t kept = 0;
    uint32_t deepest = 0;
    bool is_cargo = false;
    for (uint32_t i = 0; i < *count; i++) {
        float rise = gr_dot(manifolds[i].normal, pressing);
        if (rise < STEEPEST_BLADE) {
            is_cargo |= rise < -STEEPEST_DECK;
            manifolds[kept] = manifolds[i];
            deepest = gr_least_separation(&manifolds[kept]) < gr_least_separation(&manifolds[deepest])
                          ? kept
                          : deepest;
            kept++;
        }
    }
    *count = is_cargo ? kept : GR_MIN(kept, 1);
    if (is_cargo || kept == 0) {
        return FLT_MAX;
    }
    manifolds[0] = manifolds[deepest];
    float rise = gr_max(gr_dot(manifolds->normal, pressing), 0.0f);
    manifolds->normal = gr_normalize(gr_add_scaled(manifolds->normal, pressing, -rise));
    return 0.0f;
}

float gr_level_manifolds(const gr_physics *physics, const gr_pair *pair, gr_manifold *manifolds,
                         uint32_t *count) {
    const gr_body *a = &physics->bodies.items[pair->a];
    const gr_body *b = &physics->bodies.items[pair->b];
    bool stacked = false;
    gr_vec3 up = up_of(physics, pair->b, pair->a, &stacked);
    gr_vec3 center = b->center;
    bool riders = a->motion == GR_DYNAMIC;
    if (riders) {
        gr_vec3 up_a = up_of(physics, pair->a, pair->b, &stacked);
        if (gr_length_squared(up_a) == 0.0f && gr_length_squared(up) > 0.0f && is_debris_to(a, b)) {
            return level_against_debris(up, manifolds, count);
        }
        if (gr_length_squared(up) == 0.0f && gr_length_squared(up_a) > 0.0f && is_debris_to(b, a)) {
            return level_against_debris(gr_neg(up_a), manifolds, count);
        }
        up = !stacked && gr_dot(up, up_a) > 0.0f ? gr_normalize(gr_add(up, up_a)) : gr_splat(0.0f);
        center = gr_lerp3(a->center, b->center, 0.5f);
    }
    if (gr_length_squared(up) == 0.0f) {
        return FLT_MAX;
    }
    float height = gr_dot(gr_sub(center, a->position), up);
    for (gr_manifold *manifold = manifolds; manifold < manifolds + *count; manifold++) {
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
