// Rays, casts and overlaps through each library's public calls, on one thread, with the libraries taking
// turns.
//
//     queries_bench [--size FACTOR] [--only TEXT] [PACK]...
//
// Each pack adds its first model as a scene. --size scales the shapes that are asked with, and --only keeps
// the rows that have this text in "SCENE, QUERY".
#include "tests/bench/bench.h"
#include "tests/bench/query_peer.h"
#include "tests/support/shapes.h"

#include <grouser/bake.h>

#include <stdio.h>
#include <stdlib.h>

enum { RAYS = 50000, SHAPES = 5000, ROUNDS = 5, MAX_PEERS = 8, WHEELS = 18 };

typedef enum way { LONG_RAY, DOWN_RAY, SHORT_RAY, CAST, OVERLAP } way;

static const struct row {
    const char *name;
    way way;
    gr_shape_type shape;
} rows[] = {
    {"long rays", LONG_RAY, GR_SHAPE_NONE},
    {"rays down", DOWN_RAY, GR_SHAPE_NONE},
    {"short rays", SHORT_RAY, GR_SHAPE_NONE},
    {"ball casts", CAST, GR_SHAPE_SPHERE},
    {"box casts", CAST, GR_SHAPE_BOX},
    {"capsule casts", CAST, GR_SHAPE_CAPSULE},
    {"ball overlaps", OVERLAP, GR_SHAPE_SPHERE},
    {"box overlaps", OVERLAP, GR_SHAPE_BOX},
    {"capsule overlaps", OVERLAP, GR_SHAPE_CAPSULE},
};

typedef struct entrant {
    const query_peer *peer;
    void *world;
} entrant;

static entrant entrants[MAX_PEERS];
static uint32_t entrant_count = 1;

void add_query_peer(const query_peer *peer) { entrants[entrant_count++].peer = peer; }

// grouser's own entry

typedef struct own_world {
    gr_baked *mesh;
    gr_physics *physics;
    gr_shape shape;
} own_world;

static void require(gr_status status, const gr_error *error) {
    if (status != GR_OK) {
        fprintf(stderr, "%s\n", error->message);
        exit(1);
    }
}

static void *create(const query_scene *scene) {
    static own_world world;
    gr_error error;
    gr_body_def def = gr_default_body_def();
    world.mesh = NULL;
    require(gr_physics_create(NULL, &world.physics, &error), &error);
    for (uint32_t i = 0; i < scene->body_count; i++) {
        def.shape = scene->bodies[i].shape;
        require(gr_body_create(world.physics, &def, scene->bodies[i].transform, &(gr_body_id){0}, &error),
                &error);
    }
    if (scene->triangle_count > 0) {
        require(gr_bake_mesh(scene->vertices, scene->vertex_count, scene->indices, scene->triangle_count,
                             NULL, &world.mesh, &error),
                &error);
        def.shape = gr_baked_shape(world.mesh);
        require(gr_body_create(world.physics, &def, gr_transform_identity(), &(gr_body_id){0}, &error),
                &error);
    }
    require(gr_physics_step(world.physics, 1.0f / 60.0f, &error), &error);
    return &world;
}

static float cast_ray(void *world, const gr_physics_ray *ray) {
    gr_body_hit hit;
    gr_physics_cast_ray(((own_world *)world)->physics, *ray, NULL, &hit);
    return hit.fraction;
}

static void hold(void *world, const gr_shape *shape) { ((own_world *)world)->shape = *shape; }

static float cast_shape(void *world, const gr_transform *from, const gr_vec3 *translation) {
    const own_world *own = world;
    gr_body_hit hit;
    gr_physics_sweep(own->physics, &own->shape, *from, *translation, NULL, &hit);
    return hit.fraction;
}

static uint32_t overlap(void *world, const gr_transform *at) {
    const own_world *own = world;
    gr_body_id bodies[64];
    return gr_physics_overlap(own->physics, &own->shape, *at, NULL, bodies, GR_COUNT(bodies));
}

static void destroy(void *world) {
    gr_physics_destroy(((own_world *)world)->physics);
    gr_baked_destroy(((own_world *)world)->mesh);
}

