// Reads a model file. Settings that are accepted are applied to a crate, and the pack that results must load.
#include "compile/compile.h"
#include "formats/import/import.h"
#include "formats/model_file/model_file.h"
#include "formats/pack/write/write.h"
#include "tests/fuzz/yaml_input.h"

static void compile(gr_reader *reader, gr_model_settings *settings) {
    gr_model model;
    gr_pack *pack;
    gr_error error;
    // The readers of models have fuzzers of their own.
    settings->source = FUZZ_FILES "/crate.obj";
    for (uint32_t i = 0; i < settings->lods.count; i++) {
        settings->lods.items[i].source = settings->lods.items[i].source ? settings->source : NULL;
    }
    if (gr_compile_model(reader->arena, reader->files, &gr_all_decoders, settings, &model,
                         reader->diagnostics)) {
        bool loads = gr_open_pack_in(reader->arena, gr_write_model_pack(reader->arena, &model), &pack,
                                     &error) == GR_OK &&
                     gr_pack_verify(pack, &error) == GR_OK;
        fuzz_require_that(loads, error.message);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    gr_arena *arena = gr_arena_create(NULL);
    gr_reader reader = fuzz_reader(arena);
    const gr_yaml *root = gr_parse_yaml(arena, FUZZ_PATH, fuzz_text(arena, data, size), reader.diagnostics);
    gr_model_settings settings;
    if (root && gr_read_model_settings(&reader, root, "input", &settings)) {
        compile(&reader, &settings);
    } else {
        fuzz_require(reader.diagnostics->errors > 0);
    }
    gr_arena_destroy(arena);
    return 0;
}
