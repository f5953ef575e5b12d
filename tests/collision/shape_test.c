// Bounds, mass and validation of shapes, and the building of mesh trees.
#include "tests/support/shapes.h"
#include "tests/support/test.h"

#include "asset/shapes.h"
#include "collision/pairs/manifold.h"
#include "collision/queries/queries.h"
#include "geometry/collider.h"

static float hills(float x, float z) { return 2.0f * gr_sin(0.05f * x) * gr_cos(0.04f * z); }

// Counts sample points as unit masses, in each child that holds them.
static void add_samples(const gr_shape *shape, gr_transform at, gr_vec3 about, gr_mass *sum) {
    enum { SIDE = 32 };
    if (shape->type == GR_SHAPE_COMPOUND) {
        for (uint32_t i = 0; i < shape->compound->child_count; i++) {
            add_samples(&shape->compound->children[i].shape, shape->compound->children[i].transform, about,
                        sum);
        }
        return;
    }
    gr_aabb box = gr_shape_aabb(shape, at);
    gr_vec3 cell = gr_scale(gr_aabb_size(box), 1.0f / SIDE);
    gr_shape dot = sphere_shape(0.0f);
    gr_random jitter = {1};
    for (int i = 0; i < SIDE * SIDE * SIDE; i++) {
        const int place[3] = {i % SIDE, i / SIDE % SIDE, i / SIDE / SIDE};
        gr_vec3 steps = gr_add(gr_v3((float)place[0], (float)place[1], (float)place[2]),
                               gr_abs(gr_random_point(&jitter, 1.0f)));
        gr_transform sample = {gr_add(box.min, gr_mul(steps, cell)), gr_quat_identity()};
        if (gr_shapes_overlap(&dot, &sample, shape, &at)) {
            gr_vec3 p = gr_sub(sample.position, about);
            gr_mat3 outer = gr_mat3_columns(gr_scale(p, -p.x), gr_scale(p, -p.y), gr_scale(p, -p.z));
            float volume = cell.x * cell.y * cell.z;
            sum->mass += volume;
            sum->center = gr_add_scaled(sum->center, p, volume);
            sum->inertia = gr_mat3_add(
                sum->inertia,
                gr_mat3_scale(gr_mat3_add(outer, gr_mat3_diagonal(gr_splat(gr_dot(p, p)))), volume));
        }
    }
}

static void mass_agrees_with_sampling(void **state) {
    gr_random random = {1};
    for (uint32_t trial = 0; trial < 10; trial++) {
        gr_shape shape = random_shape(*state, &random, (gr_shape_type)(GR_SHAPE_SPHERE + trial % 5));
        gr_mass mass = gr_shape_mass(&shape, 1.0f);
        gr_mass sum = {0};
        add_samples(&shape, gr_transform_identity(), mass.center, &sum);
        float tolerance = 0.02f * (sum.inertia.x.x + sum.inertia.y.y + sum.inertia.z.z);
        assert_near(mass.mass / sum.mass, 1.0, 0.02);
        assert_near3(gr_scale(sum.center, 1.0f / sum.mass), gr_splat(0.0f), 0.005);
        assert_near3(mass.inertia.x, sum.inertia.x, tolerance);
        assert_near3(mass.inertia.y, sum.inertia.y, tolerance);
        assert_near3(mass.inertia.z, sum.inertia.z, tolerance);
    }
    gr_shape ball = sphere_shape(2.0f);
    gr_mass mass = gr_shape_mass(&ball, 3.0f);
    assert_near(mass.mass, 32.0f * GR_PI, 1e-4);
    assert_near(mass.inertia.y.y, 0.4f * mass.mass * 4.0f, 1e-3);
}

static void bounds_are_tight(void **state) {
    gr_random random = {2};
    gr_shape wall = box_shape(gr_splat(5.0f));
    for (uint32_t trial = 0; trial < 100; trial++) {
        gr_shape shape = random_shape(*state, &random, (gr_shape_type)(GR_SHAPE_SPHERE + trial % 5));
        gr_transform at = random_transform(&random, 1.0f);
        gr_transform beside = {{gr_shape_aabb(&shape, at).max.x + 5.0f, 0.0f, 0.0f}, gr_quat_identity()};
        assert_near(brute_separation(&shape, at, &wall, beside), 0.0, 1e-5);
        gr_sphere inner = gr_shape_inner_sphere(&shape);
        assert_between(brute_point_distance(&shape, gr_transform_identity(), inner.center), -1.0,
                       1e-5f - inner.radius);
        gr_sphere outer = {inner.center, gr_shape_reach(&shape, inner.center)};
        gr_vec3 outside = gr_add_scaled(outer.center, gr_random_direction(&random), outer.radius);
        assert_between(brute_point_distance(&shape, gr_transform_identity(), outside), -1e-5, 2.0);
    }
}

