// The generator keeps the promises that other tests rest on.
#include "tank.h"
#include "tests/support/test.h"

static void it_makes_about_as_many_triangles_as_asked(void **state) {
    static const uint32_t counts[] = {50000, 130000};
    for (size_t i = 0; i < GR_COUNT(counts); i++) {
        tank_plan plan = tank_seeded_plan(TANK_LINKS, i);
        plan.triangles = counts[i];
        gr_model model = tank_make(*state, plan).model;
        uint32_t made = 0;
        for (uint32_t mesh = 0; mesh < model.mesh_count; mesh++) {
            made += model.meshes[mesh].triangle_count;
        }
        assert_int_equal(made, model.triangle_count);
        assert_near(made, counts[i], 0.02 * counts[i]);
    }
}

static void every_kind_stands_on_the_ground(void **state) {
    for (tank_kind kind = 0; kind < TANK_KIND_COUNT; kind++) {
        tank made = tank_make(*state, tank_seeded_plan(kind, 3));
        float lowest = FLT_MAX;
        for (uint32_t i = 0; i < made.model.mesh_count; i++) {
            const gr_mesh *mesh = &made.model.meshes[i];
            for (uint32_t v = 0;
                 made.model.lods[0].parts[i].node == made.tracks[0].node && v < mesh->vertex_count; v++) {
                lowest = gr_min(lowest, mesh->positions[v].y);
            }
        }
        assert_near(lowest, 0.0, kind == TANK_BOTTOMLESS ? 0.1 : 0.02);
    }
}

static void the_gun_hangs_from_the_turret(void **state) {
    gr_model model = tank_make(*state, tank_sample_plan()).model;
    const gr_node *gun = &model.nodes[model.node_count - 1];
    assert_string_equal(gun->name, "gun");
    assert_string_equal(model.nodes[gun->parent].name, "turret");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(it_makes_about_as_many_triangles_as_asked),
        arena_test(every_kind_stands_on_the_ground),
        arena_test(the_gun_hangs_from_the_turret),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
