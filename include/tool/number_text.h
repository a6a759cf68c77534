// Writing integers and doubles as JSON numbers.
#ifndef TOOL_NUMBER_TEXT_H
#define TOOL_NUMBER_TEXT_H

#include <math.h>

#include "memory.h"

__extension__ typedef __int128 int128;
__extension__ typedef unsigned __int128 uint128;

// Pads with zeros to at least `width` digits, which is at most 20.
static inline void append_digits(struct buffer *out, uint64_t value, int width) {
    enum { ROOM = 20 };
    char digits[2 * ROOM] = {0};
    int count = 0;
    for (; value > 0 || count < width; value /= 10)
        digits[ROOM - ++count] = (char)('0' + value % 10);
    memcpy(buffer_reserve(out, ROOM), digits + ROOM - count, ROOM);
    out->size += (size_t)count;
}

static inline void append_count(struct buffer *out, uint64_t count) {
    append_digits(out, count, 1);
}

static inline void append_integer(struct buffer *out, int128 value) {
    const uint64_t nineteen_zeros = 10000000000000000000U;
    uint128 size = value < 0 ? 0 - (uint128)value : (uint128)value;
    if (value < 0)
        buffer_append_byte(out, '-');
    if (size <= UINT64_MAX) {
        append_count(out, (uint64_t)size);
    } else {
        append_count(out, (uint64_t)(size / nineteen_zeros));
        append_digits(out, (uint64_t)(size % nineteen_zeros), 19);
    }
}

// Most doubles were once short decimals, and finding those again is far cheaper than printf.
static inline bool append_short_decimal(struct buffer *out, double value) {
    double size = value < 0 ? -value : value;
    uint64_t scale = 10;
    for (int places = 1; places <= 9 && size * (double)scale < 1e15; places++, scale *= 10) {
        uint64_t digits = (uint64_t)(size * (double)scale + 0.5);
        if ((double)digits / (double)scale != size)
            continue;
        if (value < 0)
            buffer_append_byte(out, '-');
        append_count(out, digits / scale);
        buffer_append_byte(out, '.');
        append_digits(out, digits % scale, places);
        return true;
    }
    return false;
}

// Appends a finite double so that it reads back as itself, and never as an integer.
static inline void append_double(struct buffer *out, double value) {
    if (append_short_decimal(out, value))
        return;
    char text[32];
    int precision = 15;
    do
        snprintf(text, sizeof text, "%.*g", precision, value);
    while (++precision <= 17 && strtod(text, NULL) != value);
    buffer_append_string(out, text);
    if (!strpbrk(text, ".e"))
        buffer_append_string(out, ".0");
}

#endif
