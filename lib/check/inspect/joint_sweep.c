// Turns each joint through its range, and asks what an eye would see go wrong:
//
//   tears    the surface that turns was cut out of the one that stays, and the two edges part
//   floats   it leaves its bearing, which is where it touches the rest: the pivot or the axis is wrong
//   strikes  a gun or a hatch goes through the hull
//   ploughs  so does a turret
//   bares    it turns off a hole in the deck, or a gun off one in its turret
//   takes    the deck or a hidden piece of the hull goes with it, or its mantlet or a hatch does not
//   rolls    a gun turns about its own bore
//   strands  a piece stays in the air because all that it stood on has turned away, or the reverse
#include "check/inspect/sweep.h"

#include "geometry/mesh/vertex_numbers.h"

// Cells along the longest side, and how far round the turning part is looked at, in its own sizes.
static const float RESOLUTION = 128.0f;
static const float SURROUNDINGS = 1.5f;

// The cosine between a gun's axis and its barrel.
static const float ROLLS = 0.8f;

static const float GRAZE = 6.0f * GR_DEGREE;

enum { STRIKE_STEPS = 16, SMALLEST_STRIKE = 6 };

void gr_note_sweep(const gr_sweep *self, gr_vec3 position, float radius, const char *problem,
                   const char *advice) {
    gr_flaw flaw = {.where = self->joint->name, .value = 1.0f, .position = position, .radius = radius};
    flaw.grave = radius > 0.04f * RESOLUTION * self->voxels.framing.pixel;
    gr_note_flaw(self->notebook, GR_CHECK_JOINT_SWEEP, flaw, "as \"%s\" turns, %s at %s; %s",
                 self->joint->name, problem, gr_name_place(self->notebook, position), advice);
}

// Only its outer end counts: a breech moves unseen. The ends of its range may just touch.
static void find_strike(const gr_sweep *self, gr_aabb turning) {
    const gr_voxels *voxels = &self->voxels;
    gr_vec3 outward = gr_across_axis(self, gr_sub(gr_aabb_center(turning), self->pivot));
    gr_voxel_list clear = {0};
    for (uint32_t i = 0; i < voxels->filled.count; i++) {
        int32_t cell = voxels->filled.items[i];
        if ((voxels->cells[cell] & GR_TURNS) && !gr_voxel_is_near(voxels, cell, 1, GR_STAYS) &&
            gr_dot(gr_sub(gr_voxel_center(voxels, cell), self->pivot), outward) >
                gr_length(outward) * gr_max(0.5f * gr_length(outward), 2.0f * self->width)) {
            gr_push(self->scratch, &clear, cell);
        }
    }
    float range = self->joint->max - self->joint->min - 2.0f * GRAZE;
    for (int step = 0; step <= STRIKE_STEPS && range > 0.0f; step++) {
        gr_quat turn = gr_quat_from_axis_angle(self->axis,
                                               self->joint->min + GRAZE + range * (float)step / STRIKE_STEPS);
        gr_aabb struck = gr_aabb_empty();
        uint32_t count = 0;
        for (uint32_t i = 0; i < clear.count; i++) {
            gr_vec3 point = gr_swept(turn, self->pivot, gr_voxel_center(voxels, clear.items[i]));
            int32_t cell = gr_voxel_at(voxels, point);
            if (cell != GR_NONE && (voxels->cells[cell] & GR_STAYS) &&
                !(self->carried && (voxels->cells[cell] & GR_HOLDS))) {
                struck = gr_aabb_add(struck, point);
                count++;
            }
        }
        if (count >= SMALLEST_STRIKE) {
            gr_note_sweep(self, gr_aabb_center(struck), 2.0f * voxels->framing.pixel,
                          "it goes through the hull", "give it a narrower `min` and `max`");
            return;
        }
    }
}

// A hatch is meant to open.
static void find_open_port(const gr_sweep *self) {
    gr_sphere port =
        self->carried && strcmp(self->joint->name, "gun") == 0 ? gr_find_open_port(self) : (gr_sphere){0};
    if (port.radius > 0.0f) {
        gr_note_sweep(self, port.center, port.radius, "it bares a hole in the turret",
                      "close the turret behind it");
    }
}

static void find_deck_faults(const gr_sweep *self) {
    gr_deck_faults faults = gr_sweep_deck(self);
    const struct {
        gr_sphere place;
        const char *problem, *advice;
    } kinds[] = {
        {faults.hole, "it bares a hole in the deck", "close the deck beneath it"},
        {faults.furrow, "it ploughs through the hull", "give it a narrower `min` and `max`"},
        {faults.stowaway, "it swings a hidden piece out of the hull", "leave that out of the joint"},
        {faults.deck, "it takes the deck with it", "leave that out of the joint"},
        {faults.rider, "it leaves behind what lies on it", "pick that for the joint too"},
    };
    for (size_t i = 0; i < GR_COUNT(kinds); i++) {
        if (kinds[i].place.radius > 0.0f) {
            gr_note_sweep(self, kinds[i].place.center, kinds[i].place.radius, kinds[i].problem,
                          kinds[i].advice);
        }
    }
}

