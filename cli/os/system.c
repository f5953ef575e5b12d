// The process's own settings, its libraries, its terminal and the clock.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for dl_iterate_phdr and sched_getaffinity

#include "cli/os/os.h"

#include "base/text.h"
#include "compile/path.h"

#include <limits.h>
#include <link.h>
#include <locale.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>
#include <wchar.h>
#include <wctype.h>

void cli_set_up_process(void) {
    // A closed pipe or a file past its size limit is a failed write to clean up after, not sudden death.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

void cli_set_environment(const char *name, const char *value) { setenv(name, value, 1); }

uint32_t cli_count_cores(void) {
    cpu_set_t allowed;
    long cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                                     : sysconf(_SC_NPROCESSORS_ONLN);
    return (uint32_t)GR_MAX(cores, 1);
}

const char *cli_program_path(void) { return "/proc/self/exe"; }

typedef struct library_search {
    const char *prefix, *path;
} library_search;

static int match_library(struct dl_phdr_info *object, size_t size, void *argument) {
    (void)size;
    library_search *search = argument;
    if (strncmp(gr_path_name(object->dlpi_name), search->prefix, strlen(search->prefix)) == 0) {
        search->path = object->dlpi_name;
    }
    return 0;
}

const char *cli_library_path(const char *prefix) {
    library_search search = {.prefix = prefix};
    dl_iterate_phdr(match_library, &search);
    return search.path;
}

bool cli_is_terminal(FILE *stream) { return isatty(fileno(stream)); }

// Names are UTF-8 whatever the user's locale, so that is the locale to judge them in.
static locale_t utf8_locale(void) {
    static locale_t locale;
    if (!locale) {
        locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    }
    return locale;
}

const char *cli_escape_controls(gr_arena *arena, const char *text) {
    gr_text safe = {.arena = arena};
    locale_t before = uselocale(utf8_locale());
    for (size_t left = strlen(text); left > 0;) {
        wchar_t letter = 0;
        size_t length = mbrtowc(&letter, text, left, &(mbstate_t){0});
        if (length > left || iswcntrl((wint_t)letter)) {
            length = 1;
            gr_text_format(&safe, "\\x%02x", (uint8_t)*text);
        } else {
            gr_text_append(&safe, text, length);
        }
        text += length;
        left -= length;
    }
    uselocale(before);
    return gr_text_string(&safe);
}

const char *cli_fold_case(gr_arena *arena, const char *text) {
    gr_text folded = {.arena = arena};
    locale_t before = uselocale(utf8_locale());
    for (size_t left = strlen(text); left > 0;) {
        wchar_t letter = 0;
        size_t length = mbrtowc(&letter, text, left, &(mbstate_t){0});
        if (length > left) {
            length = 1;
            gr_text_append(&folded, text, length);
        } else {
            char upper[MB_LEN_MAX];
            gr_text_append(&folded, upper,
                           wcrtomb(upper, (wchar_t)towupper((wint_t)letter), &(mbstate_t){0}));
        }
        text += length;
        left -= length;
    }
    uselocale(before);
    return gr_text_string(&folded);
}

double cli_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
