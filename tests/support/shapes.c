#include "tests/support/shapes.h"

#include "asset/shapes.h"
#include "base/dvec3.h"
#include "geometry/collider.h"

gr_transform random_transform(gr_random *random, float reach) {
    gr_vec3 position = gr_random_point(random, reach);
    return gr_transform_at(position, gr_random_rotation(random));
}

gr_shape box_shape(gr_vec3 half_extents) {
    return (gr_shape){.type = GR_SHAPE_BOX,
                      .box = {.half_extents = half_extents, .rotation = gr_quat_identity()}};
}

gr_shape sphere_shape(float radius) { return (gr_shape){.type = GR_SHAPE_SPHERE, .sphere.radius = radius}; }

gr_status validate_whole_shape(const gr_shape *shape) {
    GR_TRY(gr_validate_shape_outline(shape, NULL));
    for (uint32_t i = 0; shape->type == GR_SHAPE_COMPOUND && i < shape->compound->child_count; i++) {
        GR_TRY(validate_whole_shape(&shape->compound->children[i].shape));
    }
    return shape->type == GR_SHAPE_HULL          ? gr_validate_hull(shape->hull, NULL)
           : shape->type == GR_SHAPE_MESH        ? gr_validate_mesh_tree(shape->mesh, NULL)
           : shape->type == GR_SHAPE_HEIGHTFIELD ? gr_validate_heightfield(shape->heightfield, NULL)
                                                 : GR_OK;
}

grid_mesh make_grid(gr_arena *arena, uint32_t cells, float cell_size, float (*height)(float x, float z)) {
    uint32_t side = cells + 1;
    grid_mesh grid = {gr_new(arena, gr_vec3, side * side), gr_new(arena, uint32_t, 6 * cells * cells),
                      side * side, 0};
    for (uint32_t i = 0; i < grid.vertex_count; i++) {
        uint32_t row = i / side;
        float x = ((float)(i % side) - 0.5f * (float)cells) * cell_size;
        float z = ((float)row - 0.5f * (float)cells) * cell_size;
        grid.vertices[i] = gr_v3(x, height(x, z), z);
        if (i % side < cells && row < cells) {
            const uint32_t quad[6] = {i, i + side, i + 1, i + side + 1, i + 1, i + side};
            memcpy(&grid.indices[3 * grid.triangle_count], quad, sizeof quad);
            grid.triangle_count += 2;
        }
    }
    return grid;
}

gr_shape grid_shape(gr_arena *arena, grid_mesh grid) {
    return (gr_shape){.type = GR_SHAPE_MESH,
                      .mesh = gr_build_mesh_tree(arena, grid.vertices, grid.vertex_count, grid.indices, NULL,
                                                 grid.triangle_count)};
}

gr_shape heightfield_shape(gr_arena *arena, uint32_t cells, float cell_size,
                           float (*height)(float x, float z)) {
    const float step = 1.0f / 4096.0f;
    grid_mesh grid = make_grid(arena, cells, cell_size, height);
    uint16_t *heights = gr_new(arena, uint16_t, grid.vertex_count);
    gr_heightfield field = {.heights = heights,
                            .columns = cells + 1,
                            .rows = cells + 1,
                            .scale = {cell_size, step, cell_size},
                            .bounds = gr_aabb_empty()};
    for (uint32_t i = 0; i < grid.vertex_count; i++) {
        heights[i] = (uint16_t)gr_clamp(roundf(grid.vertices[i].y / step), 0.0f, UINT16_MAX);
        grid.vertices[i].y = (float)heights[i] * step;
        field.bounds = gr_aabb_add(field.bounds, grid.vertices[i]);
    }
    return (gr_shape){.type = GR_SHAPE_HEIGHTFIELD, .heightfield = gr_copy(arena, gr_heightfield, &field, 1)};
}

static float rough_ground(float x, float z) { return 0.2f + 0.2f * gr_sin(5.0f * x + 9.0f * z * z); }

static gr_shape random_soup(gr_arena *arena, gr_random *random) {
    enum { CORNERS = 3 * 30 };
    grid_mesh soup = {gr_new(arena, gr_vec3, CORNERS), gr_new(arena, uint32_t, CORNERS), CORNERS,
                      CORNERS / 3};
    for (uint32_t i = 0; i < CORNERS; i++) {
        soup.vertices[i] = i % 3 ? gr_add(soup.vertices[i - 1], gr_random_point(random, 0.3f))
                                 : gr_random_point(random, 0.7f);
        soup.indices[i] = i;
    }
    return grid_shape(arena, soup);
}

static gr_shape random_compound(gr_arena *arena, gr_random *random) {
    gr_compound_child *children = gr_new(arena, gr_compound_child, 3);
    for (int i = 0; i < 3; i++) {
        children[i].shape =
            random_shape(arena, random, (gr_shape_type)(GR_SHAPE_SPHERE + gr_random_below(random, 4)));
        children[i].transform = random_transform(random, 0.4f);
    }
    return gr_make_compound(arena, children, 3);
}

