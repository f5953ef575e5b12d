// What a world needs of its simulation, beyond the public calls.
#pragma once

#include <grouser/physics.h>

#include "base/stream.h"

// Moves `body` on to the next awake body that has supports. Start with a zeroed id. False after the last.
bool gr_next_awake_rider(const gr_physics *physics, gr_body_id *body);

typedef void gr_body_visitor(void *context, gr_body_id body, const gr_body_def *def, gr_transform transform);

// Visits the bodies whose boxes a ray meets. The visitor may lower `*max_fraction`. It is in queries.c.
void gr_visit_bodies_on_ray(const gr_physics *physics, gr_physics_ray ray, const float *max_fraction,
                            const gr_query_filter *filter, gr_body_visitor *visit, void *context);

// The same for those whose boxes overlap a box. Neither visits them in a fixed order.
void gr_visit_bodies_in_box(const gr_physics *physics, gr_aabb box, const gr_query_filter *filter,
                            gr_body_visitor *visit, void *context);

// The first body that a ray meets of those that cannot move, or a zeroed id.
gr_body_id gr_first_static_on_ray(const gr_physics *physics, gr_physics_ray ray,
                                  const gr_query_filter *filter);

// Saving and restoring what has changed, in a stream that has tables.

// False if memory ran out.
bool gr_save_physics_changes(gr_physics *physics, gr_stream *stream);

// Has the next restore take the body's shape afresh, although nothing else about it may differ.
void gr_touch_body_id(const gr_physics *physics, gr_body_id body);

// A restore has two halves, each given the same stream. The first takes out all that differs, after which the
// host may free those bodies' shapes, and the second reads it back. Where `source` gives no shape, a body
// keeps the one that it had. After a failure, the simulation is only fit to be destroyed.
void gr_clear_physics_changes(gr_physics *physics, gr_stream stream);
gr_status gr_restore_physics_changes(gr_physics *physics, gr_stream stream, gr_shape_source *source,
                                     void *context, gr_error *error);
