// Runs a scene's Lua scripts, as a system of its world. grouser-script(5) describes what they can do.
// This is a library of its own, libgrouser-script.
#ifndef GROUSER_SCRIPT_H
#define GROUSER_SCRIPT_H

#include <grouser/world.h>

GR_BEGIN_DECLS

typedef struct gr_scripts gr_scripts;

typedef struct gr_scripts_def {
    uint64_t instructions; // that one callback may run; work inside a library call counts too
    size_t bytes;          // that all the scripts may hold together
    uint32_t seed;         // of math.random; it is added to the scene's
    gr_allocator allocator;
    void (*print)(void *user, const char *line); // or NULL
    void *user;
} gr_scripts_def;

static inline gr_scripts_def gr_default_scripts_def(void) {
    gr_scripts_def def = {1000000, (size_t)64 << 20, 0, {NULL, NULL, NULL}, NULL, NULL};
    return def;
}

// Call it before gr_world_start. The scripts are destroyed with the world. When one fails, gr_world_step
// returns GR_ERROR_SCRIPT and the message "patrol.lua:12: what is wrong (entity 't1')".
// `attached` may be NULL.
GR_API gr_status gr_scripts_attach(gr_world *world, const gr_scripts_def *def, gr_scripts **attached,
                                   gr_error *error);

// What the scripts ask of the host, which looks after each step.
typedef struct gr_script_requests {
    bool finish; // a script has ended the run, or has failed
    bool failed;
    const char *message; // why it finished, or ""
    const char *script;  // and where, or ""
    uint32_t line;

    const gr_scene *scene; // to move to, or NULL
    gr_value data;         // a map to lay over that scene's data, or null
} gr_script_requests;

// It lasts until the next step.
GR_API const gr_script_requests *gr_scripts_requests(const gr_scripts *scripts);

// Compiles a script and runs none of it. On a syntax error, gives its line and a message without the line.
GR_API gr_status gr_script_check(const char *text, uint32_t *line, gr_error *error);

GR_END_DECLS

#endif
