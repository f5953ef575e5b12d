// Triangulation, normals, tangents, simplification and shapes as meshes.
#include "geometry/bounds/bounds.h"
#include "geometry/collider.h"
#include "geometry/mesh/mesh.h"
#include "geometry/mesh/mesh_edit.h"
#include "tests/support/random.h"
#include "tests/support/test.h"

// Triangles that all face along `normal` and add up to the polygon's area cannot overlap or stick out.
static void check_triangulation(gr_arena *arena, gr_vec3 *points, uint32_t count, gr_vec3 normal) {
    uint32_t *corners = gr_new(arena, uint32_t, count);
    float area = 0.0f;
    for (uint32_t i = 0; i < count; i++) {
        corners[i] = i;
        area += gr_dot(gr_cross(points[i], points[(i + 1) % count]), normal);
    }
    gr_mesh mesh = {.positions = points, .indices = gr_new(arena, uint32_t, 3 * (size_t)(count - 2))};
    gr_triangulate_polygon(arena, points, corners, count, mesh.indices);
    float covered = 0.0f;
    for (uint32_t t = 0; t < count - 2; t++) {
        covered += gr_length(gr_triangle_cross(&mesh, t));
        assert_true(gr_dot(gr_triangle_cross(&mesh, t), normal) > -1e-5f);
    }
    assert_near(covered, area, 1e-4f * area);
}

static void concave_polygons_are_covered_exactly(void **state) {
    gr_random random = {1};
    for (int trial = 0; trial < 500; trial++) {
        gr_vec3 points[60];
        uint32_t count = 4 + gr_random_below(&random, GR_COUNT(points) - 4);
        gr_quat turn = gr_random_rotation(&random);
        for (uint32_t i = 0; i < count; i++) {
            float angle = 2.0f * GR_PI * ((float)i + gr_random_between(&random, 0.0f, 0.9f)) / (float)count;
            gr_vec3 spoke = gr_v3(gr_cos(angle), gr_sin(angle), 0.0f);
            points[i] = gr_rotate(turn, gr_scale(spoke, gr_random_between(&random, 0.1f, 1.0f)));
        }
        check_triangulation(*state, points, count, gr_rotate(turn, gr_v3(0.0f, 0.0f, 1.0f)));
    }
}

static void a_polygon_may_reach_round_a_hole(void **state) {
    const gr_vec3 frame[] = {{0, 0, 0}, {2, 0, 0}, {4, 0, 0}, {4, 4, 0}, {0, 4, 0}, {0, 0, 0},
                             {1, 1, 0}, {1, 3, 0}, {3, 3, 0}, {3, 1, 0}, {1, 1, 0}};
    for (size_t start = 0; start < GR_COUNT(frame); start++) {
        gr_vec3 points[GR_COUNT(frame)];
        for (size_t i = 0; i < GR_COUNT(frame); i++) {
            points[i] = frame[(start + i) % GR_COUNT(frame)];
        }
        check_triangulation(*state, points, GR_COUNT(frame), gr_v3(0.0f, 0.0f, 1.0f));
    }
}

static gr_mesh box_mesh(gr_arena *arena, gr_vec3 center, gr_vec3 half_extents) {
    return gr_tessellate_shape(
        arena, &(gr_shape){.type = GR_SHAPE_BOX, .box = {center, half_extents, gr_quat_identity()}});
}

static gr_mesh ball_mesh(gr_arena *arena) {
    return gr_tessellate_shape(arena, &(gr_shape){.type = GR_SHAPE_SPHERE, .sphere.radius = 1.0f});
}

static float volume_of(const gr_mesh *mesh) {
    float volume = 0.0f;
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        volume += gr_dot(mesh->positions[mesh->indices[3 * (size_t)t]], gr_triangle_cross(mesh, t)) / 6.0f;
    }
    return volume;
}

static void boxes_are_sharp_and_balls_are_smooth(void **state) {
    gr_mesh box = box_mesh(*state, gr_splat(0.0f), gr_v3(1.0f, 2.0f, 3.0f));
    assert_int_equal(box.vertex_count, 24);
    assert_near(volume_of(&box), 48.0, 1e-4);
    gr_mesh ball = ball_mesh(*state);
    assert_between(volume_of(&ball), 4.0, 4.19);
    for (uint32_t i = 0; i < ball.vertex_count; i++) {
        assert_near3(ball.normals[i], ball.positions[i], 0.05);
    }
}

static void a_fitted_capsule_is_the_capsule(void **state) {
    gr_shape shape = {.type = GR_SHAPE_CAPSULE, .capsule = {{-2, 0, 0}, {2, 0, 0}, 0.5f}};
    gr_mesh mesh = gr_tessellate_shape(*state, &shape);
    assert_near(volume_of(&mesh), 3.665, 0.07);
    gr_obb box = {.half_extents = {2.5f, 0.5f, 0.5f}, .rotation = gr_quat_identity()};
    gr_capsule fitted = gr_fit_capsule(box, mesh.positions, mesh.vertex_count);
    assert_near(fitted.radius, 0.5, 1e-4);
    assert_near3(fitted.a, shape.capsule.a, 1e-3);
    assert_near3(fitted.b, shape.capsule.b, 1e-3);
}

