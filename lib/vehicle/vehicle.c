// Creating a vehicle, its controls, and its saved state.
#include "vehicle/gear.h"

#include "base/memory.h"
#include "base/random.h"

enum { MAX_TRACKS = 64, MAX_TYRES = 32 };

static const float LARGEST_LENGTH = 1e5f;
static const float SMALLEST_RADIUS = 1e-7f;
static const float SHORTEST_LINK = 0.5f;  // in pitches
static const float CENTRAL = 0.05f;       // of the distance between the outer tracks
static const float LARGEST_STATE = 1e18f; // its square is still finite

static bool is_length(float value) { return fabsf(value) <= LARGEST_LENGTH; }

// What is wrong with a track, or NULL.
static const char *track_fault(const gr_track *track) {
    if (track->point_count < 3 || track->point_count > GR_MAX_CHAIN_POINTS || track->link_count == 0 ||
        track->segments == 0) {
        return "has no chain, or one of more than 4096 points";
    }
    bool finite = is_length(track->x) && is_length(track->outer) && is_length(track->phase) &&
                  is_length(gr_length(track->size));
    bool anchored = false;
    for (uint32_t i = 0; i < track->point_count; i++) {
        const gr_chain_point *point = &track->points[i];
        if (point->wheel != GR_NONE && (uint32_t)point->wheel >= track->wheel_count) {
            return "has a point on a wheel that it lacks";
        }
        anchored = anchored || point->wheel != GR_NONE;
        finite = finite && is_length(point->position.x) && is_length(point->position.y);
    }
    for (uint32_t i = 0; i < track->wheel_count; i++) {
        const gr_wheel *wheel = &track->wheels[i];
        finite = finite && is_length(gr_length(wheel->center)) && is_length(wheel->chain_radius) &&
                 wheel->chain_radius >= SMALLEST_RADIUS && is_length(wheel->travel_up) &&
                 is_length(wheel->travel_down) && is_length(gr_length2(wheel->pivot));
    }
    for (uint32_t i = 0; i < track->link_length_count; i++) {
        finite = finite && is_length(track->link_lengths[i]) && track->link_lengths[i] >= SHORTEST_LINK;
    }
    if (track->link_length_count != 0 && track->link_length_count != track->link_count) {
        return "has lengths for only some of its links";
    }
    if (!finite || track->outer < 0.0f) {
        return "has a size or a position that is absurd";
    }
    return anchored ? NULL : "has no point attached to a wheel";
}

static gr_status check_definition(const gr_vehicle_def *def, gr_error *error) {
    const gr_rig *rig = def->rig;
    if (!rig || rig->track_count == 0 || !gr_transform_is_valid(rig->frame) ||
        !(def->scale >= 1e-6f && def->scale <= 1e6f)) {
        return gr_fail(error, GR_ERROR_ARGUMENT, "a vehicle needs a rig with tracks, and a positive scale");
    }
    if (def->prototype && def->prototype->rig != rig) {
        return gr_fail(error, GR_ERROR_ARGUMENT, "the vehicle's prototype has another rig");
    }
    uint64_t wheels = rig->tyre_count;
    for (uint32_t i = 0; i < rig->track_count; i++) {
        wheels += rig->tracks[i].wheel_count;
    }
    if (rig->track_count > MAX_TRACKS || rig->tyre_count > MAX_TYRES || wheels > GR_MAX_SUPPORTS / 2) {
        return gr_fail(error, GR_ERROR_LIMIT,
                       "a vehicle may have at most %d tracks, %d tyres and %d wheels in all", MAX_TRACKS,
                       MAX_TYRES, GR_MAX_SUPPORTS / 2);
    }
    for (uint32_t i = 0; i < rig->track_count; i++) {
        const char *fault = track_fault(&rig->tracks[i]);
        if (fault) {
            return gr_fail(error, GR_ERROR_ARGUMENT, "track %u %s; rig the model again", i, fault);
        }
    }
    for (uint32_t i = 0; i < rig->tyre_count; i++) {
        const gr_tyre *tyre = &rig->tyres[i];
        if (!(is_length(gr_length(tyre->center)) && is_length(tyre->radius) &&
              tyre->radius >= SMALLEST_RADIUS && is_length(tyre->travel_up) &&
              is_length(tyre->travel_down))) {
            return gr_fail(error, GR_ERROR_ARGUMENT,
                           "tyre %u has a size or a position that is absurd; rig the model again", i);
        }
    }
    return GR_OK;
}

