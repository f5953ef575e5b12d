// Damaged, newer and oversized packs are refused, and so is running out of memory.
#include <grouser/world.h>

#include "tests/support/sample_assets.h"
#include "tests/support/test.h"

#include "formats/pack/layout.h"
#include "formats/pack/record_reader.h"
#include "formats/pack/rows.h"

// All that a user can do with a pack.
static gr_status use_pack(gr_bytes bytes, const gr_pack_def *def, gr_error *error) {
    gr_pack *pack = NULL;
    gr_assets assets;
    gr_pack_sizes sizes;
    gr_status status = gr_pack_open(bytes.data, bytes.size, def, &pack, error);
    status = status != GR_OK ? status : gr_pack_verify(pack, error);
    if (status == GR_OK) {
        status = gr_pack_load(pack, GR_LOAD_ALL, &assets, error);
        assert_int_not_equal(status, GR_ERROR_INPUT); // verifying would have found it
    }
    status = status != GR_OK ? status : gr_pack_measure(pack, NULL, &sizes, error);
    gr_pack_close(pack);
    return status;
}

static void assert_refused(gr_bytes bytes, const gr_pack_def *def, gr_status status, const char *words) {
    gr_error error = {0};
    assert_int_equal(use_pack(bytes, def, &error), status);
    assert_contains(error.message, words);
}

static gr_table_row *table_of(gr_bytes bytes) { return (void *)(bytes.data + sizeof(gr_pack_header)); }

static void every_truncation_and_changed_byte_is_refused(void **state) {
    for (int uncompressed = 0; uncompressed < 2; uncompressed++) {
        gr_bytes bytes = sample_pack(*state, uncompressed);
        assert_ok(use_pack(bytes, NULL, NULL));
        for (size_t i = 0; i < bytes.size; i++) {
            gr_bytes cut = {gr_copy(*state, uint8_t, bytes.data, i), i};
            assert_int_equal(use_pack(cut, NULL, NULL), GR_ERROR_INPUT);
            gr_arena_release(*state, cut.data, i, 1);
            uint8_t change = (uint8_t)(1u << i % 8);
            bytes.data[i] ^= change;
            assert_int_not_equal(use_pack(bytes, NULL, NULL), GR_OK);
            bytes.data[i] ^= change;
        }
        bytes.size++;
        assert_refused(bytes, NULL, GR_ERROR_INPUT, "should have");
    }
}

// With the checksums made right, the change reaches the validators. Many changes give another valid pack.
static void resealed_changes_are_refused_or_harmless(void **state) {
    gr_bytes bytes = sample_pack(*state, true);
    gr_bytes changed = {gr_arena_allocate(*state, bytes.size / 64 + 1, 64), bytes.size};
    size_t refused = 0;
    for (size_t i = 0; i < bytes.size; i++) {
        memcpy(changed.data, bytes.data, bytes.size);
        changed.data[i] = changed.data[i] == 0xff ? 0x7f : 0xff;
        reseal_pack(changed.data, changed.size);
        refused += use_pack(changed, NULL, NULL) != GR_OK;
    }
    assert_between(refused, 0.25 * (double)bytes.size, bytes.size - 1);
}

static void resealed_changes_to_split_textures_and_derived_meshes_are_refused_or_harmless(void **state) {
    gr_bytes bytes = without_zstd(*state, golden_pack(*state, "camp"));
    assert_ok(use_pack(bytes, NULL, NULL));
    size_t refused[2] = {0};
    for (uint32_t i = 0; i < ((gr_pack_header *)bytes.data)->section_count; i++) {
        gr_table_row row = table_of(bytes)[i];
        bool split = row.tag == GR_TAG_SPLIT_TEXTURE;
        for (size_t at = 0; (split || row.tag == GR_TAG_DERIVED_MESH) && at < row.size; at += split ? 7 : 1) {
            bytes.data[row.offset + at] ^= 0xd5;
            reseal_pack(bytes.data, bytes.size);
            refused[split] += use_pack(bytes, NULL, NULL) != GR_OK;
            bytes.data[row.offset + at] ^= 0xd5;
        }
    }
    assert_true(refused[0] > 50 && refused[1] > 50);
}

