// Compares the paint on a track's tread with the source's, layer by layer. A UV set needs no picture.
//
// Where the source repeats, the rig must show the same repeat at some phase. Paint with no repeat cannot go
// round as it is, so there the rig need only keep its colour and its scale.
#include "check/inspect/inspector.h"

// By this factor a link may stretch the source's repeat, or the scale of its UVs.
static const float MOST_STRETCH = 1.3f;

// The rig may differ from a repeat by this much more than the source's next one does.
static const float MORE_MISMATCH = 0.15f;

// Runs often differ in the source, even in direction, and the rig can only be like some of them.
static const float LEAST_MATCHED = 0.3f;

// Of the way from black to white.
static const float COLOR_SLACK = 0.12f;

// UVs that cover less than this in a whole loop stand for one colour.
static const float SHORTEST_TRAVEL = 0.05f;

// A repeat that is seen in fewer places may be chance.
enum { FEWEST_REPEATS = 4 };

enum { RUNS = 16, PHASES_A_PERIOD = 32 };

static void note(const gr_inspector *inspector, const gr_seen_track *seen, uint32_t layer, float share,
                 const char *problem) {
    gr_flaw flaw = {.where = seen->name,
                    .value = 100.0f * share,
                    .position = gr_v3(seen->track->x, seen->box.min.y, gr_aabb_center(seen->box).z),
                    .radius = 0.5f * seen->track->size.y};
    const char *set =
        layer == GR_COLOR_LAYER ? "" : gr_arena_format(inspector->scratch, " in UV set %u", layer);
    gr_note_flaw(inspector->notebook, GR_CHECK_LIKENESS, flaw,
                 "the paint on %s%s %s; make it repeat evenly along the tread, or set `links` in a rig file",
                 flaw.where, set, problem);
}

// The least mismatch between one of the source's repeats and the rig, at any phase of a link.
static float best_mismatch(const gr_seen_track *seen, const gr_paint_signal *source,
                           const gr_paint_signal *rigged, gr_paint_repeat repeat) {
    float link = GR_STATIONS / (float)seen->track->link_count;
    float fitted = link / gr_max(floorf(link / repeat.period + 0.5f), 1.0f);
    bool fits = fitted < MOST_STRETCH * repeat.period && repeat.period < MOST_STRETCH * fitted;
    float step = gr_max(gr_min(link, repeat.period) / PHASES_A_PERIOD, 1.0f);
    float least = FLT_MAX;
    for (uint32_t i = 0; (float)i * step < link; i++) {
        float start = repeat.start + (float)i * step;
        least = gr_min(least, gr_paint_difference(source, repeat.start, repeat.period, rigged, start,
                                                  fits ? fitted : repeat.period));
        least = gr_min(
            least, gr_paint_difference(source, repeat.start, repeat.period, rigged, start, repeat.period));
    }
    return least / repeat.contrast;
}

// False if the source has no repeat in this layer.
static bool compare_pattern(const gr_inspector *inspector, const gr_seen_track *seen, uint32_t layer,
                            const gr_paint_signal *source) {
    gr_arena *scratch = inspector->scratch;
    gr_paint_source paint = inspector->comparison->paint;
    gr_paint_repeat repeats[GR_REPEAT_PROBES];
    uint32_t count = source ? gr_find_paint_repeats(source, repeats) : 0;
    if (count < FEWEST_REPEATS) {
        return false;
    }
    const gr_paint_signal *rigged = gr_read_paint_layer(scratch, seen->rigged, layer, paint);
    if (!rigged && 2 * count < GR_REPEAT_PROBES) {
        return false; // a few marks on a plain tread are no pattern
    }
    float matched = 0.0f;
    for (uint32_t i = 0; rigged && i < count; i++) {
        float mismatch = best_mismatch(seen, source, rigged, repeats[i]);
        matched += mismatch < 2.0f * repeats[i].mismatch + MORE_MISMATCH ? 1.0f / (float)count : 0.0f;
    }
    // Dirt and shadow spoil most matches of a colour, and UVs with no picture were often laid with no care.
    bool strict = !source->shaded && gr_paint_of_tread(seen->source, paint).textured;
    if (strict ? matched < LEAST_MATCHED : matched == 0.0f) {
        note(inspector, seen, layer, 1.0f - matched,
             rigged ? "has another pattern, direction or scale than the source's" : "has lost its pattern");
    }
    return true;
}

