// The least, the greatest and the sum of some numbers.
//
// Three kinds are kept apart, so that none is rounded to fit another: integers of up to 64 bits and
// a sign; floats, as doubles; and the huge numbers that are neither, as text.
#ifndef TOOL_NUMBER_STATS_H
#define TOOL_NUMBER_STATS_H

#include "nd/number.h"
#include "number_text.h"
#include "steady_sum.h"

enum bound { LEAST, GREATEST };

// A number that is read once, since a very long one may be compared with many others.
struct written_number {
    struct nd_text text;
    struct nd_decimal value;
};

struct rare_number_stats {
    struct buffer huge[2];         // by enum bound; empty if there is none
    struct written_number read[2]; // the same two
    struct steady_sum sum;         // of the rounded sums in reports
};

// Starts as no_numbers().
struct number_stats {
    int128 integers[2]; // by enum bound; the wrong way round while there are none
    double floats[2];   // the same
    int128 integer_sum;
    double float_sum;
    uint64_t float_count;   // written with a point or an exponent
    uint64_t beyond_double; // integers that a double would change, and floats that overflow one
    struct rare_number_stats *rare;
};

static inline struct number_stats no_numbers(void) {
    const int128 beyond = (int128)1 << 64;
    return (struct number_stats){.integers = {beyond, -beyond}, .floats = {INFINITY, -INFINITY}};
}

static inline struct rare_number_stats *rare_stats(struct number_stats *stats) {
    if (!stats->rare)
        stats->rare = allocate(1, sizeof *stats->rare);
    return stats->rare;
}

static inline void number_stats_free(struct number_stats *stats) {
    if (stats->rare) {
        buffer_free(&stats->rare->huge[LEAST]);
        buffer_free(&stats->rare->huge[GREATEST]);
    }
    free(stats->rare);
}

static inline bool has_huge_numbers(const struct number_stats *stats) {
    return stats->rare && stats->rare->huge[LEAST].size > 0;
}

static inline struct written_number read_written(struct nd_text text) {
    return (struct written_number){text, nd_decimal_read(text.data, text.size)};
}

// Whether `a` is a better bound than `b`. Equal numbers are ranked by their spelling, so that the
// order in which they came does not matter.
static inline bool outdoes(struct written_number a, struct written_number b, enum bound bound) {
    int order = nd_decimal_compare(&a.value, &b.value);
    if (order != 0)
        return (order > 0) == (bound == GREATEST);
    if (a.text.size != b.text.size)
        return a.text.size < b.text.size;
    return memcmp(a.text.data, b.text.data, a.text.size) < 0;
}

static inline void widen_huge(struct number_stats *stats, struct written_number number) {
    struct rare_number_stats *rare = rare_stats(stats);
    for (enum bound bound = LEAST; bound <= GREATEST; bound++) {
        struct buffer *huge = &rare->huge[bound];
        if (huge->size == 0 || outdoes(number, rare->read[bound], bound)) {
            huge->size = 0;
            buffer_append(huge, number.text.data, number.text.size);
            rare->read[bound] = read_written(buffer_text(huge));
        }
    }
}

static inline void widen_integers(struct number_stats *stats, int128 least, int128 greatest) {
    if (least < stats->integers[LEAST])
        stats->integers[LEAST] = least;
    if (greatest > stats->integers[GREATEST])
        stats->integers[GREATEST] = greatest;
}

static inline void widen_floats(struct number_stats *stats, double least, double greatest) {
    double *floats = stats->floats;
    floats[LEAST] = least < floats[LEAST] ? least : floats[LEAST];
    floats[GREATEST] = greatest > floats[GREATEST] ? greatest : floats[GREATEST];
}

__attribute__((cold)) static inline void add_huge(struct number_stats *stats, struct nd_text text) {
    struct nd_number number = nd_number_read(text.data, text.size);
    widen_huge(stats, read_written(text));
    stats->float_sum += nd_number_double(&number);
    stats->float_count += !number.integer;
    stats->beyond_double += !number.integer || !nd_integer_fits_double(&number);
}

