#include "tests/support/compiled_scene.h"

#include <grouser/effects.h>

#include "cli/os/os.h"
#include "compile/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static void require(bool condition, const char *what) {
    if (!condition) {
        fprintf(stderr, "compile_scene: %s\n", what);
        abort();
    }
}

const char *samples_folder(gr_arena *arena) {
    return gr_arena_format(arena, "%s/samples", GROUSER_BUILD_DIR);
}

static void build(const char *source, const char *pack) {
    pid_t child = fork();
    if (child == 0) {
        freopen("/dev/null", "w", stdout);
        execl(GROUSER_BUILD_DIR "/grouser", "grouser", "build", source, "-o", pack, "--cache",
              GROUSER_BUILD_DIR "/test-cache", (char *)NULL);
        _exit(1);
    }
    int status = 1;
    require(waitpid(child, &status, 0) == child && status == 0, "the build failed");
}

static void close_pack(void *pack) { gr_pack_close(pack); }

const gr_assets *compile_scene_with(gr_arena *arena, const char *text, uint32_t sections) {
    const char *source = gr_arena_format(arena, GROUSER_BUILD_DIR "/scene-%d.yaml", (int)getpid());
    const char *built = gr_arena_format(arena, GROUSER_BUILD_DIR "/scene-%d.gpack", (int)getpid());
    FILE *file = fopen(source, "w");
    require(file && fputs(text, file) >= 0 && fclose(file) == 0, "cannot write the scene");
    build(source, built);

    gr_error error;
    gr_bytes bytes;
    gr_pack *pack = NULL;
    gr_assets *assets = gr_new(arena, gr_assets, 1);
    gr_status status =
        gr_read_file(&(gr_files){.arena = arena, .disk = &cli_disk}, built, arena, &bytes, &error);
    remove(source);
    remove(built);
    gr_pack_def def = gr_default_pack_def();
    def.effects = gr_effects_records();
    require(status == GR_OK && gr_pack_open(bytes.data, bytes.size, &def, &pack, &error) == GR_OK,
            error.message);
    gr_arena_defer(arena, close_pack, pack);
    require(gr_pack_load(pack, sections, assets, &error) == GR_OK, error.message);
    require(!(sections & WITH_EXACT) || gr_pack_load_exact(pack, &error) == GR_OK, error.message);
    return assets;
}

const gr_assets *compile_scene(gr_arena *arena, const char *text) {
    return compile_scene_with(arena, text, GR_LOAD_COLLISION);
}

const gr_assets *compile_busy_scene(gr_arena *arena) {
    return compile_scene(
        arena, gr_arena_format(arena, "include: ['%s/level/kit.yaml', '%s/tests/script/busy/busy.yaml']",
                               samples_folder(arena), GROUSER_SOURCE_DIR));
}
