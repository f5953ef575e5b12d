#include "formats/import/assimp_scene.h"

#include "compile/path.h"
#include "formats/gltf/gltf.h"
#include "formats/obj/tidy.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>

// Assimp knows the model by a plain name, so that neither its folder nor its spelling can change the result.
static const struct {
    const char *extension, *alias;
    gr_model_format format;
} formats[] = {{".obj", "model.obj", GR_FORMAT_OBJ},     {".fbx", "model.fbx", GR_FORMAT_FBX},
               {".dae", "model.dae", GR_FORMAT_COLLADA}, {".zae", "model.zae", GR_FORMAT_COLLADA},
               {".gltf", "model.gltf", GR_FORMAT_GLTF},  {".glb", "model.glb", GR_FORMAT_GLTF}};

typedef struct served_file {
    const char *name;
    gr_bytes bytes;
} served_file;

typedef struct server {
    gr_arena *arena;
    gr_files *files;
    const char *model;
    GR_ARRAY(served_file) served;
    const char *wanted;
    gr_error refusal; // the first file that was there but could not be read
    bool dropped_faces;
} server;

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

static void serve(server *self, const char *name, void *data, size_t size) {
    gr_push(self->arena, &self->served, (served_file){gr_arena_string(self->arena, name), {data, size}});
}

// Reads a file that the model refers to, such as a glTF's buffer.
static gr_status serve_wanted(void *context) {
    server *self = context;
    gr_strings found = gr_seek_file(
        self->files, gr_path_join(self->arena, gr_path_folder(self->arena, self->model), self->wanted));
    if (found.count != 1) {
        return GR_ERROR_NOT_FOUND;
    }
    gr_bytes bytes;
    gr_error error;
    if (gr_read_named_file(self->files, self->model, found.items[0], self->arena, &bytes, &error) != GR_OK) {
        return gr_fail(&self->refusal, error.status, "%s: %s", found.items[0], error.message);
    }
    serve(self, self->wanted, bytes.data, bytes.size);
    return GR_OK;
}

static struct aiFile *open_served(struct aiFileIO *io, const char *name, const char *mode) {
    server *self = (server *)(void *)io->UserData;
    self->wanted = strncmp(name, "./", 2) ? name : name + 2;
    uint32_t index = 0;
    while (index < self->served.count && strcmp(self->served.items[index].name, self->wanted) != 0) {
        index++;
    }
    // The guard keeps a failed allocation from jumping over Assimp's destructors.
    if (*mode != 'r' || (index == self->served.count &&
                         gr_arena_guard(self->arena, serve_wanted, self, &self->refusal) != GR_OK)) {
        return NULL;
    }
    open_file *file = gr_allocate(NULL, 1, sizeof *file);
    if (file) {
        file->file = (struct aiFile){
            .ReadProc = read_file, .TellProc = tell_file, .FileSizeProc = file_size, .SeekProc = seek_file};
        file->bytes = self->served.items[index].bytes;
    }
    return (struct aiFile *)file;
}

static void close_served(struct aiFileIO *io, struct aiFile *file) {
    (void)io;
    gr_release(NULL, file, 1, sizeof(open_file));
}

// Assimp drops a glTF's faces that have wild indices, and says so only in its log.
static void watch_log(const char *message, char *context) {
    server *self = (server *)(void *)context;
    self->dropped_faces |= strstr(message, "out-of-range indices") != NULL;
}

static void release_scene(void *scene) { aiReleaseImport(*(const struct aiScene **)scene); }