static gr_status run_pack(gr_bytes bytes, gr_allocator allocator) {
    gr_pack_def pack_def = gr_default_pack_def();
    gr_world_def world_def = gr_default_world_def();
    pack_def.allocator = world_def.allocator = allocator;
    world_def.without_scripts = true;
    gr_pack *pack = NULL;
    gr_world *world = NULL;
    gr_assets assets = {0};
    gr_status status = use_pack(bytes, &pack_def, NULL);
    status = status != GR_OK ? status : gr_pack_open(bytes.data, bytes.size, &pack_def, &pack, NULL);
    status = status != GR_OK ? status : gr_pack_load_scene(pack, NULL, GR_LOAD_COLLISION, &assets, NULL);
    status = status != GR_OK ? status : gr_world_create(&world_def, &world, NULL);
    status = status != GR_OK ? status : gr_world_start(world, &assets, assets.scenes, NULL);
    for (int step = 0; status == GR_OK && step < 20; step++) {
        status = gr_world_step(world, 1.0f / 60, NULL);
    }
    gr_world_destroy(world);
    gr_pack_close(pack);
    return status;
}

static void each_allocation_may_fail(void **state) {
    for (int uncompressed = 0; uncompressed < 2; uncompressed++) {
        gr_bytes bytes = sample_pack(*state, uncompressed);
        gr_status status = GR_ERROR_MEMORY;
        for (size_t turn = 1; status != GR_OK; turn++) {
            test_heap heap = {.fail_at = turn};
            status = run_pack(bytes, test_allocator(&heap));
            assert_int_equal(status, heap.allocations >= turn ? GR_ERROR_MEMORY : GR_OK);
            assert_int_equal(heap.live_bytes, 0);
        }
    }
}

static void a_load_that_ran_out_of_memory_can_be_tried_again(void **state) {
    gr_bytes bytes = sample_pack(*state, false);
    gr_status status = GR_ERROR_MEMORY;
    for (size_t turn = 1; status != GR_OK; turn++) {
        test_heap heap = {0};
        gr_pack_def def = gr_default_pack_def();
        def.allocator = test_allocator(&heap);
        gr_pack *pack = NULL;
        gr_assets assets;
        assert_ok(gr_pack_open(bytes.data, bytes.size, &def, &pack, NULL));
        heap.fail_at = heap.allocations + turn;
        status = gr_pack_load(pack, GR_LOAD_ALL, &assets, NULL);
        heap.fail_at = 0;
        assert_ok(gr_pack_load(pack, GR_LOAD_ALL, &assets, NULL));
        assert_int_equal(assets.scenes[0].colliders[1].shape.type, GR_SHAPE_HEIGHTFIELD);
        assert_non_null(assets.models[1].meshes[2].indices);
        gr_pack_close(pack);
    }
}

static void a_server_never_touches_textures_or_meshes(void **state) {
    gr_bytes bytes = sample_pack(*state, false);
    for (uint32_t i = 0; i < ((gr_pack_header *)bytes.data)->section_count; i++) {
        const gr_table_row *row = &table_of(bytes)[i];
        if (row->tag == GR_TAG_TEXTURE || row->tag == GR_TAG_CODED_MESH) {
            memset(bytes.data + row->offset, 0, row->stored_size);
        }
    }
    gr_pack *pack = NULL;
    gr_assets assets;
    assert_ok(gr_open_pack_in(*state, bytes, &pack, NULL));
    assert_ok(gr_pack_load(pack, GR_LOAD_COLLISION, &assets, NULL));
    assert_int_equal(gr_pack_load(pack, GR_LOAD_TEXTURES, &assets, NULL), GR_ERROR_INPUT);
    assert_int_equal(gr_pack_load(pack, GR_LOAD_GEOMETRY, &assets, NULL), GR_ERROR_INPUT);
}

