// Where the roads run, and a scene file of what stands along them.
#include "village.h"

typedef struct road {
    gr_vec2 from, to; // in X and Z
    bool built_up;
} road;

static const road roads[] = {
    {{0, 14}, {0, -112}, true},      {{-44, 0}, {-44, -98}, true},    {{44, 0}, {44, -98}, true},
    {{0, -49}, {44, -49}, false},    {{-44, -98}, {44, -98}, false},  {{0, 14}, {-8, 38}, false},
    {{-8, 38}, {-44, 76}, false},    {{-44, 76}, {-150, 320}, false}, {{0, -112}, {40, -200}, false},
    {{40, -200}, {30, -320}, false}, {{-44, 0}, {-20, 22}, false},    {{-20, 22}, {20, 22}, false},
    {{20, 22}, {44, 0}, false},
};

// The square before the church, which stays clear.
static const gr_vec2 square = {-14.0f, -52.0f};
static const float SQUARE_RADIUS = 21.0f;

static float distance_to(const road *way, gr_vec2 place) {
    gr_vec2 along = gr_sub2(way->to, way->from);
    float t = gr_clamp(gr_dot2(gr_sub2(place, way->from), along) / gr_dot2(along, along), 0.0f, 1.0f);
    return gr_distance2(place, gr_add_scaled2(way->from, along, t));
}

float village_distance_to_road(gr_vec2 place) {
    float nearest = FLT_MAX;
    for (const road *way = roads; way < roads + GR_COUNT(roads); way++) {
        nearest = gr_min(nearest, distance_to(way, place));
    }
    return nearest;
}

static void put(FILE *file, const char *prefab, gr_vec2 place, float degrees, const char *more) {
    fprintf(file, "  - {prefab: %s, position: [%.2f, 0, %.2f], rotation: [0, %.0f, 0]%s}\n", prefab,
            (double)place.x, (double)place.y, (double)degrees, more);
}

// One plot: a building that faces the road, things by its door, and a garden behind. `back` leads from the
// road.
static void build_plot(FILE *file, gr_random *random, gr_vec2 kerb, gr_vec2 back) {
    static const char *const kinds[] = {"house", "cottage", "inn", "house", "cottage", "barn"};
    static const char *const tints[] = {"", ", color: [1, 0.86, 0.66]", ", color: [1, 0.84, 0.78]",
                                        ", color: [0.86, 0.9, 0.92]"};
    gr_vec2 middle = gr_add_scaled2(kerb, back, gr_random_between(random, 9.5f, 10.5f));
    if (village_distance_to_road(middle) < 9.0f || gr_distance2(middle, square) < SQUARE_RADIUS) {
        return;
    }
    float facing = gr_atan2(back.y, -back.x) / GR_DEGREE;
    const char *kind = kinds[gr_random_below(random, GR_COUNT(kinds))];
    const char *tint = tints[gr_random_below(random, GR_COUNT(tints))];
    put(file, kind, middle, facing + gr_random_between(random, -3.0f, 3.0f), tint);
    gr_vec2 along = gr_perp2(back);
    gr_vec2 door = gr_add_scaled2(middle, back, -5.3f);
    put(file, "barrel", gr_add_scaled2(door, along, gr_random_between(random, 3.0f, 4.5f)), 0.0f, "");
    gr_vec2 garden = gr_add_scaled2(kerb, back, 19.0f);
    put(file, gr_random_below(random, 3) ? "oak" : "poplar",
        gr_add_scaled2(garden, along, gr_random_between(random, -4.0f, 4.0f)), 40.0f * kerb.y,
        gr_random_below(random, 2) ? ", scale: 0.8" : "");
    put(file, gr_random_below(random, 2) ? "wall" : "fence",
        gr_add_scaled2(gr_add_scaled2(kerb, back, 18.0f), along, 6.5f), facing + 90.0f, "");
}

static void write_streets(FILE *file, const void *unused) {
    (void)unused;
    const float frontage = 13.5f;
    gr_random random = {4};
    fprintf(file, "# Written by make-village.\nentities:\n");
    put(file, "church", gr_add2(square, gr_v2(-4.0f, -18.0f + frontage)), 0.0f, "");
    for (const road *way = roads; way < roads + GR_COUNT(roads); way++) {
        gr_vec2 along = gr_normalize2(gr_sub2(way->to, way->from));
        int plots = way->built_up ? (int)(gr_distance2(way->from, way->to) / frontage) : 0;
        for (int i = 0; i < 2 * plots; i++) {
            int plot = i / 2;
            build_plot(file, &random, gr_add_scaled2(way->from, along, ((float)plot + 0.5f) * frontage),
                       gr_scale2(gr_perp2(along), i % 2 ? 1.0f : -1.0f));
        }
    }
}

gr_status village_write_streets(sample_folder folder) {
    return sample_write_file(folder, "streets.yaml", write_streets, NULL);
}
