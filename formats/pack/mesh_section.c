#include "formats/pack/mesh_section.h"

#include "formats/pack/mesh_codec.h"
#include "formats/pack/rows.h"

static bool all_finite(const void *numbers, size_t count) {
    bool finite = true;
    for (size_t i = 0; numbers && i < count; i++) {
        finite &= gr_finite(((const float *)numbers)[i]);
    }
    return finite;
}

static gr_status finish_plain_mesh(void *object, gr_error *error) {
    const gr_mesh *mesh = object;
    size_t count = mesh->vertex_count;
    bool valid = true;
    GR_FOR_ATTRIBUTES(attribute) {
        valid &= attribute->coding == GR_CODING_WORD ||
                 all_finite(gr_array_of(mesh, attribute), attribute->words * count);
    }
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++) {
        valid &= mesh->indices[i] < count;
    }
    return valid ? GR_OK
                 : gr_fail(error, GR_ERROR_INPUT, "a mesh has a wild index or a number that is not finite");
}

static const gr_field plain_mesh_rows[] = {
    {INTEGER(gr_mesh, vertex_count, 0, 3 * GR_MAX_PACK_TRIANGLES)},
    {INTEGER(gr_mesh, triangle_count, 0, GR_MAX_PACK_TRIANGLES)},
    {BLOCK_OF(gr_mesh, indices, triangle_count, 3 * sizeof(uint32_t))},
    {BLOCK(gr_mesh, positions, vertex_count)},
    {BLOCK(gr_mesh, normals, vertex_count), .optional = true},
    {BLOCK(gr_mesh, tangents, vertex_count), .optional = true},
    {BLOCK(gr_mesh, colors, vertex_count), .optional = true},
    {BLOCK(gr_mesh, uvs[0], vertex_count), .optional = true},
    {BLOCK(gr_mesh, uvs[1], vertex_count), .optional = true},
    {BLOCK(gr_mesh, uvs[2], vertex_count), .optional = true},
    {BLOCK(gr_mesh, uvs[3], vertex_count), .optional = true},
    {BLOCK(gr_mesh, weights[0], vertex_count), .optional = true, .later = true},
    {BLOCK(gr_mesh, weights[1], vertex_count), .optional = true, .later = true},
    {BLOCK(gr_mesh, sway, vertex_count), .optional = true, .later = true},
};
const gr_record gr_plain_mesh_record = {RECORD_OF(gr_mesh, plain_mesh_rows), .finish = finish_plain_mesh};

// Gives the mesh its arrays within one block of memory, and returns the block's size. NULL only measures.
static uint64_t lay_out_arrays(gr_mesh *mesh, uint32_t attributes, uint8_t *memory) {
    uint64_t size = 3ull * mesh->triangle_count * sizeof(uint32_t);
    mesh->indices = (void *)memory;
    for (size_t i = 0; i < GR_ATTRIBUTE_COUNT; i++) {
        const gr_vertex_attribute *attribute = &gr_vertex_attributes[i];
        if ((attributes & attribute->bit) == attribute->bit) {
            gr_set_array(mesh, attribute, memory ? memory + size : NULL);
            size += (uint64_t)mesh->vertex_count * attribute->words * sizeof(uint32_t);
        }
    }
    return size;
}

static bool is_plain(const gr_pack *pack, int32_t index) {
    return index != GR_NONE && pack->sections[index].row.tag == GR_TAG_PLAIN_MESH;
}

gr_status gr_expect_mesh_section(const gr_pack *pack, gr_stored_mesh which, gr_error *error) {
    gr_section_use use = which.uses[which.index];
    const gr_mesh *mesh = &which.meshes[which.index];
    uint32_t tag = use.base                      ? GR_TAG_DERIVED_MESH
                   : is_plain(pack, use.section) ? GR_TAG_PLAIN_MESH
                                                 : GR_TAG_CODED_MESH;
    GR_TRY(gr_expect_section(pack, use.section, tag, error));
    if (mesh->triangle_count > pack->sections[use.section].row.size ||
        mesh->vertex_count > 3 * mesh->triangle_count) {
        return gr_fail(error, GR_ERROR_INPUT, "section %d is too short for its mesh", use.section);
    }
    if (use.base && (use.base > which.index || which.uses[use.base - 1].base ||
                     use.attributes & ~which.uses[use.base - 1].attributes)) {
        return gr_fail(error, GR_ERROR_INPUT, "mesh %u cannot be derived from mesh %u", which.index,
                       use.base - 1);
    }
    return GR_OK;
}

