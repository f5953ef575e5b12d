// Tanks at full throttle on one thread: many on a terrain of 131,072 triangles, with every chain simulated,
// and one over kerbs. A peer joins in if TANK_PEER names its tank_engine.
//
//     tanks_bench [race] [scaling] [kerbs]
#include "tank_engine.h"
#include "tests/bench/bench.h"
#include "tests/support/plain_tank.h"
#include "tests/support/shapes.h"

#include <stdio.h>

enum { STEPS = 600, STEPS_PER_TURN = 60 };

static const float LENGTH = 6.4f;

// Our engine

typedef struct our_world {
    yard place;
    const gr_model *model;
} our_world;

static void *create_yard(const tank_ground *ground) {
    gr_arena *arena = gr_arena_create(NULL);
    yard place = open_yard(arena);
    gr_physics_set_gravity(place.physics, gr_v3(0.0f, -10.0f, 0.0f));
    grid_mesh grid = {gr_copy(arena, gr_vec3, ground->vertices, ground->vertex_count),
                      gr_copy(arena, uint32_t, ground->indices, 3 * (size_t)ground->triangle_count),
                      ground->vertex_count, ground->triangle_count};
    gr_body_def def = gr_default_body_def();
    def.shape = grid_shape(arena, grid);
    gr_body_create(place.physics, &def, gr_transform_identity(), &(gr_body_id){0}, NULL);
    if (ground->kerb.max.y > ground->kerb.min.y) {
        add_block(&place, GR_STATIC, gr_aabb_size(ground->kerb),
                  gr_transform_at(gr_aabb_center(ground->kerb), gr_quat_identity()));
    }
    our_world world = {place, plain_tank(arena, LENGTH)};
    return gr_copy(arena, our_world, &world, 1);
}

static void add_to_yard(void *world, gr_vec3 position, float speed) {
    our_world *ours = world;
    yard_tank tank = add_tank(&ours->place, ours->model, gr_transform_at(position, gr_quat_identity()), 1.0f);
    float throttle = speed > 0.0f ? speed / gr_rig_drive_settings(ours->model->rig).top_speed : 1.0f;
    gr_vehicle_set_controls(tank.vehicle, (gr_drive){.left = throttle, .right = throttle}, NULL);
}

static void step_yard(void *world) {
    yard *place = &((our_world *)world)->place;
    run_yard(place, place->dt);
}

static gr_transform transform_in_yard(void *world, uint32_t tank) {
    const yard *place = &((our_world *)world)->place;
    return gr_body_transform(place->physics, place->tanks.items[tank].hull);
}

static void destroy_yard(void *world) { gr_arena_destroy(((our_world *)world)->place.arena); }

static const tank_engine our_engine = {"grouser", create_yard,       add_to_yard,
                                       step_yard, transform_in_yard, destroy_yard};

#ifdef TANK_PEER
extern const tank_engine TANK_PEER;
static const tank_engine *const engines[] = {&our_engine, &TANK_PEER};
#else
static const tank_engine *const engines[] = {&our_engine};
#endif

// Races

typedef struct fleet {
    const tank_engine *engine;
    uint32_t columns, rows;
    void *world;
    double seconds;
} fleet;

static float hills(float x, float z) {
    return 2.0f * gr_sin(0.05f * x) * gr_cos(0.04f * z) + 0.3f * gr_sin(0.4f * x + 0.3f * z);
}

static tank_ground ground_of(grid_mesh grid) {
    return (tank_ground){grid.vertices, grid.indices, grid.vertex_count, grid.triangle_count,
                         .kerb.max.y = 0};
}

static gr_vec3 start_of(const fleet *tanks, uint32_t index) {
    uint32_t row = index / tanks->columns;
    float x = 12.0f * ((float)(index % tanks->columns) - 0.5f * (float)tanks->columns);
    float z = 220.0f - 14.0f * (float)row;
    return gr_v3(x, hills(x, z) + 0.6f, z);
}

// A fleet that has stalled is no fair race, so how far it went is shown.
static void finish_race(const fleet *tanks) {
    uint32_t count = tanks->columns * tanks->rows;
    float distance = 0.0f;
    for (uint32_t i = 0; i < count; i++) {
        distance += gr_distance(tanks->engine->transform(tanks->world, i).position, start_of(tanks, i));
    }
    printf("%-8s %5u tanks: %7.3f ms a step, and each went %.0f m\n", tanks->engine->name, count,
           1000.0 * tanks->seconds / STEPS, (double)distance / count);
    tanks->engine->destroy(tanks->world);
}

