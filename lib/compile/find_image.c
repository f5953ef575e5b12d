// Finds the file of an image that a material names, by a path that is often of the artist's machine.
//
// It is sought first by that path, from the model. Then by the path's end, from "hull/diffuse.png" down to
// the name alone: beside the model, where exporters put textures, and in `textures.search`. Last by its
// absolute path. Letter case is ignored throughout.
#include "compile/stages.h"

#include "base/text.h"
#include "compile/path.h"

// The longest end of a path that is sought, in folders before the name.
enum { MOST_FOLDERS_KEPT = 3 };

typedef struct seeker {
    gr_arena *arena;
    gr_files *files;
    const char *model;    // whose bound applies; NULL if the user named the image
    gr_strings found;     // more than one only if their contents differ
    gr_strings looked_in; // for the message if it is missing
    bool guessed;         // it is not where its path says
} seeker;

typedef struct claim {
    const char *reference;
    bool guessed;
} claim;

typedef struct gr_image_claims {
    gr_name_map files; // by their real paths
    GR_ARRAY(claim) claims;
} gr_image_claims;

static void add_once(gr_arena *arena, gr_strings *list, const char *text) {
    for (uint32_t i = 0; i < list->count; i++) {
        if (!strcmp(list->items[i], text)) {
            return;
        }
    }
    gr_push(arena, list, text);
}

static bool same_content(const seeker *self, const char *first, const char *second) {
    gr_arena *scratch = gr_arena_scratch(self->arena);
    gr_bytes a;
    gr_bytes b;
    bool same = gr_read_named_file(self->files, self->model, first, scratch, &a, NULL) == GR_OK &&
                gr_read_named_file(self->files, self->model, second, scratch, &b, NULL) == GR_OK &&
                a.size == b.size && !memcmp(a.data, b.data, a.size);
    gr_arena_destroy(scratch);
    return same;
}

static void seek(seeker *self, const char *folder, const char *relative) {
    gr_strings matches = gr_seek_file(self->files, gr_path_join(self->arena, folder, relative));
    for (uint32_t i = 0; i < matches.count; i++) {
        if (!self->found.count || !same_content(self, self->found.items[0], matches.items[i])) {
            gr_push(self->arena, &self->found, matches.items[i]);
        }
    }
}

static void seek_as_written(seeker *self, const char *folder, const char *path) {
    add_once(self->arena, &self->looked_in,
             gr_path_folder(self->arena, gr_path_join(self->arena, folder, path)));
    self->guessed = false;
    seek(self, folder, path);
}

// The ends of a path that could lie below another folder, the name first.
static gr_strings ends_of(gr_arena *arena, const char *path) {
    gr_strings ends = {0};
    const char *end = gr_path_name(path);
    gr_push(arena, &ends, end);
    while (end > path && ends.count <= MOST_FOLDERS_KEPT) {
        const char *slash = --end;
        while (end > path && end[-1] != '/') {
            end--;
        }
        size_t length = (size_t)(slash - end);
        if (length > 0 && (slash[-1] == '.' || slash[-1] == ':')) {
            break;
        }
        if (length > 0) {
            gr_push(arena, &ends, end);
        }
    }
    return ends;
}

static void seek_by_end(seeker *self, gr_strings folders, const char *path) {
    self->guessed = true;
    for (uint32_t i = 0; i < folders.count; i++) {
        add_once(self->arena, &self->looked_in, folders.items[i]);
    }
    gr_strings ends = ends_of(self->arena, gr_path_join(self->arena, ".", path));
    while (ends.count-- > 0 && !self->found.count) {
        for (uint32_t i = 0; i < folders.count; i++) {
            seek(self, folders.items[i], ends.items[ends.count]);
        }
    }
}

static void seek_spelling(seeker *self, const gr_image_source *image, const char *path) {
    gr_arena *arena = self->arena;
    const char *home = gr_path_folder(arena, image->model);
    gr_strings folders = {0};
    for (uint32_t i = 0; i < image->folders.count; i++) {
        add_once(arena, &folders, image->folders.items[i]);
    }
    add_once(arena, &folders, home);

    bool rooted = path[0] == '/' || path[0] == '\\' || strchr(path, ':');
    for (uint32_t i = 0; !rooted && !self->found.count && i < folders.count; i++) {
        seek_as_written(self, folders.items[i], path);
    }
    if (self->found.count) {
        return;
    }
    add_once(arena, &folders, gr_path_join(arena, home, "textures"));
    add_once(arena, &folders, gr_path_join(arena, home, "../textures"));
    for (uint32_t i = 0; i < self->files->search.count; i++) {
        add_once(arena, &folders, self->files->search.items[i]);
    }
    seek_by_end(self, folders, path);
    if (!self->found.count && path[0] == '/') {
        seek_as_written(self, home, path);
    }
}

