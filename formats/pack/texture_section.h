// A texture's section, whether its blocks are split into streams or lie as a GPU reads them. In each of
// these, the texture says what the section must hold.
#pragma once

#include "formats/pack/container.h"

// Checks the section's tag, and that its size suits the texture.
gr_status gr_expect_texture_section(const gr_pack *pack, int32_t index, const gr_texture *texture,
                                    gr_error *error);

// `into` needs room for the texture's size.
gr_status gr_decode_texture_section(const gr_pack *pack, int32_t index, const gr_texture *texture, void *into,
                                    gr_error *error);

// Points the texture at data that lasts as long as the pack. Needs the arena's guard.
gr_status gr_load_texture(gr_pack *pack, int32_t index, gr_texture *texture, gr_error *error);

// Decodes it only to see that it can be done.
gr_status gr_try_texture(gr_pack *pack, int32_t index, const gr_texture *texture, gr_error *error);

// block_decode.c

// False unless the bytes are the streams of just such a texture.
bool gr_join_blocks(gr_view streams, const gr_texture *texture, uint8_t *into);
