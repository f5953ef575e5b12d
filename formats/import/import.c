#include "formats/import/import.h"

#include "compile/path.h"
#include "formats/image/image.h"
#include "formats/import/reader.h"

static const struct {
    const char *extension;
    gr_format_function *read;
} formats[] = {{".obj", gr_read_obj},     {".fbx", gr_read_fbx},   {".dae", gr_read_collada},
               {".zae", gr_read_collada}, {".gltf", gr_read_gltf}, {".glb", gr_read_gltf}};

static gr_format_function *find_format(const char *path, gr_diagnostics *diagnostics) {
    for (size_t i = 0; i < GR_COUNT(formats); i++) {
        if (gr_path_has_extension(path, formats[i].extension)) {
            return formats[i].read;
        }
    }
    gr_report_error(diagnostics, gr_in_file(path),
                    "this kind of file is not a model; export it as .obj, .fbx, .dae, .gltf or .glb");
    return NULL;
}

bool gr_import_bytes(gr_arena *arena, gr_files *files, const char *path, gr_bytes bytes, gr_source *source,
                     gr_diagnostics *diagnostics) {
    *source = (gr_source){.path = path, .to_metres = gr_affine_identity()};
    gr_model_reader reader = {.arena = arena,
                              .files = files,
                              .diagnostics = diagnostics,
                              .source = source,
                              .default_material = GR_NONE};
    gr_format_function *read = find_format(path, diagnostics);
    if (!read) {
        return false;
    }
    if (gr_starts_with(bytes, "version https://git-lfs")) {
        return gr_refuse(&reader, "it is a Git LFS pointer, not the model; run git lfs pull");
    }
    if (bytes.size == 0) {
        return gr_refuse(&reader, "it is empty, so it has no triangles; export it again");
    }
    read(&reader, bytes);
    return !reader.failed;
}

bool gr_import_model(gr_arena *arena, gr_files *files, const char *path, gr_source *source,
                     gr_diagnostics *diagnostics) {
    gr_bytes bytes;
    gr_error error;
    if (!find_format(path, diagnostics)) {
        return false;
    }
    if (gr_read_file(files, path, arena, &bytes, &error) != GR_OK) {
        return gr_report_error(diagnostics, gr_in_file(path), "%s", error.message);
    }
    return gr_import_bytes(arena, files, path, bytes, source, diagnostics);
}

const gr_decoders gr_all_decoders = {gr_import_model, gr_decode_image};
