// The stage that measures the nearest level: its boxes, its sphere and its hull.
#include "compile/compound.h"

#include "geometry/bounds/bounds.h"

bool gr_add_bounds(gr_compilation *job) {
    gr_model *model = &job->draft.model;
    job->surface = gr_join_parts(job->arena, model, GR_ROLES_ALL);
    gr_bounds bounds = gr_make_bounds(job->arena, job->surface.positions.items, job->surface.positions.count,
                                      gr_hull_budget(job));
    model->triangle_count = job->surface.nodes.count;
    model->aabb = bounds.aabb;
    model->sphere = bounds.sphere;
    model->obb = bounds.obb;
    model->hull = bounds.hull;
    return true;
}
