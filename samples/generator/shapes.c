#include "shapes.h"

// Tiles of paint in a metre.
static const float PAINT_DENSITY = 0.22f;

void tank_use_node(tank_shop *shop, const char *name, int32_t parent, gr_vec3 origin) {
    for (shop->node = 0; shop->node < shop->nodes.count; shop->node++) {
        if (strcmp(shop->nodes.items[shop->node].name, name) == 0) {
            return;
        }
    }
    gr_push(shop->arena, &shop->nodes,
            (gr_node){.name = name,
                      .parent = parent,
                      .rest = gr_transform_at(gr_rotate(shop->yaw, origin), shop->yaw)});
}

static tank_surface *current_surface(tank_shop *shop) {
    for (uint32_t i = shop->surfaces.count; i-- > 0;) {
        if (shop->surfaces.items[i].node == shop->node &&
            shop->surfaces.items[i].material == shop->material) {
            return &shop->surfaces.items[i];
        }
    }
    gr_push(shop->arena, &shop->surfaces, (tank_surface){.node = shop->node, .material = shop->material});
    return &shop->surfaces.items[shop->surfaces.count - 1];
}

static gr_vec2 projected_uv(gr_vec3 position, gr_vec3 normal) {
    gr_vec3 facing = gr_abs(normal);
    gr_vec2 uv = gr_v2(position.x, position.y);
    if (facing.y >= gr_max(facing.x, facing.z) * 0.6f) {
        uv = gr_v2(position.z, position.x);
    } else if (facing.x > facing.z) {
        uv = gr_v2(position.z, position.y);
    }
    return gr_scale2(uv, PAINT_DENSITY);
}

// Sums in double precision, so that two faces divide their shared edge into exactly the same points.
static float mix(float a, float b, float c, const double weights[3]) {
    return (float)((double)a * weights[0] + (double)b * weights[1] + (double)c * weights[2]);
}

static gr_vec3 mix3(gr_vec3 a, gr_vec3 b, gr_vec3 c, const double weights[3]) {
    return gr_v3(mix(a.x, b.x, c.x, weights), mix(a.y, b.y, c.y, weights), mix(a.z, b.z, c.z, weights));
}

static void add_divided(tank_shop *shop, const tank_vertex v[3]) {
    tank_surface *surface = current_surface(shop);
    uint32_t n = shop->division;
    for (uint32_t row = 0; row <= n; row++) {
        for (uint32_t column = 0; column <= row; column++) {
            const double weights[3] = {(double)(n - row) / n, (double)(row - column) / n, (double)column / n};
            uint32_t here = surface->vertices.count;
            gr_push(shop->arena, &surface->vertices,
                    (tank_vertex){mix3(v[0].position, v[1].position, v[2].position, weights),
                                  gr_normalize(mix3(v[0].normal, v[1].normal, v[2].normal, weights)),
                                  gr_v2(mix(v[0].uv.x, v[1].uv.x, v[2].uv.x, weights),
                                        mix(v[0].uv.y, v[1].uv.y, v[2].uv.y, weights))});
            const uint32_t corners[6] = {here - row - 1, here - 1, here, here - row - 1, here, here - row};
            for (uint32_t i = 0; column > 0 && i < (column < row ? 6u : 3u); i++) {
                gr_push(shop->arena, &surface->indices, corners[i]);
            }
        }
    }
    shop->triangles += n * n;
}

// A zero normal takes the face's.
static void add_triangle(tank_shop *shop, tank_vertex a, tank_vertex b, tank_vertex c, bool painted) {
    gr_vec3 facing = gr_normalize(gr_cross(gr_sub(b.position, a.position), gr_sub(c.position, a.position)));
    if (gr_length_squared(facing) == 0.0f) {
        return;
    }
    tank_vertex corners[3] = {a, b, c};
    for (int i = 0; i < 3; i++) {
        gr_vec3 position = gr_transform_point(shop->frame, corners[i].position);
        gr_vec3 normal = gr_length_squared(corners[i].normal) > 0.0f ? corners[i].normal : facing;
        shop->bounds = gr_aabb_add(shop->bounds, position);
        corners[i].uv =
            painted ? projected_uv(position, gr_rotate(shop->frame.rotation, facing)) : corners[i].uv;
        corners[i].position = gr_rotate(shop->yaw, position);
        corners[i].normal = gr_rotate(shop->yaw, gr_rotate(shop->frame.rotation, normal));
    }
    if (!shop->hidden) {
        add_divided(shop, corners);
    }
}

