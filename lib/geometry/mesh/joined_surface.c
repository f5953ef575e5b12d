#include "geometry/mesh/joined_surface.h"

#include "asset/chain.h"
#include "base/sets.h"
#include "geometry/mesh/vertex_numbers.h"

void gr_add_to_surface(gr_joined_surface *surface, const gr_mesh *mesh, gr_transform transform,
                       uint32_t node) {
    uint32_t first = surface->positions.count;
    size_t index_count = 3 * (size_t)mesh->triangle_count;
    gr_reserve(surface->arena, &surface->positions, (size_t)first + mesh->vertex_count);
    gr_reserve(surface->arena, &surface->indices, surface->indices.count + index_count);
    gr_reserve(surface->arena, &surface->nodes, (size_t)surface->nodes.count + mesh->triangle_count);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        surface->positions.items[surface->positions.count++] =
            gr_transform_point(transform, mesh->positions[i]);
    }
    for (size_t i = 0; i < index_count; i++) {
        surface->indices.items[surface->indices.count++] = first + mesh->indices[i];
    }
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        surface->nodes.items[surface->nodes.count++] = node;
    }
}

gr_joined_surface gr_join_parts(gr_arena *arena, const gr_model *model, unsigned roles) {
    gr_joined_surface surface = {.arena = arena};
    for (uint32_t p = 0; p < model->lods[0].part_count; p++) {
        const gr_part *part = &model->lods[0].parts[p];
        const gr_mesh *mesh = &model->meshes[part->mesh];
        if (!(roles >> part->role & 1)) {
            continue;
        }
        if (part->role == GR_PART_LINK) {
            gr_mesh laid = gr_lay_links(arena, model->rig->frame, &model->rig->tracks[part->track], mesh);
            gr_add_to_surface(&surface, &laid, gr_transform_identity(), part->node);
        } else {
            gr_add_to_surface(&surface, mesh, part->transform, part->node);
        }
    }
    return surface;
}

uint32_t *gr_number_surface_places(gr_arena *arena, const gr_joined_surface *surface) {
    uint32_t count = surface->positions.count;
    uint32_t *nodes = gr_new(arena, uint32_t, count);
    for (uint32_t i = 0; i < surface->indices.count; i++) {
        nodes[surface->indices.items[i]] = surface->nodes.items[i / 3];
    }
    const gr_vertex_stream streams[] = {{surface->positions.items, 3}, {nodes, 1}};
    gr_vertex_numbers places = gr_number_vertices(arena, streams, GR_COUNT(streams), count,
                                                  surface->indices.items, surface->indices.count);
    return places.of;
}

uint32_t gr_label_surface_pieces(gr_arena *arena, const gr_joined_surface *surface, const uint32_t *places,
                                 uint32_t *labels) {
    const uint32_t *indices = surface->indices.items;
    uint32_t *sets = gr_make_sets(arena, surface->positions.count);
    for (uint32_t i = 0; i < surface->indices.count; i += 3) {
        gr_join_sets(sets, places[indices[i]], places[indices[i + 1]]);
        gr_join_sets(sets, places[indices[i]], places[indices[i + 2]]);
    }
    uint32_t *numbers = gr_new(arena, uint32_t, surface->positions.count); // counted from 1
    uint32_t count = 0;
    for (size_t t = 0; t < surface->nodes.count; t++) {
        uint32_t *number = &numbers[gr_set_of(sets, places[indices[3 * t]])];
        *number = *number ? *number : ++count;
        labels[t] = *number - 1;
    }
    return count;
}

gr_aabb gr_surface_bounds(const gr_joined_surface *surface) {
    gr_aabb bounds = gr_aabb_empty();
    for (uint32_t i = 0; i < surface->indices.count; i++) {
        bounds = gr_aabb_add(bounds, surface->positions.items[surface->indices.items[i]]);
    }
    return bounds;
}
