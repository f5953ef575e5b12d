// The checks of a rig that need no run.
#include "check/judge.h"

#include "asset/chain.h"
#include "base/polygon.h"

typedef struct rest_findings {
    gr_finding closure, unevenness, to_source, from_source, seam, uv_seam, protrusion, leftovers;
    bool crossed; // the chain at fault in `closure` crosses itself or runs the wrong way
} rest_findings;

static bool edges_cross(gr_vec2 a, gr_vec2 b, gr_vec2 c, gr_vec2 d) {
    gr_vec2 ab = gr_sub2(b, a);
    gr_vec2 cd = gr_sub2(d, c);
    if (gr_max(a.x, b.x) < gr_min(c.x, d.x) || gr_max(c.x, d.x) < gr_min(a.x, b.x) ||
        gr_max(a.y, b.y) < gr_min(c.y, d.y) || gr_max(c.y, d.y) < gr_min(a.y, b.y)) {
        return false; // rounding could make two edges in one line seem to cross
    }
    return gr_cross2(ab, gr_sub2(c, a)) * gr_cross2(ab, gr_sub2(d, a)) < 0.0f &&
           gr_cross2(cd, gr_sub2(a, c)) * gr_cross2(cd, gr_sub2(b, c)) < 0.0f;
}

static bool is_simple_loop(const gr_vec2 *points, uint32_t count) {
    float area = 0.0f;
    for (uint32_t i = 0; i < count; i++) {
        gr_vec2 next = points[(i + 1) % count];
        area += gr_cross2(points[i], next);
        for (uint32_t k = i + 2; k < count; k++) {
            if (edges_cross(points[i], next, points[k], points[(k + 1) % count])) {
                return false;
            }
        }
    }
    return area > 0.0f;
}

// A rigid link spans a chord, which a tight bend makes shorter than the link.
static float unevenness(const gr_judge *judge, const gr_track *track) {
    uint32_t count = gr_chain_sample_count(track);
    gr_vec2 *samples = gr_new(judge->scratch, gr_vec2, count);
    gr_sample_rest_chain(track, samples);
    float worst = 0.0f;
    for (uint32_t link = 0; link < track->link_count; link++) {
        float span = 0.0f;
        for (uint32_t i = link * track->segments; i < (link + 1) * track->segments; i++) {
            span += gr_distance2(samples[i], samples[(i + 1) % count]);
        }
        worst = gr_max(worst, fabsf(span / (gr_link_length(track, link) * track->pitch) - 1.0f));
    }
    return worst;
}

static bool looks_like_its_source(const gr_model *model) {
    bool alike = model->inspected;
    for (uint32_t i = 0; i < model->flaw_count; i++) {
        const gr_flaw *flaw = &model->flaws[i];
        alike = alike && !(strcmp(flaw->check, gr_check_kinds[GR_CHECK_LIKENESS].name) == 0 &&
                           gr_is_fault(model, flaw));
    }
    return alike;
}

// From a point to the loop, less its top run.
static float depth_below_top(const gr_vec2 *points, uint32_t count, gr_vec2 point) {
    float least = FLT_MAX;
    for (uint32_t i = 0; i < count; i++) {
        gr_vec2 next = points[(i + 1) % count];
        if (points[i].x - next.x < fabsf(next.y - points[i].y)) {
            least = gr_min(least, gr_distance_to_segment(point, points[i], next));
        }
    }
    return least;
}

// Artists let wheels stand through a top run that the hull hides, and through a solid, whose ends may be
// drums.
static void measure_wheels(const gr_model *model, const gr_track *track, uint32_t index,
                           const gr_vec2 *points, gr_finding *worst) {
    bool alike = looks_like_its_source(model);
    for (uint32_t i = 0; i < track->wheel_count; i++) {
        const gr_wheel *wheel = &track->wheels[i];
        float depth = gr_depth_in_loop(points, track->point_count, gr_to_side_view(wheel->center));
        if (track->kind == GR_TRACK_SOLID && depth > -0.5f * wheel->radius) {
            continue;
        }
        depth = alike && depth > 0.0f
                    ? depth_below_top(points, track->point_count, gr_to_side_view(wheel->center))
                    : depth;
        float protrusion = gr_max(wheel->radius - track->outer - depth, 0.0f);
        gr_finding finding = gr_found_on(100.0f * protrusion / track->size.y, index, (int32_t)i);
        // A rim through the belt is the artist's doing; a wheel outside the loop is a wrong rig.
        finding.excused = depth > 0.0f;
        if (!finding.excused || worst->excused) {
            bool none_excused = worst->excused && !finding.excused;
            *worst = none_excused ? finding : *worst;
            gr_keep_worst(worst, finding);
        }
    }
}

