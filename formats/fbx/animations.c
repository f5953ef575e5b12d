// An FBX file's takes, each as a clip:
//
//   AnimationStack <- AnimationLayer <- AnimationCurveNode <- AnimationCurve, one for each of X, Y and Z
//                      Model's property <-'
#include "formats/fbx/fbx.h"

#include "formats/import/curve.h"

static const double TICKS_A_SECOND = 46186158000.0;

// Of a run of keys, from the FBX SDK's FbxAnimCurveDef.
enum {
    CONSTANT = 0x2,
    CUBIC = 0x8,
    CONSTANT_NEXT = 0x100,
    TANGENT_USER = 0x400,
    TANGENT_CLAMPED = 0x1000,
    TANGENT_PROGRESSIVE = 0x4000,
    WEIGHTED_RIGHT = 0x1000000,
    WEIGHTED_NEXT_LEFT = 0x2000000,
};

enum { PROPERTIES = 3, FIRST_VERSION_WITH_BITS = 7200 };
static const char *const properties[PROPERTIES] = {"Lcl Translation", "Lcl Rotation", "Lcl Scaling"};
static const char *const axes[3] = {"d|X", "d|Y", "d|Z"};

// What a curve node drives.
typedef struct target {
    const gr_fbx_object *model;
    int property;
} target;

// How a curve goes on before its first key or after its last.
typedef struct extension {
    int kind;    // FBX's letter: C constant, R repeat, A repeat and add up, M mirror, K keep the slope
    double most; // repeats
} extension;

typedef struct endless_curve {
    gr_source_curve keys;
    extension before, after;
} endless_curve;

typedef struct moved_node {
    gr_fbx_transform transform;
    endless_curve curves[PROPERTIES][3];
    int32_t parent;             // among the clip's nodes
    gr_fbx_placement placement; // at the latest time
} moved_node;

static gr_dvec3 *property_of(gr_fbx_transform *transform, int property) {
    return property == 0 ? &transform->translation : property == 1 ? &transform->rotation : &transform->scale;
}

static void sample(const endless_curve *curve, float time, double *value) {
    const gr_source_curve *keys = &curve->keys;
    gr_sample_curve(keys, time, value);
    double start = keys->count ? (double)keys->times[0] : 0.0;
    double span = keys->count ? (double)keys->times[keys->count - 1] - start : 0.0;
    double laps = span > 0.0 ? ((double)time - start) / span : 0.0;
    extension how = laps < 0.0 ? curve->before : curve->after;
    if ((laps >= 0.0 && laps <= 1.0) ||
        (how.kind != 'R' && how.kind != 'A' && how.kind != 'M' && how.kind != 'K')) {
        return;
    }
    if (how.kind == 'K') {
        uint32_t end = laps < 0.0 ? 0 : keys->count - 1;
        uint32_t inner = laps < 0.0 ? 0 : end - 1;
        gr_vec2 handle = laps < 0.0 ? keys->handles[end].out : keys->handles[end].in;
        gr_vec2 chord =
            gr_v2(keys->times[inner + 1] - keys->times[inner], keys->values[inner + 1] - keys->values[inner]);
        gr_vec2 way = keys->easings[inner] == GR_EASE_BEZIER ? handle : chord;
        *value += (double)(way.y / way.x * (time - keys->times[end]));
        return;
    }
    laps = fmin(fmax(laps, -how.most), how.most + 1.0);
    double lap = fmin(floor(laps), how.most);
    double share = how.kind == 'M' && fmod(lap, 2.0) != 0.0 ? 1.0 - (laps - lap) : laps - lap;
    gr_sample_curve(keys, (float)(start + share * span), value);
    *value += how.kind == 'A' ? lap * (double)(keys->values[keys->count - 1] - keys->values[0]) : 0.0;
}

