#include "tests/support/world_stage.h"

#include "asset/defaults.h"
#include "asset/shapes.h"
#include "tests/support/plain_tank.h"
#include "tests/support/test.h"

#define KEEP(type, ...) gr_copy(arena, type, ((type[]){__VA_ARGS__}), GR_COUNT(((type[]){__VA_ARGS__})))

static gr_transform at(float x, float y, float z) {
    return gr_transform_at(gr_v3(x, y, z), gr_quat_identity());
}

static gr_shape box(float x, float y, float z) {
    return (gr_shape){.type = GR_SHAPE_BOX,
                      .box = {.half_extents = {x / 2, y / 2, z / 2}, .rotation = gr_quat_identity()}};
}

static gr_collider weighed(gr_shape shape) {
    return (gr_collider){shape, gr_shape_mass(&shape, GR_DEFAULT_DENSITY)};
}

static gr_model make_tower(gr_arena *arena) {
    gr_compound parts = {
        KEEP(gr_compound_child,
             {.shape = box(2, 1, 2), .transform = at(0, 0.5f, 0), .node = 0, .track = GR_NONE},
             {.shape = box(0.2f, 0.2f, 2), .transform = at(0, 2, -2), .node = 2, .track = GR_NONE}),
        2, NULL};
    gr_shape shape = {.type = GR_SHAPE_COMPOUND, .compound = gr_copy(arena, gr_compound, &parts, 1)};
    return (gr_model){
        .name = "tower",
        .aabb = {{-1, 0, -3}, {1, 2.1f, 1}},
        .sphere.radius = 4,
        .collider = weighed(shape),
        .nodes = KEEP(gr_node, {.name = "base", .parent = GR_NONE, .rest = at(0, 0, 0)},
                      {.name = "turret", .parent = 0, .rest = at(0, 1, 0)},
                      {.name = "gun", .parent = 1, .rest = at(0, 2, -1)},
                      {.name = "muzzle", .parent = 2, .rest = at(0, 2, -3)}),
        .joints = KEEP(gr_joint,
                       {.name = "turret",
                        .node = 1,
                        .pivot = {0, 1, 0},
                        .axis = {0, 1, 0},
                        .min = -GR_PI,
                        .max = GR_PI,
                        .speed = GR_PI},
                       {.name = "gun",
                        .node = 2,
                        .pivot = {0, 2, -1},
                        .axis = {1, 0, 0},
                        .min = -0.1f,
                        .max = 0.5f,
                        .speed = 0}),
        .lods = KEEP(gr_lod, {.distance = 0}, {.distance = 10}, {.distance = 100}),
        .node_count = 4,
        .joint_count = 2,
        .lod_count = 3,
    };
}

static gr_scene_entity formed(gr_arena *arena, const char *name, int32_t model, int32_t collider,
                              gr_transform place) {
    gr_scene_entity entity = gr_blank_entity(name);
    entity.transform = place;
    entity.forms = KEEP(gr_form, {.name = "", .model = model, .collider = collider});
    entity.form_count = 1;
    return entity;
}

static gr_value map_of(gr_arena *arena, const char *key, double number) {
    return (gr_value){GR_VALUE_MAP, 1,
                      .items = KEEP(gr_value, {GR_VALUE_NUMBER, .key = key, .number = number})};
}

static gr_scene_entity make_ball(gr_arena *arena) {
    gr_scene_entity ball = formed(arena, "ball", GR_NONE, 1, at(-20, 0.55f, 0));
    ball.body = KEEP(gr_scene_body, {.motion = GR_DYNAMIC, .mass = 2, .gravity_scale = 1});
    ball.restitution = 0.5f;
    ball.components = map_of(arena, "fuel", 3);
    gr_action action = {.with = GR_NONE, .once = true, .target = GR_TARGET_SELF, .vector = {0, 5, 0}};
    ball.actions = KEEP(gr_action, action, action);
    ball.actions[0].effect = GR_DO_SPAWN;
    ball.actions[1].effect = GR_DO_SET;
    ball.actions[1].values = map_of(arena, "landed", 1);
    ball.action_count = 2;
    return ball;
}

gr_assets *stage_assets(gr_arena *arena) {
    gr_scene scene = gr_blank_scene("main");
    scene.colliders = KEEP(gr_collider, weighed(box(200, 2, 200)),
                           weighed((gr_shape){.type = GR_SHAPE_SPHERE, .sphere.radius = 0.5f}));
    scene.collider_count = 2;
    scene.prefabs = KEEP(
        gr_prefab,
        {.name = "spark", .entities = KEEP(gr_scene_entity, gr_blank_entity("spark")), .entity_count = 1});
    scene.prefab_count = 1;
    scene.entities =
        KEEP(gr_scene_entity, formed(arena, "ground", GR_NONE, 0, at(0, -1, 0)),
             formed(arena, "tower", 0, GR_NONE, at(0, 0, 0)), formed(arena, "tank", 1, GR_NONE, at(20, 0, 0)),
             formed(arena, "lamp", GR_NONE, 1, at(0, 1, 0)), make_ball(arena));
    scene.entity_count = STAGE_ENTITIES;
    scene.entities[STAGE_GROUND].surface = GR_SURFACE_MUD;
    scene.entities[STAGE_TOWER].components = map_of(arena, "fuel", 40);
    scene.entities[STAGE_TANK].forms = KEEP(gr_form, {.name = "whole", .model = 1, .collider = GR_NONE},
                                            {.name = "wreck", .model = 0, .collider = GR_NONE});
    scene.entities[STAGE_TANK].form_count = 2;
    scene.entities[STAGE_LAMP].parent = STAGE_TANK;

    gr_model *models = KEEP(gr_model, make_tower(arena), *plain_tank(arena, 5));
    models[1].name = "tank";
    return KEEP(gr_assets, {.models = models,
                            .scenes = gr_copy(arena, gr_scene, &scene, 1),
                            .model_count = 2,
                            .scene_count = 1});
}

static void destroy_world(void *world) { gr_world_destroy(world); }

gr_world *stage_world(gr_arena *arena, const gr_world_def *def) {
    gr_world *world;
    assert_ok(gr_world_create(def, &world, NULL));
    gr_arena_defer(arena, destroy_world, world);
    return world;
}

void run_world(gr_world *world, uint32_t steps) {
    gr_error error;
    for (uint32_t i = 0; i < steps; i++) {
        if (gr_world_step(world, 1.0f / 60.0f, &error) != GR_OK) {
            fail_msg("%s", error.message);
        }
    }
}

gr_entity_view view_of(const gr_world *world, gr_entity entity) {
    gr_entity_view view = {0};
    assert_true(gr_entity_inspect(world, entity, &view));
    return view;
}
