// What the inspections look with: figures, pictures of them, and a measure of roundness.
#pragma once

#include "base/polygon.h"
#include "geometry/mesh/joined_surface.h"
#include "geometry/mesh/voxels.h"
#include "geometry/track/tread.h"

// figure.c

// A model's nearest level at rest, with every link laid: in rig space, or in model space if it has no rig.
typedef struct gr_figure {
    const gr_model *model;
    gr_joined_surface surface; // whose `nodes` hold the index of each triangle's part
    uint32_t triangle_count;
    uint32_t *first_triangles; // of each part, and one more for the end
    uint32_t *first_points;    // likewise
    gr_aabb bounds;
    const bool *drawn; // of each part; NULL for all
} gr_figure;

// `placement` takes the model's space to the figure's.
gr_figure gr_make_figure(gr_arena *arena, const gr_model *model, gr_transform placement);

static inline const gr_part *gr_figure_part(const gr_figure *figure, uint32_t triangle) {
    return &figure->model->lods[0].parts[figure->surface.nodes.items[triangle]];
}

static inline const char *gr_figure_node_name(const gr_figure *figure, uint32_t triangle) {
    return figure->model->nodes[gr_figure_part(figure, triangle)->node].name;
}

static inline void gr_figure_corners(const gr_figure *figure, uint32_t triangle, gr_vec3 corners[3]) {
    for (uint32_t i = 0; i < 3; i++) {
        corners[i] = gr_surface_corner(&figure->surface, triangle, i);
    }
}

static inline bool gr_is_double_sided(const gr_figure *figure, uint32_t triangle) {
    const gr_model *model = figure->model;
    return model->materials[model->meshes[gr_figure_part(figure, triangle)->mesh].material].double_sided;
}

typedef struct gr_sketch_face {
    uint32_t points[3];
    int32_t triangle; // of the figure
    bool shows_back;
} gr_sketch_face;

// Some of a figure's triangles with just their points, ready to be drawn from any side.
typedef struct gr_sketch {
    gr_vec3 *points;
    gr_sketch_face *faces;
    uint32_t point_count, face_count;
} gr_sketch;

// With `cull`, only the sides that a renderer would draw show.
gr_sketch gr_sketch_triangles(gr_arena *arena, const gr_figure *figure, const bool *picked, bool cull);

// A triangle's mesh and its index there, with no weights.
gr_spot gr_figure_spot(const gr_figure *figure, uint32_t triangle);

// For each part of the nearest level, whether a joint turns it.
bool *gr_parts_of_joint(gr_arena *arena, const gr_model *model, const gr_joint *joint);

// Whether one joint's node is above another's.
bool gr_joint_carries(const gr_model *model, const gr_joint *upper, const gr_joint *lower);

static inline bool gr_joint_is_upright(const gr_rig *rig, const gr_joint *joint) {
    return fabsf(gr_unrotate(rig->frame.rotation, joint->axis).y) > 0.9f;
}

// The bounds of some parts.
gr_aabb gr_box_of_parts(const gr_figure *figure, const bool *parts);

gr_outline gr_outline_of_chain(gr_arena *arena, const gr_track *track);

// The tracks' box in rig space.
gr_aabb gr_box_of_track(const gr_track *track);
gr_aabb gr_box_of_tracks(const gr_rig *rig);

// pose.c

// In metres: the height of level ground beneath the hull, and how far the tracks have run.
typedef struct gr_gear_pose {
    float ground, run;
} gr_gear_pose;

typedef struct gr_posed_figure {
    gr_figure figure;
    gr_outline *chains; // of each track
} gr_posed_figure;

// False if the runtime refuses the rig.
bool gr_pose_gear(gr_arena *arena, const gr_figure *rest, gr_gear_pose pose, gr_posed_figure *posed);

// picture.c

// In opposite pairs. The first six are from the ends of the axes, the negative one first. The others are from
// the corners, and see what those hide or see edge on, such as the inner wall of a track.
typedef enum gr_viewpoint {
    GR_FROM_LEFT,
    GR_FROM_RIGHT,
    GR_FROM_BELOW,
    GR_FROM_ABOVE,
    GR_FROM_FRONT,
    GR_FROM_BEHIND,
    GR_SQUARE_VIEWPOINTS,
    GR_VIEWPOINTS = GR_SQUARE_VIEWPOINTS + 8
} gr_viewpoint;

// A parallel view. Columns and rows go up with Z and Y from the sides, Z and X from below and above, and X
// and Y from the ends; so opposite views have the same pixels.
typedef struct gr_picture {
    gr_viewpoint from;
    gr_framing framing;
    gr_mat3 into;   // from the figure's axes to columns, rows and the line of sight
    gr_vec3 corner; // of the framing, along those
    uint32_t width, height;
    float *depths;      // in pixels, growing away from the eye; FLT_MAX where there is nothing
    int32_t *triangles; // or GR_NONE
} gr_picture;

static inline uint32_t gr_picture_size(const gr_picture *picture) { return picture->width * picture->height; }

// NULL where there is nothing.
static inline const gr_part *gr_part_of_pixel(const gr_figure *figure, const gr_picture *picture,
                                              uint32_t pixel) {
    return picture->triangles[pixel] == GR_NONE ? NULL
                                                : gr_figure_part(figure, (uint32_t)picture->triangles[pixel]);
}

