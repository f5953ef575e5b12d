// Drops the contacts of a body with the seams of a floor that is made of flush pieces.
//
// The side of the next tile is an obstacle only as long as it is seen alone. If it is touched in the plane of
// a floor that the body is on, and nothing of it rises above that plane, it is a part of that floor. Seams
// within one mesh never get here; see collision/pairs/triangle.c.
#include "physics/contacts/pairs.h"

#include "asset/shapes.h"
#include "collision/shapes/pieces.h"
#include "physics/solver/solver.h"

// Normals within three degrees are those of one floor. A ball's, at a rim, lean by less and still trip it.
#define COSINE_OF_LEVEL 0.9986f
#define COSINE_OF_LEVEL_FOR_POINTS 0.999995f

// Where a contact lies on its A, from the position of that body.
typedef struct patch {
    const gr_body *body;
    int32_t child;
    gr_vec3 normal, points[GR_MANIFOLD_POINTS];
    uint32_t count;
    float depth;
} patch;

static patch patch_of(const gr_physics *physics, const gr_contact *contact) {
    const gr_body *a = &physics->bodies.items[contact->a];
    const gr_body *b = &physics->bodies.items[contact->b];
    patch found = {a, contact->child_a, gr_rotate(a->rotation, contact->normal),
                   .count = contact->point_count};
    for (uint32_t i = 0; i < found.count; i++) {
        gr_vec3 anchor =
            gr_add(gr_sub(b->center, a->center), gr_rotate(b->rotation, contact->points[i].anchor));
        float height = gr_dot(anchor, found.normal) - contact->points[i].plane;
        found.points[i] =
            gr_add(gr_sub(a->center, a->position), gr_add_scaled(anchor, found.normal, -height));
        found.depth = gr_max(found.depth, contact->radius - height);
    }
    return found;
}

typedef struct rise_search {
    gr_plane ceiling;
    gr_aabb near;
    bool rises;
} rise_search;

static void find_rising_triangles(void *context, const gr_triangles *triangles) {
    rise_search *search = context;
    gr_plane4 planes = gr_triangle_planes(triangles);
    gr_vec3 point = gr_aabb_center(search->near);
    gr_float4 distances = gr_abs4(gr_dot4(planes.normal, point) - planes.offset);
    for (int lane = 0; lane < (int)triangles->count; lane++) {
        gr_aabb box = gr_aabb_empty();
        float top = -FLT_MAX;
        for (int i = 0; i < 3; i++) {
            gr_vec3 corner = gr_lane_x4(&triangles->corners[i], lane);
            box = gr_aabb_add(box, corner);
            top = gr_max(top, gr_plane_distance(search->ceiling, corner));
        }
        search->rises |=
            top > 0.0f && distances[lane] < GR_LINEAR_SLOP && gr_aabb_overlaps(box, search->near);
    }
}

// Whether the child or the triangles that are touched rise above a plane, given in the space of their body.
static bool rises_above(const patch *touched, gr_plane ceiling) {
    const gr_shape *shape = &touched->body->def.shape;
    if (!gr_shape_is_surface(shape)) {
        gr_solid solid;
        gr_solid_place_child(&solid, shape, (uint32_t)GR_MAX(touched->child, 0), NULL);
        return gr_solid_extent(&solid, ceiling.normal) > ceiling.offset;
    }
    rise_search search = {.ceiling = ceiling};
    for (uint32_t i = 0; i < touched->count && !search.rises; i++) {
        search.near = gr_aabb_around(gr_unrotate(touched->body->rotation, touched->points[i]),
                                     gr_splat(GR_LINEAR_SLOP));
        gr_probe probe = gr_probe_of(search.near, 0.0f);
        gr_visit_triangles(shape, &probe, find_rising_triangles, &search);
    }
    return search.rises;
}

