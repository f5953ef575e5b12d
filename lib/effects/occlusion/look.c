// The look-up: finds the eye's cell, and makes a sight of those of its crests and prisms that still hold.
#include "base/common.h"
#include "effects/occlusion/sight.h"

static bool is_within(gr_transform a, gr_transform b, float rounding) {
    gr_vec3 turned = gr_sub(gr_quat_vector(a.rotation), gr_quat_vector(b.rotation));
    return gr_largest(gr_abs(gr_sub(a.position, b.position))) <= rounding * gr_length(a.position) &&
           gr_max(gr_largest(gr_abs(turned)), fabsf(a.rotation.w - b.rotation.w)) <= rounding;
}

// Whether one of the scene's entities is as it was baked, all through the latest step.
static bool is_in_place(const gr_world *world, uint32_t index, gr_entity_view *view) {
    const gr_scene *scene = gr_world_scene(world);
    gr_entity entity = gr_world_entity_at(world, index);
    if (index >= scene->entity_count || !gr_entity_inspect(world, entity, view) ||
        view->source != &scene->entities[index]) {
        return false;
    }
    return view->size == 1.0f && (view->model || view->shape) &&
           is_within(view->transform, gr_starting_transform(scene, index), 0.0f) &&
           is_within(view->transform, gr_entity_transform(world, entity, 0.0f), 2.0f * FLT_EPSILON);
}

// The indices from 0 to `count` - 1 that a stretch touches. False if there are none.
static bool indices_about(float middle, float reach, uint32_t count, uint32_t range[2]) {
    if (!(middle + reach >= 0.0f && middle - reach <= (float)count) || count == 0) {
        return false;
    }
    range[0] = (uint32_t)gr_clamp(middle - reach, 0.0f, (float)(count - 1));
    range[1] = (uint32_t)gr_clamp(middle + reach, 0.0f, (float)(count - 1));
    return true;
}

static bool is_above_field(const gr_heightfield *field, gr_vec3 eye, float clearance) {
    float column = eye.x / field->scale.x + 0.5f * (float)(field->columns - 1);
    float row = eye.z / field->scale.z + 0.5f * (float)(field->rows - 1);
    // Farther off, the terrain may be drawn at a coarser level, which may be higher.
    const float most_samples = 16.0f;
    uint32_t columns[2];
    uint32_t rows[2];
    if (!indices_about(column, 0.0f, field->columns - 1, columns) ||
        !indices_about(row, 0.0f, field->rows - 1, rows) ||
        eye.y > field->bounds.max.y + GR_OCCLUSION_HEADROOM) {
        return false;
    }
    if (clearance > most_samples * gr_min(field->scale.x, field->scale.z)) {
        return eye.y - clearance > field->bounds.max.y;
    }
    indices_about(column, clearance / field->scale.x, field->columns - 1, columns);
    indices_about(row, clearance / field->scale.z, field->rows - 1, rows);
    uint16_t highest = 0;
    for (uint32_t z = rows[0]; z <= rows[1] + 1; z++) {
        for (uint32_t x = columns[0]; x <= columns[1] + 1; x++) {
            highest = GR_MAX(highest, field->heights[(size_t)z * field->columns + x]);
        }
    }
    return eye.y - clearance > (float)highest * field->scale.y;
}

// Whether the eye may be in one of its solids, or so near that the near plane may cut it open.
static bool may_touch(const gr_occlusion *baked, const gr_occluder *occluder, gr_vec3 eye, float clearance) {
    gr_vec2 offset = gr_sub2(gr_on_map(eye), occluder->corner);
    uint32_t columns[2];
    uint32_t rows[2];
    if (!gr_aabb_overlaps(occluder->bounds, gr_aabb_around(eye, gr_splat(clearance))) ||
        !indices_about(gr_dot2(offset, occluder->along), clearance * gr_length2(occluder->along),
                       occluder->columns, columns) ||
        !indices_about(gr_dot2(offset, occluder->across), clearance * gr_length2(occluder->across),
                       occluder->rows, rows)) {
        return false;
    }
    float step = gr_aabb_size(occluder->bounds).y / UINT8_MAX;
    float height = eye.y - occluder->bounds.min.y;
    for (uint32_t row = rows[0]; row <= rows[1]; row++) {
        for (uint32_t column = columns[0]; column <= columns[1]; column++) {
            gr_occluder_span span = baked->spans[occluder->first_span + row * occluder->columns + column];
            if (span.low <= span.high && height + clearance >= step * (float)span.low &&
                height - clearance <= step * (float)span.high) {
                return true;
            }
        }
    }
    return false;
}

