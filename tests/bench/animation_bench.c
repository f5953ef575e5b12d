// animation_bench MODEL CLIP
// What a crowd of one animated model costs to step and to skin: playing nearby, far off, holding still and at
// rest. Each has its own time in the clip. The model's path must be absolute.
#include <grouser/animation.h>

#include "base/random.h"
#include "tests/bench/bench.h"
#include "tests/support/compiled_scene.h"

#include <stdio.h>
#include <stdlib.h>

enum { CROWD = 1000, FRAMES = 120 };

typedef struct state {
    const char *name;
    bool plays, far;
    float speed;
    double target; // at most this share of the first's cost
} state;

static const state states[] = {{"playing, near", true, false, 1.0f, 1.0},
                               {"playing, far", true, true, 1.0f, 0.2},
                               {"holding a pose", true, false, 0.0f, 0.2},
                               {"at rest", false, false, 0.0f, 0.02}};

static gr_world *make_crowd(const gr_assets *assets, const char *clip, const state *how, gr_entity *crowd) {
    gr_world *world = NULL;
    gr_error error;
    require_ok(gr_world_create(NULL, &world, &error), &error);
    require_ok(gr_animation_attach(world, &error), &error);
    require_ok(gr_world_start(world, assets, assets->scenes, &error), &error);
    gr_spawn_def def = gr_default_spawn_def();
    def.what = "actor";
    def.motion = GR_STATIC;
    for (uint32_t i = 0; i < CROWD; i++) {
        gr_animation animation = {clip, (float)(gr_mix_bits(i) % 100000) / 1000.0f, how->speed, .loop = true};
        require_ok(gr_world_spawn(world, &def, &crowd[i], &error), &error);
        require_ok(how->plays ? gr_entity_play(world, crowd[i], &animation, &error) : GR_OK, &error);
    }
    require_ok(gr_world_set_viewer(world, gr_splat(how->far ? 1e5f : 0.0f), &error), &error);
    return world;
}

int main(int count, char **arguments) {
    if (count != 3) {
        fputs("usage: animation_bench MODEL CLIP\n", stderr);
        return 2;
    }
    gr_arena *arena = gr_arena_create(NULL);
    const gr_assets *assets = compile_scene(
        arena,
        gr_arena_format(arena, "models: {actor: {source: '%s', collider: none}}\nentities: [{model: actor}]",
                        arguments[1]));
    static gr_bone_matrix matrices[GR_MAX_BINDINGS];
    gr_entity crowd[CROWD];
    gr_error error;
    double full = 0.0;
    bool met = true;
    for (const state *how = states; how < states + GR_COUNT(states); how++) {
        gr_world *world = make_crowd(assets, arguments[2], how, crowd);
        double stepping = 0.0;
        double skinning = 0.0;
        for (int frame = 0; frame < FRAMES; frame++) {
            double start = now();
            require_ok(gr_world_step(world, 1.0f / 60, &error), &error);
            double middle = now();
            for (uint32_t i = 0; i < CROWD; i++) {
                gr_entity_skinning(world, crowd[i], 1.0f, matrices);
            }
            stepping += middle - start;
            skinning += now() - middle;
        }
        full = how == states ? stepping + skinning : full;
        met &= stepping + skinning <= how->target * full;
        printf(
            "%-15s %u bones: step %6.1f ns and matrices %7.1f ns an entity; %.3f of the first, target %g\n",
            how->name, assets->models->skeleton->bone_count, 1e9 * stepping / (CROWD * FRAMES),
            1e9 * skinning / (CROWD * FRAMES), (stepping + skinning) / full, how->target);
        gr_world_destroy(world);
    }
    gr_arena_destroy(arena);
    return !met;
}
