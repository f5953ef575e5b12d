// Entities and the world's own systems, through the C API.
#include "tests/support/random.h"
#include "tests/support/test.h"
#include "tests/support/world_stage.h"
#include "world/save/save.h"

static gr_world *start(gr_arena *arena) {
    gr_assets *assets = stage_assets(arena);
    gr_world *world = stage_world(arena, NULL);
    assert_ok(gr_world_start(world, assets, assets->scenes, NULL));
    return world;
}

static gr_transform at(gr_vec3 position, float degrees) {
    return gr_transform_at(position, gr_quat_from_axis_angle(gr_v3(0, 1, 0), degrees * GR_DEGREE));
}

static gr_entity spawn(gr_world *world, const char *what, gr_entity parent, gr_vec3 position) {
    gr_spawn_def def = gr_default_spawn_def();
    def.what = what;
    def.parent = parent;
    def.transform.position = position;
    def.motion = GR_STATIC;
    gr_entity spawned;
    assert_ok(gr_world_spawn(world, &def, &spawned, NULL));
    return spawned;
}

static void a_stale_id_is_detected_after_its_index_is_reused(void **state) {
    gr_world *world = start(*state);
    gr_entity tank = gr_world_find(world, "tank");
    gr_body_id body = view_of(world, tank).body;
    assert_ok(gr_entity_destroy(world, tank, NULL));
    assert_false(gr_entity_exists(world, gr_world_find(world, "lamp")));
    assert_false(gr_body_exists(gr_world_physics(world), body));

    gr_entity heir = spawn(world, "tower", gr_no_entity(), gr_splat(50));
    assert_int_equal(heir.index, tank.index);
    assert_true(gr_same_entity(gr_world_find(world, "tower#1"), heir));
    assert_null(gr_entity_name(world, tank));
    assert_int_equal(gr_entity_place(world, tank, gr_transform_identity(), NULL), GR_ERROR_ARGUMENT);
    assert_int_equal(gr_entity_destroy(world, tank, NULL), GR_ERROR_ARGUMENT);
    assert_int_equal(gr_entity_place(world, heir, at(gr_splat(NAN), 0), NULL), GR_ERROR_ARGUMENT);
    assert_near3(view_of(world, heir).transform.position, gr_splat(50), 0);
    run_world(world, 2);
}

static void names_are_found_through_any_number_of_spawns_and_removals(void **state) {
    enum { SLOTS = 300 };
    gr_world *world = start(*state);
    gr_entity held[SLOTS] = {0};
    gr_random random = {5};
    for (int i = 0; i < 5000; i++) {
        gr_entity *slot = &held[gr_random_below(&random, SLOTS)];
        if (gr_entity_exists(world, *slot)) {
            assert_true(gr_same_entity(gr_world_find(world, gr_entity_name(world, *slot)), *slot));
            assert_ok(gr_entity_destroy(world, *slot, NULL));
        } else {
            gr_entity parent = held[gr_random_below(&random, SLOTS)];
            *slot =
                spawn(world, "spark", gr_entity_exists(world, parent) ? parent : gr_no_entity(), gr_splat(1));
        }
    }
    uint32_t left = STAGE_ENTITIES;
    for (int i = 0; i < SLOTS; i++) {
        left += gr_entity_exists(world, held[i]);
    }
    for (gr_entity entity = gr_no_entity(); gr_world_next(world, &entity);) {
        left--;
    }
    assert_int_equal(left, 0);
}

static void children_and_bounds_follow_moves(void **state) {
    gr_world *world = start(*state);
    gr_entity root = spawn(world, NULL, gr_no_entity(), gr_v3(0, 10, 0));
    gr_entity child = spawn(world, "tower", root, gr_v3(0, 0, -5));
    assert_ok(gr_entity_place(world, root, at(gr_v3(0, 20, 0), 90), NULL));
    assert_ok(gr_entity_move(world, root, at(gr_v3(0, 0, -2), 0), NULL));
    assert_near3(view_of(world, child).transform.position, gr_v3(-7, 20, 0), 1e-5);
    assert_near3(view_of(world, child).bounds.min, gr_v3(-10, 20, -1), 1e-5);
    gr_entity_hit hit;
    assert_true(gr_world_cast_ray(world, gr_v3(-7, 30, 0), gr_v3(-7, 10, 0), gr_no_entity(), &hit));
    assert_true(gr_same_entity(hit.entity, child));

    assert_int_equal(gr_entity_set_parent(world, root, child, NULL), GR_ERROR_ARGUMENT);
    assert_ok(gr_entity_set_parent(world, child, gr_no_entity(), NULL));
    assert_ok(gr_entity_place(world, root, gr_transform_identity(), NULL));
    assert_near3(view_of(world, child).transform.position, gr_v3(-7, 20, 0), 1e-5);

    gr_spawn_def def = gr_default_spawn_def();
    def.parent = root;
    for (int depth = 0; depth < GR_MAX_PARENTS; depth++) {
        assert_ok(gr_world_spawn(world, &def, &def.parent, NULL));
    }
    assert_int_equal(gr_world_spawn(world, &def, NULL, NULL), GR_ERROR_LIMIT);
}

