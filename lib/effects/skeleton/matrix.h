// The algebra of bones.
#pragma once

#include <grouser/animation.h>

#include "base/common.h"

static inline gr_vec3 gr_bone_point(const gr_bone_matrix *m, gr_vec3 point) {
    return gr_add(gr_mat3_apply(m->axes, point), m->origin);
}

// A box round where the matrix puts this one.
static inline gr_aabb gr_bone_box(const gr_bone_matrix *m, gr_aabb box) {
    gr_mat3 reach = {gr_abs(m->axes.x), gr_abs(m->axes.y), gr_abs(m->axes.z)};
    return gr_aabb_around(gr_bone_point(m, gr_aabb_center(box)),
                          gr_mat3_apply(reach, gr_scale(gr_aabb_size(box), 0.5f)));
}

// b, and then a.
static inline gr_bone_matrix gr_bone_mul(const gr_bone_matrix *a, const gr_bone_matrix *b) {
    return (gr_bone_matrix){gr_mat3_mul(a->axes, b->axes), gr_bone_point(a, b->origin)};
}

// One that flattens gives zeros.
static inline gr_bone_matrix gr_bone_inverse(const gr_bone_matrix *m) {
    gr_mat3 back = gr_mat3_inverse(m->axes);
    return (gr_bone_matrix){back, gr_neg(gr_mat3_apply(back, m->origin))};
}

static inline gr_bone_matrix gr_bone_matrix_of(gr_transform transform) {
    return (gr_bone_matrix){gr_mat3_from_quat(transform.rotation), transform.position};
}

static inline gr_bone_matrix gr_matrix_of_pose(const gr_bone_pose *pose) {
    gr_mat3 turn = gr_mat3_from_quat(pose->rotation);
    gr_mat3 axes = {gr_mat3_apply(turn, gr_v3(pose->scale.x, pose->shear.x, pose->shear.y)),
                    gr_add_scaled(gr_scale(turn.y, pose->scale.y), turn.z, pose->shear.z),
                    gr_scale(turn.z, pose->scale.z)};
    return (gr_bone_matrix){axes, pose->position};
}

// The numbers of a pose that a kind of curve sets.
static inline float *gr_pose_member(gr_bone_pose *pose, uint32_t kind) {
    static const uint8_t offsets[] = {offsetof(gr_bone_pose, rotation), offsetof(gr_bone_pose, position),
                                      offsetof(gr_bone_pose, scale), offsetof(gr_bone_pose, shear)};
    return (void *)((char *)pose + offsets[kind]);
}

// A box round everything that these skinning matrices can put a vertex in.
gr_aabb gr_skin_bounds(const gr_skeleton *skeleton, const gr_bone_matrix *matrices);
