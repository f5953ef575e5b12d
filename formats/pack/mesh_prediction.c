#include "formats/pack/mesh_codec.h"

// `known` items came before the new one, which follows a and b round its triangle.
static gr_predictors predictors_for(uint32_t a, uint32_t b, uint32_t known, uint32_t triangle,
                                    const gr_latest_corner *latest) {
    if (a >= known || b >= known) {
        uint32_t one = GR_MIN(a, b) < known ? GR_MIN(a, b) + 1 : known;
        return (gr_predictors){one, known, known - (known > 0), triangle};
    }
    uint32_t opposite = latest[b].next == a ? latest[b].previous : latest[a].previous == b ? latest[a].next : known;
    return (gr_predictors){a + 1, b + 1, opposite < known ? opposite + 1 : known, triangle};
}

bool gr_find_predictors(const uint32_t *indices, uint32_t triangle_count, uint32_t count,
                        gr_predictors *predictors, gr_latest_corner *latest) {
    uint32_t known = 0;
    for (uint32_t triangle = 0; triangle < triangle_count; triangle++, indices += 3) {
        const uint32_t ring[5] = {indices[0], indices[1], indices[2], indices[0], indices[1]};
        // The index codec may have turned the triangle, so its new items are taken by their numbers.
        while (known <= GR_MAX(ring[0], GR_MAX(ring[1], ring[2]))) {
            int i = ring[0] == known ? 0 : ring[1] == known ? 1 : 2;
            if (ring[i] != known || known == count) {
                return false;
            }
            predictors[known] = predictors_for(ring[i + 1], ring[i + 2], known, triangle, latest);
            latest[known++] = (gr_latest_corner){UINT32_MAX, UINT32_MAX};
        }
        for (int i = 0; i < 3; i++) {
            latest[ring[i]] = (gr_latest_corner){ring[i + 1], ring[i + 2]};
        }
    }
    return known == count;
}

static uint32_t round_to_grid(double value) { return (uint32_t)(int32_t)(value + copysign(0.5, value)); }

gr_grid_value gr_fold_direction(double x, double y, double z) {
    double sum = fabs(x) + fabs(y) + fabs(z);
    double scale = sum > 0 ? GR_OCTAHEDRAL_ONE / sum : 0;
    double u = z < 0 ? GR_OCTAHEDRAL_ONE - fabs(y) * scale : fabs(x) * scale;
    double v = z < 0 ? GR_OCTAHEDRAL_ONE - fabs(x) * scale : fabs(y) * scale;
    return (gr_grid_value){{round_to_grid(x < 0 ? -u : u), round_to_grid(y < 0 ? -v : v), 0}};
}

gr_grid_value gr_facet_normal(const gr_facets *facets, uint32_t triangle) {
    const uint32_t *corners = &facets->corners[3 * (size_t)triangle];
    const gr_grid_value *positions = facets->positions + 1;
    double u[3];
    double v[3];
    for (int i = 0; i < 3; i++) {
        u[i] = (int32_t)(positions[corners[1]].at[i] - positions[corners[0]].at[i]);
        v[i] = (int32_t)(positions[corners[2]].at[i] - positions[corners[0]].at[i]);
    }
    return gr_fold_direction(u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]);
}
