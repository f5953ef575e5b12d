// Fits the wheels to the contour, and adds unseen ones wherever the loop would otherwise hang on nothing.
#include "rig/cut/stages.h"

// The ground run is the part of the underside whose slope is within this of its usual slope.
static const float GROUND_SLOPE = 0.15f;

// Shares of the track's length.
static const float TOUCH = 0.006f;       // a circle this near to the contour touches it
static const float LOOSE_GAP = 0.035f;   // a wheel may float this far from the belt, or by its own radius
static const float LONGEST_BARE = 0.22f; // of the ground run, between the rims of two wheels
static const float BARE_END = 0.07f;     // of the ground run, beyond its last wheel's rim
static const float SUPPORT_SPACING = 0.17f;

// Shares of the track's height: the radius of a support on the ground run, and the least of any.
static const float SUPPORT_RADIUS = 0.2f;
static const float MIN_RADIUS = 0.08f;

// The lower corners of a voxel belt stand out from its wheels, so less of it may be bare.
static const float BOXY_END = 0.3f;

// A wheel stands on the ground run if that is within this many chain radii of its centre.
static const float STANDING_REACH = 1.15f;

// One is clear of it if its radius is this share of its height.
static const float OFF_THE_GROUND = 0.6f;

// A top run is clear of the wheels if it passes above them by this share of the track's height.
static const float OFF_THE_WHEELS = 0.15f;

// An end of the loop is carried if it is within this many chain radii of a wheel's centre.
static const float END_REACH = 1.45f;

typedef struct wheel_fitter {
    const gr_cutting *cutting;
    const gr_contour *contour;
    const gr_track *track;
    GR_ARRAY(gr_wheel) wheels;
    uint32_t ground_first, ground_last; // stations
} wheel_fitter;

static void find_ground_run(wheel_fitter *fit) {
    float *slopes = gr_new(fit->cutting->scratch, float, GR_STATIONS);
    uint32_t count = 0;
    for (uint32_t i = 0; i < GR_STATIONS; i++) {
        if (fit->contour->along[i].x > 0.8f) {
            slopes[count++] = fit->contour->along[i].y;
        }
    }
    // The contour starts at its front end, so the underside never wraps past station 0.
    float usual = gr_median(slopes, count);
    fit->ground_first = GR_STATIONS - 1;
    for (uint32_t i = 0; i < GR_STATIONS; i++) {
        if (fit->contour->along[i].x > 0.0f && fabsf(fit->contour->along[i].y - usual) <= GROUND_SLOPE) {
            fit->ground_first = GR_MIN(fit->ground_first, i);
            fit->ground_last = i;
        }
    }
    fit->ground_first = GR_MIN(fit->ground_first, fit->ground_last);
}

// To the stations whose direction has an x above `facing`: 0 takes the underside, -2 all.
static float distance_to_contour(const gr_contour *contour, gr_vec2 point, float facing) {
    float least = FLT_MAX;
    for (uint32_t i = 0; i < GR_STATIONS; i++) {
        gr_vec2 offset = gr_sub2(contour->points[i], point);
        least = contour->along[i].x > facing ? gr_min(least, gr_dot2(offset, offset)) : least;
    }
    return sqrtf(least);
}

static uint32_t nearest_ground_station(const wheel_fitter *fit, gr_vec2 point) {
    uint32_t best = fit->ground_first;
    for (uint32_t i = fit->ground_first; i <= fit->ground_last; i++) {
        gr_vec2 offset = gr_sub2(fit->contour->points[i], point);
        gr_vec2 least = gr_sub2(fit->contour->points[best], point);
        best = gr_dot2(offset, offset) < gr_dot2(least, least) ? i : best;
    }
    return best;
}

static float distance_to_ground(const wheel_fitter *fit, const gr_wheel *wheel) {
    gr_vec2 center = gr_to_side_view(wheel->center);
    return gr_distance2(center, fit->contour->points[nearest_ground_station(fit, center)]);
}

static bool stands_on_ground(const wheel_fitter *fit, const gr_wheel *wheel) {
    return distance_to_ground(fit, wheel) <=
           STANDING_REACH * wheel->chain_radius + TOUCH * fit->cutting->length;
}

