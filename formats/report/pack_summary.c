#include "formats/report/pack_summary.h"

#include <grouser/foliage.h>

#include "asset/chain.h"
#include "asset/texels.h"
#include "formats/json.h"
#include "rig/hints.h"

const char *gr_shape_word(gr_shape_type type) {
    static const char *const words[] = {"none", "sphere",   "capsule", "box",
                                        "hull", "compound", "mesh",    "heightfield"};
    return words[type];
}

gr_vec3 gr_rig_forward(const gr_rig *rig) {
    // Adding zero turns -0 into 0.
    return gr_add(gr_rotate(rig->frame.rotation, gr_v3(0, 0, -1)), gr_splat(0));
}

static json_t *index_or_null(int32_t index) { return index == GR_NONE ? json_null() : json_integer(index); }

static json_t *summarize_sizes(const gr_pack_sizes *sizes) {
    return json_pack("{sI sI sI sI sI sI sI sI}", "total", (json_int_t)sizes->total, "geometry",
                     (json_int_t)sizes->geometry, "collision", (json_int_t)sizes->collision, "textures",
                     (json_int_t)sizes->textures, "lods", (json_int_t)sizes->lods, "models",
                     (json_int_t)sizes->models, "scenes", (json_int_t)sizes->scenes, "sounds",
                     (json_int_t)sizes->sounds);
}

static json_t *summarize_track(const gr_track *track, gr_transform frame) {
    json_t *points = json_array();
    for (const gr_chain_point *point = track->points; point < track->points + track->point_count; point++) {
        gr_vec3 position = gr_transform_point(frame, gr_from_side_view(point->position, track->x));
        json_array_append_new(points, json_pack("{so so}", "position", gr_json_vec3(position), "wheel",
                                                index_or_null(point->wheel)));
    }
    json_t *wheels = json_array();
    for (uint32_t i = 0; i < track->wheel_count; i++) {
        const gr_wheel *wheel = &track->wheels[i];
        gr_vec3 pivot = gr_transform_point(frame, gr_from_side_view(wheel->pivot, wheel->center.x));
        json_array_append_new(
            wheels, json_pack("{ss so so sb sb so}", "role", gr_wheel_role_words[wheel->role], "center",
                              gr_json_vec3(gr_transform_point(frame, wheel->center)), "radius",
                              gr_json_float(wheel->radius), "modelled", wheel->modelled, "travels",
                              wheel->travels, "pivot", wheel->swings ? gr_json_vec3(pivot) : json_null()));
    }
    return json_pack("{si so so sb so so}", "links", (int)track->link_count, "pitch",
                     gr_json_float(track->pitch), "size", gr_json_vec3(track->size), "bends", track->bends,
                     "points", points, "wheels", wheels);
}

static json_t *summarize_rig(const gr_rig *rig) {
    if (!rig) {
        return json_null();
    }
    json_t *tracks = json_array();
    for (uint32_t i = 0; i < rig->track_count; i++) {
        json_array_append_new(tracks, summarize_track(&rig->tracks[i], rig->frame));
    }
    json_t *tyres = json_array();
    for (uint32_t i = 0; i < rig->tyre_count; i++) {
        const gr_tyre *tyre = &rig->tyres[i];
        json_array_append_new(tyres,
                              json_pack("{so so sb}", "center",
                                        gr_json_vec3(gr_transform_point(rig->frame, tyre->center)), "radius",
                                        gr_json_float(tyre->radius), "steers", tyre->steers));
    }
    return json_pack("{so so so so so}", "forward", gr_json_vec3(gr_rig_forward(rig)), "confidence",
                     gr_json_float(rig->confidence), "tracks", tracks, "tyres", tyres, "ballast",
                     gr_json_vec3(rig->ballast));
}

static json_t *summarize_hull(const gr_hull *hull) {
    json_t *vertices = json_array();
    for (uint32_t i = 0; i < hull->vertex_count; i++) {
        json_array_append_new(vertices, gr_json_vec3(hull->vertices[i]));
    }
    return json_pack("{so si so}", "vertices", vertices, "faces", (int)hull->face_count, "volume",
                     gr_json_float(hull->volume));
}

