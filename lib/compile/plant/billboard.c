// A plant's last level: three upright cards that cross in its middle, with a picture on each side, and one
// that lies in its crown. They do not turn to the camera. So the level is an ordinary mesh, which any
// renderer draws and any format holds, and it looks right from above and casts the plant's shadow.
#include "compile/plant/plant.h"

enum { UPRIGHT_VIEWS = 6, VIEWS = UPRIGHT_VIEWS + 1, COLUMNS = 4, ROWS = 2 };
_Static_assert(2 * VIEWS == GR_BILLBOARD_TRIANGLES && VIEWS <= COLUMNS * ROWS, "a view is a quad and a tile");

// In pixels. The margin keeps a tile's neighbours out of its first mipmaps.
enum { TILE = 160, MARGIN = 4, PICTURE = TILE - 2 * MARGIN, OVERSAMPLING = 3 };

// The smallest in that plane through `middle` that the whole plant is seen through.
static gr_card fit_card(const gr_joined_surface *surface, gr_vec3 middle, gr_vec3 right, gr_vec3 down,
                        float least) {
    gr_aabb seen = gr_aabb_empty();
    for (uint32_t i = 0; i < surface->positions.count; i++) {
        gr_vec3 offset = gr_sub(surface->positions.items[i], middle);
        seen = gr_aabb_add(seen, gr_v3(gr_dot(offset, right), gr_dot(offset, down), 0.0f));
    }
    gr_vec3 size = gr_max3(gr_aabb_size(seen), gr_splat(least));
    return (gr_card){gr_add_scaled(gr_add_scaled(middle, right, seen.min.x), down, seen.min.y),
                     gr_scale(right, size.x), gr_scale(down, size.y)};
}

// Where the cards cross, or else a trunk would show three times.
static gr_vec3 find_foot(const gr_joined_surface *surface, gr_aabb bounds) {
    const uint8_t lowest = 25; // of 255
    gr_aabb foot = gr_aabb_empty();
    for (uint32_t i = 0; i < surface->positions.count; i++) {
        gr_vec3 point = surface->positions.items[i];
        foot = gr_trunk_weight(bounds, point.y) <= lowest ? gr_aabb_add(foot, point) : foot;
    }
    return gr_aabb_center(foot);
}

static void add_quad(gr_mesh *mesh, gr_card card, uint32_t left, uint32_t top, gr_aabb bounds) {
    static const uint32_t corners[] = {0, 2, 1, 1, 2, 3};
    for (size_t i = 0; i < GR_COUNT(corners); i++) {
        mesh->indices[3 * (size_t)mesh->triangle_count + i] = mesh->vertex_count + corners[i];
    }
    mesh->triangle_count += 2;
    for (uint32_t corner = 0; corner < 4; corner++) {
        uint32_t v = mesh->vertex_count++;
        gr_vec2 at = gr_v2((float)(corner & 1), (float)(corner >> 1));
        mesh->positions[v] = gr_add_scaled(gr_add_scaled(card.corner, card.right, at.x), card.down, at.y);
        mesh->normals[v] = gr_cross(gr_normalize(card.down), gr_normalize(card.right));
        mesh->uvs[0][v] = gr_v2(((float)left + at.x * PICTURE) / (COLUMNS * TILE),
                                ((float)top + at.y * PICTURE) / (ROWS * TILE));
        mesh->sway[v] = (gr_vertex_sway){.trunk = gr_trunk_weight(bounds, mesh->positions[v].y), .leaf = 1};
    }
}

// Clear pixels take the plant's mean colour, since filtering would blend black into every edge.
static void fill_background(gr_image atlas) {
    uint64_t sums[3] = {0};
    uint64_t total = 1;
    for (const gr_rgba *p = atlas.pixels; p < atlas.pixels + gr_pixel_count(atlas); p++) {
        sums[0] += (uint64_t)p->r * p->a;
        sums[1] += (uint64_t)p->g * p->a;
        sums[2] += (uint64_t)p->b * p->a;
        total += p->a;
    }
    gr_rgba mean = {(uint8_t)(sums[0] / total), (uint8_t)(sums[1] / total), (uint8_t)(sums[2] / total), 0};
    for (gr_rgba *p = atlas.pixels; p < atlas.pixels + gr_pixel_count(atlas); p++) {
        *p = p->a ? *p : mean;
    }
}

gr_billboard gr_make_billboard(gr_arena *arena, const gr_model *model, gr_aabb bounds) {
    enum { VERTICES = 4 * VIEWS, INDICES = 6 * VIEWS, WIDTH = COLUMNS * TILE, HEIGHT = ROWS * TILE };
    gr_billboard made = {.mesh = {.positions = gr_new(arena, gr_vec3, VERTICES),
                                  .normals = gr_new(arena, gr_vec3, VERTICES),
                                  .uvs = {gr_new(arena, gr_vec2, VERTICES)},
                                  .sway = gr_new(arena, gr_vertex_sway, VERTICES),
                                  .indices = gr_new(arena, uint32_t, INDICES)},
                         .atlas = {gr_new(arena, gr_rgba, (size_t)WIDTH * HEIGHT), WIDTH, HEIGHT}};
    gr_arena *scratch = gr_arena_scratch(arena);
    const gr_image *images = gr_decode_base_colors(scratch, model);
    gr_joined_surface surface = gr_join_parts(scratch, model, GR_ROLES_ALL);
    gr_vec3 foot = find_foot(&surface, bounds);
    float least = gr_largest(gr_aabb_size(bounds)) / PICTURE;
    for (uint32_t view = 0; view < VIEWS; view++) {
        bool upright = view < UPRIGHT_VIEWS;
        float angle = 2.0f * GR_PI * (float)view / UPRIGHT_VIEWS;
        gr_card card =
            upright ? fit_card(&surface, foot, gr_v3(gr_cos(angle), 0, gr_sin(angle)), gr_v3(0, -1, 0), least)
                    : fit_card(&surface, foot, gr_v3(1, 0, 0), gr_v3(0, 0, 1), least);
        float depth = 0.0f;
        gr_image large = gr_draw_portrait(scratch, model, images, card, OVERSAMPLING * PICTURE, &depth);
        gr_image picture = gr_resize_image(scratch, large, GR_TEXTURE_COLOR, PICTURE, PICTURE);
        uint32_t left = view % COLUMNS * TILE + MARGIN;
        uint32_t top = view / COLUMNS * TILE + MARGIN;
        for (size_t row = 0; row < PICTURE; row++) {
            memcpy(&made.atlas.pixels[(top + row) * WIDTH + left], &picture.pixels[row * PICTURE],
                   PICTURE * sizeof(gr_rgba));
        }
        card.corner.y += upright ? 0.0f : depth;
        add_quad(&made.mesh, card, left, top, bounds);
    }
    fill_background(made.atlas);
    gr_arena_destroy(scratch);
    return made;
}
