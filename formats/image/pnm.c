// PGM and PPM, as text or binary. stb_image takes any brightest level for 255 or 65535, and some of its
// versions read 16-bit samples as bytes.
#include "formats/image/decoders.h"

typedef struct cursor {
    const uint8_t *at, *end;
} cursor;

bool gr_is_pnm(const uint8_t *data, size_t size) {
    return size > 2 && data[0] == 'P' && data[1] && strchr("2356", data[1]) && data[2] <= ' ';
}

// After blanks and comments. Negative if there is none.
static int64_t take_number(cursor *text) {
    for (bool comment = false; text->at < text->end && (comment || *text->at <= ' ' || *text->at == '#');
         text->at++) {
        comment = *text->at == '#' || (comment && *text->at != '\n' && *text->at != '\r');
    }
    int64_t number = -1;
    for (; text->at < text->end && *text->at >= '0' && *text->at <= '9'; text->at++) {
        number = GR_MIN(10 * GR_MAX(number, 0) + (*text->at - '0'), (int64_t)INT32_MAX);
    }
    return number;
}

gr_status gr_decode_pnm(gr_arena *arena, const uint8_t *data, size_t size, gr_pnm *image, gr_error *error) {
    cursor text = {data + 2, data + size};
    int64_t width = take_number(&text);
    int64_t height = take_number(&text);
    int64_t brightest = take_number(&text);
    GR_TRY(gr_check_image_size(width, height, error));
    *image = (gr_pnm){NULL, (uint32_t)width, (uint32_t)height, data[1] == '3' || data[1] == '6' ? 3 : 1};
    size_t count = (size_t)width * (size_t)height * image->channels;
    bool binary = data[1] >= '5';
    size_t sample_size = binary && brightest > UINT8_MAX ? 2 : 1;
    if (brightest < 1 || brightest > UINT16_MAX || (size_t)(text.end - text.at) <= count * sample_size) {
        return gr_fail_damaged_image(error, "it is cut short, or its header is wrong");
    }
    image->samples = gr_new(arena, uint16_t, count);
    for (size_t i = 0; i < count; i++) {
        const uint8_t *at = binary ? text.at + 1 + i * sample_size : NULL;
        int64_t sample = !at ? take_number(&text) : sample_size == 2 ? at[0] << 8 | at[1] : at[0];
        if (sample < 0) {
            return gr_fail_damaged_image(error, "it is cut short");
        }
        image->samples[i] = (uint16_t)((GR_MIN(sample, brightest) * UINT16_MAX + brightest / 2) / brightest);
    }
    return GR_OK;
}
