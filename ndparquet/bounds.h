// The least and greatest value of a column chunk, by which readers skip row groups.
#ifndef NDPARQUET_BOUNDS_H
#define NDPARQUET_BOUNDS_H

#include "kind.h"

enum { BOUND_SIZE = 256 };

#define SIGN_BIT ((uint64_t)1 << 63)

// A value without its size prefix. Longer text keeps one byte too many, which shows the cut.
struct bound_value {
    uint16_t size;
    bool exact;
    char bytes[BOUND_SIZE + 8];
};

// Starts as {0}.
struct bounds {
    bool known;
    struct bound_value min, max;
};

static inline struct nd_text bound_text(const struct bound_value *bound) {
    return (struct nd_text){bound->bytes, bound->size};
}

// The eight bytes at `offset` as a number that sorts as they do, with zeros past the text's end.
static inline uint64_t text_rank(struct nd_text text, size_t offset) {
    uint64_t word = __builtin_bswap64(load64(text.data + offset));
    size_t left = text.size - offset;
    return word & ~(left < 8 ? UINT64_MAX >> 8 * left : 0);
}

// Compares as much as a bound can keep.
static inline bool text_precedes(struct nd_text a, struct nd_text b) {
    size_t common = a.size < b.size ? a.size : b.size;
    for (size_t i = 0; i < common && i <= BOUND_SIZE; i += 8)
        if (text_rank(a, i) != text_rank(b, i))
            return text_rank(a, i) < text_rank(b, i);
    return a.size < b.size;
}

// A number that sorts as the eight-byte value does. A negative double grows as its bits shrink.
static inline uint64_t number_rank(enum kind kind, const char *plain) {
    uint64_t bits = load64(plain);
    if (kind == KIND_DOUBLE)
        return bits ^ (SIGN_BIT | (0 - (bits >> 63)));
    return kind == KIND_INT64 ? bits ^ SIGN_BIT : bits;
}

static inline bool precedes(enum kind kind, struct nd_text a, struct nd_text b) {
    if (is_text(kind))
        return text_precedes(a, b);
    if (is_word(kind))
        return number_rank(kind, a.data) < number_rank(kind, b.data);
    if (*a.data != *b.data)
        return (signed char)*a.data < (signed char)*b.data;
    return text_precedes(a, b);
}

static inline void set_bound(struct bound_value *bound, struct nd_text value) {
    bound->size = (uint16_t)(value.size > BOUND_SIZE ? BOUND_SIZE + 1 : value.size);
    bound->exact = value.size <= BOUND_SIZE;
    memcpy(bound->bytes, value.data, bound->size);
}

static inline void bounds_take(struct bounds *bounds, enum kind kind, struct nd_text value) {
    if (!bounds->known || precedes(kind, value, bound_text(&bounds->min)))
        set_bound(&bounds->min, value);
    if (!bounds->known || precedes(kind, bound_text(&bounds->max), value))
        set_bound(&bounds->max, value);
    bounds->known = true;
}

// Most strings are settled by their first eight bytes.
static inline void bounds_take_strings(struct bounds *bounds, struct nd_text plain) {
    uint64_t low = UINT64_MAX, high = 0;
    for (const char *at = plain.data; at < plain.data + plain.size;) {
        struct nd_text value = {at + SIZE_PREFIX, load32(at)};
        uint64_t rank = text_rank(value, 0);
        if (rank <= low || rank >= high) {
            bounds_take(bounds, KIND_STRING, value);
            low = text_rank(bound_text(&bounds->min), 0);
            high = text_rank(bound_text(&bounds->max), 0);
        }
        at = value.data + value.size;
    }
}

// After the first few, hardly any number is outside the range so far.
static inline void bounds_take_numbers(struct bounds *bounds, enum kind kind,
                                       struct nd_text plain) {
    const char *least = plain.data, *greatest = plain.data;
    uint64_t low = number_rank(kind, least), high = low;
    for (const char *at = plain.data; at < plain.data + plain.size; at += sizeof(uint64_t)) {
        uint64_t rank = number_rank(kind, at);
        if (__builtin_expect(rank - low <= high - low, 1))
            continue;
        if (rank < low) {
            low = rank;
            least = at;
        } else {
            high = rank;
            greatest = at;
        }
    }
    bounds_take(bounds, kind, (struct nd_text){least, sizeof(uint64_t)});
    bounds_take(bounds, kind, (struct nd_text){greatest, sizeof(uint64_t)});
}

// Takes in a padded run of plain values.
static inline void bounds_take_all(struct bounds *bounds, enum kind kind, struct nd_text plain) {
    if (plain.size == 0)
        return;
    size_t size = plain_size(kind, plain.data);
    if (is_text(kind))
        bounds_take_strings(bounds, plain);
    else if (is_word(kind))
        bounds_take_numbers(bounds, kind, plain);
    else
        for (size_t i = 0; i < plain.size; i += size)
            bounds_take(bounds, kind, (struct nd_text){plain.data + i, size});
}

static inline void drop_last_character(struct bound_value *bound) {
    do
        bound->size--;
    while ((bound->bytes[bound->size] & 0xc0) == 0x80);
}

// Raises the last character that stays valid UTF-8 with 1 added to its last byte, and ends there.
static inline bool round_up(struct bound_value *bound) {
    for (; bound->size > 0; drop_last_character(bound)) {
        char *last = &bound->bytes[bound->size - 1];
        if (*last != '\x7f' && *last != '\xbf') {
            *last = (char)((unsigned char)*last + 1);
            return true;
        }
    }
    return false;
}

static inline void sign_zero(struct bound_value *bound, uint64_t zero) {
    if (load64(bound->bytes) == (zero ^ SIGN_BIT)) {
        store64(bound->bytes, zero);
        bound->exact = false;
    }
}

// Puts the bounds as Parquet wants them: text valid where it was cut, and both zeros included.
static inline void bounds_finish(struct bounds *bounds, enum kind kind) {
    if (!bounds->known)
        return;
    if (bounds->min.size > BOUND_SIZE)
        drop_last_character(&bounds->min);
    if (bounds->max.size > BOUND_SIZE) {
        drop_last_character(&bounds->max);
        bounds->known = round_up(&bounds->max);
    }
    if (kind == KIND_DOUBLE) {
        sign_zero(&bounds->min, SIGN_BIT);
        sign_zero(&bounds->max, 0);
    }
}

#endif
