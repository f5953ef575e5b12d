#include "formats/pack/container.h"

#include <inttypes.h>
#include <zstd.h>
#include <zstd_errors.h>

enum { MEBIBYTE_BITS = 20 };

static const uint32_t known_tags[] = {GR_TAG_DIRECTORY,     GR_TAG_MODEL,        GR_TAG_SCENE,
                                      GR_TAG_COLLIDERS,     GR_TAG_MESH_TREE,    GR_TAG_HEIGHTFIELD,
                                      GR_TAG_CODED_MESH,    GR_TAG_PLAIN_MESH,   GR_TAG_TEXTURE,
                                      GR_TAG_SPLIT_TEXTURE, GR_TAG_DERIVED_MESH, GR_TAG_SAMPLES};

typedef struct tag_name {
    char text[5];
} tag_name;

static tag_name name_of(uint32_t tag) {
    tag_name name = {0};
    for (int i = 0; i < 4; i++, tag >>= 8) {
        name.text[i] = (char)((tag & 0xff) >= ' ' && (tag & 0xff) <= '~' ? tag & 0xff : '?');
    }
    return name;
}

static bool is_known(const gr_table_row *row) {
    bool known = false;
    for (size_t i = 0; i < GR_COUNT(known_tags); i++) {
        known |= row->tag == known_tags[i];
    }
    return known && row->flags <= (GR_SECTION_REQUIRED | GR_SECTION_ZSTD);
}

static uint64_t table_end(const gr_pack_header *header) {
    return sizeof *header + (uint64_t)header->section_count * sizeof(gr_table_row);
}

static uint64_t end_before(const gr_pack *pack, uint32_t index) {
    const gr_table_row *before = index ? &pack->sections[index - 1].row : NULL;
    return before ? before->offset + before->stored_size : table_end(&pack->header);
}

static gr_status read_header(gr_pack *pack, size_t size, gr_error *error) {
    gr_pack_header *header = &pack->header;
    if (size == 0 || memcmp(pack->data, GR_PACK_MAGIC, GR_MIN(size, sizeof header->magic)) != 0) {
        return gr_fail(error, GR_ERROR_INPUT, "it does not start as a pack does");
    }
    if (size < sizeof *header) {
        return gr_fail(error, GR_ERROR_INPUT, "it is cut short within its header");
    }
    memcpy(header, pack->data, sizeof *header);
    if (header->version > GR_PACK_VERSION) {
        return gr_fail(error, GR_ERROR_UNSUPPORTED, "its format is version %u", header->version);
    }
    if (header->size != size) {
        return gr_fail(error, GR_ERROR_INPUT, "it has %zu bytes and should have %" PRIu64, size,
                       header->size);
    }
    size_t checked = offsetof(gr_pack_header, size);
    if (header->version == 0 || header->section_count == 0 || table_end(header) > size ||
        gr_checksum(pack->data + checked, (size_t)table_end(header) - checked) != header->checksum) {
        return gr_fail(error, GR_ERROR_INPUT, "its header does not match its checksum");
    }
    if (header->section_count > GR_MAX_PACK_SECTIONS) {
        return gr_fail(error, GR_ERROR_LIMIT, "it has more sections than the limit of %d",
                       GR_MAX_PACK_SECTIONS);
    }
    return GR_OK;
}

static gr_status check_row(const gr_pack *pack, uint32_t index, gr_error *error) {
    const gr_table_row *row = &pack->sections[index].row;
    if (!is_known(row) && row->flags & GR_SECTION_REQUIRED) {
        return gr_fail(error, GR_ERROR_UNSUPPORTED, "it needs a section '%s'", name_of(row->tag).text);
    }
    bool compressed = row->flags & GR_SECTION_ZSTD;
    if (row->offset < end_before(pack, index) || row->offset > pack->header.size ||
        row->stored_size > pack->header.size - row->offset ||
        row->offset % (compressed ? GR_ZSTD_ALIGNMENT : GR_PLAIN_ALIGNMENT) != 0 ||
        (!compressed && is_known(row) && row->size != row->stored_size)) {
        return gr_fail(error, GR_ERROR_INPUT, "section %u is out of place", index);
    }
    return GR_OK;
}

gr_status gr_read_table(gr_pack *pack, size_t size, gr_error *error) {
    GR_TRY(read_header(pack, size, error));
    uint32_t count = pack->header.section_count;
    uint64_t allowance = pack->def.max_unpacked;
    pack->sections = gr_new(pack->arena, gr_section, count);
    for (uint32_t i = 0; i < count; i++) {
        gr_table_row *row = &pack->sections[i].row;
        memcpy(row, pack->data + sizeof pack->header + i * sizeof *row, sizeof *row);
        GR_TRY(check_row(pack, i, error));
        if (row->size > allowance) {
            return gr_fail(error, GR_ERROR_LIMIT, "it unpacks to more than the limit of %" PRIu64 " MiB",
                           pack->def.max_unpacked >> MEBIBYTE_BITS);
        }
        allowance -= row->size;
    }
    return end_before(pack, count) == size ? GR_OK
                                           : gr_fail(error, GR_ERROR_INPUT, "bytes follow its last section");
}

