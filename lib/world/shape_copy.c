#include "world/shape_copy.h"

#include <stdalign.h>

typedef struct copier {
    float scale;
    uint8_t *next;
} copier;

static size_t padded(size_t size) { return (size + alignof(void *) - 1) / alignof(void *) * alignof(void *); }

static void *take(copier *into, size_t size) {
    void *taken = into->next;
    into->next += padded(size);
    return taken;
}

size_t gr_shape_copy_size(const gr_shape *shape, float scale) {
    if (shape->type == GR_SHAPE_COMPOUND) {
        const gr_compound *compound = shape->compound;
        size_t size = padded(compound->child_count * sizeof(gr_compound_child)) + padded(sizeof *compound);
        for (uint32_t i = 0; i < compound->child_count; i++) {
            size += gr_shape_copy_size(&compound->children[i].shape, scale);
        }
        return size;
    }
    switch (scale == 1.0f ? GR_SHAPE_NONE : shape->type) {
    case GR_SHAPE_HULL:
        return padded(sizeof(gr_hull)) + padded(shape->hull->vertex_count * sizeof(gr_vec3)) +
               padded(shape->hull->face_count * sizeof(gr_plane));
    case GR_SHAPE_MESH:
        return padded(sizeof(gr_mesh_tree)) + padded(shape->mesh->vertex_count * sizeof(gr_vec3));
    case GR_SHAPE_HEIGHTFIELD:
        return padded(sizeof(gr_heightfield));
    default:
        return 0;
    }
}

static gr_aabb scale_aabb(gr_aabb box, float scale) {
    return gr_aabb_between(gr_scale(box.min, scale), gr_scale(box.max, scale));
}

static const gr_vec3 *copy_points(copier *into, const gr_vec3 *points, uint32_t count) {
    gr_vec3 *copy = take(into, count * sizeof *copy);
    for (uint32_t i = 0; i < count; i++) {
        copy[i] = gr_scale(points[i], into->scale);
    }
    return copy;
}

static const gr_hull *copy_hull(copier *into, const gr_hull *hull) {
    gr_hull *copy = take(into, sizeof *copy);
    gr_plane *planes = take(into, hull->face_count * sizeof *planes);
    for (uint32_t i = 0; i < hull->face_count; i++) {
        planes[i] = (gr_plane){hull->planes[i].normal, hull->planes[i].offset * into->scale};
    }
    *copy = *hull;
    copy->vertices = copy_points(into, hull->vertices, hull->vertex_count);
    copy->planes = planes;
    copy->centroid = gr_scale(hull->centroid, into->scale);
    copy->volume *= into->scale * into->scale * into->scale;
    copy->bounds = scale_aabb(hull->bounds, into->scale);
    return copy;
}

// The tree's boxes are counted in cells, so they need no change.
static const gr_mesh_tree *copy_mesh(copier *into, const gr_mesh_tree *mesh) {
    gr_mesh_tree *copy = take(into, sizeof *copy);
    *copy = *mesh;
    copy->vertices = copy_points(into, mesh->vertices, mesh->vertex_count);
    copy->bounds = scale_aabb(mesh->bounds, into->scale);
    copy->cell = gr_scale(mesh->cell, into->scale);
    return copy;
}

static const gr_heightfield *copy_heightfield(copier *into, const gr_heightfield *field) {
    gr_heightfield *copy = take(into, sizeof *copy);
    *copy = *field;
    copy->scale = gr_scale(field->scale, into->scale);
    copy->bounds = scale_aabb(field->bounds, into->scale);
    return copy;
}

static gr_shape copy_simple_shape(copier *into, gr_shape shape) {
    float scale = into->scale;
    switch (scale == 1.0f ? GR_SHAPE_NONE : shape.type) {
    case GR_SHAPE_SPHERE:
        shape.sphere = (gr_sphere){gr_scale(shape.sphere.center, scale), shape.sphere.radius * scale};
        break;
    case GR_SHAPE_CAPSULE:
        shape.capsule = (gr_capsule){gr_scale(shape.capsule.a, scale), gr_scale(shape.capsule.b, scale),
                                     shape.capsule.radius * scale};
        break;
    case GR_SHAPE_BOX:
        shape.box.center = gr_scale(shape.box.center, scale);
        shape.box.half_extents = gr_scale(shape.box.half_extents, scale);
        break;
    case GR_SHAPE_HULL:
        shape.hull = copy_hull(into, shape.hull);
        break;
    case GR_SHAPE_MESH:
        shape.mesh = copy_mesh(into, shape.mesh);
        break;
    case GR_SHAPE_HEIGHTFIELD:
        shape.heightfield = copy_heightfield(into, shape.heightfield);
        break;
    default:
        break;
    }
    return shape;
}

gr_shape gr_copy_shape(const gr_shape *shape, float scale, void *block) {
    copier into = {scale, block};
    if (shape->type != GR_SHAPE_COMPOUND) {
        return copy_simple_shape(&into, *shape);
    }
    gr_compound_child *children = take(&into, shape->compound->child_count * sizeof *children);
    gr_compound *compound = take(&into, sizeof *compound);
    *compound = (gr_compound){.child_count = shape->compound->child_count};
    for (uint32_t i = 0; i < compound->child_count; i++) {
        children[i] = shape->compound->children[i];
        children[i].shape = copy_simple_shape(&into, children[i].shape);
        children[i].transform.position = gr_scale(children[i].transform.position, scale);
    }
    compound->children = children;
    return (gr_shape){.type = GR_SHAPE_COMPOUND, .compound = compound};
}

gr_mass gr_scale_mass(gr_mass mass, float scale) {
    float volume = scale * scale * scale;
    return (gr_mass){mass.mass * volume, gr_scale(mass.center, scale),
                     gr_mat3_scale(mass.inertia, volume * scale * scale)};
}