// Anything else may spin about its length, but scripts aim a gun with this joint.
static void find_roll(const gr_sweep *self, gr_aabb turning) {
    gr_vec3 bore = gr_sub(gr_aabb_center(turning), self->pivot);
    gr_vec3 size = gr_aabb_size(turning);
    float along = gr_dot(size, gr_abs(self->axis));
    bool slim = gr_largest(gr_abs(self->axis)) > 0.98f &&
                along > 2.0f * sqrtf(gr_max(gr_length_squared(size) - along * along, 0.0f));
    bool juts = gr_length(bore) > 0.15f * gr_largest(size) &&
                fabsf(gr_dot(bore, self->axis)) > ROLLS * gr_length(bore);
    if (strcmp(self->joint->name, "gun") == 0 && (slim || juts)) {
        gr_note_sweep(self, gr_aabb_center(turning), 0.5f * gr_length(bore), "it rolls about its bore",
                      "give it an `axis` that lies across the barrel");
    }
}

// Returns the bounds of what turns.
static gr_aabb take_sides(gr_sweep *self) {
    const gr_figure *figure = self->figure;
    const gr_model *model = figure->model;
    uint32_t count = model->lods->part_count;
    self->marks = gr_new(self->scratch, uint8_t, count);
    const bool *turns = gr_parts_of_joint(self->scratch, model, self->joint);
    for (uint32_t i = 0; i < count; i++) {
        self->marks[i] = turns[i] ? GR_TURNS | GR_HELD : GR_STAYS | GR_HOLDS;
    }
    for (const gr_joint *other = model->joints; other < model->joints + model->joint_count; other++) {
        bool outer = gr_joint_carries(model, other, self->joint);
        const bool *theirs = outer || gr_joint_carries(model, self->joint, other)
                                 ? gr_parts_of_joint(self->scratch, model, other)
                                 : NULL;
        for (uint32_t i = 0; theirs && i < count; i++) {
            self->marks[i] &= (uint8_t) ~(outer ? (theirs[i] ? 0 : GR_HOLDS) : (theirs[i] ? GR_HELD : 0));
        }
        self->carried |= outer;
    }
    return gr_box_of_parts(figure, turns);
}

static void sweep_joint(gr_sweep *self, const uint32_t *places) {
    gr_aabb turning = take_sides(self);
    float size = gr_largest(gr_aabb_size(turning));
    if (!(size > 0.0f)) {
        return;
    }
    self->width = gr_max(gr_min(gr_aabb_size(turning).x, gr_aabb_size(turning).z), 0.01f * size);
    gr_aabb near = gr_aabb_grow(turning, SURROUNDINGS * size);
    near = gr_aabb_between(gr_max3(near.min, self->figure->bounds.min),
                           gr_min3(near.max, self->figure->bounds.max));
    float cell = gr_largest(gr_aabb_size(near)) / RESOLUTION;
    self->voxels = gr_make_voxels(self->scratch, (gr_framing){gr_aabb_grow(near, 0.3f * cell), cell});
    for (uint32_t t = 0; t < self->figure->triangle_count; t++) {
        gr_vec3 corners[3];
        gr_figure_corners(self->figure, t, corners);
        gr_fill_voxels(self->scratch, &self->voxels, corners, gr_swept_marks(self, t));
    }
    // A whole turn would bring it back to where it began, and even steps to where a polygon fits again.
    static const float steps[GR_SWEEP_POSES] = {0.0f, 0.27f, 0.62f, 1.0f};
    for (int pose = 0; pose < GR_SWEEP_POSES; pose++) {
        self->angles[pose] =
            gr_lerp(gr_max(self->joint->min, -GR_PI), gr_min(self->joint->max, GR_PI), steps[pose]);
    }
    gr_find_tear(self, places);
    gr_sphere bearing = gr_find_lost_bearing(self);
    if (bearing.radius > 0.0f) {
        gr_note_sweep(self, bearing.center, bearing.radius, "it leaves its bearing",
                      "put the joint's `pivot` there, and check its `axis`");
    }
    if (fabsf(self->axis.y) < 0.5f && self->joint->max - self->joint->min < GR_PI) {
        find_strike(self, turning);
        find_open_port(self);
    }
    if (fabsf(self->axis.y) > 0.9f && !self->carried && self->figure->model->rig) {
        find_deck_faults(self);
    }
    find_roll(self, turning);
    gr_find_stranded(self);
}

void gr_sweep_joints(gr_notebook *notebook, const gr_figure *figure) {
    const gr_model *model = figure->model;
    if (model->joint_count == 0) {
        return;
    }
    gr_arena *scratch = gr_arena_scratch(notebook->arena);
    const gr_joined_surface *surface = &figure->surface;
    gr_vertex_stream positions = {surface->positions.items, 3};
    gr_vertex_numbers places = gr_number_vertices(scratch, &positions, 1, surface->positions.count,
                                                  surface->indices.items, surface->indices.count);
    for (const gr_joint *joint = model->joints; joint < model->joints + model->joint_count; joint++) {
        gr_sweep self = {notebook,
                         gr_arena_scratch(scratch),
                         figure,
                         joint,
                         .pivot = gr_untransform_point(notebook->frame, joint->pivot),
                         .axis = gr_normalize(gr_unrotate(notebook->frame.rotation, joint->axis))};
        sweep_joint(&self, places.of);
        gr_arena_destroy(self.scratch);
    }
    gr_arena_destroy(scratch);
}
