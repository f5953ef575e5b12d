// An AnimationCurve's keys. The slopes that the FBX SDK gives them are as the ufbx project measured them.
#include "formats/fbx/fbx.h"

// Of a run of keys, from the FBX SDK's FbxAnimCurveDef.
enum {
    CONSTANT = 0x2,
    CUBIC = 0x8,
    CONSTANT_NEXT = 0x100,
    TANGENT_TCB = 0x200,
    TANGENT_USER = 0x400,
    TANGENT_CLAMPED = 0x1000,
    TANGENT_TIME_INDEPENDENT = 0x2000,
    TANGENT_PROGRESSIVE = 0x4000,
    WEIGHTED_RIGHT = 0x1000000,
    WEIGHTED_NEXT_LEFT = 0x2000000,
};

enum { FIRST_VERSION_WITH_BITS = 7200 };

typedef struct key_shape {
    uint32_t flags;
    // The slopes out of the key and into the next; with auto tangents, their biases in percent; or tension,
    // continuity and bias.
    float numbers[3];
    float out, next_in; // the handles' lengths, as shares of the time to the next key
} key_shape;

// The straight lines to a key and from it. At an end of the curve, one is zero.
typedef struct chords {
    gr_vec2 before, after;
} chords;

static chords chords_at(const gr_source_curve *curve, uint32_t key) {
    uint32_t before = key ? key - 1 : key;
    uint32_t after = GR_MIN(key + 1, curve->count - 1);
    return (chords){{curve->times[key] - curve->times[before], curve->values[key] - curve->values[before]},
                    {curve->times[after] - curve->times[key], curve->values[after] - curve->values[key]}};
}

static float slope_of(gr_vec2 chord) { return chord.x > 0.0f ? chord.y / chord.x : 0.0f; }

// Kochanek and Bartels, 1984.
static float tcb_slope(chords at, const float *tcb, bool leaving) {
    float continuity = leaving ? tcb[1] : -tcb[1];
    float sum = (1.0f + tcb[2]) * (1.0f + continuity) * slope_of(at.before) +
                (1.0f - tcb[2]) * (1.0f - continuity) * slope_of(at.after);
    return (1.0f - tcb[0]) * sum * (at.before.x > 0.0f && at.after.x > 0.0f ? 0.5f : 1.0f);
}

// A bias of 1 leans all the way to the next chord, and -1 to the last. Past 5, it also adds a slope of its
// own.
static float biased_slope(chords at, float slope, float bias) {
    float lean = 0.0f;
    if (at.before.x > 0.0f && at.after.x > 0.0f) {
        float share = at.before.x / (at.before.x + at.after.x);
        slope = 0.5f * (slope + gr_lerp(slope_of(at.before), slope_of(at.after), share));
        lean = slope_of(bias > 0.0f ? at.after : at.before) - slope;
    }
    float excess = gr_max(fabsf(bias) - 5.0f, 0.0f);
    return slope + lean * fabsf(bias) + copysignf(40.0f * excess * excess, fabsf(lean) > 1e-5f ? lean : bias);
}

static float auto_slope(chords at, const key_shape *shape, float in, float bias) {
    bool level = (at.before.x > 0.0f && at.before.y == 0.0f) || (at.after.x > 0.0f && at.after.y == 0.0f);
    if (shape->flags & TANGENT_CLAMPED && level) {
        return 0.0f;
    }
    float slope = slope_of(gr_v2(at.before.x + at.after.x, at.before.y + at.after.y));
    slope = shape->flags & TANGENT_TIME_INDEPENDENT ? slope : biased_slope(at, slope, bias / 100.0f);
    if (shape->flags & TANGENT_PROGRESSIVE) {
        // No handle goes past its neighbour's value.
        float most = gr_min(fabsf(slope_of(gr_v2(at.before.x * in, at.before.y))),
                            fabsf(slope_of(gr_v2(at.after.x * shape->out, at.after.y))));
        return slope * at.before.y > 0.0f && slope * at.after.y > 0.0f ? gr_clamp(slope, -most, most) : 0.0f;
    }
    return slope;
}

static gr_handles handles_of(chords at, const key_shape *before, const key_shape *own) {
    float in = before->flags & TANGENT_TCB ? 0.0f : before->numbers[1];
    float out = own->numbers[0];
    if (own->flags & CUBIC && own->flags & TANGENT_TCB) {
        in = tcb_slope(at, own->numbers, false);
        out = tcb_slope(at, own->numbers, true);
    } else if (own->flags & CUBIC && !(own->flags & TANGENT_USER)) {
        in = auto_slope(at, own, before->next_in, -in);
        out = auto_slope(at, own, before->next_in, out);
    }
    float back = -at.before.x * before->next_in;
    float ahead = at.after.x * own->out;
    return (gr_handles){{back, back * in}, {ahead, ahead * out}};
}