static bool lies_in(const patch *seam, const patch *floor, float tolerance) {
    gr_vec3 on_floor = gr_add(gr_sub(floor->body->position, seam->body->position), floor->points[0]);
    float level = gr_dot(floor->normal, on_floor);
    for (uint32_t i = 0; i < seam->count; i++) {
        float height = gr_dot(floor->normal, seam->points[i]) - level;
        if (height > tolerance || height < -floor->depth - 2.0f * tolerance) {
            return false;
        }
    }
    return !rises_above(seam,
                        (gr_plane){gr_unrotate(seam->body->rotation, floor->normal), level + tolerance});
}

// The two faces of a ridge each lie in the other, and both stay.
static bool is_seam(const gr_physics *physics, const gr_contact *contact) {
    const gr_body *body = &physics->bodies.items[contact->b];
    float tolerance = gr_min(0.5f * GR_LINEAR_SLOP, 0.25f * gr_contact_margin(body));
    float level = contact->point_count > 2 ? COSINE_OF_LEVEL : COSINE_OF_LEVEL_FOR_POINTS;
    patch seam = patch_of(physics, contact);
    for (uint32_t link = body->first_link; link != GR_END; link = physics->links.items[link].next) {
        const gr_pair *pair = &physics->pairs.items[link / 2];
        if (!(pair->kind & GR_KIND_ANCHORED) ||
            (pair->a == contact->a && gr_shape_is_surface(&seam.body->def.shape))) {
            continue;
        }
        for (uint32_t i = pair->first_contact; i != GR_END; i = physics->contacts.items[i].next) {
            const gr_contact *other = &physics->contacts.items[i];
            if (gr_dot(gr_rotate(physics->bodies.items[pair->a].rotation, other->normal), seam.normal) >
                level) {
                continue;
            }
            patch floor = patch_of(physics, other);
            if (lies_in(&seam, &floor, tolerance) && !lies_in(&floor, &seam, tolerance)) {
                return true;
            }
        }
    }
    return false;
}

static void drop_seams_of(gr_physics *physics, uint32_t report) {
    gr_pair *pair = &physics->pairs.items[physics->pair_list.items[report]];
    for (uint32_t i = pair->first_contact; i != GR_END;) {
        uint32_t next = physics->contacts.items[i].next;
        if (is_seam(physics, &physics->contacts.items[i])) {
            gr_remove_contact(physics, pair, i);
            // The floor may be gone by the next step.
            pair->slack = 0.0f;
            gr_report_on(physics, pair, true, &physics->reports.items[report]);
        }
        i = next;
    }
}

// Fills in `footings`, and lists the pairs that have new anchored contacts.
static void find_footings(gr_physics *physics) {
    gr_indices *fresh = &physics->seam_suspects;
    memset(physics->footings.items, 0, physics->regions.slot_bodies.count * sizeof(gr_footholds));
    fresh->count = 0;
    for (uint32_t i = 0; i < physics->reports.count; i++) {
        const gr_pair_report *report = &physics->reports.items[i];
        if (report->traits & GR_AGAINST_STATIC) {
            physics->footings.items[gr_slot_of(physics, report->b)].static_report = i + 1;
        }
        if (report->kind & GR_KIND_ANCHORED && report->first_contact != GR_END) {
            bool has_pieces = report->traits & GR_SEVERAL_CONTACTS &&
                              physics->bodies.items[report->a].shape_type == GR_SHAPE_COMPOUND;
            physics->footings.items[gr_slot_of(physics, report->b)].footholds += 1u + has_pieces;
            fresh->items[fresh->count] = i;
            fresh->count += (report->traits & GR_FRESH_CONTACTS) != 0;
        }
    }
}

bool gr_drop_seam_contacts(gr_physics *physics) {
    const gr_allocator *allocator = &physics->def.allocator;
    if (!gr_array_reserve(allocator, &physics->footings, physics->regions.slot_bodies.count) ||
        !gr_array_reserve(allocator, &physics->seam_suspects, physics->reports.count)) {
        return false;
    }
    find_footings(physics);
    for (uint32_t i = 0; i < physics->seam_suspects.count; i++) {
        uint32_t report = physics->seam_suspects.items[i];
        if (physics->footings.items[gr_slot_of(physics, physics->reports.items[report].b)].footholds > 1) {
            drop_seams_of(physics, report);
        }
    }
    return true;
}
