// Where a pack's bytes go.
#include "formats/pack/container.h"

typedef struct tally {
    const gr_pack *pack;
    bool *counted; // by section
    gr_pack_sizes sizes;
} tally;

static void count(tally *t, int32_t section, uint64_t *sum) {
    if (section != GR_NONE && !t->counted[section]) {
        t->counted[section] = true;
        *sum += t->pack->sections[section].row.stored_size;
        t->sizes.total += t->pack->sections[section].row.stored_size;
    }
}

static void count_all(tally *t, const gr_section_use *uses, uint32_t use_count, uint64_t *sum) {
    for (uint32_t i = 0; i < use_count; i++) {
        count(t, uses[i].section, sum);
    }
}

static void count_entry(tally *t, const gr_pack_entry *entry, uint64_t *records) {
    count(t, entry->record, records);
    count(t, entry->colliders, &t->sizes.collision);
    count_all(t, entry->surfaces, entry->surface_count, &t->sizes.collision);
    count_all(t, entry->meshes, entry->mesh_count, &t->sizes.lods);
    count_all(t, entry->textures, entry->texture_count, &t->sizes.textures);
    count_all(t, entry->twins, entry->twin_count, &t->sizes.textures);
    count_all(t, entry->sounds, entry->sound_count, &t->sizes.sounds);
}

static void count_models(tally *t, const gr_model *models, uint32_t model_count) {
    const gr_pack_entry *entries = &t->pack->directory.models[models - t->pack->assets.models];
    // First, since a mesh of one model's nearest level may be another's distant one.
    for (uint32_t i = 0; i < model_count; i++) {
        for (uint32_t part = 0; part < models[i].lods[0].part_count; part++) {
            count(t, entries[i].meshes[models[i].lods[0].parts[part].mesh].section, &t->sizes.geometry);
        }
    }
    for (uint32_t i = 0; i < model_count; i++) {
        count_entry(t, &entries[i], &t->sizes.models);
    }
}

gr_status gr_pack_measure(gr_pack *pack, const char *model, gr_pack_sizes *sizes, gr_error *error) {
    const gr_model *one = NULL;
    gr_assets all = {0};
    GR_TRY(model ? gr_pack_load_model(pack, model, 0, &one, error) : gr_pack_load(pack, 0, &all, error));
    tally t = {.pack = pack,
               .counted = gr_allocate(&pack->def.allocator, pack->header.section_count, sizeof(bool))};
    if (!t.counted) {
        return gr_fail_memory(error);
    }
    if (one) {
        count_models(&t, one, 1);
    } else if (all.model_count) {
        count_models(&t, all.models, all.model_count);
    }
    for (uint32_t i = 0; i < all.scene_count; i++) {
        count_entry(&t, &pack->directory.scenes[i], &t.sizes.scenes);
    }
    gr_release(&pack->def.allocator, t.counted, pack->header.section_count, sizeof(bool));
    *sizes = t.sizes;
    sizes->total = one ? sizes->total : pack->header.size;
    return GR_OK;
}
