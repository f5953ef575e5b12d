// Pieces that are on the wrong side of a joint: all that they stand on turns away, or stays behind.
#include "check/inspect/sweep.h"

enum { SMALLEST_STRANDED = 4, MOST_STRANDED = 8 };

// The node that a view shows within a box, on one side of the joint; or NULL. A gun has a sweep of its own.
static const char *name_seen_in(gr_sweep *self, gr_aabb box, uint8_t side) {
    for (int axis = 0; axis < 3 && !self->views[GR_SQUARE_VIEWPOINTS - 1].depths; axis++) {
        gr_draw_figure(self->scratch, self->figure, self->voxels.framing, axis, true, &self->views[2 * axis]);
    }
    box = gr_aabb_grow(box, self->voxels.framing.pixel);
    for (const gr_picture *view = self->views; view < self->views + GR_SQUARE_VIEWPOINTS; view++) {
        for (uint32_t i = 0; i < gr_picture_size(view); i++) {
            if (view->triangles[i] == GR_NONE || gr_swept_side(self, (uint32_t)view->triangles[i]) != side ||
                gr_swept_marks(self, (uint32_t)view->triangles[i]) == GR_TURNS) {
                continue;
            }
            gr_vec3 point = gr_point_of_pixel(view, i);
            if (gr_aabb_contains(box, gr_aabb_between(point, point))) {
                return gr_figure_node_name(self->figure, (uint32_t)view->triangles[i]);
            }
        }
    }
    return NULL;
}

// A collar round an upright axis turns in its place, whatever it is joined to.
static bool is_collar(const gr_sweep *self, gr_voxel_list island, gr_aabb box) {
    float radius = 0.5f * gr_min(gr_aabb_size(box).x, gr_aabb_size(box).z);
    bool round = fabsf(self->axis.y) > 0.9f;
    for (uint32_t i = 0; round && i < island.count; i++) {
        gr_vec3 offset = gr_sub(gr_voxel_center(&self->voxels, island.items[i]), self->pivot);
        round =
            gr_length(gr_across_axis(self, offset)) < radius + GR_VOXEL_REACH * self->voxels.framing.pixel;
    }
    return round;
}

// The barrels of a battery are apart, but each passes near the axis.
static bool meets_axis(const gr_sweep *self, gr_voxel_list island, gr_aabb box) {
    float near = gr_max(GR_VOXEL_REACH * self->voxels.framing.pixel,
                        self->carried ? 0.1f * gr_largest(gr_aabb_size(box)) : 0.0f);
    for (uint32_t i = 0; i < island.count; i++) {
        gr_vec3 offset = gr_sub(gr_voxel_center(&self->voxels, island.items[i]), self->pivot);
        if (gr_length(gr_across_axis(self, offset)) < near) {
            return true;
        }
    }
    return false;
}

static bool stands_on_hull(const gr_voxels *voxels, gr_voxel_list island) {
    for (uint32_t i = 0; i < island.count; i++) {
        for (int32_t k = 0; k < 27; k++) {
            int32_t step = k % 3 - 1 + (k / 3 % 3 - 1) * voxels->row + (k / 9 - 1) * voxels->layer;
            if ((voxels->cells[island.items[i] + step] & (GR_STAYS | GR_HOLDS)) == GR_STAYS) {
                return true;
            }
        }
    }
    return false;
}

// One cheek of an open mounting stands on the deck, beside the other. What is out ahead only brushes that.
static bool stands_beside(const gr_sweep *self, gr_voxel_list island, gr_voxel_list mounting) {
    const gr_voxels *voxels = &self->voxels;
    gr_vec3 bore = gr_cross(self->axis, gr_v3(0.0f, 1.0f, 0.0f));
    float least = FLT_MAX;
    float most = -FLT_MAX;
    for (uint32_t i = 0; i < mounting.count; i++) {
        float along = gr_dot(gr_voxel_center(voxels, mounting.items[i]), bore);
        least = gr_min(least, along);
        most = gr_max(most, along);
    }
    bool beside = false;
    for (uint32_t i = 0; i < island.count; i++) {
        float along = gr_dot(gr_voxel_center(voxels, island.items[i]), bore);
        beside |= along >= least && along <= most;
    }
    return beside && stands_on_hull(voxels, island);
}

// A turret may be modelled a little above the deck, but then it is larger than its gun.
static bool hangs_on_gun(const gr_sweep *self, gr_voxel_list turret) {
    uint32_t turning = 0;
    for (uint32_t i = 0; i < self->voxels.filled.count; i++) {
        turning += (self->voxels.cells[self->voxels.filled.items[i]] & GR_TURNS) != 0;
    }
    return turret.count <= turning && !stands_on_hull(&self->voxels, turret);
}

// Every island of one side but the largest is stranded if it touches the other side. For a gun, what stays
// is the turret alone, since that turns away from the deck.
static void find_stranded(gr_sweep *self, uint8_t mark, uint8_t reached) {
    gr_voxels *voxels = &self->voxels;
    uint8_t side = mark == GR_TURNS ? GR_TURNS : GR_STAYS;
    GR_ARRAY(gr_voxel_list) islands = {0};
    uint32_t largest = 0;
    for (uint32_t i = 0; i < voxels->filled.count; i++) {
        if ((voxels->cells[voxels->filled.items[i]] & (mark | reached)) == mark) {
            gr_push(self->scratch, &islands,
                    gr_flood_voxels(self->scratch, voxels, voxels->filled.items[i], mark, reached));
            largest = islands.items[islands.count - 1].count > islands.items[largest].count
                          ? islands.count - 1
                          : largest;
        }
    }
    for (uint32_t i = 0, tried = 0; i < islands.count && tried < MOST_STRANDED; i++) {
        gr_voxel_list island = islands.items[i];
        gr_aabb box = gr_aabb_empty();
        bool touches = false;
        bool suspect = i != largest || (side == GR_STAYS && self->carried && hangs_on_gun(self, island));
        for (uint32_t k = 0; suspect && island.count >= SMALLEST_STRANDED && k < island.count; k++) {
            box = gr_aabb_add(box, gr_voxel_center(voxels, island.items[k]));
            touches = touches ||
                      gr_voxel_is_near(voxels, island.items[k], 1, side == GR_TURNS ? GR_HOLDS : GR_TURNS);
        }
        tried += touches;
        bool grounded =
            self->figure->model->rig &&
            box.min.y < GR_VOXEL_REACH * voxels->framing.pixel; // as a track is, on a toy with no hull
        bool stranded = touches && !grounded &&
                        !(side == GR_TURNS ? meets_axis(self, island, box) || is_collar(self, island, box)
                                           : stands_beside(self, island, islands.items[largest]));
        const char *name = stranded ? name_seen_in(self, box, side) : NULL;
        if (name) {
            gr_note_sweep(self, gr_aabb_center(box), 0.5f * gr_length(gr_aabb_size(box)),
                          gr_arena_format(self->scratch,
                                          side == GR_STAYS ? "it leaves a piece of \"%s\" behind in the air"
                                                           : "it carries a piece of \"%s\" off its place",
                                          name),
                          side == GR_STAYS ? "pick that for the joint too, or give it that `parent`"
                                           : "leave that out of the joint");
        }
    }
}

void gr_find_stranded(gr_sweep *self) {
    find_stranded(self, GR_HOLDS, GR_STAYS_REACHED);
    find_stranded(self, GR_TURNS, GR_TURNS_REACHED);
}
