// Lists the plants that a view sees. The work goes by the chunks within a layer's distance of the viewer, so
// the size of the terrain does not matter.
#include "effects/foliage/foliage.h"

#include "asset/shapes.h"

// The share of its reach over which a plant shrinks away.
static const float FADE = 0.2f;

// The share by which plants differ in where their levels of detail start, so that no line shows.
static const float LEVEL_SPREAD = 0.2f;

typedef struct gatherer {
    gr_foliage_system *system;
    const gr_world *world;
    const gr_foliage_view *view;

    gr_plot *plot;
    gr_transform place; // of its terrain
    float scale;
    gr_vec3 viewer; // in the terrain's space
    float radius;   // about its foot that holds a plant of size 1, however it bends
} gatherer;

static float radius_of(const gr_model *model) {
    const float swing = 1.35f;
    return swing * (gr_length(model->sphere.center) + model->sphere.radius);
}

static bool may_see(const gr_foliage_view *view, gr_vec3 center, gr_vec3 half_extents, float radius) {
    for (uint32_t i = 0; i < view->plane_count; i++) {
        const gr_plane *plane = &view->planes[i];
        if (gr_dot(plane->normal, center) - gr_dot(gr_abs(plane->normal), half_extents) - radius >
            plane->offset) {
            return false;
        }
    }
    return true;
}

// Divided by the quality's range, as every distance here is.
static float distance_to(const gatherer *g, gr_aabb box) {
    return gr_distance(g->viewer, gr_max3(box.min, gr_min3(g->viewer, box.max))) / g->system->range;
}

static uint8_t level_at(const gr_model *model, const gr_seedling *plant, float distance) {
    float own = distance / plant->size * (1.0f + LEVEL_SPREAD * (fabsf(plant->rotation.w) - 0.5f));
    uint8_t level = 0;
    while (level + 1u < GR_MIN(model->lod_count, GR_FOLIAGE_LEVELS) &&
           own >= model->lods[level + 1].distance) {
        level++;
    }
    return level;
}

static bool is_hidden(const gatherer *g, const gr_plant *plant) {
    if (!g->view->sight) {
        return false;
    }
    gr_aabb rest = g->plot->model->aabb;
    gr_aabb box = gr_scale_aabb(gr_aabb_grow(rest, gr_aabb_size(rest).y * gr_plant_travel(plant->motion)),
                                gr_splat(plant->size));
    return gr_sight_hides(g->view->sight,
                          gr_aabb_transform(gr_transform_at(plant->position, plant->rotation), box));
}

static bool gather_plants(const gatherer *g, const gr_foliage_chunk *chunk, float nearest) {
    gr_foliage_system *system = g->system;
    const gr_model *model = g->plot->model;
    gr_plant plants[GR_CHUNK_SEEDS];
    uint8_t levels[GR_CHUNK_SEEDS];
    float fades[GR_CHUNK_SEEDS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < chunk->plants.count && chunk->plants.items[i].reach > nearest; i++) {
        const gr_seedling *plant = &chunk->plants.items[i];
        float distance = gr_distance(plant->position, g->viewer) / system->range;
        gr_vec3 position = gr_transform_point(g->place, gr_scale(plant->position, g->scale));
        float size = plant->size * g->scale;
        if (distance < plant->reach && may_see(g->view, position, gr_splat(0.0f), g->radius * size)) {
            levels[count] = level_at(model, plant, distance);
            fades[count] = gr_min((1.0f - distance / plant->reach) / FADE, 1.0f);
            plants[count++] = (gr_plant){position, size, gr_quat_mul(g->place.rotation, plant->rotation),
                                         .shade = plant->shade};
        }
    }
    gr_blow_on_plants(g->world, model, plants, count);
    gr_trample_plants(&system->trails, model, plants, count);
    for (uint32_t i = 0; i < count; i++) {
        plants[i].size *= fades[i];
        if (!is_hidden(g, &plants[i]) &&
            !gr_array_push(system->allocator, &g->plot->levels[levels[i]], plants[i])) {
            return false;
        }
    }
    return true;
}

static gr_aabb in_world(const gatherer *g, gr_aabb box) {
    return gr_aabb_transform(g->place,
                             gr_aabb_between(gr_scale(box.min, g->scale), gr_scale(box.max, g->scale)));
}

static bool gather_chunk(const gatherer *g, int32_t column, int32_t row) {
    const gr_plot *plot = g->plot;
    gr_aabb box = {
        {(float)column * plot->side, plot->field->bounds.min.y, (float)row * plot->side},
        {(float)(column + 1) * plot->side, plot->field->bounds.max.y, (float)(row + 1) * plot->side}};
    float nearest = distance_to(g, box);
    gr_aabb placed = in_world(g, box);
    if (nearest >= plot->layer->distance ||
        !may_see(g->view, gr_aabb_center(placed), gr_scale(gr_aabb_size(placed), 0.5f),
                 g->radius * plot->layer->size.y * g->scale)) {
        return true;
    }
    int32_t span = (int32_t)plot->span;
    gr_foliage_chunk *chunk =
        &plot->chunks[(row % span + span) % span * span + (column % span + span) % span];
    if (chunk->column != column || chunk->row != row) {
        gr_array_release(g->system->allocator, &chunk->plants);
        *chunk = (gr_foliage_chunk){.column = column, .row = row};
    }
    return gr_sow_chunk(g->system->allocator, plot, &g->system->obstacles, nearest, chunk) &&
           gather_plants(g, chunk, nearest);
}

