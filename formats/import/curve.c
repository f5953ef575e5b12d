#include "formats/import/curve.h"

#include <stdlib.h>

// Baking a pose that does not move leaves about this much difference between keys.
static const float KEY_NOISE = 1e-4f;

// In seconds: how long a step takes, the least time between keys, and the longest clip.
static const float STEP_TIME = 5e-4f, LEAST_GAP = 1e-4f, LONGEST_CLIP = 600.0f;

// A clip is sampled at least this often, in a second.
static const float SAMPLE_RATE = 100.0f;

enum { BISECTIONS = 30, MOST_KEY_TIMES = GR_MAX_CLIP_FRAMES / 2 };

double gr_find_key(const gr_source_curve *curve, float time, uint32_t *key) {
    *key = 0;
    for (uint32_t count = curve->count; count > 1; count -= count / 2) {
        *key += curve->times[*key + count / 2] <= time ? count / 2 : 0;
    }
    double start = (double)curve->times[*key];
    double end = (double)curve->times[GR_MIN(*key + 1, curve->count - 1)];
    return (double)time > start && (double)time < end ? ((double)time - start) / (end - start) : 0.0;
}

static double bezier(double a, double b, double c, double d, double t) {
    double s = 1.0 - t;
    return s * s * (s * a + 3.0 * t * b) + t * t * (3.0 * s * c + t * d);
}

// The parameter at which a Bezier curve from 0 to 1 with these control points reaches x.
static double solve_bezier(double b, double c, double x) {
    if (fabs(3.0 * b - 1.0) + fabs(3.0 * c - 2.0) < 1e-4) {
        return x;
    }
    double low = 0.0;
    double step = 0.5;
    for (int i = 0; i < BISECTIONS; i++, step *= 0.5) {
        low += bezier(0.0, b, c, 1.0, low + step) <= x ? step : 0.0;
    }
    return low;
}

static void sample_keys(const gr_source_curve *curve, float time, double *values) {
    uint32_t key = 0;
    double share = gr_find_key(curve, time, &key);
    for (size_t i = 0; i < curve->width; i++) {
        size_t at = (size_t)key * curve->width + i;
        gr_easing easing = share > 0.0 ? curve->easings[key] : GR_EASE_STEP;
        double from = (double)curve->values[at];
        double to = easing == GR_EASE_STEP ? from : (double)curve->values[at + curve->width];
        values[i] = easing == GR_EASE_LINEAR ? from + (to - from) * share : to;
        if (easing == GR_EASE_BEZIER) {
            gr_vec2 out = curve->handles[at].out;
            gr_vec2 in = curve->handles[at + curve->width].in;
            double span = (double)curve->times[key + 1] - (double)curve->times[key];
            double t = solve_bezier((double)out.x / span, 1.0 + (double)in.x / span, share);
            values[i] = bezier(from, from + (double)out.y, to + (double)in.y, to, t);
        }
    }
}

float gr_fold_time(const gr_source_curve *curve, float time, double *laps) {
    double start = (double)curve->times[0];
    double span = (double)curve->times[curve->count - 1] - start;
    double along = span > 0.0 ? ((double)time - start) / span : 0.0;
    gr_extension how = along < 0.0 ? curve->before : curve->after;
    *laps = 0.0;
    if ((along >= 0.0 && along <= 1.0) || how.kind == GR_EXTEND_CONSTANT || how.kind == GR_EXTEND_SLOPE) {
        return time;
    }
    along = fmin(fmax(along, -how.most), how.most + 1.0);
    // A lap ends on its last key, so that a clip of whole laps does.
    double lap = along > 0.0 ? ceil(along) - 1.0 : floor(along);
    double share = how.kind == GR_EXTEND_MIRROR && fmod(lap, 2.0) != 0.0 ? 1.0 - (along - lap) : along - lap;
    *laps = how.kind == GR_EXTEND_ADD_UP ? lap : 0.0;
    return (float)(start + share * span);
}

// Of one of its numbers, at its first key or its last.
static float end_slope(const gr_source_curve *curve, size_t number, bool first) {
    size_t key = first ? 0 : curve->count - 2;
    size_t at = key * curve->width + number;
    gr_vec2 way = gr_v2(curve->times[key + 1] - curve->times[key],
                        curve->values[at + curve->width] - curve->values[at]);
    if (curve->easings[key] == GR_EASE_BEZIER) {
        way = first ? curve->handles[at].out : curve->handles[at + curve->width].in;
    }
    return way.x != 0.0f ? way.y / way.x : 0.0f;
}

