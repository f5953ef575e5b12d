// Measures a running vehicle at every step. The gauges see only what the public API gives a renderer, and
// hold it against the course's own geometry and the model's own triangles, so they share no mistake with the
// vehicle's rays.
#include "check/driving/trial.h"

#include "asset/chain.h"
#include "base/polygon.h"

enum { NEAR_PIECES = 8 };

// Past this tilt the wheels are off the ground because the hull is tipping, which `upright` reports.
static const float TIPPING = 20.0f * GR_DEGREE;

// Where across a track's width the hull above it is sought.
static const float ceiling_lines[] = {-0.3f, 0.0f, 0.3f};

static uint32_t bin_at(const gr_track_gauge *gauge, float z) {
    return (uint32_t)gr_clamp((z - gauge->front) * gauge->bins_per_metre, 0.0f, (float)(GR_CEILING_BINS - 1));
}

static float bin_middle(const gr_track_gauge *gauge, uint32_t bin) {
    return gauge->front + ((float)bin + 0.5f) / gauge->bins_per_metre;
}

// The height of the top run in the middle of each bin. Where the chain is steep, the bin gets -FLT_MAX.
static void trace_top_run(const gr_track_gauge *gauge, const gr_vec2 *points, float *heights) {
    for (uint32_t bin = 0; bin < GR_CEILING_BINS; bin++) {
        heights[bin] = -FLT_MAX;
    }
    for (uint32_t i = 0, before = gauge->point_count - 1; i < gauge->point_count; before = i++) {
        gr_vec2 a = points[i];
        gr_vec2 b = points[before];
        if (b.x - a.x <= fabsf(b.y - a.y)) {
            continue;
        }
        float slope = (b.y - a.y) / (b.x - a.x);
        for (uint32_t bin = bin_at(gauge, a.x), last = bin_at(gauge, b.x); bin <= last; bin++) {
            float z = bin_middle(gauge, bin);
            heights[bin] = z >= a.x && z <= b.x ? a.y + slope * (z - a.x) : heights[bin];
        }
    }
}

// Lowers the ceiling to a triangle wherever that is above the top run.
static void lower_ceiling(gr_track_gauge *gauge, const float *top_run, const gr_vec3 *corners, float x,
                          uint32_t node) {
    gr_vec2 cut[2];
    int count = 0;
    for (int i = 0, before = 2; i < 3; before = i++) {
        gr_vec3 a = corners[before];
        gr_vec3 b = corners[i];
        if ((a.x > x) != (b.x > x)) {
            cut[count++ % 2] = gr_to_side_view(gr_lerp3(a, b, (x - a.x) / (b.x - a.x)));
        }
    }
    if (count < 2 || cut[0].x == cut[1].x) {
        return;
    }
    uint32_t last = bin_at(gauge, gr_max(cut[0].x, cut[1].x));
    for (uint32_t bin = bin_at(gauge, gr_min(cut[0].x, cut[1].x)); bin <= last; bin++) {
        float t = (bin_middle(gauge, bin) - cut[0].x) / (cut[1].x - cut[0].x);
        float y = gr_lerp(cut[0].y, cut[1].y, t);
        if (t >= 0.0f && t <= 1.0f && top_run[bin] > -FLT_MAX && y > top_run[bin] &&
            y < gauge->ceilings[bin]) {
            gauge->ceilings[bin] = y;
            gauge->ceiling_nodes[bin] = node;
        }
    }
}

static void find_ceiling(const gr_trial *trial, const gr_track *track, gr_track_gauge *gauge,
                         const float *top_run) {
    const gr_model *model = trial->judge->model;
    for (uint32_t p = 0; p < model->lods[0].part_count; p++) {
        const gr_part *part = &model->lods[0].parts[p];
        const gr_mesh *mesh = &model->meshes[part->mesh];
        gr_transform to_rig = gr_transform_relative(model->rig->frame, part->transform);
        for (uint32_t t = 0; part->role == GR_PART_BODY && t < mesh->triangle_count; t++) {
            gr_vec3 corners[3];
            for (uint32_t k = 0; k < 3; k++) {
                corners[k] = gr_transform_point(to_rig, mesh->positions[mesh->indices[3 * t + k]]);
            }
            for (size_t k = 0; k < GR_COUNT(ceiling_lines); k++) {
                lower_ceiling(gauge, top_run, corners, track->x + ceiling_lines[k] * track->size.z,
                              part->node);
            }
        }
    }
}

static gr_finding depth_in_hull(const gr_trial *trial, uint32_t index, const float *top_run) {
    const gr_track *track = &trial->judge->model->rig->tracks[index];
    const gr_track_gauge *gauge = &trial->gauges[index];
    gr_finding worst = gr_found_on(0.0f, index, GR_NONE);
    for (uint32_t bin = 0; bin < GR_CEILING_BINS; bin++) {
        if (top_run[bin] + track->outer > gauge->ceilings[bin]) {
            float depth = 100.0f * (top_run[bin] + track->outer - gauge->ceilings[bin]) / track->size.y;
            worst.part =
                depth > worst.value ? trial->judge->model->nodes[gauge->ceiling_nodes[bin]].name : worst.part;
            worst.value = gr_max(worst.value, depth);
        }
    }
    return worst;
}

