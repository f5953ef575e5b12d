// How links lie on a chain: the one definition that the rigger, the runtime and the shaders share.
//
// Each link takes its share of the chain's polygon, and samples it at `segments` equal steps. From then on
// only the samples matter. With s = the samples, indices wrapping, and a point (x, y, z) in link i's space:
//
//   rigid     along = normalize(s[i + 1] - s[i])
//             base  = (s[i] + s[i + 1]) / 2 + along * (z - pitch / 2)
//   bending   u = z / pitch * segments;  k = i * segments + floor(u);  t = u - floor(u)
//             along = lerp(normalize(s[k + 1] - s[k - 1]), normalize(s[k + 2] - s[k]), t)
//             base  = lerp(s[k], s[k + 1], t)
//   both      side view = base + perp(along) * y;  rig X = the track's x + x
//
// So the end of one bending link is the start of the next, however the chain is bent or stretched.
#pragma once

#include <grouser/model.h>

#include "base/arena.h"

static inline gr_vec2 gr_to_side_view(gr_vec3 point) { return gr_v2(point.z, point.y); }
static inline gr_vec3 gr_from_side_view(gr_vec2 point, float x) { return gr_v3(x, point.y, point.x); }

static inline uint32_t gr_chain_sample_count(const gr_track *track) {
    return track->link_count * track->segments;
}

// In pitches.
static inline float gr_link_length(const gr_track *track, uint32_t link) {
    return track->link_length_count > 0 ? track->link_lengths[link] : 1.0f;
}

// False for a track made of a separate link model, whose distances from the source were not measured.
static inline bool gr_was_compared_with_source(const gr_track *track) {
    return track->pitch_source != GR_PITCH_GIVEN || track->quality.to_source != 0.0f ||
           track->quality.from_source != 0.0f;
}

// Writes `sample_count` points at equal steps round a closed polygon, the first at `phase` from point 0.
// The phase is a distance and may be any finite number. Returns the polygon's length.
float gr_sample_chain(const gr_vec2 *points, uint32_t point_count, float phase, gr_vec2 *samples,
                      uint32_t sample_count);

// These write a track's gr_chain_sample_count samples: on any such polygon, and on its own at rest.
void gr_sample_moved_chain(const gr_track *track, const gr_vec2 *points, uint32_t point_count, float phase,
                           gr_vec2 *samples);
void gr_sample_rest_chain(const gr_track *track, gr_vec2 *samples);

// From link space to rig space for a rigid link; for a bending one, the nearest rigid placement.
gr_transform gr_link_transform(const gr_track *track, const gr_vec2 *samples, uint32_t link);

// Where a point of a link goes.
typedef struct gr_link_place {
    gr_vec3 position; // in rig space
    gr_vec2 along;    // the chain's unit direction there, in the side view
} gr_link_place;

gr_link_place gr_place_on_chain(const gr_track *track, const gr_vec2 *samples, uint32_t link, gr_vec3 point);

// Takes a normal or a tangent at that point from link space to rig space.
static inline gr_vec3 gr_turn_with_chain(gr_vec2 along, gr_vec3 direction) {
    gr_vec2 side = gr_add_scaled2(gr_scale2(along, direction.z), gr_perp2(along), direction.y);
    return gr_from_side_view(side, direction.x);
}

// A GR_PART_LINK's mesh, repeated for every link at rest, as one mesh. `frame` takes it on from rig space:
// the rig's frame gives model space. Unlike the rest of this header, it allocates.
gr_mesh gr_lay_links(gr_arena *arena, gr_transform frame, const gr_track *track, const gr_mesh *link);
