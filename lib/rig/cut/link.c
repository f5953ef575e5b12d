// Cuts the link out of the source and straightens it into link space.
//
// A small piece is taken whole or not at all, so shoes that interlock keep their fingers. A belt is clipped
// between gates: planes across the contour at each of the link's segments. Between two gates, the way that a
// bending link is laid (asset/chain.h) is run backwards, so a link cut from a curve comes out straight.
#include "rig/cut/clip.h"

enum { SHIFTS = 9 };

// A stretch that strays from its chord by less than this share of its length is cut as if straight.
static const float STRAIGHTNESS = 0.004f;

// Corners nearer to a plane than this share of a segment are on it.
static const float ON_PLANE = 1e-3f;

typedef struct gate {
    gr_vec2 point, along;
} gate;

typedef struct cutter {
    gr_arena *arena;
    gr_link_faces faces;
    const gr_track *track;
    float deepest; // into the loop; what lies beyond is another run, or the filling of a solid track
    float margin;  // see ON_PLANE
} cutter;

static float ahead_of(gate at, gr_vec3 position) {
    return gr_dot2(gr_sub2(gr_to_side_view(position), at.point), at.along);
}

static gr_vec3 unturn(gr_vec2 along, gr_vec3 direction) {
    return gr_turn_with_chain(gr_v2(along.x, -along.y), direction);
}

static void straighten(gr_link_corner *corner, gate at, float x, float z) {
    gr_vec2 offset = gr_sub2(gr_to_side_view(corner->position), at.point);
    corner->position = gr_v3(x, gr_cross2(at.along, offset) / gr_dot2(at.along, at.along), z);
    gr_vec2 along = gr_normalize2(at.along);
    corner->normal = unturn(along, corner->normal);
    gr_vec3 tangent = unturn(along, gr_v3(corner->tangent.x, corner->tangent.y, corner->tangent.z));
    corner->tangent = (gr_vec4){tangent.x, tangent.y, tangent.z, corner->tangent.w};
}

// Adds what lies of a face between the two gates of one segment.
static void add_between(cutter *cut, const gr_link_face *face, const gate gates[2], int32_t segment) {
    gr_vec3 ahead =
        gr_v3(ahead_of(gates[0], face->corners[0].position), ahead_of(gates[0], face->corners[1].position),
              ahead_of(gates[0], face->corners[2].position));
    // A wall in a gate belongs to the segment before it alone.
    if (gr_largest(ahead) <= cut->margin) {
        return;
    }
    gr_cut_polygon polygon;
    memcpy(polygon.corners, face->corners, sizeof face->corners);
    polygon.count = 3;
    gr_keep_polygon_ahead(&polygon, gr_knife_across(gates[0].point, gates[0].along), cut->margin);
    gr_keep_polygon_ahead(&polygon, gr_knife_across(gates[1].point, gr_scale2(gates[1].along, -1.0f)),
                          cut->margin);

    for (uint32_t i = 0; i < polygon.count; i++) {
        gr_link_corner *corner = &polygon.corners[i];
        float past = ahead_of(gates[0], corner->position);
        float short_by = -ahead_of(gates[1], corner->position);
        float t = past <= cut->margin ? 0.0f : (short_by <= cut->margin ? 1.0f : past / (past + short_by));
        gate here = {gr_lerp2(gates[0].point, gates[1].point, t),
                     gr_lerp2(gates[0].along, gates[1].along, t)};
        float z = ((float)segment + t) / (float)cut->track->segments * cut->track->pitch;
        straighten(corner, here, corner->position.x, z);
    }
    if (face->clipped) {
        gr_keep_polygon_ahead(&polygon, gr_knife_across(gr_v2(0.0f, cut->deepest), gr_v2(0.0f, -1.0f)), 0.0f);
    }
    gr_add_polygon(cut->arena, &cut->faces, &polygon, face);
}

