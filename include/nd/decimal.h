// Numbers as text, with no limit on their length and no need for padding: the exact order of two.
// nd/number.h adds the conversions.
#ifndef ND_DECIMAL_H
#define ND_DECIMAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static inline const char *nd_skip_digits(const char *at, const char *end) {
    while (at < end && *at >= '0' && *at <= '9')
        at++;
    return at;
}

// The value of what follows an 'e'. It stops growing at 18 digits, far past any number type.
static inline int64_t nd_read_exponent(const char *at, const char *end) {
    bool negative = *at == '-';
    int64_t value = 0;
    for (at += negative || *at == '+'; at < end && value < 100000000000000000; at++)
        value = value * 10 + (*at - '0');
    return negative ? -value : value;
}

// A number without the accidents of its spelling: sign * 0.DIGITS * 10^magnitude. So 120, 1.20e2
// and 0.012e4 all have the digits "12" and the magnitude 3.
struct nd_decimal {
    int sign;                // -1, 0 or 1
    const char *first, *end; // the digits, with no zero at either end; may hold the point
    int64_t magnitude;
};

static inline struct nd_decimal nd_decimal_read(const char *text, size_t length) {
    const char *text_end = text + length, *first = text + (*text == '-');
    const char *point = nd_skip_digits(first, text_end);
    const char *end =
        point < text_end && *point == '.' ? nd_skip_digits(point + 1, text_end) : point;
    int64_t exponent = end < text_end ? nd_read_exponent(end + 1, text_end) : 0;
    while (first < end && (*first == '0' || *first == '.'))
        first++;
    if (first == end)
        return (struct nd_decimal){0, end, end, 0};
    while (end[-1] == '0' || end[-1] == '.')
        end--;
    return (struct nd_decimal){*text == '-' ? -1 : 1, first, end,
                               exponent + (point - first) + (first > point)};
}

// Returns -1, 0 or 1 as a is less than, equal to or greater than b. Nothing is rounded: 1e3
// equals 1000.0, and 9007199254740993 is greater than 9007199254740992.
static inline int nd_decimal_compare(const struct nd_decimal *a, const struct nd_decimal *b) {
    if (a->sign != b->sign)
        return a->sign < b->sign ? -1 : 1;
    if (a->magnitude != b->magnitude)
        return a->magnitude < b->magnitude ? -a->sign : a->sign;
    const char *x = a->first, *y = b->first;
    for (; x < a->end && y < b->end; x++, y++) {
        x += *x == '.';
        y += *y == '.';
        if (*x != *y)
            return *x < *y ? -a->sign : a->sign;
    }
    return ((x < a->end) - (y < b->end)) * a->sign;
}

#endif
