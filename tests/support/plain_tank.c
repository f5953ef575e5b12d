#include "tests/support/plain_tank.h"

#include "asset/shapes.h"
#include "base/polygon.h"
#include "tests/support/test.h"

// In track lengths.
static const float ROAD_RADIUS = 0.05f;
static const float END_RADIUS = 0.055f;
static const float END_HEIGHT = 0.13f;
static const float HALF_BELT = 0.005f;

enum { ARC_POINTS = 7, LINKS = 84 };

typedef GR_ARRAY(gr_chain_point) point_list;

static gr_wheel plain_wheel(int index, int last_road, float x, float length) {
    bool road = index >= PLAIN_FIRST_ROAD && index <= last_road;
    float radius = road ? ROAD_RADIUS : END_RADIUS;
    float gap = 0.11f * ((float)(PLAIN_LAST_ROAD - 1) / (float)(last_road - 1));
    float z = road ? gap * ((float)index - 0.5f * (float)(last_road + 1))
                   : copysignf(0.5f - END_RADIUS, (float)index - 1.0f);
    gr_wheel_role end_role = index == PLAIN_SPROCKET ? GR_WHEEL_SPROCKET : GR_WHEEL_IDLER;
    return (gr_wheel){
        .role = road ? GR_WHEEL_ROAD : end_role,
        .modelled = true,
        .travels = road,
        .center = {x, (road ? ROAD_RADIUS + HALF_BELT : END_HEIGHT) * length, z * length},
        .radius = (radius - HALF_BELT) * length,
        .width = 0.08f * length,
        .chain_radius = radius * length,
    };
}

// Angles are in degrees, counter-clockwise from rearward.
static void add_arc(gr_arena *arena, point_list *points, const gr_wheel *wheels, int wheel, float from,
                    float to, int count) {
    for (int i = 0; i < count; i++) {
        float angle = gr_lerp(from, to, (float)i / (float)GR_MAX(count - 1, 1)) * GR_DEGREE;
        gr_vec2 center = gr_v2(wheels[wheel].center.z, wheels[wheel].center.y);
        gr_vec2 point =
            gr_add_scaled2(center, gr_v2(gr_cos(angle), gr_sin(angle)), wheels[wheel].chain_radius);
        gr_push(arena, points, (gr_chain_point){point, wheel});
    }
}

static gr_track make_track(gr_arena *arena, float x, float length, int wheel_count, int arc_points) {
    int last_road = wheel_count - 2;
    gr_wheel *wheels = gr_new(arena, gr_wheel, (size_t)wheel_count);
    for (int i = 0; i < wheel_count; i++) {
        wheels[i] = plain_wheel(i, last_road, x, length);
    }
    point_list points = {0};
    gr_push(arena, &points, (gr_chain_point){{0.0f, (END_HEIGHT + END_RADIUS) * length}, GR_NONE});
    add_arc(arena, &points, wheels, PLAIN_SPROCKET, 90.0f, 239.0f, arc_points);
    add_arc(arena, &points, wheels, PLAIN_FIRST_ROAD, 239.0f, 270.0f, 3);
    for (int i = PLAIN_FIRST_ROAD + 1; i < last_road; i++) {
        add_arc(arena, &points, wheels, i, 270.0f, 270.0f, 1);
    }
    add_arc(arena, &points, wheels, last_road, 270.0f, 301.0f, 3);
    add_arc(arena, &points, wheels, last_road + 1, 301.0f, 450.0f, arc_points);

    gr_vec2 *corners = gr_new(arena, gr_vec2, points.count);
    for (uint32_t i = 0; i < points.count; i++) {
        corners[i] = points.items[i].position;
    }
    gr_span top = {.point_count = 1, .sag = -1.0f, .drape = true, .strength = 1.0f, .speed = 6.0f};
    return (gr_track){
        .x = x,
        .size = gr_scale(gr_v3(1.0f, END_HEIGHT + END_RADIUS + HALF_BELT, 0.09f), length),
        .inner = HALF_BELT * length,
        .outer = HALF_BELT * length,
        .points = points.items,
        .point_count = points.count,
        .spans = gr_copy(arena, gr_span, &top, 1),
        .span_count = 1,
        .wheels = wheels,
        .wheel_count = (uint32_t)wheel_count,
        .link_count = LINKS,
        .pitch = gr_loop_length(corners, points.count) / LINKS,
        .segments = 1,
    };
}

