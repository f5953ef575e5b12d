// Each curve keeps the keys and the bits that it needs to stay within a tolerance at the skin, and one that
// stays at rest is left out. Errors add up along a chain of bones, seldom fully, so the tolerance is lowered
// until the whole clip's measured error is within the precision.
#include "compile/clip/clip.h"

enum { MOST_BITS = 24, SPARE_BYTES = 4, MOST_TRIES = 8 };

typedef struct compressor {
    gr_arena *arena;
    const gr_raw_clip *raw;
    float tolerance;
    GR_ARRAY(gr_curve) curves;
    GR_ARRAY(uint16_t) key_frames;
    GR_ARRAY(uint8_t) values;
    uint32_t bit_count;
} compressor;

// One kind of curve of one of the raw clip's bones.
typedef struct track {
    uint32_t index, kind;
    const gr_bone_levers *levers;
} track;

static gr_bone_pose *pose_at(const compressor *self, track of, size_t frame) {
    return &self->raw->poses.items[frame * self->raw->bone_count + of.index];
}

static bool stays_at(const compressor *self, track of, gr_bone_pose pose) {
    bool stays = true;
    for (uint32_t frame = 0; stays && frame < self->raw->times.count; frame++) {
        stays = gr_curve_error(pose, pose, 0.0f, *pose_at(self, of, frame), of.kind, of.levers) <=
                self->tolerance / 4;
    }
    return stays;
}

static bool is_straight(const compressor *self, track of, uint32_t first, uint32_t last) {
    const float *times = self->raw->times.items;
    bool straight = last < self->raw->times.count;
    for (uint32_t frame = first + 1; straight && frame < last; frame++) {
        float share = (times[frame] - times[first]) / (times[last] - times[first]);
        straight = gr_curve_error(*pose_at(self, of, first), *pose_at(self, of, last), share,
                                  *pose_at(self, of, frame), of.kind, of.levers) <= self->tolerance;
    }
    return straight;
}

// Each key is as far from the last as doubling and then halving the stride finds.
static void choose_keys(compressor *self, track of) {
    for (uint32_t key = 0; key + 1 < self->raw->times.count;) {
        uint32_t stride = 1;
        while (is_straight(self, of, key, key + 2 * stride)) {
            stride *= 2;
        }
        for (uint32_t more = stride / 2; more > 0; more /= 2) {
            stride += is_straight(self, of, key, key + stride + more) ? more : 0;
        }
        key += stride;
        gr_push(self->arena, &self->key_frames, (uint16_t)key);
    }
}

static void add_integer(compressor *self, uint32_t integer, uint32_t bits) {
    for (uint32_t bit = 0; bit < bits; bit++, self->bit_count++) {
        if (self->bit_count % 8 == 0) {
            gr_push(self->arena, &self->values, 0);
        }
        self->values.items[self->bit_count / 8] |= (uint8_t)((integer >> bit & 1) << self->bit_count % 8);
    }
}

static void quantize(compressor *self, track of, gr_curve *curve) {
    const uint16_t *frames = self->key_frames.items + curve->first_key;
    uint32_t width = gr_curve_width(curve);
    float range = 0.0f;
    for (uint32_t i = 0; i < width; i++) {
        float high = -FLT_MAX;
        curve->low[i] = FLT_MAX;
        for (uint32_t key = 0; key < curve->key_count; key++) {
            float value = gr_pose_member(pose_at(self, of, frames[key]), of.kind)[i];
            curve->low[i] = gr_min(curve->low[i], value);
            high = gr_max(high, value);
        }
        range = gr_max(range, high - curve->low[i]);
    }
    float most = 0.0f;
    while (curve->bits < MOST_BITS && range * of.levers->of[of.kind] > most * self->tolerance / 2) {
        most = (float)((1u << ++curve->bits) - 1);
    }
    curve->step = curve->bits ? range / most : 0.0f;
    for (uint32_t i = 0; curve->step > 0.0f && i < curve->key_count * width; i++) {
        float value = gr_pose_member(pose_at(self, of, frames[i / width]), of.kind)[i % width];
        add_integer(self, (uint32_t)gr_min(roundf((value - curve->low[i % width]) / curve->step), most),
                    curve->bits);
    }
    curve->bits = curve->step > 0.0f ? curve->bits : 0;
}

