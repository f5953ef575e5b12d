// Where the wheels stand, and the path that the track takes round them.
#include "parts.h"

enum { EGG_STEPS = 240, COARSE_EGG_STEPS = 30, SAG_STEPS = 16, COARSE_SAG_STEPS = 4 };

static const float FINE_TURN = 3.0f * GR_DEGREE;
static const float COARSE_TURN = 22.0f * GR_DEGREE;

static void add_wheel(tank_gear *gear, gr_wheel_role role, float z, float y, float radius) {
    gear->wheels[gear->wheel_count++] = (tank_circle){role, gr_v2(z, y), radius};
}

static void place_wheels(const tank_plan *plan, float length, uint32_t road_wheels, tank_gear *gear) {
    float radius = plan->wheel_radius;
    float floor = gear->inner + gear->outer;
    float top = floor + 3.0f * radius;
    float end_radius = 0.82f * radius;
    float run = 0.5f * length - 1.75f * radius;
    add_wheel(gear, GR_WHEEL_IDLER, -0.5f * length, top - 1.08f * end_radius, end_radius);
    for (uint32_t i = 0; i < road_wheels; i++) {
        add_wheel(gear, GR_WHEEL_ROAD, gr_lerp(-run, run, (float)i / (float)(road_wheels - 1)),
                  floor + (plan->lifted_wheel && i == 0 ? 1.3f : 1.0f) * radius, radius);
    }
    add_wheel(gear, GR_WHEEL_SPROCKET, 0.5f * length, top - 1.08f * end_radius, end_radius);
    for (uint32_t i = 0; i < plan->rollers; i++) {
        float z = length * (0.5f - (float)(i + 1) / (float)(plan->rollers + 1));
        add_wheel(gear, GR_WHEEL_ROLLER, z, top - 0.34f * radius, 0.34f * radius);
    }
}

static void place_crawler_wheels(const tank_plan *plan, tank_gear *gear) {
    float floor = gear->inner + gear->outer;
    float radius = 1.3f * plan->wheel_radius;
    add_wheel(gear, GR_WHEEL_IDLER, -0.5f * plan->length, floor + 1.15f * radius, radius);
    for (uint32_t i = 0; i < plan->road_wheels; i++) {
        float z = 0.7f * plan->length * ((float)i / (float)(plan->road_wheels - 1) - 0.5f);
        add_wheel(gear, GR_WHEEL_ROAD, z, floor + 0.28f * radius, 0.28f * radius);
    }
    add_wheel(gear, GR_WHEEL_SPROCKET, 0.5f * plan->length, floor + 1.15f * radius, radius);
}

static void place_rhombus_wheels(const tank_plan *plan, tank_gear *gear) {
    float length = plan->length;
    float floor = gear->inner + gear->outer;
    add_wheel(gear, GR_WHEEL_IDLER, -0.5f * length, 0.26f * length, 0.05f * length);
    for (uint32_t i = 0; i < 6; i++) {
        add_wheel(gear, GR_WHEEL_ROAD, (0.1f * (float)i - 0.22f) * length, floor + 0.035f * length,
                  0.035f * length);
    }
    add_wheel(gear, GR_WHEEL_SPROCKET, 0.5f * length, 0.09f * length, 0.05f * length);
    add_wheel(gear, GR_WHEEL_ROLLER, 0.15f * length, 0.28f * length, 0.025f * length);
}

// The angle of the belt's direction from one wheel to the next.
static float heading_between(const tank_circle *from, const tank_circle *to) {
    gr_vec2 run = gr_sub2(to->center, from->center);
    float growth = to->radius - from->radius;
    return gr_atan2(run.y, run.x) - gr_atan2(growth, sqrtf(gr_dot2(run, run) - growth * growth));
}

static gr_vec2 on_wheel(const tank_gear *gear, const tank_circle *wheel, float heading) {
    return gr_add_scaled2(wheel->center, gr_v2(gr_sin(heading), -gr_cos(heading)),
                          wheel->radius + gear->inner);
}

