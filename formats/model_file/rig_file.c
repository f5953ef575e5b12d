// Each commented line stands alone: the keys above it are live, and an empty key means nothing. So
// uncommenting any one line gives a valid file that overrules just that value.
#include "formats/model_file/model_file.h"

#include "asset/chain.h"
#include "asset/rules.h"
#include "formats/yaml/emit.h"
#include "rig/hints.h"
#include "rig/reorient.h"

static const float ON_AXIS = 0.999999f; // a cosine
static const float SAME_PLACE = 0.25f;  // of a wheel's radius

typedef struct writer {
    gr_text *text;
    const gr_rig *rig;
    const gr_rig_hints *given; // a list that the extended file has must not be emptied here
    const gr_rig_findings *findings;
} writer;

const char *gr_forward_text(gr_arena *arena, gr_vec3 forward) {
    if (gr_dot(forward, gr_nearest_axis(forward)) >= ON_AXIS) {
        return gr_axis_name(forward);
    }
    return gr_arena_format(arena, "[%.5f, 0, %.5f]", (double)forward.x, (double)forward.z);
}

static const char seal_words[] = "# grouser rig replaces this file only while it is unedited: ";

bool gr_rig_file_was_written(const char *text) { return strstr(text, seal_words) != NULL; }

// The last line, by which a file that nobody has edited is known.
static const char *seal_of(gr_arena *arena, const void *text, size_t size) {
    return gr_arena_format(arena, "%s%08x\n", seal_words,
                           (unsigned)(gr_digest_of(text, size).low & 0xffffffffu));
}

bool gr_rig_file_is_untouched(gr_arena *arena, gr_bytes bytes) {
    size_t seal = strlen(seal_of(arena, "", 0));
    return bytes.size >= seal &&
           memcmp(bytes.data + bytes.size - seal, seal_of(arena, bytes.data, bytes.size - seal), seal) == 0;
}

static const char *length_text(const writer *w, float value) {
    return gr_round_length(w->text->arena, value, 0.2f * w->rig->tracks[0].size.x);
}

static bool sides_match(const gr_rig *rig) {
    const gr_track *left = &rig->tracks[0];
    const gr_track *right = &rig->tracks[rig->track_count - 1];
    bool same = rig->track_count <= 2 && left->wheel_count == right->wheel_count &&
                left->span_count == right->span_count;
    for (uint32_t i = 0; same && i < left->wheel_count; i++) {
        const gr_wheel *a = &left->wheels[i];
        const gr_wheel *b = &right->wheels[i];
        same =
            a->role == b->role && a->travels == b->travels &&
            gr_length2(gr_v2(a->center.z - b->center.z, a->center.y - b->center.y)) <= SAME_PLACE * a->radius;
    }
    return same;
}

// Places are written as the file that this one extends has them.
static const char *place_text(const writer *w, gr_vec2 place) {
    return gr_arena_format(w->text->arena, "[%s, %s]",
                           length_text(w, w->findings->places_reversed ? -place.x : place.x),
                           length_text(w, place.y));
}

static const char *side_text(const writer *w, bool left) {
    return left != w->findings->places_reversed ? "side: left, " : "side: right, ";
}

static void write_wheel(const writer *w, const gr_wheel *wheel, const char *side) {
    const char *pivot =
        wheel->swings ? gr_arena_format(w->text->arena, ", and an arm from %s", place_text(w, wheel->pivot))
                      : "";
    gr_text_format(w->text, "    # - {at: %s, %srole: %s, travels: %s}  # %s %s%s\n",
                   place_text(w, gr_to_side_view(wheel->center)), side, gr_wheel_role_words[wheel->role],
                   wheel->travels ? "true" : "false", wheel->modelled ? "radius" : "a support of radius",
                   length_text(w, wheel->radius), pivot);
}

static void write_tyres(const writer *w) {
    gr_text_add(w->text, "  tyres:\n");
    for (uint32_t i = 0; i < w->rig->tyre_count; i++) {
        const gr_tyre *tyre = &w->rig->tyres[i];
        gr_text_format(w->text, "    # - {at: %s, %ssteers: %s}  # radius %s\n",
                       place_text(w, gr_to_side_view(tyre->center)), side_text(w, tyre->center.x < 0.0f),
                       tyre->steers ? "true" : "false", length_text(w, tyre->radius));
    }
}

static void write_span(const writer *w, const gr_track *track, const gr_span *span, const char *side) {
    gr_vec2 middle = track->points[(span->first_point + span->point_count / 2) % track->point_count].position;
    const char *sag =
        span->sag < 0.0f ? "" : gr_arena_format(w->text->arena, "sag: %.3g, ", (double)span->sag);
    gr_text_format(w->text, "    # - {at: %s, %s%sdrape: true}\n", place_text(w, middle), side, sag);
}

static const char *side_key(const writer *w, uint32_t index) {
    return sides_match(w->rig) ? ""
                               : side_text(w, gr_side_includes(GR_SIDE_LEFT, index, w->rig->track_count));
}

