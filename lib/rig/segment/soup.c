#include "rig/segment/segment.h"

#include "base/dvec3.h"
#include "base/text.h"

// A triangle this many times the mean distance from the middle is a stray.
static const double STRAY_DISTANCE = 4.0;
enum { TRIMMING_ROUNDS = 3 };

static bool name_matches(const char *pattern, const char *name) {
    const char *after_star = NULL;
    const char *retry = NULL;
    while (*name) {
        if (*pattern == '*') {
            after_star = ++pattern;
            retry = name;
        } else if (*pattern == *name) {
            pattern++;
            name++;
        } else if (after_star) {
            pattern = after_star;
            name = ++retry;
        } else {
            return false;
        }
    }
    return pattern[strspn(pattern, "*")] == '\0';
}

// Which nodes a name picks, with those beneath them. NULL after reporting that it picks none.
static bool *pick_nodes(gr_arena *arena, const gr_model *model, const gr_selector *selector,
                        gr_diagnostics *diagnostics) {
    bool *picked = gr_new(arena, bool, model->node_count);
    gr_nearest nearest = {.wanted = selector->node};
    bool any = false;
    for (uint32_t i = 0; i < model->node_count; i++) {
        const gr_node *node = &model->nodes[i];
        picked[i] = !selector->node || name_matches(selector->node, node->name) ||
                    (node->parent != GR_NONE && picked[node->parent]);
        any |= picked[i];
    }
    if (any) {
        return picked;
    }
    for (uint32_t i = 0; i < model->node_count; i++) {
        gr_nearest_offer(&nearest, model->nodes[i].name);
    }
    gr_report_error(diagnostics, selector->location, "the model has no node '%s'; the nearest is '%s'",
                    selector->node, nearest.best ? nearest.best : "");
    return NULL;
}

static bool check_material(const gr_model *model, const gr_selector *selector, gr_diagnostics *diagnostics) {
    if (!selector->material) {
        return true;
    }
    gr_nearest nearest = {.wanted = selector->material};
    for (uint32_t i = 0; i < model->material_count; i++) {
        if (name_matches(selector->material, model->materials[i].name)) {
            return true;
        }
        gr_nearest_offer(&nearest, model->materials[i].name);
    }
    return gr_report_error(diagnostics, selector->location,
                           "the model has no material '%s'; the nearest is '%s'", selector->material,
                           nearest.best ? nearest.best : "");
}

gr_aabb gr_soup_triangle_box(const gr_soup *soup, const gr_soup_triangle *triangle) {
    gr_aabb box = gr_aabb_empty();
    for (int i = 0; i < 3; i++) {
        box = gr_aabb_add(box, soup->points[triangle->corners[i]]);
    }
    return box;
}

static bool report_empty(const gr_soup *soup, const gr_selector *selector, gr_diagnostics *diagnostics) {
    gr_aabb all = gr_aabb_empty();
    for (uint32_t i = 0; i < soup->triangle_count; i++) {
        all = gr_aabb_union(all, gr_soup_triangle_box(soup, &soup->triangles[i]));
    }
    if (!selector->region) {
        return gr_report_error(diagnostics, selector->location,
                               "this picks no triangle of the vehicle; name what holds its geometry");
    }
    return gr_report_error(diagnostics, selector->location,
                           "no whole triangle lies in this region; the model reaches from "
                           "[%.4g, %.4g, %.4g] to [%.4g, %.4g, %.4g]",
                           (double)all.min.x, (double)all.min.y, (double)all.min.z, (double)all.max.x,
                           (double)all.max.y, (double)all.max.z);
}

static bool mark_picked(gr_arena *arena, const gr_model *model, gr_soup *soup, const gr_selector *selector,
                        uint32_t mark, gr_diagnostics *diagnostics) {
    const bool *nodes = pick_nodes(arena, model, selector, diagnostics);
    if (!check_material(model, selector, diagnostics) || !nodes) {
        return false;
    }
    const gr_lod *level = &model->lods[0];
    bool *parts = gr_new(arena, bool, level->part_count);
    for (uint32_t i = 0; i < level->part_count; i++) {
        uint32_t material = model->meshes[level->parts[i].mesh].material;
        parts[i] = nodes[level->parts[i].node] &&
                   (!selector->material || name_matches(selector->material, model->materials[material].name));
    }
    bool any = false;
    for (uint32_t i = 0; i < soup->triangle_count; i++) {
        gr_soup_triangle *triangle = &soup->triangles[i];
        if (parts[triangle->part] &&
            (!selector->region ||
             gr_aabb_contains(*selector->region, gr_soup_triangle_box(soup, triangle)))) {
            triangle->mark = mark;
            any = true;
        }
    }
    return any || report_empty(soup, selector, diagnostics);
}

bool gr_mark_selection(gr_arena *arena, const gr_model *model, gr_soup *soup, const gr_selection *selection,
                       uint32_t mark, gr_diagnostics *diagnostics) {
    bool ok = true;
    for (uint32_t i = 0; i < selection->count; i++) {
        ok &= mark_picked(arena, model, soup, &selection->items[i], mark, diagnostics);
    }
    return ok;
}

