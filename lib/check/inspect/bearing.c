// A joint's bearing is where what turns touches what holds it. With a wrong pivot or axis, it leaves that.
#include "check/inspect/sweep.h"

// Shares of the radius of a bearing.
static const float FARTHEST_OFF_CENTRE = 0.6f;
static const float FARTHEST_DRIFT = 0.75f;

// Of the bearing of a joint that goes all the way round, the share that must stay in touch, for each cell of
// reach.
static const float LEAST_IN_TOUCH = 0.25f;

// A bearing is round if this share of it falls on itself as it turns about its middle.
static const float ROUND_BEARING = 0.7f;

// Of a bearing against the plane that is square to the axis.
static const float STEEPEST_BEARING = 0.14f;

// In widths of what turns: a ring's radius, and how far its middle is from its axis.
static const float SMALLEST_RING = 0.3f;
static const float ON_THE_SPOT = 0.15f;

// In its lengths: how far both a turret and its bearing may lie to one side of the axis.
static const float LOPSIDED = 0.155f;

static const float UPRIGHT = 0.999f; // a cosine

enum { RING_RADII = 24, RING_SECTORS = 16 };

typedef struct bearing {
    gr_voxel_list cells;
    int32_t reach;
    gr_vec3 middle;
    float radius;  // about that, across the axis
    float nearest; // to the axis
    float slope;
} bearing;

static bearing find_bearing(const gr_sweep *self, int32_t reach) {
    bearing found = {.reach = reach, .nearest = FLT_MAX};
    for (uint32_t i = 0; i < self->voxels.filled.count; i++) {
        int32_t cell = self->voxels.filled.items[i];
        if ((self->voxels.cells[cell] & GR_HELD) && gr_voxel_is_near(&self->voxels, cell, reach, GR_HOLDS)) {
            gr_push(self->scratch, &found.cells, cell);
        }
    }
    float share = 1.0f / (float)GR_MAX(found.cells.count, 1u);
    gr_vec3 mean = gr_splat(0.0f); // from the pivot
    gr_vec3 product = gr_splat(0.0f);
    float squares = 0.0f;
    for (uint32_t i = 0; i < found.cells.count; i++) {
        gr_vec3 offset = gr_sub(gr_voxel_center(&self->voxels, found.cells.items[i]), self->pivot);
        gr_vec3 across = gr_across_axis(self, offset);
        mean = gr_add_scaled(mean, offset, share);
        product = gr_add_scaled(product, across, share * gr_dot(offset, self->axis));
        squares += share * gr_length_squared(across);
        found.nearest = gr_min(found.nearest, gr_length(across));
    }
    gr_vec3 across = gr_across_axis(self, mean);
    found.middle = gr_add(self->pivot, mean);
    found.radius = sqrtf(gr_max(squares - gr_length_squared(across), 0.0f)) + self->voxels.framing.pixel;
    found.slope = 2.0f * gr_length(gr_add_scaled(product, across, -gr_dot(mean, self->axis))) /
                  (found.radius * found.radius);
    return found;
}

// The least share of the bearing, in any pose about a centre, that is near a mark.
static float least_near(const gr_sweep *self, const bearing *s, gr_vec3 center, int32_t reach, uint8_t mark) {
    uint32_t least = s->cells.count;
    for (int pose = 0; pose < GR_SWEEP_POSES; pose++) {
        gr_quat turn = gr_quat_from_axis_angle(self->axis, self->angles[pose]);
        uint32_t near = 0;
        for (uint32_t i = 0; i < s->cells.count; i++) {
            gr_vec3 point = gr_swept(turn, center, gr_voxel_center(&self->voxels, s->cells.items[i]));
            near += gr_voxel_is_near(&self->voxels, gr_voxel_at(&self->voxels, point), reach, mark);
        }
        least = GR_MIN(least, near);
    }
    return (float)least / (float)s->cells.count;
}

// A round bearing says where the pivot must be, however broad the deck.
static bool misses_round_bearing(gr_sweep *self, const bearing *s) {
    if (gr_length(gr_across_axis(self, gr_sub(s->middle, self->pivot))) <
        gr_max(0.25f * s->radius, ON_THE_SPOT * self->width)) {
        return false;
    }
    for (uint32_t i = 0; i < s->cells.count; i++) {
        self->voxels.cells[s->cells.items[i]] |= GR_BEARING;
    }
    float best = least_near(self, s, s->middle, 1, GR_BEARING);
    return best > ROUND_BEARING && least_near(self, s, self->pivot, 1, GR_BEARING) < ROUND_BEARING * best;
}

// Whether the bearing holds a whole circle about the axis, of about the turret's size. What else it brushes
// is then no matter.
static bool has_ring(const gr_sweep *self, gr_voxel_list cells) {
    uint32_t sectors[RING_RADII + 1] = {0};
    gr_vec3 u = gr_perpendicular(self->axis);
    gr_vec3 v = gr_cross(self->axis, u);
    for (uint32_t i = 0; i < cells.count; i++) {
        gr_vec3 offset = gr_sub(gr_voxel_center(&self->voxels, cells.items[i]), self->pivot);
        gr_vec2 place = gr_v2(gr_dot(offset, u), gr_dot(offset, v));
        float sector = (gr_atan2(place.y, place.x) / (2.0f * GR_PI) + 1.0f) * RING_SECTORS;
        sectors[(int)gr_min(RING_RADII * gr_length2(place) / self->width, RING_RADII)] |=
            1u << (uint32_t)sector % RING_SECTORS;
    }
    for (int i = (int)(SMALLEST_RING * RING_RADII); i + 1 < RING_RADII; i++) {
        if (__builtin_popcount(sectors[i] | sectors[i + 1]) >= RING_SECTORS - 1) {
            return true;
        }
    }
    return false;
}

