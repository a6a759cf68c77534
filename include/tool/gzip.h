// Inflating gzip of any number of members. zlib's gzread is not used: it can miss a cut, ignores
// what follows a member, and waits for a full buffer.
#ifndef TOOL_GZIP_H
#define TOOL_GZIP_H

#include "memory.h"

#if HAVE_ZLIB
#include <zlib.h>

enum { GZIP_WINDOW_BITS = 15 + 16 }; // the largest window, and a gzip header

struct gzip {
    z_stream stream; // the caller sets next_in and avail_in
    enum { GZIP_IN_MEMBER, GZIP_AFTER_MEMBER, GZIP_IN_PADDING } place;
    const char *damage; // what is wrong with the data, once something is
};

static inline void gzip_open(struct gzip *gzip) {
    *gzip = (struct gzip){0};
    if (inflateInit2(&gzip->stream, GZIP_WINDOW_BITS) != Z_OK)
        fail_memory();
}

static inline void gzip_close(struct gzip *gzip) {
    inflateEnd(&gzip->stream);
}

// After a member may come another, or zeros to the end, as tapes and some tools pad with.
static inline void gzip_find_member(struct gzip *gzip) {
    z_stream *stream = &gzip->stream;
    for (; stream->avail_in > 0 && *stream->next_in == 0; stream->avail_in--, stream->next_in++)
        gzip->place = GZIP_IN_PADDING;
    if (stream->avail_in == 0)
        return;
    if (gzip->place == GZIP_IN_PADDING || *stream->next_in != 0x1f) {
        gzip->damage = "trailing bytes after the last member";
        return;
    }
    inflateReset(stream);
    gzip->place = GZIP_IN_MEMBER;
}

// Returns the bytes written to `out`. None means that it needs input, or has found damage.
static inline size_t gzip_inflate(struct gzip *gzip, char *out, unsigned room) {
    z_stream *stream = &gzip->stream;
    stream->next_out = (Bytef *)out;
    stream->avail_out = room;
    while (stream->avail_out > 0 && !gzip->damage) {
        if (gzip->place != GZIP_IN_MEMBER)
            gzip_find_member(gzip);
        if (gzip->place != GZIP_IN_MEMBER)
            break;
        int result = inflate(stream, Z_NO_FLUSH);
        if (result == Z_STREAM_END)
            gzip->place = GZIP_AFTER_MEMBER;
        else if (result == Z_MEM_ERROR)
            fail_memory();
        else if (result == Z_BUF_ERROR) // not a fault: it could do nothing more
            break;
        else if (result != Z_OK)
            gzip->damage = stream->msg ? stream->msg : "invalid data";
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
