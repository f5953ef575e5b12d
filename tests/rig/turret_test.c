// Turrets and guns are found in generated tanks from their shape alone, and nothing is found where there is
// none.
#include "base/polygon.h"
#include "geometry/mesh/joined_surface.h"
#include "rig/turret/stages.h"
#include "tests/support/disguise.h"
#include "tests/support/rigging.h"
#include "tests/support/test.h"

#include "tank.h"

#include <stdio.h>

static const gr_joint *joint_named(const gr_model *model, const char *name) {
    for (uint32_t i = 0; i < model->joint_count; i++) {
        if (strcmp(model->joints[i].name, name) == 0) {
            return &model->joints[i];
        }
    }
    return NULL;
}

static bool is_beneath(const gr_model *model, uint32_t node, uint32_t top) {
    int32_t at = (int32_t)node;
    while (at != GR_NONE && at != (int32_t)top) {
        at = model->nodes[at].parent;
    }
    return at != GR_NONE;
}

typedef struct extent {
    gr_aabb box;
    float area;
    gr_vec3 gap; // zero if the surface is closed
} extent;

static extent measure(gr_arena *arena, const gr_model *model, uint32_t top) {
    gr_joined_surface surface = gr_join_parts(arena, model, GR_ROLES_BODY);
    extent sum = {.box = gr_aabb_empty()};
    for (uint32_t t = 0; t < surface.nodes.count; t++) {
        gr_vec3 corners[3] = {gr_surface_corner(&surface, t, 0), gr_surface_corner(&surface, t, 1),
                              gr_surface_corner(&surface, t, 2)};
        if (is_beneath(model, surface.nodes.items[t], top)) {
            sum.box = gr_aabb_union(sum.box, gr_triangle_box(corners));
            sum.area += gr_length(gr_triangle_area(corners));
            sum.gap = gr_add(sum.gap, gr_triangle_area(corners));
        }
    }
    return sum;
}

static tank make(gr_arena *arena, tank_turret style, uint64_t seed) {
    tank_plan plan = tank_seeded_plan(seed % 2 ? TANK_RIBBON : TANK_RELIEF, seed);
    plan.turret = style;
    return tank_make(arena, plan);
}

// As one nameless mesh, with its triangles in no order.
static test_rigged rig_merged(gr_arena *arena, const gr_model *model, gr_model *source) {
    *source =
        disguise_model(arena, model, &(test_disguise){"", gr_mat3_diagonal(gr_splat(1.0f)), true, true});
    test_rigged rigged = rig_in_test(arena, *source, NULL);
    assert_non_null(rigged.model.rig);
    find_joints_in_test(arena, &rigged);
    return rigged;
}

static void each_style_is_found_in_one_nameless_mesh(void **state) {
    for (int i = 0; i < 2 * TURRET_STYLES; i++) {
        tank_turret style = (tank_turret)(i / 2);
        printf("style %d, seed %d\n", style, i);
        tank made = make(*state, style, (uint64_t)i);
        gr_joint expected[2];
        uint32_t count = tank_joints(&made.model, expected);
        gr_model source;
        test_rigged rigged = rig_merged(*state, &made.model, &source);
        assert_int_equal(rigged.model.joint_count, count);
        bool turned = style == TURRET_TURNED || style == TURRET_TURNED_HOWITZER;
        bool cut = style == TURRET_WELDED || style == TURRET_WELDED_GUN || style == TURRET_T_JUNCTIONS ||
                   style == TURRET_TAPERED;
        for (const gr_joint *want = expected; want < expected + count; want++) {
            const gr_joint *found = joint_named(&rigged.model, want->name);
            assert_non_null(found);
            extent whole = measure(*state, &made.model, want->node);
            extent turning = measure(*state, &rigged.model, found->node);
            assert_between(turning.area / whole.area, 0.999, cut ? 1.4 : 1.001); // the caps add to it
            assert_between(gr_distance(turning.box.min, whole.box.min), 0.0, 1e-3);
            assert_between(gr_length(turning.gap) / turning.area, 0.0, 1e-3);
            gr_vec3 miss = gr_sub(found->pivot, want->pivot);
            assert_between(gr_length(gr_cross(miss, found->axis)), 0.0,
                           want == expected && count == 2 ? 0.02 : 0.15);
            assert_between(gr_dot(found->axis, want->axis), turned ? 0.87 : 0.9999, 1.0001);
        }
        gr_inspection seen = inspect_in_test(*state, &source, &rigged);
        for (uint32_t k = 0; k < seen.flaws.count; k++) {
            assert_string_not_equal(seen.flaws.items[k].check, "joint_sweep");
        }
    }
}

