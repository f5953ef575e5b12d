// A model's source beside its rig, from every side, with its faults marked and listed, as SVG.
#include "formats/report/svg.h"

#include "check/check.h"
#include "formats/image/image.h"

// In pixels.
enum { COLUMN = (GR_SVG_WIDTH - 3 * GR_SVG_MARGIN) / 2, LINE = 20, SMALLEST_MARK = 9 };

enum { MOST_LISTED = 24, LONGEST_LINE = 170 };

static const char style[] =
    "text{font:14px sans-serif;fill:#d5dae0}.title{font-size:20px}"
    ".small{font-size:12px;fill:#98a2ad}"
    ".fault{fill:#ff3b30;fill-opacity:.15;stroke:#ff3b30;stroke-width:2}"
    ".number{font-weight:bold;fill:#ff6b61;stroke:#1c2128;stroke-width:3;paint-order:stroke}";

void gr_begin_svg(gr_text *svg, float height, const char *more_style) {
    gr_text_format(
        svg,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%.0f\" viewBox=\"0 0 %d %.0f\">\n"
        "<style>%s%s</style>\n<rect width=\"100%%\" height=\"100%%\" fill=\"#1c2128\"/>\n",
        GR_SVG_WIDTH, (double)height, GR_SVG_WIDTH, (double)height, style, more_style);
}

static void add_label(gr_text *svg, const char *kind, gr_vec2 at, const char *text) {
    gr_text_format(svg, "<text class=\"%s\" x=\"%.0f\" y=\"%.0f\">", kind, (double)at.x, (double)at.y);
    gr_add_markup_text(svg, text);
    gr_text_add(svg, "</text>\n");
}

static void add_key(gr_text *svg, float top) {
    for (int i = 0; i < GR_ROLE_COLORS; i++) {
        gr_rgba color = gr_role_colors[i].color;
        int x = GR_SVG_MARGIN + i * 118;
        gr_text_format(svg, "<rect x=\"%d\" y=\"%.0f\" width=\"14\" height=\"14\" fill=\"#%02x%02x%02x\"/>",
                       x, (double)top, color.r, color.g, color.b);
        add_label(svg, "small", gr_v2((float)x + 20.0f, top + 11.0f), gr_role_colors[i].name);
    }
}

static void add_image(gr_text *svg, const gr_portrait *portrait, gr_rgba *pixels, gr_vec2 corner) {
    gr_bytes png = gr_encode_png(
        svg->arena, (gr_image){.pixels = pixels, .width = portrait->width, .height = portrait->height});
    gr_text_format(svg,
                   "<image x=\"%.0f\" y=\"%.0f\" width=\"%u\" height=\"%u\" href=\"data:image/png;base64,",
                   (double)corner.x, (double)corner.y, portrait->width, portrait->height);
    gr_add_base64(svg, png.data, png.size);
    gr_text_add(svg, "\"/>\n");
}

static void add_portrait(gr_text *svg, const gr_portrait *portrait, const uint32_t *numbers, gr_vec2 corner) {
    gr_vec2 beside = gr_v2(corner.x + (float)(portrait->source ? COLUMN + GR_SVG_MARGIN : 0), corner.y);
    if (portrait->source) {
        add_image(svg, portrait, portrait->source, corner);
        add_label(svg, "small", gr_v2(corner.x, corner.y - 4.0f), portrait->from);
    }
    add_image(svg, portrait, portrait->rigged, beside);
    add_label(svg, "small", gr_v2(beside.x, beside.y - 4.0f), portrait->from);
    for (uint32_t i = 0; i < portrait->marks.count; i++) {
        gr_fault_mark mark = portrait->marks.items[i];
        gr_vec2 at = gr_add2(beside, mark.place);
        float radius = gr_max(mark.radius, SMALLEST_MARK);
        gr_text_format(svg, "<circle class=\"fault\" cx=\"%.1f\" cy=\"%.1f\" r=\"%.1f\"/>", (double)at.x,
                       (double)at.y, (double)radius);
        add_label(svg, "number", gr_add2(at, gr_v2(0.7f * radius, -0.7f * radius)),
                  gr_arena_format(svg->arena, "%u", numbers[mark.flaw]));
    }
}

// Numbers the faults. Returns where the list ends.
static float add_faults(gr_text *svg, const gr_model *model, uint32_t *numbers, float top) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < model->flaw_count; i++) {
        const gr_flaw *flaw = &model->flaws[i];
        numbers[i] = gr_is_fault(model, flaw) ? ++count : 0;
        if (numbers[i] == 0 || count > MOST_LISTED) {
            continue;
        }
        add_label(svg, "number", gr_v2(GR_SVG_MARGIN, top + LINE), gr_arena_format(svg->arena, "%u", count));
        const char *text = gr_arena_format(svg->arena, "%s: %s", flaw->check, flaw->message);
        const char *advice = strlen(text) > LONGEST_LINE ? strrchr(text, ';') : NULL;
        add_label(svg, "", gr_v2(2 * GR_SVG_MARGIN, top += LINE),
                  advice ? gr_arena_substring(svg->arena, text, (size_t)(advice + 1 - text)) : text);
        if (advice) {
            add_label(svg, "", gr_v2(2 * GR_SVG_MARGIN, top += LINE), advice + 1);
        }
    }
    if (count == 0 || count > MOST_LISTED) {
        add_label(
            svg, "", gr_v2(GR_SVG_MARGIN, top += LINE),
            count ? gr_arena_format(svg->arena, "And %u more.", count - MOST_LISTED)
                  : (model->inspected ? "No fault was seen." : "Its pack is too old to hold its faults."));
    }
    return top;
}

float gr_add_portraits(gr_text *svg, const gr_comparison *comparison, float top) {
    gr_portrait portraits[GR_PORTRAITS];
    gr_draw_portraits(svg->arena, comparison, COLUMN, portraits);
    uint32_t *numbers = gr_new(svg->arena, uint32_t, comparison->rigged->flaw_count);
    add_key(svg, top);
    top = add_faults(svg, comparison->rigged, numbers, top + LINE) + 2 * LINE;
    if (comparison->source) {
        add_label(svg, "", gr_v2(GR_SVG_MARGIN, top), "Source");
        add_label(svg, "", gr_v2(COLUMN + 2 * GR_SVG_MARGIN, top), "Rig");
    } else {
        add_label(svg, "", gr_v2(GR_SVG_MARGIN, top),
                  "A pack holds no source; check the model to see that beside it.");
    }
    // Narrow views share a row.
    float room = comparison->source ? COLUMN : GR_SVG_WIDTH - 2 * GR_SVG_MARGIN;
    float used = room;
    float bottom = top;
    for (const gr_portrait *portrait = portraits; portrait < portraits + GR_PORTRAITS; portrait++) {
        if (used + (float)portrait->width > room) {
            used = 0.0f;
            top = bottom + GR_SVG_MARGIN;
        }
        add_portrait(svg, portrait, numbers, gr_v2(GR_SVG_MARGIN + used, top));
        used += (float)(portrait->width + LINE);
        bottom = gr_max(bottom, top + (float)portrait->height);
    }
    return bottom + GR_SVG_MARGIN;
}

void gr_write_portraits(gr_text *svg, const gr_comparison *comparison) {
    gr_text body = {.arena = svg->arena};
    gr_begin_svg(svg, gr_add_portraits(&body, comparison, GR_SVG_MARGIN), "");
    gr_text_add(svg, gr_text_string(&body));
    gr_text_add(svg, "</svg>\n");
}
