// --in PATH=FILE: a condition whose values are the lines of a file.
#ifndef NDPICK_LIST_H
#define NDPICK_LIST_H

#include "tool/condition.h"
#include "tool/lines.h"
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

static inline void read_list(struct value_set *set, const char *name) {
    static struct lines lines;
    uint64_t line_number = 0;
    lines_open(&lines, name);
    for (struct nd_text run; (run = lines_peek(&lines, ND_PIECE, settings.max_record)).size > 0;) {
        input_take(&lines.input, run.size);
        while (run.size > 0) {
            struct nd_text line = {run.data, first_line_size(run)};
            run = (struct nd_text){run.data + line.size, run.size - line.size};
            line_number++;
            if (is_blank_line(line.data))
                continue;
            const char *fault = fault_in_list(line_content(line));
            if (fault)
                fail(EXIT_BAD_DATA, "%s:%" PRIu64 ": %s", name, line_number, fault);
            value_set_add(set, line_content(line));
        }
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

#endif
