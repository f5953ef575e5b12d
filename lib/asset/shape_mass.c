// Mass properties. They are summed as second moments, the integrals of x x^T, which add and turn more simply
// than inertia does; the inertia tensor is their trace times the identity, less themselves.
#include "asset/shapes.h"

typedef struct moments {
    float volume;
    gr_vec3 center;
    gr_mat3 second; // about the centre
} moments;

// Adds weight * v v^T.
static gr_mat3 add_outer(gr_mat3 sum, gr_vec3 v, float weight) {
    gr_mat3 outer = gr_mat3_columns(gr_scale(v, v.x), gr_scale(v, v.y), gr_scale(v, v.z));
    return gr_mat3_add(sum, gr_mat3_scale(outer, weight));
}

static moments moved(moments m, gr_transform transform) {
    gr_mat3 axes = gr_mat3_from_quat(transform.rotation);
    return (moments){m.volume, gr_transform_point(transform, m.center),
                     gr_mat3_mul(gr_mat3_mul(axes, m.second), gr_mat3_transpose(axes))};
}

// A cylinder and two half balls, whose centres of mass lie 3/8 of the radius beyond its ends.
static moments capsule_moments(gr_capsule capsule) {
    float r = capsule.radius;
    float length = gr_distance(capsule.a, capsule.b);
    float ball = 4.0f / 3.0f * GR_PI * r * r * r;
    float cylinder = GR_PI * r * r * length;
    float across = (cylinder / 4.0f + ball / 5.0f) * r * r;
    float along = cylinder * length * length / 12.0f +
                  ball * (r * r / 5.0f + 0.375f * r * length + length * length / 4.0f);
    return (moments){ball + cylinder, gr_lerp3(capsule.a, capsule.b, 0.5f),
                     add_outer(gr_mat3_diagonal(gr_splat(across)), gr_normalize(gr_sub(capsule.b, capsule.a)),
                               along - across)};
}

static moments box_moments(gr_obb box) {
    gr_vec3 half = box.half_extents;
    float volume = 8.0f * half.x * half.y * half.z;
    moments centred = {.volume = volume,
                       .second = gr_mat3_diagonal(gr_scale(gr_mul(half, half), volume / 3.0f))};
    return moved(centred, gr_transform_at(box.center, box.rotation));
}

// A fan of tetrahedra from the centroid: one for each half-edge, with the first corner of its face.
static moments hull_moments(const gr_hull *hull) {
    moments sum = {.center = hull->centroid};
    for (uint32_t i = 0; i < hull->edge_count; i++) {
        const gr_half_edge *edge = &hull->edges[i];
        gr_vec3 a = gr_sub(hull->vertices[hull->edges[hull->face_edges[edge->face]].origin], sum.center);
        gr_vec3 b = gr_sub(hull->vertices[edge->origin], sum.center);
        gr_vec3 c = gr_sub(hull->vertices[hull->edges[edge->next].origin], sum.center);
        float volume = gr_dot(a, gr_cross(gr_sub(b, a), gr_sub(c, a))) / 6.0f;
        const gr_vec3 terms[4] = {a, b, c, gr_add(a, gr_add(b, c))};
        for (int t = 0; t < 4; t++) {
            sum.second = add_outer(sum.second, terms[t], volume / 20.0f);
        }
        sum.volume += volume;
    }
    return sum;
}

static moments joined(moments a, moments b) {
    float volume = a.volume + b.volume;
    float share = volume > 0.0f ? b.volume / volume : 0.0f;
    return (moments){
        volume, gr_lerp3(a.center, b.center, share),
        add_outer(gr_mat3_add(a.second, b.second), gr_sub(b.center, a.center), a.volume * share)};
}

static moments shape_moments(const gr_shape *shape) {
    moments sum = {0};
    switch (shape->type) {
    case GR_SHAPE_SPHERE:
        return capsule_moments(
            (gr_capsule){shape->sphere.center, shape->sphere.center, shape->sphere.radius});
    case GR_SHAPE_CAPSULE:
        return capsule_moments(shape->capsule);
    case GR_SHAPE_BOX:
        return box_moments(shape->box);
    case GR_SHAPE_HULL:
        return hull_moments(shape->hull);
    case GR_SHAPE_COMPOUND:
        for (uint32_t i = 0; i < shape->compound->child_count; i++) {
            const gr_compound_child *child = &shape->compound->children[i];
            sum = joined(sum, moved(shape_moments(&child->shape), child->transform));
        }
        return sum;
    default:
        return sum;
    }
}

gr_mass gr_shape_mass(const gr_shape *shape, float density) {
    moments m = shape_moments(shape);
    gr_mat3 inertia = gr_mat3_scale(m.second, -density);
    // Summing the other two, where the trace less one would cancel, keeps a needle's inertia about its
    // length.
    inertia.x.x = density * (m.second.y.y + m.second.z.z);
    inertia.y.y = density * (m.second.z.z + m.second.x.x);
    inertia.z.z = density * (m.second.x.x + m.second.y.y);
    return (gr_mass){density * m.volume, m.center, inertia};
}
