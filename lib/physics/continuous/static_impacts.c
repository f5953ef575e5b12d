// Sweeps a body against the static ones.
#include "physics/continuous/continuous.h"

#include "physics/contacts/pairs.h"
#include "physics/solver/solver.h"

typedef struct impact_search {
    const gr_physics *physics;
    const gr_body *body;
    const gr_path *given;
    gr_path path; // lifted, once there is an obstacle
    bool lifted;
    gr_impact first;
    uint32_t jammer; // the lowest index of those that jam it, or GR_END
} impact_search;

// Whether a body's centre ends its path well above the plane of a contact.
static bool stays_clear(const gr_body *body, const gr_body *floor, const gr_contact *contact, gr_vec3 end) {
    float height = gr_dot(gr_sub(end, floor->center), gr_rotate(floor->rotation, contact->normal));
    return height - contact->points[0].plane > 0.75f * body->thinnest;
}

bool gr_contacts_have_held(const gr_physics *physics, const gr_pair *pair, gr_vec3 center) {
    const gr_body *bodies = physics->bodies.items;
    for (uint32_t i = pair->first_contact; i != GR_END; i = physics->contacts.items[i].next) {
        const gr_contact *contact = &physics->contacts.items[i];
        // One that was found with the centre behind it pushes the body on through.
        if (gr_dot(pair->offset, contact->normal) < contact->points[0].plane ||
            !stays_clear(&bodies[pair->b], &bodies[pair->a], contact, center)) {
            return false;
        }
    }
    return true;
}

static const gr_footholds *footing_of(const gr_physics *physics, const gr_body *body) {
    return &physics->footings.items[gr_slot_of(physics, (uint32_t)(body - physics->bodies.items))];
}

// The order of a body's pairs has no bearing on the result.
void gr_lift_path(const gr_physics *physics, const gr_body *body, gr_path *path) {
    gr_vec3 shift = gr_sub(path->end_center, path->start_center);
    float height = 2.0f * gr_stopping_gap(body);
    gr_aabb lifts = {0};
    if (footing_of(physics, body)->footholds == 0) {
        return;
    }
    for (uint32_t link = body->first_link; link != GR_END; link = physics->links.items[link].next) {
        const gr_pair *pair = &physics->pairs.items[link / 2];
        if (!(pair->kind & GR_KIND_ANCHORED)) {
            continue;
        }
        const gr_body *floor = &physics->bodies.items[pair->a];
        gr_vec3 slide = gr_add_scaled(shift, floor->velocity, -physics->dt);
        for (uint32_t i = pair->first_contact; i != GR_END; i = physics->contacts.items[i].next) {
            const gr_contact *contact = &physics->contacts.items[i];
            gr_vec3 normal = gr_rotate(floor->rotation, contact->normal);
            // The sweep is also the last guard of a thin body's centre.
            if (fabsf(gr_dot(slide, normal)) < height &&
                stays_clear(body, floor, contact, path->end_center)) {
                lifts = gr_aabb_add(lifts, gr_scale(normal, height));
            }
        }
    }
    path->start_center = gr_add(path->start_center, gr_add(lifts.min, lifts.max));
    path->end_center = gr_add(path->end_center, gr_add(lifts.min, lifts.max));
}

// GR_END if there is none. Most fast bodies have a pair with just one static body.
static uint32_t pair_with(const gr_physics *physics, const gr_body *body, uint32_t obstacle) {
    uint32_t report = footing_of(physics, body)->static_report;
    if (!report || physics->reports.items[report - 1].a == obstacle) {
        return report ? physics->pair_list.items[report - 1] : GR_END;
    }
    for (uint32_t link = body->first_link; link != GR_END; link = physics->links.items[link].next) {
        if (gr_linked_body(physics, link) == obstacle) {
            return link / 2;
        }
    }
    return GR_END;
}

// Whether contacts were sought as far as the body has gone, and have held.
static bool contacts_suffice(const impact_search *search, const gr_pair *pair) {
    const gr_physics *physics = search->physics;
    const gr_body *body = search->body;
    const gr_body *floor = &physics->bodies.items[pair->a];
    gr_transform end = gr_transform_at(search->given->end_center, search->given->end_rotation);
    gr_transform pose = gr_transform_relative(gr_transform_at(floor->center, floor->rotation), end);
    // An axle's turn is never held back.
    if (gr_distance(pose.position, pair->offset) > pair->slack ||
        (!body->jointed &&
         gr_pair_strayed(pair, body, pose) > pair->slack + GR_FAST_SHARE * body->thinnest)) {
        return false;
    }
    return gr_contacts_have_held(physics, pair, end.position);
}

// Each obstacle gets the whole path, so that the order of visits has no bearing on the result.
static bool consider_obstacle(void *context, uint32_t index) {
    impact_search *search = context;
    const gr_body *body = search->body;
    const gr_body *obstacle = &search->physics->bodies.items[index];
    if (obstacle->def.sensor || !gr_bodies_may_meet(body, obstacle)) {
        return true;
    }
    gr_pair *pairs = search->physics->pairs.items;
    uint32_t pair = pair_with(search->physics, body, index);
    if (pair != GR_END && contacts_suffice(search, &pairs[pair])) {
        return true;
    }
    if (!search->lifted) {
        gr_lift_path(search->physics, body, &search->path);
        search->lifted = true;
    }
    gr_transform at = gr_transform_of_body(obstacle);
    gr_impact impact =
        gr_time_of_impact(&body->def.shape, &search->path, gr_stopping_gap(body), &obstacle->def.shape, &at);
    // It stops short of the obstacle, so it may not have used up the pair's slack. No other thread has this
    // pair.
    if (pair != GR_END && impact.shift < 1.0f) {
        pairs[pair].slack = 0.0f;
    }
    if (impact.by_core && impact.shift < GR_JAMMED_SHARE && index < search->jammer) {
        search->jammer = index;
        search->first.toward = impact.toward;
    }
    search->first.shift = gr_min(search->first.shift, impact.shift);
    search->first.turn = gr_min(search->first.turn, impact.turn);
    return true;
}

bool gr_stop_at_static_bodies(const gr_physics *physics, const gr_body *body, gr_path *path,
                              gr_vec3 *toward) {
    assert(body->motion == GR_DYNAMIC && body->shape_type != GR_SHAPE_NONE && !body->def.sensor);
    impact_search search = {physics, body, path, *path, false, {.shift = 1.0f, .turn = 1.0f}, GR_END};
    gr_dynamic_tree_sweep(&physics->static_tree, gr_aabb_around(path->start_center, gr_splat(body->reach)),
                          gr_sub(path->end_center, path->start_center), &(float){1.0f}, consider_obstacle,
                          &search);
    if (search.first.shift < 1.0f) {
        path->end_center = gr_lerp3(path->start_center, path->end_center, search.first.shift);
        path->end_rotation = gr_quat_nlerp(path->start_rotation, path->end_rotation, search.first.turn);
    }
    *toward = search.first.toward;
    return search.jammer != GR_END && footing_of(physics, body)->footholds > 0 &&
           gr_distance(path->start_center, path->end_center) < GR_FAST_SHARE * body->thinnest;
}
