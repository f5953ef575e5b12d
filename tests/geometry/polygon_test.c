// Faces of many corners, and faces with holes, are covered exactly.
#include "geometry/mesh/mesh.h"
#include "tests/support/random.h"
#include "tests/support/test.h"

typedef GR_ARRAY(gr_vec3) point_list;

static double twice_area(gr_vec3 a, gr_vec3 b, gr_vec3 c) {
    return ((double)b.x - (double)a.x) * ((double)c.y - (double)a.y) -
           ((double)b.y - (double)a.y) * ((double)c.x - (double)a.x);
}

static double ring_area(const gr_vec3 *points, uint32_t count) {
    double area = 0.0;
    for (uint32_t i = 2; i < count; i++) {
        area += twice_area(points[0], points[i - 1], points[i]);
    }
    return fabs(area);
}

// Triangles that overlapped, or strayed outside, would add up to more.
static void check_cover(gr_arena *arena, const gr_vec3 *points, const uint32_t *sizes, uint32_t ring_count) {
    double expected = 0.0;
    uint32_t count = 0;
    for (uint32_t ring = 0; ring < ring_count; count += sizes[ring++]) {
        expected += (ring ? -1.0 : 1.0) * ring_area(points + count, sizes[ring]);
    }
    count += 2 * (ring_count - 1);
    const uint32_t *order = gr_bridge_holes(arena, points, sizes, ring_count);
    uint32_t *triangles = gr_new(arena, uint32_t, 3 * (size_t)count);
    gr_triangulate_polygon(arena, points, order, count, triangles);
    double covered = 0.0;
    for (const uint32_t *t = triangles; t < triangles + 3 * (size_t)(count - 2); t += 3) {
        covered += fabs(twice_area(points[order[t[0]]], points[order[t[1]]], points[order[t[2]]]));
    }
    assert_near(covered / expected, 1.0, 1e-9);
}

static gr_vec3 polar(float radius, float angle) {
    return gr_v3(radius * gr_cos(angle), radius * gr_sin(angle), 0.0f);
}

static void discs_stars_combs_and_spirals(void **state) {
    gr_random random = {1};
    for (uint32_t count = 20; count < 30000; count *= 6) {
        gr_vec3 *shapes[4];
        for (size_t s = 0; s < GR_COUNT(shapes); s++) {
            shapes[s] = gr_new(*state, gr_vec3, count);
        }
        for (uint32_t i = 0; i < count; i++) {
            float angle = 2.0f * GR_PI * (float)i / (float)count;
            float along = 0.3f * (float)GR_MIN(i, count - 1 - i);
            shapes[0][i] = polar(1.0f, angle);
            shapes[1][i] = polar(gr_random_between(&random, 0.1f, 1.0f), angle);
            shapes[2][i] = i < 2 ? gr_v3(i ? 0.0f : (float)count, -1.0f, 0.0f)
                                 : gr_v3((float)(i - i % 2), (float)((i + 1) / 2 % 2 * 50), 0.0f);
            shapes[3][i] = polar(along + (i < count / 2 ? 9.0f : 6.0f), along);
        }
        for (size_t s = 0; s < GR_COUNT(shapes); s++) {
            check_cover(*state, shapes[s], &count, 1);
        }
    }
}

// Windows in rows share their heights with each other, which is the hard case for a ray.
static void walls_with_windows_and_plates_with_ragged_holes(void **state) {
    gr_random random = {2};
    for (uint32_t trial = 0; trial < 400; trial++) {
        uint32_t side = trial < 396 ? 1 + trial % 6 : 40;
        float size = 4.0f * (float)side;
        point_list points = {0};
        GR_ARRAY(uint32_t) sizes = {0};
        static const gr_vec3 square[] = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}};
        for (uint32_t i = 0; i < 4; i++) {
            gr_push(*state, &points, gr_scale(square[trial % 5 ? i : 3 - i], size));
        }
        gr_push(*state, &sizes, 4);
        for (uint32_t cell = 0; cell < side * side; cell++) {
            uint32_t row = cell / side;
            gr_vec3 corner = gr_v3(4.0f * (float)(cell % side) + 1.0f, 4.0f * (float)row + 1.0f, 0.0f);
            uint32_t count = trial % 4 < 2 ? 4 : 5 + cell % 7;
            float scale = gr_random_between(&random, 0.0f, 1.0f) < 0.5f ? 1.0f : 2.0f;
            if (gr_random_between(&random, 0.0f, 1.0f) < 0.2f) {
                continue;
            }
            for (uint32_t i = 0; i < count; i++) {
                gr_vec3 ragged =
                    polar(gr_random_between(&random, 0.3f, 1.9f), 2.0f * GR_PI * (float)i / (float)count);
                gr_push(*state, &points,
                        gr_add(corner, count == 4 ? gr_scale(square[cell % 2 ? i : 3 - i], scale)
                                                  : gr_add(square[2], ragged)));
            }
            gr_push(*state, &sizes, count);
        }
        check_cover(*state, points.items, sizes.items, sizes.count);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {arena_test(discs_stars_combs_and_spirals),
                                       arena_test(walls_with_windows_and_plates_with_ragged_holes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
