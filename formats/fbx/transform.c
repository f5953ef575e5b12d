// By the FBX SDK's manual, a model's transform in its parent is
//
//   T Roff Rp Rpre R Rpost^-1 Rp^-1 Soff Sp S Sp^-1
//
// with offsets (off) and pivots (p) for the rotation and the scale. That is one translation, rotation and
// scale. Its InheritType then says how its parent's scale acts on it, and its geometric transform moves its
// mesh alone.
#include "formats/fbx/fbx.h"

static const gr_dvec3 ones = {1.0, 1.0, 1.0};

static gr_dvec3 times(gr_dvec3 a, gr_dvec3 b) { return (gr_dvec3){a.x * b.x, a.y * b.y, a.z * b.z}; }

// `order` has the axes in the order in which they turn it.
static gr_affine euler_rotation(gr_dvec3 degrees, const char *order) {
    gr_affine result = gr_affine_identity();
    for (const char *axis = order; *axis; axis++) {
        gr_dvec3 direction = {*axis == 'x', *axis == 'y', *axis == 'z'};
        double angle = *axis == 'x' ? degrees.x : *axis == 'y' ? degrees.y : degrees.z;
        result = gr_affine_mul(gr_affine_rotation_about(direction, angle), result);
    }
    return result;
}

gr_fbx_transform gr_read_fbx_transform(const gr_fbx_object *model) {
    static const char *const orders[] = {"xyz", "xzy", "yzx", "yxz", "zxy", "zyx"};
    gr_fbx_transform transform = {.translation = gr_fbx_vector(model, "Lcl Translation", 0.0),
                                  .rotation = gr_fbx_vector(model, "Lcl Rotation", 0.0),
                                  .scale = gr_fbx_vector(model, "Lcl Scaling", 1.0),
                                  .rotation_offset = gr_fbx_vector(model, "RotationOffset", 0.0),
                                  .rotation_pivot = gr_fbx_vector(model, "RotationPivot", 0.0),
                                  .scale_offset = gr_fbx_vector(model, "ScalingOffset", 0.0),
                                  .scale_pivot = gr_fbx_vector(model, "ScalingPivot", 0.0),
                                  .order = orders[0],
                                  .before = gr_affine_identity(),
                                  .after = gr_affine_identity(),
                                  .inherit = gr_fbx_scalar(model, "InheritType", GR_FBX_INHERIT_RSRS)};
    // The order and the rotations before and after count only while the rotation space is active.
    if (gr_fbx_scalar(model, "RotationActive", 1.0) != 0.0 &&
        gr_fbx_scalar(model, "RotationSpaceForLimitOnly", 0.0) == 0.0) {
        double order = gr_fbx_scalar(model, "RotationOrder", 0.0);
        transform.order = orders[order >= 0.0 && order <= 5.0 ? (int)order : 0];
        transform.before = euler_rotation(gr_fbx_vector(model, "PreRotation", 0.0), "xyz");
        transform.after = euler_rotation(gr_dscale(gr_fbx_vector(model, "PostRotation", 0.0), -1.0), "zyx");
    }
    return transform;
}

gr_fbx_placement gr_fbx_origin(void) { return (gr_fbx_placement){gr_affine_identity(), ones, ones}; }

gr_affine gr_fbx_world(const gr_fbx_placement *at) {
    return gr_affine_mul(at->unscaled, gr_affine_scaling(at->scale));
}

gr_fbx_placement gr_place_fbx_model(const gr_fbx_transform *own, const gr_fbx_placement *parent,
                                    gr_dvec3 *to_pivot) {
    gr_dvec3 scaled_origin = gr_dadd(own->scale_offset, times(gr_dsub(ones, own->scale), own->scale_pivot));
    gr_affine local =
        gr_affine_mul(own->before, gr_affine_mul(euler_rotation(own->rotation, own->order), own->after));
    gr_dvec3 arm = gr_affine_turn(&local, gr_dsub(own->rotation_pivot, scaled_origin));
    local.origin =
        gr_dsub(gr_dadd(gr_dadd(own->translation, own->rotation_offset), own->rotation_pivot), arm);

    gr_affine above = gr_fbx_world(parent);
    *to_pivot = gr_affine_turn(&above, arm);
    if (own->inherit != GR_FBX_INHERIT_RRSS && own->inherit != GR_FBX_INHERIT_RRS) {
        return (gr_fbx_placement){gr_affine_mul(above, local), own->scale, ones};
    }
    // The parent's scale moves it, but acts along its own axes, or not at all.
    gr_dvec3 inherited = own->inherit == GR_FBX_INHERIT_RRSS ? parent->scale : parent->inherited;
    local.origin = times(local.origin, parent->scale);
    return (gr_fbx_placement){gr_affine_mul(parent->unscaled, local), times(own->scale, inherited),
                              inherited};
}

gr_affine gr_fbx_geometric_transform(const gr_fbx_object *model) {
    gr_affine turn = euler_rotation(gr_fbx_vector(model, "GeometricRotation", 0.0), "xyz");
    turn.origin = gr_fbx_vector(model, "GeometricTranslation", 0.0);
    return gr_affine_mul(turn, gr_affine_scaling(gr_fbx_vector(model, "GeometricScaling", 1.0)));
}
