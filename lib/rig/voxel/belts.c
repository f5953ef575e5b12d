// The model stands on two lanes, and the colours that lie on the ground there are the belts', unless the hull
// has them too. From the side, a belt is what has those colours, is joined to the ground, and lies no deeper
// within its own outline than its ground run is thick.
#include "rig/voxel/voxel.h"

enum { GROUND = 1, LOWEST_BELT = 3, THICKEST_BELT = 8 }; // in voxels
enum { ROW_OF_CLEATS = 4 };

static const float SAME_COLOR = 0.02f;
static const float SHORTEST_RUN = 0.3f; // of the model's length
static const float THIN = 0.3f;         // of a belt's height
static const float LEAST_GEAR = 0.3f;   // of what lies within a belt

typedef gr_voxel_lane lane;

// Whether a line along the vehicle has a long run on the ground, perhaps on cleats.
static bool is_on_ground(const gr_voxel_view *s, int32_t x) {
    int32_t first = s->length;
    int32_t last = 0;
    for (int32_t z = 0; z < s->length; z++) {
        first = gr_view_voxel(s, x, GROUND, z)->solid ? GR_MIN(first, z) : first;
        last = gr_view_voxel(s, x, GROUND, z)->solid ? z : last;
    }
    return (float)(last - first) >= SHORTEST_RUN * (float)s->length;
}

// The outermost two. A groove one voxel wide does not part a lane.
static bool find_lanes(const gr_voxel_view *s, lane lanes[2]) {
    int count = 0;
    for (int32_t x = 0; x < s->width; x++) {
        if (!is_on_ground(s, x)) {
            continue;
        }
        if (count == 0 || x > lanes[count - 1].last + 2) {
            if (count == 2) {
                return false;
            }
            lanes[count++] = (lane){.first = x};
        }
        lanes[count - 1].last = x;
    }
    return count == 2;
}

static void adopt_color(const gr_voxel_view *s, bool *of_belt, uint16_t shade) {
    const gr_shade *shades = s->lattice->shades.items;
    if (shade == 0 || of_belt[shade]) {
        return;
    }
    for (uint32_t i = 0; i < s->lattice->shades.count; i++) {
        of_belt[i + 1] |= shades[i].mark == GR_MARK_NONE &&
                          gr_color_difference(shades[i].color, shades[shade - 1].color) <= SAME_COLOR;
    }
}

// Those of the ground run's underside: its cleats, and the grooves between them.
static void adopt_colors(const gr_voxel_view *s, bool *of_belt, const lane *l) {
    int down = 2 * s->axes[1];
    for (int32_t x = l->first; x <= l->last; x++) {
        for (int32_t z = 1; z + 1 < s->length; z++) {
            adopt_color(s, of_belt, gr_view_voxel(s, x, GROUND, z)->faces[down]);
            adopt_color(s, of_belt, gr_view_voxel(s, x, GROUND + 1, z)->faces[down]);
        }
    }
}

// Whether most of what is seen from above, between the lanes, has other colours.
static bool hull_differs(const gr_voxel_view *s, const bool *of_belt, const lane lanes[2]) {
    int32_t surplus = 0;
    for (int32_t x = lanes[0].last + 1; x < lanes[1].first; x++) {
        for (int32_t z = 0; z < s->length; z++) {
            uint16_t shade = 0;
            for (int32_t y = s->height - 1; y > 0 && !shade; y--) {
                shade = gr_shade_of(gr_view_voxel(s, x, y, z));
            }
            surplus += !shade ? 0 : of_belt[shade] ? -1 : 1;
        }
    }
    return surplus > 0;
}

