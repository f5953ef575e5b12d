// What is inside a pack, as the JSON of schemas/info.schema.json.
#pragma once

#include <grouser/pack.h>
#include <grouser/skeleton.h>

#include <jansson.h>

// `model_sizes` has an item for each model.
json_t *gr_summarize_pack(const gr_assets *assets, const gr_pack_sizes *sizes,
                          const gr_pack_sizes *model_sizes);

// "box", "mesh", "none" and so on.
const char *gr_shape_word(gr_shape_type type);

// Where the vehicle's driver looks, in model space.
gr_vec3 gr_rig_forward(const gr_rig *rig);

// At a level of detail, with every link.
uint64_t gr_triangles_drawn(const gr_model *model, uint32_t level);

// Its bytes in memory. The pack compresses them further.
uint64_t gr_clip_size(const gr_clip *clip);
