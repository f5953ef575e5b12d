#include "files.h"

#include <stb_image_write.h>

#include <errno.h>

typedef struct named_model {
    const gr_model *model;
    const char *materials; // the stem of its MTL and PNG files
} named_model;

static void write_mesh(FILE *file, const gr_mesh *mesh, uint32_t first) {
    const gr_vec2 *uvs = mesh->uvs[mesh->uvs[1] != NULL]; // OBJ holds one set
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        gr_vec3 position = mesh->positions[i];
        gr_vec3 normal = mesh->normals[i];
        // OBJ counts V from the bottom of the image.
        fprintf(file, "v %.5f %.5f %.5f\nvt %.5f %.5f\nvn %.4f %.4f %.4f\n", (double)position.x,
                (double)position.y, (double)position.z, (double)uvs[i].x, 1.0 - (double)uvs[i].y,
                (double)normal.x, (double)normal.y, (double)normal.z);
    }
    for (uint32_t i = 0; i < 3 * mesh->triangle_count; i++) {
        uint32_t index = first + mesh->indices[i];
        fprintf(file, "%s %u/%u/%u%s", i % 3 == 0 ? "f" : "", index, index, index, i % 3 == 2 ? "\n" : "");
    }
}

static void write_obj(FILE *file, const void *contents) {
    const named_model *named = contents;
    const gr_model *model = named->model;
    fprintf(file, "mtllib %s.mtl\n", named->materials);
    uint32_t first = 1;
    for (uint32_t node = 1; node < model->node_count; node++) {
        fprintf(file, "o %s\n", model->nodes[node].name);
        for (uint32_t i = 0; i < model->lods[0].part_count; i++) {
            const gr_mesh *mesh = &model->meshes[model->lods[0].parts[i].mesh];
            if (model->lods[0].parts[i].node == node) {
                fprintf(file, "usemtl %s\n", model->materials[mesh->material].name);
                write_mesh(file, mesh, first);
                first += mesh->vertex_count;
            }
        }
    }
}

static void write_mtl(FILE *file, const void *contents) {
    const named_model *named = contents;
    for (uint32_t i = 0; i < named->model->material_count; i++) {
        const gr_material *material = &named->model->materials[i];
        fprintf(file, "newmtl %s\nKd %g %g %g\nPr %g\n", material->name, (double)material->base_color.x,
                (double)material->base_color.y, (double)material->base_color.z, (double)material->roughness);
        int32_t texture = material->textures[GR_SLOT_BASE_COLOR];
        if (texture != GR_NONE) {
            fprintf(file, "map_Kd %s-%s.png\n", named->materials, named->model->textures[texture].name);
        }
    }
}

static gr_status cannot_write(const char *path) {
    fprintf(stderr, "%s: error: cannot write it: %s\n", path, strerror(errno));
    return GR_ERROR_IO;
}

gr_status sample_write_file(sample_folder folder, const char *name, void (*write)(FILE *, const void *),
                            const void *contents) {
    const char *path = gr_arena_format(folder.arena, "%s%s", folder.path, name);
    FILE *file = fopen(path, "wb");
    if (!file) {
        return cannot_write(path);
    }
    write(file, contents);
    bool failed = ferror(file) != 0;
    return fclose(file) != 0 || failed ? cannot_write(path) : GR_OK;
}

gr_status sample_write_png(sample_folder folder, const char *name, const gr_texture *texture) {
    const char *path = gr_arena_format(folder.arena, "%s%s.png", folder.path, name);
    bool written = stbi_write_png(path, (int)texture->width, (int)texture->height, 4, texture->data, 0);
    return written ? GR_OK : cannot_write(path);
}

gr_status sample_write_materials(sample_folder folder, const char *stem, const gr_model *model) {
    for (const gr_texture *texture = model->textures; texture < model->textures + model->texture_count;
         texture++) {
        GR_TRY(
            sample_write_png(folder, gr_arena_format(folder.arena, "%s-%s", stem, texture->name), texture));
    }
    return sample_write_file(folder, gr_arena_format(folder.arena, "%s.mtl", stem), write_mtl,
                             &(named_model){model, stem});
}

gr_status sample_write_obj(sample_folder folder, const char *stem, const char *materials,
                           const gr_model *model) {
    return sample_write_file(folder, gr_arena_format(folder.arena, "%s.obj", stem), write_obj,
                             &(named_model){model, materials});
}
