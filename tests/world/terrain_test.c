#include <grouser/terrain.h>

#include "tests/support/random.h"
#include "tests/support/test.h"
#include "tests/support/world_stage.h"

#include <stdlib.h>

static gr_heightfield *rough_field(gr_arena *arena, uint32_t columns, uint32_t rows) {
    gr_random random = {columns};
    uint16_t *heights = gr_new(arena, uint16_t, columns * rows);
    for (uint32_t i = 0; i < columns * rows; i++) {
        heights[i] = (uint16_t)gr_random_below(&random, 1024);
    }
    gr_vec3 corner = {0.5f * (float)(columns - 1), 1, 0.5f * (float)(rows - 1)};
    gr_heightfield field = {.heights = heights,
                            .columns = columns,
                            .rows = rows,
                            .scale = {1, 1.0f / 1024, 1},
                            .bounds = {{-corner.x, 0, -corner.z}, corner}};
    return gr_copy(arena, gr_heightfield, &field, 1);
}

// Directed, between two of the field's samples.
typedef GR_ARRAY(uint64_t) edge_list;

static uint32_t sample_at(const gr_heightfield *field, gr_vec3 point) {
    gr_vec3 offset = gr_sub(point, field->bounds.min);
    return (uint32_t)offset.z * field->columns + (uint32_t)offset.x;
}

// Returns the chunk's area from above.
static double add_edges(gr_arena *arena, const gr_heightfield *field, gr_chunk chunk, gr_chunk_detail detail,
                        edge_list *edges) {
    gr_vec3 positions[GR_CHUNK_VERTICES];
    uint16_t indices[GR_CHUNK_MAX_INDICES];
    gr_chunk_vertices(field, chunk, positions, NULL);
    uint32_t count = gr_chunk_indices(detail, indices);
    double area = 0;
    for (uint32_t i = 0; i < count; i += 3) {
        gr_vec3 corners[3] = {positions[indices[i]], positions[indices[i + 1]], positions[indices[i + 2]]};
        area += 0.5 * (double)gr_cross(gr_sub(corners[1], corners[0]), gr_sub(corners[2], corners[0])).y;
        for (int k = 0; k < 3; k++) {
            assert_true(
                gr_aabb_contains(gr_chunk_bounds(field, chunk), gr_aabb_around(corners[k], gr_splat(0))));
            gr_push(arena, edges,
                    (uint64_t)sample_at(field, corners[k]) << 32 | sample_at(field, corners[(k + 1) % 3]));
        }
    }
    return area;
}

static int compare_edges(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

static bool is_on_rim(const gr_heightfield *field, uint32_t a, uint32_t b) {
    uint32_t column = a % field->columns;
    uint32_t row = a / field->columns;
    return (column == b % field->columns && column % (field->columns - 1) == 0) ||
           (row == b / field->columns && row % (field->rows - 1) == 0);
}

// Without a crack, every edge but the rim's is walked the other way by another triangle.
static void chunks_meet_without_cracks(void **state) {
    const gr_chunk sizes[] = {{257, 257}, {200, 131}, {2, 2}, {34, 300}};
    gr_random random = {1};
    uint32_t levels_seen = 0;
    for (size_t run = 0; run < 5 * GR_COUNT(sizes); run++) {
        const gr_heightfield *field = rough_field(*state, sizes[run / 5].column, sizes[run / 5].row);
        gr_vec3 viewer = gr_mul(gr_random_point(&random, 1), field->bounds.max);
        gr_chunk counts = gr_terrain_chunks(field);
        edge_list edges = {0};
        double area = 0;
        for (uint32_t i = 0; i < counts.column * counts.row; i++) {
            gr_chunk chunk = {i % counts.column, i / counts.column};
            gr_chunk_detail detail = gr_chunk_detail_from(field, chunk, viewer, run % 2 ? 0.2f : 1.5f);
            levels_seen |= 1u << detail.level;
            area += add_edges(*state, field, chunk, detail, &edges);
        }
        assert_near(area, (field->columns - 1) * (field->rows - 1), 1e-6);
        gr_reserve(*state, &edges, 1);
        qsort(edges.items, edges.count, sizeof *edges.items, compare_edges);
        for (uint32_t i = 0; i < edges.count; i++) {
            uint64_t twin = edges.items[i] << 32 | edges.items[i] >> 32;
            assert_true(is_on_rim(field, (uint32_t)twin, (uint32_t)(twin >> 32)) ||
                        bsearch(&twin, edges.items, edges.count, sizeof twin, compare_edges));
        }
    }
    assert_int_equal(levels_seen, (1 << GR_CHUNK_LEVELS) - 1);
}

static void a_large_terrain_is_small_and_collides_as_it_is_drawn(void **state) {
    enum { SIDE = 1025 };
    const gr_heightfield *field = rough_field(*state, SIDE, SIDE);
    gr_assets *assets = stage_assets(*state);
    assets->scenes->colliders[0].shape = (gr_shape){.type = GR_SHAPE_HEIGHTFIELD, .heightfield = field};
    assets->scenes->entities[STAGE_GROUND].transform = gr_transform_identity();
    assets->scenes->entity_count = 1;
    test_heap *heap = gr_new(*state, test_heap, 1);
    gr_world_def def = gr_default_world_def();
    def.allocator = test_allocator(heap);
    gr_world *world = stage_world(*state, &def);
    assert_ok(gr_world_start(world, assets, assets->scenes, NULL));
    run_world(world, 1);
    assert_between(heap->peak_bytes + SIDE * SIDE * sizeof *field->heights, 0, 8e6);

    gr_vec3 positions[GR_CHUNK_VERTICES];
    gr_vec3 normals[GR_CHUNK_VERTICES];
    uint16_t indices[GR_CHUNK_MAX_INDICES];
    gr_chunk_vertices(field, (gr_chunk){7, 20}, positions, normals);
    assert_int_equal(gr_chunk_indices((gr_chunk_detail){0}, indices), GR_CHUNK_MAX_INDICES);
    for (uint32_t i = 0; i < GR_CHUNK_MAX_INDICES; i += 3) {
        gr_vec3 sum =
            gr_add(positions[indices[i]], gr_add(positions[indices[i + 1]], positions[indices[i + 2]]));
        gr_vec3 middle = gr_scale(sum, 1.0f / 3.0f);
        gr_entity_hit hit;
        assert_true(gr_world_cast_ray(world, gr_add(middle, gr_v3(0, 2, 0)), gr_sub(middle, gr_v3(0, 2, 0)),
                                      gr_no_entity(), &hit));
        assert_near3(hit.point, middle, 1e-3);
        assert_true(normals[indices[i]].y > 0.8f);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(chunks_meet_without_cracks),
        arena_test(a_large_terrain_is_small_and_collides_as_it_is_drawn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
