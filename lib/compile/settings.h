// What a model file says: how to compile one model. A scene's `models` hold the same.
#pragma once

#include <grouser/model.h>

#include "base/diagnostics.h"
#include "compile/files.h"
#include "rig/hints.h"

typedef enum gr_axis {
    GR_AXIS_UNSET,
    GR_AXIS_X,
    GR_AXIS_Y,
    GR_AXIS_Z,
    GR_AXIS_MINUS_X,
    GR_AXIS_MINUS_Y,
    GR_AXIS_MINUS_Z,
} gr_axis;

typedef enum gr_collider_kind {
    GR_COLLIDER_UNSET, // authored colliders, else a hull and a mesh tree; for a vehicle, a compound
    GR_COLLIDER_BOX,
    GR_COLLIDER_SPHERE,
    GR_COLLIDER_CAPSULE,
    GR_COLLIDER_HULL,
    GR_COLLIDER_PARTS,
    GR_COLLIDER_DECOMPOSE,
    GR_COLLIDER_MESH,
    GR_COLLIDER_NONE,
} gr_collider_kind;

typedef struct gr_texture_settings {
    uint32_t max_size;
    int32_t quality; // GR_NONE takes the build's
    bool compress;
    gr_strings search; // more folders to look in
} gr_texture_settings;

// What the file does not give is negative or NULL, and keeps the source's value.
typedef struct gr_material_override {
    const char *name;
    gr_location location;
    gr_vec4 base_color;
    gr_vec3 emission;
    float metallic, roughness, alpha_cutoff;
    int32_t alpha_mode, double_sided, wrap, nearest;
    const char *textures[GR_SLOT_COUNT];         // paths; "" removes the source's
    const char *uv_set, *uv_sets[GR_SLOT_COUNT]; // for all its textures, and for each: a number or a name
} gr_material_override;

typedef struct gr_lod_settings {
    gr_location location;
    float distance;     // 0 takes one from the model's size
    const char *source; // a model file of this level; NULL takes _LODn meshes, or else generates it
    float ratio;        // of triangles to keep when generating; 0 takes a default
} gr_lod_settings;

// Changes a node. With a position, it makes an empty one if the model has none of that name.
typedef struct gr_node_settings {
    const char *name;
    gr_location location;
    const char *parent;
    gr_vec3 *position, *rotation; // in model space, and in degrees; NULL keeps the node's
} gr_node_settings;

typedef struct gr_joint_settings {
    const char *name;
    gr_location location;
    const char *node;    // the joint's own name unless given
    gr_selection select; // in place of a node
    bool selects_found;  // it turns the turret or the gun that the rigger finds, as `node` says
    gr_vec3 *pivot;      // NULL takes the node's origin, or what was found
    gr_vec3 axis;
    float min, max, speed; // radians
    bool has_axis, has_min, has_max;
} gr_joint_settings;

typedef struct gr_plant_settings {
    gr_location location;
    float flex;      // times what is usual for its height
    float billboard; // the distance at which that starts; 0 takes one from the model's size; below 0, none
} gr_plant_settings;

typedef struct gr_model_settings {
    const char *name;
    gr_location location; // of the source key, or the bare model's file
    const char *source;   // a model or a model's pack, as a path from the working folder

    const struct gr_layout_piece *piece; // of a source that has been read as a layout; NULL for all of it

    gr_axis up;
    float scale;
    gr_selection omit;
    bool align;
    struct gr_rig_hints *vehicle; // NULL for a prop
    bool may_be_prop;             // a model with no tracks is then a prop, and no error
    gr_plant_settings *plant;     // NULL unless it is one

    gr_collider_kind collider;
    uint32_t hull_vertices; // 0 takes the default
    uint32_t max_hulls;
    float hull_tolerance;    // in metres; 0 takes one from the model's size
    const char *armour;      // a model file, or NULL
    float density, mass;     // 0 takes the default
    gr_vec3 *center_of_mass; // in model space; NULL takes the collider's
    float precision;         // the largest position error in metres; 0 takes the default

    gr_texture_settings textures;
    GR_ARRAY(gr_material_override) materials;
    bool generate_lods; // `lods: auto`
    GR_ARRAY(gr_lod_settings) lods;
    GR_ARRAY(gr_node_settings) nodes;
    GR_ARRAY(gr_joint_settings) joints;
    bool no_turret, no_gun; // is to be found
    GR_ARRAY(gr_named_number) limits;
    uint32_t accepted; // a bit for each gr_warning

    gr_name_map mentioned;   // every key and word of its files
    const char *fingerprint; // differs whenever the settings do; part of the cache key
} gr_model_settings;

// The settings of a bare model.
gr_model_settings gr_default_model_settings(gr_arena *arena, const char *source);
