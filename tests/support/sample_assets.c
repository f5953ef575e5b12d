// What can be static here is, so that its padding is zero and tests can compare whole structs.
#include "tests/support/sample_assets.h"

#include <grouser/foliage.h>

#include "cli/os/os.h"
#include "compile/stages.h"
#include "formats/pack/container.h"
#include "formats/pack/layout.h"
#include "formats/pack/write/builder.h"
#include "geometry/bounds/bounds.h"
#include "geometry/collider.h"

#include <stdio.h>
#include <stdlib.h>

#define UPRIGHT \
    { 0, 0, 0, 1 }
#define TURNED \
    { 0, 0.6f, 0, 0.8f }
#define COPY(arena, items) gr_arena_copy(arena, items, GR_COUNT(items), sizeof *(items))

gr_mesh sample_mesh(gr_arena *arena, uint32_t side, gr_vec3 origin, float size) {
    static const uint32_t steps[6][2] = {{0, 0}, {0, 1}, {1, 0}, {1, 0}, {0, 1}, {1, 1}};
    uint32_t count = 6 * side * side;
    gr_mesh mesh = {.positions = gr_new(arena, gr_vec3, count),
                    .normals = gr_new(arena, gr_vec3, count),
                    .tangents = gr_new(arena, gr_vec4, count),
                    .uvs = {gr_new(arena, gr_vec2, count), NULL, gr_new(arena, gr_vec2, count)},
                    .colors = gr_new(arena, gr_rgba, count),
                    .indices = gr_new(arena, uint32_t, count),
                    .vertex_count = count,
                    .triangle_count = count / 3};
    for (uint32_t i = 0; i < count; i++) {
        uint32_t column = i / 6 % side;
        uint32_t row = i / 6 / side;
        float u = (float)(column + steps[i % 6][0]) / (float)side;
        float v = (float)(row + steps[i % 6][1]) / (float)side;
        float half = column < side / 2 ? -1.0f : 1.0f;
        mesh.positions[i] = gr_add_scaled(origin, gr_v3(u, 0.2f * gr_sin(5 * u + 3 * v), v), size);
        mesh.normals[i] = gr_normalize(gr_v3(gr_cos(7 * u), gr_sin(9 * v), half * gr_cos(4 * v)));
        mesh.tangents[i] = (gr_vec4){gr_cos(6 * v), 0, gr_sin(6 * v), half};
        mesh.uvs[0][i] = gr_v2(300 * u, half * v);
        mesh.uvs[2][i] = gr_v2(u * v, 1 - v);
        mesh.colors[i] = (gr_rgba){(uint8_t)(255 * u), (uint8_t)(255 * v), 7, (uint8_t)(255 * u * v)};
        mesh.indices[i] = i;
    }
    return mesh;
}

static const uint8_t pixels[] = "four by two, two by one and one by one: 44 b";
static const gr_texture textures[] = {{.name = "paint",
                                       .format = GR_TEXTURE_RGBA8,
                                       .srgb = true,
                                       .width = 4,
                                       .height = 2,
                                       .mip_count = 3,
                                       .data = pixels,
                                       .size = 44},
                                      {.name = "bumps",
                                       .format = GR_TEXTURE_BC5,
                                       .srgb = false,
                                       .width = 3,
                                       .height = 4,
                                       .mip_count = 2,
                                       .data = pixels,
                                       .size = 32}};

static gr_wheel wheels[] = {{.role = GR_WHEEL_SPROCKET,
                             .modelled = true,
                             .travels = true,
                             .center = {-1, 0.5f, -1},
                             .radius = 0.4f,
                             .width = 0.2f,
                             .chain_radius = 0.5f,
                             .travel_up = 0.1f,
                             .travel_down = 0.05f},
                            {.role = GR_WHEEL_ROAD,
                             .modelled = false,
                             .travels = true,
                             .center = {-1, 0.5f, 1},
                             .radius = 0.4f,
                             .width = 0.2f,
                             .chain_radius = 0.5f,
                             .travel_up = 0.1f,
                             .travel_down = 0.05f}};
static gr_chain_point points[] = {{{-1, 0}, 0},         {{1, 0}, 1},  {{1.5f, 0.5f}, 1}, {{1, 1}, 1},
                                  {{0, 0.9f}, GR_NONE}, {{-1, 1}, 0}, {{-1.5f, 0.5f}, 0}};
static gr_span spans[] = {
    {.first_point = 4, .point_count = 1, .sag = 0.03f, .drape = true, .strength = 0.8f, .speed = 4}};
