// Reads an OBJ file's material library.
#include "formats/obj/read.h"
#include "tests/fuzz/yaml_input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    gr_arena *arena = gr_arena_create(NULL);
    gr_diagnostics diagnostics = {.arena = arena};
    gr_model_reader reader = {
        .arena = arena, .diagnostics = &diagnostics, .source = &(gr_source){.path = "input.obj"}};
    gr_obj_libraries libraries = {.materials.arena = arena};
    gr_read_obj_library(&reader, "input.mtl", fuzz_text(arena, data, size), &libraries);
    fuzz_require(reader.failed == (diagnostics.errors > 0));
    for (uint32_t i = 0; !reader.failed && i < reader.source->materials.count; i++) {
        gr_vec4 color = reader.source->materials.items[i].values.base_color;
        fuzz_require(gr_largest(gr_v3(color.x, color.y, color.z)) <= 1.0f && color.w > 0.0f &&
                     color.w <= 1.0f);
    }
    gr_arena_destroy(arena);
    return 0;
}
