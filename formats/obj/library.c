// Finds an OBJ file's material libraries, and reads them.
#include "formats/obj/read.h"

#include "compile/path.h"

// A library with a diffuse colour past this counts its colours in bytes.
static const float BRIGHTEST_FRACTION = 16.0f;

// The specular exponent that Blender writes for a roughness of 0.
static const float BLENDER_SMOOTHEST = 1000.0f;

enum { KD, KS, KE, KA, COLORS, NS = COLORS, D, TR, PR, PM, ILLUM, VALUES };
static const char *const value_keywords[VALUES] = {"Kd", "Ks", "Ke", "Ka", "Ns",
                                                   "d",  "Tr", "Pr", "Pm", "illum"};

// Those with no role of their own are SHININESS, REFLECTION or left out.
enum { SHININESS = GR_MAP_ROLES, REFLECTION, UNUSED };
static const struct {
    const char *keyword, *kind;
    int role;
} map_kinds[] = {
    {"map_Kd", "diffuse", GR_MAP_COLOR},
    {"map_Ke", "emission", GR_MAP_EMISSION},
    {"map_d", "opacity", GR_MAP_OPACITY},
    {"norm", "normal", GR_MAP_NORMAL},
    {"map_Kn", "normal", GR_MAP_NORMAL},
    {"map_bump", "bump", GR_MAP_NORMAL},
    {"bump", "bump", GR_MAP_NORMAL},
    {"map_Pr", "roughness", GR_MAP_ROUGHNESS},
    {"map_Pm", "metal", GR_MAP_METAL},
    {"map_Ns", "shininess", SHININESS},
    {"map_refl", "reflection", REFLECTION},
    {"refl", "reflection", REFLECTION},
    {"map_Ks", "specular", UNUSED},
    {"map_disp", "displacement", UNUSED},
    {"disp", "displacement", UNUSED},
    {"decal", "decal", UNUSED},
    {"map_Ps", "sheen", UNUSED},
    {"map_Tr", "transparency", UNUSED},
};

typedef struct stated_map {
    size_t kind;
    gr_source_map map;
    gr_location location;
} stated_map;

// A material as its statements give it.
typedef struct stated_material {
    const char *name;
    bool given[VALUES];
    gr_vec3 values[VALUES]; // one number fills all three
    GR_ARRAY(stated_map) maps;
} stated_material;

typedef struct library {
    gr_obj_lines lines;
    bool by_blender, in_bytes;
    GR_ARRAY(stated_material) materials;
} library;

// With the primaries and the white of sRGB.
static gr_vec3 color_from_xyz(gr_vec3 xyz) {
    return gr_v3(gr_dot(xyz, gr_v3(3.2406f, -1.5372f, -0.4986f)),
                 gr_dot(xyz, gr_v3(-0.9689f, 1.8758f, 0.0415f)),
                 gr_dot(xyz, gr_v3(0.0557f, -0.2040f, 1.0570f)));
}

static void read_value(library *self, int which, gr_slice rest, stated_material *material) {
    const gr_obj_lines *lines = &self->lines;
    gr_slice after = rest;
    gr_slice form = gr_take_word(&after);
    bool spectral = which < COLORS && gr_slice_is(form, "spectral");
    bool halo = which == D && gr_slice_is(form, "-halo");
    bool xyz = which < COLORS && gr_slice_is(form, "xyz");
    if ((spectral && which != KA) || halo) {
        gr_warn(
            lines->reader->diagnostics, GR_WARNING_SHADING, gr_obj_location(lines, form.start), "%s",
            halo
                ? "a halo is left out, so the surface is as clear at its edges as in its middle; remove -halo"
                : "a spectral colour is left out; give its red, green and blue");
    }
    rest = halo || xyz ? after : rest;
    float numbers[3] = {0};
    for (int i = 0; i < 3 && !spectral; i++) {
        numbers[i] = numbers[0];
        if (i == 0 || (which < COLORS && !gr_is_spent(rest))) {
            gr_expect_number(lines, &rest, &numbers[i]);
        }
    }
    gr_vec3 value = gr_v3(numbers[0], numbers[1], numbers[2]);
    material->values[which] = xyz ? color_from_xyz(value) : value;
    material->given[which] = !spectral;
    if (which == KD && !self->in_bytes && gr_largest(value) > BRIGHTEST_FRACTION) {
        self->in_bytes = true;
        gr_report_note(lines->reader->diagnostics, gr_obj_location(lines, rest.start),
                       "a colour runs from 0 to 1, so this library's are taken to run to 255");
    }
}

