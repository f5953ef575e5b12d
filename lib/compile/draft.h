// What the compiler asks of the file formats: a model as its file has it, and an image as pixels.
#pragma once

#include <grouser/model.h>

#include "base/diagnostics.h"
#include "compile/files.h"
#include "compile/texture/texture.h"

enum { GR_MAX_TRIANGLES = 20 * 1000 * 1000, GR_MAX_NODES = 1000 * 1000, GR_MAX_NODE_DEPTH = 1000 };

// Metres from the origin. Farther out, a float cannot tell one metre from the next.
#define GR_MAX_MODEL_COORDINATE 1e7f

// An image that a material asks for. It has not been looked for yet.
typedef struct gr_image_source {
    const char *path;    // as the artist's machine had it; NULL if there is no image
    const char *name;    // for the texture: the end of that path, in UTF-8
    const char *model;   // the file that asks for it
    gr_strings folders;  // of that file's material libraries
    const uint8_t *data; // the image file's bytes, if the model holds them
    size_t size;
    bool exact; // the path is from the working folder, and is not to be sought elsewhere
} gr_image_source;

// What one texture is to be made of. Older formats keep opacity, metal and roughness in grey images.
typedef struct gr_texture_recipe {
    gr_image_source image;              // all its channels
    gr_image_source green, blue, alpha; // grey images that each fill one channel
    bool replaces_color;                // the image stands for the material's colour, and is not tinted by it
    bool may_be_heights;                // a "bump" map, which holds either normals or heights
    const char *model;                  // the file that it comes from
    gr_strings losses;                  // warnings of what that file says and the texture cannot keep
} gr_texture_recipe;

// A model on its way through the compiler. Its `textures` are not made yet: the materials' texture indices
// refer to `recipes`.
typedef struct gr_draft {
    gr_model model;
    GR_ARRAY(gr_texture_recipe) recipes;
    bool hides_wrapping; // the source clamps or mirrors some texture, and Assimp does not say which
} gr_draft;

// Fills in nodes, materials, welded meshes with normals, and one level of parts, in metres with Y up.
// Node 0 is the root. A mesh that is used once lies in model space, and its part has the identity transform.
// `adjust` turns and scales the whole model about its origin.
typedef bool gr_import_function(gr_arena *arena, gr_files *files, const char *path, gr_mat3 adjust,
                                gr_draft *draft, gr_diagnostics *diagnostics);

// The message does not name the file. A kind of image that is not known is GR_ERROR_UNSUPPORTED.
typedef gr_status gr_decode_function(gr_arena *arena, const uint8_t *data, size_t size, gr_image *image,
                                     gr_error *error);

typedef struct gr_decoders {
    gr_import_function *model;
    gr_decode_function *image;
} gr_decoders;
