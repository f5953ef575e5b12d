// A small rasteriser, so that billboards need no GPU and have the same bits on every machine.
#include "compile/plant/plant.h"

typedef struct canvas {
    gr_image image;
    float *depths;     // toward the viewer
    float linear[256]; // by sRGB level
} canvas;

typedef struct painted_mesh {
    const gr_mesh *mesh;
    const gr_material *material;
    gr_image image;
} painted_mesh;

gr_image *gr_decode_base_colors(gr_arena *arena, const gr_model *model) {
    gr_image *decoded = gr_new(arena, gr_image, model->texture_count);
    gr_image *images = gr_new(arena, gr_image, model->material_count);
    for (uint32_t m = 0; m < model->material_count; m++) {
        int32_t texture = model->materials[m].textures[GR_SLOT_BASE_COLOR];
        if (texture != GR_NONE) {
            images[m] = decoded[texture] = decoded[texture].pixels
                                               ? decoded[texture]
                                               : gr_texture_image(arena, &model->textures[texture]);
        }
    }
    return images;
}

static uint32_t texel_along(float coordinate, gr_wrap wrap, uint32_t count) {
    float folded = fabsf(coordinate - 2.0f * floorf(0.5f * coordinate + 0.5f));
    float share = wrap == GR_WRAP_REPEAT   ? coordinate - floorf(coordinate)
                  : wrap == GR_WRAP_MIRROR ? folded
                                           : coordinate;
    return (uint32_t)gr_clamp(share * (float)count, 0.0f, (float)(count - 1));
}

// False where it is cut out.
static bool color_at(const canvas *c, const painted_mesh *painted, const uint32_t *corners, gr_vec3 shares,
                     gr_rgba *pixel) {
    const gr_mesh *mesh = painted->mesh;
    const gr_material *material = painted->material;
    const gr_vec2 *uvs = mesh->uvs[material->uv_sets[GR_SLOT_BASE_COLOR]];
    gr_vec2 uv = {0};
    gr_vec3 color = {0};
    float alpha = 0.0f;
    for (int i = 0; i < 3; i++) {
        float share = gr_component(shares, i);
        gr_rgba own = mesh->colors ? mesh->colors[corners[i]] : (gr_rgba){255, 255, 255, 255};
        uv = uvs ? gr_add_scaled2(uv, uvs[corners[i]], share) : uv;
        color = gr_add_scaled(color, gr_v3(own.r, own.g, own.b), share / 255.0f);
        alpha += (float)own.a * share / 255.0f;
    }
    gr_image image = painted->image;
    if (image.pixels) {
        gr_sampler how = material->samplers[GR_SLOT_BASE_COLOR];
        gr_rgba texel = image.pixels[(size_t)texel_along(uv.y, how.wrap_v, image.height) * image.width +
                                     texel_along(uv.x, how.wrap_u, image.width)];
        color = gr_mul(color, gr_v3(c->linear[texel.r], c->linear[texel.g], c->linear[texel.b]));
        alpha *= (float)texel.a / 255.0f;
    }
    gr_vec4 base = material->base_color;
    float cutoff = material->alpha_mode == GR_ALPHA_MASK ? material->alpha_cutoff : 0.5f;
    if (material->alpha_mode != GR_ALPHA_OPAQUE && alpha * base.w < cutoff) {
        return false;
    }
    *pixel = (gr_rgba){gr_color_byte((float)gr_srgb_from_linear((double)(color.x * base.x))),
                       gr_color_byte((float)gr_srgb_from_linear((double)(color.y * base.y))),
                       gr_color_byte((float)gr_srgb_from_linear((double)(color.z * base.z))), 255};
    return true;
}

