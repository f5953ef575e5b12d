#include "formats/pack/write/builder.h"

#include <inttypes.h>
#include <zstd.h>

// A shorter run would gain less from tables of its own than they take to store and to read.
enum { WORTH_OWN_TABLES = 2000 };

enum { LARGE_MESH = 32 << 10 };

gr_pack_builder gr_start_pack(gr_arena *arena, bool uncompressed) {
    gr_pack_builder builder = {.arena = arena,
                               .uncompressed = uncompressed,
                               .digests = {.arena = arena},
                               .unpacked_digests = {.arena = arena}};
    gr_push(arena, &builder.sections, (gr_built_section){0});
    return builder;
}

static const char *key_of(gr_arena *arena, uint32_t tag, gr_digest digest) {
    return gr_arena_format(arena, "%" PRIx32 " %" PRIx64 " %" PRIx64, tag, digest.high, digest.low);
}

// Level 19 would make meshes 4% smaller, and nearly double the time of a whole build. On a small section,
// level 9 searches a tree, which takes nearly twice as long as level 7 and finds no more.
static int level_for(uint32_t tag, size_t size) {
    bool middling_mesh = tag == GR_TAG_CODED_MESH && size > (16 << 10) && size <= (512 << 10);
    bool texture = tag == GR_TAG_TEXTURE || tag == GR_TAG_SPLIT_TEXTURE;
    return middling_mesh ? 9 : texture || size <= (2 << 20) ? 7 : 1;
}

// Shorter matches make a large mesh 3% smaller, and a fifth slower to decompress. In split blocks they cost
// more than the symbols that they stand for. 0 is the level's own.
static int shortest_match_for(uint32_t tag, size_t size) {
    return tag == GR_TAG_SPLIT_TEXTURE ? 7 : tag == GR_TAG_CODED_MESH && size > LARGE_MESH ? 5 : 0;
}

static void free_compressor(void *compressor) { ZSTD_freeCCtx(compressor); }

static gr_view compress(gr_pack_builder *builder, uint32_t tag, const gr_view *runs, uint32_t run_count,
                        size_t size) {
    if (!builder->compressor) {
        builder->compressor = ZSTD_createCCtx();
        gr_arena_defer(builder->arena, free_compressor, builder->compressor);
    }
    ZSTD_CCtx *compressor = builder->compressor;
    if (!compressor) {
        gr_arena_fail(builder->arena);
    }
    ZSTD_CCtx_setParameter(compressor, ZSTD_c_compressionLevel, level_for(tag, size));
    ZSTD_CCtx_setParameter(compressor, ZSTD_c_minMatch, shortest_match_for(tag, size));
    ZSTD_CCtx_setPledgedSrcSize(compressor, size);
    size_t room = ZSTD_compressBound(size) + run_count * ZSTD_compressBound(0);
    ZSTD_outBuffer out = {gr_new(builder->arena, uint8_t, room), room, 0};
    for (uint32_t i = 0; i < run_count; i++) {
        ZSTD_inBuffer in = {runs[i].data, runs[i].size, 0};
        bool last = i + 1 == run_count;
        bool breaks = !last && runs[i].size >= WORTH_OWN_TABLES;
        ZSTD_EndDirective then = last ? ZSTD_e_end : breaks ? ZSTD_e_flush : ZSTD_e_continue;
        size_t left = 0;
        do {
            left = ZSTD_compressStream2(compressor, &out, &in, then);
            if (ZSTD_isError(left)) {
                gr_arena_fail(builder->arena);
            }
        } while (in.pos < in.size || (then != ZSTD_e_continue && left));
    }
    gr_view stored = {gr_copy(builder->arena, uint8_t, out.dst, out.pos), out.pos};
    gr_arena_release(builder->arena, out.dst, room, 1);
    return stored;
}