static void write_lists(const writer *w) {
    uint32_t tracks = sides_match(w->rig) ? 1 : w->rig->track_count;
    if (w->given->wheels.count == 0) {
        gr_text_add(w->text,
                    "  wheels:  # at: metres behind the middle of the tracks, and above the ground\n");
        for (uint32_t i = 0; i < tracks; i++) {
            for (uint32_t k = 0; k < w->rig->tracks[i].wheel_count; k++) {
                write_wheel(w, &w->rig->tracks[i].wheels[k], side_key(w, i));
            }
        }
    }
    if (w->given->tyres.count == 0 && w->rig->tyre_count > 0) {
        write_tyres(w);
    }
    if (w->given->spans.count == 0 && w->rig->track_count <= 2) {
        gr_text_add(w->text,
                    "  spans:  # the free runs along the top; each also takes sag, strength and speed\n");
        for (uint32_t i = 0; i < tracks; i++) {
            for (uint32_t k = 0; k < w->rig->tracks[i].span_count; k++) {
                if (w->rig->tracks[i].spans[k].drape) {
                    write_span(w, &w->rig->tracks[i], &w->rig->tracks[i].spans[k], side_key(w, i));
                }
            }
        }
    }
}

static void write_counts(const writer *w) {
    const gr_track *first = &w->rig->tracks[0];
    bool same_wheels = true;
    bool same_links = true;
    for (uint32_t i = 1; i < w->rig->track_count; i++) {
        same_wheels &= gr_modelled_wheels(&w->rig->tracks[i]) == gr_modelled_wheels(first);
        same_links &= w->rig->tracks[i].link_count == first->link_count;
    }
    gr_text_format(w->text, "  # links: %u  # %spitch %s, %s\n", first->link_count,
                   same_links ? "" : "the first track's; ", length_text(w, first->pitch),
                   gr_pitch_source_phrases[first->pitch_source]);
    gr_text_format(w->text, "  # bends: %s  # true for a rubber belt, false for steel shoes\n",
                   first->bends ? "true" : "false");
    gr_text_format(w->text, "  # rigid: %s  # true if no wheel is on a spring, as on an excavator\n",
                   w->findings->rigid ? "true" : "false");
    write_lists(w);
    if (w->given->expect.tracks.given || w->given->expect.wheels.given || w->given->expect.links.given) {
        return;
    }
    gr_text_format(w->text, "  expect:  # fails the build if a re-export changes a count\n    # tracks: %u\n",
                   w->rig->track_count);
    if (same_wheels) {
        gr_text_format(w->text, "    # wheels: %u\n", gr_modelled_wheels(first));
    }
    if (same_links) {
        gr_text_format(w->text, "    # links: %u\n", first->link_count);
    }
}

static const char *point_text(const writer *w, gr_vec3 point) {
    return gr_arena_format(w->text->arena, "[%s, %s, %s]", length_text(w, point.x), length_text(w, point.y),
                           length_text(w, point.z));
}

static const char *direction_text(gr_arena *arena, gr_vec3 axis) {
    return gr_dot(axis, gr_nearest_axis(axis)) >= ON_AXIS
               ? gr_axis_name(axis)
               : gr_arena_format(arena, "[%.5f, %.5f, %.5f]", (double)axis.x, (double)axis.y, (double)axis.z);
}

static void write_joints(const writer *w) {
    gr_text_add(w->text, "joints:  # select: auto is what was found; any selection can take its place\n");
    for (uint32_t i = 0; i < w->findings->joints.count; i++) {
        const gr_joint *joint = &w->findings->joints.items[i];
        const char *range =
            gr_joint_is_unlimited(joint)
                ? ""
                : gr_arena_format(w->text->arena, ", min: %.3g, max: %.3g", (double)(joint->min / GR_DEGREE),
                                  (double)(joint->max / GR_DEGREE));
        gr_text_format(w->text, "  # %s: {select: auto, pivot: %s, axis: %s%s}\n", joint->name,
                       point_text(w, joint->pivot), direction_text(w->text->arena, joint->axis), range);
    }
}

void gr_write_rig_file(gr_text *text, const char *source, const gr_model_settings *settings,
                       const gr_rig *rig, const gr_rig_findings *findings) {
    bool extends = gr_is_yaml_path(source);
    gr_text_add(
        text,
        "# What grouser found is commented out. Uncomment a line to overrule it; see grouser-rig(5).\n");
    gr_text_add(text, extends ? "extends: " : "source: ");
    gr_text_add(text, gr_yaml_quoted(text->arena, source));
    gr_text_add(text, "\n");
    if (!extends && settings->scale != 1.0f) {
        gr_text_format(text, "scale: %.7g\n", (double)settings->scale);
    }
    if (settings->up == GR_AXIS_UNSET) {
        gr_text_format(text, "# up: %s  # %s\n", gr_axis_name(findings->up), findings->up_reason);
    } else if (!extends) {
        static const char *const axes[] = {"", "x", "y", "z", "-x", "-y", "-z"};
        gr_text_format(text, "up: %s\n", axes[settings->up]);
    }
    gr_text_format(text, "# align: %s  # true turns it to face -z, on the ground at the origin\n",
                   settings->align ? "true" : "false");
    gr_text_format(text, "vehicle:\n  # forward: %s  # %s\n", gr_forward_text(text->arena, findings->forward),
                   findings->forward_reason);
    gr_text_format(text, "  places_from: %s  # the front that the places below are measured from\n",
                   gr_forward_text(text->arena, findings->places_reversed ? gr_neg(findings->forward)
                                                                          : findings->forward));
    writer w = {text, rig, settings->vehicle, findings};
    write_counts(&w);
    if (findings->joints.count > 0 && settings->joints.count == 0 && !settings->no_turret &&
        !settings->no_gun) {
        write_joints(&w);
    }
    gr_text_add(text, seal_of(text->arena, text->data, text->size));
}
