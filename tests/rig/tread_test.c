// The paint of a tread comes through, and a solid track stays closed.
#include <grouser/vehicle.h>

#include "check/inspect/sight.h"
#include "tank.h"
#include "tests/support/rigging.h"
#include "tests/support/test.h"

static const gr_mesh *tread_of(const gr_model *model) {
    for (uint32_t i = 0; i < model->lods->part_count; i++) {
        const gr_part *part = &model->lods->parts[i];
        const gr_mesh *mesh = &model->meshes[part->mesh];
        if (part->role == GR_PART_LINK && strcmp(model->materials[mesh->material].name, "tread") == 0) {
            return mesh;
        }
    }
    return NULL;
}

// How far V goes along the link's outermost faces, over the whole pitch. It must go the same way on all.
static float travel_along_link(const gr_model *model, uint32_t set) {
    const gr_mesh *mesh = tread_of(model);
    float least = FLT_MAX;
    float most = -FLT_MAX;
    for (uint32_t i = 0; i < 3 * mesh->triangle_count; i++) {
        uint32_t from = mesh->indices[i];
        uint32_t to = mesh->indices[i % 3 == 2 ? i - 2 : i + 1];
        float run = (mesh->positions[to].z - mesh->positions[from].z) / model->rig->tracks[0].pitch;
        if (mesh->normals[from].y < -0.99f && fabsf(run) > 0.02f) {
            least = gr_min(least, (mesh->uvs[set][to].y - mesh->uvs[set][from].y) / run);
            most = gr_max(most, (mesh->uvs[set][to].y - mesh->uvs[set][from].y) / run);
        }
    }
    assert_near(least, most, 0.1f * fabsf(most));
    return most;
}

static void a_link_is_one_whole_repeat_of_the_paint(void **state) {
    static const tank_kind kinds[] = {TANK_TOOTHED_RIBBON, TANK_STRIPS, TANK_SECOND_UVS, TANK_PAINTED_LINKS};
    for (uint32_t i = 0; i < 4 * GR_COUNT(kinds); i++) {
        tank_plan plan = tank_seeded_plan(kinds[i / 4], i);
        plan.links = i < 2 ? 3 + i : plan.links; // a tile may be longer than the ground run
        gr_model model = tank_make(*state, plan).model;
        // Only links that are painted on need their picture.
        bool painted = plan.paint == TREAD_UNWRAPPED;
        model.textures = i % 2 && !painted ? NULL : model.textures;
        model = rig_in_test(*state, model, NULL).model;
        assert_between(model.rig->tracks[0].quality.to_source, 0.0, 0.006f * plan.length);
        assert_int_equal(model.rig->tracks[0].link_count, plan.links);
        assert_between(model.rig->tracks[0].quality.uv_seam, 0.0, 1e-3);
        float tiles = travel_along_link(&model, plan.paint == TREAD_SECOND_SET);
        assert_near(tiles * (painted ? (float)plan.links : 1.0f), 1.0, 0.06);
    }
}

// The picture is of the whole loop and cannot be read, so nothing shows how long a painted link is.
static void paint_with_no_known_repeat_keeps_a_long_stretch(void **state) {
    tank_plan plan = tank_seeded_plan(TANK_PAINTED_LINKS, 1);
    gr_model model = tank_make(*state, plan).model;
    model.textures = NULL;
    test_rigged rigged = rig_in_test(*state, model, NULL);
    const gr_track *track = rigged.model.rig->tracks;
    assert_int_equal(track->pitch_source, GR_PITCH_DEFAULT);
    assert_between(track->pitch / track->size.x, 0.2, 0.3);
    assert_between(track->quality.uv_seam, 0.0, 0.001);
}

static void tiles_that_do_not_fit_the_grousers_are_kept(void **state) {
    static const uint32_t counts[] = {60, 61, 83};
    for (size_t i = 0; i < GR_COUNT(counts); i++) {
        tank_plan plan = tank_seeded_plan(TANK_RELIEF, 1);
        plan.links = counts[i];
        gr_model source = tank_make(*state, plan).model;
        for (gr_mesh *mesh = source.meshes; mesh < source.meshes + source.mesh_count; mesh++) {
            for (uint32_t v = 0; v < mesh->vertex_count; v++) {
                mesh->uvs[0][v].y /= 2.5f;
            }
        }
        gr_model model = source;
        model.lods = gr_copy(*state, gr_lod, source.lods, 1);
        test_rigged rigged = rig_in_test(*state, model, NULL);
        assert_int_equal(rigged.model.rig->tracks[0].link_count, (counts[i] + 2) / 5);
        assert_between(rigged.model.rig->tracks[0].quality.uv_seam, 0.0, 1e-3);
        assert_near(travel_along_link(&rigged.model, 0), 2.0, 0.1);
        assert_true(inspect_in_test(*state, &source, &rigged).sound);
    }
}

