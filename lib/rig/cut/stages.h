// The stages of gr_cut, in the order that they run. Each has a file of its own.
#pragma once

#include "base/polygon.h"
#include "rig/cut/cut.h"

// How a solid track is divided between its belt and its sides; see solid.c.
typedef struct gr_solid_plan {
    float belt;                   // its thickness
    float travel_up, travel_down; // of wheels that have none of their own
    float rise;                   // the most that the belt does
    float deepest_rim;            // a rim or a bevel belongs to the belt if it ends within this
    float overlap;                // of a skirt and its panel at rest
    float depth;                  // beyond which the link takes nothing
} gr_solid_plan;

// A line in the side view, beyond which a solid track stays on the body as it is.
typedef struct gr_solid_cap {
    gr_vec2 point, outward;
} gr_solid_cap;

static inline float gr_beyond_cap(gr_solid_cap cap, gr_vec2 point) {
    return gr_dot2(gr_sub2(point, cap.point), cap.outward);
}

// Where a solid track's belt runs; see guard.c.
typedef struct gr_solid_shape {
    gr_outline outline;   // of the tread
    float left, right;    // the belt's edges
    float bevel;          // how high they slope, if they do
    bool cleated;         // its ground run is
    bool ledged;          // something juts out beside that run
    bool doubtful;        // it is a little unlike that run, so it may have a guard or not
    bool guarded;         // the rest is only for one that is
    gr_solid_cap caps[3]; // the eaves, and each end, beyond which a lip may hang lower
    float headroom;       // beneath the eaves
    gr_vec2 waist;        // how far the left side and the right lean in over the tread
    bool flared;          // its sides lean, so that they stand off from the belt
} gr_solid_shape;

// Nothing but floats, so that all of it blends alike.
typedef struct gr_link_corner {
    gr_vec3 position, normal;
    gr_vec4 tangent, color;
    gr_vec2 uvs[GR_MAX_UV_SETS];
} gr_link_corner;

typedef struct gr_link_face {
    gr_link_corner corners[3];
    const gr_mesh *mesh; // that it came from
    bool clipped;        // from a belt, so it may end at a seam
} gr_link_face;

typedef GR_ARRAY(gr_link_face) gr_link_faces;

enum { GR_BLOCK = 32 };

// What every stage knows of the track.
typedef struct gr_cutting {
    gr_arena *arena; // for results
    gr_arena *scratch;
    const gr_cut_input *input;
    gr_aabb bounds;        // of the source
    const gr_aabb *blocks; // of each GR_BLOCK of its triangles
    float length;          // the source's longer extent in the side view; tolerances are shares of it
    bool strip;            // it is only a run beneath its wheels, so the bounds are theirs too
    bool solid;
    bool ring;            // it is cut as a solid, but has a hole in place of sides
    gr_solid_shape shape; // if it is, as are the rest
    gr_solid_plan plan;
    GR_ARRAY(gr_solid_cap) caps;
} gr_cutting;

static inline bool gr_is_capped(const gr_cutting *cutting, gr_vec2 point) {
    bool capped = false;
    for (uint32_t i = 0; i < cutting->caps.count; i++) {
        capped = capped || gr_beyond_cap(cutting->caps.items[i], point) > 0.0f;
    }
    return capped;
}

static inline bool gr_faces_sideways(const gr_vec3 corners[3]) {
    gr_vec3 area = gr_triangle_area(corners);
    return area.x * area.x > 0.8f * gr_length_squared(area);
}

// Where a triangle crosses the plane through a point that is square to `along`: two ends, as x and depth.
static inline bool gr_slice_triangle(const gr_vec3 corners[3], gr_vec2 point, gr_vec2 along,
                                     gr_vec2 ends[2]) {
    gr_vec2 offsets[3];
    float ahead[3];
    for (int i = 0; i < 3; i++) {
        offsets[i] = gr_sub2(gr_to_side_view(corners[i]), point);
        ahead[i] = gr_dot2(offsets[i], along);
    }
    bool first = ahead[0] > 0.0f;
    bool second = ahead[1] > 0.0f;
    bool third = ahead[2] > 0.0f;
    if (first == second && second == third) {
        return false;
    }
    int alone = first == second ? 2 : (first == third ? 1 : 0);
    for (int end = 0; end < 2; end++) {
        int other = (alone + 1 + end) % 3;
        ends[end] = gr_lerp2(gr_v2(corners[alone].x, gr_cross2(along, offsets[alone])),
                             gr_v2(corners[other].x, gr_cross2(along, offsets[other])),
                             ahead[alone] / (ahead[alone] - ahead[other]));
    }
    return true;
}