static const struct aiScene *run_assimp(server *self, const char *alias) {
    struct aiPropertyStore *properties = aiCreatePropertyStore();
    // Assimp 6 applies an FBX's axes and 5 does not. With this neither does, and the importer can.
    aiSetImportPropertyInteger(properties, "AI_CONFIG_IMPORT_FBX_IGNORE_UP_DIRECTION", 1);
    aiSetImportPropertyInteger(properties, AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, 1);
    aiSetImportPropertyInteger(properties, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    aiSetImportPropertyInteger(properties, AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, 1);
    struct aiFileIO io = {open_served, close_served, (char *)self};
    struct aiLogStream log = {watch_log, (char *)self};
    aiAttachLogStream(&log);
    const struct aiScene *scene = aiImportFileExWithProperties(alias, 0, &io, properties);
    aiDetachAllLogStreams();
    aiReleasePropertyStore(properties);
    return scene;
}

static bool holds(gr_bytes bytes, const char *sought, size_t size) {
    const uint8_t *end = bytes.data + bytes.size;
    for (const uint8_t *at = bytes.data; (at = memchr(at, *sought, (size_t)(end - at))); at++) {
        if (size <= (size_t)(end - at) && !memcmp(at, sought, size)) {
            return true;
        }
    }
    return false;
}

#define HOLDS(bytes, literal) holds(bytes, literal, sizeof(literal) - 1)
#define FBX_TEXT_CLAMPS(name) name "\", \"enum\", \"\", \"\",1"
#define FBX_BINARY_CLAMPS(name) name "S\4\0\0\0enumS\0\0\0\0S\0\0\0\0I\1"

// Assimp reads neither an FBX texture's wrap mode nor a Collada sampler's.
static bool hides_wrapping(gr_model_format format, gr_bytes bytes) {
    if (format == GR_FORMAT_FBX) {
        return HOLDS(bytes, FBX_TEXT_CLAMPS("WrapModeU")) || HOLDS(bytes, FBX_TEXT_CLAMPS("WrapModeV")) ||
               HOLDS(bytes, FBX_BINARY_CLAMPS("WrapModeU")) || HOLDS(bytes, FBX_BINARY_CLAMPS("WrapModeV"));
    }
    return format == GR_FORMAT_COLLADA &&
           (HOLDS(bytes, "CLAMP</wrap_") || HOLDS(bytes, "MIRROR</wrap_") || HOLDS(bytes, "BORDER</wrap_"));
}

// Reads the model itself, and mends or refuses what Assimp would misread.
static bool serve_model(server *self, gr_arena *arena, const char *alias, gr_assimp_scene *source,
                        gr_diagnostics *diagnostics) {
    gr_bytes bytes;
    gr_error error;
    if (gr_read_file(self->files, source->path, self->arena, &bytes, &error) != GR_OK) {
        return gr_report_error(diagnostics, gr_in_file(source->path), "%s", error.message);
    }
    static const char lfs_pointer[] = "version https://git-lfs";
    if (!strncmp((const char *)bytes.data, lfs_pointer, sizeof lfs_pointer - 1)) {
        return gr_report_error(diagnostics, gr_in_file(source->path),
                               "it is a Git LFS pointer, not the model; run git lfs pull");
    }
    if (bytes.size == 0) {
        return gr_report_error(diagnostics, gr_in_file(source->path),
                               "it is empty, so it has no triangles; export it again");
    }
    if (source->format != GR_FORMAT_OBJ) {
        bool readable = source->format != GR_FORMAT_GLTF || gr_screen_gltf(source->path, &bytes, diagnostics);
        source->hides_wrapping = hides_wrapping(source->format, bytes);
        serve(self, alias, bytes.data, bytes.size);
        return readable;
    }
    gr_tidy_obj tidy;
    if (!gr_tidy_obj_file(self->arena, self->files, source->path, bytes, &tidy, diagnostics)) {
        return false;
    }
    gr_arena_release(self->arena, bytes.data, bytes.size + 1, 1);
    serve(self, alias, tidy.geometry.data, tidy.geometry.size);
    serve(self, GR_TIDY_LIBRARY, tidy.materials.data, tidy.materials.size);
    for (uint32_t i = 0; i < tidy.libraries.count; i++) {
        gr_push(arena, &source->libraries, gr_arena_string(arena, tidy.libraries.items[i]));
    }
    for (uint32_t i = 0; i < tidy.maps.count; i++) {
        tidy.maps.items[i].path = gr_arena_string(arena, tidy.maps.items[i].path);
        gr_push(arena, &source->maps, tidy.maps.items[i]);
    }
    return true;
}

static bool check_outcome(const server *self, const gr_assimp_scene *source, gr_diagnostics *diagnostics) {
    gr_location location = gr_in_file(source->path);
    if (self->refusal.status != GR_OK) {
        return gr_report_error(diagnostics, location, "%s", self->refusal.message);
    }
    if (self->dropped_faces) {
        return gr_report_error(diagnostics, location,
                               "a face's vertex index is out of range; export it again");
    }
    if (!source->scene || !source->scene->mRootNode) {
        const char *cause = source->scene ? "it has no nodes" : aiGetErrorString();
        size_t size = strlen(cause);
        while (size && strchr(". \n", cause[size - 1])) {
            size--;
        }
        return gr_report_error(diagnostics, location, "Assimp cannot read it: %.*s; export it again",
                               (int)size, cause);
    }
    return true;
}

bool gr_load_assimp_scene(gr_arena *arena, gr_files *files, const char *path, gr_assimp_scene *source,
                          gr_diagnostics *diagnostics) {
    size_t kind = 0;
    while (kind < GR_COUNT(formats) && !gr_path_has_extension(path, formats[kind].extension)) {
        kind++;
    }
    if (kind == GR_COUNT(formats)) {
        return gr_report_error(
            diagnostics, gr_in_file(path),
            "this kind of file is not a model; export it as .obj, .fbx, .dae, .gltf or .glb");
    }
    *source = (gr_assimp_scene){.path = path, .format = formats[kind].format};
    const struct aiScene **owned = gr_new(arena, const struct aiScene *, 1);
    gr_arena_defer(arena, release_scene, (void *)owned);

    server self = {.arena = gr_arena_scratch(arena), .files = files, .model = path};
    bool loaded = serve_model(&self, arena, formats[kind].alias, source, diagnostics);
    if (loaded) {
        source->scene = *owned = run_assimp(&self, formats[kind].alias);
        loaded = check_outcome(&self, source, diagnostics);
    }
    gr_arena_destroy(self.arena);
    return loaded;
}