// The questions

typedef struct question {
    gr_physics_ray ray;
    gr_transform at;
} question;

static gr_vec3 point_within(gr_random *random, gr_aabb box) {
    return gr_add(gr_aabb_center(box), gr_mul(gr_random_point(random, 0.5f), gr_aabb_size(box)));
}

// From outside the scene, through a point within it.
static gr_physics_ray long_ray(gr_random *random, const query_scene *scene, bool down) {
    gr_vec3 aim = point_within(random, scene->bounds);
    float span = gr_length(gr_aabb_size(scene->bounds));
    gr_vec3 from = gr_add_scaled(gr_aabb_center(scene->bounds), gr_random_direction(random), span);
    if (scene->ground || down) {
        from = down ? aim : point_within(random, scene->bounds);
        from.y = scene->bounds.max.y + 20.0f * scene->size;
        aim.y = scene->bounds.min.y;
    }
    return (gr_physics_ray){from, gr_scale(gr_sub(aim, from), 1.5f)};
}

// Where a ray meets the scene, if one of a few does.
static gr_vec3 surface_point(gr_random *random, const query_scene *scene) {
    gr_physics_ray ray;
    float fraction = 1.0f;
    for (int attempt = 0; attempt < 20 && fraction == 1.0f; attempt++) {
        ray = long_ray(random, scene, scene->ground);
        fraction = cast_ray(entrants[0].world, &ray);
    }
    return gr_add_scaled(ray.origin, ray.translation, fraction);
}

// Short rays come as a vehicle's do, close together and close to the surface. Half of the overlaps are near
// the surface, and half anywhere.
static void make_questions(const query_scene *scene, way kind, float size, question *questions,
                           uint32_t count) {
    gr_random random = {1};
    gr_vec3 spot = {0};
    for (uint32_t i = 0; i < count; i++) {
        gr_physics_ray ray = long_ray(&random, scene, kind == DOWN_RAY);
        if (kind == SHORT_RAY) {
            spot = i % WHEELS == 0 ? surface_point(&random, scene) : spot;
            gr_vec3 offset = gr_mul(gr_random_point(&random, 3.0f), gr_v3(1.0f, 0.0f, 1.0f));
            ray = (gr_physics_ray){gr_add_scaled(spot, gr_add(offset, gr_v3(0.0f, 0.6f, 0.0f)), size),
                                   gr_scale(gr_v3(0.05f, -1.2f, 0.03f), size)};
        } else if (kind == OVERLAP) {
            spot = i % 2 ? surface_point(&random, scene) : point_within(&random, scene->bounds);
            ray.origin = gr_add(spot, gr_random_point(&random, 2.0f * size));
        }
        questions[i] = (question){ray, {ray.origin, gr_random_rotation(&random)}};
    }
}

static gr_shape shape_of(gr_shape_type type, float size) {
    if (type == GR_SHAPE_CAPSULE) {
        gr_vec3 end = {0.0f, 0.7f * size, 0.0f};
        return (gr_shape){.type = type, .capsule = {gr_neg(end), end, 0.5f * size}};
    }
    return type == GR_SHAPE_BOX ? box_shape(gr_scale(gr_v3(1.0f, 0.6f, 0.8f), size)) : sphere_shape(size);
}

// The race

static double answer(const entrant *e, way kind, const question *questions, uint32_t count, float *answers) {
    double start = cpu_seconds();
    for (uint32_t i = 0; i < count; i++) {
        const question *q = &questions[i];
        answers[i] = kind == OVERLAP ? (float)e->peer->overlap(e->world, &q->at)
                     : kind == CAST  ? e->peer->cast_shape(e->world, &q->at, &q->ray.translation)
                                     : e->peer->cast_ray(e->world, &q->ray);
    }
    return cpu_seconds() - start;
}

