#include "effects/attach.h"

#include "base/common.h"

// In the order in which they run.
static gr_effect_adder *const systems[] = {gr_add_wind, gr_add_particles, gr_add_foliage, gr_add_sound};

gr_status gr_effects_attach(gr_world *world, const gr_effects_def *def, gr_error *error) {
    gr_effects_def full = def ? *def : gr_default_effects_def();
    if (!world || (uint32_t)full.quality > GR_QUALITY_HIGH) {
        return gr_fail(error, GR_ERROR_ARGUMENT, "effects need a world, and a quality from low to high");
    }
    for (size_t i = 0; i < GR_COUNT(systems); i++) {
        GR_TRY(systems[i](world, &full, error));
    }
    return GR_OK;
}
