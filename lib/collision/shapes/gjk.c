// Gilbert, Johnson and Keerthi's algorithm (1988). The set of differences B - A is convex, and its point
// nearest the origin is the gap. A simplex of such differences creeps toward that point, taking on the
// farthest vertex in its direction and shedding those that no longer matter. The nearest point of a simplex
// comes from signed areas and volumes (Montanari, Petrinic and Barbieri, 2017), in double precision, because
// a millimetre's gap over a ground box is a tiny part of the simplex's size.
#include "collision/shapes/solid.h"

#include "base/dvec3.h"

enum { MAX_ITERATIONS = 48 };

// Both are shares of a squared length.
static const double MIN_PROGRESS = 1e-7;
static const double ROUNDING = 1e-20;

typedef struct simplex {
    gr_vec3 on_a[4], on_b[4];
    gr_dvec3 points[4];
    int count;
} simplex;

// A point of a simplex, and the weight of each vertex in it.
typedef struct blend {
    gr_dvec3 point;
    double square, weights[4];
} blend;

static blend nearer(blend a, blend b) { return b.square < a.square ? b : a; }

static blend nearest_on_segment(const gr_dvec3 *p, int i, int j) {
    gr_dvec3 along = gr_dsub(p[j], p[i]);
    double reach = -gr_ddot(p[i], along);
    double square = gr_ddot(along, along);
    double t = reach <= 0.0 ? 0.0 : reach >= square ? 1.0 : reach / square;
    blend result = {.point = gr_dadd(p[i], gr_dscale(along, t))};
    result.square = gr_ddot(result.point, result.point);
    result.weights[i] = 1.0 - t;
    result.weights[j] = t;
    return result;
}

static blend nearest_on_triangle(const gr_dvec3 *p, int i, int j, int k) {
    const int corners[5] = {i, j, k, i, j};
    gr_dvec3 normal = gr_dcross(gr_dsub(p[j], p[i]), gr_dsub(p[k], p[i]));
    double areas[3];
    blend best = {.square = DBL_MAX};
    for (int c = 0; c < 3; c++) {
        areas[c] = gr_ddot(normal, gr_dcross(p[corners[c + 1]], p[corners[c + 2]]));
        if (areas[c] <= 0.0) {
            best = nearer(best, nearest_on_segment(p, corners[c + 1], corners[c + 2]));
        }
    }
    if (best.square == DBL_MAX) {
        for (int c = 0; c < 3; c++) {
            best.weights[corners[c]] = areas[c] / (areas[0] + areas[1] + areas[2]);
        }
        best.point = gr_dscale(normal, gr_ddot(normal, p[i]) / gr_ddot(normal, normal));
        best.square = gr_ddot(best.point, best.point);
    }
    return best;
}

static blend nearest_on_tetrahedron(const gr_dvec3 *p) {
    static const int faces[4][3] = {{1, 2, 3}, {0, 3, 2}, {0, 1, 3}, {0, 2, 1}};
    double volumes[4];
    double whole = 0.0;
    for (int f = 0; f < 4; f++) {
        volumes[f] = gr_ddot(p[faces[f][0]], gr_dcross(p[faces[f][1]], p[faces[f][2]]));
        whole += volumes[f];
    }
    blend best = {.square = DBL_MAX};
    for (int f = 0; f < 4; f++) {
        if (volumes[f] * whole <= 0.0) {
            best = nearer(best, nearest_on_triangle(p, faces[f][0], faces[f][1], faces[f][2]));
        }
    }
    if (best.square == DBL_MAX) {
        best = (blend){
            .weights = {volumes[0] / whole, volumes[1] / whole, volumes[2] / whole, volumes[3] / whole}};
    }
    return best;
}

static blend nearest_on_simplex(const simplex *s) {
    return s->count == 2   ? nearest_on_segment(s->points, 0, 1)
           : s->count == 3 ? nearest_on_triangle(s->points, 0, 1, 2)
                           : nearest_on_tetrahedron(s->points);
}

static gr_dvec3 add_vertex(simplex *s, const gr_solid *a, const gr_solid *b, gr_vec3 toward_b) {
    int i = s->count++;
    s->on_a[i] = gr_solid_support(a, toward_b);
    s->on_b[i] = gr_solid_support(b, gr_neg(toward_b));
    s->points[i] = gr_dsub(gr_widen(s->on_b[i]), gr_widen(s->on_a[i]));
    return s->points[i];
}

static void shed_vertices(simplex *s, blend *nearest) {
    int kept = 0;
    for (int i = 0; i < s->count; i++) {
        if (nearest->weights[i] > 0.0) {
            s->on_a[kept] = s->on_a[i];
            s->on_b[kept] = s->on_b[i];
            s->points[kept] = s->points[i];
            nearest->weights[kept++] = nearest->weights[i];
        }
    }
    s->count = kept;
}

