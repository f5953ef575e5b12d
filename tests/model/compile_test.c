// Levels, joints, colliders and flaws, in models made of named boxes and balls.
#include "asset/shapes.h"
#include "base/text.h"
#include "cli/os/os.h"
#include "compile/compile.h"
#include "formats/import/import.h"
#include "geometry/mesh/mesh.h"
#include "tests/support/test.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct sketch {
    gr_arena *arena;
    gr_text obj;
    uint32_t vertex_count;
    gr_diagnostics diagnostics;
} sketch;

static sketch start(void **state) {
    return (sketch){.arena = *state, .obj.arena = *state, .diagnostics.arena = *state};
}

static void draw(sketch *s, const char *name, gr_shape shape, bool inside_out) {
    gr_mesh mesh = gr_tessellate_shape(s->arena, &shape);
    gr_text_format(&s->obj, "o %s\n", name);
    for (const gr_vec3 *p = mesh.positions; p < mesh.positions + mesh.vertex_count; p++) {
        gr_text_format(&s->obj, "v %f %f %f\n", (double)p->x, (double)p->y, (double)p->z);
    }
    uint32_t first = s->vertex_count + 1;
    for (const uint32_t *t = mesh.indices; t < mesh.indices + 3 * (size_t)mesh.triangle_count; t += 3) {
        gr_text_format(&s->obj, "f %u %u %u\n", first + t[0], first + t[1 + inside_out],
                       first + t[2 - inside_out]);
    }
    s->vertex_count += mesh.vertex_count;
}

static gr_shape cube_at(float x) {
    return (gr_shape){.type = GR_SHAPE_BOX, .box = {{x, 0.0f, 0.0f}, gr_splat(0.5f), gr_quat_identity()}};
}

static gr_shape ball_at(float x) {
    return (gr_shape){.type = GR_SHAPE_SPHERE, .sphere = {{x, 0.0f, 0.0f}, 0.5f}};
}

enum { CUBE = 12, BALL = 528 }; // triangles

static void remove_file(void *path) {
    unlink(path);
    *strrchr(path, '/') = 0;
    rmdir(path);
}

// The settings of the sketch, saved as a file that goes with the arena.
static gr_model_settings save(sketch *s) {
    char folder[] = "/tmp/grouser-test-XXXXXX";
    assert_non_null(mkdtemp(folder));
    char *path = gr_arena_format(s->arena, "%s/sketch.obj", folder);
    gr_arena_defer(s->arena, remove_file, path);
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(s->obj.data, file);
    assert_int_equal(fclose(file), 0);
    return gr_default_model_settings(s->arena, path);
}

static gr_model compile(sketch *s, gr_model_settings settings) {
    gr_model model = {0};
    assert_true(gr_compile_model(s->arena, &(gr_files){.arena = s->arena, .disk = &cli_disk},
                                 &gr_all_decoders, &settings, &model, &s->diagnostics));
    return model;
}

static const char *refusal(sketch *s, gr_model_settings settings) {
    gr_model model;
    assert_false(gr_compile_model(s->arena, &(gr_files){.arena = s->arena, .disk = &cli_disk},
                                  &gr_all_decoders, &settings, &model, &s->diagnostics));
    return s->diagnostics.list.items[s->diagnostics.list.count - 1].message;
}

// Of the node of that name, or with NULL, of all.
static uint32_t triangles(const gr_model *model, uint32_t level, const char *node) {
    uint32_t count = 0;
    for (uint32_t p = 0; p < model->lods[level].part_count; p++) {
        const gr_part *part = &model->lods[level].parts[p];
        count += !node || !strcmp(model->nodes[part->node].name, node)
                     ? model->meshes[part->mesh].triangle_count
                     : 0;
    }
    return count;
}

static void named_levels_replace_their_own_family(void **state) {
    sketch s = start(state);
    draw(&s, "turret_LOD1", cube_at(0), false);
    draw(&s, "turret_LOD0", ball_at(0), false);
    draw(&s, "hull", ball_at(2), false);
    draw(&s, "hull_lod2", cube_at(2), false);
    draw(&s, "EXPLOD1", cube_at(4), false);
    gr_model_settings settings = save(&s);
    gr_push(s.arena, &settings.joints, (gr_joint_settings){.name = "turret", .node = "turret", .axis.y = 1});
    gr_model model = compile(&s, settings);
    assert_int_equal(model.lod_count, 3);
    assert_int_equal(model.triangle_count, 2 * BALL + CUBE);
    assert_int_equal(triangles(&model, 1, NULL), BALL + 2 * CUBE);
    assert_int_equal(triangles(&model, 2, NULL), 3 * CUBE);
    assert_int_equal(triangles(&model, 2, model.nodes[model.joints[0].node].name), CUBE);
    assert_true(0.0f < model.lods[1].distance && model.lods[1].distance < model.lods[2].distance);
}

