// The kinds of column, and how each lays out its values in Parquet's plain encoding.
#ifndef NDPARQUET_KIND_H
#define NDPARQUET_KIND_H

#include "bytes.h"

enum kind {
    KIND_STRING,  // four bytes of size, then the text
    KIND_JSON,    // the same
    KIND_INT64,   // eight bytes, the low one first
    KIND_UINT64,  // the same
    KIND_DOUBLE,  // the same
    KIND_DECIMAL, // sixteen bytes, the high one first
    KIND_BOOLEAN, // a byte, until a page packs it into a bit
    KIND_GROUP,
    KIND_LIST,
    KIND_MAP,
};

enum { SIZE_PREFIX = 4, DECIMAL_SIZE = 16, DECIMAL_DIGITS = 38 };

static inline bool is_leaf(enum kind kind) {
    return kind < KIND_GROUP;
}

static inline bool is_text(enum kind kind) {
    return kind <= KIND_JSON;
}

static inline bool is_numeric(enum kind kind) {
    return kind >= KIND_INT64 && kind <= KIND_DECIMAL;
}

static inline bool is_word(enum kind kind) {
    return kind >= KIND_INT64 && kind <= KIND_DOUBLE;
}

// The bytes that the value at `plain` takes.
static inline size_t plain_size(enum kind kind, const char *plain) {
    if (is_text(kind))
        return SIZE_PREFIX + (size_t)load32(plain);
    return kind == KIND_DECIMAL ? DECIMAL_SIZE : kind == KIND_BOOLEAN ? 1 : sizeof(uint64_t);
}

#endif