static gr_status check_match(const gr_mesh *stored, const gr_mesh *counts, gr_section_use use,
                             gr_error *error) {
    if (stored->vertex_count != counts->vertex_count || stored->triangle_count != counts->triangle_count ||
        gr_attributes_of(stored) != use.attributes) {
        return gr_fail(error, GR_ERROR_INPUT, "section %d holds another mesh than it should", use.section);
    }
    return GR_OK;
}

// Models may share a section and differ in their skeletons, so this is checked for each.
static gr_status check_weights(const gr_mesh *arrays, gr_stored_mesh which, gr_error *error) {
    const gr_mesh *mesh = &which.meshes[which.index];
    bool wild = false;
    for (int set = 0; set < GR_MAX_WEIGHT_SETS; set++) {
        bool stored = arrays->weights[set] && which.uses[which.index].attributes & (uint32_t)GR_MESH_WEIGHTS0
                                                                                       << set;
        for (size_t i = 0; stored && i < 4 * (size_t)mesh->vertex_count; i++) {
            wild |= arrays->weights[set][i / 4].bindings[i % 4] >= mesh->binding_count;
        }
    }
    return wild ? gr_fail(error, GR_ERROR_INPUT, "mesh %u has a weight for no bone", which.index) : GR_OK;
}

static gr_status copy_plain(gr_view bytes, gr_section_use use, const gr_mesh *into, gr_error *error) {
    gr_mesh stored = {0};
    GR_TRY(gr_read_record(&(gr_record_reader){0}, bytes, &gr_plain_mesh_record, &stored, error));
    GR_TRY(check_match(&stored, into, use, error));
    if (into->indices) {
        memcpy(into->indices, stored.indices, 3 * sizeof(uint32_t) * stored.triangle_count);
    }
    for (size_t i = 0; i < GR_ATTRIBUTE_COUNT; i++) {
        void *to = gr_array_of(into, &gr_vertex_attributes[i]);
        const void *from = gr_array_of(&stored, &gr_vertex_attributes[i]);
        if (to && from) {
            memcpy(to, from, gr_vertex_attributes[i].words * sizeof(uint32_t) * stored.vertex_count);
        }
    }
    return GR_OK;
}

static gr_status fail_to_decode(gr_section_use use, gr_error *error) {
    return gr_fail(error, GR_ERROR_INPUT, "the mesh in section %d does not decode", use.section);
}

static gr_stored_mesh base_of(gr_stored_mesh which) {
    return (gr_stored_mesh){which.uses, which.meshes, which.uses[which.index].base - 1};
}

static gr_mesh counts_of(gr_stored_mesh which) {
    return (gr_mesh){.vertex_count = which.meshes[which.index].vertex_count,
                     .triangle_count = which.meshes[which.index].triangle_count};
}

// A base that is not loaded is decoded for the moment.
static gr_status derive(const gr_pack *pack, gr_view bytes, gr_stored_mesh which, const gr_mesh *into,
                        gr_error *error) {
    gr_stored_mesh parent = base_of(which);
    gr_section_use use = which.uses[which.index];
    gr_mesh base = which.meshes[parent.index];
    bool loaded = base.positions != NULL;
    uint64_t room = (uint64_t)GR_DERIVING_WORDS * sizeof(uint32_t) * into->vertex_count;
    uint64_t size = room + (loaded ? 0 : lay_out_arrays(&base, use.attributes, NULL));
    void *memory = NULL;
    GR_TRY(gr_borrow_memory(pack, size, &memory, error));
    gr_status status = GR_OK;
    if (!loaded) {
        lay_out_arrays(&base, use.attributes, (uint8_t *)memory + room);
        base.indices = NULL;
        status = gr_decode_mesh_section(pack, parent, &base, error);
    }
    if (status == GR_OK && !gr_derive_mesh(bytes.data, bytes.size, use.attributes, &base, into, memory)) {
        status = fail_to_decode(use, error);
    }
    gr_return_memory(pack, memory, size);
    return status;
}

