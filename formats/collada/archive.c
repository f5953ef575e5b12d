// A .zae file is a zip of a document and its images. minizip reads it from memory.
#include "formats/collada/collada.h"

#include "compile/path.h"

#include <unzip.h>

enum { LONGEST_PATH = 4096, BEST_RATIO = 1032 };

typedef struct entry {
    const char *path;
    unz_file_pos position;
    size_t size;
    bool has_namesake;
    const char *guessed_for; // the one other path that it may stand for
    gr_bytes bytes;          // once it has been read
} entry;

struct gr_archive {
    gr_model_reader *reader;
    gr_bytes bytes;
    size_t at;
    size_t allowance; // of bytes still to be inflated. Entries can overlap, so they share it
    unzFile zip;
    GR_ARRAY(entry) entries;
    gr_name_map paths, names; // in lower case
};

static voidpf open_memory(voidpf archive, const char *name, int mode) {
    (void)name;
    (void)mode;
    return archive;
}

static uLong read_memory(voidpf archive, voidpf stream, void *buffer, uLong size) {
    (void)stream;
    gr_archive *self = archive;
    size = GR_MIN(size, (uLong)(self->bytes.size - self->at));
    memcpy(buffer, self->bytes.data + self->at, size);
    self->at += size;
    return size;
}

static long tell_memory(voidpf archive, voidpf stream) {
    (void)stream;
    return (long)((gr_archive *)archive)->at;
}

static long seek_memory(voidpf archive, voidpf stream, uLong offset, int origin) {
    (void)stream;
    gr_archive *self = archive;
    size_t base = origin == ZLIB_FILEFUNC_SEEK_END   ? self->bytes.size
                  : origin == ZLIB_FILEFUNC_SEEK_CUR ? self->at
                                                     : 0;
    if (offset > self->bytes.size - base) {
        return -1;
    }
    self->at = base + offset;
    return 0;
}

static int succeed(voidpf archive, voidpf stream) {
    (void)archive;
    (void)stream;
    return 0;
}

static void close_zip(void *zip) { unzClose(zip); }

// With its case folded, and no . or .. in it.
static const char *key_of(const gr_model_reader *reader, const char *path) {
    gr_arena *arena = reader->arena;
    char *key = gr_new(arena, char, strlen(path) + 2);
    size_t size = 0;
    while (*path) {
        size_t step = strcspn(path, "/\\");
        if (step == 2 && !strncmp(path, "..", 2)) {
            while (size && key[--size] != '/') {
            }
        } else if (step > (*path == '.')) {
            key[size++] = '/';
            memcpy(key + size, path, step);
            size += step;
        }
        path += step + (path[step] != '\0');
    }
    key[size] = '\0';
    return reader->files->disk->fold_case(arena, key);
}

gr_archive *gr_open_archive(gr_model_reader *reader, gr_bytes bytes) {
    gr_arena *arena = reader->arena;
    gr_archive *self = gr_new(arena, gr_archive, 1);
    *self = (gr_archive){.reader = reader, .bytes = bytes, .paths.arena = arena, .names.arena = arena};
    self->allowance = (size_t)GR_MIN((uint64_t)BEST_RATIO * bytes.size, (uint64_t)GR_MAX_FILE_SIZE - 1);
    zlib_filefunc_def memory = {open_memory, read_memory, NULL,    tell_memory,
                                seek_memory, succeed,     succeed, self};
    self->zip = gr_starts_with(bytes, "PK") ? unzOpen2("", &memory) : NULL;
    if (!self->zip) {
        return NULL;
    }
    gr_arena_defer(arena, close_zip, self->zip);
    for (int status = unzGoToFirstFile(self->zip); status == UNZ_OK; status = unzGoToNextFile(self->zip)) {
        char path[LONGEST_PATH + 1] = "";
        unz_file_info info = {0};
        unzGetCurrentFileInfo(self->zip, &info, path, LONGEST_PATH, NULL, 0, NULL, 0);
        entry item = {.path = gr_arena_string(arena, path), .size = info.uncompressed_size};
        unzGetFilePos(self->zip, &item.position);
        const char *key = key_of(reader, path);
        gr_name_map_add(&self->paths, key, self->entries.count);
        int32_t namesake = gr_name_map_add(&self->names, gr_path_name(key), self->entries.count);
        gr_push(arena, &self->entries, item);
        if (namesake != GR_NONE) {
            self->entries.items[namesake].has_namesake = true;
        }
    }
    return self;
}

static void inflate_entry(gr_archive *self, entry *item) {
    bool ok = item->size <= self->allowance;
    self->allowance -= ok ? item->size : 0;
    uint8_t *data = gr_new(self->reader->arena, uint8_t, ok ? item->size + 1 : 0);
    ok =
        ok && unzGoToFilePos(self->zip, &item->position) == UNZ_OK && unzOpenCurrentFile(self->zip) == UNZ_OK;
    ok = ok && unzReadCurrentFile(self->zip, data, (unsigned)item->size) == (int)item->size;
    if (unzCloseCurrentFile(self->zip) == UNZ_OK && ok) {
        item->bytes = (gr_bytes){data, item->size};
    } else {
        gr_refuse(self->reader,
                  "%s in it is damaged, or unpacks past the limit of 2 GB in all; export it again",
                  item->path);
    }
}

gr_bytes gr_read_archived(gr_archive *archive, const char *path) {
    const char *key = key_of(archive->reader, path);
    int32_t exact = gr_name_map_find(&archive->paths, key);
    int32_t found = exact != GR_NONE ? exact : gr_name_map_find(&archive->names, gr_path_name(key));
    entry *item = found == GR_NONE ? NULL : &archive->entries.items[found];
    if (item && exact == GR_NONE && !item->guessed_for) {
        item->guessed_for = key;
    }
    if (!item || (exact == GR_NONE && (item->has_namesake || strcmp(item->guessed_for, key) != 0))) {
        return (gr_bytes){0};
    }
    if (!item->bytes.data) {
        inflate_entry(archive, item);
    }
    return item->bytes;
}

const char *gr_find_archived(const gr_archive *archive, const char *extension) {
    for (uint32_t i = 0; i < archive->entries.count; i++) {
        if (gr_path_has_extension(archive->entries.items[i].path, extension)) {
            return archive->entries.items[i].path;
        }
    }
    return NULL;
}