void gr_sample_curve(const gr_source_curve *curve, float time, double *values) {
    if (!curve->count) {
        return;
    }
    double laps;
    sample_keys(curve, gr_fold_time(curve, time, &laps), values);
    size_t last = curve->count - 1;
    bool early = time < curve->times[0];
    float beyond = early ? time - curve->times[0] : gr_max(time - curve->times[last], 0.0f);
    bool slopes = last && (early ? curve->before : curve->after).kind == GR_EXTEND_SLOPE;
    for (size_t i = 0; i < curve->width; i++) {
        values[i] += laps * (double)(curve->values[last * curve->width + i] - curve->values[i]);
        values[i] += slopes ? (double)(beyond * end_slope(curve, i, early)) : 0.0;
    }
}

bool gr_curve_varies(const gr_source_curve *curve) {
    for (size_t i = curve->width; i < (size_t)curve->count * curve->width; i++) {
        float first = curve->values[i % curve->width];
        if (fabsf(curve->values[i] - first) > KEY_NOISE * gr_max(fabsf(first), 1.0f)) {
            return true;
        }
    }
    return false;
}

static int by_time(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

// Of times that are all but the same, the last stays, since a step has been taken by then.
static void sort_times(gr_source_clip *clip) {
    float *times = clip->times.items;
    qsort(times, clip->times.count, sizeof *times, by_time);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < clip->times.count; i++) {
        kept -= kept > 0 && times[i] - times[kept - 1] < LEAST_GAP;
        times[kept++] = times[i];
    }
    clip->times.count = kept;
}

void gr_add_key_times(gr_arena *arena, gr_source_clip *clip, const gr_source_curve *curve) {
    if (clip->times.count > 8 * MOST_KEY_TIMES) {
        sort_times(clip);
    }
    for (uint32_t key = 0; key < curve->count && clip->times.count <= 16 * MOST_KEY_TIMES; key++) {
        float time = curve->times[key];
        if (!gr_finite(time)) {
            continue;
        }
        gr_push(arena, &clip->times, time);
        const float *values = curve->values + (size_t)key * curve->width;
        if (key + 1 == curve->count ||
            !memcmp(values, values + curve->width, curve->width * sizeof *values)) {
            continue;
        }
        if (curve->easings[key] == GR_EASE_STEP && gr_finite(curve->times[key + 1])) {
            gr_push(arena, &clip->times, gr_max(time, curve->times[key + 1] - STEP_TIME));
        } else if (curve->easings[key] == GR_EASE_STEP_AT_ONCE) {
            gr_push(arena, &clip->times, time + STEP_TIME);
        }
    }
}

void gr_add_source_clip(gr_model_reader *reader, gr_source_clip clip, float start, float end) {
    if (!clip.nodes.count || !clip.times.count || reader->failed) {
        return;
    }
    if (start < end && gr_finite(end - start)) {
        for (uint32_t i = 0; i < clip.times.count; i++) {
            clip.times.items[i] = gr_clamp(clip.times.items[i], start, end);
        }
        gr_push(reader->arena, &clip.times, start);
        gr_push(reader->arena, &clip.times, end);
    }
    sort_times(&clip);
    clip.name = gr_utf8_name(reader->arena, clip.name);
    float length = clip.times.items[clip.times.count - 1] - clip.times.items[0];
    double poses = fmax(2.0 * clip.times.count, (double)(length * SAMPLE_RATE)) * clip.nodes.count;
    if (length > LONGEST_CLIP || clip.times.count > MOST_KEY_TIMES || poses > GR_MAX_CLIP_POSES ||
        reader->pose_count + poses > 4.0 * GR_MAX_CLIP_POSES) {
        gr_warn(reader->diagnostics, GR_WARNING_ANIMATION, gr_in_file(reader->source->path),
                "the clip '%s' is dropped: at %g s and %u nodes, it is past the limits; shorten it, or "
                "export fewer clips",
                clip.name, (double)length, clip.nodes.count);
        return;
    }
    reader->pose_count += poses;
    gr_push(reader->arena, &reader->source->clips, clip);
}

void gr_warn_of_animation(gr_model_reader *reader) {
    if (!reader->warned_of_animation) {
        gr_warn(reader->diagnostics, GR_WARNING_ANIMATION, gr_in_file(reader->source->path),
                "its animation of blend shapes, or of other things than nodes' transforms, is dropped; "
                "animate it with bones");
    }
    reader->warned_of_animation = true;
}
