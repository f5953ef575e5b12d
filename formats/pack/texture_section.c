#include "formats/pack/texture_section.h"

#include "asset/texels.h"

static bool is_split(const gr_pack *pack, int32_t index) {
    return index != GR_NONE && pack->sections[index].row.tag == GR_TAG_SPLIT_TEXTURE;
}

gr_status gr_expect_texture_section(const gr_pack *pack, int32_t index, const gr_texture *texture,
                                    gr_error *error) {
    bool split = is_split(pack, index);
    GR_TRY(gr_expect_section(pack, index, split ? GR_TAG_SPLIT_TEXTURE : GR_TAG_TEXTURE, error));
    uint64_t size = pack->sections[index].row.size;
    // Every half of a block has a mode's byte.
    bool suits =
        split ? gr_is_bc(texture->format) && size > texture->size / GR_BC_HALF_SIZE : size == texture->size;
    return suits ? GR_OK
                 : gr_fail(error, GR_ERROR_INPUT, "section %d has the wrong size for its texture", index);
}

gr_status gr_decode_texture_section(const gr_pack *pack, int32_t index, const gr_texture *texture, void *into,
                                    gr_error *error) {
    if (!is_split(pack, index)) {
        return gr_unpack_section(pack, index, into, error);
    }
    gr_view streams;
    gr_status status = gr_borrow_section(pack, index, &streams, error);
    if (status == GR_OK && !gr_join_blocks(streams, texture, into)) {
        status = gr_fail(error, GR_ERROR_INPUT, "the texture in section %d does not decode", index);
    }
    gr_return_section(pack, index, streams);
    return status;
}

// A section that several textures share is decoded once, so they must all be alike.
static bool was_decoded_as(const gr_section *section, const gr_texture *texture) {
    gr_texture_outline outline = gr_outline_of_texture(texture);
    return section->verified && memcmp(&section->outline.texture, &outline, sizeof outline) == 0;
}

static gr_status decode_and_note(gr_pack *pack, int32_t index, const gr_texture *texture, void *into,
                                 gr_error *error) {
    GR_TRY(gr_decode_texture_section(pack, index, texture, into, error));
    pack->sections[index].outline.texture = gr_outline_of_texture(texture);
    pack->sections[index].verified = true;
    return GR_OK;
}

gr_status gr_load_texture(gr_pack *pack, int32_t index, gr_texture *texture, gr_error *error) {
    gr_section *section = &pack->sections[index];
    if (!is_split(pack, index)) {
        gr_view bytes;
        GR_TRY(gr_keep_section(pack, index, &bytes, error));
        texture->data = bytes.data;
        return GR_OK;
    }
    if (!section->object || !was_decoded_as(section, texture)) {
        void *memory = NULL;
        GR_TRY(gr_keep_memory(pack, texture->size, &memory, error));
        GR_TRY(decode_and_note(pack, index, texture, memory, error));
        section->object = memory;
    }
    texture->data = section->object;
    return GR_OK;
}

gr_status gr_try_texture(gr_pack *pack, int32_t index, const gr_texture *texture, gr_error *error) {
    const gr_section *section = &pack->sections[index];
    if (section->kept || (is_split(pack, index) ? was_decoded_as(section, texture) : section->verified)) {
        return GR_OK;
    }
    void *memory = NULL;
    GR_TRY(gr_borrow_memory(pack, texture->size, &memory, error));
    gr_status status = decode_and_note(pack, index, texture, memory, error);
    gr_return_memory(pack, memory, texture->size);
    return status;
}
