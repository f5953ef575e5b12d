// Turns manifolds into contacts that are fixed in their bodies, and back into points in the world.
#include "physics/contacts/pairs.h"

#include "collision/pairs/patch.h"
#include "physics/constraints/supports.h"

// Old forces carry over to a contact whose normal is within about 25 degrees.
#define SAME_NORMAL 0.9f

static float core_radius(const gr_body *body) {
    if (body->shape_type == GR_SHAPE_SPHERE) {
        return body->def.shape.sphere.radius;
    }
    return body->shape_type == GR_SHAPE_CAPSULE ? body->def.shape.capsule.radius : 0.0f;
}

// What all of a pair's contacts have in common. Copying a blank is quicker than the string store that clears
// one.
static void begin_contact(gr_contact *contact, const gr_pair *pair, const gr_body *a, const gr_body *b) {
    static const gr_contact blank = {.approach = -1.0f};
    float radius = a->motion == GR_DYNAMIC ? gr_min(a->thickness, b->thickness) : b->thickness;
    memcpy(contact, &blank, sizeof blank);
    contact->radius = core_radius(b);
    contact->friction = sqrtf(a->def.friction * b->def.friction);
    contact->restitution = gr_max(a->def.restitution, b->def.restitution);
    contact->rolling = gr_max(a->def.rolling_resistance, b->def.rolling_resistance) * radius;
    contact->gravity_scale = b->def.gravity_scale - (a->motion == GR_DYNAMIC ? a->def.gravity_scale : 0.0f);
    contact->a = pair->a;
    contact->b = pair->b;
}

static float strength_against(const gr_body *body, const gr_body *other, float approach) {
    const gr_body_def *def = &body->def;
    bool yields =
        gr_max(approach, 0.0f) >= def->yield_speed && (!def->yields_to || def->yields_to == other->def.user);
    return yields ? def->strength : 0.0f;
}

// The weaker body's, or 0 if neither gives way.
static float contact_strength(const gr_body *a, const gr_body *b, gr_vec3 normal) {
    if (a->def.strength == 0.0f && b->def.strength == 0.0f) {
        return 0.0f;
    }
    float approach = gr_dot(gr_sub(a->velocity, b->velocity), normal);
    float first = strength_against(a, b, approach);
    float second = strength_against(b, a, approach);
    return gr_min(first, second) > 0.0f ? gr_min(first, second) : gr_max(first, second);
}

// A strength is the whole body's. A blow that will break it is shared among the contacts that close in this
// step, or a hull of many pieces would pay it once for each.
static void share_strength(const gr_physics *physics, const gr_pair *pair, const gr_manifold *manifolds,
                           gr_contact *contacts, uint32_t count) {
    const gr_body *a = &physics->bodies.items[pair->a];
    const gr_body *b = &physics->bodies.items[pair->b];
    uint32_t breaking = 0;
    for (uint32_t i = 0; i < count; i++) {
        float approach = gr_dot(gr_sub(a->velocity, b->velocity), manifolds[i].normal);
        float excess = approach - gr_max(gr_least_separation(&manifolds[i]), 0.0f) / physics->dt;
        breaking += contacts[i].strength > 0.0f && excess > 0.0f &&
                    approach > contacts[i].strength * (a->inverse_mass + b->inverse_mass);
    }
    for (uint32_t i = 0; breaking > 1 && i < count; i++) {
        contacts[i].strength /= (float)breaking;
    }
}

