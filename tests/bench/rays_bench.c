// Closest-hit rays at a terrain of 131,072 triangles, through each library's public call, on one thread.
#include "tests/bench/ray_peer.h"
#include "tests/support/shapes.h"

#include <grouser/bake.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { RAYS = 100000, ROUNDS = 5, MAX_PEERS = 8 };
enum { DOWN, SLANTED, SHORT, KINDS };

typedef struct entrant {
    const ray_peer *peer;
    void *scene;
    double build_seconds, seconds[KINDS];
    uint32_t disagreements;
} entrant;

static entrant entrants[MAX_PEERS];
static uint32_t entrant_count = 1;

void add_ray_peer(const ray_peer *peer) { entrants[entrant_count++].peer = peer; }

typedef struct own_scene {
    gr_baked *terrain;
    gr_physics *physics;
} own_scene;

static void *create(const gr_vec3 *vertices, uint32_t vertex_count, const uint32_t *indices,
                    uint32_t triangle_count) {
    static own_scene scene;
    gr_error error;
    gr_status status =
        gr_bake_mesh(vertices, vertex_count, indices, triangle_count, NULL, &scene.terrain, &error);
    if (status == GR_OK && (status = gr_physics_create(NULL, &scene.physics, &error)) == GR_OK) {
        gr_body_def def = gr_default_body_def();
        def.shape = gr_baked_shape(scene.terrain);
        status = gr_body_create(scene.physics, &def, gr_transform_identity(), &(gr_body_id){0}, &error);
    }
    if (status != GR_OK) {
        fprintf(stderr, "%s\n", error.message);
        exit(1);
    }
    return &scene;
}

static float cast(void *scene, const gr_physics_ray *ray) {
    gr_body_hit hit;
    return gr_physics_cast_ray(((own_scene *)scene)->physics, *ray, NULL, &hit) ? hit.fraction : 1.0f;
}

static void destroy(void *scene) {
    gr_physics_destroy(((own_scene *)scene)->physics);
    gr_baked_destroy(((own_scene *)scene)->terrain);
}

static double cpu_seconds(void) { return (double)clock() / CLOCKS_PER_SEC; }

static float terrain_height(float x, float z) {
    return 2.0f * gr_sin(0.05f * x) * gr_cos(0.04f * z) + 0.3f * gr_sin(0.4f * x + 0.3f * z);
}

// Short rays come as a vehicle's do: eighteen at a time, close together and close to the ground.
static void make_rays(int kind, gr_physics_ray *rays) {
    gr_random random = {1};
    for (uint32_t i = 0; i < RAYS; i++) {
        gr_vec3 from = gr_random_point(&random, 250.0f);
        gr_vec3 to = kind == SLANTED ? gr_random_point(&random, 250.0f) : from;
        rays[i] = (gr_physics_ray){{from.x, 20.0f, from.z}, {to.x - from.x, -30.0f, to.z - from.z}};
        if (kind == SHORT) {
            from = gr_add(rays[i - i % 18].origin, gr_random_point(&random, 3.0f));
            rays[i] = (gr_physics_ray){{from.x, terrain_height(from.x, from.z) + 0.6f, from.z},
                                       {0.05f, -1.0f, 0.03f}};
        }
    }
}

static void race(int kind) {
    static gr_physics_ray rays[RAYS];
    static float own[RAYS];
    static float others[RAYS];
    make_rays(kind, rays);
    for (int round = 0; round < ROUNDS; round++) {
        for (entrant *e = entrants; e < entrants + entrant_count; e++) {
            float *fractions = e == entrants ? own : others;
            double start = cpu_seconds();
            for (uint32_t i = 0; i < RAYS; i++) {
                fractions[i] = e->peer->cast(e->scene, &rays[i]);
            }
            e->seconds[kind] = fmin(cpu_seconds() - start, round == 0 ? DBL_MAX : e->seconds[kind]);
            for (uint32_t i = 0; i < RAYS && round == 0; i++) {
                e->disagreements += fabsf(fractions[i] - own[i]) > 0.002f;
            }
        }
    }
}

static void report(void) {
    printf("million rays a second, best of %d; in brackets, grouser's speed over the peer's\n", ROUNDS);
    printf("%-8s %14s %14s %14s %9s %s\n", "", "down", "slanted", "short", "build ms", "hits that differ");
    for (const entrant *e = entrants; e < entrants + entrant_count; e++) {
        printf("%-8s", e->peer->name);
        for (int kind = 0; kind < KINDS; kind++) {
            printf(" %6.2f (%5.2f)", 1e-6 * RAYS / e->seconds[kind],
                   e->seconds[kind] / entrants[0].seconds[kind]);
        }
        printf(" %9.0f %u\n", 1e3 * e->build_seconds, e->disagreements);
    }
    const gr_mesh_tree *tree = gr_baked_shape(((own_scene *)entrants[0].scene)->terrain).mesh;
    size_t bytes = tree->vertex_count * sizeof *tree->vertices + tree->node_count * sizeof *tree->nodes +
                   tree->triangle_count * (sizeof *tree->triangles + sizeof *tree->bends);
    printf("tree: %.2f MB, and %.2f MB of optional tags\n", 1e-6 * (double)bytes,
           1e-6 * (double)(tree->triangle_count * sizeof *tree->tags));
    printf("target: 1.2 times Jolt's speed, from a tree of at most 3 MB\n");
}

int main(void) {
    static const ray_peer own = {"grouser", create, cast, destroy};
    entrants[0].peer = &own;
    gr_arena *arena = gr_arena_create(NULL);
    grid_mesh grid = make_grid(arena, 256, 2.0f, terrain_height);
    for (entrant *e = entrants; e < entrants + entrant_count; e++) {
        double start = cpu_seconds();
        e->scene = e->peer->create(grid.vertices, grid.vertex_count, grid.indices, grid.triangle_count);
        e->build_seconds = cpu_seconds() - start;
    }
    for (int kind = 0; kind < KINDS; kind++) {
        race(kind);
    }
    report();
    for (entrant *e = entrants; e < entrants + entrant_count; e++) {
        e->peer->destroy(e->scene);
    }
    gr_arena_destroy(arena);
    return 0;
}