gr_shape random_shape(gr_arena *arena, gr_random *random, gr_shape_type type) {
    gr_transform at = random_transform(random, 0.1f);
    gr_vec3 size = gr_add(gr_splat(0.3f), gr_random_point(random, 0.25f));
    gr_vec3 points[16];
    uint32_t count = 4 + gr_random_below(random, GR_COUNT(points) - 3);
    for (uint32_t i = 0; i < GR_COUNT(points); i++) {
        points[i] = gr_transform_point(at, gr_mul(gr_random_direction(random), gr_add(size, gr_splat(0.1f))));
    }
    switch (type) {
    case GR_SHAPE_SPHERE:
        return (gr_shape){.type = type, .sphere = {at.position, size.x}};
    case GR_SHAPE_CAPSULE:
        return (gr_shape){.type = type, .capsule = {points[0], points[1], 0.5f * size.x}};
    case GR_SHAPE_BOX:
        return (gr_shape){.type = type, .box = {at.position, size, at.rotation}};
    case GR_SHAPE_HULL:
        return (gr_shape){.type = type, .hull = gr_make_hull(arena, points, count, GR_DEFAULT_HULL_BUDGET)};
    case GR_SHAPE_COMPOUND:
        return random_compound(arena, random);
    case GR_SHAPE_MESH:
        return random_soup(arena, random);
    default:
        return heightfield_shape(arena, 4, size.x + 0.2f, rough_ground);
    }
}

uint32_t surface_triangle_count(const gr_shape *surface) {
    return surface->type == GR_SHAPE_MESH
               ? surface->mesh->triangle_count
               : 2 * (surface->heightfield->columns - 1) * (surface->heightfield->rows - 1);
}

void surface_triangle(const gr_shape *surface, uint32_t index, gr_vec3 *corners) {
    for (uint32_t k = 0; k < 3; k++) {
        if (surface->type == GR_SHAPE_MESH) {
            corners[k] = surface->mesh->vertices[gr_mesh_corner(surface->mesh->triangles[index], (int)k)];
            continue;
        }
        const gr_heightfield *field = surface->heightfield;
        uint32_t column = index / 2 % (field->columns - 1) + ((k == 2) != index % 2);
        uint32_t row = index / 2 / (field->columns - 1) + ((k == 1) != index % 2);
        corners[k] = gr_mul(field->scale, gr_v3((float)column - (float)(field->columns - 1) / 2.0f,
                                                field->heights[row * field->columns + column],
                                                (float)row - (float)(field->rows - 1) / 2.0f));
    }
}

// All within `radius` of the hull of some vertices.
typedef struct cloud {
    gr_dvec3 vertices[32], normals[64];
    uint32_t edges[96][2];
    uint32_t vertex_count, normal_count, edge_count;
    double radius;
} cloud;

static void add_vertex(cloud *c, gr_transform at, gr_vec3 p) {
    c->vertices[c->vertex_count++] = gr_widen(gr_transform_point(at, p));
}

static void add_edge(cloud *c, uint32_t from, uint32_t to) {
    c->edges[c->edge_count][0] = from;
    c->edges[c->edge_count++][1] = to;
}

static gr_dvec3 edge_vector(const cloud *c, uint32_t edge) {
    return gr_dsub(c->vertices[c->edges[edge][1]], c->vertices[c->edges[edge][0]]);
}

static void add_box(cloud *c, gr_obb box, gr_transform at) {
    at = gr_transform_mul(at, gr_transform_at(box.center, box.rotation));
    for (uint32_t i = 0; i < 8; i++) {
        add_vertex(c, at,
                   gr_mul(box.half_extents,
                          gr_v3(i & 1 ? 1.0f : -1.0f, i & 2 ? 1.0f : -1.0f, i & 4 ? 1.0f : -1.0f)));
        for (uint32_t bit = 1; bit < 8; bit *= 2) {
            if (i & bit) {
                add_edge(c, i, i ^ bit);
            }
        }
    }
    for (uint32_t bit = 1; bit < 8; bit *= 2) {
        c->normals[c->normal_count++] = gr_dsub(c->vertices[bit], c->vertices[0]);
    }
}

static void add_hull(cloud *c, const gr_hull *hull, gr_transform at) {
    for (uint32_t i = 0; i < hull->vertex_count; i++) {
        add_vertex(c, at, hull->vertices[i]);
    }
    for (uint32_t i = 0; i < hull->edge_count; i += 2) {
        add_edge(c, hull->edges[i].origin, hull->edges[i + 1].origin);
    }
    for (uint32_t i = 0; i < hull->face_count; i++) {
        c->normals[c->normal_count++] = gr_widen(gr_rotate(at.rotation, hull->planes[i].normal));
    }
}

