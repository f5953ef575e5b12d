#include "tests/support/track_match.h"

#include "asset/chain.h"
#include "base/random.h"

#include <stdlib.h>

enum { PROBES = 20000 };

typedef struct facet {
    gr_vec3 a, b, c;
} facet;

typedef GR_ARRAY(facet) facets;

static void add_mesh(gr_arena *arena, facets *all, const gr_mesh *mesh, gr_transform place) {
    for (const uint32_t *at = mesh->indices; at < mesh->indices + 3 * mesh->triangle_count; at += 3) {
        gr_push(arena, all,
                (facet){gr_transform_point(place, mesh->positions[at[0]]),
                        gr_transform_point(place, mesh->positions[at[1]]),
                        gr_transform_point(place, mesh->positions[at[2]])});
    }
}

static gr_vec3 middle(facet f) { return gr_scale(gr_add(f.a, gr_add(f.b, f.c)), 1.0f / 3.0f); }
static gr_vec3 normal_of(facet f) { return gr_cross(gr_sub(f.b, f.a), gr_sub(f.c, f.a)); }
static float order_of(facet f) { return gr_dot(middle(f), gr_v3(0.3f, 0.5f, 0.8f)); }

static int compare_facets(const void *a, const void *b) {
    float difference = order_of(*(const facet *)a) - order_of(*(const facet *)b);
    return (difference > 0.0f) - (difference < 0.0f);
}

static facets subtract(gr_arena *arena, facets all, facets kept, float slack) {
    facets rest = {0};
    if (all.count == 0 || kept.count == 0) {
        return all;
    }
    qsort(all.items, all.count, sizeof(facet), compare_facets);
    qsort(kept.items, kept.count, sizeof(facet), compare_facets);
    for (uint32_t i = 0, first = 0; i < all.count; i++) {
        while (first < kept.count && order_of(kept.items[first]) < order_of(all.items[i]) - slack) {
            first++;
        }
        bool found = false;
        for (uint32_t k = first; k < kept.count && order_of(kept.items[k]) <= order_of(all.items[i]) + slack;
             k++) {
            found = found || gr_distance(middle(kept.items[k]), middle(all.items[i])) <= slack;
        }
        if (!found) {
            gr_push(arena, &rest, all.items[i]);
        }
    }
    return rest;
}

static bool is_near(facet f, gr_vec3 point, float reach) {
    gr_aabb box = gr_aabb_between(gr_min3(f.a, gr_min3(f.b, f.c)), gr_max3(f.a, gr_max3(f.b, f.c)));
    if (!gr_aabb_overlaps(box, gr_aabb_around(point, gr_splat(reach)))) {
        return false;
    }
    const gr_vec3 ring[] = {f.a, f.b, f.c, f.a};
    gr_vec3 normal = gr_normalize(normal_of(f));
    bool above = true;
    for (int i = 0; i < 3; i++) {
        gr_vec3 edge = gr_sub(ring[i + 1], ring[i]);
        float t = gr_dot(gr_sub(point, ring[i]), edge) / gr_max(gr_dot(edge, edge), FLT_MIN);
        if (gr_distance(point, gr_lerp3(ring[i], ring[i + 1], gr_clamp(t, 0.0f, 1.0f))) <= reach) {
            return true;
        }
        above = above && gr_dot(gr_cross(normal, edge), gr_sub(point, ring[i])) > 0.0f;
    }
    return above && fabsf(gr_dot(gr_sub(point, f.a), normal)) <= reach;
}

// Searches outward from the last hit, since the probes come in order.
static bool finds(facets other, gr_vec3 point, float reach, uint32_t *last) {
    for (uint32_t step = 0; step < other.count; step++) {
        uint32_t i = (step % 2 ? *last + other.count - (step + 1) / 2 : *last + step / 2) % other.count;
        if (is_near(other.items[i], point, reach)) {
            *last = i;
            return true;
        }
    }
    return false;
}

static float share_near(facets from, facets other, float reach) {
    double total = 0.0;
    for (uint32_t i = 0; i < from.count; i++) {
        total += (double)gr_length(normal_of(from.items[i]));
    }
    gr_random random = {1};
    double owed = 0.0;
    uint32_t near = 0;
    uint32_t tried = 0;
    for (uint32_t i = 0, last = 0; i < from.count; i++) {
        facet f = from.items[i];
        owed += PROBES * (double)gr_length(normal_of(f)) / total;
        for (; tried < owed; tried++) {
            gr_vec3 far = gr_lerp3(f.b, f.c, gr_random_between(&random, 0.0f, 1.0f));
            near +=
                finds(other, gr_lerp3(f.a, far, sqrtf(gr_random_between(&random, 0.0f, 1.0f))), reach, &last);
        }
    }
    return (float)near / (float)GR_MAX(tried, 1u);
}

// Most of a solid's flat sides is no part of its belt.
static void drop_sides(facets *tracks, gr_vec3 sideways) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < tracks->count; i++) {
        tracks->items[kept] = tracks->items[i];
        kept += fabsf(gr_dot(gr_normalize(normal_of(tracks->items[i])), sideways)) < 0.99f;
    }
    tracks->count = kept;
}

track_match match_tracks(gr_arena *arena, const gr_model *source, const test_rigged *rigged,
                         float tolerance) {
    const gr_model *model = &rigged->model;
    facets all = {0};
    facets kept = {0};
    facets rebuilt = {0};
    for (uint32_t i = 0; i < source->lods[0].part_count; i++) {
        const gr_part *part = &source->lods[0].parts[i];
        add_mesh(arena, &all, &source->meshes[part->mesh],
                 gr_transform_mul(rigged->findings.correction, part->transform));
    }
    for (uint32_t i = 0; i < model->lods[0].part_count; i++) {
        const gr_part *part = &model->lods[0].parts[i];
        if (part->role == GR_PART_LINK) {
            gr_mesh laid = gr_lay_links(arena, model->rig->frame, &model->rig->tracks[part->track],
                                        &model->meshes[part->mesh]);
            add_mesh(arena, &rebuilt, &laid, gr_transform_identity());
        } else {
            add_mesh(arena, &kept, &model->meshes[part->mesh], part->transform);
        }
    }
    float length = model->rig->tracks[0].size.x;
    facets tracks = subtract(arena, all, kept, 1e-5f * length);
    if (rebuilt.count > 0) {
        qsort(rebuilt.items, rebuilt.count, sizeof(facet), compare_facets);
    }
    track_match match = {.rebuilt = share_near(rebuilt, tracks, tolerance * length)};
    if (model->rig->tracks[0].kind == GR_TRACK_SOLID) {
        drop_sides(&tracks, gr_rotate(model->rig->frame.rotation, gr_v3(1.0f, 0.0f, 0.0f)));
    }
    match.source = share_near(tracks, rebuilt, tolerance * length);
    return match;
}
