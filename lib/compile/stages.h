// The stages that make a model, in their order, and the work that they hand on to each other.
#pragma once

#include <grouser/model.h>

#include "base/arena.h"
#include "check/inspect/inspect.h"
#include "compile/compile.h"
#include "compile/draft.h"
#include "geometry/mesh/joined_surface.h"
#include "rig/cut/cut.h"

typedef enum gr_proxy_kind {
    GR_PROXY_LEVEL,
    GR_PROXY_HULL,
    GR_PROXY_BOX,
    GR_PROXY_SPHERE,
    GR_PROXY_CAPSULE,
    GR_PROXY_SURFACE, // a mesh tree where it stands still, and a hull where it moves
    GR_PROXY_ARMOUR,  // the armour stage takes these away
} gr_proxy_kind;

// A part of the source that is not drawn from nearby: it is of a distant level, a collider or armour.
typedef struct gr_proxy {
    gr_proxy_kind kind;
    gr_mesh mesh;     // in model space
    const char *name; // its node's, without a collider's mark
    uint32_t node;
    uint32_t owner; // the drawn node that it stands for, and moves with
    uint32_t level;
    float distance; // at which its file starts that level, or 0
} gr_proxy;

typedef struct gr_reviewed_rig {
    const gr_rig *rig;
    const gr_gear_record *record;
} gr_reviewed_rig;

typedef struct gr_compilation {
    gr_arena *arena;
    gr_files *files;
    const gr_decoders *decoders;
    gr_diagnostics *diagnostics;
    const gr_model_settings *settings;
    gr_draft draft;
    bool *emptied; // for each node, whether `omit` took a part from it; NULL if nothing is omitted
    GR_ARRAY(gr_proxy) proxies;
    int32_t *families;       // for each node, the owner of the levels that replace it, or GR_NONE
    uint32_t family_count;   // of nodes that `families` covers
    gr_model source;         // a vehicle before it was rigged, less what its rig file leaves out
    gr_paint_source paint;   // of a vehicle
    gr_transform correction; // how the rigger moved the model
    gr_rig_findings findings;
    GR_ARRAY(gr_reviewed_rig) reviews; // so that the one which is chosen is not inspected again
    bool joints_were_sought;
    struct gr_dealer *dealer; // shares an artist's levels and colliders out among the joints
    GR_ARRAY(gr_flaw) flaws;
    struct gr_image_claims *image_claims; // the reference that first led to each image file
    gr_joined_surface surface;            // of the nearest level, once it has been snapped
} gr_compilation;

// The name of a signed coordinate axis.
gr_axis gr_axis_along(gr_vec3 direction);

// Imports another file with the model's `up` and `scale`.
bool gr_import_like_source(gr_compilation *job, const char *path, gr_draft *draft);

// A stage reports its own errors, and returns false if there were any.
typedef bool gr_stage_function(gr_compilation *job);

gr_stage_function gr_import_source, gr_separate_proxies, gr_rig_vehicle, gr_find_flaws, gr_read_armour,
    gr_group_joints, gr_add_levels, gr_settle_skeleton, gr_edit_nodes, gr_add_joints, gr_inspect_model,
    gr_add_armour, gr_make_plant, gr_finish_materials, gr_add_billboard, gr_snap_meshes, gr_finish_skeleton,
    gr_add_bounds, gr_add_colliders, gr_add_part_maps;

// A step of importing the source.
bool gr_omit_selection(gr_compilation *job);

// Copies another draft's recipes into the job's, and makes that draft's materials refer to them there.
void gr_adopt_recipes(gr_compilation *job, const gr_draft *other);

// Makes the weights of a listed level count in the job's skeleton, by the names of their bones.
void gr_adopt_skin(gr_compilation *job, gr_model *level);

// Returns how many nodes have the name. Failing that, `turret` finds the nearest of turret_LOD0, turret_LOD1.
uint32_t gr_match_node_name(const gr_model *model, const char *wanted, uint32_t *found);

