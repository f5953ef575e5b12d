// The interpreter that a world's scripts share.
//
// Callbacks run on a coroutine of their own, because a coroutine that fails keeps its stack: so the line can
// be named even after running out of memory, which calls no message handler. The main thread is left for the
// world's questions about data, which may come in the middle of a callback.
#pragma once

#include <grouser/script.h>

#include "base/random.h"
#include "base/recycler.h"
#include "world/save/save.h"

#include <lauxlib.h>
#include <lua.h>

// The chunk name of our own Lua code, which messages pass over.
#define GR_LIBRARY_CHUNK "[library]"

// Tables in Lua's registry.
#define GR_GLOBALS "grouser.globals"         // what every script sees
#define GR_SCENE "grouser.scene"             // the global `scene`
#define GR_HANDLES "grouser.handles"         // entity id -> its userdata
#define GR_WITH_FIELDS "grouser.with_fields" // the set of those that exist and have fields
#define GR_CALLBACKS "grouser.callbacks"     // script source -> the table that it returned
#define GR_LISTS "grouser.lists"             // the tables that were lists in the scene file
#define GR_METATABLES "grouser.metatables"   // the tables that scripts have made metatables
#define GR_HANDOVER "grouser.handover"       // the data that scene.change was given
#define GR_ENTITY_METHODS "grouser.entity_methods"
#define GR_VECTOR_METHODS "grouser.vector_methods"
#define GR_VECTOR "grouser.vector" // metatables
#define GR_ENTITY "grouser.entity"
#define GR_WRAPPER_OF "grouser.wrapper_of" // a function: from a coroutine to what coroutine.wrap gives for it

enum { GR_MAX_STRING_BYTES = 1 << 16 };

// Once set, it stays: no script runs again.
typedef enum gr_overrun {
    GR_WITHIN_BUDGET,
    GR_OVER_INSTRUCTIONS,
    GR_OVER_BYTES,
    GR_OVER_STRING,
    GR_OUT_OF_MEMORY, // the host's allocator refused
} gr_overrun;

typedef struct gr_name_node {
    int32_t children[2]; // entity indices, or GR_NONE; the lesser names are under the first
} gr_name_node;

typedef struct gr_name_index {
    bool built;
    int32_t root;
    GR_ARRAY(gr_name_node) nodes; // by entity index
    GR_ARRAY(uint32_t) found;     // by the latest search
} gr_name_index;

// A script that has been run. Its bytecode and functions are listed when it is first saved or restored.
typedef struct gr_program {
    gr_origin origin;
    const gr_script_source *source;
    gr_stream bytecode;
    GR_ARRAY(struct gr_prototype) prototypes;
} gr_program;

typedef GR_ARRAY(gr_entity) gr_entities;
typedef struct gr_script_graph gr_script_graph;

struct gr_scripts {
    gr_scripts_def def;
    gr_world *world;
    lua_State *main, *worker;
    gr_random random;
    float dt;
    bool begun; // scripts have run, so the scene's store is theirs

    // The first `programs_run` are in the order in which they ran. A rollback has undone any others.
    GR_ARRAY(gr_program) programs;
    uint32_t programs_run;
    uint32_t library_objects; // 0 until the library is open
    gr_script_graph *graph;   // for saving and restoring, or NULL

    gr_recycler recycler;
    size_t bytes, largest_block, collect_at;
    size_t bytes_for_saving; // of `bytes`, and not held against the budget
    // In instructions, since the callback began. `work` is the same in every run. `overhead` is what depends
    // on how Lua has laid out its memory, and is held to the budget apart, so that it cannot tip the other.
    uint64_t work, overhead;
    gr_overrun overrun;

    gr_name_index names;
    gr_entities starting, updating;
    char entity_name[256]; // whose callback runs; a copy, since it may remove itself
    const gr_script_source *source;
    gr_origin origin; // of that script

    uint64_t warned[16]; // hashes of the names that a script has been told are unknown
    uint32_t warned_count;

    gr_script_requests requests;
    bool located; // `script` and `requests.line` are those of a failure
    char script[256], message[700];
};

static inline gr_scripts *gr_host(lua_State *lua) {
    gr_scripts *scripts;
    memcpy(&scripts, lua_getextraspace(lua), sizeof(gr_scripts *));
    return scripts;
}

// scripts.c

gr_status gr_create_scripts(gr_world *world, gr_scripts_def def, gr_scripts **created, gr_error *error);
void gr_destroy_scripts(void *user);

// Makes a new thread for callbacks to run on.
void gr_replace_worker(lua_State *lua);

// Of the table on top: "k" for its keys, "v" for its values.
void gr_make_weak(lua_State *lua, const char *mode);

// Calls a function on the main thread, with one light userdata, and turns an error into a status.
gr_status gr_call_on_main(const gr_scripts *scripts, lua_CFunction function, void *argument, gr_error *error);

// budget.c

// A state that allocates within the budget, or NULL.
lua_State *gr_new_interpreter(gr_scripts *scripts);
void gr_close_interpreter(lua_State *lua);

// Gives the next callback on this thread its instructions.
void gr_renew_budget(lua_State *lua);

// Counts work that no hook sees. Raises an error if any budget is spent.
void gr_charge(lua_State *lua, double instructions);

// Finds the innermost line of a user's script on the thread's stack. False if there is none.
bool gr_find_users_frame(lua_State *lua, lua_Debug *frame);

// Notes that line, unless a failure has been located.
void gr_locate(lua_State *lua);

const char *gr_describe_overrun(const gr_scripts *scripts, char *text, size_t size);

// collector.c

// lua_setmetatable, for a metatable that a script can reach.
void gr_set_metatable(lua_State *lua, int table);

// Collects all the garbage, or as much as is due. Lua collects none by itself.
void gr_collect(lua_State *lua, bool all);

