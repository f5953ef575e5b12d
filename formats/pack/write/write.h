// Writing packs: one for each compiled model, and then one that links those with scenes.
#pragma once

#include <grouser/pack.h>

#include "compile/files.h"

// One model's pack, compressed, in `arena`. Meshes keep their triangles, in an order of the codec's own.
// Their values are kept exactly if they have been through gr_snap_model.
gr_bytes gr_write_model_pack(gr_arena *arena, const gr_model *model);

// Makes model `index` in an arena that is dropped once it is written. False leaves it out.
typedef bool gr_model_maker(void *user, gr_arena *arena, uint32_t index, gr_model *model);

// The same for several models, of which one at a time is in memory. What they share is stored once.
gr_bytes gr_write_models_pack(gr_arena *arena, uint32_t count, gr_model_maker *make, void *user);

typedef struct gr_linked_model {
    const char *name;    // in the new pack
    gr_pack *pack;       // open
    uint32_t index;      // among that pack's models
    bool drop_mesh_tree; // nothing uses its static_collider, which becomes GR_SHAPE_NONE if it is a mesh
} gr_linked_model;

typedef struct gr_pack_contents {
    const gr_linked_model *models; // in the order that the scenes count them
    const gr_scene *scenes;
    uint32_t model_count, scene_count;
    bool uncompressed; // so that it can be used in place
} gr_pack_contents;

// A pack of models and any number of scenes, in `arena`. The models' sections are copied as they are stored,
// unless one pack is compressed and the other is not. Equal sections are stored once.
// Fails only if a model's pack is damaged.
gr_status gr_link_pack(gr_arena *arena, const gr_pack_contents *contents, gr_bytes *pack, gr_error *error);

// Opens a pack that closes with `arena`, and allocates as it does.
gr_status gr_open_pack_in(gr_arena *arena, gr_bytes bytes, gr_pack **pack, gr_error *error);
gr_status gr_open_pack_as(gr_arena *arena, gr_bytes bytes, gr_pack_def def, gr_pack **pack, gr_error *error);
