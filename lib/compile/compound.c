#include "compile/compound.h"

#include "asset/rules.h"
#include "geometry/bounds/bounds.h"
#include "geometry/collider.h"

// A mesh in more loose pieces than this is a cracked surface and not a set of parts.
enum { MAX_PIECES = 64 };

// Of a decomposition, as a share of the model's longest side.
static const float DEFAULT_TOLERANCE = 0.025f;

// The points of the triangles that share a label, and the node that most of them are from.
typedef struct group {
    GR_ARRAY(gr_vec3) points;
    uint32_t node, votes;
} group;

static group *gather_groups(gr_arena *arena, const gr_joined_surface *surface, const uint32_t *labels,
                            uint32_t count) {
    group *groups = gr_new(arena, group, count);
    uint32_t *last_taker = gr_new(arena, uint32_t, surface->positions.count); // counted from 1
    for (uint32_t t = 0; t < surface->nodes.count; t++) {
        group *to = &groups[labels[t]];
        // Boyer and Moore's majority vote.
        to->node = to->votes ? to->node : surface->nodes.items[t];
        to->votes = to->node == surface->nodes.items[t] ? to->votes + 1 : to->votes - 1;
        for (uint32_t corner = 0; corner < 3; corner++) {
            uint32_t vertex = surface->indices.items[3 * (size_t)t + corner];
            if (last_taker[vertex] != labels[t] + 1) {
                last_taker[vertex] = labels[t] + 1;
                gr_push(arena, &to->points, surface->positions.items[vertex]);
            }
        }
    }
    return groups;
}

static void add_child(gr_compilation *job, gr_shape shape, uint32_t node, gr_children *children) {
    gr_push(
        job->arena, children,
        (gr_compound_child){
            .shape = shape, .transform = gr_transform_identity(), .node = (int32_t)node, .track = GR_NONE});
}

static void add_hulls(gr_compilation *job, const group *groups, uint32_t count, uint32_t budget,
                      gr_children *children) {
    for (const group *g = groups; g < groups + count; g++) {
        if (g->points.count) {
            const gr_hull *hull = gr_make_hull(job->arena, g->points.items, g->points.count, budget);
            add_child(job, (gr_shape){.type = GR_SHAPE_HULL, .hull = hull}, g->node, children);
        }
    }
}

void gr_add_part_hulls(gr_compilation *job, const gr_joined_surface *surface, uint32_t budget,
                       gr_children *children) {
    gr_arena *scratch = gr_arena_scratch(job->arena);
    const uint32_t *labels = surface->nodes.items;
    uint32_t count = job->draft.model.node_count;
    uint32_t same = 0;
    while (same < surface->nodes.count && labels[same] == labels[0]) {
        same++;
    }
    if (same == surface->nodes.count) {
        uint32_t *pieces = gr_new(scratch, uint32_t, surface->nodes.count);
        uint32_t piece_count =
            gr_label_surface_pieces(scratch, surface, gr_number_surface_places(scratch, surface), pieces);
        labels = piece_count <= MAX_PIECES ? pieces : labels;
        count = piece_count <= MAX_PIECES ? piece_count : count;
    }
    add_hulls(job, gather_groups(scratch, surface, labels, count), count, budget, children);
    gr_arena_destroy(scratch);
}

// For each triangle, the nearest joint above its node, counted from 1.
static uint32_t *label_by_joint(gr_arena *arena, const gr_model *model, const gr_joined_surface *surface) {
    uint32_t *carriers = gr_new(arena, uint32_t, model->node_count);
    gr_find_carriers(model, carriers);
    uint32_t *labels = gr_new(arena, uint32_t, surface->nodes.count);
    for (uint32_t t = 0; t < surface->nodes.count; t++) {
        labels[t] = carriers[surface->nodes.items[t]];
    }
    return labels;
}

gr_joined_surface *gr_split_at_joints(gr_arena *arena, const gr_model *model,
                                      const gr_joined_surface *surface) {
    const uint32_t *labels = label_by_joint(arena, model, surface);
    gr_joined_surface *parts = gr_new(arena, gr_joined_surface, model->joint_count + 1);
    for (uint32_t i = 0; i <= model->joint_count; i++) {
        parts[i] = (gr_joined_surface){.arena = arena, .positions = surface->positions};
    }
    for (uint32_t t = 0; t < surface->nodes.count; t++) {
        gr_push(arena, &parts[labels[t]].nodes, surface->nodes.items[t]);
        for (uint32_t corner = 0; corner < 3; corner++) {
            gr_push(arena, &parts[labels[t]].indices, surface->indices.items[3 * (size_t)t + corner]);
        }
    }
    return parts;
}

