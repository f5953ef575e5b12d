// The cutter by itself, on the left tracks of generated tanks.
#include "asset/chain.h"
#include "formats/report/svg.h"
#include "tank.h"
#include "tests/support/random.h"
#include "tests/support/test.h"
#include "tests/support/track_match.h"

typedef struct bench {
    gr_arena *arena;
    tank made;
    gr_cut_triangle *triangles;
    gr_rig_hints hints;
    gr_cut_input input;
    gr_cut_track cut;
    const char *error;
} bench;

// The generator's track is a node of its own. All of it counts as one piece here.
static bench *set_up(gr_arena *arena, tank_plan plan) {
    bench *b = gr_new(arena, bench, 1);
    b->arena = arena;
    b->made = tank_make(arena, plan);
    const gr_model *model = &b->made.model;
    const tank_answer *answer = &b->made.tracks[0];
    gr_cut_surface *surfaces = gr_new(arena, gr_cut_surface, model->mesh_count);
    GR_ARRAY(gr_cut_triangle) triangles = {0};
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        const gr_mesh *mesh = &model->meshes[i];
        surfaces[i] = (gr_cut_surface){mesh, gr_quat_identity()};
        for (uint32_t t = 0; model->lods[0].parts[i].node == answer->node && t < mesh->triangle_count; t++) {
            const uint32_t *at = &mesh->indices[3 * t];
            gr_push(arena, &triangles,
                    (gr_cut_triangle){
                        {mesh->positions[at[0]], mesh->positions[at[1]], mesh->positions[at[2]]}, i, t, 0});
        }
    }
    gr_wheel *wheels = gr_new(arena, gr_wheel, answer->wheel_count);
    for (uint32_t i = 0; i < answer->wheel_count; i++) {
        const tank_wheel *wheel = &answer->wheels[i];
        wheels[i] = (gr_wheel){wheel->role,   true,          wheel->role == GR_WHEEL_ROAD,
                               wheel->center, wheel->radius, .width = 0.4f};
    }
    b->triangles = triangles.items;
    b->input = (gr_cut_input){
        .name = "the left track",
        .source = {surfaces, triangles.items, model->mesh_count, triangles.count},
        .wheels = wheels,
        .wheel_count = answer->wheel_count,
        .hints = &b->hints,
        .count = 2,
    };
    return b;
}

// NULL if it was refused.
static const gr_track *cut(bench *b) {
    gr_diagnostics diagnostics = {.arena = b->arena};
    bool done = gr_cut(b->arena, &b->input, &b->cut, &diagnostics);
    assert_int_equal(done, diagnostics.errors == 0);
    b->error = done ? "" : diagnostics.list.items[0].message;
    return done ? &b->cut.track : NULL;
}

static void check_chain(const gr_track *track) {
    assert_between(track->point_count, 20, 100);
    float length = 0.0f;
    uint32_t free_points = 0;
    bool held[64] = {false};
    for (uint32_t i = 0; i < track->point_count; i++) {
        const gr_chain_point *point = &track->points[i];
        length += gr_distance2(point->position, track->points[(i + 1) % track->point_count].position);
        free_points += point->wheel == GR_NONE;
        held[point->wheel + 1] = true;
    }
    assert_near(track->pitch * (float)track->link_count, length, 1e-4f * length);
    for (uint32_t i = 0; i < track->span_count; i++) {
        free_points -= track->spans[i].point_count;
    }
    assert_int_equal(free_points, 0);
    for (uint32_t i = 0; i < track->wheel_count; i++) {
        assert_true(held[i + 1]);
    }
}

