// Turns an image into a layer's density map.
#pragma once

#include <grouser/foliage.h>

#include "formats/image/image.h"

typedef enum gr_density_channel {
    GR_DENSITY_IN_GREY,
    GR_DENSITY_IN_RED,
    GR_DENSITY_IN_GREEN,
    GR_DENSITY_IN_BLUE,
    GR_DENSITY_IN_ALPHA,
    GR_DENSITY_IN_REST,
} gr_density_channel;

// Sets the layer's map, as fine as the pack's allowance for a terrain of `area` square metres lets it be.
// False if it is 0 all over.
bool gr_set_density_map(gr_arena *arena, gr_image image, gr_density_channel channel, float area,
                        gr_foliage_layer *layer);
