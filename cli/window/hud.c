// Text over the picture.
#include "cli/window/draw.h"

#include "base/text.h"
#include "render/renderer.h"

#include <stb_easy_font.h>

// In the font's pixels.
enum { PADDING = 4, WIDEST_LETTER = 7, MAX_QUADS_A_LETTER = 16 };

typedef struct sheet {
    gr_arena *arena;
    gr_overlay_vertices marks;
    float width;
} sheet;

static void add_quad(sheet *s, const gr_vec3 corners[4], gr_rgba color) {
    static const int order[] = {0, 1, 2, 0, 2, 3};
    for (size_t i = 0; i < GR_COUNT(order); i++) {
        gr_push(s->arena, &s->marks, (gr_overlay_vertex){corners[order[i]], color});
    }
}

// Breaks lines that are too long, and replaces what the font lacks.
static char *fit(const sheet *s, const char *text) {
    const size_t most = 2000;
    gr_text fitted = {.arena = s->arena};
    gr_text_add(&fitted, "");
    for (size_t line = 0; *text && fitted.size < most; text++) {
        gr_text_format(&fitted, "%c", *text == '\n' || (*text >= ' ' && *text <= '~') ? *text : '?');
        if (*text != '\n' &&
            (float)(stb_easy_font_width(fitted.data + line) + 2 * PADDING + WIDEST_LETTER) > s->width) {
            gr_text_add(&fitted, "\n");
        }
        line = fitted.data[fitted.size - 1] == '\n' ? fitted.size : line;
    }
    return fitted.data;
}

// A negative `y` is the distance of its lower edge from the top. Returns its height.
static float add_panel(sheet *s, const char *text, float y, gr_rgba backing) {
    if (!text || !*text) {
        return 0.0f;
    }
    char *fitted = fit(s, text);
    float width = (float)(stb_easy_font_width(fitted) + 2 * PADDING);
    float height = (float)(stb_easy_font_height(fitted) + PADDING);
    y = y < 0.0f ? -y - height : y;
    add_quad(s, (gr_vec3[]){{0, y, 0}, {width, y, 0}, {width, y + height, 0}, {0, y + height, 0}}, backing);

    // The font writes quads whose vertices are laid out as marks are.
    size_t capacity = 4 * strlen(fitted) * MAX_QUADS_A_LETTER;
    gr_overlay_vertex *corners = gr_new(s->arena, gr_overlay_vertex, capacity);
    int quads =
        stb_easy_font_print(PADDING, y + PADDING, fitted, NULL, corners, (int)(capacity * sizeof *corners));
    for (const gr_overlay_vertex *quad = corners; quad < corners + 4 * quads; quad += 4) {
        add_quad(s, (gr_vec3[]){quad[0].position, quad[1].position, quad[2].position, quad[3].position},
                 quad->color);
    }
    return height;
}

void cli_draw_hud(gr_arena *arena, const gr_renderer *renderer, const gr_frame_def *frame, cli_hud hud) {
    const uint32_t width_for_each_zoom = 640;
    const gr_rgba dark = {0, 0, 0, 150};
    float zoom = (float)GR_MAX(frame->width / width_for_each_zoom, 1);
    float height = (float)frame->height / zoom;
    sheet s = {.arena = arena, .width = (float)frame->width / zoom};
    add_panel(&s, hud.alert, add_panel(&s, hud.top, 0.0f, dark), (gr_rgba){170, 20, 20, 230});
    add_panel(&s, hud.bottom, -height, dark);
    gr_mat4 view = {{{2.0f / s.width, 0, 0, 0}, {0, -2.0f / height, 0, 0}, {0, 0, 0, 0}, {-1, 1, 0, 1}}};
    gr_draw_marks(renderer, &view, GL_TRIANGLES, s.marks);
}
