// How far the rebuilt track is from its source, and the reverse.
//
// Points are spread evenly over one surface and sorted into a grid. The other surface's triangles then stream
// past once, each bringing the points near it closer. So no tree is built, and the rebuilt track is never
// stored.
#include "rig/cut/stages.h"

#include "geometry/mesh/triangle_distance.h"

enum { PROBES = 1500, IGNORED = PROBES / 100, COLUMNS = 128, ROWS = 64 };

// Triangles are sought this far from a point, as a share of the track's length; then farther, if need be.
static const float FIRST_REACH = 0.004f;
static const float REACH_GROWTH = 4.0f;

// How deep a solid's tread goes, in thicknesses of its belt.
static const float TREAD_DEPTH = 3.0f;

typedef struct probe {
    gr_vec3 point;
    float distance;
} probe;

typedef struct probe_grid {
    probe *probes;
    uint32_t count;
    uint16_t starts[ROWS * COLUMNS + 1];
    gr_vec2 origin, scale;
    float reach;
} probe_grid;

// One link's worth of the rebuilt track at a time.
typedef struct rebuilder {
    const gr_cut_track *cut;
    gr_vec2 *samples;
    gr_vec3 *placed;
    gr_cut_triangle *triangles;
    uint32_t triangle_count;
} rebuilder;

gr_surface_sample *gr_sample_surface(gr_arena *arena, const gr_cut_triangle *triangles,
                                     uint32_t triangle_count, uint32_t count) {
    double total = 0.0;
    for (uint32_t i = 0; i < triangle_count; i++) {
        total += (double)gr_length(gr_triangle_area(triangles[i].corners));
    }
    gr_surface_sample *samples = gr_new(arena, gr_surface_sample, count);
    uint32_t triangle = 0;
    double reached = (double)gr_length(gr_triangle_area(triangles[0].corners));
    for (uint32_t i = 0; i < count; i++) {
        // Irrational steps keep the points from falling in step with the links, and spread them in each face.
        float jitter = (float)((i * 0x9e3779b9u) >> 8) * 0x1p-24f;
        float u = (float)((i * 0xc13fa9a9u + 0x80000000u) >> 8) * 0x1p-24f;
        float v = (float)((i * 0x91e10da5u + 0x40000000u) >> 8) * 0x1p-24f;
        while (reached <= total * (i + (double)jitter) / count && triangle + 1 < triangle_count) {
            reached += (double)gr_length(gr_triangle_area(triangles[++triangle].corners));
        }
        const gr_vec3 *corners = triangles[triangle].corners;
        samples[i].point = gr_lerp3(corners[0], gr_lerp3(corners[1], corners[2], v), sqrtf(u));
        samples[i].weights = gr_v3(1.0f - sqrtf(u), sqrtf(u) * (1.0f - v), sqrtf(u) * v);
        samples[i].triangle = triangle;
    }
    return samples;
}

static uint32_t column_of(const probe_grid *grid, float z) {
    return (uint32_t)gr_clamp((z - grid->origin.x) * grid->scale.x, 0.0f, COLUMNS - 1.0f);
}

static uint32_t row_of(const probe_grid *grid, float y) {
    return (uint32_t)gr_clamp((y - grid->origin.y) * grid->scale.y, 0.0f, ROWS - 1.0f);
}

static uint32_t cell_of(const probe_grid *grid, gr_vec3 point) {
    return row_of(grid, point.y) * COLUMNS + column_of(grid, point.z);
}

static probe_grid *make_grid(const gr_cutting *cutting, const probe *probes, uint32_t count, float reach) {
    probe_grid *grid = gr_new(cutting->scratch, probe_grid, 1);
    grid->probes = gr_new(cutting->scratch, probe, count);
    grid->count = count;
    grid->origin = gr_to_side_view(cutting->bounds.min);
    grid->scale = gr_v2(COLUMNS / cutting->length, ROWS / cutting->length);
    grid->reach = reach;
    for (uint32_t i = 0; i < count; i++) {
        grid->starts[cell_of(grid, probes[i].point)]++;
    }
    for (uint32_t cell = 1; cell <= ROWS * COLUMNS; cell++) {
        grid->starts[cell] = (uint16_t)(grid->starts[cell] + grid->starts[cell - 1]);
    }
    for (uint32_t i = 0; i < count; i++) {
        grid->probes[--grid->starts[cell_of(grid, probes[i].point)]] = (probe){probes[i].point, reach};
    }
    return grid;
}

