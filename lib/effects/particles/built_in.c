// The effects that every scene has, and that its own can start from.
#include <grouser/particles.h>

#include "base/common.h"

// Curves: a constant, a line, and one with a corner or two at given ages.
// clang-format off
#define FLAT(a) {1, {0}, {a}}
#define LINE(a, b) {2, {0, 1}, {a, b}}
#define BEND(a, t, b, c) {3, {0, t, 1}, {a, b, c}}
#define BENDS(a, t, b, u, c, d) {4, {0, t, u, 1}, {a, b, c, d}}
#define COLOR(r, g, b) {FLAT(r), FLAT(g), FLAT(b)}
#define DEGREES(low, high) {(low) * GR_DEGREE, (high) * GR_DEGREE}
// clang-format on

#define UNTEXTURED .texture = GR_NONE, .columns = 1, .rows = 1, .variety = 0.3f, .wind = 1
#define PUFF UNTEXTURED, .spin = DEGREES(-35, 35)
#define SPARK \
    UNTEXTURED, .shape = GR_PARTICLE_SOFT, .additive = true, .stretch = 0.035f, .gravity = 1, .drag = 1.2f, \
                .lands = true, .bounce = 0.35f, .color = {FLAT(1), LINE(0.22f, 0.06f), LINE(0.04f, 0.005f)}, \
                .glow = LINE(9, 1), .opacity = BEND(1, 0.7f, 1, 0)
#define CLOD \
    UNTEXTURED, .shape = GR_PARTICLE_LUMP, .spin = DEGREES(-400, 400), .gravity = 1, .drag = 0.3f, \
                .lands = true, .bounce = 0.15f, .color = COLOR(0.09f, 0.058f, 0.03f), \
                .opacity = BEND(1, 0.85f, 1, 0)
#define DUST PUFF, .color = COLOR(0.46f, 0.37f, 0.26f), .lands = true
// It burns, and cools to soot.
#define FLAME \
    PUFF, \
        .color = {BENDS(0.3f, 0.15f, 0.14f, 0.4f, 0.07f, 0.06f), \
                  BENDS(0.11f, 0.15f, 0.032f, 0.4f, 0.018f, 0.055f), \
                  BENDS(0.02f, 0.15f, 0.004f, 0.4f, 0.006f, 0.05f)}, \
        .glow = BENDS(55, 0.15f, 45, 0.55f, 0, 0)
#define UP .direction = {0, 1, 0}
#define AHEAD .direction = {0, 0, -1}, .inherit = 1

static const gr_particle_layer smoke[] = {
    {PUFF, UP, .rate = 14, .life = {4, 6}, .speed = {1.5f, 2.2f}, .spread = DEGREES(0, 12), .radius = 0.12f,
     .inherit = 0.5f, .gravity = -0.1f, .drag = 0.7f, .turbulence = 0.7f, .size = BEND(0.5f, 0.25f, 1.7f, 4),
     .color = {LINE(0.2f, 0.42f), LINE(0.2f, 0.42f), LINE(0.2f, 0.43f)},
     .opacity = BENDS(0, 0.03f, 0.6f, 0.4f, 0.28f, 0)},
};

static const gr_particle_layer fire[] = {
    {PUFF, UP, .rate = 50, .life = {0.6f, 1}, .speed = {0.8f, 1.6f}, .spread = DEGREES(0, 15), .radius = 0.4f,
     .inherit = 0.8f, .gravity = -0.5f, .drag = 1.2f, .turbulence = 1, .stretch = 0.15f,
     .size = BEND(0.6f, 0.25f, 0.95f, 0.3f),
     .color = {FLAT(1), BEND(0.42f, 0.4f, 0.2f, 0.06f), BEND(0.08f, 0.4f, 0.015f, 0.005f)},
     .glow = LINE(6, 0.8f), .opacity = BENDS(0, 0.12f, 0.8f, 0.6f, 0.6f, 0)},
    {PUFF, UP, .rate = 14, .life = {4, 6}, .speed = {2, 3}, .spread = DEGREES(0, 10), .radius = 0.3f,
     .inherit = 0.5f, .gravity = -0.16f, .drag = 0.7f, .turbulence = 0.8f, .size = BEND(0.7f, 0.25f, 2.2f, 5),
     .color = {LINE(0.025f, 0.12f), LINE(0.023f, 0.12f), LINE(0.022f, 0.12f)},
     .opacity = BENDS(0, 0.07f, 0, 0.16f, 0.7f, 0)},
};