// The chunks along one axis that are on the terrain and in range, and the one that is nearest to the viewer.
typedef struct run {
    int32_t first, nearest, last;
} run;

static run run_along(const gatherer *g, int axis) {
    const float most = 1e7f;
    const gr_plot *plot = g->plot;
    float at = gr_component(g->viewer, axis);
    float range = g->system->range * plot->layer->distance;
    float from = gr_max(at - range, gr_component(plot->field->bounds.min, axis));
    float to = gr_min(at + range, gr_component(plot->field->bounds.max, axis));
    return (run){(int32_t)floorf(gr_clamp(from / plot->side, -most, most)),
                 (int32_t)floorf(gr_clamp(gr_clamp(at, from, to) / plot->side, -most, most)),
                 (int32_t)floorf(gr_clamp(to / plot->side, -most, most))};
}

// From the nearest up to the last, and then down to the first: nothing comes before what may hide it.
static int32_t outward(run along, int32_t step) {
    return along.nearest + step <= along.last ? along.nearest + step : along.last - step;
}

static bool add_batches(gr_foliage_system *system, const gr_plot *plot) {
    bool ok = true;
    for (uint32_t level = 0; ok && level < GR_FOLIAGE_LEVELS; level++) {
        gr_plants plants = plot->levels[level];
        gr_plant_batch batch = {plot->terrain, plot->layer, plot->model, level, plants.items, plants.count};
        ok = !plants.count || gr_array_push(system->allocator, &system->batches, batch);
    }
    return ok;
}

// False if its terrain is hidden.
static bool take_plot(gatherer *g, gr_plot *plot) {
    gr_entity_view terrain;
    if (!gr_entity_inspect(g->world, plot->terrain, &terrain) || !terrain.source->visible) {
        return false;
    }
    g->plot = plot;
    g->place = terrain.transform;
    g->scale = terrain.size;
    g->radius = radius_of(plot->model);
    return true;
}

static bool gather_plot(gatherer *g) {
    gr_foliage_system *system = g->system;
    gr_plot *plot = g->plot;
    g->viewer = gr_scale(gr_untransform_point(g->place, g->view->viewer), 1.0f / g->scale);
    if (!(distance_to(g, plot->field->bounds) < plot->layer->distance)) {
        gr_clear_plot(system->allocator, plot);
        return true;
    }
    plot->chunks =
        plot->chunks ? plot->chunks
                     : gr_allocate(system->allocator, (size_t)plot->span * plot->span, sizeof *plot->chunks);
    for (uint32_t level = 0; level < GR_FOLIAGE_LEVELS; level++) {
        plot->levels[level].count = 0;
    }
    run columns = run_along(g, 0);
    run rows = run_along(g, 2);
    bool ok = plot->chunks != NULL;
    for (int32_t j = 0; ok && j <= rows.last - rows.first; j++) {
        for (int32_t i = 0; ok && i <= columns.last - columns.first; i++) {
            ok = gather_chunk(g, outward(columns, i), outward(rows, j));
        }
    }
    return ok && add_batches(system, plot);
}

gr_status gr_world_foliage(const gr_world *world, const gr_foliage_view *view, const gr_plant_batch **batches,
                           uint32_t *count, gr_error *error) {
    gr_foliage_system *system = gr_foliage_of(world);
    *batches = NULL;
    *count = 0;
    if (!view || !gr_finite3(view->viewer) || (view->plane_count && !view->planes)) {
        return gr_fail(error, GR_ERROR_ARGUMENT,
                       "foliage needs a view with a finite viewer, and all of its planes");
    }
    if (!system || !system->plots.count) {
        return GR_OK;
    }
    system->batches.count = 0;
    bool ok = (system->obstacles.listed || gr_list_obstacles(system->allocator, gr_world_assets(world),
                                                             gr_world_scene(world), &system->obstacles)) &&
              gr_find_near_trails(system->allocator, world, view->viewer, &system->trails);
    gatherer g = {.system = system, .world = world, .view = view};
    for (gr_plot *plot = system->plots.items; ok && plot < system->plots.items + system->plots.count;
         plot++) {
        ok = (view->shadows && !plot->layer->shadows) || !take_plot(&g, plot) || gather_plot(&g);
    }
    if (!ok) {
        return gr_fail_memory(error);
    }
    *batches = system->batches.items;
    *count = system->batches.count;
    return GR_OK;
}

gr_aabb gr_world_foliage_bounds(const gr_world *world) {
    gatherer g = {.system = gr_foliage_of(world), .world = world};
    gr_aabb bounds = gr_aabb_empty();
    for (uint32_t i = 0; g.system && i < g.system->plots.count; i++) {
        gr_plot *plot = &g.system->plots.items[i];
        if (take_plot(&g, plot)) {
            bounds = gr_aabb_union(
                bounds, in_world(&g, gr_aabb_grow(plot->field->bounds, g.radius * plot->layer->size.y)));
        }
    }
    return bounds;
}
