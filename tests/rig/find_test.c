// The rigger finds the frame, tracks and wheels that the generator knows it gave each tank.
#include "geometry/mesh/mesh_edit.h"
#include "tank.h"
#include "tests/support/rigging.h"
#include "tests/support/test.h"

#include <stdio.h>

enum { SEEDS = 4 };

static bool near(float value, float expected, float share) {
    return fabsf(value - expected) <= share * expected;
}

static const char *fault_of_track(const gr_rig *rig, const gr_track *track, const tank_answer *answer) {
    if (!near(track->size.x, answer->size.x, 0.02f) || !near(track->size.y, answer->size.y, 0.08f) ||
        !near(track->size.z, answer->size.z, 0.05f)) {
        return "a track's size";
    }
    if (gr_modelled_wheels(track) != answer->wheel_count) {
        return "the number of wheels";
    }
    for (uint32_t i = 0; i < answer->wheel_count; i++) {
        const tank_wheel *expected = &answer->wheels[i];
        bool found = false;
        for (uint32_t k = 0; k < track->wheel_count; k++) {
            const gr_wheel *wheel = &track->wheels[k];
            gr_vec3 offset = gr_sub(gr_untransform_point(rig->frame, expected->center), wheel->center);
            gr_vec3 pivot = gr_untransform_point(rig->frame, expected->pivot);
            bool has_arm = gr_length_squared(expected->pivot) > 0.0f;
            bool hung =
                wheel->swings == has_arm &&
                (!has_arm || gr_distance2(wheel->pivot, gr_v2(pivot.z, pivot.y)) < 0.03f * expected->radius);
            found |= hung && wheel->modelled && wheel->role == expected->role &&
                     near(wheel->radius, expected->radius, 0.03f) &&
                     gr_length2(gr_v2(offset.y, offset.z)) < 0.03f * expected->radius &&
                     fabsf(offset.x) < 0.3f * track->size.z;
        }
        if (!found) {
            return "a wheel's place, size, role or arm";
        }
    }
    return track->quality.leftovers > 0 ? "leftovers" : NULL;
}

static const char *fault_of_parts(const gr_model *model, const tank *made) {
    for (uint32_t i = 0; i < model->lods[0].part_count; i++) {
        const gr_part *part = &model->lods[0].parts[i];
        const char *name = model->nodes[part->node].name;
        bool of_track = part->node == made->tracks[0].node || part->node == made->tracks[1].node;
        if (of_track && part->role != GR_PART_LINK && model->rig->tracks[0].kind != GR_TRACK_SOLID) {
            return "track geometry that stays behind";
        }
        if (part->role == GR_PART_BODY && (strstr(name, "wheel") || strstr(name, "tyres"))) {
            return "wheel geometry that stays behind";
        }
        const gr_mesh *mesh = &model->meshes[part->mesh];
        for (uint32_t v = 0; part->role == GR_PART_WHEEL && v < mesh->vertex_count; v++) {
            const gr_wheel *wheel = &model->rig->tracks[part->track].wheels[part->wheel];
            gr_vec3 point = gr_untransform_point(model->rig->frame,
                                                 gr_transform_point(part->transform, mesh->positions[v]));
            if (gr_length2(gr_v2(point.y - wheel->center.y, point.z - wheel->center.z)) >
                    1.01f * wheel->radius ||
                point.x * wheel->center.x < -1e-3f) {
                return "geometry that turns with the wrong wheel";
            }
        }
    }
    return NULL;
}

static const char *fault_of_rig(const test_rigged *rigged, const tank *made) {
    const gr_rig *rig = rigged->model.rig;
    if (!rig || rig->track_count != made->track_count) {
        return rig ? "the number of tracks" : rigged->error;
    }
    if (rigged->findings.up.y != 1.0f || gr_distance(rigged->findings.forward, made->forward) > 1e-3f ||
        fabsf(rig->frame.position.y) > 0.05f * made->tracks[0].size.y) {
        return "the frame";
    }
    const char *fault = rig->tyre_count == made->tyre_count ? NULL : "the number of tyres";
    for (uint32_t i = 0; !fault && i < rig->track_count; i++) {
        fault = fault_of_track(rig, &rig->tracks[i], &made->tracks[i]);
    }
    return fault ? fault : fault_of_parts(&rigged->model, made);
}

