#include "asset/vertex_attributes.h"

const gr_vertex_attribute gr_vertex_attributes[GR_ATTRIBUTE_COUNT] = {
    {0, offsetof(gr_mesh, positions), 3, GR_CODING_GRID},
    {GR_MESH_NORMALS, offsetof(gr_mesh, normals), 3, GR_CODING_DIRECTION},
    {GR_MESH_TANGENTS, offsetof(gr_mesh, tangents), 4, GR_CODING_DIRECTION},
    {GR_MESH_COLORS, offsetof(gr_mesh, colors), 1, GR_CODING_WORD},
    {GR_MESH_UV0, offsetof(gr_mesh, uvs[0]), 2, GR_CODING_GRID},
    {GR_MESH_UV0 << 1, offsetof(gr_mesh, uvs[1]), 2, GR_CODING_GRID},
    {GR_MESH_UV0 << 2, offsetof(gr_mesh, uvs[2]), 2, GR_CODING_GRID},
    {GR_MESH_UV0 << 3, offsetof(gr_mesh, uvs[3]), 2, GR_CODING_GRID},
    {GR_MESH_WEIGHTS0, offsetof(gr_mesh, weights[0]), 4, GR_CODING_WORD},
    {GR_MESH_WEIGHTS0 << 1, offsetof(gr_mesh, weights[1]), 4, GR_CODING_WORD},
    {GR_MESH_SWAY, offsetof(gr_mesh, sway), 1, GR_CODING_WORD},
};

uint32_t gr_attributes_of(const gr_mesh *mesh) {
    uint32_t attributes = 0;
    GR_FOR_ATTRIBUTES(attribute) { attributes |= gr_array_of(mesh, attribute) ? attribute->bit : 0; }
    return attributes;
}
