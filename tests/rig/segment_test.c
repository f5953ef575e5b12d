// Families and patches.
#include "rig/segment/segment.h"
#include "tests/support/test.h"

static void families_part_at_a_gap_in_any_trait(void **state) {
    gr_traits things[] = {
        {0, 12, 1.0f, {0.0f}, 0.1f}, {1, 14, 1.0f, {0.0f}, 0.1f},       {2, 12, 1.05f, {0.05f}, 0.1f},
        {3, 12, 2.0f, {0.0f}, 0.1f}, {4, 12, 1.0f, {0.0f, 1.0f}, 0.1f}, {5, 12, 1.12f, {0.12f}, 0.1f},
    };
    gr_families families = gr_find_families(*state, things, GR_COUNT(things), 1.1f);
    assert_int_equal(families.count, 4);
    uint32_t members = 0;
    for (uint32_t i = 0; i < families.items[0].count; i++) {
        members |= 1u << families.items[0].members[i].item;
    }
    assert_int_equal(members, 1u << 0 | 1u << 2 | 1u << 5);
    assert_int_equal(gr_find_families(*state, things, 0, 1.1f).count, 0);
}

static void patches_are_the_connected_runs_of_what_is_chosen(void **state) {
    enum { TRIANGLES = 8 };
    gr_vec3 points[TRIANGLES + 2];
    gr_soup_triangle strip[TRIANGLES];
    for (uint32_t i = 0; i < TRIANGLES + 2; i++) {
        points[i] = gr_v3((float)i, (float)(i % 2), 0.0f);
    }
    for (uint32_t i = 0; i < TRIANGLES; i++) {
        strip[i] = (gr_soup_triangle){{i, i + 1, i + 2}, .index = i};
    }
    gr_soup soup = {points, strip, TRIANGLES + 2, TRIANGLES, .size = TRIANGLES};
    gr_pieces pieces = gr_find_pieces(*state, &soup);
    assert_int_equal(pieces.count, 1);

    uint32_t chosen[] = {0, 1, 5, 6, 7};
    gr_patches patches = gr_find_patches(*state, &pieces, 0, (gr_triangle_list){chosen, .count = 5});
    assert_int_equal(patches.count, 2);
    assert_int_equal(patches.items[0].count, 2);
    assert_int_equal(patches.items[1].count, 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(families_part_at_a_gap_in_any_trait),
        arena_test(patches_are_the_connected_runs_of_what_is_chosen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
