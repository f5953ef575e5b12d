// How far wheels travel, and which of them the vehicle stands on. The suspension, the compiler and the checks
// must agree on these.
#include "asset/rules.h"

static const float TRAVEL_OF_LENGTH = 0.035f;
static const float TRAVEL_OF_HEIGHT = 0.18f;

// Of the default travel: a wheel this near the ground is meant to be on it.
static const float ON_GROUND = 0.25f;
// Of the default travel: how far a wheel may come down to the ground where the bottom run curves.
static const float LONGEST_REACH_DOWN = 1.2f;
// Of the wheelbase that those would give: a shorter one rocks like a cradle.
static const float SHORTEST_STANCE = 0.6f;

// Of the track's height: the tallest obstacle that the running gear takes with no help from the collider.
static const float GROUND_CLEARANCE = 0.5f;
static const float CLEARANCE_OF_TRAVEL = 1.5f;

gr_vec3 gr_rig_track_size(const gr_rig *rig) {
    gr_vec3 size = gr_splat(FLT_EPSILON);
    for (uint32_t i = 0; i < rig->track_count; i++) {
        size = gr_max3(size, rig->tracks[i].size);
    }
    return size;
}

float gr_rig_default_travel(const gr_rig *rig) {
    gr_vec3 size = gr_rig_track_size(rig);
    return gr_min(TRAVEL_OF_LENGTH * size.x, TRAVEL_OF_HEIGHT * size.y);
}

float gr_rig_travel_up(const gr_rig *rig) {
    return rig->drive.travel_up > 0.0f ? rig->drive.travel_up : gr_rig_default_travel(rig);
}

float gr_rig_ground_clearance(const gr_rig *rig) {
    return gr_max(GROUND_CLEARANCE * gr_rig_track_size(rig).y, CLEARANCE_OF_TRAVEL * gr_rig_travel_up(rig));
}

bool gr_rig_is_rigid(const gr_rig *rig) {
    for (const gr_track *track = rig->tracks; track < rig->tracks + rig->track_count; track++) {
        for (uint32_t i = 0; i < track->wheel_count; i++) {
            if (track->wheels[i].travels) {
                return false;
            }
        }
    }
    return true;
}

static gr_aabb bounds_of_stance(const gr_rig *rig, const gr_stance *stance) {
    gr_aabb bounds = gr_aabb_empty();
    for (const gr_track *track = rig->tracks; track < rig->tracks + rig->track_count; track++) {
        for (const gr_wheel *wheel = track->wheels; wheel < track->wheels + track->wheel_count; wheel++) {
            if (gr_stands_on_wheel(stance, track, wheel)) {
                bounds = gr_aabb_add(bounds, gr_v3(track->x, 0.0f, wheel->center.z));
            }
        }
    }
    for (uint32_t t = 0; t < rig->tyre_count; t++) {
        const gr_tyre *tyre = &rig->tyres[t];
        if (gr_stands_on_tyre(stance, tyre)) {
            bounds = gr_aabb_add(bounds, gr_v3(tyre->center.x, 0.0f, tyre->center.z));
        }
    }
    return bounds;
}

// Whether each track's wheels on the ground span enough of those that could reach it.
static bool stands_firm(const gr_track *track, const gr_stance *level, const gr_stance *reaching) {
    gr_rig alone = {.tracks = (gr_track[]){*track}, .track_count = 1};
    gr_aabb on_ground = bounds_of_stance(&alone, level);
    gr_aabb in_reach = bounds_of_stance(&alone, reaching);
    return in_reach.min.z > in_reach.max.z ||
           on_ground.max.z - on_ground.min.z >= SHORTEST_STANCE * (in_reach.max.z - in_reach.min.z);
}

gr_stance gr_rig_stance(const gr_rig *rig) {
    float travel = gr_rig_default_travel(rig);
    gr_stance stance = {.rigid = gr_rig_is_rigid(rig), .gap = ON_GROUND * travel};
    stance.tyre_gap = rig->drive.travel_down > 0.0f ? rig->drive.travel_down : LONGEST_REACH_DOWN * travel;
    gr_stance reaching = {.rigid = stance.rigid, .gap = stance.tyre_gap};
    for (uint32_t i = 0; i < rig->track_count && !stance.rigid; i++) {
        if (!stands_firm(&rig->tracks[i], &stance, &reaching)) {
            stance.gap = reaching.gap;
        }
    }
    stance.bounds = bounds_of_stance(rig, &stance);
    return stance;
}
