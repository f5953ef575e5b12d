// How far the links are from the source, and what they replace from the rig, wherever a view shows them.
//
// Probes are taken from the pictures, and sorted into a grid in the side view. The other figure's triangles
// then stream past, each bringing the probes near it closer; so no tree is built. A moving track has no
// phase, so a probe that finds nothing near is tried again at other places within half a link along the
// chain.
#include "check/inspect/inspector.h"

#include "base/float4.h"
#include "geometry/mesh/triangle_distance.h"

enum { PROBES = 2000, PIXEL_STRIDE = 3, SLIDES = 8, COLUMNS = 128, ROWS = 64 };

// The share of the probes that must lie within the distance.
static const float MOST = 0.99f;

// Shares of the tracks' length: how far triangles are sought at first, and at most.
static const float FIRST_REACH = 0.004f;
static const float LAST_REACH = 0.25f;

// A distance is rounded up to this, likewise. So it is never 0, which would say that it was not measured.
static const float PRECISION = 0.0001f;

typedef struct probe {
    gr_float4 point;
    float *distance; // which the copies of a probe share
} probe;

typedef GR_ARRAY(probe) probe_list;

typedef struct grid {
    probe *probes;
    uint32_t starts[ROWS * COLUMNS + 1];
    gr_aabb box;
    gr_vec2 scale;
    float reach;
} grid;

static uint32_t column_of(const grid *g, float z) {
    return (uint32_t)gr_clamp((z - g->box.min.z) * g->scale.x, 0.0f, COLUMNS - 1.0f);
}

static uint32_t row_of(const grid *g, float y) {
    return (uint32_t)gr_clamp((y - g->box.min.y) * g->scale.y, 0.0f, ROWS - 1.0f);
}

static uint32_t cell_of(const grid *g, gr_vec3 point) {
    return row_of(g, point.y) * COLUMNS + column_of(g, point.z);
}

static grid *make_grid(gr_arena *arena, probe_list probes, float reach) {
    grid *g = gr_new(arena, grid, 1);
    g->probes = gr_new(arena, probe, probes.count);
    g->reach = reach;
    g->box = gr_aabb_empty();
    for (uint32_t i = 0; i < probes.count; i++) {
        g->box = gr_aabb_add(g->box, gr_vec3_of(probes.items[i].point));
    }
    g->box = gr_aabb_grow(g->box, reach);
    g->scale = gr_v2(COLUMNS / gr_aabb_size(g->box).z,
                     ROWS / gr_max(gr_aabb_size(g->box).y, 0.5f * gr_aabb_size(g->box).z));
    for (uint32_t i = 0; i < probes.count; i++) {
        g->starts[cell_of(g, gr_vec3_of(probes.items[i].point))]++;
    }
    for (uint32_t cell = 1; cell <= ROWS * COLUMNS; cell++) {
        g->starts[cell] += g->starts[cell - 1];
    }
    for (uint32_t i = 0; i < probes.count; i++) {
        g->probes[--g->starts[cell_of(g, gr_vec3_of(probes.items[i].point))]] = probes.items[i];
    }
    return g;
}

static void stream(const grid *g, const gr_figure *figure) {
    for (uint32_t t = 0; t < figure->triangle_count; t++) {
        gr_vec3 corners[3];
        gr_figure_corners(figure, t, corners);
        gr_aabb box = gr_triangle_box(corners);
        if (!gr_aabb_overlaps(box, g->box)) {
            continue;
        }
        gr_float4 low = gr_float4_of(box.min);
        gr_float4 high = gr_float4_of(box.max);
        uint32_t first = column_of(g, box.min.z - g->reach);
        uint32_t last = column_of(g, box.max.z + g->reach);
        for (uint32_t row = row_of(g, box.min.y - g->reach), top = row_of(g, box.max.y + g->reach);
             row <= top; row++) {
            const uint32_t *starts = &g->starts[row * COLUMNS];
            for (const probe *near = &g->probes[starts[first]]; near < &g->probes[starts[last + 1]]; near++) {
                gr_float4 outside = gr_max4(low - near->point, near->point - high);
                if (gr_mask_bits(outside < gr_min(*near->distance, g->reach)) == 0xf) {
                    *near->distance =
                        gr_min(*near->distance, gr_distance_to_triangle(gr_vec3_of(near->point), corners));
                }
            }
        }
    }
}