gr_status gr_stored_section(const gr_pack *pack, int32_t index, gr_view *stored, gr_error *error) {
    const gr_table_row *row = &pack->sections[index].row;
    size_t start = (size_t)end_before(pack, (uint32_t)index);
    if (gr_checksum(pack->data + start, (size_t)(row->offset + row->stored_size) - start) != row->checksum) {
        return gr_fail(error, GR_ERROR_INPUT, "section %d (%s) does not match its checksum", index,
                       name_of(row->tag).text);
    }
    *stored = (gr_view){pack->data + row->offset, (size_t)row->stored_size};
    return GR_OK;
}

gr_status gr_expect_section(const gr_pack *pack, int32_t index, uint32_t tag, gr_error *error) {
    if (index == GR_NONE || pack->sections[index].row.tag != tag || !is_known(&pack->sections[index].row)) {
        return gr_fail(error, GR_ERROR_INPUT, "section %d should be '%s'", index, name_of(tag).text);
    }
    return GR_OK;
}

gr_status gr_fail_memory_limit(const gr_pack *pack, gr_error *error) {
    return gr_fail(error, GR_ERROR_LIMIT, "it needs more memory than the limit of %" PRIu64 " MiB",
                   pack->def.max_memory >> MEBIBYTE_BITS);
}

static size_t lines_for(uint64_t size) { return (size_t)(size / GR_PLAIN_ALIGNMENT + 1); }

gr_status gr_borrow_memory(const gr_pack *pack, uint64_t size, void **memory, gr_error *error) {
    if (!gr_within_memory_limit(pack, size) || size > SIZE_MAX / 2) {
        return gr_fail_memory_limit(pack, error);
    }
    *memory = gr_allocate_raw(&pack->def.allocator, lines_for(size), GR_PLAIN_ALIGNMENT);
    return *memory ? GR_OK : gr_fail_memory(error);
}

void gr_return_memory(const gr_pack *pack, const void *memory, uint64_t size) {
    void *owned;
    memcpy(&owned, &memory, sizeof owned);
    gr_release(&pack->def.allocator, owned, lines_for(size), GR_PLAIN_ALIGNMENT);
}

typedef struct kept_memory {
    gr_pack *pack;
    void *memory;
    uint64_t size;
} kept_memory;

static void return_kept_memory(void *object) {
    const kept_memory *kept = object;
    gr_return_memory(kept->pack, kept->memory, kept->size);
}

gr_status gr_keep_memory(gr_pack *pack, uint64_t size, void **memory, gr_error *error) {
    kept_memory *kept = gr_new(pack->arena, kept_memory, 1);
    GR_TRY(gr_borrow_memory(pack, size, memory, error));
    *kept = (kept_memory){pack, *memory, size};
    gr_arena_defer(pack->arena, return_kept_memory, kept);
    pack->memory += size;
    return GR_OK;
}

gr_status gr_unpack_section(const gr_pack *pack, int32_t index, void *into, gr_error *error) {
    const gr_table_row *row = &pack->sections[index].row;
    gr_view stored;
    GR_TRY(gr_stored_section(pack, index, &stored, error));
    if (!(row->flags & GR_SECTION_ZSTD)) {
        memcpy(into, stored.data, stored.size);
        return GR_OK;
    }
    // zstd takes its context from the C heap. Only a static libzstd can be given other memory.
    size_t size = ZSTD_decompress(into, (size_t)row->size, stored.data, stored.size);
    if (ZSTD_getErrorCode(size) == ZSTD_error_memory_allocation) {
        return gr_fail_memory(error);
    }
    if (ZSTD_isError(size) || size != row->size) {
        return gr_fail(error, GR_ERROR_INPUT, "section %d (%s) does not decompress", index,
                       name_of(row->tag).text);
    }
    return GR_OK;
}

static bool lies_ready(const gr_pack *pack, int32_t index) {
    return !(pack->sections[index].row.flags & GR_SECTION_ZSTD) &&
           (uintptr_t)pack->data % GR_PLAIN_ALIGNMENT == 0;
}

gr_status gr_borrow_section(const gr_pack *pack, int32_t index, gr_view *bytes, gr_error *error) {
    *bytes = (gr_view){0};
    if (lies_ready(pack, index)) {
        return gr_stored_section(pack, index, bytes, error);
    }
    void *memory = NULL;
    GR_TRY(gr_borrow_memory(pack, pack->sections[index].row.size, &memory, error));
    *bytes = (gr_view){memory, (size_t)pack->sections[index].row.size};
    return gr_unpack_section(pack, index, memory, error);
}

void gr_return_section(const gr_pack *pack, int32_t index, gr_view bytes) {
    if (!lies_ready(pack, index)) {
        gr_return_memory(pack, bytes.data, bytes.size);
    }
}

gr_status gr_keep_section(gr_pack *pack, int32_t index, gr_view *bytes, gr_error *error) {
    gr_section *section = &pack->sections[index];
    if (!section->kept && lies_ready(pack, index)) {
        GR_TRY(gr_stored_section(pack, index, bytes, error));
        section->kept = bytes->data;
    } else if (!section->kept) {
        void *memory = NULL;
        GR_TRY(gr_keep_memory(pack, section->row.size, &memory, error));
        GR_TRY(gr_unpack_section(pack, index, memory, error));
        section->kept = memory;
    }
    *bytes = (gr_view){section->kept, (size_t)section->row.size};
    return GR_OK;
}