static inline void add_integer(struct number_stats *stats, uint64_t size, bool negative) {
    int128 sign = -(int128)negative;
    int128 value = (size ^ sign) - sign;
    widen_integers(stats, value, value);
    stats->integer_sum += value;
    stats->beyond_double += !nd_word_fits_double(size);
}

static inline void add_float(struct number_stats *stats, double value) {
    widen_floats(stats, value, value);
    stats->float_sum += value;
    stats->float_count++;
}

// Adds a number that stands in the parser's text.
__attribute__((always_inline)) static inline void number_stats_add(struct number_stats *stats,
                                                                   struct nd_text text) {
    double value = 0;
    if (nd_short_float(text.data, text.size, &value)) {
        add_float(stats, value);
        return;
    }
    struct nd_number number = nd_number_read(text.data, text.size);
    if (number.integer && !number.overlong) {
        add_integer(stats, number.digits, number.negative);
        return;
    }
    value = nd_number_double(&number);
    if (number.integer || !isfinite(value))
        add_huge(stats, text);
    else
        add_float(stats, value);
}

// Takes in the range of `other`, and nothing else.
static inline void number_stats_widen(struct number_stats *stats,
                                      const struct number_stats *other) {
    widen_integers(stats, other->integers[LEAST], other->integers[GREATEST]);
    widen_floats(stats, other->floats[LEAST], other->floats[GREATEST]);
    if (has_huge_numbers(other)) {
        widen_huge(stats, other->rare->read[LEAST]);
        widen_huge(stats, other->rare->read[GREATEST]);
    }
}

static inline void number_stats_merge(struct number_stats *stats,
                                      const struct number_stats *other) {
    number_stats_widen(stats, other);
    // Unsigned, since the sums in a forged report can overflow.
    stats->integer_sum = (int128)((uint128)stats->integer_sum + (uint128)other->integer_sum);
    stats->float_count += other->float_count;
    stats->beyond_double += other->beyond_double;
    stats->float_sum += other->float_sum;
    if (other->rare)
        steady_sum_merge(&rare_stats(stats)->sum, &other->rare->sum);
}

// Whether integer_sum is the whole sum: there is no float, huge number or rounded sum of a report.
static inline bool sum_is_exact(const struct number_stats *stats) {
    return stats->float_count == 0 && !stats->rare;
}

// Not finite if it overflowed.
static inline double rounded_sum(const struct number_stats *stats) {
    double merged = stats->rare ? steady_sum_total(&stats->rare->sum) : 0;
    return (double)stats->integer_sum + stats->float_sum + merged;
}

// Of the two numbers at the end of `out`, from `first` and from `second`, keeps the better bound.
static inline void keep_better(struct buffer *out, size_t first, size_t second, enum bound bound) {
    struct nd_text held = {out->data + first, second - first};
    struct nd_text rival = {out->data + second, out->size - second};
    if (held.size == 0 || outdoes(read_written(rival), read_written(held), bound)) {
        memmove(out->data + first, rival.data, rival.size);
        out->size = first + rival.size;
    } else {
        out->size = second;
    }
}

// Appends the least or the greatest number, of which there must be one.
static inline void append_bound(struct buffer *out, const struct number_stats *stats,
                                enum bound bound) {
    size_t start = out->size;
    if (stats->integers[LEAST] <= stats->integers[GREATEST])
        append_integer(out, stats->integers[bound]);
    if (stats->floats[LEAST] <= stats->floats[GREATEST]) {
        size_t rival = out->size;
        append_double(out, stats->floats[bound]);
        keep_better(out, start, rival, bound);
    }
    if (has_huge_numbers(stats)) {
        size_t rival = out->size;
        buffer_append(out, stats->rare->huge[bound].data, stats->rare->huge[bound].size);
        keep_better(out, start, rival, bound);
    }
}

#endif
