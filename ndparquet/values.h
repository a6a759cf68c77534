// Adding a JSON value to a column, in Parquet's plain encoding.
#ifndef NDPARQUET_VALUES_H
#define NDPARQUET_VALUES_H

#include <math.h>

#include "field.h"
#include "nd/number.h"

typedef char bytes16 __attribute__((vector_size(16)));

static inline bytes16 load16(const char *in) {
    bytes16 bytes;
    memcpy(&bytes, in, sizeof bytes);
    return bytes;
}

static inline bool any_set(bytes16 bytes) {
    uint64_t halves[2];
    memcpy(halves, &bytes, sizeof halves);
    return (halves[0] | halves[1]) != 0;
}

// Copies padded text. Returns true if it holds a backslash, and may if one closely follows it.
static inline bool copy_finding_escape(char *out, struct nd_text text) {
    bytes16 found = {0};
    size_t i = 0;
    do {
        bytes16 first = load16(text.data + i), second = load16(text.data + i + 16);
        memcpy(out + i, &first, sizeof first);
        memcpy(out + i + 16, &second, sizeof second);
        found |= (bytes16)((first == '\\') | (second == '\\'));
        i += 32;
    } while (i < text.size);
    return any_set(found);
}

// How many of eight bytes come before a backslash. A byte of 0 is the first to borrow from 1.
static inline size_t before_backslash(const char *in) {
    const uint64_t ones = 0x0101010101010101;
    uint64_t word = load64(in) ^ ones * '\\', zeros = (word - ones) & ~word & ones << 7;
    return zeros ? (unsigned)__builtin_ctzll(zeros) / 8 : 8;
}

// What nd_unescape() does, but by words: with padding on both sides, short runs need no call.
__attribute__((noinline)) static char *unescape_padded(char *out, struct nd_text raw,
                                                       uint64_t *surrogates) {
    const char *at = raw.data, *end = at + raw.size;
    for (;;) {
        size_t run = before_backslash(at);
        run += before_backslash(at + 8) * (run / 8);
        memcpy(out, at, 16);
        if (run >= (size_t)(end - at))
            return out + (end - at);
        at += run;
        out += run;
        if (run == 16)
            continue;
        uint32_t code = nd_read_escape(&at, end);
        *surrogates += nd_is_surrogate(code);
        out = nd_write_utf8(out, nd_is_surrogate(code) ? 0xfffd : code);
    }
}

// Notes a value of a leaf, and returns room for its `size` bytes.
static inline char *start_value(struct field *leaf, uint32_t slot, size_t size) {
    struct buffer *values = &leaf->column.values;
    if (values->size > LARGEST_PAGE)
        fail_page_size();
    field_occurs(leaf, slot, values->size);
    char *room = buffer_reserve(values, size);
    values->size += size;
    return room;
}

static inline void add_json(struct field *leaf, uint32_t slot, struct nd_text json) {
    char *out = start_value(leaf, slot, SIZE_PREFIX + json.size);
    store32(out, (uint32_t)json.size);
    nd_copy(out + SIZE_PREFIX, json);
}

static inline void add_string(struct field *leaf, uint32_t slot, struct nd_text raw,
                              uint64_t *surrogates) {
    char *out = start_value(leaf, slot, SIZE_PREFIX + raw.size) + SIZE_PREFIX;
    store32(out - SIZE_PREFIX, (uint32_t)raw.size);
    if (copy_finding_escape(out, raw)) {
        char *end = unescape_padded(out, raw, surrogates);
        store32(out - SIZE_PREFIX, (uint32_t)(end - out));
        buffer_commit(&leaf->column.values, end);
    }
}

static inline bool add_decimal(struct field *leaf, uint32_t slot, const struct nd_number *number) {
    uint64_t high = 0, low = 0;
    bool fits = nd_number_int128(number, &high, &low);
    char *out = start_value(leaf, slot, DECIMAL_SIZE);
    store64(out, __builtin_bswap64(high));
    store64(out + sizeof high, __builtin_bswap64(low));
    return fits;
}

// Returns false unless the column holds the number: an integer exactly, others to the nearest.
__attribute__((flatten)) static inline bool add_number(struct field *leaf, uint32_t slot,
                                                       struct nd_text text) {
    struct nd_number number = nd_number_read(text.data, text.size);
    uint64_t bits = 0;
    bool fits = false;
    if (leaf->kind == KIND_DOUBLE) {
        double value = nd_number_double(&number);
        memcpy(&bits, &value, sizeof bits);
        fits = number.integer ? nd_integer_fits_double(&number) : !isinf(value);
    } else if (leaf->kind == KIND_INT64) {
        fits = nd_number_int64(&number, (int64_t *)&bits);
    } else if (leaf->kind == KIND_UINT64) {
        fits = nd_number_uint64(&number, &bits);
    } else {
        return add_decimal(leaf, slot, &number);
    }
    store64(start_value(leaf, slot, sizeof bits), bits);
    return fits;
}

#endif
