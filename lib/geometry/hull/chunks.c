// As in building a bounding volume tree, triangles are binned by their centres along each axis, and the cut
// that leaves the least volume in two boxes wins. That takes a turret off a hull, and a gun off a turret.
#include "geometry/collider.h"

enum { BINS = 32 };

// A cut must save this share of the whole box's volume to be worth another shape in every collision test.
static const float MIN_SAVING = 0.06f;

typedef struct cut {
    uint32_t label;
    int axis, first_high_bin;
    float saving;
} cut;

typedef struct splitter {
    const gr_joined_surface *surface;
    uint32_t *labels;
    gr_aabb whole;
} splitter;

static float volume(gr_aabb box) {
    gr_vec3 size = gr_max3(gr_aabb_size(box), gr_splat(0.0f));
    return size.x * size.y * size.z;
}

static gr_aabb triangle_box(const gr_joined_surface *surface, uint32_t triangle) {
    gr_aabb box = gr_aabb_empty();
    for (uint32_t corner = 0; corner < 3; corner++) {
        box = gr_aabb_add(box, gr_surface_corner(surface, triangle, corner));
    }
    return box;
}

static int bin_of(const splitter *job, gr_aabb box, int axis) {
    float share = gr_component(gr_sub(gr_aabb_center(box), job->whole.min), axis) /
                  gr_component(gr_aabb_size(job->whole), axis);
    return GR_MIN((int)(share * BINS), BINS - 1);
}

static gr_aabb join_bins(const gr_aabb *bins, int from, int to) {
    gr_aabb box = gr_aabb_empty();
    for (int bin = from; bin < to; bin++) {
        box = gr_aabb_union(box, bins[bin]);
    }
    return box;
}

static cut better_cut(const splitter *job, uint32_t label, cut best) {
    gr_aabb bins[3][BINS];
    for (int i = 0; i < 3 * BINS; i++) {
        bins[i / BINS][i % BINS] = gr_aabb_empty();
    }
    for (uint32_t t = 0; t < job->surface->nodes.count; t++) {
        if (job->labels[t] == label) {
            gr_aabb box = triangle_box(job->surface, t);
            for (int axis = 0; axis < 3; axis++) {
                gr_aabb *bin = &bins[axis][bin_of(job, box, axis)];
                *bin = gr_aabb_union(*bin, box);
            }
        }
    }
    float uncut = volume(join_bins(bins[0], 0, BINS));
    for (int axis = 0; axis < 3; axis++) {
        for (int bin = 1; bin < BINS; bin++) {
            float saving =
                uncut - volume(join_bins(bins[axis], 0, bin)) - volume(join_bins(bins[axis], bin, BINS));
            best = saving > best.saving ? (cut){label, axis, bin, saving} : best;
        }
    }
    return best;
}

uint32_t gr_split_into_chunks(const gr_joined_surface *surface, uint32_t *labels, uint32_t label,
                              uint32_t label_count, uint32_t most) {
    splitter job = {surface, labels, gr_aabb_empty()};
    for (uint32_t t = 0; t < surface->nodes.count; t++) {
        job.whole = labels[t] == label ? gr_aabb_union(job.whole, triangle_box(surface, t)) : job.whole;
    }
    uint32_t first_new = label_count;
    while (volume(job.whole) > 0.0f && label_count - first_new + 1 < most) {
        cut best = better_cut(&job, label, (cut){0});
        for (uint32_t other = first_new; other < label_count; other++) {
            best = better_cut(&job, other, best);
        }
        if (best.saving <= MIN_SAVING * volume(job.whole)) {
            break;
        }
        for (uint32_t t = 0; t < surface->nodes.count; t++) {
            if (labels[t] == best.label &&
                bin_of(&job, triangle_box(surface, t), best.axis) >= best.first_high_bin) {
                labels[t] = label_count;
            }
        }
        label_count++;
    }
    return label_count;
}
