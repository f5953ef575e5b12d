// Makes a pack's checksums right, so that it reaches the validators, and then uses whatever loads.
#include <grouser/hits.h>

#include <grouser/foliage.h>
#include <grouser/particles.h>
#include <grouser/script.h>

#include "asset/chain.h"
#include "effects/skeleton/rest.h"
#include "formats/pack/layout.h"
#include "formats/report/pack_summary.h"
#include "tests/fuzz/senses.h"
#include "tests/support/sample_assets.h"

enum { STEPS = 6, MAX_MEMORY = 64 << 20 };

static bool run_scene(const gr_assets *assets, const gr_scene *scene) {
    gr_world *world = NULL;
    gr_scripts *scripts = NULL;
    fuzz_require(gr_world_create(NULL, &world, NULL) == GR_OK);
    fuzz_require(gr_scripts_attach(world, NULL, &scripts, NULL) == GR_OK);
    fuzz_require(gr_animation_attach(world, NULL) == GR_OK);
    fuzz_require(gr_effects_attach(world, &(gr_effects_def){GR_QUALITY_LOW}, NULL) == GR_OK);
    gr_status status = gr_world_start(world, assets, scene, NULL);
    for (int step = 0; status == GR_OK && step < STEPS; step++) {
        status = gr_world_step(world, 1.0f / 60, NULL);
    }
    if (status == GR_OK) {
        uint64_t hash = 0;
        gr_world_hash(world, &hash, NULL);
        fuzz_look_and_listen(world);
        gr_particle particles[256];
        gr_list_particles(world, 0.5f, particles, GR_COUNT(particles));
        gr_world_foliage(world, &(gr_foliage_view){0}, &(const gr_plant_batch *){NULL}, &(uint32_t){0}, NULL);
        gr_world_cast_ray(world, gr_v3(0.1f, 9, 0.1f), gr_v3(3.5f, -2, 0), gr_no_entity(),
                          &(gr_entity_hit){0});
        for (gr_entity entity = gr_no_entity(); gr_world_next(world, &entity);) {
            gr_vec3 at = gr_entity_transform(world, entity, 1.0f).position;
            gr_exact_hit hits[4];
            gr_world_cast_exact(world, gr_add(at, gr_splat(9)), gr_sub(at, gr_splat(9)), NULL, hits,
                                GR_COUNT(hits), &(uint32_t){0}, NULL);
            static gr_bone_matrix matrices[GR_MAX_BINDINGS];
            gr_entity_inspect(world, entity, &(gr_entity_view){0});
            gr_entity_skinning(world, entity, 0.5f, matrices);
        }
    }
    gr_world_destroy(world);
    return status == GR_OK;
}

static void lay_links(gr_arena *arena, const gr_model *model) {
    for (uint32_t i = 0; i < model->lods[0].part_count; i++) {
        const gr_part *part = &model->lods[0].parts[i];
        if (part->role == GR_PART_LINK) {
            gr_lay_links(arena, model->rig->frame, &model->rig->tracks[part->track],
                         &model->meshes[part->mesh]);
        }
    }
}

static void play_clips(gr_arena *arena, const gr_model *model) {
    const gr_skeleton *skeleton = model->skeleton;
    gr_bone_pose *poses = gr_new(arena, gr_bone_pose, skeleton->bone_count);
    for (const gr_clip *clip = skeleton->clips; clip < skeleton->clips + skeleton->clip_count; clip++) {
        for (int third = 0; third <= 3; third++) {
            gr_sample_clip(clip, gr_clip_length(clip) * (float)third / 3.0f, poses);
        }
    }
    const gr_bone_matrix *at_rest = gr_rest_skinning(arena, skeleton);
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        gr_in_bind_pose(arena, &model->meshes[i], at_rest);
    }
}

static bool use_pack(gr_arena *arena, gr_pack *pack) {
    gr_assets assets;
    bool verified = gr_pack_verify(pack, NULL) == GR_OK;
    gr_status status = gr_pack_load(pack, GR_LOAD_ALL, &assets, NULL);
    status = status == GR_OK ? gr_pack_load_exact(pack, NULL) : status;
    fuzz_require(!verified || status != GR_ERROR_INPUT);
    if (status != GR_OK) {
        return false;
    }
    gr_pack_sizes *sizes = gr_new(arena, gr_pack_sizes, assets.model_count + 1);
    gr_pack_measure(pack, NULL, sizes, NULL);
    json_decref(gr_summarize_pack(&assets, sizes, sizes));
    for (uint32_t i = 0; i < assets.model_count; i++) {
        lay_links(arena, &assets.models[i]);
        if (assets.models[i].skeleton) {
            play_clips(arena, &assets.models[i]);
        }
    }
    bool ran = false;
    for (uint32_t i = 0; i < assets.scene_count; i++) {
        ran |= run_scene(&assets, &assets.scenes[i]);
    }
    return ran;
}

// Whether a scene of it ran.
static bool try_pack(const uint8_t *data, size_t size) {
    gr_arena *arena = gr_arena_create(NULL);
    uint8_t *sealed = gr_arena_allocate(arena, size / GR_PLAIN_ALIGNMENT + 1, GR_PLAIN_ALIGNMENT);
    // Out of alignment, each section is copied to memory of its own, where a read past its end shows.
    sealed += size && data[size / 2] % 2;
    memcpy(sealed, data, size);
    reseal_pack(sealed, size);

    gr_pack_def def = gr_default_pack_def();
    def.max_memory = def.max_unpacked = MAX_MEMORY;
    def.prefer_astc = size && data[size / 3] % 2;
    gr_pack *pack = NULL;
    def.effects = gr_effects_records();
    bool ran = gr_pack_open(sealed, size, &def, &pack, NULL) == GR_OK && use_pack(arena, pack);
    gr_pack_close(pack);
    gr_arena_destroy(arena);
    return ran;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    try_pack(data, size);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned int seed) {
    static gr_arena *arena;
    static gr_bytes samples[8];
    if (!arena) {
        arena = gr_arena_create(NULL);
        samples[0] = without_zstd(arena, sample_pack(arena, false));
        samples[1] = sample_pack(arena, true);
        samples[2] = sample_pack(arena, false);
        samples[3] = without_zstd(arena, golden_pack(arena, "camp"));
        samples[4] = without_zstd(arena, golden_pack(arena, "arms"));
        samples[5] = without_zstd(arena, golden_pack(arena, "blaze"));
        samples[6] = without_zstd(arena, golden_pack(arena, "grove"));
        samples[7] = without_zstd(arena, golden_pack(arena, "hamlet"));
        // Unless the sample runs, its mutants would test only the reader.
        fuzz_require(try_pack(samples[0].data, samples[0].size) &&
                     try_pack(samples[4].data, samples[4].size) &&
                     try_pack(samples[6].data, samples[6].size));
    }
    return fuzz_mutate_in_place(data, size, max_size, seed, samples[seed % GR_COUNT(samples)]);
}
