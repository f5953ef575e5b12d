#include "asset/exact_surface.h"

#include "asset/box_tree.h"
#include "asset/chain.h"
#include "asset/mesh_layout.h"
#include "asset/rules.h"
#include "asset/triangle_tree.h"

#include <stdlib.h>

// A part, or one link of it, on its way into a piece.
typedef struct lot {
    int32_t key[4]; // lots that move alike have the same
    uint32_t label, link;
    gr_exact_span stretch;
} lot;

typedef struct builder {
    gr_arena *arena, *scratch;
    const gr_model *model;
    const gr_mesh *meshes;
    gr_exact_label *labels;
    uint32_t *carriers;
    gr_vec2 **samples; // of each track at rest
    GR_ARRAY(lot) lots;
    GR_ARRAY(gr_exact_piece) pieces;
} builder;

gr_exact_parts gr_list_exact_parts(gr_arena *arena, const gr_model *model) {
    gr_exact_parts parts = {0};
    for (uint32_t i = 0; i < model->armour_count; i++) {
        gr_push(arena, &parts, &model->armour[i]);
    }
    for (uint32_t i = 0; i < model->lods[0].part_count; i++) {
        if (model->lods[0].parts[i].role != GR_PART_BODY || model->armour_count == 0) {
            gr_push(arena, &parts, &model->lods[0].parts[i]);
        }
    }
    return parts;
}

// Running gear has the names that an exported model gives it.
static const char *name_part(gr_arena *arena, const gr_model *model, const gr_part *part) {
    switch (part->role) {
    case GR_PART_BODY:
        return model->nodes[part->node].name;
    case GR_PART_WHEEL:
        return gr_arena_format(arena, "track%d_wheel%d", part->track, part->wheel);
    case GR_PART_ARM:
        return gr_arena_format(arena, "track%d_arm%d", part->track, part->wheel);
    case GR_PART_TYRE:
        return gr_arena_format(arena, "tyre%d", part->wheel);
    default:
        return gr_arena_format(arena, "track%d", part->track);
    }
}

// The stretch that lies nearest to a point: from the last point of the chain that follows a wheel, to the
// next.
static gr_exact_span stretch_near(const gr_track *track, gr_vec2 point) {
    uint32_t count = track->point_count;
    assert(count >= 3);
    uint32_t edge = 0;
    float least = FLT_MAX;
    for (uint32_t i = 0; i < count; i++) {
        gr_vec2 offset = gr_sub2(point, track->points[i].position);
        gr_vec2 along = gr_sub2(track->points[(i + 1) % count].position, track->points[i].position);
        float share = gr_clamp(gr_dot2(offset, along) / (gr_dot2(along, along) + FLT_MIN), 0.0f, 1.0f);
        float distance = gr_distance2(offset, gr_scale2(along, share));
        edge = distance < least ? i : edge;
        least = gr_min(distance, least);
    }
    const gr_chain_point *first = &track->points[edge];
    const gr_chain_point *last = &track->points[edge + 1 < count ? edge + 1 : 0];
    for (uint32_t step = 1; step < count; step++) {
        first = first->wheel == GR_NONE ? &track->points[(edge + count - step) % count] : first;
        last = last->wheel == GR_NONE ? &track->points[(edge + 1 + step) % count] : last;
    }
    return (gr_exact_span){
        {first->wheel, last->wheel}, first->position, gr_sub2(last->position, first->position)};
}

static void add_links(builder *b, uint32_t label) {
    int32_t index = b->labels[label].part->track;
    const gr_track *track = &b->model->rig->tracks[index];
    if (!b->samples[index]) {
        b->samples[index] = gr_new(b->scratch, gr_vec2, gr_chain_sample_count(track));
        gr_sample_rest_chain(track, b->samples[index]);
    }
    for (uint32_t link = 0; link < track->link_count; link++) {
        gr_vec3 middle =
            gr_place_on_chain(track, b->samples[index], link, gr_v3(0, 0, 0.5f * track->pitch)).position;
        gr_exact_span stretch = stretch_near(track, gr_to_side_view(middle));
        gr_push(b->scratch, &b->lots,
                (lot){{GR_PART_LINK, index, stretch.wheels[0], stretch.wheels[1]}, label, link, stretch});
    }
}