static void cast_on_waves(void *height, gr_ground_ray *rays, uint32_t count) {
    for (gr_ground_ray *ray = rays; ray < rays + count; ray++) {
        float ground = *(float *)height * gr_sin(2.0f * ray->origin.z);
        ray->fraction = gr_clamp((ground - ray->origin.y) / ray->translation.y, 0.0f, 1.0f);
        ray->normal = gr_v3(0.0f, 1.0f, 0.0f);
    }
}

// Looks at the left track alone, from the left. All within its chain is covered, and no panel shows outside.
static void assert_closed(gr_arena *arena, gr_model model, const gr_vec2 *points, uint32_t count) {
    model.rig = gr_copy(arena, gr_rig, model.rig, 1);
    gr_track *track = model.rig->tracks = gr_copy(arena, gr_track, model.rig->tracks, 1);
    track->points = gr_new(arena, gr_chain_point, count);
    track->point_count = count;
    for (uint32_t i = 0; i < count; i++) {
        track->points[i].position = points[i];
    }
    gr_lod level = {.parts = gr_new(arena, gr_part, model.lods->part_count)};
    for (const gr_part *part = model.lods->parts; part < model.lods->parts + model.lods->part_count; part++) {
        if (strcmp(model.nodes[part->node].name, "track_left") == 0) {
            level.parts[level.part_count++] = *part;
        }
    }
    model.lods = &level;
    gr_figure figure = gr_make_figure(arena, &model, gr_transform_inverse(model.rig->frame));
    gr_framing framing = gr_frame_vehicle(figure.bounds, figure.bounds, 300.0f);
    gr_picture views[2];
    gr_draw_figure(arena, &figure, framing, 0, true, views);
    uint32_t wrong = 0;
    for (uint32_t i = 0; i < views->width * views->height; i++) {
        float depth = gr_depth_in_loop(points, count, gr_to_side_view(gr_point_of_pixel(views, i)));
        bool covered = views->triangles[i] != GR_NONE;
        wrong += covered ? depth < -track->outer - framing.pixel : depth > framing.pixel;
    }
    assert_int_equal(wrong, 0);
}

static void a_solid_track_stays_closed_over_bumps(void **state) {
    for (uint64_t seed = 0; seed < 4; seed++) {
        tank_plan plan = tank_seeded_plan(seed % 2 ? TANK_DISHED : TANK_SOLID, seed);
        gr_model model = rig_in_test(*state, tank_make(*state, plan).model, NULL).model;
        gr_vehicle_def def = gr_default_vehicle_def();
        def.rig = model.rig;
        gr_vehicle *vehicle = NULL;
        assert_ok(gr_vehicle_create(&def, &vehicle, NULL));
        uint32_t count = gr_vehicle_chain_point_count(vehicle, 0);
        gr_vec2 *points = gr_new(*state, gr_vec2, count);
        for (int step = 0; step < 120; step++) {
            // Flat at first, and then higher and lower than the wheels can follow.
            float height = step < 20 ? 0.0f : 0.04f * plan.length;
            gr_vehicle_motion motion = {
                gr_transform_at(gr_v3(0.0f, 0.0f, -0.05f * (float)step), gr_quat_identity()),
                .cast = cast_on_waves, .user = &height};
            assert_ok(gr_vehicle_animate(vehicle, &motion, 1.0f / 30.0f, NULL));
            gr_vehicle_chain_points(vehicle, 0, 1.0f, points);
            if (step % 17 == 0) {
                gr_arena *scratch = gr_arena_scratch(*state);
                assert_closed(scratch, model, points, count);
                gr_arena_destroy(scratch);
            }
        }
        gr_vehicle_destroy(vehicle);
    }
}

static void a_solid_with_painted_sides_flexes_less(void **state) {
    tank_plan plan = tank_seeded_plan(TANK_SOLID, 1);
    const gr_rig *plain = rig_in_test(*state, tank_make(*state, plan).model, NULL).model.rig;
    gr_model model = tank_make(*state, plan).model;
    for (gr_mesh *mesh = model.meshes; mesh < model.meshes + model.mesh_count; mesh++) {
        mesh->material = 0; // camouflage
        for (uint32_t i = 0; i < mesh->vertex_count; i++) {
            mesh->uvs[0][i] = gr_scale2(mesh->uvs[0][i], 5.0f);
        }
    }
    const gr_rig *painted = rig_in_test(*state, model, NULL).model.rig;
    assert_between(painted->tracks->wheels[1].travel_up / plain->tracks->wheels[1].travel_up, 0.39, 0.7);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(a_link_is_one_whole_repeat_of_the_paint),
        arena_test(paint_with_no_known_repeat_keeps_a_long_stretch),
        arena_test(tiles_that_do_not_fit_the_grousers_are_kept),
        arena_test(a_solid_track_stays_closed_over_bumps),
        arena_test(a_solid_with_painted_sides_flexes_less),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
