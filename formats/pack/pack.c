// The public face of the reader. Each call runs its work under the arena's guard, and words its failure.
#include "formats/pack/container.h"
#include "formats/pack/mesh_section.h"
#include "formats/pack/texture_section.h"

typedef struct request {
    gr_pack *pack;
    size_t size; // of the pack's data, when opening
    uint32_t first_model, model_count, first_scene, scene_count;
    uint32_t sections;
    gr_error error;
} request;

static void *allocate_within_limit(void *user, size_t size, size_t alignment) {
    gr_pack *pack = user;
    pack->over_limit = !gr_within_memory_limit(pack, size);
    if (pack->over_limit) {
        return NULL;
    }
    // Sizes are whole multiples of any alignment above 16, and the helper aligns by the size of an item.
    size_t unit = size % GR_PLAIN_ALIGNMENT == 0 ? alignment : 1;
    void *memory = gr_allocate_raw(&pack->def.allocator, size / unit, unit);
    pack->memory += memory ? size : 0;
    return memory;
}

static void release_within_limit(void *user, void *memory, size_t size) {
    gr_pack *pack = user;
    pack->memory -= size;
    gr_release(&pack->def.allocator, memory, size, 1);
}

// Adds what to do to what is wrong.
static gr_status advise(gr_status status, const gr_error *cause, gr_error *error) {
    switch (status) {
    case GR_OK:
        return GR_OK;
    case GR_ERROR_INPUT:
        return gr_fail(error, status, "the pack is damaged: %s; build or copy it again", cause->message);
    case GR_ERROR_UNSUPPORTED:
        return gr_fail(error, status,
                       "the pack is newer than grouser " GR_VERSION ": %s; upgrade, or build it again",
                       cause->message);
    case GR_ERROR_LIMIT:
        return gr_fail(error, status, "the pack is too large: %s; split it into smaller ones",
                       cause->message);
    default:
        return gr_fail_memory(error);
    }
}

static gr_status serve(gr_status (*work)(void *request), request *r, gr_error *error) {
    r->pack->over_limit = false;
    gr_status status = gr_arena_guard(r->pack->arena, work, r, &r->error);
    if (status == GR_ERROR_MEMORY && r->pack->over_limit) {
        status = gr_fail_memory_limit(r->pack, &r->error);
    }
    return advise(status, &r->error, error);
}

static gr_status read_directory(void *context) {
    request *r = context;
    gr_pack *pack = r->pack;
    gr_view bytes;
    GR_TRY(gr_read_table(pack, r->size, &r->error));
    GR_TRY(gr_expect_section(pack, 0, GR_TAG_DIRECTORY, &r->error));
    GR_TRY(gr_keep_section(pack, 0, &bytes, &r->error));
    gr_record_reader reader = {.arena = pack->arena, .counts[GR_SCOPE_SECTIONS] = pack->header.section_count};
    GR_TRY(gr_read_record(&reader, bytes, &gr_directory_record, &pack->directory, &r->error));
    uint32_t models = pack->directory.model_count;
    uint32_t scenes = pack->directory.scene_count;
    pack->assets.checksum = pack->header.checksum;
    pack->assets.model_count = models;
    pack->assets.scene_count = scenes;
    pack->assets.models = gr_new(pack->arena, gr_model, models);
    pack->assets.scenes = gr_new(pack->arena, gr_scene, scenes);
    pack->model_states = gr_new(pack->arena, gr_entry_state, models);
    pack->scene_states = gr_new(pack->arena, gr_entry_state, scenes);
    return GR_OK;
}

gr_status gr_pack_open(const void *data, size_t size, const gr_pack_def *def, gr_pack **pack,
                       gr_error *error) {
    *pack = NULL;
    gr_pack_def full = def ? *def : gr_default_pack_def();
    gr_pack *fresh = gr_allocate(&full.allocator, 1, sizeof *fresh);
    if (!fresh) {
        return gr_fail_memory(error);
    }
    fresh->def = full;
    fresh->data = data;
    fresh->arena = gr_arena_create(&(gr_allocator){allocate_within_limit, release_within_limit, fresh});
    if (!fresh->arena) {
        gr_pack_close(fresh);
        return gr_fail_memory(error);
    }
    gr_status status = serve(read_directory, &(request){.pack = fresh, .size = size}, error);
    if (status != GR_OK) {
        gr_pack_close(fresh);
        return status;
    }
    *pack = fresh;
    return GR_OK;
}

