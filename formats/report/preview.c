// A picture of what the rigger made of each track, as SVG.
#include "formats/report/svg.h"

#include "asset/chain.h"

// In pixels.
enum {
    MARGIN = GR_SVG_MARGIN,
    SIDE_WIDTH = 960,
    LINK_WIDTH = 230,
    TALLEST = 420,
    HEADING = 56,
    TITLE = 54,
    LEGEND = 30
};

// Only a wheel this large has room for its position.
enum { LABELLED_RADIUS = 30 };

enum { MAX_LINK_TRIANGLES = 4000 };

static const char style[] =
    "path,circle{fill:none;stroke-linejoin:round}"
    ".source{stroke:#77828e;stroke-width:.7}.contour{stroke:#ffd23f;stroke-width:1.2}"
    ".link{fill:#4cc9f0;fill-opacity:.12;stroke:#4cc9f0;stroke-width:.5}.next{stroke:#56616d;stroke-width:.5}"
    ".road{stroke:#5aa9ff}.roller{stroke:#6fdc8c}.sprocket{stroke:#ff9f43}.idler{stroke:#c792ea}"
    ".road,.roller,.sprocket,.idler{stroke-width:1.8}.support{stroke-dasharray:5 4}"
    ".attached{fill:#ff3b30}.free{fill:#fff}";

static const char *const role_names[] = {"road", "roller", "sprocket", "idler"};
static const char *const kind_names[] = {"belt", "ribbon", "separate links", "solid"};
static const char *const pitch_names[] = {"from repeated pieces", "from the relief", "from the paint",
                                          "by default", "as given"};

// From metres, with y up, to pixels.
typedef struct view {
    gr_vec2 origin;
    float scale;
} view;

static gr_vec2 project(view from, gr_vec2 point) {
    return gr_v2(from.origin.x + point.x * from.scale, from.origin.y - point.y * from.scale);
}

static void add_step(gr_text *svg, char command, gr_vec2 pixel) {
    gr_text_format(svg, "%c%.1f %.1f", command, (double)pixel.x, (double)pixel.y);
}

static void add_circle(gr_text *svg, const char *kind, bool support, gr_vec2 pixel, float radius) {
    gr_text_format(svg, "<circle class=\"%s%s\" cx=\"%.1f\" cy=\"%.1f\" r=\"%.1f\"/>\n", kind,
                   support ? " support" : "", (double)pixel.x, (double)pixel.y, (double)radius);
}

static void add_legend(gr_text *svg, float top) {
    static const struct {
        const char *kind, *label;
        bool support;
        float radius;
    } keys[] = {
        {"source", "source", false, 7.0f},     {"contour", "contour", false, 7.0f},
        {"link", "link", false, 7.0f},         {"road", "road wheel", false, 7.0f},
        {"roller", "roller", false, 7.0f},     {"sprocket", "sprocket", false, 7.0f},
        {"idler", "idler", false, 7.0f},       {"road", "not modelled", true, 7.0f},
        {"attached", "attached", false, 3.0f}, {"free", "free", false, 3.0f},
    };
    for (uint32_t i = 0; i < GR_COUNT(keys); i++) {
        uint32_t x = MARGIN + 8 + i * 118;
        add_circle(svg, keys[i].kind, keys[i].support, gr_v2((float)x, top + 8.0f), keys[i].radius);
        gr_text_format(svg, "<text class=\"small\" x=\"%u\" y=\"%.0f\">%s</text>\n", x + 14,
                       (double)top + 12.0, keys[i].label);
    }
}

// Draws the link's triangles wherever `place` puts their corners.
typedef struct link_drawing {
    const gr_cut_track *cut;
    view from;
    const gr_vec2 *samples; // to draw it on the chain; NULL to draw it in link space
    uint32_t link;
    bool from_above;
} link_drawing;

static gr_vec2 place(const link_drawing *drawing, gr_vec3 point) {
    if (drawing->samples) {
        point = gr_place_on_chain(&drawing->cut->track, drawing->samples, drawing->link, point).position;
    } else {
        point.z += ((float)drawing->link - 1.0f) * drawing->cut->track.pitch;
    }
    return project(drawing->from, gr_v2(point.z, drawing->from_above ? point.x : point.y));
}

