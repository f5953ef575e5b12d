// The files that a scene takes in whole: scripts and images.
#include "compile/path.h"
#include "compile/texture/texture.h"
#include "formats/image/image.h"
#include "formats/scene_file/builder.h"
#include "formats/yaml/trail.h"

enum { SCENE_TEXTURE_SIZE = 4096, WEIGHT_TEXTURE_SIZE = 2048, MAX_SCRIPT_SIZE = 4 << 20 };

// kit/../guard.lua is guard.lua.
static const char *without_detours(gr_arena *arena, const char *path) {
    char *name = gr_arena_string(arena, path);
    for (char *up = strstr(name, "/../"); up; up = strstr(up, "/../")) {
        char *folder = up;
        while (folder > name && folder[-1] != '/') {
            folder--;
        }
        if (strncmp(folder, "../", 3) == 0) {
            up++;
        } else {
            memmove(folder, up + 4, strlen(up + 4) + 1);
            up = name;
        }
    }
    return name;
}

// The path without the scene's folder, so that a pack is the same wherever it is built.
static const char *name_within(gr_arena *arena, const gr_scene_builder *builder, const char *path) {
    size_t length = strlen(builder->folder);
    if (strncmp(path, builder->folder, length) == 0 && path[length] == '/') {
        return without_detours(arena, path + length + 1);
    }
    return path[0] == '/' ? gr_path_name(path) : without_detours(arena, path);
}

static const char *load_script(gr_reader *reader, const char *path, gr_location from) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    gr_bytes bytes;
    gr_error error;
    if (gr_read_file(reader->files, path, reader->arena, &bytes, &error) != GR_OK) {
        gr_report_unread(reader, from, path, &error);
        return NULL;
    }
    const char *text = (const char *)bytes.data;
    if (bytes.size > MAX_SCRIPT_SIZE) {
        gr_report_error(reader->diagnostics, from, "%s is past the limit of %d MiB for a script; split it",
                        path, MAX_SCRIPT_SIZE >> 20);
        return NULL;
    }
    if (strlen(text) != bytes.size) {
        gr_report_error(reader->diagnostics, from, "%s is UTF-16 or compiled; save its source as UTF-8",
                        path);
        return NULL;
    }
    // As the Lua program does, pass over a byte order mark and a first line such as #!/usr/bin/lua.
    text += strncmp(text, byte_order_mark, strlen(byte_order_mark)) == 0 ? strlen(byte_order_mark) : 0;
    return text + (*text == '#' ? strcspn(text, "\r\n") : 0);
}

bool gr_read_script(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    gr_scene_builder *builder = reader->context;
    const char *path = NULL;
    if (gr_yaml_is_null(node) || !gr_read_path(reader, node, key, &path)) {
        return gr_yaml_is_null(node);
    }
    // Entities that use one file share its variables, by whatever path each reaches it.
    if (gr_name_map_find(&builder->script_index, path) == GR_NONE) {
        const char *identity = gr_trail_to_file(reader, NULL, path).identity;
        if (gr_name_map_find(&builder->script_index, identity) == GR_NONE) {
            const char *text = load_script(reader, path, node->location);
            if (!text) {
                return false;
            }
            gr_name_map_add(&builder->script_index, identity, builder->scripts.count);
            gr_push(reader->arena, &builder->scripts,
                    (gr_script_source){.name = name_within(reader->arena, builder, path), .text = text});
            gr_push(reader->arena, &builder->draft->script_paths, path);
        }
        gr_name_map_add(&builder->script_index, path,
                        (uint32_t)gr_name_map_find(&builder->script_index, identity));
    }
    *(int32_t *)field = gr_name_map_find(&builder->script_index, path);
    return true;
}

static bool read_texture(gr_reader *reader, const gr_yaml *node, const gr_key *key, gr_texture_order order,
                         int32_t *index) {
    gr_scene_builder *builder = reader->context;
    const char *path = NULL;
    if (!gr_read_path(reader, node, key, &path)) {
        return false;
    }
    const char *use = gr_arena_format(reader->arena, "%d %s", order.kind, path);
    if (gr_wants_textures(reader->files) && gr_name_map_find(&builder->texture_index, use) == GR_NONE) {
        gr_image image;
        gr_error error;
        if (gr_read_image(reader->arena, reader->files, path, &image, &error) != GR_OK) {
            return gr_report_unread(reader, node->location, path, &error);
        }
        gr_name_map_add(&builder->texture_index, use, builder->textures.count);
        order.name = gr_path_name(path);
        order.quality = GR_NONE;
        gr_end_stage(reader->files, "read");
        gr_push(reader->arena, &builder->textures,
                gr_make_texture(reader->arena, reader->files, image, &order));
        gr_end_stage(reader->files, "textures");
    }
    *index = gr_name_map_find(&builder->texture_index, use);
    return true;
}

bool gr_read_scene_texture(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    return read_texture(reader, node, key,
                        (gr_texture_order){.max_size = SCENE_TEXTURE_SIZE, .compress = true}, field);
}

// Blocks would mix its channels, and drop the fourth.
bool gr_read_weight_texture(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    return read_texture(reader, node, key,
                        (gr_texture_order){.kind = GR_TEXTURE_DATA, .max_size = WEIGHT_TEXTURE_SIZE}, field);
}
