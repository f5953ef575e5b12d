// Saving and restoring all that scripts hold.
//
// Lua's heap is a graph of objects: tables, functions, entities and long strings. They are numbered breadth
// first from the roots: each script's table of callbacks, the entities that have fields, and the data for the
// next scene. A value is written in full if it is plain. An object is written as its number, or at its first
// mention as what it takes to make an empty one; its contents follow when its turn comes.
//
// The library's tables and functions take the first numbers, and of those tables only the changes are saved.
// A script's function is saved as its place in the source, with its upvalues, so a state holds no code and
// restoring runs none. A restore refills the objects that had the same numbers last time, and so mostly
// allocates nothing.
#pragma once

#include "script/host.h"

// The Lua stack of a save or a restore begins with these: the objects by number, the library's tables as they
// were at first, and room for the keys of one table.
enum { GR_OBJECTS = 1, GR_ORIGINALS, GR_KEYS };

typedef enum gr_value_tag {
    GR_TAG_NIL,
    GR_TAG_FALSE,
    GR_TAG_TRUE,
    GR_TAG_INTEGER,
    GR_TAG_FLOAT,
    GR_TAG_SHORT_STRING,
    GR_TAG_KNOWN_OBJECT,
    GR_TAG_NEW_STRING,
    GR_TAG_NEW_TABLE,
    GR_TAG_NEW_FUNCTION,
    GR_TAG_NEW_ENTITY,
    GR_TAG_NEW_DEAD_COROUTINE,
    GR_TAG_NEW_DEAD_WRAPPER,
} gr_value_tag;

// Lua keeps one copy of each string up to this long. Longer ones are objects, so that sharing is kept.
enum { GR_LONGEST_SHORT_STRING = 40 };

enum { GR_TABLE_WAS_LIST = 1, GR_TABLE_IS_VECTOR = 2 };

// One function of a script's source, as a part of the script's bytecode.
typedef struct gr_prototype {
    uint32_t offset, size;
    uint32_t first_line, last_line;
    uint8_t upvalue_count;
} gr_prototype;

struct gr_script_graph {
    gr_scripts *scripts;
    gr_stream *stream;
    uint32_t count;  // of objects so far, with the library's
    uint32_t listed; // how many the last save or restore left in GR_OBJECTS

    // Numbers of objects and upvalues, by address, with open addressing.
    GR_ARRAY(struct gr_numbered_address) addresses;
    GR_ARRAY(uint32_t) holders; // when saving: by number, the object in which each was first met, or 0
    GR_ARRAY(struct gr_upvalue_place) upvalues; // when restoring: by number, where each was first met
    uint32_t upvalue_count;
    GR_ARRAY(gr_sort_key) keys;
    gr_stream bytecode; // of a function that is being identified
};

typedef struct gr_numbered_address {
    const void *address;
    uint32_t number;
} gr_numbered_address;

typedef struct gr_upvalue_place {
    uint32_t function, index;
} gr_upvalue_place;

// These raise a Lua error if memory runs out.

// graph.c

// Sets up the stack, for a graph that has only the library.
void gr_begin_graph(lua_State *lua, gr_script_graph *graph);

// The number that the address has. If it has none, it takes `number`, and 0 is returned.
uint32_t gr_number_address(lua_State *lua, gr_script_graph *graph, const void *address, uint32_t number);

// The scripts' plain state: their lists of entities, their requests and their random numbers.
void gr_transfer_host(lua_State *lua, gr_stream *stream);

// Writes or reads which scripts have been run.
void gr_transfer_programs(lua_State *lua, gr_stream *stream);

static inline void gr_need_memory(lua_State *lua, bool had) {
    if (!had) {
        gr_check_status(lua, GR_ERROR_MEMORY, NULL);
        __builtin_unreachable();
    }
}

// functions.c

typedef struct gr_function_id {
    uint32_t program, prototype;
} gr_function_id;

// False unless the value is a function of a script that has been run.
bool gr_identify_function(lua_State *lua, gr_script_graph *graph, int index, gr_function_id *id);

// The coroutine for which coroutine.wrap made the value, or NULL.
lua_State *gr_wrapped_thread(lua_State *lua, int index);

// Pushes a new function, whose upvalues the caller must set. False if there is no such function.
bool gr_push_function(lua_State *lua, gr_function_id id);

// write.c and read.c: each takes the graph as a light userdata.

int gr_write_graph(lua_State *lua);
int gr_read_graph(lua_State *lua);

// refusal.c

// Raises an error that names the script and the variable which hold the object with this number.
void gr_refuse_object(lua_State *lua, const gr_script_graph *graph, uint32_t number);