static void every_kind_gives_its_links_back(void **state) {
    for (tank_kind kind = 0; kind < TANK_KIND_COUNT; kind++) {
        tank_plan plan = tank_seeded_plan(kind, 1);
        tank made = tank_make(*state, plan);
        test_rigged rigged = rig_in_test(*state, tank_make(*state, plan).model, NULL);
        assert_non_null(rigged.model.rig);
        for (uint32_t side = 0; side < 2; side++) {
            const gr_track *track = &rigged.model.rig->tracks[side];
            assert_int_equal(track->kind, plan.track);
            assert_int_equal(track->bends,
                             plan.track != GR_TRACK_LINKS || plan.alternating || kind == TANK_STRETCHED);
            assert_int_equal(track->link_length_count, kind == TANK_STRETCHED ? track->link_count : 0);
            assert_int_equal(track->wheel_count, made.tracks[side].wheel_count);
            assert_near3(track->size, made.tracks[side].size, 0.01f * plan.length);
            assert_true(track->link_count == made.tracks[side].links || plan.track == GR_TRACK_SOLID);
            assert_between(track->quality.seam, 0.0, 1e-4f * plan.length);
            assert_between(track->quality.uv_seam, 0.0, 1e-3);
            check_chain(track);
        }
        track_match match = match_tracks(*state, &made.model, &rigged, 0.006f);
        assert_between(match.source, 0.99, 1.0);
        assert_between(match.rebuilt, plan.bottomless ? 0.5 : 0.99, 1.0);
    }
}

static void the_pitch_says_where_it_came_from(void **state) {
    test_rigged sample = rig_in_test(*state, tank_make(*state, tank_sample_plan()).model, NULL);
    assert_int_equal(sample.model.rig->tracks[0].pitch_source, GR_PITCH_PIECES);
    assert_int_equal(cut(set_up(*state, tank_seeded_plan(TANK_RELIEF, 2)))->pitch_source, GR_PITCH_RELIEF);

    bench *ribbon = set_up(*state, tank_seeded_plan(TANK_RIBBON, 2));
    assert_int_equal(cut(ribbon)->pitch_source, GR_PITCH_UVS);
    ribbon->made.model.meshes[ribbon->triangles[0].surface].uvs[0] = NULL;
    assert_int_equal(cut(ribbon)->pitch_source, GR_PITCH_DEFAULT);
    ribbon->hints.links = 40;
    assert_int_equal(cut(ribbon)->pitch_source, GR_PITCH_GIVEN);
    assert_int_equal(ribbon->cut.track.link_count, 40);
    ribbon->hints.links = 2;
    assert_null(cut(ribbon));
    assert_contains(ribbon->error, "give 3 to 2048");
}

static void welded_links_are_counted_from_few_to_many(void **state) {
    static const uint32_t counts[] = {13, 19, 31, 47, 83, 127, 199, 283};
    for (size_t i = 0; i < GR_COUNT(counts); i++) {
        tank_plan plan = tank_seeded_plan(TANK_RELIEF, i);
        plan.links = counts[i];
        plan.sag = i % 2 ? 0.04f : 0.0f;
        assert_int_equal(cut(set_up(*state, plan))->link_count, counts[i]);
    }
}

// The same corner always moves the same way, so that the belt stays whole.
static void roughen(bench *b, float reach) {
    for (uint32_t i = 0; i < 3 * b->input.source.triangle_count; i++) {
        gr_vec3 *corner = &b->triangles[i / 3].corners[i % 3];
        gr_random random = {(uint64_t)(int64_t)(1e5f * gr_dot(*corner, gr_v3(3.0f, 5.0f, 7.0f)))};
        *corner = gr_add(*corner, gr_random_point(&random, reach));
    }
}

static void a_rough_belt_or_one_with_no_top_run_keeps_its_count(void **state) {
    for (uint64_t seed = 0; seed < 6; seed++) {
        tank_plan plan = tank_seeded_plan(TANK_RELIEF, seed);
        bench *rough = set_up(*state, plan);
        roughen(rough, 0.0006f * plan.length);
        assert_int_equal(cut(rough)->link_count, plan.links);

        bench *open = set_up(*state, plan);
        uint32_t kept = 0;
        for (uint32_t i = 0; i < open->input.source.triangle_count; i++) {
            gr_vec3 corner = open->triangles[i].corners[0];
            if (corner.y < 2.0f * plan.wheel_radius || fabsf(corner.z) > 0.45f * plan.length) {
                open->triangles[kept++] = open->triangles[i];
            }
        }
        open->input.source.triangle_count = kept;
        assert_int_equal(cut(open)->link_count, plan.links);
        check_chain(&open->cut.track);
    }
}

