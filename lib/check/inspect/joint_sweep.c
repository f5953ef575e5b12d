// Turns each joint through its range, and asks what an eye would see go wrong:
//
//   tears    the surface that turns was cut out of the one that stays, and the two edges part
//   floats   it leaves its bearing, which is where it touches the rest: the pivot or the axis is wrong
//   strikes  a gun or a hatch goes through the hull
//   ploughs  so does a turret
//   bares    it turns off a hole in the deck
//   rolls    a gun turns about its own bore
//   strands  a piece stays in the air because all that it stood on has turned away, or the reverse
#include "check/inspect/inspector.h"

#include "base/sets.h"
#include "check/inspect/sweep.h"
#include "geometry/mesh/vertex_numbers.h"

#include <stdlib.h>

// Cells along the longest side, and how far round the turning part is looked at, in its own sizes.
static const float RESOLUTION = 128.0f;
static const float SURROUNDINGS = 1.5f;

// Of the radius of a seam. A hexagonal turret's opens by 0.13.
static const float WIDEST_TEAR = 0.2f;

// Of the width of what turns.
static const float SHORTEST_TEAR = 0.5f;

// The cosine between a gun's axis and its barrel.
static const float ROLLS = 0.8f;

static const float GRAZE = 6.0f * GR_DEGREE;

enum { STRIKE_STEPS = 16, SMALLEST_STRIKE = 6 };
enum { SEAM_PROBES = 64, SMALLEST_STRANDED = 4, MOST_STRANDED = 8 };

static uint8_t marks_of(const gr_sweep *self, uint32_t triangle) {
    return self->marks[self->figure->surface.nodes.items[triangle]];
}

static uint8_t side_of(const gr_sweep *self, uint32_t triangle) {
    return marks_of(self, triangle) & (GR_STAYS | GR_TURNS);
}

static void note(const gr_sweep *self, gr_vec3 position, float radius, const char *problem,
                 const char *advice) {
    gr_flaw flaw = {.where = self->joint->name, .value = 1.0f, .position = position, .radius = radius};
    flaw.grave = radius > 0.04f * RESOLUTION * self->voxels.framing.pixel;
    gr_note_flaw(self->notebook, GR_CHECK_JOINT_SWEEP, flaw, "as \"%s\" turns, %s at %s; %s",
                 self->joint->name, problem, gr_name_place(self->notebook, position), advice);
}

typedef struct shared_edge {
    uint64_t places;
    uint32_t from, to; // points of the figure
    uint8_t side;
} shared_edge;

typedef GR_ARRAY(shared_edge) edge_list;

static int compare_edges(const void *a, const void *b) {
    const shared_edge *left = a;
    const shared_edge *right = b;
    return left->places != right->places ? GR_ORDER(left->places, right->places)
                                         : GR_ORDER(left->side, right->side);
}

// The edges that just one turning triangle and one staying triangle have.
static edge_list find_seam(const gr_sweep *self, const uint32_t *places) {
    const gr_joined_surface *surface = &self->figure->surface;
    uint8_t *sides = gr_new(self->scratch, uint8_t, surface->positions.count);
    for (uint32_t i = 0; i < surface->indices.count; i++) {
        sides[places[surface->indices.items[i]]] |= side_of(self, i / 3);
    }
    edge_list edges = {0};
    for (uint32_t i = 0; i < surface->indices.count; i++) {
        uint32_t from = surface->indices.items[i];
        uint32_t to = surface->indices.items[i % 3 == 2 ? i - 2 : i + 1];
        if ((sides[places[from]] & sides[places[to]]) == (GR_STAYS | GR_TURNS)) {
            uint64_t key =
                (uint64_t)GR_MIN(places[from], places[to]) << 32 | GR_MAX(places[from], places[to]);
            gr_push(self->scratch, &edges, (shared_edge){key, from, to, side_of(self, i / 3)});
        }
    }
    if (edges.count > 0) {
        qsort(edges.items, edges.count, sizeof *edges.items, compare_edges);
    }
    edge_list seam = {0};
    for (uint32_t first = 0, end = 0; first < edges.count; first = end) {
        while (end < edges.count && edges.items[end].places == edges.items[first].places) {
            end++;
        }
        if (end - first == 2 && edges.items[first].side != edges.items[first + 1].side) {
            gr_push(self->scratch, &seam, edges.items[first]);
        }
    }
    return seam;
}

static float distance_to_seam(const gr_sweep *self, edge_list seam, gr_vec3 point) {
    const gr_vec3 *points = self->figure->surface.positions.items;
    float least = FLT_MAX;
    for (const shared_edge *edge = seam.items; edge < seam.items + seam.count; edge++) {
        gr_vec3 run = gr_sub(points[edge->to], points[edge->from]);
        gr_vec3 offset = gr_sub(point, points[edge->from]);
        float t = gr_clamp(gr_dot(offset, run) / gr_max(gr_length_squared(run), FLT_MIN), 0.0f, 1.0f);
        least = gr_min(least, gr_length_squared(gr_add_scaled(offset, run, -t)));
    }
    return sqrtf(least);
}