// What the model already has at rest is noted once; from then on, only what motion adds counts.
static void start_ceiling(gr_trial *trial, uint32_t index) {
    const gr_track *track = &trial->judge->model->rig->tracks[index];
    gr_track_gauge *gauge = &trial->gauges[index];
    float back = -FLT_MAX;
    gauge->front = FLT_MAX;
    for (uint32_t i = 0; i < gauge->point_count; i++) {
        gauge->front = gr_min(gauge->front, gauge->rest_points[i].x);
        back = gr_max(back, gauge->rest_points[i].x);
    }
    gauge->bins_per_metre = (float)GR_CEILING_BINS / gr_max(back - gauge->front, FLT_EPSILON);
    float top_run[GR_CEILING_BINS];
    trace_top_run(gauge, gauge->rest_points, top_run);
    for (uint32_t bin = 0; bin < GR_CEILING_BINS; bin++) {
        gauge->ceilings[bin] = FLT_MAX;
    }
    find_ceiling(trial, track, gauge, top_run);
    gr_keep_worst(&trial->hull_at_rest, depth_in_hull(trial, index, top_run));
    for (uint32_t bin = 0; bin < GR_CEILING_BINS; bin++) {
        gauge->ceilings[bin] = gr_max(gauge->ceilings[bin], top_run[bin] + track->outer);
    }
}

void gr_start_gauges(gr_trial *trial) {
    const gr_rig *rig = trial->judge->model->rig;
    gr_arena *arena = trial->judge->scratch;
    trial->gauges = gr_new(arena, gr_track_gauge, rig->track_count);
    trial->hull_at_rest = gr_found(0.0f);
    trial->most_lifted = gr_found(-1.0f);
    for (uint32_t t = 0; t < rig->track_count; t++) {
        const gr_track *track = &rig->tracks[t];
        gr_track_gauge *gauge = &trial->gauges[t];
        uint32_t count = gr_vehicle_chain_point_count(trial->driven.vehicle, t);
        gauge->point_count = count;
        gauge->rest_points = gr_new(arena, gr_vec2, count);
        gr_vehicle_chain_points(trial->driven.vehicle, t, 1.0f, gauge->rest_points);
        gauge->points = gr_copy(arena, gr_vec2, gauge->rest_points, count);
        gauge->previous_points = gr_new(arena, gr_vec2, count);
        gauge->samples = gr_new(arena, gr_vec2, gr_chain_sample_count(track));
        gauge->rest_length = gr_loop_length(gauge->rest_points, count);
        gauge->bottomed = gr_new(arena, uint32_t, track->wheel_count);
        gauge->last_bottomed = gr_new(arena, float, track->wheel_count);
        gauge->radii = gr_new(arena, float, track->wheel_count);
        for (uint32_t i = 0; i < track->wheel_count; i++) {
            const gr_wheel *wheel = &track->wheels[i];
            float at_rest = gr_depth_in_loop(gauge->rest_points, count, gr_to_side_view(wheel->center));
            gauge->radii[i] = wheel->modelled ? gr_min(wheel->radius + track->inner, at_rest) : 0.0f;
        }
        start_ceiling(trial, t);
    }
}

static float depth_in_wheel(const gr_track_gauge *gauge, gr_vec2 center, float radius) {
    float nearest = radius;
    for (uint32_t i = 0, before = gauge->point_count - 1; i < gauge->point_count; before = i++) {
        gr_vec2 a = gauge->points[before];
        gr_vec2 b = gauge->points[i];
        if (gr_min(a.x, b.x) < center.x + radius && gr_max(a.x, b.x) > center.x - radius) {
            nearest = gr_min(nearest, gr_distance_to_segment(center, a, b));
        }
    }
    return radius - nearest;
}

// Returns how many road wheels are off the ground.
static uint32_t read_wheels(gr_trial *trial, uint32_t index, bool rough) {
    const gr_track *track = &trial->judge->model->rig->tracks[index];
    gr_track_gauge *gauge = &trial->gauges[index];
    uint32_t lifted = 0;
    for (uint32_t i = 0; i < track->wheel_count; i++) {
        gr_wheel_state wheel = gr_vehicle_wheel_state(trial->driven.vehicle, index, i);
        gr_vec2 center =
            gr_v2(track->wheels[i].center.z + wheel.shift, track->wheels[i].center.y + wheel.offset);
        float depth = depth_in_wheel(gauge, center, gauge->radii[i]);
        gr_note(trial, GR_CHECK_LINKS_IN_WHEELS,
                gr_found_on(100.0f * depth / track->size.y, index, (int32_t)i));
        if (rough && wheel.travel_down > 0.0f) {
            trial->wheel_steps++;
            trial->touching_steps += wheel.touching;
            lifted += !wheel.touching;
        }
        if (rough && wheel.travel_up > 0.0f && wheel.offset >= 0.99f * wheel.travel_up) {
            gauge->bottomed[i]++;
            gauge->last_bottomed[i] = gr_trial_time(trial);
        }
    }
    return lifted;
}

