// The pitch of a track whose links are only painted on.
#include "rig/cut/stages.h"

enum { SAMPLES = 256 };

// A face belongs to the tread if this much of its normal points into or out of the loop.
static const float TREAD_FACING = 0.8f;

// UVs that differ by less than this share of a face's own span are the same.
static const float SAME_UV = 0.02f;

// A belt that was unwrapped in a few strips, or painted from above, also crosses its image a few times. So
// fewer tiles than this count only if the UVs run on all the way round.
static const float FEW_TILES = 8.0f;

// A tile longer than this share of the track fits on no run, so no link could be cut to it.
static const float LONGEST_TILE = 0.6f;

// How a face's UVs run along the track, in the one of U and V that changes faster.
typedef struct uv_run {
    float rate; // tiles for each metre
    float low, high;
} uv_run;

static bool measure_run(const gr_cut_geometry *source, uint32_t triangle, gr_vec2 along, uv_run *run) {
    gr_link_face face = gr_read_link_face(source, triangle);
    gr_vec3 area = gr_triangle_area(source->triangles[triangle].corners);
    if (!face.mesh->uvs[0] ||
        fabsf(gr_cross2(along, gr_to_side_view(area))) <= TREAD_FACING * gr_length(area)) {
        return false;
    }
    // The gradient of a value over a triangle is the sum of each corner's times its opposite edge, turned.
    gr_vec3 direction = gr_normalize(gr_cross(area, gr_v3(1.0f, 0.0f, 0.0f)));
    gr_vec2 rates = gr_v2(0.0f, 0.0f);
    for (int i = 1; i < 3; i++) {
        gr_vec3 edge = gr_sub(face.corners[(i + 2) % 3].position, face.corners[(i + 1) % 3].position);
        float weight = gr_dot(gr_cross(gr_normalize(area), edge), direction) / (2.0f * gr_length(area));
        rates = gr_add_scaled2(rates, gr_sub2(face.corners[i].uvs[0], face.corners[0].uvs[0]), weight);
    }
    bool in_u = fabsf(rates.x) > fabsf(rates.y);
    *run = (uv_run){fabsf(in_u ? rates.x : rates.y), FLT_MAX, -FLT_MAX};
    for (int i = 0; i < 3; i++) {
        float value = in_u ? face.corners[i].uvs[0].x : face.corners[i].uvs[0].y;
        run->low = gr_min(run->low, value);
        run->high = gr_max(run->high, value);
    }
    return gr_finite(run->rate);
}

// The span of UV after which the picture comes again: a whole tile if the UVs run on past the image's edge,
// or the patch of an atlas that most faces share. 0 if it never does. `travel` is the UVs' path round the
// loop.
static float repeating_span(const uv_run *runs, uint32_t count, float travel) {
    float lows[SAMPLES];
    float highs[SAMPLES];
    for (uint32_t i = 0; i < count; i++) {
        lows[i] = runs[i].low;
        highs[i] = runs[i].high;
    }
    float low = gr_median(lows, count);
    float high = gr_median(highs, count);
    uint32_t sharing = 0;
    for (uint32_t i = 0; i < count; i++) {
        sharing += fabsf(runs[i].low - low) + fabsf(runs[i].high - high) < SAME_UV * (high - low);
    }
    if (high - low < 1.0f + SAME_UV && sharing * 2 > count) {
        return high - low;
    }
    float range = highs[count - 1] - lows[0];
    return range > (travel < FEW_TILES ? 0.8f * travel : 1.0f - SAME_UV) ? 1.0f : 0.0f;
}

float gr_texture_period(const gr_cutting *cutting, const gr_contour *loop) {
    const gr_cut_geometry *source = &cutting->input->source;
    gr_surface_sample *samples =
        gr_sample_surface(cutting->scratch, source->triangles, source->triangle_count, SAMPLES);
    uv_run runs[SAMPLES];
    float rates[SAMPLES];
    uint32_t count = 0;
    for (uint32_t i = 0; i < SAMPLES; i++) {
        gr_vec2 along = loop->along[(uint32_t)gr_loop_locate(loop, gr_to_side_view(samples[i].point))];
        if (measure_run(source, samples[i].triangle, along, &runs[count])) {
            rates[count] = runs[count].rate;
            count++;
        }
    }
    if (count == 0) {
        return 0.0f;
    }
    float travel = loop->length * gr_median(rates, count);
    float span = repeating_span(runs, count, travel);
    float repeats = span > 0.0f ? travel / span : 0.0f;
    bool fits = loop->length < repeats * LONGEST_TILE * cutting->length;
    return fits && repeats < GR_MAX_LINKS ? loop->length / repeats : 0.0f;
}
