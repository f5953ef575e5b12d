// The ground as an occluder. A ray from an eye above it to a point beneath it is stopped, so what counts is
// how low it may be drawn. At level n of detail its triangles keep within blocks of 2^n cells, and so no
// lower than the lowest sample of such a block.
#include <grouser/terrain.h>

#include "compile/occlusion/stages.h"

enum { SECTORS_IN_CREST = GR_SIGHT_SECTORS / 64, CRESTS_IN_LINE = 2 };

// Crests are sought at distances that grow geometrically, out to 460 m.
enum { STEPS = 30 };
static const float FIRST_STEP = 8.0f, STEP_GROWTH = 1.15f;

// A crest is kept if it hides so many metres of height, somewhere behind it.
static const float LEAST_DEPTH = 2.0f;

// Of each two by two: samples, whose squares overlap, with a stride of 1; or blocks, with one of 2.
static struct gr_floor_level lowest_of(gr_arena *arena, struct gr_floor_level fine, uint32_t stride) {
    struct gr_floor_level level = {NULL, stride == 1 ? fine.columns - 1 : (fine.columns + 1) / 2,
                                   stride == 1 ? fine.rows - 1 : (fine.rows + 1) / 2};
    uint16_t *lowest = gr_new(arena, uint16_t, (size_t)level.columns * level.rows);
    level.lowest = lowest;
    for (size_t z = 0; z < level.rows; z++) {
        const uint16_t *first = fine.lowest + z * stride * fine.columns;
        const uint16_t *second = fine.lowest + GR_MIN(z * stride + 1, fine.rows - 1) * fine.columns;
        for (size_t x = 0; x < level.columns; x++) {
            size_t next = GR_MIN(x * stride + 1, fine.columns - 1);
            lowest[z * level.columns + x] =
                GR_MIN(GR_MIN(first[x * stride], first[next]), GR_MIN(second[x * stride], second[next]));
        }
    }
    return level;
}

static gr_floors stack_floors(gr_arena *arena, gr_ground ground, gr_vec3 scale,
                              struct gr_floor_level finest) {
    gr_floors floors = {ground, scale, {finest}};
    for (uint32_t level = 1; finest.lowest && level < GR_MAX_FLOOR_LEVELS; level++) {
        floors.levels[level] = lowest_of(arena, floors.levels[level - 1], 2);
    }
    return floors;
}

gr_floors gr_make_floors(gr_arena *arena, gr_ground ground) {
    const gr_heightfield *field = ground.field;
    if (!field) {
        return (gr_floors){.ground = ground};
    }
    struct gr_floor_level samples = {field->heights, field->columns, field->rows};
    return stack_floors(arena, ground, field->scale, lowest_of(arena, samples, 1));
}

gr_floors gr_make_sheet_floors(gr_arena *arena, gr_ground ground, const gr_sheet *sheet) {
    gr_vec3 size = gr_aabb_size(sheet->bounds);
    gr_vec3 scale = {size.x / (float)sheet->columns, size.y / UINT16_MAX, size.z / (float)sheet->rows};
    return stack_floors(arena, ground, scale,
                        (struct gr_floor_level){sheet->lowest, sheet->columns, sheet->rows});
}

// Within this distance on the map, no chunk is coarser than the level, and nor is a neighbour that it must
// meet.
static float reach_of_level(const gr_heightfield *field, uint32_t level) {
    float chunk = GR_CHUNK_CELLS * gr_max(field->scale.x, field->scale.z);
    float limit = GR_OCCLUSION_LEAST_REACH * chunk * (float)(1u << level);
    return level + 1 >= GR_CHUNK_LEVELS
               ? FLT_MAX
               : sqrtf(gr_max(limit * limit - GR_OCCLUSION_HEADROOM * GR_OCCLUSION_HEADROOM, 0.0f)) - chunk;
}

static float floor_at_level(const gr_floors *floors, gr_map_rectangle footprint, uint32_t level) {
    const uint32_t most_blocks = 5;
    const gr_ground *ground = &floors->ground;
    gr_vec2 middle =
        gr_turn_from_map(ground->place.axis, gr_sub2(footprint.center, gr_on_map(ground->place.origin)));
    gr_vec2 half = gr_half_along(footprint, ground->place.axis);
    if (!(fabsf(middle.x) + half.x < ground->half.x && fabsf(middle.y) + half.y < ground->half.y)) {
        return -FLT_MAX;
    }
    if (!floors->levels->lowest) {
        return ground->place.origin.y;
    }
    gr_vec3 scale = floors->scale;
    middle = gr_add2(middle, ground->half);
    uint32_t x0 = (uint32_t)gr_max((middle.x - half.x) / scale.x, 0.0f);
    uint32_t z0 = (uint32_t)gr_max((middle.y - half.y) / scale.z, 0.0f);
    uint32_t x1 = GR_MIN((uint32_t)((middle.x + half.x) / scale.x), floors->levels[0].columns - 1);
    uint32_t z1 = GR_MIN((uint32_t)((middle.y + half.y) / scale.z), floors->levels[0].rows - 1);
    while (level + 1 < GR_MAX_FLOOR_LEVELS && GR_MAX(x1 - x0, z1 - z0) >> level > most_blocks) {
        level++;
    }
    const struct gr_floor_level *blocks = &floors->levels[level];
    uint16_t lowest = UINT16_MAX;
    for (size_t z = z0 >> level; z <= z1 >> level; z++) {
        for (size_t x = x0 >> level; x <= x1 >> level; x++) {
            lowest = GR_MIN(lowest, blocks->lowest[z * blocks->columns + x]);
        }
    }
    return ground->place.origin.y + (float)lowest * scale.y;
}