// In this pack, the BC textures are split and the ASTC ones are not.
static void an_engine_never_touches_the_other_kind_of_texture(void **state) {
    for (int astc = 0; astc < 2; astc++) {
        gr_bytes bytes = golden_pack(*state, "camp");
        for (uint32_t i = 0; i < ((gr_pack_header *)bytes.data)->section_count; i++) {
            const gr_table_row *row = &table_of(bytes)[i];
            if (row->tag == (astc ? GR_TAG_SPLIT_TEXTURE : GR_TAG_TEXTURE)) {
                memset(bytes.data + row->offset, 0, row->stored_size);
            }
        }
        for (int prefers_astc = 0; prefers_astc < 2; prefers_astc++) {
            gr_pack_def def = gr_default_pack_def();
            def.prefer_astc = prefers_astc;
            gr_pack *pack = NULL;
            gr_assets assets;
            assert_ok(gr_pack_open(bytes.data, bytes.size, &def, &pack, NULL));
            assert_int_equal(gr_pack_load(pack, GR_LOAD_ALL, &assets, NULL),
                             prefers_astc == astc ? GR_OK : GR_ERROR_INPUT);
            gr_pack_close(pack);
        }
    }
}

// Everything moves along by 64 bytes to make room in the table.
static gr_bytes with_new_section(gr_arena *arena, gr_bytes old, uint32_t flags) {
    gr_pack_header header = *(gr_pack_header *)old.data;
    size_t table_end = sizeof header + header.section_count * sizeof(gr_table_row);
    gr_table_row added = {GR_TAG('F', 'O', 'G', '2'), flags, (old.size / 64 + 2) * 64, 5, 5, 0};
    gr_bytes bytes = {gr_new(arena, uint8_t, added.offset + added.size), added.offset + added.size};
    memcpy(bytes.data, old.data, table_end);
    memcpy(bytes.data + table_end + 64, old.data + table_end, old.size - table_end);
    for (uint32_t i = 0; i < header.section_count; i++) {
        table_of(bytes)[i].offset += 64;
    }
    table_of(bytes)[header.section_count++] = added;
    header.size = bytes.size;
    memcpy(bytes.data, &header, sizeof header);
    reseal_pack(bytes.data, bytes.size);
    return bytes;
}

static void what_is_newer_is_skipped_or_refused_by_name(void **state) {
    gr_bytes bytes = sample_pack(*state, false);
    gr_bytes optional = with_new_section(*state, bytes, 0);
    assert_ok(use_pack(optional, NULL, NULL));
    optional.data[optional.size - 1] ^= 1;
    assert_refused(optional, NULL, GR_ERROR_INPUT, "(FOG2) does not match its checksum");
    assert_refused(with_new_section(*state, bytes, GR_SECTION_REQUIRED), NULL, GR_ERROR_UNSUPPORTED,
                   "'FOG2'");
    ((gr_pack_header *)bytes.data)->version = GR_PACK_VERSION + 1;
    assert_refused(bytes, NULL, GR_ERROR_UNSUPPORTED, "version 2");
}

static void a_field_that_a_later_version_appended_is_skipped(void **state) {
    gr_bytes bytes = sample_pack(*state, true);
    gr_table_row *row = table_of(bytes);
    // Any record will do that has padding after it.
    while ((row->tag != GR_TAG_MODEL && row->tag != GR_TAG_SCENE) || row->size % 64 == 0) {
        row++;
    }
    bytes.data[row->offset + row->size] = 42;
    row->stored_size = ++row->size;
    ++*(uint32_t *)(bytes.data + row->offset);
    reseal_pack(bytes.data, bytes.size);
    assert_ok(use_pack(bytes, NULL, NULL));
}

static void a_field_that_an_earlier_version_lacked_is_zero(void **state) {
    gr_field rows[] = {{TEXT(gr_named_number, name)}, {FINITE(gr_named_number, value)}};
    const gr_record record = {RECORD_OF(gr_named_number, rows)};
    const gr_view just_a_name = {(const uint8_t *)"\2\0\0\0a", 6};
    gr_record_reader reader = {.arena = *state};
    gr_named_number number = {0};
    gr_error error;
    assert_int_equal(gr_read_record(&reader, just_a_name, &record, &number, &error), GR_ERROR_INPUT);
    rows[1].later = true;
    assert_ok(gr_read_record(&reader, just_a_name, &record, &number, &error));
    assert_string_equal(number.name, "a");
    assert_true(number.value == 0.0f);
}