static bool is_rigged_rightly(gr_arena *arena, tank_plan plan, const char *name) {
    gr_arena *scratch = gr_arena_scratch(arena);
    tank made = tank_make(scratch, plan);
    test_rigged rigged = rig_in_test(scratch, made.model, NULL);
    const char *fault = fault_of_rig(&rigged, &made);
    if (fault) {
        printf("%s: wrong in %s\n", name, fault);
    }
    gr_arena_destroy(scratch);
    return !fault;
}

static void every_kind_of_tank_is_found(void **state) {
    int wrong = 0;
    for (tank_kind kind = 0; kind < TANK_ALL_KINDS; kind++) {
        for (uint32_t seed = 1; kind != TANK_EIGHT_WHEELER && seed <= SEEDS; seed++) {
            const char *name = gr_arena_format(*state, "%s %u", tank_kind_name(kind), seed);
            wrong += !is_rigged_rightly(*state, tank_seeded_plan(kind, seed), name);
        }
    }
    assert_int_equal(wrong, 0);
}

static void the_lugs_of_tyres_are_no_links(void **state) {
    for (uint32_t seed = 1; seed <= SEEDS; seed++) {
        test_rigged rigged =
            rig_in_test(*state, tank_make(*state, tank_seeded_plan(TANK_EIGHT_WHEELER, seed)).model, NULL);
        assert_null(rigged.model.rig);
        assert_non_null(strstr(rigged.error, "axles, but no track goes round them"));
    }
}

static uint32_t count_travelling_wheels(gr_arena *arena, tank_kind kind) {
    const gr_track *track =
        rig_in_test(arena, tank_make(arena, tank_seeded_plan(kind, 1)).model, NULL).model.rig->tracks;
    uint32_t count = 0;
    for (uint32_t i = 0; i < track->wheel_count; i++) {
        count += track->wheels[i].travels;
    }
    return count;
}

static void only_a_dozer_has_no_springs(void **state) {
    for (tank_kind kind = TANK_KIND_COUNT; kind < TANK_EIGHT_WHEELER; kind++) {
        assert_int_equal(count_travelling_wheels(*state, kind) == 0, kind == TANK_DOZER);
    }
}

// The faces of a closed surface add up to nothing.
static void wheels_that_are_cut_from_a_bar_are_closed(void **state) {
    gr_model model =
        rig_in_test(*state, tank_make(*state, tank_seeded_plan(TANK_DOZER, 1)).model, NULL).model;
    uint32_t seen = 0;
    for (const gr_part *part = model.lods->parts; part < model.lods->parts + model.lods->part_count; part++) {
        const gr_mesh *mesh = &model.meshes[part->mesh];
        gr_vec3 sum = {0};
        float total = 0.0f;
        for (uint32_t t = 0; t < mesh->triangle_count; t++) {
            sum = gr_add(sum, gr_triangle_cross(mesh, t));
            total += gr_length(gr_triangle_cross(mesh, t));
        }
        if (strcmp(model.nodes[part->node].name, "bogies") == 0 && part->role == GR_PART_WHEEL) {
            assert_true(gr_length(sum) < 1e-4f * total);
            assert_int_equal(mesh->triangle_count, 32);
            seen++;
        }
    }
    assert_true(seen >= 10);
}

typedef struct stern_judge {
    uint32_t most_wheels, calls;
} stern_judge;

static gr_rig_review count_wheels(void *user, const gr_model *rigged, gr_transform correction) {
    (void)correction;
    stern_judge *judge = user;
    judge->calls++;
    bool sound = gr_modelled_wheels(rigged->rig->tracks) <= judge->most_wheels;
    return (gr_rig_review){sound, !sound, sound ? 0.0f : 2.0f, "too many wheels"};
}

