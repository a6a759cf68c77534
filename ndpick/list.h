// --in PATH=FILE: a condition whose values are the lines of a file.
#ifndef NDPICK_LIST_H
#define NDPICK_LIST_H

#include "tool/condition.h"
#include "tool/lines.h"
#include "tool/match.h"
#include "tool/utf8.h"

static inline void add_list_condition(struct condition_list *list, struct path_trie *trie,
                                      const char *argument) {
    struct condition *condition = add_condition(list, trie, "--in", argument);
    if (condition->test != EQUAL || condition->negated || condition->value.size == 0) {
        struct scanner in = scan_argument(argument);
        in.at += condition->path.text.size;
        in.error = "expected '=' and the name of a file";
        fail_scan("--in", &in);
    }
    condition->test = LISTED;
}

// Such a line would never match, and the rows that it should have kept would go unnoticed.
static inline const char *fault_in_list(struct nd_text value) {
    if (!padded_holds(value, '\r', '\0') && is_utf8(value))
        return NULL;
    if (memchr(value.data, '\0', value.size))
        return "a NUL byte; if this is UTF-16 text, convert it with 'iconv -f UTF-16LE -t UTF-8'";
    if (memchr(value.data, '\r', value.size))
        return "a line ends in CR alone; convert the file with \"tr '\\r' '\\n'\"";
    return "not UTF-8; if this is Latin-1 text, convert it with 'iconv -f CP1252 -t UTF-8'";
}

// Takes the values of whole lines, and counts the lines.
static inline void add_values(struct value_set *set, struct nd_text run, const char *name,
                              uint64_t *line_number) {
    struct nd_text values[VALUE_BATCH];
    size_t count = 0;
    while (run.size > 0) {
        struct nd_text line = {run.data, first_line_size(run)};
        run = (struct nd_text){run.data + line.size, run.size - line.size};
        ++*line_number;
        if (!is_blank_line(line.data)) {
            values[count] = line_content(line);
            const char *fault = fault_in_list(values[count++]);
            if (fault)
                fail(EXIT_BAD_DATA, "%s:%" PRIu64 ": %s", name, *line_number, fault);
        }
        if (count == VALUE_BATCH || run.size == 0) {
            value_set_add(set, values, count);
            count = 0;
        }
    }
}

static inline void read_list(struct value_set *set, const char *name) {
    static struct lines lines;
    uint64_t line_number = 0;
    lines_open(&lines, name);
    for (struct nd_text run; (run = lines_peek(&lines, ND_PIECE, settings.max_record)).size > 0;) {
        add_values(set, run, name, &line_number);
        input_take(&lines.input, run.size);
    }
    if (lines.too_long)
        fail(EXIT_BAD_DATA, "%s:%" PRIu64 ": line longer than --max-record", name, line_number + 1);
    input_check(&lines.input);
    input_close(&lines.input);
}

// A list is an input like the others, but standard input can be read only once.
static inline void read_lists(const struct condition_list *list, char *const *data_names) {
    bool stdin_taken = *data_names == NULL;
    for (; *data_names; data_names++)
        stdin_taken |= is_stdin(*data_names);
    for (size_t i = 0; i < list->count; i++) {
        struct condition *condition = list->conditions[i];
        if (condition->test != LISTED)
            continue;
        char *names[] = {strchr(condition->text + condition->path.text.size, '=') + 1, NULL};
        if (is_stdin(*names) && stdin_taken)
            fail_usage("--in %s: standard input is needed twice; name a file", condition->text);
        stdin_taken |= is_stdin(*names);
        struct operands file = operands_open(names);
        if (settings.rejects)
            refuse_input_as_output(&file, settings.rejects);
        read_list(&condition->listed, *names);
    }
}

// Goes through a chunk ahead of its turn, only to bring in the parts of a large list that its
// records will be looked up in. A value that is spelled unusually just misses this help.
static inline void prefetch_list(const struct condition *condition, struct matcher *matcher,
                                 const struct nd_index *index) {
    uint64_t hashes[VALUE_BATCH];
    size_t count = 0;
    for (struct nd_cursor cursor = nd_start(index); nd_more(index, cursor);) {
        cursor = match_record(matcher, index, cursor);
        struct text_list matches = node_matches(matcher, condition->node);
        for (size_t i = 0; i < matches.count; i++) {
            struct nd_text value = matches.texts[i];
            hashes[count++] = hash_text(*value.data == '"' ? nd_unquoted(value) : value);
            if (count == VALUE_BATCH) {
                value_set_prefetch(&condition->listed, hashes, count);
                count = 0;
            }
        }
    }
    value_set_prefetch(&condition->listed, hashes, count);
}

#endif
