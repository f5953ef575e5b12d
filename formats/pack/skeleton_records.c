// How a model's bones and clips are stored.
#include <grouser/skeleton.h>

#include "asset/modest.h"
#include "formats/pack/rows.h"

enum { MOST_BITS = 24, SPARE_BYTES = 4 };

static bool is_sound(const gr_clip *clip, const gr_curve *curve, uint32_t bone_count) {
    uint64_t end = curve->first_bit + (uint64_t)curve->key_count * gr_curve_width(curve) * curve->bits;
    bool sound = curve->bone < bone_count && curve->kind <= GR_CURVE_SHEAR && curve->bits <= MOST_BITS &&
                 curve->key_count > 0 && end / 8 + SPARE_BYTES <= clip->value_size &&
                 gr_are_modest(curve->low, sizeof curve->low) &&
                 gr_are_modest(&curve->step, sizeof curve->step);
    return sound && (uint64_t)curve->first_key + curve->key_count <= clip->key_count;
}

static gr_status finish_skeleton(void *object, gr_error *error) {
    const gr_skeleton *skeleton = object;
    bool sound = true;
    for (uint32_t i = 0; i < skeleton->bone_count; i++) {
        sound &= skeleton->bones[i].parent < (int32_t)i;
    }
    for (uint32_t i = 0; i < skeleton->binding_count; i++) {
        const gr_binding *binding = &skeleton->bindings[i];
        sound &= binding->bone < skeleton->bone_count &&
                 gr_are_modest(&binding->to_bone, sizeof binding->to_bone) &&
                 gr_are_modest(&binding->bounds, sizeof binding->bounds);
    }
    for (const gr_clip *clip = skeleton->clips; clip < skeleton->clips + skeleton->clip_count; clip++) {
        for (uint32_t i = 0; i < clip->frame_count; i++) {
            sound &=
                i ? clip->times[i] > clip->times[i - 1] && clip->times[i] <= 1e9f : clip->times[0] == 0.0f;
        }
        for (uint32_t i = 0; i < clip->key_count; i++) {
            sound &= clip->key_frames[i] < clip->frame_count;
        }
        for (uint32_t i = 0; i < clip->curve_count; i++) {
            sound &= is_sound(clip, &clip->curves[i], skeleton->bone_count);
        }
    }
    return sound ? GR_OK : gr_fail(error, GR_ERROR_INPUT, "a bone, a binding or a clip is out of range");
}

static const gr_field bone_rows[] = {
    {TEXT(gr_bone, name)},
    {INTEGER(gr_bone, parent, GR_NONE, GR_MAX_BONES)},
    {INDEX_OR_NONE(gr_bone, node, NODES)},
    {MODEST(gr_bone, rest)},
};
static const gr_record bone_record = {RECORD_OF(gr_bone, bone_rows)};

static const gr_field clip_rows[] = {
    {TEXT(gr_clip, name)},
    {AMOUNT(gr_clip, error)},
    {INTEGER(gr_clip, frame_count, 1, GR_MAX_CLIP_FRAMES)},
    {INTEGER(gr_clip, curve_count, 0, 4 * GR_MAX_BONES)},
    {INTEGER(gr_clip, key_count, 0, INT32_MAX)},
    {INTEGER(gr_clip, value_size, 0, INT32_MAX)},
    {BLOCK(gr_clip, times, frame_count)},
    {BLOCK(gr_clip, curves, curve_count)},
    {BLOCK(gr_clip, key_frames, key_count)},
    {BLOCK(gr_clip, values, value_size)},
};
static const gr_record clip_record = {RECORD_OF(gr_clip, clip_rows)};

static const gr_field skeleton_rows[] = {
    {SHORT_LIST(gr_skeleton, bones, bone_count, bone_record, GR_MAX_BONES), .min = 1},
    {INTEGER(gr_skeleton, binding_count, 0, GR_MAX_BINDINGS)},
    {BLOCK(gr_skeleton, bindings, binding_count)},
    {LIST(gr_skeleton, clips, clip_count, clip_record), .min = 1},
};
const gr_record gr_skeleton_record = {RECORD_OF(gr_skeleton, skeleton_rows), .finish = finish_skeleton};
