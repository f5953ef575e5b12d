// How far wheels rise: the suspension and the rigger must agree on it.
#include "asset/rules.h"

static const float TRAVEL_OF_LENGTH = 0.035f;
static const float TRAVEL_OF_HEIGHT = 0.18f;

float gr_rig_travel_up(const gr_rig *rig) {
    gr_vec3 size = gr_splat(FLT_EPSILON);
    for (uint32_t i = 0; i < rig->track_count; i++) {
        size = gr_max3(size, rig->tracks[i].size);
    }
    return rig->drive.travel_up > 0.0f ? rig->drive.travel_up
                                       : gr_min(TRAVEL_OF_LENGTH * size.x, TRAVEL_OF_HEIGHT * size.y);
}