// The third number holds the handles' lengths, as two of 16 bits.
static key_shape read_shape(uint32_t flags, const uint32_t *data) {
    key_shape shape = {.flags = flags,
                       .out = flags & WEIGHTED_RIGHT ? (float)(data[2] & 0xffff) / 9999.0f : 1.0f / 3.0f,
                       .next_in =
                           flags & WEIGHTED_NEXT_LEFT ? (float)(data[2] >> 16) / 9999.0f : 1.0f / 3.0f};
    memcpy(shape.numbers, data, sizeof shape.numbers);
    return shape;
}

// The bits of floats. Text files have written them as integers since FBX 7.2.
static const uint32_t *read_key_data(const gr_fbx *fbx, const gr_fbx_record *curve, uint32_t *count) {
    gr_arena *arena = fbx->reader->arena;
    const double *numbers = gr_fbx_doubles(&fbx->file, arena, curve, "KeyAttrDataFloat", count);
    bool as_bits = !fbx->file.binary && fbx->file.version >= FIRST_VERSION_WITH_BITS;
    uint32_t *bits = gr_new(arena, uint32_t, *count);
    for (uint32_t i = 0; i < *count; i++) {
        float single = (float)numbers[i];
        memcpy(&bits[i], &single, sizeof single);
        bits[i] = as_bits && fabs(numbers[i]) <= UINT32_MAX ? (uint32_t)(int64_t)numbers[i] : bits[i];
    }
    return bits;
}

// Keys come in runs that share their flags and data.
static void ease_keys(const gr_fbx *fbx, const gr_fbx_record *record, gr_source_curve *curve) {
    gr_arena *arena = fbx->reader->arena;
    uint32_t counts[3];
    const uint32_t *flags = gr_fbx_integers(&fbx->file, record, "KeyAttrFlags", &counts[0]);
    const uint32_t *lengths = gr_fbx_integers(&fbx->file, record, "KeyAttrRefCount", &counts[1]);
    const uint32_t *data = read_key_data(fbx, record, &counts[2]);
    uint32_t run_count = GR_MIN(GR_MIN(counts[0], counts[1]), counts[2] / 4);
    uint8_t *easings = gr_new(arena, uint8_t, curve->count);
    gr_handles *handles = gr_new(arena, gr_handles, curve->count);
    key_shape before = {0};
    for (uint32_t run = 0, key = 0; run < run_count; run++) {
        key_shape shape = read_shape(flags[run], data + 4 * (size_t)run);
        for (uint32_t left = lengths[run]; left > 0 && key < curve->count; left--, key++) {
            easings[key] = flags[run] & CUBIC           ? GR_EASE_BEZIER
                           : !(flags[run] & CONSTANT)   ? GR_EASE_LINEAR
                           : flags[run] & CONSTANT_NEXT ? GR_EASE_STEP_AT_ONCE
                                                        : GR_EASE_STEP;
            handles[key] = handles_of(chords_at(curve, key), &before, &shape);
            before = shape;
        }
    }
    curve->easings = easings;
    curve->handles = handles;
}

// A binary file has the letter as a number. A count below zero is endless.
static gr_extension read_extension(const gr_fbx_record *curve, const char *name) {
    const gr_fbx_record *type = gr_fbx_child(gr_fbx_child(curve, name), "Type");
    double letter = gr_fbx_number(type, 0, *gr_fbx_text(type, 0));
    double most = gr_fbx_number(gr_fbx_child(gr_fbx_child(curve, name), "Repetition"), 0, -1.0);
    return (gr_extension){letter == 'K'   ? GR_EXTEND_SLOPE
                          : letter == 'R' ? GR_EXTEND_REPEAT
                          : letter == 'A' ? GR_EXTEND_ADD_UP
                          : letter == 'M' ? GR_EXTEND_MIRROR
                                          : GR_EXTEND_CONSTANT,
                          most >= 0.0 ? most : DBL_MAX};
}

gr_source_curve gr_read_fbx_curve(const gr_fbx *fbx, const gr_fbx_record *record) {
    gr_arena *arena = fbx->reader->arena;
    uint32_t counts[2];
    const double *ticks = gr_fbx_doubles(&fbx->file, arena, record, "KeyTime", &counts[0]);
    const float *values = gr_fbx_floats(&fbx->file, record, "KeyValueFloat", &counts[1]);
    float *times = gr_new(arena, float, counts[0]);
    for (uint32_t i = 0; i < counts[0]; i++) {
        times[i] = (float)(ticks[i] / GR_FBX_TICKS_A_SECOND);
    }
    gr_source_curve curve = {GR_MIN(counts[0], counts[1]),
                             1,
                             times,
                             values,
                             .before = read_extension(record, "Pre-Extrapolation"),
                             .after = read_extension(record, "Post-Extrapolation")};
    ease_keys(fbx, record, &curve);
    return curve;
}