static void add_slid_copies(gr_arena *arena, const gr_seen_track *seen, gr_vec3 point, float *distance,
                            probe_list *probes) {
    gr_loop_offset offset = gr_offset_from_loop(seen->chain, gr_to_side_view(point));
    for (int i = 0; i < SLIDES; i++) {
        float slide = (((float)i + 0.5f) / SLIDES - 0.5f) * seen->track->pitch / seen->chain->step;
        uint32_t station = gr_station((int32_t)offset.station + (int32_t)roundf(slide));
        gr_vec2 place =
            gr_add_scaled2(seen->chain->points[station], gr_perp2(seen->chain->along[station]), offset.depth);
        gr_push(arena, probes, (probe){gr_float4_of(gr_from_side_view(place, point.x)), distance});
    }
}

// Whether the source has no tread for a link's length each side of a place. `likeness` judges such a run.
static bool is_in_missing_run(const gr_seen_track *seen, gr_vec3 point) {
    int32_t station = (int32_t)gr_offset_from_loop(seen->chain, gr_to_side_view(point)).station;
    int32_t reach =
        (int32_t)gr_clamp(seen->track->pitch / seen->chain->step, 0.01f * GR_STATIONS, 0.04f * GR_STATIONS);
    for (int32_t way = -1; way <= 1; way += 2) {
        bool bare = true;
        for (int32_t i = 0; bare && i < GR_TREAD_LINES * reach; i++) {
            bare = !seen->source->spots[i % GR_TREAD_LINES][gr_station(station + way * (i / GR_TREAD_LINES))]
                        .mesh;
        }
        if (bare) {
            return true;
        }
    }
    return false;
}

static const gr_seen_track *nearest_track(const gr_inspector *inspector, gr_vec3 point) {
    const gr_seen_track *nearest = inspector->seen;
    float least = FLT_MAX;
    for (const gr_seen_track *seen = inspector->seen; seen < inspector->seen + inspector->rig->track_count;
         seen++) {
        float distance =
            gr_length_squared(gr_sub(gr_min3(gr_max3(point, seen->box.min), seen->box.max), point));
        nearest = distance < least ? seen : nearest;
        least = gr_min(least, distance);
    }
    return nearest;
}

typedef struct sample {
    const gr_seen_track *seen;
    gr_vec3 point;
    float distance;
    float step; // so much of that is only a step of a voxel belt
} sample;

typedef GR_ARRAY(sample) sample_list;