// size_up.c, with spurs.c, guard.c and sections.c

// Fills in the rest of a cutting that has its input. False if the source is no loop.
bool gr_size_up(gr_cutting *cutting, gr_link_faces *spurs);

// For each triangle of a hollow source, whether it is no part of the belt. NULL if all are.
bool *gr_find_spurs(const gr_cutting *cutting);

gr_solid_shape gr_find_solid_shape(const gr_cutting *cutting);

// survey.c

typedef struct gr_slice_edge {
    gr_vec2 ends[2];
    uint32_t triangle;
} gr_slice_edge;

typedef GR_ARRAY(gr_slice_edge) gr_slice;

// The same as gr_slice_triangle, of the whole source. The result takes the place of `slice`.
gr_slice gr_slice_source(const gr_cutting *cutting, gr_vec2 point, gr_vec2 along, gr_slice slice);

// The source's cross-section at each station of a loop. Depths go into the loop.
typedef struct gr_survey {
    const gr_contour *loop;
    float cover[GR_STATIONS];    // the section's length as seen from outside the loop, layers added up
    float tread[GR_STATIONS];    // as much of that as faces out
    float depth[GR_STATIONS];    // the mean depth of that cover
    float spread[GR_STATIONS];   // and its standard deviation
    float crest[GR_STATIONS];    // its least depth; FLT_MAX where there is none
    float girth[GR_STATIONS];    // the section's whole length
    float lean[GR_STATIONS];     // how much more of that lies on the right than on the left
    float walls[GR_STATIONS];    // the area that faces along the loop here, for each unit of its length
    bool one_sided[GR_STATIONS]; // it has no outer faces here, or no inner ones, but has both elsewhere
    bool missing[GR_STATIONS];   // the artist left this run out
    bool open;                   // some run is missing
} gr_survey;

gr_survey *gr_survey_track(const gr_cutting *cutting, const gr_contour *loop);

// The mean over the loop of one of a survey's measures, by cover.
float gr_survey_mean(const gr_survey *survey, const float *values);

// paint.c

// Places and lengths are in the stations of the loop that was surveyed.
typedef struct gr_paint_survey {
    const gr_paint_signal *repeating; // the layer that sets the period; NULL if none repeats
    float period;
    bool local;      // it repeats only for a stretch,
    float middle;    // about here
    uint32_t uv_set; // of the picture
    bool shows;      // it repeats, and is known to be drawn
    bool wanders;    // it has no repeat but changes along the tread, or may, since its image is unknown
    bool may_jump;   // a link of whole repeats shows no seam, whatever that set does there
    bool tiles[GR_MAX_UV_SETS]; // it runs on past the edge of its picture
    const float *shades;        // the lightness at each station; NULL if it is even
    const float *rates;         // how fast the UVs move at each; NULL if they do not
} gr_paint_survey;

gr_paint_survey gr_survey_paint(const gr_cutting *cutting, const gr_contour *loop);

// contour.c

bool gr_fills_its_outline(const gr_cutting *cutting);

// The convex hull of the side view. It has no points if the source encloses nothing.
gr_outline gr_hull_of_source(const gr_cutting *cutting);

gr_outline gr_hull_of_points(const gr_cutting *cutting, const gr_vec2 *points, uint32_t count);

// The same of what no cap holds, with some more points.
gr_outline gr_hull_beneath(const gr_cutting *cutting, const gr_solid_shape *shape, const gr_vec2 *points,
                           uint32_t count);

// A first contour, along the middle of the belt.
gr_contour *gr_trace_contour(const gr_cutting *cutting);

// The surveyed contour without the ripple of links that are `period` stations long.
gr_contour *gr_settle_contour(const gr_cutting *cutting, const gr_survey *survey, float period);

// From a contour along the middles of rigid shoes, each `shoe` stations long, to one through their hinges.
gr_contour *gr_contour_through_pins(const gr_cutting *cutting, const gr_contour *loop, float shoe);

// Rounds off any corner that is too sharp for a belt to follow.
gr_contour *gr_round_contour(const gr_cutting *cutting, const gr_contour *loop);

// Rounds off any corner so acute that what reaches `depth` in from one side would come out of the other.
gr_contour *gr_blunt_contour(const gr_cutting *cutting, const gr_contour *loop, float depth);

