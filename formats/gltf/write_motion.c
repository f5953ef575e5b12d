// Writes skins and clips.
#include "formats/gltf/writer.h"

void gr_gltf_add_weights(gr_gltf_writer *self, json_t *attributes, const gr_export_weights *weights,
                         uint32_t count) {
    gr_arena *scratch = gr_arena_scratch(self->arena);
    uint16_t *bones = gr_new(scratch, uint16_t, 4 * (size_t)count);
    float *shares = gr_new(scratch, float, 4 * (size_t)count);
    for (size_t set = 0; set < GR_MAX_WEIGHT_SETS; set++) {
        bool used = set == 0;
        for (size_t v = 0; v < count; v++) {
            memcpy(bones + 4 * v, weights[v].bones + 4 * set, 4 * sizeof *bones);
            memcpy(shares + 4 * v, weights[v].shares + 4 * set, 4 * sizeof *shares);
            used |= shares[4 * v] > 0.0f;
        }
        if (used) {
            gr_gltf_add_accessor(self, attributes, gr_arena_format(scratch, "JOINTS_%zu", set),
                                 (gr_gltf_array){bones, count, 4, GR_GL_UNSIGNED_SHORT, GR_GL_VERTICES});
            gr_gltf_add_accessor(self, attributes, gr_arena_format(scratch, "WEIGHTS_%zu", set),
                                 (gr_gltf_array){shares, count, 4, GR_GL_FLOAT, GR_GL_VERTICES});
        }
    }
    gr_arena_destroy(scratch);
}

static json_t *add_floats(gr_gltf_writer *self, json_t *user, const char *key, const void *items,
                          size_t count, int width) {
    return gr_gltf_add_accessor(self, user, key,
                                (gr_gltf_array){items, count, width, GR_GL_FLOAT, GR_GL_NO_TARGET});
}

static void add_skin(gr_gltf_writer *self, const gr_export_skin *skin) {
    json_t *object = json_pack("{si}", "skeleton", (int)skin->first_bone);
    int index = gr_gltf_append(self, self->document, "skins", object);
    gr_vec4 *columns = gr_new(self->arena, gr_vec4, 4 * (size_t)skin->bone_count);
    for (uint32_t b = 0; b < skin->bone_count; b++) {
        gr_bone_matrix inverse = skin->inverse_binds[b];
        const gr_vec3 axes[] = {inverse.axes.x, inverse.axes.y, inverse.axes.z, inverse.origin};
        for (uint32_t i = 0; i < 4; i++) {
            columns[4 * (size_t)b + i] = (gr_vec4){axes[i].x, axes[i].y, axes[i].z, i == 3 ? 1.0f : 0.0f};
        }
        gr_gltf_append(self, object, "joints", json_integer(skin->first_bone + b));
    }
    add_floats(self, object, "inverseBindMatrices", columns, skin->bone_count, 16);
    for (uint32_t level = 0; level < skin->level_count; level++) {
        json_t *node = gr_gltf_node(self, skin->first_bone + skin->bone_count + level);
        if (json_object_get(node, "mesh")) {
            gr_gltf_set(self, node, "skin", json_integer(index));
        }
    }
}

typedef struct clip_writer {
    gr_gltf_writer *out;
    json_t *animation;
    const gr_export_channel *timed; // the last channel whose times were written
    json_t *input;                  // their accessor's index; borrowed
} clip_writer;

// Most channels have the times of the one before.
static void set_input(clip_writer *self, json_t *sampler, const gr_export_channel *channel) {
    const float *times = channel->times.items;
    uint32_t count = channel->times.count;
    bool same = self->timed && self->timed->times.count == count;
    for (uint32_t i = 0; same && i < count; i++) {
        same = self->timed->times.items[i] == times[i];
    }
    if (same) {
        gr_gltf_set(self->out, sampler, "input", json_incref(self->input));
        return;
    }
    json_t *accessor = add_floats(self->out, sampler, "input", times, count, 1);
    gr_gltf_set(self->out, accessor, "min", json_pack("[f]", (double)times[0]));
    gr_gltf_set(self->out, accessor, "max", json_pack("[f]", (double)times[count - 1]));
    self->timed = channel;
    self->input = json_object_get(sampler, "input");
}

