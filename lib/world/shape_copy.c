// Where the scale is the same positive factor on all axes, a child keeps its own space, and posing only
// changes its transform. Any other scale does not commute with a turn, so a child is then placed first and
// scaled after.
#include "world/shape_copy.h"

#include "asset/mesh_layout.h"
#include "asset/rules.h"
#include "asset/shapes.h"
#include "base/common.h"
#include "collision/shapes/solid.h"

#include <stdalign.h>

typedef struct copier {
    gr_vec3 scale;
    bool jointed;
    uint8_t *block; // NULL only measures
    size_t size;
} copier;

static bool is_even(gr_vec3 scale) { return scale.x > 0.0f && scale.x == scale.y && scale.y == scale.z; }

static void *take(copier *into, size_t count, size_t item_size) {
    void *taken = into->block ? into->block + into->size : NULL;
    into->size += (count * item_size + alignof(void *) - 1) / alignof(void *) * alignof(void *);
    return taken;
}

// A hull stays round only if the scale keeps its section a circle.
static gr_vec3 scale_axis(gr_vec3 axis, gr_vec3 scale) {
    const float slack = 1e-4f;
    if (gr_length_squared(axis) == 0.0f) {
        return axis;
    }
    gr_vec3 across = gr_perpendicular(axis);
    gr_vec3 u = gr_mul(across, scale);
    gr_vec3 v = gr_mul(gr_cross(axis, across), scale);
    gr_vec3 scaled = gr_normalize(gr_mul(axis, scale));
    bool round = fabsf(gr_dot(u, u) - gr_dot(v, v)) + fabsf(gr_dot(u, v)) < slack * gr_dot(u, u) &&
                 fabsf(gr_dot(u, scaled)) + fabsf(gr_dot(v, scaled)) < slack * gr_length(u);
    return round ? scaled : gr_splat(0.0f);
}

// In a mirror, each face's edges run the other way round it.
static void copy_edges(const gr_hull *hull, bool mirrored, gr_half_edge *edges) {
    memcpy(edges, hull->edges, hull->edge_count * sizeof *edges);
    for (uint32_t i = 0; mirrored && i < hull->edge_count; i++) {
        edges[i].origin = hull->edges[i ^ 1].origin;
        edges[hull->edges[i].next].next = (uint16_t)i;
    }
}

// A hull that does not `last` shares nothing with its copy.
static gr_shape copy_hull(copier *into, const gr_hull *hull, gr_frame frame, bool lasts) {
    gr_vec3 scale = into->scale;
    gr_hull *copy = take(into, 1, sizeof *copy);
    gr_vec3 *vertices = take(into, hull->vertex_count, sizeof *vertices);
    gr_plane *planes = take(into, hull->face_count, sizeof *planes);
    bool shares = lasts && !gr_mirrors(scale);
    gr_half_edge *edges = take(into, shares ? 0 : hull->edge_count, sizeof *edges);
    uint16_t *face_edges = take(into, shares ? 0 : hull->face_count, sizeof *face_edges);
    if (!copy) {
        return (gr_shape){0};
    }
    *copy = *hull;
    copy->vertices = vertices;
    copy->planes = planes;
    copy->centroid = gr_mul(gr_frame_point(&frame, hull->centroid), scale);
    copy->volume *= fabsf(scale.x * scale.y * scale.z);
    copy->axis = scale_axis(gr_frame_vector(&frame, hull->axis), scale);
    copy->bounds = gr_aabb_empty();
    for (uint32_t i = 0; i < hull->vertex_count; i++) {
        vertices[i] = gr_mul(gr_frame_point(&frame, hull->vertices[i]), scale);
        copy->bounds = gr_aabb_add(copy->bounds, vertices[i]);
    }
    for (uint32_t i = 0; i < hull->face_count; i++) {
        gr_vec3 turned = gr_frame_vector(&frame, hull->planes[i].normal);
        gr_vec3 normal = gr_unscale(turned, scale);
        float shrink = 1.0f / gr_length(normal);
        planes[i] = (gr_plane){gr_scale(normal, shrink),
                               (hull->planes[i].offset + gr_dot(turned, frame.origin)) * shrink};
    }
    if (!shares) {
        copy_edges(hull, gr_mirrors(scale), edges);
        copy->edges = edges;
        copy->face_edges = memcpy(face_edges, hull->face_edges, hull->face_count * sizeof *face_edges);
    }
    return (gr_shape){.type = GR_SHAPE_HULL, .hull = copy};
}