gr_contour *gr_inset_contour(const gr_cutting *cutting, const gr_contour *loop, float depth);

// pieces.c

typedef struct gr_track_piece {
    gr_aabb bounds;
    gr_vec3 center; // of its area
    float area;
    uint32_t triangle_count;
    bool small; // it fits in a link: a shoe, a pin or a cleat, and not a belt
} gr_track_piece;

typedef struct gr_track_pieces {
    gr_track_piece *items;
    uint32_t count;
    uint32_t *of_triangle;
    bool all_small;
} gr_track_pieces;

gr_track_pieces gr_gather_track_pieces(const gr_cutting *cutting);

// pitch.c, with pieces.c, relief.c and cleats.c

// The same spot on one of the repeats.
typedef struct gr_mark {
    gr_vec2 point;
    float place;
    uint32_t index; // counts on past repeats that are missing or unclear
} gr_mark;

// How the source repeats.
typedef struct gr_rhythm {
    gr_pitch_source source;
    uint32_t count; // of repeats in the whole loop; 0 if none was found
    uint32_t shoes; // in one repeat: 2 where two shapes alternate
    gr_mark *marks; // in order; none if only the paint repeats
    uint32_t mark_count;
    uint32_t
        grouped;  // unless 0, the links do not keep the places of the marks, and each holds this many repeats
    bool crowded; // the marks have no one pitch, so each repeat is as long as its own gaps
    gr_paint_survey paint;
} gr_rhythm;

// In stations: from a mark to the next, and the gap that is `rank` of the way from the shortest to the
// longest.
float gr_gap_after(const gr_mark *marks, uint32_t count, uint32_t i);
float gr_ranked_gap(const gr_cutting *cutting, const gr_rhythm *rhythm, float rank);

// Places marks that have only their points, sorts them, and drops twins. Returns how many are left.
uint32_t gr_order_marks(const gr_cutting *cutting, const gr_contour *loop, gr_mark *marks, uint32_t count);

// The same, and numbers them. The count is 0 if they are uneven.
gr_rhythm gr_count_marks(const gr_cutting *cutting, const gr_contour *loop, gr_mark *marks,
                         uint32_t mark_count);

// The same, with one repeat for each mark however they are spaced.
gr_rhythm gr_crowded_rhythm(const gr_cutting *cutting, const gr_contour *loop, gr_pitch_source source,
                            gr_mark *marks, uint32_t mark_count);

// Such a rhythm, of the chief kind of piece.
gr_rhythm gr_mark_shoes(const gr_cutting *cutting, const gr_contour *loop, const gr_track_pieces *pieces);

gr_rhythm gr_rhythm_of_pieces(const gr_cutting *cutting, const gr_contour *loop,
                              const gr_track_pieces *pieces);
gr_rhythm gr_rhythm_of_scattered_teeth(const gr_cutting *cutting, const gr_contour *loop,
                                       const gr_track_pieces *pieces);
gr_rhythm gr_rhythm_of_relief(const gr_cutting *cutting, const gr_survey *survey);

// A better account of the tread than the `known` one, which may be empty; or else that.
gr_rhythm gr_rhythm_of_cleats(const gr_cutting *cutting, const gr_survey *survey,
                              const gr_track_pieces *pieces, gr_rhythm known);

// Finds the rhythm, and with it the final contour, on which its marks are then placed.
gr_rhythm gr_find_rhythm(const gr_cutting *cutting, const gr_survey *survey, const gr_track_pieces *pieces,
                         const gr_contour **contour);

// stretch.c

// The part of the contour that the link is cut from, in stations.
typedef struct gr_stretch {
    float start, length;
    float mark;    // the place of the repeat that it holds, if repeats were marked
    bool mirrored; // the belt is the first half of this and its mirror image, so it cannot have a seam
} gr_stretch;

gr_stretch gr_choose_stretch(const gr_cutting *cutting, const gr_contour *contour, const gr_survey *survey,
                             const gr_track_pieces *pieces, const gr_rhythm *rhythm, uint32_t link_count);

// spacing.c

// Whether equal links would stand too far from the source's repeats.
bool gr_is_spaced_unevenly(const gr_cutting *cutting, const gr_contour *contour, const gr_rhythm *rhythm);

// Fills in the track's slip and, if they are to differ, its links' lengths. Returns where link 0 starts.
float gr_space_links(const gr_cutting *cutting, const gr_contour *contour, const gr_rhythm *rhythm,
                     gr_stretch stretch, gr_track *track);

// link.c and link_model.c

