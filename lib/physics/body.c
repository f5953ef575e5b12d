// Makes, changes and destroys bodies.
#include "physics/bodies.h"

#include "asset/shapes.h"
#include "base/long_array.h"
#include "physics/constraints/constraints.h"
#include "physics/contacts/pairs.h"
#include "physics/inertia.h"

#define MAX_FRICTION 1e3f
#define MAX_DAMPING 1e6f
#define MAX_GRAVITY_SCALE 1e3f

bool gr_reserve_body(gr_physics *physics, uint32_t index) {
    const gr_allocator *allocator = &physics->def.allocator;
    if (!gr_array_reserve_raw(allocator, &physics->bodies, index + 1)) {
        return false;
    }
    if (index >= physics->bodies.count) {
        physics->bodies.items[index] = (gr_body){0};
    }
    return gr_array_reserve_raw(allocator, &physics->island_roots, index + 1) &&
           gr_array_reserve(allocator, &physics->impacts, index + 1) &&
           gr_set_reserve(allocator, &physics->free_bodies, index) &&
           gr_set_reserve(allocator, &physics->awake_bodies, index) &&
           gr_set_reserve(allocator, &physics->new_boxes, index) &&
           gr_array_reserve_raw(allocator, &physics->regions.extents, index + 1) &&
           gr_array_reserve(allocator, &physics->regions.body_slots, index + 1);
}

static gr_status check_ranges(const gr_body_def *def, gr_error *error) {
    const struct {
        const char *name;
        float value, low, high;
    } ranges[] = {
        {"density", def->density, 0.0f, GR_MAX_MASS},
        {"friction", def->friction, 0.0f, MAX_FRICTION},
        {"restitution", def->restitution, 0.0f, 1.0f},
        {"rolling resistance", def->rolling_resistance, 0.0f, MAX_FRICTION},
        {"linear damping", def->linear_damping, 0.0f, MAX_DAMPING},
        {"angular damping", def->angular_damping, 0.0f, MAX_DAMPING},
        {"gravity scale", def->gravity_scale, -MAX_GRAVITY_SCALE, MAX_GRAVITY_SCALE},
        {"strength", def->strength, 0.0f, GR_MAX_FORCE},
        {"yield speed", def->yield_speed, 0.0f, FLT_MAX},
    };
    for (size_t i = 0; i < GR_COUNT(ranges); i++) {
        if (!gr_in_range(ranges[i].value, ranges[i].low, ranges[i].high)) {
            return gr_fail(error, GR_ERROR_ARGUMENT, "a body's %s is %g; give one from %g to %g",
                           ranges[i].name, (double)ranges[i].value, (double)ranges[i].low,
                           (double)ranges[i].high);
        }
    }
    return GR_OK;
}

static gr_status complete_mass(gr_body_def *def, gr_error *error) {
    if (gr_shape_is_surface(&def->shape)) {
        return gr_fail(error, GR_ERROR_ARGUMENT,
                       "a mesh or a heightfield cannot be dynamic; use a hull or a compound");
    }
    if (def->mass.mass == 0.0f && def->shape.type != GR_SHAPE_NONE) {
        def->mass = gr_shape_mass(&def->shape, def->density);
    }
    if (!gr_in_range(def->mass.mass, GR_MIN_MASS, GR_MAX_MASS)) {
        return gr_fail(error, GR_ERROR_ARGUMENT, "a dynamic body's mass is %g kg; give one from %g to %g",
                       (double)def->mass.mass, (double)GR_MIN_MASS, (double)GR_MAX_MASS);
    }
    if (!gr_is_within(def->mass.center, GR_MAX_COORDINATE) || !gr_inertia_is_valid(&def->mass)) {
        return gr_fail(
            error, GR_ERROR_ARGUMENT,
            "a body's centre of mass or inertia is impossible; leave its whole mass zero to have it "
            "worked out");
    }
    return GR_OK;
}

