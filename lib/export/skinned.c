// A vehicle on an armature, with a clip that runs its tracks.
//
// In one loop each track goes round a whole number of times and each wheel makes a whole number of turns, so
// every bone ends where it began. For that, a wheel turns a little too fast or too slowly.
#include "export/armature.h"

#include "asset/chain.h"

enum { MOST_LAPS = 4, MOST_KEYS = 1200, KEYS_PER_BONE = 2, KEYS_PER_TURN = 8 };

static const float KEY_SECONDS = 1.0f / 30.0f;
// Of a wheel's speed. The loop takes more laps until no wheel slips more.
static const float UNSEEN_SLIP = 0.06f;

static float chain_length(const gr_track *track) { return track->pitch * (float)track->link_count; }

static uint32_t whole_turns(float distance, float circumference) {
    return (uint32_t)gr_clamp(roundf(distance / circumference), 1.0f, (float)MOST_KEYS / KEYS_PER_TURN);
}

// Of a bone that rolls; else 0.
static float rolling_radius(const gr_rig *rig, const gr_part *driver) {
    if (driver->role == GR_PART_WHEEL) {
        return rig->tracks[driver->track].wheels[driver->wheel].chain_radius;
    }
    return driver->role == GR_PART_TYRE ? rig->tyres[driver->wheel].radius : 0.0f;
}

static float slip(float distance, float circumference) {
    return fabsf((float)whole_turns(distance, circumference) * circumference / distance - 1.0f);
}

static float worst_slip(const gr_armature *armature, float distance) {
    const gr_rig *rig = armature->source->rig;
    float worst = 0.0f;
    for (uint32_t t = 0; t < rig->track_count; t++) {
        worst = gr_max(worst, slip(distance, chain_length(&rig->tracks[t])));
    }
    for (uint32_t b = 0; b < armature->skin.bone_count; b++) {
        float radius = rolling_radius(rig, &armature->drivers[b]);
        worst = radius > 0.0f ? gr_max(worst, slip(distance, 2.0f * GR_PI * radius)) : worst;
    }
    return worst;
}

static float choose_distance(const gr_armature *armature) {
    const gr_rig *rig = armature->source->rig;
    float lap = 0.0f;
    for (uint32_t t = 0; t < rig->track_count; t++) {
        lap = gr_max(lap, chain_length(&rig->tracks[t]));
    }
    float best = lap;
    for (uint32_t laps = 2; laps <= MOST_LAPS && worst_slip(armature, best) > UNSEEN_SLIP; laps++) {
        best =
            worst_slip(armature, (float)laps * lap) < worst_slip(armature, best) ? (float)laps * lap : best;
    }
    return best;
}

static void describe_wheels(gr_arena *arena, const gr_armature *armature, gr_export_clip *clip) {
    gr_vehicle_def def = gr_default_vehicle_def();
    def.rig = armature->source->rig;
    def.allocator = *gr_arena_allocator(arena);
    gr_reserve(arena, &clip->wheels, armature->skin.bone_count);
    gr_vehicle *vehicle;
    if (gr_vehicle_create(&def, &vehicle, NULL) != GR_OK) {
        gr_arena_fail(arena); // the rig is a pack's, and so is sound
    }
    for (uint32_t b = 0; b < armature->skin.bone_count; b++) {
        const gr_part *driver = &armature->drivers[b];
        float radius = rolling_radius(def.rig, driver);
        if (radius > 0.0f) {
            gr_wheel_state state =
                driver->role == GR_PART_TYRE
                    ? gr_vehicle_tyre_state(vehicle, (uint32_t)driver->wheel)
                    : gr_vehicle_wheel_state(vehicle, (uint32_t)driver->track, (uint32_t)driver->wheel);
            clip->wheels.items[clip->wheels.count++] =
                (gr_export_wheel){armature->model.nodes[b].name, radius, state.travel_up, state.travel_down,
                                  whole_turns(clip->distance, 2.0f * GR_PI * radius)};
        }
    }
    gr_vehicle_destroy(vehicle);
}

