// Reads a scene. One that is accepted must link into a pack that loads, and its world is then stepped.
#include "compile/compile.h"
#include "compile/link.h"
#include "compile/occlusion/bake.h"
#include "formats/import/import.h"
#include "formats/pack/write/write.h"
#include "formats/scene_file/scene_file.h"
#include "tests/fuzz/senses.h"
#include "tests/fuzz/yaml_input.h"

#include <grouser/foliage.h>

enum { STEPS = 4, MAX_ENTITIES = 300, MAX_OCCLUDERS = 12 };

// Stands in for every model that a scene lists.
static gr_pack *crate_pack(void) {
    static gr_pack *pack;
    static gr_arena *arena;
    if (!pack) {
        arena = gr_arena_create(NULL);
        gr_reader reader = fuzz_reader(arena);
        gr_model_settings settings = gr_default_model_settings(arena, FUZZ_FILES "/crate.obj");
        gr_model model;
        fuzz_require(
            gr_compile_model(arena, reader.files, &gr_all_decoders, &settings, &model, reader.diagnostics));
        fuzz_require(gr_open_pack_in(arena, gr_write_model_pack(arena, &model), &pack, NULL) == GR_OK);
    }
    return pack;
}

static void run_scenes(const gr_assets *assets) {
    gr_world_def def = gr_default_world_def();
    def.without_scripts = true;
    for (uint32_t i = 0; i < assets->scene_count; i++) {
        gr_world *world = NULL;
        fuzz_require(gr_world_create(&def, &world, NULL) == GR_OK);
        fuzz_require(gr_effects_attach(world, &(gr_effects_def){GR_QUALITY_LOW}, NULL) == GR_OK);
        gr_status status = assets->scenes[i].entity_count > MAX_ENTITIES
                               ? GR_ERROR_LIMIT
                               : gr_world_start(world, assets, &assets->scenes[i], NULL);
        for (int step = 0; status == GR_OK && step < STEPS; step++) {
            status = gr_world_step(world, 1.0f / 60.0f, NULL);
        }
        if (status == GR_OK) {
            gr_world_foliage(world, &(gr_foliage_view){0}, &(const gr_plant_batch *){NULL}, &(uint32_t){0},
                             NULL);
            fuzz_look_and_listen(world);
        }
        gr_world_destroy(world);
    }
}

// A wide map takes long, and so is left unbaked.
static void bake(gr_arena *arena, const gr_scene *scene, const gr_model *const *models, uint32_t count) {
    const float widest = 150.0f;
    gr_occluders found = gr_find_occluders(arena, scene, models, count);
    bool is_small = found.instances.count < MAX_OCCLUDERS && gr_length2(found.ground.half) < widest;
    for (uint32_t i = 0; is_small && i < found.instances.count; i++) {
        gr_mat3 axes = found.shapes.items[found.instances.items[i].shape].axes;
        is_small = gr_length(found.instances.items[i].place.origin) + gr_length(axes.x) + gr_length(axes.y) +
                       gr_length(axes.z) <
                   widest;
    }
    fuzz_require(!is_small ||
                 gr_bake_occlusion(arena, &found, (gr_tasks){0}, scene->effects->occlusion, NULL) == GR_OK);
}

static void link_and_run(gr_reader *reader, gr_scene_file *file) {
    gr_arena *arena = reader->arena;
    uint32_t count = file->models.count;
    const gr_model **models = gr_new(arena, const gr_model *, count);
    gr_linked_model *linked = gr_new(arena, gr_linked_model, count);
    for (uint32_t i = 0; i < count; i++) {
        linked[i] = (gr_linked_model){.name = file->models.items[i].name, .pack = crate_pack()};
        fuzz_require(gr_pack_load_model(crate_pack(), NULL, GR_LOAD_ALL, &models[i], NULL) == GR_OK);
    }
    const gr_scene *scenes =
        gr_link_scenes(arena, reader->diagnostics, file, models, gr_new(arena, bool, count));
    if (reader->diagnostics->errors == 0) {
        for (const gr_scene *scene = scenes; scene < scenes + file->scenes.count; scene++) {
            if (scene->effects && scene->effects->occlusion) {
                bake(arena, scene, models, count);
            }
        }
        gr_bytes bytes;
        gr_pack *pack;
        gr_assets assets;
        gr_error error;
        gr_pack_def def = gr_default_pack_def();
        def.effects = gr_effects_records();
        bool loads = gr_link_pack(arena, &(gr_pack_contents){linked, scenes, count, file->scenes.count, true},
                                  &bytes, &error) == GR_OK &&
                     gr_open_pack_as(arena, bytes, def, &pack, &error) == GR_OK &&
                     gr_pack_load(pack, GR_LOAD_ALL, &assets, &error) == GR_OK;
        fuzz_require_that(loads, error.message);
        run_scenes(&assets);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    gr_arena *arena = gr_arena_create(NULL);
    gr_reader reader = fuzz_reader(arena);
    const gr_yaml *root = gr_parse_yaml(arena, FUZZ_PATH, fuzz_text(arena, data, size), reader.diagnostics);
    gr_scene_file file;
    if (root) {
        gr_read_scene_file(&reader, root, &file);
        link_and_run(&reader, &file);
    }
    fuzz_require(root || reader.diagnostics->errors > 0);
    gr_tidy_diagnostics(reader.diagnostics);
    gr_arena_destroy(arena);
    return 0;
}
