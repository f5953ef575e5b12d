#include "tests/support/town.h"

#include "base/common.h"
#include "base/text.h"
#include "cli/os/os.h"

#include <stdlib.h>

enum { KINDS_OF_HOUSE = 6 };

static const float RELIEF = 6.0f, HILL_WIDTH = 140.0f, SAMPLE_SPACING = 2.0f, HALF_STREET = 6.0f;

// From 0 to 1. The place is counted in hills.
static float hill_height(float x, float z) {
    return 0.5f + 0.3f * gr_sin(6.28f * x + 1.0f) * gr_cos(5.1f * z) + 0.2f * gr_sin(3.7f * x - 4.3f * z);
}

static float ground_at(float x, float z) { return RELIEF * hill_height(x / HILL_WIDTH, z / HILL_WIDTH); }

static const char *write_bytes(gr_arena *arena, const char *folder, const char *name, gr_text bytes) {
    const char *path = gr_arena_format(arena, "%s/%s", folder, name);
    cli_make_folders(arena, folder);
    if (cli_write_whole_file(arena, path, bytes.data, bytes.size) != 0) {
        abort();
    }
    return path;
}

const char *write_asset(gr_arena *arena, const char *folder, const char *name, const char *text) {
    gr_text bytes = {.arena = arena};
    gr_text_add(&bytes, text);
    return write_bytes(arena, folder, name, bytes);
}

const char *write_hills(gr_arena *arena, const char *folder, uint32_t samples, float hills) {
    gr_text image = {.arena = arena};
    gr_text_format(&image, "P5 %u %u 255\n", samples, samples);
    for (uint32_t z = 0; z < samples; z++) {
        for (uint32_t x = 0; x < samples; x++) {
            float height = hill_height(hills * ((float)x / (float)(samples - 1) - 0.5f),
                                       hills * ((float)z / (float)(samples - 1) - 0.5f));
            gr_text_append(&image, &(uint8_t){(uint8_t)(255.0f * height + 0.5f)}, 1);
        }
    }
    return write_bytes(arena, folder, "hills.pgm", image);
}

static void add_vertex(gr_text *text, gr_vec3 v) {
    gr_text_format(text, "v %g %g %g\n", (double)v.x, (double)v.y, (double)v.z);
}

const char *box_obj(gr_arena *arena, gr_vec3 low, gr_vec3 high, uint32_t omitted) {
    static const char *const faces[] = {"f -8 -4 -2 -6\n", "f -7 -5 -1 -3\n", "f -8 -7 -3 -4\n",
                                        "f -6 -2 -1 -5\n", "f -8 -6 -5 -7\n", "f -4 -3 -1 -2\n"};
    gr_text text = {.arena = arena};
    for (uint32_t i = 0; i < 8; i++) {
        add_vertex(&text, gr_v3(i & 1 ? high.x : low.x, i & 2 ? high.y : low.y, i & 4 ? high.z : low.z));
    }
    for (size_t i = 0; i < GR_COUNT(faces); i++) {
        gr_text_add(&text, omitted >> i & 1 ? "" : faces[i]);
    }
    return text.data;
}

const char *house_obj(gr_arena *arena, gr_vec3 size, float roof) {
    const float eaves = 0.4f;
    gr_text text = {.arena = arena};
    gr_vec3 half = gr_scale(size, 0.5f);
    gr_text_format(&text, "usemtl wall\n%susemtl roof\n",
                   box_obj(arena, gr_v3(-half.x, -1.0f, -half.z), gr_v3(half.x, size.y, half.z), 0));
    for (int end = -1; end <= 1; end += 2) {
        float x = (float)end * (half.x + eaves);
        add_vertex(&text, gr_v3(x, size.y, -half.z - eaves));
        add_vertex(&text, gr_v3(x, size.y, half.z + eaves));
        add_vertex(&text, gr_v3(x, size.y + roof, 0.0f));
    }
    gr_text_add(&text, "f -6 -5 -4\nf -3 -1 -2\nf -6 -3 -2 -5\nf -5 -2 -1 -4\nf -4 -1 -3 -6\n");
    return text.data;
}

