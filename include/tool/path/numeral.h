// Numbers as people write them in text, which is looser than JSON: also +5, 007, .5 and 5.
#ifndef TOOL_NUMERAL_H
#define TOOL_NUMERAL_H

#include "nd/decimal.h"
#include "nd/text.h"

static inline const char *skip_sign(const char *at, const char *end) {
    return at + (at < end && (*at == '-' || *at == '+'));
}

static inline bool is_numeral(struct nd_text text) {
    const char *end = text.data + text.size;
    const char *first = skip_sign(text.data, end);
    const char *at = nd_skip_digits(first, end);
    bool point = at < end && *at == '.';
    if (point)
        at = nd_skip_digits(at + 1, end);
    if (at - first == point)
        return false;
    if (at == end || (*at != 'e' && *at != 'E'))
        return at == end;
    const char *exponent = skip_sign(at + 1, end);
    return exponent < end && nd_skip_digits(exponent, end) == end;
}

static inline struct nd_decimal read_numeral(struct nd_text numeral) {
    bool plus = *numeral.data == '+';
    return nd_decimal_read(numeral.data + plus, numeral.size - plus);
}

#endif