static float link_lengths[12] = {1, 1, 0.9f, 0.8f, 0.9f, 1, 1, 1.1f, 1.2f, 1.1f, 1, 1};
static gr_track tracks[] = {{.kind = GR_TRACK_LINKS,
                             .x = -1,
                             .size = {3, 1, 0.3f},
                             .inner = 0.02f,
                             .outer = 0.03f,
                             .points = points,
                             .spans = spans,
                             .wheels = wheels,
                             .point_count = 7,
                             .span_count = 1,
                             .wheel_count = 2,
                             .link_count = 12,
                             .pitch = 0.57f,
                             .phase = 0.1f,
                             .pitch_source = GR_PITCH_UVS,
                             .bends = true,
                             .segments = 2,
                             .link_lengths = link_lengths,
                             .link_length_count = 12,
                             .quality = {1e-3f, 2e-3f, 2.5e-3f, 3e-3f, 4e-3f, 5, {6, 7, 8}}}};
static gr_rig rig = {.frame = {{0, 0.1f, 0}, TURNED},
                     .tracks = tracks,
                     .track_count = 1,
                     .confidence = 0.9f,
                     .drive = {.top_speed = 5,
                               .acceleration = 2,
                               .braking = 6,
                               .frequency = 1.5f,
                               .damping = 0.5f,
                               .grip_along = 0.9f,
                               .grip_across = 0.7f,
                               .travel_up = 0.2f,
                               .travel_down = 0.1f}};

static gr_node nodes[] = {{.name = "hull", .parent = GR_NONE, .rest = {{0, 0, 0}, UPRIGHT}},
                          {.name = "башня", .parent = 0, .rest = {{0, 1, 0}, TURNED}}};
static gr_joint joints[] = {
    {.name = "turret", .node = 1, .pivot = {0, 1, 0.5f}, .axis = {0, 1, 0}, .min = -1, .max = 2, .speed = 3}};
static gr_part parts[] = {
    {.mesh = 0,
     .node = 1,
     .transform = {{1, 2, 3}, TURNED},
     .role = GR_PART_BODY,
     .track = GR_NONE,
     .wheel = GR_NONE},
    {.mesh = 1, .node = 0, .transform = {{0, 0, 0}, UPRIGHT}, .role = GR_PART_WHEEL, .track = 0, .wheel = 1},
    {.mesh = 1,
     .node = 0,
     .transform = {{0, 0, 0}, UPRIGHT},
     .role = GR_PART_LINK,
     .track = 0,
     .wheel = GR_NONE},
    {.mesh = 2,
     .node = 0,
     .transform = {{0, 0, 0}, UPRIGHT},
     .role = GR_PART_RIGID_TRACK,
     .track = 0,
     .wheel = GR_NONE}};
static gr_lod lods[] = {{.parts = parts, .part_count = 3, .distance = 0},
                        {.parts = parts + 3, .part_count = 1, .distance = 40}};
static gr_part_name part_names[] = {{"hull"}, {"track0"}};
static const uint8_t part_cells[] = {0, 1, 0, 0, 1, 0};
static gr_part_map part_maps[] = {{part_names, part_cells, 2, 6, 1}};
static gr_material materials[] = {{.name = "steel",
                                   .base_color = {0.1f, 0.2f, 0.3f, 0.4f},
                                   .emission = {5, 6, 7},
                                   .metallic = 0.8f,
                                   .roughness = 0.9f,
                                   .alpha_mode = GR_ALPHA_MASK,
                                   .alpha_cutoff = 0.25f,
                                   .double_sided = true,
                                   .textures = {0, 1, -1, -1, 0},
                                   .uv_sets = {0, 2, 0, 0, 2},
                                   .samplers = {{GR_WRAP_CLAMP, GR_WRAP_MIRROR, true}}},
                                  {.name = "rubber",
                                   .base_color = {0, 0, 0, 1},
                                   .emission = {0, 0, 0},
                                   .metallic = 0,
                                   .roughness = 1,
                                   .alpha_mode = GR_ALPHA_OPAQUE,
                                   .alpha_cutoff = 0.5f,
                                   .double_sided = false,
                                   .textures = {-1, -1, -1, -1, -1},
                                   .uv_sets = {0}}};
static gr_flaw flaws[] = {{.check = "inside_out",
                           .where = "hull",
                           .value = 2,
                           .message = "flip it",
                           .position = {1, 2, 3},
                           .radius = 4,
                           .grave = true}};
static gr_named_number numbers[] = {{"turret", 0.5f}};