static void transforms_blend_between_steps_but_not_across_a_jump(void **state) {
    gr_world *world = start(*state);
    gr_entity lamp = gr_world_find(world, "lamp");
    gr_entity tank = gr_world_find(world, "tank");
    assert_ok(gr_entity_drive(world, tank, (gr_drive){.left = 1, .right = 1}, NULL));
    run_world(world, 60);
    gr_vec3 before = view_of(world, lamp).transform.position;
    run_world(world, 1);
    gr_vec3 after = view_of(world, lamp).transform.position;
    assert_true(after.z < before.z - 0.01f);
    assert_near3(gr_entity_transform(world, lamp, 0.25f).position, gr_lerp3(before, after, 0.25f), 1e-5);
    assert_ok(gr_entity_place(world, tank, at(gr_splat(9), 0), NULL));
    assert_near3(gr_entity_transform(world, lamp, 0).position, gr_v3(9, 10, 9), 1e-5);
}

static void joints_carry_nodes_and_colliders_at_their_speed_and_within_limits(void **state) {
    gr_world *world = start(*state);
    gr_entity tower = gr_world_find(world, "tower");
    float angle;
    assert_ok(gr_entity_aim_joint(world, tower, "turret", gr_v3(-30, 0, 0), NULL));
    run_world(world, 15);
    assert_ok(gr_entity_joint(world, tower, "turret", &angle, NULL));
    assert_near(angle, GR_PI / 4, 1e-4);
    run_world(world, 16);

    gr_transform muzzle;
    gr_entity_hit hit;
    assert_ok(gr_entity_node(world, tower, "muzzle", &muzzle, NULL));
    assert_near3(muzzle.position, gr_v3(-3, 2, 0), 1e-4);
    assert_true(view_of(world, tower).bounds.min.x < -2.99f);
    assert_false(gr_world_cast_ray(world, gr_v3(0, 5, -2.5f), gr_v3(0, 1, -2.5f), gr_no_entity(), &hit));
    assert_true(gr_world_cast_ray(world, gr_v3(-2.5f, 5, 0), gr_v3(-2.5f, 1, 0), gr_no_entity(), &hit));
    assert_string_equal(hit.part, "gun");

    // From 170 to -170 degrees, the short way is through 180.
    assert_ok(gr_entity_set_joint(world, tower, "turret", 170 * GR_DEGREE, NULL));
    assert_ok(gr_entity_set_joint(world, tower, "gun", 2, NULL));
    run_world(world, 30);
    assert_ok(gr_entity_set_joint(world, tower, "turret", -170 * GR_DEGREE, NULL));
    run_world(world, 7);
    assert_ok(gr_entity_joint(world, tower, "turret", &angle, NULL));
    assert_near(angle, -170 * GR_DEGREE, 1e-4);
    assert_ok(gr_entity_node(world, tower, "muzzle", &muzzle, NULL));
    assert_near(muzzle.position.y, 2 + 2 * gr_sin(0.5f), 1e-4);

    gr_error error;
    assert_int_equal(gr_entity_set_joint(world, tower, "turet", 0, &error), GR_ERROR_NOT_FOUND);
    assert_contains(error.message, "did you mean 'turret'");
}

