// One link stands for a whole belt, so paint that the source has only in places is lost: a fender that is
// flush with the tread, or stripes round its ends. That matters where it is in plain sight.
#include "check/inspect/inspector.h"

// Of the way from black to white: more than wear or baked shadow would make.
static const float PLAIN_CONTRAST = 0.25f;

// Shares of the loop: the least that is worth a word, and the least that is taken for a fender.
static const float SHORTEST_LOSS = 0.02f;
static const float SHORTEST_FENDER = 0.1f;

enum { STATION_STRIDE = 4, MOST_COLORS = 64 };

typedef struct palette {
    gr_vec3 colors[MOST_COLORS];
    uint32_t count;
} palette;

static bool has_color(const palette *of, gr_vec3 color, float slack) {
    for (uint32_t i = 0; i < of->count; i++) {
        if (gr_color_difference(of->colors[i], color) < slack) {
            return true;
        }
    }
    return false;
}

static palette palette_of(const gr_tread *tread, gr_paint_source paint) {
    palette found = {0};
    for (uint32_t i = 0; i < GR_TREAD_LINES * GR_STATIONS && found.count < MOST_COLORS; i++) {
        gr_spot spot = tread->spots[i % GR_TREAD_LINES][i / GR_TREAD_LINES];
        if (spot.mesh) {
            found.colors[found.count] = gr_spot_color(spot, paint);
            found.count += !has_color(&found, found.colors[found.count], 0.25f * PLAIN_CONTRAST);
        }
    }
    return found;
}

// Whether a mesh has a picture that is missing, and that no link uses.
static bool has_other_picture(const gr_inspector *inspector, const gr_mesh *mesh) {
    gr_paint_source paints = inspector->comparison->paint;
    gr_paint paint = paints.read ? paints.read(paints.user, mesh->material) : (gr_paint){0};
    const gr_model *model = inspector->rigged.model;
    bool other = paint.textured && !paint.pixels;
    for (uint32_t i = 0; other && i < model->lods->part_count; i++) {
        const gr_part *part = &model->lods->parts[i];
        other = part->role != GR_PART_LINK || model->meshes[part->mesh].material != mesh->material;
    }
    return other;
}

// The ground run is never in plain sight.
static gr_viewpoint facing(gr_vec2 along) {
    if (fabsf(along.y) > 0.4f) {
        return along.y > 0.0f ? GR_FROM_BEHIND : GR_FROM_FRONT;
    }
    return along.x < 0.0f ? GR_FROM_ABOVE : GR_FROM_BELOW;
}

void gr_find_lost_paint(const gr_inspector *inspector, const gr_seen_track *seen) {
    gr_paint_source paint = inspector->comparison->paint;
    palette kept = palette_of(seen->rigged, paint);
    float lost = 0.0f;
    float on_top = 0.0f;
    gr_vec3 place = gr_splat(0.0f);
    for (uint32_t i = 0; kept.count > 0 && i < GR_TREAD_LINES * GR_STATIONS / STATION_STRIDE; i++) {
        uint32_t station = i / GR_TREAD_LINES * STATION_STRIDE;
        gr_spot spot = seen->source->spots[i % GR_TREAD_LINES][station];
        gr_vec3 point =
            gr_from_side_view(seen->chain->points[station], seen->source->lines[i % GR_TREAD_LINES]);
        const gr_picture *view = &inspector->rigged_views[facing(seen->chain->along[station])];
        if (spot.mesh && view->from != GR_FROM_BELOW &&
            gr_shows_role(&inspector->rigged, view, gr_pixel_at(view, point), GR_PART_LINK) &&
            (!has_color(&kept, gr_spot_color(spot, paint), PLAIN_CONTRAST) ||
             has_other_picture(inspector, spot.mesh))) {
            float share = (float)STATION_STRIDE / (GR_TREAD_LINES * GR_STATIONS);
            lost += share;
            on_top += view->from == GR_FROM_ABOVE ? share : 0.0f;
            place = point;
        }
    }
    if (lost > SHORTEST_LOSS) {
        gr_flaw flaw = {.where = seen->name,
                        .value = 100.0f * lost,
                        .position = place,
                        .radius = 0.5f * seen->track->size.y};
        gr_note_flaw(inspector->notebook, GR_CHECK_LIKENESS, flaw,
                     "%s has lost paint that its links lack, as at %s; %s", seen->name,
                     gr_name_place(inspector->notebook, place),
                     on_top > SHORTEST_FENDER ? "if its top is a fender, model that apart from it"
                                              : "paint the tread alike all round");
    }
}
