// How each system is added to a world.
#pragma once

#include <grouser/effects.h>

typedef gr_status gr_effect_adder(gr_world *world, const gr_effects_def *def, gr_error *error);

gr_effect_adder gr_add_wind;
gr_effect_adder gr_add_particles;
gr_effect_adder gr_add_foliage;
gr_effect_adder gr_add_sound;
