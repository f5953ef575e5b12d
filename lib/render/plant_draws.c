// Plants and foliage as draws.
#include "render/draw_list.h"

static gr_aabb figure_of(const gr_model *model, gr_mat3 axes) {
    gr_vec3 scale = gr_v3(gr_length(axes.x), gr_length(axes.y), gr_length(axes.z));
    return gr_aabb_around(gr_mat3_apply(axes, gr_aabb_center(model->aabb)),
                          gr_mul(gr_aabb_size(model->aabb), gr_scale(scale, 0.5f)));
}

void gr_sway_draw(gr_arena *arena, const gr_world *world, const gr_model *model, gr_scaled_transform whole,
                  gr_draw *draw) {
    gr_plant plant = {.size = 1.0f,
                      .rotation = gr_quat_identity(),
                      .motion = gr_plant_motion_at(world, model, whole.origin, gr_length(whole.axes.y)),
                      .shade = 1.0f};
    draw->plants = gr_copy(arena, gr_plant, &plant, 1);
    draw->plant_count = 1;
    draw->figure = figure_of(model, whole.axes);
    draw->bounds = gr_aabb_grow(draw->bounds, gr_aabb_size(draw->figure).y * gr_plant_travel(plant.motion));
}

static void list_batch(gr_arena *arena, const gr_plant_batch *batch, uint32_t level, gr_draws *draws) {
    const gr_model *model = batch->model;
    const gr_lod *lod = &model->lods[GR_MIN(level, model->lod_count - 1)];
    gr_vec3 tint = batch->layer->color;
    for (uint32_t i = 0; i < lod->part_count; i++) {
        const gr_part *part = &lod->parts[i];
        const gr_mesh *mesh = &model->meshes[part->mesh];
        gr_draw draw = {.entity = batch->terrain,
                        .mesh = mesh,
                        .material = model->materials[mesh->material],
                        .textures = model->textures,
                        .place.axes = gr_mat3_from_quat(part->transform.rotation),
                        .plants = batch->plants,
                        .plant_count = batch->count,
                        .offset = part->transform.position,
                        .figure = model->aabb};
        gr_vec4 *color = &draw.material.base_color;
        *color = (gr_vec4){color->x * tint.x, color->y * tint.y, color->z * tint.z, color->w};
        // Instances are not sorted.
        if (draw.material.alpha_mode == GR_ALPHA_BLEND) {
            draw.material.alpha_mode = GR_ALPHA_MASK;
            draw.material.alpha_cutoff = 0.5f * color->w;
        }
        if (mesh->positions) {
            gr_push(arena, draws, draw);
        }
    }
}

gr_draws gr_list_foliage(gr_arena *arena, const gr_world *world, const gr_frame_def *frame,
                         const gr_mat4 *view, const gr_sight *sight, bool shadows) {
    gr_plane planes[GR_VIEW_SIDES];
    gr_view_planes(view, planes);
    const gr_plant_batch *batches = NULL;
    uint32_t count = 0;
    gr_foliage_view seen = {frame->eye.position, planes, GR_VIEW_SIDES, shadows, sight};
    if (gr_world_foliage(world, &seen, &batches, &count, NULL) != GR_OK) {
        gr_arena_fail(arena);
    }
    gr_draws draws = {0};
    for (uint32_t i = 0; i < count; i++) {
        list_batch(arena, &batches[i], frame->lod == GR_NONE ? batches[i].lod : (uint32_t)frame->lod, &draws);
    }
    return draws;
}
