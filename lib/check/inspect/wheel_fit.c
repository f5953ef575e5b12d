// What turns with a wheel must look the same at every angle: round, balanced and square to its axle.
#include "check/inspect/inspector.h"

// What a tilt of the wheel's plane, and a shift of the middle of its surface, count for beside its runout.
static const float WEIGHT_OF_WOBBLE = 2.0f;
static const float WEIGHT_OF_IMBALANCE = 1.5f;

static const float FACING = 0.75f; // a cosine

static const float CARD_SLACK = 0.02f; // of its side

// In percent of the radius.
static const float GRAVE = 35.0f;

// A loop that is this round is a tyre.
static const float TYRE_RUNOUT = 0.12f;

// Sums over a wheel's surface, with positions taken from its centre.
typedef struct wheel_sums {
    gr_round_gauge gauge;
    float area;
    gr_vec3 moment;
    gr_vec3 faces; // the area of what faces along the axle, all turned to +X
    uint32_t triangle;
} wheel_sums;

// A flat square about the axle has its outline painted on it, as a sprocket's teeth often are.
static bool is_half_a_card(const gr_vec3 corners[3], gr_vec3 center) {
    gr_vec3 size = gr_aabb_size(gr_triangle_box(corners));
    float slack = CARD_SLACK * size.y;
    bool half = false;
    for (int i = 0; size.x < slack && i < 3; i++) {
        gr_vec2 way = gr_to_side_view(gr_sub(corners[i], center));
        gr_vec2 opposite = gr_to_side_view(gr_sub(corners[(i + 1) % 3], center));
        gr_vec2 third = gr_to_side_view(gr_sub(corners[(i + 2) % 3], center));
        half |= gr_length2(gr_add2(way, opposite)) < slack && fabsf(gr_dot2(way, third)) < slack * size.y;
    }
    return half;
}

static void add_part(const gr_inspector *inspector, uint32_t part, gr_vec3 center, wheel_sums *sums) {
    const gr_figure *figure = &inspector->rigged;
    uint32_t first = figure->first_points[part];
    bool *gauged = gr_new(inspector->scratch, bool, figure->first_points[part + 1] - first);
    for (uint32_t t = figure->first_triangles[part]; t < figure->first_triangles[part + 1]; t++) {
        gr_vec3 corners[3];
        gr_figure_corners(figure, t, corners);
        for (uint32_t i = is_half_a_card(corners, center) ? 3 : 0; i < 3; i++) {
            bool *done = &gauged[figure->surface.indices.items[3 * t + i] - first];
            if (!*done) {
                gr_gauge_point(&sums->gauge, corners[i]);
                *done = true;
            }
        }
        gr_vec3 area = gr_triangle_area(corners);
        sums->area += gr_length(area);
        sums->moment =
            gr_add_scaled(sums->moment, gr_sub(gr_triangle_middle(corners), center), gr_length(area));
        if (fabsf(area.x) > FACING * gr_length(area)) {
            sums->faces = gr_add_scaled(sums->faces, area, copysignf(1.0f, area.x));
        }
        sums->triangle = t;
    }
}

static void inspect_wheel(const gr_inspector *inspector, gr_part like, gr_vec3 center, float given_radius,
                          const char *name) {
    const gr_lod *level = &inspector->rigged.model->lods[0];
    wheel_sums sums = {.gauge.center = gr_to_side_view(center)};
    for (uint32_t i = 0; i < level->part_count; i++) {
        const gr_part *part = &level->parts[i];
        if (part->role == like.role && part->track == like.track && part->wheel == like.wheel) {
            add_part(inspector, i, center, &sums);
        }
    }
    float radius = gr_gauged_radius(&sums.gauge);
    if (sums.area == 0.0f || radius <= FLT_MIN) {
        return;
    }
    gr_vec3 middle = gr_scale(sums.moment, 1.0f / sums.area);
    float lean = gr_length2(gr_to_side_view(sums.faces)) / gr_max(sums.faces.x, radius * radius);
    const struct {
        float share;
        const char *problem;
    } measures[] = {
        {gr_gauged_runout(&sums.gauge), "is not round about its axle"},
        {WEIGHT_OF_IMBALANCE * gr_length2(gr_to_side_view(middle)) / radius, "is lopsided"},
        {WEIGHT_OF_WOBBLE * lean, "wobbles on its axle"},
        {0.5f * fabsf(radius - given_radius) / radius, "is not of the wheel's radius"},
    };
    size_t worst = 0;
    for (size_t i = 1; i < GR_COUNT(measures); i++) {
        worst = measures[i].share > measures[worst].share ? i : worst;
    }
    gr_flaw flaw = {.where = gr_figure_node_name(&inspector->rigged, sums.triangle),
                    .value = 100.0f * measures[worst].share,
                    .position = center,
                    .radius = radius};
    flaw.grave = flaw.value > GRAVE;
    gr_note_flaw(inspector->notebook, GR_CHECK_WHEEL_FIT, flaw,
                 "what turns with %s %s; in a rig file, pick each wheel under `wheels` and the rest of "
                 "\"%s\" under `body`",
                 name, measures[worst].problem, flaw.where);
}

// The lugs of a tyre repeat as links do.
static void inspect_loop(const gr_inspector *inspector, const gr_seen_track *seen) {
    const gr_track *track = seen->track;
    gr_vec3 center = gr_aabb_center(seen->box);
    gr_round_gauge gauge = {.center = gr_to_side_view(center)};
    for (uint32_t i = 0; i < track->point_count; i++) {
        gr_gauge_point(&gauge, gr_from_side_view(track->points[i].position, track->x));
    }
    if (gr_gauged_runout(&gauge) < TYRE_RUNOUT) {
        gr_flaw flaw = {.where = seen->name,
                        .value = 100.0f,
                        .position = center,
                        .radius = gr_gauged_radius(&gauge),
                        .grave = true};
        gr_note_flaw(inspector->notebook, GR_CHECK_WHEEL_FIT, flaw,
                     "%s is a circle, so it is a tyre and should turn whole; pick the real tracks under "
                     "`tracks` in a rig file, or build the model as a prop",
                     flaw.where);
    }
}

void gr_inspect_wheels(const gr_inspector *inspector) {
    const gr_rig *rig = inspector->rig;
    for (int32_t i = 0; i < (int32_t)rig->track_count; i++) {
        for (int32_t k = 0; k < (int32_t)rig->tracks[i].wheel_count; k++) {
            const gr_wheel *wheel = &rig->tracks[i].wheels[k];
            inspect_wheel(inspector, (gr_part){.role = GR_PART_WHEEL, .track = i, .wheel = k}, wheel->center,
                          wheel->radius, gr_name_wheel(inspector->scratch, rig, i, k));
        }
        inspect_loop(inspector, &inspector->seen[i]);
    }
    for (int32_t i = 0; i < (int32_t)rig->tyre_count; i++) {
        const gr_tyre *tyre = &rig->tyres[i];
        inspect_wheel(inspector, (gr_part){.role = GR_PART_TYRE, .track = GR_NONE, .wheel = i}, tyre->center,
                      tyre->radius,
                      gr_arena_format(inspector->scratch, "the tyre at %s",
                                      gr_name_place(inspector->notebook, tyre->center)));
    }
}
