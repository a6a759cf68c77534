// Shortcuts for the commonest spellings of numbers; nd/number.h reads the rest. These go by the
// known size and do not search for the end, which halves the time. The text must be padded.
#ifndef NDPARQUET_SHORT_NUMBERS_H
#define NDPARQUET_SHORT_NUMBERS_H

#include "nd/number.h"
#include "nd/text.h"

#define NOT_DIGITS 0xf0f0f0f0f0f0f0f0

// The values of one to eight characters, behind leading zeros. NOT_DIGITS shows any other byte.
static inline uint64_t load_digits(const char *first, size_t count) {
    return (nd_load_little_endian(first) ^ 0x3030303030303030) << (64 - 8 * count);
}

// Up to eight digits, with no sign.
static inline bool read_short_integer(struct nd_text number, uint64_t *value) {
    if (number.size > 8)
        return false;
    uint64_t digits = load_digits(number.data, number.size);
    *value = nd_join_digits(digits);
    return (digits & NOT_DIGITS) == 0;
}

// Up to seven digits, a point and up to eight more. A double holds all fifteen and the power of
// ten exactly, so the one rounding of the division is the right one.
__attribute__((always_inline)) static inline bool read_short_fraction(struct nd_text number,
                                                                      double *value) {
    static const uint32_t scales[] = {1,      10,      100,      1000,     10000,
                                      100000, 1000000, 10000000, 100000000};
    static const double divisors[2][9] = {{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8},
                                          {-1, -1e1, -1e2, -1e3, -1e4, -1e5, -1e6, -1e7, -1e8}};
    size_t negative = *number.data == '-';
    const char *first = number.data + negative;
    uint64_t others = load_digits(first, 8) & NOT_DIGITS;
    size_t before = (unsigned)__builtin_ctzll(others | (uint64_t)1 << 63) / 8;
    size_t after = number.size - negative - before - 1;
    if (FLT_EVAL_METHOD != 0 || first[before] != '.' || after > 8)
        return false;
    uint64_t fraction = load_digits(first + before + 1, after);
    uint64_t digits =
        nd_join_digits(load_digits(first, before)) * scales[after] + nd_join_digits(fraction);
    *value = (double)(int64_t)digits / divisors[negative][after];
    return (fraction & NOT_DIGITS) == 0;
}

#endif
