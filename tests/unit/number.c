// nd/number.h and nd/decimal.h against libc, on edge cases and on seeded random numbers.
#include "nd/number.h"

#include <errno.h>
#include <inttypes.h>

#include "test.h"

static int failures;

static void expect(bool holds, const char *what, const char *text) {
    if (!holds && failures++ < 20)
        (void)fprintf(stderr, "number: wrong %s for %s\n", what, text);
}

static struct nd_number read_padded(const char *text) {
    static char padded[2048];
    (void)snprintf(padded, sizeof padded, "%s,1.34567890123456", text);
    return nd_number_read(padded, strlen(text));
}

static int compare(const char *a, const char *b) {
    struct nd_decimal x = nd_decimal_read(a, strlen(a)), y = nd_decimal_read(b, strlen(b));
    return nd_decimal_compare(&x, &y);
}

static void check_against_libc(const char *text) {
    struct nd_number number = read_padded(text);
    bool integer = !strpbrk(text, ".eE");
    expect(number.integer == integer, "kind", text);

    double ours = nd_number_double(&number), theirs = strtod(text, NULL);
    uint64_t our_bits, their_bits;
    memcpy(&our_bits, &ours, sizeof ours);
    memcpy(&their_bits, &theirs, sizeof theirs);
    expect(our_bits == their_bits, "double", text);
    if (nd_short_float(number.text, number.length, &ours)) {
        memcpy(&our_bits, &ours, sizeof ours);
        expect(!integer && our_bits == their_bits, "short float", text);
    }

    errno = 0;
    int64_t signed_value, signed_wanted = strtoll(text, NULL, 10);
    bool fits = integer && !errno;
    expect(nd_number_int64(&number, &signed_value) == fits, "int64 range", text);
    expect(!fits || signed_value == signed_wanted, "int64", text);

    errno = 0;
    uint64_t value, wanted = strtoull(text, NULL, 10);
    fits = integer && !errno && (*text != '-' || wanted == 0);
    expect(nd_number_uint64(&number, &value) == fits, "uint64 range", text);
    expect(!fits || value == wanted, "uint64", text);
}

static void test_edges(void) {
    char edges[] = "0 -0 0.0 -0.0 0e99 1 -1 1.10 1e3 1E+3 1e-3 12345678 123456789 0.1 1e22 1e23 "
                   "9007199254740992 9007199254740993 9007199254740995 9007199254740993.0 "
                   "9007199254740993.001 4503599627370497.5 4503599627370496.5 1e27 1e28 1e-27 "
                   "9223372036854775807 9223372036854775808 -9223372036854775808 1e-28 "
                   "-9223372036854775809 18446744073709551615 18446744073709551616 4.9e-324 "
                   "0.00000000000000000000000001 2.2250738585072011e-308 1.7976931348623157e308 "
                   "1.7976931348623159e308 1E400 -1E400 1e-400 1e99999999999999999999999";
    for (char *text = strtok(edges, " "); text; text = strtok(NULL, " "))
        check_against_libc(text);

    // A tie that only the thousandth digit breaks.
    char long_tie[1100];
    (void)snprintf(long_tie, sizeof long_tie, "9007199254740993.%01000d", 1);
    check_against_libc(long_tie);
}

static void random_number(char *text, unsigned most_digits) {
    if (random_bits() % 2)
        *text++ = '-';
    unsigned count = 1 + random_bits() % most_digits, whole = 1 + random_bits() % count;
    for (unsigned i = 0; i < count; i++) {
        if (i == whole)
            *text++ = '.';
        *text++ = (char)(i == 0 && whole > 1 ? '1' + random_bits() % 9 : '0' + random_bits() % 10);
    }
    *text = '\0';
    if (random_bits() % 3 == 0)
        (void)snprintf(text, 8, "e%d", (int)(random_bits() % 81) - 40);
}

static void test_random_numbers(void) {
    char a[64], b[64];
    for (int i = 0; i < 30000; i++) {
        random_number(a, i % 2 ? 24 : 16);
        check_against_libc(a);

        // Exactly halfway between two doubles, and just either side.
        uint64_t tie = (random_bits() >> 11 | 1ULL << 52) * 2 + 1;
        (void)snprintf(a, sizeof a, "%" PRIu64 "e-3", tie * 125 + random_bits() % 3 - 1);
        check_against_libc(a);

        // Doubles tell numbers of up to 15 digits apart.
        random_number(a, i % 2 ? 2 : 15);
        random_number(b, i % 2 ? 2 : 15);
        double x = strtod(a, NULL), y = strtod(b, NULL);
        expect(compare(a, b) == (x > y) - (x < y), "order", a);
    }
}

static void expect_order(const char *a, int order, const char *b) {
    expect(compare(a, b) == order, "order", a);
    expect(compare(b, a) == -order, "order", b);
}

static void expect_int128(const char *text, uint64_t wanted_high, uint64_t wanted_low) {
    struct nd_number number = read_padded(text);
    uint64_t high, low;
    bool fits = nd_number_int128(&number, &high, &low);
    expect(fits && high == wanted_high && low == wanted_low, "int128", text);
}

static void expect_fits_double(const char *text, bool fits) {
    struct nd_number number = read_padded(text);
    expect(nd_integer_fits_double(&number) == fits, "exactness", text);
}

static void test_exactness(void) {
    expect_order("1e3", 0, "1000.0");
    expect_order("-0", 0, "0.00e7");
    expect_order("0.012e4", 0, "120");
    expect_order("9007199254740992", -1, "9007199254740993");
    expect_order("-123456789012345678901234567891", -1, "-123456789012345678901234567890");
    expect_order("1e400", -1, "1e401");

    expect_int128("-1", UINT64_MAX, UINT64_MAX);
    expect_int128("-18446744073709551616", UINT64_MAX, 0);
    expect_int128("99999999999999999999999999999999999999", 0x4b3b4ca85a86c47a, 0x098a223fffffffff);
    struct nd_number too_long = read_padded("100000000000000000000000000000000000000");
    uint64_t high, low;
    expect(!nd_number_int128(&too_long, &high, &low), "int128 range", too_long.text);

    expect_fits_double("0", true);
    expect_fits_double("9007199254740993", false);
    expect_fits_double("-9007199254740994", true);
    expect_fits_double("-10000000000000000000000", true);
    expect_fits_double("100000000000000000000000", false);
}

static void run(const char *name, void (*test)(void)) {
    failures = 0;
    test();
    report(name, failures == 0);
}

int main(void) {
    run("edge cases agree with libc", test_edges);
    run("random numbers and ties agree with libc", test_random_numbers);
    run("long numbers are exact", test_exactness);
    return 0;
}
