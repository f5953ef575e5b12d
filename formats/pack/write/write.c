#include "formats/pack/write/write.h"

#include <grouser/sound.h>

#include "asset/texels.h"
#include "formats/pack/effects/samples.h"
#include "formats/pack/mesh_section.h"
#include "formats/pack/write/builder.h"
#include "geometry/mesh/mesh_edit.h"

static int32_t add_record(gr_pack_builder *builder, uint32_t tag, const gr_record *record, const void *object,
                          gr_surfaces *surfaces) {
    gr_text bytes = gr_write_record(builder->arena, record, object, surfaces);
    int32_t index = gr_add_section(builder, tag, &(gr_view){(uint8_t *)bytes.data, bytes.size}, 1);
    gr_arena_release(builder->arena, bytes.data, bytes.capacity, 1);
    return index;
}

static void add_colliders(gr_pack_builder *builder, const gr_record *record, const void *owner,
                          gr_pack_entry *entry) {
    gr_surfaces surfaces = {0};
    entry->colliders = add_record(builder, GR_TAG_COLLIDERS, record, owner, &surfaces);
    entry->surfaces = gr_new(builder->arena, gr_section_use, surfaces.count);
    entry->surface_count = surfaces.count;
    for (uint32_t i = 0; i < surfaces.count; i++) {
        const gr_shape *shape = surfaces.items[i];
        entry->surfaces[i].section =
            shape->type == GR_SHAPE_MESH
                ? add_record(builder, GR_TAG_MESH_TREE, &gr_mesh_tree_record, shape->mesh, NULL)
                : add_record(builder, GR_TAG_HEIGHTFIELD, &gr_heightfield_record, shape->heightfield, NULL);
    }
}

static int32_t add_texture(gr_pack_builder *builder, const gr_texture *texture) {
    if (builder->uncompressed || !gr_is_bc(texture->format)) {
        return gr_add_section(builder, GR_TAG_TEXTURE, &(gr_view){texture->data, texture->size}, 1);
    }
    gr_arena *scratch = gr_arena_scratch(builder->arena);
    gr_runs runs = gr_split_blocks(scratch, texture);
    int32_t index = gr_add_section(builder, GR_TAG_SPLIT_TEXTURE, runs.items, runs.count);
    gr_arena_destroy(scratch);
    return index;
}

static void add_textures(gr_pack_builder *builder, const gr_texture *textures, uint32_t count,
                         gr_pack_entry *entry) {
    entry->textures = gr_new(builder->arena, gr_section_use, count);
    entry->texture_count = count;
    for (uint32_t i = 0; i < count; i++) {
        entry->textures[i].section = add_texture(builder, &textures[i]);
        entry->twin_count = textures[i].twin ? count : entry->twin_count;
    }
    entry->twins = gr_new(builder->arena, gr_section_use, entry->twin_count);
    for (uint32_t i = 0; i < entry->twin_count; i++) {
        entry->twins[i].section = textures[i].twin ? add_texture(builder, textures[i].twin) : GR_NONE;
    }
}

// For each mesh that only distant levels use, the one at the nearest level that plays the same part, or
// GR_NONE.
static int32_t *find_bases(gr_arena *arena, const gr_model *model) {
    int32_t *bases =
        memset(gr_new(arena, int32_t, model->mesh_count), 0xff, model->mesh_count * sizeof *bases);
    bool *nearest = gr_new(arena, bool, model->mesh_count);
    gr_name_map parts = {.arena = arena};
    for (uint32_t level = 0; model->lod_count > 1 && level < model->lod_count; level++) {
        for (uint32_t i = 0; i < model->lods[level].part_count; i++) {
            const gr_part *part = &model->lods[level].parts[i];
            const char *key =
                gr_arena_format(arena, "%u %u %d %d %d", part->node, model->meshes[part->mesh].material,
                                part->role, part->track, part->wheel);
            nearest[part->mesh] |= level == 0;
            if (level == 0) {
                gr_name_map_add(&parts, key, part->mesh);
            } else if (!nearest[part->mesh] && bases[part->mesh] == GR_NONE) {
                int32_t base = gr_name_map_find(&parts, key);
                bases[part->mesh] = base < (int32_t)part->mesh ? base : GR_NONE;
            }
        }
    }
    return bases;
}

