// An engine's note. Its revs rise at once with the throttle, and further as the tracks gain speed. Its load
// is how hard the tracks pull or gain speed, over what it costs just to run them. It is full at the force
// that gives the vehicle its acceleration on the flat, or at all of its power.
#include "effects/sound/system.h"

static const float THROTTLE_SHARE_OF_REVS = 0.4f;
// At top speed, with full throttle and with none.
static const float CRUISING_LOAD = 0.7f, ROLLING_LOAD = 0.4f;
static const float LAG_SECONDS = 0.3f;

// The entity or the nearest above it that is a vehicle, or none.
static gr_entity find_vehicle(const gr_world *world, gr_entity entity) {
    for (int32_t i = (int32_t)entity.index; i != GR_NONE;) {
        gr_entity holder = gr_entity_with_index(world, i);
        if (gr_find_item(world, holder, GR_COMPONENT_VEHICLE)) {
            return holder;
        }
        i = gr_placement_of(world, holder)->parent;
    }
    return gr_no_entity();
}

typedef struct duty {
    float throttle, pace, load; // each from 0 to 1
} duty;

static float mass_of(const gr_world *world, gr_entity entity) {
    const gr_body_link *link = gr_find_item(world, entity, GR_COMPONENT_BODY);
    gr_body_def def = gr_default_body_def();
    bool is_dynamic =
        link && gr_body_definition(world->physics, link->id, &def) == GR_OK && def.motion == GR_DYNAMIC;
    return is_dynamic ? def.mass.mass : INFINITY;
}

// Tracks that only strain against each other cost nothing, and nor do the brakes.
static duty duty_of(const gr_world *world, gr_entity entity, float last_pace, float dt) {
    const gr_driver *driver = gr_find_item(world, entity, GR_COMPONENT_VEHICLE);
    gr_drive controls = gr_vehicle_controls(driver->vehicle);
    float throttle = gr_max(fabsf(controls.left), fabsf(controls.right));
    float fastest = 0.0f;
    float force = 0.0f;
    float power = 0.0f;
    for (uint32_t i = 0; i < driver->rig->track_count; i++) {
        float speed = gr_vehicle_track_speed(driver->vehicle, i);
        float push = throttle > 0.0f ? gr_vehicle_track_force(driver->vehicle, i) : 0.0f;
        fastest = gr_max(fastest, fabsf(speed));
        force += push * copysignf(1.0f, speed);
        power += push * speed;
    }
    gr_drive_settings most = gr_rig_drive_settings(driver->rig);
    float top_speed = most.top_speed * sqrtf(driver->scale);
    float pace = gr_min(fastest / top_speed, 1.0f);
    float work = gr_max(force / most.acceleration, power / (most.power * sqrtf(driver->scale))) /
                 mass_of(world, entity);
    work = gr_max(work, (pace - last_pace) * top_speed / (most.acceleration * dt));
    float running = pace * gr_lerp(ROLLING_LOAD, CRUISING_LOAD, throttle);
    return (duty){throttle, pace, gr_lerp(running, 1.0f, gr_clamp(work, 0.0f, 1.0f))};
}

void gr_run_engine(const gr_world *world, gr_entity entity, gr_sound_source *source, float dt) {
    gr_entity vehicle = find_vehicle(world, entity);
    duty now = vehicle.generation != 0 ? duty_of(world, vehicle, source->pace, dt) : (duty){0};
    float share = dt / (dt + LAG_SECONDS);
    source->pace = now.pace;
    source->revs = gr_lerp(source->revs, gr_lerp(now.pace, now.throttle, THROTTLE_SHARE_OF_REVS), share);
    source->load = gr_lerp(source->load, now.load, share);
}
