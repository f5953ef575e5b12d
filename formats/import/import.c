// Walks Assimp's hierarchy and flattens it. Scale, shear and mirroring go into the vertices, so nodes and
// parts are left with rigid transforms. Instances of a mesh share it as long as they stretch it alike.
#include "formats/import/importer.h"

#include "base/name_map.h"
#include "formats/image/image.h"
#include "formats/json.h"
#include "formats/obj/tidy.h"

// Assimp spells out an FBX node's pivots and offsets as a chain of extra nodes with this in their names.
#define FBX_STEP "_$AssimpFbx$_"

// Instances whose stretches differ by less than this share of their size are the same.
static const double STRETCH_TOLERANCE = 2e-6;

// How many of a mesh's stretches an instance is compared with.
enum { RECENT_STRETCHES = 8 };

typedef struct mesh_use {
    uint32_t mesh, node;
    gr_affine world;
    GR_ARRAY(const struct aiMesh *) meshes; // that mesh, and any that are joined to it
} mesh_use;

typedef struct stretched_mesh {
    gr_affine stretch;
    uint32_t mesh;
} stretched_mesh;

typedef struct source_mesh {
    uint64_t triangle_count;
    uint32_t use_count;
    GR_ARRAY(stretched_mesh) versions;
} source_mesh;

typedef struct walker {
    gr_importer importer;
    GR_ARRAY(gr_node) nodes;
    GR_ARRAY(gr_affine) worlds; // of the nodes
    gr_name_map nodes_by_source_name;
    GR_ARRAY(mesh_use) uses;
    gr_name_map uses_by_material;
    source_mesh *sources;
    GR_ARRAY(gr_mesh) meshes;
    uint64_t triangle_count;
} walker;

// Where the walk stands on its way down to a node.
typedef struct descent {
    gr_affine world;
    const gr_affine *frame; // the world before an FBX's geometric transform, which moves meshes alone
    const gr_dvec3 *pivot;  // an FBX's rotation pivot
    int32_t parent;
    uint32_t depth;
} descent;

const char *gr_import_name(gr_arena *arena, const char *name) {
    char *copy = gr_new(arena, char, strlen(name) + 1);
    json_t *text = gr_json_text(name);
    if (!text) {
        gr_arena_fail(arena);
    }
    memcpy(copy, json_string_value(text), GR_MIN(json_string_length(text), strlen(name)));
    json_decref(text);
    return copy;
}

static gr_affine compose(const gr_affine *a, gr_affine b) {
    return (gr_affine){gr_affine_turn(a, b.x), gr_affine_turn(a, b.y), gr_affine_turn(a, b.z),
                       gr_affine_point(a, b.origin)};
}

static gr_affine from_assimp(const struct aiMatrix4x4 *m) {
    return (gr_affine){gr_widen(gr_v3(m->a1, m->b1, m->c1)), gr_widen(gr_v3(m->a2, m->b2, m->c2)),
                       gr_widen(gr_v3(m->a3, m->b3, m->c3)), gr_widen(gr_v3(m->a4, m->b4, m->c4))};
}

// Splits a transform into a rigid one and the stretch that comes before it. Z keeps its direction, so that a
// mirrored muzzle still points the way it did.
static gr_transform split(const gr_affine *m, gr_affine *stretch) {
    gr_dvec3 z = gr_dnormalize(m->z);
    gr_dvec3 x = gr_dnormalize(gr_dcross(m->y, z));
    if (gr_ddot(x, x) < 0.5) {
        x = (gr_dvec3){1.0, 0.0, 0.0};
        z = (gr_dvec3){0.0, 0.0, 1.0};
    }
    gr_dvec3 y = gr_dcross(z, x);
    gr_affine back = {.x = {x.x, y.x, z.x}, .y = {x.y, y.y, z.y}, .z = {x.z, y.z, z.z}};
    *stretch = compose(&back, (gr_affine){.x = m->x, .y = m->y, .z = m->z});
    gr_quat rotation = gr_quat_from_mat3(gr_mat3_columns(gr_narrow(x), gr_narrow(y), gr_narrow(z)));
    return gr_transform_at(gr_narrow(m->origin), rotation);
}

