// A belt that was unwrapped into an atlas has other texels at the end of a link than at its start, wherever
// it is cut. But if its relief is the same forwards and backwards, half a link and its mirror image are the
// same shape, and meet themselves at both ends.
#include "rig/cut/stages.h"

#include "geometry/mesh/triangle_distance.h"

enum { PROBES = 100, MAX_STRAYS = 3 };

// The mirrored link is the same shape if it is this near, as a share of the track's length.
static const float SAME_SHAPE = 0.0015f;

// How far the middle of the relief is from the middle of the link. The relief's walls weigh it.
static float relief_offset(gr_link_faces link, float pitch) {
    float moment = 0.0f;
    float weight = 1e-4f * pitch * pitch;
    for (uint32_t i = 0; i < link.count; i++) {
        gr_cut_triangle triangle = gr_link_triangle(&link.items[i]);
        float wall = link.items[i].clipped ? fabsf(gr_triangle_area(triangle.corners).z) : 0.0f;
        moment += wall * (gr_triangle_middle(triangle.corners).z - 0.5f * pitch);
        weight += wall;
    }
    return moment / weight;
}

static gr_cut_triangle *list_belt(gr_arena *arena, gr_link_faces link, uint32_t *count) {
    gr_cut_triangle *triangles = gr_new(arena, gr_cut_triangle, link.count);
    for (uint32_t i = 0; i < link.count; i++) {
        if (link.items[i].clipped) {
            triangles[(*count)++] = gr_link_triangle(&link.items[i]);
        }
    }
    return triangles;
}

// Whether the belt of `link`, moved back by `offset`, lies on that of `other`.
static bool lies_on(const gr_cutting *cutting, gr_link_faces link, gr_link_faces other, float offset,
                    float pitch) {
    uint32_t count = 0;
    uint32_t other_count = 0;
    const gr_cut_triangle *belt = list_belt(cutting->scratch, link, &count);
    const gr_cut_triangle *other_belt = list_belt(cutting->scratch, other, &other_count);
    if (count == 0) {
        return false;
    }
    const gr_surface_sample *samples = gr_sample_surface(cutting->scratch, belt, count, PROBES);
    uint32_t strays = 0;
    for (uint32_t i = 0; i < PROBES && strays <= MAX_STRAYS; i++) {
        gr_vec3 point = samples[i].point;
        point.z = fmodf(point.z - offset + pitch, pitch);
        uint32_t near = 0;
        while (near < other_count &&
               gr_distance_to_triangle(point, other_belt[near].corners) > SAME_SHAPE * cutting->length) {
            near++;
        }
        strays += near == other_count;
    }
    return strays <= MAX_STRAYS;
}

gr_link_faces gr_cut_symmetric_link(const gr_cutting *cutting, const gr_contour *contour,
                                    const gr_track_pieces *pieces, gr_link_faces link, gr_stretch *stretch,
                                    const gr_track *track) {
    float offset = relief_offset(link, track->pitch);
    float stations = offset / track->pitch * stretch->length;
    gr_stretch centred = {stretch->start + stations, stretch->length, stretch->mark, true};
    gr_link_faces mirrored = gr_cut_link(cutting, contour, pieces, centred, track);
    if (!lies_on(cutting, link, mirrored, offset, track->pitch) ||
        !lies_on(cutting, mirrored, link, -offset, track->pitch)) {
        return (gr_link_faces){0};
    }
    *stretch = centred;
    return mirrored;
}
