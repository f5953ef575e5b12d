// What the readers of the model formats share.
//
// A reader refuses a file once, for the first thing that is wrong. What it asks for after that is empty, so
// it need only stop where it would otherwise go on for long.
#pragma once

#include "base/text.h"
#include "compile/source/source.h"

typedef struct gr_model_reader {
    gr_arena *arena; // holds the source, and the file's bytes
    gr_files *files;
    gr_diagnostics *diagnostics;
    gr_source *source;
    bool failed;
    GR_ARRAY(uint32_t) mesh_triangles;
    uint64_t triangle_count; // of all instances
    double pose_count;       // of all clips
    bool warned_of_animation;
    int32_t default_material;
} gr_model_reader;

typedef void gr_format_function(gr_model_reader *reader, gr_bytes file);
gr_format_function gr_read_obj, gr_read_fbx, gr_read_collada, gr_read_gltf;

// reader.c

// Both yield false.
#define gr_refuse_at(reader, location, ...) (gr_report_refusal(reader, location, __VA_ARGS__), gr_refused())
#define gr_refuse(reader, ...) gr_refuse_at(reader, gr_in_file((reader)->source->path), __VA_ARGS__)
void gr_report_refusal(gr_model_reader *reader, gr_location location, const char *format, ...) GR_PRINTF(3);

// Returns its index, or GR_NONE once the file has been refused, as it is past the limits on nodes.
int32_t gr_add_source_node(gr_model_reader *reader, gr_source_node node);

uint32_t gr_add_source_mesh(gr_model_reader *reader, gr_source_mesh mesh);

// One whose mesh has no triangles is left out.
void gr_add_source_instance(gr_model_reader *reader, gr_source_instance instance);

typedef GR_ARRAY(gr_value) gr_property_list;

void gr_add_property(gr_arena *arena, gr_property_list *list, const char *name, gr_value value);

static inline gr_value gr_properties_of(gr_property_list list) {
    return (gr_value){
        .type = list.count ? GR_VALUE_MAP : GR_VALUE_NULL, .count = list.count, .items = list.items};
}

// The vertical field of view of a picture that is `aspect` times as wide as it is high.
float gr_vertical_view(float horizontal, float aspect);

// Which point of a triangle strip or fan is this corner of its triangles.
static inline uint32_t gr_strip_corner(uint32_t corner, bool is_fan) {
    uint32_t triangle = corner / 3;
    uint32_t place = corner % 3;
    return is_fan ? (place ? triangle + place : 0)
                  : triangle + (triangle % 2 && place < 2 ? 1 - place : place);
}

void gr_warn_of_curved_surface(const gr_model_reader *reader, gr_location location, const char *name);

// Rows of three or four sRGB channels become linear, with alpha as it is. They may run to 255.
void gr_make_colors_linear(float *colors, size_t count, size_t width);

// material.c

// Matt and opaque, with no maps.
gr_source_material gr_plain_material(const gr_model_reader *reader, const char *name, float grey);

uint32_t gr_add_source_material(gr_model_reader *reader, const gr_source_material *material);

// The index of the material for faces that have none, which is added on first use.
uint32_t gr_default_material(gr_model_reader *reader, const char *name, float grey);

// Brings both into range, and blends a material that is not opaque.
void gr_set_phong_color(gr_source_material *material, gr_vec3 diffuse, float opacity);

// Blender writes a roughness r as the exponent (1 - r)^2 * `smoothest`, which is not Phong's.
float gr_blender_roughness(float exponent, float smoothest);

// An image that repeats on the first set of UVs. With an empty path, it is no map.
gr_source_map gr_plain_map(const gr_model_reader *reader, const char *path);

void gr_scale_and_shift_map(gr_source_map *map, gr_vec2 scale, gr_vec2 offset);

// Makes a map of how shiny the material is its map of roughness, where white is as rough as it is now.
void gr_set_shininess_map(gr_source_material *material, gr_source_map map);

// Notes a map that a metallic-roughness material has no place for, unless the material uses that image
// anyway.
void gr_note_unused_map(const gr_model_reader *reader, gr_source_material *material, gr_location location,
                        const char *kind, const gr_source_map *map);

// text.c

static inline bool gr_starts_with(gr_bytes bytes, const char *text) {
    return bytes.size >= strlen(text) && !memcmp(bytes.data, text, strlen(text));
}

static inline bool gr_is_digit(char c) { return c >= '0' && c <= '9'; }

// Control characters count too: old editors end a file with one.
static inline bool gr_is_blank(char c) { return (unsigned char)c <= ' '; }

// A copy in which bytes that are not UTF-8 are question marks.
const char *gr_utf8_name(gr_arena *arena, const char *name);

// Converts UTF-16, and drops a byte order mark and any NULs and blanks at the end. One NUL then follows.
bool gr_open_text(gr_model_reader *reader, const char *path, gr_bytes *text);

// Reads a number such as -1.5, .5 or 2e-3, in any locale. Returns where it ends, or NULL if there is none.
const char *gr_parse_decimal(const char *text, bool comma_is_point, double *value);

// The same, but it also reads what C libraries print for a number that is not finite, as NaN.
const char *gr_parse_printed(const char *text, bool comma_is_point, double *value);

// Appends the bytes to `out`. False if the text is not base64.
bool gr_decode_base64(const char *text, size_t size, gr_text *out);