// Every second grouser is made to lean to one side.
static void staggered_relief_repeats_every_second_grouser(void **state) {
    tank_plan plan = tank_seeded_plan(TANK_RELIEF, 1);
    plan.links = 64;
    bench *b = set_up(*state, plan);
    const gr_mesh *mesh = b->input.source.surfaces[b->triangles[0].surface].mesh;
    for (uint32_t i = 0; i < 3 * b->input.source.triangle_count; i++) {
        float v = mesh->uvs[0][mesh->indices[3 * b->triangles[i / 3].triangle + i % 3]].y;
        b->triangles[i / 3].corners[i % 3].x += 0.05f * plan.track_width * gr_sin(GR_PI * v);
    }
    assert_int_equal(cut(b)->link_count, 32);
}

static void a_sagging_ribbon_is_not_relief_and_keeps_its_sag(void **state) {
    for (uint64_t seed = 0; seed < 8; seed++) {
        tank_plan plan = tank_seeded_plan(TANK_RIBBON, seed);
        plan.sag = 0.05f;
        const gr_track *track = cut(set_up(*state, plan));
        assert_int_equal(track->link_count, plan.links);
        uint32_t hanging = 0;
        for (uint32_t i = 0; i < track->span_count; i++) {
            hanging += track->spans[i].drape && fabsf(track->spans[i].sag - 0.05f) < 0.02f;
        }
        assert_int_equal(hanging, plan.rollers + 1);
    }
}

// The mean length of the links along the middle of the ground run (1) or of the top run (-1).
static float length_along_run(gr_arena *arena, const gr_track *track, float run) {
    gr_vec2 *samples = gr_new(arena, gr_vec2, gr_chain_sample_count(track));
    gr_sample_rest_chain(track, samples);
    float sum = 0.0f;
    float count = 0.0f;
    for (uint32_t i = 0; i < track->link_count; i++) {
        gr_vec2 start = samples[i * track->segments];
        gr_vec2 end = samples[(i + 1) % track->link_count * track->segments];
        if (fabsf(start.x) < 0.25f * track->size.x && run * (end.x - start.x) > 0.0f) {
            sum += gr_distance2(start, end);
            count += 1.0f;
        }
    }
    return sum / count;
}

static void uneven_spacing_is_kept(void **state) {
    for (uint64_t seed = 0; seed < 8; seed++) {
        tank_plan plan = tank_seeded_plan(TANK_STRETCHED, seed);
        plan.track = seed % 4 < 2 ? GR_TRACK_BELT : GR_TRACK_LINKS;
        plan.teeth = seed % 2;
        plan.links += plan.links % 2;
        tank made = tank_make(*state, plan);
        test_rigged rigged = rig_in_test(*state, tank_make(*state, plan).model, NULL);
        const gr_track *track = &rigged.model.rig->tracks[0];
        assert_int_equal(track->link_count, plan.links);
        float lower = length_along_run(*state, track, 1.0f);
        float upper = length_along_run(*state, track, -1.0f);
        assert_near((lower - upper) / (lower + upper), plan.stretch, 0.01);
        assert_between(track->quality.slip, 0.0, 0.003f * track->size.x);
        assert_between(track->quality.seam, 0.0, 1e-4f * plan.length);
        track_match match = match_tracks(*state, &made.model, &rigged, 0.004f);
        assert_between(gr_min(match.source, match.rebuilt), 0.99, 1.0);
    }
}

static void links_that_are_rigid_or_counted_anew_are_evened_out(void **state) {
    tank_plan plan = tank_seeded_plan(TANK_RELIEF, 1);
    plan.stretch = 0.08f;
    bench *b = set_up(*state, plan);
    assert_int_equal(cut(b)->link_length_count, plan.links);
    b->hints.links = plan.links + 1;
    assert_int_equal(cut(b)->link_length_count, 0);
    b->hints = (gr_rig_hints){.bends = GR_CHOICE_NO};
    assert_int_equal(cut(b)->link_length_count, 0);
    assert_between(b->cut.track.quality.slip, 0.02f * plan.length, 0.08f * plan.length);
}

static void scale_uvs(bench *b, float scale) {
    gr_mesh *mesh = &b->made.model.meshes[b->triangles[0].surface];
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        mesh->uvs[0][i].y *= scale;
    }
}

