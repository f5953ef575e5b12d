// Leaves out what the model file's `omit` picks. Its selectors are a rig file's.
#include "compile/stages.h"

#include "geometry/mesh/mesh_edit.h"
#include "rig/segment/segment.h"

bool gr_omit_selection(gr_compilation *job) {
    gr_model *model = &job->draft.model;
    if (!job->settings->omit.count) {
        return true;
    }
    gr_arena *scratch = gr_arena_scratch(job->arena);
    gr_soup left;
    bool ok =
        gr_make_soup(scratch, model, &(gr_rig_hints){.omit = job->settings->omit}, &left, job->diagnostics);
    gr_lod *level = &model->lods[0];
    gr_mesh *meshes = gr_new(job->arena, gr_mesh, (size_t)model->mesh_count + level->part_count);
    model->meshes = memcpy(meshes, model->meshes, model->mesh_count * sizeof *meshes);
    job->emptied = gr_new(job->arena, bool, model->node_count);
    uint32_t kept = 0;
    // The triangles that are left are still in the order of their parts.
    for (uint32_t p = 0, next = 0; ok && p < level->part_count; p++) {
        gr_part part = level->parts[p];
        const gr_mesh *mesh = &meshes[part.mesh];
        GR_ARRAY(uint32_t) indices = {0};
        for (; next < left.triangle_count && left.triangles[next].part == p; next++) {
            for (size_t corner = 0; corner < 3; corner++) {
                gr_push(scratch, &indices, mesh->indices[3 * (size_t)left.triangles[next].index + corner]);
            }
        }
        model->triangle_count -= mesh->triangle_count - indices.count / 3;
        job->emptied[part.node] |= !indices.count;
        if (indices.count && indices.count / 3 < mesh->triangle_count) {
            part.mesh = model->mesh_count++;
            meshes[part.mesh] = gr_mesh_of_triangles(job->arena, mesh, indices.items, indices.count / 3);
        }
        level->parts[kept] = part;
        kept += indices.count > 0;
    }
    level->part_count = kept;
    gr_arena_destroy(scratch);
    return ok && (kept || gr_report_error(job->diagnostics, job->settings->omit.items[0].location,
                                          "this leaves no triangles; omit less"));
}
