// An engine's note. Its revs rise at once with the throttle, and further as the tracks gain speed. Its load
// is greatest while the tracks are slower than the throttle asks, as on a climb or against a wall.
#include "effects/sound/system.h"

static const float THROTTLE_SHARE_OF_REVS = 0.4f;
static const float CRUISING_LOAD = 0.7f,
                   ROLLING_LOAD = 0.4f; // at top speed, with full throttle and with none
static const float LAG_SECONDS = 0.3f;

static const gr_driver *find_driver(const gr_world *world, gr_entity entity) {
    for (int32_t i = (int32_t)entity.index; i != GR_NONE;) {
        gr_entity holder = gr_entity_with_index(world, i);
        const gr_driver *driver = gr_find_item(world, holder, GR_COMPONENT_VEHICLE);
        if (driver) {
            return driver;
        }
        i = gr_placement_of(world, holder)->parent;
    }
    return NULL;
}

// The fastest track's share of the top speed.
static float pace_of(const gr_driver *driver) {
    float speed = 0.0f;
    for (uint32_t i = 0; i < driver->rig->track_count; i++) {
        speed = gr_max(speed, fabsf(gr_vehicle_track_speed(driver->vehicle, i)));
    }
    float top = gr_rig_drive_settings(driver->rig).top_speed * sqrtf(driver->scale);
    return speed < top ? speed / top : 1.0f;
}

void gr_run_engine(const gr_world *world, gr_entity entity, gr_sound_source *source, float dt) {
    const gr_driver *driver = find_driver(world, entity);
    gr_drive controls = driver ? gr_vehicle_controls(driver->vehicle) : (gr_drive){0};
    float throttle = gr_max(fabsf(controls.left), fabsf(controls.right));
    float pace = driver ? pace_of(driver) : 0.0f;
    float load = gr_max(throttle - (1.0f - CRUISING_LOAD) * gr_min(pace, throttle), ROLLING_LOAD * pace);
    float share = dt / (dt + LAG_SECONDS);
    source->revs = gr_lerp(source->revs, gr_lerp(pace, throttle, THROTTLE_SHARE_OF_REVS), share);
    source->load = gr_lerp(source->load, load, share);
}