// Behind a skirt, a run is buried wherever a wheel touches it. It goes on from one side of that to the other.
static void view_from_side(gr_arena *arena, const gr_voxel_view *s, const bool *of_belt, lane *l) {
    l->cells = gr_new(arena, bool, (size_t)s->height *(size_t)s->length);
    int32_t buried = 0;
    for (int32_t cell = 0; cell < s->height * s->length; cell++) {
        int32_t surplus = 0;
        bool hidden = true;
        for (int32_t x = l->first; x <= l->last; x++) {
            const gr_voxel *voxel = gr_view_voxel(s, x, cell / s->length, cell % s->length);
            uint16_t shade = gr_shade_of(voxel);
            surplus += !shade ? 0 : of_belt[shade] ? 1 : -1;
            hidden = hidden && voxel->solid && !shade;
        }
        l->cells[cell] = surplus > 0;
        if (l->cells[cell] && l->cells[cell - buried - 1]) {
            memset(&l->cells[cell - buried], true, (size_t)buried);
        }
        buried = hidden ? buried + 1 : 0;
    }
}

// Of the cells that are joined to the ground, if only by their corners.
static void trace_outline(gr_arena *arena, const gr_voxel_view *s, lane *l) {
    l->lows = gr_new(arena, int32_t, (size_t)s->length);
    l->highs = gr_new(arena, int32_t, (size_t)s->length);
    bool *seen = gr_new(arena, bool, (size_t)s->height *(size_t)s->length);
    GR_ARRAY(int32_t) open = {0};
    for (int32_t z = 0; z < s->length; z++) {
        gr_push(arena, &open, GROUND * s->length + z);
    }
    while (open.count > 0) {
        int32_t cell = open.items[--open.count];
        if (seen[cell] || !l->cells[cell]) {
            continue;
        }
        seen[cell] = true;
        int32_t y = cell / s->length;
        int32_t z = cell % s->length;
        l->lows[z] = l->lows[z] ? GR_MIN(l->lows[z], y) : y;
        l->highs[z] = GR_MAX(l->highs[z], y);
        l->height = GR_MAX(l->height, y);
        for (int i = 0; i < 9; i++) {
            gr_push(arena, &open, cell + (i / 3 - 1) * s->length + i % 3 - 1);
        }
    }
}

// The ground run is as thick as it is where no wheel of its colour stands on it. In a block, it is one layer.
static int32_t measure_run(const gr_voxel_view *s, const lane *l) {
    int32_t counts[THICKEST_BELT + 1] = {0};
    int32_t columns = 0;
    for (int32_t z = 0; z < s->length; z++) {
        int32_t run = 0;
        while (run < THICKEST_BELT && l->cells[(GROUND + run) * s->length + z]) {
            run++;
        }
        counts[run]++;
        columns += run > 0;
    }
    int32_t thinner = 0;
    for (int32_t run = 1; run < THICKEST_BELT && (float)run <= THIN * (float)l->height; run++) {
        thinner += counts[run];
        if (4 * thinner >= columns) {
            return run;
        }
    }
    return 1;
}

static bool is_within(const gr_voxel_view *s, const lane *l, int32_t y, int32_t z) {
    return z >= 0 && z < s->length && l->highs[z] > 0 && y >= l->lows[z] && y <= l->highs[z];
}

static bool is_deeper(const gr_voxel_view *s, const lane *l, int32_t y, int32_t z, int32_t depth) {
    bool deeper = true;
    for (int32_t step = -depth; step <= depth && deeper; step++) {
        deeper = is_within(s, l, y - depth, z + step) && is_within(s, l, y + depth, z + step);
    }
    return deeper;
}

static bool has_cleats(const gr_voxel_view *s, const lane *l) {
    const bool *ground = &l->cells[(size_t)GROUND * (size_t)s->length];
    int32_t count = 0;
    for (int32_t z = 1; z < s->length; z++) {
        count += ground[z] && !ground[z - 1];
    }
    return count >= ROW_OF_CLEATS;
}

