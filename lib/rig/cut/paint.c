// What the tread's paint asks of the link: to be a whole number of its repeats, and to be cut where it is
// ordinary.
//
// A track that was unwrapped into an atlas looks different from place to place. Its underside often has the
// ground's shadow baked in, and would blacken the whole track if the link were cut there.
#include "rig/cut/stages.h"

// Of the track's height: how far from the middle of the belt its tread may lie.
static const float TREAD_REACH = 0.2f;

// A repeat longer than this share of the track's length does not count if it paints nothing, since like
// planks have one; nor if the link that it gave has been faulted.
static const float LONG_REPEAT = 0.45f;

// One period holds another a whole number of times if it comes this near, as a share of the shorter.
static const float WHOLE_NUMBER = 0.1f;

static const gr_tread *unroll(const gr_cutting *cutting, const gr_contour *loop) {
    const gr_cut_geometry *source = &cutting->input->source;
    gr_vec3 size = gr_aabb_size(cutting->bounds);
    gr_tread *tread = gr_start_tread(cutting->scratch, loop, gr_aabb_center(cutting->bounds).x, size.x,
                                     TREAD_REACH * size.y);
    for (uint32_t i = 0; i < source->triangle_count; i++) {
        const gr_cut_triangle *triangle = &source->triangles[i];
        bool of_guard = true;
        for (int k = 0; k < 3; k++) {
            of_guard = of_guard && gr_is_capped(cutting, gr_to_side_view(triangle->corners[k]));
        }
        if (!of_guard) {
            gr_add_to_tread(tread, triangle->corners, source->surfaces[triangle->surface].mesh,
                            triangle->triangle);
        }
    }
    return tread;
}

// A layer sets the repeat if it is the first to have one, or if its own is a multiple of that.
static bool consider_layer(const gr_paint_signal *layer, float longest, gr_paint_survey *survey) {
    gr_paint_repeat repeats[GR_REPEAT_PROBES];
    uint32_t count = layer ? gr_find_paint_repeats(layer, repeats) : 0;
    if (count == 0 || repeats[count / 2].period > longest) {
        return false;
    }
    float period = repeats[count / 2].period;
    float times = survey->repeating ? period / survey->period : 0.0f;
    if (!survey->repeating || (times > 1.5f && fabsf(times - floorf(times + 0.5f)) < WHOLE_NUMBER)) {
        survey->repeating = layer;
        survey->period = period;
    }
    return true;
}

static float *lightness_of(gr_arena *arena, const gr_paint_signal *color) {
    float *shades = gr_new(arena, float, GR_STATIONS);
    for (uint32_t i = 0; i < GR_STATIONS; i++) {
        for (int channel = 0; channel < GR_SIGNAL_CHANNELS; channel++) {
            shades[i] += color->values[i][channel];
        }
    }
    return shades;
}

gr_paint_survey gr_survey_paint(const gr_cutting *cutting, const gr_contour *loop) {
    const gr_tread *tread = unroll(cutting, loop);
    gr_paint paint = gr_paint_of_tread(tread, cutting->input->paint);
    const gr_paint_signal *layers[GR_PAINT_LAYERS];
    for (uint32_t layer = 0; layer < GR_PAINT_LAYERS; layer++) {
        layers[layer] = gr_read_paint_layer(cutting->scratch, tread, layer, cutting->input->paint);
    }
    const gr_paint_signal *color = layers[GR_COLOR_LAYER];
    gr_paint_survey survey = {.uv_set = paint.uv_set,
                              .shades = color ? lightness_of(cutting->scratch, color) : NULL};

    // The picture comes first, by its UVs or by what it shows. Other sets may be for a shader that is not
    // known.
    bool drawn =
        color || (paint.textured && !paint.pixels) || (layers[paint.uv_set] && layers[paint.uv_set]->tiles);
    bool any_length = drawn && cutting->input->way != GR_CUT_SHORT;
    float longest = any_length ? GR_STATIONS : LONG_REPEAT * cutting->length / loop->step;
    bool repeats =
        consider_layer(layers[paint.uv_set], longest, &survey) || consider_layer(color, longest, &survey);
    gr_paint_repeat stripes =
        !repeats && color && !paint.textured ? gr_find_stripes(color) : (gr_paint_repeat){0};
    if (stripes.period > 0.0f) {
        repeats = survey.local = true;
        survey.repeating = color;
        survey.period = stripes.period;
        survey.middle = stripes.start + stripes.period;
    }
    bool plain = paint.pixels && !color;
    survey.may_jump = repeats ? !survey.repeating->tiles : plain;
    bool unseen = !paint.pixels && layers[paint.uv_set] && !cutting->solid;
    survey.wanders = !repeats && (unseen || (paint.textured && color));
    survey.shows = repeats && paint.textured && !plain;
    for (uint32_t set = 0; set < GR_MAX_UV_SETS; set++) {
        survey.tiles[set] = layers[set] && layers[set]->tiles;
        if (set != paint.uv_set) {
            consider_layer(layers[set], longest, &survey);
        }
    }
    const gr_paint_signal *chief =
        survey.repeating && survey.repeating != color ? survey.repeating : layers[paint.uv_set];
    survey.rates = chief ? chief->rates : NULL;
    return survey;
}
