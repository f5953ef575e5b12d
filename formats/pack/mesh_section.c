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
    return valid ? GR_OK : gr_fail(error, GR_ERROR_INPUT, "a mesh has a wild index or a number that is not finite");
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

// The rows that are arrays. Optional ones are in the order of the GR_MESH_* bits.
enum { FIRST_ARRAY = 2, FIRST_OPTIONAL = 4 };

static void *array_of(const gr_mesh *mesh, size_t row) {
    void *array;
    memcpy(&array, (const uint8_t *)mesh + plain_mesh_rows[row].offset, sizeof array);
    return array;
}

uint32_t gr_attributes_of(const gr_mesh *mesh) {
    uint32_t attributes = 0;
    for (size_t row = FIRST_OPTIONAL; row < GR_COUNT(plain_mesh_rows); row++) {
        attributes |= (uint32_t)(array_of(mesh, row) != NULL) << (row - FIRST_OPTIONAL);
    }
    return attributes;
}

static gr_mesh allocate_arrays(gr_arena *arena, const gr_mesh *counts, uint32_t attributes) {
    gr_mesh mesh = {.vertex_count = counts->vertex_count, .triangle_count = counts->triangle_count};
    for (size_t row = FIRST_ARRAY; row < GR_COUNT(plain_mesh_rows); row++) {
        const gr_field *field = &plain_mesh_rows[row];
        if (row < FIRST_OPTIONAL || attributes >> (row - FIRST_OPTIONAL) & 1) {
            void *array = gr_arena_allocate(arena, gr_u32_at(&mesh, field->count_offset), field->size);
            memcpy((uint8_t *)&mesh + field->offset, &array, sizeof array);
        }
    }
    return mesh;
}

static bool is_plain(const gr_pack *pack, int32_t index) {
    return index != GR_NONE && pack->sections[index].row.tag == GR_TAG_PLAIN_MESH;
}

gr_status gr_expect_mesh_section(const gr_pack *pack, int32_t index, const gr_mesh *mesh, gr_error *error) {
    GR_TRY(gr_expect_section(pack, index, is_plain(pack, index) ? GR_TAG_PLAIN_MESH : GR_TAG_CODED_MESH, error));
    if (mesh->triangle_count > pack->sections[index].row.size || mesh->vertex_count > 3 * mesh->triangle_count) {
        return gr_fail(error, GR_ERROR_INPUT, "section %d is too short for its mesh", index);
    }
    return GR_OK;
}

static gr_status check_match(const gr_mesh *stored, const gr_mesh *counts, gr_section_use use, gr_error *error) {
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
    for (size_t row = FIRST_ARRAY; row < GR_COUNT(plain_mesh_rows); row++) {
        void *to = array_of(into, row);
        const void *from = array_of(&stored, row);
        if (to && from) {
            memcpy(to, from, (size_t)gr_block_size(&plain_mesh_rows[row], into));
        }
    }
    return GR_OK;
}

static gr_status decode(const gr_pack *pack, gr_view bytes, gr_section_use use, const gr_mesh *into, gr_error *error) {
    uint64_t size = gr_mesh_workspace_size(into);
    void *workspace = NULL;
    GR_TRY(gr_borrow_memory(pack, size, &workspace, error));
    bool decoded = gr_decode_mesh(bytes.data, bytes.size, use.attributes, into, workspace);
    gr_return_memory(pack, workspace, size);
    return decoded ? GR_OK : gr_fail(error, GR_ERROR_INPUT, "the mesh in section %d does not decode", use.section);
}

gr_status gr_decode_mesh_section(const gr_pack *pack, gr_section_use use, const gr_mesh *into, gr_error *error) {
    gr_view bytes;
    gr_status status = gr_borrow_section(pack, use.section, &bytes, error);
    if (status == GR_OK) {
        status = is_plain(pack, use.section) ? copy_plain(bytes, use, into, error) : decode(pack, bytes, use, into, error);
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
            stored = allocate_arrays(pack->arena, mesh, use.attributes);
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
    if (!section->verified || memcmp(&section->outline, &outline, sizeof outline) != 0) {
        gr_mesh nowhere = {.vertex_count = mesh->vertex_count, .triangle_count = mesh->triangle_count};
        GR_TRY(gr_decode_mesh_section(pack, use, &nowhere, error));
        section->outline = outline;
        section->verified = true;
    }
    return GR_OK;
}
