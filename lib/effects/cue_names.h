// What the names in a cue stand for.
#pragma once

#include <grouser/cues.h>

// The same text as `node`, where it outlasts the cue; or "" if the entity's model has no such node.
const char *gr_lasting_node(const gr_world *world, gr_entity entity, const char *node);

// GR_ERROR_NOT_FOUND if the world's systems would drop the cue for its name. A world that lacks them knows
// no names, and so passes all.
gr_status gr_check_cue_name(const gr_world *world, const gr_cue *cue, gr_error *error);
