// The file starts with a sparse table of slots, and a claim is a lock on a slot. A key that finds its slot
// taken by another replaces it. The things themselves follow the table.
#include "cli/os/os.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SLOT_COUNT = 1 << 20 };

typedef struct slot {
    gr_digest key;
    uint64_t offset, size;
} slot;

static const off_t table_size = (off_t)SLOT_COUNT * (off_t)sizeof(slot);

static int descriptor_of(cli_board *board) { return fileno((FILE *)board); }

static off_t place_of(gr_digest key) { return (off_t)(key.low % SLOT_COUNT * sizeof(slot)); }

cli_board *cli_open_board(void) { return (cli_board *)tmpfile(); }

void cli_close_board(cli_board *board) {
    if (board) {
        fclose((FILE *)board);
    }
}

static void lock_byte(cli_board *board, off_t place, bool lock) {
    struct flock range = {
        .l_type = lock ? F_WRLCK : F_UNLCK, .l_whence = SEEK_SET, .l_start = place, .l_len = 1};
    while (board && fcntl(descriptor_of(board), F_SETLKW, &range) != 0 && errno == EINTR) {
    }
}

void cli_claim_on_board(cli_board *board, gr_digest key, bool claim) {
    lock_byte(board, place_of(key), claim);
}

gr_bytes cli_read_from_board(cli_board *board, gr_arena *arena, gr_digest key) {
    slot found;
    if (!board || pread(descriptor_of(board), &found, sizeof found, place_of(key)) != sizeof found ||
        !gr_same_digest(found.key, key)) {
        return (gr_bytes){0};
    }
    gr_bytes bytes = {gr_arena_allocate_raw(arena, found.size, 1), found.size};
    bool whole =
        pread(descriptor_of(board), bytes.data, bytes.size, (off_t)found.offset) == (ssize_t)bytes.size;
    return whole ? bytes : (gr_bytes){0};
}

// A lock on the byte after the table guards the file's end. A write that fails leaves the slot as it was.
void cli_write_to_board(cli_board *board, gr_digest key, gr_bytes bytes) {
    struct stat facts;
    lock_byte(board, table_size, true);
    if (board && fstat(descriptor_of(board), &facts) == 0) {
        slot filled = {key, (uint64_t)GR_MAX(facts.st_size, table_size), bytes.size};
        bool written = pwrite(descriptor_of(board), bytes.data, bytes.size, (off_t)filled.offset) ==
                           (ssize_t)bytes.size &&
                       pwrite(descriptor_of(board), &filled, sizeof filled, place_of(key)) == sizeof filled;
        (void)written;
    }
    lock_byte(board, table_size, false);
}
