#include "check/driving/recording.h"

#include "asset/chain.h"

enum { SILHOUETTE_BINS = 160 };

static const float FRAMES_PER_TIME_UNIT = 14.0f;

static void widen_silhouette(gr_recording *recording, gr_vec2 a, gr_vec2 b) {
    float scale = (float)SILHOUETTE_BINS / gr_max(recording->back - recording->front, FLT_EPSILON);
    float from = gr_clamp((gr_min(a.x, b.x) - recording->front) * scale, 0.0f, SILHOUETTE_BINS - 1.0f);
    float to = gr_clamp((gr_max(a.x, b.x) - recording->front) * scale, 0.0f, SILHOUETTE_BINS - 1.0f);
    for (uint32_t bin = (uint32_t)from; bin <= (uint32_t)to; bin++) {
        float z = recording->front + ((float)bin + 0.5f) / scale;
        float y = a.x == b.x ? a.y : gr_lerp(a.y, b.y, gr_clamp((z - a.x) / (b.x - a.x), 0.0f, 1.0f));
        gr_vec2 *range = &recording->silhouette[bin];
        *range = gr_v2(gr_min(range->x, y), gr_max(range->y, y));
    }
}

static void trace_silhouette(gr_arena *arena, gr_recording *recording, const gr_model *model) {
    gr_aabb bounds = gr_aabb_transform(gr_transform_inverse(model->rig->frame), model->aabb);
    recording->front = bounds.min.z;
    recording->back = bounds.max.z;
    recording->silhouette_count = SILHOUETTE_BINS;
    recording->silhouette = gr_new(arena, gr_vec2, SILHOUETTE_BINS);
    for (uint32_t bin = 0; bin < SILHOUETTE_BINS; bin++) {
        recording->silhouette[bin] = gr_v2(bounds.max.y, bounds.min.y);
    }
    for (uint32_t p = 0; p < model->lods[0].part_count; p++) {
        const gr_part *part = &model->lods[0].parts[p];
        const gr_mesh *mesh = &model->meshes[part->mesh];
        gr_transform to_rig = gr_transform_relative(model->rig->frame, part->transform);
        for (uint32_t t = 0; part->role == GR_PART_BODY && t < mesh->triangle_count; t++) {
            gr_vec2 corners[3];
            for (uint32_t k = 0; k < 3; k++) {
                corners[k] =
                    gr_to_side_view(gr_transform_point(to_rig, mesh->positions[mesh->indices[3 * t + k]]));
            }
            for (uint32_t k = 0; k < 3; k++) {
                widen_silhouette(recording, corners[k], corners[(k + 1) % 3]);
            }
        }
    }
}

static gr_recorded_track describe_track(gr_arena *arena, const gr_trial *trial, uint32_t index) {
    const gr_track_gauge *gauge = &trial->gauges[index];
    gr_track track = trial->judge->model->rig->tracks[index];
    track.points = NULL;
    track.spans = NULL;
    track.link_lengths = gr_copy(arena, float, track.link_lengths, track.link_length_count);
    track.wheels = gr_copy(arena, gr_wheel, track.wheels, track.wheel_count);
    gr_recorded_track recorded = {
        .track = track,
        .rest_points = gr_copy(arena, gr_vec2, gauge->rest_points, gauge->point_count),
        .point_count = gauge->point_count,
        .wheels = gr_new(arena, gr_wheel_state, track.wheel_count),
    };
    for (uint32_t i = 0; i < track.wheel_count; i++) {
        recorded.wheels[i] = gr_vehicle_wheel_state(trial->driven.vehicle, index, i);
    }
    return recorded;
}

void gr_start_recording(gr_trial *trial) {
    gr_arena *arena = trial->judge->verdict->arena;
    const gr_model *model = trial->judge->model;
    uint32_t count = model->rig->track_count;
    gr_drive_settings settings = gr_rig_drive_settings(model->rig);
    float frame_time = gr_time_unit(&trial->course) / FRAMES_PER_TIME_UNIT;
    float farthest =
        gr_max(0.6f * trial->course.height, 1.5f * gr_max(settings.travel_up, settings.travel_down));
    gr_recording *recording = gr_new(arena, gr_recording, 1);
    *recording = (gr_recording){
        .subject = trial->judge->subject,
        .course = gr_make_course(arena, model),
        .tracks = gr_new(arena, gr_recorded_track, count),
        .track_count = count,
        .tyres = gr_copy(arena, gr_tyre, model->rig->tyres, model->rig->tyre_count),
        .tyre_count = model->rig->tyre_count,
        .stride = (uint32_t)(frame_time / GR_CHECK_STEP) + 1,
        .shift_unit = farthest / INT8_MAX,
        .runs = gr_new(arena, float, count),
        .stretches = gr_new(arena, float, count),
    };
    for (uint32_t t = 0; t < count; t++) {
        recording->tracks[t] = describe_track(arena, trial, t);
    }
    trace_silhouette(arena, recording, model);
    trial->recording = recording;
}

