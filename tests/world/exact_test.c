// Exact rays at a tank that is driving, against its triangles as a renderer would place them.
#include <grouser/hits.h>
#include <grouser/world_state.h>

#include "tests/support/compiled_scene.h"
#include "tests/support/random.h"
#include "tests/support/test.h"
#include "tests/support/world_stage.h"

static const char scene_text[] =
    "models:\n"
    "  tank: {source: '%s/tank.obj', vehicle: auto, joints: {turret: {pivot: [0, 1.62, 0], speed: 60}}}\n"
    "entities:\n"
    "  - {name: ground, box: [400, 2, 400], position: [0, -1, 0], layers: 2}\n"
    "  - {name: log, box: [1.2, 0.3, 0.8], position: [1.3, 0, -14], layers: 2}\n"
    "  - name: tank\n"
    "    drive: {left: 0.6, right: 0.6}\n"
    "    states: {whole: {model: tank}, wreck: {box: 1}}\n";

static gr_world *start_as(gr_arena *arena, uint32_t sections, const gr_world_def *def) {
    const gr_assets *assets =
        compile_scene_with(arena, gr_arena_format(arena, scene_text, samples_folder(arena)), sections);
    gr_world *world = stage_world(arena, def);
    assert_ok(gr_world_start(world, assets, assets->scenes, NULL));
    return world;
}

static gr_world *start(gr_arena *arena, uint32_t sections) { return start_as(arena, sections, NULL); }

static bool first_hit(const gr_world *world, gr_vec3 from, gr_vec3 to, gr_exact_hit *hit) {
    uint32_t count;
    assert_ok(gr_world_cast_exact(world, from, to, &(gr_hit_filter){.mask = 1}, hit, 1, &count, NULL));
    return count == 1;
}

// Drives until a wheel is well up on the log.
static gr_entity_view drive_onto_log(gr_world *world) {
    gr_entity tank = gr_world_find(world, "tank");
    assert_ok(gr_entity_set_joint(world, tank, "turret", 2.0f, NULL));
    for (int step = 0; step < 600; step++) {
        run_world(world, 1);
        gr_entity_view view = view_of(world, tank);
        if (view.transform.position.z < -10.0f && gr_vehicle_wheel_state(view.vehicle, 1, 3).offset > 0.06f) {
            return view;
        }
    }
    fail_msg("the tank never met the log");
    return (gr_entity_view){0};
}

// A short ray straight at a triangle of any part must meet it, or something in front of it.
static void every_part_is_met_where_it_is_drawn(void **state) {
    gr_world *world = start(*state, GR_LOAD_ALL | WITH_EXACT);
    gr_entity_view view = drive_onto_log(world);
    const gr_transform *poses = gr_entity_poses(world, gr_world_find(world, "tank"));
    gr_random random = {1};
    for (const gr_part *part = view.model->lods->parts;
         part < view.model->lods->parts + view.model->lods->part_count; part++) {
        const gr_mesh *mesh = &view.model->meshes[part->mesh];
        gr_transform motion = part->role == GR_PART_BODY
                                  ? poses[part->node]
                                  : gr_vehicle_part_transform(view.vehicle, part, 1.0f);
        gr_transform place = gr_transform_mul(view.transform, gr_transform_mul(motion, part->transform));
        for (int i = 0; i < 20 && part->role != GR_PART_LINK; i++) {
            const uint32_t *corners =
                &mesh->indices[3 * (uint32_t)gr_random_between(&random, 0.0f,
                                                               (float)mesh->triangle_count - 0.5f)];
            gr_vec3 p[3];
            for (int k = 0; k < 3; k++) {
                p[k] = gr_transform_point(place, mesh->positions[corners[k]]);
            }
            gr_vec3 middle = gr_scale(gr_add(gr_add(p[0], p[1]), p[2]), 1.0f / 3.0f);
            gr_vec3 step = gr_scale(gr_normalize(gr_cross(gr_sub(p[1], p[0]), gr_sub(p[2], p[0]))), 2e-4f);
            gr_exact_hit hits[8];
            uint32_t count;
            assert_ok(gr_world_cast_exact(world, gr_add(middle, step), gr_sub(middle, step), NULL, hits, 8,
                                          &count, NULL));
            bool found = false;
            for (const gr_exact_hit *hit = hits; hit < hits + count; hit++) {
                found |= hit->entering && hit->role == part->role && hit->track == part->track &&
                         hit->wheel == part->wheel &&
                         hit->material == view.model->materials[mesh->material].name;
            }
            assert_true(found);
        }
    }
}

// From below, the track lies about its thickness beneath each road wheel, however far that has travelled.
static void a_track_follows_its_wheels(void **state) {
    gr_world *world = start(*state, GR_LOAD_COLLISION | WITH_EXACT);
    gr_entity_view view = drive_onto_log(world);
    assert_null(view.model->meshes[0].positions);
    const gr_track *track = &view.model->rig->tracks[1];
    gr_transform rig = gr_transform_mul(view.transform, view.model->rig->frame);
    for (uint32_t i = 0; i < track->wheel_count; i++) {
        if (track->wheels[i].role == GR_WHEEL_ROAD) {
            gr_vec3 hub = track->wheels[i].center;
            hub.y += gr_vehicle_wheel_state(view.vehicle, 1, i).offset;
            gr_exact_hit hit;
            assert_true(first_hit(world, gr_transform_point(rig, gr_sub(hub, gr_v3(0, 2, 0))),
                                  gr_transform_point(rig, hub), &hit));
            assert_string_equal(hit.part, "track1");
            assert_between(2.0f - hit.distance - track->wheels[i].chain_radius, -0.01f,
                           track->outer + 0.015f);
        }
    }
}