static gr_track plain_track(gr_arena *arena, float x, float length) {
    return make_track(arena, x, length, PLAIN_WHEELS, ARC_POINTS);
}

static gr_compound_child box_child(gr_vec3 center, gr_vec3 half, float length, int32_t track) {
    gr_obb box = {gr_scale(center, length), gr_scale(half, length), gr_quat_identity()};
    return (gr_compound_child){.shape = {.type = GR_SHAPE_BOX, .box = box},
                               .transform = gr_transform_identity(),
                               .node = 0,
                               .track = track};
}

static gr_mesh *box_mesh(gr_arena *arena, gr_obb box) {
    static const uint32_t indices[] = {0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4,
                                       2, 6, 7, 2, 7, 3, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5};
    gr_mesh mesh = {.positions = gr_new(arena, gr_vec3, 8),
                    .indices = gr_copy(arena, uint32_t, indices, 36),
                    .vertex_count = 8,
                    .triangle_count = 12};
    for (int i = 0; i < 8; i++) {
        gr_vec3 side = gr_v3(i & 1 ? 1.0f : -1.0f, i & 2 ? 1.0f : -1.0f, i & 4 ? 1.0f : -1.0f);
        mesh.positions[i] = gr_add(box.center, gr_mul(box.half_extents, side));
    }
    return gr_copy(arena, gr_mesh, &mesh, 1);
}

gr_model *plain_tank(gr_arena *arena, float length) {
    gr_track tracks[] = {plain_track(arena, -0.23f * length, length),
                         plain_track(arena, 0.23f * length, length)};
    gr_rig rig = {
        .frame = gr_transform_identity(), .tracks = gr_copy(arena, gr_track, tracks, 2), .track_count = 2};
    gr_compound_child children[] = {
        box_child(gr_v3(0.0f, 0.26f, 0.0f), gr_v3(0.275f, 0.04f, 0.48f), length, GR_NONE),
        box_child(gr_v3(-0.23f, 0.14f, 0.0f), gr_v3(0.045f, 0.05f, 0.47f), length, 0),
        box_child(gr_v3(0.23f, 0.14f, 0.0f), gr_v3(0.045f, 0.05f, 0.47f), length, 1),
    };
    gr_compound compound = {.children = gr_copy(arena, gr_compound_child, children, 3), .child_count = 3};
    gr_shape shape = {.type = GR_SHAPE_COMPOUND, .compound = gr_copy(arena, gr_compound, &compound, 1)};
    gr_part part = {.transform = gr_transform_identity(), .track = GR_NONE, .wheel = GR_NONE};
    gr_lod lod = {.parts = gr_copy(arena, gr_part, &part, 1), .part_count = 1};
    gr_node node = {.name = "hull", .parent = GR_NONE, .rest = gr_transform_identity()};
    gr_model model = {
        .name = "plain",
        .aabb = {gr_scale(gr_v3(-0.275f, 0.0f, -0.5f), length), gr_scale(gr_v3(0.275f, 0.3f, 0.5f), length)},
        .collider = {shape, gr_shape_mass(&shape, 2500.0f)},
        .nodes = gr_copy(arena, gr_node, &node, 1),
        .lods = gr_copy(arena, gr_lod, &lod, 1),
        .meshes = box_mesh(arena, children[0].shape.box),
        .node_count = 1,
        .lod_count = 1,
        .mesh_count = 1,
        .rig = gr_copy(arena, gr_rig, &rig, 1),
    };
    return gr_copy(arena, gr_model, &model, 1);
}

void give_arms(gr_model *tank) {
    for (gr_track *track = tank->rig->tracks; track < tank->rig->tracks + tank->rig->track_count; track++) {
        for (gr_wheel *wheel = track->wheels; wheel < track->wheels + track->wheel_count; wheel++) {
            wheel->swings = wheel->travels;
            wheel->pivot =
                gr_add_scaled2(gr_v2(wheel->center.z, wheel->center.y), gr_v2(-0.06f, 0.025f), track->size.x);
        }
    }
}

