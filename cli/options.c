#include "cli/options.h"

#include "base/text.h"

#include <stdlib.h>
#include <strings.h>

const cli_option cli_help_options[] = {{"help", 'h', NULL, "show this help"}, {0}};

cli_exit cli_misuse(cli *context, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = gr_arena_vformat(context->arena, format, arguments);
    va_end(arguments);
    const char *name = context->command ? context->command->name : NULL;
    gr_report_error(&context->diagnostics, gr_in_file(NULL), "%s%s grouser %s%s--help", message,
                    message[strlen(message) - 1] == '?' ? " See" : "; see", name ? name : "",
                    name ? " " : "");
    context->misused = true;
    return CLI_USAGE;
}

// Finds an option by its name, or by its letter if the name is NULL.
static const cli_option *find_option(const cli_command *command, const char *name, char letter,
                                     gr_nearest *nearest) {
    const cli_option *tables[] = {command->options, command->compiles ? cli_compile_options : NULL,
                                  cli_help_options};
    for (size_t table = 0; table < GR_COUNT(tables); table++) {
        for (const cli_option *option = tables[table]; option && option->name; option++) {
            if (name ? strcmp(option->name, name) == 0 : option->letter == letter) {
                return option;
            }
            gr_nearest_offer(nearest, option->name);
        }
    }
    return NULL;
}

static bool is_option(const char *word) {
    return word[0] == '-' && word[1] && !strchr("0123456789.", word[1]);
}

// Whether a word is one of the command's options, and so no value of the one before it. The axis -z is not.
static bool names_option(const cli *context, const char *word) {
    return is_option(word) && (word[1] == '-' || (!word[2] && find_option(context->command, NULL, word[1],
                                                                          &(gr_nearest){.wanted = word})));
}

// Reads --name, --name=value, --name value, -n, -nvalue or -n value. Returns how many words that took.
static int parse_option(cli *context, const char *word, const char *next) {
    bool is_long = word[1] == '-';
    size_t length = is_long ? strcspn(word, "=") : 2;
    const char *spelling = gr_arena_substring(context->arena, word, length);
    const char *value = word[length] ? word + length + (word[length] == '=') : NULL;
    gr_nearest nearest = {.wanted = is_long ? spelling + 2 : word + 1};
    const cli_option *option =
        find_option(context->command, is_long ? spelling + 2 : NULL, word[1], &nearest);
    // -output is a dash short, and does not mean -o utput.
    if (!option || (!is_long && find_option(context->command, word + 1, 0, &nearest))) {
        cli_misuse(context, "unknown option %s; did you mean --%s?", is_long ? spelling : word,
                   option ? word + 1 : nearest.best);
        return 1;
    }
    bool takes_next = option->value && !value;
    if (takes_next && (!next || names_option(context, next))) {
        cli_misuse(context, "%s needs a value, %s", spelling, option->value);
        return 1;
    }
    if (option->value && value && strncmp(value, "~/", 2) == 0) {
        cli_misuse(context, "the shell leaves the ~ in %s as it is; put a space after %s", word, spelling);
    } else if (!option->value && value) {
        cli_misuse(context, "%s takes no value", spelling);
    } else {
        gr_push(context->arena, &context->given, (cli_given_option){option->name, takes_next ? next : value});
    }
    return takes_next ? 2 : 1;
}

void cli_parse_arguments(cli *context, int count, char **arguments) {
    bool options_ended = false;
    for (int i = 0; i < count;) {
        if (!options_ended && strcmp(arguments[i], "--") == 0) {
            options_ended = true;
            i++;
        } else if (!options_ended && is_option(arguments[i])) {
            i += parse_option(context, arguments[i], i + 1 < count ? arguments[i + 1] : NULL);
        } else {
            gr_push(context->arena, &context->operands, arguments[i]);
            i++;
        }
    }
}

gr_strings cli_texts(const cli *context, const char *name) {
    gr_strings values = {0};
    for (uint32_t i = 0; i < context->given.count; i++) {
        if (strcmp(context->given.items[i].name, name) == 0) {
            gr_push(context->arena, &values, context->given.items[i].value);
        }
    }
    return values;
}

bool cli_flag(const cli *context, const char *name) { return cli_texts(context, name).count > 0; }

const char *cli_text(const cli *context, const char *name) {
    gr_strings values = cli_texts(context, name);
    return values.count ? values.items[values.count - 1] : NULL;
}

static const char *spell(const cli *context, const char *name) {
    return gr_arena_format(context->arena, "--%s", name);
}

double cli_parse_number(cli *context, const char *what, const char *text, double min, double max) {
    char *end;
    double value = strtod(text, &end);
    if (end == text || *end || !isfinite(value)) {
        cli_misuse(context, "%s must be a number, not '%s'", what, text);
    } else if (value < min || value > max) {
        cli_misuse(context, "%s must be from %.10g to %.10g, not %s", what, min, max, text);
    } else {
        return value;
    }
    return min;
}

gr_vec3 cli_parse_vector(cli *context, const char *what, const char *text) {
    float parts[3] = {0};
    const char *rest = text;
    for (int i = 0; i < 3; i++) {
        char *end;
        parts[i] = strtof(rest, &end);
        if (end == rest || *end != (i < 2 ? ',' : '\0') || !gr_finite(parts[i])) {
            cli_misuse(context, "%s must be three numbers written as X,Y,Z, not '%s'", what, text);
            return gr_splat(0.0f);
        }
        rest = end + 1;
    }
    return gr_v3(parts[0], parts[1], parts[2]);
}

double cli_number(cli *context, const char *name, double fallback, double min, double max) {
    const char *text = cli_text(context, name);
    return text ? cli_parse_number(context, spell(context, name), text, min, max) : fallback;
}

uint32_t cli_count(cli *context, const char *name, uint32_t fallback, uint32_t min, uint32_t max) {
    double value = cli_number(context, name, fallback, min, max);
    const char *text = cli_text(context, name);
    // 1.000 is a thousand in much of the world.
    if (value != floor(value) || (text && strchr(text, '.') && !strpbrk(text, "eE"))) {
        cli_misuse(context, "--%s must be a whole number, not %s", name, text);
    }
    return (uint32_t)value;
}

int cli_parse_choice(cli *context, const char *what, const char *text, int fallback,
                     const char *const *choices) {
    gr_text all = {.arena = context->arena};
    for (int i = 0; choices[i]; i++) {
        if (strcasecmp(choices[i], text) == 0) {
            return i;
        }
        gr_text_format(&all, "%s%s", i ? ", " : "", choices[i]);
    }
    cli_misuse(context, "%s must be one of %s, not '%s'", what, gr_text_string(&all), text);
    return fallback;
}

int cli_choice(cli *context, const char *name, int fallback, const char *const *choices) {
    const char *text = cli_text(context, name);
    return text ? cli_parse_choice(context, spell(context, name), text, fallback, choices) : fallback;
}

gr_vec3 cli_vector(cli *context, const char *name, gr_vec3 fallback) {
    const char *text = cli_text(context, name);
    return text ? cli_parse_vector(context, spell(context, name), text) : fallback;
}
