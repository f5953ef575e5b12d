// A model's bones and clips, as a pack stores them. animation.h plays them.
#ifndef GROUSER_SKELETON_H
#define GROUSER_SKELETON_H

#include <grouser/model.h>

#define GR_MAX_BONES 4096
#define GR_MAX_BINDINGS 8192
#define GR_MAX_CLIP_FRAMES 65536

GR_BEGIN_DECLS

// Takes p to axes * p + origin.
typedef struct gr_bone_matrix {
    gr_mat3 axes;
    gr_vec3 origin;
} gr_bone_matrix;

// A bone within its parent. Before the rotation, its axes are (scale.x, shear.x, shear.y),
// (0, scale.y, shear.z) and (0, 0, scale.z).
typedef struct gr_bone_pose {
    gr_quat rotation;
    gr_vec3 position, scale, shear;
} gr_bone_pose;

// The first has no name, and takes the source's units and axes to the model's. Parents come first.
typedef struct gr_bone {
    const char *name;
    int32_t parent;
    int32_t node; // the model's node whose joints turn it after any clip, or GR_NONE
    gr_bone_pose rest;
} gr_bone;

// What a vertex's weights count: a bone, as some meshes were bound to it. Each has one skinning matrix.
typedef struct gr_binding {
    uint32_t bone;
    gr_bone_matrix to_bone; // from the bind pose
    gr_aabb bounds;         // of its vertices in the bind pose
} gr_binding;

typedef enum gr_curve_kind {
    GR_CURVE_ROTATION,
    GR_CURVE_POSITION,
    GR_CURVE_SCALE,
    GR_CURVE_SHEAR
} gr_curve_kind;

// One member of one bone's pose, linear between its keys. A key is four integers for a rotation and else
// three, each of `bits` bits, that stand for low + step * integer.
typedef struct gr_curve {
    uint16_t bone;
    uint8_t kind, bits;
    uint32_t first_key, key_count; // among the clip's key_frames
    uint32_t first_bit;            // of the clip's values, from the low bit of the first byte
    float low[4], step;
} gr_curve;

// What a clip has no curve for, it leaves alone.
typedef struct gr_clip {
    const char *name;
    float error; // in metres: the farthest that storing it moves any vertex
    uint32_t frame_count, curve_count, key_count, value_size;
    const float *times; // of its frames in seconds, rising from 0; the last is its length
    const gr_curve *curves;
    const uint16_t *key_frames;
    const uint8_t *values; // four bytes can be read from where any curve ends
} gr_clip;

struct gr_skeleton {
    gr_bone *bones;
    const gr_binding *bindings;
    gr_clip *clips;
    uint32_t bone_count, binding_count, clip_count;
};

static inline float gr_clip_length(const gr_clip *clip) { return clip->times[clip->frame_count - 1]; }

static inline uint32_t gr_curve_width(const gr_curve *curve) {
    return curve->kind == GR_CURVE_ROTATION ? 4 : 3;
}

GR_END_DECLS

#endif
