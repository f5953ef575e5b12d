// Runs the stages. Threads take shapes, and then rows of cells; each result has its own place, whoever makes
// it.
#include "compile/occlusion/stages.h"

#include <stdatomic.h>

enum { CELLS_IN_DISTRICT = 4 }; // along a side

// Where there is no terrain, cells lie out to this distance from the occluders.
static const float BORDER = 96.0f;

// With offsets that count from the start of its own arrays.
typedef struct cell_row {
    gr_prism_list uses;
    gr_crests crests;
} cell_row;

typedef struct baker {
    gr_arena *scratch;
    const gr_occluders *input;
    gr_tasks tasks;
    gr_fitted_solid *solids;           // beside the shapes
    const gr_occluder_instance *sheet; // that is the ground, or NULL
    gr_floors floors;
    GR_ARRAY(gr_prism) prisms;
    GR_ARRAY(gr_hole) holes;
    float margin;             // for rounding, by which cells grow and prisms shrink
    gr_prism_list *districts; // the prisms that reach each square of cells
    uint32_t district_columns;
    cell_row *rows;
    gr_occlusion *baked;
} baker;

// Threads

typedef void job_function(baker *b, gr_arena *arena, uint32_t index);

typedef struct crew {
    baker *baker;
    job_function *work;
    uint32_t count;
    gr_arena **arenas; // one for each thread
    atomic_uint next;
    atomic_bool failed;
} crew;

typedef struct member {
    crew *crew;
    gr_arena *arena;
} member;

static gr_status take_jobs(void *argument) {
    const member *m = argument;
    for (uint32_t i = m->crew->next++; i < m->crew->count; i = m->crew->next++) {
        m->crew->work(m->crew->baker, m->arena, i);
    }
    return GR_OK;
}

static void run_member(void *argument, uint32_t worker) {
    crew *c = argument;
    if (!c->arenas[worker] ||
        gr_arena_guard(c->arenas[worker], take_jobs, &(member){c, c->arenas[worker]}, NULL) != GR_OK) {
        c->failed = true;
    }
}

static void destroy_arena(void *arena) { gr_arena_destroy(arena); }

static void run_jobs(baker *b, job_function *work, uint32_t count) {
    uint32_t workers = b->tasks.run ? b->tasks.workers : 1;
    crew c = {b, work, count, gr_new(b->scratch, gr_arena *, workers), 0, false};
    for (uint32_t i = 0; i < workers; i++) {
        c.arenas[i] = gr_arena_create(NULL);
        gr_arena_defer(b->scratch, destroy_arena, c.arenas[i]);
    }
    if (b->tasks.run) {
        b->tasks.run(b->tasks.user, run_member, &c);
    } else {
        run_member(&c, 0);
    }
    if (c.failed) {
        gr_arena_fail(b->scratch);
    }
}

// Occluders

static void fit_shape(baker *b, gr_arena *arena, uint32_t index) {
    b->solids[index] = gr_fit_solid(arena, &b->input->shapes.items[index]);
}

static gr_map_rectangle footprint_of(gr_upright place, gr_aabb box, float growth) {
    return (gr_map_rectangle){
        gr_add2(gr_on_map(place.origin), gr_turn_to_map(place.axis, gr_on_map(gr_aabb_center(box)))),
        place.axis, gr_on_map(gr_scale(gr_aabb_size(gr_aabb_grow(box, growth)), 0.5f))};
}

static gr_aabb bounds_of(gr_upright place, gr_aabb box) {
    gr_map_rectangle footprint = footprint_of(place, box, 0.0f);
    gr_vec2 half = gr_half_along(footprint, gr_v2(1, 0));
    return (gr_aabb){{footprint.center.x - half.x, place.origin.y + box.min.y, footprint.center.y - half.y},
                     {footprint.center.x + half.x, place.origin.y + box.max.y, footprint.center.y + half.y}};
}

