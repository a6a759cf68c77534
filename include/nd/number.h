// Reading valid JSON numbers as exact integers and as correctly rounded doubles, whatever the
// locale. To compare numbers without converting them, see nd/decimal.h.
#ifndef ND_NUMBER_H
#define ND_NUMBER_H

#include <float.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "decimal.h"

// A number taken apart: its size is digits * 10^exponent.
struct nd_number {
    const char *text;
    size_t length;
    uint64_t digits;
    int64_t exponent;
    bool negative;
    bool integer;  // written with no point and no exponent
    bool overlong; // the digits pass 64 bits, so only the text holds the value
};

static const uint64_t nd_powers_of_five[] = {1,
                                             5,
                                             25,
                                             125,
                                             625,
                                             3125,
                                             15625,
                                             78125,
                                             390625,
                                             1953125,
                                             9765625,
                                             48828125,
                                             244140625,
                                             1220703125,
                                             6103515625,
                                             30517578125,
                                             152587890625,
                                             762939453125,
                                             3814697265625,
                                             19073486328125,
                                             95367431640625,
                                             476837158203125,
                                             2384185791015625,
                                             11920928955078125,
                                             59604644775390625,
                                             298023223876953125,
                                             1490116119384765625,
                                             7450580596923828125};

static inline uint64_t nd_load_little_endian(const char *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    return word;
}

// Eight bytes of text, with each digit turned into its value.
static inline uint64_t nd_load_digits(const char *text) {
    return nd_load_little_endian(text) ^ 0x3030303030303030;
}

// Marks the bytes of such a word that are another part of a number, or can follow one.
static inline uint64_t nd_non_digits(uint64_t word) {
    return word & 0xf0f0f0f0f0f0f0f0;
}

// The value of eight digits, one a byte, the first in the lowest byte. Each step joins
// neighbours: 1 2 3 4 5 6 7 8 -> 12 34 56 78 -> 1234 5678 -> 12345678.
static inline uint64_t nd_join_digits(uint64_t word) {
    word = (word * (10 * 256 + 1) >> 8) & 0x00ff00ff00ff00ff;
    word = (word * (100 * 65536 + 1) >> 16) & 0x0000ffff0000ffff;
    return word * ((10000ULL << 32) + 1) >> 32;
}

// Appends a run of digits to *value, modulo 2^64, and returns its end. It takes eight bytes a
// step, so that the length of a short run costs no branch.
__attribute__((always_inline)) static inline const char *nd_append_digits(const char *at,
                                                                          uint64_t *value) {
    static const uint32_t scale[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000};
    for (;; at += 8) {
        uint64_t word = nd_load_digits(at);
        uint64_t others = nd_non_digits(word);
        if (others) {
            unsigned count = (unsigned)__builtin_ctzll(others) / 8;
            *value = *value * scale[count] + nd_join_digits(word << 8 << (56 - 8 * count));
            return at + count;
        }
        *value = *value * 100000000 + nd_join_digits(word);
    }
}

// Whether the digits from `at` to `end`, with any point left out, pass 64 bits.
__attribute__((cold)) static inline bool nd_digits_overflow(const char *at, const char *end) {
    uint64_t value = 0;
    for (; at < end; at++)
        if (*at != '.' && (__builtin_mul_overflow(value, 10, &value) ||
                           __builtin_add_overflow(value, *at - '0', &value)))
            return true;
    return false;
}

// Takes a number apart where it stands in the parser's padded text. It must be followed by eight
// readable bytes, the first of them a NUL, a quote, white space or one of , ] }.
__attribute__((always_inline)) static inline struct nd_number nd_number_read(const char *text,
                                                                             size_t length) {
    struct nd_number number = {.text = text, .length = length, .negative = *text == '-'};
    const char *first = text + number.negative, *end = text + length;
    const char *at = nd_append_digits(first, &number.digits);
    number.integer = at == end;
    if (*at == '.') {
        const char *fraction = at + 1;
        at = nd_append_digits(fraction, &number.digits);
        number.exponent = fraction - at;
    }
    number.overlong = at - first > 19 && nd_digits_overflow(first, at);
    if (at != end)
        number.exponent += nd_read_exponent(at + 1, end);
    return number;
}

// Each of the next three returns false unless the number is an integer that fits.
static inline bool nd_number_uint64(const struct nd_number *number, uint64_t *value) {
    *value = number->digits;
    return number->integer && !number->overlong && (!number->negative || number->digits == 0);
}

static inline bool nd_number_int64(const struct nd_number *number, int64_t *value) {
    *value = (int64_t)(number->negative ? 0 - number->digits : number->digits);
    return number->integer && !number->overlong &&
           number->digits <= (uint64_t)INT64_MAX + number->negative;
}

// Up to 38 digits, as the two halves of a 128-bit two's complement value.
static inline bool nd_number_int128(const struct nd_number *number, uint64_t *high, uint64_t *low) {
    *high = *low = 0;
    if (!number->integer || number->length - number->negative > 38)
        return false;
    for (size_t i = number->negative; i < number->length; i++) {
        uint64_t bottom = (*low & 0xffffffff) * 10 + (uint64_t)(number->text[i] - '0');
        uint64_t middle = (*low >> 32) * 10 + (bottom >> 32);
        *high = *high * 10 + (middle >> 32);
        *low = middle << 32 | (bottom & 0xffffffff);
    }
    if (number->negative) {
        *high = ~*high + (*low == 0);
        *low = 0 - *low;
    }
    return true;
}

