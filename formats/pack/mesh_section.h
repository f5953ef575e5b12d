// A mesh's section, whether coded or plain. In each of these, the mesh's counts say what the section must
// hold.
#pragma once

#include "formats/pack/container.h"

// Checks the section's tag, and that it is not too short for the counts.
gr_status gr_expect_mesh_section(const gr_pack *pack, int32_t index, const gr_mesh *mesh, gr_error *error);

// Writes to those arrays that are not NULL.
gr_status gr_decode_mesh_section(const gr_pack *pack, gr_section_use use, const gr_mesh *into,
                                 gr_error *error);

// Points the mesh at arrays that last as long as the pack. Needs the arena's guard.
gr_status gr_load_mesh(gr_pack *pack, gr_section_use use, gr_mesh *mesh, gr_error *error);

// Decodes it only to see that it can be done.
gr_status gr_try_mesh(gr_pack *pack, gr_section_use use, const gr_mesh *mesh, gr_error *error);

// Its GR_MESH_* bits, by which arrays it has.
uint32_t gr_attributes_of(const gr_mesh *mesh);
