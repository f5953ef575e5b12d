// Reads a gun, a blade and a glacis off a vehicle's silhouette, so it does not matter how they are welded.
#include "rig/find/aspect.h"

enum { MIDDLE = GR_SILHOUETTE_COLUMNS / 2, FREE_MUZZLE = 4 }; // columns

// Of the vehicle's width:
static const float NARROW = 0.33f;
static const float SLIM_BARREL = 0.16f;
static const float THINNEST_BOOM = 0.06f; // a steep rod that is thinner is an aerial
static const float HULL_WIDTH = 0.45f;
static const float BLADE_WIDTH = 0.8f;
// Of the tracks' length:
static const float THIN = 0.08f;
static const float SHORTEST_GUN = 0.05f;
static const float CLEAR_GUN = 0.22f;
static const float CLEAR_LEAD = 0.11f; // of a gun over what points the other way
static const float NOSE = 0.2f;
// Of the tracks' height:
static const float LOWEST_GUN = 0.7f;
static const float BLADE_CLEARANCE = 0.5f;
static const float BLADE_HEIGHT = 0.6f;

static const float TAPER = 1.4f; // how much thicker than its gun a small turret is

// Rows for each column, from a gun that is lowered to one at 45 degrees.
static const float elevations[] = {-0.12f, 0.0f, 0.08f, 0.17f, 0.3f, 0.5f, 0.75f, 1.0f};

static uint64_t cell_at(const gr_body_grid *grid, int column, int row) {
    bool inside = column >= 0 && column < GR_SILHOUETTE_COLUMNS && row >= 0 && row < GR_SILHOUETTE_ROWS;
    return inside ? grid->cells[column][row] : 0;
}

// Both in widths of the vehicle.
static float span_of(const gr_body_grid *grid, uint64_t cell) {
    return cell ? (float)(64 - __builtin_clzll(cell) - __builtin_ctzll(cell)) / grid->width : 0.0f;
}

static float fill_of(const gr_body_grid *grid, uint64_t cell) {
    return (float)__builtin_popcountll(cell) / grid->width;
}

// The thickness of a barrel that passes through a cell, or 0 if none could. Twin barrels may be far apart.
static float barrel_at(const gr_body_grid *grid, int column, int row) {
    uint64_t cell = cell_at(grid, column, row);
    if (span_of(grid, cell) <= NARROW) {
        return span_of(grid, cell);
    }
    if ((float)row < grid->height) {
        return 0.0f;
    }
    int reach = (int)(THIN * grid->length);
    int depth = 1;
    for (int way = -1; way <= 1; way += 2) {
        for (int i = 1; i <= reach && cell_at(grid, column, row + way * i); i++) {
            depth++;
        }
    }
    return depth <= reach && fill_of(grid, cell) <= NARROW ? 0.5f * fill_of(grid, cell) : 0.0f;
}

typedef struct barrel {
    float length; // along the vehicle, in lengths of the tracks
    float thickness, elevation;
    bool free; // it has air beneath it, as the crown of a dome or a roof has not
} barrel;

static bool has_air_beneath(const gr_body_grid *grid, int column, int row) {
    while (cell_at(grid, column, row) && barrel_at(grid, column, row) > 0.0f) {
        row--;
    }
    return row >= 0 && !cell_at(grid, column, row);
}

// Follows narrow cells back from a muzzle. They must end at something broad, or grow into a small turret.
static barrel follow_barrel(const gr_body_grid *grid, int column, int row, int end, float elevation) {
    float thickest[GR_SILHOUETTE_COLUMNS + 1] = {0.0f}; // so far
    int count = 0;
    int aired = 0;
    uint64_t root = 0;
    for (; count < GR_SILHOUETTE_COLUMNS; count++) {
        int at = (int)floorf((float)row + 0.5f - elevation * (float)count);
        float thickness = barrel_at(grid, column - end * count, at);
        if (thickness == 0.0f) {
            root = cell_at(grid, column - end * count, at);
            break;
        }
        aired += has_air_beneath(grid, column - end * count, at);
        thickest[count + 1] = gr_max(thickest[count], thickness);
    }
    float thickness = thickest[(count + 2) / 3];
    bool rooted = root || thickest[count] >= TAPER * thickest[(count + 1) / 2];
    bool slender = (float)count >= thickness * grid->width * grid->strip;
    bool aerial = elevation > 0.4f && thickness < THINNEST_BOOM;
    return (barrel){rooted && slender && !aerial ? (float)count / grid->length : 0.0f, thickness, elevation,
                    aired >= GR_MIN(count / 3 + 1, FREE_MUZZLE)};
}

