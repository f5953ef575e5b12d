// A Collada file's animations: a clip for each <animation_clip>, or with none, one of them all. A channel
// sets some numbers of one of a node's steps, as in "hatch/rotateX.ANGLE" or "hatch/transform(3)(1)".
#include "formats/collada/collada.h"

#include "formats/import/curve.h"

#include <stdlib.h>

typedef struct channel {
    uint32_t step, first; // of the numbers that it sets
    gr_source_curve curve;
} channel;

typedef struct moved_element {
    GR_ARRAY(gr_collada_step) steps;
    GR_ARRAY(channel) channels;
} moved_element;

typedef struct clip_reader {
    const gr_collada *collada;
    gr_source_clip clip;
    bool warned;     // of a kind of curve
    gr_name_map ids; // into the elements
    GR_ARRAY(moved_element *) elements;
} clip_reader;

static gr_affine matrix_at(const gr_source_curve *curve, size_t key) {
    double rows[16];
    for (size_t i = 0; i < 16; i++) {
        rows[i] = (double)curve->values[16 * key + i];
    }
    return gr_affine_from_rows(rows);
}

static gr_affine pose_step(const moved_element *element, uint32_t index, float time) {
    gr_collada_step step = element->steps.items[index];
    for (uint32_t i = 0; i < element->channels.count; i++) {
        const channel *c = &element->channels.items[i];
        uint32_t key = 0;
        double laps = 0.0;
        double share = c->step == index && c->curve.width == 16
                           ? gr_find_key(&c->curve, gr_fold_time(&c->curve, time, &laps), &key)
                           : 0.0;
        // Number by number, a matrix would shrink as it turned.
        if (share > 0.0 && laps == 0.0 && c->curve.easings[key] == GR_EASE_LINEAR) {
            return gr_affine_between(matrix_at(&c->curve, key), matrix_at(&c->curve, (size_t)key + 1), share);
        }
        if (c->step == index) {
            gr_sample_curve(&c->curve, time, step.numbers + c->first);
        }
    }
    return gr_collada_transform(&step);
}

static void pose_clip(const gr_source_clip *clip, float time, gr_affine *locals) {
    moved_element *const *elements = clip->context;
    for (uint32_t n = 0; n < clip->nodes.count; n++) {
        locals[n] = gr_affine_identity();
        for (uint32_t i = 0; i < elements[n]->steps.count; i++) {
            locals[n] = gr_affine_mul(locals[n], pose_step(elements[n], i, time));
        }
    }
}

static const float *read_input(const gr_collada *collada, const xmlNode *sampler, const char *semantic,
                               uint32_t *count) {
    return gr_xml_floats(collada, gr_xml_child(gr_find_input(collada, sampler, semantic), "float_array"),
                         count);
}

static const char *word_at(gr_strings kinds, size_t key) {
    return kinds.count ? kinds.items[GR_MIN(key, kinds.count - 1)] : "";
}

// A tangent is a time and a value, or a value alone. Bezier's is a control point, and Hermite's the rate of
// change over the whole span, which is negative for the handle before a key.
static gr_vec2 handle_of(const float *tangent, size_t size, const char *kind, gr_vec2 key, float span) {
    if (!strcmp(kind, "HERMITE")) {
        float third = copysignf(1.0f / 3.0f, span);
        return gr_v2(size == 2 ? tangent[0] * third : span / 3.0f, tangent[size - 1] * third);
    }
    return gr_v2(size == 2 ? tangent[0] - key.x : span / 3.0f, tangent[size - 1] - key.y);
}

// NULL if there are none.
static const gr_handles *read_handles(const gr_collada *collada, const xmlNode *sampler,
                                      const gr_source_curve *curve, gr_strings kinds) {
    uint32_t counts[2];
    const float *ins = read_input(collada, sampler, "IN_TANGENT", &counts[0]);
    const float *outs = read_input(collada, sampler, "OUT_TANGENT", &counts[1]);
    size_t count = (size_t)curve->count * curve->width;
    size_t size = count ? GR_MIN(counts[0], counts[1]) / count : 0;
    gr_handles *handles = size == 1 || size == 2 ? gr_new(collada->reader->arena, gr_handles, count) : NULL;
    for (size_t i = 0; handles && i < count; i++) {
        size_t key = i / curve->width;
        size_t before = key ? key - 1 : 0;
        size_t after = GR_MIN(key + 1, curve->count - 1);
        gr_vec2 at = gr_v2(curve->times[key], curve->values[i]);
        handles[i] = (gr_handles){
            handle_of(ins + size * i, size, word_at(kinds, before), at, curve->times[before] - at.x),
            handle_of(outs + size * i, size, word_at(kinds, key), at, curve->times[after] - at.x)};
    }
    return handles;
}

