// Looks for the file of an image that a material names.
#include "compile/stages.h"

#include "compile/path.h"

#include <ctype.h>
#include <stdlib.h>

typedef struct seeker {
    gr_arena *arena;
    gr_files *files;
    gr_image_search search;
} seeker;

// glTF and Collada write a path as a URI.
static const char *decode_uri(gr_arena *arena, const char *uri) {
    uri += strncmp(uri, "file://", 7) ? 0 : 7;
    char *path = gr_arena_string(arena, uri);
    char *out = path;
    for (const char *in = uri; *in; in++) {
        if (in[0] == '%' && isxdigit((unsigned char)in[1]) && isxdigit((unsigned char)in[2])) {
            *out++ = (char)strtol((const char[]){in[1], in[2], 0}, NULL, 16);
            in += 2;
        } else {
            *out++ = *in;
        }
    }
    *out = 0;
    return path;
}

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
    bool same = gr_read_file(self->files, first, scratch, &a, NULL) == GR_OK &&
                gr_read_file(self->files, second, scratch, &b, NULL) == GR_OK && a.size == b.size &&
                !memcmp(a.data, b.data, a.size);
    gr_arena_destroy(scratch);
    return same;
}

static void seek(seeker *self, const char *folder, const char *relative) {
    const char *path = gr_path_join(self->arena, folder, relative);
    add_once(self->arena, &self->search.folders, gr_path_folder(self->arena, path));
    gr_strings matches = gr_seek_file(self->files, path);
    gr_strings *found = &self->search.found;
    for (uint32_t i = 0; i < matches.count; i++) {
        if (!found->count || !same_content(self, found->items[0], matches.items[i])) {
            gr_push(self->arena, found, matches.items[i]);
        }
    }
}

static void seek_spelling(seeker *self, const gr_image_source *image, const char *path,
                          gr_strings more_folders) {
    gr_arena *arena = self->arena;
    const char *home = gr_path_folder(arena, image->model);
    gr_strings folders = {0};
    for (uint32_t i = 0; i < image->folders.count; i++) {
        add_once(arena, &folders, image->folders.items[i]);
    }
    add_once(arena, &folders, home);

    bool rooted = path[0] == '/' || path[0] == '\\' || strchr(path, ':');
    const char *name = gr_path_name(gr_path_join(arena, ".", path));
    for (uint32_t i = 0; !rooted && !self->search.found.count && i < folders.count; i++) {
        seek(self, folders.items[i], path);
    }
    if (self->search.found.count) {
        return;
    }
    add_once(arena, &folders, gr_path_join(arena, home, "textures"));
    add_once(arena, &folders, gr_path_join(arena, home, "../textures"));
    for (uint32_t i = 0; i < more_folders.count; i++) {
        add_once(arena, &folders, more_folders.items[i]);
    }
    for (uint32_t i = 0; i < folders.count; i++) {
        seek(self, folders.items[i], name);
    }
    if (!self->search.found.count && path[0] == '/') {
        seek(self, home, path);
    }
}

gr_image_search gr_find_image(gr_arena *arena, gr_files *files, const gr_image_source *image,
                              gr_strings more_folders) {
    seeker self = {.arena = arena, .files = files};
    if (image->exact) {
        seek(&self, ".", image->path);
        return self.search;
    }
    const char *path = image->path;
    size_t size = strlen(path);
    if (size > 2 && path[0] == '"' && path[size - 1] == '"') {
        path = gr_arena_substring(arena, path + 1, size - 2);
    }
    const char *decoded = decode_uri(arena, path);
    seek_spelling(&self, image, decoded, more_folders);
    if (!self.search.found.count && strcmp(decoded, path) != 0) {
        seek_spelling(&self, image, path, more_folders);
    }
    return self.search;
}