static void add_lots(builder *b, uint32_t label) {
    const gr_part *part = b->labels[label].part;
    if (b->meshes[part->mesh].triangle_count == 0) {
        return;
    }
    if (part->role == GR_PART_LINK) {
        add_links(b, label);
    } else if (part->role == GR_PART_BODY) {
        gr_push(b->scratch, &b->lots,
                (lot){{GR_PART_BODY, (int32_t)b->carriers[part->node]}, .label = label});
    } else {
        gr_push(b->scratch, &b->lots, (lot){{(int32_t)part->role, part->track, part->wheel}, .label = label});
    }
}

// No two lots are equal, so every sort gives the same order.
static int compare_lots(const void *first, const void *second) {
    const lot *a = first;
    const lot *b = second;
    for (size_t i = 0; i < GR_COUNT(a->key); i++) {
        if (a->key[i] != b->key[i]) {
            return a->key[i] < b->key[i] ? -1 : 1;
        }
    }
    return a->label != b->label ? (int)a->label - (int)b->label : (int)a->link - (int)b->link;
}

static gr_vec3 place_vertex(const builder *b, const lot *from, gr_vec3 vertex) {
    const gr_part *part = b->labels[from->label].part;
    if (part->role != GR_PART_LINK) {
        return gr_transform_point(part->transform, vertex);
    }
    const gr_rig *rig = b->model->rig;
    return gr_transform_point(
        rig->frame,
        gr_place_on_chain(&rig->tracks[part->track], b->samples[part->track], from->link, vertex).position);
}

static bool is_within_reach(gr_vec3 point) {
    return gr_finite3(point) && gr_largest(gr_abs(point)) <= 10.0f * GR_MAX_SHAPE_REACH;
}

// A piece's triangles, before they are sorted.
typedef struct heap {
    gr_vec3 *vertices;
    gr_vec2 *uvs;
    uint32_t *corners, *labels;
    uint32_t vertex_count, triangle_count;
} heap;

// False if there are too many triangles, or one lies too far out.
static bool heap_up(const builder *b, gr_arena *scratch, const lot *first, const lot *end, heap *all) {
    uint64_t vertices = 0;
    uint64_t triangles = 0;
    bool has_uvs = false;
    for (const lot *each = first; each < end; each++) {
        const gr_mesh *mesh = &b->meshes[b->labels[each->label].part->mesh];
        vertices += mesh->vertex_count;
        triangles += mesh->triangle_count;
        has_uvs |= mesh->uvs[0] != NULL;
    }
    if (triangles > GR_MAX_MESH_TRIANGLES || vertices > UINT32_MAX) {
        return false;
    }
    *all = (heap){.vertices = gr_new(scratch, gr_vec3, (size_t)vertices),
                  .uvs = has_uvs ? gr_new(scratch, gr_vec2, (size_t)vertices) : NULL,
                  .corners = gr_new(scratch, uint32_t, 3 * (size_t)triangles),
                  .labels = gr_new(scratch, uint32_t, (size_t)triangles)};
    bool within = true;
    for (const lot *each = first; each < end; each++) {
        const gr_mesh *mesh = &b->meshes[b->labels[each->label].part->mesh];
        for (uint32_t i = 0; i < 3 * mesh->triangle_count; i++) {
            all->corners[3 * all->triangle_count + i] = all->vertex_count + mesh->indices[i];
            all->labels[all->triangle_count + i / 3] = each->label;
        }
        for (uint32_t i = 0; i < mesh->vertex_count; i++) {
            all->vertices[all->vertex_count + i] = place_vertex(b, each, mesh->positions[i]);
            within &= is_within_reach(all->vertices[all->vertex_count + i]);
        }
        if (all->uvs && mesh->uvs[0]) {
            memcpy(all->uvs + all->vertex_count, mesh->uvs[0], mesh->vertex_count * sizeof *all->uvs);
        }
        all->vertex_count += mesh->vertex_count;
        all->triangle_count += mesh->triangle_count;
    }
    return within;
}