static void size_scales_colliders_mass_and_running_gear(void **state) {
    gr_world *world = start(*state);
    gr_entity tower = gr_world_find(world, "tower");
    gr_entity ball = gr_world_find(world, "ball");
    gr_entity tank = gr_world_find(world, "tank");
    assert_ok(gr_entity_set_joint(world, tower, "turret", GR_PI / 2, NULL));
    run_world(world, 40);
    assert_ok(gr_entity_set_size(world, tower, 2, NULL));
    assert_ok(gr_entity_set_size(world, ball, 3, NULL));
    assert_ok(gr_entity_set_size(world, tank, 0.5f, NULL));
    assert_int_equal(gr_entity_set_size(world, ball, 0, NULL), GR_ERROR_ARGUMENT);
    run_world(world, 200);

    gr_entity_hit hit;
    assert_true(gr_world_cast_ray(world, gr_v3(-5, 9, 0), gr_v3(-5, 1, 0), gr_no_entity(), &hit));
    assert_near(hit.point.y, 4.2, 1e-4);
    gr_body_def def = gr_default_body_def();
    assert_ok(gr_body_definition(gr_world_physics(world), view_of(world, ball).body, &def));
    assert_near(def.mass.mass, 54, 1e-3);
    assert_near(view_of(world, ball).transform.position.y, 1.5, 0.02);
    assert_near(view_of(world, tank).transform.position.y, 0, 0.02);
}

// Against the rule itself, applied to every entity at every move of the viewer.
static void levels_of_detail_follow_the_viewer_with_hysteresis(void **state) {
    enum { COUNT = 200 };
    gr_world *world = start(*state);
    gr_random random = {3};
    gr_entity towers[COUNT];
    uint32_t levels[COUNT] = {0};
    for (int i = 0; i < COUNT; i++) {
        towers[i] = spawn(world, "tower", gr_no_entity(), gr_random_point(&random, 70));
    }
    const float distances[] = {0, 10, 100, FLT_MAX / 2};
    gr_vec3 viewer = {0};
    uint32_t changes = 0;
    for (int move = 0; move < 2000; move++) {
        viewer = gr_add(gr_scale(viewer, 0.995f), gr_random_point(&random, 4));
        assert_ok(gr_world_set_viewer(world, viewer, NULL));
        gr_vec3 place = gr_random_point(&random, 70);
        if (move % 3) {
            assert_ok(gr_entity_place(world, towers[move % COUNT], at(place, 0), NULL));
        } else {
            assert_ok(gr_entity_destroy(world, towers[move % COUNT], NULL));
            towers[move % COUNT] = spawn(world, "tower", gr_no_entity(), place);
        }
        for (int i = 0; i < COUNT; i++) {
            gr_entity_view view = view_of(world, towers[i]);
            float distance = gr_distance(view.transform.position, viewer);
            assert_between(distance, 0.899f * distances[view.lod], 1.101f * distances[view.lod + 1]);
            if (view.lod != levels[i] && i != move % COUNT) {
                changes++;
                assert_true(view.lod > levels[i] ? distance > 1.039f * distances[view.lod]
                                                 : distance < 0.961f * distances[view.lod + 1]);
            }
            levels[i] = view.lod;
        }
    }
    assert_true(changes > 1000);
}

static void another_packs_tank_can_be_spawned_and_driven(void **state) {
    gr_assets other = {.models = stage_assets(*state)->models + 1, .model_count = 1};
    other.models->name = "guest";
    gr_world *world = start(*state);
    gr_spawn_def def = gr_default_spawn_def();
    def.what = "guest";
    def.transform.position.x = 40;
    gr_entity guest;
    assert_int_equal(gr_world_spawn(world, &def, &guest, NULL), GR_ERROR_NOT_FOUND);
    assert_ok(gr_world_add_assets(world, &other, NULL));
    assert_ok(gr_world_spawn(world, &def, &guest, NULL));
    assert_ok(gr_entity_drive(world, guest, (gr_drive){.left = 1, .right = 1}, NULL));
    run_world(world, 120);
    assert_true(view_of(world, guest).transform.position.z < -2);
    assert_true(view_of(world, guest).dirt > 0);
    assert_ok(gr_entity_destroy(world, guest, NULL));
}