// Collada 1.5 has an attribute for it, and Maya an element beside the times.
static gr_extension read_extension(const gr_collada *collada, const xmlNode *sampler, const char *attribute,
                                   const char *element) {
    const char *name = gr_xml_attribute(sampler, attribute);
    for (const xmlNode *technique = gr_xml_child(gr_find_input(collada, sampler, "INPUT"), "technique");
         technique && !*name; technique = gr_xml_sibling(technique)) {
        name = word_at(gr_xml_words(collada, gr_xml_child(technique, element)), 0);
    }
    return (gr_extension){!strcmp(name, "LINEAR") || !strcmp(name, "GRADIENT") ? GR_EXTEND_SLOPE
                          : !strcmp(name, "CYCLE")                             ? GR_EXTEND_REPEAT
                          : !strcmp(name, "CYCLE_RELATIVE")                    ? GR_EXTEND_ADD_UP
                          : !strcmp(name, "OSCILLATE")                         ? GR_EXTEND_MIRROR
                                                                               : GR_EXTEND_CONSTANT,
                          DBL_MAX};
}

static gr_source_curve read_sampler(clip_reader *self, const xmlNode *sampler) {
    const gr_collada *collada = self->collada;
    uint32_t counts[2];
    gr_source_curve curve = {.times = read_input(collada, sampler, "INPUT", &counts[0]),
                             .values = read_input(collada, sampler, "OUTPUT", &counts[1])};
    curve.width = counts[0] ? counts[1] / counts[0] : 0;
    curve.count = curve.width ? counts[0] : 0;
    curve.before = read_extension(collada, sampler, "pre_behavior", "pre_infinity");
    curve.after = read_extension(collada, sampler, "post_behavior", "post_infinity");
    gr_strings kinds =
        gr_xml_words(collada, gr_xml_child(gr_find_input(collada, sampler, "INTERPOLATION"), "Name_array"));
    curve.handles = read_handles(collada, sampler, &curve, kinds);
    uint8_t *easings = gr_new(collada->reader->arena, uint8_t, curve.count);
    const char *straightened = NULL;
    for (uint32_t key = 0; key + 1 < curve.count; key++) {
        const char *kind = word_at(kinds, key);
        bool cubic = curve.handles && (!strcmp(kind, "BEZIER") || !strcmp(kind, "HERMITE"));
        easings[key] = !strcmp(kind, "STEP") ? GR_EASE_STEP : cubic ? GR_EASE_BEZIER : GR_EASE_LINEAR;
        straightened =
            easings[key] == GR_EASE_LINEAR && *kind && strcmp(kind, "LINEAR") != 0 ? kind : straightened;
    }
    if (straightened && !self->warned && gr_curve_varies(&curve)) {
        self->warned = true;
        gr_warn(collada->reader->diagnostics, GR_WARNING_ANIMATION, gr_xml_location(collada, sampler),
                "these %s keys are joined by straight lines, as only BEZIER and HERMITE with tangents are "
                "curved; bake the animation",
                straightened);
    }
    curve.easings = easings;
    return curve;
}

// Which of a step's numbers ".X", "(2)" or "(3)(1)" is. Exporters put a matrix's column first.
static uint32_t number_of(const char *member) {
    if (*member != '(') {
        return !strcmp(member, ".ANGLE") ? 3 : !strcmp(member, ".Z") ? 2 : !strcmp(member, ".Y");
    }
    const char *second = strchr(member + 1, '(');
    unsigned long first = strtoul(member + 1, NULL, 10);
    return (uint32_t)(GR_MIN(first, 16ul) + (second ? 4 * GR_MIN(strtoul(second + 1, NULL, 10), 4ul) : 0));
}