void gr_pack_close(gr_pack *pack) {
    if (pack) {
        gr_allocator allocator = pack->def.allocator;
        gr_arena_destroy(pack->arena);
        gr_release(&allocator, pack, 1, sizeof *pack);
    }
}

static gr_status load(void *context) {
    request *r = context;
    for (uint32_t i = 0; r->sections & GR_LOAD_TRIAL && i < r->pack->header.section_count; i++) {
        GR_TRY(gr_stored_section(r->pack, (int32_t)i, &(gr_view){0}, &r->error));
    }
    for (uint32_t i = 0; i < r->model_count; i++) {
        GR_TRY(gr_load_model(r->pack, r->first_model + i, r->sections, &r->error));
    }
    for (uint32_t i = 0; i < r->scene_count; i++) {
        GR_TRY(gr_load_scene(r->pack, r->first_scene + i, r->sections, &r->error));
    }
    return GR_OK;
}

static request everything(gr_pack *pack, uint32_t sections) {
    return (request){.pack = pack,
                     .model_count = pack->assets.model_count,
                     .scene_count = pack->assets.scene_count,
                     .sections = sections};
}

static gr_status find_entry(const gr_pack_entry *entries, uint32_t count, const char *kind, const char *name,
                            uint32_t *index, gr_error *error) {
    for (*index = 0; *index < count; ++*index) {
        if (!name || strcmp(entries[*index].name, name) == 0) {
            return GR_OK;
        }
    }
    return name ? gr_fail(error, GR_ERROR_NOT_FOUND, "the pack has no %s named '%s'", kind, name)
                : gr_fail(error, GR_ERROR_NOT_FOUND, "the pack has no %s", kind);
}

gr_status gr_pack_verify(gr_pack *pack, gr_error *error) {
    request r = everything(pack, GR_LOAD_COLLISION | GR_LOAD_TRIAL);
    return serve(load, &r, error);
}

gr_status gr_pack_load(gr_pack *pack, uint32_t sections, gr_assets *assets, gr_error *error) {
    request r = everything(pack, sections & GR_LOAD_ALL);
    GR_TRY(serve(load, &r, error));
    *assets = pack->assets;
    return GR_OK;
}

gr_status gr_pack_load_scene(gr_pack *pack, const char *name, uint32_t sections, gr_assets *assets,
                             gr_error *error) {
    request r = everything(pack, sections & GR_LOAD_ALL);
    GR_TRY(find_entry(pack->directory.scenes, r.scene_count, "scene", name, &r.first_scene, error));
    r.scene_count = 1;
    GR_TRY(serve(load, &r, error));
    *assets = (gr_assets){.models = pack->assets.models,
                          .scenes = &pack->assets.scenes[r.first_scene],
                          .model_count = r.model_count,
                          .scene_count = 1,
                          .checksum = pack->assets.checksum};
    return GR_OK;
}

static gr_status load_exact(void *context) {
    request *r = context;
    for (uint32_t i = 0; i < r->model_count; i++) {
        GR_TRY(gr_load_exact(r->pack, i, &r->error));
    }
    return GR_OK;
}

// A call of its own, so that an engine which casts no exact rays does not link the builder.
gr_status gr_pack_load_exact(gr_pack *pack, gr_error *error) {
    request r = everything(pack, 0);
    return serve(load_exact, &r, error);
}

gr_status gr_load_model_at(gr_pack *pack, uint32_t index, uint32_t sections, const gr_model **model,
                           gr_error *error) {
    request r = {.pack = pack, .first_model = index, .model_count = 1, .sections = sections & GR_LOAD_ALL};
    GR_TRY(serve(load, &r, error));
    *model = &pack->assets.models[index];
    return GR_OK;
}

