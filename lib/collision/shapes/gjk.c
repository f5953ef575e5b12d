// Gilbert, Johnson and Keerthi's algorithm (1988). The set of differences B - A is convex, and its point
// nearest the origin is the gap. A simplex of such differences creeps toward that point, taking on the
// farthest vertex in its direction and shedding those that no longer matter. The nearest point of a simplex
// comes from signed areas and volumes (Montanari, Petrinic and Barbieri, 2017), in double precision, because
// a millimetre's gap over a ground box is a tiny part of the simplex's size.
#include "collision/shapes/solid.h"

#include "base/common.h"
#include "base/dvec3.h"

enum { MAX_ITERATIONS = 48 };

// Both are shares of a squared length.
static const double MIN_PROGRESS = 1e-7;
static const double ROUNDING = 1e-20;

// A point of a simplex, as a blend of some of its vertices. With all four, it is the origin.
typedef struct feature {
    gr_dvec3 point;
    double square;
    double weights[4];
    int slots[4], count;
} feature;

// A vertex keeps its slot for as long as the nearest feature has it.
typedef struct simplex {
    const gr_solid *a, *b;
    gr_dvec3 points[4];
    gr_vec3 on_a[4], on_b[4];
    feature *nearest, *spare;
    feature features[2];
} simplex;

static void take_vertex(const gr_dvec3 *p, int i, feature *f) {
    f->point = p[i];
    f->square = gr_ddot(p[i], p[i]);
    f->weights[0] = 1.0;
    f->slots[0] = i;
    f->count = 1;
}

static void take_edge(const gr_dvec3 *p, int i, int j, double share, feature *f) {
    gr_dvec3 point = gr_dadd(p[i], gr_dscale(gr_dsub(p[j], p[i]), share));
    f->point = point;
    f->square = gr_ddot(point, point);
    f->weights[0] = 1.0 - share;
    f->weights[1] = share;
    f->slots[0] = i;
    f->slots[1] = j;
    f->count = 2;
}

static void nearest_on_segment(const gr_dvec3 *p, int i, int j, feature *f) {
    gr_dvec3 along = gr_dsub(p[j], p[i]);
    double reach = -gr_ddot(p[i], along);
    double square = gr_ddot(along, along);
    if (reach <= 0.0 || reach >= square) {
        take_vertex(p, reach <= 0.0 ? i : j, f);
    } else {
        take_edge(p, i, j, reach / square, f);
    }
}

static void nearest_on_triangle(const gr_dvec3 *p, int i, int j, int k, feature *f) {
    gr_dvec3 to_j = gr_dsub(p[j], p[i]);
    gr_dvec3 to_k = gr_dsub(p[k], p[i]);
    gr_dvec3 normal = gr_dcross(to_j, to_k);
    gr_dvec3 sideways = gr_dcross(normal, p[i]);
    double whole = gr_ddot(normal, normal);
    double of_j = -gr_ddot(sideways, to_k);
    double of_k = gr_ddot(sideways, to_j);
    double of_i = whole - of_j - of_k;
    if (of_i > 0.0 && of_j > 0.0 && of_k > 0.0) {
        double inverse = 1.0 / whole;
        double height = gr_ddot(normal, p[i]);
        *f = (feature){gr_dscale(normal, height * inverse),
                       height * height * inverse,
                       {of_i * inverse, of_j * inverse, of_k * inverse},
                       {i, j, k},
                       3};
        return;
    }
    // Beyond two edges, it is the one that leads from their corner toward the origin.
    bool beyond_ij = of_k <= 0.0;
    bool beyond_ik = of_j <= 0.0;
    bool beyond_jk = of_i <= 0.0;
    if (beyond_ij && (beyond_ik ? gr_ddot(p[i], to_j) < 0.0 : !beyond_jk || gr_ddot(p[j], to_j) > 0.0)) {
        nearest_on_segment(p, i, j, f);
    } else if (beyond_ik && (!beyond_jk || gr_ddot(p[k], to_k) > 0.0)) {
        nearest_on_segment(p, i, k, f);
    } else {
        nearest_on_segment(p, j, k, f);
    }
}

static void nearest_on_tetrahedron(const gr_dvec3 *p, feature *f) {
    static const int faces[4][3] = {{1, 2, 3}, {0, 3, 2}, {0, 1, 3}, {0, 2, 1}};
    gr_dvec3 across_01 = gr_dcross(p[0], p[1]);
    gr_dvec3 across_23 = gr_dcross(p[2], p[3]);
    const double volumes[4] = {gr_ddot(p[1], across_23), -gr_ddot(p[0], across_23), gr_ddot(p[3], across_01),
                               -gr_ddot(p[2], across_01)};
    double whole = volumes[0] + volumes[1] + volumes[2] + volumes[3];
    f->square = DBL_MAX;
    for (int i = 0; i < 4; i++) {
        if (volumes[i] * whole <= 0.0) {
            feature other;
            nearest_on_triangle(p, faces[i][0], faces[i][1], faces[i][2], &other);
            if (other.square < f->square) {
                *f = other;
            }
        }
    }
    if (f->square == DBL_MAX) {
        *f = (feature){
            .weights = {volumes[0] / whole, volumes[1] / whole, volumes[2] / whole, volumes[3] / whole},
            .slots = {0, 1, 2, 3},
            .count = 4};
    }
}

// Finds the spare feature, among the vertices of the nearest and the one in slot `added`, unless that is
// GR_NONE.
static void solve(simplex *s, int added) {
    const int *slots = s->nearest->slots;
    int count = s->nearest->count + (added != GR_NONE);
    int last = added != GR_NONE ? added : slots[count - 1];
    if (count == 1) {
        take_vertex(s->points, last, s->spare);
    } else if (count == 2) {
        nearest_on_segment(s->points, slots[0], last, s->spare);
    } else if (count == 3) {
        nearest_on_triangle(s->points, last, slots[0], slots[1], s->spare);
    } else {
        nearest_on_tetrahedron(s->points, s->spare);
    }
}

