// The least that an engine does: it opens a pack, runs its scene for five seconds, and reads where things
// are.
#include <grouser/pack.h>
#include <grouser/world.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

// grouser opens no files: the bytes may come from an archive, the network or a mapping.
static void *read_file(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    if (!file) {
        return NULL;
    }
    long length = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    void *bytes = length >= 0 && fseek(file, 0, SEEK_SET) == 0 ? malloc((size_t)length + 1) : NULL;
    *size = bytes ? fread(bytes, 1, (size_t)length, file) : 0;
    fclose(file);
    return bytes;
}

static void draw(const gr_world *world) {
    for (gr_entity entity = gr_no_entity(); gr_world_next(world, &entity);) {
        gr_vec3 at = gr_entity_transform(world, entity, 1.0f).position;
        printf("%-12s %8.3f %8.3f %8.3f\n", gr_entity_name(world, entity), (double)at.x, (double)at.y,
               (double)at.z);
    }
}

static gr_status play(const gr_assets *assets, gr_error *error) {
    gr_world_def def = gr_default_world_def();
    gr_world *world = NULL;
    gr_status status = gr_world_create(&def, &world, error);
    if (status == GR_OK) {
        status = gr_world_start(world, assets, &assets->scenes[0], error);
    }
    for (int step = 0; step < 300 && status == GR_OK; step++) {
        status = gr_world_step(world, 1.0f / 60.0f, error);
    }
    uint64_t hash = 0;
    if (status == GR_OK && (status = gr_world_hash(world, &hash, error)) == GR_OK) {
        draw(world);
        printf("hash %016" PRIx64 "\n", hash);
    }
    gr_world_destroy(world);
    return status;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: engine SCENE.gpack\n", stderr);
        return 2;
    }
    size_t size = 0;
    void *bytes = read_file(argv[1], &size);
    if (!bytes) {
        perror(argv[1]);
        return 1;
    }
    gr_error error;
    gr_pack *pack = NULL;
    gr_assets assets;
    bool ok = gr_pack_open(bytes, size, NULL, &pack, &error) == GR_OK &&
              gr_pack_load_scene(pack, NULL, GR_LOAD_COLLISION, &assets, &error) == GR_OK &&
              play(&assets, &error) == GR_OK;
    if (!ok) {
        fprintf(stderr, "%s: %s\n", argv[1], error.message);
    }
    gr_pack_close(pack);
    free(bytes);
    return ok ? 0 : 1;
}