static void wrap_wheels(gr_arena *arena, const tank_plan *plan, bool coarse, tank_gear *gear) {
    uint32_t count = gear->wheel_count;
    for (uint32_t i = 0; i < count; i++) {
        const tank_circle *wheel = &gear->wheels[i];
        const tank_circle *next = &gear->wheels[(i + 1) % count];
        float arriving = heading_between(&gear->wheels[(i + count - 1) % count], wheel);
        float leaving = heading_between(wheel, next);
        float turn = fmodf(leaving - arriving + 4.0f * GR_PI + 0.01f, 2.0f * GR_PI) - 0.01f;

        // A sagging span leaves its wheels steeply, as a parabola does.
        bool sags = plan->sag > 0.0f && next->center.x < wheel->center.x;
        bool sagged = plan->sag > 0.0f && wheel->role != GR_WHEEL_ROAD && wheel->role != GR_WHEEL_SPROCKET;
        float dip = gr_atan2(4.0f * plan->sag, 1.0f);
        arriving -= sagged ? dip : 0.0f;
        turn += (sagged ? dip : 0.0f) + (sags ? dip : 0.0f);
        uint32_t steps = (uint32_t)ceilf(turn / (coarse ? COARSE_TURN : FINE_TURN) - 0.05f);
        for (uint32_t step = 0; steps > 0 && step <= steps; step++) {
            gr_push(arena, &gear->path, on_wheel(gear, wheel, arriving + turn * (float)step / (float)steps));
        }

        gr_vec2 from = on_wheel(gear, wheel, leaving + dip);
        gr_vec2 to = on_wheel(gear, next, leaving - dip);
        steps = coarse ? COARSE_SAG_STEPS : SAG_STEPS;
        for (uint32_t step = 1; sags && step < steps; step++) {
            float t = (float)step / (float)steps;
            gr_vec2 point = gr_lerp2(from, to, t);
            point.y -= 4.0f * t * (1.0f - t) * plan->sag * gr_distance2(from, to);
            gr_push(arena, &gear->path, point);
        }
    }
}

// From the front end, counter-clockwise. The front is the blunt one.
static gr_vec2 on_egg(const tank_gear *gear, float length, float angle) {
    float height = 0.2f * length;
    float across = gr_sin(angle) * (1.0f + 0.12f * gr_cos(angle));
    return gr_v2(-0.5f * length * gr_cos(angle), gear->outer + height * (1.007f - across));
}

static void add_egg_wheel(tank_gear *gear, gr_wheel_role role, float length, float angle, float radius) {
    gr_vec2 along =
        gr_normalize2(gr_sub2(on_egg(gear, length, angle + 0.01f), on_egg(gear, length, angle - 0.01f)));
    gr_vec2 center = gr_add_scaled2(on_egg(gear, length, angle), gr_perp2(along), radius + gear->inner);
    add_wheel(gear, role, center.x, center.y, radius);
}

static void lay_out_egg(gr_arena *arena, const tank_plan *plan, bool coarse, tank_gear *gear) {
    float length = plan->length;
    float radius = 0.048f * length;
    add_egg_wheel(gear, GR_WHEEL_IDLER, length, 0.0f, 1.1f * radius);
    for (uint32_t i = 0; i < 5; i++) {
        add_egg_wheel(gear, GR_WHEEL_ROAD, length, 0.5f * GR_PI + 0.28f * ((float)i - 2.0f), radius);
    }
    add_egg_wheel(gear, GR_WHEEL_SPROCKET, length, GR_PI, 1.1f * radius);
    for (uint32_t i = 0; i < 3; i++) {
        add_egg_wheel(gear, GR_WHEEL_ROLLER, length, 1.5f * GR_PI + 0.5f * ((float)i - 1.0f), 0.45f * radius);
    }
    uint32_t steps = coarse ? COARSE_EGG_STEPS : EGG_STEPS;
    for (uint32_t i = 0; i < steps; i++) {
        gr_push(arena, &gear->path, on_egg(gear, length, 2.0f * GR_PI * (float)i / (float)steps));
    }
}

tank_gear tank_lay_out_gear(gr_arena *arena, const tank_plan *plan, float side, float z) {
    bool coarse = plan->track == GR_TRACK_RIBBON || plan->track == GR_TRACK_SOLID;
    tank_gear gear = {.x = 0.5f * side * plan->gauge};
    if (plan->track == GR_TRACK_SOLID) {
        gear.inner = 0.012f * plan->length;
    } else if (!coarse) {
        gear.inner = (plan->track == GR_TRACK_LINKS ? 0.0022f : 0.0036f) * plan->length;
        gear.outer = gear.inner + 0.005f * plan->length;
    }
    if (plan->egg) {
        lay_out_egg(arena, plan, coarse, &gear);
    } else {
        bool shorter = plan->uneven && side > 0.0f;
        float share = plan->layout == TANK_TWO_BOGIES ? 0.45f : shorter ? 0.88f : 1.0f;
        if (plan->layout == TANK_CRAWLER) {
            place_crawler_wheels(plan, &gear);
        } else if (plan->layout == TANK_RHOMBUS) {
            place_rhombus_wheels(plan, &gear);
        } else {
            place_wheels(plan, share * plan->length, plan->road_wheels - shorter, &gear);
        }
        for (uint32_t i = 0; i < gear.wheel_count; i++) {
            gear.wheels[i].center.x += z;
        }
        wrap_wheels(arena, plan, coarse, &gear);
    }
    for (uint32_t i = 0; i < gear.path.count; i++) {
        gear.top = gr_max(gear.top, gear.path.items[i].y + gear.outer);
    }
    return gear;
}