static void a_server_without_chains_gets_the_same_hits(void **state) {
    gr_world *client = start(*state, GR_LOAD_ALL | WITH_EXACT);
    gr_world *server =
        start_as(*state, GR_LOAD_COLLISION | WITH_EXACT, &(gr_world_def){.without_chains = true});
    gr_vec3 middle = drive_onto_log(client).transform.position;
    drive_onto_log(server);
    gr_random random = {2};
    uint32_t on_gear = 0;
    for (int i = 0; i < 500; i++) {
        gr_vec3 from = gr_add_scaled(middle, gr_random_direction(&random), 20.0f);
        gr_vec3 to = gr_add(middle, gr_random_point(&random, 1.0f));
        gr_exact_hit hits[2] = {0};
        assert_int_equal(first_hit(client, from, to, &hits[0]), first_hit(server, from, to, &hits[1]));
        assert_true(hits[0].distance == hits[1].distance && hits[0].uv.x == hits[1].uv.x);
        on_gear += hits[0].role != GR_PART_BODY;
    }
    assert_true(on_gear > 50);
}

static bool is_met_from_above(const gr_world *world, gr_vec3 at) {
    gr_exact_hit hit;
    return first_hit(world, gr_add(at, gr_v3(0, 9, 0)), at, &hit) && hit.material[0] != '\0';
}

static void rays_keep_up_with_moves_switches_and_restores(void **state) {
    gr_world *world = start(*state, GR_LOAD_COLLISION | WITH_EXACT);
    gr_entity tank = gr_world_find(world, "tank");
    gr_vec3 home = {0};
    gr_vec3 away = {50.0f, 0.0f, 0.0f};
    gr_world_state *saved = NULL;
    assert_ok(gr_world_save(world, &saved, NULL));
    assert_ok(gr_entity_place(world, tank, gr_transform_at(away, gr_quat_identity()), NULL));
    assert_true(is_met_from_above(world, away) && !is_met_from_above(world, home));
    assert_ok(gr_entity_set_state(world, tank, "wreck", NULL));
    assert_false(is_met_from_above(world, away));
    assert_ok(gr_world_restore(world, saved, NULL));
    assert_true(is_met_from_above(world, home) && !is_met_from_above(world, away));

    assert_ok(gr_entity_destroy(world, tank, NULL));
    gr_spawn_def def = gr_default_spawn_def();
    def.what = "tank";
    def.transform.position = away;
    assert_ok(gr_world_spawn(world, &def, NULL, NULL));
    assert_true(is_met_from_above(world, away) && !is_met_from_above(world, home));
    assert_ok(gr_world_restore(world, saved, NULL));
    assert_true(is_met_from_above(world, home) && !is_met_from_above(world, away));
    gr_world_state_destroy(saved);
}

static void what_cannot_be_answered_is_refused(void **state) {
    gr_world *world = start(*state, GR_LOAD_COLLISION);
    gr_exact_hit hit;
    uint32_t count;
    gr_error error;
    assert_int_equal(
        gr_world_cast_exact(world, gr_v3(0, 9, 0), gr_v3(0, 0, 0), NULL, &hit, 1, &count, &error),
        GR_ERROR_UNSUPPORTED);
    assert_contains(error.message, "gr_pack_load_exact");
    assert_int_equal(
        gr_world_cast_exact(world, gr_v3(0, NAN, 0), gr_v3(0, 0, 0), NULL, &hit, 1, &count, &error),
        GR_ERROR_ARGUMENT);
}

static gr_status count_change(void *user, gr_world *world, gr_entity entity, gr_component_id component,
                              gr_error *error) {
    (void)world, (void)entity, (void)component, (void)error;
    ++*(uint32_t *)user;
    return GR_OK;
}

static void a_turret_turns_without_a_new_body(void **state) {
    const gr_assets *assets = stage_assets(*state);
    gr_world *world = stage_world(*state, NULL);
    uint32_t changes = 0;
    gr_system_def watcher = gr_default_system_def();
    watcher.name = "watcher";
    watcher.watches = GR_SET(GR_COMPONENT_BODY);
    watcher.changed = count_change;
    watcher.user = &changes;
    assert_ok(gr_world_add_system(world, &watcher, NULL));
    assert_ok(gr_world_start(world, assets, assets->scenes, NULL));
    gr_entity tower = gr_world_entity_at(world, STAGE_TOWER);
    changes = 0;
    assert_ok(gr_entity_snap_joint(world, tower, "turret", 0.5f * GR_PI, NULL));
    assert_int_equal(changes, 0);
    gr_transform place = view_of(world, tower).transform;
    gr_entity_hit hit;
    assert_true(gr_world_cast_ray(world, gr_transform_point(place, gr_v3(-2.5f, 9, 0)),
                                  gr_transform_point(place, gr_v3(-2.5f, 1, 0)), gr_no_entity(), &hit));
    assert_string_equal(hit.part, "gun");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(every_part_is_met_where_it_is_drawn),
        arena_test(a_track_follows_its_wheels),
        arena_test(a_server_without_chains_gets_the_same_hits),
        arena_test(rays_keep_up_with_moves_switches_and_restores),
        arena_test(what_cannot_be_answered_is_refused),
        arena_test(a_turret_turns_without_a_new_body),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