static void a_large_tree_keeps_every_triangle_in_three_megabytes(void **state) {
    grid_mesh grid = make_grid(*state, 256, 2.0f, hills);
    uint32_t *tags = gr_new(*state, uint32_t, grid.triangle_count);
    for (uint32_t i = 0; i < grid.triangle_count; i++) {
        tags[i] = i;
    }
    gr_shape shape = {.type = GR_SHAPE_MESH,
                      .mesh = gr_build_mesh_tree(*state, grid.vertices, grid.vertex_count, grid.indices, tags,
                                                 grid.triangle_count)};
    const gr_mesh_tree *tree = shape.mesh;
    assert_ok(validate_whole_shape(&shape));
    assert_int_equal(tree->triangle_count, grid.triangle_count);
    for (uint32_t i = 0; i < tree->triangle_count; i++) {
        gr_vec3 corners[3];
        surface_triangle(&shape, i, corners);
        assert_int_equal(tags[tree->tags[i]]++, tree->tags[i]);
        for (uint32_t k = 0; k < 3; k++) {
            assert_near3(corners[k], grid.vertices[grid.indices[3 * tree->tags[i] + k]], 0.0);
        }
    }
    assert_in_range(tree->vertex_count * sizeof *tree->vertices + tree->node_count * sizeof *tree->nodes +
                        tree->triangle_count * (sizeof *tree->triangles + sizeof *tree->bends),
                    1, 3000000);
}

static void awkward_meshes_make_valid_trees(void **state) {
    enum { COUNT = 3000 };
    gr_vec3 *vertices = gr_new(*state, gr_vec3, 3 * COUNT);
    uint32_t *indices = gr_new(*state, uint32_t, 3 * COUNT);
    for (uint32_t i = 0; i < 3 * COUNT; i++) {
        indices[i] = i;
    }
    assert_null(gr_build_mesh_tree(*state, vertices, 3 * COUNT, indices, NULL, COUNT));

    // All in one place; then each a little larger than the last, over eleven powers of ten.
    const float growths[] = {1.0f, 1.0085f};
    for (size_t g = 0; g < GR_COUNT(growths); g++) {
        float size = 1e-5f;
        for (uint32_t i = 0; i < 3 * COUNT; i++) {
            size *= i % 3 == 0 ? growths[g] : 1.0f;
            vertices[i] = gr_v3(size, size * (float)(i % 3 == 1), size * (float)(i % 3 == 2));
        }
        for (uint32_t count = 1; count <= COUNT; count += count == 1 ? COUNT - 1 : COUNT) {
            const gr_mesh_tree *tree = gr_build_mesh_tree(*state, vertices, 3 * COUNT, indices, NULL, count);
            assert_ok(gr_validate_mesh_tree(tree, NULL));
            assert_int_equal(tree->triangle_count, count);
        }
    }
}

// Flips each bit of an array in turn. Whatever passes validation must then be safe to use.
static uint32_t count_refusals(const gr_shape *shape, const void *array, size_t size) {
    uint8_t *bytes; // the arena's memory is not really constant
    memcpy((void *)&bytes, (const void *)&array, sizeof bytes);
    gr_shape probes[] = {box_shape(gr_splat(0.3f)), sphere_shape(0.3f), *shape};
    gr_transform origin = gr_transform_identity();
    gr_random random = {3};
    uint32_t refusals = 0;
    for (size_t bit = 0; bit < 8 * size; bit++) {
        bytes[bit / 8] ^= (uint8_t)(1u << bit % 8);
        if (validate_whole_shape(shape) == GR_OK) {
            gr_manifold manifolds[GR_MAX_MANIFOLDS];
            gr_transform at = random_transform(&random, 0.5f);
            gr_collide(shape, &origin, &probes[bit % 3], &at, 0.02f, &(gr_pair_cache){0}, manifolds);
            gr_shape_sweep(&probes[bit % 2], &at, at.position, 1.0f, shape, &origin, &(gr_shape_hit){0});
            gr_shape_cast_ray(shape, &origin, &(gr_shape_ray){at.position, gr_neg(at.position), 2.0f, false},
                              &(gr_shape_hit){0});
        } else {
            refusals++;
        }
        bytes[bit / 8] ^= (uint8_t)(1u << bit % 8);
    }
    return refusals;
}

static void damaged_shapes_are_refused_or_harmless(void **state) {
    gr_random random = {4};
    gr_shape shape = random_shape(*state, &random, GR_SHAPE_HULL);
    const gr_hull *hull = shape.hull;
    size_t size = hull->edge_count * sizeof *hull->edges;
    assert_ok(validate_whole_shape(&shape));
    assert_int_equal(count_refusals(&shape, hull->edges, size), 8 * size);
    assert_true(count_refusals(&shape, hull->face_edges, hull->face_count * sizeof *hull->face_edges) > 0);
    assert_true(count_refusals(&shape, hull->vertices, hull->vertex_count * sizeof *hull->vertices) > 0);
    assert_true(count_refusals(&shape, hull->planes, hull->face_count * sizeof *hull->planes) > 0);

    shape = random_shape(*state, &random, GR_SHAPE_MESH);
    const gr_mesh_tree *tree = shape.mesh;
    assert_int_equal(count_refusals(&shape, tree->nodes, tree->node_count * sizeof *tree->nodes),
                     tree->node_count * 4 * 32);
    assert_true(count_refusals(&shape, tree->triangles, tree->triangle_count * sizeof *tree->triangles) > 0);
    assert_true(count_refusals(&shape, &tree->cell, sizeof tree->cell) > 0);
    assert_int_equal(count_refusals(&shape, tree->bends, tree->triangle_count * sizeof *tree->bends), 0);

    shape = random_shape(*state, &random, GR_SHAPE_HEIGHTFIELD);
    assert_ok(validate_whole_shape(&shape));
    assert_true(count_refusals(&shape, &shape.heightfield->scale, sizeof(gr_vec3)) > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(mass_agrees_with_sampling),
        arena_test(bounds_are_tight),
        arena_test(a_large_tree_keeps_every_triangle_in_three_megabytes),
        arena_test(awkward_meshes_make_valid_trees),
        arena_test(damaged_shapes_are_refused_or_harmless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
