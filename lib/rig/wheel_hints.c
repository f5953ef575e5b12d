#include "rig/wheel_hints.h"

#include "base/polygon.h"
#include "base/text.h"
#include "rig/hints.h"

enum { WHEELS_LISTED = 3 };

static const float LARGEST_SUPPORT = 0.4f; // a radius, of the track's height

bool gr_wheel_hint_applies(const gr_wheel_hint *hint, const gr_laid_track *track, uint32_t index,
                           uint32_t count) {
    return gr_side_includes(hint->side, index, count) &&
           (count <= 2 || !hint->at || (hint->at->x >= track->box.min.z && hint->at->x <= track->box.max.z));
}

static float distance_to(const gr_wheel *wheel, gr_vec2 at) {
    return gr_distance2(gr_to_side_view(wheel->center), at);
}

static void change(gr_wheel *wheel, const gr_wheel_hint *hint) {
    if (hint->has_role && hint->role != wheel->role) {
        wheel->role = hint->role;
        wheel->travels = hint->role == GR_WHEEL_ROAD;
    }
    wheel->travels |= hint->travel_up > 0.0f || hint->travel_down > 0.0f;
    wheel->travels = hint->travels == GR_CHOICE_UNSET ? wheel->travels : hint->travels == GR_CHOICE_YES;
    wheel->radius = hint->radius > 0.0f ? hint->radius : wheel->radius;
    wheel->travel_up = hint->travel_up > 0.0f ? hint->travel_up : wheel->travel_up;
    wheel->travel_down = hint->travel_down > 0.0f ? hint->travel_down : wheel->travel_down;
    wheel->swings |= hint->pivot != NULL;
    wheel->pivot = hint->pivot ? *hint->pivot : wheel->pivot;
}

static void change_found(gr_laid_wheel *found, const gr_wheel_hint *hint) {
    change(&found->wheel, hint);
    found->pinned |= hint->travels != GR_CHOICE_UNSET || hint->travel_up > 0.0f || hint->travel_down > 0.0f;
}

static void add_wheel(gr_arena *arena, gr_laid_track *track, const gr_wheel_hint *hint) {
    gr_wheel wheel = {.role = GR_WHEEL_ROAD,
                      .travels = true,
                      .center = gr_v3(gr_aabb_center(track->box).x, hint->at->y, hint->at->x),
                      .width = gr_aabb_size(track->box).x};
    gr_push(arena, &track->wheels, (gr_laid_wheel){.wheel = wheel, .hint = GR_NONE});
    change_found(&track->wheels.items[track->wheels.count - 1], hint);
}

// Changes the wheel whose centre is nearest to the hint's place, if that place is within it.
static bool edit_wheel_at(gr_laid_track *track, const gr_wheel_hint *hint) {
    gr_laid_wheel *nearest = NULL;
    for (uint32_t i = 0; i < track->wheels.count; i++) {
        gr_laid_wheel *each = &track->wheels.items[i];
        float distance = distance_to(&each->wheel, *hint->at);
        if (distance <= each->wheel.radius &&
            (!nearest || distance < distance_to(&nearest->wheel, *hint->at))) {
            nearest = each;
        }
    }
    if (nearest && hint->remove) {
        *nearest = track->wheels.items[--track->wheels.count];
    } else if (nearest) {
        change_found(nearest, hint);
    }
    return nearest != NULL;
}

void gr_edit_found_wheels(gr_wheel_edit *edit, gr_laid_track *track) {
    edit->applied = gr_new(edit->arena, bool, edit->hints->wheels.count);
    for (uint32_t i = 0; i < edit->hints->wheels.count; i++) {
        const gr_wheel_hint *hint = &edit->hints->wheels.items[i];
        edit->applied[i] = true;
        if (!gr_wheel_hint_applies(hint, track, edit->index, edit->count)) {
            continue;
        }
        if (hint->add) {
            add_wheel(edit->arena, track, hint);
        } else if (hint->at) {
            edit->applied[i] = edit_wheel_at(track, hint);
        }
        for (uint32_t k = 0; k < track->wheels.count; k++) {
            if (track->wheels.items[k].hint == (int32_t)i) {
                change_found(&track->wheels.items[k], hint);
            }
        }
    }
}

// The nearest wheel that is farther away than `beyond`, or NULL.
static gr_wheel *nearest_wheel(const gr_track *track, gr_vec2 at, float beyond) {
    gr_wheel *nearest = NULL;
    for (uint32_t i = 0; i < track->wheel_count; i++) {
        float distance = distance_to(&track->wheels[i], at);
        if (distance > beyond && (!nearest || distance < distance_to(nearest, at))) {
            nearest = &track->wheels[i];
        }
    }
    return nearest;
}

static bool report_unmatched(const gr_wheel_edit *edit, const char *name, const gr_track *track,
                             const gr_wheel_hint *hint) {
    gr_text near = {.arena = edit->arena};
    const gr_wheel *wheel = nearest_wheel(track, *hint->at, -1.0f);
    for (int i = 0; i < WHEELS_LISTED && wheel; i++) {
        gr_text_format(&near, "%s%s at [%s, %s]", i > 0 ? ", " : "", gr_wheel_role_words[wheel->role],
                       gr_round_length(edit->arena, wheel->center.z, track->size.x),
                       gr_round_length(edit->arena, wheel->center.y, track->size.x));
        wheel = nearest_wheel(track, *hint->at, distance_to(wheel, *hint->at));
    }
    return gr_report_error(edit->diagnostics, hint->location,
                           "%s has no wheel at [%g, %g]; the nearest are %s", name, (double)hint->at->x,
                           (double)hint->at->y, gr_text_string(&near));
}

