#include "tests/support/drills.h"

#include "asset/rules.h"
#include "asset/shapes.h"
#include "collision/pairs/patch.h"
#include "tests/support/shapes.h"
#include "tests/support/test.h"

static const float GROUND_SIZE = 200.0f; // track lengths
enum { LONGEST_RUN_UP = 30 };            // time units

static gr_transform placed(gr_vec3 position, float heading) {
    return gr_transform_at(position, gr_quat_from_axis_angle(gr_v3(0.0f, 1.0f, 0.0f), heading * GR_DEGREE));
}

static gr_transform hull_at(const drill *d, gr_transform pose) {
    return gr_transform_mul(pose, gr_transform_inverse(d->model->rig->frame));
}

static gr_transform pose_of(const drill *d, yard_tank tank) {
    return gr_transform_mul(gr_body_transform(d->place.physics, tank.hull), d->model->rig->frame);
}

static float speed_of(const drill *d, yard_tank tank) {
    return gr_length(gr_body_velocity(d->place.physics, tank.hull));
}

drill open_drill(gr_arena *arena, const gr_model *model, float rate) {
    gr_vec3 size = gr_rig_track_size(model->rig);
    drill d = {.place = open_yard(arena),
               .model = model,
               .length = size.x,
               .height = size.y,
               .top_speed = gr_rig_drive_settings(model->rig).top_speed,
               .bounds = gr_shape_aabb(&model->collider.shape, gr_transform_inverse(model->rig->frame))};
    d.place.dt = 1.0f / rate;
    add_block(&d.place, GR_STATIC, gr_scale(gr_v3(GROUND_SIZE, 1.0f, GROUND_SIZE), d.length),
              placed(gr_v3(0.0f, -0.5f * d.length, 0.0f), 0.0f));
    return d;
}

yard_tank add_driver(drill *d, gr_vec3 position, float heading, float throttle) {
    yard_tank tank = add_tank(&d->place, d->model, hull_at(d, placed(position, heading)), 1.0f);
    float brake = throttle == 0.0f ? 1.0f : 0.0f;
    assert_ok(gr_vehicle_set_controls(tank.vehicle, (gr_drive){throttle, throttle, brake, brake}, NULL));
    gr_vehicle_enable_chain(tank.vehicle, false);
    return tank;
}

int steps_in(const drill *d, float time) { return (int)ceilf(time * sqrtf(d->length / 9.81f) / d->place.dt); }

void run_drill(drill *d, float time) {
    gr_vec3 center = gr_untransform_point(d->model->rig->frame, d->model->collider.mass.center);
    for (int left = steps_in(d, time); left > 0; left--) {
        run_yard(&d->place, d->place.dt);
        for (uint32_t i = 0; i < d->place.tanks.count; i++) {
            gr_transform pose = pose_of(d, d->place.tanks.items[i]);
            gr_vec3 up = gr_rotate(pose.rotation, gr_v3(0.0f, 1.0f, 0.0f));
            float rise = gr_max(pose.position.y, gr_transform_point(pose, center).y - center.y);
            d->rise = gr_max(d->rise, rise / d->height);
            d->tilt = gr_max(d->tilt, gr_atan2(gr_length2(gr_v2(up.x, up.z)), up.y) / GR_DEGREE);
        }
    }
}

// False if it never gets to the speed that its throttle asks for.
static bool run_up(drill *d, yard_tank tank, float throttle) {
    for (int i = 0; i < 2 * LONGEST_RUN_UP; i++) {
        run_drill(d, 0.5f);
        if (speed_of(d, tank) > 0.98f * throttle * d->top_speed) {
            return true;
        }
    }
    return false;
}

// The point of the ground that lies so many track lengths before its nose.
static gr_vec3 ahead_of(const drill *d, yard_tank tank, float lengths) {
    gr_vec3 position = pose_of(d, tank).position;
    return gr_v3(position.x, 0.0f, position.z + d->bounds.min.z - lengths * d->length);
}

drill_result hit_kerb(gr_arena *arena, const gr_model *model, float rate, int kind) {
    static const struct {
        float depth, height; // in track lengths, and in track heights
        float heading;
        bool one_sided;
    } kerbs[DRILL_KERBS] = {
        {0.08f, 0.35f, 0.0f, false}, {0.4f, 0.35f, 0.0f, false},  {20.0f, 0.35f, 0.0f, false},
        {0.08f, 0.17f, 0.0f, false}, {0.4f, 0.35f, 30.0f, false}, {0.4f, 0.35f, 0.0f, true},
    };
    drill d = open_drill(arena, model, rate);
    yard_tank tank = add_driver(&d, gr_splat(0.0f), 0.0f, 1.0f);
    bool at_speed = run_up(&d, tank, 1.0f);
    gr_vec3 edge = ahead_of(&d, tank, 0.5f);
    gr_vec3 size = gr_v3(20.0f * d.length, kerbs[kind].height * d.height, kerbs[kind].depth * d.length);
    gr_vec3 middle = gr_mul(size, gr_v3(kerbs[kind].one_sided ? 0.5f : 0.0f, 0.5f, -0.5f));
    add_block(&d.place, GR_STATIC, size,
              gr_transform_mul(placed(edge, kerbs[kind].heading), placed(middle, 0.0f)));
    run_drill(&d, 6.0f);
    bool crossed = pose_of(&d, tank).position.z < edge.z - 2.0f * d.length;
    return (drill_result){d.rise - kerbs[kind].height, d.tilt, at_speed && crossed};
}

