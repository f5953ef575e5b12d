// Scaled and posed copies of shapes, against shapes that were built at that scale and in that pose.
#include "asset/shapes.h"
#include "collision/pairs/manifold.h"
#include "collision/queries/queries.h"
#include "geometry/collider.h"
#include "tests/support/shapes.h"
#include "tests/support/test.h"
#include "world/shape_copy.h"

static const gr_vec3 scales[] = {{2, 2, 2},    {-1, 1, 1},       {-0.5f, -0.5f, 0.5f},
                                 {1, 2, 0.5f}, {1.5f, -0.7f, 1}, {-1, -2, -3}};

static gr_shape copy_of(gr_arena *arena, const gr_copy_plan *plan, const gr_transform *motions) {
    void *block = gr_arena_allocate(arena, gr_shape_copy_size(plan) + 1, 1);
    gr_shape copy = gr_copy_shape(plan, block);
    if (motions) {
        gr_pose_shape_copy(plan, block, motions, gr_splat(1.0f));
    }
    return copy;
}

static void solids_are_valid_and_reach_as_far_as_they_should(void **state) {
    const gr_transform rest = gr_transform_identity();
    gr_random random = {1};
    for (uint32_t i = 0; i < 20 * GR_COUNT(scales); i++) {
        gr_vec3 scale = scales[i % GR_COUNT(scales)];
        gr_shape shape = random_shape(*state, &random, GR_SHAPE_SPHERE + i / GR_COUNT(scales) % 5);
        gr_shape copy = copy_of(*state, &(gr_copy_plan){&shape, scale, NULL}, NULL);
        assert_ok(validate_whole_shape(&copy));
        // A stretched ball is a polyhedron.
        float slack =
            gr_stretches(scale) && shape.type != GR_SHAPE_BOX && shape.type != GR_SHAPE_HULL ? 0.05f : 1e-4f;
        gr_aabb wanted = gr_scale_aabb(gr_shape_aabb(&shape, rest), scale);
        assert_near3(gr_shape_aabb(&copy, rest).min, wanted.min, slack * gr_largest(gr_abs(scale)));
        assert_near3(gr_shape_aabb(&copy, rest).max, wanted.max, slack * gr_largest(gr_abs(scale)));

        gr_mass measured = gr_shape_mass(&copy, 1.0f);
        gr_mass scaled = gr_scale_mass(gr_shape_mass(&shape, 1.0f), scale);
        float size = scaled.inertia.x.x + scaled.inertia.y.y + scaled.inertia.z.z;
        assert_near(measured.mass, scaled.mass, slack * scaled.mass);
        assert_near3(measured.center, scaled.center, slack);
        assert_near3(measured.inertia.x, scaled.inertia.x, slack * size);
        assert_near3(measured.inertia.y, scaled.inertia.y, slack * size);
    }
}

static float hills(float x, float z) { return 0.3f * gr_sin(2.0f * x) * gr_cos(1.5f * z); }

