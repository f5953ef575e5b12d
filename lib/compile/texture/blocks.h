// One mipmap's pixels in a texture's format, and back.
#pragma once

#include "asset/texels.h"
#include "compile/texture/texture.h"

void gr_encode_mipmap(gr_texture_format format, gr_image image, uint8_t *data);
