#include "check/inspect/sight.h"

#include "geometry/bounds/bounds.h"

gr_figure gr_make_figure(gr_arena *arena, const gr_model *model, gr_transform placement) {
    const gr_lod *level = &model->lods[0];
    gr_figure figure = {.model = model,
                        .surface = {.arena = arena},
                        .first_triangles = gr_new(arena, uint32_t, level->part_count + 1),
                        .first_points = gr_new(arena, uint32_t, level->part_count + 1)};
    for (uint32_t i = 0; i < level->part_count; i++) {
        const gr_part *part = &level->parts[i];
        const gr_mesh *mesh = &model->meshes[part->mesh];
        gr_mesh bare = {.positions = mesh->positions,
                        .indices = mesh->indices,
                        .vertex_count = mesh->vertex_count,
                        .triangle_count = mesh->triangle_count};
        if (part->role == GR_PART_LINK) {
            bare = gr_lay_links(arena, model->rig->frame, &model->rig->tracks[part->track], &bare);
        }
        gr_add_to_surface(&figure.surface, &bare, gr_transform_mul(placement, part->transform), i);
        figure.first_triangles[i + 1] = figure.triangle_count = figure.surface.nodes.count;
        figure.first_points[i + 1] = figure.surface.positions.count;
    }
    figure.bounds = gr_bounding_aabb(figure.surface.positions.items, figure.surface.positions.count);
    return figure;
}

gr_spot gr_figure_spot(const gr_figure *figure, uint32_t triangle) {
    const gr_mesh *mesh = &figure->model->meshes[gr_figure_part(figure, triangle)->mesh];
    uint32_t within_part = triangle - figure->first_triangles[figure->surface.nodes.items[triangle]];
    return (gr_spot){.mesh = mesh, .triangle = within_part % mesh->triangle_count};
}

gr_sketch gr_sketch_triangles(gr_arena *arena, const gr_figure *figure, const bool *picked, bool cull) {
    const gr_joined_surface *surface = &figure->surface;
    size_t count = 0;
    for (uint32_t t = 0; t < figure->triangle_count; t++) {
        count += picked[t];
    }
    gr_sketch sketch = {.points = gr_arena_allocate_raw(
                            arena, GR_MIN(3 * count, (size_t)surface->positions.count) + 1, sizeof(gr_vec3)),
                        .faces = gr_arena_allocate_raw(arena, count, sizeof(gr_sketch_face))};
    uint32_t *numbers = gr_new(arena, uint32_t, surface->positions.count); // counted from 1
    for (uint32_t t = 0; t < figure->triangle_count; t++) {
        if (!picked[t]) {
            continue;
        }
        gr_sketch_face face = {.triangle = (int32_t)t, .shows_back = !cull || gr_is_double_sided(figure, t)};
        for (size_t i = 0; i < 3; i++) {
            uint32_t point = surface->indices.items[3 * (size_t)t + i];
            sketch.points[sketch.point_count] = surface->positions.items[point];
            sketch.point_count += !numbers[point];
            numbers[point] = numbers[point] ? numbers[point] : sketch.point_count;
            face.points[i] = numbers[point] - 1;
        }
        sketch.faces[sketch.face_count++] = face;
    }
    gr_arena_release(arena, numbers, surface->positions.count, sizeof *numbers);
    return sketch;
}

gr_aabb gr_box_of_parts(const gr_figure *figure, const bool *parts) {
    gr_aabb box = gr_aabb_empty();
    for (uint32_t i = 0; i < figure->model->lods->part_count; i++) {
        for (uint32_t k = figure->first_points[i]; parts[i] && k < figure->first_points[i + 1]; k++) {
            box = gr_aabb_add(box, figure->surface.positions.items[k]);
        }
    }
    return box;
}

gr_aabb gr_box_of_track(const gr_track *track) {
    gr_aabb box = gr_aabb_empty();
    for (uint32_t i = 0; i < track->point_count; i++) {
        box = gr_aabb_add(box, gr_from_side_view(track->points[i].position, track->x));
    }
    gr_vec3 margin = gr_v3(0.5f * track->size.z, track->outer, track->outer);
    return gr_aabb_between(gr_sub(box.min, margin), gr_add(box.max, margin));
}

gr_outline gr_outline_of_chain(gr_arena *arena, const gr_track *track) {
    gr_outline polygon = {gr_new(arena, gr_vec2, track->point_count), track->point_count};
    for (uint32_t i = 0; i < track->point_count; i++) {
        polygon.points[i] = track->points[i].position;
    }
    return polygon;
}

gr_aabb gr_box_of_tracks(const gr_rig *rig) {
    gr_aabb box = gr_aabb_empty();
    for (uint32_t i = 0; i < rig->track_count; i++) {
        box = gr_aabb_union(box, gr_box_of_track(&rig->tracks[i]));
    }
    return box;
}

// While joints are on trial, a parent may follow its child.
static bool is_within(const gr_model *model, int32_t node, const gr_joint *joint) {
    while (node != GR_NONE && node != (int32_t)joint->node) {
        node = model->nodes[node].parent;
    }
    return node != GR_NONE;
}

bool *gr_parts_of_joint(gr_arena *arena, const gr_model *model, const gr_joint *joint) {
    bool *turns = gr_new(arena, bool, model->lods->part_count);
    for (uint32_t i = 0; i < model->lods->part_count; i++) {
        turns[i] = model->lods->parts[i].role == GR_PART_BODY &&
                   is_within(model, (int32_t)model->lods->parts[i].node, joint);
    }
    return turns;
}

bool gr_joint_carries(const gr_model *model, const gr_joint *upper, const gr_joint *lower) {
    return is_within(model, model->nodes[lower->node].parent, upper);
}