static inline gr_cut_triangle gr_link_triangle(const gr_link_face *face) {
    return (gr_cut_triangle){
        .corners = {face->corners[0].position, face->corners[1].position, face->corners[2].position}};
}

gr_link_face gr_read_link_face(const gr_cut_geometry *geometry, uint32_t triangle);
gr_link_corner gr_blend_link_corners(const gr_link_corner *a, const gr_link_corner *b, float t);

// The track gives the link's pitch and segments, and its x.
gr_link_faces gr_cut_link(const gr_cutting *cutting, const gr_contour *contour, const gr_track_pieces *pieces,
                          gr_stretch stretch, const gr_track *track);

// The input's separate link in link space, at the track's width, and the pitch at which it interlocks.
gr_link_faces gr_adopt_link(const gr_cutting *cutting, float *pitch);

// Stretches an adopted link from its own pitch to the track's, and divides it if it is to bend.
gr_link_faces gr_fit_link(const gr_cutting *cutting, gr_link_faces link, float pitch, const gr_track *track);

// solid.c

gr_solid_plan gr_plan_solid(const gr_cutting *cutting);

// Depths from the chain.
typedef struct gr_skirts {
    float rim; // where the panels begin
    float hem; // where the skirts end
} gr_skirts;

// Trims a link's skirts and sinks them behind the panels.
gr_link_faces gr_shape_skirts(const gr_cutting *cutting, gr_link_faces link, gr_skirts *skirts);

// Gives the wheels the travel that the skirts were made for.
void gr_limit_travel(const gr_cutting *cutting, gr_track *track);

// panels.c

// Adds a cap for each corner of the outline that stands out of the finished belt.
void gr_find_tips(gr_cutting *cutting, const gr_contour *outline, const gr_contour *contour,
                  const gr_track *track);

// In rig space: what the caps hold of the source, and its sides within the track's points.
gr_link_faces gr_cut_panels(const gr_cutting *cutting, const gr_track *track, gr_skirts skirts);

// symmetry.c

// For a link whose texture jumps at the seam: the mirrored link that has the same shape, if there is one.
// Otherwise no faces. It moves the stretch to put the mirror in the middle of the relief.
gr_link_faces gr_cut_symmetric_link(const gr_cutting *cutting, const gr_contour *contour,
                                    const gr_track_pieces *pieces, gr_link_faces link, gr_stretch *stretch,
                                    const gr_track *track);

// seam.c and link_mesh.c

// Makes a clipped link's end meet its start, and records in the track's quality what gap remains.
void gr_close_seam(const gr_cutting *cutting, const gr_paint_survey *paint, gr_link_faces link,
                   gr_track *track);

// A smooth-shaded belt's normals lean toward the ends of its run. Repeated, that would show as stripes.
void gr_level_normals(gr_link_faces link);

void gr_measure_belt(const gr_cutting *cutting, gr_link_faces link, gr_track *track);

// One for each material.
gr_mesh *gr_weld_faces(const gr_cutting *cutting, gr_link_faces faces, uint32_t *count);

// supports.c, points.c and spans.c

// Fits the modelled wheels to the contour, adds supports, and fills in the track's wheels.
void gr_place_wheels(const gr_cutting *cutting, const gr_contour *contour, gr_cut_track *cut);

// Fills in the track's points. Returns the station of the first.
uint32_t gr_place_points(const gr_cutting *cutting, const gr_contour *contour, gr_track *track);

bool gr_apply_point_hints(const gr_cutting *cutting, gr_track *track, gr_diagnostics *diagnostics);
void gr_find_spans(const gr_cutting *cutting, gr_track *track);
bool gr_apply_span_hints(const gr_cutting *cutting, gr_track *track, gr_diagnostics *diagnostics);

// quality.c

typedef struct gr_surface_sample {
    gr_vec3 point;
    gr_vec3 weights; // of the triangle's corners
    uint32_t triangle;
} gr_surface_sample;

// `count` points spread evenly over the area.
gr_surface_sample *gr_sample_surface(gr_arena *arena, const gr_cut_triangle *triangles,
                                     uint32_t triangle_count, uint32_t count);

// Fills in the track's distances to and from the source. A run that the source lacks is not compared.
void gr_measure_rebuilt_track(const gr_cutting *cutting, const gr_survey *survey, gr_cut_track *cut);

// outline.c

// Fills in the source's edges for the preview.
void gr_outline_source(const gr_cutting *cutting, gr_cut_track *cut);