static void limits_are_named(void **state) {
    gr_bytes bytes = sample_pack(*state, false);
    test_heap heap = {0};
    gr_pack_def def = gr_default_pack_def();
    def.allocator = test_allocator(&heap);
    def.max_memory = 1 << 20;
    assert_ok(use_pack(bytes, &def, NULL));
    table_of(bytes)[0].size = 1 << 30;
    reseal_pack(bytes.data, bytes.size);
    assert_refused(bytes, &def, GR_ERROR_LIMIT, "more memory than the limit of 1 MiB");
    table_of(bytes)[0].size = UINT64_MAX;
    reseal_pack(bytes.data, bytes.size);
    assert_refused(bytes, &def, GR_ERROR_LIMIT, "unpacks to more than the limit of 16384 MiB");
    assert_between(heap.peak_bytes, 0, def.max_memory);
}

static gr_bytes pack_scene(gr_arena *arena, const gr_scene *scene) {
    gr_bytes bytes;
    assert_ok(gr_link_pack(arena, &(gr_pack_contents){.scenes = scene, .scene_count = 1}, &bytes, NULL));
    return bytes;
}

static void values_nest_only_so_deep(void **state) {
    gr_value nest[GR_MAX_VALUE_DEPTH + 2] = {0};
    for (int depth = 0; depth <= GR_MAX_VALUE_DEPTH; depth++) {
        nest[depth] = (gr_value){GR_VALUE_MAP, 1, "inner", .items = &nest[depth + 1]};
    }
    assert_ok(use_pack(pack_scene(*state, &(gr_scene){.skybox = GR_NONE, .data = nest[1]}), NULL, NULL));
    assert_refused(pack_scene(*state, &(gr_scene){.skybox = GR_NONE, .data = nest[0]}), NULL, GR_ERROR_LIMIT,
                   "limit of 32");
}

static void a_bad_field_is_named(void **state) {
    gr_model *model = sample_model(*state);
    model->meshes[1].material = 2;
    assert_refused(gr_write_model_pack(*state, model), NULL, GR_ERROR_INPUT,
                   "model 'first': meshes: item 1: material: 2 is not between 0 and 1");
    model = sample_model(*state);
    model->rig = NULL;
    assert_refused(gr_write_model_pack(*state, model), NULL, GR_ERROR_INPUT, "on no track or wheel");
    model = sample_model(*state);
    model->meshes[0].positions[0].y = NAN;
    assert_refused(gr_write_model_pack(*state, model), NULL, GR_ERROR_INPUT, "does not decode");
    assert_refused(pack_scene(*state, sample_scene(*state)), NULL, GR_ERROR_INPUT, "forms: item 0: model");
}

// A tree whose last triangle is tagged with that node.
static gr_shape tagged_mesh(gr_arena *arena, gr_shape shape, uint32_t node) {
    gr_mesh_tree *tree = gr_copy(arena, gr_mesh_tree, shape.mesh, 1);
    uint32_t *tags = gr_new(arena, uint32_t, tree->triangle_count);
    tags[tree->triangle_count - 1] = node;
    tree->tags = tags;
    return (gr_shape){.type = GR_SHAPE_MESH, .mesh = tree};
}

// The sample model, on an entity that has a collider of the scene's.
static gr_bytes pack_with_collider(gr_arena *arena, gr_shape shape) {
    gr_pack *pack = NULL;
    assert_ok(gr_open_pack_in(arena, gr_write_model_pack(arena, sample_model(arena)), &pack, NULL));
    gr_scene *scene = sample_scene(arena);
    scene->colliders[2].shape = shape;
    scene->entities = gr_copy(arena, gr_scene_entity, scene->entities, scene->entity_count);
    scene->entities[1].forms = &(gr_form){"", .model = 0, .collider = 2};
    gr_linked_model model = {"first", pack, 0, false};
    gr_bytes bytes;
    assert_ok(gr_link_pack(arena, &(gr_pack_contents){&model, scene, 1, 1, false}, &bytes, NULL));
    return bytes;
}