static void add_link(gr_text *svg, const char *kind, const link_drawing *drawing) {
    gr_text_format(svg, "<path class=\"%s\" d=\"", kind);
    for (uint32_t i = 0; i < drawing->cut->link_mesh_count; i++) {
        const gr_mesh *mesh = &drawing->cut->link_meshes[i];
        for (uint32_t t = 0; t < mesh->triangle_count; t += mesh->triangle_count / MAX_LINK_TRIANGLES + 1) {
            for (uint32_t corner = 0; corner < 3; corner++) {
                add_step(svg, corner ? 'L' : 'M',
                         place(drawing, mesh->positions[mesh->indices[3 * t + corner]]));
            }
            gr_text_add(svg, "Z");
        }
    }
    gr_text_add(svg, "\"/>\n");
}

// The link between its neighbours, from the side and from above.
static void add_link_views(gr_text *svg, const gr_cut_track *cut, float top, float height) {
    gr_aabb bounds = gr_aabb_empty();
    for (uint32_t i = 0; i < cut->link_mesh_count; i++) {
        for (uint32_t v = 0; v < cut->link_meshes[i].vertex_count; v++) {
            bounds = gr_aabb_add(bounds, cut->link_meshes[i].positions[v]);
        }
    }
    gr_vec3 size = gr_aabb_size(bounds);
    float scale =
        gr_min(LINK_WIDTH / (size.z + 2.0f * cut->track.pitch), (height - MARGIN) / (size.x + size.y));
    float left = GR_SVG_WIDTH - MARGIN - 0.5f * LINK_WIDTH - gr_aabb_center(bounds).z * scale;
    const view views[2] = {{gr_v2(left, top + bounds.max.y * scale), scale},
                           {gr_v2(left, top + MARGIN + (size.y + bounds.max.x) * scale), scale}};
    for (int above = 0; above < 2; above++) {
        add_link(svg, "next", &(link_drawing){cut, views[above], NULL, 0, above});
        add_link(svg, "next", &(link_drawing){cut, views[above], NULL, 2, above});
        add_link(svg, "link", &(link_drawing){cut, views[above], NULL, 1, above});
    }
}

static uint32_t link_nearest(const gr_track *track, const gr_vec2 *samples, gr_vec2 point) {
    uint32_t best = 0;
    for (uint32_t i = 1; i < track->link_count; i++) {
        if (gr_distance2(samples[i * track->segments], point) <
            gr_distance2(samples[best * track->segments], point)) {
            best = i;
        }
    }
    return best;
}

static void add_side_view(gr_text *svg, const gr_cut_track *cut, view from, gr_vec2 underside) {
    const gr_track *track = &cut->track;
    gr_text_add(svg, "<path class=\"source\" d=\"");
    for (uint32_t i = 0; i < 2 * cut->source_edge_count; i++) {
        add_step(svg, i % 2 ? 'L' : 'M', project(from, cut->source_edges[i]));
    }
    gr_text_add(svg, "\"/>\n<path class=\"contour\" d=\"");
    for (uint32_t i = 0; i < cut->contour.count; i++) {
        add_step(svg, i ? 'L' : 'M', project(from, cut->contour.points[i]));
    }
    gr_text_add(svg, "Z\"/>\n");

    gr_vec2 *samples = gr_new(svg->arena, gr_vec2, gr_chain_sample_count(track));
    gr_sample_rest_chain(track, samples);
    add_link(svg, "link",
             &(link_drawing){cut, from, samples, link_nearest(track, samples, underside), false});

    for (uint32_t i = 0; i < track->wheel_count; i++) {
        const gr_wheel *wheel = &track->wheels[i];
        gr_vec2 center = gr_to_side_view(wheel->center);
        gr_vec2 pixel = project(from, center);
        add_circle(svg, role_names[wheel->role], !wheel->modelled, pixel, wheel->radius * from.scale);
        if (wheel->radius * from.scale < LABELLED_RADIUS) {
            continue;
        }
        gr_text_format(
            svg, "<text class=\"small\" text-anchor=\"middle\" x=\"%.1f\" y=\"%.1f\">%.2f, %.2f</text>\n",
            (double)pixel.x, (double)pixel.y + 4.0, (double)center.x, (double)center.y);
    }
    for (uint32_t i = 0; i < track->point_count; i++) {
        add_circle(svg, track->points[i].wheel == GR_NONE ? "free" : "attached", false,
                   project(from, track->points[i].position), 3.0f);
    }
}