static void race(const query_scene *scene, const struct row *row, float size) {
    static question questions[RAYS];
    static float answers[MAX_PEERS][RAYS];
    uint32_t count = row->way >= CAST ? SHAPES : RAYS;
    gr_shape shape = shape_of(row->shape, size);
    double seconds[MAX_PEERS] = {0};
    make_questions(scene, row->way, size, questions, count);
    for (int round = 0; round < ROUNDS; round++) {
        for (uint32_t i = 0; i < entrant_count; i++) {
            const entrant *e = &entrants[i];
            if (e->world && (row->way < CAST || e->peer->hold)) {
                if (row->way >= CAST) {
                    e->peer->hold(e->world, &shape);
                }
                double taken = answer(e, row->way, questions, count, answers[i]);
                seconds[i] = round == 0 ? taken : fmin(taken, seconds[i]);
            }
        }
    }
    printf("  %-17s %7.0f", row->name, 1e9 * seconds[0] / count);
    for (uint32_t i = 1; i < entrant_count; i++) {
        uint32_t differences = 0;
        for (uint32_t q = 0; q < count; q++) {
            differences += fabsf(answers[i][q] - answers[0][q]) > 0.002f;
        }
        printf(seconds[i] > 0.0 ? " %9.2f (%4.1f%%)" : "                  ", seconds[i] / seconds[0],
               100.0 * differences / count);
    }
    printf("\n");
}

static void enter_scene(const query_scene *scene) {
    printf("%s: built in", scene->name);
    for (entrant *e = entrants; e < entrants + entrant_count; e++) {
        double start = cpu_seconds();
        e->world = e->peer->create(scene);
        if (e->world) {
            printf(" %.0f ms (%s)", 1e3 * (cpu_seconds() - start), e->peer->name);
        }
    }
    const own_world *own = entrants[0].world;
    const gr_baked *mesh = own ? own->mesh : NULL;
    if (mesh) {
        const gr_mesh_tree *tree = gr_baked_shape(mesh).mesh;
        size_t bytes = tree->vertex_count * sizeof *tree->vertices + tree->node_count * sizeof *tree->nodes +
                       tree->triangle_count * (sizeof *tree->triangles + sizeof *tree->bends);
        printf("; %u triangles in %.2f MB", tree->triangle_count, 1e-6 * (double)bytes);
    }
    printf("\n");
}

static void race_scene(const query_scene *scene, float factor, const char *only) {
    for (const struct row *row = rows; row < rows + GR_COUNT(rows); row++) {
        char title[256];
        snprintf(title, sizeof title, "%s, %s", scene->name, row->name);
        if (strstr(title, only)) {
            if (!entrants[0].world) {
                enter_scene(scene);
            }
            race(scene, row, factor * scene->size);
        }
    }
    for (entrant *e = entrants; e < entrants + entrant_count; e++) {
        if (e->world) {
            e->peer->destroy(e->world);
        }
        e->world = NULL;
    }
}

int main(int argc, char **argv) {
    static const query_peer own = {"grouser", create, cast_ray, hold, cast_shape, overlap, destroy};
    entrants[0].peer = &own;
    float factor = 1.0f;
    const char *only = "";
    int first = 1;
    for (; first + 1 < argc && argv[first][0] == '-'; first += 2) {
        only = strcmp(argv[first], "--only") == 0 ? argv[first + 1] : only;
        factor = strcmp(argv[first], "--size") == 0 ? strtof(argv[first + 1], NULL) : factor;
    }
    printf("best of %d; each peer's time over grouser's, and the share of its answers that differ\n", ROUNDS);
    printf("%19s %7s", "", "ns");
    for (uint32_t i = 1; i < entrant_count; i++) {
        printf(" %17s", entrants[i].peer->name);
    }
    printf("\n");

    gr_arena *arena = gr_arena_create(NULL);
    query_scene scene;
    for (uint32_t i = 0; make_query_scene(arena, i, &scene); i++) {
        race_scene(&scene, factor, only);
    }
    for (int i = first; i < argc; i++) {
        scene = load_query_scene(arena, argv[i]);
        race_scene(&scene, factor, only);
    }
    printf("target: at least 1 against Box3D and Jolt on every row; the small terrain in at most 3 MB\n");
    gr_arena_destroy(arena);
    return 0;
}