static void a_collider_names_only_what_its_model_has(void **state) {
    gr_model *model = sample_model(*state);
    gr_shape last = tagged_mesh(*state, model->static_collider, model->node_count - 1);
    assert_ok(use_pack(pack_with_collider(*state, last), NULL, NULL));
    const uint32_t wild_nodes[] = {model->node_count, UINT32_MAX};
    for (size_t i = 0; i < GR_COUNT(wild_nodes); i++) {
        model->static_collider = tagged_mesh(*state, last, wild_nodes[i]);
        assert_refused(gr_write_model_pack(*state, model), NULL, GR_ERROR_INPUT,
                       "a node or a track that it lacks");
        assert_refused(pack_with_collider(*state, model->static_collider), NULL, GR_ERROR_INPUT,
                       "not made for its model");
    }
    gr_mesh_tree untagged = *last.mesh;
    untagged.tags = NULL;
    untagged.only_tag = model->node_count;
    model->static_collider.mesh = &untagged;
    assert_refused(gr_write_model_pack(*state, model), NULL, GR_ERROR_INPUT,
                   "a node or a track that it lacks");
    gr_compound_child child = model->collider.shape.compound->children[0];
    child.node = (int32_t)model->node_count;
    model->static_collider =
        (gr_shape){.type = GR_SHAPE_COMPOUND, .compound = &(gr_compound){&child, 1, NULL}};
    assert_refused(gr_write_model_pack(*state, model), NULL, GR_ERROR_INPUT,
                   "a node or a track that it lacks");
    assert_refused(pack_with_collider(*state, model->static_collider), NULL, GR_ERROR_INPUT,
                   "not made for its model");
}

static void what_drawing_takes_for_granted_is_checked(void **state) {
    gr_model *model = sample_model(*state);
    gr_model rootless = {
        .name = "", .obb = model->obb, .hull = model->hull, .lods = &(gr_lod){0}, .lod_count = 1};
    assert_refused(gr_write_model_pack(*state, &rootless), NULL, GR_ERROR_INPUT, "nodes: ");

    model->rig = gr_copy(*state, gr_rig, model->rig, 1);
    model->rig->tracks = gr_copy(*state, gr_track, model->rig->tracks, model->rig->track_count);
    model->rig->tracks[0].bends = false;
    model->rig->tracks[0].segments = 2;
    assert_refused(gr_write_model_pack(*state, model), NULL, GR_ERROR_INPUT,
                   "rigid, yet have several segments");

    gr_scene *scene = sample_scene(*state);
    scene->entities = gr_copy(*state, gr_scene_entity, scene->entities, 1);
    scene->entities[0].terrain = &(gr_terrain){GR_NONE, .tile = 0};
    scene->entity_count = 1;
    assert_refused(pack_scene(*state, scene), NULL, GR_ERROR_INPUT, "terrain: tile");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(every_truncation_and_changed_byte_is_refused),
        arena_test(resealed_changes_are_refused_or_harmless),
        arena_test(resealed_changes_to_split_textures_and_derived_meshes_are_refused_or_harmless),
        arena_test(an_engine_never_touches_the_other_kind_of_texture),
        arena_test(each_allocation_may_fail),
        arena_test(a_load_that_ran_out_of_memory_can_be_tried_again),
        arena_test(a_server_never_touches_textures_or_meshes),
        arena_test(what_is_newer_is_skipped_or_refused_by_name),
        arena_test(a_field_that_a_later_version_appended_is_skipped),
        arena_test(a_field_that_an_earlier_version_lacked_is_zero),
        arena_test(limits_are_named),
        arena_test(values_nest_only_so_deep),
        arena_test(a_bad_field_is_named),
        arena_test(a_collider_names_only_what_its_model_has),
        arena_test(what_drawing_takes_for_granted_is_checked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