static json_t *summarize_collider(const gr_model *model) {
    const gr_mass *mass = &model->collider.mass;
    gr_shape_type type = model->collider.shape.type;
    gr_shape_type static_type =
        model->static_collider.type == GR_SHAPE_NONE ? type : model->static_collider.type;
    return json_pack("{ss ss so so s[ooo]}", "shape", gr_shape_word(type), "static_shape",
                     gr_shape_word(static_type), "mass", gr_json_float(mass->mass), "center_of_mass",
                     gr_json_vec3(mass->center), "inertia", gr_json_vec3(mass->inertia.x),
                     gr_json_vec3(mass->inertia.y), gr_json_vec3(mass->inertia.z));
}

static json_t *summarize_textures(const gr_texture *textures, uint32_t count) {
    json_t *list = json_array();
    for (uint32_t i = 0; i < count; i++) {
        json_array_append_new(list, json_pack("{so ss si si si}", "name", gr_json_text(textures[i].name),
                                              "format", gr_facts_of_format(textures[i].format).name, "width",
                                              (int)textures[i].width, "height", (int)textures[i].height,
                                              "mipmaps", (int)textures[i].mip_count));
        if (textures[i].twin) {
            json_object_set_new(json_array_get(list, i), "twin",
                                json_string(gr_facts_of_format(textures[i].twin->format).name));
        }
    }
    return list;
}

static void add_skeleton(json_t *summary, const gr_skeleton *skeleton) {
    json_t *bones = json_array();
    json_t *clips = json_array();
    for (uint32_t i = 1; skeleton && i < skeleton->bone_count; i++) {
        json_array_append_new(bones, gr_json_text(skeleton->bones[i].name));
    }
    for (uint32_t i = 0; skeleton && i < skeleton->clip_count; i++) {
        const gr_clip *clip = &skeleton->clips[i];
        json_array_append_new(clips,
                              json_pack("{so so so sI}", "name", gr_json_text(clip->name), "seconds",
                                        gr_json_float(gr_clip_length(clip)), "error",
                                        gr_json_float(clip->error), "bytes", (json_int_t)gr_clip_size(clip)));
    }
    json_object_update_new(summary, json_pack("{so so}", "bones", bones, "clips", clips));
}

uint64_t gr_clip_size(const gr_clip *clip) {
    return clip->frame_count * sizeof *clip->times + clip->curve_count * sizeof *clip->curves +
           (uint64_t)clip->key_count * sizeof *clip->key_frames + clip->value_size;
}

static void add_lists(json_t *summary, const gr_model *model) {
    json_t *nodes = json_array();
    for (uint32_t i = 0; i < model->node_count; i++) {
        const gr_node *node = &model->nodes[i];
        json_array_append_new(nodes, json_pack("{so so so}", "name", gr_json_text(node->name), "parent",
                                               index_or_null(node->parent), "position",
                                               gr_json_vec3(node->rest.position)));
    }
    json_t *joints = json_array();
    for (uint32_t i = 0; i < model->joint_count; i++) {
        const gr_joint *joint = &model->joints[i];
        json_array_append_new(joints, json_pack("{so si so so so so}", "name", gr_json_text(joint->name),
                                                "node", (int)joint->node, "pivot", gr_json_vec3(joint->pivot),
                                                "axis", gr_json_vec3(joint->axis), "min",
                                                gr_json_float(joint->min / GR_DEGREE), "max",
                                                gr_json_float(joint->max / GR_DEGREE)));
    }
    json_t *materials = json_array();
    for (uint32_t i = 0; i < model->material_count; i++) {
        const gr_material *material = &model->materials[i];
        gr_vec4 color = material->base_color;
        json_array_append_new(
            materials, json_pack("{so s[oooo] so so}", "name", gr_json_text(material->name), "base_color",
                                 gr_json_float(color.x), gr_json_float(color.y), gr_json_float(color.z),
                                 gr_json_float(color.w), "metallic", gr_json_float(material->metallic),
                                 "roughness", gr_json_float(material->roughness)));
    }
    json_t *lods = json_array();
    for (uint32_t i = 0; i < model->lod_count; i++) {
        json_array_append_new(lods, json_pack("{so sI}", "distance", gr_json_float(model->lods[i].distance),
                                              "triangles", (json_int_t)gr_triangles_drawn(model, i)));
    }
    json_object_update_new(summary, json_pack("{so so so so so}", "nodes", nodes, "joints", joints, "lods",
                                              lods, "materials", materials, "textures",
                                              summarize_textures(model->textures, model->texture_count)));
}

