// Gives a model the shapes that it collides with, and its mass.
#include "compile/compound.h"

#include "asset/defaults.h"
#include "asset/shapes.h"
#include "compile/plant/plant.h"
#include "geometry/bounds/bounds.h"
#include "geometry/collider.h"

// Tags are a sixth of a tree, so a surface that is all of one node, such as a terrain, goes without.
static gr_shape mesh_shape(gr_arena *arena, const gr_joined_surface *surface) {
    const uint32_t *nodes = surface->nodes.items;
    bool is_mixed = false;
    for (uint32_t i = 1; i < surface->nodes.count; i++) {
        is_mixed |= nodes[i] != nodes[0];
    }
    gr_mesh_tree *tree =
        gr_build_mesh_tree(arena, surface->positions.items, surface->positions.count, surface->indices.items,
                           is_mixed ? nodes : NULL, surface->nodes.count);
    if (tree && !is_mixed) {
        tree->only_tag = nodes[0];
    }
    return (gr_shape){.type = tree ? GR_SHAPE_MESH : GR_SHAPE_NONE, .mesh = tree};
}

// Godot's -colonly asks for the triangles themselves, which only a static body can have.
static gr_shape authored_static_shape(const gr_compilation *job) {
    gr_arena *scratch = gr_arena_scratch(job->arena);
    gr_joined_surface surface = {.arena = scratch};
    bool wanted = false;
    for (uint32_t i = 0; i < job->proxies.count; i++) {
        const gr_proxy *proxy = &job->proxies.items[i];
        wanted |= proxy->kind == GR_PROXY_SURFACE;
        if (proxy->kind != GR_PROXY_LEVEL) {
            gr_add_to_surface(&surface, &proxy->mesh, gr_transform_identity(), proxy->owner);
        }
    }
    gr_shape shape = wanted ? mesh_shape(job->arena, &surface) : (gr_shape){0};
    gr_arena_destroy(scratch);
    return shape;
}

static bool has_authored_colliders(const gr_compilation *job) {
    for (uint32_t i = 0; i < job->proxies.count; i++) {
        if (job->proxies.items[i].kind != GR_PROXY_LEVEL) {
            return true;
        }
    }
    return false;
}

static bool finish_compound(const gr_compilation *job, const gr_children *children, gr_shape *shape) {
    if (children->count > GR_MAX_COMPOUND_CHILDREN) {
        return gr_report_error(
            job->diagnostics, job->settings->location,
            "its collider has %u parts, and the limit is %d; join some, or use collider: hull or mesh",
            children->count, GR_MAX_COMPOUND_CHILDREN);
    }
    *shape = gr_make_compound(job->arena, children->items, children->count);
    return true;
}

static const gr_hull *round_hull(const gr_compilation *job, const gr_joined_surface *surface) {
    return gr_make_round_hull(job->arena, surface->positions.items, surface->positions.count,
                              job->draft.model.obb, gr_hull_budget(job));
}

static bool decompose(gr_compilation *job, const gr_joined_surface *surface, gr_shape *shape) {
    gr_children children = {0};
    gr_add_decomposed_hulls(job, surface, gr_decomposition_goal_for(job, surface), job->settings->max_hulls,
                            &children);
    // A convex barrel rolls, unless a tolerance of the user's own is to be kept.
    bool is_whole = children.count == 1 && job->draft.model.joint_count == 0;
    const gr_hull *round =
        is_whole && job->settings->hull_tolerance == 0.0f ? round_hull(job, surface) : NULL;
    if (round) {
        *shape = (gr_shape){.type = GR_SHAPE_HULL, .hull = round};
        return true;
    }
    return finish_compound(job, &children, shape);
}