static void add_path(clip_writer *self, const gr_export_channel *channel, const char *path,
                     const void *values, int width) {
    json_t *sampler = json_object();
    int index = gr_gltf_append(self->out, self->animation, "samplers", sampler);
    set_input(self, sampler, channel);
    add_floats(self->out, sampler, "output", values, channel->times.count, width);
    gr_gltf_append(
        self->out, self->animation, "channels",
        json_pack("{si s{si ss}}", "sampler", index, "target", "node", (int)channel->node, "path", path));
}

// A clip that only turns a node, such as a wheel, leaves its position free for the engine to set.
static void add_channel(clip_writer *self, const gr_export_channel *channel, bool keeps_positions) {
    gr_arena *scratch = gr_arena_scratch(self->out->arena);
    uint32_t count = channel->times.count;
    gr_vec3 *positions = gr_new(scratch, gr_vec3, count);
    gr_quat *rotations = gr_new(scratch, gr_quat, count);
    const gr_vec3 *scales = channel->scales.items;
    bool sized = json_object_get(gr_gltf_node(self->out, channel->node), "scale") != NULL;
    for (uint32_t i = 0; i < count; i++) {
        positions[i] = channel->places.items[i].position;
        rotations[i] = channel->places.items[i].rotation;
        keeps_positions |= gr_distance(positions[i], positions[0]) > 0.0f;
        sized |= gr_smallest(scales[i]) != 1.0f || gr_largest(scales[i]) != 1.0f;
    }
    add_path(self, channel, "rotation", rotations, 4);
    if (keeps_positions) {
        add_path(self, channel, "translation", positions, 3);
    }
    if (sized) {
        add_path(self, channel, "scale", scales, 3);
    }
    gr_arena_destroy(scratch);
}

static json_t *describe_loop(gr_gltf_writer *self, const gr_export_clip *clip) {
    json_t *wheels = json_object();
    json_t *extras = gr_json_owned(
        self->arena, json_pack("{so so}", "distance", gr_json_float(clip->distance), "wheels", wheels));
    for (const gr_export_wheel *wheel = clip->wheels.items; wheel < clip->wheels.items + clip->wheels.count;
         wheel++) {
        gr_gltf_set(self, wheels, wheel->bone,
                    json_pack("{so si so so}", "radius", gr_json_float(wheel->radius), "turns",
                              (int)wheel->turns, "travel_up", gr_json_float(wheel->travel_up), "travel_down",
                              gr_json_float(wheel->travel_down)));
    }
    return extras;
}

void gr_gltf_add_motion(gr_gltf_writer *self, const gr_export *from) {
    for (uint32_t s = 0; s < from->skins.count; s++) {
        add_skin(self, &from->skins.items[s]);
    }
    for (uint32_t c = 0; c < from->clips.count; c++) {
        const gr_export_clip *clip = &from->clips.items[c];
        clip_writer writer = {.out = self, .animation = json_pack("{so}", "name", gr_json_text(clip->name))};
        gr_gltf_append(self, self->document, "animations", writer.animation);
        for (uint32_t i = 0; i < clip->channels.count; i++) {
            add_channel(&writer, &clip->channels.items[i], clip->distance == 0.0f);
        }
        // Few importers keep a clip's extras, and most keep a node's.
        if (clip->distance > 0.0f) {
            const gr_export_skin *skin = &from->skins.items[0];
            json_t *extras = describe_loop(self, clip);
            gr_gltf_set(self, writer.animation, "extras", json_incref(extras));
            gr_gltf_set(self, gr_gltf_node(self, skin->first_bone + skin->bone_count), "extras",
                        json_incref(extras));
        }
    }
}
