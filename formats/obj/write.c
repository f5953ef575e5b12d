#include "formats/obj/write.h"

#include "base/name_map.h"
#include "base/text.h"
#include "compile/color.h"
#include "compile/texture/texture.h"
#include "formats/image/image.h"

enum { LONGEST_FILE_WORD = 40 };

// OBJ keeps roughness and metal in grey images of their own.
typedef enum channels { ALL_CHANNELS, GREEN, BLUE, CHANNEL_CHOICES } channels;

typedef struct writer {
    gr_arena *arena;
    const gr_model *model;
    const char *stem;
    gr_obj_files files;
    const char **image_names;       // by texture and channels
    size_t positions, uvs, normals; // written so far
} writer;

// A line break would start a statement of the name's own choosing, and a last backslash would swallow one.
static const char *one_line(gr_arena *arena, const char *name) {
    char *copy = gr_arena_string(arena, *name ? name : "unnamed");
    for (char *c = copy; *c; c++) {
        bool at_edge = c == copy || !c[1];
        if ((unsigned char)*c < ' ' || *c == '\\' || *c == '\x7f' || (*c == ' ' && at_edge)) {
            *c = '_';
        }
    }
    return copy;
}

static const char *unique_name(gr_name_map *taken, const char *name) {
    const char *plain = one_line(taken->arena, name);
    name = plain;
    for (uint32_t number = taken->count; gr_name_map_add(taken, name, 0) != GR_NONE; number++) {
        name = gr_arena_format(taken->arena, "%s.%03u", plain, number);
    }
    return name;
}

static const char *file_word(gr_arena *arena, const char *name) {
    char *word = gr_arena_substring(arena, name, GR_MIN(strcspn(name, "."), (size_t)LONGEST_FILE_WORD));
    for (char *c = word; *c; c++) {
        if (!strchr("abcdefghijklmnopqrstuvwxyz", *c | ' ') && !strchr("0123456789", *c)) {
            *c = '_';
        }
    }
    return word;
}

// OBJ has one set of UVs, which goes to a material's first texture.
static uint8_t written_uv_set(const gr_material *material) {
    for (int slot = 0; slot < GR_SLOT_COUNT; slot++) {
        if (material->textures[slot] != GR_NONE && slot != GR_SLOT_OCCLUSION) {
            return material->uv_sets[slot];
        }
    }
    return 0;
}

static void write_map(writer *self, gr_text *out, const char *keyword, const gr_material *material,
                      gr_texture_slot slot, channels wanted) {
    static const char *const endings[CHANNEL_CHOICES] = {"", "-roughness", "-metal"};
    int32_t index = material->textures[slot];
    if (index == GR_NONE) {
        return;
    }
    const char **name = &self->image_names[index * CHANNEL_CHOICES + (int)wanted];
    if (!*name) {
        const gr_texture *texture = &self->model->textures[index];
        gr_arena *scratch = gr_arena_scratch(self->arena);
        gr_image image = gr_texture_image(scratch, texture);
        for (gr_rgba *p = image.pixels; wanted != ALL_CHANNELS && p < image.pixels + gr_pixel_count(image);
             p++) {
            p->r = p->g = p->b = wanted == GREEN ? p->g : p->b;
        }
        *name = gr_arena_format(self->arena, "%s-%d-%s%s.png", self->stem, index,
                                file_word(scratch, texture->name), endings[wanted]);
        gr_push(self->arena, &self->files.companions,
                (gr_named_file){*name, gr_encode_png(self->arena, image)});
        gr_arena_destroy(scratch);
    }
    gr_sampler sampler = material->samplers[slot];
    bool clamps = sampler.wrap_u == GR_WRAP_CLAMP && sampler.wrap_v == GR_WRAP_CLAMP;
    gr_text_format(out, "%s %s%s\n", keyword, clamps ? "-clamp on " : "", *name);
}

// What OBJ cannot say of one of a material's textures, or NULL.
static const char *loss_of(const gr_material *material, gr_texture_slot slot) {
    gr_sampler sampler = material->samplers[slot];
    return slot == GR_SLOT_OCCLUSION                                              ? "occlusion texture"
           : material->uv_sets[slot] != written_uv_set(material)                  ? "second UV set"
           : sampler.wrap_u == GR_WRAP_MIRROR || sampler.wrap_v == GR_WRAP_MIRROR ? "mirror wrapping"
           : sampler.wrap_u != sampler.wrap_v ? "wrapping that differs in U and V"
           : sampler.nearest                  ? "nearest filtering"
                                              : NULL;
}

