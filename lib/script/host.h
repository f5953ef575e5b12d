// The interpreter that a world's scripts share.
//
// Callbacks run on a coroutine of their own, because a coroutine that fails keeps its stack: so the line can
// be named even after running out of memory, which calls no message handler. The main thread is left for the
// world's questions about data, which may come in the middle of a callback.
#pragma once

#include <grouser/script.h>

#include "base/random.h"
#include "base/recycler.h"

#include <lauxlib.h>
#include <lua.h>

// The chunk name of our own Lua code, which messages pass over.
#define GR_LIBRARY_CHUNK "[library]"

// Tables in Lua's registry.
#define GR_GLOBALS "grouser.globals"       // what every script sees
#define GR_SCENE "grouser.scene"           // the global `scene`
#define GR_HANDLES "grouser.handles"       // entity id -> its userdata
#define GR_CALLBACKS "grouser.callbacks"   // script source -> the table that it returned
#define GR_LISTS "grouser.lists"           // the tables that were lists in the scene file
#define GR_METATABLES "grouser.metatables" // the tables that scripts have made metatables
#define GR_HANDOVER "grouser.handover"     // the data that scene.change was given
#define GR_VECTOR "grouser.vector"         // metatables
#define GR_ENTITY "grouser.entity"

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

struct gr_scripts {
    gr_scripts_def def;
    gr_world *world;
    lua_State *main, *worker;
    gr_random random;
    float dt;

    gr_recycler recycler;
    size_t bytes, largest_block, collect_at;
    // In instructions, since the callback began. `work` is the same in every run. `overhead` is what depends
    // on how Lua has laid out its memory, and is held to the budget apart, so that it cannot tip the other.
    uint64_t work, overhead;
    gr_overrun overrun;

    gr_name_index names;
    GR_ARRAY(gr_entity) starting, updating;
    char entity_name[256]; // whose callback runs; a copy, since it may remove itself
    const gr_script_source *source;
    const gr_assets *assets; // that hold that script

    gr_script_requests requests;
    bool located; // `script` and `requests.line` are those of a failure
    char script[256], message[700];
};

static inline gr_scripts *gr_host(lua_State *lua) {
    gr_scripts *scripts;
    memcpy(&scripts, lua_getextraspace(lua), sizeof(gr_scripts *));
    return scripts;
}

// budget.c

// A state that allocates within the budget, or NULL.
lua_State *gr_new_interpreter(gr_scripts *scripts);
void gr_close_interpreter(lua_State *lua);

// Gives the next callback on this thread its instructions.
void gr_renew_budget(lua_State *lua);

// Counts work that no hook sees. Raises an error if any budget is spent.
void gr_charge(lua_State *lua, double instructions);

// Notes the innermost line of a user's script on the thread's stack, unless a failure has been located.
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

// values.c

void gr_push_value(lua_State *lua, const gr_value *value);

// Converts the table on top of the stack, which it pops. `what` names it in messages. The value lasts until
// another is kept under the same registry key, as long as no script runs.
const gr_value *gr_keep_value(lua_State *lua, const char *what, const char *registry_key);

void gr_push_vector(lua_State *lua, gr_vec3 vector);
gr_vec3 gr_check_vector(lua_State *lua, int index);

// order.c

// Pushes a list of a table's keys: numbers, strings, booleans and entities, each in ascending order.
void gr_push_sorted_keys(lua_State *lua, int table);
int gr_ordered_next(lua_State *lua);

// handles.c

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

// callbacks.c

// One step's callbacks: start, then the last step's events, then update. It runs on the worker thread.
int gr_run_callbacks(lua_State *lua);
