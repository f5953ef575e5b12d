// Encoded textures, kept by themselves, so that a change to a mesh does not pay for them again.
//
// Workers that want the same texture take turns by its place on their board, so only the first encodes it.
// With no cache, the board holds it too.
#include "cli/build/cache.h"

#include "cli/os/os.h"

#include <zstd.h>

static gr_bytes look_up(cli *context, gr_arena *arena, gr_digest key) {
    const char *entry = cli_cache_entry(context, arena, key);
    gr_files unrecorded = cli_files(arena);
    gr_bytes stored;
    if (entry && gr_read_file(&unrecorded, entry, arena, &stored, NULL) == GR_OK) {
        cli_touch(entry);
        return stored;
    }
    return cli_read_from_board(context->board, arena, key);
}

// An entry is the digest of the data, and then the data under zstd.
bool cli_recall_texture(void *user, gr_digest key, gr_bytes data) {
    cli *context = user;
    gr_arena *scratch = gr_arena_scratch(context->arena);
    cli_claim_on_board(context->board, key, true);
    gr_bytes stored = look_up(context, scratch, key);
    gr_digest digest;
    bool found =
        stored.size > sizeof digest && ZSTD_decompress(data.data, data.size, stored.data + sizeof digest,
                                                       stored.size - sizeof digest) == data.size;
    if (found) {
        digest = gr_digest_of(data.data, data.size);
        found = memcmp(&digest, stored.data, sizeof digest) == 0;
    }
    if (found) {
        cli_claim_on_board(context->board, key, false);
    }
    gr_arena_destroy(scratch);
    return found;
}

void cli_keep_texture(void *user, gr_digest key, gr_bytes data) {
    cli *context = user;
    gr_arena *scratch = gr_arena_scratch(context->arena);
    const char *entry = cli_cache_entry(context, scratch, key);
    gr_digest digest = gr_digest_of(data.data, data.size);
    size_t room = ZSTD_compressBound(data.size);
    gr_bytes stored = {gr_arena_allocate_raw(scratch, sizeof digest + room, 1), sizeof digest};
    memcpy(stored.data, &digest, sizeof digest);
    size_t size = entry || context->board
                      ? ZSTD_compress(stored.data + sizeof digest, room, data.data, data.size, 1)
                      : 0;
    stored.size += ZSTD_isError(size) ? 0 : size;
    if (!entry || cli_write_whole_file(scratch, entry, stored.data, stored.size) != 0) {
        cli_write_to_board(context->board, key, stored);
    }
    context->encoded_textures++;
    cli_claim_on_board(context->board, key, false);
    gr_arena_destroy(scratch);
}