// Hands out the pieces of one allocation. With no base, it only counts them.
typedef struct block {
    char *base;
    size_t size;
} block;

static void *take(block *memory, size_t count, size_t item_size) {
    size_t at = memory->size;
    memory->size += (count * item_size + 7) / 8 * 8;
    return memory->base ? memory->base + at : NULL;
}

#define TAKE(memory, pointer, count) ((pointer) = take(memory, count, sizeof *(pointer)))

static size_t most_probes(const gr_gear *gear) { return 2 * (size_t)gear->wheel_count + GR_GAP_PROBES + 4; }

static size_t most_nodes(const gr_gear *gear) {
    return gear->track ? (size_t)gear->track->point_count + GR_CHAIN_STEPS + 1 : 0;
}

// Scratch that is small enough lies on the stack.
static void *take_scratch(block *memory, size_t count, size_t few, size_t item_size) {
    return count > few ? take(memory, count, item_size) : NULL;
}

static size_t most_spans(const gr_gear *gear) {
    const gr_track *track = gear->track;
    size_t count = 0;
    for (uint32_t i = 0; track && i < track->point_count; i++) {
        int32_t wheel = track->points[i].wheel;
        count += wheel != GR_NONE && wheel != track->points[(i + 1) % track->point_count].wheel;
    }
    return count;
}

// These depend on the rig alone, and never change.
static void take_layout(block *memory, gr_gear *gear) {
    TAKE(memory, gear->wheels, gear->wheel_count);
    TAKE(memory, gear->low_wheels, gear->wheel_count);
    TAKE(memory, gear->probes, most_probes(gear));
    TAKE(memory, gear->spans, most_spans(gear));
    TAKE(memory, gear->nodes, most_nodes(gear));
}

// Places every array. `gears` is where to note those of the tracks and tyres.
static void take_arrays(block *memory, gr_vehicle *vehicle, gr_gear *gears, bool own_layout) {
    const gr_gear *end = gears + vehicle->gear_count;
    take(memory, 1, sizeof *vehicle);
    TAKE(memory, vehicle->gears, vehicle->gear_count);
    size_t probes = 0;
    size_t contacts = 0;
    size_t nodes = 0;
    for (gr_gear *gear = gears; gear < end; gear++) {
        if (own_layout) {
            take_layout(memory, gear);
        }
        gear->profile =
            take_scratch(memory, most_probes(gear) + GR_EDGE_PROBES, GR_FEW_POINTS, sizeof *gear->profile);
        nodes = GR_MAX(nodes, most_nodes(gear));
        probes += most_probes(gear);
        contacts += 2 * (size_t)gear->wheel_count;
    }
    gears->pushes = take_scratch(memory, nodes, GR_FEW_NODES, sizeof *gears->pushes);
    gears->corners = take_scratch(memory, nodes, GR_FEW_NODES, sizeof *gears->corners);
    for (gr_gear *gear = gears; gear < end; gear++) {
        gear->pushes = gears->pushes;
        gear->corners = gears->corners;
    }
    TAKE(memory, vehicle->rays, probes);
    TAKE(memory, vehicle->supports, contacts > GR_FEW_SUPPORTS ? contacts : 0);
    TAKE(memory, vehicle->touches, GR_MAX_BEARERS);

    vehicle->ids_at = memory->size;
    TAKE(memory, vehicle->bearers, GR_MAX_BEARERS);
    for (gr_gear *gear = gears; gear < end; gear++) {
        TAKE(memory, gear->grounds, 2 * (size_t)gear->wheel_count);
    }
    vehicle->floats_at = memory->size;
    TAKE(memory, vehicle->state, 1);
    for (gr_gear *gear = gears; gear < end; gear++) {
        TAKE(memory, gear->motion, 1);
        TAKE(memory, gear->wheel_motions, gear->wheel_count);
        TAKE(memory, gear->contacts, 2 * (size_t)gear->wheel_count);
    }
    vehicle->visual_at = memory->size;
    for (gr_gear *gear = gears; gear < end; gear++) {
        TAKE(memory, gear->previous_offsets, gear->wheel_count);
        TAKE(memory, gear->tensions, most_spans(gear));
        TAKE(memory, gear->points, most_nodes(gear));
        TAKE(memory, gear->previous_points, most_nodes(gear));
    }
    vehicle->size = memory->size;
}

