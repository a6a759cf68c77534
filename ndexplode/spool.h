// A queue of bytes that is filled and then emptied, and lies on disk when it outgrows memory.
#ifndef NDEXPLODE_SPOOL_H
#define NDEXPLODE_SPOOL_H

#include "tool/read_at.h"
#include "tool/result_file.h"

enum { SPOOL_STEP = 128 * 1024 };

// Starts as {0}. To fill it, append to `buffer` and call spool_spill() now and then.
struct spool {
    struct buffer buffer;
    size_t taken;       // of the buffer
    int fd;             // open while anything is stored
    uint64_t stored;    // in the file
    uint64_t read_back; // of those
};

static inline void spool_store(struct spool *spool, struct nd_text bytes) {
    if (spool->stored == 0 && bytes.size > 0)
        spool->fd = open_spool();
    if (!try_write(spool->fd, bytes.data, bytes.size))
        fail_system("write a scratch file in", spool_folder());
    spool->stored += bytes.size;
}

// Moves the buffer to disk if it holds `limit` bytes or more. After the first time, a step that
// stays in the cache is quicker.
static inline void spool_spill(struct spool *spool, size_t limit) {
    if (spool->buffer.size < (spool->stored > 0 && limit > SPOOL_STEP ? SPOOL_STEP : limit))
        return;
    spool_store(spool, buffer_text(&spool->buffer));
    spool->buffer.size = 0;
}

static inline void spool_append(struct spool *spool, struct nd_text bytes, size_t limit) {
    if (spool->buffer.size + bytes.size < limit) {
        buffer_append(&spool->buffer, bytes.data, bytes.size);
    } else {
        spool_spill(spool, 0);
        spool_store(spool, bytes);
    }
}

// Turns from filling to emptying.
static inline void spool_rewind(struct spool *spool) {
    if (spool->stored > 0)
        spool_spill(spool, 0);
}

// Whether bytes are left. If so, the next is at `taken` in the buffer.
static inline bool spool_has_more(struct spool *spool) {
    if (spool->taken < spool->buffer.size)
        return true;
    if (spool->read_back == spool->stored)
        return false;
    spool->taken = spool->buffer.size = 0;
    spool->buffer.size = read_at(spool->fd, buffer_reserve(&spool->buffer, SPOOL_STEP), SPOOL_STEP,
                                 spool->read_back, "a scratch file");
    if (spool->buffer.size == 0)
        fail(EXIT_TROUBLE, "a scratch file in %s was cut short", spool_folder());
    spool->read_back += spool->buffer.size;
    return true;
}

// Returns the next byte, or EOF.
static inline int spool_take_byte(struct spool *spool) {
    return spool_has_more(spool) ? (unsigned char)spool->buffer.data[spool->taken++] : EOF;
}

// Moves the bytes before the next NUL to `out`, and passes the NUL.
static inline void spool_take_string(struct spool *spool, struct buffer *out) {
    for (const char *nul = NULL; !nul && spool_has_more(spool);) {
        struct nd_text part = {spool->buffer.data + spool->taken,
                               spool->buffer.size - spool->taken};
        nul = memchr(part.data, '\0', part.size);
        part.size = nul ? (size_t)(nul - part.data) : part.size;
        buffer_commit(out, nd_copy(buffer_reserve(out, part.size), part));
        spool->taken += part.size + (nul != NULL);
    }
}

// Gives the disk space back, and turns to filling again.
static inline void spool_clear(struct spool *spool) {
    if (spool->stored > 0 && close(spool->fd) != 0 && errno != EINTR)
        fail_system("write a scratch file in", spool_folder());
    spool->buffer.size = spool->taken = 0;
    spool->stored = spool->read_back = 0;
}

#endif