static void two_packs_tanks_can_each_be_spawned(void **state) {
    gr_world *world = start(*state);
    const gr_assets *packs[] = {gr_world_assets(world), stage_assets(*state)};
    gr_spawn_def def = gr_default_spawn_def();
    def.what = "tank";
    def.assets = packs[1];
    assert_int_equal(gr_world_spawn(world, &def, NULL, NULL), GR_ERROR_ARGUMENT);
    assert_ok(gr_world_add_pack(world, "desert", packs[1], NULL));
    assert_int_equal(gr_world_add_pack(world, "desert", packs[0], NULL), GR_ERROR_ARGUMENT);
    assert_ptr_equal(gr_world_pack(world, "desert"), packs[1]);
    for (int i = 0; i < 3; i++) {
        gr_entity tank;
        def.assets = i < 2 ? packs[i] : NULL;
        assert_ok(gr_world_spawn(world, &def, &tank, NULL));
        assert_ptr_equal(view_of(world, tank).model, &packs[i % 2]->models[1]);
    }
}

static gr_entity park_tank(gr_world *world) {
    gr_entity tank = gr_world_find(world, "tank");
    assert_ok(gr_entity_drive(world, tank, (gr_drive){.left_brake = 1, .right_brake = 1}, NULL));
    run_world(world, 300);
    // A system that visits it would clear the stamp that saving gives it.
    gr_world_state *saved = NULL;
    assert_ok(gr_world_save(world, &saved, NULL));
    gr_world_state_destroy(saved);
    run_world(world, 10);
    assert_true(world->stamps.items[tank.index] != 0);
    return tank;
}

static void a_parked_tank_is_left_alone_until_it_is_driven_or_moved(void **state) {
    gr_world *world = start(*state);
    gr_entity tank = park_tank(world);
    gr_transform parked = view_of(world, tank).transform;
    gr_transform aside = gr_transform_at(gr_add(parked.position, gr_v3(30, 0, 0)), parked.rotation);
    assert_ok(gr_body_set_transform(gr_world_physics(world), view_of(world, tank).body, aside));
    run_world(world, 2);
    assert_near3(view_of(world, tank).transform.position, aside.position, 0.002);

    park_tank(world);
    assert_ok(gr_entity_drive(world, tank, (gr_drive){.left = 1, .right = 1}, NULL));
    run_world(world, 120);
    assert_true(view_of(world, tank).transform.position.z < -2 && view_of(world, tank).dirt > 0);
}

static void water_that_reaches_a_parked_tank_wets_it(void **state) {
    gr_assets *assets = stage_assets(*state);
    gr_scene_entity *lamp = &assets->scenes->entities[STAGE_LAMP];
    lamp->parent = GR_NONE;
    lamp->sensor = true;
    lamp->surface = GR_SURFACE_WATER;
    gr_world *world = stage_world(*state, NULL);
    assert_ok(gr_world_start(world, assets, assets->scenes, NULL));
    gr_entity tank = park_tank(world);
    gr_entity water = gr_world_find(world, "lamp");
    assert_ok(gr_entity_place(world, water, at(gr_aabb_center(view_of(world, tank).bounds), 0), NULL));
    park_tank(world);
    assert_near(view_of(world, tank).wetness, 1, 0);
    assert_ok(gr_entity_destroy(world, water, NULL));
    run_world(world, 600);
    assert_near(view_of(world, tank).wetness, 0.5, 0.02);
}

static void a_joint_can_be_set_at_once(void **state) {
    gr_world *world = start(*state);
    gr_entity tower = gr_world_find(world, "tower");
    assert_ok(gr_entity_snap_joint(world, tower, "turret", GR_PI / 2, NULL));
    gr_entity_hit hit;
    assert_true(gr_world_cast_ray(world, gr_v3(-2, 5, 0), gr_v3(-2, -5, 0), gr_no_entity(), &hit));
    assert_string_equal(hit.part, "gun");
    run_world(world, 5);
    float angle;
    assert_ok(gr_entity_joint(world, tower, "turret", &angle, NULL));
    assert_near(angle, GR_PI / 2, 0);
}

static gr_entity spawn_tower(gr_world *world, gr_vec3 position, gr_motion motion, float size) {
    gr_spawn_def def = gr_default_spawn_def();
    def.what = "tower";
    def.transform.position = position;
    def.motion = motion;
    gr_entity spawned;
    assert_ok(gr_world_spawn(world, &def, &spawned, NULL));
    assert_ok(gr_entity_set_size(world, spawned, size, NULL));
    return spawned;
}

