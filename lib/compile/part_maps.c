// A hull may hold many parts, so a hit on it must be told which of them lies at that spot. Each cell of its
// map is found by looking into the model from the hull's surface.
#include "asset/exact_surface.h"
#include "asset/part_map.h"
#include "asset/rules.h"
#include "collision/queries/queries.h"
#include "compile/stages.h"

// Cells along a side, for a hull as long as the model and for the smallest.
enum { FINEST_SIDE = 24, COARSEST_SIDE = 4, MOST_NAMES = UINT8_MAX + 1 };

typedef struct mapper {
    gr_arena *arena, *scratch;
    const gr_model *model;
    const gr_exact_surface *surface;
    uint32_t *carriers;
    uint32_t *firsts; // for each label, the first that has its name
} mapper;

// The first label that a ray meets among the pieces that move with a joint, or GR_NONE.
static int32_t look(const mapper *m, uint32_t carrier, gr_shape_ray ray) {
    const gr_transform rest = gr_transform_identity();
    gr_aabb way = gr_aabb_add(gr_aabb_between(ray.origin, ray.origin), gr_add(ray.origin, ray.translation));
    int32_t label = GR_NONE;
    for (uint32_t i = 0; i < m->surface->piece_count; i++) {
        const gr_mesh_tree *mesh = &m->surface->pieces[i].mesh;
        gr_shape_hit hit;
        if (m->surface->pieces[i].carrier == carrier && gr_aabb_overlaps(way, mesh->bounds) &&
            gr_shape_cast_ray(&(gr_shape){.type = GR_SHAPE_MESH, .mesh = mesh}, &rest, &ray, &hit)) {
            ray.max_fraction = hit.fraction;
            label = (int32_t)m->firsts[mesh->tags ? mesh->tags[hit.triangle] : mesh->only_tag];
        }
    }
    return label;
}

// It looks straight in, and toward the middle, and takes what is nearer.
static int32_t label_cell(const mapper *m, const gr_compound_child *child, gr_aabb bounds,
                          gr_vec3 on_bounds) {
    const float step_back = 0.002f;
    gr_vec3 middle = gr_transform_point(child->transform, gr_aabb_center(bounds));
    gr_vec3 outward = gr_sub(gr_transform_point(child->transform, on_bounds), middle);
    gr_shape_ray ray = {gr_add_scaled(middle, outward, 2.0f), gr_scale(outward, -2.0f), 1.0f, false};
    gr_shape_hit surface;
    if (!gr_shape_cast_ray(&child->shape, &child->transform, &ray, &surface)) {
        return GR_NONE;
    }
    uint32_t carrier = child->node == GR_NONE ? 0 : m->carriers[child->node];
    float size = gr_largest(gr_aabb_size(bounds));
    float depth = gr_max(gr_dot(gr_sub(surface.point, middle), surface.normal), 0.1f * size);
    gr_vec3 from = gr_add_scaled(surface.point, surface.normal, step_back * size);
    int32_t label = look(m, carrier, (gr_shape_ray){from, gr_scale(surface.normal, -depth), 1.0f, false});
    return label != GR_NONE
               ? label
               : look(m, carrier, (gr_shape_ray){from, gr_scale(gr_sub(middle, from), 2.0f), 1.0f, false});
}

// The commonest label comes first. Cells that saw nothing take it, as do those of the rarest, past the limit.
static gr_part_map number_cells(const mapper *m, const int32_t *labels, uint32_t side) {
    uint32_t count = 6 * side * side;
    GR_ARRAY(struct tally {
        int32_t label;
        uint32_t cells;
    })
    tallies = {0};
    for (uint32_t cell = 0; cell < count; cell++) {
        uint32_t i = 0;
        while (i < tallies.count && tallies.items[i].label != labels[cell]) {
            i++;
        }
        if (labels[cell] == GR_NONE) {
            continue;
        }
        if (i == tallies.count) {
            gr_push(m->scratch, &tallies, (struct tally){labels[cell], 0});
        }
        for (tallies.items[i].cells++; i > 0 && tallies.items[i].cells > tallies.items[i - 1].cells; i--) {
            GR_SWAP(struct tally, tallies.items[i], tallies.items[i - 1]);
        }
    }
    uint8_t *cells = gr_new(m->arena, uint8_t, count);
    gr_part_map map = {.cells = cells, .name_count = GR_MIN(tallies.count, MOST_NAMES)};
    map.names = gr_new(m->arena, gr_part_name, map.name_count);
    for (uint32_t i = 0; i < map.name_count; i++) {
        map.names[i].name = gr_arena_string(m->arena, m->surface->labels[tallies.items[i].label].name);
        for (uint32_t cell = 0; cell < count; cell++) {
            cells[cell] = labels[cell] == tallies.items[i].label ? (uint8_t)i : cells[cell];
        }
    }
    map.side = map.name_count > 1 ? side : 0;
    map.cell_count = map.name_count > 1 ? count : 0;
    return map;
}

