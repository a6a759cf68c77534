// What is known about the values at one path.
#ifndef TOOL_FIGURES_H
#define TOOL_FIGURES_H

#include "nd/walk.h"
#include "number_stats.h"

enum { TYPE_COUNT = ND_OBJECT + 1 };

// Starts as no_figures().
struct figures {
    uint64_t types[TYPE_COUNT];
    uint64_t bytes; // of compact text: each value, its key, and the separator after each
    uint64_t empty; // "", [] and {}
    uint64_t empty_objects;
    uint64_t repeats; // values whose key had already occurred in the same object
    struct number_stats numbers;
};

static inline struct figures no_figures(void) {
    return (struct figures){.numbers = no_numbers()};
}

static inline uint64_t figures_present(const struct figures *figures) {
    uint64_t present = 0;
    for (int type = 0; type < TYPE_COUNT; type++)
        present += figures->types[type];
    return present;
}

static inline void figures_merge(struct figures *figures, const struct figures *other) {
    for (int type = 0; type < TYPE_COUNT; type++)
        figures->types[type] += other->types[type];
    figures->bytes += other->bytes;
    figures->empty += other->empty;
    figures->empty_objects += other->empty_objects;
    figures->repeats += other->repeats;
    number_stats_merge(&figures->numbers, &other->numbers);
}

// The names that reports use, where numbers are told apart as integers and floats.
enum { NAMED_TYPES = 7, NAMED_INTEGER = 2, NAMED_FLOAT = 3 };

static const struct {
    const char *name;
    enum nd_type type;
} named_types[NAMED_TYPES] = {
    {"null", ND_NULL},     {"boolean", ND_BOOLEAN}, {"integer", ND_NUMBER}, {"float", ND_NUMBER},
    {"string", ND_STRING}, {"array", ND_ARRAY},     {"object", ND_OBJECT},
};

static inline uint64_t figures_of_named_type(const struct figures *figures, int named) {
    if (named == NAMED_FLOAT)
        return figures->numbers.float_count;
    uint64_t count = figures->types[named_types[named].type];
    return named == NAMED_INTEGER ? count - figures->numbers.float_count : count;
}

enum number_fit { FIT_INT64, FIT_UINT64, FIT_38_DIGITS, FIT_DOUBLE, FIT_TEXT };

// The narrowest type that holds all the numbers, rounding none but floats.
static inline enum number_fit figures_number_fit(const struct figures *figures) {
    const struct number_stats *numbers = &figures->numbers;
    if (numbers->float_count > 0)
        return numbers->beyond_double > 0 ? FIT_TEXT : FIT_DOUBLE;
    if (has_huge_numbers(numbers)) {
        for (enum bound bound = LEAST; bound <= GREATEST; bound++) {
            const struct buffer *huge = &numbers->rare->huge[bound];
            if (huge->size - (huge->data[0] == '-') > 38)
                return FIT_TEXT;
        }
        return FIT_38_DIGITS;
    }
    if (numbers->integers[LEAST] >= INT64_MIN && numbers->integers[GREATEST] <= INT64_MAX)
        return FIT_INT64;
    return numbers->integers[LEAST] >= 0 ? FIT_UINT64 : FIT_38_DIGITS;
}

#endif
