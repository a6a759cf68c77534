// Reading ranges of what a gzip source inflates to, each from the nearest checkpoint before it or,
// if that is nearer, from where the last range ended.
#ifndef NDFETCH_INFLATED_H
#define NDFETCH_INFLATED_H

#include "source.h"
#include "spans.h"
#include "tool/read/gzip.h"

enum {
    INFLATE_STEP = 64 * 1024,
    OVERLAP = 2 // ranges that follow each other can share so many bytes
};

static struct {
    struct gzip gzip;
    struct checkpoint point;
    size_t span;          // the one that `point` describes
    uint64_t gzip_offset; // of its next chunk
    char chunk[CHECKED_CHUNK];

    struct range held; // what `bytes` holds
    char bytes[OVERLAP + INFLATE_STEP];
    uint64_t position; // where the last range ended, or 0 before the first

    uint64_t planned_position; // the same two, as they will be after the planned ranges
    uint64_t planned_gzip_offset;
} inflated;

static inline void inflated_open(const char *checkpoints) {
    spans_open(checkpoints);
    gzip_open(&inflated.gzip);
}

static inline uint64_t inflated_size(void) {
    return spans.at[spans.count].offset;
}

static inline bool can_go_on(uint64_t position, uint64_t offset) {
    return position > 0 && offset + OVERLAP >= position &&
           spans.at[span_holding(offset)].offset <= position;
}

static inline void inflated_begin_plan(void) {
    inflated.planned_position = inflated.position;
    inflated.planned_gzip_offset = inflated.gzip_offset;
}

// Nothing says where in a span a range ends, so the request runs to the end of the span.
static inline void inflated_plan(struct range range) {
    range = range_below(range, inflated_size());
    if (range_size(range) == 0)
        return;
    struct range stored = {inflated.planned_gzip_offset,
                           spans.at[span_holding(range.end - 1) + 1].gzip_offset};
    if (!can_go_on(inflated.planned_position, range.start))
        stored.start = spans.at[span_holding(range.start)].gzip_offset;
    if (stored.start < stored.end) {
        source_plan(stored);
        inflated.planned_gzip_offset = stored.end;
    }
    inflated.planned_position = range.end;
}

static inline _Noreturn void fail_mismatch(const char *sign) {
    fail(EXIT_BAD_DATA,
         "%s does not match the checkpoints in %s: %s\n"
         "%s: it has changed or is damaged; index it again with ndexplode --checkpoints",
         origin.name, spans.name, sign, messages.program);
}

static inline void enter_span(size_t number) {
    load_span(number, &inflated.point);
    inflated.span = number;
    inflated.gzip_offset = inflated.point.gzip_offset;
}

static inline void restart_at_span(size_t number) {
    static Bytef window[WINDOW_SIZE];
    uLongf window_size = 0;
    const struct checkpoint *point = &inflated.point;
    enter_span(number);
    if (!checkpoint_get_window(point, window, &window_size))
        fail_checkpoint(number, "the window of the checkpoint is damaged");
    gzip_restart(&inflated.gzip, (int)point->bit_count, (int)point->bits, window,
                 (unsigned)window_size);
    inflated.held = (struct range){point->offset, point->offset};
}

// No byte is inflated before its checksum has been found right.
static inline void read_chunk(void) {
    const struct checkpoint *point = &inflated.point;
    if (inflated.gzip_offset == point->gzip_offset + point->gzip_length)
        enter_span(inflated.span + 1);
    uint64_t done = inflated.gzip_offset - point->gzip_offset;
    uInt size = (uInt)smaller(point->gzip_length - done, CHECKED_CHUNK);
    struct range chunk = {inflated.gzip_offset, inflated.gzip_offset + size};
    if (source_read(chunk, inflated.chunk) < size ||
        (source_size() != UNSTATED && source_size() != spans.at[spans.count].gzip_offset))
        fail_mismatch("its size differs");
    if (crc32(0, (Bytef *)inflated.chunk, size) != point->checksums[done / CHECKED_CHUNK])
        fail_mismatch("a checksum differs");
    inflated.gzip.stream.next_in = (Bytef *)inflated.chunk;
    inflated.gzip.stream.avail_in = size;
    inflated.gzip_offset = chunk.end;
}

static inline void inflate_more(void) {
    struct range *held = &inflated.held;
    size_t kept = smaller(range_size(*held), OVERLAP);
    memmove(inflated.bytes, inflated.bytes + range_size(*held) - kept, kept);
    size_t size = 0;
    while ((size = gzip_inflate(&inflated.gzip, inflated.bytes + kept, INFLATE_STEP)) == 0 &&
           !inflated.gzip.damage)
        read_chunk();
    if (inflated.gzip.damage)
        fail_mismatch(inflated.gzip.damage);
    *held = (struct range){held->end - kept, held->end + size};
}

// Returns how many bytes it read, which is fewer than wanted only at the end of the content.
static inline size_t inflated_read(struct range wanted, char *out) {
    const struct range *held = &inflated.held;
    wanted = range_below(wanted, inflated_size());
    if (range_size(wanted) == 0)
        return 0;
    if (!can_go_on(inflated.position, wanted.start) || wanted.start < held->start)
        restart_at_span(span_holding(wanted.start));
    for (uint64_t at = wanted.start; at < wanted.end;) {
        while (held->end <= at)
            inflate_more();
        size_t size = smaller(held->end, wanted.end) - at;
        memcpy(out + (at - wanted.start), inflated.bytes + (at - held->start), size);
        at += size;
    }
    inflated.position = wanted.end;
    return range_size(wanted);
}

#endif
