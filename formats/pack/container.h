// An open pack, and the bytes of its sections. Within formats/pack, `error` is never NULL.
#pragma once

#include "formats/pack/record_reader.h"

typedef struct gr_mesh_outline {
    uint32_t vertex_count, triangle_count, attributes, base_vertex_count;
} gr_mesh_outline;

typedef struct gr_section {
    gr_table_row row;
    const uint8_t *kept;    // its unpacked bytes, once something points into them
    void *object;           // the mesh, blocks, mesh tree, heightfield or samples made from it
    int32_t base_of_object; // the section that a mesh was derived from, or GR_NONE
    bool verified;          // its mesh, texture or sound has been decoded for a trial
    union {
        gr_mesh_outline mesh;
        gr_texture_outline texture;
    } outline; // that it had then
} gr_section;

// A model's or a scene's state of loading.
typedef struct gr_entry_state {
    bool read;
    uint32_t sections; // GR_LOAD_* bits
    const gr_awaited_surface *surfaces;
} gr_entry_state;

struct gr_pack {
    gr_pack_def def;
    const uint8_t *data;
    gr_pack_header header;
    gr_section *sections;
    gr_pack_directory directory;

    gr_arena *arena;
    uint64_t memory; // that it holds
    bool over_limit; // why its last allocation failed

    gr_assets assets;
    gr_entry_state *model_states, *scene_states;
};

// Checks the header and the table, and fills in `header` and `sections`.
gr_status gr_read_table(gr_pack *pack, size_t size, gr_error *error);

// The section's bytes as stored, once they match their checksum.
gr_status gr_stored_section(const gr_pack *pack, int32_t index, gr_view *stored, gr_error *error);

// Checks that a directory's reference is to a section with that tag.
gr_status gr_expect_section(const gr_pack *pack, int32_t index, uint32_t tag, gr_error *error);

// `into` needs room for the row's `size`.
gr_status gr_unpack_section(const gr_pack *pack, int32_t index, void *into, gr_error *error);

// Unpacked and aligned bytes for a moment's use. Give them back even after a failure.
gr_status gr_borrow_section(const gr_pack *pack, int32_t index, gr_view *bytes, gr_error *error);
void gr_return_section(const gr_pack *pack, int32_t index, gr_view bytes);

// The same, but they last as long as the pack. Needs the arena's guard.
gr_status gr_keep_section(gr_pack *pack, int32_t index, gr_view *bytes, gr_error *error);

// Memory from the caller's hooks for a moment's use, aligned to 64 bytes and within the limit.
gr_status gr_borrow_memory(const gr_pack *pack, uint64_t size, void **memory, gr_error *error);
void gr_return_memory(const gr_pack *pack, const void *memory, uint64_t size);

// The same, but it lasts as long as the pack. Unlike the arena's, it is not cleared. Needs the arena's guard.
gr_status gr_keep_memory(gr_pack *pack, uint64_t size, void **memory, gr_error *error);

static inline bool gr_within_memory_limit(const gr_pack *pack, uint64_t more) {
    return more <= pack->def.max_memory - GR_MIN(pack->memory, pack->def.max_memory);
}

gr_status gr_fail_memory_limit(const gr_pack *pack, gr_error *error);

// gr_pack_load_model, by index.
gr_status gr_load_model_at(gr_pack *pack, uint32_t index, uint32_t sections, const gr_model **model,
                           gr_error *error);

// load.c

// Besides the GR_LOAD_* bits: decode and check meshes and textures, and keep nothing of them.
enum { GR_LOAD_TRIAL = 1 << 16 };

gr_status gr_load_model(gr_pack *pack, uint32_t index, uint32_t sections, gr_error *error);

gr_status gr_load_exact(gr_pack *pack, uint32_t index, gr_error *error);

// All the models must be loaded first.
gr_status gr_load_scene(gr_pack *pack, uint32_t index, uint32_t sections, gr_error *error);