// Adds a whole face that is in link space already, divided at the segments if the link is to bend.
static void add_whole(cutter *cut, const gr_link_face *face) {
    if (!cut->track->bends) {
        gr_push(cut->arena, &cut->faces, *face);
        return;
    }
    float step = cut->track->pitch / (float)cut->track->segments;
    gr_vec3 z = gr_v3(face->corners[0].position.z, face->corners[1].position.z, face->corners[2].position.z);
    int32_t last = (int32_t)floorf(gr_largest(z) / step);
    for (int32_t i = (int32_t)floorf(gr_smallest(z) / step - 2.0f * ON_PLANE); i <= last; i++) {
        gate gates[2] = {{gr_v2((float)i * step, 0.0f), gr_v2(1.0f, 0.0f)},
                         {gr_v2((float)(i + 1) * step, 0.0f), gr_v2(1.0f, 0.0f)}};
        add_between(cut, face, gates, i);
    }
}

static gate *make_gates(gr_arena *arena, const gr_contour *contour, gr_stretch stretch, uint32_t segments) {
    gate *gates = gr_new(arena, gate, segments + 1);
    float step = stretch.length / (float)segments;
    gr_vec2 start = gr_loop_point(contour, stretch.start);
    gr_vec2 end = gr_loop_point(contour, stretch.start + stretch.length);
    float bend = 0.0f;
    for (int i = -2; i <= 6; i++) {
        gr_vec2 point = gr_loop_point(contour, stretch.start + 0.25f * (float)i * stretch.length);
        bend = gr_max(bend, fabsf(gr_cross2(gr_normalize2(gr_sub2(end, start)), gr_sub2(point, start))));
    }
    bool straight = bend < STRAIGHTNESS * gr_distance2(start, end);
    for (uint32_t i = 0; i <= segments; i++) {
        float place = stretch.start + (float)i * step;
        gates[i] = straight ? (gate){gr_lerp2(start, end, (float)i / (float)segments),
                                     gr_normalize2(gr_sub2(end, start))}
                            : (gate){gr_loop_point(contour, place), gr_loop_direction(contour, place, step)};
    }
    return gates;
}

// Half the way across the loop from a gate.
static float clearance(const gr_contour *contour, gate at) {
    float across = 0.0f;
    for (uint32_t i = 0; i < GR_STATIONS; i++) {
        gr_vec2 offset = gr_sub2(contour->points[i], at.point);
        if (fabsf(gr_dot2(offset, at.along)) <= contour->step) {
            across = gr_max(across, gr_cross2(at.along, offset));
        }
    }
    return 0.5f * across;
}

// Which pieces are the link's. One period's worth is taken, starting where no piece is a close call.
static bool *choose_pieces(gr_arena *arena, const gr_contour *contour, const gr_track_pieces *pieces,
                           gr_stretch stretch) {
    float *places = gr_new(arena, float, pieces->count); // in periods from the start
    for (uint32_t i = 0; i < pieces->count; i++) {
        float turns =
            (gr_loop_locate(contour, gr_to_side_view(pieces->items[i].center)) - stretch.start) / GR_STATIONS;
        places[i] = (turns - floorf(turns + 0.25f)) * GR_STATIONS / stretch.length;
    }
    float best = 0.0f;
    float widest = -1.0f;
    for (int step = 0; step < SHIFTS; step++) {
        float shift = 0.05f * ((float)step - 0.5f * (SHIFTS - 1));
        float room = 0.1f;
        for (uint32_t i = 0; i < pieces->count; i++) {
            if (pieces->items[i].small) {
                room = gr_min(room, gr_min(fabsf(places[i] - shift), fabsf(places[i] - shift - 1.0f)));
            }
        }
        if (room - 0.01f * fabsf(shift) > widest) {
            widest = room - 0.01f * fabsf(shift);
            best = shift;
        }
    }
    bool *chosen = gr_new(arena, bool, pieces->count);
    for (uint32_t i = 0; i < pieces->count; i++) {
        chosen[i] = places[i] >= best && places[i] < best + 1.0f;
    }
    return chosen;
}

static bool reaches_between(const gr_vec3 corners[3], gate first, gate last, float margin) {
    bool after = false;
    bool before = false;
    for (int i = 0; i < 3; i++) {
        after = after || ahead_of(first, corners[i]) > margin;
        before = before || ahead_of(last, corners[i]) <= margin;
    }
    return after && before;
}

// The mirror image about the link's middle, which has its winding reversed.
static gr_link_face mirror(gr_link_face face, float pitch) {
    GR_SWAP(gr_link_corner, face.corners[1], face.corners[2]);
    for (int i = 0; i < 3; i++) {
        gr_link_corner *corner = &face.corners[i];
        corner->position.z = pitch - corner->position.z;
        corner->normal.z = -corner->normal.z;
        corner->tangent.z = -corner->tangent.z;
        corner->tangent.w = -corner->tangent.w;
    }
    return face;
}