// Puts the vertex that is farthest from B toward A in a free slot, with A moved by `shift`.
static int add_vertex(simplex *s, gr_vec3 toward_b, gr_dvec3 shift) {
    uint32_t used = 0;
    for (int i = 0; i < s->nearest->count; i++) {
        used |= 1u << s->nearest->slots[i];
    }
    int slot = __builtin_ctz(~used);
    assert(slot < 4);
    gr_vec3 on_a = gr_solid_support(s->a, toward_b);
    gr_vec3 on_b = gr_solid_support(s->b, gr_neg(toward_b));
    s->on_a[slot] = on_a;
    s->on_b[slot] = on_b;
    s->points[slot] = gr_dsub(gr_dsub(gr_widen(on_b), gr_widen(on_a)), shift);
    return slot;
}

static void begin(simplex *s, const gr_solid *a, const gr_solid *b, gr_vec3 toward_b, gr_dvec3 shift) {
    s->a = a;
    s->b = b;
    s->nearest = &s->features[0];
    s->spare = &s->features[1];
    s->nearest->count = 0;
    take_vertex(s->points, add_vertex(s, toward_b, shift), s->nearest);
}

static gr_vec3 blend(const feature *f, const gr_vec3 *points) {
    gr_dvec3 sum = {0};
    for (int i = 0; i < f->count; i++) {
        sum = gr_dadd(sum, gr_dscale(gr_widen(points[f->slots[i]]), f->weights[i]));
    }
    return gr_narrow(sum);
}

gr_core_gap gr_gjk(const gr_solid *a, const gr_solid *b) {
    const gr_dvec3 still = {0};
    simplex s;
    begin(&s, a, b, gr_sub(gr_solid_center(b), gr_solid_center(a)), still);
    double touching = ROUNDING * s.nearest->square;
    for (int i = 0; i < MAX_ITERATIONS && s.nearest->square > touching; i++) {
        const feature *nearest = s.nearest;
        int slot = add_vertex(&s, gr_narrow(nearest->point), still);
        if (!(nearest->square - gr_ddot(s.points[slot], nearest->point) > MIN_PROGRESS * nearest->square)) {
            break;
        }
        solve(&s, slot);
        if (!(s.spare->square < nearest->square)) {
            break;
        }
        GR_SWAP(feature *, s.nearest, s.spare);
    }

    gr_core_gap gap = {.point_a = blend(s.nearest, s.on_a), .point_b = blend(s.nearest, s.on_b)};
    if (s.nearest->square > touching) {
        double distance = sqrt(s.nearest->square);
        gap.distance = (float)distance;
        gap.normal = gr_narrow(gr_dscale(s.nearest->point, 1.0 / distance));
    }
    return gap;
}

// After van den Bergen, "Ray Casting against General Convex Objects", 2004. Whenever a vertex shows a plane
// between the solids, A moves on to that plane, and the simplex comes along.
bool gr_gjk_slide(const gr_solid *a, const gr_solid *b, const gr_slide *slide, gr_first_touch *touch) {
    gr_dvec3 way = gr_widen(slide->translation);
    double radius = (double)a->radius + (double)b->radius;
    double tolerance = (double)slide->tolerance;
    double fraction = (double)touch->fraction;
    gr_dvec3 parting = gr_widen(touch->normal); // the normal of the last plane that was between them
    simplex s;
    begin(&s, a, b,
          gr_add_scaled(gr_sub(gr_solid_center(b), gr_solid_center(a)), slide->translation, -touch->fraction),
          gr_dscale(way, fraction));
    double touching = radius * radius + ROUNDING * s.nearest->square;
    for (int i = 0; i < MAX_ITERATIONS && s.nearest->square > touching; i++) {
        const feature *nearest = s.nearest;
        double distance = sqrt(nearest->square);
        gr_dvec3 normal = gr_dscale(nearest->point, 1.0 / distance);
        int slot = add_vertex(&s, gr_narrow(nearest->point), gr_dscale(way, fraction));
        double least = gr_ddot(s.points[slot], normal);
        double closing = gr_ddot(way, normal);
        double gap = least - radius;
        if (gap > 0.0 && gap > closing * ((double)slide->max_fraction - fraction)) {
            return false;
        }
        parting = gap > 0.0 || gr_ddot(parting, parting) == 0.0 ? normal : parting;
        bool promising = distance - least > MIN_PROGRESS * distance;
        bool moves = gap > tolerance;
        if (moves) {
            double step = (gap - 0.5 * tolerance) / closing;
            fraction += step;
            s.points[slot] = gr_dsub(s.points[slot], gr_dscale(way, step));
            for (const int *used = nearest->slots; used < nearest->slots + nearest->count; used++) {
                s.points[*used] = gr_dsub(s.points[*used], gr_dscale(way, step));
            }
        } else if (!promising) {
            break;
        }
        solve(&s, promising ? slot : GR_NONE);
        if (!moves && !(s.spare->square < nearest->square)) {
            break;
        }
        GR_SWAP(feature *, s.nearest, s.spare);
    }

    bool overlapped = fraction == 0.0 && !(s.nearest->square > touching);
    touch->fraction = (float)fraction;
    touch->normal = overlapped ? gr_splat(0.0f) : gr_narrow(parting);
    touch->point = gr_add_scaled(blend(s.nearest, s.on_b), touch->normal, -b->radius);
    touch->has_point = !overlapped;
    return true;
}