// length.c

// Pushes the compiled script, or a message. Source only: bytecode can crash the interpreter.
int gr_compile_script(lua_State *lua, const char *text, const char *chunk_name);

// Makes the `#` of such scripts work. The string library must be open.
void gr_open_length(lua_State *lua);
int gr_raw_length(lua_State *lua);

// names.c. False means that memory ran out.

bool gr_index_name(gr_scripts *scripts, gr_entity entity);
void gr_unindex_name(gr_scripts *scripts, gr_entity entity);

// Leaves the indices of the entities whose names begin so in `names.found`, in ascending order.
bool gr_find_by_prefix(gr_scripts *scripts, const char *prefix, size_t length);

// rays.c

int gr_scene_ray(lua_State *lua);
int gr_scene_hits(lua_State *lua);

// values.c

void gr_push_value(lua_State *lua, const gr_value *value);

// Whether a table was a list in the scene file, so that it is one in a store even if it is empty or has
// holes.
bool gr_was_list(lua_State *lua, int table);
void gr_set_was_list(lua_State *lua, int table, bool was_list);

// Converts the table on top of the stack, which it pops. `what` names it in messages. The value lasts until
// another is kept under the same registry key, as long as no script runs.
const gr_value *gr_keep_value(lua_State *lua, const char *what, const char *registry_key);

void gr_push_vector(lua_State *lua, gr_vec3 vector);
gr_vec3 gr_check_vector(lua_State *lua, int index);
gr_motion gr_check_motion(lua_State *lua, int index);

// order.c

typedef struct gr_sort_key {
    enum { GR_NUMBER_KEY, GR_STRING_KEY, GR_BOOLEAN_KEY, GR_ENTITY_KEY, GR_UNORDERED_KEY } rank;
    double number;
    lua_Integer integer; // tells apart large integers that round to the same number
    const char *text;    // kept alive by the table
    size_t length;
    lua_Integer slot; // the caller's
} gr_sort_key;

gr_sort_key gr_read_key(lua_State *lua, int index);
void gr_sort_keys(gr_sort_key *keys, uint32_t count);

// Pushes a list of a table's keys: numbers, strings, booleans and entities, each in ascending order.
void gr_push_sorted_keys(lua_State *lua, int table);
int gr_ordered_next(lua_State *lua);

// handles.c

// An entity's userdata has these user values. Most have no table of fields.
enum { GR_HANDLE_NAME = 1, GR_HANDLE_FIELDS };

// One that gr_push_entity does not know, as for an entity that is gone.
void gr_push_new_handle(lua_State *lua, gr_entity entity, const char *name);

// Pops a table or nil.
void gr_set_fields(lua_State *lua, int handle);

// An entity is always the same userdata. No entity is nil.
void gr_push_entity(lua_State *lua, gr_entity entity);

// Raises an error unless the argument is an entity that exists.
gr_entity gr_check_entity(lua_State *lua, int index);

// The same, but nil is no entity.
gr_entity gr_optional_entity(lua_State *lua, int index);

void gr_forget_handle(const gr_scripts *scripts, gr_entity entity);
void gr_open_handles(lua_State *lua, const luaL_Reg *methods);
gr_data_keeper gr_script_data_keeper(gr_scripts *scripts);

// Raises the error if a call to the world has failed.
void gr_check_status(lua_State *lua, gr_status status, const gr_error *error);

// The rest of what scripts see. Each of these adds to the table of globals, on top of the stack.

void gr_open_sandbox(lua_State *lua);
void gr_open_math(lua_State *lua);
void gr_open_scene(lua_State *lua);
extern const luaL_Reg gr_entity_methods[];

// animation_api.c: some of those methods.

int gr_script_play(lua_State *lua);
int gr_script_playing(lua_State *lua);
int gr_script_bone(lua_State *lua);
int gr_script_ride(lua_State *lua);

// effects_api.c: some of those methods, and some functions of `scene`.

int gr_script_start_particles(lua_State *lua);
int gr_script_stop_particles(lua_State *lua);
int gr_scene_start_particles(lua_State *lua);
int gr_scene_stop_particles(lua_State *lua);
int gr_script_start_sound(lua_State *lua);
int gr_script_stop_sound(lua_State *lua);
int gr_scene_start_sound(lua_State *lua);
int gr_scene_stop_sound(lua_State *lua);
int gr_scene_blast(lua_State *lua);

// constraint_api.c: some of those methods.

int gr_script_add_constraint(lua_State *lua);
int gr_script_remove_constraint(lua_State *lua);
int gr_script_set_motor(lua_State *lua);
int gr_script_constraint_state(lua_State *lua);

// save/graph.c

// Notes what the library holds, once it is open and before any script runs.
void gr_number_library(lua_State *lua);

gr_status gr_save_scripts(void *user, gr_world *world, gr_stream *stream, gr_error *error);
gr_status gr_restore_scripts(void *user, gr_world *world, gr_stream *stream, gr_error *error);
gr_status gr_check_scripts(void *user, gr_world *trial, gr_stream *stream, gr_error *error);
void gr_destroy_graph(const gr_allocator *allocator, gr_script_graph *graph);

// callbacks.c

// Does nothing if it is open already.
void gr_open_library(lua_State *lua);

// Pushes the script's main function, or raises an error.
void gr_push_compiled(lua_State *lua, const gr_script_source *source);

// Adds the script to those that have run. False if it is among them already.
bool gr_note_program(lua_State *lua, gr_origin origin, const gr_script_source *source);

// Sets `requests.data` from what scene.change was given.
void gr_read_handover(lua_State *lua);

// One step's callbacks: start, then the last step's events, then update. It runs on the worker thread.
int gr_run_callbacks(lua_State *lua);