// The fleets take turns, so that all meet the machine's changes of speed.
static void race(gr_arena *arena, fleet *fleets, size_t count) {
    tank_ground ground = ground_of(make_grid(arena, 256, 2.0f, hills));
    for (fleet *each = fleets; each < fleets + count; each++) {
        each->world = each->engine->create(&ground);
        for (uint32_t i = 0; i < each->columns * each->rows; i++) {
            each->engine->add_tank(each->world, start_of(each, i), 0.0f);
        }
    }
    for (int done = 0; done < STEPS; done += STEPS_PER_TURN) {
        for (fleet *each = fleets; each < fleets + count; each++) {
            double start = cpu_seconds();
            for (int i = 0; i < STEPS_PER_TURN; i++) {
                each->engine->step(each->world);
            }
            each->seconds += cpu_seconds() - start;
        }
    }
    for (size_t i = 0; i < count; i++) {
        finish_race(&fleets[i]);
    }
}

static void race_engines(gr_arena *arena) {
    fleet fleets[GR_COUNT(engines)];
    for (size_t i = 0; i < GR_COUNT(engines); i++) {
        fleets[i] = (fleet){.engine = engines[i], .columns = 10, .rows = 10};
    }
    race(arena, fleets, GR_COUNT(fleets));
    for (size_t i = 1; i < GR_COUNT(engines); i++) {
        printf("%.2f times the speed of %s; target: 1.5\n", fleets[i].seconds / fleets[0].seconds,
               engines[i]->name);
    }
}

static void race_sizes(gr_arena *arena) {
    fleet fleets[] = {{.engine = &our_engine, .columns = 10, .rows = 10},
                      {.engine = &our_engine, .columns = 40, .rows = 25}};
    race(arena, fleets, GR_COUNT(fleets));
    printf("ten times the tanks take %.1f times as long; target: 11\n",
           fleets[1].seconds / fleets[0].seconds);
}

// Kerbs

static float plain(float x, float z) { return 0.0f * x * z; }

static void cross_kerb(const tank_engine *engine, const tank_ground *ground, float speed) {
    void *world = engine->create(ground);
    engine->add_tank(world, gr_splat(0.0f), speed);
    gr_transform pose = engine->transform(world, 0);
    float level = 0.0f;
    float rise = 0.0f;
    float tilt = 0.0f;
    float finish = ground->kerb.max.z - 5.0f * LENGTH;
    for (int step = 0; step < 3 * STEPS && pose.position.z > finish; step++) {
        engine->step(world);
        pose = engine->transform(world, 0);
        gr_vec3 up = gr_rotate(pose.rotation, gr_v3(0.0f, 1.0f, 0.0f));
        if (pose.position.z > ground->kerb.max.z + LENGTH) {
            level = pose.position.y;
        } else {
            rise = gr_max(rise, pose.position.y - level);
            tilt = gr_max(tilt, gr_atan2(gr_length2(gr_v2(up.x, up.z)), up.y) / GR_DEGREE);
        }
    }
    printf("  %s rises %.2f m and tilts %4.1f degrees%s", engine->name, (double)rise, (double)tilt,
           pose.position.z > finish ? ", and is stopped" : "");
    engine->destroy(world);
}

static void cross_kerbs(gr_arena *arena) {
    static const gr_vec2 kerbs[] = {{0.5f, 0.2f}, {0.5f, 0.42f}, {2.5f, 0.42f}, {60.0f, 0.42f}};
    float speed = gr_rig_drive_settings(plain_tank(arena, LENGTH)->rig).top_speed;
    tank_ground ground = ground_of(make_grid(arena, 16, 32.0f, plain));
    for (size_t i = 0; i < GR_COUNT(kerbs); i++) {
        ground.kerb = (gr_aabb){{-20.0f, 0.0f, -80.0f - kerbs[i].x}, {20.0f, kerbs[i].y, -80.0f}};
        printf("a kerb %.2f m high and %4.1f m deep, at %.1f m/s:", (double)kerbs[i].y, (double)kerbs[i].x,
               (double)speed);
        for (size_t k = 0; k < GR_COUNT(engines); k++) {
            cross_kerb(engines[k], &ground, speed);
        }
        printf("\n");
    }
}

int main(int count, char **arguments) {
    static const struct {
        const char *name;
        void (*run)(gr_arena *arena);
    } parts[] = {{"race", race_engines}, {"scaling", race_sizes}, {"kerbs", cross_kerbs}};
    for (size_t i = 0; i < GR_COUNT(parts); i++) {
        bool wanted = count == 1;
        for (int k = 1; k < count; k++) {
            wanted |= strcmp(arguments[k], parts[i].name) == 0;
        }
        gr_arena *arena = wanted ? gr_arena_create(NULL) : NULL;
        if (arena) {
            parts[i].run(arena);
            gr_arena_destroy(arena);
        }
    }
    return 0;
}