// Welding may change the count of vertices. A base is left with its vertices in their stored order.
static gr_section_use add_mesh(gr_pack_builder *builder, gr_mesh *meshes, uint32_t index, int32_t base,
                               bool is_base) {
    gr_mesh *mesh = &meshes[index];
    gr_section_use use = {.attributes = gr_attributes_of(mesh)};
    if (builder->uncompressed) {
        use.section = add_record(builder, GR_TAG_PLAIN_MESH, &gr_plain_mesh_record, mesh, NULL);
        return use;
    }
    gr_arena *scratch = gr_arena_scratch(builder->arena);
    gr_coded_mesh coded =
        base == GR_NONE ? (gr_coded_mesh){0} : gr_encode_derived_mesh(scratch, mesh, &meshes[base]);
    use.base = coded.runs.count ? (uint32_t)base + 1 : 0;
    coded = use.base ? coded : gr_encode_mesh(scratch, mesh);
    use.section = gr_add_section(builder, use.base ? GR_TAG_DERIVED_MESH : GR_TAG_CODED_MESH,
                                 coded.runs.items, coded.runs.count);
    gr_mesh stored =
        is_base ? gr_gather_vertices(builder->arena, mesh, coded.origins, coded.vertex_count) : *mesh;
    stored.vertex_count = coded.vertex_count;
    stored.triangle_count = mesh->triangle_count;
    *mesh = stored;
    gr_arena_destroy(scratch);
    return use;
}

static gr_pack_entry add_model(gr_pack_builder *builder, gr_model model) {
    gr_pack_entry entry = {.name = model.name,
                           .meshes = gr_new(builder->arena, gr_section_use, model.mesh_count),
                           .mesh_count = model.mesh_count};
    const int32_t *bases = find_bases(builder->arena, &model);
    bool *is_base = gr_new(builder->arena, bool, model.mesh_count);
    for (uint32_t i = 0; i < model.mesh_count; i++) {
        if (bases[i] != GR_NONE) {
            is_base[bases[i]] = true;
        }
    }
    model.meshes = gr_copy(builder->arena, gr_mesh, model.meshes, model.mesh_count);
    for (uint32_t i = 0; i < model.mesh_count; i++) {
        entry.meshes[i] = add_mesh(builder, model.meshes, i, bases[i], is_base[i]);
    }
    entry.record = add_record(builder, GR_TAG_MODEL, &gr_model_record, &model, NULL);
    add_colliders(builder, &gr_model_colliders_record, &model, &entry);
    add_textures(builder, model.textures, model.texture_count, &entry);
    return entry;
}

// Sound is smooth, so its second differences are small, and their high bytes pack to almost nothing.
static int32_t add_samples(gr_pack_builder *builder, const gr_waveform *waveform) {
    size_t count = (size_t)waveform->frames * waveform->channels;
    size_t size = 1 + gr_waveform_size(waveform);
    uint8_t *bytes = gr_arena_allocate_raw(builder->arena, size, 1);
    bytes[0] = (uint8_t)waveform->channels;
    for (size_t i = 0; i < count; i++) {
        uint16_t miss = (uint16_t)(waveform->samples[i] - gr_predict_sample(waveform->samples, i, bytes[0]));
        uint16_t code = (uint16_t)(miss > INT16_MAX ? ~(miss << 1) : miss << 1);
        bytes[1 + i] = (uint8_t)code;
        bytes[1 + count + i] = (uint8_t)(code >> 8);
    }
    int32_t index = gr_add_section(builder, GR_TAG_SAMPLES, &(gr_view){bytes, size}, 1);
    gr_arena_release(builder->arena, bytes, size, 1);
    return index;
}

