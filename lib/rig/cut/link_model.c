// Brings a link that the artist modelled by itself into link space.
#include "rig/cut/stages.h"

enum { STRIPS = 64 };

// The hinges are taken to be as high as what lies within this share of the link's length from its ends.
static const float hinge_reach = 0.1f;

static gr_aabb bounds_of(gr_link_faces link) {
    gr_aabb bounds = gr_aabb_empty();
    for (uint32_t i = 0; i < 3 * link.count; i++) {
        bounds = gr_aabb_add(bounds, link.items[i / 3].corners[i % 3].position);
    }
    return bounds;
}

static void turn_a_quarter(gr_link_faces link) {
    for (uint32_t i = 0; i < 3 * link.count; i++) {
        gr_link_corner *corner = &link.items[i / 3].corners[i % 3];
        corner->position = gr_v3(-corner->position.z, corner->position.y, corner->position.x);
        corner->normal = gr_v3(-corner->normal.z, corner->normal.y, corner->normal.x);
        corner->tangent =
            (gr_vec4){-corner->tangent.z, corner->tangent.y, corner->tangent.x, corner->tangent.w};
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
    float reach = hinge_reach * gr_aabb_size(bounds).z;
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
    gr_vec3 size = gr_aabb_size(bounds_of(link));
    if (!(gr_min(size.x, size.z) > 0.0f)) {
        return (gr_link_faces){0};
    }
    if (size.z > size.x) {
        turn_a_quarter(link);
    }

    gr_aabb bounds = bounds_of(link);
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