// Two patches of hills, of which the second is on a joint. `baked` is both, built where they end up.
static gr_shape posed_hills(gr_arena *arena, gr_vec3 scale, gr_transform motion, gr_shape *baked) {
    static gr_node nodes[] = {{.parent = GR_NONE}, {.parent = 0}};
    static gr_joint joint = {.node = 1};
    static const gr_model model = {.nodes = nodes, .node_count = 2, .joints = &joint, .joint_count = 1};
    grid_mesh grid = make_grid(arena, 8, 0.4f, hills);
    grid_mesh both = {gr_new(arena, gr_vec3, 2 * grid.vertex_count),
                      gr_new(arena, uint32_t, 6 * grid.triangle_count), 2 * grid.vertex_count,
                      2 * grid.triangle_count};
    uint32_t *tags = gr_new(arena, uint32_t, both.triangle_count);
    for (uint32_t i = 0; i < both.vertex_count; i++) {
        both.vertices[i] = gr_add(grid.vertices[i < grid.vertex_count ? i : i - grid.vertex_count],
                                  gr_v3(0, i < grid.vertex_count ? 0.0f : 0.1f, 0));
    }
    for (uint32_t i = 0; i < 3 * both.triangle_count; i++) {
        tags[i / 3] = i / 3 >= grid.triangle_count;
        both.indices[i] =
            grid.indices[i - tags[i / 3] * 3 * grid.triangle_count] + tags[i / 3] * grid.vertex_count;
    }
    gr_shape rest = {GR_SHAPE_MESH, .mesh = gr_build_mesh_tree(arena, both.vertices, both.vertex_count,
                                                               both.indices, tags, both.triangle_count)};
    for (uint32_t i = 0; i < both.vertex_count; i++) {
        both.vertices[i] = gr_mul(
            i < grid.vertex_count ? both.vertices[i] : gr_transform_point(motion, both.vertices[i]), scale);
    }
    for (uint32_t i = 0; gr_mirrors(scale) && i < both.triangle_count; i++) {
        GR_SWAP(uint32_t, both.indices[3 * i + 1], both.indices[3 * i + 2]);
    }
    *baked = grid_shape(arena, both);
    return copy_of(arena, &(gr_copy_plan){&rest, scale, &model},
                   (gr_transform[]){gr_transform_identity(), motion});
}

static float deepest(const gr_shape *surface, const gr_shape *solid, const gr_transform *at) {
    const gr_transform rest = gr_transform_identity();
    gr_manifold manifolds[GR_MAX_MANIFOLDS];
    uint32_t count = gr_collide(surface, &rest, solid, at, 0.02f, &(gr_pair_cache){0}, manifolds);
    float least = 1.0f;
    for (const gr_manifold *m = manifolds; m < manifolds + count; m++) {
        for (uint32_t i = 0; i < m->point_count; i++) {
            least = gr_min(least, m->points[i].separation);
        }
    }
    return least;
}

static void a_posed_mesh_answers_as_a_baked_one(void **state) {
    const gr_transform rest = gr_transform_identity();
    gr_random random = {2};
    uint32_t touches = 0;
    uint32_t alike = 0;
    for (const gr_vec3 *scale = scales; scale < scales + GR_COUNT(scales); scale++) {
        gr_shape baked;
        gr_shape posed = posed_hills(*state, *scale, random_transform(&random, 1.0f), &baked);
        assert_ok(gr_validate_shape_outline(&posed, NULL));
        for (uint32_t i = 0; i < 200; i++) {
            gr_shape solid = random_shape(*state, &random, GR_SHAPE_SPHERE + i % 4);
            gr_transform from = {gr_scale(gr_random_direction(&random), 9.0f), gr_random_rotation(&random)};
            gr_shape_ray ray = {from.position,
                                gr_sub(gr_random_point(&random, 1.0f), gr_scale(from.position, 2.0f)), 1.0f,
                                false};
            gr_shape_hit hits[2] = {0};
            assert_int_equal(gr_shape_cast_ray(&posed, &rest, &ray, &hits[0]),
                             gr_shape_cast_ray(&baked, &rest, &ray, &hits[1]));
            assert_near3(hits[0].point, hits[1].point, 1e-3);
            bool met = gr_shape_sweep(&solid, &from, ray.translation, 1.0f, &baked, &rest, &hits[1]);
            assert_int_equal(gr_shape_sweep(&solid, &from, ray.translation, 1.0f, &posed, &rest, &hits[0]),
                             met);
            if (met) {
                assert_near(hits[0].touch, hits[1].touch, 1e-4);
                from.position = gr_add_scaled(from.position, ray.translation, hits[1].touch);
                touches++;
                alike += fabsf(deepest(&posed, &solid, &from) - deepest(&baked, &solid, &from)) < 2e-3f;
            }
        }
    }
    // Bends are stored coarsely, so the two may differ on whether a rim counts.
    assert_true(touches > 600 && alike > touches * 98 / 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(solids_are_valid_and_reach_as_far_as_they_should),
        arena_test(a_posed_mesh_answers_as_a_baked_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
