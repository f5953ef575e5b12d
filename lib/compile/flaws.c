// Finds what `check` reports of a model's meshes, before rounding can add flaws of its own.
#include "compile/stages.h"

#include "base/dvec3.h"
#include "base/random.h"
#include "check/catalog.h"

// A triangle whose height is under this share of its length has no area.
static const double FLATTEST_TRIANGLE = 1e-7;

// A closed piece that holds less than this share of a cube with its area is a two-sided sheet.
static const double THINNEST_PIECE = 1e-4;

typedef struct piece {
    gr_dvec3 origin;
    double area, volume;
    uint64_t
        imbalance; // the sum of a hash of each edge, less that of its reverse: zero if the piece is closed
    uint32_t node;
    bool started;
} piece;

// Returns whether the triangle has an area.
static bool add_triangle(const gr_joined_surface *surface, const uint32_t *places, uint32_t triangle,
                         piece *to) {
    gr_dvec3 a = gr_widen(gr_surface_corner(surface, triangle, 0));
    gr_dvec3 ab = gr_dsub(gr_widen(gr_surface_corner(surface, triangle, 1)), a);
    gr_dvec3 ac = gr_dsub(gr_widen(gr_surface_corner(surface, triangle, 2)), a);
    if (!to->started) {
        *to = (piece){.origin = a, .node = surface->nodes.items[triangle], .started = true};
    }
    gr_dvec3 cross = gr_dcross(ab, ac);
    double area = gr_dlength(cross) / 2.0;
    to->area += area;
    to->volume += gr_ddot(gr_dsub(a, to->origin), cross) / 6.0;
    const uint32_t *corners = &surface->indices.items[3 * (size_t)triangle];
    for (int i = 0; i < 3; i++) {
        uint64_t from = places[corners[i]];
        uint64_t next = places[corners[(i + 1) % 3]];
        to->imbalance += gr_mix_bits(from << 32 | next) - gr_mix_bits(next << 32 | from);
    }
    return 2.0 * area > FLATTEST_TRIANGLE * fmax(gr_ddot(ab, ab), gr_ddot(ac, ac));
}

// For each node.
typedef struct flaw_counts {
    uint32_t *degenerate, *inside_out;
    uint32_t total;
} flaw_counts;

static flaw_counts count_flaws(gr_arena *arena, const gr_model *model) {
    flaw_counts counts = {gr_new(arena, uint32_t, model->node_count),
                          gr_new(arena, uint32_t, model->node_count), 0};
    // A link's triangles are the cutter's work and not the artist's.
    gr_joined_surface surface = gr_join_parts(arena, model, GR_ROLES_ALL & ~GR_ROLES_LINK);
    if (surface.nodes.count == 0) {
        return counts;
    }
    const uint32_t *places = gr_number_surface_places(arena, &surface);
    uint32_t *labels = gr_new(arena, uint32_t, surface.nodes.count);
    uint32_t piece_count = gr_label_surface_pieces(arena, &surface, places, labels);
    piece *pieces = gr_new(arena, piece, piece_count);
    for (uint32_t t = 0; t < surface.nodes.count; t++) {
        bool flat = !add_triangle(&surface, places, t, &pieces[labels[t]]);
        counts.degenerate[surface.nodes.items[t]] += flat;
        counts.total += flat;
    }
    for (const piece *p = pieces; p < pieces + piece_count; p++) {
        double side = sqrt(p->area / 6.0);
        bool inverted = !p->imbalance && p->volume < -THINNEST_PIECE * side * side * side;
        counts.inside_out[p->node] += inverted;
        counts.total += inverted;
    }
    return counts;
}

static void add_flaws(gr_compilation *job, gr_check_id check, const uint32_t *kept,
                      const uint32_t *original) {
    const gr_model *model = &job->draft.model;
    for (uint32_t n = 0; n < model->node_count; n++) {
        if (kept[n] && original[n]) {
            gr_push(job->arena, &job->flaws,
                    (gr_flaw){.check = gr_check_kinds[check].name,
                              .where = model->nodes[n].name,
                              .value = (float)GR_MIN(kept[n], original[n])});
        }
    }
}

bool gr_find_flaws(gr_compilation *job) {
    const gr_model *model = &job->draft.model;
    gr_arena *scratch = gr_arena_scratch(job->arena);
    flaw_counts kept = count_flaws(scratch, model);
    // What the rigger's own cuts have made is nothing that an artist could mend.
    gr_model source = job->source;
    source.node_count = model->node_count;
    flaw_counts original = model->rig && kept.total > 0 ? count_flaws(scratch, &source) : kept;
    add_flaws(job, GR_CHECK_DEGENERATE_TRIANGLES, kept.degenerate, original.degenerate);
    add_flaws(job, GR_CHECK_INSIDE_OUT, kept.inside_out, original.inside_out);
    gr_arena_destroy(scratch);
    return true;
}