static gr_built_section build_section(gr_pack_builder *builder, uint32_t tag, const gr_view *runs,
                                      uint32_t run_count) {
    size_t size = 0;
    for (uint32_t i = 0; i < run_count; i++) {
        size += runs[i].size;
    }
    gr_table_row row = {.tag = tag, .flags = GR_SECTION_REQUIRED, .stored_size = size, .size = size};
    if (builder->uncompressed) {
        gr_text joined = {.arena = builder->arena};
        for (uint32_t i = 0; i < run_count; i++) {
            gr_text_append(&joined, runs[i].data, runs[i].size);
        }
        return (gr_built_section){row, (const uint8_t *)joined.data};
    }
    gr_view stored = compress(builder, tag, runs, run_count, size);
    row.flags |= GR_SECTION_ZSTD;
    row.stored_size = stored.size;
    return (gr_built_section){row, stored.data};
}

int32_t gr_add_section(gr_pack_builder *builder, uint32_t tag, const gr_view *runs, uint32_t run_count) {
    gr_digest digests[2] = {0};
    for (uint32_t i = 0; i < run_count; i++) {
        digests[1] = gr_digest_of(runs[i].data, runs[i].size);
        digests[0] = gr_digest_of(digests, sizeof digests);
    }
    const char *key = key_of(builder->arena, tag, digests[0]);
    int32_t index = gr_name_map_find(&builder->unpacked_digests, key);
    if (index == GR_NONE) {
        gr_built_section section = build_section(builder, tag, runs, run_count);
        index = gr_add_stored_section(builder, &section.row, section.stored);
        gr_name_map_add(&builder->unpacked_digests, key, (uint32_t)index);
    }
    return index;
}

int32_t gr_add_stored_section(gr_pack_builder *builder, const gr_table_row *row, const uint8_t *stored) {
    const char *key = key_of(builder->arena, row->tag, gr_digest_of(stored, (size_t)row->stored_size));
    int32_t index = gr_name_map_add(&builder->digests, key, builder->sections.count);
    if (index != GR_NONE) {
        return index;
    }
    gr_push(builder->arena, &builder->sections, (gr_built_section){*row, stored});
    return (int32_t)builder->sections.count - 1;
}

gr_bytes gr_finish_pack(gr_pack_builder *builder, const gr_pack_directory *directory, gr_arena *arena) {
    gr_built_section *sections = builder->sections.items;
    gr_text listing = gr_write_record(builder->arena, &gr_directory_record, directory, NULL);
    sections[0] =
        build_section(builder, GR_TAG_DIRECTORY, &(gr_view){(uint8_t *)listing.data, listing.size}, 1);

    gr_pack_header header = {.version = GR_PACK_VERSION,
                             .flags = builder->uncompressed ? GR_PACK_UNCOMPRESSED : 0,
                             .section_count = builder->sections.count};
    size_t table_end = sizeof header + header.section_count * sizeof(gr_table_row);
    header.size = table_end;
    for (uint32_t i = 0; i < header.section_count; i++) {
        gr_table_row *row = &sections[i].row;
        row->offset = header.size + (0 - header.size) % (row->flags & GR_SECTION_ZSTD ? GR_ZSTD_ALIGNMENT
                                                                                      : GR_PLAIN_ALIGNMENT);
        header.size = row->offset + row->stored_size;
    }

    uint8_t *data =
        gr_arena_allocate(arena, (size_t)header.size / GR_PLAIN_ALIGNMENT + 1, GR_PLAIN_ALIGNMENT);
    size_t start = table_end;
    for (uint32_t i = 0; i < header.section_count; i++) {
        gr_table_row *row = &sections[i].row;
        size_t end = (size_t)(row->offset + row->stored_size);
        memcpy(data + row->offset, sections[i].stored, (size_t)row->stored_size);
        row->checksum = gr_checksum(data + start, end - start);
        memcpy(data + sizeof header + i * sizeof *row, row, sizeof *row);
        start = end;
    }
    memcpy(header.magic, GR_PACK_MAGIC, sizeof header.magic);
    memcpy(data, &header, sizeof header);
    size_t checked = offsetof(gr_pack_header, size);
    header.checksum = gr_checksum(data + checked, table_end - checked);
    memcpy(data, &header, sizeof header);
    return (gr_bytes){data, (size_t)header.size};
}