// Returns whether anything but the belt's colours shows within it. Cleats are drawn longer round a bend, and
// whatever is in the outermost layer is paint on the belt.
static bool pick_belt(const gr_voxel_view *s, const bool *of_belt, const lane *l) {
    int32_t deepest = l->thickness + has_cleats(s, l);
    int32_t core = 0;
    int32_t gear = 0;
    for (int32_t cell = 0; cell < s->height * s->length; cell++) {
        int32_t y = cell / s->length;
        int32_t z = cell % s->length;
        if (!is_within(s, l, y, z)) {
            continue;
        }
        bool in_band = l->cells[cell] && !is_deeper(s, l, y, z, l->thickness);
        core += !in_band;
        gear += !l->cells[cell];
        bool outermost = in_band && !is_deeper(s, l, y, z, 1);
        bool near = l->cells[cell] && !is_deeper(s, l, y, z, deepest);
        for (int32_t x = l->first; near && x <= l->last; x++) {
            gr_voxel *voxel = gr_view_voxel(s, x, y, z);
            uint16_t shade = gr_shade_of(voxel);
            bool belongs = outermost || (shade ? of_belt[shade] : in_band);
            voxel->owner = voxel->solid && belongs ? GR_OF_BELT : GR_OF_BODY;
        }
    }
    return (float)gear > LEAST_GEAR * (float)core;
}

// How the middle of the ground run looks from beneath, at one place.
static uint32_t tread_at(const gr_voxel_view *s, const lane *l, int32_t x, int32_t z) {
    int32_t y = GROUND;
    while (y < GROUND + l->thickness && !gr_view_voxel(s, x, y, z)->solid) {
        y++;
    }
    return (uint32_t)y << 16 | gr_view_voxel(s, x, y, z)->faces[2 * (size_t)s->axes[1]];
}

// In voxels: the shortest shift that leaves the middle of the tread as it was. 0 if it is plain, or if none
// does.
static int32_t find_period(const gr_voxel_view *s, const lane *l) {
    int32_t first = s->length;
    int32_t last = 0;
    for (int32_t z = 0; z < s->length; z++) {
        first = l->lows[z] == GROUND ? GR_MIN(first, z) : first;
        last = l->lows[z] == GROUND ? z : last;
    }
    int32_t margin = (last - first) / 8;
    for (int32_t period = 1; 3 * period <= last - first; period++) {
        bool same = true;
        for (int32_t z = first + margin; z + period <= last - margin && same; z++) {
            for (int32_t x = l->first; x <= l->last; x++) {
                same &= tread_at(s, l, x, z) == tread_at(s, l, x, z + period);
            }
        }
        if (same) {
            return period > 1 ? period : 0;
        }
    }
    return 0;
}

static gr_voxel_belts pick_in_view(gr_arena *arena, const gr_voxel_view *s) {
    lane lanes[2];
    if (!find_lanes(s, lanes)) {
        return (gr_voxel_belts){0};
    }
    bool *of_belt = gr_new(arena, bool, s->lattice->shades.count + 1);
    adopt_colors(s, of_belt, &lanes[0]);
    adopt_colors(s, of_belt, &lanes[1]);
    if (!hull_differs(s, of_belt, lanes)) {
        return (gr_voxel_belts){0};
    }
    for (lane *l = lanes; l < lanes + 2; l++) {
        view_from_side(arena, s, of_belt, l);
        trace_outline(arena, s, l);
        if (l->height < LOWEST_BELT) {
            return (gr_voxel_belts){0};
        }
        l->thickness = measure_run(s, l);
    }
    bool left = pick_belt(s, of_belt, &lanes[0]);
    bool right = pick_belt(s, of_belt, &lanes[1]);
    gr_pick_discs(arena, s, lanes[0]);
    gr_pick_discs(arena, s, lanes[1]);
    return (gr_voxel_belts){true, !left || !right, s->lattice->grain,
                            (float)find_period(s, lanes) * s->lattice->grain};
}

gr_voxel_belts gr_pick_belts(gr_arena *arena, gr_lattice *lattice, bool upright) {
    static const int views[][3] = {{0, 1, 2}, {2, 1, 0}, {0, 2, 1}, {1, 2, 0}};
    gr_voxel_belts belts = {0};
    for (int i = 0; i < (upright ? 2 : 4) && !belts.found; i++) {
        const int *axes = views[i];
        belts = pick_in_view(arena, &(gr_voxel_view){lattice,
                                                     {axes[0], axes[1], axes[2]},
                                                     lattice->sizes[axes[0]],
                                                     lattice->sizes[axes[1]],
                                                     .length = lattice->sizes[axes[2]]});
    }
    return belts;
}
