// A globe of rings and meridians. Band b lies above ring b, so the first and last bands are fans about the
// poles.
#include "world/shape_copy.h"

enum { SIDES = GR_BALL_SIDES, RINGS = GR_BALL_RINGS, BANDS = RINGS + 1 };

// Ring -1 and ring RINGS are the poles.
static uint16_t vertex_at(int ring, int side) {
    return (uint16_t)(ring < 0        ? RINGS * SIDES
                      : ring == RINGS ? RINGS * SIDES + 1
                                      : ring * SIDES + side % SIDES);
}

// The half-edge that goes down a meridian across a band, and the one that goes round a ring.
static uint16_t edge_down(int band, int side) { return (uint16_t)(2 * (band * SIDES + side % SIDES)); }
static uint16_t edge_round(int ring, int side) { return (uint16_t)(2 * ((BANDS + ring) * SIDES + side)); }

static void add_face(gr_ball_hull *ball, int band, int side) {
    uint16_t edges[4] = {edge_down(band, side)};
    uint16_t corners[4] = {vertex_at(band - 1, side)};
    int count = 1;
    if (band < RINGS) {
        edges[count] = edge_round(band, side);
        corners[count++] = vertex_at(band, side);
    }
    edges[count] = edge_down(band, side + 1) ^ 1;
    corners[count++] = vertex_at(band, side + 1);
    if (band > 0) {
        edges[count] = edge_round(band - 1, side) ^ 1;
        corners[count++] = vertex_at(band - 1, side + 1);
    }
    uint16_t face = (uint16_t)(band * SIDES + side);
    for (int i = 0; i < count; i++) {
        ball->edges[edges[i]] = (gr_half_edge){edges[(i + 1) % count], corners[i], face};
    }
    gr_vec3 first = ball->vertices[corners[0]];
    gr_vec3 normal = gr_normalize(
        gr_cross(gr_sub(ball->vertices[corners[1]], first), gr_sub(ball->vertices[corners[2]], first)));
    ball->planes[face] = (gr_plane){normal, gr_dot(normal, first)};
    ball->face_edges[face] = edges[0];
}

void gr_make_ball_hull(gr_ball_hull *ball, gr_capsule capsule) {
    float length = gr_distance(capsule.a, capsule.b);
    gr_vec3 up = length > FLT_MIN ? gr_normalize(gr_sub(capsule.b, capsule.a)) : gr_v3(0.0f, 1.0f, 0.0f);
    gr_vec3 across = gr_perpendicular(up);
    gr_vec3 sideways = gr_cross(up, across);
    gr_vec3 middle = gr_lerp3(capsule.a, capsule.b, 0.5f);
    // The vertices stand out by about as much as the faces sink in.
    float radius = 1.02f * capsule.radius;
    for (int ring = -1; ring <= RINGS; ring++) {
        float angle = GR_PI * (float)(ring + 1) / BANDS;
        gr_vec3 center =
            gr_add_scaled(middle, up, (ring < RINGS / 2 ? 0.5f : -0.5f) * length + radius * gr_cos(angle));
        float width = ring < 0 || ring == RINGS ? 0.0f : radius * gr_sin(angle);
        for (int side = 0; side < SIDES; side++) {
            float turn = 2.0f * GR_PI * (float)side / SIDES;
            ball->vertices[vertex_at(ring, side)] = gr_add_scaled(
                gr_add_scaled(center, across, width * gr_cos(turn)), sideways, width * gr_sin(turn));
        }
    }
    for (int face = 0; face < BANDS * SIDES; face++) {
        add_face(ball, face / SIDES, face % SIDES);
    }
    ball->hull = (gr_hull){.vertices = ball->vertices,
                           .edges = ball->edges,
                           .planes = ball->planes,
                           .face_edges = ball->face_edges,
                           .vertex_count = RINGS * SIDES + 2,
                           .edge_count = 2 * (RINGS + BANDS) * SIDES,
                           .face_count = BANDS * SIDES,
                           .centroid = middle,
                           .volume = GR_PI * capsule.radius * capsule.radius *
                                     (length + capsule.radius * 4.0f / 3.0f)};
}
