// The kinds of constraint and what drives them, as both scenes and the physics describe them.
#ifndef GROUSER_CONSTRAINT_H
#define GROUSER_CONSTRAINT_H

#include <grouser/math.h>

GR_BEGIN_DECLS

// A constraint holds a frame that is fixed in body B against one that is fixed in body A. Each type but the
// fixed one leaves a position free, which is zero where the frames coincide.
typedef enum gr_constraint_type {
    GR_CONSTRAINT_BALL,  // their origins meet; the position is B's twist about its X axis, within half a turn
    GR_CONSTRAINT_HINGE, // their origins and X axes meet; the position is B's angle about X
    GR_CONSTRAINT_SLIDER,   // they stay parallel; the position is how far B lies along A's X axis
    GR_CONSTRAINT_FIXED,    // they coincide
    GR_CONSTRAINT_DISTANCE, // the position is the distance between their origins
} gr_constraint_type;

// A limit of this size, or an infinite one, is none.
#define GR_NO_LIMIT 1e9f

// Drives the position at `speed`, with a force or torque of at most `max_force`. With no speed it is
// friction, or a brake. A ball's also resists turning about Y and Z, with as much torque about each.
typedef struct gr_constraint_motor {
    float speed, max_force;
} gr_constraint_motor;

// Pulls the position toward `target`; a ball's also pulls the X axes into line. Give either pair of values,
// or both to have their sum. It is stable at any stiffness.
typedef struct gr_constraint_spring {
    float target;
    float stiffness, damping;       // N/m and N s/m, or N m/rad and N m s/rad
    float frequency, damping_ratio; // Hz and 1 for critical, of the two bodies on their own
} gr_constraint_spring;

GR_END_DECLS

#endif