// Follows the outside of the track at every pin and in the middle of every link or step of belt.
static float depth_in_ground(const gr_trial *trial, uint32_t index) {
    const gr_track *track = &trial->judge->model->rig->tracks[index];
    gr_mat3 axes = gr_mat3_from_quat(trial->driven.pose.rotation);
    gr_vec3 origin = gr_add_scaled(trial->driven.pose.position, axes.x, track->x);
    const gr_course_piece *near[NEAR_PIECES];
    uint32_t near_count = 0;
    for (uint32_t i = 0; i < trial->course.pieces.count && near_count < NEAR_PIECES; i++) {
        const gr_course_piece *piece = &trial->course.pieces.items[i];
        if (origin.x > piece->left && origin.x < piece->right &&
            gr_depth_in_piece(piece, gr_to_side_view(origin)) > -track->size.x) {
            near[near_count++] = piece;
        }
    }

    uint32_t count = gr_chain_sample_count(track);
    gr_vec2 *samples = trial->gauges[index].samples;
    gr_vehicle_chain_samples(trial->driven.vehicle, index, 1.0f, samples);
    float deepest = -FLT_MAX;
    for (uint32_t i = 0, before = count - 1; i < count; before = i++) {
        for (int half = 0; half < 2 && samples[i].x > samples[before].x; half++) {
            gr_vec2 point = gr_lerp2(samples[before], samples[i], 0.5f * (float)half);
            gr_vec2 place =
                gr_to_side_view(gr_add_scaled(gr_add_scaled(origin, axes.z, point.x), axes.y, point.y));
            for (uint32_t k = 0; k < near_count; k++) {
                deepest = gr_max(deepest, gr_depth_in_piece(near[k], place));
            }
        }
    }
    return gr_max(deepest + track->outer, 0.0f);
}

// Returns how many of its road wheels are off the ground.
static uint32_t measure_track(gr_trial *trial, uint32_t t, bool rough) {
    const gr_track_gauge *gauge = &trial->gauges[t];
    gr_note(trial, GR_CHECK_CHAIN_STRETCH, gr_found_on(100.0f * fabsf(gauge->stretch), t, GR_NONE));
    float top_run[GR_CEILING_BINS];
    trace_top_run(gauge, gauge->points, top_run);
    gr_note(trial, GR_CHECK_LINKS_IN_HULL, depth_in_hull(trial, t, top_run));
    float sunk = 100.0f * depth_in_ground(trial, t) / trial->judge->model->rig->tracks[t].size.y;
    gr_note(trial, GR_CHECK_LINKS_IN_GROUND, gr_found_on(sunk, t, GR_NONE));
    return read_wheels(trial, t, rough);
}

void gr_read_gauges(gr_trial *trial) {
    // The step, the trench and the drop are meant to lift wheels and to use all their travel. What is hit at
    // top speed crushes the bump stops for an instant, and those stages have checks of their own.
    bool rough = trial->stage > GR_STAGE_REST && trial->stage <= GR_STAGE_ONE_SIDED_BUMPS &&
                 gr_tilt_of(trial->driven.pose) < TIPPING;
    bool cruising = trial->stage < GR_STAGE_KERB;
    uint32_t lifted = 0;
    for (uint32_t t = 0; t < trial->judge->model->rig->track_count; t++) {
        gr_track_gauge *gauge = &trial->gauges[t];
        GR_SWAP(gr_vec2 *, gauge->points, gauge->previous_points);
        gr_vehicle_chain_points(trial->driven.vehicle, t, 1.0f, gauge->points);
        gauge->stretch = gr_loop_length(gauge->points, gauge->point_count) / gauge->rest_length - 1.0f;
        lifted += cruising ? measure_track(trial, t, rough) : 0;
    }
    trial->rough_steps += rough;
    gr_keep_worst(&trial->most_lifted, gr_found_at(gr_found((float)lifted), gr_trial_time(trial)));
    if (cruising) {
        gr_note(trial, GR_CHECK_UPRIGHT, gr_found(gr_tilt_of(trial->driven.pose) / GR_DEGREE));
    }
}

float gr_trial_movement(const gr_trial *trial) {
    const gr_rig *rig = trial->judge->model->rig;
    float most = 0.0f;
    for (uint32_t t = 0; t < rig->track_count; t++) {
        const gr_track_gauge *gauge = &trial->gauges[t];
        for (uint32_t i = 0; i < gauge->point_count; i++) {
            gr_vec3 now = gr_from_side_view(gauge->points[i], rig->tracks[t].x);
            gr_vec3 before = gr_from_side_view(gauge->previous_points[i], rig->tracks[t].x);
            most = gr_max(most, gr_distance(gr_transform_point(trial->driven.pose, now),
                                            gr_transform_point(trial->previous_pose, before)));
        }
    }
    return most;
}