static void place_prisms(baker *b, gr_arena *arena, gr_upright place, const gr_fitted_solid *solid,
                         uint32_t occluder) {
    // A ray must not come in under an open shell, anywhere.
    bool is_open = solid->rim > -FLT_MAX;
    float rim = place.origin.y + solid->rim;
    float sealed =
        is_open ? gr_buried_within(&b->floors, footprint_of(place, solid->bounds, b->margin), rim) : FLT_MAX;
    for (uint32_t i = 0; i < solid->holes.count; i++) {
        gr_aabb box = gr_aabb_grow(solid->holes.items[i], b->margin);
        gr_push(arena, &b->holes,
                (gr_hole){footprint_of(place, box, 0.0f), place.origin.y + box.min.y,
                          place.origin.y + box.max.y});
    }
    for (const gr_aabb *box = solid->prisms.items; box < solid->prisms.items + solid->prisms.count; box++) {
        float bottom = place.origin.y + box->min.y;
        gr_prism prism = {.footprint = footprint_of(place, *box, -b->margin),
                          .bottom = bottom + b->margin,
                          .top = place.origin.y + box->max.y - b->margin,
                          .grounded_within = gr_min(
                              gr_buried_within(&b->floors, footprint_of(place, *box, 0.0f), bottom), sealed),
                          .lowest_eye = is_open ? rim + b->margin : -FLT_MAX,
                          .occluder = occluder,
                          .first_hole = b->holes.count - solid->holes.count,
                          .hole_count = solid->holes.count};
        if (gr_min(prism.footprint.half.x, prism.footprint.half.y) > 0.0f && prism.bottom < prism.top) {
            gr_push(arena, &b->prisms, prism);
        }
    }
}

static bool is_occluder(const baker *b, const gr_occluder_instance *instance) {
    return b->solids[instance->shape].prisms.count > 0 &&
           (b->sheet || (int32_t)instance->entity != b->input->ground.entity);
}

static gr_occluder grid_over(const gr_occluder_instance *instance, gr_aabb box, uint32_t columns,
                             uint32_t rows, uint32_t end_of_spans) {
    gr_upright place = instance->place;
    gr_vec3 size = gr_aabb_size(box);
    return (gr_occluder){instance->entity,
                         bounds_of(place, box),
                         gr_add2(gr_on_map(place.origin), gr_turn_to_map(place.axis, gr_on_map(box.min))),
                         gr_scale2(place.axis, (float)columns / size.x),
                         gr_scale2(gr_perp2(place.axis), (float)rows / size.z),
                         columns,
                         rows,
                         end_of_spans - columns * rows};
}

static void place_occluders(baker *b, gr_arena *arena) {
    GR_ARRAY(gr_occluder) occluders = {0};
    GR_ARRAY(gr_occluder_span) spans = {0};
    uint32_t *ends = gr_new(b->scratch, uint32_t, b->input->shapes.count); // of each shape's spans
    for (uint32_t i = 0; i < b->input->instances.count; i++) {
        const gr_occluder_instance *instance = &b->input->instances.items[i];
        const gr_fitted_solid *solid = &b->solids[instance->shape];
        if (!is_occluder(b, instance)) {
            continue;
        }
        if (!ends[instance->shape]) {
            for (uint32_t k = 0; k < solid->columns * solid->rows; k++) {
                gr_push(arena, &spans, solid->spans[k]);
            }
            ends[instance->shape] = spans.count;
        }
        place_prisms(b, arena, instance->place, solid, occluders.count);
        gr_push(arena, &occluders,
                grid_over(instance, solid->bounds, solid->columns, solid->rows, ends[instance->shape]));
    }
    if (b->sheet) {
        const gr_sheet *sheet = &b->solids[b->sheet->shape].sheet;
        for (uint32_t k = 0; k < sheet->columns * sheet->rows; k++) {
            gr_push(arena, &spans, sheet->spans[k]);
        }
        b->baked->sheet = (int32_t)occluders.count;
        gr_push(arena, &occluders,
                grid_over(b->sheet, sheet->bounds, sheet->columns, sheet->rows, spans.count));
    }
    b->baked->holes = b->holes.items;
    b->baked->hole_count = b->holes.count;
    b->baked->prisms = b->prisms.items;
    b->baked->prism_count = b->prisms.count;
    b->baked->occluders = occluders.items;
    b->baked->occluder_count = occluders.count;
    b->baked->spans = spans.items;
    b->baked->span_count = spans.count;
}