// Two triangles face +Z. The image is upright on both, and mirrored on the left one.
static void tangents_follow_u_and_split_at_a_mirror(void **state) {
    gr_vec3 positions[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {-1, 0, 0}};
    gr_vec3 normals[] = {{0, 0, 1}, {0, 0, 1}, {0, 0, 1}, {0, 0, 1}};
    gr_vec2 uvs[] = {{0, 1}, {1, 1}, {0, 0}, {1, 1}};
    uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    gr_mesh flat = {.positions = positions,
                    .normals = normals,
                    .uvs = {uvs},
                    .indices = indices,
                    .vertex_count = 4,
                    .triangle_count = 2};
    gr_mesh mesh = gr_with_tangents(*state, &flat, 0);
    assert_int_equal(mesh.vertex_count, 6);
    for (int corner = 0; corner < 6; corner++) {
        gr_vec4 t = mesh.tangents[mesh.indices[corner]];
        gr_vec3 tangent = gr_v3(t.x, t.y, t.z);
        assert_near3(tangent, gr_v3(corner < 3 ? 1.0f : -1.0f, 0.0f, 0.0f), 1e-6);
        assert_near3(gr_scale(gr_cross(normals[0], tangent), t.w), gr_v3(0.0f, 1.0f, 0.0f), 1e-6);
    }
}

static void simplifying_keeps_to_its_ratio_or_its_error(void **state) {
    gr_mesh ball = ball_mesh(*state);
    gr_mesh simpler;
    assert_true(gr_simplify_meshes(*state, &ball, 1, 0.25f, FLT_MAX, &simpler));
    assert_between(simpler.triangle_count, 0.2 * ball.triangle_count, 0.25 * ball.triangle_count);
    assert_between(volume_of(&simpler), 3.4, 4.19);
    assert_false(gr_simplify_meshes(*state, &ball, 1, 0.25f, 1e-4f, &simpler));
}

static void simplifying_keeps_a_barrel_that_is_thinner_than_its_error(void **state) {
    gr_mesh ball = ball_mesh(*state);
    gr_mesh barrel = box_mesh(*state, gr_v3(0, 0, -3), gr_v3(0.06f, 0.06f, 2));
    gr_joined_surface both = {.arena = *state};
    gr_add_to_surface(&both, &ball, gr_transform_identity(), 0);
    gr_add_to_surface(&both, &barrel, gr_transform_identity(), 0);
    gr_mesh turret = {.positions = both.positions.items,
                      .vertex_count = both.positions.count,
                      .indices = both.indices.items,
                      .triangle_count = both.nodes.count};
    gr_mesh simpler;
    assert_true(gr_simplify_meshes(*state, &turret, 1, 0.02f, 0.2f, &simpler));
    assert_between(simpler.triangle_count, 12, 0.25 * turret.triangle_count);
    assert_between(gr_bounding_aabb(simpler.positions, simpler.vertex_count).min.z, -5.01, -4.9);
}

// Each triangle has a spot of an atlas to itself, so every edge is a seam and none can be collapsed.
static void a_mesh_that_is_all_seams_shrinks_without_smearing(void **state) {
    gr_mesh ball = gr_tessellate_shape(*state, &(gr_shape){GR_SHAPE_SPHERE, .sphere.radius = 1});
    uint32_t corners = 3 * ball.triangle_count;
    gr_mesh soup = gr_gather_vertices(*state, &ball, ball.indices, corners);
    soup.indices = gr_new(*state, uint32_t, corners);
    soup.triangle_count = ball.triangle_count;
    soup.uvs[0] = gr_new(*state, gr_vec2, corners);
    for (uint32_t i = 0; i < corners; i++) {
        soup.indices[i] = i;
        soup.uvs[0][i] = gr_v2((float)(i - i % 3), 0);
    }
    gr_mesh simpler;
    assert_true(gr_simplify_meshes(*state, &soup, 1, 0.5f, FLT_MAX, &simpler));
    assert_between(simpler.triangle_count, 0.25 * ball.triangle_count, 0.9 * ball.triangle_count);
    for (uint32_t i = 0; i < 3 * simpler.triangle_count; i++) {
        assert_true(simpler.uvs[0][simpler.indices[i]].x == simpler.uvs[0][simpler.indices[i - i % 3]].x);
        assert_between(gr_length(simpler.positions[simpler.indices[i]]), 0.95, 1.001);
    }
}

static void a_rough_decomposition_takes_a_gun_off_its_hull(void **state) {
    gr_joined_surface surface = {.arena = *state};
    gr_mesh hull = box_mesh(*state, gr_splat(0.0f), gr_v3(1.5f, 0.5f, 2.0f));
    gr_mesh gun = box_mesh(*state, gr_v3(0.0f, 0.3f, -3.9f), gr_v3(0.1f, 0.1f, 2.0f));
    gr_add_to_surface(&surface, &hull, gr_transform_identity(), 0);
    gr_add_to_surface(&surface, &gun, gr_transform_identity(), 1);
    gr_decomposition found = gr_decompose(*state, &surface, (gr_decomposition_goal){0.2f, 4, 24, true});
    assert_int_equal(found.count, 2);
    assert_int_equal(found.hulls[0].node + found.hulls[1].node, 1);
    assert_between(found.hulls[0].hull->volume + found.hulls[1].hull->volume, 12.15, 13.5);
}

int main(void) {
    const struct CMUnitTest tests[] = {arena_test(concave_polygons_are_covered_exactly),
                                       arena_test(a_polygon_may_reach_round_a_hole),
                                       arena_test(boxes_are_sharp_and_balls_are_smooth),
                                       arena_test(a_fitted_capsule_is_the_capsule),
                                       arena_test(tangents_follow_u_and_split_at_a_mirror),
                                       arena_test(simplifying_keeps_to_its_ratio_or_its_error),
                                       arena_test(simplifying_keeps_a_barrel_that_is_thinner_than_its_error),
                                       arena_test(a_mesh_that_is_all_seams_shrinks_without_smearing),
                                       arena_test(a_rough_decomposition_takes_a_gun_off_its_hull)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