static void read_statement(library *self, gr_slice rest) {
    const gr_obj_lines *lines = &self->lines;
    gr_arena *arena = lines->reader->arena;
    gr_slice keyword = gr_take_word(&rest);
    gr_location location = gr_obj_location(lines, keyword.start);
    if (*keyword.start == '#') {
        self->by_blender |= !self->materials.count && gr_slice_is(gr_take_word(&rest), "Blender");
        return;
    }
    if (gr_has_false_space(keyword)) {
        gr_refuse_obj(lines, keyword.start,
                      "this is not an MTL statement; put plain spaces between a keyword and what follows");
    }
    if (gr_slice_is(keyword, "newmtl")) {
        gr_push(arena, &self->materials, (stated_material){.name = gr_slice_string(arena, rest)});
    }
    stated_material stray = {0};
    stated_material *material =
        self->materials.count ? &self->materials.items[self->materials.count - 1] : &stray;
    bool known = false;
    for (size_t i = 0; i < GR_COUNT(map_kinds); i++) {
        if (gr_slice_is(keyword, map_kinds[i].keyword)) {
            gr_source_map map = gr_read_obj_map(lines, rest, map_kinds[i].role == GR_MAP_NORMAL);
            gr_push(arena, &map.image.folders, gr_path_folder(arena, lines->file));
            gr_push(arena, &material->maps, (stated_map){i, map, location});
            known = true;
        }
    }
    for (int i = 0; i < VALUES; i++) {
        if (gr_slice_is(keyword, value_keywords[i])) {
            read_value(self, i, rest, material);
            known = true;
        }
    }
    if (known && material == &stray) {
        gr_warn(lines->reader->diagnostics, GR_WARNING_DAMAGED_DATA, location,
                "this line belongs to no material, and is ignored; put `newmtl NAME` before it");
    }
}

// Where two statements fill one role, the first in the table wins.
static void assign_maps(const library *self, const stated_material *stated, gr_source_material *material) {
    for (size_t kind = 0; kind < GR_COUNT(map_kinds); kind++) {
        int role = map_kinds[kind].role;
        bool is_shininess = role == SHININESS && !self->by_blender;
        // Blender writes its maps of roughness and metal under those names.
        role = role == SHININESS                        ? GR_MAP_ROUGHNESS
               : role == REFLECTION && self->by_blender ? GR_MAP_METAL
                                                        : role;
        for (uint32_t i = stated->maps.count; role < GR_MAP_ROLES && i-- > 0;) {
            if (stated->maps.items[i].kind != kind || material->maps[role].image.path) {
                continue;
            }
            material->maps[role] = stated->maps.items[i].map;
            if (is_shininess) {
                gr_set_shininess_map(material, stated->maps.items[i].map);
            }
        }
    }
    for (uint32_t i = 0; i < stated->maps.count; i++) {
        const stated_map *map = &stated->maps.items[i];
        gr_note_unused_map(self->lines.reader, material, map->location, map_kinds[map->kind].kind, &map->map);
    }
}

static gr_source_material convert(const library *self, const stated_material *stated) {
    const char *name = *stated->name ? stated->name : GR_OBJ_DEFAULT_NAME;
    gr_source_material material = gr_plain_material(self->lines.reader, name, GR_OBJ_DEFAULT_GREY);
    const gr_vec3 *values = stated->values;
    const bool *given = stated->given;
    float unit = self->in_bytes ? 1.0f / 255.0f : 1.0f;
    gr_set_phong_color(&material, given[KD] ? gr_scale(values[KD], unit) : gr_splat(GR_OBJ_DEFAULT_GREY),
                       given[D] ? values[D].x : 1.0f - values[TR].x);
    material.values.emission = gr_max3(gr_scale(values[KE], unit), gr_splat(0.0f));
    material.values.roughness = given[PR] ? values[PR].x
                                : self->by_blender && given[NS]
                                    ? gr_blender_roughness(values[NS].x, BLENDER_SMOOTHEST)
                                    : gr_phong_roughness(values[KS], values[NS].x);
    // Blender marks a metal by an illumination model with reflections, and writes how much of one it is as
    // Ka.
    bool blender_metal = self->by_blender && (values[ILLUM].x == 3.0f || values[ILLUM].x == 6.0f);
    material.values.metallic = blender_metal && !given[PM] ? values[KA].x : values[PM].x;
    assign_maps(self, stated, &material);
    return material;
}

