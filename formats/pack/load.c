// Loading one model or scene. All of this needs the arena's guard.
#include "formats/pack/container.h"

#include "asset/exact_surface.h"
#include "asset/texels.h"
#include "formats/pack/mesh_section.h"
#include "formats/pack/texture_section.h"

// What models and scenes have in common.
typedef struct owner {
    const gr_pack_entry *entry;
    gr_entry_state *state;
    gr_mesh *meshes;
    gr_texture *textures;
    uint32_t mesh_count, texture_count;
} owner;

static gr_status read_section(gr_pack *pack, gr_record_reader *reader, int32_t index, uint32_t tag,
                              const gr_record *record, void *object, gr_error *error) {
    gr_view bytes;
    GR_TRY(gr_expect_section(pack, index, tag, error));
    GR_TRY(gr_keep_section(pack, index, &bytes, error));
    return gr_read_record(reader, bytes, record, object, error);
}

static gr_status match_texture(const gr_pack *pack, const gr_pack_entry *entry, uint32_t index,
                               const gr_texture *texture, gr_error *error) {
    GR_TRY(gr_expect_texture_section(pack, entry->textures[index].section, texture, error));
    int32_t twin = index < entry->twin_count ? entry->twins[index].section : GR_NONE;
    return texture->twin ? gr_expect_texture_section(pack, twin, texture->twin, error) : GR_OK;
}

// The twins change places, in the directory too, so that nothing else needs to know of the preference.
static void prefer_astc(const gr_pack_entry *entry, uint32_t index, gr_texture *texture) {
    gr_texture *twin = texture->twin;
    if (twin && gr_is_astc(twin->format)) {
        GR_SWAP(gr_section_use, entry->textures[index], entry->twins[index]);
        GR_SWAP(gr_texture, *texture, *twin);
        texture->twin = twin;
        twin->twin = NULL;
    }
}

// The record and the directory must agree, since the sizes in the one are trusted for the sections of the
// other.
static gr_status match_directory(gr_pack *pack, const owner *o, const gr_record_reader *reader,
                                 gr_error *error) {
    const gr_pack_entry *entry = o->entry;
    if (o->mesh_count != entry->mesh_count || o->texture_count != entry->texture_count ||
        reader->surfaces.count != entry->surface_count) {
        return gr_fail(error, GR_ERROR_INPUT, "the directory lists other sections than it has");
    }
    for (uint32_t i = 0; i < o->mesh_count; i++) {
        GR_TRY(gr_expect_mesh_section(pack, (gr_stored_mesh){entry->meshes, o->meshes, i}, error));
    }
    for (uint32_t i = 0; i < o->texture_count; i++) {
        GR_TRY(match_texture(pack, entry, i, &o->textures[i], error));
    }
    for (uint32_t i = 0; pack->def.prefer_astc && i < o->texture_count; i++) {
        prefer_astc(entry, i, &o->textures[i]);
    }
    o->state->surfaces = reader->surfaces.items;
    o->state->read = true;
    return GR_OK;
}

// Many colliders may share a tree, so its tags are gone through once.
typedef struct tagged_tree {
    gr_mesh_tree tree;
    uint64_t nodes_needed;
} tagged_tree;

static void count_nodes_needed(tagged_tree *tagged) {
    tagged->nodes_needed = tagged->tree.tags ? 0 : (uint64_t)tagged->tree.only_tag + 1;
    for (uint32_t i = 0; tagged->tree.tags && i < tagged->tree.triangle_count; i++) {
        tagged->nodes_needed = GR_MAX(tagged->nodes_needed, (uint64_t)tagged->tree.tags[i] + 1);
    }
}

// Whether a collider names only nodes and tracks that the model has.
static bool fits_model(const gr_shape *shape, const gr_model *model) {
    if (shape->type == GR_SHAPE_MESH) {
        return ((const tagged_tree *)shape->mesh)->nodes_needed <= model->node_count;
    }
    int32_t tracks = model->rig ? (int32_t)model->rig->track_count : 0;
    for (uint32_t i = 0; shape->type == GR_SHAPE_COMPOUND && i < shape->compound->child_count; i++) {
        const gr_compound_child *child = &shape->compound->children[i];
        if (child->node >= (int32_t)model->node_count || child->track >= tracks) {
            return false;
        }
    }
    return true;
}

