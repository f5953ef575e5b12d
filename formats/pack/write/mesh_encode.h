// The encoder for formats/pack/mesh_codec.h.
#pragma once

#include "formats/pack/record_reader.h"

typedef struct gr_coded_mesh {
    GR_ARRAY(gr_view) runs; // one after another, they are the section
    uint32_t vertex_count;  // after welding
} gr_coded_mesh;

// Keeps positions, UVs and colours exactly, and rounds normals and tangents as gr_snap_model does.
gr_coded_mesh gr_encode_mesh(gr_arena *arena, const gr_mesh *mesh);