static const gr_compound_child children[] = {
    {.shape = {GR_SHAPE_BOX, .box = {{0, 1, 0}, {1, 0.4f, 1.5f}, TURNED}},
     .transform = {{0, 0.1f, 0}, UPRIGHT},
     .node = 0,
     .track = GR_NONE},
    {.shape = {GR_SHAPE_SPHERE, .sphere = {{0, 1.5f, 0}, 0.5f}},
     .transform = {{0, 0, 0}, TURNED},
     .node = 1,
     .track = GR_NONE},
    {.shape = {GR_SHAPE_CAPSULE, .capsule = {{-1, 0.5f, -1}, {-1, 0.5f, 1}, 0.3f}},
     .transform = {{0, 0, 0}, UPRIGHT},
     .node = GR_NONE,
     .track = 0},
    {.shape = {GR_SHAPE_HULL, .hull = NULL},
     .transform = {{0, 1, 0}, UPRIGHT},
     .node = GR_NONE,
     .track = GR_NONE}};
static const gr_mass mass = {900, {0, 0.8f, 0.1f}, {{800, 1, 2}, {1, 900, 3}, {2, 3, 700}}};

static void set_mesh_tree(gr_arena *arena, gr_shape *shape, const gr_mesh *mesh) {
    const uint32_t *tags = gr_new(arena, uint32_t, mesh->triangle_count);
    shape->type = GR_SHAPE_MESH;
    shape->mesh = gr_build_mesh_tree(arena, mesh->positions, mesh->vertex_count, mesh->indices, tags,
                                     mesh->triangle_count);
}

gr_model *sample_model(gr_arena *arena) {
    static const gr_model fixed = {.name = "first",
                                   .triangle_count = 34,
                                   .nodes = nodes,
                                   .joints = joints,
                                   .lods = lods,
                                   .materials = materials,
                                   .node_count = 2,
                                   .joint_count = 1,
                                   .lod_count = 2,
                                   .mesh_count = 3,
                                   .material_count = 2,
                                   .texture_count = 2,
                                   .rig = &rig,
                                   .flaws = flaws,
                                   .limits = numbers,
                                   .flaw_count = 1,
                                   .limit_count = 1,
                                   .inspected = true,
                                   .armour = parts,
                                   .armour_count = 1,
                                   .part_maps = part_maps,
                                   .part_map_count = 1};
    gr_model *model = gr_copy(arena, gr_model, &fixed, 1);
    model->textures = COPY(arena, textures);
    model->meshes = gr_new(arena, gr_mesh, model->mesh_count);
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        gr_mesh mesh = sample_mesh(arena, i ? 1 : 2, gr_splat((float)i), 1);
        gr_mesh bare = {mesh.positions, .indices = mesh.indices, mesh.vertex_count, mesh.triangle_count, 1};
        model->meshes[i] = i ? bare : mesh;
    }
    gr_snap_model(arena, model, 0);
    gr_bounds bounds =
        gr_make_bounds(arena, model->meshes->positions, model->meshes->vertex_count, GR_MIN_HULL_BUDGET);
    model->aabb = bounds.aabb;
    model->sphere = bounds.sphere;
    model->obb = bounds.obb;
    model->hull = bounds.hull;

    gr_compound_child *pieces = COPY(arena, children);
    gr_compound *compound = gr_new(arena, gr_compound, 1);
    gr_hull *round = gr_copy(arena, gr_hull, bounds.hull, 1);
    round->axis = gr_v3(0.0f, 0.6f, 0.8f);
    pieces[3].shape.hull = round;
    compound->children = pieces;
    compound->child_count = GR_COUNT(children);
    model->collider.shape.type = GR_SHAPE_COMPOUND;
    model->collider.shape.compound = compound;
    model->collider.mass = mass;
    set_mesh_tree(arena, &model->static_collider, model->meshes);
    return model;
}

static gr_value items[] = {{GR_VALUE_NULL, 0, NULL, {0}}, {GR_VALUE_NUMBER, .number = 0.1}};
static gr_value entries[] = {{GR_VALUE_BOOL, .key = "alert", .boolean = true},
                             {GR_VALUE_STRING, .key = "", .string = "text"},
                             {GR_VALUE_LIST, 2, "list", .items = items}};
#define STORE \
    { GR_VALUE_MAP, 3, .items = entries }

static gr_form forms[] = {{.name = "whole", .model = 0, .collider = GR_NONE},
                          {.name = "ball", .model = GR_NONE, .collider = 0},
                          {.name = "", .model = GR_NONE, .collider = 1},
                          {.name = "", .model = GR_NONE, .collider = 2}};