// Of the square that starts at a vertex, in a grid whose rows have so many.
static void add_square(gr_text *text, uint32_t first, uint32_t width) {
    gr_text_format(text, "f %u %u %u %u\n", first, first + width, first + width + 1, first + 1);
}

const char *holed_block_obj(gr_arena *arena) {
    static const gr_vec2 outline[] = {{-6, 2}, {-4, 2}, {-3, 2},  {2, 2}, {3, 2},
                                      {6, 2},  {6, -2}, {-6, -2}, {-6, 2}};
    static const float heights[] = {5, 2.5f, 1.5f, 0};
    const uint32_t width = GR_COUNT(outline);
    gr_text text = {.arena = arena};
    for (uint32_t i = 0; i < width * GR_COUNT(heights); i++) {
        add_vertex(&text, gr_v3(outline[i % width].x, heights[i / width], outline[i % width].y));
    }
    for (uint32_t i = 0; i < width * (GR_COUNT(heights) - 1); i++) {
        bool is_open = (i % width == 1 && i > width) || i == width + 3;
        if (i % width + 1 < width && !is_open) {
            add_square(&text, i + 1, width);
        }
    }
    gr_text_add(&text, "f 8 1 2\nf 8 2 3\nf 8 3 4\nf 8 4 5\nf 8 5 6\nf 8 6 7\n");
    return text.data;
}

const char *hills_obj(gr_arena *arena, float side, float hills) {
    const uint32_t width = 41;
    const uint32_t pit = 9 * width + 9;
    gr_text text = {.arena = arena};
    for (uint32_t z = 0; z < width; z++) {
        for (uint32_t x = 0; x < width; x++) {
            gr_vec2 at = {(float)x / (float)(width - 1) - 0.5f, (float)z / (float)(width - 1) - 0.5f};
            add_vertex(&text, gr_v3(side * at.x, hill_height(hills * at.x, hills * at.y), side * at.y));
        }
    }
    for (uint32_t i = 0; i < width * (width - 1); i++) {
        if (i % width + 1 < width && i != pit) {
            add_square(&text, i + 1, width);
        }
    }
    return text.data;
}

static gr_vec3 house_size(uint32_t kind) {
    return gr_v3(8.0f + (float)(kind % 3) * 1.5f, kind % 2 ? 5.6f : 3.2f, 6.0f + 0.4f * (float)kind);
}

static void write_models(gr_arena *arena, const char *folder, gr_text *scene) {
    write_asset(arena, folder, "town.mtl",
                "newmtl wall\nKd 0.8 0.7 0.5\nnewmtl roof\nKd 0.5 0.1 0.05\nnewmtl leaves\nKd 0.1 0.4 0.1\n");
    gr_text_add(scene, "models:\n");
    for (uint32_t kind = 0; kind < KINDS_OF_HOUSE; kind++) {
        const char *obj =
            gr_arena_format(arena, "mtllib town.mtl\n%s", house_obj(arena, house_size(kind), 2.6f));
        gr_text_format(scene, "  house%u: '%s'\n", kind,
                       write_asset(arena, folder, gr_arena_format(arena, "house%u.obj", kind), obj));
    }
    const char *tree = gr_arena_format(arena, "mtllib town.mtl\nusemtl roof\n%susemtl leaves\n%s",
                                       box_obj(arena, gr_v3(-0.2f, -0.5f, -0.2f), gr_v3(0.2f, 3, 0.2f), 0),
                                       box_obj(arena, gr_v3(-1.8f, 2.5f, -1.8f), gr_v3(1.8f, 7, 1.8f), 0));
    gr_text_format(scene, "  tree: {source: '%s', materials: {leaves: {alpha: mask}}}\n",
                   write_asset(arena, folder, "tree.obj", tree));
}

static float street_of(town plan, uint32_t row) {
    return plan.lot.y * ((float)(row - row % 2 + 1) - 0.5f * (float)plan.rows);
}