gr_decomposition_goal gr_decomposition_goal_for(const gr_compilation *job, const gr_joined_surface *surface) {
    const gr_model_settings *settings = job->settings;
    float length = gr_largest(gr_aabb_size(gr_surface_bounds(surface)));
    return (gr_decomposition_goal){
        .tolerance = settings->hull_tolerance > 0.0f ? settings->hull_tolerance
                                                     : gr_max(DEFAULT_TOLERANCE * length, FLT_EPSILON),
        .most_hulls = settings->max_hulls,
        .most_vertices = settings->hull_vertices ? settings->hull_vertices : GR_MAX_HULL_VERTICES};
}

static void warn_of_stray(const gr_compilation *job, gr_decomposition_goal goal, gr_decomposition found) {
    const char *advice = "raise hull_tolerance, which is too fine for its size";
    if (found.count == goal.most_hulls) {
        advice = "raise max_hulls or hull_tolerance";
    } else if (job->settings->hull_vertices) {
        advice = "raise hull_vertices or hull_tolerance";
    }
    gr_report_warning(
        job->diagnostics, job->settings->location,
        "with %u hull%s, its collider stands up to %.3g m off it, and the tolerance is %.3g m; %s",
        found.count, found.count == 1 ? "" : "s", (double)found.stray, (double)goal.tolerance, advice);
}

void gr_add_decomposed_hulls(gr_compilation *job, const gr_joined_surface *surface,
                             gr_decomposition_goal goal, uint32_t most_for_a_joint, gr_children *children) {
    gr_arena *scratch = gr_arena_scratch(job->arena);
    const gr_joined_surface *parts = gr_split_at_joints(scratch, &job->draft.model, surface);
    for (uint32_t i = 0; i <= job->draft.model.joint_count; i++, goal.most_hulls = most_for_a_joint) {
        gr_decomposition found =
            parts[i].nodes.count ? gr_decompose(job->arena, &parts[i], goal) : (gr_decomposition){0};
        for (const gr_decomposed_hull *each = found.hulls; each && each < found.hulls + found.count; each++) {
            add_child(job, (gr_shape){.type = GR_SHAPE_HULL, .hull = each->hull}, each->node, children);
        }
        if (job->settings->collider == GR_COLLIDER_DECOMPOSE && found.stray > goal.tolerance) {
            warn_of_stray(job, goal, found);
        }
    }
    gr_arena_destroy(scratch);
}

static void add_authored_shape(gr_compilation *job, const gr_proxy *proxy, const gr_joined_surface *surface,
                               gr_children *children) {
    const gr_vec3 *points = surface->positions.items;
    uint32_t count = surface->positions.count;
    gr_shape shape;
    if (proxy->kind == GR_PROXY_BOX) {
        shape = (gr_shape){.type = GR_SHAPE_BOX,
                           .box = gr_solid_box(gr_bounding_obb(surface->arena, points, count))};
    } else if (proxy->kind == GR_PROXY_SPHERE) {
        shape =
            (gr_shape){.type = GR_SHAPE_SPHERE, .sphere = gr_solid_sphere(gr_bounding_sphere(points, count))};
    } else if (proxy->kind == GR_PROXY_CAPSULE) {
        gr_obb box = gr_bounding_obb(surface->arena, points, count);
        shape = (gr_shape){.type = GR_SHAPE_CAPSULE, .capsule = gr_fit_capsule(box, points, count)};
    } else {
        gr_add_part_hulls(job, surface, gr_hull_budget(job), children);
        return;
    }
    add_child(job, shape, proxy->owner, children);
}

// A node of several materials was set aside as several meshes in a row.
void gr_add_authored_shapes(gr_compilation *job, gr_children *children) {
    const gr_proxy *end = job->proxies.items + job->proxies.count;
    for (const gr_proxy *first = job->proxies.items, *next; first < end; first = next) {
        gr_joined_surface surface = {.arena = gr_arena_scratch(job->arena)};
        for (next = first; next < end && next->node == first->node; next++) {
            gr_add_to_surface(&surface, &next->mesh, gr_transform_identity(), next->owner);
        }
        if (first->kind != GR_PROXY_LEVEL) {
            add_authored_shape(job, first, &surface, children);
        }
        gr_arena_destroy(surface.arena);
    }
}
