// A compiled model, as a pack stores it. Treat what a pack hands out as read-only.
// Triangles wind counter-clockwise from outside. UV (0, 0) is an image's top left corner. Text is UTF-8.
#ifndef GROUSER_MODEL_H
#define GROUSER_MODEL_H

#include <grouser/rig.h>
#include <grouser/shape.h>

#define GR_MAX_UV_SETS 4
#define GR_MAX_WEIGHT_SETS 2

GR_BEGIN_DECLS

typedef struct gr_rgba {
    uint8_t r, g, b, a;
} gr_rgba;

// Four of a skeleton's bindings that move a vertex, heaviest first. Its shares in all sets add up to 65535.
typedef struct gr_vertex_weights {
    uint16_t bindings[4], shares[4];
} gr_vertex_weights;

// How far a vertex of a plant follows each of its motions, from 0 to 255. plant_sway.glsl applies them.
typedef struct gr_vertex_sway {
    uint8_t trunk;  // its height in the plant
    uint8_t branch; // how far out from the trunk it is
    uint8_t leaf;  // how far from its leaf's stalk: 0 throughout a mesh of wood, and never 0 in one of leaves
    uint8_t phase; // of its branch's swing
} gr_vertex_sway;

// What a mesh has besides positions and indices. Set n of UVs is GR_MESH_UV0 << n, and likewise of weights.
enum {
    GR_MESH_NORMALS = 1,
    GR_MESH_TANGENTS = 2,
    GR_MESH_COLORS = 4,
    GR_MESH_UV0 = 8,
    GR_MESH_WEIGHTS0 = 128,
    GR_MESH_SWAY = 512
};

// Triangles of one material. Attributes that the source lacks are NULL.
typedef struct gr_mesh {
    gr_vec3 *positions;
    gr_vec3 *normals;
    gr_vec4 *tangents; // bitangent = cross(normal, xyz) * w, as in glTF
    gr_vec2 *uvs[GR_MAX_UV_SETS];
    gr_rgba *colors; // linear
    uint32_t *indices;
    uint32_t vertex_count, triangle_count;
    uint32_t material;

    // Only if clips move it. Its other arrays still have it at rest.
    uint32_t binding_count; // its weights use none past so many
    gr_vertex_weights *weights[GR_MAX_WEIGHT_SETS];

    gr_vertex_sway *sway; // only in a plant
} gr_mesh;

// A named place in the artist's hierarchy. Parents come before their children.
typedef struct gr_node {
    const char *name;
    int32_t parent;
    gr_transform rest; // to model space, not to the parent; scale is baked into the meshes
} gr_node;

typedef enum gr_part_role {
    GR_PART_BODY,
    GR_PART_WHEEL,       // turns and travels with `wheel` of `track`
    GR_PART_LINK,        // in link space; drawn once for each link of `track`
    GR_PART_RIGID_TRACK, // a whole `track` that needs no chain, for distant levels
    GR_PART_ARM,         // swings about the pivot of `wheel` of `track`
    GR_PART_TYRE,        // turns, steers and travels with the tyre that `wheel` counts; it has no `track`
} gr_part_role;

// One use of a mesh.
typedef struct gr_part {
    uint32_t mesh;
    uint32_t node;
    gr_transform transform; // from the mesh to model space at rest; the identity unless the mesh is instanced
    gr_part_role role;
    int32_t track, wheel;
} gr_part;

// A level of detail: all that is drawn from `distance` on.
typedef struct gr_lod {
    gr_part *parts;
    uint32_t part_count;
    float distance;
} gr_lod;

typedef enum gr_texture_format {
    GR_TEXTURE_RGBA8 = 1,
    GR_TEXTURE_BC1 = 2,
    GR_TEXTURE_BC3 = 3,
    GR_TEXTURE_BC5 = 4, // a normal's X and Y
    // LDR blocks of 16 bytes and so many pixels. A normal has its Z too.
    GR_TEXTURE_ASTC_4X4 = 5,
    GR_TEXTURE_ASTC_5X5 = 6,
    GR_TEXTURE_ASTC_6X6 = 7,
    GR_TEXTURE_ASTC_8X8 = 8,
} gr_texture_format;

typedef struct gr_texture {
    const char *name;
    gr_texture_format format;
    bool srgb;
    uint32_t width, height, mip_count;
    const uint8_t *data; // the mipmaps, largest first, top row first, with no padding
    size_t size;
    // In a pack with both BC and ASTC, the kind that was not preferred. Its data is never loaded.
    struct gr_texture *twin;
} gr_texture;