static void write_material(writer *self, gr_text *out, const gr_material *material, const char *name) {
    gr_vec4 color = material->base_color;
    gr_vec3 glow = material->emission;
    // For readers that know only Phong's model: the exponent whose highlight is as wide.
    float alpha = gr_max(material->roughness * material->roughness, 0.045f);
    gr_text_format(out, "newmtl %s\nKd %g %g %g\nKs 0.04 0.04 0.04\nNs %g\nKe %g %g %g\nPr %g\nPm %g\nd %g\n",
                   name, (double)color.x, (double)color.y, (double)color.z,
                   (double)(2.0f / (alpha * alpha) - 2.0f), (double)glow.x, (double)glow.y, (double)glow.z,
                   (double)material->roughness, (double)material->metallic,
                   material->alpha_mode == GR_ALPHA_OPAQUE ? 1.0 : (double)color.w);
    write_map(self, out, "map_Kd", material, GR_SLOT_BASE_COLOR, ALL_CHANNELS);
    if (material->alpha_mode != GR_ALPHA_OPAQUE) {
        write_map(self, out, "map_d", material, GR_SLOT_BASE_COLOR, ALL_CHANNELS);
    }
    write_map(self, out, "norm", material, GR_SLOT_NORMAL, ALL_CHANNELS);
    write_map(self, out, "map_Pr", material, GR_SLOT_METAL_ROUGHNESS, GREEN);
    write_map(self, out, "map_Pm", material, GR_SLOT_METAL_ROUGHNESS, BLUE);
    write_map(self, out, "map_Ke", material, GR_SLOT_EMISSION, ALL_CHANNELS);
    gr_text_add(out, "\n");
    for (gr_texture_slot slot = 0; slot < GR_SLOT_COUNT; slot++) {
        const char *loss = material->textures[slot] == GR_NONE ? NULL : loss_of(material, slot);
        if (loss) {
            gr_push(self->arena, &self->files.losses,
                    gr_arena_format(self->arena, "the %s of '%s'", loss, name));
        }
    }
}

// Nine digits give back the same float. Vertex colours are sRGB, as other programs take them.
static void write_vertices(gr_text *out, const gr_mesh *mesh, const gr_vec2 *uvs, gr_transform transform) {
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        gr_vec3 p = gr_transform_point(transform, mesh->positions[i]);
        gr_text_format(out, "v %.9g %.9g %.9g", (double)p.x, (double)p.y, (double)p.z);
        if (mesh->colors) {
            gr_text_format(out, " %.4g %.4g %.4g", gr_srgb_from_linear(mesh->colors[i].r / 255.0),
                           gr_srgb_from_linear(mesh->colors[i].g / 255.0),
                           gr_srgb_from_linear(mesh->colors[i].b / 255.0));
        }
        gr_text_add(out, "\n");
    }
    for (uint32_t i = 0; uvs && i < mesh->vertex_count; i++) {
        gr_text_format(out, "vt %.9g %.9g\n", (double)uvs[i].x, 1.0 - (double)uvs[i].y);
    }
    for (uint32_t i = 0; mesh->normals && i < mesh->vertex_count; i++) {
        gr_vec3 n = gr_rotate(transform.rotation, mesh->normals[i]);
        gr_text_format(out, "vn %.4f %.4f %.4f\n", (double)n.x, (double)n.y, (double)n.z);
    }
}

static void write_part(writer *self, gr_text *out, const gr_part *part, const char *const *material_names) {
    const gr_mesh *mesh = &self->model->meshes[part->mesh];
    const gr_vec2 *uvs = mesh->uvs[written_uv_set(&self->model->materials[mesh->material])];
    write_vertices(out, mesh, uvs, part->transform);
    gr_text_format(out, "usemtl %s\n", material_names[mesh->material]);
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++) {
        size_t vertex = (size_t)mesh->indices[i] + 1;
        gr_text_format(out, i % 3 ? " %zu" : "f %zu", self->positions + vertex);
        if (uvs) {
            gr_text_format(out, "/%zu", self->uvs + vertex);
        }
        if (mesh->normals) {
            gr_text_format(out, uvs ? "/%zu" : "//%zu", self->normals + vertex);
        }
        gr_text_add(out, i % 3 == 2 ? "\n" : "");
    }
    self->positions += mesh->vertex_count;
    self->uvs += uvs ? mesh->vertex_count : 0;
    self->normals += mesh->normals ? mesh->vertex_count : 0;
}

gr_obj_files gr_write_obj(gr_arena *arena, const gr_model *model, const char *stem) {
    writer self = {.arena = arena,
                   .model = model,
                   .stem = one_line(arena, stem),
                   .image_names = gr_new(arena, const char *, (size_t)model->texture_count *CHANNEL_CHOICES)};
    gr_text library = {.arena = arena};
    gr_name_map taken = {.arena = arena};
    const char **material_names = gr_new(arena, const char *, model->material_count);
    for (uint32_t m = 0; m < model->material_count; m++) {
        material_names[m] = unique_name(&taken, model->materials[m].name);
        write_material(&self, &library, &model->materials[m], material_names[m]);
    }
    const char *library_name = gr_arena_format(arena, "%s.mtl", self.stem);
    gr_push(arena, &self.files.companions,
            (gr_named_file){library_name, {(uint8_t *)library.data, library.size}});

    gr_text out = {.arena = arena};
    gr_text_format(&out, "# Written by grouser. Metres, Y up.\nmtllib %s\n", library_name);
    taken = (gr_name_map){.arena = arena};
    const char **node_names = gr_new(arena, const char *, model->node_count);
    const gr_part *parts = model->lods[0].parts;
    for (uint32_t p = 0; p < model->lods[0].part_count; p++) {
        uint32_t node = parts[p].node;
        if (!p || node != parts[p - 1].node) {
            node_names[node] =
                node_names[node] ? node_names[node] : unique_name(&taken, model->nodes[node].name);
            gr_text_format(&out, "o %s\n", node_names[node]);
        }
        write_part(&self, &out, &parts[p], material_names);
    }
    self.files.obj = (gr_bytes){(uint8_t *)out.data, out.size};
    return self.files;
}