// One world drives the tank over a step and into a box. The other only hears where its hull is.
static void a_vehicle_can_be_driven_by_the_network(void **state) {
    gr_world *worlds[2] = {start(*state), start(*state)};
    gr_entity tank = gr_world_find(worlds[0], "tank");
    float track = view_of(worlds[0], tank).model->rig->tracks->x;
    gr_entity box;
    for (int i = 0; i < 2; i++) {
        spawn_tower(worlds[i], gr_v3(20 + track, -0.18f, -5), GR_STATIC, 0.3f);
        box = spawn_tower(worlds[i], gr_v3(20, 0, -11), GR_DYNAMIC, 0.9f);
    }
    assert_int_equal(gr_entity_steer(worlds[1], tank, gr_transform_identity(), 1, NULL), GR_ERROR_ARGUMENT);
    assert_ok(gr_entity_set_motion(worlds[1], tank, GR_KINEMATIC, NULL));
    assert_ok(gr_entity_drive(worlds[0], tank, (gr_drive){.left = 0.4f, .right = 0.4f}, NULL));
    float highest = 0;
    for (int step = 0; step < 200; step++) {
        run_world(worlds[0], 1);
        gr_entity_view real = view_of(worlds[0], tank);
        assert_ok(gr_entity_steer(worlds[1], tank, real.transform, 1.0f / 60, NULL));
        run_world(worlds[1], 1);
        gr_entity_view remote = view_of(worlds[1], tank);
        assert_near3(remote.transform.position, real.transform.position, 1e-3);
        if (step == 50) {
            assert_near(gr_vehicle_track_speed(remote.vehicle, 0), gr_vehicle_track_speed(real.vehicle, 0),
                        0.3);
        }
        float offset = gr_vehicle_wheel_state(remote.vehicle, 0, 2).offset;
        assert_near(offset, gr_vehicle_wheel_state(real.vehicle, 0, 2).offset, 0.01);
        highest = gr_max(highest, offset);
    }
    assert_true(highest > 0.04f && view_of(worlds[1], tank).dirt > 0);
    assert_true(view_of(worlds[1], box).transform.position.z < -11.5f);

    assert_ok(gr_entity_steer(worlds[1], tank, view_of(worlds[1], tank).transform, 1, NULL));
    park_tank(worlds[1]);
    assert_near(gr_vehicle_track_speed(view_of(worlds[1], tank).vehicle, 0), 0, 0);
    assert_ok(gr_entity_set_motion(worlds[1], tank, GR_DYNAMIC, NULL));
    float z = view_of(worlds[1], tank).transform.position.z;
    assert_ok(gr_entity_drive(worlds[1], tank, (gr_drive){.left = -1, .right = -1}, NULL));
    run_world(worlds[1], 60);
    assert_true(view_of(worlds[1], tank).transform.position.z > z + 0.5f);
}

static void the_hash_sees_data_poses_and_switches(void **state) {
    uint64_t hashes[5];
    for (int i = 0; i < 5; i++) {
        gr_world *world = start(*state);
        gr_value yes = {GR_VALUE_BOOL, .boolean = true};
        assert_ok(i == 2 ? gr_world_set_data(world, gr_no_entity(), "alert", &yes, NULL) : GR_OK);
        assert_ok(i == 3 ? gr_entity_set_joint(world, gr_world_find(world, "tower"), "gun", 0.1f, NULL)
                         : GR_OK);
        assert_ok(i == 4 ? gr_entity_set_state(world, gr_world_find(world, "tank"), "wreck", NULL) : GR_OK);
        run_world(world, 20);
        assert_ok(gr_world_hash(world, &hashes[i], NULL));
        assert_int_equal(hashes[i] == hashes[0], i < 2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(a_stale_id_is_detected_after_its_index_is_reused),
        arena_test(names_are_found_through_any_number_of_spawns_and_removals),
        arena_test(children_and_bounds_follow_moves),
        arena_test(transforms_blend_between_steps_but_not_across_a_jump),
        arena_test(joints_carry_nodes_and_colliders_at_their_speed_and_within_limits),
        arena_test(size_scales_colliders_mass_and_running_gear),
        arena_test(levels_of_detail_follow_the_viewer_with_hysteresis),
        arena_test(another_packs_tank_can_be_spawned_and_driven),
        arena_test(two_packs_tanks_can_each_be_spawned),
        arena_test(a_parked_tank_is_left_alone_until_it_is_driven_or_moved),
        arena_test(water_that_reaches_a_parked_tank_wets_it),
        arena_test(a_joint_can_be_set_at_once),
        arena_test(a_vehicle_can_be_driven_by_the_network),
        arena_test(the_hash_sees_data_poses_and_switches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
