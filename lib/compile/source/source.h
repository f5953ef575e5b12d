// An artist's file as plain data, the same for every format. A reader fills it in and computes nothing but
// its nodes' transforms. This folder then poses, triangulates and welds it into a draft.
//
//   nodes <- instances -> meshes -> morphs
//     ^       |     '---> materials -> maps
//     |---- skin
//     '---- clips
#pragma once

#include <grouser/scene.h>
#include <grouser/skeleton.h>

#include "compile/draft.h"
#include "compile/settings.h"
#include "compile/source/affine.h"

enum { GR_MAX_FACE_CORNERS = 65535 };

// In place of a corner's index: it has no such value.
#define GR_ABSENT UINT32_MAX

// Rows of `width` floats, and which of them each corner of a mesh takes. The indices need not be in range.
typedef struct gr_source_attribute {
    const float *values; // NULL if the mesh has none
    uint32_t count, width;
    const uint32_t *indices; // NULL: each corner takes the row with its point's number
    const char *name;        // of a set of UVs, or NULL
} gr_source_attribute;

// A morph target, or blend shape.
typedef struct gr_source_morph {
    const char *name;
    uint32_t count;
    const uint32_t *points;                // NULL: the first `count`
    const float *offsets, *normal_offsets; // three for each of those points; either may be NULL
} gr_source_morph;

// Polygons, whose corners are listed one face after another.
typedef struct gr_source_mesh {
    gr_source_attribute positions; // its rows are the mesh's points
    gr_source_attribute normals, tangents;
    gr_source_attribute colors; // linear, with or without alpha
    GR_ARRAY(gr_source_attribute) uvs;
    gr_source_attribute weights; // not a reader's: weights.c makes them from a skin
    uint32_t face_count, corner_count;
    const uint32_t *face_sizes; // NULL: all are triangles. Points and lines may be among them
    const uint32_t *face_slots; // into an instance's materials; NULL: all take the first
    bool flat;                  // where normals are missing, every edge is sharp
    GR_ARRAY(gr_source_morph) morphs;
} gr_source_mesh;

typedef struct gr_source_bone {
    uint32_t node;
    gr_affine bind; // from the mesh's space to the node's
} gr_source_bone;

typedef struct gr_influence {
    uint32_t point, bone; // either may be out of range
    float weight;
} gr_influence;

typedef struct gr_source_skin {
    GR_ARRAY(gr_source_bone) bones;
    GR_ARRAY(gr_influence) influences; // in no order, and a point's need not add up to 1
    const float *dual_shares; // for each point, how far it is skinned by dual quaternions; NULL: not at all
} gr_source_skin;

// One use of a mesh.
typedef struct gr_source_instance {
    uint32_t node, mesh;
    gr_affine world;            // of its mesh, which need not lie as its node does
    const uint32_t *materials;  // for each slot; a face with a slot past the last takes the first
    uint32_t slot_count;        // at least 1
    const float *morph_weights; // for each of the mesh's morphs, or NULL
    const gr_source_skin *skin; // or NULL; it places the points that it holds, in place of `world`
} gr_source_instance;

typedef enum gr_visibility { GR_VISIBLE_WITH_PARENT, GR_HIDDEN, GR_VISIBLE } gr_visibility;

// A camera's and a light's distances are in the file's units, and 0 where it gives none. Each points along
// -Z, with Y up, in a frame that `aim` turns into its node's.
typedef struct gr_source_camera {
    gr_camera values; // an orthographic one has no field of view
    gr_affine aim;
} gr_source_camera;

typedef struct gr_source_light {
    gr_light values;
    gr_affine aim;
    bool photometric; // its intensity is in lux or candela, and not a plain factor
    bool in_watts;    // or it is Blender's: a lamp's power, or a sun's on a square metre
} gr_source_light;

typedef struct gr_source_node {
    const char *name;
    const char *alias; // its name in a model file that mentions this, as those of release 0.1 may; or NULL
    int32_t parent;
    uint32_t depth;
    gr_affine world;   // in the saved pose
    gr_dvec3 to_pivot; // from its origin to the point that the artist turns it about
    gr_visibility visibility;
    const char *hidden_layer; // the display layer that hides it in the modeller, or NULL
    gr_level_mark level;
    const gr_source_camera *camera; // or NULL
    const gr_source_light *light;   // or NULL
    gr_value properties;            // a map of the artist's custom properties, or null
} gr_source_node;

