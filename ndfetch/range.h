// Runs of bytes in a source.
#ifndef NDFETCH_RANGE_H
#define NDFETCH_RANGE_H

#include "tool/memory.h"

struct range {
    uint64_t start;
    uint64_t end; // just past the last byte
};

// Starts as {0}.
struct ranges {
    struct range *at;
    size_t count;
    size_t capacity;
};

static inline uint64_t smaller(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static inline uint64_t larger(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

static inline uint64_t range_size(struct range range) {
    return range.end - range.start;
}

// The part that lies before `end`.
static inline struct range range_below(struct range range, uint64_t end) {
    return (struct range){smaller(range.start, end), smaller(range.end, end)};
}

// The smallest range that holds both.
static inline struct range range_around(struct range a, struct range b) {
    return (struct range){smaller(a.start, b.start), larger(a.end, b.end)};
}

static inline void ranges_add(struct ranges *ranges, struct range range) {
    ranges->at = grow(ranges->at, &ranges->capacity, ranges->count + 1, sizeof range);
    ranges->at[ranges->count++] = range;
}

#endif