// The nearest double to any number, by way of strtod(). The text is respelled without its point,
// which strtod() would take from the locale. No rounding boundary has more than 768 significant
// digits, so one last 1 can stand for all the digits after those.
__attribute__((cold)) static inline double nd_text_double(const char *text, size_t length) {
    enum { MOST_DIGITS = 768 };
    char spelling[MOST_DIGITS + 32];
    struct nd_decimal decimal = nd_decimal_read(text, length);
    size_t count = 0;
    const char *at = decimal.first;
    for (; at < decimal.end && count < MOST_DIGITS; at++)
        if (*at != '.')
            spelling[count++] = *at;
    if (at < decimal.end)
        spelling[count++] = '1';
    (void)snprintf(spelling + count, sizeof spelling - count, "e%lld",
                   (long long)decimal.magnitude - (long long)count);
    double size = count ? strtod(spelling, NULL) : 0;
    return *text == '-' ? -size : size;
}

#ifdef __SIZEOF_INT128__
// The nearest double to digits * 10^exponent, for digits > 0 and exponents within 27 of zero.
// 10^e is 5^e * 2^e and 5^27 fits a word, so one wide multiplication or division gives the top 62
// or 63 bits exactly. If any bit was lost below them the lowest is set, which breaks false ties
// when the conversion rounds to 53.
static inline double nd_scale_exactly(uint64_t digits, int exponent) {
    __extension__ typedef unsigned __int128 wide;
    uint64_t power = nd_powers_of_five[abs(exponent)], top, lost;
    int digits_shift = __builtin_clzll(digits), power_shift = __builtin_clzll(power), twos;
    digits <<= digits_shift;
    power <<= power_shift;
    if (exponent >= 0) {
        wide product = (wide)digits * (power >> 1);
        top = (uint64_t)(product >> 64);
        lost = (uint64_t)product;
        twos = exponent + 65 - digits_shift - power_shift;
    } else {
        top = (uint64_t)(((wide)digits << 62) / power);
        lost = (digits << 62) - top * power;
        twos = exponent - 62 - digits_shift + power_shift;
    }
    uint64_t bits = (uint64_t)(1023 + twos) << 52;
    double power_of_two;
    memcpy(&power_of_two, &bits, sizeof bits);
    return (double)(int64_t)(top | (lost != 0)) * power_of_two;
}
#endif

// The nearest double, ties to even; an infinity if the number is too large for any.
__attribute__((always_inline)) static inline double
nd_number_double(const struct nd_number *number) {
    static const double tens[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                  1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                  1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    static const double signs[] = {1, -1};
    uint64_t digits = number->digits;
    int64_t exponent = number->exponent;
    if (number->overlong)
        return nd_text_double(number->text, number->length);
    // Both operands are exact, so the one rounding of the division is the right one.
    if (FLT_EVAL_METHOD == 0 && digits <= 1ULL << 53 && exponent <= 0 && exponent >= -22)
        return (double)(int64_t)digits * signs[number->negative] / tens[-exponent];
#ifdef __SIZEOF_INT128__
    if (digits && exponent >= -27 && exponent <= 27)
        return nd_scale_exactly(digits, (int)exponent) * signs[number->negative];
#endif
    return nd_text_double(number->text, number->length);
}

// A quicker way to the double for the commonest floats: up to 15 digits, at most 7 of them before
// the point, and no exponent. Returns false for any other number. Needs 16 bytes of padding.
//
// The digits are closed up over the point and filled to 16 with zeros, so that 12.5 is read as
// 1250000000000000 / 1e14. Both are exact as doubles, and no branch depends on the length.
__attribute__((always_inline)) static inline bool nd_short_float(const char *text, size_t length,
                                                                 double *value) {
    static const uint64_t window[4] = {UINT64_MAX, UINT64_MAX, 0, 0};
    static const double divisors[2][8] = {{0, 1e15, 1e14, 1e13, 1e12, 1e11, 1e10, 1e9},
                                          {0, -1e15, -1e14, -1e13, -1e12, -1e11, -1e10, -1e9}};
    bool negative = *text == '-';
    const char *first = text + negative;
    size_t count = length - negative - 1;
    uint64_t start = nd_load_digits(first);
    uint64_t others = nd_non_digits(start);
    unsigned point = (unsigned)__builtin_ctzll(others | 1ULL << 63) / 8;
    if (first[point] != '.' || count > 15 || FLT_EVAL_METHOD != 0)
        return false;
    const char *mask = (const char *)window + 16 - count;
    uint64_t before_point = (others ^ (others - 1)) >> 5;
    uint64_t high = (start & before_point) | (nd_load_digits(first + 1) & ~before_point);
    uint64_t low = nd_load_digits(first + 9) & nd_load_little_endian(mask + 8);
    high &= nd_load_little_endian(mask);
    if (nd_non_digits(high | low))
        return false;
    uint64_t digits = nd_join_digits(high) * 100000000 + nd_join_digits(low);
    *value = (double)(int64_t)digits / divisors[negative][point];
    return true;
}

static inline bool nd_word_fits_double(uint64_t word) {
    return word >> __builtin_ctzll(word | 1 << 11) >> 53 == 0;
}

// Whether some double has exactly the value of this integer.
static inline bool nd_integer_fits_double(const struct nd_number *number) {
    if (!number->overlong)
        return nd_word_fits_double(number->digits);
    if ((number->digits & 0x7ff) != 0) // doubles past 2^64 are multiples of 2^11
        return false;
    char exact[DBL_MAX_10_EXP + 8];
    int length = snprintf(exact, sizeof exact, "%.0f", nd_number_double(number));
    return (size_t)length == number->length && memcmp(exact, number->text, number->length) == 0;
}

#endif