static gr_scene_body body = {.motion = GR_DYNAMIC,
                             .mass = 3,
                             .velocity = {1, 0, 0},
                             .angular_velocity = {0, 1, 0},
                             .linear_damping = 0.1f,
                             .angular_damping = 0.2f,
                             .rolling_resistance = 0.3f,
                             .gravity_scale = 0.9f};
static gr_drive drive = {1, -0.5f, 0.25f, 0.125f};
static gr_camera camera = {.field_of_view = 1, .near_plane = 0.1f, .far_plane = 500};
static gr_light light = {
    .type = GR_LIGHT_SPOT, .color = {1, 0.5f, 0.25f}, .intensity = 2, .range = 30, .angle = 0.4f};
static gr_terrain_blend blend = {.map = 0, .textures = {1, GR_NONE, 0, 1}, .tiles = {1, 2, 3, 4}};
static gr_terrain terrain = {.texture = 1, .tile = 8, .blend = &blend};
static gr_foliage_layer foliage = {.model = 1,
                                   .seed = 0x80000001,
                                   .density = 2,
                                   .map = (const uint8_t[]){15, 9, 0, 4, 15, 15},
                                   .map_columns = 3,
                                   .map_rows = 2,
                                   .slope = {0, 1},
                                   .height = {-1, 5},
                                   .size = {0.5f, 2},
                                   .clearance = 0.25f,
                                   .tilt = 0.5f,
                                   .color = {1, 0.5f, 0.25f},
                                   .variation = 0.125f,
                                   .thin_from = 4,
                                   .distance = 30,
                                   .shadows = true};
static gr_entity_effects ground_effects = {.foliage = &foliage, .foliage_count = 1};
static gr_action actions[] = {{.trigger = GR_ON_TIMER,
                               .cue = "",
                               .node = "",
                               .with = GR_NONE,
                               .min_speed = 0,
                               .period = 0.05f,
                               .state = "",
                               .delay = 0.02f,
                               .once = true,
                               .effect = GR_DO_SPAWN,
                               .target = GR_TARGET_SELF,
                               .to_state = "",
                               .values = {0},
                               .vector = {0, 3, 0},
                               .prefab = 0},
                              {.trigger = GR_ON_CONTACT,
                               .blast = {1, 2, 3, 4},
                               .cue = "smoke",
                               .node = "gun",
                               .direction = {5, 6, 7},
                               .with = 0,
                               .min_speed = 0.5f,
                               .period = 0,
                               .state = "whole",
                               .delay = 0,
                               .once = false,
                               .effect = GR_DO_SET,
                               .target = GR_TARGET_SCENE,
                               .to_state = "ball",
                               .values = STORE,
                               .vector = {0, 0, 0},
                               .prefab = GR_NONE}};

#define ENTITY(called, x, y) \
    .name = (called), .transform = {{x, y, 0}, TURNED}, .scale = {1, 1, 1}, .layers = 1, .mask = UINT32_MAX, \
    .bone = ""
static gr_scene_entity entities[] = {
    {ENTITY("ground", 0, 0), .parent = GR_NONE, .forms = forms + 2, .form_count = 1, .terrain = &terrain,
     .effects = &ground_effects, .visible = true, .surface = GR_SURFACE_MUD, .friction = 0.6f,
     .script = GR_NONE},
    {ENTITY("tank", 0, 0.5f), .parent = GR_NONE, .forms = forms, .form_count = 1, .color = {1, 2, 3},
     .visible = true, .drive = &drive, .pose = numbers, .pose_count = 1, .script = 0, .data = STORE,
     .components = STORE},
    {ENTITY("eye", 0, 4), .parent = 1, .camera = &camera, .light = &light, .script = GR_NONE},
    {ENTITY("ball", 3, 0.8f), .parent = GR_NONE, .forms = forms, .form_count = 2, .first_form = 1,
     .restitution = 0.5f, .body = &body, .actions = actions, .action_count = 2, .script = GR_NONE},
    {ENTITY("ramp", 3, 0.2f), .parent = GR_NONE, .forms = forms + 3, .form_count = 1, .script = GR_NONE},
    {ENTITY("zone", 3, 1), .parent = GR_NONE, .forms = forms + 1, .form_count = 1, .sensor = true,
     .script = GR_NONE}};
static gr_scene_entity shell[] = {{ENTITY("shell", 0, 0), .parent = GR_NONE, .forms = forms + 1,
                                   .form_count = 1, .body = &body, .script = GR_NONE}};
static gr_prefab prefabs[] = {{.name = "shell", .entities = shell, .entity_count = 1}};
static gr_script_source scripts[] = {{.name = "idle.lua", .text = "return {}"}};