typedef enum gr_texture_slot {
    GR_SLOT_BASE_COLOR,
    GR_SLOT_NORMAL,
    GR_SLOT_METAL_ROUGHNESS, // roughness in green, metal in blue
    GR_SLOT_OCCLUSION,       // in red
    GR_SLOT_EMISSION,
    GR_SLOT_COUNT,
} gr_texture_slot;

typedef enum gr_alpha_mode { GR_ALPHA_OPAQUE, GR_ALPHA_MASK, GR_ALPHA_BLEND } gr_alpha_mode;

typedef enum gr_wrap { GR_WRAP_REPEAT, GR_WRAP_CLAMP, GR_WRAP_MIRROR } gr_wrap;

// How a material reads one of its textures.
typedef struct gr_sampler {
    uint8_t wrap_u, wrap_v; // each a gr_wrap: what lies outside 0 to 1
    bool nearest;           // magnified, its pixels stay square
} gr_sampler;

// Metallic-roughness, as in glTF: linear factors that multiply their textures.
typedef struct gr_material {
    const char *name;
    gr_vec4 base_color;
    gr_vec3 emission;
    float metallic, roughness;
    gr_alpha_mode alpha_mode;
    float alpha_cutoff;
    bool double_sided;
    int32_t textures[GR_SLOT_COUNT]; // into the model's textures, or GR_NONE
    uint8_t uv_sets[GR_SLOT_COUNT];
    gr_sampler samplers[GR_SLOT_COUNT];
} gr_material;

// A node that turns, with everything beneath it: a turret, a gun.
typedef struct gr_joint {
    const char *name;
    uint32_t node;
    gr_vec3 pivot, axis; // in model space at rest
    float min, max;      // radians; a whole turn or more between them means no limit
    float speed;         // radians a second; 0 is at once
} gr_joint;

typedef struct gr_named_number {
    const char *name;
    float value;
} gr_named_number;

// A flaw that the compiler saw in the source or its rig, kept so that a pack can be checked without the
// source.
typedef struct gr_flaw {
    const char *check; // the name of the check that reports it
    const char *where; // a node, material or file
    float value;

    // Only for what was found by inspecting a rig or a joint.
    const char *message; // else NULL or empty
    gr_vec3 position;    // in model space
    float radius;
    bool grave; // past its limit, it fails and does not just warn
} gr_flaw;

typedef struct gr_part_name {
    const char *name;
} gr_part_name;

// Which of a model's parts lie behind a convex collider, as a cube map about the middle of its bounds.
typedef struct gr_part_map {
    gr_part_name *names;  // the first covers most of it
    const uint8_t *cells; // into the names; by face (-X, +X, -Y and so on), row and column
    uint32_t name_count, cell_count;
    uint32_t side; // in cells; 0 if there is only one name, or none
} gr_part_map;

// A model's triangles, ready for exact rays.
typedef struct gr_exact_surface gr_exact_surface;

typedef struct gr_skeleton gr_skeleton; // in skeleton.h

typedef struct gr_model {
    const char *name;
    uint32_t triangle_count; // drawn at the nearest level, with every link

    // Bounds of the nearest level at rest, with every link.
    gr_aabb aabb;
    gr_sphere sphere;
    gr_obb obb;
    const gr_hull *hull;

    gr_collider collider;     // GR_SHAPE_NONE if the model does not collide
    gr_shape static_collider; // what a static entity uses in its place, unless GR_SHAPE_NONE

    gr_node *nodes;
    gr_joint *joints;
    gr_lod *lods; // nearest first; at least one
    gr_mesh *meshes;
    gr_material *materials;
    gr_texture *textures;
    uint32_t node_count, joint_count, lod_count, mesh_count, material_count, texture_count;

    gr_rig *rig; // NULL unless it is a vehicle

    gr_flaw *flaws;
    gr_named_number *limits; // of checks, where the model file sets them
    uint32_t flaw_count, limit_count;
    bool inspected; // its rig and joints were, so `flaws` has whatever is wrong with them

    gr_part *armour;        // not drawn; if there is any, exact rays meet it in place of the body's parts
    gr_part_map *part_maps; // one for the collider or for each of its children, or none
    uint32_t armour_count, part_map_count;
    const gr_exact_surface *exact; // NULL until gr_pack_load_exact

    gr_skeleton *skeleton; // NULL unless it has clips

    float flex; // of a plant: the radians that its top leans for each m/s of wind; else 0
} gr_model;

GR_END_DECLS

#endif