uint64_t gr_triangles_drawn(const gr_model *model, uint32_t level) {
    uint64_t triangles = 0;
    for (uint32_t i = 0; i < model->lods[level].part_count; i++) {
        const gr_part *part = &model->lods[level].parts[i];
        uint64_t repeats = part->role == GR_PART_LINK ? model->rig->tracks[part->track].link_count : 1;
        triangles += repeats * model->meshes[part->mesh].triangle_count;
    }
    return triangles;
}

static json_t *summarize_model(const gr_model *model, const gr_pack_sizes *sizes) {
    json_t *summary = json_pack(
        "{so sI so s{so so} s{so so} s{so so so} so so so}", "name", gr_json_text(model->name), "triangles",
        (json_int_t)model->triangle_count, "bytes", summarize_sizes(sizes), "aabb", "min",
        gr_json_vec3(model->aabb.min), "max", gr_json_vec3(model->aabb.max), "sphere", "center",
        gr_json_vec3(model->sphere.center), "radius", gr_json_float(model->sphere.radius), "obb", "center",
        gr_json_vec3(model->obb.center), "half_extents", gr_json_vec3(model->obb.half_extents), "rotation",
        gr_json_quat(model->obb.rotation), "hull", summarize_hull(model->hull), "collider",
        summarize_collider(model), "vehicle", summarize_rig(model->rig));
    add_lists(summary, model);
    add_skeleton(summary, model->skeleton);
    json_object_set_new(summary, "flex", gr_json_float(model->flex / GR_DEGREE));
    return summary;
}

static json_t *summarize_entities(const gr_assets *assets, const gr_scene *scene) {
    json_t *entities = json_array();
    for (uint32_t i = 0; scene && i < scene->entity_count; i++) {
        const gr_scene_entity *entity = &scene->entities[i];
        int32_t model = entity->form_count ? entity->forms[entity->first_form].model : GR_NONE;
        json_array_append_new(entities,
                              json_pack("{so so so}", "name", gr_json_text(entity->name), "parent",
                                        index_or_null(entity->parent), "model",
                                        gr_json_text(model == GR_NONE ? NULL : assets->models[model].name)));
    }
    return entities;
}

static json_t *summarize_foliage(const gr_assets *assets, const gr_scene *scene) {
    json_t *layers = json_array();
    for (uint32_t e = 0; e < scene->entity_count; e++) {
        const gr_scene_entity *entity = &scene->entities[e];
        for (uint32_t i = 0; entity->effects && i < entity->effects->foliage_count; i++) {
            const gr_foliage_layer *layer = &entity->effects->foliage[i];
            json_array_append_new(layers, json_pack("{so so so so so}", "terrain", gr_json_text(entity->name),
                                                    "model", gr_json_text(assets->models[layer->model].name),
                                                    "density", gr_json_float(layer->density), "thin_from",
                                                    gr_json_float(layer->thin_from), "distance",
                                                    gr_json_float(layer->distance)));
        }
    }
    return layers;
}

json_t *gr_summarize_pack(const gr_assets *assets, const gr_pack_sizes *sizes,
                          const gr_pack_sizes *model_sizes) {
    json_t *models = json_array();
    for (uint32_t i = 0; i < assets->model_count; i++) {
        json_array_append_new(models, summarize_model(&assets->models[i], &model_sizes[i]));
    }
    json_t *scenes = json_array();
    for (uint32_t i = 0; i < assets->scene_count; i++) {
        const gr_scene *scene = &assets->scenes[i];
        json_array_append_new(scenes,
                              json_pack("{so si si si so}", "name", gr_json_text(scene->name), "entities",
                                        (int)scene->entity_count, "prefabs", (int)scene->prefab_count,
                                        "scripts", (int)scene->script_count, "textures",
                                        summarize_textures(scene->textures, scene->texture_count)));
        json_object_set_new(json_array_get(scenes, i), "foliage", summarize_foliage(assets, scene));
    }
    return json_pack("{si so so so so}", "format_version", GR_PACK_VERSION, "bytes", summarize_sizes(sizes),
                     "scenes", scenes, "entities",
                     summarize_entities(assets, assets->scene_count ? assets->scenes : NULL), "models",
                     models);
}
