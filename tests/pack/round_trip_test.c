// What goes into a pack comes out again.
#include <grouser/effects.h>

#include "tests/support/sample_assets.h"
#include "tests/support/test.h"

#include "compile/stages.h"
#include "formats/pack/records.h"
#include "tests/support/random.h"

#include <stdlib.h>

static gr_pack *open_verified(gr_arena *arena, gr_bytes bytes) {
    gr_pack *pack = NULL;
    gr_error error = {0};
    assert_ok(gr_open_pack_in(arena, bytes, &pack, &error));
    gr_pack_verify(pack, &error);
    assert_string_equal(error.message, "");
    return pack;
}

static void *take_pointer(uint8_t *member) {
    void *pointer;
    memcpy(&pointer, member, sizeof pointer);
    memset(member, 0, sizeof pointer);
    return pointer;
}

static void assert_same(const gr_record *record, const void *first, const void *second);

// Follows the pointers that the table knows of, and blanks them.
static void compare_pointers(const gr_record *record, uint8_t *a, uint8_t *b) {
    for (const gr_field *field = record->fields; field < record->fields + record->field_count; field++) {
        if (field->kind == GR_FIELD_RECORD) {
            compare_pointers(field->record, a + field->offset, b + field->offset);
        }
        if (field->kind < GR_FIELD_TEXT || field->kind == GR_FIELD_RECORD || !gr_field_applies(field, a)) {
            continue;
        }
        const char *x = take_pointer(a + field->offset);
        const char *y = take_pointer(b + field->offset);
        if (!x || !y) {
            assert_ptr_equal(x, y);
        } else if (field->kind == GR_FIELD_TEXT) {
            assert_string_equal(x, y);
        } else if (field->kind == GR_FIELD_BLOCK) {
            assert_memory_equal(x, y, gr_block_size(field, a));
        } else if (field->kind == GR_FIELD_EFFECTS) {
            assert_same(gr_effects_records()->of[field->scope], x, y);
        } else if (field->kind == GR_FIELD_SURFACE) {
            assert_same(field->when == GR_SHAPE_MESH ? &gr_mesh_tree_record : &gr_heightfield_record, x, y);
        } else {
            for (size_t i = 0; i < (field->kind == GR_FIELD_LIST ? gr_u32_at(a, field->count_offset) : 1);
                 i++) {
                assert_same(field->record, x + i * field->record->size, y + i * field->record->size);
            }
        }
    }
}

// Compares whole structs, so that a member with no row in its table shows as a difference.
static void assert_same(const gr_record *record, const void *first, const void *second) {
    _Alignas(16) uint8_t a[512];
    _Alignas(16) uint8_t b[512];
    memcpy(a, first, record->size);
    memcpy(b, second, record->size);
    if (record->size == sizeof(gr_mesh) && strcmp(record->fields[2].name, "material") == 0) {
        memset(a, 0, offsetof(gr_mesh, triangle_count));
        memset(b, 0, offsetof(gr_mesh, triangle_count));
        assert_memory_equal(a, b, offsetof(gr_mesh, material) + sizeof(uint32_t));
        return;
    }
    if (record == &gr_texture_record) {
        assert_memory_equal(take_pointer(a + offsetof(gr_texture, data)),
                            take_pointer(b + offsetof(gr_texture, data)), ((const gr_texture *)first)->size);
    } else if (record == &gr_model_record || record == &gr_scene_record) {
        assert_string_equal(take_pointer(a), take_pointer(b));
        compare_pointers(record == &gr_model_record ? &gr_model_colliders_record : &gr_scene_colliders_record,
                         a, b);
    }
    compare_pointers(record, a, b);
    assert_memory_equal(a, b, record->size);
}

typedef struct corner {
    gr_vec3 position, normal;
    gr_vec4 tangent;
    gr_vec2 uvs[GR_MAX_UV_SETS];
    gr_rgba color;
} corner;

static int by_bytes(const void *a, const void *b) { return memcmp(a, b, 3 * sizeof(corner)); }

static corner corner_of(const gr_mesh *mesh, uint32_t vertex) {
    corner c = {.position = mesh->positions[vertex]};
    c.normal = mesh->normals ? gr_add(mesh->normals[vertex], gr_splat(0)) : c.normal;
    c.tangent = mesh->tangents ? mesh->tangents[vertex] : c.tangent;
    c.color = mesh->colors ? mesh->colors[vertex] : c.color;
    for (int set = 0; set < GR_MAX_UV_SETS; set++) {
        c.uvs[set] = mesh->uvs[set] ? mesh->uvs[set][vertex] : c.uvs[set];
    }
    return c;
}