gr_status gr_pack_load_model(gr_pack *pack, const char *name, uint32_t sections, const gr_model **model,
                             gr_error *error) {
    uint32_t index = 0;
    GR_TRY(find_entry(pack->directory.models, pack->directory.model_count, "model", name, &index, error));
    return gr_load_model_at(pack, index, sections, model, error);
}

const char *gr_pack_model_name(const gr_pack *pack, uint32_t index) {
    return index < pack->directory.model_count ? pack->directory.models[index].name : NULL;
}

const char *gr_pack_scene_name(const gr_pack *pack, uint32_t index) {
    return index < pack->directory.scene_count ? pack->directory.scenes[index].name : NULL;
}

// The use that goes with an item, if the item lies in that array.
static const gr_section_use *use_of(const void *item, const void *items, size_t item_size,
                                    const gr_section_use *uses, uint32_t count) {
    uintptr_t index = ((uintptr_t)item - (uintptr_t)items) / item_size;
    return index < count ? &uses[index] : NULL;
}

// It has no uses if the mesh is not the pack's.
static gr_stored_mesh find_mesh(const gr_pack *pack, const gr_mesh *mesh) {
    for (uint32_t i = 0; i < pack->assets.model_count; i++) {
        const gr_model *model = &pack->assets.models[i];
        const gr_section_use *uses = pack->directory.models[i].meshes;
        if (pack->model_states[i].read &&
            use_of(mesh, model->meshes, sizeof *mesh, uses, model->mesh_count)) {
            return (gr_stored_mesh){uses, model->meshes, (uint32_t)(mesh - model->meshes)};
        }
    }
    return (gr_stored_mesh){0};
}

static const gr_section_use *texture_use(const gr_pack_entry *entry, const gr_texture *textures,
                                         const gr_texture *texture) {
    for (uint32_t i = 0; i < GR_MIN(entry->twin_count, entry->texture_count); i++) {
        if (texture && textures[i].twin == texture) {
            return &entry->twins[i];
        }
    }
    return use_of(texture, textures, sizeof *texture, entry->textures, entry->texture_count);
}

static const gr_section_use *find_texture(const gr_pack *pack, const gr_texture *texture) {
    const gr_section_use *use = NULL;
    for (uint32_t i = 0; !use && i < pack->assets.model_count; i++) {
        if (pack->model_states[i].read) {
            use = texture_use(&pack->directory.models[i], pack->assets.models[i].textures, texture);
        }
    }
    for (uint32_t i = 0; !use && i < pack->assets.scene_count; i++) {
        if (pack->scene_states[i].read) {
            use = texture_use(&pack->directory.scenes[i], pack->assets.scenes[i].textures, texture);
        }
    }
    return use;
}

uint32_t gr_pack_mesh_attributes(const gr_pack *pack, const gr_mesh *mesh) {
    gr_stored_mesh which = find_mesh(pack, mesh);
    return which.uses ? which.uses[which.index].attributes : 0;
}

gr_status gr_pack_decode_mesh(const gr_pack *pack, const gr_mesh *mesh, const gr_mesh *into,
                              gr_error *error) {
    gr_stored_mesh which = find_mesh(pack, mesh);
    if (!which.uses) {
        return gr_fail(error, GR_ERROR_ARGUMENT,
                       "the mesh is not this pack's; pass the one in its model, not a copy");
    }
    gr_mesh sized = *into;
    sized.vertex_count = mesh->vertex_count;
    sized.triangle_count = mesh->triangle_count;
    gr_error cause;
    return advise(gr_decode_mesh_section(pack, which, &sized, &cause), &cause, error);
}

gr_status gr_pack_decode_texture(const gr_pack *pack, const gr_texture *texture, void *into,
                                 gr_error *error) {
    const gr_section_use *use = find_texture(pack, texture);
    if (!use) {
        return gr_fail(error, GR_ERROR_ARGUMENT,
                       "the texture is not this pack's; pass the one in its model or scene, not a copy");
    }
    gr_error cause;
    return advise(gr_decode_texture_section(pack, use->section, texture, into, &cause), &cause, error);
}