void give_tyres(gr_arena *arena, gr_model *tank) {
    float length = tank->rig->tracks[0].size.x;
    gr_tyre left = {
        .center = gr_scale(gr_v3(-0.2f, 0.1f, -0.8f), length), .radius = 0.1f * length, .steers = true};
    gr_tyre right = left;
    right.center.x = -left.center.x;
    tank->rig->tyres = gr_copy(arena, gr_tyre, ((gr_tyre[]){left, right}), 2);
    tank->rig->tyre_count = 2;
    gr_compound *compound = gr_copy(arena, gr_compound, tank->collider.shape.compound, 1);
    gr_compound_child *children =
        gr_copy(arena, gr_compound_child, compound->children, compound->child_count);
    children[0].shape.box.center.z -= 0.22f * length;
    children[0].shape.box.half_extents.z += 0.22f * length;
    compound->children = children;
    tank->collider.shape.compound = compound;
    tank->aabb.min.z -= 0.44f * length;
    tank->collider.mass = gr_shape_mass(&tank->collider.shape, 2500.0f);
}

gr_model *four_track_tank(gr_arena *arena, float length) {
    gr_model *tank = plain_tank(arena, length);
    gr_track *tracks = gr_new(arena, gr_track, 4);
    for (int t = 0; t < 4; t++) {
        float z = (t % 2 ? 0.27f : -0.27f) * length;
        tracks[t] = plain_track(arena, tank->rig->tracks[t / 2].x, 0.46f * length);
        for (uint32_t i = 0; i < tracks[t].wheel_count; i++) {
            tracks[t].wheels[i].center.z += z;
        }
        for (uint32_t i = 0; i < tracks[t].point_count; i++) {
            tracks[t].points[i].position.x += z;
        }
    }
    tank->rig->tracks = tracks;
    tank->rig->track_count = 4;
    return tank;
}

gr_model *intricate_tank(gr_arena *arena, float length) {
    gr_model *tank = plain_tank(arena, length);
    for (int t = 0; t < 2; t++) {
        tank->rig->tracks[t] = make_track(arena, tank->rig->tracks[t].x, length, 50, 60);
    }
    return tank;
}

static void destroy_physics(void *physics) { gr_physics_destroy(physics); }
static void destroy_vehicle(void *vehicle) { gr_vehicle_destroy(vehicle); }

yard open_yard(gr_arena *arena) {
    yard place = {.arena = arena, .dt = 1.0f / 60.0f};
    assert_ok(gr_physics_create(NULL, &place.physics, NULL));
    gr_arena_defer(arena, destroy_physics, place.physics);
    return place;
}

gr_body_id add_block(yard *place, gr_motion motion, gr_vec3 size, gr_transform at) {
    gr_body_def def = gr_default_body_def();
    def.motion = motion;
    def.shape = (gr_shape){.type = GR_SHAPE_BOX, .box = {{0}, gr_scale(size, 0.5f), gr_quat_identity()}};
    gr_body_id body = {0};
    assert_ok(gr_body_create(place->physics, &def, at, &body, NULL));
    return body;
}

yard_tank add_tank(yard *place, const gr_model *model, gr_transform at, float scale) {
    gr_vehicle_def vehicle = gr_default_vehicle_def();
    vehicle.rig = model->rig;
    vehicle.scale = scale;
    // As in a world, those of one rig have a prototype.
    bool alike = place->tanks.count > 0 && place->tanks.items[0].rig == model->rig;
    vehicle.prototype = alike ? place->tanks.items[0].vehicle : NULL;
    yard_tank tank = {.rig = model->rig};
    assert_ok(gr_vehicle_create(&vehicle, &tank.vehicle, NULL));
    gr_arena_defer(place->arena, destroy_vehicle, tank.vehicle);

    gr_body_def body = gr_default_body_def();
    body.motion = GR_DYNAMIC;
    body.shape = model->collider.shape;
    body.mass = model->collider.mass;
    assert_ok(gr_body_create(place->physics, &body, at, &tank.hull, NULL));
    gr_push(place->arena, &place->tanks, tank);
    gr_push(place->arena, &place->fleet, (gr_fleet_member){tank.vehicle, tank.hull});
    return tank;
}

void run_yard(yard *place, float seconds) {
    const float dt = place->dt;
    for (long step = lroundf(seconds / dt); step > 0; step--) {
        assert_ok(gr_fleet_push(place->fleet.items, place->fleet.count, place->physics, dt, NULL));
        assert_ok(gr_physics_step(place->physics, dt, NULL));
        assert_ok(gr_fleet_follow(place->fleet.items, place->fleet.count, place->physics, dt, NULL));
    }
}
