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
    bool valid = all_finite(mesh->positions, 3 * count) && all_finite(mesh->normals, 3 * count) &&
                 all_finite(mesh->tangents, 4 * count);
    for (int set = 0; set < GR_MAX_UV_SETS; set++) {
        valid &= all_finite(mesh->uvs[set], 2 * count);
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
};
const gr_record gr_plain_mesh_record = {RECORD_OF(gr_mesh, plain_mesh_rows), .finish = finish_plain_mesh};

uint32_t gr_attributes_of(const gr_mesh *mesh) {
    uint32_t attributes = 0;
    for (size_t i = 0; i < GR_ATTRIBUTE_COUNT; i++) {
        attributes |= gr_array_of(mesh, &gr_vertex_attributes[i]) ? gr_vertex_attributes[i].bit : 0;
    }
    return attributes;
}

// Gives the mesh its arrays within one block of memory, and returns the block's size. NULL only measures.
static uint64_t lay_out_arrays(gr_mesh *mesh, uint32_t attributes, uint8_t *memory) {
    uint64_t size = 3ull * mesh->triangle_count * sizeof(uint32_t);
    mesh->indices = (void *)memory;
    for (size_t i = 0; i < GR_ATTRIBUTE_COUNT; i++) {
        const gr_vertex_attribute *attribute = &gr_vertex_attributes[i];
        if ((attributes & attribute->bit) == attribute->bit) {
            void *array = memory ? memory + size : NULL;
            memcpy((uint8_t *)mesh + attribute->offset, &array, sizeof array);
            size += (uint64_t)mesh->vertex_count * attribute->words * sizeof(uint32_t);
        }
    }
    return size;
}

static bool is_plain(const gr_pack *pack, int32_t index) {
    return index != GR_NONE && pack->sections[index].row.tag == GR_TAG_PLAIN_MESH;
}

gr_status gr_expect_mesh_section(const gr_pack *pack, int32_t index, const gr_mesh *mesh, gr_error *error) {
    GR_TRY(
        gr_expect_section(pack, index, is_plain(pack, index) ? GR_TAG_PLAIN_MESH : GR_TAG_CODED_MESH, error));
    if (mesh->triangle_count > pack->sections[index].row.size ||
        mesh->vertex_count > 3 * mesh->triangle_count) {
        return gr_fail(error, GR_ERROR_INPUT, "section %d is too short for its mesh", index);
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

static gr_status decode(gr_view bytes, gr_section_use use, const gr_mesh *into, gr_error *error) {
    bool decoded = gr_decode_mesh(bytes.data, bytes.size, use.attributes, into);
    return decoded ? GR_OK
                   : gr_fail(error, GR_ERROR_INPUT, "the mesh in section %d does not decode", use.section);
}

gr_status gr_decode_mesh_section(const gr_pack *pack, gr_section_use use, const gr_mesh *into,
                                 gr_error *error) {
    gr_view bytes;
    gr_status status = gr_borrow_section(pack, use.section, &bytes, error);
    if (status == GR_OK) {
        status = is_plain(pack, use.section) ? copy_plain(bytes, use, into, error)
                                             : decode(bytes, use, into, error);
    }
    gr_return_section(pack, use.section, bytes);
    return status;
}

gr_status gr_load_mesh(gr_pack *pack, gr_section_use use, gr_mesh *mesh, gr_error *error) {
    gr_section *section = &pack->sections[use.section];
    if (!section->object) {
        gr_mesh stored = {0};
        if (is_plain(pack, use.section)) {
            gr_view bytes;
            GR_TRY(gr_keep_section(pack, use.section, &bytes, error));
            GR_TRY(gr_read_record(&(gr_record_reader){0}, bytes, &gr_plain_mesh_record, &stored, error));
        } else {
            stored = (gr_mesh){.vertex_count = mesh->vertex_count, .triangle_count = mesh->triangle_count};
            void *memory = NULL;
            GR_TRY(gr_keep_memory(pack, lay_out_arrays(&stored, use.attributes, NULL), &memory, error));
            lay_out_arrays(&stored, use.attributes, memory);
            GR_TRY(gr_decode_mesh_section(pack, use, &stored, error));
        }
        section->object = gr_copy(pack->arena, gr_mesh, &stored, 1);
    }
    gr_mesh loaded = *(const gr_mesh *)section->object;
    GR_TRY(check_match(&loaded, mesh, use, error));
    loaded.material = mesh->material;
    *mesh = loaded;
    return GR_OK;
}

gr_status gr_try_mesh(gr_pack *pack, gr_section_use use, const gr_mesh *mesh, gr_error *error) {
    gr_section *section = &pack->sections[use.section];
    gr_mesh_outline outline = {mesh->vertex_count, mesh->triangle_count, use.attributes};
    if (section->verified && memcmp(&section->outline, &outline, sizeof outline) == 0) {
        return GR_OK;
    }
    gr_mesh trial = {.vertex_count = mesh->vertex_count, .triangle_count = mesh->triangle_count};
    uint64_t size = lay_out_arrays(&trial, use.attributes, NULL);
    void *memory = NULL;
    GR_TRY(gr_borrow_memory(pack, size, &memory, error));
    lay_out_arrays(&trial, use.attributes, memory);
    gr_status status = gr_decode_mesh_section(pack, use, &trial, error);
    gr_return_memory(pack, memory, size);
    section->outline = outline;
    section->verified = status == GR_OK;
    return status;
}
