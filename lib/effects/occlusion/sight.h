// What the baker and the look-up share.
//
// A cell is a square of the map, at any height. What can be seen from it is stored as what stands in the way,
// which is far smaller than a list of things (Koltun, Chrysanthou and Cohen-Or, "Virtual occluders", 2000):
// the crests of the ground, and prisms, which are upright boxes that lie wholly within a solid. Where
// the solid's surface has a hole, a box about it marks the rays that may get in.
#pragma once

#include <grouser/occlusion.h>

// A terrain's levels of detail are allowed for up to this many metres above its highest point, and for a
// `reach` of gr_chunk_detail_from that is at least this.
#define GR_OCCLUSION_HEADROOM 24.0f
#define GR_OCCLUSION_LEAST_REACH 2.0f

static inline gr_vec2 gr_on_map(gr_vec3 point) { return gr_v2(point.x, point.z); }

static inline gr_vec2 gr_turn_to_map(gr_vec2 axis, gr_vec2 local) {
    return gr_add_scaled2(gr_scale2(axis, local.x), gr_perp2(axis), local.y);
}

static inline gr_vec2 gr_turn_from_map(gr_vec2 axis, gr_vec2 offset) {
    return gr_v2(gr_dot2(offset, axis), gr_cross2(axis, offset));
}

static inline float gr_distance_to_footprint(gr_map_rectangle footprint, gr_vec2 point) {
    gr_vec2 local = gr_turn_from_map(footprint.axis, gr_sub2(point, footprint.center));
    return gr_length2(gr_v2(gr_max(fabsf(local.x) - footprint.half.x, 0.0f),
                            gr_max(fabsf(local.y) - footprint.half.y, 0.0f)));
}

// The unit direction at which a sector starts. Sectors run from +X toward +Z, in equal steps along the
// diamond |x| + |z| = 1, which needs no trigonometry.
static inline gr_vec2 gr_sector_edge(uint32_t sector) {
    float turn = (float)(sector % GR_SIGHT_SECTORS) / (0.25f * GR_SIGHT_SECTORS);
    float x = turn < 2.0f ? 1.0f - turn : turn - 3.0f;
    return gr_normalize2(gr_v2(x, turn < 2.0f ? 1.0f - fabsf(x) : fabsf(x) - 1.0f));
}

// Adds a screen to a sight. Returns by what slope that raises the sector's horizon.
float gr_add_screen(gr_sight *sight, uint32_t sector, gr_screen screen);

// Adds a screen in each sector that the prism fills. Returns the sum of those slopes. `holes` are the
// scene's.
float gr_add_prism(gr_sight *sight, const gr_prism *prism, const gr_hole *holes);

// Where an entity starts, to the bit as a world works it out.
static inline gr_transform gr_starting_transform(const gr_scene *scene, uint32_t index) {
    const gr_scene_entity *entity = &scene->entities[index];
    if (entity->parent == GR_NONE) {
        return entity->transform;
    }
    gr_transform product =
        gr_transform_mul(gr_starting_transform(scene, (uint32_t)entity->parent), entity->transform);
    product.rotation = gr_quat_normalize(product.rotation);
    return product;
}
