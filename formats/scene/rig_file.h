// Writes a rig file: a model file in which all that the rigger found stands commented out.
#pragma once

#include "base/text.h"
#include "formats/scene/model_file.h"
#include "rig/rigger.h"

// `source` is the path of the model, or of a model file to extend, as seen from the new file's folder.
void gr_write_rig_file(gr_text *text, const char *source, const gr_model_settings *settings,
                       const gr_rig *rig, const gr_rig_findings *findings);

// Whether the bytes are just as gr_write_rig_file left them.
bool gr_rig_file_is_untouched(gr_arena *arena, gr_bytes bytes);

// "-z" for an axis, else "[x, 0, z]".
const char *gr_forward_text(gr_arena *arena, gr_vec3 forward);