static gr_wheel fit_modelled(const wheel_fitter *fit, gr_wheel wheel) {
    gr_vec2 center = gr_to_side_view(wheel.center);
    float snug = wheel.radius + fit->track->inner;
    float farthest = snug + gr_max(wheel.radius, LOOSE_GAP * fit->cutting->length);
    float below = distance_to_contour(fit->contour, center, 0.0f);
    float nearest = distance_to_contour(fit->contour, center, -2.0f);
    if (wheel.role == GR_WHEEL_ROAD && below <= farthest) {
        wheel.chain_radius = below;
    } else {
        wheel.chain_radius = nearest <= farthest ? nearest : snug;
        wheel.travels = false;
    }
    wheel.chain_radius = gr_max(wheel.chain_radius, 0.25f * wheel.radius);
    return wheel;
}

// Adds the largest wheel, up to `largest`, that touches the contour at a place and stays inside it.
static void add_support(wheel_fitter *fit, float place, float largest, gr_wheel_role role) {
    gr_vec2 point = gr_loop_point(fit->contour, place);
    gr_vec2 inward = gr_perp2(gr_loop_direction(fit->contour, place, GR_STATIONS / 64.0f));
    if (role == GR_WHEEL_ROAD) {
        gr_vec2 run =
            gr_sub2(fit->contour->points[fit->ground_last], fit->contour->points[fit->ground_first]);
        inward = gr_dot2(run, run) > 0.0f ? gr_perp2(gr_normalize2(run)) : inward;
    }
    float slack = 0.5f * TOUCH * fit->cutting->length;
    float radius = largest;
    for (uint32_t i = 0; i < GR_STATIONS; i++) {
        gr_vec2 offset = gr_sub2(fit->contour->points[i], point);
        float rise = gr_dot2(offset, inward) - slack;
        if (rise > 0.0f) {
            radius = gr_min(radius, (gr_dot2(offset, offset) - slack * slack) / (2.0f * rise));
        }
    }
    radius = gr_max(radius, MIN_RADIUS * (fit->contour->max.y - fit->contour->min.y));
    gr_wheel wheel = {
        .role = role,
        .center = gr_from_side_view(gr_add_scaled2(point, inward, radius), fit->track->x),
        .radius = gr_max(radius - fit->track->inner, 0.5f * radius),
        .width = gr_aabb_size(fit->cutting->bounds).x,
        .chain_radius = radius,
    };
    gr_push(fit->cutting->scratch, &fit->wheels, wheel);
}

// `heading` is 1 for the rear and -1 for the front.
static void support_end(wheel_fitter *fit, float heading) {
    const gr_contour *contour = fit->contour;
    float tip = heading > 0.0f ? contour->max.x : contour->min.x;
    gr_vec2 end = gr_v2(tip, 0.0f);
    float count = 0.0f;
    for (uint32_t i = 0; i < GR_STATIONS; i++) {
        if (fabsf(contour->points[i].x - tip) <= contour->step) {
            count += 1.0f;
            end.y += (contour->points[i].y - end.y) / count;
        }
    }
    bool driven = false;
    for (uint32_t i = 0; i < fit->wheels.count; i++) {
        const gr_wheel *wheel = &fit->wheels.items[i];
        float reach = END_REACH * wheel->chain_radius + 0.5f * LOOSE_GAP * fit->cutting->length;
        if (gr_distance2(gr_to_side_view(wheel->center), end) <= reach) {
            return;
        }
        driven = driven || wheel->role == GR_WHEEL_SPROCKET;
    }
    // One that stood on the ground would rise, and take the top run out through a guard's roof.
    float largest = fit->cutting->shape.guarded ? OFF_THE_GROUND * (end.y - contour->min.y) : FLT_MAX;
    add_support(fit, gr_loop_locate(contour, end), gr_min(largest, 0.5f * (contour->max.y - contour->min.y)),
                driven ? GR_WHEEL_IDLER : GR_WHEEL_SPROCKET);
}

static void sort_front_to_back(gr_wheel *wheels, uint32_t *origins, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        for (uint32_t j = i; j > 0 && wheels[j].center.z < wheels[j - 1].center.z; j--) {
            GR_SWAP(gr_wheel, wheels[j], wheels[j - 1]);
            GR_SWAP(uint32_t, origins[j], origins[j - 1]);
        }
    }
}

