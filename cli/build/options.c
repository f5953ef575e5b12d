// The options of every command that compiles its inputs.
#include "cli/options.h"

#include "cli/build/cache.h"
#include "cli/os/os.h"
#include "compile/path.h"

#include <stdlib.h>

enum { DEFAULT_CACHE_MEGABYTES = 2048, DEFAULT_TIME_LIMIT = 300 };

const cli_option cli_compile_options[] = {
    {"vehicle", 0, NULL, "rig a bare model, and fail if it has no tracks"},
    {"up", 0, "AXIS", "a bare model's up axis: x, y, z, -x, -y or -z"},
    {"scale", 0, "S", "multiply a bare model's size by S"},
    {"textures", 0, "KINDS", "bc (the default), astc for phones, bc,astc for both, or none"},
    {"texture-quality", 0, "Q", "from 0, the smallest, to 100, the best (default: 75)"},
    {"jobs", 'j', "N", "work on N cores (default: all)"},
    {"cache", 0, "DIR", "keep compiled models and textures in DIR (default: ~/.cache/grouser)"},
    {"cache-size", 0, "MB", "the most that the cache may hold (default: 2048)"},
    {"no-cache", 0, NULL, "compile everything afresh, and keep nothing"},
    {"root", 0, "DIR", "read no file outside DIR (default: a model reads only files near it)"},
    {"time-limit", 0, "SECONDS", "give up on a model that takes longer (default: 300)"},
    {"strict", 0, NULL, "fail on a warning"},
    {0},
};

static const char *cache_folder(cli *context) {
    const char *given = cli_text(context, "cache");
    const char *caches = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    if (cli_flag(context, "no-cache")) {
        return NULL;
    }
    if (given && !*given) {
        cli_misuse(context, "--cache is empty; name a folder, or give --no-cache");
    }
    if (given) {
        return given;
    }
    if (caches && *caches) {
        return gr_path_join(context->arena, caches, "grouser");
    }
    return home && *home ? gr_path_join(context->arena, home, ".cache/grouser") : NULL;
}

static const char *root_folder(cli *context) {
    const char *given = cli_text(context, "root");
    if (given && cli_inspect(given).is_folder) {
        return cli_disk.real_path(context->arena, given);
    }
    if (given) {
        cli_misuse(context, "--root names '%s', which is not a folder", given);
    }
    return NULL;
}

static gr_texture_targets texture_targets(cli *context) {
    static const char *const kinds[] = {"bc", "astc", "bc,astc", "astc,bc", "none", NULL};
    const char *chosen = kinds[cli_choice(context, "textures", 0, kinds)];
    return (gr_texture_targets){
        .bc = strstr(chosen, "bc") != NULL,
        .astc = strstr(chosen, "astc") != NULL,
        .quality = cli_count(context, "texture-quality", GR_DEFAULT_QUALITY, 0, GR_BEST_QUALITY)};
}

static void end_stage(void *user, const char *name) {
    cli *context = user;
    cli_end_stage(context->arena, &context->timings, name);
}

void cli_read_compile_options(cli *context) {
    static const char *const axes[] = {"x", "y", "z", "-x", "-y", "-z", NULL};
    uint32_t cores = cli_count_cores();
    context->build = (cli_build_options){
        .vehicle = cli_flag(context, "vehicle"),
        .up = (gr_axis)(GR_AXIS_X + cli_choice(context, "up", GR_AXIS_UNSET - GR_AXIS_X, axes)),
        .scale = (float)cli_number(context, "scale", 1.0, 1e-6, 1e6),
        .jobs = cli_count(context, "jobs", GR_MIN(cores, CLI_MAX_CHILDREN), 1, CLI_MAX_CHILDREN),
        .cache = cache_folder(context),
        .cache_limit = (uint64_t)(1e6 * cli_number(context, "cache-size", DEFAULT_CACHE_MEGABYTES, 0.0, 1e9)),
        .time_limit = cli_number(context, "time-limit", DEFAULT_TIME_LIMIT, 0.001, 1e6),
        .strict = cli_flag(context, "strict"),
        .textures = texture_targets(context),
        .textures_given = cli_flag(context, "textures"),
    };
    context->files.root = root_folder(context);
    context->files.host = (gr_build_host){.user = context,
                                          .end_stage = end_stage,
                                          .textures = &context->build.textures,
                                          .recall = cli_recall_texture,
                                          .keep = cli_keep_texture};
}