// A gear for each track and tyre, with no arrays yet. Returns the middle of the tracks along rig Z.
static float list_gears(const gr_rig *rig, gr_gear *gears) {
    gr_aabb bounds = gr_aabb_empty();
    for (const gr_track *track = rig->tracks; track < rig->tracks + rig->track_count; track++) {
        for (uint32_t i = 0; i < track->point_count; i++) {
            bounds = gr_aabb_add(bounds, gr_v3(track->x, 0.0f, track->points[i].position.x));
        }
    }
    gr_vec3 middle = gr_aabb_center(bounds);
    for (const gr_track *track = rig->tracks; track < rig->tracks + rig->track_count; track++) {
        bool central = fabsf(track->x - middle.x) <= CENTRAL * gr_aabb_size(bounds).x;
        *gears++ = (gr_gear){.track = track,
                             .x = track->x,
                             .length = track->size.x,
                             .side = central ? 0.5f : (track->x < middle.x ? 0.0f : 1.0f),
                             .wheel_count = track->wheel_count};
    }
    for (uint32_t t = 0; t < rig->tyre_count; t++) {
        const gr_tyre *tyre = &rig->tyres[t];
        *gears++ = (gr_gear){
            .tyre = tyre, .x = tyre->center.x, .length = gr_rig_track_size(rig).x, .wheel_count = 1};
    }
    return middle.z;
}

static gr_footprint measure_footprint(const gr_vehicle *vehicle) {
    gr_footprint footprint = {0};
    for (uint32_t t = 0; t < vehicle->gear_count; t++) {
        const gr_gear *gear = &vehicle->gears[t];
        for (uint32_t i = 0; i < gear->wheel_count; i++) {
            if (gear->wheels[i].carries) { // Welford's running mean and variance
                gr_vec2 place = gr_v2(gear->x, gear->wheels[i].center.x);
                footprint.front = footprint.count ? gr_min(footprint.front, place.y) : place.y;
                footprint.back = footprint.count ? gr_max(footprint.back, place.y) : place.y;
                gr_vec2 before = gr_sub2(place, footprint.center);
                float weight = 1.0f / (float)++footprint.count;
                footprint.center = gr_add_scaled2(footprint.center, before, weight);
                gr_vec2 after = gr_sub2(place, footprint.center);
                footprint.variance =
                    gr_lerp2(footprint.variance, gr_v2(before.x * after.x, before.y * after.y), weight);
            }
        }
    }
    return footprint;
}

static void lay_out_gear(gr_gear *gear, const gr_rig *rig, const gr_stance *stance) {
    gr_lay_out_wheels(gear, rig, stance);
    gr_lay_out_probes(gear);
    if (gear->track) {
        gr_lay_out_chain(gear);
    }
}