// NULL if no node has the id.
static moved_element *find_element(clip_reader *self, const char *id) {
    gr_arena *arena = self->collada->reader->arena;
    const xmlNode *node = gr_find_element(self->collada, "node", id);
    int32_t known =
        node ? gr_name_map_add(&self->ids, gr_xml_attribute(node, "id"), self->elements.count) : GR_NONE;
    if (!node || known != GR_NONE) {
        return node ? self->elements.items[known] : NULL;
    }
    moved_element *element = gr_new(arena, moved_element, 1);
    for (const xmlNode *child = node->children; child; child = child->next) {
        gr_collada_step step = gr_read_collada_step(self->collada, child);
        if (step.size) {
            gr_push(arena, &element->steps, step);
        }
    }
    gr_push(arena, &self->elements, element);
    return element;
}

static void read_channel(clip_reader *self, const xmlNode *given) {
    const gr_collada *collada = self->collada;
    gr_arena *arena = collada->reader->arena;
    gr_source_curve curve =
        read_sampler(self, gr_find_element(collada, "sampler", gr_xml_attribute(given, "source")));
    const char *target = gr_xml_attribute(given, "target");
    const char *slash = strrchr(target, '/');
    moved_element *element =
        slash && curve.count ? find_element(self, gr_arena_substring(arena, target, (size_t)(slash - target)))
                             : NULL;
    for (uint32_t i = 0; element && i < element->steps.count; i++) {
        const gr_collada_step *step = &element->steps.items[i];
        size_t length = strlen(step->sid);
        if (length && !strncmp(slash + 1, step->sid, length) && strchr(".(", slash[1 + length])) {
            channel made = {i, number_of(slash + 1 + length), curve};
            if ((uint64_t)made.first + curve.width <= step->size) {
                gr_push(arena, &element->channels, made);
                gr_add_key_times(arena, &self->clip, &curve);
                return;
            }
        }
    }
    if (gr_curve_varies(&curve)) {
        gr_warn_of_animation(collada->reader);
    }
}

static void read_animation(clip_reader *self, const xmlNode *animation, int depth) {
    for (const xmlNode *given = gr_xml_child(animation, "channel"); given; given = gr_xml_sibling(given)) {
        read_channel(self, given);
    }
    for (const xmlNode *inner = gr_xml_child(animation, "animation"); inner && depth < GR_MAX_NODE_DEPTH;
         inner = gr_xml_sibling(inner)) {
        read_animation(self, inner, depth + 1);
    }
}

static float read_time(const xmlNode *element, const char *attribute) {
    double time = 0.0;
    gr_parse_decimal(gr_xml_attribute(element, attribute), true, &time);
    return (float)time;
}

// With no <animation_clip>, it takes every library.
static void read_clip(const gr_collada *collada, const xmlNode *given, const xmlNode *const *nodes) {
    gr_model_reader *reader = collada->reader;
    const char *name = gr_xml_attribute(given, "name");
    clip_reader self = {collada,
                        {.name = *name ? name : gr_xml_attribute(given, "id"), .pose = pose_clip},
                        .ids.arena = reader->arena};
    for (const xmlNode *use = given ? gr_xml_child(given, "instance_animation")
                                    : gr_xml_child(collada->root, "library_animations");
         use; use = gr_xml_sibling(use)) {
        read_animation(&self,
                       given ? gr_find_element(collada, "animation", gr_xml_attribute(use, "url")) : use, 0);
    }
    GR_ARRAY(moved_element *) moved = {0};
    for (uint32_t n = 0; self.elements.count && n < reader->source->nodes.count; n++) {
        int32_t index = gr_xml_is(nodes[n], "node")
                            ? gr_name_map_find(&self.ids, gr_xml_attribute(nodes[n], "id"))
                            : GR_NONE;
        if (index != GR_NONE) {
            gr_push(reader->arena, &self.clip.nodes, n);
            gr_push(reader->arena, &moved, self.elements.items[index]);
        }
    }
    self.clip.context = (void *)moved.items;
    gr_add_source_clip(reader, self.clip, read_time(given, "start"), read_time(given, "end"));
}

void gr_read_collada_animations(const gr_collada *collada, const xmlNode *const *nodes) {
    const xmlNode *clip =
        gr_xml_child(gr_xml_child(collada->root, "library_animation_clips"), "animation_clip");
    do {
        read_clip(collada, clip, nodes);
    } while (clip && (clip = gr_xml_sibling(clip)));
}
