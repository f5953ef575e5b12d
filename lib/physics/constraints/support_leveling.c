// Levels the contacts of a rider that drives into another rider, a wall or debris.
//
// Taken as they are, two sloped noses make a wedge and a gun barrel makes a lever, and either turns forward
// speed into a leap. So the bodies meet as if they had upright bumpers: the normal is laid into the plane of
// the ground, and the points are moved to the height of the centre of mass. They still push and turn each
// other about the vertical, and a contact of any direction only ever takes energy away.
//
// A rigid box that is pinched under a nose, or between two parts of a hull, takes the rider's whole weight
// and then shoots out like a pip, where a real one would be crushed. So debris meets a rider as it would a
// smooth upright blade, in one place, and what would press it into the ground pushes it along instead.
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
#define STEEPEST_BLADE 0.7f   // the sine beyond which a face overhangs
#define STEEPEST_NOSE 0.98f   // beyond which it is a belly
#define STEEPEST_DECK 0.9f    // and beyond which one carries cargo
#define SLOWEST_SWEEP 0.05f   // m/s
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

// A rider and a light body that it touches.
typedef struct debris_pair {
    gr_vec3 pressing; // the normal of a contact in which the rider lies on the debris
    gr_vec3 sweeping; // and of one that takes the debris along with it; zero if the rider stands still
    float height;     // of the debris's centre along `pressing`, from where the anchors start
    bool ridden;      // the rider has a support on it
} debris_pair;

// `sign` is 1 if the debris is the pair's first body, and -1 if it is the second.
static debris_pair pair_with_debris(const gr_body *debris, const gr_body *rider, gr_vec3 up, float sign,
                                    bool ridden) {
    gr_vec3 travel = gr_add_scaled(rider->velocity, up, -gr_dot(rider->velocity, up));
    gr_vec3 origin = sign > 0.0f ? debris->position : rider->position;
    return (debris_pair){.pressing = gr_scale(up, sign),
                         .sweeping =
                             gr_scale(gr_normalize(travel), gr_length(travel) > SLOWEST_SWEEP ? -sign : 0.0f),
                         .height = sign * gr_dot(gr_sub(debris->center, origin), up),
                         .ridden = ridden};
}

// Turns a contact with an overhanging nose or a belly into a level push through the debris's centre, which
// does not tip it further under. False if there is nothing to push.
static bool turn_into_push(const debris_pair *pair, gr_manifold *manifold) {
    float rise = gr_dot(manifold->normal, pair->pressing);
    gr_vec3 level = gr_add_scaled(manifold->normal, pair->pressing, -rise);
    bool is_belly = rise > STEEPEST_NOSE;
    if (pair->ridden ||
        (is_belly && (gr_least_separation(manifold) >= 0.0f || gr_length_squared(pair->sweeping) == 0.0f))) {
        return false;
    }
    manifold->normal = is_belly ? pair->sweeping : gr_normalize(level);
    for (gr_manifold_point *p = manifold->points; p < manifold->points + manifold->point_count; p++) {
        p->anchor =
            gr_add_scaled(p->anchor, pair->pressing, pair->height - gr_dot(p->anchor, pair->pressing));
        // No push gets it clear of a belly, so none should try.
        p->separation = is_belly ? 0.0f : gr_max(p->separation, p->separation / gr_length(level));
    }
    return true;
}

static float level_against_debris(debris_pair pair, gr_manifold *manifolds, uint32_t *count) {
    uint32_t kept = 0;
    uint32_t deepest = 0;
    bool is_cargo = false;
    for (uint32_t i = 0; i < *count; i++) {
        float rise = gr_dot(manifolds[i].normal, pair.pressing);
        if (rise < STEEPEST_BLADE || turn_into_push(&pair, &manifolds[i])) {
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
    float rise = gr_max(gr_dot(manifolds->normal, pair.pressing), 0.0f);
    manifolds->normal = gr_normalize(gr_add_scaled(manifolds->normal, pair.pressing, -rise));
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
            return level_against_debris(pair_with_debris(a, b, up, 1.0f, stacked), manifolds, count);
        }
        if (gr_length_squared(up) == 0.0f && gr_length_squared(up_a) > 0.0f && is_debris_to(b, a)) {
            return level_against_debris(pair_with_debris(b, a, up_a, -1.0f, stacked), manifolds, count);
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