static void the_artists_nodes_and_origins_are_kept(void **state) {
    tank made = tank_make(*state, tank_sample_plan());
    gr_joint expected[2];
    tank_joints(&made.model, expected);
    test_rigged rigged = rig_in_test(*state, made.model, NULL);
    find_joints_in_test(*state, &rigged);
    assert_int_equal(rigged.model.node_count, made.model.node_count + 1);
    for (int i = 0; i < 2; i++) {
        assert_int_equal(rigged.model.joints[i].node, expected[i].node);
        gr_vec3 miss = gr_sub(rigged.model.joints[i].pivot, expected[i].pivot);
        assert_between(gr_length(gr_cross(miss, expected[i].axis)), 0.0, 0.001);
        assert_between(gr_length(miss), 0.0, 0.1); // the ring is that high
    }
    const gr_node *muzzle = &rigged.model.nodes[made.model.node_count];
    assert_string_equal(muzzle->name, "muzzle");
    assert_int_equal(muzzle->parent, expected[1].node);
    assert_between(gr_distance(muzzle->rest.position, gr_add(expected[1].pivot, gr_v3(0.0f, 0.0f, -3.8f))),
                   0.0, 0.005);
    assert_near(gr_rotate(muzzle->rest.rotation, gr_v3(0.0f, 0.0f, -1.0f)).z, -1.0, 1e-5);
}

static void the_gun_stops_where_it_meets_the_hull(void **state) {
    tank made = tank_make(*state, tank_sample_plan());
    test_rigged rigged = rig_in_test(*state, made.model, NULL);
    find_joints_in_test(*state, &rigged);
    float unhindered = joint_named(&rigged.model, "gun")->min;
    assert_between(unhindered / GR_DEGREE, -20.01, -14.0);

    // The same with the turret and gun sunk 0.2 m into the hull.
    made = tank_make(*state, tank_sample_plan());
    gr_joint joints[2];
    tank_joints(&made.model, joints);
    for (const gr_part *part = made.model.lods->parts;
         part < made.model.lods->parts + made.model.lods->part_count; part++) {
        const gr_mesh *mesh = &made.model.meshes[part->mesh];
        for (uint32_t i = 0; is_beneath(&made.model, part->node, joints[0].node) && i < mesh->vertex_count;
             i++) {
            mesh->positions[i].y -= 0.2f;
        }
    }
    rigged = rig_in_test(*state, made.model, NULL);
    find_joints_in_test(*state, &rigged);
    assert_between(joint_named(&rigged.model, "gun")->min / GR_DEGREE, -10.0, -2.0);
}