static void add_thing(gr_text *scene, const char *what, gr_vec3 at, float turn) {
    gr_text_format(scene, "  - {name: e%zu, %s, position: [%g, %g, %g], rotation: [0, %g, 0]}\n", scene->size,
                   what, (double)at.x, (double)(at.y + ground_at(at.x, at.z)), (double)at.z, (double)turn);
}

static void add_lot(gr_text *scene, town plan, uint32_t column, uint32_t row, gr_random *random) {
    static const char fence[] = "states: {whole: {box: [2, 1.2, 0.1]}, broken: null}, color: [0.4, 0.3, 0.1]";
    static const char crate[] = "box: [1, 1, 1], body: {mass: 30}, color: [0.9, 0.6, 0.1]";
    static const char post[] = "box: [0.3, 2.5, 0.3], color: [0.1, 0.1, 0.9]";
    static const char *const scattered[] = {"model: tree", "model: tree", crate, crate, post, post};
    float x = plan.lot.x * ((float)column + 0.5f - 0.5f * (float)plan.columns);
    float street = street_of(plan, row);
    float away = row % 2 ? 1.0f : -1.0f;
    uint32_t kind = gr_random_below(random, KINDS_OF_HOUSE);
    float back = HALF_STREET + gr_random_between(random, 0.0f, 2.0f) + 0.5f * house_size(kind).z;
    float stretch = plan.houses_only ? gr_random_between(random, 0.8f, 1.2f) : 1.0f;
    add_thing(scene,
              gr_arena_format(scene->arena, "model: house%u, scale: [1, %g, 1]", kind, (double)stretch),
              gr_v3(x, 0, street + away * back), gr_random_between(random, -8.0f, 8.0f));
    if (plan.houses_only) {
        return;
    }
    add_thing(scene, "box: [8, 2.4, 0.4]", gr_v3(x, 0.6f, street + away * (plan.lot.y - 1.0f)), 0.0f);
    for (int i = 0; i < 2; i++) {
        add_thing(scene, fence, gr_v3(x + 5.0f + 2.0f * (float)i, 0.6f, street + away * (HALF_STREET - 0.5f)),
                  0.0f);
    }
    // Trees are in the garden. Of the rest, one of each is by the street.
    for (size_t i = 0; i < GR_COUNT(scattered); i++) {
        float along = gr_random_between(random, -0.5f, 0.5f) * plan.lot.x;
        float depth = i >= 2 && i % 2
                          ? gr_random_between(random, 3.0f, HALF_STREET - 1.0f)
                          : gr_random_between(random, back + 5.0f, gr_max(plan.lot.y - 2.0f, back + 5.0f));
        add_thing(scene, scattered[i], gr_v3(x + along, i < 2 ? 0.0f : 0.6f, street + away * depth),
                  20.0f * along);
    }
}

const char *write_town(gr_arena *arena, town plan, const char *folder) {
    gr_text scene = {.arena = arena};
    gr_random random = {5};
    gr_text_add(&scene, "occlusion: true\n");
    write_models(arena, folder, &scene);
    gr_text_format(
        &scene, "entities:\n  - {name: ground, terrain: {heightmap: '%s', size: [%g, %g, %g]}}\n",
        write_hills(arena, folder, (uint32_t)(plan.side / SAMPLE_SPACING) + 1, plan.side / HILL_WIDTH),
        (double)plan.side, (double)RELIEF, (double)plan.side);
    for (uint32_t i = 0; i < plan.columns * plan.rows; i++) {
        add_lot(&scene, plan, i % plan.columns, i / plan.columns, &random);
    }
    return scene.data;
}

gr_vec3 town_street_eye(town plan, gr_random *random) {
    float x = gr_random_between(random, -0.5f, 0.5f) * plan.lot.x * (float)plan.columns;
    float z = street_of(plan, gr_random_below(random, plan.rows));
    z += gr_random_between(random, 1.0f - HALF_STREET, HALF_STREET - 1.0f);
    return gr_v3(x, ground_at(x, z) + gr_random_between(random, 1.5f, 4.0f), z);
}
