#include "asset/chain.h"

#include "asset/vertex_attributes.h"

// A closed polygon whose points may be the first member of a larger struct.
typedef struct loop {
    const char *points;
    size_t stride;
    uint32_t count;
} loop;

static gr_vec2 corner(loop polygon, uint32_t index) {
    gr_vec2 point;
    memcpy(&point, polygon.points + polygon.stride * (index < polygon.count ? index : 0), sizeof point);
    return point;
}

static float loop_length(loop polygon) {
    float length = 0.0f;
    for (uint32_t i = 0; i < polygon.count; i++) {
        length += gr_distance2(corner(polygon, i), corner(polygon, i + 1));
    }
    return length;
}

// A walk round a polygon, which only goes forward.
typedef struct walk {
    loop polygon;
    uint32_t edge;
    gr_vec2 from, to;
    float edge_start, edge_length;
} walk;

static walk start_walk(loop polygon) {
    gr_vec2 from = corner(polygon, 0);
    gr_vec2 to = corner(polygon, 1);
    return (walk){polygon, 0, from, to, 0.0f, gr_distance2(from, to)};
}

static inline gr_vec2 walk_to(walk *at, float distance) {
    while (distance >= at->edge_start + at->edge_length && at->edge + 1 < at->polygon.count) {
        at->edge++;
        at->from = at->to;
        at->to = corner(at->polygon, at->edge + 1);
        at->edge_start += at->edge_length;
        at->edge_length = gr_distance2(at->from, at->to);
    }
    float past = distance - at->edge_start;
    return gr_lerp2(at->from, at->to, at->edge_length > 0.0f ? past / at->edge_length : 0.0f);
}

// The length of all the links, in pitches.
static float total_length(const gr_track *track) {
    float total = track->link_length_count > 0 ? 0.0f : (float)track->link_count;
    for (uint32_t i = 0; i < track->link_length_count; i++) {
        total += track->link_lengths[i];
    }
    return total;
}

static float sample_loop(loop polygon, float phase, const gr_track *track, gr_vec2 *samples) {
    float length = loop_length(polygon);
    float pitch = length / total_length(track);
    float start = length > 0.0f && gr_finite(phase) ? fmodf(phase, length) : 0.0f;
    start += start < 0.0f ? length : 0.0f;

    walk at = start_walk(polygon);
    float link_start = 0.0f; // in pitches
    for (uint32_t link = 0; link < track->link_count; link++) {
        float step = gr_link_length(track, link) * pitch / (float)track->segments;
        for (uint32_t i = 0; i < track->segments; i++) {
            float distance = link_start * pitch + (float)i * step;
            if (start + distance >= length) {
                start -= length;
                at = start_walk(polygon);
            }
            *samples++ = walk_to(&at, start + distance);
        }
        link_start += gr_link_length(track, link);
    }
    return length;
}

float gr_sample_chain(const gr_vec2 *points, uint32_t point_count, float phase, gr_vec2 *samples,
                      uint32_t sample_count) {
    gr_track even = {.link_count = 1, .segments = sample_count};
    return sample_loop((loop){(const char *)points, sizeof *points, point_count}, phase, &even, samples);
}

void gr_sample_moved_chain(const gr_track *track, const gr_vec2 *points, uint32_t point_count, float phase,
                           gr_vec2 *samples) {
    sample_loop((loop){(const char *)points, sizeof *points, point_count}, phase, track, samples);
}

void gr_sample_rest_chain(const gr_track *track, gr_vec2 *samples) {
    loop polygon = {(const char *)track->points, sizeof *track->points, track->point_count};
    sample_loop(polygon, track->phase, track, samples);
}

static gr_vec2 direction_between(gr_vec2 from, gr_vec2 to) {
    gr_vec2 along = gr_normalize2(gr_sub2(to, from));
    return gr_dot2(along, along) > 0.0f ? along : gr_v2(1.0f, 0.0f);
}

static gr_link_place place_rigid(const gr_track *track, const gr_vec2 *samples, uint32_t link,
                                 gr_vec3 point) {
    gr_vec2 start = samples[link * track->segments];
    gr_vec2 end = samples[link + 1 < track->link_count ? (link + 1) * track->segments : 0];
    gr_vec2 along = direction_between(start, end);
    gr_vec2 base = gr_add_scaled2(gr_lerp2(start, end, 0.5f), along, point.z - 0.5f * track->pitch);
    gr_vec2 side = gr_add_scaled2(base, gr_perp2(along), point.y);
    return (gr_link_place){gr_from_side_view(side, track->x + point.x), along};
}

