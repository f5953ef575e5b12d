// BC7, as the Khronos Data Format Specification gives it under the name BPTC. A block is in one of eight
// modes. Its pixels fall into one to three subsets, each with two endpoints, and an index picks a colour
// between them.
#include "formats/image/decoders.h"

// The widths of a mode's fields, in the order in which they come.
typedef struct mode {
    uint32_t subsets, partition, rotation, index_choice, color, alpha;
    uint32_t endpoint_bit, subset_bit; // a lowest bit for all the channels of an endpoint, or of both
    uint32_t index, second_index;
} mode;

static const mode modes[8] = {
    {3, 4, 0, 0, 4, 0, 1, 0, 3, 0}, {2, 6, 0, 0, 6, 0, 0, 1, 3, 0}, {3, 6, 0, 0, 5, 0, 0, 0, 2, 0},
    {2, 6, 0, 0, 7, 0, 1, 0, 2, 0}, {1, 0, 2, 1, 5, 6, 0, 0, 2, 3}, {1, 0, 2, 0, 7, 8, 0, 0, 2, 2},
    {1, 0, 0, 0, 7, 7, 1, 0, 4, 0}, {2, 6, 0, 0, 5, 5, 1, 0, 2, 0},
};

// Each pixel's subset in each partition: one bit a pixel, and two.
static const uint16_t two_subsets[64] = {
    0xcccc, 0x8888, 0xeeee, 0xecc8, 0xc880, 0xfeec, 0xfec8, 0xec80, 0xc800, 0xffec, 0xfe80, 0xe800, 0xffe8,
    0xff00, 0xfff0, 0xf000, 0xf710, 0x008e, 0x7100, 0x08ce, 0x008c, 0x7310, 0x3100, 0x8cce, 0x088c, 0x3110,
    0x6666, 0x366c, 0x17e8, 0x0ff0, 0x718e, 0x399c, 0xaaaa, 0xf0f0, 0x5a5a, 0x33cc, 0x3c3c, 0x55aa, 0x9696,
    0xa55a, 0x73ce, 0x13c8, 0x324c, 0x3bdc, 0x6996, 0xc33c, 0x9966, 0x0660, 0x0272, 0x04e4, 0x4e40, 0x2720,
    0xc936, 0x936c, 0x39c6, 0x639c, 0x9336, 0x9cc6, 0x817e, 0xe718, 0xccf0, 0x0fcc, 0x7744, 0xee22};
static const uint32_t three_subsets[64] = {
    0xaa685050, 0x6a5a5040, 0x5a5a4200, 0x5450a0a8, 0xa5a50000, 0xa0a05050, 0x5555a0a0, 0x5a5a5050,
    0xaa550000, 0xaa555500, 0xaaaa5500, 0x90909090, 0x94949494, 0xa4a4a4a4, 0xa9a59450, 0x2a0a4250,
    0xa5945040, 0x0a425054, 0xa5a5a500, 0x55a0a0a0, 0xa8a85454, 0x6a6a4040, 0xa4a45000, 0x1a1a0500,
    0x0050a4a4, 0xaaa59090, 0x14696914, 0x69691400, 0xa08585a0, 0xaa821414, 0x50a4a450, 0x6a5a0200,
    0xa9a58000, 0x5090a0a8, 0xa8a09050, 0x24242424, 0x00aa5500, 0x24924924, 0x24499224, 0x50a50a50,
    0x500aa550, 0xaaaa4444, 0x66660000, 0xa5a0a5a0, 0x50a050a0, 0x69286928, 0x44aaaa44, 0x66666600,
    0xaa444444, 0x54a854a8, 0x95809580, 0x96969600, 0xa85454a8, 0x80959580, 0xaa141414, 0x96960000,
    0xaaaa1414, 0xa05050a0, 0xa0a5a5a0, 0x96000000, 0x40804080, 0xa9a8a9a8, 0xaaaaaa44, 0x2a4a5254};

