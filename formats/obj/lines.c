#include "formats/obj/read.h"

#include <strings.h>

static const char byte_order_mark[] = "\xef\xbb\xbf";

bool gr_open_obj_lines(gr_model_reader *reader, const char *file, gr_bytes bytes, gr_obj_lines *lines) {
    bool is_text = gr_open_text(reader, file, &bytes);
    char *text = (char *)bytes.data;
    *lines = (gr_obj_lines){.reader = reader, .file = file, .next = text, .end = text + bytes.size};
    return is_text;
}

// Moves past the next line break, and returns where the line's text ended.
static char *pass_line(gr_obj_lines *lines) {
    char *end = lines->next + strcspn(lines->next, "\r\n");
    char *line_start = lines->next;
    lines->next = end + (end < lines->end) + (end[0] == '\r' && end[1] == '\n');
    while (end > line_start && gr_is_blank(end[-1])) {
        end--;
    }
    return end;
}

bool gr_next_obj_statement(gr_obj_lines *lines, gr_slice *statement) {
    while (lines->next < lines->end && !lines->reader->failed) {
        lines->line += 1 + lines->continued;
        lines->continued = 0;
        // Files that were joined end to end have a mark at the head of each.
        if (*lines->next == byte_order_mark[0] && !strncmp(lines->next, byte_order_mark, 3)) {
            lines->next += 3;
        }
        lines->line_start = lines->next;
        char *end = pass_line(lines);
        *statement = (gr_slice){lines->line_start, end};
        gr_skip_blanks(statement);
        while (end > statement->start && *statement->start != '#' && end[-1] == '\\' &&
               lines->next < lines->end) {
            memset(end - 1, ' ', (size_t)(lines->next - end) + 1);
            end = pass_line(lines);
            lines->continued++;
        }
        statement->end = end;
        gr_skip_blanks(statement);
        if (statement->start < end) {
            return true;
        }
    }
    return false;
}

bool gr_take_number(gr_slice *text, float *number) {
    double value;
    const char *end = text->start < text->end ? gr_parse_decimal(text->start, true, &value) : NULL;
    // A comment may follow at once, but 1.#INF and 1.#QNAN are how Windows prints what is not a number.
    if (!end || !(gr_is_blank(*end) || (*end == '#' && end[-1] != '.')) || !gr_finite((float)value)) {
        return false;
    }
    *number = (float)value;
    text->start = end;
    gr_skip_blanks(text);
    return true;
}

bool gr_expect_number(const gr_obj_lines *lines, gr_slice *text, float *number) {
    if (gr_take_number(text, number)) {
        return true;
    }
    gr_slice word = gr_take_word(text);
    return gr_refuse_obj(
        lines, word.start,
        "'%.*s' is not a finite number; write one such as -1.5 or 2e-3, with spaces between numbers",
        gr_quoted_size(word), word.start);
}

bool gr_slice_is(gr_slice text, const char *word) {
    return gr_slice_size(text) == strlen(word) && !strncasecmp(text.start, word, gr_slice_size(text));
}
