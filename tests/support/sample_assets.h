// Small assets in which every stored field has a value of its own.
#pragma once

#include "formats/pack/write/write.h"

// A wavy sheet of side * side cells with every attribute, and a seam down its middle. It is not snapped.
gr_mesh sample_mesh(gr_arena *arena, uint32_t side, gr_vec3 origin, float size);

// A vehicle with a compound and a mesh tree, snapped.
gr_model *sample_model(gr_arena *arena);

// Uses model 0.
gr_scene *sample_scene(gr_arena *arena);

// The model twice, as "first" and, without its mesh tree, "second"; and the scene.
gr_bytes sample_pack(gr_arena *arena, bool uncompressed);

// tests/golden/<name>.gpack.
gr_bytes golden_pack(gr_arena *arena, const char *name);

// The pack with its sections still coded, but not compressed, since changes to zstd's bytes only test zstd.
gr_bytes without_zstd(gr_arena *arena, gr_bytes bytes);

// Makes a changed pack's checksums right again, as far as its table allows.
void reseal_pack(uint8_t *data, size_t size);
