// The v, vt and vn statements: their numbers are checked and copied as text, so no digit changes.
#include "formats/obj/tidier.h"

enum { MAX_NUMBERS = 7 };

static const char *copy_digits(const char *in, char **out) {
    char *to = *out;
    while (gr_is_digit(*in)) {
        *to++ = *in++;
    }
    *out = to;
    return in;
}

// Copies the number at the head of the text. Its decimal mark may be a comma, and may come first or last.
static bool copy_number(gr_tidier *job, gr_slice *text) {
    const char *in = text->start;
    char *out = job->out;
    *out++ = ' ';
    *out = '-';
    out += *in == '-';
    in += *in == '-' || *in == '+';
    const char *whole = in;
    in = copy_digits(in, &out);
    bool valid = in > whole && in - whole <= GR_MAX_WHOLE_DIGITS;
    if (*in == '.' || *in == ',') {
        if (in == whole) {
            *out++ = '0';
            valid = gr_is_digit(in[1]);
        }
        *out = '.';
        out += gr_is_digit(in[1]);
        in = copy_digits(in + 1, &out);
    }
    if (*in == 'e' || *in == 'E') {
        *out++ = *in++;
        if (*in == '-' || *in == '+') {
            *out++ = *in++;
        }
        valid = valid && gr_is_digit(*in);
        in = copy_digits(in, &out);
    }
    // A comment may follow at once, but 1.#INF and 1.#QNAN are how Windows prints what is not a number.
    if (!valid || !(gr_is_blank(*in) || (*in == '#' && in[-1] != '.'))) {
        gr_slice word = gr_take_word(text);
        return gr_report_error(job->diagnostics, gr_obj_location(&job->lines, word.start),
                               "'%.*s' is not a finite number; write one such as -1.5 or 2e-3, with spaces "
                               "between numbers",
                               gr_quoted_size(word), word.start);
    }
    job->out = out;
    text->start = in;
    gr_skip_blanks(text);
    return true;
}

bool gr_tidy_vertex(gr_tidier *job, int kind, gr_slice rest) {
    static const char *const keywords[GR_OBJ_LISTS] = {"v", "vt", "vn"};
    static const char *const forms[GR_OBJ_LISTS] = {"x y z, or x y z r g b", "u v", "x y z"};
    static const unsigned allowed_counts[GR_OBJ_LISTS] = {1 << 3 | 1 << 4 | 1 << 6 | 1 << 7,
                                                          1 << 1 | 1 << 2 | 1 << 3, 1 << 3};
    job->lists[kind].count++;
    if (!gr_keep_obj_line(&job->lists[kind].repeats, rest)) {
        return true;
    }
    gr_tidy_put(job, keywords[kind]);
    // A position's weight, a colour's alpha and a third texture coordinate are left out.
    char *kept_end = job->out;
    int count = 0;
    while (!gr_is_spent(rest) && count <= MAX_NUMBERS) {
        if (!copy_number(job, &rest)) {
            return false;
        }
        count++;
        kept_end = (kind == GR_OBJ_UVS ? count <= 2 : count % 3 == 0) ? job->out : kept_end;
    }
    if (count == 0 || !(allowed_counts[kind] >> count & 1)) {
        return gr_report_error(job->diagnostics, gr_obj_location(&job->lines, job->lines.line_start),
                               "this %s has the wrong count of numbers; write %s", gr_obj_list_name(kind),
                               forms[kind]);
    }
    bool colored = count >= 6;
    job->out = kept_end;
    if (count == 1) {
        gr_tidy_put(job, " 0");
    } else if (kind == GR_OBJ_POSITIONS && !colored && job->pad_colors) {
        gr_tidy_put(job, " 1 1 1");
    }
    *job->out++ = '\n';
    job->colored += colored;
    return true;
}
