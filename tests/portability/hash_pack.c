// Runs the uncompressed pack on stdin for 150 steps on three threads, and prints the world's hash.
#include <grouser/pack.h>
#include <grouser/world.h>

#include "cli/os/os.h"

#include <inttypes.h>
#include <stdio.h>

int main(void) {
    static _Alignas(64) char bytes[1 << 24];
    size_t size = fread(bytes, 1, sizeof bytes, stdin);
    gr_world_def def = gr_default_world_def();
    def.tasks = cli_start_threads(3);

    gr_error error;
    gr_pack *pack = NULL;
    gr_assets assets;
    gr_world *world = NULL;
    uint64_t hash = 0;
    bool ok = gr_pack_open(bytes, size, NULL, &pack, &error) == GR_OK &&
              gr_pack_load_scene(pack, NULL, GR_LOAD_COLLISION, &assets, &error) == GR_OK &&
              gr_world_create(&def, &world, &error) == GR_OK &&
              gr_world_start(world, &assets, assets.scenes, &error) == GR_OK;
    for (int step = 0; ok && step < 150; step++) {
        ok = gr_world_step(world, 1.0f / 60.0f, &error) == GR_OK;
    }
    if (ok && gr_world_hash(world, &hash, &error) == GR_OK) {
        printf("%016" PRIx64 "\n", hash);
    } else {
        puts(error.message);
    }
    gr_world_destroy(world);
    gr_pack_close(pack);
    cli_stop_threads(&def.tasks);
    return 0;
}