static void seek_image(seeker *self, const gr_image_source *image) {
    if (image->exact) {
        seek_as_written(self, ".", image->path);
        return;
    }
    const char *path = image->path;
    size_t size = strlen(path);
    if (size > 2 && path[0] == '"' && path[size - 1] == '"') {
        path = gr_arena_substring(self->arena, path + 1, size - 2);
    }
    const char *decoded = gr_path_from_uri(self->arena, path);
    seek_spelling(self, image, decoded);
    if (!self->found.count && strcmp(decoded, path) != 0) {
        seek_spelling(self, image, path);
    }
}

static bool same_reference(const seeker *self, const char *a, const char *b) {
    gr_arena *arena = self->arena;
    const gr_disk *disk = self->files->disk;
    return !strcmp(disk->fold_case(arena, gr_path_join(arena, ".", a)),
                   disk->fold_case(arena, gr_path_join(arena, ".", b)));
}

// hull/diffuse.png and track/diffuse.png are two images, even if only one diffuse.png came with the model.
static void claim_file(gr_compilation *job, const seeker *self, const gr_image_source *image,
                       gr_diagnostics *diagnostics) {
    if (!job->image_claims) {
        job->image_claims = gr_new(job->arena, gr_image_claims, 1);
        job->image_claims->files.arena = job->arena;
    }
    gr_image_claims *all = job->image_claims;
    const char *file = self->found.items[0];
    const char *real = job->files->disk->real_path(job->arena, file);
    int32_t known = gr_name_map_add(&all->files, real ? real : file, all->claims.count);
    if (known == GR_NONE) {
        gr_push(job->arena, &all->claims, (claim){image->path, self->guessed});
        return;
    }
    const claim *first = &all->claims.items[known];
    if ((first->guessed || self->guessed) && !same_reference(self, first->reference, image->path)) {
        gr_warn(diagnostics, GR_WARNING_MISSING_TEXTURES, gr_in_file(image->model),
                "the textures '%s' and '%s' both became %s; put each in a folder named as in its path, or "
                "choose under materials",
                first->reference, image->path, file);
    }
}

static void report_missing(const seeker *self, const gr_image_source *image, gr_diagnostics *diagnostics) {
    gr_text folders = {.arena = self->arena};
    for (uint32_t i = 0; i < self->looked_in.count; i++) {
        gr_text_format(&folders, "%s%s", i ? ", " : "", self->looked_in.items[i]);
    }
    const char *message = gr_arena_format(self->arena, "the texture '%s' is missing (looked in %s)",
                                          image->path, gr_text_string(&folders));
    if (image->exact) {
        gr_report_error(diagnostics, gr_in_file(image->model), "%s; correct its path", message);
    } else {
        gr_warn(diagnostics, GR_WARNING_MISSING_TEXTURES, gr_in_file(image->model),
                "%s; put it there, or add its folder to textures.search", message);
    }
}

gr_status gr_fetch_image(gr_compilation *job, gr_arena *arena, const gr_image_source *image,
                         gr_image_file *file, gr_diagnostics *diagnostics) {
    *file = (gr_image_file){image->model, image->data, image->size};
    if (image->data) {
        return GR_OK;
    }
    seeker self = {.arena = arena, .files = job->files, .model = image->exact ? NULL : image->model};
    seek_image(&self, image);
    if (self.found.count == 0) {
        report_missing(&self, image, diagnostics);
        return GR_ERROR_NOT_FOUND;
    }
    const char *path = self.found.items[0];
    gr_bytes bytes;
    gr_error error;
    if (gr_read_named_file(job->files, self.model, path, arena, &bytes, &error) != GR_OK) {
        gr_report_error(diagnostics, gr_in_file(path), "%s", error.message);
        return GR_ERROR_IO;
    }
    if (self.found.count > 1) {
        gr_report_error(diagnostics, gr_in_file(image->model),
                        "both %s and %s could be the texture '%s'; remove one, or choose under materials",
                        path, self.found.items[1], image->path);
        return GR_ERROR_INPUT;
    }
    if (!image->exact) {
        claim_file(job, &self, image, diagnostics);
    }
    *file = (gr_image_file){path, bytes.data, bytes.size};
    return GR_OK;
}