// Small pieces are taken whole if they are the repeats, or stand on a belt that has them. Otherwise they are
// lengths of the belt itself.
static bool takes_whole_pieces(const gr_cutting *cutting, const gr_track_pieces *pieces, const gate *first,
                               const gate *last, const cutter *cut) {
    const gr_cut_geometry *source = &cutting->input->source;
    for (uint32_t i = 0; cut->track->pitch_source != GR_PITCH_PIECES && i < source->triangle_count; i++) {
        const gr_vec3 *corners = source->triangles[i].corners;
        if (!pieces->items[pieces->of_triangle[i]].small &&
            reaches_between(corners, *first, *last, cut->margin) &&
            gr_cross2(first->along, gr_sub2(gr_to_side_view(gr_triangle_middle(corners)), first->point)) <
                cut->deepest) {
            return cut->track->pitch_source != GR_PITCH_DEFAULT;
        }
    }
    return cut->track->pitch_source == GR_PITCH_PIECES;
}

gr_link_faces gr_cut_link(const gr_cutting *cutting, const gr_contour *contour, const gr_track_pieces *pieces,
                          gr_stretch stretch, const gr_track *track) {
    const gr_cut_geometry *source = &cutting->input->source;
    const gate *gates = make_gates(cutting->scratch, contour, stretch, track->segments);
    uint32_t segments = stretch.mirrored ? track->segments / 2 : track->segments;
    gr_vec2 chord = gr_sub2(gates[track->segments].point, gates[0].point);
    gate frame = {gates[0].point, gr_normalize2(chord)};
    const bool *chosen = choose_pieces(cutting->scratch, contour, pieces, stretch);
    cutter cut = {
        .arena = cutting->scratch,
        .track = track,
        .deepest = cutting->solid
                       ? cutting->plan.depth
                       : gr_min(clearance(contour, gates[segments / 2]),
                                gr_min(clearance(contour, gates[0]), clearance(contour, gates[segments]))),
        .margin = ON_PLANE * track->pitch / (float)track->segments,
    };
    bool whole_pieces = takes_whole_pieces(cutting, pieces, &gates[0], &gates[segments], &cut);

    for (uint32_t i = 0; i < source->triangle_count; i++) {
        uint32_t piece = pieces->of_triangle[i];
        bool whole = pieces->items[piece].small && whole_pieces;
        if (whole ? !chosen[piece]
                  : !reaches_between(source->triangles[i].corners, gates[0], gates[segments], cut.margin)) {
            continue;
        }
        gr_link_face face = gr_read_link_face(source, i);
        face.clipped = !whole;
        for (int corner = 0; corner < 3; corner++) {
            gr_vec3 *position = &face.corners[corner].position;
            position->x -= track->x;
            if (whole) {
                float z = ahead_of(frame, *position) * track->pitch / gr_length2(chord);
                straighten(&face.corners[corner], frame, position->x, z);
            }
        }
        if (whole) {
            add_whole(&cut, &face);
        }
        for (uint32_t segment = 0; !whole && segment < segments; segment++) {
            add_between(&cut, &face, &gates[segment], (int32_t)segment);
        }
    }

    for (uint32_t i = stretch.mirrored ? cut.faces.count : 0; i-- > 0;) {
        gr_link_face image = mirror(cut.faces.items[i], track->pitch);
        if (image.clipped) {
            gr_push(cut.arena, &cut.faces, image);
        }
    }
    return cut.faces;
}

gr_link_faces gr_fit_link(const gr_cutting *cutting, gr_link_faces link, float pitch, const gr_track *track) {
    cutter cut = {.arena = cutting->scratch,
                  .track = track,
                  .margin = ON_PLANE * track->pitch / (float)track->segments};
    for (uint32_t i = 0; i < link.count; i++) {
        gr_link_face face = link.items[i];
        for (int corner = 0; corner < 3; corner++) {
            face.corners[corner].position.z *= track->pitch / pitch;
        }
        add_whole(&cut, &face);
    }
    return cut.faces;
}
