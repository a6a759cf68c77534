// A set of bare values, in which a string is found by its bytes and a number by its value.
#ifndef TOOL_VALUE_SET_H
#define TOOL_VALUE_SET_H

#include <inttypes.h>

#include "numeral.h"
#include "set.h"

enum { MOST_WRITTEN_ZEROS = 40 };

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

static inline void value_set_add(struct value_set *set, struct nd_text value) {
    set_add(&set->texts, value);
    if (!is_numeral(value))
        return;
    struct nd_text standard = standard_spelling(value, &set->scratch);
    if (!nd_text_equal(standard, value))
        set_add(&set->respelled, standard);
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