static void stream(probe_grid *grid, const gr_cut_triangle *triangles, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const gr_vec3 *corners = triangles[i].corners;
        gr_vec3 low = gr_min3(corners[0], gr_min3(corners[1], corners[2]));
        gr_vec3 high = gr_max3(corners[0], gr_max3(corners[1], corners[2]));
        uint32_t first = column_of(grid, low.z - grid->reach);
        uint32_t last = column_of(grid, high.z + grid->reach);
        uint32_t last_row = row_of(grid, high.y + grid->reach);
        for (uint32_t row = row_of(grid, low.y - grid->reach); row <= last_row; row++) {
            const uint16_t *starts = &grid->starts[row * COLUMNS];
            for (probe *near = &grid->probes[starts[first]]; near < &grid->probes[starts[last + 1]]; near++) {
                gr_vec3 outside = gr_sub(gr_min3(gr_max3(near->point, low), high), near->point);
                if (gr_length_squared(outside) < near->distance * near->distance) {
                    near->distance = gr_min(near->distance, gr_distance_to_triangle(near->point, corners));
                }
            }
        }
    }
}

// With `link` as GR_NONE, the triangles stay in link space.
static void rebuild_link(rebuilder *rebuilt, int32_t link) {
    gr_cut_triangle *triangle = rebuilt->triangles;
    for (uint32_t i = 0; i < rebuilt->cut->link_mesh_count; i++) {
        const gr_mesh *mesh = &rebuilt->cut->link_meshes[i];
        for (uint32_t v = 0; v < mesh->vertex_count; v++) {
            rebuilt->placed[v] = link == GR_NONE ? mesh->positions[v]
                                                 : gr_place_on_chain(&rebuilt->cut->track, rebuilt->samples,
                                                                     (uint32_t)link, mesh->positions[v])
                                                       .position;
        }
        for (uint32_t t = 0; t < mesh->triangle_count; t++, triangle++) {
            for (uint32_t corner = 0; corner < 3; corner++) {
                triangle->corners[corner] = rebuilt->placed[mesh->indices[3 * t + corner]];
            }
        }
    }
}

// The distance within which 99% of the probes find the rebuilt track or, if that is NULL, the source. Under
// a cap, the source is still there and the belt is hidden.
static float distance_of_most(const gr_cutting *cutting, probe *probes, rebuilder *rebuilt) {
    float distances[PROBES];
    uint32_t settled = 0;
    uint32_t open = 0;
    for (uint32_t i = 0; i < PROBES; i++) {
        if (gr_is_capped(cutting, gr_to_side_view(probes[i].point))) {
            distances[settled++] = 0.0f;
        } else {
            probes[open++] = probes[i];
        }
    }
    float reach = FIRST_REACH * cutting->length;
    while (open > IGNORED && reach <= REACH_GROWTH * cutting->length) {
        probe_grid *grid = make_grid(cutting, probes, open, reach);
        for (uint32_t link = 0; rebuilt && link < rebuilt->cut->track.link_count; link++) {
            rebuild_link(rebuilt, (int32_t)link);
            stream(grid, rebuilt->triangles, rebuilt->triangle_count);
        }
        if (!rebuilt) {
            stream(grid, cutting->input->source.triangles, cutting->input->source.triangle_count);
        }
        open = 0;
        for (uint32_t i = 0; i < grid->count; i++) {
            if (grid->probes[i].distance < reach) {
                distances[settled++] = grid->probes[i].distance;
            } else {
                probes[open++] = grid->probes[i];
            }
        }
        reach *= REACH_GROWTH;
    }
    gr_median(distances, settled);
    return open > IGNORED ? reach : distances[PROBES - IGNORED - 1];
}

