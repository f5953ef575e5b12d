// How models are stored.
#include <grouser/skeleton.h>

#include "asset/texels.h"
#include "formats/pack/rows.h"

static const gr_field node_rows[] = {
    {TEXT(gr_node, name)},
    {INDEX_OR_NONE(gr_node, parent, NODES)},
    {MODEST(gr_node, rest.position)},
    {ROTATION(gr_node, rest.rotation)},
};
static const gr_record node_record = {RECORD_OF(gr_node, node_rows)};

static const gr_field joint_rows[] = {
    {TEXT(gr_joint, name)},    {INDEX(gr_joint, node, NODES)}, {MODEST(gr_joint, pivot)},
    {MODEST(gr_joint, axis)},  {FINITE(gr_joint, min)},        {FINITE(gr_joint, max)},
    {AMOUNT(gr_joint, speed)},
};
static const gr_record joint_record = {RECORD_OF(gr_joint, joint_rows)};

static gr_status finish_texture(void *object, gr_error *error) {
    gr_texture *texture = object;
    if (!gr_facts_of_format(texture->format).name) {
        return gr_fail(error, GR_ERROR_UNSUPPORTED, "texture format %u is unknown", texture->format);
    }
    if (GR_MAX(texture->width, texture->height) >> (texture->mip_count - 1) == 0) {
        return gr_fail(error, GR_ERROR_INPUT, "it has more mipmaps than its size allows");
    }
    for (uint32_t level = 0; level < texture->mip_count; level++) {
        texture->size += gr_mipmap_size(texture->format, gr_mipmap_side(texture->width, level),
                                        gr_mipmap_side(texture->height, level));
    }
    return GR_OK;
}

static const gr_record twin_record;

static const gr_field texture_rows[] = {
    {TEXT(gr_texture, name)},
    {INTEGER(gr_texture, format, GR_TEXTURE_RGBA8, UINT8_MAX)},
    {FLAG(gr_texture, srgb)},
    {INTEGER(gr_texture, width, 1, GR_MAX_PACK_TEXTURE_SIDE)},
    {INTEGER(gr_texture, height, 1, GR_MAX_PACK_TEXTURE_SIDE)},
    {INTEGER(gr_texture, mip_count, 1, 15)},
    {OPTIONAL(gr_texture, twin, twin_record), .later = true},
};
// A twin has no twin.
static const gr_record twin_record = {
    .fields = texture_rows, .field_count = 6, .size = sizeof(gr_texture), .finish = finish_texture};
const gr_record gr_texture_record = {RECORD_OF(gr_texture, texture_rows), .finish = finish_texture};

static gr_status finish_material(void *object, gr_error *error) {
    const gr_material *material = object;
    for (int slot = 0; slot < GR_SLOT_COUNT; slot++) {
        if (*(const uint8_t *)&material->samplers[slot].nearest > 1) {
            return gr_fail(error, GR_ERROR_INPUT, "sampler %d has no known filter", slot);
        }
    }
    return GR_OK;
}

static const gr_field material_rows[] = {
    {TEXT(gr_material, name)},
    {FINITE(gr_material, base_color)},
    {FINITE(gr_material, emission)},
    {FINITE(gr_material, metallic)},
    {FINITE(gr_material, roughness)},
    {ENUM(gr_material, alpha_mode, GR_ALPHA_BLEND)},
    {FINITE(gr_material, alpha_cutoff)},
    {FLAG(gr_material, double_sided)},
    {INDEX_OR_NONE(gr_material, textures, TEXTURES)},
    {BYTES(gr_material, uv_sets, GR_MAX_UV_SETS - 1)},
    {BYTES(gr_material, samplers, GR_WRAP_MIRROR), .later = true},
};
static const gr_record material_record = {RECORD_OF(gr_material, material_rows), .finish = finish_material};

static const gr_field mesh_rows[] = {
    {INTEGER(gr_mesh, vertex_count, 0, 3 * GR_MAX_PACK_TRIANGLES)},
    {INTEGER(gr_mesh, triangle_count, 0, GR_MAX_PACK_TRIANGLES)},
    {INDEX(gr_mesh, material, MATERIALS)},
    {INTEGER(gr_mesh, binding_count, 0, GR_MAX_BINDINGS), .later = true},
};
static const gr_record mesh_record = {RECORD_OF(gr_mesh, mesh_rows)};

static const gr_field part_rows[] = {
    {INDEX(gr_part, mesh, MESHES)},
    {INDEX(gr_part, node, NODES)},
    {MODEST(gr_part, transform.position)},
    {ROTATION(gr_part, transform.rotation)},
    {ENUM(gr_part, role, GR_PART_TYRE)},
    {INTEGER(gr_part, track, GR_NONE, GR_MAX_PACK_ITEMS)},
    {INTEGER(gr_part, wheel, GR_NONE, GR_MAX_PACK_ITEMS)},
};
static const gr_record part_record = {RECORD_OF(gr_part, part_rows)};

static const gr_field lod_rows[] = {
    {LIST(gr_lod, parts, part_count, part_record)},
    {AMOUNT(gr_lod, distance)},
};
static const gr_record lod_record = {RECORD_OF(gr_lod, lod_rows)};

static const gr_field flaw_rows[] = {
    {TEXT(gr_flaw, check)},
    {TEXT(gr_flaw, where)},
    {FINITE(gr_flaw, value)},
    {TEXT(gr_flaw, message), .later = true},
    {FINITE(gr_flaw, position), .later = true},
    {AMOUNT(gr_flaw, radius), .later = true},
    {FLAG(gr_flaw, grave), .later = true},
};
static const gr_record flaw_record = {RECORD_OF(gr_flaw, flaw_rows)};