static double metadata_number(const struct aiMetadata *data, const char *key, double fallback) {
    for (uint32_t i = 0; data && i < data->mNumProperties; i++) {
        const struct aiMetadataEntry *entry = &data->mValues[i];
        if (!strcmp(data->mKeys[i].data, key)) {
            return entry->mType == AI_INT32    ? *(const int32_t *)entry->mData
                   : entry->mType == AI_FLOAT  ? (double)*(const float *)entry->mData
                   : entry->mType == AI_DOUBLE ? *(const double *)entry->mData
                                               : fallback;
        }
    }
    return fallback;
}

// An FBX says which of its signed axes are right, up and front, and how many centimetres its unit is.
static gr_affine fbx_to_metres(const struct aiMetadata *data) {
    static const char *const keys[3][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    double unit = metadata_number(data, "UnitScaleFactor", 1.0) / 100.0;
    double m[3][3] = {{0}};
    for (int ours = 0; ours < 3; ours++) {
        uint32_t theirs = (uint32_t)(int32_t)metadata_number(data, keys[ours][0], ours) % 3;
        m[theirs][ours] = copysign(unit, metadata_number(data, keys[ours][1], 1.0));
    }
    gr_affine result = {
        .x = {m[0][0], m[0][1], m[0][2]}, .y = {m[1][0], m[1][1], m[1][2]}, .z = {m[2][0], m[2][1], m[2][2]}};
    bool axes_differ = gr_ddot(result.x, gr_dcross(result.y, result.z)) != 0.0;
    return axes_differ ? result : (gr_affine){.x.x = unit, .y.y = unit, .z.z = unit};
}

static int32_t add_node(walker *walk, const char *name, const descent *at) {
    gr_affine stretch;
    gr_transform rest = split(at->frame ? at->frame : &at->world, &stretch);
    rest.position = at->pivot ? gr_narrow(*at->pivot) : rest.position;
    gr_arena *arena = walk->importer.arena;
    gr_push(arena, &walk->nodes,
            (gr_node){.name = gr_import_name(arena, name), .parent = at->parent, .rest = rest});
    gr_push(walk->importer.scratch, &walk->worlds, at->world);
    return (int32_t)walk->nodes.count - 1;
}

static int32_t find_or_add_node(walker *walk, const char *key, const char *name, const descent *at) {
    int32_t known = gr_name_map_add(&walk->nodes_by_source_name, key, walk->nodes.count);
    return known != GR_NONE ? known : add_node(walk, name, at);
}

// An OBJ's group goes beneath its object, and either may be taken up again later in the file.
static int32_t add_obj_node(walker *walk, const char *name, descent at) {
    const char *mark = strchr(name, GR_TIDY_GROUP_MARK);
    if (!mark) {
        return at.parent == GR_NONE ? add_node(walk, "root", &at) : at.parent;
    }
    const char *object = gr_arena_substring(walk->importer.scratch, name, (size_t)(mark - name));
    const char *group = mark + 1;
    at.parent = *object ? find_or_add_node(walk, object, object, &at) : at.parent;
    return *group && strcmp(group, object) != 0 ? find_or_add_node(walk, name, group, &at) : at.parent;
}

// Assimp starts a mesh at each of an OBJ's changes of material, and some exporters change with every face.
static void add_use(walker *walk, uint32_t index, uint32_t node, const gr_affine *world) {
    gr_arena *scratch = walk->importer.scratch;
    const struct aiMesh *mesh = walk->importer.source.scene->mMeshes[index];
    int32_t known = GR_NONE;
    if (walk->importer.source.format == GR_FORMAT_OBJ) {
        known =
            gr_name_map_add(&walk->uses_by_material,
                            gr_arena_format(scratch, "%u %u", node, mesh->mMaterialIndex), walk->uses.count);
    }
    if (known == GR_NONE) {
        known = (int32_t)walk->uses.count;
        gr_push(scratch, &walk->uses, (mesh_use){.mesh = index, .node = node, .world = *world});
    }
    gr_push(scratch, &walk->uses.items[known].meshes, mesh);
}

static bool add_uses(walker *walk, const struct aiNode *node, uint32_t index, const gr_affine *world) {
    gr_location location = gr_in_file(walk->importer.source.path);
    gr_diagnostics *diagnostics = walk->importer.diagnostics;
    gr_transform rest = walk->nodes.items[index].rest;
    if (!gr_transform_is_valid(rest) || gr_largest(gr_abs(rest.position)) > GR_MAX_MODEL_COORDINATE) {
        return gr_report_error(
            diagnostics, location,
            "the transform of '%s' is not finite, or is past the limit of 10,000 km from the "
            "origin; mend it in the modeller",
            walk->nodes.items[index].name);
    }
    for (uint32_t i = 0; i < node->mNumMeshes; i++) {
        if (node->mMeshes[i] >= walk->importer.source.scene->mNumMeshes) {
            return gr_report_error(diagnostics, location,
                                   "a node's mesh index is out of range; export it again");
        }
        source_mesh *source = &walk->sources[node->mMeshes[i]];
        walk->triangle_count += source->triangle_count;
        if (source->triangle_count) {
            source->use_count++;
            add_use(walk, node->mMeshes[i], index, world);
        }
    }
    return walk->triangle_count <= GR_MAX_TRIANGLES ||
           gr_report_error(
               diagnostics, location,
               "it has more triangles than the limit of %d; simplify it, or split it into several models",
               GR_MAX_TRIANGLES);
}

static bool visit(walker *walk, const struct aiNode *node, descent above) {
    if (above.depth > GR_MAX_NODE_DEPTH || walk->nodes.count >= GR_MAX_NODES) {
        return gr_report_error(walk->importer.diagnostics, gr_in_file(walk->importer.source.path),
                               "its hierarchy is past the limit of %d nodes, %d deep; join some of them",
                               GR_MAX_NODES, GR_MAX_NODE_DEPTH);
    }
    const char *name = node->mName.data;
    descent here = above;
    here.world = compose(&above.world, from_assimp(&node->mTransformation));
    here.depth++;
    descent below = here;
    const char *step = above.parent != GR_NONE ? strstr(name, FBX_STEP) : NULL;
    if (!step) {
        if (walk->importer.source.format == GR_FORMAT_OBJ) {
            below.parent = add_obj_node(walk, name, here);
        } else {
            gr_name_map_add(&walk->nodes_by_source_name, name, walk->nodes.count);
            below.parent = add_node(walk, name, &here);
        }
        below.frame = NULL;
        below.pivot = NULL;
    } else if (!strcmp(step, FBX_STEP "RotationPivot")) {
        below.pivot = &here.world.origin;
    } else if (!above.frame && strstr(step, "Geometric") && !strstr(step, "Inverse")) {
        below.frame = &above.world;
    }
    bool ok = add_uses(walk, node, (uint32_t)below.parent, &here.world);
    for (uint32_t i = 0; ok && i < node->mNumChildren; i++) {
        ok = visit(walk, node->mChildren[i], below);
    }
    return ok;
}

// In glTF and Collada a skin is placed by its bones and not by its node. The topmost bone says where.
static gr_affine bind_pose(const walker *walk, const struct aiMesh *mesh, gr_affine world) {
    uint32_t topmost = walk->nodes.count;
    for (uint32_t i = 0; walk->importer.source.format != GR_FORMAT_FBX && i < mesh->mNumBones; i++) {
        uint32_t node = (uint32_t)gr_name_map_find(&walk->nodes_by_source_name, mesh->mBones[i]->mName.data);
        if (node < topmost) {
            topmost = node;
            world = compose(&walk->worlds.items[node], from_assimp(&mesh->mBones[i]->mOffsetMatrix));
        }
    }
    return world;
}

static bool same_column(gr_dvec3 a, gr_dvec3 b) {
    return gr_dlength(gr_dsub(a, b)) <= STRETCH_TOLERANCE * gr_dlength(a);
}

static bool make_part(walker *walk, const mesh_use *use, gr_part *part) {
    gr_importer *importer = &walk->importer;
    const struct aiMesh *mesh = importer->source.scene->mMeshes[use->mesh];
    source_mesh *source = &walk->sources[use->mesh];
    gr_affine world = bind_pose(walk, mesh, use->world);
    gr_affine stretch = world;
    *part = (gr_part){.mesh = walk->meshes.count,
                      .node = use->node,
                      .transform = source->use_count > 1 ? split(&world, &stretch) : gr_transform_identity(),
                      .track = GR_NONE,
                      .wheel = GR_NONE};
    for (uint32_t back = 1; back <= GR_MIN(source->versions.count, (uint32_t)RECENT_STRETCHES); back++) {
        const stretched_mesh *version = &source->versions.items[source->versions.count - back];
        if (same_column(version->stretch.x, stretch.x) && same_column(version->stretch.y, stretch.y) &&
            same_column(version->stretch.z, stretch.z)) {
            part->mesh = version->mesh;
            return true;
        }
    }
    gr_push(importer->scratch, &source->versions, (stretched_mesh){stretch, part->mesh});
    gr_push(importer->arena, &walk->meshes, (gr_mesh){0});
    return gr_import_mesh(importer, use->meshes.items, use->meshes.count, &stretch,
                          walk->nodes.items[use->node].name, &walk->meshes.items[part->mesh]);
}

static bool convert_scene(walker *walk, gr_mat3 adjust) {
    gr_importer *importer = &walk->importer;
    const struct aiScene *scene = importer->source.scene;
    gr_location location = gr_in_file(importer->source.path);
    importer->known_materials =
        gr_new(importer->scratch, gr_imported_material, (size_t)scene->mNumMaterials + 1);
    importer->embedded = gr_new(importer->scratch, const uint8_t *, scene->mNumTextures);
    walk->sources = gr_new(importer->scratch, source_mesh, scene->mNumMeshes);
    for (uint32_t i = 0; i < scene->mNumMeshes; i++) {
        walk->sources[i].triangle_count = gr_count_triangles(importer->source.format, scene->mMeshes[i]);
    }
    gr_affine world = {.x = gr_widen(adjust.x), .y = gr_widen(adjust.y), .z = gr_widen(adjust.z)};
    if (importer->source.format == GR_FORMAT_FBX) {
        world = compose(&world, fbx_to_metres(scene->mMetaData));
    }
    if (!visit(walk, scene->mRootNode, (descent){.world = world, .parent = GR_NONE})) {
        return false;
    }
    if (!walk->uses.count) {
        return gr_report_error(importer->diagnostics, location,
                               "it has no triangles; export its surfaces as polygon meshes");
    }
    gr_lod *lod = gr_new(importer->arena, gr_lod, 1);
    *lod =
        (gr_lod){.parts = gr_new(importer->arena, gr_part, walk->uses.count), .part_count = walk->uses.count};
    for (uint32_t i = 0; i < lod->part_count; i++) {
        if (!make_part(walk, &walk->uses.items[i], &lod->parts[i])) {
            return false;
        }
    }
    if (scene->mNumAnimations) {
        gr_report_warning(
            importer->diagnostics, location,
            "its animation is dropped, and it keeps its rest pose; export it without animation");
    }
    importer->draft->hides_wrapping = importer->source.hides_wrapping;
    importer->draft->model = (gr_model){.name = "",
                                        .triangle_count = (uint32_t)walk->triangle_count,
                                        .nodes = walk->nodes.items,
                                        .node_count = walk->nodes.count,
                                        .lods = lod,
                                        .lod_count = 1,
                                        .meshes = walk->meshes.items,
                                        .mesh_count = walk->meshes.count,
                                        .materials = importer->materials.items,
                                        .material_count = importer->materials.count};
    return true;
}

bool gr_import_model(gr_arena *arena, gr_files *files, const char *path, gr_mat3 adjust, gr_draft *draft,
                     gr_diagnostics *diagnostics) {
    *draft = (gr_draft){0};
    gr_arena *scratch = gr_arena_scratch(arena);
    walker walk = {
        .importer = {.arena = arena, .scratch = scratch, .diagnostics = diagnostics, .draft = draft},
        .nodes_by_source_name = {.arena = scratch},
        .uses_by_material = {.arena = scratch}};
    bool ok = gr_load_assimp_scene(scratch, files, path, &walk.importer.source, diagnostics) &&
              convert_scene(&walk, adjust);
    gr_arena_destroy(scratch);
    return ok;
}

const gr_decoders gr_all_decoders = {gr_import_model, gr_decode_image};
