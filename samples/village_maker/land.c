// The land: a level valley floor among hills, and maps of its ground and its woods. It is 640 m square, with
// its lowest point 2 m below the village and white 60 m above that, as village.yaml says.
#include "village.h"

enum { SAMPLES = 257 };

static const float SIDE = 640.0f, DEPTH = 2.0f, RANGE = 60.0f;

static gr_vec2 place_of(gr_vec2 uv) { return gr_scale2(gr_sub2(uv, gr_v2(0.5f, 0.5f)), SIDE); }

static float from_village(gr_vec2 place) { return gr_length2(gr_v2(place.x, 0.8f * (place.y + 35.0f))); }

static float height_at(gr_vec2 uv) {
    gr_vec2 place = place_of(uv);
    float out = edge(from_village(place), 200.0f, 220.0f);
    float hills = out * out * (3.0f - 2.0f * out) * (32.0f + 22.0f * village_noise(31, uv, 6, 3));
    return hills + 0.3f * noise(32, uv, 70) * edge(place.y, 52.0f, 20.0f);
}

// A 16-bit PGM.
static void write_heights(FILE *file, const void *unused) {
    (void)unused;
    fprintf(file, "P5 %d %d 65535\n", SAMPLES, SAMPLES);
    for (int i = 0; i < SAMPLES * SAMPLES; i++) {
        int row = i / SAMPLES;
        gr_vec2 uv = gr_scale2(gr_v2((float)(i % SAMPLES), (float)row), 1.0f / (SAMPLES - 1));
        int level = (int)(65535.0f * gr_clamp((height_at(uv) + DEPTH) / RANGE, 0.0f, 1.0f) + 0.5f);
        fputc(level >> 8, file);
        fputc(level & 255, file);
    }
}

static float woods_at(gr_vec2 uv) {
    gr_vec2 place = place_of(uv);
    return edge(village_noise(33, uv, 9, 2), 0.05f, 0.15f) * edge(from_village(place), 105.0f, 20.0f) *
           edge(village_distance_to_road(place), 8.0f, 4.0f);
}

// Red is bare earth and green is stubble.
static gr_vec4 ground(gr_vec2 uv) {
    gr_vec2 place = place_of(uv);
    float bare =
        edge(3.6f - village_distance_to_road(place) + 0.9f * village_noise(34, uv, 160, 2), 0.0f, 1.6f);
    gr_vec2 plots = gr_scale2(gr_v2(uv.x + 0.2f * uv.y, uv.y - 0.2f * uv.x + 1.0f), 11.0f);
    bool sown = lattice(35, (uint32_t)plots.x, (uint32_t)plots.y, 64) > 0.2f && from_village(place) > 125.0f;
    return village_opaque(gr_v3(bare, sown ? (1.0f - bare) * (1.0f - woods_at(uv)) : 0.0f, 0.0f));
}

// Red is woods, green is flowers and blue is bushes.
static gr_vec4 growth(gr_vec2 uv) {
    float open = edge(village_distance_to_road(place_of(uv)), 6.0f, 2.0f);
    return village_opaque(gr_v3(woods_at(uv), open * edge(village_noise(36, uv, 90, 2), 0.0f, 0.9f),
                                open * edge(noise(37, uv, 40), 0.55f, 0.2f)));
}

gr_status village_write_land(sample_folder folder) {
    gr_texture blend = village_paint(folder.arena, "ground", 1024, 1024, ground);
    gr_texture density = village_paint(folder.arena, "growth", 256, 256, growth);
    GR_TRY(sample_write_png(folder, blend.name, &blend));
    GR_TRY(sample_write_png(folder, density.name, &density));
    return sample_write_file(folder, "heights.pgm", write_heights, NULL);
}