gr_status gr_complete_body_def(gr_body_def *def, gr_error *error) {
    if (def->density == 0.0f && def->layers == 0 && def->mask == 0) {
        return gr_fail(error, GR_ERROR_ARGUMENT, "the definition is zeroed; start from its default function");
    }
    if ((uint32_t)def->motion > GR_DYNAMIC) {
        return gr_fail(error, GR_ERROR_ARGUMENT,
                       "a body's motion is unknown; make it static, kinematic or dynamic");
    }
    GR_TRY(check_ranges(def, error));
    if (def->shape.type != GR_SHAPE_NONE && gr_validate_shape_outline(&def->shape, error) != GR_OK) {
        if (error) {
            error->status = GR_ERROR_ARGUMENT;
        }
        return GR_ERROR_ARGUMENT;
    }
    if (def->motion == GR_DYNAMIC) {
        return complete_mass(def, error);
    }
    def->mass = (gr_mass){0};
    return GR_OK;
}

static void measure_shape(gr_body *body) {
    const gr_shape *shape = &body->def.shape;
    if (shape->type == GR_SHAPE_NONE) {
        body->reach = body->turn_reach = body->thickness = body->thinnest = 1.0f;
        return;
    }
    body->reach = gr_shape_reach(shape, body->def.mass.center);
    body->turn_reach = shape->type == GR_SHAPE_SPHERE
                           ? gr_distance(shape->sphere.center, body->def.mass.center)
                           : body->reach;
    body->thickness = body->thinnest = gr_shape_inner_sphere(shape).radius;
    // One thin part, such as an aerial, does not make a compound thin.
    if (shape->type == GR_SHAPE_COMPOUND) {
        gr_vec3 size = gr_aabb_size(shape->compound->tree->bounds);
        body->thickness = gr_max(body->thickness, 0.25f * gr_smallest(size));
    }
}

static gr_vec3 measure_swing(const gr_body *body) {
    if (body->motion != GR_DYNAMIC || body->shape_type == GR_SHAPE_NONE) {
        return gr_splat(body->reach);
    }
    gr_transform principal = gr_transform_at(body->def.mass.center, body->local_principal);
    gr_aabb box = gr_shape_aabb(&body->def.shape, gr_transform_inverse(principal));
    gr_vec3 outer = gr_max3(gr_abs(box.min), gr_abs(box.max));
    gr_vec3 swing = {gr_length2(gr_v2(outer.y, outer.z)), gr_length2(gr_v2(outer.z, outer.x)),
                     gr_length2(gr_v2(outer.x, outer.y))};
    return gr_min3(swing, gr_splat(body->reach));
}

void gr_derive_body(gr_body *body) {
    body->motion = (uint8_t)body->def.motion;
    body->shape_type = (uint8_t)body->def.shape.type;
    body->braced_mass = body->motion == GR_DYNAMIC ? body->braced_mass : 0.0f;
    body->was_braced = body->braced_mass != 0.0f;
    body->rolls = gr_is_round_hull(&body->def.shape);
    body->bounces = body->def.restitution > 0.0f;
    measure_shape(body);

    gr_inertia inertia = {.axes = gr_quat_identity(), .inverse_root_inertia = gr_splat(1.0f)};
    body->inverse_mass = 0.0f;
    if (body->motion == GR_DYNAMIC) {
        inertia = gr_principal_inertia(body->def.mass.inertia);
        body->inverse_mass = 1.0f / body->def.mass.mass;
    }
    body->local_principal = inertia.axes;
    body->inverse_root_inertia = body->own_inverse_root_inertia = inertia.inverse_root_inertia;
    body->swing = measure_swing(body);
}

void gr_follow_center(gr_body *body) {
    body->position = gr_sub(body->center, gr_rotate(body->rotation, body->def.mass.center));
    body->principal = gr_quat_mul(body->rotation, body->local_principal);
}

static gr_dynamic_tree *tree_for(gr_physics *physics, const gr_body_def *def) {
    if (def->shape.type == GR_SHAPE_NONE) {
        return NULL;
    }
    return def->motion == GR_STATIC ? &physics->static_tree : &physics->moving_tree;
}

gr_dynamic_tree *gr_tree_of_body(gr_physics *physics, const gr_body *body) {
    return tree_for(physics, &body->def);
}

static bool reserve_in_tree(gr_physics *physics, const gr_body_def *def, uint32_t index) {
    gr_dynamic_tree *tree = tree_for(physics, def);
    return !tree || gr_dynamic_tree_reserve(&physics->def.allocator, tree, index);
}