static void textures_do_not_jump_between_links(void **state) {
    tank_plan plan = tank_seeded_plan(TANK_RELIEF, 1);
    plan.links = 60;
    bench *tiled = set_up(*state, plan);
    scale_uvs(tiled, 1.0f / 3.0f);
    assert_int_equal(cut(tiled)->link_count, 20);
    assert_between(tiled->cut.track.quality.uv_seam, 0.0, 1e-3);

    bench *atlas = set_up(*state, plan);
    scale_uvs(atlas, 1.0f / 70.0f);
    assert_int_equal(cut(atlas)->link_count, 60);
    assert_between(atlas->cut.track.quality.uv_seam, 0.0, 1e-3);
    assert_between(atlas->cut.track.quality.from_source, 0.0, 0.004f * plan.length);

    // A rigid link cannot be mirrored, and its jump is one link's share of the atlas.
    atlas->hints.bends = GR_CHOICE_NO;
    assert_near(cut(atlas)->quality.uv_seam, 1.0 / 70.0, 1e-3);
}

enum { PICTURE_ROWS = 1024, PAINTED_LINKS = 40 };

static gr_paint read_picture(void *pixels, uint32_t material) {
    (void)material;
    return (gr_paint){pixels, 1, PICTURE_ROWS, 0, gr_splat(1.0f), true};
}

// V runs once round the loop from the idler. The ground run lies in shadow, and dark lines part the links.
static void a_link_is_cut_where_the_paint_is_typical_and_whole(void **state) {
    tank_plan plan = tank_seeded_plan(TANK_RIBBON, 1);
    bench *b = set_up(*state, plan);
    scale_uvs(b, 1.0f / (float)plan.links);
    assert_int_equal(cut(b)->pitch_source, GR_PITCH_DEFAULT);

    gr_rgba pixels[PICTURE_ROWS];
    for (uint32_t row = 0; row < PICTURE_ROWS; row++) {
        bool line = (row * PAINTED_LINKS + PICTURE_ROWS / 10) % PICTURE_ROWS < PICTURE_ROWS / 5;
        uint8_t shade =
            (uint8_t)((line ? 40 : 200) / (row > PICTURE_ROWS / 10 && row < PICTURE_ROWS / 2 ? 3 : 1));
        pixels[row] = (gr_rgba){shade, shade, shade, 255};
    }
    b->input.paint = (gr_paint_source){read_picture, pixels};
    assert_int_equal(cut(b)->link_count, PAINTED_LINKS);
    const gr_mesh *link = &b->cut.link_meshes[0];
    float low = FLT_MAX;
    float high = 0.0f;
    for (uint32_t i = 0; i < link->vertex_count; i++) {
        low = gr_min(low, link->uvs[0][i].y * PAINTED_LINKS);
        high = gr_max(high, link->uvs[0][i].y * PAINTED_LINKS);
    }
    assert_true(high < 0.1f * PAINTED_LINKS + 0.1f || low > 0.5f * PAINTED_LINKS);
    assert_near(low, floorf(low + 0.5f), 0.1);
    assert_near(high - low, 1.0, 0.05);
}

static void a_belt_with_no_wheels_gets_supports(void **state) {
    bench *b = set_up(*state, tank_sample_plan());
    b->input.wheel_count = 0;
    const gr_track *track = cut(b);
    check_chain(track);
    assert_int_equal(track->wheels[0].role, GR_WHEEL_IDLER);
    assert_int_equal(track->wheels[track->wheel_count - 1].role, GR_WHEEL_SPROCKET);
    assert_near3(track->wheels[0].center, b->made.tracks[0].wheels[0].center, 0.08f);
    for (uint32_t i = 1; i + 1 < track->wheel_count; i++) {
        const gr_wheel *wheel = &track->wheels[i];
        assert_true(wheel->travels && !wheel->modelled);
        assert_near(wheel->center.y, wheel->chain_radius + track->outer, 0.02);
    }
}