// A skinned model is one mesh, with the bones beside it.
static void the_bones_of_a_skeleton_become_the_joints(void **state) {
    tank made = make(*state, TURRET_HALVED, 0);
    gr_joint expected[2];
    tank_joints(&made.model, expected);
    gr_vec3 ring = gr_add(expected[0].pivot, gr_v3(0.0f, 0.0f, -0.2f));
    gr_vec3 trunnions = gr_add(expected[1].pivot, gr_v3(0.0f, 0.0f, 0.3f));
    gr_quat level = gr_quat_identity();
    gr_node nodes[] = {{"root", GR_NONE, gr_transform_identity()},
                       {"Body", 0, gr_transform_identity()},
                       {"Turret", 1, gr_transform_at(ring, level)},
                       {"Cannon", 2, gr_transform_at(trunnions, level)},
                       {"muzzle", 0, gr_transform_identity()}};
    gr_model skinned = disguise_model(*state, &made.model, &test_disguises[1]);
    skinned.nodes = nodes;
    skinned.node_count = GR_COUNT(nodes);
    test_rigged rigged = rig_in_test(*state, skinned, NULL);
    find_joints_in_test(*state, &rigged);
    assert_int_equal(rigged.model.node_count, GR_COUNT(nodes));
    for (uint32_t i = 1; i < GR_COUNT(nodes); i++) {
        assert_string_equal(rigged.model.nodes[i].name, nodes[i].name);
        assert_int_equal(rigged.model.nodes[i].parent, i - 1);
    }
    assert_int_equal(joint_named(&rigged.model, "turret")->node, 2);
    assert_between(gr_distance(joint_named(&rigged.model, "turret")->pivot, ring), 0.0, 0.01);
    assert_between(gr_distance(joint_named(&rigged.model, "gun")->pivot, trunnions), 0.0, 0.001);
    assert_near(measure(*state, &rigged.model, 3).area, measure(*state, &made.model, expected[1].node).area,
                0.001);
}

static void unarmed_vehicles_get_no_joints(void **state) {
    const tank_kind kinds[] = {TANK_HULL_ONLY, TANK_DOZER, TANK_HALF_TRACK};
    for (size_t i = 0; i < GR_COUNT(kinds); i++) {
        tank made = tank_make(*state, tank_seeded_plan(kinds[i], i));
        gr_model source;
        assert_int_equal(rig_merged(*state, &made.model, &source).model.joint_count, 0);
    }
}

static void move_parts(const gr_model *model, uint32_t top, gr_vec3 by) {
    for (gr_part *part = model->lods->parts; part < model->lods->parts + model->lods->part_count; part++) {
        part->transform.position =
            gr_add_scaled(part->transform.position, by, is_beneath(model, part->node, top));
    }
}

static void a_turret_may_stand_straight_on_the_tracks(void **state) {
    tank_plan plan = tank_sample_plan();
    plan.turret = TURRET_HALVED;
    tank made = tank_make(*state, plan);
    gr_joint joints[2];
    tank_joints(&made.model, joints);
    test_rigged rigged = rig_in_test(*state, made.model, NULL);
    gr_lod *level = rigged.model.lods;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < level->part_count; i++) {
        gr_part part = level->parts[kept] = level->parts[i];
        kept += part.role != GR_PART_BODY || is_beneath(&rigged.model, part.node, joints[0].node);
    }
    level->part_count = kept;
    move_parts(&rigged.model, joints[0].node,
               gr_v3(0.0f, rigged.model.rig->tracks->size.y - joints[0].pivot.y, 0.0f));
    find_joints_in_test(*state, &rigged);
    assert_int_equal(rigged.model.joint_count, 2);
    assert_near(measure(*state, &rigged.model, joint_named(&rigged.model, "turret")->node).area,
                measure(*state, &rigged.model, 0).area, 0.001);
}

static void a_gun_may_be_low_in_the_nose(void **state) {
    tank_plan plan = tank_sample_plan();
    plan.turret = TURRET_CASEMATE;
    tank made = tank_make(*state, plan);
    gr_joint gun[2];
    tank_joints(&made.model, gun);
    move_parts(&made.model, gun->node, gr_v3(0.0f, 0.9f - gun->pivot.y, 0.0f));
    gr_model source;
    test_rigged rigged = rig_merged(*state, &made.model, &source);
    assert_int_equal(rigged.model.joint_count, 1);
    assert_string_equal(rigged.model.joints->name, "gun");
    assert_between(rigged.model.joints->max / GR_DEGREE, 2.0, 10.0); // it stops under the nose
    assert_int_equal(inspect_in_test(*state, &source, &rigged).doubts.count, 0);
}

