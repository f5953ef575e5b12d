// Draws a world with OpenGL 3.3 or OpenGL ES 3.0. This is a library of its own, libgrouser-render.
// The host makes the context, and keeps it current for every call here that takes a renderer.
// Those calls set every binding and setting that they depend on, and do not put them back. They also clear
// GL's pending errors, so read yours first.
// The world's assets must have been loaded with their geometry and textures.
#ifndef GROUSER_RENDER_H
#define GROUSER_RENDER_H

#include <grouser/effects.h>

#define GR_MAX_PICTURE_SIDE 8192

GR_BEGIN_DECLS

typedef struct gr_renderer gr_renderer;

typedef struct gr_renderer_def {
    gr_quality quality;
    gr_allocator allocator;
} gr_renderer_def;

static inline gr_renderer_def gr_default_renderer_def(void) {
    gr_renderer_def def = {GR_QUALITY_HIGH, {NULL, NULL, NULL}};
    return def;
}

GR_API gr_status gr_renderer_create(const gr_renderer_def *def, gr_renderer **renderer, gr_error *error);
GR_API void gr_renderer_destroy(gr_renderer *renderer);

// A renderer keeps a copy of each mesh and texture that it has drawn. Call this when their pack is closed.
GR_API void gr_renderer_forget(gr_renderer *renderer);

enum {
    GR_OVERLAY_BOXES = 1,
    GR_OVERLAY_SPHERES = 2,
    GR_OVERLAY_HULLS = 4, // colliders of every kind
    GR_OVERLAY_CONTACTS = 8,
    GR_OVERLAY_ISLANDS = 16,
    GR_OVERLAY_RAYS = 32,  // of the suspension
    GR_OVERLAY_CHAIN = 64, // attached points red, free ones white
    GR_OVERLAY_CONSTRAINTS = 128,
};

typedef struct gr_frame_def {
    uint32_t width, height;
    gr_transform eye; // looks along its -Z
    gr_camera camera;
    float blend;            // from the step before (0) to the latest (1)
    int32_t lod;            // for every model, or GR_NONE for the levels that the world chose
    uint32_t overlays;      // GR_OVERLAY_* bits
    gr_entity selected;     // is outlined
    uint32_t framebuffer;   // to draw into; 0 is the window's. It must not be multisampled.
    bool depth;             // also fill its depth buffer, of any format, and the renderer's depth texture
    bool without_occlusion; // draw even what the scene's occlusion hides
} gr_frame_def;

static inline gr_frame_def gr_default_frame_def(void) {
    gr_frame_def def = {1280,
                        720,
                        {{0, 0, 0}, {0, 0, 0, 1}},
                        {40.0f * GR_DEGREE, 0.1f, 2000.0f},
                        1.0f,
                        GR_NONE,
                        0,
                        {0, 0},
                        0,
                        false,
                        false};
    return def;
}

// Writes sRGB colours.
GR_API gr_status gr_render_frame(gr_renderer *renderer, const gr_world *world, const gr_frame_def *frame,
                                 gr_error *error);

// After a frame with `depth`, a GL_TEXTURE_2D of its size with the depth of all but translucent surfaces:
// 0 at the near plane and 1 at the far one. It lasts until the next frame.
GR_API uint32_t gr_renderer_depth_texture(const gr_renderer *renderer);

// Column by column, to GL's clip space, in which depth runs from -1 to 1.
typedef struct gr_frame_matrices {
    float projection[16];      // from the eye's space
    float view_projection[16]; // from the world
} gr_frame_matrices;

GR_API gr_frame_matrices gr_matrices_of_frame(const gr_frame_def *frame);

// Of the last frame, shadows apart.
typedef struct gr_render_counts {
    uint32_t draw_calls, track_draw_calls;
    uint32_t culled; // draws that lay outside the view
    uint64_t triangles;
    uint32_t occluded; // draws within the view that occlusion hid
} gr_render_counts;

GR_API gr_render_counts gr_renderer_counts(const gr_renderer *renderer);

typedef struct gr_pick {
    gr_entity entity; // gr_no_entity() where there is only sky
    gr_vec3 position;
} gr_pick;

// What is seen at the middle of a pixel, counted from the top left. Draws each entity in a colour that
// encodes its id, and reads the pixel.
GR_API gr_status gr_render_pick(gr_renderer *renderer, const gr_world *world, const gr_frame_def *frame,
                                uint32_t x, uint32_t y, gr_pick *pick, gr_error *error);

// The same by a ray against bounds and then triangles. It needs no GL, and so cannot see through the holes
// of an ASTC texture.
GR_API gr_status gr_ray_pick(const gr_world *world, const gr_frame_def *frame, uint32_t x, uint32_t y,
                             const gr_allocator *allocator, gr_pick *pick, gr_error *error);

GR_END_DECLS

#endif