// Each subset has an anchor, a pixel whose index has no top bit. The first subset's is pixel 0. These are the
// others' in each partition, with 'a' for pixel 0.
static const char second_of_two[] = "pppppppppppppppppcicciipcicciiccppgicippcicccppggcgippccpppppccp";
static const char second_of_three[] = "ddppidppiigggfddddipddgkfiigifppipdfgkippdpfppppdpfffifkfkinpmdd";
static const char third_of_three[] = "piidppdipppppppipipdpipidpgkppkipdpkkijkgpipdggipdppppppppppdppi";

typedef struct bit_reader {
    const uint8_t *block;
    uint32_t at;
} bit_reader;

static uint32_t take(bit_reader *bits, uint32_t count) {
    uint32_t value = 0;
    for (uint32_t i = 0; i < count; i++, bits->at++) {
        value |= (uint32_t)(bits->block[bits->at / 8] >> bits->at % 8 & 1) << i;
    }
    return value;
}

static void read_endpoints(bit_reader *bits, const mode *m, uint32_t endpoints[6][4]) {
    for (uint32_t channel = 0; channel < 4; channel++) {
        for (uint32_t e = 0; e < 2 * m->subsets; e++) {
            endpoints[e][channel] = take(bits, channel < 3 ? m->color : m->alpha);
        }
    }
    uint32_t extra = m->endpoint_bit | m->subset_bit;
    for (uint32_t e = 0, lowest = 0; e < 2 * m->subsets; e++) {
        lowest = m->subset_bit && e % 2 ? lowest : take(bits, extra);
        for (uint32_t channel = 0; channel < 4; channel++) {
            uint32_t width = (channel < 3 ? m->color : m->alpha) + extra;
            uint32_t level = (endpoints[e][channel] << extra | lowest) << (8 - width);
            endpoints[e][channel] = channel < 3 || m->alpha ? level | level >> width : 255;
        }
    }
}

// The weights of the second endpoint, out of 64.
static void read_weights(bit_reader *bits, uint32_t width, uint32_t anchors, uint32_t *weights) {
    uint32_t last = (1u << width) - 1;
    for (uint32_t i = 0; i < 16; i++) {
        weights[i] = (64 * take(bits, width - (anchors >> i & 1)) + last / 2) / last;
    }
}

void gr_decode_bc7_block(const uint8_t *block, gr_rgba *pixels) {
    if (!block[0]) {
        memset(pixels, 0, 16 * sizeof *pixels);
        return;
    }
    const mode *m = &modes[__builtin_ctz(block[0])];
    bit_reader bits = {block, (uint32_t)(m - modes) + 1};
    uint32_t partition = take(&bits, m->partition);
    uint32_t rotation = take(&bits, m->rotation);
    uint32_t swapped = take(&bits, m->index_choice);
    uint32_t endpoints[6][4] = {{0}};
    read_endpoints(&bits, m, endpoints);
    uint32_t anchors =
        m->subsets == 2   ? 1u << (second_of_two[partition] - 'a')
        : m->subsets == 3 ? 1u << (second_of_three[partition] - 'a') | 1u << (third_of_three[partition] - 'a')
                          : 0;
    uint32_t weights[2][16];
    read_weights(&bits, m->index, anchors | 1, weights[0]);
    if (m->second_index) {
        read_weights(&bits, m->second_index, 1, weights[1]);
    }
    for (uint32_t i = 0; i < 16; i++) {
        uint32_t subset = m->subsets == 2   ? two_subsets[partition] >> i & 1u
                          : m->subsets == 3 ? three_subsets[partition] >> 2 * i & 3
                                            : 0;
        uint8_t levels[4];
        for (uint32_t channel = 0; channel < 4; channel++) {
            uint32_t weight = weights[m->second_index && (channel == 3) != swapped][i];
            levels[channel] = (uint8_t)(((64 - weight) * endpoints[2 * subset][channel] +
                                         weight * endpoints[2 * subset + 1][channel] + 32) /
                                        64);
        }
        if (rotation) {
            GR_SWAP(uint8_t, levels[3], levels[rotation - 1]);
        }
        pixels[i] = (gr_rgba){levels[0], levels[1], levels[2], levels[3]};
    }
}
