// How far a change to a bone moves the skin.
#include "compile/clip/clip.h"

#include "asset/modest.h"

static void add_to_bounds(const gr_mesh *bound, gr_binding *bindings) {
    for (int set = 0; set < GR_MAX_WEIGHT_SETS && bound->weights[set]; set++) {
        for (size_t i = 0; i < 4 * (size_t)bound->vertex_count; i++) {
            const gr_vertex_weights *weights = &bound->weights[set][i / 4];
            gr_aabb *box = &bindings[weights->bindings[i % 4]].bounds;
            *box = weights->shares[i % 4] ? gr_aabb_add(*box, bound->positions[i / 4]) : *box;
        }
    }
}

void gr_bound_bindings(gr_arena *arena, gr_model *model) {
    gr_skeleton *skeleton = model->skeleton;
    gr_arena *scratch = gr_arena_scratch(arena);
    const gr_bone_matrix *at_rest = gr_rest_skinning(scratch, skeleton);
    gr_binding *bindings = gr_copy(arena, gr_binding, skeleton->bindings, skeleton->binding_count);
    for (uint32_t i = 0; i < skeleton->binding_count; i++) {
        bindings[i].bounds = gr_aabb_empty();
    }
    for (gr_mesh *mesh = model->meshes; mesh < model->meshes + model->mesh_count; mesh++) {
        mesh->binding_count = mesh->weights[0] ? skeleton->binding_count : 0;
        if (mesh->weights[0]) {
            gr_mesh bound = gr_in_bind_pose(scratch, mesh, at_rest);
            add_to_bounds(&bound, bindings);
        }
    }
    // One that has no vertices, or whose bind pose is lost to a flat rest pose, has its bone's origin.
    for (gr_binding *binding = bindings; binding < bindings + skeleton->binding_count; binding++) {
        gr_vec3 origin = gr_bone_inverse(&binding->to_bone).origin;
        if (!gr_are_modest(&binding->bounds, sizeof binding->bounds)) {
            origin = gr_are_modest(&origin, sizeof origin) ? origin : gr_splat(0.0f);
            binding->bounds = gr_aabb_between(origin, origin);
        }
    }
    skeleton->bindings = bindings;
    gr_arena_destroy(scratch);
}

static float stretch_of(gr_mat3 m) {
    return gr_largest(gr_v3(gr_length(m.x), gr_length(m.y), gr_length(m.z)));
}

// At least as far from the origin as the matrix puts any point of the box.
static float reach_of(const gr_bone_matrix *m, gr_aabb box) {
    gr_aabb moved = gr_bone_box(m, box);
    return gr_length(gr_max3(gr_abs(moved.min), gr_abs(moved.max)));
}

gr_bone_levers *gr_measure_levers(gr_arena *arena, const gr_skeleton *skeleton, float least_reach) {
    const gr_bone_matrix *bones = gr_rest_bones(arena, skeleton);
    float *reaches = gr_new(arena, float, skeleton->bone_count);
    for (const gr_binding *binding = skeleton->bindings;
         binding < skeleton->bindings + skeleton->binding_count; binding++) {
        float reach = stretch_of(bones[binding->bone].axes) * reach_of(&binding->to_bone, binding->bounds);
        reaches[binding->bone] = gr_max(reaches[binding->bone], reach);
    }
    gr_bone_levers *levers = gr_new(arena, gr_bone_levers, skeleton->bone_count);
    for (uint32_t i = skeleton->bone_count; i-- > 1;) {
        int32_t parent = skeleton->bones[i].parent;
        reaches[parent] =
            gr_max(reaches[parent], reaches[i] + gr_distance(bones[i].origin, bones[parent].origin));
        float reach = gr_max(reaches[i], least_reach);
        float by_scale = reach / gr_max(gr_largest(gr_abs(skeleton->bones[i].rest.scale)), FLT_EPSILON);
        levers[i] =
            (gr_bone_levers){{[GR_CURVE_ROTATION] = 2.0f * reach,
                              [GR_CURVE_POSITION] = gr_max(stretch_of(bones[parent].axes), FLT_EPSILON),
                              [GR_CURVE_SCALE] = by_scale,
                              [GR_CURVE_SHEAR] = by_scale}};
    }
    return levers;
}

float gr_curve_error(gr_bone_pose from, gr_bone_pose to, float share, gr_bone_pose actual, uint32_t kind,
                     const gr_bone_levers *levers) {
    float values[4] = {0};
    uint32_t width = kind == GR_CURVE_ROTATION ? 4 : 3;
    float length = 0.0f;
    for (uint32_t i = 0; i < width; i++) {
        values[i] = gr_lerp(gr_pose_member(&from, kind)[i], gr_pose_member(&to, kind)[i], share);
        length += values[i] * values[i];
    }
    float scale = kind == GR_CURVE_ROTATION ? 1.0f / sqrtf(gr_max(length, FLT_MIN)) : 1.0f;
    float squared = 0.0f;
    for (uint32_t i = 0; i < width; i++) {
        float off = values[i] * scale - gr_pose_member(&actual, kind)[i];
        squared += off * off;
    }
    return sqrtf(squared) * levers->of[kind];
}

// A skinned vertex is off by a weighted mean of what its bindings are off by there.
static float measure_pose(const gr_skeleton *skeleton, const gr_bone_matrix *wanted, gr_bone_matrix *got) {
    float error = 0.0f;
    for (uint32_t i = 0; i < skeleton->bone_count; i++) {
        got[i] = (gr_bone_matrix){gr_mat3_add(got[i].axes, gr_mat3_scale(wanted[i].axes, -1.0f)),
                                  gr_sub(got[i].origin, wanted[i].origin)};
        error = gr_max(error, gr_length(got[i].origin));
    }
    for (const gr_binding *binding = skeleton->bindings;
         binding < skeleton->bindings + skeleton->binding_count; binding++) {
        gr_bone_matrix off = gr_bone_mul(&got[binding->bone], &binding->to_bone);
        error = gr_max(error, reach_of(&off, binding->bounds));
    }
    return error;
}

float gr_measure_clip(gr_arena *arena, const gr_skeleton *skeleton, const gr_raw_clip *raw,
                      const gr_clip *clip) {
    gr_bone_pose *poses = gr_new(arena, gr_bone_pose, skeleton->bone_count);
    gr_bone_matrix *wanted = gr_new(arena, gr_bone_matrix, skeleton->bone_count);
    gr_bone_matrix *got = gr_new(arena, gr_bone_matrix, skeleton->bone_count);
    float error = 0.0f;
    for (size_t t = 0; t < raw->times.count; t++) {
        gr_rest_poses(skeleton, poses);
        gr_sample_clip(clip, raw->times.items[t], poses);
        gr_place_bones(skeleton, poses, got);
        for (uint32_t i = 0; i < raw->bone_count; i++) {
            poses[raw->bones[i]] = raw->poses.items[t * raw->bone_count + i];
        }
        gr_place_bones(skeleton, poses, wanted);
        error = gr_max(error, measure_pose(skeleton, wanted, got));
    }
    return error;
}