static const gr_particle_layer sparks[] = {
    {SPARK, UP, .burst = 40, .life = {0.4f, 1.1f}, .speed = {3, 11}, .spread = DEGREES(0, 70),
     .size = FLAT(0.06f)},
};

static const gr_particle_layer muzzle_flash[] = {
    {UNTEXTURED, AHEAD, .shape = GR_PARTICLE_SOFT, .additive = true, .burst = 1, .life = {0.12f, 0.12f},
     .speed = {12, 12}, .drag = 5, .size = LINE(3.5f, 5), .color = COLOR(1, 0.2f, 0.06f), .glow = LINE(2, 0),
     .opacity = LINE(0.9f, 0)},
    {FLAME, AHEAD, .burst = 22, .life = {0.22f, 0.42f}, .speed = {8, 110}, .spread = DEGREES(0, 7),
     .drag = 20, .size = BEND(0.6f, 0.15f, 1.3f, 2), .opacity = BEND(1, 0.35f, 0.8f, 0)},
    {PUFF, AHEAD, .burst = 26, .life = {1.6f, 3}, .speed = {4, 42}, .spread = DEGREES(0, 22), .drag = 7,
     .gravity = -0.2f, .turbulence = 0.6f, .size = BEND(0.5f, 0.12f, 1.9f, 3.8f),
     .color = COLOR(0.55f, 0.53f, 0.5f), .opacity = BENDS(0, 0.03f, 0, 0.09f, 0.4f, 0)},
    {SPARK, AHEAD, .burst = 16, .life = {0.15f, 0.4f}, .speed = {15, 45}, .spread = DEGREES(0, 14),
     .size = FLAT(0.05f)},
};

static const gr_particle_layer explosion[] = {
    {UNTEXTURED, UP, .shape = GR_PARTICLE_SOFT, .additive = true, .burst = 1, .life = {0.2f, 0.2f},
     .speed = {6, 6}, .size = LINE(8, 13), .color = COLOR(1, 0.2f, 0.06f), .glow = LINE(3, 0),
     .opacity = LINE(1, 0)},
    {FLAME, UP, .burst = 44, .life = {1.1f, 1.7f}, .speed = {2, 17}, .spread = DEGREES(0, 75), .radius = 0.4f,
     .drag = 5.5f, .gravity = -1, .turbulence = 1, .size = BEND(1, 0.15f, 2.8f, 4.2f),
     .opacity = BEND(1, 0.55f, 0.85f, 0)},
    {PUFF, UP, .burst = 26, .life = {3.5f, 6}, .speed = {3, 17}, .spread = DEGREES(0, 45), .radius = 0.6f,
     .drag = 3, .gravity = -0.4f, .turbulence = 1, .size = BEND(1.5f, 0.2f, 4, 7),
     .color = {LINE(0.05f, 0.2f), LINE(0.045f, 0.19f), LINE(0.04f, 0.18f)},
     .opacity = BENDS(0, 0.06f, 0, 0.18f, 0.65f, 0)},
    {DUST, UP, .burst = 44, .life = {2, 3.5f}, .speed = {12, 26}, .spread = DEGREES(78, 88), .drag = 3.5f,
     .gravity = -0.06f, .turbulence = 0.6f, .size = BEND(0.8f, 0.15f, 2.6f, 4.6f),
     .opacity = BEND(0, 0.04f, 0.45f, 0)},
    {CLOD, UP, .burst = 50, .life = {1.8f, 2.8f}, .speed = {5, 15}, .spread = DEGREES(0, 55), .radius = 0.4f,
     .size = FLAT(0.17f)},
    {SPARK, UP, .burst = 60, .life = {0.5f, 1.4f}, .speed = {9, 28}, .spread = DEGREES(0, 80),
     .size = FLAT(0.09f)},
};