static bool add_piece(builder *b, const lot *first, const lot *end) {
    gr_arena *scratch = gr_arena_scratch(b->scratch);
    heap all;
    if (!heap_up(b, scratch, first, end, &all)) {
        return false;
    }
    gr_triangle_tree built = gr_build_triangle_tree(b->arena, scratch, all.vertices, all.vertex_count,
                                                    all.corners, all.triangle_count);
    gr_vec2 *uvs = all.uvs ? gr_new(b->arena, gr_vec2, built.tree->vertex_count) : NULL;
    for (uint32_t i = 0; uvs && i < built.tree->vertex_count; i++) {
        uvs[i] = all.uvs[built.vertex_sources[i]];
    }
    uint32_t *tags = first->label != end[-1].label ? gr_new(b->arena, uint32_t, all.triangle_count) : NULL;
    for (uint32_t i = 0; tags && i < all.triangle_count; i++) {
        tags[i] = all.labels[built.triangle_sources[i]];
    }
    built.tree->tags = tags;
    built.tree->only_tag = first->label;
    const gr_part *part = b->labels[first->label].part;
    uint32_t carrier = part->role == GR_PART_BODY ? b->carriers[part->node] : 0;
    gr_push(b->scratch, &b->pieces, (gr_exact_piece){*built.tree, uvs, part, carrier, first->stretch});
    gr_arena_destroy(scratch);
    return true;
}

static bool add_pieces(builder *b) {
    const lot *end = b->lots.items + b->lots.count;
    qsort(b->lots.items, b->lots.count, sizeof(lot), compare_lots);
    for (const lot *first = b->lots.items, *next = first; first < end; first = next) {
        while (next < end && memcmp(next->key, first->key, sizeof first->key) == 0) {
            next++;
        }
        if (!add_piece(b, first, next)) {
            return false;
        }
    }
    return true;
}

// Puts the pieces in the order of their tree's leaves.
static bool arrange_pieces(const builder *b, gr_exact_surface *surface) {
    uint32_t count = b->pieces.count;
    const gr_aabb *reaches = gr_measure_reaches(b->scratch, b->model, b->pieces.items, count);
    gr_tree_items items = {gr_new(b->scratch, gr_box4, count), gr_new(b->scratch, uint32_t, count), count, 1};
    for (uint32_t i = 0; i < count; i++) {
        if (!is_within_reach(reaches[i].min) || !is_within_reach(reaches[i].max)) {
            return false;
        }
        items.boxes[i] = gr_box4_of(reaches[i]);
    }
    surface->tree = gr_build_box_tree(&items, gr_new(b->arena, gr_mesh_node, gr_most_tree_nodes(count, 1)));
    gr_exact_piece *pieces = gr_new(b->arena, gr_exact_piece, count);
    for (uint32_t i = 0; i < count; i++) {
        pieces[i] = b->pieces.items[items.numbers[i]];
    }
    surface->pieces = pieces;
    surface->piece_count = count;
    return true;
}

gr_status gr_build_exact_surface(gr_arena *arena, const gr_model *model, const gr_mesh *meshes,
                                 const gr_exact_surface **surface, gr_error *error) {
    builder b = {.arena = arena, .scratch = gr_arena_scratch(arena), .model = model, .meshes = meshes};
    gr_exact_parts parts = gr_list_exact_parts(b.scratch, model);
    b.labels = gr_new(arena, gr_exact_label, parts.count);
    b.carriers = gr_new(b.scratch, uint32_t, model->node_count);
    b.samples = gr_new(b.scratch, gr_vec2 *, model->rig ? model->rig->track_count : 0);
    gr_find_carriers(model, b.carriers);
    for (uint32_t i = 0; i < parts.count; i++) {
        const gr_part *part = parts.items[i];
        b.labels[i] = (gr_exact_label){name_part(arena, model, part), part,
                                       &model->materials[meshes[part->mesh].material]};
        add_lots(&b, i);
    }
    gr_exact_surface built = {.labels = b.labels, .label_count = parts.count};
    bool fits = b.lots.count == 0 || (add_pieces(&b) && arrange_pieces(&b, &built));
    gr_arena_destroy(b.scratch);
    if (!fits) {
        return gr_fail(error, GR_ERROR_LIMIT,
                       "it has too many triangles, or reaches too far, for exact rays");
    }
    *surface = gr_copy(arena, gr_exact_surface, &built, 1);
    return GR_OK;
}