static void add_curve(compressor *self, track of, gr_bone_pose rest) {
    gr_quat q = rest.rotation;
    rest.rotation =
        gr_quat_dot(q, pose_at(self, of, 0)->rotation) < 0.0f ? (gr_quat){-q.x, -q.y, -q.z, -q.w} : q;
    if (stays_at(self, of, rest)) {
        return;
    }
    gr_curve curve = {(uint16_t)self->raw->bones[of.index], (uint8_t)of.kind,
                      .first_key = self->key_frames.count, .first_bit = self->bit_count};
    gr_push(self->arena, &self->key_frames, 0);
    if (!stays_at(self, of, *pose_at(self, of, 0))) {
        choose_keys(self, of);
    }
    curve.key_count = self->key_frames.count - curve.first_key;
    quantize(self, of, &curve);
    gr_push(self->arena, &self->curves, curve);
}

// Keeps the first and last of the raw clip's times, and those that have keys.
static gr_clip finish(gr_arena *arena, compressor *self) {
    const gr_raw_clip *raw = self->raw;
    uint32_t *numbers = gr_new(self->arena, uint32_t, raw->times.count);
    numbers[0] = numbers[raw->times.count - 1] = 1;
    for (uint32_t i = 0; i < self->key_frames.count; i++) {
        numbers[self->key_frames.items[i]] = 1;
    }
    GR_ARRAY(float) times = {0};
    for (uint32_t frame = 0; frame < raw->times.count; frame++) {
        if (numbers[frame]) {
            numbers[frame] = times.count;
            gr_push(arena, &times, raw->times.items[frame]);
        }
    }
    uint16_t *key_frames = gr_new(arena, uint16_t, self->key_frames.count);
    for (uint32_t i = 0; i < self->key_frames.count; i++) {
        key_frames[i] = (uint16_t)numbers[self->key_frames.items[i]];
    }
    for (int i = 0; i < SPARE_BYTES; i++) {
        gr_push(self->arena, &self->values, 0);
    }
    return (gr_clip){.frame_count = times.count,
                     .curve_count = self->curves.count,
                     .key_count = self->key_frames.count,
                     .value_size = self->values.count,
                     .times = times.items,
                     .curves = gr_copy(arena, gr_curve, self->curves.items, self->curves.count),
                     .key_frames = key_frames,
                     .values = gr_copy(arena, uint8_t, self->values.items, self->values.count)};
}

static gr_clip compress(gr_arena *arena, const gr_skeleton *skeleton, const gr_bone_levers *levers,
                        const gr_raw_clip *raw, float tolerance) {
    compressor self = {gr_arena_scratch(arena), raw, .tolerance = tolerance};
    gr_reserve(self.arena, &self.curves, 1);
    for (uint32_t i = 0; i < raw->bone_count; i++) {
        for (uint32_t kind = 0; kind <= GR_CURVE_SHEAR; kind++) {
            add_curve(&self, (track){i, kind, &levers[raw->bones[i]]}, skeleton->bones[raw->bones[i]].rest);
        }
    }
    gr_clip clip = finish(arena, &self);
    clip.error = gr_measure_clip(self.arena, skeleton, raw, &clip);
    gr_arena_destroy(self.arena);
    return clip;
}

gr_clip gr_compress_clip(gr_arena *arena, const gr_skeleton *skeleton, const gr_bone_levers *levers,
                         const gr_raw_clip *raw, float precision) {
    assert(raw->times.count >= 1 && raw->times.count <= GR_MAX_CLIP_FRAMES);
    float tolerance = precision / 2;
    gr_clip clip = compress(arena, skeleton, levers, raw, tolerance);
    for (int tries = 1; tries < MOST_TRIES && clip.error > precision; tries++) {
        tolerance *= gr_clamp(0.9f * precision / clip.error, 0.1f, 0.8f);
        clip = compress(arena, skeleton, levers, raw, tolerance);
    }
    return clip;
}