static void fix_in_bodies(gr_contact *contact, const gr_manifold *manifold, const gr_body *a,
                          const gr_body *b) {
    gr_vec3 normal = manifold->normal;
    gr_vec3 origin_from_b = gr_sub(a->position, b->center);
    float height = gr_dot(gr_sub(b->center, a->center), normal) - contact->radius;
    contact->normal = gr_unrotate(a->rotation, normal);
    contact->child_a = manifold->child_a;
    contact->child_b = manifold->child_b;
    contact->point_count = manifold->point_count;
    for (uint32_t i = 0; i < manifold->point_count; i++) {
        const gr_manifold_point *point = &manifold->points[i];
        gr_vec3 anchor = gr_add_scaled(gr_add(origin_from_b, point->anchor), normal,
                                       0.5f * point->separation + contact->radius);
        contact->points[i] = (gr_contact_point){gr_unrotate(b->rotation, anchor),
                                                height + gr_dot(anchor, normal) - point->separation};
    }
}

// Each old point leaves its load to the nearest new one. Unlike matching by feature, this keeps the whole
// load when a face tips onto an edge, or slides from one triangle to the next.
static void inherit_forces(gr_contact *contact, const gr_contact *old) {
    for (uint32_t i = 0; i < old->point_count; i++) {
        uint32_t nearest = 0;
        float least = FLT_MAX;
        for (uint32_t j = 0; j < contact->point_count; j++) {
            float distance = gr_length_squared(gr_sub(contact->points[j].anchor, old->points[i].anchor));
            nearest = distance < least ? j : nearest;
            least = gr_min(distance, least);
        }
        contact->loads[nearest] += old->loads[i];
    }
    contact->slide = gr_add(contact->slide, old->slide);
    contact->twist += old->twist;
    if (contact->rolling > 0.0f) {
        contact->roll = gr_add(contact->roll, old->roll);
    }
}

// The contact that is most nearly parallel to an old one, with nearness to settle close cases; or NULL.
static gr_contact *find_heir(gr_contact *contacts, uint32_t count, const gr_contact *old, float reach) {
    gr_contact *heir = NULL;
    float best = -FLT_MAX;
    for (gr_contact *contact = contacts; contact < contacts + count; contact++) {
        float alignment = gr_dot(contact->normal, old->normal);
        float distance = count > 1 ? gr_distance(contact->points[0].anchor, old->points[0].anchor) : 0.0f;
        float score = alignment - 0.01f * distance / reach;
        if (alignment > SAME_NORMAL && score > best) {
            heir = contact;
            best = score;
        }
    }
    return heir;
}

uint32_t gr_find_contacts(const gr_physics *physics, const gr_pair *pair, float margin, gr_pair_cache *cache,
                          gr_contact *contacts) {
    const gr_body *a = &physics->bodies.items[pair->a];
    const gr_body *b = &physics->bodies.items[pair->b];
    gr_transform at_a = gr_transform_of_body(a);
    gr_transform at_b = gr_transform_of_body(b);
    gr_manifold manifolds[GR_MAX_MANIFOLDS];
    uint32_t count = gr_collide(&a->def.shape, &at_a, &b->def.shape, &at_b, margin, cache, manifolds);
    bool has_riders = count > 0 && gr_supports_of(physics)->riders.count > 0;
    float most_friction = has_riders ? gr_level_manifolds(physics, pair, manifolds, &count) : FLT_MAX;
    for (uint32_t i = 0; i < count; i++) {
        begin_contact(&contacts[i], pair, a, b);
        contacts[i].strength = contact_strength(a, b, manifolds[i].normal);
        contacts[i].friction = gr_min(contacts[i].friction, most_friction);
        fix_in_bodies(&contacts[i], &manifolds[i], a, b);
    }
    if (a->def.strength > 0.0f || b->def.strength > 0.0f) {
        share_strength(physics, pair, manifolds, contacts, count);
    }
    for (uint32_t i = pair->first_contact; i != GR_END; i = physics->contacts.items[i].next) {
        gr_contact *heir = find_heir(contacts, count, &physics->contacts.items[i], b->reach);
        if (heir) {
            inherit_forces(heir, &physics->contacts.items[i]);
        }
    }
    return count;
}

