// A writer for Thrift's compact protocol, in which Parquet keeps its metadata.
#ifndef NDPARQUET_THRIFT_H
#define NDPARQUET_THRIFT_H

#include "bytes.h"

enum thrift_type {
    THRIFT_TRUE = 1,
    THRIFT_FALSE = 2,
    THRIFT_BYTE = 3,
    THRIFT_I32 = 5,
    THRIFT_I64 = 6,
    THRIFT_BINARY = 8,
    THRIFT_LIST = 9,
    THRIFT_STRUCT = 12,
};

// A struct being written. One that is outermost, or an element of a list, starts as {.out = out}.
struct thrift {
    struct buffer *out;
    int last_id;
};

// An integer with no field header, as in a list. Zigzag order is 0, -1, 1, -2, ...
static inline void thrift_bare_integer(struct buffer *out, int64_t value) {
    uint64_t doubled = (uint64_t)value << 1;
    append_varint(out, value < 0 ? ~doubled : doubled);
}

static inline void thrift_bare_binary(struct buffer *out, struct nd_text bytes) {
    append_varint(out, bytes.size);
    buffer_append(out, bytes.data, bytes.size);
}

// A small step from the last id shares a byte with the type.
static inline void thrift_field(struct thrift *parent, int id, enum thrift_type type) {
    int step = id - parent->last_id;
    bool small = step > 0 && step <= 15;
    buffer_append_byte(parent->out, (char)((small ? step << 4 : 0) | (int)type));
    if (!small)
        thrift_bare_integer(parent->out, id);
    parent->last_id = id;
}

static inline void thrift_bool(struct thrift *parent, int id, bool value) {
    thrift_field(parent, id, value ? THRIFT_TRUE : THRIFT_FALSE);
}

static inline void thrift_byte(struct thrift *parent, int id, char value) {
    thrift_field(parent, id, THRIFT_BYTE);
    buffer_append_byte(parent->out, value);
}

static inline void thrift_i32(struct thrift *parent, int id, int32_t value) {
    thrift_field(parent, id, THRIFT_I32);
    thrift_bare_integer(parent->out, value);
}

// Parquet's 64-bit fields are all counts, sizes and offsets.
static inline void thrift_i64(struct thrift *parent, int id, uint64_t value) {
    thrift_field(parent, id, THRIFT_I64);
    thrift_bare_integer(parent->out, (int64_t)value);
}

static inline void thrift_binary(struct thrift *parent, int id, struct nd_text bytes) {
    thrift_field(parent, id, THRIFT_BINARY);
    thrift_bare_binary(parent->out, bytes);
}

// The caller goes on to write `count` elements.
static inline void thrift_list(struct thrift *parent, int id, enum thrift_type type, size_t count) {
    thrift_field(parent, id, THRIFT_LIST);
    buffer_append_byte(parent->out, (char)((count < 15 ? count : 15) << 4 | type));
    if (count >= 15)
        append_varint(parent->out, count);
}

static inline struct thrift thrift_struct(struct thrift *parent, int id) {
    thrift_field(parent, id, THRIFT_STRUCT);
    return (struct thrift){.out = parent->out};
}

static inline void thrift_end(struct thrift *finished) {
    buffer_append_byte(finished->out, 0);
}

// A struct with no fields, which is how a union names most of its choices.
static inline void thrift_empty_struct(struct thrift *parent, int id) {
    struct thrift empty = thrift_struct(parent, id);
    thrift_end(&empty);
}

#endif