gr_status gr_decode_mesh_section(const gr_pack *pack, gr_stored_mesh which, const gr_mesh *into,
                                 gr_error *error) {
    gr_section_use use = which.uses[which.index];
    gr_view bytes;
    gr_status status = gr_borrow_section(pack, use.section, &bytes, error);
    if (status == GR_OK && use.base) {
        status = derive(pack, bytes, which, into, error);
    } else if (status == GR_OK && is_plain(pack, use.section)) {
        status = copy_plain(bytes, use, into, error);
    } else if (status == GR_OK && !gr_decode_mesh(bytes.data, bytes.size, use.attributes, into)) {
        status = fail_to_decode(use, error);
    }
    gr_return_section(pack, use.section, bytes);
    return status == GR_OK ? check_weights(into, which, error) : status;
}

// What was made of a section serves another mesh too, unless that has another base.
static int32_t base_section_of(gr_stored_mesh which) {
    return which.uses[which.index].base ? which.uses[base_of(which).index].section : GR_NONE;
}

gr_status gr_load_mesh(gr_pack *pack, gr_stored_mesh which, gr_error *error) {
    gr_section_use use = which.uses[which.index];
    gr_mesh *mesh = &which.meshes[which.index];
    gr_section *section = &pack->sections[use.section];
    if (!section->object || section->base_of_object != base_section_of(which)) {
        gr_mesh stored = {0};
        if (is_plain(pack, use.section)) {
            gr_view bytes;
            GR_TRY(gr_keep_section(pack, use.section, &bytes, error));
            GR_TRY(gr_read_record(&(gr_record_reader){0}, bytes, &gr_plain_mesh_record, &stored, error));
        } else {
            stored = counts_of(which);
            void *memory = NULL;
            GR_TRY(gr_keep_memory(pack, lay_out_arrays(&stored, use.attributes, NULL), &memory, error));
            lay_out_arrays(&stored, use.attributes, memory);
            GR_TRY(gr_decode_mesh_section(pack, which, &stored, error));
        }
        section->object = gr_copy(pack->arena, gr_mesh, &stored, 1);
        section->base_of_object = base_section_of(which);
    }
    gr_mesh loaded = *(const gr_mesh *)section->object;
    GR_TRY(check_match(&loaded, mesh, use, error));
    GR_TRY(check_weights(&loaded, which, error));
    loaded.material = mesh->material;
    loaded.binding_count = mesh->binding_count;
    *mesh = loaded;
    return GR_OK;
}

gr_status gr_try_mesh(gr_pack *pack, gr_stored_mesh which, gr_error *error) {
    gr_section_use use = which.uses[which.index];
    gr_section *section = &pack->sections[use.section];
    gr_mesh trial = counts_of(which);
    gr_mesh_outline outline = {trial.vertex_count, trial.triangle_count, use.attributes,
                               use.base ? counts_of(base_of(which)).vertex_count : 0};
    if (section->verified && use.attributes < GR_MESH_WEIGHTS0 &&
        memcmp(&section->outline.mesh, &outline, sizeof outline) == 0) {
        return GR_OK;
    }
    uint64_t size = lay_out_arrays(&trial, use.attributes, NULL);
    void *memory = NULL;
    GR_TRY(gr_borrow_memory(pack, size, &memory, error));
    lay_out_arrays(&trial, use.attributes, memory);
    gr_status status = gr_decode_mesh_section(pack, which, &trial, error);
    gr_return_memory(pack, memory, size);
    section->outline.mesh = outline;
    section->verified = status == GR_OK;
    return status;
}
