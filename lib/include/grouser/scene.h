// A linked scene, as a pack stores it. Treat what a pack hands out as read-only.
#ifndef GROUSER_SCENE_H
#define GROUSER_SCENE_H

#include <grouser/constraint.h>
#include <grouser/model.h>

#include <string.h>

// How deep values may nest.
#define GR_MAX_VALUE_DEPTH 32

#define GR_MAX_ENTITY_CONSTRAINTS 256
#define GR_MAX_CONSTRAINT_NAME 63 // bytes

GR_BEGIN_DECLS

typedef enum gr_value_type {
    GR_VALUE_NULL,
    GR_VALUE_BOOL,
    GR_VALUE_NUMBER,
    GR_VALUE_STRING,
    GR_VALUE_LIST,
    GR_VALUE_MAP,
} gr_value_type;

// A user's own data, as JSON would hold it. Zeroed, it is null.
typedef struct gr_value {
    gr_value_type type;
    uint32_t count;  // of a list's or map's items
    const char *key; // set on the items of a map, which keep the order that they were written in
    union {
        bool boolean;
        double number;
        const char *string;
        struct gr_value *items;
    };
} gr_value;

typedef enum gr_surface { GR_SURFACE_PLAIN, GR_SURFACE_MUD, GR_SURFACE_WATER } gr_surface;

// What an entity is to see and to touch.
typedef struct gr_form {
    const char *name; // of this state of a switch; "" if the entity has no switch
    int32_t model;    // into the assets' models, or GR_NONE: then a box, sphere or capsule collider is drawn
    int32_t collider; // into the scene's colliders, at the entity's scale; GR_NONE takes the model's own
} gr_form;

typedef struct gr_scene_body {
    gr_motion motion;
    float mass; // 0 takes the collider's
    gr_vec3 velocity, angular_velocity;
    float linear_damping, angular_damping, rolling_resistance, gravity_scale;
} gr_scene_body;

typedef struct gr_drive {
    float left, right;             // throttles, -1 to 1
    float left_brake, right_brake; // 0 to 1
} gr_drive;

// Looks along the entity's -Z.
typedef struct gr_camera {
    float field_of_view; // vertical, radians
    float near_plane, far_plane;
} gr_camera;

typedef enum gr_light_type { GR_LIGHT_SUN, GR_LIGHT_POINT, GR_LIGHT_SPOT } gr_light_type;

// Shines along the entity's -Z.
typedef struct gr_light {
    gr_light_type type;
    gr_vec3 color;   // linear
    float intensity; // 1 is daylight; for a point or spot, at 1 m
    float range;
    float angle; // from a spot's axis to its edge, radians
} gr_light;

#define GR_MAX_TERRAIN_TEXTURES 4

// More textures, each weighed by a channel of a map that lies over the whole terrain as its heights do.
// Weights that add up to more than 1 are scaled down, and the terrain's own texture has whatever they leave.
typedef struct gr_terrain_blend {
    int32_t map, textures[GR_MAX_TERRAIN_TEXTURES]; // into the scene's textures, or GR_NONE
    float tiles[GR_MAX_TERRAIN_TEXTURES];
} gr_terrain_blend;

// How to draw an entity whose collider is a heightfield.
typedef struct gr_terrain {
    int32_t texture;         // into the scene's textures, or GR_NONE
    float tile;              // metres for each repeat of the texture
    gr_terrain_blend *blend; // or NULL
} gr_terrain;

typedef enum gr_trigger {
    GR_ON_CONTACT,
    GR_ON_ENTER,
    GR_ON_LEAVE,
    GR_ON_TIMER,
    GR_ON_SWITCH,
    GR_ON_BREAK,
} gr_trigger;

typedef enum gr_effect {
    GR_DO_SWITCH,
    GR_DO_SET,
    GR_DO_IMPULSE,
    GR_DO_SPAWN,
    GR_DO_REMOVE,
    GR_DO_BLAST,
    GR_DO_PARTICLES, // from here on they are cues, in the order of gr_cue_type
    GR_DO_STOP_PARTICLES,
    GR_DO_SOUND,
    GR_DO_STOP_SOUND,
} gr_effect;

// See <grouser/blast.h>.
typedef struct gr_blast_def {
    float radius;  // where it dies away
    float impulse; // N s for each square metre that a body shows, at the centre
    float speed;   // of the front
    float lift;    // upward push for each unit of outward push
} gr_blast_def;

static inline gr_blast_def gr_default_blast_def(void) {
    gr_blast_def def = {10.0f, 400.0f, 340.0f, 0.5f};
    return def;
}

// Besides an entity's index, what an action may be aimed at.
enum { GR_TARGET_SELF = -1, GR_TARGET_OTHER = -2, GR_TARGET_SCENE = -3 };

typedef struct gr_action {
    gr_trigger trigger;
    int32_t with;      // contact, enter, leave, break: only this entity sets it off; GR_NONE for any
    float min_speed;   // contact: the least speed of approach
    float period;      // timer: seconds
    const char *state; // switch: the state that the owner enters; break: the constraint; "" for any
    float delay;
    bool once;

    gr_effect effect;
    int32_t target;
    const char *to_state; // switch
    gr_value values;      // set: a map to lay over the target's data
    gr_vec3 vector;       // impulse: N s in world space; spawn, blast, cue: the place, in the target's space
    int32_t prefab;       // spawn
    gr_blast_def blast;
    const char *cue;   // its name
    const char *node;  // blast, cue: of the target's model, whose space is used instead; or NULL or ""
    gr_vec3 direction; // cue
} gr_action;