drill_result hit_wall(gr_arena *arena, const gr_model *model, float rate) {
    drill d = open_drill(arena, model, rate);
    yard_tank tank = add_driver(&d, gr_splat(0.0f), 0.0f, 1.0f);
    bool at_speed = run_up(&d, tank, 1.0f);
    gr_vec3 face = ahead_of(&d, tank, 0.5f);
    add_block(&d.place, GR_STATIC, gr_scale(gr_v3(20.0f, 6.0f, 1.0f), d.length),
              placed(ahead_of(&d, tank, 1.0f), 0.0f));
    run_drill(&d, 6.0f);
    float nose = gr_shape_aabb(&model->collider.shape, hull_at(&d, pose_of(&d, tank))).min.z;
    bool stopped = fabsf(nose - face.z) < 0.05f * d.length && speed_of(&d, tank) < 0.05f * d.top_speed;
    return (drill_result){d.rise, d.tilt, at_speed && stopped};
}

drill_result meet_twin(gr_arena *arena, const gr_model *model, float rate, int kind) {
    static const struct {
        float throttle, twins_throttle;
        float heading, aside; // the twin's, in track lengths
    } meetings[DRILL_MEETINGS] = {
        {1.0f, 1.0f, 180.0f, 0.03f}, {1.0f, 0.0f, 90.0f, 0.03f},  {1.0f, 0.2f, 0.0f, 0.03f},
        {0.2f, 0.0f, 90.0f, 0.03f},  {1.0f, 1.0f, 180.0f, 0.25f}, {1.0f, 0.0f, 45.0f, 0.0f},
    };
    drill d = open_drill(arena, model, rate);
    yard_tank tank = add_driver(&d, gr_splat(0.0f), 0.0f, meetings[kind].throttle);
    yard_tank twin = add_driver(&d, gr_v3(10.0f * d.length, 0.0f, 0.0f), meetings[kind].heading,
                                meetings[kind].twins_throttle);
    bool at_speed = run_up(&d, tank, meetings[kind].throttle);

    // The twin has run up beside the lane, and is now put in the way.
    gr_transform pose = pose_of(&d, twin);
    float facing = gr_aabb_transform(gr_transform_at(gr_splat(0.0f), pose.rotation), d.bounds).max.z;
    pose.position = gr_add(ahead_of(&d, tank, 0.3f * meetings[kind].throttle),
                           gr_v3(meetings[kind].aside * d.length, pose.position.y, -facing));
    assert_ok(gr_body_set_transform(d.place.physics, twin.hull, hull_at(&d, pose)));
    float nearest = FLT_MAX;
    for (int i = 0; i < 60; i++) {
        run_drill(&d, 0.1f);
        nearest = gr_min(nearest, gr_distance(pose_of(&d, tank).position, pose_of(&d, twin).position));
    }
    bool kept_apart = nearest > model->rig->tracks[model->rig->track_count - 1].x - model->rig->tracks[0].x;
    return (drill_result){d.rise, d.tilt, at_speed && kept_apart};
}

// It lies on the ground at `position`.
static gr_body_id add_light_block(drill *d, gr_vec3 size, gr_vec3 position, float share_of_tank) {
    gr_body_def def = gr_default_body_def();
    def.motion = GR_DYNAMIC;
    def.shape = box_shape(gr_scale(size, 0.5f));
    def.density = share_of_tank * d->model->collider.mass.mass / (size.x * size.y * size.z);
    position.y = 0.5f * size.y;
    gr_body_id body;
    assert_ok(gr_body_create(d->place.physics, &def, placed(position, 0.0f), &body, NULL));
    return body;
}

