// How foliage is stored.
#include <grouser/foliage.h>

#include "formats/pack/effects/records.h"

static gr_status finish_layer(void *object, gr_error *error) {
    const gr_foliage_layer *layer = object;
    if (layer->map && (!layer->map_columns || !layer->map_rows)) {
        return gr_fail(error, GR_ERROR_INPUT, "its density map is empty");
    }
    return layer->thin_from <= layer->distance && layer->distance <= gr_foliage_farthest(layer->density)
               ? GR_OK
               : gr_fail(error, GR_ERROR_INPUT, "its distance does not fit its density or its thinning");
}

static const gr_field layer_rows[] = {
    {INDEX(gr_foliage_layer, model, MODELS)},
    {BITS(gr_foliage_layer, seed)},
    {FLOATS(gr_foliage_layer, density, 1e-6f, 1e3f)},
    {INTEGER(gr_foliage_layer, map_columns, 0, GR_MAX_DENSITY_MAP_SIDE)},
    {INTEGER(gr_foliage_layer, map_rows, 0, GR_MAX_DENSITY_MAP_SIDE)},
    {BLOCK(gr_foliage_layer, map, map_columns), .rows_offset = offsetof(gr_foliage_layer, map_rows),
     .optional = true},
    {FLOATS(gr_foliage_layer, slope, 0, 2)},
    {MODEST(gr_foliage_layer, height)},
    {FLOATS(gr_foliage_layer, size, 1e-3f, 1e3f)},
    {FLOATS(gr_foliage_layer, clearance, 0, GR_MAX_FOLIAGE_CLEARANCE)},
    {SHARE(gr_foliage_layer, tilt)},
    {MODEST_AMOUNT(gr_foliage_layer, color)},
    {SHARE(gr_foliage_layer, variation)},
    {FLOATS(gr_foliage_layer, thin_from, 0.1f, GR_MAX_FOLIAGE_DISTANCE)},
    {FLOATS(gr_foliage_layer, distance, 1, GR_MAX_FOLIAGE_DISTANCE)},
    {FLAG(gr_foliage_layer, shadows)},
};
const gr_record gr_foliage_layer_record = {RECORD_OF(gr_foliage_layer, layer_rows), .finish = finish_layer};