// Whether a place lies just inside the chain, where a support would.
static bool suits_a_support(const gr_track *track, gr_vec2 at) {
    float depth = FLT_MAX;
    bool inside = false;
    for (uint32_t i = 0; i < track->point_count; i++) {
        gr_vec2 a = track->points[i].position;
        gr_vec2 b = track->points[(i + 1) % track->point_count].position;
        depth = gr_min(depth, gr_distance_to_segment(at, a, b));
        inside ^= (a.x < at.x) != (b.x < at.x) && gr_lerp(a.y, b.y, (at.x - a.x) / (b.x - a.x)) < at.y;
    }
    return inside && depth <= LARGEST_SUPPORT * track->size.y;
}

bool gr_edit_cut_wheels(const gr_wheel_edit *edit, const gr_laid_track *laid, gr_cut_track *cut) {
    gr_track *track = &cut->track;
    for (uint32_t i = 0; i < laid->wheels.count; i++) {
        if (laid->wheels.items[i].pinned) {
            track->wheels[cut->wheel_places[i]].travels = laid->wheels.items[i].wheel.travels;
        }
    }
    bool ok = true;
    for (uint32_t i = 0; i < edit->hints->wheels.count; i++) {
        const gr_wheel_hint *hint = &edit->hints->wheels.items[i];
        if (edit->applied[i]) {
            continue;
        }
        gr_wheel *wheel = nearest_wheel(track, *hint->at, -1.0f);
        bool unmatched = !wheel || distance_to(wheel, *hint->at) > wheel->radius;
        bool stale = gr_is_place_of_old_chain(edit->hints, laid->box, *hint->at) ||
                     (gr_places_may_be_stale(edit->hints) && suits_a_support(track, *hint->at));
        if (unmatched && stale) {
            gr_report_warning(edit->diagnostics, hint->location,
                              "%s has no wheel at [%g, %g] and needs no support there, so this is left out; "
                              "delete it, or give a place that grouser rig prints",
                              laid->name, (double)hint->at->x, (double)hint->at->y);
        } else if (unmatched) {
            ok = report_unmatched(edit, laid->name, track, hint);
        } else if (hint->remove || hint->radius > 0.0f) {
            ok = gr_report_error(
                edit->diagnostics, hint->location,
                "this wheel of %s is a support that the chain needs, so it keeps its place and "
                "size; to replace it, write a wheel with 'add: true'",
                laid->name);
        } else {
            change(wheel, hint);
        }
    }
    return ok;
}

static bool is_tyre_of(const gr_wheel_hint *hint, uint32_t index, const gr_laid_tyre *laid) {
    const gr_tyre *tyre = &laid->tyre;
    float side = hint->side == GR_SIDE_LEFT ? -1.0f : hint->side == GR_SIDE_RIGHT ? 1.0f : 0.0f;
    return side * tyre->center.x >= -0.5f * tyre->width &&
           (hint->at ? gr_distance2(gr_to_side_view(tyre->center), *hint->at) <= tyre->radius
                     : laid->hint == (int32_t)index);
}

static void change_tyre(gr_tyre *tyre, const gr_wheel_hint *hint) {
    tyre->steers = hint->steers == GR_CHOICE_UNSET ? tyre->steers : hint->steers == GR_CHOICE_YES;
    tyre->radius = hint->radius > 0.0f ? hint->radius : tyre->radius;
    tyre->travel_up = hint->travel_up > 0.0f ? hint->travel_up : tyre->travel_up;
    tyre->travel_down = hint->travel_down > 0.0f ? hint->travel_down : tyre->travel_down;
}

static bool report_no_tyre(gr_arena *arena, const gr_rig_layout *layout, const gr_wheel_hint *hint,
                           gr_diagnostics *diagnostics) {
    gr_text places = {.arena = arena};
    for (uint32_t i = 0; i < layout->tyres.count; i++) {
        const gr_tyre *tyre = &layout->tyres.items[i].tyre;
        gr_text_format(&places, "%s[%s, %s]", i > 0 ? ", " : "the tyres are at ",
                       gr_round_length(arena, tyre->center.z, 10.0f * tyre->radius),
                       gr_round_length(arena, tyre->center.y, 10.0f * tyre->radius));
    }
    return gr_report_error(diagnostics, hint->location, "this finds no tyre; %s",
                           places.size ? places.data
                                       : "none was found, so pick one by node, material or region");
}

bool gr_edit_tyres(gr_arena *arena, gr_wheel_hints hints, gr_rig_layout *layout,
                   gr_diagnostics *diagnostics) {
    bool ok = true;
    for (uint32_t h = 0; h < hints.count; h++) {
        const gr_wheel_hint *hint = &hints.items[h];
        bool found = false;
        uint32_t kept = 0;
        for (uint32_t i = 0; i < layout->tyres.count; i++) {
            gr_laid_tyre *tyre = &layout->tyres.items[i];
            bool meant = is_tyre_of(hint, h, tyre);
            if (meant) {
                change_tyre(&tyre->tyre, hint);
            }
            found |= meant;
            layout->tyres.items[kept] = *tyre;
            kept += !(meant && hint->remove);
        }
        layout->tyres.count = kept;
        ok = (found || report_no_tyre(arena, layout, hint, diagnostics)) && ok;
    }
    return ok && (layout->tyres.count <= GR_MOST_TYRES_FOUND ||
                  gr_report_error(diagnostics, hints.items[0].location,
                                  "this makes %u tyres, and a vehicle may have %d; pick fewer",
                                  layout->tyres.count, GR_MOST_TYRES_FOUND));
}