static gr_shape copy_round(copier *into, gr_shape_type type, gr_capsule capsule, gr_transform place) {
    if (gr_stretches(into->scale)) {
        gr_ball_hull ball;
        gr_make_ball_hull(&ball, capsule);
        return copy_hull(into, &ball.hull, gr_frame_of(place), false);
    }
    capsule = (gr_capsule){gr_mul(gr_transform_point(place, capsule.a), into->scale),
                           gr_mul(gr_transform_point(place, capsule.b), into->scale),
                           capsule.radius * fabsf(into->scale.x)};
    return type == GR_SHAPE_SPHERE ? (gr_shape){.type = type, .sphere = {capsule.a, capsule.radius}}
                                   : (gr_shape){.type = type, .capsule = capsule};
}

static gr_shape copy_box(copier *into, const gr_shape *shape, gr_transform place) {
    gr_vec3 scale = into->scale;
    gr_obb box = shape->box;
    box.rotation = gr_quat_mul(place.rotation, box.rotation);
    if (gr_stretches(scale) && (into->jointed || gr_is_turned(box.rotation))) {
        gr_solid solid;
        gr_solid_place(&solid, shape, place);
        solid.box.volume = 8.0f * box.half_extents.x * box.half_extents.y * box.half_extents.z;
        return copy_hull(into, solid.hull, solid.frame, true);
    }
    box = (gr_obb){gr_mul(gr_transform_point(place, box.center), scale),
                   gr_mul(box.half_extents, gr_abs(scale)), gr_mirror_rotation(box.rotation, scale)};
    return (gr_shape){.type = GR_SHAPE_BOX, .box = box};
}

// The shape, placed and then scaled.
static gr_shape copy_convex(copier *into, const gr_shape *shape, gr_transform place) {
    switch (shape->type) {
    case GR_SHAPE_SPHERE:
        return copy_round(into, shape->type,
                          (gr_capsule){shape->sphere.center, shape->sphere.center, shape->sphere.radius},
                          place);
    case GR_SHAPE_CAPSULE:
        return copy_round(into, shape->type, shape->capsule, place);
    case GR_SHAPE_BOX:
        return copy_box(into, shape, place);
    default:
        return copy_hull(into, shape->hull, gr_frame_of(place), true);
    }
}

static gr_transform place_child(const gr_compound_child *child, const gr_transform *motions, gr_vec3 baked) {
    if (!motions || child->node == GR_NONE) {
        return child->transform;
    }
    gr_transform motion = motions[child->node];
    return gr_transform_mul(gr_transform_at(gr_mul(motion.position, baked), motion.rotation),
                            child->transform);
}

// The block begins with the children.
static gr_shape copy_compound(copier *into, const gr_compound *rest, const gr_transform *motions,
                              gr_vec3 baked) {
    gr_compound_child *children = take(into, rest->child_count, sizeof *children);
    gr_compound *compound = take(into, 1, sizeof *compound);
    for (uint32_t i = 0; i < rest->child_count; i++) {
        gr_compound_child child = rest->children[i];
        gr_transform place = place_child(&child, motions, baked);
        if (is_even(into->scale)) {
            child.transform = gr_transform_at(gr_mul(place.position, into->scale), place.rotation);
            child.shape = into->scale.x == 1.0f ? child.shape
                                                : copy_convex(into, &child.shape, gr_transform_identity());
        } else {
            child.transform = gr_transform_identity();
            child.shape = copy_convex(into, &child.shape, place);
        }
        if (children) {
            children[i] = child;
        }
    }
    if (compound) {
        *compound = (gr_compound){.children = children, .child_count = rest->child_count};
    }
    return (gr_shape){.type = GR_SHAPE_COMPOUND, .compound = compound};
}

// A piece for what each joint turns, after one for the rest. One with no triangles is a point of the mesh.
static void measure_pieces(const gr_posed_mesh *posed, gr_mesh_piece *pieces) {
    const gr_mesh_tree *mesh = posed->mesh;
    for (uint32_t i = 0; i < posed->piece_count; i++) {
        pieces[i] =
            (gr_mesh_piece){gr_transform_identity(), posed->piece_of_tag ? gr_aabb_empty() : mesh->bounds};
    }
    for (uint32_t i = 0; posed->piece_of_tag && i < 3 * mesh->triangle_count; i++) {
        gr_aabb *bounds = &pieces[posed->piece_of_tag[mesh->tags[i / 3]]].bounds;
        *bounds = gr_aabb_add(*bounds, gr_mesh_vertex(mesh, i / 3, (int)(i % 3)));
    }
    for (gr_mesh_piece *piece = pieces; piece < pieces + posed->piece_count; piece++) {
        if (piece->bounds.min.x > piece->bounds.max.x) {
            piece->bounds = gr_aabb_between(mesh->vertices[0], mesh->vertices[0]);
        }
    }
}

