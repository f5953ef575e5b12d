// An FBX file's takes, each as a clip:
//
//   AnimationStack <- AnimationLayer <- AnimationCurveNode <- AnimationCurve, one for each of X, Y and Z
//                      Model's property <-'
#include "formats/fbx/fbx.h"

enum { PROPERTIES = 3, ADDITIVE = 0 };
static const char *const properties[PROPERTIES] = {"Lcl Translation", "Lcl Rotation", "Lcl Scaling"};
static const char *const axes[3] = {"d|X", "d|Y", "d|Z"};

// What a curve node drives.
typedef struct target {
    const gr_fbx_object *model;
    int property;
} target;

typedef struct moved_node {
    gr_fbx_transform transform;
    gr_source_curve curves[PROPERTIES][3];
    int32_t parent;             // among the clip's nodes
    gr_fbx_placement placement; // at the latest time
} moved_node;

static gr_dvec3 *property_of(gr_fbx_transform *transform, int property) {
    return property == 0 ? &transform->translation : property == 1 ? &transform->rotation : &transform->scale;
}

static void pose_clip(const gr_source_clip *clip, float time, gr_affine *locals) {
    moved_node *nodes = clip->context;
    const gr_fbx_placement origin = gr_fbx_origin();
    for (moved_node *node = nodes; node < nodes + clip->nodes.count; node++) {
        for (int property = 0; property < PROPERTIES; property++) {
            gr_dvec3 *value = property_of(&node->transform, property);
            gr_sample_curve(&node->curves[property][0], time, &value->x);
            gr_sample_curve(&node->curves[property][1], time, &value->y);
            gr_sample_curve(&node->curves[property][2], time, &value->z);
        }
        // Within the parent, so that only its scales matter.
        gr_fbx_placement parent = node->parent == GR_NONE ? origin : nodes[node->parent].placement;
        parent.unscaled = origin.unscaled;
        parent.scale = parent.scale.x * parent.scale.y * parent.scale.z == 0.0 ? origin.scale : parent.scale;
        node->placement = gr_place_fbx_model(&node->transform, &parent, &(gr_dvec3){0});
        gr_affine above = gr_fbx_world(&parent);
        locals[node - nodes] = gr_affine_mul(gr_affine_inverse(&above), gr_fbx_world(&node->placement));
    }
}

typedef struct take_reader {
    const gr_fbx *fbx;
    const gr_fbx_object *const *models; // of the source's nodes
    const target *targets;              // by object
    uint32_t *places;                   // of the source's nodes among the clip's, counted from 1
    bool *moves;                        // for each of the source's nodes, whether any take has moved it
    gr_source_clip clip;
    GR_ARRAY(moved_node) nodes;
} take_reader;

// A scale acts on children in ways of their own, so a clip has the ancestors of the nodes that it moves.
static uint32_t add_node(take_reader *self, int32_t number) {
    gr_model_reader *reader = self->fbx->reader;
    if (!self->places[number]) {
        int32_t parent = reader->source->nodes.items[number].parent;
        moved_node node = {.transform = gr_read_fbx_transform(self->models[number]),
                           .parent = parent == GR_NONE ? GR_NONE : (int32_t)add_node(self, parent)};
        gr_push(reader->arena, &self->nodes, node);
        gr_push(reader->arena, &self->clip.nodes, (uint32_t)number);
        self->places[number] = self->nodes.count;
    }
    return self->places[number] - 1;
}

static bool differ(double value, double from) { return fabs(value - from) > 1e-4 * fmax(fabs(from), 1.0); }

static void drive(take_reader *self, target driven, int axis, gr_source_curve curve) {
    uint32_t place = add_node(self, driven.model->made);
    assert(self->nodes.items);
    moved_node *node = &self->nodes.items[place];
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a node that has a place has been pushed
    node->curves[driven.property][axis] = curve;
    gr_dvec3 all = *property_of(&node->transform, driven.property);
    double saved = axis == 0 ? all.x : axis == 1 ? all.y : all.z;
    self->moves[driven.model->made] |=
        gr_curve_varies(&curve) || (curve.count && differ((double)curve.values[0], saved));
    gr_add_key_times(self->fbx->reader->arena, &self->clip, &curve);
}

static void read_curve_node(take_reader *self, const gr_fbx_object *curve_node, target driven) {
    for (uint32_t i = 0; i < curve_node->sources.count; i++) {
        const gr_fbx_link *link = &curve_node->sources.items[i];
        for (int axis = 0; axis < 3; axis++) {
            if (!strcmp(link->property, axes[axis])) {
                drive(self, driven, axis, gr_read_fbx_curve(self->fbx, link->object->record));
            }
        }
    }
    // An axis with no curve has the curve node's own value.
    uint32_t place = add_node(self, driven.model->made);
    assert(self->nodes.items);
    gr_dvec3 *value = property_of(&self->nodes.items[place].transform, driven.property);
    const gr_fbx_object own = {.properties = curve_node->properties};
    *value = (gr_dvec3){gr_fbx_scalar(&own, axes[0], value->x), gr_fbx_scalar(&own, axes[1], value->y),
                        gr_fbx_scalar(&own, axes[2], value->z)};
}

