// From a clip and a time to skinning matrices.
#include "effects/skeleton/matrix.h"

void gr_rest_poses(const gr_skeleton *skeleton, gr_bone_pose *poses) {
    for (uint32_t i = 0; i < skeleton->bone_count; i++) {
        poses[i] = skeleton->bones[i].rest;
    }
}

// The last frame that is not after the time, or the first.
static uint32_t find_frame(const gr_clip *clip, float time) {
    uint32_t frame = 0;
    for (uint32_t count = clip->frame_count; count > 1; count -= count / 2) {
        frame += clip->times[frame + count / 2] <= time ? count / 2 : 0;
    }
    return frame;
}

static uint32_t find_key(const uint16_t *frames, uint32_t count, uint32_t frame) {
    uint32_t key = 0;
    for (; count > 1; count -= count / 2) {
        key += frames[key + count / 2] <= frame ? count / 2 : 0;
    }
    return key;
}

static float integer_at(const gr_clip *clip, const gr_curve *curve, uint64_t index) {
    uint64_t bit = curve->first_bit + index * curve->bits;
    uint32_t word;
    memcpy(&word, clip->values + bit / 8, sizeof word);
    return (float)(word >> bit % 8 & ((1u << curve->bits) - 1));
}

void gr_sample_clip(const gr_clip *clip, float time, gr_bone_pose *poses) {
    uint32_t frame = find_frame(clip, time);
    for (const gr_curve *curve = clip->curves; curve < clip->curves + clip->curve_count; curve++) {
        const uint16_t *frames = clip->key_frames + curve->first_key;
        uint32_t key = find_key(frames, curve->key_count, frame);
        uint32_t next = GR_MIN(key + 1, curve->key_count - 1);
        float start = clip->times[frames[key]];
        float span = clip->times[frames[next]] - start;
        float share = span > 0.0f && time > start ? gr_min((time - start) / span, 1.0f) : 0.0f;
        uint64_t width = gr_curve_width(curve);
        float values[4] = {0};
        for (uint32_t i = 0; i < width; i++) {
            values[i] =
                curve->low[i] + curve->step * gr_lerp(integer_at(clip, curve, key * width + i),
                                                      integer_at(clip, curve, next * width + i), share);
        }
        if (curve->kind == GR_CURVE_ROTATION) {
            poses[curve->bone].rotation =
                gr_quat_normalize((gr_quat){values[0], values[1], values[2], values[3]});
        } else {
            memcpy(gr_pose_member(&poses[curve->bone], curve->kind), values, sizeof(gr_vec3));
        }
    }
}

void gr_blend_poses(const gr_skeleton *skeleton, gr_bone_pose *poses, const gr_bone_pose *toward,
                    float share) {
    for (uint32_t i = 0; i < skeleton->bone_count; i++) {
        poses[i] = (gr_bone_pose){gr_quat_nlerp(poses[i].rotation, toward[i].rotation, share),
                                  gr_lerp3(poses[i].position, toward[i].position, share),
                                  gr_lerp3(poses[i].scale, toward[i].scale, share),
                                  gr_lerp3(poses[i].shear, toward[i].shear, share)};
    }
}

void gr_place_bones(const gr_skeleton *skeleton, const gr_bone_pose *poses, gr_bone_matrix *bones) {
    for (uint32_t i = 0; i < skeleton->bone_count; i++) {
        int32_t parent = skeleton->bones[i].parent;
        assert(parent < (int32_t)i);
        gr_bone_matrix local = gr_matrix_of_pose(&poses[i]);
        bones[i] = parent == GR_NONE ? local : gr_bone_mul(&bones[parent], &local);
    }
}

void gr_skinning_matrices(const gr_skeleton *skeleton, const gr_bone_matrix *bones,
                          gr_bone_matrix *matrices) {
    for (uint32_t i = 0; i < skeleton->binding_count; i++) {
        matrices[i] = gr_bone_mul(&bones[skeleton->bindings[i].bone], &skeleton->bindings[i].to_bone);
    }
}
