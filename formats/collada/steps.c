// The steps of a node's transform, such as <translate> and <rotate>.
#include "formats/collada/collada.h"

// A camera's: it looks down -Z.
static gr_affine look_at(gr_dvec3 eye, gr_dvec3 target, gr_dvec3 up) {
    gr_dvec3 back = gr_dnormalize(gr_dsub(eye, target));
    gr_dvec3 right = gr_dnormalize(gr_dcross(up, back));
    return (gr_affine){right, gr_dcross(back, right), back, eye};
}

// RenderMan's: points slide parallel to `along`, so far that `turned` turns by the angle.
static gr_affine skew(double degrees, gr_dvec3 turned, gr_dvec3 along) {
    along = gr_dnormalize(along);
    gr_dvec3 across = gr_dnormalize(gr_dsub(turned, gr_dscale(along, gr_ddot(turned, along))));
    gr_affine turn = gr_affine_rotation_about(gr_dcross(across, along), degrees);
    gr_dvec3 after = gr_affine_turn(&turn, turned);
    double slope =
        gr_ddot(after, along) / gr_ddot(after, across) - gr_ddot(turned, along) / gr_ddot(turned, across);
    gr_affine m = gr_affine_identity();
    m.x = gr_dadd(m.x, gr_dscale(along, slope * across.x));
    m.y = gr_dadd(m.y, gr_dscale(along, slope * across.y));
    m.z = gr_dadd(m.z, gr_dscale(along, slope * across.z));
    return m;
}

static gr_dvec3 vector_at(const double *numbers) { return (gr_dvec3){numbers[0], numbers[1], numbers[2]}; }

enum { MATRIX, TRANSLATE, ROTATE, SCALE, LOOKAT, SKEW, KINDS };

gr_collada_step gr_read_collada_step(const gr_collada *collada, const xmlNode *element) {
    static const struct {
        const char *name;
        uint32_t size;
    } kinds[KINDS] = {{"matrix", 16}, {"translate", 3}, {"rotate", 4},
                      {"scale", 3},   {"lookat", 9},    {"skew", 7}};
    gr_collada_step step = {0};
    while (step.kind < KINDS && !gr_xml_is(element, kinds[step.kind].name)) {
        step.kind++;
    }
    if (step.kind < KINDS) {
        step.size = kinds[step.kind].size;
        step.sid = gr_xml_attribute(element, "sid");
        if (gr_xml_doubles(collada, element, step.numbers, GR_COUNT(step.numbers)) != step.size) {
            gr_refuse_xml(collada, element, "this <%s> needs %u numbers; export it again", element->name,
                          step.size);
        }
    }
    return step;
}

gr_affine gr_collada_transform(const gr_collada_step *step) {
    const double *n = step->numbers;
    int kind = step->kind;
    return kind == MATRIX      ? gr_affine_from_rows(n)
           : kind == TRANSLATE ? gr_affine_translation(vector_at(n))
           : kind == ROTATE    ? gr_affine_rotation_about(vector_at(n), n[3])
           : kind == SCALE     ? gr_affine_scaling(vector_at(n))
           : kind == LOOKAT    ? look_at(vector_at(n), vector_at(n + 3), vector_at(n + 6))
           : kind == SKEW      ? skew(n[0], vector_at(n + 1), vector_at(n + 4))
                               : gr_affine_identity();
}