static bool mark_wheels(gr_arena *arena, const gr_model *model, gr_soup *soup, gr_wheel_hints wheels,
                        uint32_t first_mark, gr_diagnostics *diagnostics) {
    bool ok = true;
    for (uint32_t i = 0; i < wheels.count; i++) {
        if (gr_selector_is_given(&wheels.items[i].geometry)) {
            ok &= mark_picked(arena, model, soup, &wheels.items[i].geometry, first_mark + i, diagnostics);
        }
    }
    return ok;
}

// Keeps the triangles that are marked, and clears the marks.
static void keep_marked(gr_soup *soup) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < soup->triangle_count; i++) {
        if (soup->triangles[i].mark != GR_MARK_NONE) {
            soup->triangles[kept] = soup->triangles[i];
            soup->triangles[kept++].mark = GR_MARK_NONE;
        }
    }
    soup->triangle_count = kept;
}

static gr_soup gather(gr_arena *arena, const gr_model *model) {
    const gr_lod *level = &model->lods[0];
    size_t points = 0;
    size_t triangles = 0;
    for (uint32_t i = 0; i < level->part_count; i++) {
        points += model->meshes[level->parts[i].mesh].vertex_count;
        triangles += model->meshes[level->parts[i].mesh].triangle_count;
    }
    if (points > INT32_MAX || triangles > INT32_MAX / 3) {
        gr_arena_fail(arena);
    }
    gr_soup soup = {.points = gr_new(arena, gr_vec3, points),
                    .triangles = gr_new(arena, gr_soup_triangle, triangles)};
    for (uint32_t i = 0; i < level->part_count; i++) {
        const gr_mesh *mesh = &model->meshes[level->parts[i].mesh];
        uint32_t base = soup.point_count;
        for (uint32_t v = 0; v < mesh->vertex_count; v++) {
            soup.points[soup.point_count++] =
                gr_transform_point(level->parts[i].transform, mesh->positions[v]);
        }
        for (uint32_t t = 0; t < mesh->triangle_count; t++) {
            const uint32_t *corners = &mesh->indices[3 * t];
            soup.triangles[soup.triangle_count++] = (gr_soup_triangle){
                .corners = {base + corners[0], base + corners[1], base + corners[2]}, .part = i, .index = t};
        }
    }
    return soup;
}

// A trimmed mean and spread of the triangles' places.
static void measure_bulk(gr_arena *arena, gr_soup *soup) {
    uint32_t count = soup->triangle_count;
    gr_vec3 *places = gr_new(arena, gr_vec3, count);
    for (uint32_t i = 0; i < count; i++) {
        places[i] = gr_aabb_center(gr_soup_triangle_box(soup, &soup->triangles[i]));
    }
    for (int round = 0; round < TRIMMING_ROUNDS && count > 0; round++) {
        gr_dvec3 sum = {0};
        for (uint32_t i = 0; i < count; i++) {
            sum = gr_dadd(sum, gr_widen(places[i]));
        }
        soup->center = gr_narrow(gr_dscale(sum, 1.0 / count));
        double distances = 0.0;
        for (uint32_t i = 0; i < count; i++) {
            distances += (double)gr_distance(places[i], soup->center);
        }
        soup->size = (float)(STRAY_DISTANCE * distances / count);
        uint32_t kept = 0;
        for (uint32_t i = 0; i < count; i++) {
            places[kept] = places[i];
            kept += gr_distance(places[i], soup->center) <= soup->size;
        }
        count = kept;
    }
    gr_arena_release(arena, places, soup->triangle_count, sizeof *places);
}

void gr_drop_marked(gr_arena *arena, gr_soup *soup, uint32_t mark) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < soup->triangle_count; i++) {
        soup->triangles[kept] = soup->triangles[i];
        kept += soup->triangles[i].mark != mark;
    }
    soup->triangle_count = kept;
    measure_bulk(arena, soup);
}

bool gr_make_soup(gr_arena *arena, const gr_model *model, const gr_rig_hints *hints, gr_soup *soup,
                  gr_diagnostics *diagnostics) {
    *soup = gather(arena, model);
    if (hints->select.count > 0) {
        if (!gr_mark_selection(arena, model, soup, &hints->select, GR_MARK_BODY, diagnostics)) {
            return false;
        }
        keep_marked(soup);
    }
    if (hints->omit.count > 0) {
        if (!gr_mark_selection(arena, model, soup, &hints->omit, GR_MARK_BODY, diagnostics)) {
            return false;
        }
        gr_drop_marked(arena, soup, GR_MARK_BODY);
    }
    if (hints->around.count > 0) {
        if (!gr_mark_selection(arena, model, soup, &hints->around, GR_MARK_BODY, diagnostics)) {
            return false;
        }
        measure_bulk(arena, soup);
        gr_spread_marks(arena, soup);
        keep_marked(soup);
    }
    bool ok = gr_mark_selection(arena, model, soup, &hints->tracks, GR_MARK_TRACK, diagnostics);
    ok &= gr_mark_selection(arena, model, soup, &hints->arms, GR_MARK_ARM, diagnostics);
    ok &= mark_wheels(arena, model, soup, hints->wheels, GR_MARK_WHEEL, diagnostics);
    ok &= mark_wheels(arena, model, soup, hints->tyres, GR_MARK_TYRE, diagnostics);
    ok &= gr_mark_selection(arena, model, soup, &hints->body, GR_MARK_BODY, diagnostics);
    measure_bulk(arena, soup);
    return ok;
}