static uint32_t count_keys(const gr_armature *armature, const gr_export_clip *clip) {
    const gr_rig *rig = armature->source->rig;
    uint32_t keys = 1;
    for (uint32_t t = 0; t < rig->track_count; t++) {
        uint32_t laps = whole_turns(clip->distance, chain_length(&rig->tracks[t]));
        keys = GR_MAX(keys, laps * armature->chains[t].count * KEYS_PER_BONE);
    }
    for (uint32_t i = 0; i < clip->wheels.count; i++) {
        keys = GR_MAX(keys, clip->wheels.items[i].turns * KEYS_PER_TURN);
    }
    return GR_MIN(keys, (uint32_t)MOST_KEYS);
}

// The share of a turn that has been made at `key` of `keys`, with no rounding left at the loop's end.
static float part_turn(uint32_t turns, uint32_t key, uint32_t keys) {
    return (float)(turns * key % keys) / (float)keys;
}

static void pose_running(gr_arena *arena, const gr_armature *armature, float distance, uint32_t key,
                         uint32_t keys, gr_transform *bones) {
    const gr_rig *rig = armature->source->rig;
    for (uint32_t b = 0; b < armature->skin.bone_count; b++) {
        float radius = rolling_radius(rig, &armature->drivers[b]);
        bones[b] = armature->skin.binds[b];
        if (radius > 0.0f) {
            float angle = 2.0f * GR_PI * part_turn(whole_turns(distance, 2.0f * GR_PI * radius), key, keys);
            bones[b].rotation =
                gr_quat_mul(bones[b].rotation, gr_quat_from_axis_angle(gr_v3(-1.0f, 0.0f, 0.0f), angle));
        }
    }
    for (uint32_t t = 0; t < rig->track_count; t++) {
        gr_track run = rig->tracks[t];
        gr_vec2 *samples = gr_new(arena, gr_vec2, gr_chain_sample_count(&run));
        run.phase += chain_length(&run) * part_turn(whole_turns(distance, chain_length(&run)), key, keys);
        gr_sample_rest_chain(&run, samples);
        gr_pose_chain(armature, t, samples, bones);
    }
}

// It leaves the hull, the joints and the wheels' travel to the engine.
static gr_export_clip make_drive_clip(gr_arena *arena, const gr_armature *armature) {
    gr_export_clip clip = {.name = "drive", .distance = choose_distance(armature)};
    describe_wheels(arena, armature, &clip);
    uint32_t count = armature->skin.bone_count;
    uint32_t keys = count_keys(armature, &clip);
    gr_export_channel *channels = gr_new(arena, gr_export_channel, count);
    gr_transform *bones = gr_new(arena, gr_transform, count);
    for (uint32_t key = 0; key <= keys; key++) {
        gr_arena *scratch = gr_arena_scratch(arena);
        pose_running(scratch, armature, clip.distance, key, keys, bones);
        gr_key_bones(arena, armature, bones, (float)key * KEY_SECONDS, channels);
        gr_arena_destroy(scratch);
    }
    for (uint32_t b = 0; b < count; b++) {
        if (channels[b].times.count > 2) {
            gr_push(arena, &clip.channels, channels[b]);
        }
    }
    return clip;
}

gr_export gr_export_skinned(gr_arena *arena, const gr_model *model, bool with_levels) {
    gr_armature armature = gr_make_armature(arena, model, with_levels);
    gr_vec3 *scales = gr_new(arena, gr_vec3, armature.model.node_count);
    for (uint32_t n = 0; n < armature.model.node_count; n++) {
        scales[n] = gr_splat(1.0f);
    }
    gr_scale_own_bones(&armature, scales);
    gr_export result = {.model = armature.model, .scales = scales, .weights = armature.weights};
    gr_push(arena, &result.skins, armature.skin);
    if (model->rig) {
        gr_push(arena, &result.clips, make_drive_clip(arena, &armature));
    }
    for (uint32_t i = 0; armature.own.bones.count && i < model->skeleton->clip_count; i++) {
        gr_export_clip clip = gr_export_own_clip(arena, &armature, &model->skeleton->clips[i]);
        clip.name = model->rig && strcmp(clip.name, "drive") == 0 ? "drive_2" : clip.name;
        gr_push(arena, &result.clips, clip);
    }
    return result;
}