static void hints_find_points_and_spans_by_position(void **state) {
    bench *b = set_up(*state, tank_sample_plan());
    gr_track found = *cut(b);
    uint32_t span = 0;
    while (!found.spans[span].drape) {
        span++;
    }
    uint32_t free_point = found.spans[span].first_point;
    gr_vec2 near = gr_add2(found.points[free_point].position, gr_v2(0.02f, 0.01f));
    gr_vec2 lower = gr_v2(near.x, near.y - 0.1f);
    gr_vec2 added = gr_lerp2(found.points[found.point_count - 2].position,
                             found.points[found.point_count - 1].position, 0.5f);
    gr_vec2 idler = gr_to_side_view(found.wheels[0].center);
    float sag = 0.08f;
    gr_push(b->arena, &b->hints.points, (gr_point_hint){.at = near, .move_to = &lower});
    gr_push(b->arena, &b->hints.points, (gr_point_hint){.at = added, .add = true, .attach = &idler});
    gr_push(b->arena, &b->hints.points,
            (gr_point_hint){.at = found.points[found.point_count - 1].position, .free = true});
    gr_push(b->arena, &b->hints.points, (gr_point_hint){.at = {0.0f, 9.0f}, .side = GR_SIDE_RIGHT});
    gr_push(b->arena, &b->hints.spans, (gr_span_hint){.at = near, .sag = &sag, .drape = GR_CHOICE_NO});

    const gr_track *track = cut(b);
    check_chain(track);
    assert_int_equal(track->point_count, found.point_count + 1);
    assert_near(gr_distance2(track->points[free_point].position, lower), 0.0, 0.0);
    assert_int_equal(track->points[found.point_count - 1].wheel, 0);
    assert_int_equal(track->points[found.point_count].wheel, GR_NONE);
    assert_true(track->spans[span].sag == sag && !track->spans[span].drape);

    b->hints.spans.items[0].at = gr_v2(0.0f, 0.6f);
    assert_null(cut(b));
    assert_contains(b->error, "the left track has no span at [0, 0.6]; the nearest are at [");
    b->hints.points.items[3].side = GR_SIDE_BOTH;
    assert_null(cut(b));
    assert_contains(b->error, "no chain point at [0, 9]; the nearest are at [");
}

static void what_is_no_loop_is_refused_or_survived(void **state) {
    bench *b = set_up(*state, tank_seeded_plan(TANK_RIBBON, 1));
    uint32_t count = b->input.source.triangle_count;
    gr_random random = {9};
    for (uint32_t trial = 0; trial < 60; trial++) {
        for (uint32_t i = 0; i < 3 * count; i++) {
            b->triangles[i / 3].corners[i % 3] = gr_random_point(&random, 2.0f);
            b->triangles[i / 3].piece = gr_random_below(&random, 9);
        }
        b->input.source.triangle_count = 1 + gr_random_below(&random, count);
        b->input.kind = trial % 2 ? GR_TRACK_SOLID : GR_TRACK_BELT;
        b->input.way = (gr_cut_way)(trial / 2 % GR_CUT_WAYS);
        const gr_track *track = cut(b);
        assert_true(!track || (track->pitch > 0.0f && gr_finite(track->quality.from_source + track->phase)));
    }
    for (uint32_t i = 0; i < 3 * count; i++) {
        b->triangles[i / 3].corners[i % 3].y = 1.0f;
    }
    assert_null(cut(b));
    assert_contains(b->error, "is flat, not a loop");
}

static void the_preview_shows_every_point_and_wheel(void **state) {
    bench *b = set_up(*state, tank_sample_plan());
    const gr_track *track = cut(b);
    gr_text svg = {.arena = *state};
    gr_write_preview(&svg, "<script>", NULL, &b->cut, 1);
    assert_null(strstr(svg.data, "<script>"));
    assert_contains(svg.data, "72 bending links");
    uint32_t circles = 0;
    for (const char *at = strstr(svg.data, "<path class=\"source\""); at; at = strstr(at + 1, "<circle")) {
        circles += at[1] == 'c';
    }
    assert_int_equal(circles, track->point_count + track->wheel_count);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(every_kind_gives_its_links_back),
        arena_test(the_pitch_says_where_it_came_from),
        arena_test(welded_links_are_counted_from_few_to_many),
        arena_test(a_rough_belt_or_one_with_no_top_run_keeps_its_count),
        arena_test(staggered_relief_repeats_every_second_grouser),
        arena_test(a_sagging_ribbon_is_not_relief_and_keeps_its_sag),
        arena_test(uneven_spacing_is_kept),
        arena_test(links_that_are_rigid_or_counted_anew_are_evened_out),
        arena_test(textures_do_not_jump_between_links),
        arena_test(a_link_is_cut_where_the_paint_is_typical_and_whole),
        arena_test(a_belt_with_no_wheels_gets_supports),
        arena_test(hints_find_points_and_spans_by_position),
        arena_test(what_is_no_loop_is_refused_or_survived),
        arena_test(the_preview_shows_every_point_and_wheel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
