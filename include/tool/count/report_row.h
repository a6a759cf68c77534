// Taking apart one line of an `ndstats --json` report, whose format ndstats(1) describes.
#ifndef TOOL_REPORT_ROW_H
#define TOOL_REPORT_ROW_H

#include "figures.h"
#include "tool/path/path.h"

enum { REPORT_FORMAT = 1, MAX_ROW_MEMBERS = 64 };

// An object in a report. Reading a member that is missing or wrong gives a harmless value and
// notes the member's name, so a caller reads all that it needs and checks once.
struct report_row {
    struct nd_text keys[MAX_ROW_MEMBERS];
    struct nd_cursor values[MAX_ROW_MEMBERS];
    int count;
    const char **wrong; // where the first such name goes
};

static inline void row_blame(const struct report_row *row, const char *name) {
    if (!*row->wrong)
        *row->wrong = name;
}

// A value that is no object has no members.
static inline void row_open(struct report_row *row, struct nd_cursor cursor, const char **wrong) {
    row->count = 0;
    row->wrong = wrong;
    if (*nd_here(cursor) != '{' || !nd_enter(&cursor))
        return;
    do {
        row->keys[row->count] = nd_key(&cursor);
        row->values[row->count++] = cursor;
        nd_value(&cursor);
    } while (row->count < MAX_ROW_MEMBERS && nd_next(&cursor));
}

static inline bool text_is(struct nd_text text, const char *word) {
    return nd_text_equal(text, nd_text_of(word));
}

// Returns NULL if there is no such member.
static inline const struct nd_cursor *row_find(const struct report_row *row, const char *name) {
    struct nd_text wanted = nd_text_of(name);
    for (int i = 0; i < row->count; i++)
        if (nd_text_equal(row->keys[i], wanted))
            return &row->values[i];
    return NULL;
}

static inline const struct nd_cursor *row_require_any(const struct report_row *row,
                                                      const char *name) {
    const struct nd_cursor *value = row_find(row, name);
    if (!value)
        row_blame(row, name);
    return value;
}

static inline const struct nd_cursor *row_require(const struct report_row *row, const char *name,
                                                  enum nd_type type) {
    const struct nd_cursor *value = row_find(row, name);
    if (value && nd_type_of(*nd_here(*value)) == type)
        return value;
    row_blame(row, name);
    return NULL;
}

static inline struct nd_text text_at(struct nd_cursor cursor) {
    return nd_value(&cursor);
}

// The text of a member of any type.
static inline struct nd_text row_text(const struct report_row *row, const char *name) {
    const struct nd_cursor *value = row_require_any(row, name);
    return value ? text_at(*value) : (struct nd_text){"null", 4};
}

static inline void row_open_member(struct report_row *inner, const struct report_row *row,
                                   const char *name) {
    const struct nd_cursor *value = row_require(row, name, ND_OBJECT);
    inner->count = 0;
    inner->wrong = row->wrong;
    if (value)
        row_open(inner, *value, row->wrong);
}

// Moves the cursor to the first element of an array member. Returns false if there is none.
static inline bool row_enter_list(const struct report_row *row, const char *name,
                                  struct nd_cursor *cursor) {
    const struct nd_cursor *list = row_find(row, name) ? row_require(row, name, ND_ARRAY) : NULL;
    if (list)
        *cursor = *list;
    return list && nd_enter(cursor);
}

// Each of the next two reads `value`, which is the member `name` or one of its elements.
static inline uint64_t row_count_in(const struct report_row *row, const char *name,
                                    struct nd_text value) {
    uint64_t count = 0;
    if (nd_type_of(*value.data) == ND_NUMBER) {
        struct nd_number number = nd_number_read(value.data, value.size);
        if (nd_number_uint64(&number, &count))
            return count;
    }
    row_blame(row, name);
    return 0;
}

static inline struct nd_text row_string_in(const struct report_row *row, const char *name,
                                           struct nd_text value, struct buffer *scratch) {
    if (*value.data == '"')
        return decoded(nd_unquoted(value), scratch);
    row_blame(row, name);
    return (struct nd_text){"", 0};
}

static inline uint64_t row_count(const struct report_row *row, const char *name) {
    return row_count_in(row, name, row_text(row, name));
}

// For a count that is left out when it is 0.
static inline uint64_t row_rare_count(const struct report_row *row, const char *name) {
    return row_find(row, name) ? row_count(row, name) : 0;
}

static inline struct nd_text row_string(const struct report_row *row, const char *name,
                                        struct buffer *scratch) {
    return row_string_in(row, name, row_text(row, name), scratch);
}

static inline void read_bound(const struct report_row *row, const char *name,
                              struct number_stats *stats) {
    const struct nd_cursor *value = row_require(row, name, ND_NUMBER);
    if (!value)
        return;
    struct number_stats bound = no_numbers();
    number_stats_add(&bound, text_at(*value));
    number_stats_widen(stats, &bound);
    number_stats_free(&bound);
}

static inline void read_sum(const struct report_row *row, struct number_stats *stats) {
    struct nd_text text = row_text(row, "sum");
    if (*text.data == 'n') {
        steady_sum_add(&rare_stats(stats)->sum, INFINITY);
    } else if (nd_type_of(*text.data) == ND_NUMBER) {
        struct nd_number sum = nd_number_read(text.data, text.size);
        uint64_t high = 0;
        uint64_t low = 0;
        if (nd_number_int128(&sum, &high, &low))
            stats->integer_sum = (int128)((uint128)high << 64 | low);
        else
            steady_sum_add(&rare_stats(stats)->sum, nd_number_double(&sum));
    } else {
        row_blame(row, "sum");
    }
}

// Adds the figures in a row to `total`.
static inline void row_add_figures(const struct report_row *row, struct figures *total) {
    struct figures figures = no_figures();
    struct report_row types;
    row_open_member(&types, row, "types");
    for (int named = 0; named < NAMED_TYPES; named++)
        figures.types[named_types[named].type] += row_rare_count(&types, named_types[named].name);
    if (row_count(row, "present") != figures_present(&figures))
        row_blame(row, "types");
    figures.empty = row_count(row, "empty");
    figures.bytes = row_count(row, "bytes");
    figures.empty_objects = row_rare_count(row, "empty_objects");
    figures.repeats = row_rare_count(row, "repeats");
    if (figures.types[ND_NUMBER] > 0) {
        figures.numbers.float_count = row_rare_count(&types, "float");
        figures.numbers.beyond_double = row_rare_count(row, "beyond_double");
        read_bound(row, "min", &figures.numbers);
        read_bound(row, "max", &figures.numbers);
        read_sum(row, &figures.numbers);
    }
    figures_merge(total, &figures);
    number_stats_free(&figures.numbers);
}

#endif
