// Uploads textures. BC blocks that the driver cannot read are decoded first.
#include "render/gpu.h"

#include "asset/texels.h"

typedef struct gl_format {
    GLenum linear, srgb;
} gl_format;

static const gl_format gl_formats[] = {
    [GR_TEXTURE_RGBA8] = {GL_RGBA8, GL_SRGB8_ALPHA8},
    [GR_TEXTURE_BC1] = {GL_COMPRESSED_RGB_S3TC_DXT1_EXT, GL_COMPRESSED_SRGB_S3TC_DXT1_EXT},
    [GR_TEXTURE_BC3] = {GL_COMPRESSED_RGBA_S3TC_DXT5_EXT, GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT},
    [GR_TEXTURE_BC5] = {GL_COMPRESSED_RG_RGTC2, GL_COMPRESSED_RG_RGTC2},
    [GR_TEXTURE_ASTC_4X4] = {GL_COMPRESSED_RGBA_ASTC_4x4_KHR, GL_COMPRESSED_SRGB8_ALPHA8_ASTC_4x4_KHR},
    [GR_TEXTURE_ASTC_5X5] = {GL_COMPRESSED_RGBA_ASTC_5x5_KHR, GL_COMPRESSED_SRGB8_ALPHA8_ASTC_5x5_KHR},
    [GR_TEXTURE_ASTC_6X6] = {GL_COMPRESSED_RGBA_ASTC_6x6_KHR, GL_COMPRESSED_SRGB8_ALPHA8_ASTC_6x6_KHR},
    [GR_TEXTURE_ASTC_8X8] = {GL_COMPRESSED_RGBA_ASTC_8x8_KHR, GL_COMPRESSED_SRGB8_ALPHA8_ASTC_8x8_KHR},
};

static bool driver_reads(const gr_texture *texture) {
    bool desktop = epoxy_is_desktop_gl();
    switch (texture->format) {
    case GR_TEXTURE_BC1:
    case GR_TEXTURE_BC3:
        return epoxy_has_gl_extension("GL_EXT_texture_compression_s3tc") &&
               (!texture->srgb || epoxy_has_gl_extension(desktop ? "GL_EXT_texture_sRGB"
                                                                 : "GL_EXT_texture_compression_s3tc_srgb"));
    case GR_TEXTURE_BC5:
        return desktop || epoxy_has_gl_extension("GL_EXT_texture_compression_rgtc");
    case GR_TEXTURE_RGBA8:
        return true;
    default:
        return epoxy_has_gl_extension("GL_KHR_texture_compression_astc_ldr") ||
               (!desktop && epoxy_gl_version() >= 32);
    }
}

static void upload_mipmap(gr_arena *arena, const gr_texture *texture, const uint8_t *data, GLint level,
                          uint32_t width, uint32_t height) {
    gr_arena *scratch = gr_arena_scratch(arena);
    gr_texture_format format = texture->format;
    if (!driver_reads(texture)) {
        gr_rgba *pixels = gr_new(scratch, gr_rgba, (size_t)width * height);
        gr_decode_mipmap(format, data, width, height, pixels);
        data = (const uint8_t *)pixels;
        format = GR_TEXTURE_RGBA8;
    }
    GLenum name = texture->srgb ? gl_formats[format].srgb : gl_formats[format].linear;
    if (format == GR_TEXTURE_RGBA8) {
        glTexImage2D(GL_TEXTURE_2D, level, (GLint)name, (GLsizei)width, (GLsizei)height, 0, GL_RGBA,
                     GL_UNSIGNED_BYTE, data);
    } else {
        glCompressedTexImage2D(GL_TEXTURE_2D, level, name, (GLsizei)width, (GLsizei)height, 0,
                               (GLsizei)gr_mipmap_size(format, width, height), data);
    }
    gr_arena_destroy(scratch);
}

// It starts at the largest mipmap that the driver has room for.
static GLuint upload_texture(gr_arena *arena, const gr_texture *texture) {
    GLuint name = gr_gpu_new_texture(arena);
    glBindTexture(GL_TEXTURE_2D, name);
    GLint longest = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &longest);
    const uint8_t *data = texture->data;
    GLint uploaded = 0;
    for (uint32_t level = 0; level < texture->mip_count; level++) {
        uint32_t width = gr_mipmap_side(texture->width, level);
        uint32_t height = gr_mipmap_side(texture->height, level);
        if (GR_MAX(width, height) <= (uint32_t)longest) {
            upload_mipmap(arena, texture, data, uploaded++, width, height);
        }
        data += gr_mipmap_size(texture->format, width, height);
    }
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, uploaded - 1);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    return name;
}

bool gr_gpu_bind_texture(gr_pointer_map *copies, const gr_texture *texture, uint32_t unit,
                         const gr_texture **unread) {
    GLuint *name = gr_pointer_record(copies, texture, 0, sizeof *name);
    glActiveTexture(GL_TEXTURE0 + unit);
    if (!*name && texture->data && gr_is_astc(texture->format) && !driver_reads(texture)) {
        *unread = texture;
    } else if (!*name && texture->data) {
        *name = upload_texture(copies->arena, texture);
    }
    glBindTexture(GL_TEXTURE_2D, *name);
    return *name != 0;
}