static uint32_t cloud_count(const gr_shape *shape) {
    return shape->type == GR_SHAPE_COMPOUND  ? shape->compound->child_count
           : shape->type > GR_SHAPE_COMPOUND ? surface_triangle_count(shape)
                                             : 1;
}

static void make_cloud(cloud *c, const gr_shape *shape, gr_transform at, uint32_t index) {
    c->vertex_count = c->normal_count = c->edge_count = 0;
    c->radius = 0.0;
    if (shape->type == GR_SHAPE_SPHERE) {
        add_vertex(c, at, shape->sphere.center);
        c->radius = (double)shape->sphere.radius;
    } else if (shape->type == GR_SHAPE_CAPSULE) {
        add_vertex(c, at, shape->capsule.a);
        add_vertex(c, at, shape->capsule.b);
        add_edge(c, 0, 1);
        c->radius = (double)shape->capsule.radius;
    } else if (shape->type == GR_SHAPE_BOX) {
        add_box(c, shape->box, at);
    } else if (shape->type == GR_SHAPE_HULL) {
        add_hull(c, shape->hull, at);
    } else if (shape->type == GR_SHAPE_COMPOUND) {
        const gr_compound_child *child = &shape->compound->children[index];
        make_cloud(c, &child->shape, gr_transform_mul(at, child->transform), 0);
    } else {
        gr_vec3 corners[3];
        surface_triangle(shape, index, corners);
        for (uint32_t k = 0; k < 3; k++) {
            add_vertex(c, at, corners[k]);
            add_edge(c, k, (k + 1) % 3);
        }
        c->normals[c->normal_count++] = gr_dcross(edge_vector(c, 0), edge_vector(c, 1));
    }
}

static void try_axis(const cloud *a, const cloud *b, gr_dvec3 axis, double *best) {
    double ends[2][2] = {{DBL_MAX, -DBL_MAX}, {DBL_MAX, -DBL_MAX}};
    for (int side = 0; side < 2; side++) {
        const cloud *c = side ? b : a;
        for (uint32_t i = 0; i < c->vertex_count; i++) {
            double place = gr_ddot(c->vertices[i], axis);
            ends[side][0] = GR_MIN(ends[side][0], place);
            ends[side][1] = GR_MAX(ends[side][1], place);
        }
    }
    if (gr_dlength(axis) > 1e-12) {
        *best = fmax(*best, fmax(ends[1][0] - ends[0][1], ends[0][0] - ends[1][1]) / gr_dlength(axis));
    }
}

static void try_axes_from(const cloud *a, const cloud *b, double *best) {
    for (uint32_t i = 0; i < a->normal_count; i++) {
        try_axis(a, b, a->normals[i], best);
    }
    for (uint32_t v = 0; v < b->vertex_count; v++) {
        for (uint32_t i = 0; i < a->edge_count; i++) {
            gr_dvec3 offset = gr_dsub(b->vertices[v], a->vertices[a->edges[i][0]]);
            try_axis(a, b, gr_dcross(gr_dcross(edge_vector(a, i), offset), edge_vector(a, i)), best);
        }
    }
}

static double cloud_separation(const cloud *a, const cloud *b) {
    double best = -DBL_MAX;
    try_axis(a, b, (gr_dvec3){0.0, 1.0, 0.0}, &best);
    try_axes_from(a, b, &best);
    try_axes_from(b, a, &best);
    for (uint32_t i = 0; i < a->edge_count * b->edge_count; i++) {
        try_axis(a, b, gr_dcross(edge_vector(a, i / b->edge_count), edge_vector(b, i % b->edge_count)),
                 &best);
    }
    for (uint32_t i = 0; i < a->vertex_count * b->vertex_count; i++) {
        try_axis(a, b, gr_dsub(a->vertices[i / b->vertex_count], b->vertices[i % b->vertex_count]), &best);
    }
    return best - a->radius - b->radius;
}

double brute_separation(const gr_shape *a, gr_transform at_a, const gr_shape *b, gr_transform at_b) {
    double least = DBL_MAX;
    cloud of_a;
    cloud of_b;
    for (uint32_t i = 0; i < cloud_count(a); i++) {
        make_cloud(&of_a, a, at_a, i);
        for (uint32_t j = 0; j < cloud_count(b); j++) {
            make_cloud(&of_b, b, at_b, j);
            least = fmin(least, cloud_separation(&of_a, &of_b));
        }
    }
    return least;
}

double brute_point_distance(const gr_shape *shape, gr_transform at, gr_vec3 point) {
    gr_shape dot = sphere_shape(0.0f);
    return brute_separation(shape, at, &dot, gr_transform_at(point, gr_quat_identity()));
}