gr_status gr_vehicle_create(const gr_vehicle_def *def, gr_vehicle **vehicle, gr_error *error) {
    *vehicle = NULL;
    gr_vehicle_def full = def ? *def : gr_default_vehicle_def();
    GR_TRY(check_definition(&full, error));

    gr_vehicle plan = {
        .rig = full.rig, .scale = full.scale, .allocator = full.allocator, .chain_enabled = true};
    plan.settings = gr_rig_drive_settings(full.rig);
    plan.settings.top_speed *= sqrtf(full.scale);
    plan.settings.power *= sqrtf(full.scale);
    plan.settings.frequency /= sqrtf(full.scale);
    gr_gear gears[MAX_TRACKS + MAX_TYRES];
    plan.gear_count = full.rig->track_count + full.rig->tyre_count;
    plan.track_middle = list_gears(full.rig, gears);
    if (full.prototype) {
        memcpy(gears, full.prototype->gears, plan.gear_count * sizeof *gears);
    }
    take_arrays(&(block){0}, &plan, gears, !full.prototype);
    gr_vehicle *made = gr_allocate(&plan.allocator, plan.size, 1);
    if (!made) {
        return gr_fail_memory(error);
    }
    *made = plan;
    take_arrays(&(block){.base = (char *)made}, made, gears, !full.prototype);

    gr_stance stance = gr_rig_stance(full.rig);
    for (uint32_t i = 0; i < made->gear_count; i++) {
        gr_gear *gear = &made->gears[i];
        *gear = gears[i];
        if (!full.prototype) {
            lay_out_gear(gear, full.rig, &stance);
        }
        for (uint32_t k = 0; gear->track && k <= gear->node_count; k++) {
            gear->points[k] = gear->previous_points[k] = gear->nodes[k].rest;
        }
        made->support_count += gr_contact_count(gear);
    }
    made->footprint = measure_footprint(made);
    *vehicle = made;
    return GR_OK;
}

void gr_vehicle_destroy(gr_vehicle *vehicle) {
    if (vehicle) {
        gr_allocator allocator = vehicle->allocator;
        gr_release(&allocator, vehicle, vehicle->size, 1);
    }
}

gr_status gr_vehicle_set_controls(gr_vehicle *vehicle, gr_drive controls, gr_error *error) {
    if (!gr_finite(controls.left) || !gr_finite(controls.right) || !gr_finite(controls.left_brake) ||
        !gr_finite(controls.right_brake)) {
        return gr_fail(error, GR_ERROR_ARGUMENT, "a throttle or a brake is not a finite number");
    }
    vehicle->state->controls = (gr_drive){
        .left = gr_clamp(controls.left, -1.0f, 1.0f),
        .right = gr_clamp(controls.right, -1.0f, 1.0f),
        .left_brake = gr_clamp(controls.left_brake, 0.0f, 1.0f),
        .right_brake = gr_clamp(controls.right_brake, 0.0f, 1.0f),
    };
    return GR_OK;
}

gr_drive gr_vehicle_controls(const gr_vehicle *vehicle) { return vehicle->state->controls; }

void gr_vehicle_enable_chain(gr_vehicle *vehicle, bool enabled) { vehicle->chain_enabled = enabled; }

uint64_t gr_vehicle_hash(const gr_vehicle *vehicle) {
    uint64_t hash = 0;
    for (size_t at = vehicle->ids_at; at < vehicle->visual_at; at += sizeof hash) {
        uint64_t word;
        memcpy(&word, (const char *)vehicle + at, sizeof word);
        hash = gr_mix_bits(hash + word + at - vehicle->ids_at);
    }
    return hash;
}

static size_t state_size(const gr_vehicle *vehicle) { return vehicle->size - vehicle->ids_at; }

size_t gr_vehicle_save(const gr_vehicle *vehicle, void *bytes, size_t capacity) {
    if (bytes && capacity >= state_size(vehicle)) {
        memcpy(bytes, (const char *)vehicle + vehicle->ids_at, state_size(vehicle));
    }
    return state_size(vehicle);
}

gr_status gr_vehicle_restore(gr_vehicle *vehicle, const void *bytes, size_t size, gr_error *error) {
    if (size != state_size(vehicle)) {
        return gr_fail(error, GR_ERROR_INPUT,
                       "the saved vehicle has another rig; load the pack that it was saved with");
    }
    // The state holds no index, and the physics checks ids, so any ordinary numbers are safe.
    for (size_t at = vehicle->floats_at - vehicle->ids_at; at < size; at += sizeof(float)) {
        float value;
        memcpy(&value, (const char *)bytes + at, sizeof value);
        if (!(fabsf(value) <= LARGEST_STATE)) {
            return gr_fail(error, GR_ERROR_INPUT, "the saved vehicle is damaged: it holds an absurd number");
        }
    }
    memcpy((char *)vehicle + vehicle->ids_at, bytes, size);
    vehicle->ray_count = vehicle->touch_count = 0;
    return GR_OK;
}