void gr_read_obj_library(gr_model_reader *reader, const char *path, gr_bytes bytes,
                         gr_obj_libraries *libraries) {
    library self = {0};
    gr_open_obj_lines(reader, path, bytes, &self.lines);
    for (gr_slice statement; gr_next_obj_statement(&self.lines, &statement);) {
        read_statement(&self, statement);
    }
    // Of two definitions in one library, the later holds.
    for (uint32_t i = self.materials.count; i-- > 0;) {
        gr_source_material material = convert(&self, &self.materials.items[i]);
        gr_name_map_add(&libraries->materials, self.materials.items[i].name,
                        gr_add_source_material(reader, &material));
    }
}

static void read_library(gr_model_reader *reader, const char *path, gr_obj_libraries *libraries) {
    for (uint32_t i = 0; i < libraries->paths.count; i++) {
        if (!strcmp(libraries->paths.items[i], path)) {
            return;
        }
    }
    gr_push(reader->arena, &libraries->paths, path);
    gr_bytes bytes;
    gr_error error;
    if (gr_read_named_file(reader->files, reader->source->path, path, reader->arena, &bytes, &error) !=
        GR_OK) {
        gr_refuse_at(reader, gr_in_file(path), "%s", error.message);
        return;
    }
    gr_read_obj_library(reader, path, bytes, libraries);
}

// As the file names it, or else beside the OBJ file. In any letter case.
static gr_strings seek_library(const gr_model_reader *reader, const char *name) {
    const char *folder = gr_path_folder(reader->arena, reader->source->path);
    const char *path = gr_path_join(reader->arena, folder, name);
    gr_strings found = gr_seek_file(reader->files, path);
    return found.count || !strpbrk(name, "/\\")
               ? found
               : gr_seek_file(reader->files, gr_path_join(reader->arena, folder, gr_path_name(path)));
}

// People rename an OBJ file and its library together, and leave the old name inside.
static gr_strings seek_namesake(const gr_model_reader *reader, gr_location location, const char *missing) {
    gr_arena *arena = reader->arena;
    const char *name = gr_arena_format(arena, "%s.mtl", gr_path_stem(arena, location.file));
    gr_strings found = seek_library(reader, name);
    gr_warn(reader->diagnostics, GR_WARNING_MISSING_MATERIALS, location,
            "the material library '%s' is missing, so %s; put it in %s", missing,
            found.count ? gr_arena_format(arena, "%s stands in for it", name)
                        : "its materials are plain grey",
            gr_path_folder(arena, location.file));
    return found;
}

void gr_read_obj_libraries(const gr_obj_lines *obj, gr_slice names, gr_obj_libraries *libraries) {
    gr_model_reader *reader = obj->reader;
    gr_location location = gr_obj_location(obj, names.start);
    while (!gr_is_spent(names) && !reader->failed) {
        // A name may hold spaces, so each runs up to the word that ends in .mtl.
        gr_slice name = {names.start, names.start};
        for (bool whole = false; !whole && names.start < names.end;) {
            gr_slice word = gr_take_word(&names);
            name.end = word.end;
            word.end -= word.end[-1] == '"';
            whole = gr_slice_size(word) >= 4 && gr_slice_is((gr_slice){word.end - 4, word.end}, ".mtl");
        }
        bool quoted = gr_slice_size(name) > 1 && *name.start == '"' && name.end[-1] == '"';
        const char *wanted =
            gr_slice_string(reader->arena, (gr_slice){name.start + quoted, name.end - quoted});
        gr_strings found = seek_library(reader, wanted);
        found = found.count ? found : seek_namesake(reader, location, wanted);
        if (found.count > 1) {
            gr_refuse_at(reader, location, "both %s and %s could be this material library; remove one",
                         found.items[0], found.items[1]);
        } else if (found.count) {
            read_library(reader, found.items[0], libraries);
        }
    }
}