// Each triangle in all its three turns, sorted.
static corner *list_triangles(gr_arena *arena, const gr_mesh *mesh) {
    corner *list = gr_new(arena, corner, 9 * mesh->triangle_count);
    for (uint32_t i = 0; i < 9 * mesh->triangle_count; i++) {
        list[i] = corner_of(mesh, mesh->indices[i / 9 * 3 + (i / 3 + i) % 3]);
    }
    qsort(list, 3 * mesh->triangle_count, 3 * sizeof *list, by_bytes);
    return list;
}

static void assert_same_triangles(gr_arena *arena, const gr_mesh *a, const gr_mesh *b) {
    assert_int_equal(a->triangle_count, b->triangle_count);
    assert_int_equal(
        memcmp(list_triangles(arena, a), list_triangles(arena, b), 9 * a->triangle_count * sizeof(corner)),
        0);
}

static void every_field_comes_back(void **state) {
    for (int uncompressed = 0; uncompressed < 2; uncompressed++) {
        gr_assets assets;
        assert_ok(gr_pack_load(open_verified(*state, sample_pack(*state, uncompressed)), GR_LOAD_ALL, &assets,
                               NULL));
        const gr_model *model = sample_model(*state);
        assert_int_equal(assets.model_count, 2);
        assert_same(&gr_model_record, model, &assets.models[0]);
        assert_same(&gr_scene_record, sample_scene(*state), &assets.scenes[0]);
        for (uint32_t i = 0; i < model->mesh_count; i++) {
            assert_same_triangles(*state, &model->meshes[i], &assets.models[1].meshes[i]);
        }
        assert_string_equal(assets.models[1].name, "second");
        assert_int_equal(assets.models[1].static_collider.type, GR_SHAPE_NONE);
    }
}

static const gr_mesh *store_mesh(gr_arena *arena, gr_model *model) {
    const gr_model *loaded = NULL;
    assert_ok(gr_pack_load_model(open_verified(arena, gr_write_model_pack(arena, model)), NULL, GR_LOAD_ALL,
                                 &loaded, NULL));
    return loaded->meshes;
}

static void meshes_come_back_within_their_precision(void **state) {
    const struct {
        float place, size, precision, error;
    } cases[] = {{0, 1, 0, 1.0f / 16384}, {-3, 1e-3f, 0, 1e-3f / 16384}, {9e4f, 2, 0, 2.0f / 16384},
                 {0, 5000, 0, 1e-3f},     {0, 9e6f, 0, 1e-3f},           {1, 10, 0.05f, 0.05f}};
    for (size_t c = 0; c < GR_COUNT(cases); c++) {
        gr_model *model = sample_model(*state);
        gr_mesh source = sample_mesh(*state, 30, gr_splat(cases[c].place), cases[c].size);
        gr_mesh *mesh = model->meshes;
        *mesh = sample_mesh(*state, 30, gr_splat(cases[c].place), cases[c].size);
        gr_snap_model(*state, model, cases[c].precision);
        for (uint32_t i = 0; i < source.vertex_count; i++) {
            assert_between(gr_distance(mesh->positions[i], source.positions[i]), 0, cases[c].error);
            assert_between(gr_distance(mesh->normals[i], source.normals[i]), 0, 1 * GR_DEGREE);
            assert_between(gr_distance2(mesh->uvs[0][i], source.uvs[0][i]), 0, 1.0 / 4096);
        }
        const gr_mesh *stored = store_mesh(*state, model);
        assert_same_triangles(*state, mesh, stored);
        assert_int_equal(stored->vertex_count, 32 * 31);
    }
}

static void tangled_and_unsnapped_meshes_come_back(void **state) {
    for (uint32_t positions = 1; positions < 600; positions *= 2) {
        gr_model *model = sample_model(*state);
        gr_mesh *mesh = model->meshes;
        *mesh = sample_mesh(*state, 10, gr_splat(0), 1);
        gr_snap_model(*state, model, 0);
        gr_random random = {positions};
        for (uint32_t i = 0; i < mesh->vertex_count; i++) {
            mesh->positions[i] = i < positions ? gr_random_point(&random, 1e-3f * (float)(i * i + 1))
                                               : mesh->positions[i % positions];
            mesh->indices[i] = gr_random_below(&random, mesh->vertex_count);
        }
        assert_same_triangles(*state, mesh, store_mesh(*state, model));
    }
}

static void a_small_part_keeps_its_detail_and_still_meets_a_large_one(void **state) {
    gr_model *model = sample_model(*state);
    gr_vec3 joint = {0.1234567f, 0.7654321f, 0.3333333f};
    model->meshes[0] = sample_mesh(*state, 4, joint, 200);
    model->meshes[1] = sample_mesh(*state, 4, joint, 0.01f);
    gr_snap_model(*state, model, 0);
    assert_near3(model->meshes[0].positions[0], model->meshes[1].positions[0], 0);
    assert_near3(model->meshes[1].positions[0], joint, 0.01 / 16384);
}

