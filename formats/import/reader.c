#include "formats/import/reader.h"

// Exporters do write a colour a little over 1. One that goes past this is counted in bytes.
static const float BRIGHTEST_FRACTION = 2.0f;

void gr_report_refusal(gr_model_reader *reader, gr_location location, const char *format, ...) {
    if (reader->failed) {
        return;
    }
    reader->failed = true;
    va_list arguments;
    va_start(arguments, format);
    const char *message = gr_arena_vformat(reader->arena, format, arguments);
    va_end(arguments);
    gr_report_error(reader->diagnostics, location, "%s", message);
}

int32_t gr_add_source_node(gr_model_reader *reader, gr_source_node node) {
    gr_source *source = reader->source;
    if (reader->failed) {
        return GR_NONE;
    }
    node.depth = node.parent == GR_NONE ? 0 : source->nodes.items[node.parent].depth + 1;
    if (node.depth > GR_MAX_NODE_DEPTH || source->nodes.count >= GR_MAX_NODES) {
        gr_refuse(reader, "its hierarchy is past the limit of %d nodes, %d deep; join some of them",
                  GR_MAX_NODES, GR_MAX_NODE_DEPTH);
        return GR_NONE;
    }
    node.name = gr_utf8_name(reader->arena, node.name);
    gr_push(reader->arena, &source->nodes, node);
    return (int32_t)source->nodes.count - 1;
}

uint32_t gr_add_source_mesh(gr_model_reader *reader, gr_source_mesh mesh) {
    uint32_t triangles = 0;
    for (uint32_t face = 0; face < mesh.face_count; face++) {
        triangles += GR_MAX(gr_face_size(&mesh, face), 2u) - 2;
    }
    gr_push(reader->arena, &reader->mesh_triangles, triangles);
    gr_push(reader->arena, &reader->source->meshes, mesh);
    return reader->source->meshes.count - 1;
}

void gr_add_source_instance(gr_model_reader *reader, gr_source_instance instance) {
    uint32_t triangles = reader->mesh_triangles.items[instance.mesh];
    reader->triangle_count += triangles;
    if (reader->triangle_count > GR_MAX_TRIANGLES) {
        gr_refuse(reader,
                  "it has more triangles than the limit of %d; simplify it, or split it into several models",
                  GR_MAX_TRIANGLES);
    } else if (triangles) {
        gr_push(reader->arena, &reader->source->instances, instance);
    }
}

void gr_add_property(gr_arena *arena, gr_property_list *list, const char *name, gr_value value) {
    value.key = gr_utf8_name(arena, name);
    gr_push(arena, list, value);
}

float gr_vertical_view(float horizontal, float aspect) {
    float half = gr_finite(horizontal) ? gr_clamp(horizontal, 0.0f, GR_PI) / 2.0f : 0.0f;
    return 2.0f * gr_atan2(gr_sin(half), aspect * gr_cos(half));
}

void gr_warn_of_curved_surface(const gr_model_reader *reader, gr_location location, const char *name) {
    gr_warn(reader->diagnostics, GR_WARNING_CURVED_SURFACES, location,
            "the NURBS or other curved surface of '%s' is left out; convert it to polygons", name);
}

void gr_make_colors_linear(float *colors, size_t count, size_t width) {
    double scales[2] = {1.0, 1.0}; // of the colours, and of alpha
    for (size_t i = 0; i < count * width; i++) {
        scales[i % width == 3] = colors[i] > BRIGHTEST_FRACTION ? 255.0 : scales[i % width == 3];
    }
    for (size_t i = 0; i < count * width; i++) {
        double value = (double)colors[i] / scales[i % width == 3];
        colors[i] = i % width == 3 ? (float)value : gr_linear_from_srgb(value);
    }
}