static gr_vec3 blend_points(const gr_vec3 *points, const double *weights, int count) {
    gr_dvec3 sum = {0};
    for (int i = 0; i < count; i++) {
        sum = gr_dadd(sum, gr_dscale(gr_widen(points[i]), weights[i]));
    }
    return gr_narrow(sum);
}

gr_core_gap gr_gjk(const gr_solid *a, const gr_solid *b) {
    simplex s;
    s.count = 0;
    blend nearest = {.point = add_vertex(&s, a, b, gr_sub(gr_solid_center(b), gr_solid_center(a))),
                     .weights = {1.0}};
    nearest.square = gr_ddot(nearest.point, nearest.point);
    double touching = ROUNDING * nearest.square;

    for (int i = 0; i < MAX_ITERATIONS && s.count > 0 && s.count < 4 && nearest.square > touching; i++) {
        gr_dvec3 vertex = add_vertex(&s, a, b, gr_narrow(nearest.point));
        bool promising = nearest.square - gr_ddot(vertex, nearest.point) > MIN_PROGRESS * nearest.square;
        blend next = promising ? nearest_on_simplex(&s) : nearest;
        if (!(next.square < nearest.square)) {
            s.count--;
            break;
        }
        nearest = next;
        shed_vertices(&s, &nearest);
    }

    gr_core_gap gap = {.point_a = blend_points(s.on_a, nearest.weights, s.count),
                       .point_b = blend_points(s.on_b, nearest.weights, s.count)};
    if (nearest.square > touching) {
        double distance = sqrt(nearest.square);
        gap.distance = (float)distance;
        gap.normal = gr_narrow(gr_dscale(nearest.point, 1.0 / distance));
    }
    return gap;
}

static bool is_repeated(const simplex *s) {
    bool repeated = false;
    for (int i = 0; i < s->count - 1; i++) {
        gr_dvec3 apart = gr_dsub(s->points[i], s->points[s->count - 1]);
        repeated |= apart.x == 0.0 && apart.y == 0.0 && apart.z == 0.0;
    }
    return repeated;
}

static void shift_simplex(simplex *s, int first, gr_dvec3 shift) {
    for (int i = first; i < s->count; i++) {
        s->points[i] = gr_dsub(gr_dsub(gr_widen(s->on_b[i]), gr_widen(s->on_a[i])), shift);
    }
}

// After van den Bergen, "Ray Casting against General Convex Objects", 2004. Whenever a vertex shows a plane
// between the solids, A moves on to that plane, and the simplex comes along.
bool gr_gjk_slide(const gr_solid *a, const gr_solid *b, const gr_slide *slide, gr_first_touch *touch) {
    gr_dvec3 way = gr_widen(slide->translation);
    double radius = (double)a->radius + (double)b->radius;
    double tolerance = (double)slide->tolerance;
    double fraction = (double)touch->fraction;
    gr_dvec3 normal = gr_widen(touch->normal);
    simplex s;
    s.count = 0;
    add_vertex(
        &s, a, b,
        gr_add_scaled(gr_sub(gr_solid_center(b), gr_solid_center(a)), slide->translation, -touch->fraction));
    shift_simplex(&s, 0, gr_dscale(way, fraction));
    blend nearest = {s.points[0], gr_ddot(s.points[0], s.points[0]), {1.0}};
    double touching = radius * radius + ROUNDING * nearest.square;

    for (int i = 0; i < MAX_ITERATIONS && s.count > 0 && s.count < 4 && nearest.square > touching; i++) {
        double distance = sqrt(nearest.square);
        normal = gr_dscale(nearest.point, 1.0 / distance);
        add_vertex(&s, a, b, gr_narrow(nearest.point));
        shift_simplex(&s, s.count - 1, gr_dscale(way, fraction));
        double least = gr_ddot(s.points[s.count - 1], normal);
        double closing = gr_ddot(way, normal);
        double gap = least - radius;
        if (gap > 0.0 && gap > closing * ((double)slide->max_fraction - fraction)) {
            return false;
        }
        bool moves = gap > tolerance;
        bool repeated = is_repeated(&s);
        if (!moves && (repeated || distance - least < MIN_PROGRESS * distance)) {
            s.count--;
            break;
        }
        s.count -= repeated;
        if (moves) {
            fraction += (gap - 0.5 * tolerance) / closing;
            shift_simplex(&s, 0, gr_dscale(way, fraction));
        }
        blend next = s.count > 1 ? nearest_on_simplex(&s)
                                 : (blend){s.points[0], gr_ddot(s.points[0], s.points[0]), {1.0}};
        if (!moves && !(next.square < nearest.square)) {
            s.count--;
            break;
        }
        nearest = next;
        shed_vertices(&s, &nearest);
    }

    bool overlapped = fraction == 0.0 && !(nearest.square > touching);
    *touch = (gr_first_touch){.fraction = (float)fraction,
                              .normal = overlapped ? gr_splat(0.0f) : gr_narrow(normal),
                              .has_point = !overlapped};
    touch->point = gr_add_scaled(blend_points(s.on_b, nearest.weights, s.count), touch->normal, -b->radius);
    return true;
}
