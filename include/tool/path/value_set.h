// A set of bare values, in which a string is found by its bytes and a number by its value.
#ifndef TOOL_VALUE_SET_H
#define TOOL_VALUE_SET_H

#include <inttypes.h>

#include "numeral.h"
#include "tool/set.h"

enum { MOST_WRITTEN_ZEROS = 40, VALUE_BATCH = 128 };

// Starts as {0}. Each number has one standard spelling. Most lists use it already, so only the
// values that do not are held twice.
struct value_set {
    struct set texts;
    struct set respelled;
    struct buffer scratch;
};

static inline bool is_plain_integer(struct nd_text numeral) {
    const char *end = numeral.data + numeral.size;
    return numeral.size <= MOST_WRITTEN_ZEROS && *numeral.data != '0' &&
           nd_skip_digits(numeral.data, end) == end;
}

// Spells 1.20e2 as 120, 0.050 as 5e-2 and -0 as 0.
static inline struct nd_text standard_spelling(struct nd_text numeral, struct buffer *out) {
    if (is_plain_integer(numeral))
        return numeral;
    struct nd_decimal number = read_numeral(numeral);
    int64_t exponent = number.magnitude;
    out->size = 0;
    if (number.sign <= 0)
        buffer_append_byte(out, number.sign < 0 ? '-' : '0');
    for (const char *digit = number.first; digit < number.end; digit++) {
        if (*digit != '.') {
            buffer_append_byte(out, *digit);
            exponent--;
        }
    }
    if (exponent < 0 || exponent > MOST_WRITTEN_ZEROS)
        buffer_printf(out, "e%" PRId64, exponent);
    else
        while (exponent-- > 0)
            buffer_append_byte(out, '0');
    return buffer_text(out);
}

// A large set lies outside the caches, where each step of a search takes as long as parsing several
// records. So values come in batches, and the memory for all of them is asked for at once.
static inline void value_set_add(struct value_set *set, const struct nd_text *values,
                                 size_t count) {
    uint64_t hashes[VALUE_BATCH];
    for (size_t i = 0; i < count; i++)
        set_prefetch(&set->texts, hashes[i] = hash_text(values[i]));
    for (size_t i = 0; i < count; i++) {
        set_add_hashed(&set->texts, values[i], hashes[i]);
        if (!is_numeral(values[i]))
            continue;
        struct nd_text standard = standard_spelling(values[i], &set->scratch);
        if (!nd_text_equal(standard, values[i]))
            set_add(&set->respelled, standard);
    }
}

static inline bool value_set_is_large(const struct value_set *set) {
    return set->texts.count > 50000;
}

// Brings in what the searches for these hashes will read: the slots, the ends and the bytes.
static inline void value_set_prefetch(const struct value_set *values, const uint64_t *hashes,
                                      size_t count) {
    const struct set *set = &values->texts;
    uint32_t ids[VALUE_BATCH];
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        set_prefetch(set, hashes[i]);
    for (size_t i = 0; i < count; i++) {
        ids[found] = set_likely_id(set, hashes[i]);
        if (ids[found] != SET_ABSENT)
            __builtin_prefetch(&set->ends[ids[found++]]);
    }
    for (size_t i = 0; i < found; i++) {
        struct nd_text text = set_text(set, ids[i]);
        __builtin_prefetch(text.data);
        __builtin_prefetch(text.data + text.size);
    }
}

static inline bool value_set_has_text(const struct value_set *set, struct nd_text text) {
    return set_find(&set->texts, text) != SET_ABSENT;
}

static inline bool value_set_has_number(struct value_set *set, struct nd_text number) {
    struct nd_text standard = standard_spelling(number, &set->scratch);
    return value_set_has_text(set, standard) || set_find(&set->respelled, standard) != SET_ABSENT;
}

static inline void value_set_free(struct value_set *set) {
    set_free(&set->texts);
    set_free(&set->respelled);
    buffer_free(&set->scratch);
}

#endif