// How fast a UV set runs along some stations, in tiles for a whole loop; negative if the set is not there.
static float travel_of(const gr_tread *tread, uint32_t set, uint32_t first, uint32_t count) {
    float rates[GR_TREAD_LINES * GR_STATIONS];
    uint32_t known = 0;
    for (int line = 0; line < GR_TREAD_LINES; line++) {
        for (uint32_t i = first; i + 1 < first + count; i++) {
            gr_spot from = tread->spots[line][i];
            gr_spot to = tread->spots[line][i + 1];
            if (from.mesh && from.mesh == to.mesh && from.mesh->uvs[set]) {
                rates[known++] = GR_STATIONS * gr_distance2(gr_spot_uv(from, set), gr_spot_uv(to, set));
            }
        }
    }
    return 4 * known > GR_TREAD_LINES * count ? gr_median(rates, known) : -1.0f;
}

static void compare_scale(const gr_inspector *inspector, const gr_seen_track *seen, uint32_t set) {
    uint32_t length = GR_STATIONS / RUNS;
    float rigged =
        gr_max(travel_of(seen->rigged, set, 0, GR_MAX(length, GR_STATIONS / seen->track->link_count)), 0.0f);
    uint32_t runs = 0;
    uint32_t unlike = 0;
    for (uint32_t run = 0; run < RUNS; run++) {
        float source = travel_of(seen->source, set, run * length, length);
        if (source >= 0.0f) {
            runs++;
            unlike += gr_max(source, rigged) > MOST_STRETCH * gr_min(source, rigged) + SHORTEST_TRAVEL;
        }
    }
    float share = (float)unlike / (float)GR_MAX(runs, 1u);
    if (4 * runs > RUNS && share > 1.0f - LEAST_MATCHED) {
        note(inspector, seen, set, share,
             rigged < SHORTEST_TRAVEL ? "is blank" : "has another scale than the source's");
    }
}

// False if there is no tread there.
static bool mean_color(const gr_inspector *inspector, const gr_tread *tread, uint32_t first, uint32_t count,
                       gr_vec3 *mean) {
    gr_vec3 sum = gr_splat(0.0f);
    uint32_t known = 0;
    for (uint32_t i = 0; i < GR_TREAD_LINES * count; i++) {
        gr_spot spot = tread->spots[i / count][first + i % count];
        if (spot.mesh) {
            sum = gr_add(sum, gr_spot_color(spot, inspector->comparison->paint));
            known++;
        }
    }
    *mean = gr_scale(sum, 1.0f / (float)GR_MAX(known, 1u));
    return known > count;
}

static void compare_color(const gr_inspector *inspector, const gr_seen_track *seen) {
    enum { LENGTH = GR_STATIONS / RUNS };
    gr_vec3 rigged;
    if (!mean_color(inspector, seen->rigged, 0, GR_STATIONS, &rigged)) {
        return;
    }
    float runs = 0.0f;
    float matched = 0.0f;
    for (uint32_t first = 0; first < GR_STATIONS; first += LENGTH) {
        gr_vec3 source;
        if (mean_color(inspector, seen->source, first, LENGTH, &source)) {
            runs += 1.0f;
            matched += gr_color_difference(source, rigged) < COLOR_SLACK ? 1.0f : 0.0f;
        }
    }
    if (matched < LEAST_MATCHED * runs) {
        note(inspector, seen, GR_COLOR_LAYER, 1.0f - matched / runs, "has another colour than the source's");
    }
}

void gr_inspect_tread(const gr_inspector *inspector, const gr_seen_track *seen) {
    gr_paint_source paints = inspector->comparison->paint;
    gr_paint paint = gr_paint_of_tread(seen->source, paints);
    compare_color(inspector, seen);
    const gr_paint_signal *color =
        gr_read_paint_layer(inspector->scratch, seen->source, GR_COLOR_LAYER, paints);
    bool color_repeats = compare_pattern(inspector, seen, GR_COLOR_LAYER, color);
    for (uint32_t set = 0; set < GR_MAX_UV_SETS; set++) {
        bool pictured = paint.pixels && set == paint.uv_set;
        if (pictured && !color) {
            continue; // the picture is one colour there
        }
        // Separate shoes may each have a patch of their own, and any one of them will do for all.
        bool continuous = seen->track->kind != GR_TRACK_LINKS;
        const gr_paint_signal *uvs =
            continuous ? gr_read_paint_layer(inspector->scratch, seen->source, set, paints) : NULL;
        bool repeats = compare_pattern(inspector, seen, set, uvs);
        // UVs that neither repeat nor have a picture are mostly what the modeller left.
        bool painted = paint.textured && (continuous || !(pictured && color_repeats));
        if (repeats || (uvs && uvs->tiles) || painted) {
            compare_scale(inspector, seen, set);
        }
    }
}