static void add_sounds(gr_pack_builder *builder, const gr_scene *scene, gr_pack_entry *entry) {
    entry->sound_count = scene->effects ? scene->effects->sound_count : 0;
    entry->sounds = gr_new(builder->arena, gr_section_use, entry->sound_count);
    gr_name_map sections = {.arena = builder->arena}; // by address, so that shared samples are read once
    for (uint32_t i = 0; i < entry->sound_count; i++) {
        const gr_waveform *waveform = &scene->effects->sounds[i].waveform;
        const char *key = gr_arena_format(builder->arena, "%p %u %u", (const void *)waveform->samples,
                                          waveform->frames, waveform->channels);
        if (gr_name_map_find(&sections, key) == GR_NONE) {
            gr_name_map_add(&sections, key, (uint32_t)add_samples(builder, waveform));
        }
        entry->sounds[i].section = gr_name_map_find(&sections, key);
    }
}

static gr_pack_entry add_scene(gr_pack_builder *builder, const gr_scene *scene) {
    gr_pack_entry entry = {.name = scene->name};
    entry.record = add_record(builder, GR_TAG_SCENE, &gr_scene_record, scene, NULL);
    add_colliders(builder, &gr_scene_colliders_record, scene, &entry);
    add_textures(builder, scene->textures, scene->texture_count, &entry);
    add_sounds(builder, scene, &entry);
    return entry;
}

gr_bytes gr_write_model_pack(gr_arena *arena, const gr_model *model) {
    gr_pack_builder builder = gr_start_pack(gr_arena_scratch(arena), false);
    gr_pack_entry entry = add_model(&builder, *model);
    gr_bytes pack = gr_finish_pack(&builder, &(gr_pack_directory){.models = &entry, .model_count = 1}, arena);
    gr_arena_destroy(builder.arena);
    return pack;
}

gr_bytes gr_write_models_pack(gr_arena *arena, uint32_t count, gr_model_maker *make, void *user) {
    gr_pack_builder builder = gr_start_pack(gr_arena_scratch(arena), false);
    gr_pack_directory directory = {.models = gr_new(builder.arena, gr_pack_entry, count)};
    for (uint32_t i = 0; i < count; i++) {
        gr_arena *scratch = gr_arena_scratch(arena);
        gr_model model;
        if (make(user, scratch, i, &model)) {
            model.name = gr_arena_string(builder.arena, model.name);
            directory.models[directory.model_count++] = add_model(&builder, model);
        }
        gr_arena_destroy(scratch);
    }
    gr_bytes pack = gr_finish_pack(&builder, &directory, arena);
    gr_arena_destroy(builder.arena);
    return pack;
}

// Changes `section` from its index in the old pack to its index in the new.
static gr_status copy_section(gr_pack_builder *builder, const gr_pack *from, int32_t *section,
                              gr_error *error) {
    gr_view stored;
    if (*section != GR_NONE) {
        GR_TRY(gr_stored_section(from, *section, &stored, error));
        *section = gr_add_stored_section(builder, &from->sections[*section].row, stored.data);
    }
    return GR_OK;
}

static gr_status copy_uses(gr_pack_builder *builder, const gr_pack *from, gr_section_use **uses,
                           uint32_t count, gr_error *error) {
    *uses = gr_copy(builder->arena, gr_section_use, *uses, count);
    for (uint32_t i = 0; i < count; i++) {
        GR_TRY(copy_section(builder, from, &(*uses)[i].section, error));
    }
    return GR_OK;
}