static void pose_clip(const gr_source_clip *clip, float time, gr_affine *locals) {
    moved_node *nodes = clip->context;
    const gr_fbx_placement origin = gr_fbx_origin();
    for (moved_node *node = nodes; node < nodes + clip->nodes.count; node++) {
        for (int property = 0; property < PROPERTIES; property++) {
            gr_dvec3 *value = property_of(&node->transform, property);
            sample(&node->curves[property][0], time, &value->x);
            sample(&node->curves[property][1], time, &value->y);
            sample(&node->curves[property][2], time, &value->z);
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

// The slope that the SDK gives a key whose tangents are not the user's own.
static float auto_slope(const gr_source_curve *curve, uint32_t key, uint32_t flags) {
    uint32_t before = key ? key - 1 : key;
    uint32_t after = GR_MIN(key + 1, curve->count - 1);
    float rise = curve->values[key] - curve->values[before];
    float next_rise = curve->values[after] - curve->values[key];
    float slope = (rise + next_rise) / (curve->times[after] - curve->times[before]);
    if (flags & TANGENT_PROGRESSIVE) {
        // No handle goes past its neighbour's value.
        float most = 3.0f * gr_min(fabsf(rise) / (curve->times[key] - curve->times[before]),
                                   fabsf(next_rise) / (curve->times[after] - curve->times[key]));
        return rise * next_rise > 0.0f ? gr_clamp(slope, -most, most) : 0.0f;
    }
    bool level = (before != key && rise == 0.0f) || (after != key && next_rise == 0.0f);
    return flags & TANGENT_CLAMPED && level ? 0.0f : slope;
}

// `data` has the slopes out of the key and into the next, and then their weights as two 16-bit numbers.
static void shape_key(const gr_source_curve *curve, uint32_t key, uint32_t flags, uint32_t next_flags,
                      const uint32_t *data, gr_handles *handles) {
    float slopes[2];
    memcpy(slopes, data, sizeof slopes);
    float span = curve->times[key + 1] - curve->times[key];
    float out = span * (flags & WEIGHTED_RIGHT ? (float)(data[2] & 0xffff) / 9999.0f : 1.0f / 3.0f);
    float in = -span * (flags & WEIGHTED_NEXT_LEFT ? (float)(data[2] >> 16) / 9999.0f : 1.0f / 3.0f);
    bool next_is_auto = next_flags & CUBIC && !(next_flags & TANGENT_USER);
    handles[key].out = gr_v2(out, out * (flags & TANGENT_USER ? slopes[0] : auto_slope(curve, key, flags)));
    handles[key + 1].in = gr_v2(in, in * (next_is_auto ? auto_slope(curve, key + 1, next_flags) : slopes[1]));
}

// The bits of floats. Text files have written them as integers since FBX 7.2.
static const uint32_t *read_key_data(const gr_fbx *fbx, const gr_fbx_record *curve, uint32_t *count) {
    gr_arena *arena = fbx->reader->arena;
    const double *numbers = gr_fbx_doubles(&fbx->file, arena, curve, "KeyAttrDataFloat", count);
    bool as_bits = !fbx->file.binary && fbx->file.version >= FIRST_VERSION_WITH_BITS;
    uint32_t *bits = gr_new(arena, uint32_t, *count);
    for (uint32_t i = 0; i < *count; i++) {
        float single = (float)numbers[i];
        memcpy(&bits[i], &single, sizeof single);
        bits[i] = as_bits && fabs(numbers[i]) <= UINT32_MAX ? (uint32_t)(int64_t)numbers[i] : bits[i];
    }
    return bits;
}

// Keys come in runs that share their flags and data.
static void ease_keys(const gr_fbx *fbx, const gr_fbx_record *record, gr_source_curve *curve) {
    gr_arena *arena = fbx->reader->arena;
    uint32_t counts[3];
    const uint32_t *flags = gr_fbx_integers(&fbx->file, record, "KeyAttrFlags", &counts[0]);
    const uint32_t *lengths = gr_fbx_integers(&fbx->file, record, "KeyAttrRefCount", &counts[1]);
    const uint32_t *data = read_key_data(fbx, record, &counts[2]);
    uint32_t run_count = GR_MIN(GR_MIN(counts[0], counts[1]), counts[2] / 4);
    uint8_t *easings = gr_new(arena, uint8_t, curve->count);
    gr_handles *handles = gr_new(arena, gr_handles, curve->count);
    for (uint32_t run = 0, key = 0; run < run_count; run++) {
        for (uint32_t left = lengths[run]; left > 0 && key + 1 < curve->count; left--, key++) {
            easings[key] = flags[run] & CUBIC           ? GR_EASE_BEZIER
                           : !(flags[run] & CONSTANT)   ? GR_EASE_LINEAR
                           : flags[run] & CONSTANT_NEXT ? GR_EASE_STEP_AT_ONCE
                                                        : GR_EASE_STEP;
            if (easings[key] == GR_EASE_BEZIER) {
                shape_key(curve, key, flags[run], flags[GR_MIN(run + (left == 1), run_count - 1)],
                          data + 4 * (size_t)run, handles);
            }
        }
    }
    curve->easings = easings;
    curve->handles = handles;
}

static gr_source_curve read_curve(const gr_fbx *fbx, const gr_fbx_record *record) {
    gr_arena *arena = fbx->reader->arena;
    uint32_t counts[2];
    const double *ticks = gr_fbx_doubles(&fbx->file, arena, record, "KeyTime", &counts[0]);
    const float *values = gr_fbx_floats(&fbx->file, record, "KeyValueFloat", &counts[1]);
    float *times = gr_new(arena, float, counts[0]);
    for (uint32_t i = 0; i < counts[0]; i++) {
        times[i] = (float)(ticks[i] / TICKS_A_SECOND);
    }
    gr_source_curve curve = {GR_MIN(counts[0], counts[1]), 1, times, values, NULL, NULL};
    ease_keys(fbx, record, &curve);
    return curve;
}

// A binary file has the letter as a number. A count below zero is endless.
static extension read_extension(const gr_fbx_record *curve, const char *name) {
    const gr_fbx_record *type = gr_fbx_child(gr_fbx_child(curve, name), "Type");
    double letter = gr_fbx_number(type, 0, *gr_fbx_text(type, 0));
    double most = gr_fbx_number(gr_fbx_child(gr_fbx_child(curve, name), "Repetition"), 0, -1.0);
    return (extension){letter >= 'A' && letter <= 'Z' ? (int)letter : 'C', most >= 0.0 ? most : DBL_MAX};
}

typedef struct take_reader {
    const gr_fbx *fbx;
    const gr_fbx_object *const *models; // of the source's nodes
    const target *targets;              // by object
    uint32_t *places;                   // of the source's nodes among the clip's, counted from 1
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

static void read_curve_node(take_reader *self, const gr_fbx_object *curve_node, bool in_base_layer) {
    const gr_fbx *fbx = self->fbx;
    target driven = self->targets[curve_node - fbx->objects];
    bool counts = in_base_layer && driven.model;
    uint32_t place = counts ? add_node(self, driven.model->made) : 0;
    assert(!counts || self->nodes.items);
    for (uint32_t i = 0; i < curve_node->sources.count; i++) {
        const gr_fbx_link *link = &curve_node->sources.items[i];
        gr_source_curve curve = read_curve(fbx, link->object->record);
        for (int axis = 0; counts && axis < 3; axis++) {
            if (!strcmp(link->property, axes[axis])) {
                self->nodes.items[place].curves[driven.property][axis] =
                    (endless_curve){curve, read_extension(link->object->record, "Pre-Extrapolation"),
                                    read_extension(link->object->record, "Post-Extrapolation")};
                gr_add_key_times(fbx->reader->arena, &self->clip, &curve);
            }
        }
        if (!counts && driven.model && gr_curve_varies(&curve)) {
            gr_warn(fbx->reader->diagnostics, GR_WARNING_ANIMATION, gr_in_file(fbx->reader->source->path),
                    "the clip '%s' keeps only its base layer for '%s'; bake its layers into one",
                    self->clip.name, driven.model->name);
            return;
        }
        if (!counts && gr_curve_varies(&curve)) {
            gr_warn_of_animation(fbx->reader);
        }
    }
    // An axis with no curve has the curve node's own value.
    gr_dvec3 *value =
        counts ? property_of(&self->nodes.items[place].transform, driven.property) : &(gr_dvec3){0};
    const gr_fbx_object own = {.properties = curve_node->properties};
    *value = (gr_dvec3){gr_fbx_scalar(&own, axes[0], value->x), gr_fbx_scalar(&own, axes[1], value->y),
                        gr_fbx_scalar(&own, axes[2], value->z)};
}

static void read_take(take_reader self, const gr_fbx_object *stack) {
    gr_model_reader *reader = self.fbx->reader;
    self.clip = (gr_source_clip){.name = stack->name, .pose = pose_clip};
    uint32_t next_layer = 0;
    for (const gr_fbx_object *layer;
         (layer = gr_fbx_next_source(stack, "AnimationLayer", NULL, &next_layer));) {
        bool is_base = self.nodes.count == 0;
        uint32_t next = 0;
        for (const gr_fbx_object *node;
             (node = gr_fbx_next_source(layer, "AnimationCurveNode", NULL, &next));) {
            read_curve_node(&self, node, is_base);
        }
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
    gr_add_source_clip(reader, self.clip, (float)(gr_fbx_scalar(stack, "LocalStart", 0.0) / TICKS_A_SECOND),
                       (float)(gr_fbx_scalar(stack, "LocalStop", 0.0) / TICKS_A_SECOND));
}

void gr_read_fbx_animations(const gr_fbx *fbx, const gr_fbx_object *const *models) {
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
                        .places = gr_new(reader->arena, uint32_t, reader->source->nodes.count)};
    for (const gr_fbx_object *object = fbx->objects; object < fbx->objects + fbx->object_count; object++) {
        if (gr_fbx_is(object, "AnimationStack", NULL)) {
            read_take(self, object);
        } else if (gr_fbx_is(object, "Deformer", "VertexCacheDeformer")) {
            gr_warn_of_animation(reader);
        }
    }
}
