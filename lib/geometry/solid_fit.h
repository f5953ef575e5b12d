// Simple shapes that hold a model and always have a volume, even if the model is flat.
#pragma once

#include <grouser/shape.h>

gr_obb gr_solid_box(gr_obb box);
gr_sphere gr_solid_sphere(gr_sphere sphere);

// Along whichever axis of the points' box gives the least volume.
gr_capsule gr_fit_capsule(gr_obb box, const gr_vec3 *points, size_t count);
