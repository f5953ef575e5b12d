// Simple solids, gathered into a model's meshes.
#pragma once

#include "tank.h"

typedef enum tank_material {
    TANK_PAINT,
    TANK_STEEL,
    TANK_RUBBER,
    TANK_TREAD,
    TANK_LAMP,
    TANK_CANVAS,
    TANK_MATERIAL_COUNT
} tank_material;

typedef struct tank_vertex {
    gr_vec3 position, normal;
    gr_vec2 uv;
} tank_vertex;

// The triangles of one node and material.
typedef struct tank_surface {
    uint32_t node;
    uint32_t material;
    GR_ARRAY(tank_vertex) vertices;
    GR_ARRAY(uint32_t) indices;
} tank_surface;

// Shapes go to the current `node` and `material`, placed by `frame`.
typedef struct tank_shop {
    gr_arena *arena;
    GR_ARRAY(gr_node) nodes;
    GR_ARRAY(tank_surface) surfaces;
    uint32_t node;
    uint32_t material;
    gr_transform frame;
    gr_quat yaw;       // turns everything, after `frame`
    uint32_t sides;    // of a road wheel; other round things have a share of it
    uint32_t division; // each triangle becomes the square of this many
    bool hidden;       // shapes count toward `bounds` but are not made
    gr_aabb bounds;    // before the yaw
    uint32_t triangles;
} tank_shop;

// Makes the named node current, adding it if it is new.
void tank_use_node(tank_shop *shop, const char *name, int32_t parent, gr_vec3 origin);

// A flat-shaded face, counter-clockwise from outside. With no UVs, the paint is projected onto it.
void tank_add_quad(tank_shop *shop, const gr_vec3 corners[4], const gr_vec2 *uvs);

// A closed solid through convex rings of `count` points, each counter-clockwise as seen from the next.
void tank_add_loft(tank_shop *shop, const gr_vec3 *rings, uint32_t ring_count, uint32_t count);

// The top is `taper` times the size of the bottom.
void tank_add_box(tank_shop *shop, gr_vec3 center, gr_vec3 size, float taper);

// Turns a profile of (distance along the axis, radius) points. It should run from the axis to the axis.
void tank_add_lathe(tank_shop *shop, gr_vec3 origin, gr_vec3 axis, const gr_vec2 *profile, uint32_t count,
                    uint32_t sides);
void tank_add_rod(tank_shop *shop, gr_vec3 from, gr_vec3 to, float radius, uint32_t sides);