// With no terrain, the widest sheet is the ground, unless a slab is much wider.
static void lay_ground(baker *b) {
    const float share = 0.25f;
    gr_ground ground = b->input->ground;
    float widest = share * ground.half.x * ground.half.y;
    for (uint32_t i = 0; !ground.field && i < b->input->instances.count; i++) {
        const gr_occluder_instance *instance = &b->input->instances.items[i];
        gr_aabb box = b->solids[instance->shape].sheet.bounds;
        gr_map_rectangle area = footprint_of(instance->place, box, 0.0f);
        if (area.half.x * area.half.y > widest) {
            widest = area.half.x * area.half.y;
            gr_vec3 middle = {area.center.x, instance->place.origin.y + box.min.y, area.center.y};
            ground = (gr_ground){(int32_t)instance->entity, {middle, area.axis}, area.half, NULL};
            b->sheet = instance;
        }
    }
    b->floors = b->sheet ? gr_make_sheet_floors(b->scratch, ground, &b->solids[b->sheet->shape].sheet)
                         : gr_make_floors(b->scratch, ground);
    b->baked->ground = ground.entity;
}

// Cells

// All of a terrain. Or else the surroundings of the occluders: on a slab, or with all of a sheet that has
// relief.
static gr_aabb area_of(const baker *b) {
    const gr_ground *ground = &b->floors.ground;
    gr_vec3 half = {ground->half.x, 0.0f, ground->half.y};
    gr_aabb under = bounds_of(ground->place, (gr_aabb){gr_neg(half), half});
    if (ground->field) {
        return under;
    }
    gr_aabb area = b->floors.levels->lowest ? under : gr_aabb_empty();
    for (uint32_t i = 0; i < b->input->instances.count; i++) {
        const gr_occluder_instance *instance = &b->input->instances.items[i];
        if (is_occluder(b, instance)) {
            area = gr_aabb_union(
                area, gr_aabb_grow(bounds_of(instance->place, b->solids[instance->shape].bounds), BORDER));
        }
    }
    area = ground->entity == GR_NONE || b->sheet
               ? area
               : (gr_aabb){gr_max3(area.min, under.min), gr_min3(area.max, under.max)};
    return area.min.x < area.max.x && area.min.z < area.max.z ? area : (gr_aabb){0};
}

static gr_status lay_cells(baker *b, gr_error *error) {
    const float least_margin = 0.002f;
    gr_aabb area = area_of(b);
    gr_vec2 corner = {floorf(area.min.x), floorf(area.min.z)};
    gr_vec2 size = gr_sub2(gr_on_map(area.max), corner);
    gr_vec2 cells = {ceilf(size.x / GR_OCCLUSION_CELL), ceilf(size.y / GR_OCCLUSION_CELL)};
    if (cells.x * cells.y > GR_MAX_OCCLUSION_CELLS) {
        return gr_fail(
            error, GR_ERROR_LIMIT,
            "occlusion would cover %.0f by %.0f m, and the limit is %.0f square kilometres; split the scene",
            (double)size.x, (double)size.y,
            (double)(GR_MAX_OCCLUSION_CELLS * GR_OCCLUSION_CELL * GR_OCCLUSION_CELL) / 1e6);
    }
    b->baked->corner = corner;
    b->baked->columns = (uint32_t)cells.x;
    b->baked->rows = (uint32_t)cells.y;
    b->margin = least_margin + 16.0f * FLT_EPSILON * gr_largest(gr_max3(gr_abs(area.min), gr_abs(area.max)));
    return GR_OK;
}

static uint32_t district_at(float offset, uint32_t cells) {
    return (uint32_t)gr_clamp(offset / GR_OCCLUSION_CELL, 0.0f, (float)cells) / CELLS_IN_DISTRICT;
}

