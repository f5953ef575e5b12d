// A mesh's section, whether coded, derived or plain. In each of these, the mesh's counts say what the section
// must hold.
#pragma once

#include "asset/vertex_attributes.h"
#include "formats/pack/container.h"

// One of a model's meshes, beside the others, from which it may be derived.
typedef struct gr_stored_mesh {
    const gr_section_use *uses;
    gr_mesh *meshes;
    uint32_t index;
} gr_stored_mesh;

// Checks the section's tag, that it is not too short for the counts, and that any base will serve.
gr_status gr_expect_mesh_section(const gr_pack *pack, gr_stored_mesh which, gr_error *error);

// Writes to those arrays that are not NULL. `into` must have the mesh's counts.
gr_status gr_decode_mesh_section(const gr_pack *pack, gr_stored_mesh which, const gr_mesh *into,
                                 gr_error *error);

// Points the mesh at arrays that last as long as the pack. Needs the arena's guard.
gr_status gr_load_mesh(gr_pack *pack, gr_stored_mesh which, gr_error *error);

// Decodes it only to see that it can be done.
gr_status gr_try_mesh(gr_pack *pack, gr_stored_mesh which, gr_error *error);
