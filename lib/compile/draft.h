// What the compiler asks of the file formats: a model as its file has it, and an image as pixels.
#pragma once

#include <grouser/model.h>

#include "compile/color.h"
#include "compile/files.h"
#include "compile/texture/texture.h"
#include "compile/warnings.h"

enum { GR_MAX_TRIANGLES = 20 * 1000 * 1000, GR_MAX_NODES = 1000 * 1000, GR_MAX_NODE_DEPTH = 1000 };

// Metres from the origin. Farther out, a float cannot tell one metre from the next.
#define GR_MAX_MODEL_COORDINATE 1e7f

// Where a grey map is read from.
typedef enum gr_channel {
    GR_CHANNEL_USUAL,
    GR_CHANNEL_RED,
    GR_CHANNEL_GREEN,
    GR_CHANNEL_BLUE,
    GR_CHANNEL_ALPHA,
    GR_CHANNEL_LUMINANCE,
} gr_channel;

// An image that a material asks for. It has not been looked for yet.
typedef struct gr_image_source {
    const char *path;    // as the artist's machine had it; NULL if there is no image
    const char *name;    // for the texture: the end of that path, in UTF-8
    const char *model;   // the file that asks for it
    gr_strings folders;  // of that file's material libraries
    const uint8_t *data; // the image file's bytes, if the model holds them
    size_t size;
    bool exact; // the path is from the working folder, and is not to be sought elsewhere
    gr_channel channel;
    float bias, gain; // each level becomes bias + gain * level, from 0 to 1
} gr_image_source;

typedef enum gr_ingredient {
    GR_INGREDIENT_WHOLE,
    GR_INGREDIENT_GREEN,
    GR_INGREDIENT_BLUE,
    GR_INGREDIENT_ALPHA,
    GR_INGREDIENT_SPECULAR_GLOSS,
    GR_INGREDIENTS,
} gr_ingredient;

// What one texture is to be made of. Older formats keep opacity, metal and roughness in grey images, which
// each fill one channel.
typedef struct gr_texture_recipe {
    union {
        gr_image_source images[GR_INGREDIENTS];
        gr_image_source image; // the first, which gives all the channels
    };
    bool replaces_color; // the image stands for the material's colour, and is not tinted by it
    float strength;      // of an emission that it replaces
    bool may_be_heights; // a "bump" map, which holds either normals or heights
    const gr_specular_gloss *specular_gloss; // the factors of maps of that kind, which are converted; or NULL
    const char *model;                       // the file that it comes from
    gr_strings losses;                       // warnings of what that file says and the texture cannot keep
} gr_texture_recipe;

// A node that its file marks as a level of detail, whatever its name. Its parent groups the levels.
typedef struct gr_level_mark {
    bool in_group;
    uint32_t number; // 0 is the nearest
    float distance;  // at which it starts, or 0
} gr_level_mark;

// A model on its way through the compiler. Its `textures` are not made yet: the materials' texture indices
// refer to `recipes`.
typedef struct gr_draft {
    gr_model model;
    GR_ARRAY(gr_texture_recipe) recipes;
    gr_level_mark *level_marks; // for each node that was imported
} gr_draft;

struct gr_source;

// Reads an artist's file as it is, into the arena.
typedef bool gr_import_function(gr_arena *arena, gr_files *files, const char *path, struct gr_source *source,
                                gr_diagnostics *diagnostics);

// The message does not name the file. A kind of image that is not known is GR_ERROR_UNSUPPORTED.
typedef gr_status gr_decode_function(gr_arena *arena, const uint8_t *data, size_t size, gr_image *image,
                                     gr_error *error);

typedef struct gr_decoders {
    gr_import_function *model;
    gr_decode_function *image;
} gr_decoders;
