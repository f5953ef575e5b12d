// Collision shapes as meshes.
#include "geometry/mesh/mesh.h"

// Round shapes have this many sides, and this many rings on each cap besides its pole.
enum { SIDES = 24, CAP_RINGS = 6 };

typedef struct builder {
    gr_arena *arena;
    GR_ARRAY(gr_vec3) positions;
    GR_ARRAY(uint32_t) indices;
} builder;

static void add_triangle(builder *to, uint32_t a, uint32_t b, uint32_t c) {
    gr_push(to->arena, &to->indices, a);
    gr_push(to->arena, &to->indices, b);
    gr_push(to->arena, &to->indices, c);
}

static void add_quad(builder *to, uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    add_triangle(to, a, b, c);
    add_triangle(to, a, c, d);
}

static void add_box(builder *to, gr_obb box) {
    static const uint8_t faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                        {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    for (int i = 0; i < 8; i++) {
        gr_vec3 signs = gr_v3(i & 1 ? 1.0f : -1.0f, i & 2 ? 1.0f : -1.0f, i & 4 ? 1.0f : -1.0f);
        gr_push(to->arena, &to->positions,
                gr_add(box.center, gr_rotate(box.rotation, gr_mul(signs, box.half_extents))));
    }
    for (int f = 0; f < 6; f++) {
        add_quad(to, faces[f][0], faces[f][1], faces[f][2], faces[f][3]);
    }
}

// Vertices 0 and 1 are the poles, and rings follow from a to b. A sphere has one ring at its equator.
static void add_capsule(builder *to, gr_capsule capsule) {
    bool round = gr_distance(capsule.a, capsule.b) == 0.0f;
    gr_vec3 axis = round ? gr_v3(0.0f, 1.0f, 0.0f) : gr_normalize(gr_sub(capsule.b, capsule.a));
    gr_vec3 u = gr_perpendicular(axis);
    gr_vec3 v = gr_cross(axis, u);
    gr_push(to->arena, &to->positions, gr_add_scaled(capsule.a, axis, -capsule.radius));
    gr_push(to->arena, &to->positions, gr_add_scaled(capsule.b, axis, capsule.radius));
    uint32_t rings = 2 * CAP_RINGS - round;
    for (uint32_t ring = 0; ring < rings; ring++) {
        uint32_t step = ring + (ring < CAP_RINGS || round);
        float latitude = 0.5f * GR_PI * ((float)step / CAP_RINGS - 1.0f);
        gr_vec3 center =
            gr_add_scaled(ring < CAP_RINGS ? capsule.a : capsule.b, axis, capsule.radius * gr_sin(latitude));
        for (uint32_t side = 0; side < SIDES; side++) {
            float longitude = 2.0f * GR_PI * (float)side / SIDES;
            gr_vec3 outward = gr_add_scaled(gr_scale(u, gr_cos(longitude)), v, gr_sin(longitude));
            gr_push(to->arena, &to->positions,
                    gr_add_scaled(center, outward, capsule.radius * gr_cos(latitude)));
            uint32_t here = 2 + ring * SIDES + side;
            uint32_t next = 2 + ring * SIDES + (side + 1) % SIDES;
            if (ring == 0) {
                add_triangle(to, 0, next, here);
            }
            if (ring + 1 == rings) {
                add_triangle(to, 1, here, next);
            } else {
                add_quad(to, here, next, next + SIDES, here + SIDES);
            }
        }
    }
}

static void add_hull(builder *to, const gr_hull *hull) {
    for (uint32_t i = 0; i < hull->vertex_count; i++) {
        gr_push(to->arena, &to->positions, hull->vertices[i]);
    }
    const gr_half_edge *edges = hull->edges;
    for (uint32_t f = 0; f < hull->face_count; f++) {
        uint32_t first = hull->face_edges[f];
        for (uint32_t e = edges[first].next; edges[e].next != first; e = edges[e].next) {
            add_triangle(to, edges[first].origin, edges[e].origin, edges[edges[e].next].origin);
        }
    }
}

static void add_mesh_tree(builder *to, const gr_mesh_tree *tree) {
    for (uint32_t i = 0; i < tree->vertex_count; i++) {
        gr_push(to->arena, &to->positions, tree->vertices[i]);
    }
    for (const gr_mesh_triangle *t = tree->triangles; t < tree->triangles + tree->triangle_count; t++) {
        add_triangle(to, gr_mesh_corner(*t, 0), gr_mesh_corner(*t, 1), gr_mesh_corner(*t, 2));
    }
}

static void add_heightfield(builder *to, const gr_heightfield *field) {
    for (uint32_t row = 0; row < field->rows; row++) {
        for (uint32_t column = 0; column < field->columns; column++) {
            uint32_t here = row * field->columns + column;
            gr_vec3 sample = gr_v3((float)column - 0.5f * (float)(field->columns - 1), field->heights[here],
                                   (float)row - 0.5f * (float)(field->rows - 1));
            gr_push(to->arena, &to->positions, gr_mul(sample, field->scale));
            if (row + 1 < field->rows && column + 1 < field->columns) {
                add_quad(to, here + 1, here, here + field->columns, here + field->columns + 1);
            }
        }
    }
}

gr_mesh gr_tessellate_shape(gr_arena *arena, const gr_shape *shape) {
    builder to = {.arena = gr_arena_scratch(arena)};
    if (shape->type == GR_SHAPE_BOX) {
        add_box(&to, shape->box);
    } else if (shape->type == GR_SHAPE_SPHERE) {
        add_capsule(&to, (gr_capsule){shape->sphere.center, shape->sphere.center, shape->sphere.radius});
    } else if (shape->type == GR_SHAPE_CAPSULE) {
        add_capsule(&to, shape->capsule);
    } else if (shape->type == GR_SHAPE_HULL) {
        add_hull(&to, shape->hull);
    } else if (shape->type == GR_SHAPE_MESH) {
        add_mesh_tree(&to, shape->mesh);
    } else if (shape->type == GR_SHAPE_HEIGHTFIELD) {
        add_heightfield(&to, shape->heightfield);
    }
    gr_mesh bare = {.positions = to.positions.items,
                    .normals = gr_new(to.arena, gr_vec3, to.positions.count),
                    .indices = to.indices.items,
                    .vertex_count = to.positions.count,
                    .triangle_count = to.indices.count / 3};
    gr_mesh mesh = gr_with_normals(arena, &bare);
    gr_arena_destroy(to.arena);
    return mesh;
}
