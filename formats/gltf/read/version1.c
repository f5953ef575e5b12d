// glTF 1.0 is another format under the same name. Assimp converts it to 2.0, with its reads going through
// gr_files.
#include "formats/gltf/read/read.h"

#include <assimp/cexport.h>
#include <assimp/cfileio.h>
#include <assimp/cimport.h>

typedef struct converter {
    gr_model_reader *reader;
    const char *alias; // by which Assimp knows the model, so that its folder cannot change the result
    gr_bytes model;
    const char *wanted;
    struct open_file *opened;
    const struct aiScene *scene;
    const struct aiExportDataBlob *blob;
} converter;

typedef struct open_file {
    struct aiFile file;
    gr_bytes bytes;
    size_t position;
} open_file;

static open_file *opened(struct aiFile *file) { return (open_file *)file; }
static size_t tell_file(struct aiFile *file) { return opened(file)->position; }
static size_t file_size(struct aiFile *file) { return opened(file)->bytes.size; }

static size_t read_file(struct aiFile *file, char *buffer, size_t size, size_t count) {
    open_file *self = opened(file);
    count = size ? GR_MIN(count, (self->bytes.size - self->position) / size) : 0;
    memcpy(buffer, self->bytes.data + self->position, size * count);
    self->position += size * count;
    return count;
}

static enum aiReturn seek_file(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    open_file *self = opened(file);
    size_t base = origin == aiOrigin_END ? self->bytes.size : origin == aiOrigin_CUR ? self->position : 0;
    if (base + offset > self->bytes.size) {
        return aiReturn_FAILURE;
    }
    self->position = base + offset;
    return aiReturn_SUCCESS;
}

static gr_status open_wanted(void *context) {
    converter *self = context;
    gr_bytes bytes =
        strcmp(self->wanted, self->alias) ? gr_read_gltf_buffer(self->reader, self->wanted) : self->model;
    open_file file = {
        {.ReadProc = read_file, .TellProc = tell_file, .FileSizeProc = file_size, .SeekProc = seek_file},
        bytes,
        0};
    self->opened = gr_copy(self->reader->arena, open_file, &file, 1);
    return bytes.data ? GR_OK : GR_ERROR_NOT_FOUND;
}

// The guard keeps a failed allocation from jumping over Assimp's destructors.
static struct aiFile *open_named(struct aiFileIO *io, const char *name, const char *mode) {
    converter *self = (converter *)(void *)io->UserData;
    self->wanted = strncmp(name, "./", 2) ? name : name + 2;
    bool ok = *mode == 'r' && gr_arena_guard(self->reader->arena, open_wanted, self, NULL) == GR_OK;
    return ok ? &self->opened->file : NULL;
}

static void close_named(struct aiFileIO *io, struct aiFile *file) {
    (void)io;
    (void)file;
}

static void release(void *context) {
    const converter *self = context;
    aiReleaseExportBlob(self->blob);
    aiReleaseImport(self->scene);
}

gr_bytes gr_convert_gltf1(gr_model_reader *reader, gr_bytes file, bool binary) {
    converter *self = gr_new(reader->arena, converter, 1);
    *self = (converter){.reader = reader, .alias = binary ? "model.glb" : "model.gltf", .model = file};
    gr_arena_defer(reader->arena, release, self);
    struct aiFileIO io = {open_named, close_named, (char *)self};
    self->scene = aiImportFileEx(self->alias, 0, &io);
    self->blob = self->scene ? aiExportSceneToBlob(self->scene, "glb2", 0) : NULL;
    if (!self->blob) {
        gr_refuse(reader, "it is not glTF 2.0, and Assimp cannot read it as 1.0 (%s); export it as glTF 2.0",
                  aiGetErrorString());
    }
    return self->blob ? (gr_bytes){self->blob->data, self->blob->size} : (gr_bytes){0};
}