// Whether `nodes` gives that name a position, which makes the node if the model lacks it.
bool gr_model_file_makes_node(const gr_compilation *job, const char *name);

// For each node, whether it is this one or will be beneath it once the model file's parents are set.
bool *gr_nodes_beneath(gr_arena *arena, const gr_compilation *job, uint32_t top);

// Reports a name that no node has, or that several have.
bool gr_find_named_node(const gr_compilation *job, const char *name, gr_location location, uint32_t *found);

// The length of a name without its _LOD1, and that number or GR_NONE.
size_t gr_level_of_name(const char *name, int32_t *level);

bool gr_is_collider_name(gr_arena *scratch, const char *name);

// The gr_proxy_kind that a collider's name asks for, or GR_NONE for any other name.
int32_t gr_collider_mark_of(gr_arena *scratch, const char *name);

// A name without its marks of a collider and a level, so that it is the same for a node and its owner.
const char *gr_subject_of_name(gr_arena *scratch, const char *name);

// The owner that has a subject, or has it but for numbers at its end. GR_NONE if there is none.
int32_t gr_find_owner(gr_arena *scratch, const gr_name_map *owners, const char *subject);

// How the settings' `up` and `scale` turn and scale a source.
gr_mat3 gr_adjustment_of(const gr_model_settings *settings);

// Drops the meshes that no part uses.
void gr_drop_unused_meshes(gr_arena *arena, gr_model *model);

// find_image.c

typedef struct gr_image_file {
    const char *path; // for messages: its own, or that of the model that holds it
    const uint8_t *data;
    size_t size;
} gr_image_file;

// The bytes of an image, in `arena` unless the model holds them. Whatever goes wrong is reported.
// An image that is nowhere to be found is GR_ERROR_NOT_FOUND.
gr_status gr_fetch_image(gr_compilation *job, gr_arena *arena, const gr_image_source *image,
                         gr_image_file *file, gr_diagnostics *diagnostics);

// inspect.c

// Fills in the job's source from its draft.
void gr_keep_source(gr_compilation *job);
void gr_narrow_source(gr_compilation *job, const gr_soup *soup);

// Judges the running gear of a rig of the job's source. `correction` is how the rigger moved the model.
gr_inspection gr_inspect_candidate(gr_compilation *job, const gr_model *rigged, gr_transform correction);

// levels.c

enum { GR_MAX_LEVELS = 8 };

// Where a level starts by default, in a model of that radius, after one that starts at `before`.
float gr_next_level_distance(float radius, float before);

// materials.c

// What the model file says of a material, or NULL.
const gr_material_override *gr_find_override(const gr_model_settings *settings, const char *name);

// paint.c

// The draft's materials, as the model file changes them. Each image is read when first asked for. One that
// cannot be read has no pixels; making the textures reports it later.
gr_paint_source gr_paint_of_draft(gr_compilation *job);

// mix_image.c

// `images` has one for each ingredient. Any but one may have no pixels, and the first may be changed.
gr_image gr_mix_image(gr_arena *arena, const gr_texture_recipe *recipe, gr_texture_slot slot,
                      const gr_image *images);

// textures.c

// Afterwards the materials refer to the model's textures, of which equal ones are made once. An image that is
// missing is a warning and a flaw, and its material does without it.
bool gr_make_textures(gr_compilation *job);

// snap.c

// Changes every mesh in place; no two may share an array. A position moves by at most `precision` metres,
// or if that is 0, by 1/16384 of its mesh's longest side and at most 1 mm. Positions that were equal in two
// meshes stay equal. Counts and indices stay as they are: the writer welds and reorders.
void gr_snap_model(gr_arena *arena, gr_model *model, float precision);

// Rounds positions to a grid whose step is at most so many metres, and normals to about ten degrees.
void gr_coarsen_mesh(gr_mesh *mesh, float step);
