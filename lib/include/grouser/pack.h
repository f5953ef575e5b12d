// Reading packs. The format is specified in grouser-pack(5).
//
// A pack may come from a stranger: each section is checked against its checksum and validated before its
// first use. What is loaded belongs to the pack, is read-only and lasts until the pack is closed. Loading
// the same thing again costs nothing, and asking for more of it fills in the same structs.
// One thread at a time may load. While none does, any number may decode, if the allocator allows it.
#ifndef GROUSER_PACK_H
#define GROUSER_PACK_H

#include <grouser/scene.h>

// The version of the format that this library writes, and the newest that it reads.
#define GR_PACK_VERSION 1

GR_BEGIN_DECLS

typedef struct gr_pack gr_pack;

typedef struct gr_pack_def {
    gr_allocator allocator;
    uint64_t max_memory;              // bytes that the open pack may hold at once
    uint64_t max_unpacked;            // bytes that all its sections together may unpack to
    bool prefer_astc;                 // of a texture that is stored as both, load its ASTC and not its BC
    const gr_effect_records *effects; // gr_effects_records(), or NULL to leave effects out
} gr_pack_def;

static inline gr_pack_def gr_default_pack_def(void) {
    gr_pack_def def = {{NULL, NULL, NULL}, (uint64_t)4 << 30, (uint64_t)16 << 30, false, NULL};
    return def;
}

// The bulky data to load. Hierarchy, bounds, convex colliders, materials, rigs and entities always come,
// and so do the counts and sizes of meshes and textures.
enum {
    GR_LOAD_COLLISION = 1, // mesh trees and heightfields; without it, such shapes are GR_SHAPE_NONE
    GR_LOAD_GEOMETRY = 2,  // without it, the arrays of each gr_mesh are NULL
    GR_LOAD_TEXTURES = 4,  // without it, the data of each gr_texture is NULL
    GR_LOAD_SOUNDS = 8,    // without it, the samples of each gr_waveform are NULL
    GR_LOAD_ALL = 15,
};

// Bytes as stored. What several models share counts once.
typedef struct gr_pack_sizes {
    uint64_t total;
    uint64_t geometry;  // vertices and indices of the nearest level of detail
    uint64_t lods;      // and of the other levels
    uint64_t collision; // hulls, colliders, mesh trees and heightfields
    uint64_t textures;
    uint64_t models; // hierarchies, materials and rigs
    uint64_t scenes; // entities, data and scripts
    uint64_t sounds;
} gr_pack_sizes;

// Reads only the header and the directory. `data` is not copied and must outlive the pack. If it is aligned
// to 64 bytes, as a mapped file is, uncompressed sections are used where they lie.
GR_API gr_status gr_pack_open(const void *data, size_t size, const gr_pack_def *def, gr_pack **pack,
                              gr_error *error);
GR_API void gr_pack_close(gr_pack *pack);

// Checks every byte and validates every section. It leaves loaded what GR_LOAD_COLLISION loads.
GR_API gr_status gr_pack_verify(gr_pack *pack, gr_error *error);

// Every model and scene. `sections` is a set of GR_LOAD_* bits.
GR_API gr_status gr_pack_load(gr_pack *pack, uint32_t sections, gr_assets *assets, gr_error *error);

// One scene, and every model, since a scene may spawn any. A NULL name means the first.
GR_API gr_status gr_pack_load_scene(gr_pack *pack, const char *name, uint32_t sections, gr_assets *assets,
                                    gr_error *error);

// Builds what exact rays meet, for each model that has been loaded, with any sections or none.
GR_API gr_status gr_pack_load_exact(gr_pack *pack, gr_error *error);

// One model. A NULL name means the first.
GR_API gr_status gr_pack_load_model(gr_pack *pack, const char *name, uint32_t sections,
                                    const gr_model **model, gr_error *error);

// NULL past the last.
GR_API const char *gr_pack_model_name(const gr_pack *pack, uint32_t index);
GR_API const char *gr_pack_scene_name(const gr_pack *pack, uint32_t index);

// The GR_MESH_* bits of a mesh of a model that came from this pack, whether or not its arrays are loaded.
GR_API uint32_t gr_pack_mesh_attributes(const gr_pack *pack, const gr_mesh *mesh);

// Decodes such a mesh into the caller's arrays, and keeps nothing. Each array of `into` that is not NULL
// needs room for the mesh's vertex_count items, or 3 * triangle_count indices. Arrays for attributes that
// the mesh lacks are left as they are.
GR_API gr_status gr_pack_decode_mesh(const gr_pack *pack, const gr_mesh *mesh, const gr_mesh *into,
                                     gr_error *error);

// The same for a texture of a model or scene, or its twin. `into` needs room for the texture's `size` bytes.
GR_API gr_status gr_pack_decode_texture(const gr_pack *pack, const gr_texture *texture, void *into,
                                        gr_error *error);

// Where the bytes go: those of the model of that name, or with NULL, of the whole pack.
GR_API gr_status gr_pack_measure(gr_pack *pack, const char *model, gr_pack_sizes *sizes, gr_error *error);

GR_END_DECLS

#endif