// Puts a body at a transform, in its tree, and awake.
static void place_body(gr_physics *physics, uint32_t index, gr_transform transform, bool keeps_tree) {
    gr_body *body = &physics->bodies.items[index];
    gr_touch_body(physics, index);
    body->rotation = gr_quat_normalize(transform.rotation);
    body->position = transform.position;
    body->trail = body->lean = gr_splat(0.0f);
    physics->may_have_sensors |= body->def.sensor;
    body->center = gr_transform_point(gr_transform_of_body(body), body->def.mass.center);
    body->principal = gr_quat_mul(body->rotation, body->local_principal);
    gr_dynamic_tree *tree = gr_tree_of_body(physics, body);
    if (tree) {
        body->box = gr_aabb_empty();
        gr_renew_box(body, physics->dt);
        if (keeps_tree) {
            gr_dynamic_tree_move(tree, index, body->box);
        } else {
            gr_dynamic_tree_insert(tree, index, body->box);
        }
        // A moving body that comes later will find a static one for itself.
        if (body->motion != GR_STATIC || physics->moving_tree.item_count > 0) {
            gr_mark_new_box(physics, index);
        }
    }
    gr_wake_body(physics, index);
}

// The opposite. What rested on the body wakes, and its contacts will be found afresh.
// A body that will come back to the same tree stays in it, since a move wears a tree far less than an
// insertion.
static void lift_body(gr_physics *physics, uint32_t index, bool keeps_tree) {
    gr_body *body = &physics->bodies.items[index];
    gr_touch_body(physics, index);
    gr_wake_body(physics, index);
    gr_wake_neighbours(physics, index);
    for (uint32_t link = body->first_link; link != GR_END; link = physics->links.items[link].next) {
        gr_outdate_pair(physics, link / 2);
    }
    gr_dynamic_tree *tree = gr_tree_of_body(physics, body);
    if (tree && !keeps_tree) {
        gr_dynamic_tree_remove(tree, index);
    }
    gr_set_remove(&physics->new_boxes, index);
}

// Leaves a lifted body with no pairs, and not awake.
static void isolate_body(gr_physics *physics, uint32_t index) {
    gr_body *body = &physics->bodies.items[index];
    uint32_t first_event = physics->coming_events.count;
    while (body->first_link != GR_END) {
        gr_destroy_pair(physics, body->first_link / 2);
    }
    gr_sort_coming_events(physics, first_event);
    gr_set_awake(physics, index, false);
}

static gr_status read_body_def(gr_body_def *def, const gr_body_def *given, gr_error *error) {
    *def = given ? *given : gr_default_body_def();
    return gr_complete_body_def(def, error);
}

gr_status gr_body_create(gr_physics *physics, const gr_body_def *def, gr_transform transform,
                         gr_body_id *body, gr_error *error) {
    *body = (gr_body_id){0};
    gr_body_def full;
    GR_TRY(read_body_def(&full, def, error));
    if (!gr_is_sane_transform(transform)) {
        return gr_fail(error, GR_ERROR_ARGUMENT,
                       "a body's transform is impossible; give a unit rotation, and a position within %g m",
                       (double)GR_MAX_COORDINATE);
    }
    uint32_t index =
        physics->free_bodies.count ? gr_set_lowest(&physics->free_bodies) : physics->bodies.count;
    if (index >= GR_MAX_BODIES) {
        return gr_fail(error, GR_ERROR_LIMIT, "there are %d bodies already, which is the limit",
                       GR_MAX_BODIES);
    }
    if (!gr_reserve_body(physics, index) || !reserve_in_tree(physics, &full, index) ||
        !gr_hold_shape(physics, &full.shape)) {
        return gr_fail_memory(error);
    }
    gr_set_remove(&physics->free_bodies, index);
    physics->bodies.count = GR_MAX(physics->bodies.count, index + 1);

    gr_body *made = &physics->bodies.items[index];
    uint32_t generation = GR_MAX(made->generation + 1, 1);
    *made = (gr_body){.exists = true,
                      .generation = generation,
                      .first_link = GR_END,
                      .island = index,
                      .next_in_island = GR_END,
                      .def = full};
    gr_derive_body(made);
    place_body(physics, index, transform, false);
    *body = gr_id_of_body(physics, index);
    return GR_OK;
}

