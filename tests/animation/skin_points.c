// skin-points PACK LEVEL CLIP TIME...
// For tests in Python: writes where the first model's vertices are at each time, as floats.
#include <grouser/pack.h>

#include "cli/os/os.h"
#include "compile/files.h"
#include "effects/skeleton/rest.h"

#include <stdio.h>
#include <stdlib.h>

static void write_points(gr_arena *arena, const gr_model *model, const gr_lod *lod, const gr_clip *clip,
                         float time) {
    const gr_skeleton *skeleton = model->skeleton;
    gr_bone_pose *poses = gr_new(arena, gr_bone_pose, skeleton->bone_count);
    gr_bone_matrix *bones = gr_new(arena, gr_bone_matrix, skeleton->bone_count);
    gr_bone_matrix *matrices = gr_new(arena, gr_bone_matrix, skeleton->binding_count);
    gr_rest_poses(skeleton, poses);
    gr_sample_clip(clip, time, poses);
    gr_place_bones(skeleton, poses, bones);
    gr_skinning_matrices(skeleton, bones, matrices);
    for (const gr_part *part = lod->parts; part < lod->parts + lod->part_count; part++) {
        gr_mesh mesh = model->meshes[part->mesh];
        if (mesh.weights[0]) {
            mesh = gr_in_bind_pose(arena, &mesh, gr_rest_skinning(arena, skeleton));
            gr_skin_mesh(&mesh, matrices, &mesh);
        }
        for (uint32_t v = 0; v < mesh.vertex_count; v++) {
            gr_vec3 point = gr_transform_point(part->transform, mesh.positions[v]);
            fwrite(&point, sizeof point, 1, stdout);
        }
    }
}

int main(int count, char **arguments) {
    gr_arena *arena = gr_arena_create(NULL);
    gr_files files = cli_files(arena);
    gr_bytes bytes;
    gr_pack *pack = NULL;
    const gr_model *model = NULL;
    int status = 1;
    bool loaded = count > 4 && gr_read_file(&files, arguments[1], arena, &bytes, NULL) == GR_OK &&
                  gr_pack_open(bytes.data, bytes.size, NULL, &pack, NULL) == GR_OK &&
                  gr_pack_load_model(pack, NULL, GR_LOAD_GEOMETRY, &model, NULL) == GR_OK && model->skeleton;
    for (uint32_t c = 0; loaded && c < model->skeleton->clip_count; c++) {
        const gr_clip *clip = &model->skeleton->clips[c];
        const gr_lod *lod = &model->lods[GR_MIN(strtoul(arguments[2], NULL, 10), model->lod_count - 1)];
        for (int i = 4; strcmp(clip->name, arguments[3]) == 0 && i < count; i++) {
            write_points(arena, model, lod, clip, strtof(arguments[i], NULL));
            status = 0;
        }
    }
    gr_pack_close(pack);
    gr_arena_destroy(arena);
    return status;
}
