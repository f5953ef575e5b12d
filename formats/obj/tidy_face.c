// The f statement: its indices are checked and counted forward, and triangles are joined into runs.
#include "formats/obj/tidier.h"

static void report_index(gr_tidier *job, int kind, const char *start) {
    gr_slice word = gr_take_word(&(gr_slice){start, job->lines.end});
    gr_report(job->diagnostics, GR_SEVERITY_ERROR, gr_obj_location(&job->lines, start),
              "'%.*s' is not the index of a %s; count from 1, or back from -1", gr_quoted_size(word), start,
              gr_obj_list_name(kind));
}

static char *put_index(char *out, uint32_t index) {
    for (uint64_t power = 1; power <= index; power *= 10) {
        out++;
    }
    for (char *digit = out; index; index /= 10) {
        *--digit = (char)('0' + index % 10);
    }
    return out;
}

// Copies one index of a corner, counted forward among the lines that were kept. NULL if it is wrong.
static inline const char *copy_index(gr_tidier *job, int kind, const char *start) {
    bool backward = *start == '-';
    const char *in = start + (backward || *start == '+');
    char *out = job->out;
    while (*in == '0') {
        in++;
    }
    const char *digits = in;
    uint64_t value = 0;
    for (; gr_is_digit(*in); in++) {
        value = value * 10 + (uint64_t)(*in - '0');
        *out++ = *in;
    }
    int64_t index = in - digits > GR_MAX_WHOLE_DIGITS || value > UINT32_MAX ? UINT32_MAX : (int64_t)value;
    gr_obj_list *target = &job->lists[kind];
    if (index == 0 || (backward && index > target->count)) {
        report_index(job, kind, start);
        return NULL;
    }
    if (!backward && index > target->highest) {
        target->highest = index;
        target->highest_location = gr_obj_location(&job->lines, start);
    }
    uint32_t kept =
        gr_kept_obj_index(&target->repeats, (uint32_t)(backward ? target->count + 1 - index : index));
    job->out = kept == index ? out : put_index(job->out, kept);
    return in;
}

// Copies v, v/t, v//n or v/t/n. Returns a bit for each index that it has, or 0 if it is wrong.
static unsigned copy_corner(gr_tidier *job, gr_slice *text) {
    *job->out++ = ' ';
    const char *in = copy_index(job, GR_OBJ_POSITIONS, text->start);
    unsigned form = 1;
    for (int kind = GR_OBJ_UVS; in && *in == '/' && kind < GR_OBJ_LISTS; kind++) {
        in++;
        if (*in != '/' && !gr_is_blank(*in)) {
            if (kind == GR_OBJ_NORMALS && form == 1) {
                *job->out++ = '/';
            }
            *job->out++ = '/';
            in = copy_index(job, kind, in);
            form |= 1u << kind;
        }
    }
    if (in && !gr_is_blank(*in) && *in != '#') {
        return gr_report_error(
            job->diagnostics, gr_obj_location(&job->lines, in),
            "this is not a face's corner; write v, v/t, v//n or v/t/n, with spaces between");
    }
    text->start = in ? in : text->end;
    gr_skip_blanks(text);
    return in ? form : 0;
}

void gr_tidy_put_group(gr_tidier *job) {
    gr_tidy_put(job, "g ");
    gr_tidy_put_slice(job, job->object);
    *job->out++ = GR_TIDY_GROUP_MARK;
    gr_tidy_put_slice(job, job->group);
    gr_tidy_put(job, "\n");
}

// Takes the triangle that was just written at `start`, and joins the run's lines once it is full.
static void extend_run(gr_tidier *job, const char *start, unsigned form) {
    char *text = job->tidy->geometry.data;
    gr_triangle_run *run = &job->run;
    if (start != text + run->end || form != run->form) {
        run->count = 0;
    }
    run->starts[run->count++] = (size_t)(start - text);
    run->end = (size_t)(job->out - text);
    run->form = form;
    if (run->count == GR_TIDY_RUN_TRIANGLES) {
        while (--run->count) {
            memset(text + run->starts[run->count] - 1, ' ', strlen("\nf"));
        }
    }
}

bool gr_tidy_face(gr_tidier *job, gr_slice rest) {
    if (job->names_changed) {
        gr_tidy_put_group(job);
        gr_tidy_put(job, "usemtl ");
        gr_tidy_put_slice(job, job->material);
        gr_tidy_put(job, job->material.start == job->material.end ? "DefaultMaterial\n" : "\n");
        job->names_changed = false;
    }
    const char *line = job->out;
    const char *last_corner = NULL;
    *job->out++ = 'f';
    unsigned first_form = 0;
    size_t count = 0;
    for (; !gr_is_spent(rest); count++) {
        const char *start = rest.start;
        last_corner = job->out;
        unsigned form = copy_corner(job, &rest);
        if (!form) {
            return false;
        }
        if (count && form != first_form) {
            return gr_report_error(
                job->diagnostics, gr_obj_location(&job->lines, start),
                "this corner's indices are not of the same kinds as the first's; give all of "
                "a face's corners a texture coordinate or normal, or none");
        }
        first_form = form;
    }
    if (count >= GR_TIDY_RUN_CORNERS) {
        gr_tidy_put_slice(job, (gr_slice){last_corner, job->out});
    }
    *job->out++ = '\n';
    if (count == 3) {
        extend_run(job, line, first_form);
    }
    return count >= 3 ||
           gr_report_error(job->diagnostics, gr_obj_location(&job->lines, job->lines.line_start),
                           "this face has fewer than three corners; is the file cut short?");
}