static barrel longest_barrel(const gr_body_grid *grid, int end) {
    barrel best = {0};
    for (int column = 0; column < GR_SILHOUETTE_COLUMNS; column++) {
        for (int row = (int)(LOWEST_GUN * grid->height); row < GR_SILHOUETTE_ROWS; row++) {
            if (!grid->cells[column][row] || cell_at(grid, column + end, row) ||
                barrel_at(grid, column, row) == 0.0f) {
                continue;
            }
            for (size_t i = 0; i < GR_COUNT(elevations); i++) {
                barrel each = follow_barrel(grid, column, row, end, elevations[i]);
                best = each.length > best.length ? each : best;
            }
        }
    }
    return best;
}

static bool is_cannon(barrel gun) {
    return gun.length >= CLEAR_GUN && gun.thickness <= SLIM_BARREL && gun.elevation < 0.4f;
}

static bool is_broad(const gr_body_grid *grid, int end, int distance, int row) {
    return fill_of(grid, grid->cells[end > 0 ? MIDDLE + distance : MIDDLE - 1 - distance][row]) >=
           BLADE_WIDTH;
}

// The first column past the tracks where nothing broad is as low as they are. A hull's own nose has none
// before it.
static int find_neck(const gr_body_grid *grid, int end) {
    int distance = (int)(0.5f * grid->length) - 1;
    for (bool broad = true; broad && ++distance < MIDDLE;) {
        broad = false;
        for (int row = 0; (float)row < grid->height && row < GR_SILHOUETTE_ROWS; row++) {
            broad |= is_broad(grid, end, distance, row);
        }
    }
    return distance;
}

// A plate as wide as the vehicle, held out from it and near the ground.
static float blade_at(const gr_body_grid *grid, int end) {
    int neck = find_neck(grid, end);
    int lowest = GR_SILHOUETTE_ROWS;
    int rows = 0;
    for (int row = 0; row < GR_SILHOUETTE_ROWS; row++) {
        bool broad = false;
        for (int distance = neck; distance < MIDDLE; distance++) {
            broad |= is_broad(grid, end, distance, row);
        }
        lowest = broad ? GR_MIN(lowest, row) : lowest;
        rows += broad && row == lowest + rows;
    }
    return gr_fade((float)lowest / grid->height, BLADE_CLEARANCE, 0.6f * BLADE_CLEARANCE) *
           gr_fade((float)rows / grid->height, 0.5f * BLADE_HEIGHT, BLADE_HEIGHT);
}

// How far anything above the tracks reaches past one end of them, in their length.
static float overhang_at(const gr_body_grid *grid, int end) {
    for (int i = MIDDLE - 1; i > 0; i--) {
        for (int row = (int)grid->height; row < GR_SILHOUETTE_ROWS; row++) {
            if (grid->cells[end > 0 ? MIDDLE + i : MIDDLE - 1 - i][row]) {
                return gr_max((float)i / grid->length - 0.5f, 0.0f);
            }
        }
    }
    return 0.0f;
}

// The top of the hull on its middle line, in rows; 0 where there is none. A gun is too narrow to count.
static float deck_at(const gr_body_grid *grid, int column) {
    const uint64_t middle = (uint64_t)0xf << 30;
    for (int row = GR_SILHOUETTE_ROWS - 1; row > 0; row--) {
        if ((grid->cells[column][row] & middle) && span_of(grid, grid->cells[column][row]) >= HULL_WIDTH) {
            return (float)row + 1.0f;
        }
    }
    return 0.0f;
}

// The mean height of the hull over the last stretch of one end, in lengths of the tracks.
static float nose_height(const gr_body_grid *grid, int end) {
    int wanted = (int)(NOSE * grid->length);
    int count = 0;
    float sum = 0.0f;
    for (int i = (int)(0.75f * grid->length); i >= 0 && count < wanted; i--) {
        float deck = deck_at(grid, end > 0 ? MIDDLE + i : MIDDLE - 1 - i);
        sum += deck;
        count += deck > 0.0f;
    }
    return count > 0 ? sum / (float)count / grid->length : 0.0f;
}

gr_body_features gr_find_body_features(const gr_body_grid *grid) {
    barrel ahead = longest_barrel(grid, 1);
    barrel behind = longest_barrel(grid, -1);
    float gun = gr_max(ahead.length, SHORTEST_GUN) - gr_max(behind.length, SHORTEST_GUN);
    barrel longer = gun > 0.0f ? ahead : behind;
    float bulk = longer.free ? gr_fade(longer.thickness, SLIM_BARREL, NARROW) : 1.2f; // it may be a bonnet
    bool armed = is_cannon(ahead) || is_cannon(behind);
    return (gr_body_features){
        .gun = (1.0f - 0.5f * bulk) * gr_signed_fade(gun, 0.0f, CLEAR_LEAD),
        .blade = (armed ? 0.4f : 1.0f) * (blade_at(grid, 1) - blade_at(grid, -1)),
        .overhang = gr_signed_fade(overhang_at(grid, 1) - overhang_at(grid, -1), 0.1f, 0.3f),
        .glacis = gr_signed_fade(nose_height(grid, -1) - nose_height(grid, 1), 0.005f, 0.04f),
        .armed = armed,
    };
}
