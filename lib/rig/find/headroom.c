// A wheel that reaches the top run lifts it. The belt may then sink into a fender unseen, but must not come
// out on top, so the wheel gets no more travel than the body above it is high.
#include "rig/find/layout.h"

#include "asset/rules.h"

enum { COLUMNS = 96, LINES = 3 };

// Of the default travel: the least that leaves a suspension, and the gap that is kept.
static const float LEAST_TRAVEL = 0.3f;
static const float MARGIN = 0.1f;

// The top of the body on a grid over the track's lane, in rig space; -FLT_MAX where there is none.
typedef struct roof {
    gr_aabb lane;
    float heights[COLUMNS][LINES];
} roof;

static float column_z(const roof *over, int column) {
    return gr_lerp(over->lane.min.z, over->lane.max.z, ((float)column + 0.5f) / COLUMNS);
}

// Where the triangle crosses each line of the grid, it is a segment in the side view.
static void raise_roof(roof *over, const gr_vec3 at[3]) {
    for (int line = 0; line < LINES; line++) {
        float x = gr_lerp(over->lane.min.x, over->lane.max.x, ((float)line + 0.5f) / LINES);
        gr_vec3 ends[3];
        int count = 0;
        for (int i = 0; i < 3; i++) {
            gr_vec3 a = at[i];
            gr_vec3 b = at[(i + 1) % 3];
            if ((a.x < x) != (b.x < x)) {
                ends[count++] = gr_lerp3(a, b, (x - a.x) / (b.x - a.x));
            }
        }
        if (count < 2) {
            continue;
        }
        int first =
            (int)(gr_fade(gr_min(ends[0].z, ends[1].z), over->lane.min.z, over->lane.max.z) * COLUMNS + 0.5f);
        int end =
            (int)(gr_fade(gr_max(ends[0].z, ends[1].z), over->lane.min.z, over->lane.max.z) * COLUMNS + 0.5f);
        for (int column = first; column < end; column++) {
            float y = gr_lerp(ends[0].y, ends[1].y, gr_fade(column_z(over, column), ends[0].z, ends[1].z));
            over->heights[column][line] = gr_max(over->heights[column][line], y);
        }
    }
}

static void survey_roof(const gr_rig_layout *layout, const gr_laid_track *track, roof *over) {
    const gr_side_view *view = layout->view;
    over->lane = track->box;
    for (int i = 0; i < COLUMNS * LINES; i++) {
        over->heights[i / LINES][i % LINES] = -FLT_MAX;
    }
    for (uint32_t i = 0; i < view->pieces->count; i++) {
        const gr_piece *piece = &view->pieces->items[i];
        bool above = !layout->taken[i] && gr_shared_width(view->boxes[i], track->loop->box) > 0.0f;
        for (uint32_t t = 0; above && t < piece->triangle_count; t++) {
            gr_vec3 at[3];
            gr_view_triangle(view, piece->first_triangle + t, at);
            raise_roof(over, (gr_vec3[]){gr_in_rig(layout, at[0]), gr_in_rig(layout, at[1]),
                                         gr_in_rig(layout, at[2])});
        }
    }
}

// How high the chain is at rest.
static float top_of_chain(const gr_track *track, float z) {
    float top = -FLT_MAX;
    for (uint32_t i = 0; i < track->point_count; i++) {
        gr_vec2 a = track->points[i].position;
        gr_vec2 b = track->points[(i + 1) % track->point_count].position;
        top = (a.x < z) != (b.x < z) ? gr_max(top, gr_lerp(a.y, b.y, gr_fade(z, a.x, b.x))) : top;
    }
    return top;
}

static bool holds_top_run(const gr_track *track, const gr_wheel *wheel) {
    bool holds = false;
    for (const gr_chain_point *point = track->points; point < track->points + track->point_count; point++) {
        holds |= point->wheel == wheel - track->wheels &&
                 point->position.y > wheel->center.y + 0.5f * wheel->chain_radius;
    }
    return holds;
}

// How far a wheel can rise before the belt on it shows through a roof that hides the belt at rest.
static float headroom_of(const roof *over, const gr_track *track, const gr_wheel *wheel) {
    float reach = wheel->chain_radius + track->outer;
    bool holds = holds_top_run(track, wheel);
    float least = FLT_MAX;
    for (int column = 0; column < COLUMNS; column++) {
        float z = column_z(over, column);
        if (fabsf(z - wheel->center.z) >= reach) {
            continue;
        }
        float resting = top_of_chain(track, z) + track->outer;
        float belt = holds ? resting : gr_min(wheel->center.y + reach, resting);
        for (int line = 0; line < LINES; line++) {
            float height = over->heights[column][line];
            least = resting > 0.0f && height > resting ? gr_min(least, height - belt) : least;
        }
    }
    return least;
}

void gr_keep_under_fenders(const gr_rig_layout *layout, gr_rig *rig) {
    float usual = gr_rig_default_travel(rig);
    for (uint32_t i = 0; i < rig->track_count; i++) {
        const gr_track *track = &rig->tracks[i];
        roof over;
        survey_roof(layout, &layout->tracks[i], &over);
        for (gr_wheel *wheel = track->wheels; wheel < track->wheels + track->wheel_count; wheel++) {
            float room = headroom_of(&over, track, wheel) - MARGIN * usual;
            if (wheel->travels && wheel->travel_up == 0.0f && room < usual) {
                wheel->travel_up = gr_max(room, LEAST_TRAVEL * usual);
            }
        }
    }
}