static gr_link_place place_bending(const gr_track *track, const gr_vec2 *samples, uint32_t link,
                                   gr_vec3 point) {
    uint32_t count = gr_chain_sample_count(track);
    float steps = gr_clamp(point.z / track->pitch * (float)track->segments, -(float)count, (float)count);
    float whole = floorf(steps);
    float t = steps - whole;
    uint32_t k = (uint32_t)((int64_t)link * track->segments + (int64_t)whole + 2 * (int64_t)count);
    gr_vec2 before = samples[(k - 1) % count];
    gr_vec2 start = samples[k % count];
    gr_vec2 end = samples[(k + 1) % count];
    gr_vec2 after = samples[(k + 2) % count];

    gr_vec2 along = gr_lerp2(direction_between(before, end), direction_between(start, after), t);
    gr_vec2 side = gr_add_scaled2(gr_lerp2(start, end, t), gr_perp2(along), point.y);
    return (gr_link_place){gr_from_side_view(side, track->x + point.x),
                           direction_between(gr_v2(0.0f, 0.0f), along)};
}

gr_link_place gr_place_on_chain(const gr_track *track, const gr_vec2 *samples, uint32_t link, gr_vec3 point) {
    return track->bends ? place_bending(track, samples, link, point)
                        : place_rigid(track, samples, link, point);
}

gr_transform gr_link_transform(const gr_track *track, const gr_vec2 *samples, uint32_t link) {
    gr_link_place origin = place_rigid(track, samples, link, gr_splat(0.0f));
    // Half the angle lies along the sum of the two directions; near a half turn, this form keeps its digits.
    gr_vec2 along = origin.along;
    gr_vec2 half = along.x >= 0.0f ? gr_v2(1.0f + along.x, along.y) : gr_v2(along.y, 1.0f - along.x);
    half = gr_normalize2(half);
    return gr_transform_at(origin.position, gr_quaternion(gr_v3(-half.y, 0.0f, 0.0f), half.x));
}

// `times` copies of an array, or NULL for none.
static void *repeat(gr_arena *arena, const void *items, size_t count, size_t item_size, uint32_t times) {
    if (!items) {
        return NULL;
    }
    char *copies = gr_arena_allocate(arena, count * times, item_size);
    for (uint32_t i = 0; i < times; i++) {
        memcpy(copies + i * count * item_size, items, count * item_size);
    }
    return copies;
}

static void place_vertex(gr_mesh *mesh, size_t vertex, gr_transform frame, gr_link_place place) {
    mesh->positions[vertex] = gr_transform_point(frame, place.position);
    if (mesh->normals) {
        mesh->normals[vertex] =
            gr_rotate(frame.rotation, gr_turn_with_chain(place.along, mesh->normals[vertex]));
    }
    if (mesh->tangents) {
        gr_vec4 *tangent = &mesh->tangents[vertex];
        gr_vec3 turned = gr_turn_with_chain(place.along, gr_v3(tangent->x, tangent->y, tangent->z));
        turned = gr_rotate(frame.rotation, turned);
        *tangent = (gr_vec4){turned.x, turned.y, turned.z, tangent->w};
    }
}

gr_mesh gr_lay_links(gr_arena *arena, gr_transform frame, const gr_track *track, const gr_mesh *link) {
    uint32_t links = track->link_count;
    size_t vertices = link->vertex_count;
    size_t indices = (size_t)link->triangle_count * 3;
    if (vertices * links > UINT32_MAX || indices * links > UINT32_MAX) {
        gr_arena_fail(arena);
    }
    gr_mesh laid = {
        .indices = gr_new(arena, uint32_t, indices * links),
        .vertex_count = link->vertex_count * links,
        .triangle_count = link->triangle_count * links,
        .material = link->material,
    };
    GR_FOR_ATTRIBUTES(attribute) {
        gr_set_array(&laid, attribute,
                     repeat(arena, gr_array_of(link, attribute), vertices, gr_item_size(attribute), links));
    }

    gr_vec2 *samples = gr_new(arena, gr_vec2, gr_chain_sample_count(track));
    gr_sample_rest_chain(track, samples);
    for (uint32_t i = 0; i < links; i++) {
        for (size_t v = 0; v < vertices; v++) {
            place_vertex(&laid, i * vertices + v, frame,
                         gr_place_on_chain(track, samples, i, link->positions[v]));
        }
        for (size_t n = 0; n < indices; n++) {
            laid.indices[i * indices + n] = link->indices[n] + i * link->vertex_count;
        }
    }
    return laid;
}
