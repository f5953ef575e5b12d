// Gathers sections, each only once, and lays them out as a pack.
#pragma once

#include "base/name_map.h"
#include "base/text.h"
#include "compile/files.h"
#include "formats/pack/mesh_codec.h"
#include "formats/pack/record_reader.h"
#include "formats/pack/records.h"

typedef struct gr_built_section {
    gr_table_row row; // but for its offset and checksum
    const uint8_t *stored;
} gr_built_section;

typedef struct gr_pack_builder {
    gr_arena *arena;
    bool uncompressed;
    GR_ARRAY(gr_built_section) sections; // the first is the directory's
    gr_name_map digests;                 // of sections as stored
    gr_name_map unpacked_digests;        // which spare compressing the same bytes twice
    void *compressor;
} gr_pack_builder;

gr_pack_builder gr_start_pack(gr_arena *arena, bool uncompressed);

// Compresses a section made of several runs of bytes, and returns its index. Each run of some length gets
// entropy tables of its own.
int32_t gr_add_section(gr_pack_builder *builder, uint32_t tag, const gr_view *runs, uint32_t run_count);

// Adds a section of another pack. Its bytes must last until the pack is finished.
int32_t gr_add_stored_section(gr_pack_builder *builder, const gr_table_row *row, const uint8_t *stored);

gr_bytes gr_finish_pack(gr_pack_builder *builder, const gr_pack_directory *directory, gr_arena *arena);

// record_writer.c

typedef GR_ARRAY(const gr_shape *) gr_surfaces;

// One section's bytes, in `arena`. Adds the mesh trees and heightfields that it meets to `surfaces`.
// A NULL text is written as an empty one.
gr_text gr_write_record(gr_arena *arena, const gr_record *record, const void *object, gr_surfaces *surfaces);

// One after another, they are a section.
typedef GR_ARRAY(gr_view) gr_runs;

// block_encode.c

// Of a texture in BC1, BC3 or BC5. Nothing is lost.
gr_runs gr_split_blocks(gr_arena *arena, const gr_texture *texture);

// mesh_encode.c

typedef struct gr_coded_mesh {
    gr_runs runs;
    uint32_t vertex_count; // after welding
    uint32_t *origins;     // for each vertex as stored, one of the mesh's
} gr_coded_mesh;

// Keeps positions, UVs and colours exactly, and rounds normals and tangents as gr_snap_model does.
gr_coded_mesh gr_encode_mesh(gr_arena *arena, const gr_mesh *mesh);

// Its two steps. The first orders the vertices and codes the triangles. The second adds an attribute of the
// mesh, in that order; or with no `origins`, so many items as they come.
void gr_encode_triangles(gr_arena *arena, const gr_mesh *mesh, gr_coded_mesh *coded);
void gr_encode_attribute(gr_arena *arena, const gr_vertex_attribute *attribute, const void *items,
                         const uint32_t *origins, uint32_t count, gr_runs *runs);

// mesh_derive.c

// Codes a mesh by reference to the vertices of `base`, which are in the order that they are stored. It has no
// runs if the base lacks what it needs.
gr_coded_mesh gr_encode_derived_mesh(gr_arena *arena, const gr_mesh *mesh, const gr_mesh *base);