// The block begins with the pieces.
static gr_shape pose_mesh(copier *into, const gr_mesh_tree *mesh, const gr_model *jointed) {
    bool in_pieces = jointed && mesh->tags;
    uint32_t count = in_pieces ? jointed->joint_count + 1 : 1;
    gr_mesh_piece *pieces = take(into, count, sizeof *pieces);
    gr_posed_mesh *posed = take(into, 1, sizeof *posed);
    uint32_t *carriers = in_pieces ? take(into, jointed->node_count, sizeof *carriers) : NULL;
    if (carriers) {
        gr_find_carriers(jointed, carriers);
    }
    if (posed) {
        *posed = (gr_posed_mesh){mesh, into->scale, pieces, count, carriers};
        measure_pieces(posed, pieces);
    }
    return (gr_shape){.type = GR_SHAPE_POSED_MESH, .posed_mesh = posed};
}

static gr_shape copy_heightfield(copier *into, const gr_heightfield *field) {
    gr_heightfield *copy = take(into, 1, sizeof *copy);
    if (copy) {
        *copy = *field;
        copy->scale = gr_mul(field->scale, into->scale);
        copy->bounds = gr_scale_aabb(field->bounds, into->scale);
    }
    return (gr_shape){.type = GR_SHAPE_HEIGHTFIELD, .heightfield = copy};
}

static gr_shape copy_shape(copier *into, const gr_copy_plan *plan) {
    const gr_shape *shape = plan->rest;
    switch (shape->type) {
    case GR_SHAPE_COMPOUND:
        return copy_compound(into, shape->compound, NULL, gr_splat(1.0f));
    case GR_SHAPE_MESH:
        return pose_mesh(into, shape->mesh, plan->jointed);
    case GR_SHAPE_HEIGHTFIELD:
        return copy_heightfield(into, shape->heightfield);
    default:
        return gr_shape_is_convex(shape) ? copy_convex(into, shape, gr_transform_identity()) : *shape;
    }
}

size_t gr_shape_copy_size(const gr_copy_plan *plan) {
    copier into = {plan->scale, plan->jointed != NULL, NULL, 0};
    copy_shape(&into, plan);
    return into.size;
}

gr_shape gr_copy_shape(const gr_copy_plan *plan, void *block) {
    return copy_shape(&(copier){plan->scale, plan->jointed != NULL, block, 0}, plan);
}

void gr_pose_shape_copy(const gr_copy_plan *plan, void *block, const gr_transform *motions, gr_vec3 baked) {
    const gr_shape *rest = plan->rest;
    assert(plan->jointed && (rest->type == GR_SHAPE_COMPOUND || rest->type == GR_SHAPE_MESH));
    if (rest->type == GR_SHAPE_COMPOUND) {
        copy_compound(&(copier){plan->scale, true, block, 0}, rest->compound, motions, baked);
        return;
    }
    gr_mesh_piece *pieces = block;
    for (uint32_t i = 0; i < (rest->mesh->tags ? plan->jointed->joint_count : 1); i++) {
        gr_transform motion =
            motions[rest->mesh->tags ? plan->jointed->joints[i].node : rest->mesh->only_tag];
        pieces[rest->mesh->tags ? i + 1 : 0].transform =
            gr_transform_at(gr_mul(motion.position, baked), motion.rotation);
    }
}

// It is the second moments that scale as the square of lengths, and the inertia is made from those.
gr_mass gr_scale_mass(gr_mass mass, gr_vec3 scale) {
    float volume = fabsf(scale.x * scale.y * scale.z);
    gr_mat3 stretch = gr_mat3_diagonal(scale);
    gr_mat3 inertia = gr_mat3_scale(gr_mat3_mul(stretch, gr_mat3_mul(mass.inertia, stretch)), volume);
    gr_vec3 own = {mass.inertia.x.x, mass.inertia.y.y, mass.inertia.z.z};
    gr_vec3 moments = gr_max3(gr_sub(gr_splat(0.5f * (own.x + own.y + own.z)), own), gr_splat(0.0f));
    moments = gr_scale(gr_mul(moments, gr_mul(scale, scale)), volume);
    if (gr_stretches(scale)) {
        inertia.x.x = moments.y + moments.z;
        inertia.y.y = moments.z + moments.x;
        inertia.z.z = moments.x + moments.y;
    }
    return (gr_mass){mass.mass * volume, gr_mul(mass.center, scale), inertia};
}