static bool choose_prop_shapes(gr_compilation *job, const gr_joined_surface *surface) {
    gr_model *model = &job->draft.model;
    gr_shape *shape = &model->collider.shape;
    const gr_vec3 *points = surface->positions.items;
    gr_children children = {0};
    gr_collider_kind kind = job->settings->collider;
    if (model->joint_count && kind >= GR_COLLIDER_BOX && kind <= GR_COLLIDER_HULL) {
        gr_add_jointed_solids(job, surface, &children);
        return finish_compound(job, &children, shape);
    }
    switch (kind) {
    case GR_COLLIDER_BOX:
        *shape = (gr_shape){.type = GR_SHAPE_BOX, .box = gr_solid_box(model->obb)};
        return true;
    case GR_COLLIDER_SPHERE:
        *shape = (gr_shape){.type = GR_SHAPE_SPHERE, .sphere = gr_solid_sphere(model->sphere)};
        return true;
    case GR_COLLIDER_CAPSULE:
        *shape = (gr_shape){.type = GR_SHAPE_CAPSULE,
                            .capsule = gr_fit_capsule(model->obb, points, surface->positions.count)};
        return true;
    case GR_COLLIDER_MESH:
        *shape = mesh_shape(job->arena, surface);
        return shape->type == GR_SHAPE_MESH ||
               gr_report_error(job->diagnostics, job->settings->location,
                               "none of its triangles has an area; use collider: hull");
    case GR_COLLIDER_PARTS:
        gr_add_part_hulls(job, surface, gr_hull_budget(job), &children);
        return finish_compound(job, &children, shape);
    case GR_COLLIDER_DECOMPOSE:
        return decompose(job, surface, shape);
    case GR_COLLIDER_NONE:
        return true;
    case GR_COLLIDER_HULL:
        break;
    case GR_COLLIDER_UNSET:
        if (has_authored_colliders(job)) {
            gr_add_authored_shapes(job, &children);
            model->static_collider = authored_static_shape(job);
            return finish_compound(job, &children, shape);
        }
        model->static_collider = mesh_shape(job->arena, surface);
        if (model->joint_count) {
            return decompose(job, surface, shape);
        }
        break;
    }
    const gr_hull *round = round_hull(job, surface);
    *shape = (gr_shape){.type = GR_SHAPE_HULL, .hull = round ? round : model->hull};
    return true;
}

static gr_mass weigh(const gr_compilation *job, const gr_shape *shape) {
    const gr_model_settings *settings = job->settings;
    gr_mass mass = gr_shape_mass(shape, settings->density > 0.0f ? settings->density : GR_DEFAULT_DENSITY);
    if (settings->mass > 0.0f && mass.mass > 0.0f) {
        mass.inertia = gr_mat3_scale(mass.inertia, settings->mass / mass.mass);
        mass.mass = settings->mass;
    }
    mass.center = settings->center_of_mass ? *settings->center_of_mass : mass.center;
    return mass;
}

static bool add_vehicle_collider(gr_compilation *job) {
    gr_model *model = &job->draft.model;
    gr_collider_kind kind = job->settings->collider;
    if (kind != GR_COLLIDER_UNSET && kind != GR_COLLIDER_HULL && kind != GR_COLLIDER_PARTS &&
        kind != GR_COLLIDER_DECOMPOSE) {
        return gr_report_error(job->diagnostics, job->settings->location,
                               "a vehicle collides as hulls that clear the ground; use collider: hull, "
                               "parts or decompose, or leave the key out");
    }
    gr_children children = {0};
    if (kind == GR_COLLIDER_UNSET && has_authored_colliders(job)) {
        gr_add_authored_shapes(job, &children);
    } else {
        gr_add_body_hulls(job, &children);
    }
    gr_add_track_hulls(job, &children);
    gr_compound whole = {.children = children.items, .child_count = children.count};
    model->collider.mass = weigh(job, &(gr_shape){.type = GR_SHAPE_COMPOUND, .compound = &whole});
    if (!job->settings->center_of_mass) {
        gr_ballast(model->rig, &model->collider.mass);
    }
    gr_raise_off_ground(job, &children);
    return finish_compound(job, &children, &model->collider.shape);
}

// Shells and tanks pass through leaves. What a dynamic tree tumbles on is the hull of its wood.
static void choose_wood_shapes(gr_compilation *job) {
    gr_model *model = &job->draft.model;
    gr_joined_surface wood = gr_join_wood(job->arena, model);
    model->static_collider = wood.nodes.count ? mesh_shape(job->arena, &wood) : (gr_shape){0};
    if (model->static_collider.type != GR_SHAPE_NONE) {
        gr_bounds bounds =
            gr_make_bounds(job->arena, wood.positions.items, wood.positions.count, gr_hull_budget(job));
        model->collider.shape = (gr_shape){.type = GR_SHAPE_HULL, .hull = bounds.hull};
    }
}

bool gr_add_colliders(gr_compilation *job) {
    const gr_joined_surface *surface = &job->surface;
    gr_model *model = &job->draft.model;
    if (model->rig) {
        return add_vehicle_collider(job);
    }
    bool ok = true;
    if (job->settings->plant && job->settings->collider == GR_COLLIDER_UNSET &&
        !has_authored_colliders(job)) {
        choose_wood_shapes(job);
    } else {
        ok = choose_prop_shapes(job, surface);
    }
    if (ok && model->collider.shape.type != GR_SHAPE_NONE) {
        model->collider.mass = weigh(job, &model->collider.shape);
    }
    return ok;
}
