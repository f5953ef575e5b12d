// How light the tread is painted, all round the loop.
//
// A track that was unwrapped into an atlas looks different from place to place. Its underside often has the
// ground's shadow baked in, and would blacken the whole track if the link were cut there. And its links may
// be only painted on, so that the picture alone says where one ends.
#include "rig/cut/stages.h"

enum { SAMPLES = 12 * GR_STATIONS, SECTORS = 8 };

// If the mean UVs of all sectors of the loop lie this close, its links share their texels.
static const float SHARED_TEXELS = 0.04f;

// What is not the tread counts for this much.
static const float WEIGHT_OFF_TREAD = 0.1f;

// The noise of sampling is averaged over this many stations.
static const float SAMPLE_BLUR = 3.0f;

typedef struct paint_sample {
    gr_vec2 uv;
    uint32_t material, station;
    float weight;
} paint_sample;

typedef GR_ARRAY(paint_sample) paint_samples;

static paint_samples sample_uvs(const gr_cutting *cutting, const gr_contour *loop) {
    const gr_cut_geometry *source = &cutting->input->source;
    const gr_surface_sample *spots =
        gr_sample_surface(cutting->scratch, source->triangles, source->triangle_count, SAMPLES);
    paint_samples samples = {0};
    for (uint32_t i = 0; i < SAMPLES; i++) {
        const gr_cut_triangle *triangle = &source->triangles[spots[i].triangle];
        const gr_mesh *mesh = source->surfaces[triangle->surface].mesh;
        if (!mesh->uvs[0]) {
            continue;
        }
        gr_vec2 uv = gr_v2(0.0f, 0.0f);
        for (int corner = 0; corner < 3; corner++) {
            uint32_t vertex = mesh->indices[3 * (size_t)triangle->triangle + (size_t)corner];
            uv = gr_add_scaled2(uv, mesh->uvs[0][vertex], gr_component(spots[i].weights, corner));
        }
        uint32_t station = (uint32_t)gr_loop_locate(loop, gr_to_side_view(spots[i].point));
        gr_vec3 area = gr_triangle_area(triangle->corners);
        bool tread = gr_cross2(gr_to_side_view(area), loop->along[station]) > 0.5f * gr_length(area);
        gr_push(cutting->scratch, &samples,
                (paint_sample){uv, mesh->material, station, tread ? 1.0f : WEIGHT_OFF_TREAD});
    }
    return samples;
}

static bool has_texels_of_its_own(paint_samples samples) {
    gr_vec3 sums[SECTORS] = {0};
    for (uint32_t i = 0; i < samples.count; i++) {
        gr_vec3 *sum = &sums[samples.items[i].station * SECTORS / GR_STATIONS];
        *sum = gr_add(*sum, gr_v3(samples.items[i].uv.x, samples.items[i].uv.y, 1.0f));
    }
    gr_aabb means = gr_aabb_empty();
    for (int i = 0; i < SECTORS; i++) {
        means = sums[i].z > 0.0f ? gr_aabb_add(means, gr_scale(sums[i], 1.0f / sums[i].z)) : means;
    }
    return samples.count > 0 && gr_largest(gr_aabb_size(means)) > SHARED_TEXELS;
}

static uint32_t texel_at(float coordinate, uint32_t size) {
    return (uint32_t)gr_clamp((coordinate - floorf(coordinate)) * (float)size, 0.0f, (float)size - 1.0f);
}

float *gr_survey_paint(const gr_cutting *cutting, const gr_contour *loop) {
    gr_paint_source paint = cutting->input->paint;
    paint_samples samples = paint.read ? sample_uvs(cutting, loop) : (paint_samples){0};
    if (!has_texels_of_its_own(samples)) {
        return NULL;
    }
    float *shades = gr_new(cutting->scratch, float, GR_STATIONS);
    float *weights = gr_new(cutting->scratch, float, GR_STATIONS);
    bool painted = false;
    for (uint32_t i = 0; i < samples.count; i++) {
        const paint_sample *sample = &samples.items[i];
        gr_paint picture = paint.read(paint.user, sample->material);
        if (picture.pixels) {
            gr_rgba texel = picture.pixels[(size_t)texel_at(sample->uv.y, picture.height) * picture.width +
                                           texel_at(sample->uv.x, picture.width)];
            shades[sample->station] +=
                sample->weight * (float)(texel.r + texel.g + texel.b) / (3.0f * 255.0f);
            weights[sample->station] += sample->weight;
            painted = true;
        }
    }
    gr_blur_stations(shades, SAMPLE_BLUR);
    gr_blur_stations(weights, SAMPLE_BLUR);
    for (uint32_t i = 0; i < GR_STATIONS; i++) {
        shades[i] /= gr_max(weights[i], 1e-3f);
    }
    return painted ? shades : NULL;
}