// What turns with the joint alone, without its gun.
typedef struct body {
    gr_vec3 offset; // of its middle from the axis
    float length;
} body;

static body measure_body(const gr_sweep *self) {
    gr_vec3 sum = gr_splat(0.0f);
    gr_aabb box = gr_aabb_empty();
    float count = FLT_MIN;
    for (uint32_t i = 0; i < self->voxels.filled.count; i++) {
        if (self->voxels.cells[self->voxels.filled.items[i]] & GR_HELD) {
            gr_vec3 across = gr_across_axis(
                self, gr_sub(gr_voxel_center(&self->voxels, self->voxels.filled.items[i]), self->pivot));
            sum = gr_add(sum, across);
            box = gr_aabb_add(box, across);
            count += 1.0f;
        }
    }
    return (body){gr_scale(sum, 1.0f / count), gr_largest(gr_aabb_size(box))};
}

// A bustle puts the body behind the axis, but not its bearing too.
static bool is_lopsided(const gr_sweep *self, body turret, const bearing *s) {
    float offset = gr_length(turret.offset);
    return offset > LOPSIDED * turret.length &&
           gr_dot(gr_sub(s->middle, self->pivot), turret.offset) > LOPSIDED * turret.length * offset;
}

static bool swings_off(const gr_sweep *self, body turret, const bearing *s) {
    float off_centre = gr_length(gr_across_axis(self, gr_sub(s->middle, self->pivot)));
    return !(s->reach == 1 && has_ring(self, s->cells)) &&
           (is_lopsided(self, turret, s) || off_centre > FARTHEST_OFF_CENTRE * s->radius ||
            least_near(self, s, self->pivot, s->reach, GR_HOLDS) < LEAST_IN_TOUCH * (float)s->reach);
}

// A ring may touch a sloping deck on one side, and be a hair above it on the other, so it is sought at each
// reach. An upright axis suits any deck.
static gr_sphere lost_ring(gr_sweep *self) {
    bearing crossing = find_bearing(self, 0);
    if (crossing.cells.count > RING_SECTORS && misses_round_bearing(self, &crossing)) {
        return (gr_sphere){crossing.middle, crossing.radius};
    }
    gr_sphere lost = {0};
    body turret = measure_body(self);
    // Whatever part of its underside it rests on.
    bool centred = fabsf(self->axis.y) > UPRIGHT && gr_length(turret.offset) < ON_THE_SPOT * self->width;
    bool kept = centred;
    for (int32_t reach = 1; reach <= GR_VOXEL_REACH; reach++) {
        bearing s = find_bearing(self, reach);
        if (s.cells.count == 0) {
            continue;
        }
        lost = (gr_sphere){s.middle, s.radius};
        // A flat underside may rest on just the high end of the deck.
        bool rests =
            centred && gr_voxel_is_near(&self->voxels, gr_voxel_at(&self->voxels, s.middle), 1, GR_HELD);
        if ((!rests && misses_round_bearing(self, &s)) ||
            (fabsf(self->axis.y) < UPRIGHT && s.slope > STEEPEST_BEARING)) {
            return lost;
        }
        kept = kept || !swings_off(self, turret, &s);
    }
    return kept ? (gr_sphere){0} : lost;
}

// A gun that touches the hull and not its turret is in a mantlet that stays behind.
static gr_sphere find_false_bearing(const gr_sweep *self) {
    const gr_voxels *voxels = &self->voxels;
    gr_aabb box = gr_aabb_empty();
    for (uint32_t i = 0; i < voxels->filled.count; i++) {
        int32_t cell = voxels->filled.items[i];
        if ((voxels->cells[cell] & GR_HELD) && gr_voxel_is_near(voxels, cell, 1, GR_HOLDS)) {
            return (gr_sphere){0};
        }
        if ((voxels->cells[cell] & GR_HELD) && gr_voxel_is_near(voxels, cell, 1, GR_STAYS)) {
            box = gr_aabb_add(box, gr_voxel_center(voxels, cell));
        }
    }
    return box.min.x <= box.max.x ? (gr_sphere){gr_aabb_center(box), self->width} : (gr_sphere){0};
}

static gr_sphere lost_hinge(const gr_sweep *self) {
    bearing s = {0};
    for (int32_t reach = 1; reach <= GR_VOXEL_REACH && s.cells.count == 0; reach++) {
        s = find_bearing(self, reach);
    }
    float widest = gr_min(gr_max(fabsf(self->angles[0]), fabsf(self->angles[GR_SWEEP_POSES - 1])), GR_PI);
    float drift = 2.0f * gr_sin(0.5f * widest) * s.nearest;
    return s.cells.count > 0 && drift > FARTHEST_DRIFT * s.radius
               ? (gr_sphere){s.middle, gr_max(s.radius, drift)}
               : find_false_bearing(self);
}

gr_sphere gr_find_lost_bearing(gr_sweep *self) {
    return self->joint->max - self->joint->min < GR_GOES_ROUND ? lost_hinge(self) : lost_ring(self);
}