static void levels_are_generated_or_listed(void **state) {
    sketch s = start(state);
    sketch distant = start(state);
    draw(&s, "turret", ball_at(0), false);
    draw(&distant, "turret_LOD2", cube_at(0), false);
    gr_model_settings settings = save(&s);
    assert_int_equal(compile(&s, settings).lod_count, 1);
    gr_push(s.arena, &settings.lods, (gr_lod_settings){.ratio = 0.25f});
    gr_push(s.arena, &settings.lods, (gr_lod_settings){.distance = 5.0f, .source = save(&distant).source});
    gr_model model = compile(&s, settings);
    assert_between(triangles(&model, 1, "turret"), 0.2 * BALL, 0.25 * BALL);
    assert_int_equal(triangles(&model, 2, "turret"), CUBE);
    assert_between(model.lods[1].distance, 1, 4);
    settings.lods.items[0].distance = 6.0f;
    assert_contains(refusal(&s, settings), "nearest first");
}

static void a_distant_vehicle_has_a_simpler_link_then_a_rigid_track(void **state) {
    sketch s = start(state);
    gr_model_settings settings = gr_default_model_settings(
        s.arena, shared_path(s.arena, "models/opera-d37-bulldozer/d37pxi24-body.dae"));
    settings.vehicle = gr_new(s.arena, gr_rig_hints, 1);
    settings.generate_lods = true;
    settings.textures.max_size = 16;
    gr_model model = compile(&s, settings);
    uint32_t counts[3][GR_PART_RIGID_TRACK + 1] = {{0}};
    assert_int_equal(model.lod_count, 3);
    for (uint32_t level = 0; level < 3; level++) {
        for (const gr_part *p = model.lods[level].parts;
             p < model.lods[level].parts + model.lods[level].part_count; p++) {
            counts[level][p->role] += model.meshes[p->mesh].triangle_count;
        }
    }
    assert_between(counts[1][GR_PART_LINK], 1, counts[0][GR_PART_LINK] - 1);
    assert_int_equal(
        counts[0][GR_PART_RIGID_TRACK] + counts[1][GR_PART_RIGID_TRACK] + counts[2][GR_PART_LINK], 0);
    assert_between(counts[2][GR_PART_RIGID_TRACK], 1,
                   counts[1][GR_PART_LINK] * model.rig->tracks[0].link_count);
}

static void each_kind_of_collider_has_its_mass(void **state) {
    static const struct {
        gr_collider_kind kind;
        gr_shape_type type, static_type;
        double mass;
    } cases[] = {{GR_COLLIDER_UNSET, GR_SHAPE_HULL, GR_SHAPE_MESH, 4},
                 {GR_COLLIDER_HULL, GR_SHAPE_HULL, 0, 4},
                 {GR_COLLIDER_BOX, GR_SHAPE_BOX, 0, 4},
                 {GR_COLLIDER_PARTS, GR_SHAPE_COMPOUND, 0, 2},
                 {GR_COLLIDER_SPHERE, GR_SHAPE_SPHERE, 0, 39.986},
                 {GR_COLLIDER_CAPSULE, GR_SHAPE_CAPSULE, 0, 7.764},
                 {GR_COLLIDER_MESH, GR_SHAPE_MESH, 0, 0},
                 {GR_COLLIDER_NONE, GR_SHAPE_NONE, 0, 0}};
    sketch s = start(state);
    draw(&s, "pair", cube_at(0), false);
    draw(&s, "pair", cube_at(3), false);
    gr_model_settings settings = save(&s);
    settings.density = 1.0f;
    for (size_t i = 0; i < GR_COUNT(cases); i++) {
        settings.collider = cases[i].kind;
        gr_model model = compile(&s, settings);
        assert_int_equal(model.collider.shape.type, cases[i].type);
        assert_int_equal(model.static_collider.type, cases[i].static_type);
        assert_near(model.collider.mass.mass, cases[i].mass, 0.01);
    }
    settings.collider = GR_COLLIDER_BOX;
    settings.mass = 12.0f;
    gr_mass mass = compile(&s, settings).collider.mass;
    assert_near3(mass.center, gr_v3(1.5f, 0.0f, 0.0f), 1e-4);
    assert_near(mass.inertia.y.y, 4 * 4 + 1, 1e-2);
}

static void authored_colliders_are_used_and_not_drawn(void **state) {
    sketch s = start(state);
    draw(&s, "UCX_crate_01", cube_at(2), false);
    draw(&s, "UBX_crate_02", cube_at(4), false);
    draw(&s, "USP_crate", ball_at(6), false);
    assert_contains(refusal(&s, save(&s)), "named as colliders");
    draw(&s, "crate", cube_at(0), false);
    gr_model model = compile(&s, save(&s));
    assert_int_equal(model.triangle_count, CUBE);
    assert_near(model.aabb.max.x, 0.5, 1e-6);
    assert_int_equal(model.static_collider.type, GR_SHAPE_NONE);
    const gr_shape_type types[] = {GR_SHAPE_HULL, GR_SHAPE_BOX, GR_SHAPE_SPHERE};
    assert_int_equal(model.collider.shape.compound->child_count, GR_COUNT(types));
    for (size_t i = 0; i < GR_COUNT(types); i++) {
        const gr_compound_child *child = &model.collider.shape.compound->children[i];
        assert_int_equal(child->shape.type, types[i]);
        assert_string_equal(model.nodes[child->node].name, "crate");
        assert_near(gr_shape_aabb(&child->shape, child->transform).max.x, 2.5f + 2.0f * (float)i, 1e-3);
    }
    draw(&s, "ramp-colonly", cube_at(8), false);
    draw(&s, "step_colonly", cube_at(10), false);
    model = compile(&s, save(&s));
    assert_int_equal(model.triangle_count, CUBE);
    assert_int_equal(model.static_collider.mesh->triangle_count, 4 * CUBE + BALL);
}

