// Loading scripts and calling them.
#pragma once

#include "script/host.h"

// Pushes the compiled script, or a message. Source only: bytecode can crash the interpreter.
int gr_compile_script(lua_State *lua, const char *text, const char *chunk_name);

// One step's callbacks: start, then the last step's events, then update. It runs on the worker thread.
int gr_run_callbacks(lua_State *lua);