static void names_may_be_run_together_or_foreign(void **state) {
    static const struct {
        const char *name;
        gr_naming naming;
    } cases[] = {
        {"TANKTURRET", GR_NAMED_TURRET},
        {"Panzer_Turm", GR_NAMED_TURRET},
        {"canhao.001", GR_NAMED_GUN},
        {"turret_gun", GR_NAMED_GUN},
        {"an_exporter_may_put_the_whole_path_of_a_node_in_front_of_its_name_mainbarrel", GR_NAMED_GUN},
        {"burgundy", GR_NAMED_NOTHING},
        {"headlight", GR_NAMED_NOTHING},
    };
    for (size_t i = 0; i < GR_COUNT(cases); i++) {
        gr_node nodes[] = {{"turret", GR_NONE, gr_transform_identity()},
                           {cases[i].name, 0, gr_transform_identity()}};
        gr_model model = {.nodes = nodes, .node_count = GR_COUNT(nodes)};
        assert_int_equal(gr_name_upperworks(*state, &model)[1], cases[i].naming);
    }
}

static bool faults_any_turret(gr_arena *arena, const gr_model *model, const gr_soup *soup,
                              const gr_armament *armament) {
    assert_true(arena && model && soup);
    return !armament->turret.turns;
}

static gr_armament find_for_harsh_judge(gr_arena *arena, gr_model model) {
    test_rigged rigged = rig_in_test(arena, model, NULL);
    gr_soup soup = gr_soup_of_body(arena, &rigged.model);
    return gr_find_armament(arena, &rigged.model, &soup, faults_any_turret);
}

static void a_doubtful_turret_that_the_judge_faults_is_given_up(void **state) {
    tank doubtful = make(*state, TURRET_TALL, 0);
    gr_armament found =
        find_for_harsh_judge(*state, disguise_model(*state, &doubtful.model, &test_disguises[1]));
    assert_null(found.turret.turns);
    assert_non_null(found.gun.turns);
    assert_non_null(find_for_harsh_judge(*state, tank_make(*state, tank_sample_plan()).model).turret.turns);
}

// With no face that looks up, the hull has no rim round the turret to close.
static void a_turret_over_an_open_hull_gets_a_floor(void **state) {
    tank_plan plan = tank_sample_plan();
    plan.turret = TURRET_HALVED;
    gr_model model = tank_make(*state, plan).model;
    gr_joint joints[2];
    tank_joints(&model, joints);
    gr_soup soup = gr_soup_of_body(*state, &model);
    bool *turns = gr_new(*state, bool, soup.triangle_count);
    uint32_t kept = 0;
    for (uint32_t t = 0; t < soup.triangle_count; t++) {
        const uint32_t *at = soup.triangles[t].corners;
        gr_vec3 area =
            gr_triangle_area((gr_vec3[]){soup.points[at[0]], soup.points[at[1]], soup.points[at[2]]});
        turns[kept] = is_beneath(&model, model.lods->parts[soup.triangles[t].part].node, joints[0].node);
        soup.triangles[kept] = soup.triangles[t];
        kept += turns[kept] || area.y <= 0.0f;
    }
    soup.triangle_count = kept;
    gr_turning_group group = {"turret", turns, .rest = gr_transform_at(joints[0].pivot, gr_quat_identity()),
                              .on_deck = true};
    gr_caps caps = gr_cap_seams(*state, &model, &soup, &group);
    assert_int_equal(caps.count, 1);
    assert_false(turns[caps.items->triangle]);
    float floor = 0.0f;
    for (size_t t = 0; t < caps.items->mesh.triangle_count; t++) {
        floor += gr_triangle_area(&caps.items->mesh.positions[3 * t]).y;
    }
    assert_near(floor, 1.67 * 2.0, 0.01);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(each_style_is_found_in_one_nameless_mesh),
        arena_test(the_artists_nodes_and_origins_are_kept),
        arena_test(the_gun_stops_where_it_meets_the_hull),
        arena_test(the_bones_of_a_skeleton_become_the_joints),
        arena_test(a_turret_may_stand_straight_on_the_tracks),
        arena_test(a_gun_may_be_low_in_the_nose),
        arena_test(names_may_be_run_together_or_foreign),
        arena_test(unarmed_vehicles_get_no_joints),
        arena_test(a_doubtful_turret_that_the_judge_faults_is_given_up),
        arena_test(a_turret_over_an_open_hull_gets_a_floor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
