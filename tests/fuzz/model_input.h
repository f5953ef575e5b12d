// A fuzzer's bytes as a model that lies among tests/fuzz/files. It is refused with an error, or gives sound
// meshes.
#pragma once

#include "formats/import/import.h"
#include "formats/scene_file/layout.h"
#include "tests/fuzz/yaml_input.h"

typedef struct fuzz_model {
    gr_arena *arena;
    const char *path;
    const uint8_t *data;
    size_t size;
} fuzz_model;

// As a layout, whatever was read has objects in order, and pieces that can be drafted or refused.
static inline void fuzz_split(gr_arena *arena, const gr_source *source) {
    gr_reader reader = fuzz_reader(arena);
    gr_mat3 upright = gr_mat3_diagonal(gr_splat(1.0f));
    gr_layout layout = gr_split_layout(arena, source, upright);
    for (uint32_t i = 0; i < layout.objects.count; i++) {
        fuzz_require(layout.objects.items[i].parent < (int32_t)i);
        gr_describe_object(&reader, source->path, &layout.objects.items[i], "object", NULL);
    }
    for (uint32_t i = 0; i < layout.pieces.count; i++) {
        gr_source piece = gr_source_of_piece(arena, &layout.pieces.items[i]);
        gr_draft_source(arena, &piece, upright, &(gr_model_settings){0}, &(gr_draft){0}, reader.diagnostics);
    }
}

static inline gr_status fuzz_import(void *context) {
    const fuzz_model *input = context;
    gr_arena *arena = input->arena;
    gr_reader reader = fuzz_reader(arena);
    gr_source source;
    gr_draft draft = {0};
    bool ok = gr_import_bytes(arena, reader.files, input->path, fuzz_text(arena, input->data, input->size),
                              &source, reader.diagnostics);
    if (ok) {
        fuzz_split(arena, &source);
    }
    ok = ok && gr_draft_source(arena, &source, gr_mat3_diagonal(gr_splat(1.0f)), &(gr_model_settings){0},
                               &draft, reader.diagnostics);
    fuzz_require(ok == !reader.diagnostics->errors);
    for (uint32_t m = 0; ok && m < draft.model.mesh_count; m++) {
        const gr_mesh *mesh = &draft.model.meshes[m];
        fuzz_require(mesh->material < draft.model.material_count);
        for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++) {
            uint32_t vertex = mesh->indices[i];
            fuzz_require(vertex < mesh->vertex_count && gr_finite3(mesh->positions[vertex]) &&
                         fabsf(gr_length(mesh->normals[vertex]) - 1.0f) < 0.01f);
        }
    }
    return GR_OK;
}

// A few bytes may fairly ask for millions of vertices. Refusing them is quick, and tries the way out as well.
static inline void *fuzz_allocate_little(void *user, size_t size, size_t alignment) {
    (void)user;
    return size > 1 << 24 ? NULL : aligned_alloc(alignment, (size + alignment - 1) / alignment * alignment);
}

static inline void fuzz_release(void *user, void *memory, size_t size) {
    (void)user;
    (void)size;
    free(memory);
}

static inline int fuzz_read_model(const char *path, const uint8_t *data, size_t size) {
    fuzz_model input = {gr_arena_create(&(gr_allocator){fuzz_allocate_little, fuzz_release, NULL}), path,
                        data, size};
    gr_arena_guard(input.arena, fuzz_import, &input, NULL);
    gr_arena_destroy(input.arena);
    return 0;
}