static const uint16_t heights[] = {0, 1, 2, 3, 4, 5};
static const gr_heightfield field = {.heights = heights,
                                     .columns = 3,
                                     .rows = 2,
                                     .scale = {8, 0.03125f, 16},
                                     .bounds = {{-8, 0, -8}, {8, 0.15625f, 8}}};
static const gr_collider colliders[] = {{{GR_SHAPE_SPHERE, .sphere = {{0, 0, 0}, 0.5f}},
                                         {2, {0, 0, 0}, {{0.2f, 0, 0}, {0, 0.2f, 0}, {0, 0, 0.2f}}}},
                                        {.shape = {GR_SHAPE_HEIGHTFIELD, .heightfield = &field}},
                                        {.shape = {GR_SHAPE_MESH, .mesh = NULL}}};

gr_scene *sample_scene(gr_arena *arena) {
    static const gr_scene fixed = {.name = "yard",
                                   .gravity = {0, -9, 1},
                                   .sleep = true,
                                   .seed = 0x80000007,
                                   .data = STORE,
                                   .ambient = {0.1f, 0.2f, 0.3f},
                                   .skybox = 0,
                                   .entities = entities,
                                   .prefabs = prefabs,
                                   .colliders = NULL,
                                   .scripts = scripts,
                                   .textures = NULL,
                                   .entity_count = GR_COUNT(entities),
                                   .prefab_count = 1,
                                   .collider_count = 3,
                                   .script_count = 1,
                                   .texture_count = 2};
    gr_scene *scene = gr_copy(arena, gr_scene, &fixed, 1);
    gr_mesh ramp = sample_mesh(arena, 1, gr_splat(0), 2);
    scene->textures = COPY(arena, textures);
    scene->colliders = COPY(arena, colliders);
    set_mesh_tree(arena, &scene->colliders[2].shape, &ramp);
    return scene;
}

gr_bytes sample_pack(gr_arena *arena, bool uncompressed) {
    gr_pack *pack = NULL;
    gr_bytes bytes;
    if (gr_open_pack_in(arena, gr_write_model_pack(arena, sample_model(arena)), &pack, NULL) != GR_OK) {
        abort();
    }
    gr_linked_model models[] = {{"first", pack, 0, false}, {"second", pack, 0, true}};
    gr_error error;
    if (gr_link_pack(arena, &(gr_pack_contents){models, sample_scene(arena), 2, 1, uncompressed}, &bytes,
                     &error) != GR_OK) {
        fputs(error.message, stderr);
        abort();
    }
    return bytes;
}

gr_bytes golden_pack(gr_arena *arena, const char *name) {
    const char *path = gr_arena_format(arena, "%s/tests/golden/%s.gpack", GROUSER_SOURCE_DIR, name);
    gr_files files = cli_files(arena);
    gr_bytes bytes;
    if (gr_read_file(&files, path, arena, &bytes, NULL) != GR_OK) {
        abort();
    }
    return bytes;
}

gr_bytes without_zstd(gr_arena *arena, gr_bytes bytes) {
    gr_pack *pack = NULL;
    if (gr_open_pack_in(arena, bytes, &pack, NULL) != GR_OK) {
        abort();
    }
    gr_pack_builder builder = gr_start_pack(arena, true);
    for (int32_t i = 1; i < (int32_t)pack->header.section_count; i++) {
        gr_view section;
        if (gr_keep_section(pack, i, &section, NULL) != GR_OK ||
            gr_add_section(&builder, pack->sections[i].row.tag, &section, 1) != i) {
            abort();
        }
    }
    return gr_finish_pack(&builder, &pack->directory, arena);
}

void reseal_pack(uint8_t *data, size_t size) {
    gr_pack_header header;
    if (size < sizeof header) {
        return;
    }
    memcpy(&header, data, sizeof header);
    if (header.section_count > (size - sizeof header) / sizeof(gr_table_row)) {
        return;
    }
    size_t table_end = sizeof header + header.section_count * sizeof(gr_table_row);
    size_t start = table_end;
    for (uint8_t *at = data + sizeof header; at < data + table_end; at += sizeof(gr_table_row)) {
        gr_table_row row;
        memcpy(&row, at, sizeof row);
        if (row.offset >= start && row.offset <= size && row.stored_size <= size - row.offset) {
            row.checksum = gr_checksum(data + start, row.offset + row.stored_size - start);
            start = row.offset + row.stored_size;
        }
        memcpy(at, &row, sizeof row);
    }
    size_t checked = offsetof(gr_pack_header, size);
    header.checksum = gr_checksum(data + checked, table_end - checked);
    memcpy(data, &header, sizeof header);
}
