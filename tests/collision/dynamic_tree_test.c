// The dynamic tree against a plain list of boxes.
#include "collision/trees/dynamic_tree.h"

#include "tests/support/random.h"
#include "tests/support/test.h"

enum { ITEMS = 500 };

static bool count_visit(void *visits, uint32_t item) {
    ((uint32_t *)visits)[item]++;
    return true;
}

static void count_pair(void *visits, uint32_t a, uint32_t b) {
    count_visit(visits, a);
    count_visit(visits, b);
}

static void check_pairs(const gr_dynamic_tree *tree, const gr_aabb *boxes, const bool *present) {
    uint32_t visits[ITEMS] = {0};
    gr_dynamic_tree_pairs(tree, 0, tree->nodes.count, count_pair, visits);
    for (uint32_t i = 0; i < ITEMS; i++) {
        uint32_t partners = 0;
        for (uint32_t j = 0; j < ITEMS; j++) {
            partners += i != j && present[i] && present[j] && gr_aabb_overlaps(boxes[i], boxes[j]);
        }
        assert_int_equal(visits[i], partners);
    }
}

static gr_aabb random_box(gr_random *random, gr_vec3 near, float reach) {
    gr_vec3 center = gr_add(near, gr_random_point(random, reach));
    return gr_aabb_around(center, gr_abs(gr_random_point(random, 2.0f)));
}

static void check_against_list(int changes_per_search) {
    gr_dynamic_tree tree = {0};
    gr_random random = {3};
    gr_aabb boxes[ITEMS];
    bool present[ITEMS] = {false};
    for (int change = 0; change < 30000; change++) {
        uint32_t item = gr_random_below(&random, ITEMS);
        bool emptying = change / 5000 % 2;
        if (!present[item] && !emptying) {
            assert_true(gr_dynamic_tree_reserve(NULL, &tree, item));
            boxes[item] = random_box(&random, gr_splat(0.0f), change % 3 ? 20.0f : 0.0f);
            boxes[item] = gr_aabb_grow(boxes[item], item % 100 ? 0.0f : 300.0f);
            gr_dynamic_tree_insert(&tree, item, boxes[item]);
            present[item] = true;
        } else if (present[item] && (emptying || change % 5 == 0)) {
            gr_dynamic_tree_remove(&tree, item);
            present[item] = false;
        } else if (present[item]) {
            boxes[item] = random_box(&random, gr_aabb_center(boxes[item]), change % 7 ? 0.5f : 10.0f);
            gr_dynamic_tree_move(&tree, item, boxes[item]);
        }
        assert_true(tree.nodes.count <= tree.nodes.capacity);
        if (change % changes_per_search == 0) {
            uint32_t visits[ITEMS] = {0};
            gr_aabb query = gr_aabb_grow(random_box(&random, gr_splat(0.0f), 15.0f), 3.0f);
            assert_true(gr_dynamic_tree_overlap(&tree, query, count_visit, visits));
            for (uint32_t i = 0; i < ITEMS; i++) {
                assert_int_equal(visits[i], present[i] && gr_aabb_overlaps(query, boxes[i]));
            }
        }
        if (change % 2100 == 0) {
            check_pairs(&tree, boxes, present);
        }
    }
    gr_release_dynamic_tree(NULL, &tree);
}

static void finds_exactly_what_overlaps(void **state) {
    (void)state;
    const int intervals[] = {3, 20, 700};
    for (size_t i = 0; i < GR_COUNT(intervals); i++) {
        check_against_list(intervals[i]);
    }
}

// A tree that never rebalanced would be a list by now, and its search would overflow the stack.
static void stays_shallow_when_filled_in_order(void **state) {
    enum { COUNT = 100000 };
    gr_dynamic_tree tree = {0};
    for (uint32_t i = 0; i < COUNT; i++) {
        assert_true(gr_dynamic_tree_reserve(NULL, &tree, i));
        gr_dynamic_tree_insert(&tree, i, gr_aabb_around(gr_v3((float)i, 0.0f, 0.0f), gr_splat(0.25f)));
        gr_dynamic_tree_settle(&tree);
    }
    uint32_t *visits = gr_new(*state, uint32_t, COUNT);
    gr_aabb start = gr_aabb_around(gr_v3(COUNT - 10.5f, 0.0f, 0.0f), gr_splat(0.0f));
    assert_true(
        gr_dynamic_tree_sweep(&tree, start, gr_v3(8.0f, 0.0f, 0.0f), &(float){0.5f}, count_visit, visits));
    for (uint32_t i = 0; i < COUNT; i++) {
        assert_int_equal(visits[i], i >= COUNT - 10 && i < COUNT - 6);
    }
    gr_release_dynamic_tree(NULL, &tree);
}

static gr_aabb listed_box(const void *boxes, uint32_t item) { return ((const gr_aabb *)boxes)[item]; }

// Some items are giants, some lie far away, and some coincide.
static void many_items_move_at_once(void **state) {
    enum { COUNT = 20000 };
    gr_dynamic_tree tree = {0};
    gr_random random = {4};
    gr_aabb *boxes = gr_new(*state, gr_aabb, COUNT);
    uint32_t *items = gr_new(*state, uint32_t, COUNT);
    uint32_t *visits = gr_new(*state, uint32_t, COUNT);
    for (uint32_t i = 0; i < COUNT; i++) {
        boxes[i] = i % 10 == 9 ? boxes[0] : random_box(&random, gr_splat(0.0f), i % 500 == 1 ? 1e5f : 50.0f);
        boxes[i] = gr_aabb_grow(boxes[i], i % 3000 == 2 ? 1e5f : 0.0f);
        assert_true(gr_dynamic_tree_reserve(NULL, &tree, i));
        gr_dynamic_tree_insert(&tree, i, boxes[i]);
    }
    for (uint32_t round = 0; round < 24; round++) {
        uint32_t count = 0;
        for (uint32_t i = round; i < COUNT; i += round % 3 ? 2 : 100) {
            gr_vec3 way = gr_random_point(&random, round % 2 ? 20.0f : 0.1f);
            boxes[i] = gr_aabb_between(gr_add(boxes[i].min, way), gr_add(boxes[i].max, way));
            items[count++] = i;
        }
        gr_dynamic_tree_move_many(&tree, items, count, listed_box, boxes);
        gr_aabb query = gr_aabb_grow(random_box(&random, gr_splat(0.0f), 30.0f), 15.0f);
        memset(visits, 0, COUNT * sizeof *visits);
        assert_true(gr_dynamic_tree_overlap(&tree, query, count_visit, visits));
        for (uint32_t i = 0; i < COUNT; i++) {
            assert_int_equal(visits[i], gr_aabb_overlaps(query, boxes[i]));
        }
    }
    gr_release_dynamic_tree(NULL, &tree);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_exactly_what_overlaps),
        arena_test(many_items_move_at_once),
        arena_test(stays_shallow_when_filled_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
