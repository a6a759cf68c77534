// Adding a JSON value to a column, in Parquet's plain encoding.
#ifndef NDPARQUET_VALUES_H
#define NDPARQUET_VALUES_H

#include <math.h>

#include "field.h"
#include "nd/number.h"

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

// What nd_unescape() does, but with padding on both sides, so that short runs need no call.
__attribute__((noinline)) static char *unescape_padded(char *out, struct nd_text raw,
                                                       uint64_t *surrogates) {
    const char *at = raw.data, *end = at + raw.size;
    for (uint64_t replaced = 0;;) {
        size_t plain = padded_copy_until(out, (struct nd_text){at, (size_t)(end - at)}, '\\');
        at += plain;
        out += plain;
        if (at == end) {
            *surrogates += replaced;
            return out;
        }
        while (*at == '\\') { // the closing quote ends this
            uint32_t code = nd_read_escape(&at, end);
            replaced += nd_is_surrogate(code);
            out = nd_write_utf8(out, nd_is_surrogate(code) ? 0xfffd : code);
        }
    }
}

__attribute__((noinline, cold)) static void grow_values(struct buffer *values, size_t size) {
    if (values->size + size > LARGEST_PAGE)
        fail_page_size();
    buffer_reserve(values, size);
}

// Notes a value of a leaf, and returns room for its `size` bytes.
__attribute__((always_inline)) static inline char *start_value(struct field *leaf, uint32_t slot,
                                                               size_t size) {
    struct buffer *values = &leaf->column.values;
    if (values->size + size + ND_PADDING > values->capacity)
        grow_values(values, size);
    char *room = values->data + values->size;
    field_occurs(leaf, slot, values->size);
    values->size += size;
    return room;
}

static inline void add_json(struct field *leaf, uint32_t slot, struct nd_text json) {
    char *out = start_value(leaf, slot, SIZE_PREFIX + json.size);
    store32(out, (uint32_t)json.size);
    nd_copy(out + SIZE_PREFIX, json);
}

__attribute__((always_inline)) static inline void
add_string(struct field *leaf, uint32_t slot, struct nd_text raw, uint64_t *surrogates) {
    char *out = start_value(leaf, slot, SIZE_PREFIX + raw.size) + SIZE_PREFIX;
    store32(out - SIZE_PREFIX, (uint32_t)raw.size);
    if (copy_finding_escape(out, raw)) {
        char *end = unescape_padded(out, raw, surrogates);
        store32(out - SIZE_PREFIX, (uint32_t)(end - out));
        buffer_commit(&leaf->column.values, end);
    }
}

static inline uint64_t double_bits(double value) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

// A quicker way for up to eight digits with no sign: shifting them up supplies leading zeros.
static inline bool read_short_integer(struct nd_text number, uint64_t *value) {
    if (number.size > 8)
        return false;
    uint64_t digits = nd_load_digits(number.data) << (64 - 8 * number.size);
    *value = nd_join_digits(digits);
    return !nd_non_digits(digits);
}

// Returns false unless the kind holds the number: an integer exactly, others to the nearest.
__attribute__((noinline)) static bool store_number(char *out, enum kind kind, struct nd_text text) {
    struct nd_number number = nd_number_read(text.data, text.size);
    uint64_t high = 0, low = 0;
    if (kind == KIND_DOUBLE) {
        double value = nd_number_double(&number);
        store64(out, double_bits(value));
        return number.integer ? nd_integer_fits_double(&number) : !isinf(value);
    }
    if (kind == KIND_DECIMAL) {
        bool fits = nd_number_int128(&number, &high, &low);
        store64(out, __builtin_bswap64(high));
        store64(out + sizeof high, __builtin_bswap64(low));
        return fits;
    }
    bool fits = kind == KIND_INT64 ? nd_number_int64(&number, (int64_t *)&low)
                                   : nd_number_uint64(&number, &low);
    store64(out, low);
    return fits;
}

// Out of line, where it has the registers to itself.
__attribute__((noinline)) static bool store_double(char *out, struct nd_text text) {
    double value = 0;
    if (!nd_short_float(text.data, text.size, &value))
        return store_number(out, KIND_DOUBLE, text);
    store64(out, double_bits(value));
    return true;
}

__attribute__((always_inline)) static inline bool add_number(struct field *leaf, uint32_t slot,
                                                             struct nd_text text) {
    enum kind kind = leaf->kind;
    char *out = start_value(leaf, slot, kind == KIND_DECIMAL ? DECIMAL_SIZE : sizeof(uint64_t));
    uint64_t integer = 0;
    if (kind == KIND_DOUBLE)
        return store_double(out, text);
    if (kind != KIND_INT64 || !read_short_integer(text, &integer))
        return store_number(out, kind, text);
    store64(out, integer);
    return true;
}

#endif