static void sections_load_on_demand(void **state) {
    gr_pack *pack = NULL;
    assert_ok(gr_open_pack_in(*state, sample_pack(*state, false), &pack, NULL));
    const gr_model *model = NULL;
    assert_ok(gr_pack_load_model(pack, "first", 0, &model, NULL));
    assert_int_equal(model->static_collider.type, GR_SHAPE_NONE);
    assert_null(model->meshes[0].positions);
    assert_null(model->textures[0].data);

    const gr_model *source = sample_model(*state);
    gr_mesh own = sample_mesh(*state, 2, gr_splat(9), 9);
    uint8_t pixels[44];
    assert_int_equal(gr_pack_mesh_attributes(pack, model->meshes),
                     GR_MESH_NORMALS | GR_MESH_TANGENTS | GR_MESH_COLORS | 5 * GR_MESH_UV0);
    assert_ok(gr_pack_decode_mesh(pack, model->meshes, &own, NULL));
    assert_same_triangles(*state, source->meshes, &own);
    assert_ok(gr_pack_decode_texture(pack, model->textures, pixels, NULL));
    assert_memory_equal(pixels, source->textures->data, sizeof pixels);
    assert_int_equal(gr_pack_decode_mesh(pack, &own, &own, NULL), GR_ERROR_ARGUMENT);

    gr_assets assets;
    assert_ok(gr_pack_load_scene(pack, "yard", GR_LOAD_COLLISION, &assets, NULL));
    assert_int_equal(model->static_collider.type, GR_SHAPE_MESH);
    assert_null(model->meshes[0].positions);
    assert_int_equal(gr_pack_load_scene(pack, "moon", 0, &assets, NULL), GR_ERROR_NOT_FOUND);
    assert_string_equal(gr_pack_model_name(pack, 1), "second");
    assert_null(gr_pack_scene_name(pack, 1));
}

static bool lies_in(const void *pointer, gr_bytes bytes) {
    return (uintptr_t)pointer - (uintptr_t)bytes.data < bytes.size;
}

static void an_uncompressed_pack_is_used_in_place_if_aligned(void **state) {
    gr_bytes bytes = sample_pack(*state, true);
    gr_bytes shifted = {gr_new(*state, uint8_t, bytes.size + 1) + 1, bytes.size};
    memcpy(shifted.data, bytes.data, bytes.size);
    for (int aligned = 0; aligned < 2; aligned++) {
        gr_bytes used = aligned ? bytes : shifted;
        const gr_model *model = NULL;
        assert_ok(gr_pack_load_model(open_verified(*state, used), NULL, GR_LOAD_ALL, &model, NULL));
        assert_int_equal(lies_in(model->meshes[0].positions, used), aligned);
        assert_int_equal(lies_in(model->textures[0].data, used), aligned);
        assert_int_equal(lies_in(model->static_collider.mesh->nodes, used), aligned);
        assert_int_equal((uintptr_t)model->static_collider.mesh->nodes % 64, 0);
    }
}

static void linking_copies_and_shares_sections(void **state) {
    gr_bytes alone = gr_write_model_pack(*state, sample_model(*state));
    gr_linked_model link = {"first", open_verified(*state, alone), 0, false};
    gr_bytes again;
    assert_ok(gr_link_pack(*state, &(gr_pack_contents){.models = &link, .model_count = 1}, &again, NULL));
    assert_int_equal(again.size, alone.size);
    assert_memory_equal(again.data, alone.data, alone.size);

    gr_pack_sizes one;
    gr_pack_sizes all;
    assert_ok(gr_pack_measure(link.pack, "first", &one, NULL));
    assert_ok(gr_pack_measure(open_verified(*state, sample_pack(*state, false)), NULL, &all, NULL));
    assert_true(one.geometry > 0 && one.lods > 0 && one.textures > 0 && all.scenes > 0);
    assert_int_equal(one.total, one.geometry + one.lods + one.collision + one.textures + one.models);
    assert_int_equal(all.geometry, one.geometry);
    assert_int_equal(all.textures, one.textures);
    assert_int_equal(all.models, one.models);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(every_field_comes_back),
        arena_test(meshes_come_back_within_their_precision),
        arena_test(tangled_and_unsnapped_meshes_come_back),
        arena_test(a_small_part_keeps_its_detail_and_still_meets_a_large_one),
        arena_test(sections_load_on_demand),
        arena_test(an_uncompressed_pack_is_used_in_place_if_aligned),
        arena_test(linking_copies_and_shares_sections),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
