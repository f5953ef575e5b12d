// Warnings that a model differs from what its artist saw. Each has a name, by which a model file can accept
// it.
#pragma once

#include "base/diagnostics.h"

typedef enum gr_warning {
    GR_WARNING_ANIMATION,
    GR_WARNING_CURVED_SURFACES,
    GR_WARNING_DAMAGED_DATA,
    GR_WARNING_HIDDEN_MESHES,
    GR_WARNING_LIGHTS_AND_CAMERAS,
    GR_WARNING_MISSING_MATERIALS,
    GR_WARNING_MISSING_TEXTURES,
    GR_WARNING_MISSING_UVS,
    GR_WARNING_SHADING,
    GR_WARNING_TEXTURE_OPTIONS,
    GR_WARNING_UNUSED_MAPS,
    GR_WARNING_COUNT,
} gr_warning;

// Ends with NULL.
extern const char *const gr_warning_names[GR_WARNING_COUNT + 1];

// Reports the warning with its name in brackets, unless its bit is set in the diagnostics' `accepted`.
void gr_warn(gr_diagnostics *diagnostics, gr_warning warning, gr_location location, const char *format, ...)
    GR_PRINTF(4);
