#include "compile/warnings.h"

const char *const gr_warning_names[GR_WARNING_COUNT + 1] = {
    [GR_WARNING_ANIMATION] = "animation",
    [GR_WARNING_CURVED_SURFACES] = "curved_surfaces",
    [GR_WARNING_DAMAGED_DATA] = "damaged_data",
    [GR_WARNING_HIDDEN_MESHES] = "hidden_meshes",
    [GR_WARNING_LIGHTS_AND_CAMERAS] = "lights_and_cameras",
    [GR_WARNING_MISSING_MATERIALS] = "missing_materials",
    [GR_WARNING_MISSING_TEXTURES] = "missing_textures",
    [GR_WARNING_MISSING_UVS] = "missing_uvs",
    [GR_WARNING_SHADING] = "shading",
    [GR_WARNING_TEXTURE_OPTIONS] = "texture_options",
    [GR_WARNING_UNUSED_MAPS] = "unused_maps",
};

void gr_warn(gr_diagnostics *diagnostics, gr_warning warning, gr_location location, const char *format, ...) {
    if (diagnostics->accepted >> warning & 1) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    const char *message = gr_arena_vformat(diagnostics->arena, format, arguments);
    va_end(arguments);
    gr_report_warning(diagnostics, location, "%s [%s]", message, gr_warning_names[warning]);
}