static void measure_track(const gr_judge *judge, uint32_t index, rest_findings *found) {
    const gr_track *track = &judge->model->rig->tracks[index];
    gr_vec2 *points = gr_new(judge->scratch, gr_vec2, track->point_count);
    for (uint32_t i = 0; i < track->point_count; i++) {
        points[i] = track->points[i].position;
    }
    float gap = gr_loop_length(points, track->point_count) / track->pitch - (float)track->link_count;
    bool simple = is_simple_loop(points, track->point_count);
    found->crossed = found->crossed || !simple;
    gr_keep_worst(&found->closure, gr_found_on(simple ? 100.0f * fabsf(gap) : INFINITY, index, GR_NONE));
    gr_keep_worst(&found->unevenness, gr_found_on(100.0f * unevenness(judge, track), index, GR_NONE));
    measure_wheels(judge->model, track, index, points, &found->protrusion);

    const gr_track_quality *quality = &track->quality;
    float percent = 100.0f / track->size.x;
    gr_keep_worst(&found->to_source, gr_found_on(quality->to_source * percent, index, GR_NONE));
    gr_keep_worst(&found->from_source, gr_found_on(quality->from_source * percent, index, GR_NONE));
    gr_keep_worst(&found->seam, gr_found_on(quality->seam * percent, index, GR_NONE));
    gr_keep_worst(&found->uv_seam, gr_found_on(quality->uv_seam, index, GR_NONE));
    gr_keep_worst(&found->leftovers, gr_found_on((float)quality->leftovers, index, GR_NONE));
}

static void judge_source_distance(const gr_judge *judge, const rest_findings *found) {
    if (!gr_was_compared_with_source(judge->model->rig->tracks)) {
        gr_skip_checks(judge, GR_CHECK_SOURCE_DISTANCE, GR_CHECK_SOURCE_DISTANCE + 1,
                       "a link model is not compared with the source");
        return;
    }
    gr_finding worst = found->from_source;
    const char *problem =
        "leaves out part of the source track; pick the track's pieces or set its links in a rig file";
    if (found->to_source.value > worst.value && worst.value <= gr_limit(judge, GR_CHECK_SOURCE_DISTANCE)) {
        worst = found->to_source;
        worst.excused = true;
        problem = "has links where the source has a gap or another shape; compare them with grouser export";
    }
    const gr_track *track = &judge->model->rig->tracks[GR_MAX(worst.track, 0)];
    if (track->kind == GR_TRACK_SOLID) {
        worst.excused = true;
        problem = "is a solid block whose outline no belt can follow closely; model it as a belt to choose "
                  "how it looks";
    } else if (!worst.excused && looks_like_its_source(judge->model)) {
        worst.excused = true;
        problem = "differs from the source in its details; compare them with grouser rig --preview";
    }
    gr_judge_finding(judge, GR_CHECK_SOURCE_DISTANCE, worst, "%s %s", gr_name_gear(judge, worst), problem);
}

// A pack that was not inspected has only its tracks' own counts.
static void judge_leftovers(const gr_judge *judge, gr_finding counted) {
    if (judge->model->inspected) {
        gr_judge_inspected(judge, GR_CHECK_LEFTOVERS);
        return;
    }
    const gr_rig *rig = judge->model->rig;
    gr_vec3 place =
        gr_transform_point(rig->frame, rig->tracks[GR_MAX(counted.track, 0)].quality.leftover_position);
    counted.excused = true;
    gr_judge_finding(
        judge, GR_CHECK_LEFTOVERS, counted,
        "a piece at %s stays frozen in the path of %s; delete it, or add it to the track in a rig file",
        gr_name_point(judge->scratch, place), gr_name_gear(judge, counted));
}

static float difference(float a, float b) { return 100.0f * fabsf(a - b) / gr_max(gr_max(a, b), FLT_MIN); }

static float modelled_wheels(const gr_track *track) {
    float count = 0.0f;
    for (uint32_t i = 0; i < track->wheel_count; i++) {
        count += track->wheels[i].modelled ? 1.0f : 0.0f;
    }
    return count;
}

