// Inflating gzip of any number of members. zlib's gzread is not used: it can miss a cut, ignores
// what follows a member, and waits for a full buffer.
#ifndef TOOL_GZIP_H
#define TOOL_GZIP_H

#include "tool/memory.h"

#if HAVE_ZLIB
#include <zlib.h>

// Both ask for the largest window: with a gzip header and trailer, and without.
enum { GZIP_WINDOW_BITS = 15 + 16, RAW_WINDOW_BITS = -15, GZIP_TRAILER_SIZE = 8 };

struct gzip {
    z_stream stream; // the caller sets next_in and avail_in
    enum { GZIP_IN_MEMBER, GZIP_AFTER_MEMBER, GZIP_IN_PADDING } place;
    const char *damage; // what is wrong with the data, once something is
    unsigned trailer;   // the bytes of a trailer that zlib will leave unread
};

// If set, this is called at the end of each deflate block, and sees each stored byte once.
static void (*gzip_watcher)(struct gzip *gzip, struct nd_text consumed, size_t produced);

static inline void gzip_open(struct gzip *gzip) {
    *gzip = (struct gzip){0};
    if (inflateInit2(&gzip->stream, GZIP_WINDOW_BITS) != Z_OK)
        fail_memory();
}

static inline void gzip_close(struct gzip *gzip) {
    inflateEnd(&gzip->stream);
}

// For a watcher: whether inflating could restart here. Then the low three bits of stream.data_type
// count the bits of the last byte that belong to the next block.
static inline bool gzip_is_between_blocks(const struct gzip *gzip) {
    enum { LAST_BLOCK = 64, END_OF_BLOCK = 128 };
    return gzip->place == GZIP_IN_MEMBER && !gzip->damage &&
           (gzip->stream.data_type & (LAST_BLOCK | END_OF_BLOCK)) == END_OF_BLOCK;
}

// Restarts at such a place, given those bits and the bytes that were inflated before it. The
// checksum of that member cannot be checked.
static inline void gzip_restart(struct gzip *gzip, int bit_count, int bits, const Bytef *window,
                                unsigned window_size) {
    z_stream *stream = &gzip->stream;
    if (inflateReset2(stream, RAW_WINDOW_BITS) != Z_OK ||
        inflatePrime(stream, bit_count, bits) != Z_OK ||
        inflateSetDictionary(stream, window, window_size) != Z_OK)
        fail_memory();
    stream->avail_in = 0;
    gzip->place = GZIP_IN_MEMBER;
    gzip->damage = NULL;
    gzip->trailer = GZIP_TRAILER_SIZE;
}

// After a member may come another, or zeros to the end, as tapes and some tools pad with.
static inline void gzip_find_member(struct gzip *gzip) {
    z_stream *stream = &gzip->stream;
    for (; stream->avail_in > 0 && gzip->trailer > 0; stream->avail_in--, stream->next_in++)
        gzip->trailer--;
    for (; stream->avail_in > 0 && *stream->next_in == 0; stream->avail_in--, stream->next_in++)
        gzip->place = GZIP_IN_PADDING;
    if (stream->avail_in == 0)
        return;
    if (gzip->place == GZIP_IN_PADDING || *stream->next_in != 0x1f) {
        gzip->damage = "trailing bytes after the last member";
        return;
    }
    inflateReset2(stream, GZIP_WINDOW_BITS);
    gzip->place = GZIP_IN_MEMBER;
}

// Returns false if it can do no more without input.
static inline bool gzip_step(struct gzip *gzip) {
    z_stream *stream = &gzip->stream;
    if (gzip->place != GZIP_IN_MEMBER)
        gzip_find_member(gzip);
    if (gzip->place != GZIP_IN_MEMBER)
        return false;
    int result = inflate(stream, gzip_watcher ? Z_BLOCK : Z_NO_FLUSH);
    if (result == Z_STREAM_END)
        gzip->place = GZIP_AFTER_MEMBER;
    else if (result == Z_MEM_ERROR)
        fail_memory();
    else if (result == Z_BUF_ERROR) // no byte came or went, which can also be so as a block ends
        return stream->avail_in > 0;
    else if (result != Z_OK)
        gzip->damage = stream->msg ? stream->msg : "invalid data";
    return true;
}

// Returns the bytes written to `out`. None means that it needs input, or has found damage.
static inline size_t gzip_inflate(struct gzip *gzip, char *out, unsigned room) {
    z_stream *stream = &gzip->stream;
    stream->next_out = (Bytef *)out;
    stream->avail_out = room;
    for (bool more = true; more && stream->avail_out > 0 && !gzip->damage;) {
        struct nd_text input = {(const char *)stream->next_in, stream->avail_in};
        size_t room_before = stream->avail_out;
        more = gzip_step(gzip);
        input.size -= stream->avail_in;
        if (gzip_watcher)
            gzip_watcher(gzip, input, room_before - stream->avail_out);
    }
    return room - stream->avail_out;
}

// Says that no more input will come.
static inline void gzip_end(struct gzip *gzip) {
    if (gzip->place == GZIP_IN_MEMBER)
        gzip->damage = "unexpected end of file, so it was cut short";
}

#endif
#endif
