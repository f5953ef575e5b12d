#include "formats/obj/lines.h"

#include "formats/encoding.h"

#include <strings.h>

static const char byte_order_mark[] = "\xef\xbb\xbf";

bool gr_open_obj_lines(gr_arena *arena, const char *file, gr_bytes bytes, gr_obj_lines *lines,
                       gr_diagnostics *diagnostics) {
    const char *wide = gr_wide_encoding(bytes);
    bool decoded = !wide || gr_recode(arena, wide, "UTF-8", &bytes);
    while (bytes.size && bytes.data[bytes.size - 1] == 0) {
        bytes.size--;
    }
    if (!decoded || memchr(bytes.data, 0, bytes.size)) {
        return gr_report_error(diagnostics, gr_in_file(file),
                               "it holds bytes that are not UTF-8 text; save it as UTF-8");
    }
    *lines = (gr_obj_lines){.file = file, .next = (char *)bytes.data, .end = (char *)bytes.data + bytes.size};
    return true;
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
    while (lines->next < lines->end) {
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
        if (statement->start == end || *statement->start == '#') {
            continue;
        }
        while (end > statement->start && end[-1] == '\\' && lines->next < lines->end) {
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

bool gr_slice_is(gr_slice text, const char *word) {
    return gr_slice_size(text) == strlen(word) && !strncasecmp(text.start, word, gr_slice_size(text));
}