static float middle_of(const gr_track *track) {
    gr_vec2 ends = gr_v2(FLT_MAX, -FLT_MAX);
    for (uint32_t i = 0; i < track->point_count; i++) {
        ends =
            gr_v2(gr_min(ends.x, track->points[i].position.x), gr_max(ends.y, track->points[i].position.x));
    }
    return 0.5f * (ends.x + ends.y);
}

// The track that is nearest to its mirror image.
static const gr_track *twin_of(const gr_rig *rig, const gr_track *track) {
    const gr_track *twin = track;
    float least = FLT_MAX;
    for (const gr_track *other = rig->tracks; other < rig->tracks + rig->track_count; other++) {
        float distance = fabsf(other->x + track->x) + fabsf(middle_of(other) - middle_of(track));
        twin = distance < least ? other : twin;
        least = gr_min(least, distance);
    }
    return twin;
}

static void check_symmetry(const gr_judge *judge) {
    static const char *const names[] = {"length", "height", "width", "number of wheels", "number of links"};
    const gr_rig *rig = judge->model->rig;
    gr_finding worst = gr_found(0.0f);
    for (uint32_t i = 0; i < rig->track_count / 2; i++) {
        const gr_track *a = &rig->tracks[i];
        const gr_track *b = rig->track_count == 2 ? a + 1 : twin_of(rig, a);
        const float pairs[][2] = {{a->size.x, b->size.x},
                                  {a->size.y, b->size.y},
                                  {a->size.z, b->size.z},
                                  {modelled_wheels(a), modelled_wheels(b)},
                                  {(float)a->link_count, (float)b->link_count}};
        for (size_t k = 0; k < GR_COUNT(pairs); k++) {
            gr_finding finding = gr_found(difference(pairs[k][0], pairs[k][1]));
            finding.part = gr_arena_format(judge->scratch, "%s: %.4g against %.4g", names[k],
                                           (double)pairs[k][0], (double)pairs[k][1]);
            gr_keep_worst(&worst, finding);
        }
    }
    worst.excused = true;
    gr_judge_finding(
        judge, GR_CHECK_SYMMETRY, worst,
        "left and right differ in %s; mirror one side, or compare them with grouser rig --preview",
        worst.part);
}

void gr_check_rig_at_rest(const gr_judge *judge) {
    const gr_rig *rig = judge->model->rig;
    gr_finding none = gr_found(0.0f);
    rest_findings found = {none, none, none, none, none, none, none, none, false};
    found.protrusion.excused = true;
    for (uint32_t i = 0; i < rig->track_count; i++) {
        measure_track(judge, i, &found);
    }

    gr_judge_finding(judge, GR_CHECK_CLOSED_CHAIN, found.closure, "%s's %s",
                     gr_name_gear(judge, found.closure),
                     found.crossed ? "chain crosses itself; put back the points that the rig file moves"
                                   : "links do not close its loop; rig the model again");
    gr_judge_finding(judge, GR_CHECK_EVEN_LINKS, found.unevenness,
                     "%s's links are too long for its bends; give it more links in a rig file",
                     gr_name_gear(judge, found.unevenness));
    judge_source_distance(judge, &found);
    gr_judge_finding(
        judge, GR_CHECK_SEAMS, found.seam,
        "%s has cracks between its links; set the number of links in a rig file, or name a link model",
        gr_name_gear(judge, found.seam));
    found.uv_seam.excused = true;
    gr_judge_finding(judge, GR_CHECK_TEXTURE_SEAMS, found.uv_seam,
                     "%s's texture jumps between links; make its UVs repeat once for each link",
                     gr_name_gear(judge, found.uv_seam));
    gr_judge_finding(judge, GR_CHECK_WHEELS_INSIDE, found.protrusion, "%s %s",
                     gr_name_gear(judge, found.protrusion),
                     found.protrusion.excused ? "pokes through the belt; make it smaller or move it inward"
                                              : "is outside the loop; remove it in a rig file");
    gr_judge_inspected(judge, GR_CHECK_LIKENESS);
    judge_leftovers(judge, found.leftovers);
    gr_judge_inspected(judge, GR_CHECK_WHEEL_FIT);
    gr_judge_inspected(judge, GR_CHECK_GEAR_SWEEP);
    gr_judge_inspected(judge, GR_CHECK_FRONT);
    if (rig->track_count > 1) {
        check_symmetry(judge);
    }
}