static const gr_particle_layer dust_cloud[] = {
    {DUST, UP, .burst = 24, .life = {2, 3.5f}, .speed = {1.5f, 6}, .spread = DEGREES(20, 90), .radius = 0.5f,
     .drag = 2.5f, .gravity = -0.03f, .turbulence = 0.5f, .size = BEND(0.8f, 0.2f, 2, 3.4f),
     .opacity = BEND(0, 0.04f, 0.5f, 0)},
};

// These three are for tracks, whose +Z is to the rear.

static const gr_particle_layer dust[] = {
    {DUST, .direction = {0, 1, 0.5f}, .rate = 24, .life = {1.8f, 3.4f}, .speed = {0.8f, 2.4f},
     .spread = DEGREES(0, 55), .radius = 0.2f, .inherit = 0.35f, .drag = 1.6f, .gravity = -0.04f,
     .turbulence = 0.6f, .size = BEND(0.5f, 0.25f, 1.8f, 3.6f),
     .opacity = BENDS(0, 0.04f, 0.5f, 0.4f, 0.22f, 0)},
};

static const gr_particle_layer mud[] = {
    {CLOD, .direction = {0, 1, 0.8f}, .rate = 220, .life = {0.7f, 1.2f}, .speed = {1.5f, 5},
     .spread = DEGREES(0, 25), .radius = 0.22f, .inherit = 0.4f, .size = FLAT(0.1f)},
};

static const gr_particle_layer spray[] = {
    {UNTEXTURED, .shape = GR_PARTICLE_SOFT, .direction = {0, 1, 0.5f}, .rate = 260, .life = {0.5f, 0.9f},
     .speed = {2, 5}, .spread = DEGREES(0, 40), .radius = 0.25f, .inherit = 0.5f, .gravity = 1, .drag = 0.6f,
     .stretch = 0.03f, .size = FLAT(0.08f), .color = COLOR(0.85f, 0.9f, 0.95f), .opacity = LINE(0.9f, 0.4f)},
    {PUFF, .direction = {0, 1, 0.5f}, .rate = 30, .life = {0.6f, 1.1f}, .speed = {1.5f, 3.5f},
     .spread = DEGREES(0, 45), .radius = 0.2f, .inherit = 0.5f, .gravity = 0.4f, .drag = 2,
     .size = LINE(0.5f, 1.9f), .color = COLOR(0.8f, 0.86f, 0.9f), .opacity = BEND(0, 0.1f, 0.4f, 0)},
};

#define EFFECT(layers) \
    { #layers, layers, GR_COUNT(layers) }
static const gr_particle_effect effects[] = {EFFECT(smoke),        EFFECT(fire),      EFFECT(sparks),
                                             EFFECT(muzzle_flash), EFFECT(explosion), EFFECT(dust_cloud),
                                             EFFECT(dust),         EFFECT(mud),       EFFECT(spray)};

const gr_particle_effect *gr_built_in_particle_effects(uint32_t *count) {
    *count = GR_COUNT(effects);
    return effects;
}

static const gr_particle_effect *find(const gr_particle_effect *list, uint32_t count, const char *name) {
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(list[i].name, name) == 0) {
            return &list[i];
        }
    }
    return NULL;
}

const gr_particle_effect *gr_find_particle_effect(const gr_scene *scene, const char *name) {
    const gr_scene_effects *own = scene && name ? scene->effects : NULL;
    const gr_particle_effect *found =
        own ? find(own->particle_effects, own->particle_effect_count, name) : NULL;
    return found || !name ? found : find(effects, GR_COUNT(effects), name);
}
