// Writing integers and doubles as JSON numbers.
#ifndef TOOL_NUMBER_TEXT_H
#define TOOL_NUMBER_TEXT_H

#include <math.h>

#include "tool/digits.h"
#include "tool/memory.h"

__extension__ typedef __int128 int128;
__extension__ typedef unsigned __int128 uint128;

static inline void append_count(struct buffer *out, uint64_t count) {
    buffer_commit(out, write_count(buffer_reserve(out, 24), count));
}

// Appends a value below `scale`, a power of ten, with as many digits as that has zeros.
static inline void append_padded(struct buffer *out, uint64_t value, uint64_t scale) {
    for (scale /= 10; scale > 1 && value < scale; scale /= 10)
        buffer_append_byte(out, '0');
    append_count(out, value);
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
        append_padded(out, (uint64_t)(size % nineteen_zeros), nineteen_zeros);
    }
}

// Most doubles were once short decimals, and finding those again is far cheaper than printf.
static inline bool append_short_decimal(struct buffer *out, double value) {
    double size = value < 0 ? -value : value;
    for (uint64_t scale = 10; scale <= 1000000000 && size * (double)scale < 1e15; scale *= 10) {
        uint64_t digits = (uint64_t)(size * (double)scale + 0.5);
        if ((double)digits / (double)scale != size)
            continue;
        if (value < 0)
            buffer_append_byte(out, '-');
        append_count(out, digits / scale);
        buffer_append_byte(out, '.');
        append_padded(out, digits % scale, scale);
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
