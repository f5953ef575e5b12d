// A model or a scene as one plain model, which other file formats can hold: it has one level, all of whose
// parts are bodies. Every wheel and link has a node of its own, and joints are as the scene poses them.
#pragma once

#include <grouser/scene.h>

#include "base/arena.h"

// With `colliders`, those are added as meshes, under the names that mark them as colliders on import.
// The result shares arrays with the assets. Its triangle_count stops at UINT32_MAX.
gr_model gr_flatten_model(gr_arena *arena, const gr_model *model, bool colliders);

// Each level of detail is beneath a node, <name>_LOD<level>. Only the nearest keeps its hierarchy.
gr_model gr_flatten_levels(gr_arena *arena, const gr_model *model, bool colliders);

// If `scales` is NULL, a scaled entity has meshes of its own. Otherwise it shares them, and `*scales` has a
// factor for each node, which applies to all beneath it and is left out of their transforms.
gr_model gr_flatten_scene(gr_arena *arena, const gr_assets *assets, const gr_scene *scene, bool colliders,
                          const gr_vec3 **scales);