static bool is_above_sheet(const gr_occlusion *baked, gr_vec3 eye, float clearance) {
    const gr_occluder *sheet = &baked->occluders[baked->sheet];
    gr_vec2 offset = gr_sub2(gr_on_map(eye), sheet->corner);
    gr_vec2 place = {gr_dot2(offset, sheet->along), gr_dot2(offset, sheet->across)};
    return place.x > 0.0f && place.x < (float)sheet->columns && place.y > 0.0f &&
           place.y < (float)sheet->rows && eye.y > sheet->bounds.min.y &&
           !may_touch(baked, sheet, eye, clearance);
}

static bool is_above_ground(const gr_world *world, const gr_occlusion *baked, gr_vec3 eye, float clearance) {
    gr_entity_view view;
    if (baked->ground == GR_NONE || !is_in_place(world, (uint32_t)baked->ground, &view)) {
        return false;
    }
    if (baked->sheet != GR_NONE) {
        return is_above_sheet(baked, eye, clearance);
    }
    if (!view.shape) {
        return false;
    }
    gr_vec3 local = gr_untransform_point(view.transform, eye);
    if (view.shape->type == GR_SHAPE_HEIGHTFIELD) {
        return is_above_field(view.shape->heightfield, local, clearance);
    }
    if (view.shape->type != GR_SHAPE_BOX) {
        return false;
    }
    gr_obb box = view.shape->box;
    local = gr_unrotate(box.rotation, gr_sub(local, box.center));
    return fabsf(local.x) < box.half_extents.x && fabsf(local.z) < box.half_extents.z &&
           local.y - clearance > box.half_extents.y;
}

static void add_prisms(gr_sight *sight, const gr_world *world, const gr_occlusion *baked,
                       const gr_occlusion_cell *cell, float clearance, bool is_over_ground) {
    for (uint32_t i = 0; i < cell->use_count; i++) {
        gr_prism prism = baked->prisms[baked->uses[cell->first_use + i]];
        const gr_occluder *occluder = &baked->occluders[prism.occluder];
        gr_entity_view view;
        if (is_in_place(world, occluder->entity, &view) &&
            !may_touch(baked, occluder, sight->eye, clearance)) {
            prism.grounded_within = is_over_ground ? prism.grounded_within : 0.0f;
            gr_add_prism(sight, &prism, baked->holes);
        }
    }
}

static void add_crests(gr_sight *sight, const gr_occlusion *baked, const gr_occlusion_cell *cell) {
    for (uint32_t i = 0; i < cell->crest_count; i++) {
        const gr_crest *crest = &baked->crests[cell->first_crest + i];
        gr_screen screen = {crest->distance, -FLT_MAX, (crest->top - sight->eye.y) / crest->distance};
        for (uint32_t sector = crest->first_sector; sector <= crest->last_sector; sector++) {
            gr_add_screen(sight, sector, screen);
        }
    }
}

bool gr_world_look(const gr_world *world, gr_vec3 eye, float clearance, gr_sight *sight) {
    const float rounding = 0.01f;
    const gr_scene *scene = gr_world_scene(world);
    const gr_occlusion *baked = scene && scene->effects ? scene->effects->occlusion : NULL;
    sight->eye = eye;
    memset(sight->counts, 0, sizeof sight->counts);
    if (!baked || !gr_finite3(eye) || !(clearance >= 0.0f)) {
        return false;
    }
    clearance += rounding;
    gr_vec2 place = gr_scale2(gr_sub2(gr_on_map(eye), baked->corner), 1.0f / GR_OCCLUSION_CELL);
    if (!(place.x >= 0.0f && place.x < (float)baked->columns && place.y >= 0.0f &&
          place.y < (float)baked->rows)) {
        return false;
    }
    const gr_occlusion_cell *cell = &baked->cells[(uint32_t)place.y * baked->columns + (uint32_t)place.x];
    bool is_over_ground = is_above_ground(world, baked, eye, clearance);
    add_prisms(sight, world, baked, cell, clearance, is_over_ground);
    if (is_over_ground) {
        add_crests(sight, baked, cell);
    }
    return true;
}
