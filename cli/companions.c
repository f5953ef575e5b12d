// The files that an export writes beside the one that the user named.
#include "cli/output.h"

#include "compile/path.h"

#include <inttypes.h>

// A PNG file ends with an empty chunk: its length, "IEND" and a checksum.
enum { PNG_END = 12 };

static void add_big_endian(gr_text *out, uint32_t number) {
    gr_text_append(out,
                   (uint8_t[]){(uint8_t)(number >> 24), (uint8_t)(number >> 16), (uint8_t)(number >> 8),
                               (uint8_t)number},
                   4);
}

static uint32_t crc32_of(const char *bytes, size_t size) {
    uint32_t crc = UINT32_MAX;
    for (size_t bit = 0; bit < 8 * size; bit++) {
        crc ^= bit % 8 ? 0 : (uint8_t)bytes[bit / 8];
        crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
    }
    return ~crc;
}

// What follows a file's body: a comment with the body's digest, and then a PNG file's end.
static gr_text seal_of(gr_arena *arena, const char *path, const void *body, size_t size) {
    const char *words =
        gr_arena_format(arena, "grouser export replaces this file only while it is unedited: %016" PRIx64,
                        gr_digest_of(body, size).low);
    gr_text seal = {.arena = arena};
    if (!gr_path_has_extension(path, ".png")) {
        gr_text_format(&seal, "# %s\n", words);
        return seal;
    }
    add_big_endian(&seal, (uint32_t)(sizeof "Comment" + strlen(words)));
    gr_text_format(&seal, "tEXtComment%c%s", 0, words);
    add_big_endian(&seal, crc32_of(seal.data + 4, seal.size - 4));
    add_big_endian(&seal, 0);
    gr_text_add(&seal, "IEND");
    add_big_endian(&seal, crc32_of("IEND", 4));
    return seal;
}

static cli_whole_file sealed(gr_arena *arena, cli_whole_file file) {
    size_t body_size = file.size - (gr_path_has_extension(file.path, ".png") ? PNG_END : 0);
    gr_text seal = seal_of(arena, file.path, file.data, body_size);
    gr_text whole = {.arena = arena};
    gr_text_append(&whole, file.data, body_size);
    gr_text_append(&whole, seal.data, seal.size);
    return (cli_whole_file){file.path, whole.data, whole.size};
}

static bool has_unbroken_seal(gr_arena *arena, const char *path) {
    gr_arena *scratch = gr_arena_scratch(arena);
    gr_files unrecorded = cli_files(scratch);
    size_t size = seal_of(scratch, path, "", 0).size;
    gr_bytes old;
    bool unbroken =
        gr_read_file(&unrecorded, path, scratch, &old, NULL) == GR_OK && old.size >= size &&
        !memcmp(old.data + old.size - size, seal_of(scratch, path, old.data, old.size - size).data, size);
    gr_arena_destroy(scratch);
    return unbroken;
}

static bool may_write_companion(cli *context, const char *path) {
    static const cli_file_kind companion = {"an export's", {".mtl", ".png"}, NULL};
    if (!cli_may_write(context, &companion, path)) {
        return false;
    }
    return cli_inspect(path).size == 0 || has_unbroken_seal(context->arena, path) ||
           gr_report_error(
               &context->diagnostics, gr_in_file(path),
               "the export would replace this file, which it did not write or which has been edited "
               "since; delete it, or export under another name");
}

// The named file goes last, so that it never names one that is not there.
bool cli_write_with_companions(cli *context, const cli_file_kind *kind, cli_whole_file file,
                               const cli_whole_file *companions, uint32_t count) {
    cli_whole_file *all = gr_new(context->arena, cli_whole_file, count + 1);
    bool ok = cli_may_write(context, kind, file.path);
    for (uint32_t i = 0; ok && i < count; i++) {
        ok = may_write_companion(context, companions[i].path);
        all[i] = sealed(context->arena, companions[i]);
    }
    all[count] = file;
    return ok && cli_replace_files(context, all, count + 1);
}