static gr_status load_surface(gr_pack *pack, int32_t index, gr_awaited_surface surface, gr_error *error) {
    bool is_mesh = surface.type == GR_SHAPE_MESH;
    uint32_t tag = is_mesh ? GR_TAG_MESH_TREE : GR_TAG_HEIGHTFIELD;
    GR_TRY(gr_expect_section(pack, index, tag, error));
    gr_section *section = &pack->sections[index];
    if (!section->object) {
        const gr_record *record = is_mesh ? &gr_mesh_tree_record : &gr_heightfield_record;
        void *object = gr_arena_allocate(pack->arena, 1, is_mesh ? sizeof(tagged_tree) : record->size);
        GR_TRY(read_section(pack, &(gr_record_reader){0}, index, tag, record, object, error));
        if (is_mesh) {
            count_nodes_needed(object);
        }
        section->object = object;
    }
    *surface.shape = is_mesh ? (gr_shape){.type = surface.type, .mesh = section->object}
                             : (gr_shape){.type = surface.type, .heightfield = section->object};
    return GR_OK;
}

static gr_status load_surfaces(gr_pack *pack, const owner *o, gr_error *error) {
    for (uint32_t i = 0; i < o->entry->surface_count; i++) {
        if (o->entry->surfaces[i].section != GR_NONE) {
            GR_TRY(load_surface(pack, o->entry->surfaces[i].section, o->state->surfaces[i], error));
        }
    }
    return GR_OK;
}

static gr_status load_bulk(gr_pack *pack, const owner *o, uint32_t sections, gr_error *error) {
    const gr_pack_entry *entry = o->entry;
    uint32_t wanted = sections & ~o->state->sections;
    for (uint32_t i = 0; i < o->mesh_count; i++) {
        if (wanted & GR_LOAD_GEOMETRY) {
            GR_TRY(gr_load_mesh(pack, (gr_stored_mesh){entry->meshes, o->meshes, i}, error));
        } else if (wanted & GR_LOAD_TRIAL) {
            GR_TRY(gr_try_mesh(pack, (gr_stored_mesh){entry->meshes, o->meshes, i}, error));
        }
    }
    for (uint32_t i = 0; i < o->texture_count; i++) {
        if (wanted & GR_LOAD_TEXTURES) {
            GR_TRY(gr_load_texture(pack, entry->textures[i].section, &o->textures[i], error));
        } else if (wanted & GR_LOAD_TRIAL) {
            GR_TRY(gr_try_texture(pack, entry->textures[i].section, &o->textures[i], error));
        }
        if (wanted & GR_LOAD_TRIAL && o->textures[i].twin) {
            GR_TRY(gr_try_texture(pack, entry->twins[i].section, o->textures[i].twin, error));
        }
    }
    o->state->sections |= wanted;
    return GR_OK;
}

static gr_status check_colliders(const gr_model *model, gr_error *error) {
    bool fit = fits_model(&model->collider.shape, model) && fits_model(&model->static_collider, model);
    return fit ? GR_OK : gr_fail(error, GR_ERROR_INPUT, "its collider names a node or a track that it lacks");
}

// Decodes just what the surface is built from, and keeps none of it.
static gr_status decode_for_exact(const gr_pack *pack, gr_arena *scratch, gr_stored_mesh which, gr_mesh *mesh,
                                  gr_error *error) {
    if (mesh->positions) {
        return GR_OK;
    }
    mesh->positions = gr_new(scratch, gr_vec3, mesh->vertex_count);
    mesh->indices = gr_new(scratch, uint32_t, 3 * (size_t)mesh->triangle_count);
    if (which.uses[which.index].attributes & GR_MESH_UV0) {
        mesh->uvs[0] = gr_new(scratch, gr_vec2, mesh->vertex_count);
    }
    return gr_decode_mesh_section(pack, which, mesh, error);
}

static gr_status load_exact(gr_pack *pack, const gr_pack_entry *entry, gr_model *model, gr_error *error) {
    gr_arena *scratch = gr_arena_scratch(pack->arena);
    gr_mesh *meshes = gr_copy(scratch, gr_mesh, model->meshes, model->mesh_count);
    gr_status status = GR_OK;
    gr_exact_parts parts = gr_list_exact_parts(scratch, model);
    for (uint32_t i = 0; status == GR_OK && i < parts.count; i++) {
        gr_stored_mesh which = {entry->meshes, model->meshes, parts.items[i]->mesh};
        status = decode_for_exact(pack, scratch, which, &meshes[which.index], error);
    }
    status =
        status == GR_OK ? gr_build_exact_surface(pack->arena, model, meshes, &model->exact, error) : status;
    gr_arena_destroy(scratch);
    return status;
}

