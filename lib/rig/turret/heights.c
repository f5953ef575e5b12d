// The upperworks from above, as the height of each column of cells.
#include "rig/turret/stages.h"

static int32_t column_of(const gr_voxels *voxels, int32_t cell) {
    return cell / voxels->layer * voxels->row + cell % voxels->row;
}

static size_t count_columns(const gr_voxels *voxels) { return (size_t)voxels->row * (size_t)voxels->layers; }

void gr_find_tops(const gr_upperworks *works) {
    const gr_voxels *voxels = &works->voxels;
    uint32_t *places = gr_new(works->arena, uint32_t, count_columns(voxels)); // in a piece's tops, from 1
    for (uint32_t i = 0; i < works->pieces.count; i++) {
        gr_piece_facts *facts = &works->facts[i];
        for (uint32_t k = 0; k < facts->cells.count; k++) {
            int32_t column = column_of(voxels, facts->cells.items[k]);
            if (places[column] == 0) {
                gr_push(works->arena, &facts->tops, (gr_column_top){column, 0.0f});
                places[column] = facts->tops.count;
            }
            float height =
                gr_min(gr_voxel_center(voxels, facts->cells.items[k]).y, works->view.boxes[i].max.y);
            gr_column_top *top = &facts->tops.items[places[column] - 1];
            top->height = gr_max(top->height, height);
        }
        for (uint32_t k = 0; k < facts->tops.count; k++) {
            places[facts->tops.items[k].column] = 0;
        }
    }
}

float *gr_map_heights(const gr_upperworks *works, const bool *turns) {
    float *heights = gr_new(works->arena, float, count_columns(&works->voxels));
    for (uint32_t i = 0; i < works->pieces.count; i++) {
        for (uint32_t k = 0; !turns[i] && k < works->facts[i].tops.count; k++) {
            gr_column_top top = works->facts[i].tops.items[k];
            heights[top.column] = gr_max(heights[top.column], top.height);
        }
    }
    return heights;
}

float gr_height_at(const gr_upperworks *works, const float *heights, gr_vec3 point) {
    int32_t cell = gr_voxel_at(&works->voxels, gr_v3(point.x, works->voxels.framing.box.min.y, point.z));
    return cell == GR_NONE ? 0.0f : heights[column_of(&works->voxels, cell)];
}
