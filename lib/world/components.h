// The world's own components. They are all that its systems know of each other.
#pragma once

#include <grouser/world.h>

// Memory that a component owns.
typedef struct gr_allocation {
    void *memory;
    size_t size;
} gr_allocation;

// GR_COMPONENT_TRANSFORM. Relatives are entity indices, or GR_NONE.
typedef struct gr_placement {
    gr_transform world;
    gr_transform previous; // as the step `moved_in` began
    gr_transform local;    // to the parent; not kept up for one that roams
    uint64_t moved_in;
    int32_t parent, first_child, next_sibling, previous_sibling;
    float size;
    bool roams; // its body is dynamic or kinematic, so physics moves it and its parent's motion does not
} gr_placement;

// GR_COMPONENT_FORM
typedef struct gr_form_state {
    const gr_model *model;    // or NULL
    const gr_collider *baked; // the scene's collider for it, or NULL for the model's own
    gr_motion motion;

    // Worked out from the above and the entity's scale:
    const gr_shape *rest; // the shared shape that the collider is, or is a copy of
    gr_collider collider;
    gr_allocation copy; // holds the collider's arrays if it is scaled or jointed
    bool jointed;       // the collider follows the model's joints
    gr_aabb bounds;     // at rest, scaled
} gr_form_state;

// GR_COMPONENT_SWITCH
typedef struct gr_switch {
    uint32_t state; // into the source's forms
} gr_switch;

typedef struct gr_joint_state {
    float angle, target;
} gr_joint_state;

// GR_COMPONENT_POSE
typedef struct gr_pose {
    const gr_model *model;
    gr_transform *nodes;
    gr_joint_state *joints;
    gr_allocation block; // holds both arrays
} gr_pose;

// GR_COMPONENT_BODY
typedef struct gr_body_link {
    gr_body_id id;
    gr_entity carrier; // the roaming ancestor that a fixed collider rides on, if any
} gr_body_link;

// GR_COMPONENT_VEHICLE
typedef struct gr_driver {
    gr_vehicle *vehicle;
    const gr_rig *rig;
    float scale;
    int32_t lod; // for which the chain was last turned on or off
} gr_driver;

// GR_COMPONENT_DIRT
typedef struct gr_dirt_state {
    float dirt, wetness;
    gr_surface surface; // that it was on or in, when that was last looked up
    bool stirred;       // it has moved since, or a sensor has reached or left it
} gr_dirt_state;

// GR_COMPONENT_LOD
typedef struct gr_detail {
    const gr_model *model;
    gr_vec3 center; // in the world
    float scale;
    uint32_t level;
} gr_detail;

// One of the source's actions, with the entities that its indices stand for.
typedef struct gr_action_state {
    gr_entity with, target;
    bool spent;
} gr_action_state;

// GR_COMPONENT_ACTIONS
typedef struct gr_actions {
    gr_action_state *states;
    uint32_t count;
} gr_actions;

// GR_COMPONENT_DATA. An entity has none until its data differs from its source's.
typedef struct gr_store {
    gr_value value;
    gr_allocation block;
} gr_store;