// In add_model's order, so that linking a model alone gives its own pack again.
static gr_status copy_model(gr_pack_builder *builder, const gr_linked_model *link, const gr_model *model,
                            gr_pack_entry *entry, gr_error *error) {
    const gr_pack *from = link->pack;
    *entry = from->directory.models[link->index];
    entry->name = link->name;
    entry->surfaces = gr_copy(builder->arena, gr_section_use, entry->surfaces, entry->surface_count);
    for (uint32_t i = 0; link->drop_mesh_tree && i < entry->surface_count; i++) {
        gr_awaited_surface surface = from->model_states[link->index].surfaces[i];
        if (surface.shape == &model->static_collider && surface.type == GR_SHAPE_MESH) {
            entry->surfaces[i].section = GR_NONE;
        }
    }
    GR_TRY(copy_uses(builder, from, &entry->meshes, entry->mesh_count, error));
    GR_TRY(copy_section(builder, from, &entry->record, error));
    GR_TRY(copy_section(builder, from, &entry->colliders, error));
    GR_TRY(copy_uses(builder, from, &entry->surfaces, entry->surface_count, error));
    GR_TRY(copy_uses(builder, from, &entry->textures, entry->texture_count, error));
    return copy_uses(builder, from, &entry->twins, entry->twin_count, error);
}

// Gives the model copies of its textures whose twins have their data too.
static gr_status load_twins(gr_arena *arena, const gr_pack *pack, gr_model *model, gr_error *error) {
    model->textures = gr_copy(arena, gr_texture, model->textures, model->texture_count);
    for (gr_texture *texture = model->textures; texture < model->textures + model->texture_count; texture++) {
        if (texture->twin) {
            uint8_t *data = gr_new(arena, uint8_t, texture->twin->size);
            GR_TRY(gr_pack_decode_texture(pack, texture->twin, data, error));
            texture->twin = gr_copy(arena, gr_texture, texture->twin, 1);
            texture->twin->data = data;
        }
    }
    return GR_OK;
}

static gr_status link_model(gr_pack_builder *builder, const gr_linked_model *link, gr_pack_entry *entry,
                            gr_error *error) {
    bool recode = builder->uncompressed != (bool)(link->pack->header.flags & GR_PACK_UNCOMPRESSED);
    const gr_model *model = NULL;
    GR_TRY(gr_load_model_at(link->pack, link->index, recode ? GR_LOAD_ALL : 0, &model, error));
    if (!recode) {
        return copy_model(builder, link, model, entry, error);
    }
    gr_model renamed = *model;
    renamed.name = link->name;
    if (link->drop_mesh_tree && renamed.static_collider.type == GR_SHAPE_MESH) {
        renamed.static_collider.type = GR_SHAPE_NONE;
    }
    GR_TRY(load_twins(builder->arena, link->pack, &renamed, error));
    *entry = add_model(builder, renamed);
    return GR_OK;
}

gr_status gr_link_pack(gr_arena *arena, const gr_pack_contents *contents, gr_bytes *pack, gr_error *error) {
    gr_pack_builder builder = gr_start_pack(gr_arena_scratch(arena), contents->uncompressed);
    gr_pack_directory directory = {.model_count = contents->model_count,
                                   .scene_count = contents->scene_count};
    directory.models = gr_new(builder.arena, gr_pack_entry, directory.model_count);
    directory.scenes = gr_new(builder.arena, gr_pack_entry, directory.scene_count);
    gr_status status = GR_OK;
    for (uint32_t i = 0; status == GR_OK && i < directory.model_count; i++) {
        status = link_model(&builder, &contents->models[i], &directory.models[i], error);
    }
    if (status == GR_OK) {
        for (uint32_t i = 0; i < directory.scene_count; i++) {
            directory.scenes[i] = add_scene(&builder, &contents->scenes[i]);
        }
        *pack = gr_finish_pack(&builder, &directory, arena);
    }
    gr_arena_destroy(builder.arena);
    return status;
}

static void close_pack(void *pack) { gr_pack_close(pack); }

gr_status gr_open_pack_as(gr_arena *arena, gr_bytes bytes, gr_pack_def def, gr_pack **pack, gr_error *error) {
    def.allocator = *gr_arena_allocator(arena);
    def.effects = gr_effects_records();
    GR_TRY(gr_pack_open(bytes.data, bytes.size, &def, pack, error));
    gr_arena_defer(arena, close_pack, *pack);
    return GR_OK;
}

gr_status gr_open_pack_in(gr_arena *arena, gr_bytes bytes, gr_pack **pack, gr_error *error) {
    return gr_open_pack_as(arena, bytes, gr_default_pack_def(), pack, error);
}