static void the_judge_chooses_among_the_best(void **state) {
    for (uint32_t most = 2; most <= 20; most += 18) {
        tank made = tank_make(*state, tank_seeded_plan(TANK_DOZER, 1));
        stern_judge judge = {.most_wheels = most};
        const gr_rig_hints hints = {0};
        gr_rig_request request = {&hints, .judge = {count_wheels, .user = &judge}};
        gr_rig_findings findings;
        gr_diagnostics diagnostics = {.arena = *state};
        assert_int_equal(gr_rig_model(*state, &made.model, &request, &findings, &diagnostics), GR_RIGGED);
        assert_int_equal(gr_modelled_wheels(made.model.rig->tracks),
                         GR_MIN(most, made.tracks[0].wheel_count));
        assert_int_equal(judge.calls, most == 2 ? 2 : 1);
        assert_string_equal(findings.reasoning.hypotheses.items[0].outcome,
                            most == 2 ? "faulted: too many wheels" : "chosen");
    }
}

static void any_yaw_is_found(void **state) {
    static const float degrees[] = {0.2f, 1.0f, -12.0f, 30.0f, 45.0f, 89.0f, 135.0f, -170.0f};
    int wrong = 0;
    for (size_t i = 0; i < GR_COUNT(degrees); i++) {
        tank_plan plan = tank_seeded_plan(TANK_YAWED, i);
        plan.yaw = degrees[i] * GR_DEGREE;
        wrong += !is_rigged_rightly(*state, plan, gr_arena_format(*state, "yawed by %g", (double)degrees[i]));
    }
    assert_int_equal(wrong, 0);
}

static void odd_tanks_rig_alike_in_disguise(void **state) {
    static const tank_kind kinds[] = {TANK_BOTTOMLESS, TANK_SQUARE, TANK_YAWED,       TANK_STRAY, TANK_SOLID,
                                      TANK_STRETCHED,  TANK_DOZER,  TANK_FOUR_TRACKS, TANK_WELDED};
    int unlike = 0;
    for (size_t i = 0; i < GR_COUNT(kinds); i++) {
        tank made = tank_make(*state, tank_seeded_plan(kinds[i], 1));
        unlike += !rigs_alike_in_disguise(*state, &made.model, tank_kind_name(kinds[i]));
    }
    assert_int_equal(unlike, 0);
}

typedef struct attempt {
    gr_arena *arena;
    gr_model model;
} attempt;

static gr_status rig_attempt(void *context) {
    attempt *a = context;
    return rig_in_test(a->arena, a->model, NULL).model.rig ? GR_OK : GR_ERROR_INPUT;
}

static void running_out_of_memory_is_an_error_and_leaks_nothing(void **state) {
    gr_status status = GR_ERROR_MEMORY;
    size_t refusals = 0;
    for (size_t fail_at = 2; status == GR_ERROR_MEMORY; fail_at += 1 + fail_at / 4) {
        test_heap heap = {.fail_at = fail_at};
        gr_allocator allocator = test_allocator(&heap);
        gr_arena *source = gr_arena_scratch(*state);
        attempt a = {gr_arena_create(&allocator), tank_make(source, tank_seeded_plan(TANK_RIBBON, 1)).model};
        assert_non_null(a.arena);
        status = gr_arena_guard(a.arena, rig_attempt, &a, NULL);
        refusals += status == GR_ERROR_MEMORY;
        gr_arena_destroy(a.arena);
        gr_arena_destroy(source);
        assert_int_equal(heap.live_bytes, 0);
    }
    assert_ok(status);
    assert_true(refusals > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(every_kind_of_tank_is_found),
        arena_test(the_lugs_of_tyres_are_no_links),
        arena_test(only_a_dozer_has_no_springs),
        arena_test(wheels_that_are_cut_from_a_bar_are_closed),
        arena_test(the_judge_chooses_among_the_best),
        arena_test(any_yaw_is_found),
        arena_test(odd_tanks_rig_alike_in_disguise),
        arena_test(running_out_of_memory_is_an_error_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
