// Holds the readers against Assimp, on its own sample files: the same triangles, area and size, and the same
// names on the nodes that draw. Its versions disagree on which way is up, so sizes are compared in any order.
#include "cli/os/os.h"
#include "compile/path.h"
#include "formats/import/import.h"
#include "geometry/mesh/mesh_edit.h"
#include "tests/support/test.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#define MODELS "/usr/share/assimp/models"

typedef struct surface {
    uint32_t triangle_count;
    double area;
    gr_aabb bounds;
} surface;

static void add_triangle(surface *sum, const gr_vec3 *corners) {
    sum->triangle_count++;
    sum->area +=
        (double)gr_length(gr_cross(gr_sub(corners[1], corners[0]), gr_sub(corners[2], corners[0]))) / 2.0;
    for (int i = 0; i < 3; i++) {
        sum->bounds = gr_aabb_add(sum->bounds, corners[i]);
    }
}

static surface measure_ours(const gr_model *model) {
    surface sum = {.bounds = gr_aabb_empty()};
    for (const gr_part *part = model->lods->parts; part < model->lods->parts + model->lods->part_count;
         part++) {
        const gr_mesh *mesh = &model->meshes[part->mesh];
        for (uint32_t t = 0; t < mesh->triangle_count; t++) {
            gr_vec3 corners[3];
            for (uint32_t i = 0; i < 3; i++) {
                corners[i] = gr_transform_point(part->transform, mesh->positions[mesh->indices[3 * t + i]]);
            }
            add_triangle(&sum, corners);
        }
    }
    return sum;
}

static void measure_theirs(const struct aiScene *scene, const struct aiNode *node, struct aiMatrix4x4 world,
                           const gr_name_map *our_names, surface *sum) {
    aiMultiplyMatrix4(&world, &node->mTransformation);
    // Assimp makes up names with $ in them, and its own for an OBJ's groups, for which `our_names` is NULL.
    if (our_names && node->mNumMeshes && !strchr(node->mName.data, '$') &&
        !strstr(node->mName.data, "nodes[")) {
        assert_int_not_equal(gr_name_map_find(our_names, node->mName.data), GR_NONE);
    }
    for (uint32_t m = 0; m < node->mNumMeshes; m++) {
        const struct aiMesh *mesh = scene->mMeshes[node->mMeshes[m]];
        for (const struct aiFace *face = mesh->mFaces; face < mesh->mFaces + mesh->mNumFaces; face++) {
            gr_vec3 corners[3];
            for (uint32_t i = 0; face->mNumIndices == 3 && i < 3; i++) {
                struct aiVector3D point = mesh->mVertices[face->mIndices[i]];
                aiTransformVecByMatrix4(&point, &world);
                corners[i] = gr_v3(point.x, point.y, point.z);
            }
            if (face->mNumIndices == 3) {
                add_triangle(sum, corners);
            }
        }
    }
    for (uint32_t i = 0; i < node->mNumChildren; i++) {
        measure_theirs(scene, node->mChildren[i], world, our_names, sum);
    }
}

// Assimp leaves these in their bind pose.
static bool is_deformed(const gr_source *source) {
    bool deformed = false;
    for (uint32_t i = 0; i < source->instances.count; i++) {
        deformed |= source->instances.items[i].skin || source->instances.items[i].morph_weights;
    }
    return deformed;
}

// A face with more corners than there are points runs over itself, and each version of Assimp cuts it
// otherwise.
static bool retraces_itself(const gr_source *source) {
    bool retraces = false;
    for (uint32_t m = 0; m < source->meshes.count; m++) {
        const gr_source_mesh *mesh = &source->meshes.items[m];
        for (uint32_t face = 0; mesh->face_sizes && face < mesh->face_count; face++) {
            retraces |= mesh->face_sizes[face] > mesh->positions.count;
        }
    }
    return retraces;
}

static const struct aiScene *ask_assimp(const char *path) {
    struct aiPropertyStore *properties = aiCreatePropertyStore();
    aiSetImportPropertyInteger(properties, AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, 1);
    const struct aiScene *scene =
        aiImportFileExWithProperties(path, aiProcess_Triangulate | aiProcess_GlobalScale, NULL, properties);
    aiReleasePropertyStore(properties);
    return scene;
}

// Returns whether both gave an opinion.
static bool compare(gr_arena *arena, const char *path) {
    gr_files files = cli_files(arena);
    gr_diagnostics diagnostics = {.arena = arena};
    gr_source source;
    gr_draft draft;
    bool read = gr_import_model(arena, &files, path, &source, &diagnostics) && !is_deformed(&source) &&
                !retraces_itself(&source) &&
                gr_draft_source(arena, &source, gr_mat3_diagonal(gr_splat(1.0f)), &(gr_model_settings){0},
                                &draft, &diagnostics);
    const struct aiScene *scene = read ? ask_assimp(path) : NULL;
    if (!scene) {
        return false;
    }
    gr_name_map names = {.arena = arena};
    for (uint32_t n = 0; n < draft.model.node_count; n++) {
        gr_name_map_add(&names, draft.model.nodes[n].name, n);
    }
    print_message("%s\n", path);
    struct aiMatrix4x4 identity;
    aiIdentityMatrix4(&identity);
    surface ours = measure_ours(&draft.model);
    surface theirs = {.bounds = gr_aabb_empty()};
    measure_theirs(scene, scene->mRootNode, identity, gr_path_has_extension(path, ".obj") ? NULL : &names,
                   &theirs);
    aiReleaseImport(scene);
    if (theirs.triangle_count) {
        assert_between((double)ours.triangle_count / theirs.triangle_count, 1.0,
                       1.1); // it drops some with no area
        assert_near(ours.area / theirs.area, 1.0, 0.01);
        assert_near(gr_length(gr_aabb_size(ours.bounds)) / gr_length(gr_aabb_size(theirs.bounds)), 1.0, 1e-3);
        assert_near(gr_largest(gr_aabb_size(ours.bounds)) / gr_largest(gr_aabb_size(theirs.bounds)), 1.0,
                    1e-3);
    }
    return theirs.triangle_count;
}

static uint32_t compare_folder(gr_arena *arena, const char *folder) {
    uint32_t count = 0;
    gr_strings names = cli_disk.list(arena, folder);
    for (uint32_t i = 0; i < names.count; i++) {
        gr_arena *scratch = gr_arena_scratch(arena);
        const char *path = gr_path_join(scratch, folder, names.items[i]);
        count += *names.items[i] == '.' ? 0 : compare(scratch, path) + compare_folder(scratch, path);
        gr_arena_destroy(scratch);
    }
    return count;
}

static void assimp_finds_the_same_surfaces(void **state) {
    static const struct {
        const char *folder;
        uint32_t fewest;
    } formats[] = {{MODELS "/OBJ", 14}, {MODELS "/FBX", 12}, {MODELS "/Collada", 20}, {MODELS "/glTF2", 18}};
    if (!cli_disk.list(*state, MODELS).count) {
        skip();
    }
    for (size_t i = 0; i < GR_COUNT(formats); i++) {
        assert_in_range(compare_folder(*state, formats[i].folder), formats[i].fewest, 1000);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {arena_test(assimp_finds_the_same_surfaces)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
