// The lives of bodies, and their sleep.
#pragma once

#include "physics/state.h"

// physics.c

gr_status gr_check_physics_def(const gr_physics_def *def, gr_error *error);

// save/slots.c: touches the bodies that the step which is beginning will change.
void gr_touch_stepped_bodies(gr_physics *physics);

// body.c

// Makes room for a body at `index` in all the arrays and sets that go by body.
bool gr_reserve_body(gr_physics *physics, uint32_t index);

// Checks a definition, and fills in the mass that it leaves to the shape.
gr_status gr_complete_body_def(gr_body_def *def, gr_error *error);

// Works out all that follows from a body's `def`.
void gr_derive_body(gr_body *body);

// Moves the shape's origin and the axes of inertia to where `center` and `rotation` put them.
void gr_follow_center(gr_body *body);

// NULL for a body with no shape.
gr_dynamic_tree *gr_tree_of_body(gr_physics *physics, const gr_body *body);

// Has the next step look for the body's new pairs.
static inline void gr_mark_new_box(gr_physics *physics, uint32_t index) {
    gr_set_add(&physics->new_boxes, index);
    gr_note_extent(physics, index);
}

// boxes.c

// A body that escaped had gone well outside its old box.
typedef enum gr_box_change { GR_BOX_KEPT, GR_BOX_RENEWED, GR_BOX_ESCAPED } gr_box_change;

// Gives a body a new box, good for a few steps, if its own will not do for the next or has grown far too
// large.
gr_box_change gr_renew_box(gr_body *body, float dt);

// compounds.c

// Points a body's valid shape, if it is a compound, to one that has a tree. False if memory ran out.
bool gr_hold_shape(gr_physics *physics, gr_shape *shape);
void gr_drop_shape(gr_physics *physics, const gr_shape *shape);

// The shape as the host gave it.
gr_shape gr_given_shape(const gr_body *body);

// waking.c

// A body and all that fell asleep with it. Static bodies stay as they are.
void gr_wake_body(gr_physics *physics, uint32_t index);

// Leaves an awake body's progress toward sleep as it is.
static inline void gr_wake_if_asleep(gr_physics *physics, uint32_t index) {
    if (!gr_set_has(&physics->awake_bodies, index) && physics->bodies.items[index].motion == GR_DYNAMIC) {
        gr_wake_body(physics, index);
    }
}

// All that a body touches.
void gr_wake_touching(gr_physics *physics, uint32_t index);

// One body alone, with its pairs.
void gr_set_awake(gr_physics *physics, uint32_t index, bool awake);

// islands.c: puts to sleep each group of touching or tied bodies in which all are ready. Follows gr_solve.
void gr_sleep_islands(gr_physics *physics);