// Evenly from the pixels of the rig that show a link, or from those of the source that show what only a link
// stands for. The other picture's depth there bounds the distance. A solid's sides are left to `likeness`.
static sample_list take_samples(const gr_inspector *inspector, bool of_source) {
    GR_ARRAY(uint32_t) pixels = {0};
    for (uint32_t from = 0; from < GR_VIEWPOINTS; from++) {
        const gr_picture *own = of_source ? &inspector->source_views[from] : &inspector->rigged_views[from];
        const float *linkless = inspector->linkless_views[from].depths;
        uint32_t size = gr_picture_size(own);
        uint32_t count = pixels.count;
        gr_reserve(inspector->scratch, &pixels, (size_t)count + size / PIXEL_STRIDE + 1);
        for (uint32_t i = 0; i < size; i += PIXEL_STRIDE) {
            pixels.items[count] = i * GR_VIEWPOINTS + from;
            count += own->depths[i] < linkless[i] - GR_SAME_DEPTH;
        }
        pixels.count = count;
    }
    sample_list samples = {0};
    // Whether a pixel is taken depends little on the others, so that rounding cannot change the result.
    uint32_t share = UINT32_MAX;
    for (uint32_t count = pixels.count; count > PROBES * inspector->rig->track_count; count /= 2) {
        share /= 2;
    }
    for (uint32_t i = 0; i < pixels.count; i++) {
        uint32_t code = pixels.items[i];
        if (code * 0x9e3779b9u > share) {
            continue;
        }
        uint32_t pixel = code / GR_VIEWPOINTS;
        const gr_picture *source = &inspector->source_views[code % GR_VIEWPOINTS];
        const gr_picture *rigged = &inspector->rigged_views[code % GR_VIEWPOINTS];
        gr_vec3 point = gr_point_of_pixel(of_source ? source : rigged, pixel);
        const gr_seen_track *seen = nearest_track(inspector, point);
        float bound = gr_min(fabsf(source->depths[pixel] - rigged->depths[pixel]) * source->framing.pixel,
                             LAST_REACH * seen->track->size.x);
        bool side = seen->track->kind == GR_TRACK_SOLID &&
                    gr_offset_from_loop(seen->chain, gr_to_side_view(point)).depth > seen->track->inner;
        if (!side && !(of_source ? gr_is_on_rounded_corner(seen, point) : is_in_missing_run(seen, point))) {
            gr_push(inspector->scratch, &samples,
                    (sample){seen, point, bound, gr_is_on_step(seen, point) ? GR_STEP * seen->grain : 0.0f});
        }
    }
    return samples;
}

static void settle(const gr_inspector *inspector, sample_list samples, const gr_figure *other) {
    float length = gr_aabb_size(inspector->tracks).z;
    float settled = 0.0f;
    for (float reach = FIRST_REACH * length; settled < LAST_REACH * length; reach *= 4.0f) {
        probe_list probes = {0};
        uint32_t open = 0;
        for (sample *s = samples.items; s < samples.items + samples.count; s++) {
            if (s->distance > gr_max(settled, 0.5f * PRECISION * length)) {
                gr_push(inspector->scratch, &probes, (probe){gr_float4_of(s->point), &s->distance});
                open++;
            }
            if (settled > 0.0f && s->distance > settled) {
                add_slid_copies(inspector->scratch, s->seen, s->point, &s->distance, &probes);
            }
        }
        // Too few to be any track's measure.
        if ((float)open < 0.5f * (1.0f - MOST) * (float)samples.count / (float)inspector->rig->track_count) {
            return;
        }
        stream(make_grid(inspector->scratch, probes, reach), other);
        settled = reach;
    }
}

static float distance_of_most(const gr_inspector *inspector, sample_list samples, const gr_seen_track *seen) {
    float *distances = gr_new(inspector->scratch, float, samples.count + 1);
    uint32_t count = 0;
    for (uint32_t i = 0; i < samples.count; i++) {
        distances[count] = gr_max(samples.items[i].distance - samples.items[i].step, 0.0f);
        count += samples.items[i].seen == seen;
    }
    if (count == 0) {
        return 0.0f;
    }
    gr_median(distances, count); // which sorts them
    return distances[(uint32_t)(MOST * (float)(count - 1))];
}

void gr_measure_source_distances(const gr_inspector *inspector, gr_track *tracks) {
    for (int of_source = 0; of_source < 2; of_source++) {
        sample_list samples =
            inspector->comparison->link_is_given ? (sample_list){0} : take_samples(inspector, of_source);
        if (samples.count > 0) {
            settle(inspector, samples, of_source ? &inspector->rigged : &inspector->source);
        }
        for (uint32_t i = 0; i < inspector->rig->track_count; i++) {
            float distance = distance_of_most(inspector, samples, &inspector->seen[i]);
            float step = PRECISION * tracks[i].size.x;
            distance = inspector->comparison->link_is_given ? 0.0f : step * (floorf(distance / step) + 1.0f);
            *(of_source ? &tracks[i].quality.from_source : &tracks[i].quality.to_source) = distance;
        }
    }
}
