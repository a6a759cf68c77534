// Conditions, such as lang=en, age>=18 and tin~^[0-9]+$: reading them, and trying one on a value.
#ifndef TOOL_CONDITION_H
#define TOOL_CONDITION_H

#include "nd/walk.h"
#include "path_trie.h"
#include "pattern.h"
#include "value_set.h"

// The first three combine: <= is LESS | EQUAL.
enum test { LESS = 1, EQUAL = 2, GREATER = 4, PRESENT = 8, MATCHING = 16, LISTED = 32 };

struct condition {
    const char *text; // as typed
    struct path path;
    unsigned test;
    bool negated;
    struct buffer value; // what follows the operator
    bool numeric;        // the value spells `number`
    struct nd_decimal number;
    struct pattern pattern;  // for MATCHING
    struct value_set listed; // for LISTED; the tool fills it

    struct trie_node *node; // where the path ends in the tool's trie
    char container;         // the opening bracket of one that was compared, or 0
    bool met_number;
    bool ever_true; // before negation
    struct buffer scratch;
};

// Starts as {0}.
struct condition_list {
    struct condition **conditions;
    size_t count;
    size_t capacity;
};

static inline bool scan_operator(struct scanner *in, struct condition *condition) {
    if (scan_sees(in, '<') || scan_sees(in, '>')) {
        condition->test = *in->at++ == '<' ? LESS : GREATER;
        condition->test |= scan_takes(in, '=') ? EQUAL : 0;
        return in->at < in->end || scan_fails(in, "expected a value to compare with");
    }
    condition->negated = scan_takes(in, '!');
    condition->test = scan_takes(in, '=') ? EQUAL : scan_takes(in, '~') ? MATCHING : 0;
    if (condition->test)
        return true;
    return scan_fails(in, condition->negated ? "expected '=' or '~' after '!'"
                                             : "expected = != < <= > >= ~ or !~ straight after the "
                                               "path, with no space");
}

// Reads the whole text. The condition needs condition_free() even after a mistake.
static inline bool scan_condition(struct scanner *in, struct condition *condition) {
    *condition = (struct condition){.text = in->start, .test = PRESENT};
    if (!scan_path(in, WITHOUT_NAMES, &condition->path))
        return false;
    if (in->at < in->end && !scan_operator(in, condition))
        return false;
    buffer_reserve(&condition->value, 0);
    buffer_append(&condition->value, in->at, (size_t)(in->end - in->at));
    condition->numeric = is_numeral(buffer_text(&condition->value));
    if (condition->numeric)
        condition->number = read_numeral(buffer_text(&condition->value));
    return condition->test != MATCHING || scan_pattern(in, &condition->pattern);
}

// Reads an option's argument, and adds it to the list and its path to the trie. A mistake is a
// usage error.
static inline struct condition *add_condition(struct condition_list *list, struct path_trie *trie,
                                              const char *option, const char *argument) {
    struct scanner in = scan_argument(argument);
    struct condition *condition = allocate(1, sizeof *condition);
    list->conditions =
        grow(list->conditions, &list->capacity, list->count + 1, sizeof(struct condition *));
    list->conditions[list->count++] = condition;
    if (!scan_condition(&in, condition))
        fail_scan(option, &in);
    condition->node = path_trie_add(trie, &condition->path);
    return condition;
}

static inline unsigned order_as_test(int order) {
    return order < 0 ? LESS : order > 0 ? GREATER : EQUAL;
}

static inline bool numeral_passes(const struct condition *condition, struct nd_text numeral) {
    struct nd_decimal number = read_numeral(numeral);
    return condition->test & order_as_test(nd_decimal_compare(&number, &condition->number));
}

static inline bool string_is_in_order(const struct condition *condition, struct nd_text text) {
    if (condition->numeric)
        return is_numeral(text) && numeral_passes(condition, text);
    size_t size = condition->value.size;
    int order = memcmp(text.data, condition->value.data, text.size < size ? text.size : size);
    return condition->test & order_as_test(order ? order : (text.size > size) - (text.size < size));
}

// `text` is a decoded string, a number or a word. Words have no order: else a null date would be
// later than 2020-01-01.
static inline bool scalar_passes(struct condition *condition, enum nd_type type,
                                 struct nd_text text) {
    if (condition->test == MATCHING)
        return pattern_matches(&condition->pattern, text);
    if (condition->test == LISTED)
        return type == ND_NUMBER ? value_set_has_number(&condition->listed, text)
                                 : value_set_has_text(&condition->listed, text);
    if (type == ND_NUMBER)
        return condition->numeric && numeral_passes(condition, text);
    if (condition->test == EQUAL)
        return padded_equal(text, buffer_text(&condition->value));
    return type == ND_STRING && string_is_in_order(condition, text);
}

// Whether the condition holds for one match of its path, which is padded JSON text.
static inline bool condition_accepts(struct condition *condition, struct nd_text value) {
    enum nd_type type = nd_type_of(*value.data);
    if (condition->test == PRESENT)
        return type != ND_NULL;
    if (type == ND_ARRAY || type == ND_OBJECT) {
        condition->container = *value.data;
        return false;
    }
    condition->met_number |= type == ND_NUMBER;
    if (type == ND_STRING)
        value = padded_decoded(nd_unquoted(value), &condition->scratch);
    bool passes = scalar_passes(condition, type, value);
    condition->ever_true |= passes;
    return passes != condition->negated;
}

// Habits from other languages make a condition that is well formed and never true: lang=="en",
// lang=en or age>1, lang=en,ja, or age<1k.
static inline bool looks_mistyped(const struct condition *condition) {
    const char *value = condition->text + strlen(condition->text) - condition->value.size;
    if (condition->test == LISTED || *value == '\0')
        return false;
    bool is_word = !strcmp(value, "null") || !strcmp(value, "true") || !strcmp(value, "false");
    bool wants_number = condition->met_number && !condition->numeric && !is_word;
    return strchr("=~<>\"' ", *value) || strstr(value, " and ") || strstr(value, " or ") ||
           (condition->test != MATCHING && !condition->negated &&
            (wants_number || strchr(value, ',')));
}

// What the user should hear at the end.
static inline void warn_about_condition(const struct condition *condition) {
    struct nd_text path = condition->path.text;
    struct nd_text value = buffer_text(&condition->value);
    if (condition->container)
        note("warning: %s cannot be true of %s; %.*s%s stands for the values in it",
             condition->text, condition->container == '[' ? "an array" : "an object",
             condition->path.step_count ? (int)path.size : 0, path.data,
             condition->container == '[' ? "[]" : ".*");
    if (!condition->ever_true && condition->node->seen && looks_mistyped(condition))
        note("warning: %s found nothing; a value is taken as typed, here %.*s", condition->text,
             (int)value.size, value.data);
}

static inline void condition_free(struct condition *condition) {
    path_free(&condition->path);
    buffer_free(&condition->value);
    buffer_free(&condition->scratch);
    pattern_free(&condition->pattern);
    value_set_free(&condition->listed);
}

#endif
