#include "compile/source/affine.h"

static const double HALF_DEGREE = 3.14159265358979323846 / 360.0;

gr_affine gr_affine_mul(gr_affine a, gr_affine b) {
    return (gr_affine){gr_affine_turn(&a, b.x), gr_affine_turn(&a, b.y), gr_affine_turn(&a, b.z),
                       gr_affine_point(&a, b.origin)};
}

gr_affine gr_affine_from_columns(const double *numbers) {
    const double *m = numbers;
    return (gr_affine){{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}, {m[12], m[13], m[14]}};
}

gr_affine gr_affine_from_rows(const double *numbers) {
    const double *m = numbers;
    return (gr_affine){{m[0], m[4], m[8]}, {m[1], m[5], m[9]}, {m[2], m[6], m[10]}, {m[3], m[7], m[11]}};
}

gr_affine gr_affine_rotation(gr_dvec3 axis, double w) {
    double squared = gr_ddot(axis, axis) + w * w;
    gr_affine m = gr_affine_identity();
    gr_dvec3 *columns[] = {&m.x, &m.y, &m.z};
    for (int i = 0; squared != 0.0 && i < 3; i++) {
        gr_dvec3 across = gr_dscale(gr_dcross(axis, *columns[i]), 2.0 / squared);
        *columns[i] = gr_dadd(*columns[i], gr_dadd(gr_dscale(across, w), gr_dcross(axis, across)));
    }
    return m;
}

gr_affine gr_affine_rotation_about(gr_dvec3 axis, double degrees) {
    double half = isfinite(degrees) ? fmod(degrees, 360.0) * HALF_DEGREE : 0.0;
    return gr_affine_rotation(gr_dscale(gr_dnormalize(axis), gr_sin_double(half)), gr_cos_double(half));
}

// The cofactors, which unlike the inverse exist for a transform that flattens.
gr_affine gr_affine_for_normals(const gr_affine *m) {
    double sign = gr_affine_mirrors(m) ? -1.0 : 1.0;
    return (gr_affine){.x = gr_dscale(gr_dcross(m->y, m->z), sign),
                       .y = gr_dscale(gr_dcross(m->z, m->x), sign),
                       .z = gr_dscale(gr_dcross(m->x, m->y), sign)};
}

gr_transform gr_affine_split(const gr_affine *m, gr_affine *stretch) {
    gr_dvec3 z = gr_dnormalize(m->z);
    gr_dvec3 x = gr_dnormalize(gr_dcross(m->y, z));
    if (gr_ddot(x, x) < 0.5) {
        x = (gr_dvec3){1.0, 0.0, 0.0};
        z = (gr_dvec3){0.0, 0.0, 1.0};
    }
    gr_dvec3 y = gr_dcross(z, x);
    gr_affine back = {.x = {x.x, y.x, z.x}, .y = {x.y, y.y, z.y}, .z = {x.z, y.z, z.z}};
    *stretch = gr_affine_mul(back, (gr_affine){.x = m->x, .y = m->y, .z = m->z});
    gr_quat rotation = gr_quat_from_mat3(gr_mat3_columns(gr_narrow(x), gr_narrow(y), gr_narrow(z)));
    return gr_transform_at(gr_narrow(m->origin), rotation);
}

gr_affine gr_affine_inverse(const gr_affine *m) {
    double determinant = gr_affine_determinant(m);
    if (determinant == 0.0) {
        return gr_affine_identity();
    }
    gr_dvec3 x = gr_dscale(gr_dcross(m->y, m->z), 1.0 / determinant);
    gr_dvec3 y = gr_dscale(gr_dcross(m->z, m->x), 1.0 / determinant);
    gr_dvec3 z = gr_dscale(gr_dcross(m->x, m->y), 1.0 / determinant);
    gr_affine inverse = {.x = {x.x, y.x, z.x}, .y = {x.y, y.y, z.y}, .z = {x.z, y.z, z.z}};
    inverse.origin = gr_dscale(gr_affine_turn(&inverse, m->origin), -1.0);
    return inverse;
}

gr_quat gr_slerp(gr_quat from, gr_quat to, float share) {
    from = gr_quat_normalize(from);
    gr_quat turn = gr_quat_mul(gr_quat_inverse(from), to);
    gr_vec3 axis = gr_scale(gr_quat_vector(turn), turn.w < 0.0f ? -1.0f : 1.0f);
    float angle = 2.0f * gr_atan2(gr_length(axis), fabsf(turn.w));
    return gr_finite(angle) ? gr_quat_mul(from, gr_quat_from_axis_angle(gr_normalize(axis), share * angle))
                            : from;
}

static gr_dvec3 mix(gr_dvec3 from, gr_dvec3 to, double share) {
    return gr_dadd(from, gr_dscale(gr_dsub(to, from), share));
}

gr_affine gr_affine_between(gr_affine from, gr_affine to, double share) {
    gr_affine a;
    gr_affine b;
    gr_quat q =
        gr_slerp(gr_affine_split(&from, &a).rotation, gr_affine_split(&to, &b).rotation, (float)share);
    gr_affine turn = gr_affine_rotation(gr_widen(gr_quat_vector(q)), (double)q.w);
    turn.origin = mix(from.origin, to.origin, share);
    return gr_affine_mul(
        turn, (gr_affine){.x = mix(a.x, b.x, share), .y = mix(a.y, b.y, share), .z = mix(a.z, b.z, share)});
}

bool gr_affines_differ(const gr_affine *a, const gr_affine *b, double noise) {
    double size = fmax(gr_dlength(a->x), fmax(gr_dlength(a->y), gr_dlength(a->z)));
    return gr_dlength(gr_dsub(a->x, b->x)) + gr_dlength(gr_dsub(a->y, b->y)) +
                   gr_dlength(gr_dsub(a->z, b->z)) >
               noise * size ||
           gr_dlength(gr_dsub(a->origin, b->origin)) > noise * fmax(gr_dlength(a->origin), size);
}