void tank_add_quad(tank_shop *shop, const gr_vec3 corners[4], const gr_vec2 *uvs) {
    gr_vec3 normal = gr_normalize(gr_cross(gr_sub(corners[2], corners[0]), gr_sub(corners[3], corners[1])));
    tank_vertex v[4];
    for (int i = 0; i < 4; i++) {
        v[i] = (tank_vertex){corners[i], normal, uvs ? uvs[i] : gr_v2(0.0f, 0.0f)};
    }
    add_triangle(shop, v[0], v[1], v[2], !uvs);
    add_triangle(shop, v[0], v[2], v[3], !uvs);
}

static void add_polygon(tank_shop *shop, const gr_vec3 *corners, uint32_t count, bool reversed) {
    for (uint32_t i = 2; i < count; i++) {
        add_triangle(shop, (tank_vertex){.position = corners[0]},
                     (tank_vertex){.position = corners[i - !reversed]},
                     (tank_vertex){.position = corners[i - reversed]}, true);
    }
}

void tank_add_loft(tank_shop *shop, const gr_vec3 *rings, uint32_t ring_count, uint32_t count) {
    add_polygon(shop, rings, count, true);
    for (uint32_t ring = 0; ring + 1 < ring_count; ring++) {
        const gr_vec3 *low = &rings[ring * count];
        const gr_vec3 *high = low + count;
        for (uint32_t i = 0; i < count; i++) {
            uint32_t next = (i + 1) % count;
            tank_add_quad(shop, (gr_vec3[]){low[i], low[next], high[next], high[i]}, NULL);
        }
    }
    add_polygon(shop, &rings[(ring_count - 1) * count], count, false);
}

void tank_add_box(tank_shop *shop, gr_vec3 center, gr_vec3 size, float taper) {
    static const gr_vec2 square[4] = {{-0.5f, -0.5f}, {-0.5f, 0.5f}, {0.5f, 0.5f}, {0.5f, -0.5f}};
    gr_vec3 rings[8];
    for (int i = 0; i < 4; i++) {
        rings[i] = gr_add(center, gr_mul(size, gr_v3(square[i].x, -0.5f, square[i].y)));
        rings[4 + i] = gr_add(center, gr_mul(size, gr_v3(taper * square[i].x, 0.5f, taper * square[i].y)));
    }
    tank_add_loft(shop, rings, 2, 4);
}

void tank_add_lathe(tank_shop *shop, gr_vec3 origin, gr_vec3 axis, const gr_vec2 *profile, uint32_t count,
                    uint32_t sides) {
    // A corner points straight down where it can, so that a wheel stands on its full radius.
    gr_vec3 first = fabsf(axis.y) < 0.9f ? gr_normalize(gr_add_scaled(gr_v3(0.0f, -1.0f, 0.0f), axis, axis.y))
                                         : gr_perpendicular(axis);
    gr_vec3 second = gr_cross(axis, first);
    for (uint32_t side = 0; side < sides; side++) {
        gr_vec3 spokes[2];
        for (uint32_t i = 0; i < 2; i++) {
            float angle = 2.0f * GR_PI * (float)((side + i) % sides) / (float)sides;
            spokes[i] = gr_add_scaled(gr_scale(first, gr_cos(angle)), second, gr_sin(angle));
        }
        for (uint32_t step = 0; step + 1 < count; step++) {
            gr_vec2 outward = gr_normalize2(gr_perp2(gr_sub2(profile[step + 1], profile[step])));
            tank_vertex v[4];
            for (uint32_t i = 0; i < 4; i++) {
                gr_vec2 point = profile[step + i / 2];
                gr_vec3 spoke = spokes[i == 1 || i == 2];
                v[i] = (tank_vertex){.position =
                                         gr_add_scaled(gr_add_scaled(origin, axis, point.x), spoke, point.y),
                                     .normal = gr_add_scaled(gr_scale(axis, outward.x), spoke, outward.y)};
            }
            if (profile[step].y > 0.0f) {
                add_triangle(shop, v[0], v[1], v[2], true);
            }
            if (profile[step + 1].y > 0.0f) {
                add_triangle(shop, v[0], v[2], v[3], true);
            }
        }
    }
}

void tank_add_rod(tank_shop *shop, gr_vec3 from, gr_vec3 to, float radius, uint32_t sides) {
    float length = gr_distance(from, to);
    const gr_vec2 profile[] = {{0.0f, 0.0f}, {0.0f, radius}, {length, radius}, {length, 0.0f}};
    tank_add_lathe(shop, from, gr_normalize(gr_sub(to, from)), profile, GR_COUNT(profile), sides);
}
