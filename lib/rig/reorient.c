#include "rig/reorient.h"

gr_vec3 gr_nearest_axis(gr_vec3 direction) {
    gr_vec3 size = gr_abs(direction);
    if (size.y >= size.x && size.y >= size.z) {
        return gr_v3(0.0f, copysignf(1.0f, direction.y), 0.0f);
    }
    return size.x > size.z ? gr_v3(copysignf(1.0f, direction.x), 0.0f, 0.0f)
                           : gr_v3(0.0f, 0.0f, copysignf(1.0f, direction.z));
}

const char *gr_axis_name(gr_vec3 direction) {
    gr_vec3 axis = gr_nearest_axis(direction);
    const char *negative = axis.x != 0.0f ? "-x" : axis.y != 0.0f ? "-y" : "-z";
    return gr_smallest(axis) < 0.0f ? negative : negative + 1;
}

gr_mat3 gr_turn_up(gr_vec3 up) {
    gr_vec3 right = up.x != 0.0f ? gr_v3(0.0f, -up.x, 0.0f) : gr_v3(1.0f, 0.0f, 0.0f);
    return gr_mat3_transpose(gr_mat3_columns(right, up, gr_cross(right, up)));
}

static void move_mesh(gr_arena *arena, gr_mesh *mesh, gr_mat3 turn, gr_vec3 shift) {
    mesh->positions = gr_copy(arena, gr_vec3, mesh->positions, mesh->vertex_count);
    mesh->normals = mesh->normals ? gr_copy(arena, gr_vec3, mesh->normals, mesh->vertex_count) : NULL;
    mesh->tangents = mesh->tangents ? gr_copy(arena, gr_vec4, mesh->tangents, mesh->vertex_count) : NULL;
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        mesh->positions[i] = gr_add(gr_mat3_apply(turn, mesh->positions[i]), shift);
        if (mesh->normals) {
            mesh->normals[i] = gr_mat3_apply(turn, mesh->normals[i]);
        }
        if (mesh->tangents) {
            gr_vec4 *tangent = &mesh->tangents[i];
            gr_vec3 turned = gr_mat3_apply(turn, gr_v3(tangent->x, tangent->y, tangent->z));
            *tangent = (gr_vec4){turned.x, turned.y, turned.z, tangent->w};
        }
    }
}

static gr_transform moved(gr_transform transform, gr_mat3 turn, gr_vec3 shift) {
    return gr_transform_at(gr_add(gr_mat3_apply(turn, transform.position), shift),
                           gr_quat_mul(gr_quat_from_mat3(turn), transform.rotation));
}

static bool is_identity(gr_transform transform) {
    return gr_length_squared(transform.position) == 0.0f &&
           gr_length_squared(gr_quat_vector(transform.rotation)) == 0.0f;
}

void gr_move_model(gr_arena *arena, gr_model *model, gr_mat3 turn, gr_vec3 shift) {
    model->nodes = gr_copy(arena, gr_node, model->nodes, model->node_count);
    model->meshes = gr_copy(arena, gr_mesh, model->meshes, model->mesh_count);
    gr_lod *level = model->lods = gr_copy(arena, gr_lod, model->lods, model->lod_count);
    level->parts = gr_copy(arena, gr_part, level->parts, level->part_count);
    uint32_t *uses = gr_new(arena, uint32_t, model->mesh_count);
    for (uint32_t i = 0; i < level->part_count; i++) {
        uses[level->parts[i].mesh]++;
    }
    for (uint32_t i = 0; i < level->part_count; i++) {
        gr_part *part = &level->parts[i];
        if (part->role == GR_PART_LINK) {
            continue;
        }
        if (uses[part->mesh] == 1 && is_identity(part->transform)) {
            move_mesh(arena, &model->meshes[part->mesh], turn, shift);
        } else {
            part->transform = moved(part->transform, turn, shift);
        }
    }
    for (uint32_t i = 0; i < model->node_count; i++) {
        model->nodes[i].rest = moved(model->nodes[i].rest, turn, shift);
    }
}

bool gr_hints_have_places(const gr_rig_hints *hints) {
    bool placed = hints->points.count > 0 || hints->spans.count > 0;
    for (uint32_t i = 0; i < hints->wheels.count + hints->tyres.count; i++) {
        const gr_wheel_hint *hint =
            i < hints->wheels.count ? &hints->wheels.items[i] : &hints->tyres.items[i - hints->wheels.count];
        placed |= hint->at || hint->pivot || hint->side != GR_SIDE_BOTH;
    }
    return placed;
}

static gr_side other_side(gr_side side) {
    return side == GR_SIDE_LEFT ? GR_SIDE_RIGHT : side == GR_SIDE_RIGHT ? GR_SIDE_LEFT : side;
}

static gr_vec2 *reversed(gr_arena *arena, const gr_vec2 *place) {
    return place ? gr_copy(arena, gr_vec2, &((gr_vec2){-place->x, place->y}), 1) : NULL;
}

gr_rig_hints *gr_reverse_hints(gr_arena *arena, const gr_rig_hints *hints) {
    gr_rig_hints *turned = gr_copy(arena, gr_rig_hints, hints, 1);
    gr_wheel_hints *lists[] = {&turned->wheels, &turned->tyres};
    for (size_t i = 0; i < GR_COUNT(lists); i++) {
        lists[i]->items = gr_copy(arena, gr_wheel_hint, lists[i]->items, lists[i]->count);
        for (gr_wheel_hint *wheel = lists[i]->items; wheel < lists[i]->items + lists[i]->count; wheel++) {
            wheel->side = other_side(wheel->side);
            wheel->at = reversed(arena, wheel->at);
            wheel->pivot = reversed(arena, wheel->pivot);
        }
    }
    turned->points.items = gr_copy(arena, gr_point_hint, hints->points.items, hints->points.count);
    for (gr_point_hint *point = turned->points.items; point < turned->points.items + hints->points.count;
         point++) {
        point->side = other_side(point->side);
        point->at.x = -point->at.x;
        point->move_to = reversed(arena, point->move_to);
        point->attach = reversed(arena, point->attach);
    }
    turned->spans.items = gr_copy(arena, gr_span_hint, hints->spans.items, hints->spans.count);
    for (gr_span_hint *span = turned->spans.items; span < turned->spans.items + hints->spans.count; span++) {
        span->side = other_side(span->side);
        span->at.x = -span->at.x;
    }
    return turned;
}