// `points` are the mesh's vertices in pixels, with their depths.
static void fill_triangle(canvas *c, const painted_mesh *painted, const uint32_t *corners,
                          const gr_vec3 *points) {
    gr_vec3 a = points[corners[0]];
    gr_vec3 ab = gr_sub(points[corners[1]], a);
    gr_vec3 ac = gr_sub(points[corners[2]], a);
    float area = ab.x * ac.y - ab.y * ac.x;
    gr_vec3 last = gr_splat((float)c->image.width - 1.0f);
    gr_vec3 low = gr_max3(gr_min3(a, gr_min3(points[corners[1]], points[corners[2]])), gr_splat(0.0f));
    gr_vec3 high = gr_min3(gr_max3(a, gr_max3(points[corners[1]], points[corners[2]])), last);
    for (int y = (int)low.y; area != 0.0f && y <= (int)high.y; y++) {
        for (int x = (int)low.x; x <= (int)high.x; x++) {
            gr_vec2 to = gr_v2((float)x + 0.5f - a.x, (float)y + 0.5f - a.y);
            float u = (to.x * ac.y - to.y * ac.x) / area;
            float v = (ab.x * to.y - ab.y * to.x) / area;
            float depth = a.z + u * ab.z + v * ac.z;
            size_t at = (size_t)y * c->image.width + (size_t)x;
            gr_rgba *pixel = &c->image.pixels[at];
            if (u >= 0.0f && v >= 0.0f && u + v <= 1.0f && (!pixel->a || depth > c->depths[at]) &&
                color_at(c, painted, corners, gr_v3(1.0f - u - v, u, v), pixel)) {
                c->depths[at] = depth;
            }
        }
    }
}

// The mean depth of what is seen around a pixel, from a sparse grid of samples.
static float depth_around(const canvas *c, int x, int y) {
    enum { REACH = 3, STEPS_ACROSS = 40 };
    int side = (int)c->image.width;
    int step = GR_MAX(side / STEPS_ACROSS, 1);
    float sum = 0.0f;
    float count = 0.0f;
    for (int v = y - REACH * step; v <= y + REACH * step; v += step) {
        for (int u = x - REACH * step; u <= x + REACH * step; u += step) {
            if (u >= 0 && u < side && v >= 0 && v < side && c->image.pixels[v * side + u].a) {
                sum += c->depths[v * side + u];
                count++;
            }
        }
    }
    return sum / count;
}

// A flat card cannot shade itself as leaves do. So what lies deeper than its surroundings is darkened (Luft,
// Colditz and Deussen, "Image Enhancement by Unsharp Masking the Depth Buffer", 2006).
static void shade_hollows(canvas *c, float width) {
    const float darkest = 0.5f; // of sRGB levels
    const float level = 0.93f;
    const float per_width = 1.8f;
    int side = (int)c->image.width;
    for (int at = 0; at < side * side; at++) {
        gr_rgba *p = &c->image.pixels[at];
        if (p->a) {
            float ahead = (c->depths[at] - depth_around(c, at % side, at / side)) / width;
            float light = gr_clamp(level + per_width * ahead, darkest, 1.0f) / 255.0f;
            *p = (gr_rgba){gr_color_byte(light * (float)p->r), gr_color_byte(light * (float)p->g),
                           gr_color_byte(light * (float)p->b), p->a};
        }
    }
}

gr_image gr_draw_portrait(gr_arena *arena, const gr_model *model, const gr_image *images, gr_card card,
                          uint32_t side, float *depth) {
    size_t count = (size_t)side * side;
    canvas c = {.image = {gr_new(arena, gr_rgba, count), side, side}, .depths = gr_new(arena, float, count)};
    for (size_t level = 0; level < GR_COUNT(c.linear); level++) {
        c.linear[level] = gr_linear_from_srgb((double)level / 255.0);
    }
    gr_mat3 to_picture =
        gr_mat3_transpose(gr_mat3_columns(gr_scale(card.right, (float)side / gr_length_squared(card.right)),
                                          gr_scale(card.down, (float)side / gr_length_squared(card.down)),
                                          gr_cross(gr_normalize(card.down), gr_normalize(card.right))));
    for (uint32_t i = 0; i < model->lods[0].part_count; i++) {
        const gr_mesh *mesh = &model->meshes[model->lods[0].parts[i].mesh];
        painted_mesh painted = {mesh, &model->materials[mesh->material], images[mesh->material]};
        gr_vec3 *points = gr_new(arena, gr_vec3, mesh->vertex_count);
        for (uint32_t v = 0; v < mesh->vertex_count; v++) {
            points[v] = gr_mat3_apply(to_picture, gr_sub(mesh->positions[v], card.corner));
        }
        for (size_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
            fill_triangle(&c, &painted, &mesh->indices[3 * triangle], points);
        }
    }
    shade_hollows(&c, gr_length(card.right));
    double sum = 0.0;
    size_t covered = 0;
    for (size_t i = 0; i < count; i++) {
        sum += (double)c.depths[i];
        covered += c.image.pixels[i].a != 0;
    }
    *depth = (float)(sum / (double)GR_MAX(covered, 1));
    return c.image;
}
