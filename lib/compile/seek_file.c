// Finds a file in any letter case, as the system that its model was made on would.
#include "base/name_map.h"
#include "compile/files.h"
#include "compile/path.h"

#include <stdlib.h>

enum { LONGEST_PATH = 4096 };

typedef struct gr_listings {
    gr_name_map folders;            // that have been listed
    gr_name_map names;              // from "folder/folded name" to an index of `spellings`
    GR_ARRAY(gr_strings) spellings; // the names that differ only in case
} gr_listings;

static const char *listing_key(const gr_files *files, const char *folder, const char *name) {
    return gr_arena_format(files->arena, "%s/%s", folder, files->disk->fold_case(files->arena, name));
}

static void list_once(gr_files *files, const char *folder) {
    gr_arena *arena = files->arena;
    if (!files->listings) {
        files->listings = gr_new(arena, gr_listings, 1);
        files->listings->folders.arena = files->listings->names.arena = arena;
    }
    gr_listings *listings = files->listings;
    if (gr_name_map_add(&listings->folders, folder, 0) != GR_NONE) {
        return;
    }
    gr_note_use(files, (gr_file_use){.kind = GR_USE_LISTED, .path = folder});
    gr_strings names = files->disk->list(arena, folder);
    for (uint32_t i = 0; i < names.count; i++) {
        const char *key = listing_key(files, folder, names.items[i]);
        if (gr_name_map_add(&listings->names, key, listings->spellings.count) == GR_NONE) {
            gr_push(arena, &listings->spellings, (gr_strings){0});
        }
        gr_strings *spellings = &listings->spellings.items[gr_name_map_find(&listings->names, key)];
        gr_push(arena, spellings, names.items[i]);
    }
}

static gr_strings spellings_in(gr_files *files, const char *folder, const char *name) {
    list_once(files, folder);
    int32_t index = gr_name_map_find(&files->listings->names, listing_key(files, folder, name));
    return index == GR_NONE ? (gr_strings){0} : files->listings->spellings.items[index];
}

// The files and folders that a path names in any letter case, in its folders' names too.
static gr_strings match_any_case(gr_files *files, const char *path) {
    gr_arena *arena = files->arena;
    gr_strings found = {0};
    if (files->disk->inspect(path, &(gr_disk_entry){0}, NULL) == GR_OK) {
        gr_push(arena, &found, gr_arena_string(arena, path));
    } else if (strlen(path) < LONGEST_PATH && strcmp(path, ".") != 0 && strcmp(path, "/") != 0) {
        gr_strings folders = match_any_case(files, gr_path_folder(arena, path));
        for (uint32_t i = 0; i < folders.count; i++) {
            gr_strings names = spellings_in(files, folders.items[i], gr_path_name(path));
            for (uint32_t k = 0; k < names.count; k++) {
                gr_push(arena, &found, gr_path_join(arena, folders.items[i], names.items[k]));
            }
        }
    }
    return found;
}

static int compare_strings(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

gr_strings gr_seek_file(gr_files *files, const char *path) {
    gr_strings matches = match_any_case(files, path);
    gr_strings found = {0};
    gr_digest digest = {0};
    for (uint32_t i = 0; i < matches.count; i++) {
        const char *match = matches.items[i];
        gr_disk_entry entry;
        if (files->disk->inspect(match, &entry, NULL) == GR_OK && entry.is_file) {
            gr_push(files->arena, &found, match);
            gr_digest one = gr_digest_of(match, strlen(match));
            digest = (gr_digest){digest.low + one.low, digest.high + one.high};
        }
    }
    if (found.count > 1) {
        qsort(found.items, found.count, sizeof *found.items, compare_strings);
    }
    gr_note_use(files, (gr_file_use){.kind = GR_USE_SOUGHT, .path = path, .digest = digest});
    return found;
}