static int8_t quantize(float shift, float unit) {
    return (int8_t)roundf(gr_clamp(shift / unit, -INT8_MAX, INT8_MAX));
}

static void record_frame(gr_trial *trial) {
    gr_arena *arena = trial->judge->verdict->arena;
    gr_recording *recording = trial->recording;
    gr_vec3 p = trial->driven.pose.position;
    gr_quat q = trial->driven.pose.rotation;
    gr_transform twin = trial->twin.pose;
    gr_vec3 nose = gr_rotate(twin.rotation, gr_v3(0.0f, 0.0f, -1.0f));
    float pitch = gr_atan2(nose.y, gr_length2(gr_v2(nose.x, nose.z)));
    recording->frame_time = gr_trial_time(trial);
    const float hull[] = {
        recording->frame_time, p.x, p.y, p.z, q.x, q.y, q.z, q.w, twin.position.z, twin.position.y, pitch,
        gr_heading_of(twin)};
    for (size_t i = 0; i < GR_COUNT(hull); i++) {
        gr_push(arena, &recording->values, hull[i]);
    }
    for (uint32_t t = 0; t < recording->track_count; t++) {
        const gr_track_gauge *gauge = &trial->gauges[t];
        gr_push(arena, &recording->values, recording->runs[t]);
        gr_push(arena, &recording->values, recording->stretches[t]);
        recording->stretches[t] = 0.0f;
        for (uint32_t i = 0; i < recording->tracks[t].track.wheel_count; i++) {
            gr_push(arena, &recording->values, gr_vehicle_wheel_state(trial->driven.vehicle, t, i).offset);
        }
        for (uint32_t i = 0; i < gauge->point_count; i++) {
            gr_vec2 shift = gr_sub2(gauge->points[i], gauge->rest_points[i]);
            gr_push(arena, &recording->shifts, quantize(shift.x, recording->shift_unit));
            gr_push(arena, &recording->shifts, quantize(shift.y, recording->shift_unit));
        }
    }
    for (uint32_t i = 0; i < recording->tyre_count; i++) {
        gr_push(arena, &recording->values, gr_vehicle_tyre_state(trial->driven.vehicle, i).offset);
    }
    recording->frame_count++;
}

// Whether a check that is past its limit has just had its worst moment so far, which the page must show.
static bool is_worst_moment(const gr_trial *trial) {
    for (gr_check_id check = GR_CHECK_CHAIN_STRETCH; check <= GR_CHECK_LINKS_IN_GROUND; check++) {
        const gr_finding *finding = &trial->findings[check];
        if (finding->time == gr_trial_time(trial) && finding->value > gr_limit(trial->judge, check)) {
            return true;
        }
    }
    return false;
}

void gr_record_step(gr_trial *trial) {
    gr_recording *recording = trial->recording;
    for (uint32_t t = 0; t < recording->track_count; t++) {
        float stretch = trial->gauges[t].stretch;
        recording->runs[t] += gr_vehicle_track_speed(trial->driven.vehicle, t) * GR_CHECK_STEP;
        recording->stretches[t] =
            fabsf(stretch) > fabsf(recording->stretches[t]) ? stretch : recording->stretches[t];
    }
    bool just_carried =
        recording->carryings.items[recording->carryings.count - 1].time >= recording->frame_time;
    uint32_t stride = trial->stage < GR_STAGE_KERB ? recording->stride : (recording->stride + 1) / 2;
    if (trial->steps % stride == 0 || just_carried || is_worst_moment(trial)) {
        record_frame(trial);
    }
}

// The last moment before it is kept, so that the page need not blend across the jump.
void gr_record_carrying(gr_trial *trial, const char *why) {
    gr_recording *recording = trial->recording;
    if (recording->frame_time < gr_trial_time(trial)) {
        record_frame(trial);
    }
    gr_push(trial->judge->verdict->arena, &recording->carryings, (gr_carrying){gr_trial_time(trial), why});
}

void gr_finish_recording(gr_trial *trial) {
    gr_verdict *verdict = trial->judge->verdict;
    record_frame(trial);
    memcpy(trial->recording->stage_times, trial->stage_times, sizeof trial->stage_times);
    gr_push(verdict->arena, &verdict->recordings, trial->recording);
}
