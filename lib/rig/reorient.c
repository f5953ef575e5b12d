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

static void move_mesh(gr_mesh *mesh, gr_mat3 turn, gr_vec3 shift) {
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
                           gr_quat_normalize(gr_quat_mul(gr_quat_from_mat3(turn), transform.rotation)));
}

static bool is_identity(gr_transform transform) {
    return gr_length_squared(transform.position) == 0.0f &&
           gr_length_squared(gr_quat_vector(transform.rotation)) == 0.0f;
}

void gr_move_model(gr_arena *arena, gr_model *model, gr_mat3 turn, gr_vec3 shift) {
    gr_lod *level = &model->lods[0];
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
            move_mesh(&model->meshes[part->mesh], turn, shift);
        } else {
            part->transform = moved(part->transform, turn, shift);
        }
    }
    for (uint32_t i = 0; i < model->node_count; i++) {
        model->nodes[i].rest = moved(model->nodes[i].rest, turn, shift);
    }
}

static void turn_region(gr_arena *arena, gr_selector *selector, gr_mat3 turn) {
    if (selector->region) {
        gr_vec3 a = gr_mat3_apply(turn, selector->region->min);
        gr_vec3 b = gr_mat3_apply(turn, selector->region->max);
        selector->region = gr_new(arena, gr_aabb, 1);
        *selector->region = gr_aabb_between(gr_min3(a, b), gr_max3(a, b));
    }
}

gr_rig_hints *gr_turn_hints(gr_arena *arena, const gr_rig_hints *hints, gr_mat3 turn) {
    gr_rig_hints *turned = gr_copy(arena, gr_rig_hints, hints, 1);
    gr_selection *selections[] = {&turned->select, &turned->around, &turned->omit, &turned->tracks,
                                  &turned->body};
    for (size_t i = 0; i < GR_COUNT(selections); i++) {
        gr_selection *selection = selections[i];
        selection->items = gr_copy(arena, gr_selector, selection->items, selection->count);
        for (uint32_t k = 0; k < selection->count; k++) {
            turn_region(arena, &selection->items[k], turn);
        }
    }
    turned->wheels.items = gr_copy(arena, gr_wheel_hint, hints->wheels.items, hints->wheels.count);
    for (uint32_t i = 0; i < hints->wheels.count; i++) {
        turn_region(arena, &turned->wheels.items[i].geometry, turn);
    }
    return turned;
}