static void add_heading(gr_text *svg, const gr_track *track, uint32_t index, uint32_t count, float top) {
    gr_text_format(svg, "<text x=\"%d\" y=\"%.0f\">", MARGIN, (double)top + 16.0);
    if (count == 2) {
        gr_text_add(svg, index == 0 ? "Left track" : "Right track");
    } else {
        gr_text_format(svg, "Track %u", index + 1);
    }
    gr_text_format(svg, ": %s, %u %s links of %.3g m (%s); the front is on the left</text>\n",
                   kind_names[track->kind], track->link_count, track->bends ? "bending" : "rigid",
                   (double)track->pitch, pitch_names[track->pitch_source]);
    if (!gr_was_compared_with_source(track)) {
        gr_text_format(svg,
                       "<text class=\"small\" x=\"%d\" y=\"%.0f\">A link model is not compared with the "
                       "source.</text>\n",
                       MARGIN, (double)top + 34.0);
        return;
    }
    double percent = 100.0 / (double)track->size.x;
    gr_text_format(svg,
                   "<text class=\"small\" x=\"%d\" y=\"%.0f\">As shares of its length: %.2f%% to "
                   "the source, %.2f%% from it, seam %.2f%%.</text>\n",
                   MARGIN, (double)top + 34.0, (double)track->quality.to_source * percent,
                   (double)track->quality.from_source * percent, (double)track->quality.seam * percent);
}

// Returns the height that it took.
static float add_track(gr_text *svg, const gr_cut_track *cut, float top) {
    gr_aabb bounds = gr_aabb_empty();
    for (uint32_t i = 0; i < cut->contour.count; i++) {
        bounds = gr_aabb_add(bounds, gr_from_side_view(cut->contour.points[i], 0.0f));
    }
    for (uint32_t i = 0; i < 2 * cut->source_edge_count; i++) {
        bounds = gr_aabb_add(bounds, gr_from_side_view(cut->source_edges[i], 0.0f));
    }
    gr_vec3 size = gr_aabb_size(bounds);
    float scale = gr_min(SIDE_WIDTH / size.z, TALLEST / size.y);
    view from = {gr_v2(MARGIN - bounds.min.z * scale, top + bounds.max.y * scale), scale};
    add_side_view(svg, cut, from, gr_v2(gr_aabb_center(bounds).z, bounds.min.y));
    float height = gr_max(size.y * scale, 0.5f * TALLEST);
    add_link_views(svg, cut, top, height);
    return height;
}

void gr_write_preview(gr_text *svg, const char *title, const gr_comparison *comparison,
                      const gr_cut_track *tracks, uint32_t track_count) {
    gr_text body = {.arena = svg->arena};
    float top = comparison ? gr_add_portraits(&body, comparison, TITLE) : TITLE;
    add_legend(&body, top);
    top += LEGEND;
    for (uint32_t i = 0; i < track_count; i++) {
        add_heading(&body, &tracks[i].track, i, track_count, top);
        top += HEADING + add_track(&body, &tracks[i], top + HEADING) + MARGIN;
    }
    gr_begin_svg(svg, top, style);
    gr_text_format(svg, "<text class=\"title\" x=\"%d\" y=\"34\">", MARGIN);
    gr_add_markup_text(svg, title);
    gr_text_add(svg, "</text>\n");
    gr_text_add(svg, gr_text_string(&body));
    gr_text_add(svg, "</svg>\n");
}