typedef enum gr_map_role {
    GR_MAP_COLOR,
    GR_MAP_OPACITY,
    GR_MAP_NORMAL,
    GR_MAP_METAL_ROUGHNESS, // both in one image, as glTF has them
    GR_MAP_ROUGHNESS,
    GR_MAP_METAL,
    GR_MAP_SPECULAR_GLOSS,
    GR_MAP_OCCLUSION,
    GR_MAP_EMISSION,
    GR_MAP_ROLES,
} gr_map_role;

// How an image lies on a mesh.
typedef struct gr_uv_mapping {
    const char *set_name; // NULL, or a name that the mesh lacks, leaves it to `set`
    uint32_t set;
    gr_vec3 u, v; // each multiplies the source's (u, v, 1)
} gr_uv_mapping;

typedef struct gr_source_map {
    gr_image_source image; // with no path if the material lacks this map
    gr_uv_mapping mapping;
    gr_sampler sampler;
    const char *dropped; // what else the file says of it, and no texture can keep; or NULL
} gr_source_map;

// A warning that is due only if its material is used.
typedef struct gr_source_loss {
    gr_warning warning;
    gr_location location;
    const char *message;
} gr_source_loss;

typedef struct gr_source_material {
    gr_material values; // but for its textures, UV sets and samplers
    gr_source_map maps[GR_MAP_ROLES];
    bool maps_replace_colors;                // as in Phong's model; in glTF's the colours tint the maps
    float emission_strength;                 // of a map that replaces the emission's colour
    bool may_be_heights;                     // its normal map is a "bump" map
    const gr_specular_gloss *specular_gloss; // the factors of its maps, if they are of that kind
    GR_ARRAY(gr_source_loss) losses;
} gr_source_material;

// Of the samples of a clip, times the nodes that it moves.
enum { GR_MAX_CLIP_POSES = 4 << 20 };

// Each format has curves and transforms of its own kinds, so its reader evaluates them.
typedef struct gr_source_clip {
    const char *name;
    GR_ARRAY(float) times;    // rising, from its start to its end; it is smooth between them
    GR_ARRAY(uint32_t) nodes; // that it may move
    // Writes the transform of each of those within its parent.
    void (*pose)(const struct gr_source_clip *clip, float time, gr_affine *locals);
    void *context;
} gr_source_clip;

// Names are UTF-8. Node 0 is the root, and parents come before their children.
typedef struct gr_source {
    const char *path;
    gr_affine to_metres;       // from the file's units and axes to metres with Y up
    bool v_runs_down;          // the image; in most formats it runs up
    bool root_is_object;       // the artist made node 0, and not the reader or the exporter
    bool may_convert_by_nodes; // its top nodes may be turned and scaled from the modeller's axes and units
    GR_ARRAY(gr_source_node) nodes;
    GR_ARRAY(gr_source_instance) instances;
    GR_ARRAY(gr_source_mesh) meshes;
    GR_ARRAY(gr_source_material) materials;
    GR_ARRAY(gr_source_clip) clips;
    // Not a reader's: of the model that this is a distant level of. It is bound to the bones of those names.
    const gr_skeleton *nearest_skeleton;
} gr_source;

static inline uint32_t gr_face_size(const gr_source_mesh *mesh, uint32_t face) {
    return mesh->face_sizes ? mesh->face_sizes[face] : 3;
}

// Which of an attribute's rows a corner takes.
static inline uint32_t gr_corner_row(const gr_source_mesh *mesh, const gr_source_attribute *attribute,
                                     uint32_t corner) {
    return (attribute->indices ? attribute->indices : mesh->positions.indices)[corner];
}

static inline gr_uv_mapping gr_plain_mapping(uint32_t set) {
    return (gr_uv_mapping){.set = set, .u = {1, 0, 0}, .v = {0, 1, 0}};
}

// Fills in nodes, materials, welded meshes with normals, and one level of parts, in metres with Y up, and
// copies all that they need. Node 0 is the root. A mesh that is used once lies in model space, and its part
// has the identity transform. `adjust` turns and scales the whole model about its origin. With clips, it has
// a skeleton, and the meshes that move have weights. Of the settings, only the precision, the names that they
// mention and the materials' choices of UV sets count.
bool gr_draft_source(gr_arena *arena, const gr_source *source, gr_mat3 adjust,
                     const gr_model_settings *settings, gr_draft *draft, gr_diagnostics *diagnostics);
