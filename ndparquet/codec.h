// Compressing the body of a page, which comes in two pieces: its levels and its values.
#ifndef NDPARQUET_CODEC_H
#define NDPARQUET_CODEC_H

#include "snappy.h"
#include "tool/read/gzip.h"

// Parquet's numbers for them.
enum codec { CODEC_NONE = 0, CODEC_SNAPPY = 1, CODEC_GZIP = 2 };

static inline enum codec codec_named(const char *name) {
    if (strcmp(name, "none") == 0)
        return CODEC_NONE;
    if (strcmp(name, "snappy") == 0)
        return CODEC_SNAPPY;
    if (strcmp(name, "gzip") != 0)
        fail_usage("--codec takes snappy, gzip or none, not '%s'", name);
    if (!HAVE_ZLIB)
        fail(EXIT_TROUBLE, "--codec gzip needs zlib, which this build lacks; use snappy");
    return CODEC_GZIP;
}

static inline void append_snappy(struct buffer *out, struct nd_text first, struct nd_text second) {
    append_varint(out, first.size + second.size);
    char *end = buffer_reserve(out, snappy_bound(first.size) + snappy_bound(second.size));
    end = snappy_compress(end, first.data, first.size);
    buffer_commit(out, snappy_compress(end, second.data, second.size));
}

#if HAVE_ZLIB
static inline void deflate_piece(z_stream *stream, struct nd_text piece, int flush) {
    stream->next_in = (Bytef *)piece.data;
    stream->avail_in = (uInt)piece.size;
    if (deflate(stream, flush) != (flush == Z_FINISH ? Z_STREAM_END : Z_OK))
        fail(EXIT_TROUBLE, "zlib could not compress a page");
}

// One gzip member. The stream is kept, since making one costs more than a small page does.
static inline void append_gzip(struct buffer *out, struct nd_text first, struct nd_text second) {
    enum { MEMORY_LEVEL = 8 };
    static z_stream stream;
    int status = stream.state ? deflateReset(&stream)
                              : deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED,
                                             GZIP_WINDOW_BITS, MEMORY_LEVEL, Z_DEFAULT_STRATEGY);
    if (status != Z_OK)
        fail_memory();
    stream.avail_out = (uInt)deflateBound(&stream, first.size + second.size);
    stream.next_out = (Bytef *)buffer_reserve(out, stream.avail_out);
    if (first.size > 0)
        deflate_piece(&stream, first, Z_NO_FLUSH);
    deflate_piece(&stream, second, Z_FINISH);
    buffer_commit(out, (char *)stream.next_out);
}
#endif

static inline void append_compressed(struct buffer *out, enum codec codec, struct nd_text first,
                                     struct nd_text second) {
    if (codec == CODEC_SNAPPY) {
        append_snappy(out, first, second);
#if HAVE_ZLIB
    } else if (codec == CODEC_GZIP) {
        append_gzip(out, first, second);
#endif
    } else {
        buffer_append(out, first.data, first.size);
        buffer_append(out, second.data, second.size);
    }
}

#endif