gr_status gr_body_destroy(gr_physics *physics, gr_body_id body) {
    gr_body *found = gr_find_body(physics, body);
    if (!found) {
        return GR_ERROR_ARGUMENT;
    }
    gr_tell_constraints_of_change(physics, body.index, true);
    lift_body(physics, body.index, false);
    isolate_body(physics, body.index);
    gr_drop_shape(physics, &found->def.shape);
    *found = (gr_body){.generation = body.generation};
    gr_set_add(&physics->free_bodies, body.index);
    return GR_OK;
}

static bool forms_same_pairs(const gr_body_def *a, const gr_body_def *b) {
    return a->motion == b->motion && a->layers == b->layers && a->mask == b->mask && a->group == b->group &&
           a->sensor == b->sensor && gr_reports_contacts(a) == gr_reports_contacts(b) &&
           (a->shape.type == GR_SHAPE_NONE) == (b->shape.type == GR_SHAPE_NONE);
}

gr_status gr_body_redefine(gr_physics *physics, gr_body_id body, const gr_body_def *def, gr_error *error) {
    gr_body *found = gr_find_body(physics, body);
    if (!found) {
        return gr_fail(error, GR_ERROR_ARGUMENT, "the body no longer exists");
    }
    gr_body_def full;
    GR_TRY(read_body_def(&full, def, error));
    if (!reserve_in_tree(physics, &full, body.index) || !gr_hold_shape(physics, &full.shape)) {
        return gr_fail_memory(error);
    }
    bool same_tree = tree_for(physics, &full) == gr_tree_of_body(physics, found);
    lift_body(physics, body.index, same_tree);
    if (!forms_same_pairs(&found->def, &full)) {
        isolate_body(physics, body.index);
    }
    gr_drop_shape(physics, &found->def.shape);
    found->def = full;
    if (full.motion == GR_STATIC) {
        found->velocity = found->spin = gr_splat(0.0f);
    }
    if (full.motion != GR_DYNAMIC) {
        found->force = found->torque = gr_splat(0.0f);
    }
    found->island = body.index;
    found->next_in_island = GR_END;
    gr_derive_body(found);
    place_body(physics, body.index, gr_transform_of_body(found), same_tree);
    gr_tell_constraints_of_change(physics, body.index, false);
    return GR_OK;
}

gr_status gr_body_repose(gr_physics *physics, gr_body_id body, gr_error *error) {
    gr_body *found = gr_find_body(physics, body);
    gr_shape shape = found ? gr_given_shape(found) : (gr_shape){0};
    if (!found || !gr_is_possible_pose(&shape)) {
        return gr_fail(error, GR_ERROR_ARGUMENT,
                       "the body no longer exists, or a part of it is posed impossibly");
    }
    if (!gr_hold_shape(physics, &shape)) {
        return gr_fail_memory(error);
    }
    gr_touch_body(physics, body.index);
    gr_drop_shape(physics, &found->def.shape);
    found->def.shape = shape;
    measure_shape(found);
    found->swing = measure_swing(found);
    gr_wake_body(physics, body.index);
    gr_wake_touching(physics, body.index);
    for (uint32_t link = found->first_link; link != GR_END; link = physics->links.items[link].next) {
        physics->pairs.items[link / 2].slack = 0.0f;
    }
    if (gr_renew_box(found, physics->dt) != GR_BOX_KEPT) {
        gr_dynamic_tree_move(gr_tree_of_body(physics, found), body.index, found->box);
        gr_mark_new_box(physics, body.index);
    }
    return GR_OK;
}

gr_status gr_body_set_transform(gr_physics *physics, gr_body_id body, gr_transform transform) {
    if (!gr_find_body(physics, body) || !gr_is_sane_transform(transform)) {
        return GR_ERROR_ARGUMENT;
    }
    lift_body(physics, body.index, true);
    place_body(physics, body.index, transform, true);
    return GR_OK;
}