static rebuilder make_rebuilder(gr_arena *arena, const gr_cut_track *cut) {
    rebuilder rebuilt = {.cut = cut, .samples = gr_new(arena, gr_vec2, gr_chain_sample_count(&cut->track))};
    gr_sample_rest_chain(&cut->track, rebuilt.samples);
    uint32_t most_vertices = 0;
    for (uint32_t i = 0; i < cut->link_mesh_count; i++) {
        most_vertices = GR_MAX(most_vertices, cut->link_meshes[i].vertex_count);
        rebuilt.triangle_count += cut->link_meshes[i].triangle_count;
    }
    rebuilt.placed = gr_new(arena, gr_vec3, most_vertices);
    rebuilt.triangles = gr_new(arena, gr_cut_triangle, rebuilt.triangle_count);
    return rebuilt;
}

// The links with neither end in a missing run, or else the first link.
static uint32_t list_comparable_links(const gr_survey *survey, const rebuilder *rebuilt, uint32_t *links) {
    const gr_track *track = &rebuilt->cut->track;
    uint32_t count = 0;
    for (uint32_t i = 0; i < track->link_count; i++) {
        bool missing = false;
        for (uint32_t end = i; survey->open && end <= i + 1; end++) {
            gr_vec2 point = rebuilt->samples[end % track->link_count * track->segments];
            missing = missing || survey->missing[(uint32_t)gr_loop_locate(survey->loop, point)];
        }
        if (!missing) {
            links[count++] = i;
        }
    }
    return GR_MAX(count, 1u);
}

// Points on all of a belt, but on just the tread of a solid. With no contour, the triangles are in link
// space.
static gr_surface_sample *sample_belt(const gr_cutting *cutting, const gr_cut_triangle *triangles,
                                      uint32_t count, const gr_contour *contour) {
    GR_ARRAY(gr_cut_triangle) tread = {0};
    for (uint32_t i = 0; cutting->solid && i < count; i++) {
        gr_vec2 middle = gr_to_side_view(gr_triangle_middle(triangles[i].corners));
        float depth =
            contour ? gr_offset_from_loop(contour, middle).depth : middle.y + 0.5f * cutting->plan.belt;
        if (depth < TREAD_DEPTH * cutting->plan.belt && !gr_faces_sideways(triangles[i].corners)) {
            gr_push(cutting->scratch, &tread, triangles[i]);
        }
    }
    return tread.count > 0 ? gr_sample_surface(cutting->scratch, tread.items, tread.count, PROBES)
                           : gr_sample_surface(cutting->scratch, triangles, count, PROBES);
}

void gr_measure_rebuilt_track(const gr_cutting *cutting, const gr_survey *survey, gr_cut_track *cut) {
    gr_arena *scratch = cutting->scratch;
    const gr_cut_geometry *source = &cutting->input->source;
    gr_track *track = &cut->track;
    rebuilder rebuilt = make_rebuilder(scratch, cut);
    probe *probes = gr_new(scratch, probe, PROBES);

    uint32_t *links = gr_new(scratch, uint32_t, track->link_count);
    uint32_t link_count = list_comparable_links(survey, &rebuilt, links);
    rebuild_link(&rebuilt, GR_NONE);
    gr_surface_sample *samples = sample_belt(cutting, rebuilt.triangles, rebuilt.triangle_count, NULL);
    for (uint32_t i = 0; i < PROBES; i++) {
        uint32_t link = links[(uint64_t)(uint32_t)(i * 0x6a09e667u) * link_count >> 32];
        probes[i].point = gr_place_on_chain(track, rebuilt.samples, link, samples[i].point).position;
    }
    track->quality.to_source = distance_of_most(cutting, probes, NULL);

    samples = sample_belt(cutting, source->triangles, source->triangle_count, survey->loop);
    for (uint32_t i = 0; i < PROBES; i++) {
        probes[i].point = samples[i].point;
    }
    track->quality.from_source = distance_of_most(cutting, probes, &rebuilt);
}
