// A gun as it elevates in its turret, seen from ahead and above: whether it uncovers the turret's inside.
#include "check/inspect/sweep.h"

// Of the turret, as it is seen.
static const float SMALLEST_HOLE = 0.01f;

// Pixels along the turret.
static const float RESOLUTION = 64.0f;

// Slopes of the lines of sight.
static const float eye_heights[] = {0.15f, 0.3f, 0.6f};

enum { AT_REST, LOWERED, RAISED, POSES };

static gr_figure pick_parts(const gr_sweep *self, uint8_t mark) {
    gr_figure some = *self->figure;
    bool *drawn = gr_new(self->scratch, bool, some.model->lods->part_count);
    for (uint32_t i = 0; i < some.model->lods->part_count; i++) {
        drawn[i] = self->marks[i] & mark;
    }
    some.drawn = drawn;
    return some;
}

static gr_figure turn_parts(const gr_sweep *self, gr_figure figure, gr_quat turn) {
    gr_vec3 *points =
        gr_copy(self->scratch, gr_vec3, figure.surface.positions.items, figure.surface.positions.count);
    for (uint32_t i = 0; i < figure.model->lods->part_count; i++) {
        for (uint32_t k = figure.first_points[i]; figure.drawn[i] && k < figure.first_points[i + 1]; k++) {
            points[k] = gr_swept(turn, self->pivot, points[k]);
        }
    }
    figure.surface.positions.items = points;
    return figure;
}

static gr_picture draw_from_front(const gr_sweep *self, const gr_figure *figure, gr_framing framing) {
    gr_picture views[2];
    gr_draw_figure(self->scratch, figure, framing, GR_FROM_FRONT / 2, false, views);
    return views[0];
}

// Through a hole the eye sees the back of a face. So it does where the turret is inside out, but that shows
// at rest too.
static gr_sphere find_hole(const gr_sweep *self, const gr_figure *figure, const gr_picture *turret,
                           const gr_picture guns[POSES]) {
    bool *open = gr_new(self->scratch, bool, gr_picture_size(turret));
    float most = 0.0f;
    for (uint32_t i = 0; i < gr_picture_size(turret); i++) {
        if (turret->triangles[i] != GR_NONE) {
            open[i] = gr_shows_back(figure, turret, i) &&
                      !gr_is_double_sided(figure, (uint32_t)turret->triangles[i]);
            most += SMALLEST_HOLE;
        }
    }
    gr_sphere worst = {0};
    gr_blots blots = gr_find_blots(self->scratch, turret, open, 1);
    for (const gr_blot *blot = blots.items; blot && blot < blots.items + blots.count; blot++) {
        float bare[POSES] = {0.0f};
        for (uint32_t k = 0; k < POSES * blot->area; k++) {
            uint32_t pixel = blot->pixels[k / POSES];
            bare[k % POSES] += turret->depths[pixel] < guns[k % POSES].depths[pixel] ? 1.0f : 0.0f;
        }
        float bared = gr_max(bare[LOWERED], bare[RAISED]) - bare[AT_REST];
        if (bare[AT_REST] < 0.1f * (float)blot->area && bared > most) {
            worst = (gr_sphere){self->pivot, 0.5f * sqrtf(bared) * turret->framing.pixel};
            most = bared;
        }
    }
    return worst;
}

// `view` turns the side that is looked at to the front.
static gr_sphere look_for_hole(const gr_sweep *self, gr_figure turret, gr_figure gun, gr_quat view) {
    turret = turn_parts(self, turret, view);
    gr_aabb box = gr_box_of_parts(&turret, turret.drawn);
    gr_framing framing = {box, gr_largest(gr_aabb_size(box)) / RESOLUTION};
    if (!(framing.pixel > 0.0f)) {
        return (gr_sphere){0};
    }
    const float angles[POSES] = {0.0f, self->joint->min, self->joint->max};
    gr_picture guns[POSES];
    for (int pose = 0; pose < POSES; pose++) {
        gr_figure posed =
            turn_parts(self, gun, gr_quat_mul(view, gr_quat_from_axis_angle(self->axis, angles[pose])));
        guns[pose] = draw_from_front(self, &posed, framing);
    }
    gr_picture shell = draw_from_front(self, &turret, framing);
    return find_hole(self, &turret, &shell, guns);
}

gr_sphere gr_find_open_port(const gr_sweep *self) {
    gr_figure turret = pick_parts(self, GR_HOLDS);
    gr_figure gun = pick_parts(self, GR_TURNS);
    gr_vec3 ahead = gr_normalize(gr_v3(self->axis.z, 0.0f, -self->axis.x));
    gr_vec3 bore = gr_sub(gr_aabb_center(gr_box_of_parts(&gun, gun.drawn)), self->pivot);
    ahead = gr_dot(ahead, bore) < 0.0f ? gr_neg(ahead) : ahead;
    gr_sphere hole = {0};
    for (size_t i = 0; i < GR_COUNT(eye_heights) && hole.radius == 0.0f; i++) {
        gr_vec3 eye = gr_normalize(gr_v3(ahead.x, eye_heights[i], ahead.z));
        hole = look_for_hole(self, turret, gun, gr_quat_inverse(gr_quat_look(eye, gr_v3(0.0f, 1.0f, 0.0f))));
    }
    return hole;
}
