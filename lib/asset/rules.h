// Rules about models and rigs that the compiler, the runtime and the tools must agree on.
#pragma once

#include <grouser/model.h>
#include <grouser/rig.h>
#include <grouser/scene.h>

static inline bool gr_takes_static_collider(const gr_model *model, gr_motion motion) {
    return motion == GR_STATIC && model->static_collider.type != GR_SHAPE_NONE;
}

static inline bool gr_is_leaves(const gr_mesh *mesh) {
    return mesh->sway && mesh->vertex_count && mesh->sway[0].leaf;
}

static inline bool gr_joint_is_unlimited(const gr_joint *joint) {
    const float slack = 1e-4f; // by which limits written in degrees may miss a whole turn
    return joint->max - joint->min >= 2.0f * GR_PI - slack;
}

// poses.c

// The nearest angle that a joint can take; within half a turn of zero, if it has no limits.
float gr_limit_joint(const gr_joint *joint, float angle);

// The angle that a scene gives it, or 0.
float gr_posed_angle(const gr_scene_entity *entity, const gr_joint *joint);

gr_transform gr_joint_motion(const gr_joint *joint, float angle);

// Fills in each node's motion from rest, in model space. The joints' angles lie `stride` floats apart.
void gr_pose_nodes(const gr_model *model, const float *angles, size_t stride, gr_transform *motions);

// For each node, the nearest joint at or above it, counted from 1; or 0.
void gr_find_carriers(const gr_model *model, uint32_t *carriers);

// travel.c

// The greatest length, height and width of its tracks.
gr_vec3 gr_rig_track_size(const gr_rig *rig);

// How far a wheel with no travel of its own rises: by the size of the tracks alone, and as the rig has it.
float gr_rig_default_travel(const gr_rig *rig);
float gr_rig_travel_up(const gr_rig *rig);

// Below this height a vehicle's body has no collider, and what lies there is left to the running gear.
float gr_rig_ground_clearance(const gr_rig *rig);

// No wheel of any track travels.
bool gr_rig_is_rigid(const gr_rig *rig);

// What a vehicle stands on, on flat ground. Other wheels stay where they were modelled.
typedef struct gr_stance {
    bool rigid;
    float gap, tyre_gap; // a wheel or a tyre comes down to the ground if it is no further off than this
    gr_aabb bounds;      // of those that do, in rig space; empty if there are none
} gr_stance;

gr_stance gr_rig_stance(const gr_rig *rig);

// A wheel that is given a downward travel of its own uses it to reach the ground.
static inline bool gr_stands_on_wheel(const gr_stance *stance, const gr_track *track, const gr_wheel *wheel) {
    float gap = wheel->center.y - wheel->chain_radius - track->outer;
    return (wheel->travels || stance->rigid) &&
           gap <= (wheel->travels && wheel->travel_down > 0.0f ? wheel->travel_down : stance->gap);
}

static inline bool gr_stands_on_tyre(const gr_stance *stance, const gr_tyre *tyre) {
    return tyre->center.y - tyre->radius <= (tyre->travel_down > 0.0f ? tyre->travel_down : stance->tyre_gap);
}
