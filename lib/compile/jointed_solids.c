// A model with joints that asks for a box, a sphere, a capsule or a hull gets one for each part that moves as
// one.
#include "asset/rules.h"
#include "compile/compound.h"
#include "geometry/bounds/bounds.h"

typedef struct rigid_part {
    GR_ARRAY(gr_vec3) points;
    uint32_t node; // any of its nodes
} rigid_part;

static gr_shape fit_solid(gr_compilation *job, gr_arena *scratch, const gr_vec3 *points, size_t count) {
    switch (job->settings->collider) {
    case GR_COLLIDER_BOX:
        return (gr_shape){GR_SHAPE_BOX, .box = gr_solid_box(gr_bounding_obb(scratch, points, count))};
    case GR_COLLIDER_SPHERE:
        return (gr_shape){GR_SHAPE_SPHERE, .sphere = gr_solid_sphere(gr_bounding_sphere(points, count))};
    case GR_COLLIDER_CAPSULE:
        return (gr_shape){GR_SHAPE_CAPSULE,
                          .capsule = gr_fit_capsule(gr_bounding_obb(scratch, points, count), points, count)};
    default:
        return (gr_shape){GR_SHAPE_HULL,
                          .hull = gr_make_hull(job->arena, points, count, gr_hull_budget(job))};
    }
}

void gr_add_jointed_solids(gr_compilation *job, const gr_joined_surface *surface, gr_children *children) {
    const gr_model *model = &job->draft.model;
    gr_arena *scratch = gr_arena_scratch(job->arena);
    uint32_t *carriers = gr_new(scratch, uint32_t, model->node_count);
    rigid_part *parts = gr_new(scratch, rigid_part, model->joint_count + 1);
    bool *taken = gr_new(scratch, bool, surface->positions.count);
    gr_find_carriers(model, carriers);
    for (uint32_t i = 0; i < surface->indices.count; i++) {
        uint32_t vertex = surface->indices.items[i];
        rigid_part *part = &parts[carriers[surface->nodes.items[i / 3]]];
        if (!taken[vertex]) {
            taken[vertex] = true;
            part->node = surface->nodes.items[i / 3];
            gr_push(scratch, &part->points, surface->positions.items[vertex]);
        }
    }
    for (const rigid_part *part = parts; part <= parts + model->joint_count; part++) {
        if (part->points.count > 0) {
            gr_shape shape = fit_solid(job, scratch, part->points.items, part->points.count);
            gr_push(job->arena, children,
                    (gr_compound_child){shape, gr_transform_identity(), (int32_t)part->node, GR_NONE});
        }
    }
    gr_arena_destroy(scratch);
}