void gr_scale_forces(const gr_physics *physics, uint32_t first_contact, float scale) {
    for (uint32_t i = first_contact; i != GR_END; i = physics->contacts.items[i].next) {
        gr_contact *contact = &physics->contacts.items[i];
        float *forces[] = {&contact->loads[0], &contact->loads[1], &contact->loads[2], &contact->loads[3],
                           &contact->slide.x,  &contact->slide.y,  &contact->slide.z,  &contact->twist,
                           &contact->roll.x,   &contact->roll.y,   &contact->roll.z};
        for (size_t j = 0; j < GR_COUNT(forces); j++) {
            *forces[j] = scale > 0.0f ? *forces[j] * scale : 0.0f;
        }
        contact->approach = scale > 0.0f ? contact->approach : -1.0f;
    }
}

gr_body_contact gr_describe_point(const gr_physics *physics, const gr_contact *contact, uint32_t point) {
    const gr_body *a = &physics->bodies.items[contact->a];
    const gr_body *b = &physics->bodies.items[contact->b];
    gr_vec3 normal = gr_rotate(a->rotation, contact->normal);
    gr_vec3 arm =
        gr_add_scaled(gr_rotate(b->rotation, contact->points[point].anchor), normal, -contact->radius);
    float separation =
        gr_dot(gr_add(gr_sub(b->center, a->center), arm), normal) - contact->points[point].plane;
    return (gr_body_contact){.a = gr_id_of_body(physics, contact->a),
                             .b = gr_id_of_body(physics, contact->b),
                             .child_a = contact->child_a,
                             .child_b = contact->child_b,
                             .point = gr_add(b->center, gr_add_scaled(arm, normal, -0.5f * separation)),
                             .normal = normal,
                             .separation = separation,
                             .force = contact->loads[point]};
}

typedef struct contact_list {
    gr_body_contact *items;
    uint32_t count, capacity;
} contact_list;

static void list_touching_points(const gr_physics *physics, const gr_pair *pair, contact_list *list) {
    for (uint32_t i = pair->first_contact; i != GR_END; i = physics->contacts.items[i].next) {
        for (uint32_t j = 0; j < physics->contacts.items[i].point_count; j++) {
            gr_body_contact point = gr_describe_point(physics, &physics->contacts.items[i], j);
            if (point.force > 0.0f || point.separation <= 0.0f) {
                if (list->count < list->capacity) {
                    list->items[list->count] = point;
                }
                list->count++;
            }
        }
    }
}

// A body's own list of pairs is in an order that a restored state does not share.
static uint32_t next_pair_of(const gr_physics *physics, const gr_body *body, uint32_t from) {
    uint32_t next = GR_END;
    for (uint32_t link = body->first_link; link != GR_END; link = physics->links.items[link].next) {
        if (link / 2 >= from && physics->pairs.items[link / 2].first_contact != GR_END) {
            next = GR_MIN(next, link / 2);
        }
    }
    return next;
}

uint32_t gr_physics_contacts(const gr_physics *physics, gr_body_id body, gr_body_contact *contacts,
                             uint32_t capacity) {
    enum { FEW_PAIRS = 64 };
    contact_list list = {contacts, 0, capacity};
    const gr_body *found = gr_find_body(physics, body);
    if (!found && body.generation) {
        return 0;
    }
    // Picking out a body's pairs in order is quadratic, so after a few, a scan of all pairs takes over.
    uint32_t index = 0;
    for (int i = 0; found && i < FEW_PAIRS; i++, index++) {
        index = next_pair_of(physics, found, index);
        if (index == GR_END) {
            return list.count;
        }
        list_touching_points(physics, &physics->pairs.items[index], &list);
    }
    for (; index < physics->pairs.count; index++) {
        const gr_pair *pair = &physics->pairs.items[index];
        if (pair->exists && (!found || pair->a == body.index || pair->b == body.index)) {
            list_touching_points(physics, pair, &list);
        }
    }
    return list.count;
}
