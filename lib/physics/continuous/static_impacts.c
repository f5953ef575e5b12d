// Sweeps a body against the static ones.
#include "physics/continuous/continuous.h"

#include "physics/contacts/pairs.h"
#include "physics/solver/solver.h"

typedef struct impact_search {
    const gr_physics *physics;
    const gr_body *body;
    gr_path path;
    bool lifted;
    gr_impact first;
} impact_search;

// The order of a body's pairs has no bearing on the result.
void gr_lift_path(const gr_physics *physics, const gr_body *body, gr_path *path) {
    gr_vec3 shift = gr_sub(path->end_center, path->start_center);
    float height = 2.0f * gr_stopping_gap(body);
    gr_aabb lifts = {0};
    for (uint32_t link = body->first_link; link != GR_END; link = physics->links.items[link].next) {
        const gr_pair *pair = &physics->pairs.items[link / 2];
        if (!(pair->kind & GR_KIND_ANCHORED)) {
            continue;
        }
        const gr_body *floor = &physics->bodies.items[pair->a];
        gr_vec3 floor_center = floor->center;
        gr_vec3 slide = gr_add_scaled(shift, floor->velocity, -physics->dt);
        for (uint32_t i = pair->first_contact; i != GR_END; i = physics->contacts.items[i].next) {
            gr_vec3 normal = gr_rotate(floor->rotation, physics->contacts.items[i].normal);
            float descent = -gr_dot(slide, normal);
            float clearance = gr_dot(gr_sub(path->start_center, floor_center), normal) -
                              physics->contacts.items[i].points[0].plane;
            // The sweep is also the last guard of a thin body's centre, so that must be well clear.
            if (fabsf(descent) < height && clearance - descent > 0.75f * body->thinnest) {
                lifts = gr_aabb_add(lifts, gr_scale(normal, height));
            }
        }
    }
    path->start_center = gr_add(path->start_center, gr_add(lifts.min, lifts.max));
    path->end_center = gr_add(path->end_center, gr_add(lifts.min, lifts.max));
}

// Each obstacle gets the whole path, so that the order of visits has no bearing on the result.
static bool consider_obstacle(void *context, uint32_t index) {
    impact_search *search = context;
    const gr_body *body = search->body;
    const gr_body *obstacle = &search->physics->bodies.items[index];
    if (obstacle->def.sensor || !gr_bodies_may_meet(body, obstacle)) {
        return true;
    }
    if (!search->lifted) {
        gr_lift_path(search->physics, body, &search->path);
        search->lifted = true;
    }
    gr_transform at = gr_transform_of_body(obstacle);
    gr_impact impact =
        gr_time_of_impact(&body->def.shape, &search->path, gr_stopping_gap(body), &obstacle->def.shape, &at);
    search->first =
        (gr_impact){gr_min(search->first.shift, impact.shift), gr_min(search->first.turn, impact.turn)};
    return true;
}

void gr_stop_at_static_bodies(const gr_physics *physics, const gr_body *body, gr_path *path) {
    assert(body->motion == GR_DYNAMIC && body->shape_type != GR_SHAPE_NONE && !body->def.sensor);
    impact_search search = {physics, body, *path, false, {1.0f, 1.0f}};
    gr_dynamic_tree_sweep(&physics->static_tree, gr_aabb_around(path->start_center, gr_splat(body->reach)),
                          gr_sub(path->end_center, path->start_center), &(float){1.0f}, consider_obstacle,
                          &search);
    if (search.first.shift < 1.0f) {
        path->end_center = gr_lerp3(path->start_center, path->end_center, search.first.shift);
        path->end_rotation = gr_quat_nlerp(path->start_rotation, path->end_rotation, search.first.turn);
    }
}
