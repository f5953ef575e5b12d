// How rigs are stored, and what the vehicle may take for granted about one.
#include "formats/pack/rows.h"

enum {
    MAX_TRACKS = 64,
    MAX_TYRES = 32,
    MAX_WHEELS = 256,
    MAX_POINTS = 4096,
    MAX_LINKS = 2048,
    MAX_SEGMENTS = 64
};

static const gr_field wheel_rows[] = {
    {ENUM(gr_wheel, role, GR_WHEEL_IDLER)},
    {FLAG(gr_wheel, modelled)},
    {FLAG(gr_wheel, travels)},
    {MODEST(gr_wheel, center)},
    {FLOATS(gr_wheel, radius, 1e-9, 1e9)},
    {MODEST_AMOUNT(gr_wheel, width)},
    {MODEST_AMOUNT(gr_wheel, chain_radius)},
    {MODEST_AMOUNT(gr_wheel, travel_up)},
    {MODEST_AMOUNT(gr_wheel, travel_down)},
    {FLAG(gr_wheel, swings), .later = true},
    {MODEST(gr_wheel, pivot), .later = true},
};
static const gr_record wheel_record = {RECORD_OF(gr_wheel, wheel_rows)};

static const gr_field tyre_rows[] = {
    {MODEST(gr_tyre, center)}, {FLOATS(gr_tyre, radius, 1e-9, 1e9)}, {MODEST_AMOUNT(gr_tyre, width)},
    {FLAG(gr_tyre, steers)},   {MODEST_AMOUNT(gr_tyre, travel_up)},  {MODEST_AMOUNT(gr_tyre, travel_down)},
};
static const gr_record tyre_record = {RECORD_OF(gr_tyre, tyre_rows)};

static const gr_field point_rows[] = {
    {MODEST(gr_chain_point, position)},
    {INDEX_OR_NONE(gr_chain_point, wheel, WHEELS)},
};
static const gr_record point_record = {RECORD_OF(gr_chain_point, point_rows)};

static const gr_field span_rows[] = {
    {INDEX(gr_span, first_point, POINTS)},
    {INDEX(gr_span, point_count, POINTS)},
    {MODEST(gr_span, sag)},
    {FLAG(gr_span, drape)},
    {SHARE(gr_span, strength)},
    {MODEST_AMOUNT(gr_span, speed)},
};
static const gr_record span_record = {RECORD_OF(gr_span, span_rows)};

static const gr_field link_length_rows[] = {
    {.name = "length", .kind = GR_FIELD_FLOATS, .size = sizeof(float), .min = 0.5f, .max = 2.0f},
};
static const gr_record link_length_record = {RECORD_OF(float, link_length_rows)};

static bool is_attached(const gr_track *track, uint32_t point) {
    return track->points[point % track->point_count].wheel != GR_NONE;
}

static gr_status finish_track(void *object, gr_error *error) {
    const gr_track *track = object;
    if (!track->bends && track->segments != 1) {
        return gr_fail(error, GR_ERROR_INPUT, "its links are rigid, yet have several segments");
    }
    if (track->link_length_count != 0 && (track->link_length_count != track->link_count || !track->bends)) {
        return gr_fail(error, GR_ERROR_INPUT, "its links have lengths, but are rigid or more or fewer");
    }
    uint32_t spanned = 0;
    for (uint32_t i = 0; i < track->span_count; i++) {
        const gr_span *span = &track->spans[i];
        spanned += span->point_count;
        bool fits = spanned < track->point_count &&
                    is_attached(track, span->first_point + track->point_count - 1) &&
                    is_attached(track, span->first_point + span->point_count);
        for (uint32_t point = 0; fits && point < span->point_count; point++) {
            fits = !is_attached(track, span->first_point + point);
        }
        if (!fits) {
            return gr_fail(error, GR_ERROR_INPUT, "span %u is not a run of free points between attached ones",
                           i);
        }
    }
    return GR_OK;
}

static const gr_field track_rows[] = {
    {ENUM(gr_track, kind, GR_TRACK_SOLID)},
    {MODEST(gr_track, x)},
    {MODEST_AMOUNT(gr_track, size)},
    {MODEST(gr_track, inner)},
    {MODEST(gr_track, outer)},
    {SHORT_LIST(gr_track, wheels, wheel_count, wheel_record, MAX_WHEELS), .scope = GR_SCOPE_WHEELS},
    {SHORT_LIST(gr_track, points, point_count, point_record, MAX_POINTS), .min = 3, .scope = GR_SCOPE_POINTS},
    {SHORT_LIST(gr_track, spans, span_count, span_record, MAX_POINTS)},
    {INTEGER(gr_track, link_count, 3, MAX_LINKS)},
    {FLOATS(gr_track, pitch, 1e-9, 1e9)},
    {MODEST(gr_track, phase)},
    {ENUM(gr_track, pitch_source, GR_PITCH_GIVEN)},
    {FLAG(gr_track, bends)},
    {INTEGER(gr_track, segments, 1, MAX_SEGMENTS)},
    {AMOUNT(gr_track, quality.to_source)},
    {AMOUNT(gr_track, quality.from_source)},
    {AMOUNT(gr_track, quality.slip)},
    {AMOUNT(gr_track, quality.seam)},
    {AMOUNT(gr_track, quality.uv_seam)},
    {INTEGER(gr_track, quality.leftovers, 0, INT32_MAX)},
    {.name = "leftover_position",
     .kind = GR_FIELD_FLOATS,
     .offset = offsetof(gr_track, quality.leftover_position),
     .size = sizeof(gr_vec3),
     .min = -1e9f,
     .max = 1e9f},
    {SHORT_LIST(gr_track, link_lengths, link_length_count, link_length_record, MAX_LINKS)},
};
static const gr_record track_record = {RECORD_OF(gr_track, track_rows), .finish = finish_track};

static const gr_field rig_rows[] = {
    {MODEST(gr_rig, frame.position)},
    {ROTATION(gr_rig, frame.rotation)},
    {SHORT_LIST(gr_rig, tracks, track_count, track_record, MAX_TRACKS), .min = 1},
    {SHARE(gr_rig, confidence)},
    {MODEST_AMOUNT(gr_rig, drive.top_speed)},
    {MODEST_AMOUNT(gr_rig, drive.acceleration)},
    {MODEST_AMOUNT(gr_rig, drive.braking)},
    {MODEST_AMOUNT(gr_rig, drive.frequency)},
    {MODEST_AMOUNT(gr_rig, drive.damping)},
    {MODEST_AMOUNT(gr_rig, drive.grip_along)},
    {MODEST_AMOUNT(gr_rig, drive.grip_across)},
    {MODEST_AMOUNT(gr_rig, drive.travel_up)},
    {MODEST_AMOUNT(gr_rig, drive.travel_down)},
    {SHORT_LIST(gr_rig, tyres, tyre_count, tyre_record, MAX_TYRES), .later = true},
    {MODEST_AMOUNT(gr_rig, drive.pull), .later = true},
    {MODEST_AMOUNT(gr_rig, drive.power), .later = true},
    {MODEST(gr_rig, ballast), .later = true},
};
const gr_record gr_rig_record = {RECORD_OF(gr_rig, rig_rows)};