static void list_districts(baker *b) {
    const gr_occlusion *baked = b->baked;
    b->district_columns = baked->columns / CELLS_IN_DISTRICT + 1;
    b->districts = gr_new(b->scratch, gr_prism_list,
                          (size_t)b->district_columns * (baked->rows / CELLS_IN_DISTRICT + 1));
    for (uint32_t i = 0; i < b->prisms.count; i++) {
        const gr_prism *prism = &b->prisms.items[i];
        float reach = gr_reach_of_prism(prism);
        gr_vec2 middle = gr_sub2(prism->footprint.center, baked->corner);
        gr_vec2 half = gr_add2(gr_half_along(prism->footprint, gr_v2(1, 0)), gr_v2(reach, reach));
        for (uint32_t z = district_at(middle.y - half.y, baked->rows);
             z <= district_at(middle.y + half.y, baked->rows); z++) {
            for (uint32_t x = district_at(middle.x - half.x, baked->columns);
                 x <= district_at(middle.x + half.x, baked->columns); x++) {
                gr_push(b->scratch, &b->districts[z * b->district_columns + x], i);
            }
        }
    }
}

static void bake_row(baker *b, gr_arena *arena, uint32_t z) {
    cell_row *row = &b->rows[z];
    for (uint32_t x = 0; x < b->baked->columns; x++) {
        gr_vec2 center =
            gr_add_scaled2(b->baked->corner, gr_v2((float)x + 0.5f, (float)z + 0.5f), GR_OCCLUSION_CELL);
        gr_prism_list nearby =
            b->districts[z / CELLS_IN_DISTRICT * b->district_columns + x / CELLS_IN_DISTRICT];
        gr_occlusion_cell *cell = &b->baked->cells[z * b->baked->columns + x];
        *cell = (gr_occlusion_cell){.first_use = row->uses.count, .first_crest = row->crests.count};
        gr_choose_prisms(arena, &b->floors, b->baked, nearby, center, &row->uses);
        gr_find_crests(arena, &b->floors, center, b->margin, &row->crests);
        cell->use_count = (uint16_t)(row->uses.count - cell->first_use);
        cell->crest_count = (uint16_t)(row->crests.count - cell->first_crest);
    }
}

static void join_rows(const baker *b, gr_arena *arena) {
    gr_occlusion *baked = b->baked;
    cell_row all = {0};
    gr_occlusion_cell *cell = baked->cells;
    for (const cell_row *row = b->rows; row < b->rows + baked->rows; row++) {
        for (uint32_t x = 0; x < baked->columns; x++, cell++) {
            cell->first_use += all.uses.count;
            cell->first_crest += all.crests.count;
        }
        for (uint32_t i = 0; i < row->uses.count; i++) {
            gr_push(arena, &all.uses, row->uses.items[i]);
        }
        for (uint32_t i = 0; i < row->crests.count; i++) {
            gr_push(arena, &all.crests, row->crests.items[i]);
        }
    }
    baked->uses = all.uses.items;
    baked->use_count = all.uses.count;
    baked->crests = all.crests.items;
    baked->crest_count = all.crests.count;
}

gr_status gr_bake_occlusion(gr_arena *arena, const gr_occluders *occluders, gr_tasks tasks,
                            gr_occlusion *baked, gr_error *error) {
    baker b = {.scratch = gr_arena_scratch(arena), .input = occluders, .tasks = tasks, .baked = baked};
    *baked = (gr_occlusion){.sheet = GR_NONE};
    b.solids = gr_new(b.scratch, gr_fitted_solid, occluders->shapes.count);
    run_jobs(&b, fit_shape, occluders->shapes.count);
    lay_ground(&b);
    gr_status status = lay_cells(&b, error);
    if (status == GR_OK) {
        place_occluders(&b, arena);
        list_districts(&b);
        b.rows = gr_new(b.scratch, cell_row, baked->rows);
        baked->cells = gr_new(arena, gr_occlusion_cell, (size_t)baked->columns * baked->rows);
        run_jobs(&b, bake_row, baked->rows);
        join_rows(&b, arena);
    }
    gr_arena_destroy(b.scratch);
    return status;
}