float gr_floor_under(const gr_floors *floors, gr_map_rectangle footprint, float distance) {
    uint32_t level = 0;
    while (floors->ground.field && distance > reach_of_level(floors->ground.field, level)) {
        level++;
    }
    return floor_at_level(floors, footprint, level);
}

float gr_buried_within(const gr_floors *floors, gr_map_rectangle footprint, float height) {
    float distance = 0.0f;
    for (uint32_t level = 0; distance < FLT_MAX && floor_at_level(floors, footprint, level) >= height;
         level++) {
        distance = floors->ground.field ? gr_max(reach_of_level(floors->ground.field, level), 0.0f) : FLT_MAX;
    }
    return distance;
}

// At each step, the distance and the floor under all the places that rays from a cell then reach. Returns how
// many steps have one.
static uint32_t take_profile(const gr_floors *floors, gr_vec2 center, float margin, uint32_t sector,
                             gr_vec2 profile[STEPS]) {
    gr_vec2 first = gr_sector_edge(sector);
    gr_vec2 last = gr_sector_edge(sector + SECTORS_IN_CREST);
    // No run of sectors spans an axis, so its arc keeps within the bounds of its ends.
    gr_vec2 middle = gr_lerp2(first, last, 0.5f);
    gr_vec2 spread = {0.5f * fabsf(first.x - last.x), 0.5f * fabsf(first.y - last.y)};
    float half = 0.5f * GR_OCCLUSION_CELL + margin;
    float distance = FIRST_STEP;
    for (uint32_t step = 0; step < STEPS; step++) {
        gr_map_rectangle reached = {gr_add_scaled2(center, middle, distance),
                                    {1, 0},
                                    gr_add_scaled2(gr_v2(half, half), spread, distance)};
        profile[step] = gr_v2(distance, gr_floor_under(floors, reached, distance));
        if (profile[step].y == -FLT_MAX) {
            return step;
        }
        distance *= STEP_GROWTH;
    }
    return STEPS;
}

// Lengthens a crest of the sectors before, if one of the cell's is much the same.
static void add_crest(gr_arena *arena, gr_crests *crests, uint32_t first, gr_crest crest) {
    const float slope_lost = 0.004f;
    for (uint32_t i = first; i < crests->count; i++) {
        gr_crest *before = &crests->items[i];
        if (before->last_sector + 1 == crest.first_sector && before->distance == crest.distance &&
            before->top <= crest.top && crest.top - before->top < slope_lost * crest.distance) {
            before->last_sector = crest.last_sector;
            return;
        }
    }
    gr_push(arena, crests, crest);
}

void gr_find_crests(gr_arena *arena, const gr_floors *floors, gr_vec2 center, float margin,
                    gr_crests *crests) {
    float ground = gr_floor_under(floors, (gr_map_rectangle){center, {1, 0}, {0, 0}}, 0.0f);
    if (!floors->levels->lowest || ground == -FLT_MAX) {
        return;
    }
    uint32_t first = crests->count;
    for (uint16_t sector = 0; sector < GR_SIGHT_SECTORS; sector += SECTORS_IN_CREST) {
        gr_vec2 profile[STEPS];
        uint32_t steps = take_profile(floors, center, margin, sector, profile);
        const gr_vec2 *peak = NULL; // that has not been kept
        float horizon = -FLT_MAX;
        for (uint32_t step = 0, found = 0; steps > 0 && step <= steps && found < CRESTS_IN_LINE; step++) {
            // Past the last step, the land is taken to be as high as it is here.
            gr_vec2 next = step < steps ? profile[step] : gr_v2(profile[steps - 1].x, ground);
            float rise = next.y - ground - GR_USUAL_EYE_HEIGHT;
            if (step < steps && rise / next.x > horizon) {
                horizon = rise / next.x;
                peak = &profile[step];
            } else if (peak && horizon * next.x - rise > LEAST_DEPTH) {
                add_crest(
                    arena, crests, first,
                    (gr_crest){sector, (uint16_t)(sector + SECTORS_IN_CREST - 1), peak->x, peak->y - margin});
                peak = NULL;
                found++;
            }
        }
    }
}