static void find_tear(const gr_sweep *self, const uint32_t *places) {
    edge_list seam = find_seam(self, places);
    gr_aabb box = gr_aabb_empty();
    float widest = 0.0f;
    gr_vec3 where = self->pivot;
    for (uint32_t i = 0; i < seam.count; i += seam.count / SEAM_PROBES + 1) {
        gr_vec3 point = self->figure->surface.positions.items[seam.items[i].from];
        box = gr_aabb_add(box, point);
        for (int pose = 0; pose < GR_SWEEP_POSES; pose++) {
            gr_quat turn = gr_quat_from_axis_angle(self->axis, self->angles[pose]);
            float gap = distance_to_seam(self, seam, gr_swept(turn, self->pivot, point));
            where = gap > widest ? point : where;
            widest = gr_max(widest, gap);
        }
    }
    float length = 0.0f;
    for (const shared_edge *edge = seam.items; edge && edge < seam.items + seam.count; edge++) {
        length += gr_distance(self->figure->surface.positions.items[edge->from],
                              self->figure->surface.positions.items[edge->to]);
    }
    if (length > SHORTEST_TEAR * self->width && widest > self->voxels.framing.pixel &&
        widest > WIDEST_TEAR * 0.5f * gr_largest(gr_aabb_size(box))) {
        note(self, where, widest, "its surface tears from the rest",
             "model it as a closed piece of its own, or pick all of it for the joint");
    }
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
            note(self, gr_aabb_center(struck), 2.0f * voxels->framing.pixel, "it goes through the hull",
                 "give it a narrower `min` and `max`");
            return;
        }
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
    };
    for (size_t i = 0; i < GR_COUNT(kinds); i++) {
        if (kinds[i].place.radius > 0.0f) {
            note(self, kinds[i].place.center, kinds[i].place.radius, kinds[i].problem, kinds[i].advice);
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
        note(self, gr_aabb_center(turning), 0.5f * gr_length(bore), "it rolls about its bore",
             "give it an `axis` that lies across the barrel");
    }
}

// The node that a view shows within a box, on one side of the joint; or NULL. A gun has a sweep of its own.
static const char *name_seen_in(gr_sweep *self, gr_aabb box, uint8_t side) {
    for (int axis = 0; axis < 3 && !self->views[GR_SQUARE_VIEWPOINTS - 1].depths; axis++) {
        gr_draw_figure(self->scratch, self->figure, self->voxels.framing, axis, true, &self->views[2 * axis]);
    }
    box = gr_aabb_grow(box, self->voxels.framing.pixel);
    for (const gr_picture *view = self->views; view < self->views + GR_SQUARE_VIEWPOINTS; view++) {
        for (uint32_t i = 0; i < view->width * view->height; i++) {
            if (view->triangles[i] == GR_NONE || side_of(self, (uint32_t)view->triangles[i]) != side ||
                marks_of(self, (uint32_t)view->triangles[i]) == GR_TURNS) {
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

// Twin barrels are apart, but each is on the axis.
static bool meets_axis(const gr_sweep *self, gr_voxel_list island) {
    for (uint32_t i = 0; i < island.count; i++) {
        gr_vec3 offset = gr_sub(gr_voxel_center(&self->voxels, island.items[i]), self->pivot);
        if (gr_length(gr_across_axis(self, offset)) < GR_VOXEL_REACH * self->voxels.framing.pixel) {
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
        bool stranded =
            touches && !(side == GR_TURNS ? meets_axis(self, island) || is_collar(self, island, box)
                                          : stands_beside(self, island, islands.items[largest]));
        const char *name = stranded ? name_seen_in(self, box, side) : NULL;
        if (name) {
            note(self, gr_aabb_center(box), 0.5f * gr_length(gr_aabb_size(box)),
                 gr_arena_format(self->scratch,
                                 side == GR_STAYS ? "it leaves a piece of \"%s\" behind in the air"
                                                  : "it carries a piece of \"%s\" off its place",
                                 name),
                 side == GR_STAYS ? "pick that for the joint too, or give it that `parent`"
                                  : "leave that out of the joint");
        }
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
        gr_fill_voxels(self->scratch, &self->voxels, corners, marks_of(self, t));
    }
    // A whole turn would bring it back to where it began, and even steps to where a polygon fits again.
    static const float steps[GR_SWEEP_POSES] = {0.0f, 0.27f, 0.62f, 1.0f};
    for (int pose = 0; pose < GR_SWEEP_POSES; pose++) {
        self->angles[pose] =
            gr_lerp(gr_max(self->joint->min, -GR_PI), gr_min(self->joint->max, GR_PI), steps[pose]);
    }
    find_tear(self, places);
    gr_sphere bearing = gr_find_lost_bearing(self);
    if (bearing.radius > 0.0f) {
        note(self, bearing.center, bearing.radius, "it leaves its bearing",
             "put the joint's `pivot` there, and check its `axis`");
    }
    if (fabsf(self->axis.y) < 0.5f && self->joint->max - self->joint->min < GR_PI) {
        find_strike(self, turning);
    }
    if (fabsf(self->axis.y) > 0.9f && !self->carried && self->figure->model->rig) {
        find_deck_faults(self);
    }
    find_roll(self, turning);
    find_stranded(self, GR_HOLDS, GR_STAYS_REACHED);
    find_stranded(self, GR_TURNS, GR_TURNS_REACHED);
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
