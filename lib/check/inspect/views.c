// Draws the source and the rig from every side. Most of a rig is its source, unchanged, so the triangles that
// they share are drawn once, and each figure's own go on a copy of that.
#include "check/inspect/inspector.h"

// The pictures have this many pixels along the tracks.
static const float RESOLUTION = 256.0f;

// In pixels: corners that are this near are the same, and triangles are sought in cells of this size.
static const float SAME_CORNER = 0.1f * GR_SAME_DEPTH;
static const float CELL = 0.37f;

// A stack of copies of one triangle must not make the search quadratic.
enum { LONGEST_SEARCH = 16 };

typedef struct matcher {
    const gr_figure *source, *rigged;
    float pixel;
    uint32_t mask;
    uint32_t *slots; // a triangle of the source, counted from 1
} matcher;

static uint32_t slot_of(const matcher *self, const gr_vec3 corners[3]) {
    gr_vec3 cell = gr_scale(gr_add(gr_add(corners[0], corners[1]), corners[2]), 1.0f / (CELL * self->pixel));
    cell = gr_min3(gr_max3(cell, gr_splat(-1e9f)), gr_splat(1e9f));
    uint32_t hash = (uint32_t)(int32_t)cell.x * 0x9e3779b1u + (uint32_t)(int32_t)cell.y * 0x85ebca6bu +
                    (uint32_t)(int32_t)cell.z * 0xc2b2ae35u;
    return (hash ^ hash >> 15) & self->mask;
}

static bool is_same_triangle(const matcher *self, uint32_t of_source, const gr_vec3 corners[3]) {
    float apart = 0.0f;
    for (uint32_t i = 0; i < 3; i++) {
        apart +=
            gr_length_squared(gr_sub(gr_surface_corner(&self->source->surface, of_source, i), corners[i]));
    }
    return apart < SAME_CORNER * SAME_CORNER * self->pixel * self->pixel;
}

// For each triangle of the rig, the same one of the source, or GR_NONE. A link has none.
static int32_t *find_twins(gr_arena *arena, const gr_figure *source, const gr_figure *rigged, float pixel) {
    matcher self = {source, rigged, pixel,
                    .mask = UINT32_MAX >> __builtin_clz(2 * source->triangle_count + 1)};
    size_t size = (size_t)self.mask + 1 + LONGEST_SEARCH;
    self.slots = gr_new(arena, uint32_t, size);
    gr_vec3 corners[3];
    for (uint32_t t = 0; t < source->triangle_count; t++) {
        gr_figure_corners(source, t, corners);
        uint32_t *slot = &self.slots[slot_of(&self, corners)];
        for (const uint32_t *last = slot + LONGEST_SEARCH - 1; *slot && slot < last;) {
            slot++;
        }
        *slot = t + 1;
    }
    int32_t *twins = gr_arena_allocate_raw(arena, rigged->triangle_count, sizeof *twins);
    for (uint32_t t = 0; t < rigged->triangle_count; t++) {
        twins[t] = GR_NONE;
        if (gr_figure_part(rigged, t)->role == GR_PART_LINK) {
            continue;
        }
        gr_figure_corners(rigged, t, corners);
        const uint32_t *slot = &self.slots[slot_of(&self, corners)];
        for (int i = 0; i < LONGEST_SEARCH && slot[i] && twins[t] == GR_NONE; i++) {
            if (is_same_triangle(&self, slot[i] - 1, corners) &&
                gr_is_double_sided(source, slot[i] - 1) == gr_is_double_sided(rigged, t)) {
                twins[t] = (int32_t)slot[i] - 1;
            }
        }
    }
    gr_arena_release(arena, self.slots, size, sizeof *self.slots);
    return twins;
}

typedef struct layers {
    const int32_t *twins;
    gr_sketch shared; // numbered as in the rig
    gr_sketch lost, added, links;
} layers;

static layers sort_into_layers(gr_arena *arena, const gr_figure *source, const gr_figure *rigged,
                               float pixel) {
    const int32_t *twins = find_twins(arena, source, rigged, pixel);
    bool *lost = memset(gr_new(arena, bool, source->triangle_count), true, source->triangle_count);
    bool *shared = gr_new(arena, bool, rigged->triangle_count);
    bool *added = gr_new(arena, bool, rigged->triangle_count);
    bool *links = gr_new(arena, bool, rigged->triangle_count);
    for (uint32_t t = 0; t < rigged->triangle_count; t++) {
        if (twins[t] != GR_NONE) {
            lost[twins[t]] = false;
        }
        shared[t] = twins[t] != GR_NONE;
        links[t] = gr_figure_part(rigged, t)->role == GR_PART_LINK;
        added[t] = !shared[t] && !links[t];
    }
    return (layers){twins, gr_sketch_triangles(arena, rigged, shared, true),
                    gr_sketch_triangles(arena, source, lost, true),
                    gr_sketch_triangles(arena, rigged, added, true),
                    gr_sketch_triangles(arena, rigged, links, true)};
}

static void draw_pair(gr_inspector *self, const layers *layer, gr_framing framing, gr_viewpoint from) {
    gr_picture *source = &self->source_views[from];
    gr_picture *linkless = &self->linkless_views[from];
    gr_picture *rigged = &self->rigged_views[from];
    gr_blank_pictures(self->scratch, framing, (int)from / 2, linkless);
    gr_draw_sketch(self->scratch, &layer->shared, linkless);
    gr_copy_pictures(self->scratch, linkless, source);
    for (const gr_picture *view = source; view < source + 2; view++) {
        int32_t *triangles = view->triangles;
        for (uint32_t i = 0, count = gr_picture_size(view); i < count; i++) {
            triangles[i] = triangles[i] == GR_NONE ? GR_NONE : layer->twins[triangles[i]];
        }
    }
    gr_draw_sketch(self->scratch, &layer->lost, source);
    gr_draw_sketch(self->scratch, &layer->added, linkless);
    gr_copy_pictures(self->scratch, linkless, rigged);
    gr_draw_sketch(self->scratch, &layer->links, rigged);
}

// The slanted views take in only the running gear, since nothing else was rebuilt.
void gr_draw_views(gr_inspector *self, gr_viewpoint first, gr_viewpoint end) {
    gr_framing whole =
        gr_frame_vehicle(self->tracks, gr_aabb_union(self->source.bounds, self->rigged.bounds), RESOLUTION);
    gr_framing gear = gr_frame_vehicle(self->tracks, self->tracks, RESOLUTION);
    gr_arena *scratch = gr_arena_scratch(self->scratch);
    layers layer = sort_into_layers(scratch, &self->source, &self->rigged, whole.pixel);
    for (gr_viewpoint from = first; from < end; from += 2) {
        draw_pair(self, &layer, from < GR_SQUARE_VIEWPOINTS ? whole : gear, from);
    }
    gr_arena_destroy(scratch);
}
