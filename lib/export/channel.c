#include "export/export.h"

static bool is_key(const gr_export_channel *channel, uint32_t key, gr_transform place, gr_vec3 scale) {
    gr_transform had = channel->places.items[key];
    return gr_length_squared(gr_sub(channel->scales.items[key], scale)) == 0.0f &&
           gr_length_squared(gr_sub(had.position, place.position)) == 0.0f &&
           gr_length_squared(gr_sub(gr_quat_vector(had.rotation), gr_quat_vector(place.rotation))) == 0.0f &&
           had.rotation.w == place.rotation.w;
}

void gr_add_key(gr_arena *arena, gr_export_channel *channel, float time, gr_transform place, gr_vec3 scale) {
    uint32_t count = channel->times.count;
    assert(count == 0 || time > channel->times.items[count - 1]);
    // Some players blend quaternions as they are, so each is kept on the side of the last.
    place.rotation = gr_quat_normalize(place.rotation);
    if (count && gr_quat_dot(channel->places.items[count - 1].rotation, place.rotation) < 0.0f) {
        place.rotation = gr_quaternion(gr_neg(gr_quat_vector(place.rotation)), -place.rotation.w);
    }
    if (count >= 2 && is_key(channel, count - 1, place, scale) && is_key(channel, count - 2, place, scale)) {
        channel->times.items[count - 1] = time;
        return;
    }
    gr_push(arena, &channel->times, time);
    gr_push(arena, &channel->places, place);
    gr_push(arena, &channel->scales, scale);
}