static const gr_field named_number_rows[] = {{TEXT(gr_named_number, name)}, {FINITE(gr_named_number, value)}};
const gr_record gr_named_number_record = {RECORD_OF(gr_named_number, named_number_rows)};

static bool part_fits_rig(const gr_part *part, const gr_rig *rig) {
    if (part->role == GR_PART_BODY) {
        return true;
    }
    if (part->role == GR_PART_TYRE) {
        return rig && (uint32_t)part->wheel < rig->tyre_count;
    }
    bool has_wheel = part->role == GR_PART_WHEEL || part->role == GR_PART_ARM;
    return rig && (uint32_t)part->track < rig->track_count &&
           (!has_wheel || (uint32_t)part->wheel < rig->tracks[part->track].wheel_count);
}

static gr_status finish_model(void *object, gr_error *error) {
    const gr_model *model = object;
    for (uint32_t i = 0; i < model->node_count; i++) {
        if (model->nodes[i].parent >= (int32_t)i) {
            return gr_fail(error, GR_ERROR_INPUT, "node %u does not come after its parent", i);
        }
    }
    for (uint32_t level = 0; level < model->lod_count; level++) {
        for (uint32_t i = 0; i < model->lods[level].part_count; i++) {
            if (!part_fits_rig(&model->lods[level].parts[i], model->rig)) {
                return gr_fail(error, GR_ERROR_INPUT, "part %u of level %u is on no track or wheel", i,
                               level);
            }
        }
    }
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        if (model->meshes[i].binding_count > (model->skeleton ? model->skeleton->binding_count : 0)) {
            return gr_fail(error, GR_ERROR_INPUT, "mesh %u has a weight for no bone", i);
        }
    }
    for (uint32_t i = 0; i < model->armour_count; i++) {
        if (model->armour[i].role != GR_PART_BODY) {
            return gr_fail(error, GR_ERROR_INPUT, "part %u of its armour is not of the body", i);
        }
    }
    return GR_OK;
}

static const gr_field model_rows[] = {
    {BITS(gr_model, triangle_count)},
    {MODEST(gr_model, aabb)},
    {MODEST(gr_model, sphere.center)},
    {MODEST_AMOUNT(gr_model, sphere.radius)},
    {MODEST(gr_model, obb.center)},
    {MODEST_AMOUNT(gr_model, obb.half_extents)},
    {ROTATION(gr_model, obb.rotation)},
    {LIST(gr_model, nodes, node_count, node_record), .min = 1, .scope = GR_SCOPE_NODES},
    {LIST(gr_model, joints, joint_count, joint_record)},
    {LIST(gr_model, textures, texture_count, gr_texture_record), .scope = GR_SCOPE_TEXTURES},
    {LIST(gr_model, materials, material_count, material_record), .scope = GR_SCOPE_MATERIALS},
    {LIST(gr_model, meshes, mesh_count, mesh_record), .scope = GR_SCOPE_MESHES},
    {SHORT_LIST(gr_model, lods, lod_count, lod_record, UINT8_MAX), .min = 1},
    {OPTIONAL(gr_model, rig, gr_rig_record)},
    {LIST(gr_model, flaws, flaw_count, flaw_record)},
    {LIST(gr_model, limits, limit_count, gr_named_number_record)},
    {FLAG(gr_model, inspected), .later = true},
    {LIST(gr_model, armour, armour_count, part_record), .later = true},
    {OPTIONAL(gr_model, skeleton, gr_skeleton_record), .later = true},
    {FLOATS(gr_model, flex, 0, 100), .later = true},
};
const gr_record gr_model_record = {RECORD_OF(gr_model, model_rows), .finish = finish_model};

static gr_status finish_part_map(void *object, gr_error *error) {
    const gr_part_map *map = object;
    bool valid = map->cell_count == 6 * map->side * map->side;
    for (uint32_t i = 0; i < map->cell_count; i++) {
        valid &= map->cells[i] < map->name_count;
    }
    return valid ? GR_OK : gr_fail(error, GR_ERROR_INPUT, "its cells do not fit its side or its names");
}

static const gr_field part_name_rows[] = {{TEXT(gr_part_name, name)}};
static const gr_record part_name_record = {RECORD_OF(gr_part_name, part_name_rows)};

static const gr_field part_map_rows[] = {
    {SHORT_LIST(gr_part_map, names, name_count, part_name_record, UINT8_MAX + 1)},
    {INTEGER(gr_part_map, side, 0, UINT8_MAX)},
    {INTEGER(gr_part_map, cell_count, 0, GR_MAX_PACK_ITEMS)},
    {BLOCK(gr_part_map, cells, cell_count)},
};
static const gr_record part_map_record = {RECORD_OF(gr_part_map, part_map_rows), .finish = finish_part_map};

static const gr_field model_colliders_rows[] = {
    {POINTER(gr_model, hull, gr_hull_record)},
    {RECORD(gr_model, collider, gr_collider_record)},
    {RECORD(gr_model, static_collider, gr_shape_record)},
    {SHORT_LIST(gr_model, part_maps, part_map_count, part_map_record, GR_MAX_COMPOUND_CHILDREN),
     .later = true},
};
const gr_record gr_model_colliders_record = {RECORD_OF(gr_model, model_colliders_rows)};