static gr_part_map map_child(const mapper *m, const gr_compound_child *child) {
    gr_aabb bounds = gr_shape_aabb(&child->shape, gr_transform_identity());
    float share =
        gr_largest(gr_aabb_size(bounds)) / gr_max(gr_largest(gr_aabb_size(m->model->aabb)), FLT_MIN);
    uint32_t side = (uint32_t)gr_clamp(roundf(FINEST_SIDE * share), COARSEST_SIDE, FINEST_SIDE);
    int32_t *labels = gr_new(m->scratch, int32_t, 6 * side * side);
    for (uint32_t cell = 0; cell < 6 * side * side; cell++) {
        labels[cell] = label_cell(m, child, bounds, gr_point_of_cell(side, bounds, cell));
    }
    return number_cells(m, labels, side);
}

static bool has_several_parts(gr_arena *scratch, const gr_model *model) {
    gr_exact_parts parts = gr_list_exact_parts(scratch, model);
    for (uint32_t i = 1; i < parts.count; i++) {
        if (parts.items[i]->node != parts.items[0]->node) {
            return true;
        }
    }
    return model->rig != NULL;
}

// A collider that was made for one node, by the artist or by `collider: parts`, is named for it already.
static bool has_named_hulls(const gr_compilation *job) {
    bool authored = false;
    for (uint32_t i = 0; i < job->proxies.count; i++) {
        authored |= job->proxies.items[i].kind != GR_PROXY_LEVEL;
    }
    return job->settings->collider == (authored ? GR_COLLIDER_UNSET : GR_COLLIDER_PARTS) ||
           job->settings->collider == GR_COLLIDER_PARTS;
}

static void map_children(mapper *m, bool only_tracks, gr_part_map *maps) {
    const gr_shape *shape = &m->model->collider.shape;
    gr_name_map names = {.arena = m->scratch};
    m->carriers = gr_new(m->scratch, uint32_t, m->model->node_count);
    m->firsts = gr_new(m->scratch, uint32_t, m->surface->label_count);
    gr_find_carriers(m->model, m->carriers);
    for (uint32_t i = 0; i < m->surface->label_count; i++) {
        int32_t first = gr_name_map_add(&names, m->surface->labels[i].name, i);
        m->firsts[i] = first == GR_NONE ? i : (uint32_t)first;
    }
    for (uint32_t i = 0; i < gr_child_count(shape); i++) {
        gr_compound_child whole = {*shape, gr_transform_identity(), GR_NONE, GR_NONE};
        const gr_compound_child *child =
            shape->type == GR_SHAPE_COMPOUND ? &shape->compound->children[i] : &whole;
        maps[i] = only_tracks && child->track == GR_NONE ? (gr_part_map){0} : map_child(m, child);
    }
}

bool gr_add_part_maps(gr_compilation *job) {
    gr_model *model = &job->draft.model;
    const gr_shape *shape = &model->collider.shape;
    mapper m = {.arena = job->arena, .scratch = gr_arena_scratch(job->arena), .model = model};
    bool only_tracks = has_named_hulls(job);
    if (shape->type != GR_SHAPE_NONE && !gr_shape_is_surface(shape) && (model->rig || !only_tracks) &&
        has_several_parts(m.scratch, model) &&
        gr_build_exact_surface(m.scratch, model, model->meshes, &m.surface, NULL) == GR_OK) {
        model->part_map_count = gr_child_count(shape);
        model->part_maps = gr_new(job->arena, gr_part_map, model->part_map_count);
        map_children(&m, only_tracks, model->part_maps);
    }
    gr_arena_destroy(m.scratch);
    return true;
}
