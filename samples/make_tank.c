// Writes one of our own tanks, or a prop that goes with them, as OBJ, with its MTL and PNG files beside it.
#include "tank.h"

#include <stb_image_write.h>

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_TRIANGLES = 10000000 };

typedef struct job {
    gr_arena *arena;
    tank_plan plan;
    const char *prop; // in place of a tank, or NULL
    const char *path;
} job;

// The files are named <folder><stem>.obj, <folder><stem>.mtl and <folder><stem>-<texture>.png.
typedef struct tank_files {
    gr_arena *arena;
    const gr_model *model;
    const char *folder, *stem;
} tank_files;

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

static void write_obj(FILE *file, const tank_files *files) {
    const gr_model *model = files->model;
    fprintf(file, "mtllib %s.mtl\n", files->stem);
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

static void write_mtl(FILE *file, const tank_files *files) {
    for (uint32_t i = 0; i < files->model->material_count; i++) {
        const gr_material *material = &files->model->materials[i];
        fprintf(file, "newmtl %s\nKd %g %g %g\nPr %g\n", material->name, (double)material->base_color.x,
                (double)material->base_color.y, (double)material->base_color.z, (double)material->roughness);
        int32_t texture = material->textures[GR_SLOT_BASE_COLOR];
        if (texture != GR_NONE) {
            fprintf(file, "map_Kd %s-%s.png\n", files->stem, files->model->textures[texture].name);
        }
    }
}

static gr_status cannot_write(const char *path) {
    fprintf(stderr, "%s: error: cannot write it: %s\n", path, strerror(errno));
    return GR_ERROR_IO;
}

static gr_status write_text(const tank_files *files, const char *extension,
                            void (*write)(FILE *, const tank_files *)) {
    const char *path = gr_arena_format(files->arena, "%s%s.%s", files->folder, files->stem, extension);
    FILE *file = fopen(path, "w");
    if (!file) {
        return cannot_write(path);
    }
    write(file, files);
    bool failed = ferror(file) != 0;
    return fclose(file) != 0 || failed ? cannot_write(path) : GR_OK;
}

static gr_status run(void *context) {
    const job *wanted = context;
    tank made = {.model = wanted->prop ? tank_make_prop(wanted->arena, wanted->prop)
                                       : tank_make(wanted->arena, wanted->plan).model};
    const char *slash = strrchr(wanted->path, '/');
    const char *name = slash ? slash + 1 : wanted->path;
    tank_files files = {wanted->arena, &made.model,
                        gr_arena_substring(wanted->arena, wanted->path, (size_t)(name - wanted->path)),
                        gr_arena_substring(wanted->arena, name, strlen(name) - strlen(".obj"))};
    for (uint32_t i = 0; i < made.model.texture_count; i++) {
        const gr_texture *texture = &made.model.textures[i];
        const char *path =
            gr_arena_format(files.arena, "%s%s-%s.png", files.folder, files.stem, texture->name);
        if (!stbi_write_png(path, (int)texture->width, (int)texture->height, 4, texture->data, 0)) {
            return cannot_write(path);
        }
    }
    GR_TRY(write_text(&files, "mtl", write_mtl));
    return write_text(&files, "obj", write_obj);
}

static bool read_number(const char *text, uint64_t most, uint64_t *number) {
    char *end = NULL;
    *number = strtoull(text, &end, 10);
    return text[0] >= '0' && text[0] <= '9' && *end == '\0' && *number <= most;
}

static bool read_arguments(int count, char **arguments, job *wanted) {
    uint64_t seed = 1;
    uint64_t triangles = 0;
    if (count < 2 || count > 5 || (count > 3 && !read_number(arguments[3], UINT32_MAX, &seed)) ||
        (count > 4 && !read_number(arguments[4], MAX_TRIANGLES, &triangles))) {
        return false;
    }
    wanted->path = arguments[1];
    wanted->plan = tank_sample_plan();
    bool known = count == 2 || strcmp(arguments[2], "sample") == 0;
    for (tank_kind kind = 0; !known && kind < TANK_ALL_KINDS; kind++) {
        known = strcmp(arguments[2], tank_kind_name(kind)) == 0;
        wanted->plan = tank_seeded_plan(kind, seed);
    }
    for (size_t i = 0; !known && tank_prop_name(i); i++) {
        known = strcmp(arguments[2], tank_prop_name(i)) == 0;
        wanted->prop = known ? arguments[2] : NULL;
    }
    wanted->plan.triangles = (uint32_t)triangles;
    const char *extension = strrchr(wanted->path, '.');
    return known && extension && strcmp(extension, ".obj") == 0;
}

int main(int count, char **arguments) {
    job wanted = {0};
    if (!read_arguments(count, arguments, &wanted)) {
        fprintf(stderr, "usage: make-tank FILE.obj [KIND [SEED [TRIANGLES]]]\nKIND is one of: sample");
        for (tank_kind kind = 0; kind < TANK_ALL_KINDS; kind++) {
            fprintf(stderr, " %s", tank_kind_name(kind));
        }
        for (size_t i = 0; tank_prop_name(i); i++) {
            fprintf(stderr, " %s", tank_prop_name(i));
        }
        fprintf(stderr, "\nTRIANGLES is at most %d.\n", MAX_TRIANGLES);
        return 2;
    }
    wanted.arena = gr_arena_create(NULL);
    gr_status status = wanted.arena ? gr_arena_guard(wanted.arena, run, &wanted, NULL) : GR_ERROR_MEMORY;
    if (status == GR_ERROR_MEMORY) {
        fprintf(stderr, "error: out of memory; ask for fewer triangles\n");
    }
    gr_arena_destroy(wanted.arena);
    return status == GR_OK ? 0 : 1;
}
