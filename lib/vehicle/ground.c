// Finds the ground beneath a track, as a polyline in its side view.
//
// A fixed row of rays misses corners: a kerb would seem to jump from one ray to the next. But each hit also
// gives a slope, and where two neighbours' slopes disagree with the line between them, a corner lies there.
// A few more rays close in on it. On smooth ground there are none.
#include "vehicle/gear.h"

enum { EDGE_ROUNDS = 5 };

// Of the track's length: a corner that stands less than this off the polyline is not worth a ray.
static const float EDGE_TOLERANCE = 0.002f;
// A face steeper than this is a wall, and the hull's collider deals with it.
static const float MIN_NORMAL_Y = 0.1f;

// What turns a place along a track into a ray, and its hit into a point.
typedef struct sensor {
    const gr_gear *gear;
    gr_ground_source source;
    gr_mat3 axes;
    gr_vec3 origin, backward, translation;
} sensor;

static sensor make_sensor(const gr_vehicle *vehicle, const gr_gear *gear, gr_ground_source source) {
    gr_transform pose = vehicle->state->pose;
    gr_mat3 axes = gr_mat3_from_quat(pose.rotation);
    gr_vec3 top = gr_scale(gr_v3(gear->x, gear->probe_top, 0.0f), vehicle->scale);
    return (sensor){
        .gear = gear,
        .source = source,
        .axes = axes,
        .origin = gr_add(pose.position, gr_mat3_apply(axes, top)),
        .backward = gr_scale(axes.z, vehicle->scale),
        .translation = gr_scale(axes.y, (gear->probe_bottom - gear->probe_top) * vehicle->scale),
    };
}

static gr_ground_point read_hit(const sensor *s, float z, const gr_ground_ray *ray, gr_body_id body) {
    float rise = gr_dot(ray->normal, s->axes.y);
    if (!(ray->fraction > 0.0f && ray->fraction < 1.0f && rise > MIN_NORMAL_Y && gr_finite3(ray->normal))) {
        return (gr_ground_point){.position = {z, s->gear->probe_bottom}};
    }
    gr_vec2 lean = gr_v2(gr_dot(ray->normal, s->axes.x), gr_dot(ray->normal, s->axes.z));
    return (gr_ground_point){
        .position = {z, gr_lerp(s->gear->probe_top, s->gear->probe_bottom, ray->fraction)},
        .slope = gr_scale2(lean, -1.0f / rise),
        .body = body,
        .hit = true,
    };
}

static void probe(const sensor *s, const float *places, uint32_t count, gr_ground_ray *rays,
                  gr_ground_point *points) {
    for (uint32_t first = 0; first < count; first += GR_RAY_BATCH) {
        uint32_t end = GR_MIN(first + GR_RAY_BATCH, count);
        for (uint32_t i = first; i < end; i++) {
            rays[i] = (gr_ground_ray){.origin = gr_add_scaled(s->origin, s->backward, places[i]),
                                      .translation = s->translation,
                                      .fraction = 1.0f};
        }
        gr_body_id bodies[GR_RAY_BATCH];
        s->source.cast(s->source.context, rays + first, bodies, end - first);
        for (uint32_t i = first; i < end; i++) {
            points[i] = read_hit(s, places[i], &rays[i], bodies[i - first]);
        }
    }
}

// Where between two neighbours a corner may lie, from 0 to 1; or 0 if the line between them will do.
static float corner_between(const gr_ground_point *a, const gr_ground_point *b, float tolerance) {
    gr_vec2 chord = gr_sub2(b->position, a->position);
    // How far each stands above the other's tangent.
    float b_above = chord.y - a->slope.y * chord.x;
    float a_above = b->slope.y * chord.x - chord.y;
    if (fabsf(a_above) <= tolerance || fabsf(b_above) <= tolerance) {
        return 0.0f;
    }
    if (a_above * b_above < 0.0f) {
        return 0.5f; // a step
    }
    float crossing = a_above / (a_above + b_above); // a crease, where the tangents cross
    return fabsf(b_above * crossing) > tolerance ? gr_clamp(crossing, 0.05f, 0.95f) : 0.0f;
}

// Both lists are in order, and the profile has room.
static void merge_into_profile(gr_gear *gear, const gr_ground_point *added, uint32_t count) {
    uint32_t kept = gear->profile_count;
    gear->profile_count += count;
    for (uint32_t place = gear->profile_count; count > 0;) {
        if (gear->profile[kept - 1].position.x > added[count - 1].position.x) {
            gear->profile[--place] = gear->profile[--kept];
        } else {
            gear->profile[--place] = added[--count];
            gear->profile[place].at_edge = true;
        }
    }
}

// False once there is nothing more to find, or no room for it.
static bool close_in_on_edges(const sensor *s, gr_gear *gear) {
    float tolerance = EDGE_TOLERANCE * gear->length;
    uint32_t room = gear->probe_count + GR_EDGE_PROBES - gear->profile_count;
    float places[GR_EDGE_PROBES];
    uint32_t count = 0;
    for (uint32_t i = 0; i + 1 < gear->profile_count && count < room; i++) {
        const gr_ground_point *a = &gear->profile[i];
        float z = gr_lerp(a[0].position.x, a[1].position.x, corner_between(a, a + 1, tolerance));
        if (z > a[0].position.x && z < a[1].position.x) {
            places[count++] = z;
        }
    }
    if (count == 0) {
        return false;
    }
    gr_ground_ray rays[GR_EDGE_PROBES];
    gr_ground_point points[GR_EDGE_PROBES];
    probe(s, places, count, rays, points);
    merge_into_profile(gear, points, count);
    return true;
}

void gr_sense_ground(const gr_vehicle *vehicle, gr_gear *gear, gr_ground_source source, gr_ground_ray *rays) {
    sensor s = make_sensor(vehicle, gear, source);
    probe(&s, gear->probes, gear->probe_count, rays, gear->profile);
    gear->profile_count = gear->probe_count;
    for (int round = 0; round < EDGE_ROUNDS && close_in_on_edges(&s, gear); round++) {
    }
}