static inline bool gr_shows_role(const gr_figure *figure, const gr_picture *picture, uint32_t pixel,
                                 gr_part_role role) {
    const gr_part *part = gr_part_of_pixel(figure, picture, pixel);
    return part && part->role == role;
}

// The side from which nothing of the hull hides a track.
static inline gr_viewpoint gr_outside_of(const gr_track *track) {
    return track->x < 0.0f ? GR_FROM_LEFT : GR_FROM_RIGHT;
}

// In pixels: two pictures whose depths are this near show the same surface.
#define GR_SAME_DEPTH 0.02f

// The vehicle without any stray object, with `resolution` pixels along its tracks.
gr_framing gr_frame_vehicle(gr_aabb tracks, gr_aabb bounds, float resolution);

// Pictures are made in opposite pairs: 0 to 2 are along X, Y and Z.
void gr_blank_pictures(gr_arena *arena, gr_framing framing, int pair, gr_picture pictures[2]);
void gr_copy_pictures(gr_arena *arena, const gr_picture pictures[2], gr_picture copies[2]);
void gr_draw_figure(gr_arena *arena, const gr_figure *figure, gr_framing framing, int pair, bool cull,
                    gr_picture pictures[2]);

// The first pixel from `pixel` on at which two pictures of one view differ in depth by more than `slack`, or
// their count of pixels.
uint32_t gr_next_difference(const gr_picture *a, const gr_picture *b, uint32_t pixel, float slack);

// "the left", "above and ahead on the right"
const char *gr_name_viewpoint(gr_viewpoint from);

// Between the figure's space and a picture's columns, rows and the coordinate along its axis, in pixels.
gr_vec3 gr_to_picture(const gr_picture *picture, gr_vec3 point);
uint32_t gr_pixel_at(const gr_picture *picture, gr_vec3 point); // or the nearest
gr_vec3 gr_point_of_pixel(const gr_picture *picture, uint32_t pixel);

// In a view from the left or the right, whether or not the pixel shows anything.
gr_vec2 gr_side_place_of_pixel(const gr_picture *picture, uint32_t pixel);

// The point of a mesh that a pixel shows.
gr_spot gr_spot_of_pixel(const gr_figure *figure, const gr_picture *picture, uint32_t pixel);

// The unit normal of the triangle that a pixel shows, and whether the eye is behind it.
gr_vec3 gr_normal_of_pixel(const gr_figure *figure, const gr_picture *picture, uint32_t pixel);
bool gr_shows_back(const gr_figure *figure, const gr_picture *picture, uint32_t pixel);

// rasteriser.c

// Adds to a pair of pictures. At equal depths it covers what is there.
void gr_draw_sketch(gr_arena *arena, const gr_sketch *sketch, const gr_picture pictures[2]);

// blots.c

// Marked pixels that lie together.
typedef struct gr_blot {
    uint32_t area;
    uint32_t middle; // the one nearest to its centre
    gr_vec2 min, max;
    const uint32_t *pixels;
} gr_blot;

typedef GR_ARRAY(gr_blot) gr_blots;

// The largest first. Pixels are joined through squares of side `reach` that touch.
gr_blots gr_find_blots(gr_arena *arena, const gr_picture *picture, const bool *marked, uint32_t reach);

// round.c

enum { GR_GAUGE_DIRECTIONS = 24 };

// How far some points reach from an axle along X, in each direction of the side view. Start with the centre.
typedef struct gr_round_gauge {
    gr_vec2 center;
    float reaches[GR_GAUGE_DIRECTIONS];
} gr_round_gauge;

void gr_gauge_point(gr_round_gauge *gauge, gr_vec3 point);
float gr_gauged_radius(const gr_round_gauge *gauge);

// The share of that radius by which the shortest reach falls short: 0.13 for a hexagon, 0.29 for a square.
float gr_gauged_runout(const gr_round_gauge *gauge);

// A connected piece of the body.
typedef struct gr_body_piece {
    gr_aabb box;
    float side_area;                   // that faces left or right
    uint32_t triangle;                 // any of its own
    uint32_t first_point, point_count; // in the body's points
} gr_body_piece;

// All of a figure that neither turns nor goes round, welded.
typedef struct gr_still_body {
    const gr_figure *figure;
    uint32_t *places; // for each point of the figure, its index in `points`
    gr_vec3 *points;
    uint32_t point_count;
    GR_ARRAY(gr_body_piece) pieces;
} gr_still_body;

gr_still_body gr_weld_still_body(gr_arena *arena, const gr_figure *figure);

// Something round about an axle along X.
typedef struct gr_round_thing {
    gr_vec2 center;
    float radius;
    float left, right;
    uint32_t triangle; // any of its own
    bool half;         // only its lower half is there
} gr_round_thing;

typedef GR_ARRAY(gr_round_thing) gr_round_things;

// Round pieces, and rims that are welded to something else, whose centres lie in a box. The largest come
// first.
gr_round_things gr_find_round_things(gr_arena *arena, const gr_still_body *body, gr_aabb box,
                                     float least_radius);
