#include "asset/travel.h"

static const float travel_of_length = 0.035f;
static const float travel_of_height = 0.18f;

float gr_rig_travel_up(const gr_rig *rig) {
    gr_vec3 size = gr_splat(FLT_EPSILON);
    for (uint32_t i = 0; i < rig->track_count; i++) {
        size = gr_max3(size, rig->tracks[i].size);
    }
    return rig->drive.travel_up > 0.0f ? rig->drive.travel_up
                                       : gr_min(travel_of_length * size.x, travel_of_height * size.y);
}
