// A model with joints that asks for a box, a sphere, a capsule or a hull gets one for each part that moves as
// one.
#include "compile/compound.h"
#include "geometry/bounds/bounds.h"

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
    const gr_joined_surface *parts = gr_split_at_joints(scratch, model, surface);
    for (const gr_joined_surface *part = parts; part <= parts + model->joint_count; part++) {
        gr_vec3 *points = gr_new(scratch, gr_vec3, part->indices.count);
        for (uint32_t i = 0; i < part->indices.count; i++) {
            points[i] = gr_surface_corner(part, i / 3, i % 3);
        }
        if (part->indices.count > 0) {
            gr_push(job->arena, children,
                    (gr_compound_child){fit_solid(job, scratch, points, part->indices.count),
                                        gr_transform_identity(), (int32_t)part->nodes.items[0], GR_NONE});
        }
    }
    gr_arena_destroy(scratch);
}
