// Reads an FBX file: its models as nodes first, and then what each of them draws.
#include "formats/fbx/fbx.h"

// In Blender, to hide an object is not to hide its children, whatever its files say.
static gr_visibility read_visibility(const gr_fbx *fbx, const gr_fbx_object *model) {
    if (gr_fbx_scalar(model, "Visibility", 1.0) == 0.0 || gr_fbx_scalar(model, "Show", 1.0) == 0.0) {
        return GR_HIDDEN;
    }
    return fbx->by_blender || gr_fbx_scalar(model, "Visibility Inheritance", 1.0) == 0.0
               ? GR_VISIBLE
               : GR_VISIBLE_WITH_PARENT;
}

// Each child of a LOD group is a level. Its threshold is a distance, or else a share of the screen, which is
// of no use here.
static gr_level_mark level_in(const gr_fbx *fbx, const gr_fbx_object *parent, uint32_t number) {
    const gr_fbx_object *group = gr_fbx_source(parent, "NodeAttribute", "LodGroup");
    gr_level_mark mark = {.in_group = group || gr_fbx_is(parent, "Model", "LodGroup"), .number = number};
    if (group && number && gr_fbx_scalar(group, "ThresholdsUsedAsPercentage", 0.0) == 0.0) {
        const char *name = gr_arena_format(fbx->reader->arena, "Thresholds|Level%u", number - 1);
        mark.distance = (float)gr_fbx_scalar(group, name, 0.0);
    }
    return mark;
}

static void visit(const gr_fbx *fbx, gr_fbx_object *model, int32_t parent, const gr_fbx_placement *above,
                  gr_level_mark level) {
    gr_source_node node = {.name = model->name,
                           .parent = parent,
                           .visibility = read_visibility(fbx, model),
                           .hidden_layer = model->hidden_layer,
                           .level = level};
    gr_fbx_transform transform = gr_read_fbx_transform(model);
    gr_fbx_placement here = gr_place_fbx_model(&transform, above, &node.to_pivot);
    node.world = gr_fbx_world(&here);
    gr_read_fbx_attachments(fbx, model, &node);
    model->made = gr_add_source_node(fbx->reader, node);
    bool is_group = level_in(fbx, model, 0).in_group;
    uint32_t next = 0;
    uint32_t count = 0;
    for (gr_fbx_object *child;
         !fbx->reader->failed && (child = gr_fbx_next_source(model, "Model", NULL, &next));) {
        if (child->made == GR_NONE) {
            visit(fbx, child, model->made, &here,
                  is_group ? level_in(fbx, model, count++) : (gr_level_mark){0});
        }
    }
}

static void draw_geometry(const gr_fbx *fbx, const gr_fbx_object *model, gr_fbx_object *geometry) {
    gr_model_reader *reader = fbx->reader;
    GR_ARRAY(uint32_t) materials = {0};
    uint32_t next = 0;
    for (gr_fbx_object *material; (material = gr_fbx_next_source(model, "Material", NULL, &next));) {
        gr_push(reader->arena, &materials, gr_read_fbx_material(fbx, material));
    }
    if (!materials.count) {
        gr_push(reader->arena, &materials,
                gr_default_material(reader, "DefaultMaterial", GR_FBX_DEFAULT_GREY));
    }
    gr_affine geometric = gr_fbx_geometric_transform(model);
    gr_source_instance instance = {
        .node = (uint32_t)model->made,
        .mesh = gr_read_fbx_mesh(fbx, geometry, model->name),
        .world = gr_affine_mul(reader->source->nodes.items[model->made].world, geometric),
        .materials = materials.items,
        .slot_count = materials.count};
    instance.morph_weights = geometry->morph_weights;
    instance.skin = gr_read_fbx_skin(fbx, geometry, geometric);
    gr_add_source_instance(reader, instance);
}

static void draw_model(const gr_fbx *fbx, const gr_fbx_object *model) {
    static const char *const surfaceless[] = {"Line", "NurbsCurve", "Boundary", "Shape"};
    uint32_t next = 0;
    for (gr_fbx_object *geometry; (geometry = gr_fbx_next_source(model, "Geometry", NULL, &next));) {
        bool has_surface = true;
        for (size_t i = 0; i < GR_COUNT(surfaceless); i++) {
            has_surface &= !gr_fbx_is(geometry, "Geometry", surfaceless[i]);
        }
        if (gr_fbx_is(geometry, "Geometry", "Mesh")) {
            draw_geometry(fbx, model, geometry);
        } else if (has_surface && read_visibility(fbx, model) != GR_HIDDEN) {
            gr_warn_of_curved_surface(fbx->reader, gr_in_file(fbx->reader->source->path), model->name);
        }
    }
}

// A file says which of its signed axes are right, up and front, and how many centimetres its unit is.
static gr_affine to_metres(const gr_fbx_object *settings) {
    static const char *const keys[3][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    double unit = gr_fbx_scalar(settings, "UnitScaleFactor", 1.0) / 100.0;
    unit = unit > 0.0 ? unit : 0.01;
    double rows[16] = {0};
    for (int ours = 0; ours < 3; ours++) {
        double axis = gr_fbx_scalar(settings, keys[ours][0], ours);
        rows[4 * ours + (axis == 1.0) + 2 * (axis == 2.0)] =
            copysign(unit, gr_fbx_scalar(settings, keys[ours][1], 1.0));
    }
    gr_affine result = gr_affine_from_rows(rows);
    bool axes_differ = gr_ddot(result.x, gr_dcross(result.y, result.z)) != 0.0;
    return axes_differ ? result : gr_affine_scaling((gr_dvec3){unit, unit, unit});
}

void gr_read_fbx(gr_model_reader *reader, gr_bytes file) {
    gr_fbx fbx;
    if (!gr_open_fbx(reader, file, &fbx)) {
        return;
    }
    reader->source->to_metres = to_metres(&fbx.settings);
    reader->source->may_convert_by_nodes = true;
    gr_fbx_placement origin = gr_fbx_origin();
    for (uint32_t i = 0; i < fbx.object_count; i++) {
        gr_fbx_object *object = &fbx.objects[i];
        if (gr_fbx_is(object, "Model", NULL) && object->made == GR_NONE && (i == 0 || !object->has_parent)) {
            visit(&fbx, object, i ? 0 : GR_NONE, &origin, (gr_level_mark){0});
        }
    }
    // Meshes go in the order of their nodes.
    const gr_fbx_object **models = gr_new(reader->arena, const gr_fbx_object *, reader->source->nodes.count);
    for (const gr_fbx_object *object = fbx.objects; object < fbx.objects + fbx.object_count; object++) {
        if (object->made != GR_NONE) {
            models[object->made] = object;
        } else if (gr_fbx_is(object, "Model", NULL)) {
            gr_refuse(reader, "'%s' is beneath a node that is its own ancestor; export it again",
                      object->name);
        }
    }
    for (uint32_t n = 0; n < reader->source->nodes.count && !reader->failed; n++) {
        draw_model(&fbx, models[n]);
    }
    if (!reader->failed) {
        gr_carry_fbx_skins(&fbx, models, gr_read_fbx_animations(&fbx, models));
    }
}
