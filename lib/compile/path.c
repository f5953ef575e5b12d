#include "compile/path.h"

#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

const char *gr_path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *gr_path_stem(gr_arena *arena, const char *path) {
    const char *name = gr_path_name(path);
    const char *dot = strrchr(name, '.');
    return dot && dot != name ? gr_arena_substring(arena, name, (size_t)(dot - name)) : name;
}

const char *gr_path_folder(gr_arena *arena, const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? gr_arena_substring(arena, path, GR_MAX((size_t)(slash - path), 1)) : ".";
}

bool gr_path_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(gr_path_name(path), '.');
    return dot && strcasecmp(dot, extension) == 0;
}

const char *gr_path_join(gr_arena *arena, const char *folder, const char *path) {
    char *tail = gr_arena_string(arena, path);
    for (char *slash = strchr(tail, '\\'); slash; slash = strchr(slash, '\\')) {
        *slash = '/';
    }
    while (strncmp(tail, "./", 2) == 0) {
        tail += 1 + strspn(tail + 1, "/");
    }
    if (tail[0] == '/' || !folder[0] || strcmp(folder, ".") == 0) {
        return tail;
    }
    return gr_arena_format(arena, "%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", tail);
}

const char *gr_path_between(gr_arena *arena, const char *folder, const char *path) {
    const char *from = gr_path_join(arena, folder, "");
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == path[i]; i++) {
        if (from[i] == '/') {
            shared = i + 1;
        }
    }
    gr_text way = {.arena = arena};
    for (const char *rest = strchr(from + shared, '/'); rest; rest = strchr(rest + 1, '/')) {
        gr_text_add(&way, "../");
    }
    gr_text_add(&way, path + shared);
    return way.data;
}

const char *gr_path_from_uri(gr_arena *arena, const char *uri) {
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