static gr_status load_model(gr_pack *pack, uint32_t index, uint32_t sections, gr_error *error) {
    const gr_pack_entry *entry = &pack->directory.models[index];
    gr_entry_state *state = &pack->model_states[index];
    gr_model *model = &pack->assets.models[index];
    gr_record_reader reader = {.arena = pack->arena};
    if (!state->read) {
        *model = (gr_model){.name = entry->name};
        GR_TRY(read_section(pack, &reader, entry->colliders, GR_TAG_COLLIDERS, &gr_model_colliders_record,
                            model, error));
        GR_TRY(read_section(pack, &reader, entry->record, GR_TAG_MODEL, &gr_model_record, model, error));
        GR_TRY(check_colliders(model, error));
    }
    owner o = {entry, state, model->meshes, model->textures, model->mesh_count, model->texture_count};
    if (!state->read) {
        GR_TRY(match_directory(pack, &o, &reader, error));
    }
    if (sections & ~state->sections & GR_LOAD_COLLISION) {
        GR_TRY(load_surfaces(pack, &o, error));
        GR_TRY(check_colliders(model, error));
    }
    return load_bulk(pack, &o, sections, error);
}

static gr_status check_forms(const gr_pack *pack, const gr_scene *scene, const gr_scene_entity *entities,
                             uint32_t count, gr_error *error) {
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t f = 0; f < entities[i].form_count; f++) {
            const gr_form *form = &entities[i].forms[f];
            if (form->model != GR_NONE && form->collider != GR_NONE &&
                !fits_model(&scene->colliders[form->collider].shape, &pack->assets.models[form->model])) {
                return gr_fail(error, GR_ERROR_INPUT, "the collider of entity %u was not made for its model",
                               i);
            }
        }
    }
    return GR_OK;
}

static gr_status check_all_forms(const gr_pack *pack, const gr_scene *scene, gr_error *error) {
    for (uint32_t i = 0; i < scene->prefab_count; i++) {
        GR_TRY(check_forms(pack, scene, scene->prefabs[i].entities, scene->prefabs[i].entity_count, error));
    }
    return check_forms(pack, scene, scene->entities, scene->entity_count, error);
}

static gr_status load_scene(gr_pack *pack, uint32_t index, uint32_t sections, gr_error *error) {
    const gr_pack_entry *entry = &pack->directory.scenes[index];
    gr_entry_state *state = &pack->scene_states[index];
    gr_scene *scene = &pack->assets.scenes[index];
    gr_record_reader reader = {.arena = pack->arena,
                               .effects = pack->def.effects,
                               .counts[GR_SCOPE_MODELS] = pack->assets.model_count};
    if (!state->read) {
        *scene = (gr_scene){.name = entry->name};
        GR_TRY(read_section(pack, &reader, entry->colliders, GR_TAG_COLLIDERS, &gr_scene_colliders_record,
                            scene, error));
        GR_TRY(read_section(pack, &reader, entry->record, GR_TAG_SCENE, &gr_scene_record, scene, error));
        GR_TRY(check_all_forms(pack, scene, error));
    }
    owner o = {entry, state, NULL, scene->textures, 0, scene->texture_count};
    if (!state->read) {
        GR_TRY(match_directory(pack, &o, &reader, error));
    }
    if (sections & ~state->sections & GR_LOAD_COLLISION) {
        GR_TRY(load_surfaces(pack, &o, error));
        GR_TRY(check_all_forms(pack, scene, error));
    }
    GR_TRY(pack->def.effects ? pack->def.effects->load_bulk(pack, index, sections, error) : GR_OK);
    return load_bulk(pack, &o, sections, error);
}

static gr_status blame(gr_status status, const char *kind, const char *name, gr_error *error) {
    return status == GR_OK ? GR_OK : gr_fail(error, status, "%s '%.100s': %s", kind, name, error->message);
}

gr_status gr_load_model(gr_pack *pack, uint32_t index, uint32_t sections, gr_error *error) {
    return blame(load_model(pack, index, sections, error), "model", pack->directory.models[index].name,
                 error);
}

gr_status gr_load_exact(gr_pack *pack, uint32_t index, gr_error *error) {
    const gr_pack_entry *entry = &pack->directory.models[index];
    gr_model *model = &pack->assets.models[index];
    bool wanted = pack->model_states[index].read && !model->exact;
    return blame(wanted ? load_exact(pack, entry, model, error) : GR_OK, "model", entry->name, error);
}

gr_status gr_load_scene(gr_pack *pack, uint32_t index, uint32_t sections, gr_error *error) {
    return blame(load_scene(pack, index, sections, error), "scene", pack->directory.scenes[index].name,
                 error);
}
