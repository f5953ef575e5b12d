// Brings a link that the artist modelled by itself into link space.
#include "rig/cut/stages.h"

enum { STRIPS = 64 };

// The hinges are taken to be as high as what lies within this share of the link's length from its ends.
static const float HINGE_REACH = 0.1f;

// A guide horn is narrower than this share of the link's other side.
static const float HORN_WIDTH = 0.3f;

static gr_aabb bounds_of(gr_link_faces link) {
    gr_aabb bounds = gr_aabb_empty();
    for (uint32_t i = 0; i < 3 * link.count; i++) {
        bounds = gr_aabb_add(bounds, link.items[i / 3].corners[i % 3].position);
    }
    return bounds;
}

// `axes` are what becomes X, Y and Z.
static void turn_link(gr_link_faces link, gr_mat3 axes) {
    gr_mat3 turn = gr_mat3_transpose(axes);
    for (uint32_t i = 0; i < 3 * link.count; i++) {
        gr_link_corner *corner = &link.items[i / 3].corners[i % 3];
        gr_vec3 tangent = gr_mat3_apply(turn, gr_v3(corner->tangent.x, corner->tangent.y, corner->tangent.z));
        corner->position = gr_mat3_apply(turn, corner->position);
        corner->normal = gr_mat3_apply(turn, corner->normal);
        corner->tangent = (gr_vec4){tangent.x, tangent.y, tangent.z, corner->tangent.w};
    }
}

// A link is longest across the track, and shows most of its surface to the ground and the wheels.
static gr_mat3 natural_axes(gr_link_faces link) {
    const gr_vec3 units[3] = {{1.0f, 0.0f, 0.0f}, {0.0f, 1.0f, 0.0f}, {0.0f, 0.0f, 1.0f}};
    gr_vec3 size = gr_aabb_size(bounds_of(link));
    gr_vec3 facing = gr_splat(0.0f);
    for (uint32_t i = 0; i < link.count; i++) {
        gr_cut_triangle triangle = gr_link_triangle(&link.items[i]);
        facing = gr_add(facing, gr_abs(gr_triangle_area(triangle.corners)));
    }
    int across = size.x >= gr_largest(size) ? 0 : (size.z >= size.y ? 2 : 1);
    int up = (across + 1) % 3;
    up = gr_component(facing, (across + 2) % 3) > gr_component(facing, up) ? (across + 2) % 3 : up;
    return gr_mat3_columns(units[across], units[up], gr_cross(units[across], units[up]));
}

// The width of what stands in the top or the bottom quarter of the link.
static float width_at_extreme(gr_link_faces link, gr_aabb bounds, bool top) {
    gr_aabb found = gr_aabb_empty();
    for (uint32_t i = 0; i < 3 * link.count; i++) {
        gr_vec3 position = link.items[i / 3].corners[i % 3].position;
        if ((top ? bounds.max.y - position.y : position.y - bounds.min.y) <= 0.25f * gr_aabb_size(bounds).y) {
            found = gr_aabb_add(found, position);
        }
    }
    return gr_aabb_size(found).x;
}

// The side that was up stays inside the loop, unless a guide horn on the other side says otherwise.
static void orient(gr_link_faces link) {
    turn_link(link, natural_axes(link));
    gr_aabb bounds = bounds_of(link);
    if (width_at_extreme(link, bounds, false) < HORN_WIDTH * width_at_extreme(link, bounds, true)) {
        turn_link(link, gr_mat3_diagonal(gr_v3(-1.0f, -1.0f, 1.0f)));
    }
}

// Seen from above, copies nest until some strip along the track touches its own next copy. A pin that runs
// through the next link's eyes crosses only a few strips, so the usual strip decides.
static float nesting_pitch(gr_link_faces link, gr_aabb bounds) {
    float width = gr_aabb_size(bounds).x;
    float lengths[STRIPS];
    for (uint32_t strip = 0; strip < STRIPS; strip++) {
        float x = bounds.min.x + width * ((float)strip + 0.5f) / STRIPS;
        float low = bounds.max.z;
        float high = bounds.min.z;
        for (uint32_t i = 0; i < 3 * link.count; i++) {
            gr_vec3 a = link.items[i / 3].corners[i % 3].position;
            gr_vec3 b = link.items[i / 3].corners[(i + 1) % 3].position;
            if ((a.x < x) != (b.x < x)) {
                float z = gr_lerp(a.z, b.z, (x - a.x) / (b.x - a.x));
                low = gr_min(low, z);
                high = gr_max(high, z);
            }
        }
        lengths[strip] = high - low;
    }
    return gr_max(gr_median(lengths, STRIPS), 0.5f * gr_aabb_size(bounds).z);
}

static float hinge_height(gr_link_faces link, gr_aabb bounds) {
    float reach = HINGE_REACH * gr_aabb_size(bounds).z;
    gr_aabb ends = gr_aabb_empty();
    for (uint32_t i = 0; i < 3 * link.count; i++) {
        gr_vec3 position = link.items[i / 3].corners[i % 3].position;
        if (position.z <= bounds.min.z + reach || position.z >= bounds.max.z - reach) {
            ends = gr_aabb_add(ends, position);
        }
    }
    return gr_aabb_center(ends).y;
}

gr_link_faces gr_adopt_link(const gr_cutting *cutting, float *pitch) {
    const gr_cut_geometry *model = &cutting->input->link;
    gr_link_faces link = {0};
    for (uint32_t i = 0; i < model->triangle_count; i++) {
        gr_push(cutting->scratch, &link, gr_read_link_face(model, i));
    }
    orient(link);
    gr_aabb bounds = bounds_of(link);
    if (!(gr_aabb_size(bounds).z > 0.0f)) {
        return (gr_link_faces){0};
    }
    float own_pitch = nesting_pitch(link, bounds);
    gr_vec3 center = gr_aabb_center(bounds);
    gr_vec3 origin = gr_v3(center.x, hinge_height(link, bounds), center.z - 0.5f * own_pitch);
    float scale = gr_aabb_size(cutting->bounds).x / gr_aabb_size(bounds).x;
    for (uint32_t i = 0; i < 3 * link.count; i++) {
        gr_vec3 *position = &link.items[i / 3].corners[i % 3].position;
        *position = gr_scale(gr_sub(*position, origin), scale);
    }
    *pitch = own_pitch * scale;
    return link;
}