static void joints_carry_their_nodes_and_hulls(void **state) {
    sketch s = start(state);
    draw(&s, "gun", cube_at(4), false);
    draw(&s, "turret", cube_at(2), false);
    draw(&s, "hull", cube_at(0), false);
    gr_model_settings settings = save(&s);
    gr_push(s.arena, &settings.nodes,
            (gr_node_settings){.name = "muzzle", .parent = "gun", .position = gr_new(s.arena, gr_vec3, 1)});
    gr_push(s.arena, &settings.nodes, (gr_node_settings){.name = "gun", .parent = "turret"});
    gr_push(s.arena, &settings.joints, (gr_joint_settings){.name = "aim", .node = "turret", .axis.y = 1});
    gr_model model = compile(&s, settings);
    const char *const order[] = {"root", "turret", "hull", "gun", "muzzle"};
    const int32_t parents[] = {GR_NONE, 0, 0, 1, 3};
    for (size_t n = 0; n < GR_COUNT(order); n++) {
        assert_string_equal(model.nodes[n].name, order[n]);
        assert_int_equal(model.nodes[n].parent, parents[n]);
    }
    const gr_compound *compound = model.collider.shape.compound;
    assert_int_equal(compound->child_count, 3);
    for (uint32_t i = 0; i < 3; i++) {
        const gr_hull *hull = compound->children[i].shape.hull;
        assert_string_equal(model.nodes[compound->children[i].node].name,
                            hull->centroid.x < 1 ? "hull" : (hull->centroid.x < 3 ? "turret" : "gun"));
        assert_near(hull->volume, 1, 1e-3);
    }

    settings.joints.items[0].node = "turet";
    assert_contains(refusal(&s, settings), "did you mean 'turret'");
    settings.joints.count = 0;
    gr_push(s.arena, &settings.nodes, (gr_node_settings){.name = "turret", .parent = "muzzle"});
    assert_contains(refusal(&s, settings), "cannot be its parent");
}

static void flaws_name_their_nodes(void **state) {
    sketch s = start(state);
    draw(&s, "sound", ball_at(0), false);
    assert_int_equal(compile(&s, save(&s)).flaw_count, 0);
    draw(&s, "flipped", cube_at(2), true);
    gr_text_add(&s.obj, "o sheet\nf 1 2 9\nf 1 9 2\nf 1 1 2\n");
    gr_model model = compile(&s, save(&s));
    assert_int_equal(model.flaw_count, 2);
    assert_string_equal(model.flaws[0].check, "degenerate_triangles");
    assert_string_equal(model.flaws[0].where, "sheet");
    assert_string_equal(model.flaws[1].check, "inside_out");
    assert_string_equal(model.flaws[1].where, "flipped");
}

static gr_status compile_under_guard(void *context) {
    const gr_model_settings *settings = ((void **)context)[0];
    gr_arena *arena = ((void **)context)[1];
    gr_model model;
    bool ok = gr_compile_model(arena, &(gr_files){.arena = arena, .disk = &cli_disk}, &gr_all_decoders,
                               settings, &model, &(gr_diagnostics){.arena = arena});
    return ok ? GR_OK : GR_ERROR_INPUT;
}

static void running_out_of_memory_leaks_nothing(void **state) {
    sketch s = start(state);
    draw(&s, "ball", ball_at(0), false);
    gr_model_settings settings = save(&s);
    settings.generate_lods = true;
    gr_status status = GR_ERROR_MEMORY;
    for (size_t fail_at = 2; status != GR_OK; fail_at += 1 + fail_at / 16) {
        test_heap heap = {.fail_at = fail_at};
        gr_allocator allocator = test_allocator(&heap);
        gr_arena *arena = gr_arena_create(&allocator);
        status = gr_arena_guard(arena, compile_under_guard, (void *[]){&settings, arena}, NULL);
        gr_arena_destroy(arena);
        assert_int_equal(status == GR_OK, heap.allocations < fail_at);
        assert_int_equal(heap.live_bytes, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {arena_test(named_levels_replace_their_own_family),
                                       arena_test(levels_are_generated_or_listed),
                                       arena_test(a_distant_vehicle_has_a_simpler_link_then_a_rigid_track),
                                       arena_test(each_kind_of_collider_has_its_mass),
                                       arena_test(authored_colliders_are_used_and_not_drawn),
                                       arena_test(joints_carry_their_nodes_and_hulls),
                                       arena_test(flaws_name_their_nodes),
                                       arena_test(running_out_of_memory_leaks_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
