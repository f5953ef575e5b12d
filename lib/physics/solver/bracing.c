// Makes a body heavier for one step, where it is so light for its load that the solver would let it give way.
#include "physics/solver/solver.h"

#include "physics/contacts/pairs.h"

// A body that one GR_LOPSIDED_RATIO times heavier presses against something firm counts as this share of that
// one's mass. Sweeps pass a load on in the ratio of the masses, and a contact's stiffness goes with its
// lighter body.
#define BRACED_SHARE (1.0f / 6.0f)

// A contact holds a body up against a push if their normals are within about 45 degrees.
#define OPPOSED 0.7f

// A body that flies between the two is not pressed, and would gain momentum with its mass. In m/s.
#define PRESSED_SPEED 2.0f

// How many light bodies in a row are looked through for something firm.
enum { MAX_DEPTH = 3 };

static void raise_mass(gr_body *body, float mass) {
    assert(body->motion == GR_DYNAMIC && body->awake);
    if (1.0f / mass < body->inverse_mass) {
        body->inverse_mass = 1.0f / mass;
        body->inverse_root_inertia =
            gr_scale(body->own_inverse_root_inertia, sqrtf(body->def.mass.mass / mass));
        body->braced = true;
    }
}

// The body keeps its angular momentum, or it would gain energy.
void gr_raise_inertia(gr_body *body, float moment) {
    assert(body->motion == GR_DYNAMIC && body->awake);
    gr_vec3 old = body->inverse_root_inertia;
    float most = 1.0f / sqrtf(gr_clamp(moment, FLT_MIN, GR_MAX_FORCE));
    if (most < gr_largest(old)) {
        gr_vec3 kept = gr_min3(gr_v3(most / old.x, most / old.y, most / old.z), gr_splat(1.0f));
        body->inverse_root_inertia = gr_mul(old, kept);
        body->spin =
            gr_rotate(body->principal, gr_mul(gr_unrotate(body->principal, body->spin), gr_mul(kept, kept)));
        body->braced = true;
    }
}

// A body that presses, directly or through others.
typedef struct press {
    gr_physics *physics;
    const gr_body *heavy;
} press;

// Whether one of a pair's contacts holds up the body at `side` against a push.
static bool opposes(const gr_physics *physics, const gr_pair *pair, uint32_t side, gr_vec3 push) {
    gr_vec3 along = gr_unrotate(physics->bodies.items[pair->a].rotation, side ? gr_neg(push) : push);
    for (uint32_t i = pair->first_contact; i != GR_END; i = physics->contacts.items[i].next) {
        if (gr_dot(physics->contacts.items[i].normal, along) > OPPOSED) {
            return true;
        }
    }
    return false;
}

// Braces a light body if the push goes on from it to something firm, and returns whether it does. Every way
// is followed, so the order of a body's pairs does not matter.
static bool press_on(const press *job, uint32_t index, gr_vec3 push, int depth) {
    const gr_physics *physics = job->physics;
    gr_body *body = &physics->bodies.items[index];
    float mass = BRACED_SHARE * job->heavy->def.mass.mass;
    bool goes_with_heavy =
        gr_distance(body->velocity, gr_velocity_at(job->heavy, body->center)) < PRESSED_SPEED;
    bool backed = false;
    for (uint32_t link = body->first_link; link != GR_END; link = physics->links.items[link].next) {
        uint32_t other = gr_linked_body(physics, link);
        const gr_body *behind = &physics->bodies.items[other];
        if (!opposes(physics, &physics->pairs.items[link / 2], link % 2, push) ||
            !(goes_with_heavy ||
              gr_distance(body->velocity, gr_velocity_at(behind, body->center)) < PRESSED_SPEED)) {
            continue;
        }
        bool is_firm = behind->motion != GR_DYNAMIC ||
                       GR_LOPSIDED_RATIO * behind->def.mass.mass >= job->heavy->def.mass.mass;
        backed |= is_firm || (depth < MAX_DEPTH && press_on(job, other, push, depth + 1));
    }
    if (backed) {
        raise_mass(body, mass);
    }
    return backed;
}

static void press_across(gr_physics *physics, const gr_pair_report *report) {
    const gr_body *a = &physics->bodies.items[report->a];
    const gr_body *b = &physics->bodies.items[report->b];
    const gr_body *heavy = a->def.mass.mass > b->def.mass.mass ? a : b;
    if (a->motion != GR_DYNAMIC ||
        heavy->def.mass.mass <= GR_LOPSIDED_RATIO * (heavy == a ? b : a)->def.mass.mass) {
        return;
    }
    for (uint32_t i = report->first_contact; i != GR_END; i = physics->contacts.items[i].next) {
        gr_vec3 normal = gr_rotate(a->rotation, physics->contacts.items[i].normal);
        press_on(&(press){physics, heavy}, heavy == a ? report->b : report->a,
                 heavy == a ? normal : gr_neg(normal), 1);
    }
}

// The forces that a body bore while it was braced would shoot it away as a first guess, now that it is
// lighter.
static void ease_forces(const gr_physics *physics, const gr_pair_report *report) {
    const gr_body *a = &physics->bodies.items[report->a];
    const gr_body *b = &physics->bodies.items[report->b];
    float lightening = gr_max(a->braced_mass * a->inverse_mass, b->braced_mass * b->inverse_mass);
    if (lightening > 1.01f) {
        gr_scale_forces(physics, report->first_contact, 1.0f / lightening);
    }
}

void gr_brace_pressed_bodies(gr_physics *physics) {
    const gr_pair_report *reports = physics->reports.items;
    uint32_t first = 0;
    while (first < physics->reports.count && !(reports[first].traits & GR_LOPSIDED)) {
        first++;
    }
    for (uint32_t i = first; i < physics->reports.count; i++) {
        if (reports[i].traits & GR_LOPSIDED && reports[i].first_contact != GR_END) {
            press_across(physics, &reports[i]);
        }
    }
    for (uint32_t i = first; i < physics->reports.count; i++) {
        if (reports[i].traits & GR_LOPSIDED) {
            ease_forces(physics, &reports[i]);
        }
    }
}