// Fills the bare stretches of the ground run, at its ends and between the wheels that stand on it.
static void support_ground_run(wheel_fitter *fit) {
    float *rims = gr_new(fit->cutting->scratch, float, GR_STATIONS); // at each station, of the wheel on it
    uint32_t standing = 0;
    for (uint32_t i = 0; i < fit->wheels.count; i++) {
        const gr_wheel *wheel = &fit->wheels.items[i];
        if (stands_on_ground(fit, wheel)) {
            float *rim = &rims[nearest_ground_station(fit, gr_to_side_view(wheel->center))];
            standing += *rim == 0.0f;
            *rim = wheel->chain_radius;
        }
    }
    float length = fit->cutting->length;
    float step = fit->contour->step;
    float radius = SUPPORT_RADIUS * (fit->contour->max.y - fit->contour->min.y);
    for (int side = 0; side < 2; side++) {
        uint32_t end = side ? fit->ground_last : fit->ground_first;
        bool carried = false;
        for (uint32_t i = fit->ground_first; i <= fit->ground_last; i++) {
            // A lone wheel cannot carry both ends.
            float reach = standing > 1 ? rims[i] + BARE_END * length : 0.0f;
            reach *= fit->cutting->input->grain > 0.0f ? BOXY_END : 1.0f;
            carried = carried || (rims[i] > 0.0f && fabsf((float)i - (float)end) * step <= reach);
        }
        if (!carried) {
            add_support(fit, (float)end, radius, GR_WHEEL_ROAD);
            rims[end] = radius;
            standing++;
        }
    }
    for (uint32_t i = fit->ground_first, last = GR_STATIONS; i <= fit->ground_last; i++) {
        if (rims[i] == 0.0f) {
            continue;
        }
        float gap = last < i ? (float)(i - last) * step : 0.0f;
        if (last < i && gap - rims[i] - rims[last] > LONGEST_BARE * length) {
            uint32_t parts = GR_MAX(2u, (uint32_t)(gap / (SUPPORT_SPACING * length) + 0.5f));
            for (uint32_t part = 1; part < parts; part++) {
                add_support(fit, gr_lerp((float)last, (float)i, (float)part / (float)parts), radius,
                            GR_WHEEL_ROAD);
            }
        }
        last = i;
    }
}

// A top run that passes far above wheels which all travel needs something fixed to hang from.
static void support_top_run(wheel_fitter *fit) {
    float highest = -FLT_MAX;
    for (const gr_wheel *wheel = fit->wheels.items; wheel < fit->wheels.items + fit->wheels.count; wheel++) {
        highest =
            gr_max(highest, stands_on_ground(fit, wheel) ? wheel->center.y + wheel->chain_radius : FLT_MAX);
    }
    gr_vec2 top = gr_v2(0.5f * (fit->contour->min.x + fit->contour->max.x), fit->contour->max.y);
    float gap = top.y - highest;
    if (gap > OFF_THE_WHEELS * (top.y - fit->contour->min.y)) {
        add_support(fit, gr_loop_locate(fit->contour, top), 0.25f * gap, GR_WHEEL_ROLLER);
    }
}

void gr_place_wheels(const gr_cutting *cutting, const gr_contour *contour, gr_cut_track *cut) {
    const gr_cut_input *input = cutting->input;
    wheel_fitter fit = {.cutting = cutting, .contour = contour, .track = &cut->track};
    find_ground_run(&fit);
    for (uint32_t i = 0; i < input->wheel_count; i++) {
        gr_wheel wheel = fit_modelled(&fit, input->wheels[i]);
        gr_push(cutting->scratch, &fit.wheels, wheel);
    }
    support_end(&fit, 1.0f);
    support_end(&fit, -1.0f);
    support_ground_run(&fit);
    support_top_run(&fit);

    uint32_t count = fit.wheels.count;
    gr_wheel *wheels = gr_copy(cutting->arena, gr_wheel, fit.wheels.items, count);
    uint32_t *origins = gr_new(cutting->scratch, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        origins[i] = i;
        if (stands_on_ground(&fit, &wheels[i])) {
            wheels[i].travels = true;
            wheels[i].chain_radius = gr_max(wheels[i].chain_radius, distance_to_ground(&fit, &wheels[i]));
        }
    }
    sort_front_to_back(wheels, origins, count);
    cut->wheel_places = gr_new(cutting->arena, uint32_t, input->wheel_count);
    for (uint32_t i = 0; i < count; i++) {
        if (origins[i] < input->wheel_count) {
            cut->wheel_places[origins[i]] = i;
        }
    }
    cut->track.wheels = wheels;
    cut->track.wheel_count = count;
}
