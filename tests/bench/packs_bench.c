// Stored geometry beside gltfpack's and Draco's, and the time to decode it beside Assimp's to import it.
// Needs GROUSER_SHARED, and gltfpack and draco_encoder on the PATH. The peers read Assimp's OBJ export.
#include "cli/os/os.h"
#include "compile/compile.h"
#include "compile/path.h"
#include "formats/import/import.h"
#include "formats/pack/write/write.h"
#include "tests/bench/bench.h"

#include <assimp/cexport.h>
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <zstd.h>

enum { TURNS = 20, DECODES_A_TURN = 10 };

static const char *const models[] = {"opera-d37-bulldozer/d37pxi24-body.dae",
                                     "opera-zx120-excavator/zx120-crawler.dae",
                                     "subt-hd2-robot/meshes/hd2.dae"};

typedef struct figures {
    double ours, gltfpack, draco; // kB
    double decoding, importing;   // ms
} figures;

static double milliseconds(void) { return 1e3 * cpu_seconds(); }

static void require(bool condition, const char *what) {
    if (!condition) {
        fprintf(stderr, "packs_bench: could not %s\n", what);
        exit(1);
    }
}

// Runs a peer, and takes the file that it wrote.
static gr_bytes run_peer(gr_arena *arena, const char *command, const char *output) {
    require(system(command) == 0, command);
    gr_bytes bytes;
    require(gr_read_file(&(gr_files){.arena = arena, .disk = &cli_disk}, output, arena, &bytes, NULL) ==
                GR_OK,
            "read a peer's output");
    remove(output);
    return bytes;
}

static void measure_peers(gr_arena *arena, const char *path, figures *f) {
    const struct aiScene *scene = aiImportFile(path, aiProcess_Triangulate);
    require(scene && aiExportScene(scene, "obj", "peer.obj", 0) == aiReturn_SUCCESS, "export an OBJ");
    aiReleaseImport(scene);
    gr_bytes glb = run_peer(arena, "gltfpack -cc -i peer.obj -o peer.glb", "peer.glb");
    size_t room = ZSTD_compressBound(glb.size);
    f->gltfpack = (double)ZSTD_compress(gr_new(arena, uint8_t, room), room, glb.data, glb.size, 19) / 1e3;
    const char *draco = "draco_encoder -cl 10 -qp 14 -qn 8 -qt 12 -i peer.obj -o peer.drc >/dev/null";
    f->draco = (double)run_peer(arena, draco, "peer.drc").size / 1e3;
    remove("peer.obj");
    remove("peer.mtl");
}

static void time_import(const char *path, figures *f) {
    double start = milliseconds();
    const struct aiScene *scene = aiImportFile(path, aiProcess_Triangulate);
    f->importing = fmin(f->importing, milliseconds() - start);
    require(scene, "import a model");
    aiReleaseImport(scene);
}

// Importing and decoding take turns, so that both meet the machine's changes of speed.
static void measure_ours(gr_arena *arena, const char *path, figures *f) {
    gr_model_settings settings = gr_default_model_settings(arena, path);
    gr_model model;
    require(gr_compile_model(arena, &(gr_files){.arena = arena, .disk = &cli_disk}, &gr_all_decoders,
                             &settings, &model, &(gr_diagnostics){.arena = arena}),
            "compile a model");
    gr_bytes bytes = gr_write_model_pack(arena, &model);
    f->decoding = f->importing = DBL_MAX;
    for (int run = 0; run < TURNS * DECODES_A_TURN; run++) {
        if (run % DECODES_A_TURN == 0) {
            time_import(path, f);
        }
        double start = milliseconds();
        gr_pack *pack = NULL;
        gr_assets assets;
        gr_pack_sizes sizes;
        require(gr_pack_open(bytes.data, bytes.size, NULL, &pack, NULL) == GR_OK &&
                    gr_pack_load(pack, GR_LOAD_GEOMETRY, &assets, NULL) == GR_OK,
                "load a pack");
        f->decoding = fmin(f->decoding, milliseconds() - start);
        require(gr_pack_measure(pack, NULL, &sizes, NULL) == GR_OK, "measure a pack");
        f->ours = (double)sizes.geometry / 1e3;
        gr_pack_close(pack);
    }
}

static void print_row(const char *name, figures f) {
    printf("%-18s %7.1f %9.1f %5.2f %7.1f %5.2f %10.2f %7.1f %5.1fx\n", name, f.ours, f.gltfpack,
           f.ours / f.gltfpack, f.draco, f.ours / f.draco, f.decoding, f.importing, f.importing / f.decoding);
}

int main(void) {
    const char *shared = getenv("GROUSER_SHARED");
    char *folder = shared ? realpath(shared, NULL) : NULL;
    char scratch[] = "/tmp/packs_bench.XXXXXX";
    require(folder, "find the folder that GROUSER_SHARED names");
    require(mkdtemp(scratch) && chdir(scratch) == 0, "make a folder to work in");
    gr_arena *arena = gr_arena_create(NULL);
    figures sum = {0};
    printf("%-18s %7s %9s %5s %7s %5s %10s %7s\n", "", "kB", "gltfpack", "ratio", "Draco", "ratio",
           "decode ms", "Assimp");
    for (size_t i = 0; i < GR_COUNT(models); i++) {
        const char *path = gr_arena_format(arena, "%s/models/%s", folder, models[i]);
        figures f;
        measure_peers(arena, path, &f);
        measure_ours(arena, path, &f);
        print_row(gr_path_name(path), f);
        sum = (figures){sum.ours + f.ours, sum.gltfpack + f.gltfpack, sum.draco + f.draco,
                        sum.decoding + f.decoding, sum.importing + f.importing};
    }
    print_row("in all", sum);
    printf("targets: at most 0.8 of gltfpack -cc and zstd -19, aiming for Draco; 20 times faster than Assimp "
           "in all\n");
    gr_arena_destroy(arena);
    rmdir(scratch);
    free(folder);
    return 0;
}
