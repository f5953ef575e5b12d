// The wind: one field of air speeds for particles, grass, trees and an engine to read. It moves no body.
// This is in libgrouser-effects.
#ifndef GROUSER_WIND_H
#define GROUSER_WIND_H

#include <grouser/effects.h>

#define GR_MAX_WIND_VOLUMES 256 // in a world at once

GR_BEGIN_DECLS

// A scene's.
struct gr_wind {
    gr_vec3 velocity;
    float gusts;     // the share of its speed by which it varies, 0 to 1
    float gust_size; // metres from a gust to a lull
};

// A ball around an entity. Its speeds hold within half the radius, and fade to nothing at the edge.
struct gr_wind_volume {
    float radius;
    gr_vec3 velocity; // in the entity's space
    float outward;    // from its centre
    float swirl;      // counterclockwise about its Y axis
    float shelter;    // the share of the scene's wind that it keeps out
};

// In m/s, at the world's present time: the scene's wind with its gusts, the volumes, and the blasts, each of
// which blows outward as its front arrives and then swings to and fro for a second or two. It is zero in a
// world without effects. It changes nothing, so any thread may call it between steps.
GR_API gr_vec3 gr_wind_at(const gr_world *world, gr_vec3 point);

// The same for many points, which is quicker, most of all if they lie close together.
GR_API void gr_wind_at_points(const gr_world *world, const gr_vec3 *points, uint32_t count, gr_vec3 *winds);

GR_END_DECLS

#endif