static bool varies(const gr_fbx *fbx, const gr_fbx_object *curve_node) {
    bool any = false;
    for (uint32_t i = 0; i < curve_node->sources.count && !any; i++) {
        gr_source_curve curve = gr_read_fbx_curve(fbx, curve_node->sources.items[i].object->record);
        any = gr_curve_varies(&curve);
    }
    return any;
}

// Whether a curve node of an upper layer does anything to those below, even if only by a steady amount.
static bool alters(const gr_fbx *fbx, const gr_fbx_object *layer, const gr_fbx_object *curve_node,
                   int property) {
    double neutral = property == 2 ? 1.0 : 0.0;
    const gr_fbx_object own = {.properties = curve_node->properties};
    bool any = gr_fbx_scalar(layer, "BlendMode", ADDITIVE) != ADDITIVE || varies(fbx, curve_node);
    for (int axis = 0; axis < 3; axis++) {
        any |= differ(gr_fbx_scalar(&own, axes[axis], neutral), neutral);
    }
    for (uint32_t i = 0; i < curve_node->sources.count; i++) {
        gr_source_curve curve = gr_read_fbx_curve(fbx, curve_node->sources.items[i].object->record);
        any |= curve.count && differ((double)curve.values[0], neutral);
    }
    return any && gr_fbx_scalar(layer, "Mute", 0.0) == 0.0;
}

// The lowest layer that has anything is kept. Returns a model that the others would have moved, or NULL.
static const gr_fbx_object *read_layers(take_reader *self, const gr_fbx_object *stack) {
    const gr_fbx_object *altered = NULL;
    uint32_t next_layer = 0;
    bool is_upper = false;
    for (const gr_fbx_object *layer; (layer = gr_fbx_next_source(stack, "AnimationLayer", NULL, &next_layer));
         is_upper = true) {
        bool is_kept = self->nodes.count == 0;
        uint32_t next = 0;
        for (const gr_fbx_object *node;
             (node = gr_fbx_next_source(layer, "AnimationCurveNode", NULL, &next));) {
            target driven = self->targets[node - self->fbx->objects];
            if (!driven.model) {
                if (varies(self->fbx, node)) {
                    gr_warn_of_animation(self->fbx->reader);
                }
                continue;
            }
            if (is_kept) {
                read_curve_node(self, node, driven);
            }
            if (is_upper && !altered && alters(self->fbx, layer, node, driven.property)) {
                altered = driven.model;
            }
        }
    }
    return altered;
}

static void read_take(take_reader self, const gr_fbx_object *stack) {
    gr_model_reader *reader = self.fbx->reader;
    self.clip = (gr_source_clip){.name = stack->name, .pose = pose_clip};
    const gr_fbx_object *altered = read_layers(&self, stack);
    if (altered) {
        gr_warn(reader->diagnostics, GR_WARNING_ANIMATION, gr_in_file(reader->source->path),
                "the clip '%s' keeps only one layer, though '%s' is blended from several; bake its layers "
                "into one",
                stack->name, altered->name);
    }
    // And it has their children that do not simply inherit a scale, and so on down.
    for (uint32_t i = 0; i < self.clip.nodes.count; i++) {
        const gr_fbx_object *model = self.models[self.clip.nodes.items[i]];
        uint32_t next = 0;
        for (const gr_fbx_object *child; (child = gr_fbx_next_source(model, "Model", NULL, &next));) {
            if (child->made != GR_NONE &&
                gr_fbx_scalar(child, "InheritType", GR_FBX_INHERIT_RSRS) != GR_FBX_INHERIT_RSRS) {
                add_node(&self, child->made);
            }
        }
    }
    for (uint32_t i = 0; i < self.clip.nodes.count; i++) {
        self.places[self.clip.nodes.items[i]] = 0;
    }
    self.clip.context = self.nodes.items;
    gr_add_source_clip(reader, self.clip,
                       (float)(gr_fbx_scalar(stack, "LocalStart", 0.0) / GR_FBX_TICKS_A_SECOND),
                       (float)(gr_fbx_scalar(stack, "LocalStop", 0.0) / GR_FBX_TICKS_A_SECOND));
}

const bool *gr_read_fbx_animations(const gr_fbx *fbx, const gr_fbx_object *const *models) {
    gr_model_reader *reader = fbx->reader;
    target *targets = gr_new(reader->arena, target, fbx->object_count);
    for (uint32_t n = 0; n < reader->source->nodes.count; n++) {
        for (uint32_t i = 0; i < models[n]->sources.count * PROPERTIES; i++) {
            const gr_fbx_link *link = &models[n]->sources.items[i / PROPERTIES];
            if (!strcmp(link->property, properties[i % PROPERTIES])) {
                targets[link->object - fbx->objects] = (target){models[n], (int)(i % PROPERTIES)};
            }
        }
    }
    take_reader self = {fbx, models, targets,
                        .places = gr_new(reader->arena, uint32_t, reader->source->nodes.count),
                        .moves = gr_new(reader->arena, bool, reader->source->nodes.count)};
    for (const gr_fbx_object *object = fbx->objects; object < fbx->objects + fbx->object_count; object++) {
        if (gr_fbx_is(object, "AnimationStack", NULL)) {
            read_take(self, object);
        } else if (gr_fbx_is(object, "Deformer", "VertexCacheDeformer")) {
            gr_warn_of_animation(reader);
        }
    }
    return self.moves;
}