// Joins an entity to another as they stand. Its position is the entity's against the other's, and starts at
// zero unless it is a distance. Angles are radians. The members that gr_constraint_def has too are as there.
typedef struct gr_scene_constraint {
    const char *name; // NULL or "" takes the type's, such as "hinge"; several may have the same
    gr_constraint_type type;
    int32_t to;           // the other entity, or GR_NONE for the world
    gr_vec3 anchor, axis; // in the entity's space, unscaled
    gr_vec3 to_anchor;    // a distance's other end, in the other's space
    float lower, upper;   // a distance with no limit, motor or spring is a rod of its present length
    float swing;
    gr_constraint_motor motor;
    gr_constraint_spring spring; // a target of GR_NO_LIMIT is the position that it starts in
    float break_force, break_torque;
    bool collide;
} gr_scene_constraint;

static inline gr_scene_constraint gr_default_scene_constraint(void) {
    gr_scene_constraint constraint;
    memset(&constraint, 0, sizeof constraint);
    constraint.name = "";
    constraint.to = GR_NONE;
    constraint.axis.y = 1.0f;
    constraint.lower = -GR_NO_LIMIT;
    constraint.upper = constraint.swing = constraint.spring.target = GR_NO_LIMIT;
    return constraint;
}

#define GR_ANIMATION_LAYERS 4

// A clip to play, and how.
typedef struct gr_animation {
    const char *clip; // NULL or "" is none, which stops the layer
    float time;       // in the clip, to start from
    float speed;      // 0 holds it, and below 0 it runs backward
    float fade;       // seconds in which it takes over from what the layer was playing
    uint32_t layer;   // a higher one overrules a lower, but only for the bones that its clip moves
    bool loop;        // or else it holds its last pose
} gr_animation;

static inline gr_animation gr_default_animation(void) {
    gr_animation animation = {NULL, 0.0f, 1.0f, 0.0f, 0, true};
    return animation;
}

// See <grouser/effects.h>.
typedef struct gr_scene_effects gr_scene_effects;
typedef struct gr_entity_effects gr_entity_effects;
typedef struct gr_effect_records gr_effect_records;

// Parents come before their children. Components that an entity lacks are NULL.
typedef struct gr_scene_entity {
    const char *name;
    int32_t parent;
    gr_transform transform; // relative to the parent's position and rotation
    gr_vec3 scale;          // of its own model; children do not inherit it

    gr_form *forms; // none for an empty entity, several for a switch
    uint32_t form_count, first_form;

    gr_vec3 color; // linear; of a shape or terrain, and a tint on a model
    bool visible, sensor;
    gr_surface surface;
    float friction, restitution;
    uint32_t layers, mask; // two bodies meet if each one's layers have a bit in the other's mask

    gr_scene_body *body; // NULL: static, or dynamic for a vehicle
    gr_drive *drive;
    gr_camera *camera;
    gr_light *light;
    gr_terrain *terrain;
    gr_named_number *pose; // joint angles, radians
    gr_action *actions;
    uint32_t pose_count, action_count;

    int32_t script;      // into the scene's scripts, or GR_NONE
    gr_value data;       // a map or null
    gr_value components; // a map or null: data for the engine's own components, by their names

    float strength; // N s that it takes before an action switches or removes it on contact; 0 for none

    gr_scene_constraint *constraints;
    uint32_t constraint_count;

    gr_animation *animation;
    const char
        *bone; // of its parent's model, which it rides on and its transform is relative to; or NULL or ""

    gr_entity_effects *effects;
} gr_scene_entity;

// Entities to spawn together. The first is the root; entity indices within count from it.
typedef struct gr_prefab {
    const char *name;
    gr_scene_entity *entities;
    uint32_t entity_count;
} gr_prefab;

typedef struct gr_script_source {
    const char *name; // its path from the scene file, for messages
    const char *text;
} gr_script_source;

typedef struct gr_scene {
    const char *name;
    gr_vec3 gravity;
    bool sleep;
    uint32_t seed;
    gr_value data;   // a map or null
    gr_vec3 ambient; // linear; scales the light from the sky
    int32_t skybox;  // an equirectangular texture, or GR_NONE

    gr_scene_entity *entities;
    gr_prefab *prefabs;
    gr_collider *colliders;
    gr_script_source *scripts;
    gr_texture *textures;
    uint32_t entity_count, prefab_count, collider_count, script_count, texture_count;

    gr_scene_effects *effects;
} gr_scene;

// All that one pack holds. A model's pack has no scenes.
typedef struct gr_assets {
    gr_model *models;
    gr_scene *scenes; // the first is where a run starts
    uint32_t model_count, scene_count;
    uint64_t checksum; // of the whole pack, by which a saved world knows it
} gr_assets;

GR_END_DECLS

#endif
