// Blast waves. A front spreads from a point, and pushes or breaks each body as it arrives. This is part of
// the simulation: it is hashed and saved, and gives the same bits on every machine.
#ifndef GROUSER_BLAST_H
#define GROUSER_BLAST_H

#include <grouser/world.h>

#define GR_MAX_BLASTS 4096          // at once
#define GR_MAX_BLAST_RADIUS 1000.0f // m
#define GR_BLAST_LINGER 2.0f        // seconds for which one stays listed after its front has died

GR_BEGIN_DECLS

typedef struct gr_blast {
    gr_blast_def def;
    gr_vec3 center;
    float front;      // how far it has come; it goes on counting past the radius
    gr_entity source; // is not pushed, and shelters nothing
} gr_blast;

// What is left of its impulse at a distance, in N s for each square metre.
static inline float gr_blast_impulse(const gr_blast *blast, float distance) {
    float left = gr_max(1.0f - distance / blast->def.radius, 0.0f);
    return blast->def.impulse * left * left;
}

// Seconds since the front passed that distance; negative before it arrives.
static inline float gr_blast_age(const gr_blast *blast, float distance) {
    return (blast->front - distance) / blast->def.speed;
}

// A NULL `def` takes the defaults, and `source` may be no entity.
GR_API gr_status gr_world_blast(gr_world *world, gr_vec3 center, const gr_blast_def *def, gr_entity source,
                                gr_error *error);

// Oldest first.
GR_API const gr_blast *gr_world_blasts(const gr_world *world, uint32_t *count);

GR_END_DECLS

#endif