float scatter_debris(gr_arena *arena, const gr_model *model, float rate) {
    drill d = open_drill(arena, model, rate);
    yard_tank tank = add_driver(&d, gr_splat(0.0f), 0.0f, 0.5f);
    bool at_speed = run_up(&d, tank, 0.5f);
    // Some are in the lane of a track. The last two are in the middle, and one of those meets the hull.
    gr_body_id boxes[10];
    for (uint32_t k = 0; k < GR_COUNT(boxes); k++) {
        gr_vec3 position = ahead_of(&d, tank, 0.2f * (float)(k + 1));
        position.x += k < 8 ? model->rig->tracks[k % model->rig->track_count].x : 0.0f;
        float side = k < 9 ? (0.02f + 0.008f * (float)k) * d.length : d.height;
        boxes[k] = add_light_block(&d, gr_splat(side), position, 2.5e-5f);
    }
    float end = ahead_of(&d, tank, 2.1f).z;
    float fastest = 0.0f;
    for (int step = 0; step < 180; step++) {
        run_drill(&d, 0.05f);
        for (uint32_t k = 0; k < GR_COUNT(boxes); k++) {
            fastest = gr_max(fastest, gr_length(gr_body_velocity(d.place.physics, boxes[k])));
        }
    }
    return at_speed && pose_of(&d, tank).position.z < end ? fastest / (0.5f * d.top_speed) : INFINITY;
}

debris_result meet_box(gr_arena *arena, const gr_model *model, float rate, float size) {
    drill d = open_drill(arena, model, rate);
    yard_tank tank = add_driver(&d, gr_splat(0.0f), 0.0f, 0.5f);
    assert_true(run_up(&d, tank, 0.5f));
    gr_body_id box = add_light_block(&d, gr_splat(size * d.height), ahead_of(&d, tank, 0.2f), 1e-3f);
    gr_shape shape = box_shape(gr_splat(0.5f * size * d.height));
    gr_vec3 start = gr_body_center(d.place.physics, box);
    debris_result result = {0};
    for (int step = 0; step < 160; step++) {
        run_drill(&d, 0.05f);
        gr_transform hull = gr_body_transform(d.place.physics, tank.hull);
        gr_transform at = gr_body_transform(d.place.physics, box);
        gr_manifold manifolds[GR_MAX_MANIFOLDS];
        uint32_t count =
            gr_collide(&model->collider.shape, &hull, &shape, &at, 0.0f, &(gr_pair_cache){0}, manifolds);
        for (uint32_t i = 0; i < count; i++) {
            result.depth = gr_max(result.depth, -gr_least_separation(&manifolds[i]) / d.height);
        }
        result.speed =
            gr_max(result.speed, gr_length(gr_body_velocity(d.place.physics, box)) / (0.5f * d.top_speed));
    }
    result.carried = gr_distance(gr_body_center(d.place.physics, box), start) / d.length;
    return result;
}

float park_on_plate(gr_arena *arena, const gr_model *model, float rate) {
    drill d = open_drill(arena, model, rate);
    gr_vec3 size = gr_scale(gr_aabb_size(d.bounds), 1.3f);
    size.y = 0.01f * d.length;
    add_light_block(&d, size, gr_aabb_center(d.bounds), 1e-4f);
    yard_tank tank = add_driver(&d, gr_v3(0.0f, size.y, 0.0f), 0.0f, 0.0f);
    yard_tank beside = add_driver(&d, gr_v3(10.0f * d.length, 0.0f, 0.0f), 0.0f, 0.0f);
    run_yard(&d.place, 8.0f);
    float sunk = pose_of(&d, beside).position.y + size.y - pose_of(&d, tank).position.y;
    return gr_body_is_awake(d.place.physics, tank.hull) ? INFINITY : sunk / d.height;
}

static void keep_worst(drill_result *worst, drill_result result) {
    *worst = (drill_result){gr_max(worst->rise, result.rise), gr_max(worst->tilt, result.tilt),
                            worst->ended_well && result.ended_well};
}

drill_sheet run_every_drill(gr_arena *parent, const gr_model *model) {
    static const float rates[] = {30.0f, 60.0f, 144.0f};
    drill_sheet sheet = {.kerb.ended_well = true, .wall.ended_well = true, .twin.ended_well = true};
    for (size_t i = 0; i < GR_COUNT(rates); i++) {
        gr_arena *arena = gr_arena_scratch(parent);
        for (int kind = 0; kind < DRILL_KERBS; kind++) {
            keep_worst(&sheet.kerb, hit_kerb(arena, model, rates[i], kind));
        }
        keep_worst(&sheet.wall, hit_wall(arena, model, rates[i]));
        for (int kind = 0; kind < DRILL_MEETINGS; kind++) {
            keep_worst(&sheet.twin, meet_twin(arena, model, rates[i], kind));
        }
        sheet.debris = gr_max(sheet.debris, scatter_debris(arena, model, rates[i]));
        sheet.plate = gr_max(sheet.plate, park_on_plate(arena, model, rates[i]));
        gr_arena_destroy(arena);
    }
    return sheet;
}

static bool is_within(drill_result result, float rise, float tilt) {
    return result.ended_well && result.rise <= rise && result.tilt < tilt;
}

bool passes_drills(const drill_sheet *sheet) {
    return is_within(sheet->kerb, 0.5f, 30.0f) && is_within(sheet->wall, 0.9f, 40.0f) &&
           is_within(sheet->twin, 0.9f, 40.0f) && sheet->debris <= 2.0f && sheet->plate < 0.03f;
}
